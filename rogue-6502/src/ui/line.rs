//! Expands a message of the dungeon's packed text.

use mos_attributes::hot;

use crate::World;
use crate::script::Var;
use crate::tables::{PAIR_FIRSTS, PAIR_SECONDS, Tables};
use crate::text::{Message, NEW_LINE, NUMBER, Name, PAIR, SUBJECT};

const SIZE: u8 = 128;
pub(super) const COUNTERS: u8 = 16;
pub(super) const REPEATED: u8 = u8::MAX;

/// Finished characters grow from the front, and bytes still to expand from the back.
pub struct Line {
    bytes: [u8; SIZE as usize],
    length: u8,
    /// How many new lines it has.
    pub(super) breaks: u8,
    /// For each counter that text can show, 1 more than where its digits start. 0 if it has not
    /// been shown since this was cleared, and [`REPEATED`] if it has been more than once.
    pub(super) counter_starts: [u8; COUNTERS as usize],
}

impl Line {
    pub const EMPTY: Self = Self {
        bytes: [0; SIZE as usize],
        length: 0,
        breaks: 0,
        counter_starts: [0; _],
    };

    pub fn length(&self) -> u8 {
        self.length
    }

    pub fn characters(&self) -> &[u8] {
        &self.bytes[..usize::from(self.length % SIZE)]
    }

    pub fn expand(&mut self, world: &World, message: Message, subject: Name, number: u8) {
        self.fill(world, world.tables.message(message), subject, number);
    }

    /// Expands the message of the log that has `count`.
    #[inline(never)]
    pub fn expand_said(&mut self, world: &World, count: u8) {
        let saying = world.report.saying(count);
        self.expand(world, saying.message, saying.subject, saying.number);
    }

    pub fn fill(&mut self, world: &World, text: &[u8], subject: Name, number: u8) {
        let tables = &world.tables;
        (self.length, self.breaks) = (0, 0);
        let mut pending = self.push_string(SIZE, text);
        loop {
            pending = self.finish_plain_text(tables, pending);
            if pending >= SIZE {
                return;
            }
            let code = self.bytes[usize::from(pending)];
            pending += 1;
            if code == SUBJECT {
                pending = self.push_string(pending, tables.name(subject));
            } else if code == NUMBER {
                pending = self.push_number(pending, number);
            } else {
                let start = &mut self.counter_starts[usize::from(code % COUNTERS)];
                *start = if *start == 0 {
                    self.length.wrapping_add(1)
                } else {
                    REPEATED
                };
                pending = self.push_number(pending, world.hero[Var(code % COUNTERS)]);
            }
        }
    }

    /// Expands the pending bytes up to the first that stands for a name or a number.
    #[hot]
    fn finish_plain_text(&mut self, tables: &Tables, mut pending: u8) -> u8 {
        let mut length = self.length;
        while pending < SIZE {
            let byte = self.bytes[usize::from(pending)];
            if byte < SUBJECT {
                length %= SIZE;
                self.bytes[usize::from(length)] = byte;
                (length, pending) = (length + 1, pending + 1);
                if byte == NEW_LINE {
                    self.breaks = self.breaks.wrapping_add(1);
                }
            } else if byte >= PAIR {
                let pair = usize::from(byte);
                self.bytes[usize::from(pending)] =
                    tables.0[PAIR_SECONDS - usize::from(PAIR) + pair];
                pending = self.push(pending, tables.0[PAIR_FIRSTS - usize::from(PAIR) + pair]);
            } else {
                break;
            }
        }
        self.length = length;
        pending
    }

    /// Puts `byte` before the pending bytes, and returns where they then start.
    fn push(&mut self, pending: u8, byte: u8) -> u8 {
        let pending = pending.wrapping_sub(1) % SIZE;
        self.bytes[usize::from(pending)] = byte;
        pending
    }

    fn push_string(&mut self, pending: u8, string: &[u8]) -> u8 {
        let start = pending.wrapping_sub(string.len() as u8);
        self.bytes[usize::from(start)..][..string.len()].copy_from_slice(string);
        start
    }

    fn push_number(&mut self, mut pending: u8, mut number: u8) -> u8 {
        loop {
            let (tens, digit) = split_digit(number);
            pending = self.push(pending, digit);
            if tens == 0 {
                return pending;
            }
            number = tens;
        }
    }
}

/// The tens of `number`, and the character for its last digit. Most numbers are small enough for
/// subtracting to beat dividing.
pub(super) fn split_digit(mut number: u8) -> (u8, u8) {
    let mut tens: u8 = 0;
    while number >= 10 {
        number -= 10;
        tens = tens.wrapping_add(1);
    }
    (tens, b'0' + number)
}
