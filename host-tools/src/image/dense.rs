//! A denser and slower compression, for the engine's code on a full floppy.
//!
//! Code is read as instructions. Each byte has a Huffman code from a table that depends on what the
//! byte is for, and [`ESCAPE`] in place of an opcode starts a repeat. `boot-6502/expander.s` undoes it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::compress::{BitWriter, Repeats};

/// No instruction has this opcode. After it comes a length: 0 for the end, 1 for this byte itself,
/// or more for a repeat, with one less than its distance.
const ESCAPE: u8 = 0xF2;
const LONGEST_CODE: usize = 12;
/// How many lengths of code the expander has room for, in all its tables.
const LENGTHS: usize = 144;
/// How often the code is parsed again, with the tables that the last parse led to.
const ROUNDS: usize = 3;

/// Tables of opcodes, by what came before.
const USUAL: usize = 0;
const AFTER_LOAD: usize = 1;
const AFTER_TEST: usize = 2;
const AFTER_STORE: usize = 3;
const OPCODE_TABLES: usize = 4;
/// A repeat's length and the two bytes of its distance.
const REPEAT: usize = 4;
const DISTANCE: usize = 5;
const ZERO_PAGE: usize = 7;
const IMMEDIATE: usize = 8;
const BRANCH: usize = 9;
const POINTER: usize = 10;
/// These have a second table, for the high byte.
const DATA_ADDRESS: usize = 12;
const CODE_ADDRESS: usize = 14;
const TABLES: usize = 16;

/// The table for an opcode's operand, or 0 if it has none.
fn operand_table(opcode: u8) -> usize {
    match (opcode, opcode % 32) {
        (0x20 | 0x4C, _) => CODE_ADDRESS,
        (0x00 | 0x40 | 0x60, _) | (_, 0x08 | 0x0A | 0x18 | 0x1A) => 0,
        (_, 0x00 | 0x02 | 0x09) => IMMEDIATE,
        (_, 0x10) => BRANCH,
        (_, 0x11) => POINTER,
        (_, 0x0C..=0x0E | 0x19 | 0x1C..=0x1E) => DATA_ADDRESS,
        (_, 0x04..=0x06 | 0x14..=0x16) => ZERO_PAGE,
        _ => 0,
    }
}

/// The table for the opcode that follows.
fn next_table(opcode: u8) -> usize {
    match (opcode, operand_table(opcode)) {
        (0x8A | 0x98, _) => AFTER_LOAD,
        (_, 0 | BRANCH) => USUAL,
        (0xA0..=0xBF, _) => AFTER_LOAD,
        (0xC0..=0xC5 | 0xC9 | 0xCC | 0xCD | 0xD1 | 0xD9 | 0xDD | 0xE0 | 0xE4, _) => AFTER_TEST,
        (0x80..=0x9F, _) => AFTER_STORE,
        _ => USUAL,
    }
}

/// A byte, and the table that has its code.
type Symbol = (usize, u8);

#[derive(Clone, Copy)]
enum Piece {
    Instruction,
    Repeat { length: usize, distance: usize },
}

impl Piece {
    /// Gives `put` the symbols of a piece that starts `code`. Returns its length, and the next table.
    fn spell(self, code: &[u8], table: usize, mut put: impl FnMut(Symbol)) -> (usize, usize) {
        if let Self::Repeat { length, distance } = self {
            let [low, high] = (distance as u16 - 1).to_le_bytes();
            put((table, ESCAPE));
            (REPEAT..).zip([length as u8, low, high]).for_each(put);
            return (length, USUAL);
        }
        let (opcode, operand) = (code[0], operand_table(code[0]));
        put((table, opcode));
        if opcode == ESCAPE {
            put((REPEAT, 1));
        }
        let size = usize::from(operand != 0) + usize::from(operand >= DATA_ADDRESS);
        for index in 0..size {
            put((operand + index, code.get(1 + index).copied().unwrap_or(0)));
        }
        (code.len().min(1 + size), next_table(opcode))
    }
}

/// The length of each byte's code, or 0 if it has none. `None` leaves bytes as they are.
type Table = Option<[u8; 256]>;

