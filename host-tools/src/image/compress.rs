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

/// Finds what each place of some bytes can repeat, from the first place on.
pub(super) struct Repeats<'a> {
    bytes: &'a [u8],
    /// The latest place with each two bytes, and for each place so far, the one before it with the same two.
    latest: Vec<u16>,
    earlier: Vec<u16>,
    covered: usize,
}

impl<'a> Repeats<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            latest: vec![u16::MAX; 1 << 16],
            earlier: Vec::new(),
            covered: 0,
        }
    }

    /// For the next place, each length that it can repeat, with the least distance.
    pub fn at_next_place(&mut self) -> Vec<(usize, usize)> {
        let (bytes, at, mut repeats) = (self.bytes, self.earlier.len(), Vec::new());
        let Some(&pair) = bytes[at..].first_chunk() else {
            return repeats;
        };
        let latest = &mut self.latest[usize::from(u16::from_le_bytes(pair))];
        self.earlier.push(std::mem::replace(latest, at as u16));
        // Inside a long repeat there is little to gain, and much to search.
        if at + 32 < self.covered {
            return repeats;
        }
        let places = std::iter::successors(Some(at), |&from| {
            Some(usize::from(self.earlier[from])).filter(|&from| from < at)
        });
        for from in places.skip(1).take(CANDIDATES) {
            let same = same_length(bytes, from, at);
            repeats.extend((repeats.len() + 2..=same).map(|length| (length, at - from)));
        }
        self.covered = self.covered.max(at + repeats.len() + 1);
        repeats
    }
}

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

/// Nearly the cheapest runs for `bytes`. The last has no repeat.
fn parse(bytes: &[u8]) -> Vec<Run> {
    // The fewest bits that reach each place, at the end of a run and among its first bytes.
    // There, the distance is that of the run before.
    let mut ended = vec![(u32::MAX / 2, Run::default()); bytes.len() + 1];
    let mut begun = ended[0];
    ended[0].0 = 0;
    let mut repeats = Repeats::new(bytes);
    for at in 0..bytes.len() {
        let fresh = (
            ended[at].0 + 1,
            Run {
                count: 0,
                ..ended[at].1
            },
        );
        let mut offer = |cost: u32, run: Run| {
            if cost + REPEAT_TOLL < ended[at + run.length].0 {
                ended[at + run.length] = (cost + REPEAT_TOLL, run);
            }
        };
        let (cost, run) = if begun.0 + 1 < fresh.0 {
            (begun.0 + 1, begun.1)
        } else {
            fresh
        };
        for (length, distance) in repeats.at_next_place() {
            let run = Run {
                length,
                distance,
                ..run
            };
            offer(cost + run.repeat_bits(), run);
        }
        if begun.1.distance != 0 {
            for length in 1..=same_length(bytes, at - begun.1.distance, at) {
                offer(begun.0 + 1 + bits_of(length), Run { length, ..begun.1 });
            }
        }
        let [fresh, longer] = [fresh, begun].map(|(cost, run)| {
            let count = run.count + 1;
            (
                cost + 8 + count_bits(count) - count_bits(run.count),
                Run {
                    count,
                    length: 0,
                    ..run
                },
            )
        });
        begun = if longer.0 < fresh.0 { longer } else { fresh };
    }
    let mut end = bytes.len();
    let mut runs = vec![if begun.0 < ended[end].0 {
        begun.1
    } else {
        Run::default()
    }];
    end -= runs[0].count;
    while end > 0 {
        let run = ended[end].1;
        runs.push(run);
        end -= run.count + run.length;
    }
    runs.reverse();
    runs
}

/// How many bytes from `at` on can be repeated `from` an earlier place.
fn same_length(bytes: &[u8], from: usize, at: usize) -> usize {
    let pairs = bytes[from..].iter().zip(&bytes[at..]).take(LONGEST);
    pairs.take_while(|(a, b)| a == b).count()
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

    /// Adds a resource, and returns its offset.
    pub fn add(&mut self, bytes: &[u8]) -> usize {
        if self.room() <= LEAVING_BITS.div_ceil(8) as usize {
            self.align();
        }
        let start = self.file.bytes.len();
        self.add_runs(bytes);
        start
    }

    /// How many more bytes the last block takes.
    fn room(&self) -> usize {
        SEAL - self.file.bytes.len() % BLOCK_SIZE
    }

    fn add_runs(&mut self, mut bytes: &[u8]) {
        self.file.bits_left = 0;
        let (mut runs, mut last_distance) = (parse(bytes).into_iter(), None);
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
