//! Bounds a variable that a loop only ever copies other values into, such as the index of the best so far.
//!
//! Once guessed too wide, its interval would otherwise keep itself so.

use super::{QUERY_DEPTH, Ranges};
use crate::wide::interval::Interval;
use crate::wide::{Op, Value};

/// How many phis and selects one variable may run through.
const MOST_COPIES: usize = 8;

impl Ranges<'_> {
    fn copied(&self, reg: usize) -> &[Value] {
        let inst = &self.function.insts[reg];
        match inst.op {
            Op::Phi(_) => &inst.args,
            Op::Select => &inst.args[1..],
            _ => &[],
        }
    }

    /// The phis and selects that a value may come through, up to `MOST_COPIES`.
    fn copies_behind(&self, reg: usize) -> Vec<usize> {
        let (mut found, mut work) = (Vec::new(), self.copied(reg).to_vec());
        while let Some(value) = work.pop().filter(|_| found.len() < MOST_COPIES) {
            if let Value::Reg(other) = value
                && !self.copied(other).is_empty()
                && !found.contains(&other)
            {
                found.push(other);
                work.splice(..0, self.copied(other).iter().copied());
            }
        }
        found
    }

    /// For each phi that may get its own value back, the phis and selects on the way round.
    pub(super) fn find_circles(&self) -> Vec<Vec<usize>> {
        let mut circles = vec![Vec::new(); self.function.insts.len()];
        for reg in self.function.placed_regs() {
            if matches!(self.function.insts[reg].op, Op::Phi(_))
                && let mut behind = self.copies_behind(reg)
                && behind.contains(&reg)
            {
                behind.retain(|&other| self.copies_behind(other).contains(&reg));
                circles[reg] = behind;
            }
        }
        circles
    }

    /// All that comes into a phi's circle from outside it.
    pub(super) fn brought_in(&self, phi: usize) -> Option<Interval> {
        let (circle, bits) = (&self.circles[phi], self.function.insts[phi].bits);
        let mut ranges = Vec::new();
        for &reg in circle {
            let (block, inputs) = (
                self.function.block_of(reg)?,
                self.function.insts[reg].inputs(),
            );
            for (i, &value) in self.copied(reg).iter().enumerate() {
                let is_own = matches!(value, Value::Reg(other) if circle.contains(&other));
                ranges.extend(match inputs.get(i) {
                    _ if is_own => None,
                    Some(&(from, _)) if value == Value::Undef || !self.graph.reachable(from) => {
                        None
                    }
                    Some(&(from, _)) => self.on_edge(value, bits, from, block),
                    None => self.query(value, bits, &self.facts[block], QUERY_DEPTH),
                });
            }
        }
        ranges.into_iter().reduce(|a, b| a.union(b, bits))
    }
}
