//! Bounds a sum that no instruction computes, such as the end of a copy, by the checks that came before it.

use super::Ranges;
use super::facts::Fact;
use crate::wide::interval::Interval;
use crate::wide::linear::Linear;
use crate::wide::{Pred, Value};

impl Ranges<'_> {
    pub fn of_sum(&self, sum: &Linear, block: usize) -> Interval {
        let mut range = self.term_by_term(sum, block);
        for (part, known) in self.checked_sums(block) {
            let ratios = part
                .terms
                .iter()
                .filter_map(|(term, &own)| sum.terms.get(term)?.checked_div(own));
            for factor in ratios {
                let rest = sum.clone().plus(&part, factor.wrapping_neg());
                if rest.terms.len() < sum.terms.len()
                    && let Some(known) = known.times(Interval::exactly(factor.into()))
                {
                    let whole = self.term_by_term(&rest, block).plus(known);
                    range = range.meet(whole.wrapped(16), 16);
                }
            }
        }
        range
    }

    /// The outcome of an unsigned comparison of words that have terms in common, such as `n + 3 < n`.
    pub fn compare_sums(&self, pred: Pred, a: Value, b: Value, block: usize) -> Option<bool> {
        let [x, y] = [a, b].map(|side| Linear::of(self.function, side));
        let (x, y) = (x?, y?);
        x.terms.keys().find(|&term| y.terms.contains_key(term))?;
        let gap = self.term_by_term(&x.plus(&y, -1), block).view(16, true);
        let reached = self.word(b, block).unsigned(16).plus(gap);
        let never_wraps = reached.overlap(Interval::full(16)) == Some(reached);
        let signed = match pred {
            Pred::Less { signed: false } if never_wraps => Pred::Less { signed: true },
            Pred::AtLeast { signed: false } if never_wraps => Pred::AtLeast { signed: true },
            Pred::Eq | Pred::Ne => pred,
            _ => return None,
        };
        gap.wrapped(16).decides(signed, Interval::exactly(0), 16)
    }

    fn word(&self, value: Value, block: usize) -> Interval {
        self.at(value, 16, block).unwrap_or(Interval::full(16))
    }

    fn term_by_term(&self, sum: &Linear, block: usize) -> Interval {
        let term = |(&value, &factor): (&Value, &i16)| {
            let product = self
                .word(value, block)
                .times(Interval::exactly(factor.into()));
            product.unwrap_or(Interval::full(16))
        };
        let constant = Interval::exactly(sum.constant.into());
        let terms = sum.terms.iter().map(term);
        terms.fold(constant, Interval::plus).wrapped(16)
    }

    /// Each side of each comparison of words that holds here, and the gap between the two.
    fn checked_sums(&self, block: usize) -> Vec<(Linear, Interval)> {
        let sums = |fact: &Fact| {
            let (small, large, gap) = match *fact {
                Fact::Holds(Pred::Less { signed: false }, a, b) => (a, b, 1),
                Fact::Holds(Pred::AtLeast { signed: false }, a, b) => (b, a, 0),
                _ => return None,
            };
            let def = self.function.def(small).or(self.function.def(large));
            def.filter(|def| def.bits == 16)?;
            let [a, b] = [small, large].map(|side| Linear::of(self.function, side));
            let [low, high] = [small, large].map(|side| self.word(side, block).unsigned(16));
            let between = Interval {
                lo: gap,
                hi: (high.hi - low.lo).max(gap),
            };
            let (a, b) = (a?, b?);
            Some([(b.clone().plus(&a, -1), between), (a, low), (b, high)])
        };
        self.facts[block]
            .iter()
            .filter_map(sums)
            .flatten()
            .collect()
    }
}
