//! A denser and slower compression, for the engine's code on a full floppy.
//!
//! [`model`] turns code into symbols, and each symbol has a Huffman code from a table that depends
//! on what it is for. `boot-6502/expander.s` undoes it.

mod huffman;
mod model;
mod parse;

use huffman::{Counts, Table};
use model::{END, MORE, OPCODE, OPCODE_TABLES, OPCODES, Successors, Symbol, TABLES};
use parse::Prices;
pub use parse::Source;

use super::compress::BitWriter;

/// How often the code is parsed again, with the tables that the last parse led to.
const ROUNDS: usize = 4;
/// What comes before the tables' records.
const HEADER_SIZE: usize = OPCODES + 2 * TABLES;

/// Several pieces of code, compressed with one set of tables.
pub struct Dense {
    successors: Successors,
    tables: Vec<Table>,
    /// The symbols of each step of each piece of code.
    parsed: Vec<Vec<Vec<Symbol>>>,
}

impl Dense {
    /// The result of [`tables`](Self::tables) will be at most `room` bytes.
    pub fn new(sources: &[Source], room: usize) -> Self {
        let mut dense = Self {
            successors: model::first_successors(),
            tables: Vec::new(),
            parsed: Vec::new(),
        };
        for _ in 0..ROUNDS {
            let prices: Prices = std::array::from_fn(|table| {
                std::array::from_fn(|byte| match dense.tables.get(table) {
                    Some(table) => table.bits(byte as u8),
                    None => model::first_bits((table as u8, byte as u8)),
                })
            });
            let parse = |source: &Source| source.parse(&prices, &dense.successors);
            dense.parsed = sources.iter().map(parse).collect();
            dense.regroup_opcodes();
            let mut counts = vec![[0; 256]; TABLES];
            for &(table, byte) in dense.parsed.iter().flatten().flatten() {
                counts[usize::from(table)][usize::from(byte)] += 1;
            }
            dense.tables = huffman::choose(&counts, room - HEADER_SIZE);
        }
        dense
    }

    /// Gives each opcode the table that best suits what follows it.
    fn regroup_opcodes(&mut self) {
        // The last row is for what follows a token, which always has the first table.
        let row = |step: &[Symbol]| usize::from(step[0].1).min(OPCODES);
        let mut followers: Vec<Counts> = vec![[0; 256]; OPCODES + 1];
        for pair in self.parsed.iter().flat_map(|steps| steps.windows(2)) {
            followers[row(&pair[0])][usize::from(pair[1][0].1)] += 1;
        }
        for _ in 0..ROUNDS {
            let mut groups = [[0; 256]; OPCODE_TABLES as usize];
            for (counts, &group) in followers.iter().zip(self.successors.iter().chain(&[0])) {
                let totals = groups[usize::from(group)].iter_mut();
                totals
                    .zip(counts)
                    .for_each(|(total, count)| *total += count);
            }
            let prices = groups.map(|counts| {
                let whole = logarithm(4 * counts.iter().sum::<u32>() + 64);
                counts.map(|count| whole - logarithm(4 * count + 1))
            });
            for (group, counts) in self.successors.iter_mut().zip(&followers) {
                let cost = |&group: &u8| -> u32 {
                    let pairs = counts.iter().zip(&prices[usize::from(group)]);
                    pairs.map(|(count, price)| count * price).sum()
                };
                *group = (0..OPCODE_TABLES).min_by_key(cost).unwrap_or(0);
            }
        }
        for steps in &mut self.parsed {
            for index in 1..steps.len() {
                let group = self.successors.get(row(&steps[index - 1]));
                steps[index][0].0 = OPCODE + group.unwrap_or(&0);
            }
        }
    }

    /// What the expander needs, if it is to be at `address`. `expander.s` describes it.
    pub fn tables(&self, address: usize) -> Vec<u8> {
        let after = (0..).zip(self.successors).map(|(symbol, successor)| {
            successor << 4 | model::operand_table(model::opcode(symbol))
        });
        let (mut lows, mut highs, mut records) = ([0; TABLES], [0; TABLES], Vec::new());
        for (number, table) in self.tables.iter().enumerate() {
            if !table.record.is_empty() {
                let start = address + HEADER_SIZE + records.len();
                [lows[number], highs[number]] = (start as u16).to_le_bytes();
                records.extend(&table.record);
            }
        }
        after.chain(lows).chain(highs).chain(records).collect()
    }

    /// The stream of source `number`. Its first piece has at most `room` bytes, and each of the others
    /// at most `more_room`. Any must have room for a token.
    pub fn pieces(&self, number: usize, mut room: usize, more_room: usize) -> Vec<Vec<u8>> {
        let write = |stream: &mut BitWriter, table: u8, byte| {
            self.tables[usize::from(table)].write(byte, stream);
        };
        let (mut pieces, mut piece, mut table) = (Vec::new(), BitWriter::default(), OPCODE);
        for step in &self.parsed[number] {
            let bits = |&(table, byte): &Symbol| self.tables[usize::from(table)].bits(byte);
            let size: usize = step.iter().map(|symbol| usize::from(bits(symbol))).sum();
            if piece.bytes.len() + size.div_ceil(8) + Self::TOKEN_SIZE > room {
                write(&mut piece, table, MORE);
                pieces.push(std::mem::take(&mut piece).bytes);
                (table, room) = (OPCODE, more_room);
            }
            write(&mut piece, table, step[0].1);
            for &(table, byte) in &step[1..] {
                write(&mut piece, table, byte);
            }
            table = OPCODE + self.successors.get(usize::from(step[0].1)).unwrap_or(&0);
        }
        write(&mut piece, table, END);
        pieces.push(piece.bytes);
        pieces
    }

    /// The most bytes that the token at the end of a piece can add.
    pub const TOKEN_SIZE: usize = 3;
}

/// Sixteen times the binary logarithm, nearly. Floats might give other disks on other machines.
fn logarithm(number: u32) -> u32 {
    let whole = number.ilog2();
    16 * whole + ((16 * number) >> whole) - 16
}
