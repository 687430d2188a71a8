//! Finds the interval of every value, using the branches that lead to each block.

mod ceilings;
mod copies;
mod counters;
mod facts;
mod operations;
mod sums;

use super::interval::{Interval, MAX_BITS};
use super::{Function, Op, Pred, Value};
use crate::graph::Graph;
use crate::symbol::Sym;
use facts::Fact;
use std::cell::Cell;
use std::collections::BTreeMap;

/// How far into an expression a query looks for operands that a branch has narrowed.
const QUERY_DEPTH: u32 = 3;
/// Rounds after which a growing loop variable jumps to the next likely bound, and to everything.
const WIDEN_AFTER: u32 = 2;
const GIVE_UP_AFTER: u32 = 22;
/// A parser compares with so many characters that a length would never get to its own bound by way of them all.
const ANY_WIDTH_UNTIL: u32 = 10;
const OWN_WIDTH_UNTIL: u32 = 18;

pub struct Ranges<'a> {
    function: &'a Function,
    pub graph: Graph,
    /// `None` until the analysis reaches the instruction.
    known: Vec<Option<Interval>>,
    /// For a counter that rises until it equals a limit: that limit, and its step.
    limits: Vec<Cell<Option<(Value, i128)>>>,
    /// For a phi that never passes a value, that value.
    ceilings: Vec<Option<ceilings::Ceiling>>,
    /// For a phi that may get its own value back, the copies on the way.
    circles: Vec<Vec<usize>>,
    /// What is certain on entry to each block.
    facts: Vec<Vec<Fact>>,
    results: &'a BTreeMap<Sym, Interval>,
}

impl<'a> Ranges<'a> {
    /// `results` holds what other functions are known to return.
    pub fn new(function: &'a Function, results: &'a BTreeMap<Sym, Interval>) -> Self {
        let (known, facts) = (
            vec![None; function.insts.len()],
            vec![Vec::new(); function.blocks.len()],
        );
        let mut ranges = Self {
            function,
            graph: function.graph(),
            limits: vec![Cell::new(None); known.len()],
            ceilings: Vec::new(),
            circles: Vec::new(),
            known,
            facts,
            results,
        };
        for block in ranges.graph.order.clone().into_iter().skip(1) {
            let above = ranges.graph.idom[block];
            let from_above = |&pred: &usize| pred == above || ranges.graph.dominates(block, pred);
            let only_way_in = ranges.graph.preds[block].iter().all(from_above);
            ranges.facts[block] = if only_way_in {
                ranges.edge_facts(above, block)
            } else {
                ranges.facts[above].clone()
            };
        }
        for (reg, inst) in function.insts.iter().enumerate() {
            if matches!(inst.op, Op::Param | Op::Bytes(_)) {
                ranges.known[reg] = Some(
                    inst.range
                        .unwrap_or(Interval::full(inst.bits))
                        .wrapped(inst.bits),
                );
            }
        }
        ranges.ceilings = ranges.find_ceilings();
        ranges.circles = ranges.find_circles();
        ranges.solve();
        ranges
    }

    /// The interval of a value where it is used in `block`; `None` if it is too wide to track.
    pub fn at(&self, value: Value, bits: u32, block: usize) -> Option<Interval> {
        (bits <= MAX_BITS).then(|| {
            self.query(value, bits, &self.facts[block], QUERY_DEPTH)
                .unwrap_or(Interval::full(bits))
        })
    }

    /// The same for a value that is not too wide; `None` if the intervals show that nothing gets there.
    pub fn if_reached(&self, value: Value, bits: u32, block: usize) -> Option<Interval> {
        self.query(value, bits, &self.facts[block], QUERY_DEPTH)
    }

    /// The same on the way from one block to another.
    pub fn on_edge(&self, value: Value, bits: u32, from: usize, to: usize) -> Option<Interval> {
        self.query(value, bits, &self.edge_facts(from, to), QUERY_DEPTH)
    }

    fn plain(&self, value: Value, bits: u32) -> Option<Interval> {
        match value {
            Value::Reg(reg) => self.known[reg],
            Value::Int(n) if bits <= MAX_BITS => Some(Interval::exactly(n as i128)),
            // As LLVM does, we take no object to lie at address 0.
            Value::Addr(address) if bits == 16 && address.offset < 0x8000 => {
                Some(Interval { lo: 1, hi: 0xFFFF })
            }
            _ => Some(Interval::full(bits)),
        }
    }

    fn query(&self, value: Value, bits: u32, facts: &[Fact], depth: u32) -> Option<Interval> {
        let mut range = self.plain(value, bits)?;
        let Some(inst) = self
            .function
            .def(value)
            .filter(|_| bits <= MAX_BITS && !facts.is_empty())
        else {
            return Some(range);
        };
        if depth > 0
            && matches!(
                inst.op,
                Op::Add
                    | Op::Sub
                    | Op::Mul
                    | Op::Shl
                    | Op::Or
                    | Op::Resize
                    | Op::SignExtend
                    | Op::Shr { .. }
            )
        {
            range = range.meet(self.evaluate(inst, facts, depth - 1)?, bits);
        }
        let first = range;
        for fact in facts {
            match *fact {
                Fact::Within(subject, within) if subject == value => {
                    range = range.meet(within, bits)
                }
                Fact::Holds(pred, a, b) if a == value || b == value => {
                    let other = if a == value { b } else { a };
                    let short_by = self.step_towards(value, other).filter(|_| pred == Pred::Ne);
                    let other = if depth > 0 {
                        self.query(other, bits, facts, 0)
                    } else {
                        self.plain(other, bits)
                    };
                    if let Some(step) = short_by {
                        range = range
                            .unsigned(bits)
                            .overlap(Interval::up_to(other?.unsigned(bits).hi - step))?;
                    }
                    let before = range;
                    let (left, right) = if a == value {
                        (range, other?)
                    } else {
                        (other?, range)
                    };
                    if left.decides(pred, right, bits) == Some(false) {
                        // Nothing gets here yet. Going on would take a counter that runs down below zero.
                        return None;
                    }
                    range = range.given(pred, a != value, other?, bits);
                    if pred == Pred::Ne && range.hi == before.hi - 1 && range.lo == before.lo {
                        range.hi -= self.gap_below(value, inst, before).unwrap_or(0);
                    }
                }
                _ => {}
            }
        }
        // A number that was ruled out early may have become an end of the interval since.
        for fact in if range == first { &[] } else { facts } {
            if let Fact::Holds(Pred::Ne, subject, Value::Int(n)) = *fact
                && subject == value
            {
                range = range.given(Pred::Ne, false, Interval::exactly(n as i128), bits);
            }
        }
        Some(range)
    }

