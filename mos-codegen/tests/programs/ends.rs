//! Searches, folds and shifts of slices that are empty, full, or about as long as a byte can count.

use core::hint::black_box;

#[derive(Clone, Copy, Default)]
struct Record {
    weight: u8,
    key: u16,
    tag: [u8; 3],
}

struct Hash(u32);

impl Hash {
    fn add(&mut self, number: usize) {
        self.0 = self.0.rotate_left(3) ^ u32::from(number as u16);
    }
}

fn search_records(hash: &mut Hash, records: &[Record], key: u16) {
    let numbered = || records.iter().enumerate();
    let weight = |entry: &(usize, &Record)| entry.1.weight;
    hash.add(records.partition_point(|record| record.key < key));
    hash.add(
        records
            .iter()
            .map(|record| usize::from(record.weight))
            .sum(),
    );
    hash.add(numbered().max_by_key(weight).map_or(99, |entry| entry.0));
    hash.add(
        numbered()
            .rev()
            .min_by_key(weight)
            .map_or(99, |entry| entry.0),
    );
    hash.add(
        records
            .iter()
            .position(|record| record.tag == [1, 0, 1])
            .unwrap_or(99),
    );
    hash.add(
        records
            .iter()
            .rposition(|record| record.tag == [0, 0, 1])
            .unwrap_or(99),
    );
}

pub fn run() -> u32 {
    let (mut records, mut words, mut bytes) = ([Record::default(); 40], [0_u16; 200], [0_u8; 300]);
    let (mut hash, mut seed) = (Hash(0), black_box(1_u16));
    let mut next = || {
        seed = seed.wrapping_mul(25_173).wrapping_add(13_849);
        seed >> 4
    };
    for round in 0..42_usize {
        for (record, i) in records.iter_mut().zip(0..) {
            *record = Record {
                weight: next() as u8,
                key: 7 * i + next() % 7,
                tag: [next() as u8 & 1, 0, next() as u8 & 1],
            };
        }
        for (word, i) in words.iter_mut().zip(0..) {
            *word = 3 * i + next() % 3;
        }
        bytes.fill_with(|| next() as u8);
        let few = [0, 1, 2, 40, 39][round % 5];
        let some = [0, 1, 200, 127, 128, 129][round % 6];
        let many = [0, 1, 255, 256, 257, 300, 2][round % 7];

        search_records(&mut hash, &records[..few], next() % 300);
        hash.add(
            words[..some]
                .binary_search(&(next() % 620))
                .unwrap_or_else(|at| at + 1000),
        );
        let taken = words[..some].iter().skip(round).take(few);
        hash.add(
            taken
                .fold(0_u16, |sum, word| sum.wrapping_mul(3) ^ word)
                .into(),
        );
        hash.add(bytes[..many].iter().copied().max().map_or(300, usize::from));
        for i in (few.min(round)..=few.min(39)).rev() {
            hash.add(records[i].key.into());
        }

        let at = usize::from(next()) % (few + 1);
        if few < records.len() {
            records.copy_within(at..few, at + 1);
        }
        if at < few {
            records.copy_within(at + 1..few, at);
            records[at / 2] = records[at];
        }
        if some > 3 {
            words.copy_within(..some - 3, 3);
            words.copy_within(some / 2..some, some / 2 - 2);
        }
        if many > 1 {
            bytes.copy_within(1..many, 0);
            bytes.copy_within(..many - 2, 2);
        }
        let (low, high) = bytes.split_at_mut(150);
        low[..many / 2].copy_from_slice(&high[..many / 2]);
        high[..few].fill(round as u8);

        for record in &records {
            hash.add(usize::from(record.key) ^ usize::from(record.weight ^ record.tag[2]));
        }
        words.iter().for_each(|&word| hash.add(word.into()));
        bytes.iter().for_each(|&byte| hash.add(byte.into()));
    }
    hash.0
}