/// The cheapest symbols for `code`.
fn parse(code: &[u8], tables: &[Table]) -> Vec<Symbol> {
    let bits = |(table, byte): Symbol| match tables[table].map(|lengths| lengths[usize::from(byte)])
    {
        None => 8,
        Some(0) => 8 + LONGEST_CODE,
        Some(length) => length.into(),
    };
    // For each place and table of opcodes: the fewest bits, and the last piece with its place and table.
    let mut best =
        vec![[(usize::MAX, Piece::Instruction, 0, USUAL); OPCODE_TABLES]; code.len() + 1];
    best[0][USUAL].0 = 0;
    let mut repeats = Repeats::new(code);
    for at in 0..code.len() {
        let repeats = repeats.at_next_place().into_iter();
        let pieces = repeats.map(|(length, distance)| Piece::Repeat { length, distance });
        for piece in pieces.chain([Piece::Instruction]) {
            for (table, (mut cost, ..)) in best[at].into_iter().enumerate() {
                if cost != usize::MAX {
                    let (length, next) =
                        piece.spell(&code[at..], table, |symbol| cost += bits(symbol));
                    if cost < best[at + length][next].0 {
                        best[at + length][next] = (cost, piece, at, table);
                    }
                }
            }
        }
    }
    let mut end = code.len();
    let mut table = (0..OPCODE_TABLES)
        .min_by_key(|&table| best[end][table].0)
        .unwrap_or(USUAL);
    let mut pieces = vec![vec![(table, ESCAPE), (REPEAT, 0)]];
    while end > 0 {
        let (piece, mut symbols);
        ((_, piece, end, table), symbols) = (best[end][table], Vec::new());
        piece.spell(&code[end..], table, |symbol| symbols.push(symbol));
        pieces.push(symbols);
    }
    pieces.into_iter().rev().flatten().collect()
}

/// Huffman's lengths of code, for `counts` that are made more even until none is too long.
fn code_lengths(mut counts: [usize; 256]) -> [u8; 256] {
    loop {
        let used = (0..256).filter(|&byte| counts[byte] != 0);
        let mut trees = BinaryHeap::from_iter(used.map(|byte| Reverse((counts[byte], vec![byte]))));
        let mut lengths = counts.map(|count| u8::from(count != 0 && trees.len() == 1));
        while let (Some(Reverse(a)), Some(Reverse(b))) = (trees.pop(), trees.pop()) {
            let bytes = [a.1, b.1].concat();
            bytes.iter().for_each(|&byte| lengths[byte] += 1);
            trees.push(Reverse((a.0 + b.0, bytes)));
        }
        if lengths
            .iter()
            .all(|&length| usize::from(length) <= LONGEST_CODE)
        {
            return lengths;
        }
        counts = counts.map(|count| if count == 0 { 0 } else { count + 1 });
    }
}

/// The tables that save the most on `symbols`, of those that list no more than `room` bytes in all.
fn choose_tables(symbols: &[Vec<Symbol>], mut room: usize) -> Vec<Table> {
    let mut counts = vec![[0; 256]; TABLES];
    for &(table, byte) in symbols.iter().flatten() {
        counts[table][usize::from(byte)] += 1;
    }
    let candidates = counts.iter().enumerate().map(|(table, counts)| {
        let lengths = code_lengths(*counts);
        let bits: usize = (counts.iter().zip(lengths))
            .map(|(count, length)| count * usize::from(length))
            .sum();
        let saved = counts.iter().sum::<usize>().saturating_sub(bits / 8);
        (
            table,
            lengths,
            saved,
            counts.iter().filter(|&&count| count != 0).count(),
        )
    });
    let mut candidates = Vec::from_iter(candidates.filter(|&(.., saved, size)| saved > size));
    candidates.sort_by_key(|&(.., saved, size)| Reverse(saved * 256 / size));
    let (mut tables, mut lengths_left) = (vec![None; TABLES], LENGTHS);
    for (table, lengths, _, size) in candidates {
        let longest = lengths.into_iter().max().map_or(0, usize::from);
        if size <= room && longest <= lengths_left {
            (tables[table], room, lengths_left) =
                (Some(lengths), room - size, lengths_left - longest);
        }
    }
    tables
}

