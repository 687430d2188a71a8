//! Guesses how often code runs, and so what a cycle is worth in bytes.

use crate::graph::{Graph, Loop};

/// The odds of a block among the targets of one exit. An ordinary block has 1.
pub const RARE: f32 = 1.0 / 32.0;
pub const NEVER: f32 = 1.0 / 4096.0;
/// The turns of a loop of which nothing is known.
const USUAL_TURNS: f32 = 15.0;
/// What a loop with no way out is given, and the most that a known count is worth.
const MOST_TRIPS: f32 = 256.0;

/// Code that runs this often is worth making longer.
const HOT: f32 = 3.0;
/// With bytes to spare, so is all that is not seldom run. The guess is low behind the many tests of a parser.
const NOT_SELDOM: f32 = 0.05;
/// How many times more a cycle is then worth.
const LAVISH_WEIGHT: f32 = 3.0;
/// The calls that a function is taken to get if a pointer may call it.
pub const ASSUMED_CALLS: f32 = 8.0;
/// Keeps sums of costs within 32 bits.
const MOST_WEIGHT: f32 = 8192.0;
const MOST_WEIGHT_WHEN_SMALL: f32 = 12.0;

/// The tempo of a runtime helper that a fast function calls.
pub const HELPER: Tempo = Tempo::Fast(ASSUMED_CALLS);

/// What a function is compiled for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tempo {
    /// For size alone.
    Tiny,
    /// For size, but with some care for loops.
    #[default]
    Small,
    /// With the number of calls that it is taken to get.
    Fast(f32),
    /// The same, where there are bytes to spare.
    Lavish(f32),
}

impl Tempo {
    pub fn is_fast(self) -> bool {
        matches!(self, Self::Fast(_) | Self::Lavish(_))
    }

    pub fn has_room(self) -> bool {
        matches!(self, Self::Lavish(_))
    }

    /// Whether a block of this frequency should spend bytes to save cycles.
    pub fn is_hot(self, frequency: f32) -> bool {
        self.runs(frequency) >= HOT || self.is_lavish(frequency)
    }

    /// Whether it should spend many.
    pub fn is_lavish(self, frequency: f32) -> bool {
        matches!(self, Self::Lavish(calls) if calls * frequency > NOT_SELDOM)
    }

    /// How often a block of this frequency runs in all, as far as that matters.
    pub fn runs(self, frequency: f32) -> f32 {
        match self {
            Self::Tiny | Self::Small => 0.0,
            Self::Fast(calls) | Self::Lavish(calls) => calls * frequency,
        }
    }

    /// The cost of a cycle in blocks of these frequencies, where a byte costs 16.
    pub fn weights(self, frequencies: &[f32]) -> Vec<u32> {
        let busiest = frequencies.iter().copied().fold(1.0, f32::max);
        let weight = |&frequency: &f32| match self {
            Self::Tiny => 1.0,
            Self::Small => frequency.sqrt().min(MOST_WEIGHT_WHEN_SMALL),
            Self::Fast(calls) => frequency * calls.min(MOST_WEIGHT / busiest),
            Self::Lavish(calls) => frequency * (calls * LAVISH_WEIGHT).min(MOST_WEIGHT / busiest),
        };
        let whole = |weight: f32| (weight.round() as u32).max(1);
        frequencies.iter().map(weight).map(whole).collect()
    }
}

/// How often each block runs for one call of its function.
pub fn frequencies(
    graph: &Graph,
    tempo: Tempo,
    odds: impl Fn(usize) -> f32,
    turns: impl Fn(&Loop) -> Option<f32>,
) -> Vec<f32> {
    let (loops, count) = (graph.loops(), graph.succs.len());
    // The many ways out of a parser or an interpreter are mostly errors, and do not make it stop sooner.
    let ways_out = |l: &Loop| {
        let targets = l.blocks.iter().flat_map(|&block| &graph.succs[block]);
        let count = targets
            .filter(|&&to| !l.blocks.contains(&to) && odds(to) > RARE)
            .count();
        if tempo.has_room() {
            (count.max(1) as f32).sqrt()
        } else {
            1.0
        }
    };
    let turns: Vec<_> = loops
        .iter()
        .map(|l| {
            let turns = turns(l).unwrap_or(USUAL_TURNS * ways_out(l));
            (l, turns.clamp(1.0, MOST_TRIPS - 1.0))
        })
        .collect();
    let shares = |block: usize| {
        let innermost = turns.iter().rfind(|(l, _)| l.blocks.contains(&block));
        let share = |&to: &usize| match innermost {
            Some((l, turns)) if !l.blocks.contains(&to) => odds(to) / turns,
            _ => odds(to),
        };
        let total: f32 = graph.succs[block].iter().map(share).sum();
        let edges = graph.succs[block].iter();
        edges.map(|to| (*to, share(to) / total)).collect()
    };
    let edges: Vec<Vec<_>> = (0..count).map(shares).collect();
    // Sends one unit of flow through `blocks`. Also gives the share that comes back to the first.
    let spread = |blocks: &[usize], trips: &[f32]| {
        let (mut flow, mut back) = (vec![0.0; count], 0.0);
        flow[blocks[0]] = 1.0;
        for &block in blocks {
            flow[block] *= trips[block];
            for &(to, share) in &edges[block] {
                if to == blocks[0] {
                    back += flow[block] * share;
                } else if graph.rank[to] > graph.rank[block] {
                    flow[to] += flow[block] * share;
                }
            }
        }
        (flow, back)
    };
    let mut trips = vec![1.0; count];
    for l in loops.iter().rev() {
        let mut blocks = l.blocks.clone();
        blocks.sort_by_key(|&block| graph.rank[block]);
        let back: f32 = spread(&blocks, &trips).1;
        let leaving = 1.0 - back;
        trips[l.header] = if leaving < NEVER {
            MOST_TRIPS
        } else {
            1.0 / leaving
        };
    }
    let flow = spread(&graph.order, &trips).0;
    flow.into_iter().map(|flow| flow.min(1e9)).collect()
}
