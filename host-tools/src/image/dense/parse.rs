//! Chooses the steps that make some code in the fewest bits.

use super::super::runs::Repeats;
use super::model::{State, Step, Successors, Symbol, TABLES};

/// A longer step would leave more of a block unused, if it did not fit.
const MOST_BYTES: usize = 24;

/// The bits of each symbol.
pub type Prices = [[u8; 256]; TABLES];

/// Code, and what each place of it can repeat.
pub struct Source<'a> {
    code: &'a [u8],
    /// Other code that is in memory when this is expanded, and how far after its start, modulo 64K.
    base: Vec<u8>,
    base_start: usize,
    /// For each place: lengths in rising order, each with the offset that gives it and all below it.
    repeats: Vec<Vec<(u8, u16)>>,
}

impl<'a> Source<'a> {
    pub fn new(code: &'a [u8], base: &[u8], base_start: usize) -> Self {
        let mut source = Self {
            code,
            base: base.to_vec(),
            base_start,
            repeats: Vec::new(),
        };
        let both = [base, code].concat();
        let mut finder = Repeats::new(&both, 256);
        for _ in base {
            finder.at_next_place();
        }
        for at in 0..code.len() {
            let mut repeats: Vec<(u8, u16)> = Vec::new();
            for (_, distance) in finder.at_next_place() {
                let from = at.checked_sub(distance);
                let from = from.unwrap_or_else(|| base_start + base.len() + at - distance);
                let offset = from.wrapping_sub(at) as u16;
                let length = source.same_length(at, offset);
                if length > repeats.last().map_or(1, |last| last.0) {
                    repeats.push((length, offset));
                }
            }
            source.repeats.push(repeats);
        }
        source
    }

    /// How many places start a long repeat, which is a quick guide to how much the base helps.
    pub fn long_repeats(&self) -> usize {
        let is_long = |repeats: &&Vec<(u8, u16)>| repeats.last().is_some_and(|last| last.0 >= 8);
        self.repeats.iter().filter(is_long).count()
    }

    /// How many bytes from `at` on can be repeated from `offset`. The code overwrites the base as it grows.
    fn same_length(&self, at: usize, offset: u16) -> u8 {
        let from = usize::from(offset.wrapping_add(at as u16));
        let earlier = match from.checked_sub(self.base_start) {
            _ if from < at => &self.code[from..],
            Some(from) => self.base.get(from..).unwrap_or_default(),
            None => &[],
        };
        let pairs = earlier.iter().zip(&self.code[at..]).take(u8::MAX.into());
        pairs.take_while(|(a, b)| a == b).count() as u8
    }

    fn offer_steps(&self, state: &State, mut offer: impl FnMut(Step)) {
        if state.instruction_length(self.code).is_some() {
            state.offer_instructions(self.code, &mut offer);
        }
        let mut shortest = 2;
        for &(longest, offset) in &self.repeats[state.at] {
            (shortest..=longest).for_each(|length| offer(Step::Repeat { length, offset }));
            shortest = longest.saturating_add(1);
        }
        if let Some(offset) = state.offset {
            let lengths = 1..=self.same_length(state.at, offset);
            lengths.for_each(|length| offer(Step::Repeat { length, offset }));
        }
        for count in [1, 2, 3, 4, 6, 8, 12, 16, MOST_BYTES] {
            if state.at + count <= self.code.len() {
                offer(Step::Bytes(count as u8));
            }
        }
    }

    /// The symbols of each step. Of the ways to reach a place, only the cheapest that ends in an
    /// instruction and the cheapest that ends in a token are followed.
    pub fn parse(&self, prices: &Prices, successors: &Successors) -> Vec<Vec<Symbol>> {
        /// The bits so far, the last step, and which of `reached` it starts from.
        type Way = (u32, Step, usize);
        let mut ways: Vec<[Option<Way>; 2]> = vec![[None; 2]; self.code.len() + 1];
        let mut reached = vec![(State::START, (0, Step::Bytes(0), 0))];
        let mut first = 0;
        for at in 0..self.code.len() {
            for (index, (state, (bits, ..))) in reached.iter().enumerate().skip(first) {
                self.offer_steps(state, |step| {
                    let mut bits = *bits;
                    let length = state.spell(step, self.code, |(table, byte)| {
                        bits += u32::from(prices[usize::from(table)][usize::from(byte)]);
                    });
                    let is_token = !matches!(step, Step::Instruction { .. });
                    let way = &mut ways[at + length][usize::from(is_token)];
                    if way.is_none_or(|way| bits < way.0) {
                        *way = Some((bits, step, index));
                    }
                });
            }
            first = reached.len();
            for way in ways[at + 1].into_iter().flatten() {
                reached.push((reached[way.2].0.after(way.1, self.code, successors), way));
            }
        }
        let ends = (first..reached.len()).min_by_key(|&index| reached[index].1.0);
        let (mut index, mut steps) = (ends.expect("any byte can be a step"), Vec::new());
        while index != 0 {
            let (step, mut symbols);
            ((_, step, index), symbols) = (reached[index].1, Vec::new());
            (reached[index].0).spell(step, self.code, |symbol| symbols.push(symbol));
            steps.push(symbols);
        }
        steps.reverse();
        steps
    }
}
