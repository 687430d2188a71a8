//! The symbols that stand for 6502 code, and the table that has the Huffman code of each.
//!
//! A stream is a series of instructions and tokens. An instruction starts with its opcode turned
//! right by two bits, which leaves the values from `0xC0` up for tokens. Most operands are then
//! chosen from a list of recent ones, exactly or with a difference.

/// A table, and a byte.
pub type Symbol = (u8, u8);

/// The tokens. After [`MORE`] the stream goes on in another piece.
pub const END: u8 = 0xC0;
pub const MORE: u8 = 0xC1;
const BYTES: u8 = 0xC2;
const AGAIN: u8 = 0xC3;
const REPEAT: u8 = 0xC4;
/// The symbols below this are opcodes.
pub const OPCODES: usize = END as usize;

/// The tables, as `boot-6502/expander.s` numbers them.
const AGAIN_LENGTH: u8 = 0;
const IMMEDIATE: u8 = 1;
const MASK: u8 = 2;
/// The two bytes of a repeat's offset, and its length.
const OFFSET: u8 = 3;
const LENGTH: u8 = 5;
const BYTE_COUNT: u8 = 6;
const BYTE: u8 = 7;
/// Two for each list, so that stores and jumps can have their own.
const CHOICE: u8 = 8;
/// Which of these has an opcode depends on the opcode before. The first follows any token.
pub const OPCODE: u8 = 16;
pub const OPCODE_TABLES: u8 = 12;
/// These have one table for each list.
const DIFFERENCE: u8 = OPCODE + OPCODE_TABLES;
const LOW: u8 = DIFFERENCE + LISTS;
const HIGH: u8 = LOW + LISTS;
pub const TABLES: usize = (HIGH + LISTS) as usize;

/// The lists of recent operands. A branch is listed by the low byte of its target.
const BRANCHES: u8 = 0;
const ZERO_PAGE: u8 = 1;
const DATA_ADDRESSES: u8 = 2;
const CODE_ADDRESSES: u8 = 3;
const LISTS: u8 = 4;
const LISTED: u8 = 16;
/// A choice is a place in the lists, with either of these bits unless the operand is the very same.
const NEAR: u8 = 0x40;
const NEW: u8 = 0x80;

/// For each opcode's symbol, which of the tables from [`OPCODE`] on has the next.
pub type Successors = [u8; OPCODES];

pub fn opcode(symbol: u8) -> u8 {
    symbol.rotate_left(2)
}

/// The table for the first symbol of an opcode's operand, or 0 if it has none.
pub fn operand_table(opcode: u8) -> u8 {
    let choice = |list: u8, second: bool| CHOICE + 2 * list + u8::from(second);
    let stores = opcode >> 5 == 4;
    match (opcode, opcode % 32) {
        (0x20 | 0x4C, _) => choice(CODE_ADDRESSES, opcode == 0x4C),
        (0x00 | 0x40 | 0x60, _) => 0,
        (0x09 | 0x29 | 0x49, _) => MASK,
        (_, 0x00 | 0x02 | 0x09) => IMMEDIATE,
        (_, 0x10) => choice(BRANCHES, false),
        (_, 0x0C..=0x0E | 0x19 | 0x1C..=0x1E) => choice(DATA_ADDRESSES, stores),
        (_, 0x04..=0x06 | 0x11 | 0x14..=0x16) => choice(ZERO_PAGE, stores),
        _ => 0,
    }
}

/// A guess to start from, which keeps apart what is most unlike.
pub fn first_successors() -> Successors {
    std::array::from_fn(|symbol| match opcode(symbol as u8) {
        0x20 => 1,
        0x4C | 0x60 => 2,
        0x18 | 0x38 => 3,
        0xA0 | 0xA2 | 0xA4 | 0xA6 => 4,
        0xA9 => 5,
        0xC0 | 0xC4 | 0xC5 | 0xC9 | 0xCD | 0xE0 | 0xE4 => 6,
        0x85 => 7,
        opcode if opcode % 32 == 0x10 => 8,
        0x80..=0x9F => 9,
        0xA0..=0xBF => 10,
        _ => 11,
    })
}

/// A guess at the bits of a symbol, to start from.
pub fn first_bits((table, byte): Symbol) -> u8 {
    let size = |number: u8| (u16::from(number) + 1).ilog2() as u8;
    match table {
        CHOICE..OPCODE => 2 + size(byte % LISTED),
        DIFFERENCE..LOW => 2 * size((byte as i8).unsigned_abs()),
        LENGTH | AGAIN_LENGTH | BYTE_COUNT => 4,
        OPCODE..DIFFERENCE => 5,
        _ => 8,
    }
}

#[derive(Clone, Copy)]
pub enum Step {
    /// `choice` is unused if the operand has no list.
    Instruction { choice: u8 },
    /// Bytes that are not code.
    Bytes(u8),
    /// Bytes that are in memory, at `offset` from their new place.
    Repeat { length: u8, offset: u16 },
}

