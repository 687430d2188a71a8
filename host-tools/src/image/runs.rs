//! Chooses the runs of `rogue_6502::store::packing` that make a resource in the fewest bits.

use std::collections::HashMap;

pub const LONGEST: usize = u8::MAX as usize;

/// How long the search takes.
#[derive(Clone, Copy)]
pub struct Effort {
    /// How many earlier places with the same two bytes are tried.
    candidates: usize,
    /// How many ways to reach a place are followed, each with another distance to use again.
    ways: usize,
    /// A repeat must save this many bits, for the time that it takes the 6502.
    repeat_toll: u32,
}

impl Effort {
    pub const QUICK: Self = Self {
        candidates: 32,
        ways: 1,
        repeat_toll: 1,
    };
    pub const THOROUGH: Self = Self {
        candidates: 256,
        ways: 8,
        repeat_toll: 0,
    };
}

/// Some bytes as they are, and then a repeat.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub count: usize,
    pub length: usize,
    pub distance: usize,
}

pub const fn bits_of(number: usize) -> u32 {
    2 * number.ilog2() + 1
}

pub fn count_bits(count: usize) -> u32 {
    if count == 0 { 0 } else { bits_of(count) }
}

impl Run {
    pub fn repeat_bits(self) -> u32 {
        bits_of((self.distance - 1) / 256 + 1) + 8 + bits_of(self.length - 1)
    }
}

/// Finds what each place of some bytes can repeat, from the first place on.
pub struct Repeats<'a> {
    bytes: &'a [u8],
    /// How many earlier places with the same two bytes are tried.
    candidates: usize,
    /// The latest place with each two bytes, and for each place so far, the one before it with the same two.
    latest: Vec<u16>,
    earlier: Vec<u16>,
    covered: usize,
}

impl<'a> Repeats<'a> {
    pub fn new(bytes: &'a [u8], candidates: usize) -> Self {
        Self {
            bytes,
            candidates,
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
        for from in places.skip(1).take(self.candidates) {
            let same = same_length(bytes, from, at);
            repeats.extend((repeats.len() + 2..=same).map(|length| (length, at - from)));
        }
        self.covered = self.covered.max(at + repeats.len() + 1);
        repeats
    }
}

/// How many bytes from `at` on can be repeated `from` an earlier place.
fn same_length(bytes: &[u8], from: usize, at: usize) -> usize {
    let pairs = bytes[from..].iter().zip(&bytes[at..]).take(LONGEST);
    pairs.take_while(|(a, b)| a == b).count()
}

/// Some runs, of which the last may still be among its first bytes.
#[derive(Clone, Copy, Default)]
struct Way {
    bits: u32,
    /// If it has no length, its distance is that of the run before.
    run: Run,
    /// Which of the ways to the start of the run has those before it.
    before: usize,
}

/// Adds `way` to the cheapest `most` that have different distances. The cheapest is first.
fn offer(ways: &mut Vec<Way>, way: Way, most: usize) {
    if ways.len() == most && ways[most - 1].bits <= way.bits {
        return;
    }
    match (ways.iter()).position(|other| other.run.distance == way.run.distance) {
        Some(same) if ways[same].bits <= way.bits => return,
        Some(same) => drop(ways.remove(same)),
        None => ways.truncate(most - 1),
    }
    ways.insert(ways.partition_point(|other| other.bits <= way.bits), way);
}

/// Nearly the cheapest runs for `bytes`. The last has no repeat.
fn parse(bytes: &[u8], effort: Effort) -> Vec<Run> {
    // The ways to end a run at each place, and to be among the first bytes of one at this place.
    let mut ended = vec![Vec::new(); bytes.len() + 1];
    let (mut begun, mut longer) = (Vec::<Way>::new(), Vec::new());
    ended[0].push(Way::default());
    let mut repeats = Repeats::new(bytes, effort.candidates);
    for at in 0..bytes.len() {
        let (past, ahead) = ended.split_at_mut(at + 1);
        let fresh = past[at].iter().enumerate().map(|(before, way)| Way {
            bits: way.bits + 1,
            run: Run {
                distance: way.run.distance,
                ..Run::default()
            },
            before,
        });
        let mut end = |way: Way, bits: u32, run: Run| {
            let bits = way.bits + u32::from(run.count != 0) + bits + effort.repeat_toll;
            offer(
                &mut ahead[run.length - 1],
                Way { bits, run, ..way },
                effort.ways,
            );
        };
        let firsts = fresh
            .clone()
            .next()
            .into_iter()
            .chain(begun.first().copied());
        let cheapest = firsts.min_by_key(|way| way.bits + u32::from(way.run.count != 0));
        let cheapest = cheapest.expect("every place is reached");
        for (length, distance) in repeats.at_next_place() {
            let run = Run {
                length,
                distance,
                ..cheapest.run
            };
            end(cheapest, run.repeat_bits(), run);
        }
        for &way in begun.iter().filter(|way| way.run.distance != 0) {
            for length in 1..=same_length(bytes, at - way.run.distance, at) {
                end(way, bits_of(length), Run { length, ..way.run });
            }
        }
        for mut way in fresh.chain(begun.drain(..)) {
            way.bits += 8 + count_bits(way.run.count + 1) - count_bits(way.run.count);
            way.run.count += 1;
            offer(&mut longer, way, effort.ways);
        }
        std::mem::swap(&mut begun, &mut longer);
    }
    let mut end = bytes.len();
    let whole = ended[end].first().map(|way| Way {
        bits: way.bits,
        ..Way::default()
    });
    let last = whole.iter().chain(begun.first()).min_by_key(|way| way.bits);
    let (mut way, mut runs) = (*last.expect("every place is reached"), Vec::new());
    loop {
        runs.push(way.run);
        end -= way.run.count + way.run.length;
        if end == 0 {
            runs.reverse();
            return runs;
        }
        way = ended[end][way.before];
    }
}

/// Parses each resource once, however often a disk is laid out.
pub struct Parser {
    effort: Effort,
    parsed: HashMap<Vec<u8>, Vec<Run>>,
}

impl Parser {
    pub fn new(effort: Effort) -> Self {
        Self {
            effort,
            parsed: HashMap::new(),
        }
    }

    pub fn runs(&mut self, bytes: &[u8]) -> &[Run] {
        (self.parsed.entry(bytes.to_vec())).or_insert_with(|| parse(bytes, self.effort))
    }
}
