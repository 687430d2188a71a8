//! Writes resources as the runs that `rogue_6502::store::packing` reads.

use rogue_6502::machine::{BLOCK_SIZE, Block};
use rogue_6502::store::checksum::SEAL;
use rogue_6502::store::packing::{END, NEXT_BLOCK, NO_REPEAT};
use rogue_6502::store::states::FILLER;

use super::runs::{LONGEST, Run, bits_of, count_bits};

/// The bits of a run that only ends its block. There is always room for one.
const LEAVING_BITS: u32 = 1 + bits_of(NEXT_BLOCK as usize);

/// Bytes, among which are those that bits are taken from.
#[derive(Clone, Default)]
pub(super) struct BitWriter {
    pub bytes: Vec<u8>,
    /// The byte that takes the next bit, and how many more it has room for.
    bits_at: usize,
    bits_left: u8,
}

impl BitWriter {
    pub fn put_bit(&mut self, bit: bool) {
        if self.bits_left == 0 {
            (self.bits_at, self.bits_left) = (self.bytes.len(), 8);
            self.bytes.push(0);
        }
        self.bits_left -= 1;
        self.bytes[self.bits_at] |= u8::from(bit) << self.bits_left;
    }
}

/// A file of blocks, not yet sealed, that resources are added to.
#[derive(Clone, Default)]
pub struct Compressor {
    file: BitWriter,
}

impl Compressor {
    pub fn block_count(&self) -> usize {
        self.file.bytes.len().div_ceil(BLOCK_SIZE)
    }

    /// Makes the next resource start a block.
    pub fn align(&mut self) {
        self.file
            .bytes
            .resize(self.block_count() * BLOCK_SIZE, FILLER);
    }

    /// Starts a block with `bytes` as they are, and returns their offset.
    pub fn add_plain(&mut self, bytes: &[u8]) -> usize {
        assert!(bytes.len() <= SEAL);
        self.align();
        self.file.bytes.extend(bytes);
        self.file.bytes.len() - bytes.len()
    }

    /// Adds a resource that has been parsed into `runs`, and returns its offset.
    pub fn add(&mut self, bytes: &[u8], runs: &[Run]) -> usize {
        if self.room() <= LEAVING_BITS.div_ceil(8) as usize {
            self.align();
        }
        let start = self.file.bytes.len();
        self.add_runs(bytes, runs);
        start
    }

    /// Whether a resource would go in what is left of the last block.
    pub fn has_room_to_add(&self, bytes: &[u8], runs: &[Run]) -> bool {
        let mut trial = Self::default();
        trial.file.bytes = vec![0; self.file.bytes.len() % BLOCK_SIZE];
        trial.add(bytes, runs) != 0 && trial.block_count() == 1
    }

    /// How many more bytes the last block takes.
    fn room(&self) -> usize {
        SEAL - self.file.bytes.len() % BLOCK_SIZE
    }

    fn add_runs(&mut self, mut bytes: &[u8], runs: &[Run]) {
        self.file.bits_left = 0;
        let (mut runs, mut last_distance) = (runs.iter().copied(), None);
        let mut run = runs.next().expect("there is a last run");
        loop {
            let is_same = run.count != 0 && last_distance == Some(run.distance);
            if run.length == 1 && !is_same {
                // The distance was left behind in the last block, and one byte is not worth another.
                let count = run.count + 1;
                run = runs.next().expect("the last run has no repeat");
                run.count += count;
                continue;
            }
            let ending_bits = match run {
                _ if run.count > LONGEST => bits_of(NO_REPEAT.into()) + LEAVING_BITS,
                Run { length: 0, .. } => bits_of(END.into()),
                _ if is_same => bits_of(run.length) + LEAVING_BITS,
                _ => run.repeat_bits() + LEAVING_BITS,
            };
            let mut count = run.count.min(LONGEST);
            let ends_block = !self.has_room_for(count, ending_bits);
            while ends_block && !self.has_room_for(count, bits_of(NEXT_BLOCK.into())) {
                count -= 1;
            }
            run.count -= count;
            let is_repeated = !ends_block && run.count == 0 && run.length != 0;
            self.file.put_bit(count == 0);
            if count != 0 {
                self.put_number(count as u8);
                self.file.bytes.extend(&bytes[..count]);
                self.file.put_bit(is_repeated && is_same);
                bytes = &bytes[count..];
            }
            if is_repeated {
                self.put_repeat(run, is_same);
                (bytes, last_distance) = (&bytes[run.length..], Some(run.distance));
                run = runs.next().expect("the last run has no repeat");
            } else if ends_block {
                self.put_number(NEXT_BLOCK);
                self.align();
                (self.file.bits_left, last_distance) = (0, None);
            } else if run.count != 0 {
                self.put_number(NO_REPEAT);
            } else {
                return self.put_number(END);
            }
        }
    }

    /// Whether the block takes a run with `count` bytes, and `ending_bits` after them.
    fn has_room_for(&self, count: usize, ending_bits: u32) -> bool {
        let bits = 1 + count_bits(count) + u32::from(count != 0) + ending_bits;
        let new_bits = bits.saturating_sub(self.file.bits_left.into());
        count + new_bits.div_ceil(8) as usize <= self.room()
    }

    fn put_repeat(&mut self, run: Run, has_last_distance: bool) {
        if has_last_distance {
            return self.put_number(run.length as u8);
        }
        let [low, high] = (run.distance as u16 - 1).to_le_bytes();
        self.put_number(high + 1);
        self.file.bytes.push(low);
        self.put_number(run.length as u8 - 1);
    }

    fn put_number(&mut self, number: u8) {
        for place in (0..number.ilog2()).rev() {
            self.file.put_bit(true);
            self.file.put_bit(number >> place & 1 != 0);
        }
        self.file.put_bit(false);
    }

    pub fn into_blocks(mut self) -> Vec<Block> {
        self.align();
        self.file.bytes.as_chunks().0.to_vec()
    }
}

#[cfg(test)]
mod tests {
    use rogue_6502::rng::Rng;
    use rogue_6502::store::packing::unpack;

    use super::super::runs::{Effort, Parser};
    use super::*;

    #[test]
    fn resources_of_any_length_and_place_decompress_to_what_they_were() {
        let mut rng: Rng = bytemuck::zeroed();
        let mut compressor = Compressor::default();
        let mut parsers = [Effort::QUICK, Effort::QUICK, Effort::THOROUGH].map(Parser::new);
        let resources = (0..400_usize).map(|index| {
            let variety = [1, 2, 5, 255][index % 4];
            let bytes: Vec<_> = (0..index * 4).map(|_| rng.below(variety)).collect();
            (
                compressor.add(&bytes, parsers[index % 3].runs(&bytes)),
                bytes,
            )
        });
        let resources: Vec<_> = resources.collect();
        let mut blocks = compressor.into_blocks();
        blocks.iter_mut().for_each(|block| block[SEAL..].fill(0xEE));
        for (start, bytes) in resources {
            let mut found = vec![0xEE; bytes.len()];
            let (mut index, mut at, mut done) = (start / BLOCK_SIZE, start % BLOCK_SIZE, 0);
            while let Some(so_far) = unpack(&blocks[index], at, &mut found, done) {
                (index, at, done) = (index + 1, 0, so_far);
            }
            assert_eq!(found, bytes);
        }
    }

    #[test]
    fn a_blank_picture_takes_one_block() {
        let mut compressor = Compressor::default();
        let picture = [0; 0x2000];
        compressor.add(&picture, Parser::new(Effort::QUICK).runs(&picture));
        assert_eq!(compressor.block_count(), 1);
    }
}