/// What the expander remembers.
#[derive(Clone, Copy)]
pub struct State {
    pub at: usize,
    pub table: u8,
    /// Of the last repeat.
    pub offset: Option<u16>,
    recent: [[u16; LISTED as usize]; LISTS as usize],
    /// The rest of each list is left over from some other stream.
    known: [u8; LISTS as usize],
}

impl State {
    pub const START: Self = Self {
        at: 0,
        table: OPCODE,
        offset: None,
        recent: [[0; _]; _],
        known: [0; _],
    };

    /// The length of the next instruction of `code`, if there is one.
    pub fn instruction_length(&self, code: &[u8]) -> Option<usize> {
        let opcode = code[self.at];
        let table = operand_table(opcode);
        let length =
            1 + usize::from(table != 0) + usize::from(table >= CHOICE + 2 * DATA_ADDRESSES);
        (usize::from(opcode.rotate_right(2)) < OPCODES && self.at + length <= code.len())
            .then_some(length)
    }

    /// The list for the next instruction's operand, and the operand as that would hold it.
    fn operand(&self, code: &[u8]) -> Option<(u8, u16)> {
        let list = operand_table(code[self.at]).checked_sub(CHOICE)? / 2;
        let low = code[self.at + 1];
        let operand = match list {
            BRANCHES => low.wrapping_add((self.at + 1) as u8).into(),
            ZERO_PAGE => low.into(),
            _ => u16::from_le_bytes([low, code[self.at + 2]]),
        };
        Some((list, operand))
    }

    /// Gives `offer` each way to make the next instruction.
    pub fn offer_instructions(&self, code: &[u8], mut offer: impl FnMut(Step)) {
        let Some((list, operand)) = self.operand(code) else {
            return offer(Step::Instruction { choice: 0 });
        };
        let mut offer = |choice| offer(Step::Instruction { choice });
        offer(NEW | (list * LISTED));
        for place in 0..self.known[usize::from(list)] {
            match self.recent[usize::from(list)][usize::from(place)] ^ operand {
                0 => offer(list * LISTED + place),
                1..256 if list != BRANCHES => offer(NEAR | (list * LISTED + place)),
                _ => {}
            }
        }
    }

    /// Gives `put` the symbols of `step`, and returns how many bytes of `code` it makes.
    pub fn spell(&self, step: Step, code: &[u8], mut put: impl FnMut(Symbol)) -> usize {
        let bytes = &code[self.at..];
        match step {
            Step::Bytes(count) => {
                put((self.table, BYTES));
                put((BYTE_COUNT, count));
                (bytes[..count.into()].iter()).for_each(|&byte| put((BYTE, byte)));
                count.into()
            }
            Step::Repeat { length, offset } if self.offset == Some(offset) => {
                put((self.table, AGAIN));
                put((AGAIN_LENGTH, length));
                length.into()
            }
            Step::Repeat { length, offset } => {
                put((self.table, REPEAT));
                let [low, high] = offset.to_le_bytes();
                (OFFSET..).zip([low, high, length]).for_each(put);
                length.into()
            }
            Step::Instruction { choice } => {
                put((self.table, bytes[0].rotate_right(2)));
                let table = operand_table(bytes[0]);
                let Some((list, operand)) = self.operand(code) else {
                    if table != 0 {
                        put((table, bytes[1]));
                    }
                    return 1 + usize::from(table != 0);
                };
                put((table, choice));
                if choice & NEAR != 0 {
                    let other = self.recent[usize::from(list)][usize::from(choice % LISTED)];
                    put((DIFFERENCE + list, operand.wrapping_sub(other) as u8));
                } else if choice & NEW != 0 {
                    if list >= DATA_ADDRESSES {
                        put((HIGH + list, bytes[2]));
                    }
                    put((LOW + list, bytes[1]));
                }
                2 + usize::from(list >= DATA_ADDRESSES)
            }
        }
    }

    pub fn after(&self, step: Step, code: &[u8], successors: &Successors) -> Self {
        let mut next = *self;
        (next.at, next.table) = (self.at + self.spell(step, code, |_| {}), OPCODE);
        match step {
            Step::Bytes(_) => {}
            Step::Repeat { offset, .. } => next.offset = Some(offset),
            Step::Instruction { choice } => {
                next.table += successors[usize::from(code[self.at].rotate_right(2))];
                if let Some((list, operand)) = self.operand(code) {
                    let mut place = choice % LISTED;
                    if choice >= NEAR {
                        let known = &mut next.known[usize::from(list)];
                        (*known, place) = (LISTED.min(*known + 1), LISTED - 1);
                    }
                    let recent = &mut next.recent[usize::from(list)];
                    recent.copy_within(..usize::from(place), 1);
                    recent[0] = operand;
                }
            }
        }
        next
    }
}
