//! Bounds the counters of loops that end on an equality, which no single comparison does.

use super::facts::Fact;
use super::{QUERY_DEPTH, Ranges};
use crate::wide::interval::{Interval, MAX_BITS};
use crate::wide::{Inst, Op, Pred, Value};

impl Ranges<'_> {
    /// The step of a counter that is known to land on `limit` without passing it.
    pub(super) fn step_towards(&self, counter: Value, limit: Value) -> Option<i128> {
        let Value::Reg(reg) = counter else {
            return None;
        };
        self.limits[reg]
            .get()
            .filter(|known| known.0 == limit)
            .map(|known| known.1)
    }

    /// How many numbers a counter skips just below the top of its interval.
    pub(super) fn gap_below(&self, counter: Value, phi: &Inst, range: Interval) -> Option<i128> {
        let (Op::Phi(_), &[Value::Int(start), next] | &[next, Value::Int(start)]) =
            (&phi.op, &phi.args[..])
        else {
            return None;
        };
        let sum = self
            .function
            .def(next)
            .filter(|sum| sum.adds() && sum.args[0] == counter)?;
        let Value::Int(step @ 1..) = sum.args[1] else {
            return None;
        };
        let (start, step) = (start as i128, step as i128);
        let lands = range.lo >= 0 && range.span() >= step && (range.hi - start) % step == 0;
        // It cannot have wrapped on the way.
        let all = self.plain(counter, phi.bits)?.unsigned(phi.bits);
        (lands && all.hi + step <= Interval::full(phi.bits).hi).then_some(step - 1)
    }

    /// Whether branches have shown that one unsigned value is at most another.
    pub(super) fn is_at_most(&self, small: Value, large: Value, facts: &[Fact]) -> bool {
        let below = self
            .function
            .def(small)
            .filter(|sum| sum.adds() && sum.args[1] == Value::Int(1));
        let below = below.map(|sum| sum.args[0]);
        facts.iter().any(|fact| match *fact {
            Fact::Holds(Pred::AtLeast { signed: false }, a, b) => (a, b) == (large, small),
            Fact::Holds(Pred::Less { signed: false }, a, b) => {
                b == large && (a == small || Some(a) == below)
            }
            Fact::Holds(Pred::Ne, a, b) => {
                b == large && (a == small || Some(a) == below) && self.counts_up_to(a, b)
            }
            _ => false,
        })
    }

    /// Whether a value counts from 0 by ones, in a loop that ends when it equals `limit`.
    fn counts_up_to(&self, counter: Value, limit: Value) -> bool {
        let (Value::Reg(reg), Some(phi)) = (counter, self.function.def(counter)) else {
            return false;
        };
        let (
            &[(_, Value::Int(0)), (latch, next)] | &[(latch, next), (_, Value::Int(0))],
            Some(header),
        ) = (&phi.inputs()[..], self.function.block_of(reg))
        else {
            return false;
        };
        let tests = |fact: &Fact| matches!(*fact, Fact::Holds(Pred::Ne, a, b) if (a, b) == (counter, limit));
        self.function
            .def(next)
            .is_some_and(|sum| sum.adds() && sum.args == [counter, Value::Int(1)])
            && self.is_defined_above(limit, header)
            && self.edge_facts(latch, header).iter().any(tests)
    }

    pub(super) fn is_defined_above(&self, value: Value, block: usize) -> bool {
        let Value::Reg(reg) = value else { return true };
        self.function
            .block_of(reg)
            .is_none_or(|at| at != block && self.graph.dominates(at, block))
    }

    /// Bounds a variable that steps until it equals a limit that the loop does not change.
    pub(super) fn counter_bound(
        &self,
        reg: usize,
        from: &[usize],
        block: usize,
    ) -> Option<Interval> {
        let (inst, counter) = (&self.function.insts[reg], Value::Reg(reg));
        let back = from
            .iter()
            .position(|&pred| self.graph.reachable(pred) && self.graph.dominates(block, pred))?;
        if from.len() != 2 || inst.bits > MAX_BITS || !self.graph.reachable(from[1 - back]) {
            return None;
        }
        let next = inst.args[back];
        let step = match self
            .function
            .def(next)
            .map(|def| (def.adds(), &def.args[..]))?
        {
            (true, &[base, Value::Int(step @ 1..)]) if base == counter => step as i128,
            _ => return None,
        };
        let entry = self.edge_facts(from[1 - back], block);
        let start = self
            .query(inst.args[1 - back], inst.bits, &entry, 1)?
            .unsigned(inst.bits);
        self.edge_facts(from[back], block).iter().find_map(|fact| {
            let Fact::Holds(Pred::Ne, a, b) = *fact else {
                return None;
            };
            let (tested, limit) = if a == counter || a == next {
                (a, b)
            } else {
                (b, a)
            };
            if (tested != counter && tested != next) || !self.is_defined_above(limit, block) {
                return None;
            }
            let end = self.query(limit, inst.bits, &entry, 1)?.unsigned(inst.bits);
            let fall = Interval::full(inst.bits).hi + 1 - step;
            if fall < step {
                let lowest = end.shifted(if tested == next { fall } else { 0 });
                let divides = |value| self.residue(value, inst.bits, fall, QUERY_DEPTH);
                let lands = fall == 1
                    || divides(inst.args[1 - back])
                        .is_some_and(|residue| divides(limit) == Some(residue));
                return (lands && start.lo >= lowest.hi).then_some(Interval {
                    lo: lowest.lo,
                    hi: start.hi,
                });
            }
            let end = end.shifted(if tested == next { -step } else { 0 });
            let (first, bits) = (inst.args[1 - back], inst.bits);
            let divides = |value| self.residue(value, bits, step, QUERY_DEPTH);
            let lands =
                step == 1 || divides(first).is_some_and(|residue| divides(limit) == Some(residue));
            // The limit may be known to lie above the start, although their intervals overlap.
            let ordered = entry.iter().any(|fact| match *fact {
                Fact::Holds(Pred::Less { signed: false }, a, b) => (a, b) == (first, limit),
                Fact::Holds(Pred::AtLeast { signed: false }, a, b) => {
                    (b, a) == (first, limit) && tested == counter
                }
                _ => false,
            });
            let length = self
                .function
                .def(limit)
                .filter(|sum| sum.op == Op::Add)
                .and_then(|sum| {
                    let length = sum.args[1 - sum.args.iter().position(|&arg| arg == first)?];
                    let range = self.query(length, bits, &entry, 1)?.unsigned(bits);
                    let lands = step == 1 || divides(length) == Some(0);
                    (lands
                        && start.hi + range.hi <= Interval::full(bits).hi
                        && (tested == counter || range.lo > 0))
                        .then_some(())
                });
            (lands && (start.hi <= end.lo || ordered) || length.is_some()).then(|| {
                self.limits[reg].set(Some((limit, step)));
                Interval {
                    lo: start.lo,
                    hi: end.hi.max(start.lo),
                }
            })
        })
    }

    /// What is left of a value, as an unsigned number, when it is divided by `step`.
    pub(super) fn residue(&self, value: Value, bits: u32, step: i128, depth: u32) -> Option<i128> {
        let made = match value {
            Value::Reg(reg) => self.function.block_of(reg),
            _ => None,
        };
        let facts = made.map_or(&[][..], |block| &self.facts[block]);
        let range = |value| Some(self.query(value, bits, facts, 0)?.unsigned(bits));
        if let Some(only) = range(value)?.single() {
            return Some(only % step);
        }
        let inst = self.function.def(value).filter(|_| depth > 0)?;
        let never_wraps = |most: Option<i128>| {
            inst.no_wrap
                || step.count_ones() == 1
                || most.is_some_and(|most| most <= Interval::full(bits).hi)
        };
        let times = |a, factor: i128| {
            (factor % step == 0 && never_wraps(range(a)?.hi.checked_mul(factor))).then_some(0)
        };
        match (&inst.op, &inst.args[..]) {
            (Op::Mul, &[a, Value::Int(factor)]) => times(a, factor as i128),
            (Op::Shl, &[a, Value::Int(by @ ..64)]) => times(a, 1 << by),
            (Op::Add, &[a, b]) if never_wraps(Some(range(a)?.hi + range(b)?.hi)) => Some(
                (self.residue(a, bits, step, depth - 1)?
                    + self.residue(b, bits, step, depth - 1)?)
                    % step,
            ),
            _ => None,
        }
    }
}
