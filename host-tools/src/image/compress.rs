//! Compresses resources into the runs that `rogue_6502::store::packing` reads.

use rogue_6502::machine::{BLOCK_SIZE, Block};
use rogue_6502::store::checksum::SEAL;
use rogue_6502::store::packing::{END, NEXT_BLOCK, NO_REPEAT};
use rogue_6502::store::states::FILLER;

/// How many earlier places with the same two bytes are tried.
const CANDIDATES: usize = 32;
const LONGEST: usize = u8::MAX as usize;
/// A repeat must save this many bits, for the time that it takes the 6502.
const REPEAT_TOLL: u32 = 1;
/// The bits of a run that only ends its block. There is always room for one.
const LEAVING_BITS: u32 = 1 + bits_of(NEXT_BLOCK as usize);

/// Some bytes as they are, and then a repeat.
#[derive(Clone, Copy, Default)]
struct Run {
    count: usize,
    length: usize,
    distance: usize,
}

const fn bits_of(number: usize) -> u32 {
    2 * number.ilog2() + 1
}

fn count_bits(count: usize) -> u32 {
    if count == 0 { 0 } else { bits_of(count) }
}

impl Run {
    fn repeat_bits(self) -> u32 {
        bits_of((self.distance - 1) / 256 + 1) + 8 + bits_of(self.length - 1)
    }
}

/// Nearly the cheapest runs for `bytes`. The last has no repeat.
fn parse(bytes: &[u8]) -> Vec<Run> {
    // The fewest bits that reach each place, and the run that they end in or are in the middle of.
    let mut best = vec![(u32::MAX, Run::default()); bytes.len() + 1];
    best[0].0 = 0;
    let (mut latest, mut earlier) = (vec![u16::MAX; 1 << 16], vec![u16::MAX; bytes.len()]);
    let mut covered = 0;
    for at in 0..bytes.len() {
        let (cost, run) = best[at];
        let count = if run.length == 0 { run.count } else { 0 };
        let mut offer = |end: usize, cost: u32, run| {
            if cost < best[end].0 {
                best[end] = (cost, run);
            }
        };
        let longer = Run {
            count: count + 1,
            ..Run::default()
        };
        offer(
            at + 1,
            cost + 8 + count_bits(count + 1) - count_bits(count),
            longer,
        );
        let Some(&pair) = bytes[at..].first_chunk() else {
            continue;
        };
        earlier[at] = std::mem::replace(
            &mut latest[usize::from(u16::from_le_bytes(pair))],
            at as u16,
        );
        // Inside a long repeat there is little to gain, and much to search.
        if at + 32 < covered {
            continue;
        }
        let places = std::iter::successors(Some(at), |&from| {
            Some(usize::from(earlier[from])).filter(|&from| from < at)
        });
        // Nearer places come first and never cost more, so a further one must be longer.
        let mut longest = 1;
        for from in places.skip(1).take(CANDIDATES) {
            let pairs = bytes[from..].iter().zip(&bytes[at..]).take(LONGEST);
            let (same, distance) = (pairs.take_while(|(a, b)| a == b).count(), at - from);
            for length in longest + 1..=same {
                let run = Run {
                    count,
                    length,
                    distance,
                };
                offer(at + length, cost + REPEAT_TOLL + 1 + run.repeat_bits(), run);
            }
            longest = longest.max(same);
        }
        covered = covered.max(at + longest);
    }
    let (mut runs, mut end) = (Vec::new(), bytes.len());
    if best[end].1.length != 0 || end == 0 {
        runs.push(Run::default());
    }
    while end > 0 {
        let run = best[end].1;
        runs.push(run);
        end -= run.count + run.length;
    }
    runs.reverse();
    runs
}

/// `bytes` compressed in one piece, with no regard for blocks.
pub fn compress(bytes: &[u8]) -> Vec<u8> {
    let mut compressor = Compressor::default();
    compressor.add_runs(bytes, |_| usize::MAX / 2);
    compressor.file
}

/// A file of blocks, not yet sealed, that resources are added to.
#[derive(Clone, Default)]
pub struct Compressor {
    file: Vec<u8>,
    /// The byte that takes the next bit, and how many more it has room for.
    bits_at: usize,
    bits_left: u8,
}