    fn evaluate_phi(&self, reg: usize, from: &[usize], block: usize) -> Option<Interval> {
        let inst = &self.function.insts[reg];
        // An undefined input may be anything at all once `freeze` has seen it, and that resets the interval.
        let inputs = from
            .iter()
            .zip(&inst.args)
            .filter(|(from, arg)| self.graph.reachable(**from) && **arg != Value::Undef);
        let ranges = inputs.filter_map(|(&from, &arg)| {
            self.query(arg, inst.bits, &self.edge_facts(from, block), QUERY_DEPTH)
        });
        let range = ranges.reduce(|a, b| a.union(b, inst.bits))?;
        self.limits[reg].set(None);
        let below_ceiling = || {
            let ceiling = self.ceilings[reg]
                .as_ref()
                .filter(|ceiling| self.holds(ceiling))?;
            let (end, step) = (ceiling.end, ceiling.step);
            let most = self
                .query(end, inst.bits, &self.facts[block], 1)?
                .unsigned(inst.bits)
                .hi;
            if self.arrives_short(Value::Reg(reg), end) {
                return Some(Interval::up_to((most - step).max(0)));
            }
            self.limits[reg].set(Some((end, step)));
            Some(Interval::up_to(most))
        };
        let bound = self.counter_bound(reg, from, block).or_else(below_ceiling);
        let bounds = bound
            .into_iter()
            .chain(self.brought_in(reg))
            .chain(inst.range);
        Some(bounds.fold(range, |range, bound| range.meet(bound, inst.bits)))
    }

    fn solve(&mut self) {
        // Each likely bound, with the width of the values that it is likely for.
        let mut bounds =
            Vec::from([0, 127, 255, 0x7FFF, 0xFFFF, -1, -128, -0x8000].map(|n| (n, None)));
        for (_, inst) in self.function.placed().filter(|(_, inst)| {
            matches!(inst.op, Op::Cmp(_) | Op::And | Op::Rem { .. }) && inst.arg_bits <= MAX_BITS
        }) {
            for arg in &inst.args {
                if let &Value::Int(n) = arg {
                    bounds.extend([n as i128 - 1, n as i128].map(|n| (n, Some(inst.arg_bits))));
                }
            }
        }
        let mut growths = vec![0; self.known.len()];
        while self.sweep(|reg, bits, old, new| {
            let both = old.union(new, bits);
            growths[reg] += u32::from(both != old);
            if both == old || growths[reg] <= WIDEN_AFTER {
                return both;
            }
            let is_likely = |width: u32| match growths[reg] {
                ..ANY_WIDTH_UNTIL => true,
                ANY_WIDTH_UNTIL..OWN_WIDTH_UNTIL => width == bits && bits > 8,
                _ => false,
            };
            let bounds = || {
                let likely = bounds.iter().filter(|bound| bound.1.is_none_or(is_likely));
                likely.map(|bound| bound.0)
            };
            let lo = if both.lo < old.lo {
                bounds().filter(|&b| b <= both.lo).max()
            } else {
                Some(both.lo)
            };
            let hi = if both.hi > old.hi {
                bounds().filter(|&b| b >= both.hi).min()
            } else {
                Some(both.hi)
            };
            let wide = lo.zip(hi).filter(|_| growths[reg] < GIVE_UP_AFTER);
            wide.map_or(Interval::full(bits), |(lo, hi)| {
                Interval { lo, hi }.wrapped(bits)
            })
        }) {}
        for _ in 0..2 {
            self.sweep(|_, bits, old, new| old.meet(new, bits));
        }
    }

    /// Recomputes every interval, letting `combine` settle each phi. Returns whether a phi changed.
    fn sweep(
        &mut self,
        mut combine: impl FnMut(usize, u32, Interval, Interval) -> Interval,
    ) -> bool {
        let mut changed = false;
        for place in 0..self.graph.order.len() {
            let block = self.graph.order[place];
            for &reg in &self.function.blocks[block].insts {
                let inst = &self.function.insts[reg];
                let old = self.known[reg];
                if let Op::Phi(from) = &inst.op {
                    let had_limit = self.limits[reg].get().is_some();
                    let undefined = inst
                        .args
                        .contains(&Value::Undef)
                        .then(|| Interval::full(inst.bits));
                    let Some(new) = self.evaluate_phi(reg, from, block).or(undefined) else {
                        continue;
                    };
                    self.known[reg] =
                        Some(old.map_or(new, |old| combine(reg, inst.bits, old, new)));
                    changed |=
                        self.known[reg] != old || had_limit && self.limits[reg].get().is_none();
                } else {
                    self.known[reg] = self.evaluate(inst, &self.facts[block], 1);
                }
            }
        }
        changed
    }
}
