//! Huffman tables that list only the bytes that are worth their place.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::super::compress::BitWriter;

/// In a table, this says that the byte comes next as it is.
const PLAIN: u8 = 0xAB;

pub type Counts = [u32; 256];

/// With no codes, it leaves every byte as it is.
#[derive(Clone)]
pub struct Table {
    /// The length and the bits of each byte's code. A length of 0 is none.
    codes: [(u8, u32); 256],
    /// As the expander reads it: where the bytes start, where those with each length of code end,
    /// and the bytes in the order of their codes.
    pub record: Vec<u8>,
}

impl Table {
    const EMPTY: Self = Self {
        codes: [(0, 0); 256],
        record: Vec::new(),
    };

    /// Tables for `counts`, each with fewer bytes than the one before. The last has none.
    pub fn candidates(counts: &Counts) -> Vec<Self> {
        let least_counts = [2, 3, 4, 6, 8, 12, 16, 24, 32, 64];
        let tables = least_counts.map(|least| Self::listing(counts, least));
        tables.into_iter().flatten().chain([Self::EMPTY]).collect()
    }

    fn listing(counts: &Counts, least: u32) -> Option<Self> {
        let is_listed = |&byte: &u8| byte != PLAIN && counts[usize::from(byte)] >= least;
        let (listed, others): (Vec<u8>, Vec<u8>) = (0..=u8::MAX).partition(is_listed);
        let count = |&byte: &u8| counts[usize::from(byte)];
        let leaves = listed.iter().map(|byte| (count(byte), vec![*byte]));
        let leaves = leaves.chain([(others.iter().map(count).sum(), vec![PLAIN])]);
        let (mut trees, mut lengths) = (BinaryHeap::from_iter(leaves.map(Reverse)), [0; 256]);
        while let (Some(Reverse(a)), Some(Reverse(b))) = (trees.pop(), trees.pop()) {
            let bytes = [a.1, b.1].concat();
            (bytes.iter()).for_each(|&byte| lengths[usize::from(byte)] += 1);
            trees.push(Reverse((a.0 + b.0, bytes)));
        }
        let mut list = Vec::from_iter(lengths.into_iter().zip(0..=u8::MAX));
        list.retain(|&(length, _)| length != 0);
        list.sort_unstable();
        let (mut table, longest, mut next) = (Self::EMPTY, list.last()?.0, 0);
        for length in 0..=longest {
            let end = usize::from(longest) + 1 + list.partition_point(|pair| pair.0 <= length);
            table.record.push(end.try_into().ok()?);
        }
        for (length, byte) in list {
            table.record.push(byte);
            table.codes[usize::from(byte)] = (length, next >> (longest - length));
            next += 1 << (longest - length);
        }
        Some(table)
    }

    fn code(&self, byte: u8) -> Option<(u8, u32)> {
        Some(self.codes[usize::from(byte)]).filter(|code| code.0 != 0 && byte != PLAIN)
    }

    pub fn bits(&self, byte: u8) -> u8 {
        (self.code(byte)).map_or(self.codes[usize::from(PLAIN)].0 + 8, |code| code.0)
    }

    pub fn total_bits(&self, counts: &Counts) -> u32 {
        let bits = |(byte, count): (u8, &u32)| u32::from(self.bits(byte)) * count;
        (0..=u8::MAX).zip(counts).map(bits).sum()
    }

    pub fn write(&self, byte: u8, stream: &mut BitWriter) {
        let code = self.code(byte);
        let (length, bits) = code.unwrap_or(self.codes[usize::from(PLAIN)]);
        for place in (0..length).rev() {
            stream.put_bit(bits >> place & 1 != 0);
        }
        if code.is_none() {
            stream.bytes.push(byte);
        }
    }
}

/// The tables that save the most, of those whose records take no more than `room` bytes in all.
pub fn choose(counts: &[Counts], room: usize) -> Vec<Table> {
    let candidates = Vec::from_iter(counts.iter().map(|counts| {
        let with_bits = |table: Table| (table.total_bits(counts) as usize, table);
        Vec::from_iter(Table::candidates(counts).into_iter().map(with_bits))
    }));
    // The price of a record's byte starts at its 8 bits, and rises until the records fit.
    let at_price = |price: usize| {
        let cost = |(bits, table): &&(usize, Table)| bits + price * table.record.len();
        let best = (candidates.iter()).filter_map(|tables| tables.iter().min_by_key(cost));
        let tables = Vec::from_iter(best.map(|(_, table)| table.clone()));
        let size: usize = tables.iter().map(|table| table.record.len()).sum();
        (size <= room).then_some(tables)
    };
    (8..).find_map(at_price).expect("empty tables take no room")
}