/// The bytes that have a code, with its length, in the order of the codes.
fn in_order(lengths: &[u8; 256]) -> Vec<(u8, u8)> {
    let mut bytes = Vec::from_iter(
        lengths
            .iter()
            .copied()
            .zip(0..=u8::MAX)
            .filter(|pair| pair.0 != 0),
    );
    bytes.sort_unstable();
    bytes
}

/// Compressed code.
#[derive(Clone)]
pub struct Stream {
    pub bytes: Vec<u8>,
    /// How far the expanded bytes ever get ahead of these.
    pub lead: usize,
}

fn write_stream(symbols: &[Symbol], tables: &[Table]) -> Stream {
    let codes = Vec::from_iter(tables.iter().map(|table| {
        let (mut codes, mut next) = ([0_u16; 256], 0);
        for (length, byte) in table.iter().flat_map(in_order) {
            codes[usize::from(byte)] = next;
            next += 1 << (LONGEST_CODE - usize::from(length));
        }
        codes
    }));
    let (mut stream, mut expanded, mut lead) = (BitWriter::default(), 0_usize, 0);
    for &(table, byte) in symbols {
        expanded += match table {
            ..OPCODE_TABLES if byte == ESCAPE => 0,
            REPEAT => byte.into(),
            DISTANCE..ZERO_PAGE => 0,
            _ => 1,
        };
        lead = lead.max(expanded.saturating_sub(stream.bytes.len()));
        let Some(lengths) = &tables[table] else {
            stream.bytes.push(byte);
            continue;
        };
        for place in (0..LONGEST_CODE)
            .rev()
            .take(lengths[usize::from(byte)].into())
        {
            stream.put_bit(codes[table][usize::from(byte)] >> place & 1 != 0);
        }
    }
    Stream {
        bytes: stream.bytes,
        lead,
    }
}

/// What follows the expander's code, up to the tables' bytes. `expander.s` describes it.
const HEADER_SIZE: usize = 2 + 256 + 3 * TABLES + 2 * LENGTHS;

/// `first` is where the tables' bytes are to be, from the start of the expander.
fn write_tables(tables: &[Table], first: usize) -> Vec<u8> {
    let (mut starts, mut lows, mut highs) = ([0; TABLES], [0; TABLES], [0; TABLES]);
    let (mut counts, mut ends, mut bytes) = (Vec::new(), Vec::new(), Vec::new());
    for (table, lengths) in tables.iter().enumerate() {
        let Some(list) = lengths.as_ref().map(in_order) else {
            continue;
        };
        starts[table] = counts.len() as u8 + 1;
        [lows[table], highs[table]] = ((first + bytes.len()) as u16).to_le_bytes();
        for length in 1..=list.last().map_or(0, |pair| pair.0) {
            counts.push(list.iter().filter(|pair| pair.0 == length).count() as u8);
            ends.push(list.partition_point(|pair| pair.0 <= length) as u8);
        }
        bytes.extend(list.iter().map(|pair| pair.1));
    }
    counts.resize(LENGTHS, 0);
    ends.resize(LENGTHS, 0);
    let end = ((first + bytes.len()) as u16).to_le_bytes();
    let after = (0..=u8::MAX).map(|opcode| (next_table(opcode) << 4 | operand_table(opcode)) as u8);
    [
        &end[..],
        &Vec::from_iter(after),
        &starts,
        &lows,
        &highs,
        &counts,
        &ends,
        &bytes,
    ]
    .concat()
}

/// Returns `expander` with its tables, in at most `size` bytes, and each of `codes` compressed.
pub fn compress(expander: &[u8], size: usize, codes: &[&[u8]]) -> (Vec<u8>, Vec<Stream>) {
    let first = expander.len() + HEADER_SIZE;
    // Any guess that favours repeats a little will do to start from.
    let (mut tables, mut symbols) = (vec![Some([6; 256]); TABLES], Vec::new());
    for _ in 0..ROUNDS {
        symbols = Vec::from_iter(codes.iter().map(|code| parse(code, &tables)));
        tables = choose_tables(&symbols, size - first);
    }
    let streams = symbols.iter().map(|symbols| write_stream(symbols, &tables));
    (
        [expander, &write_tables(&tables, first)].concat(),
        streams.collect(),
    )
}