impl Compressor {
    pub fn block_count(&self) -> usize {
        self.file.len().div_ceil(BLOCK_SIZE)
    }

    /// Makes the next resource start a block.
    pub fn align(&mut self) {
        self.file.resize(self.block_count() * BLOCK_SIZE, FILLER);
    }

    /// Starts a block with `bytes` as they are, and returns their offset.
    pub fn add_plain(&mut self, bytes: &[u8]) -> usize {
        assert!(bytes.len() <= SEAL);
        self.align();
        self.file.extend(bytes);
        self.file.len() - bytes.len()
    }

    /// Adds a resource, and returns its offset.
    pub fn add(&mut self, bytes: &[u8]) -> usize {
        let room = |length: usize| SEAL - length % BLOCK_SIZE;
        if room(self.file.len()) <= LEAVING_BITS.div_ceil(8) as usize {
            self.align();
        }
        let start = self.file.len();
        self.add_runs(bytes, room);
        start
    }

    /// `room` says how many more bytes the block takes, in a file of that length.
    fn add_runs(&mut self, mut bytes: &[u8], room: impl Fn(usize) -> usize) {
        self.bits_left = 0;
        for mut run in parse(bytes) {
            loop {
                let fits = |count: usize, more_bits: u32| {
                    let bits = 1 + count_bits(count) + more_bits;
                    let new_bits = bits.saturating_sub(self.bits_left.into());
                    count + new_bits.div_ceil(8) as usize <= room(self.file.len())
                };
                let (mut count, ending_bits) = match run {
                    _ if run.count > LONGEST => (LONGEST, bits_of(NO_REPEAT.into()) + LEAVING_BITS),
                    Run { length: 0, .. } => (run.count, bits_of(END.into())),
                    _ => (run.count, run.repeat_bits() + LEAVING_BITS),
                };
                let ends_block = !fits(count, ending_bits);
                while ends_block && !fits(count, bits_of(NEXT_BLOCK.into())) {
                    count -= 1;
                }
                self.put_bit(count == 0);
                if count != 0 {
                    self.put_number(count as u8);
                    self.file.extend(&bytes[..count]);
                }
                (bytes, run.count) = (&bytes[count..], run.count - count);
                if ends_block {
                    self.put_number(NEXT_BLOCK);
                    self.align();
                    self.bits_left = 0;
                } else if run.count != 0 {
                    self.put_number(NO_REPEAT);
                } else {
                    break;
                }
            }
            if run.length == 0 {
                return self.put_number(END);
            }
            let [low, high] = (run.distance as u16 - 1).to_le_bytes();
            self.put_number(high + 1);
            self.file.push(low);
            self.put_number(run.length as u8 - 1);
            bytes = &bytes[run.length..];
        }
    }

    fn put_bit(&mut self, bit: bool) {
        if self.bits_left == 0 {
            (self.bits_at, self.bits_left) = (self.file.len(), 8);
            self.file.push(0);
        }
        self.bits_left -= 1;
        self.file[self.bits_at] |= u8::from(bit) << self.bits_left;
    }

    fn put_number(&mut self, number: u8) {
        for place in (0..number.ilog2()).rev() {
            self.put_bit(true);
            self.put_bit(number >> place & 1 != 0);
        }
        self.put_bit(false);
    }

    pub fn into_blocks(mut self) -> Vec<Block> {
        self.align();
        self.file.as_chunks().0.to_vec()
    }
}

#[cfg(test)]
mod tests {
    use rogue_6502::rng::Rng;
    use rogue_6502::store::packing::unpack;

    use super::*;

    #[test]
    fn resources_of_any_length_and_place_decompress_to_what_they_were() {
        let mut rng: Rng = bytemuck::zeroed();
        let mut compressor = Compressor::default();
        let resources = (0..400_usize).map(|index| {
            let variety = [1, 2, 5, 255][index % 4];
            let bytes: Vec<_> = (0..index * 4).map(|_| rng.below(variety)).collect();
            (compressor.add(&bytes), bytes)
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
        compressor.add(&[0; 0x2000]);
        assert_eq!(compressor.block_count(), 1);
    }
}
