//! Bounds each variable of a loop by how much a turn can change it, and how many turns there can be.
//!
//! That narrows `enumerate`, `count` and sums, which no comparison bounds.

use super::interval::{Interval, MAX_BITS};
use super::ranges::Ranges;
use super::{Function, Inst, Op, Value, simplify};
use crate::graph::Loop;
use crate::symbol::Sym;
use std::collections::BTreeMap;

/// How many instructions one question may visit.
const EFFORT: u32 = 200;

struct Survey<'a> {
    function: &'a Function,
    ranges: Ranges<'a>,
    loops: Vec<Loop>,
    /// The most times that each header is reached again from inside its loop.
    repeats: BTreeMap<usize, i128>,
}

impl Survey<'_> {
    /// The bounds of `value - phi`, within one turn of the loop of `phi`.
    fn difference(&self, value: Value, phi: usize, l: &Loop, effort: &mut u32) -> Option<Interval> {
        *effort = effort.checked_sub(1)?;
        let Value::Reg(reg) = value else { return None };
        if reg == phi {
            return Some(Interval::exactly(0));
        }
        let inst = &self.function.insts[reg];
        let block = self
            .function
            .block_of(reg)
            .filter(|block| l.blocks.contains(block))?;
        let amount = |i: usize| {
            let range = self.ranges.at(inst.args[i], inst.bits, block)?;
            [false, true]
                .map(|signed| range.view(inst.bits, signed))
                .into_iter()
                .min_by_key(|view| view.hi.max(-view.lo))
        };
        let mut from = |value| self.difference(value, phi, l, effort);
        match inst.op {
            _ if inst.adds() => [0, 1]
                .into_iter()
                .find_map(|i| Some(from(inst.args[i])?.plus(amount(1 - i)?))),
            Op::Sub => Some(from(inst.args[0])?.plus(amount(1)?.negated())),
            Op::Select => Some(from(inst.args[1])?.hull(from(inst.args[2])?)),
            Op::Phi(_) if block != l.header => {
                let inner = self.loops.iter().find(|inner| inner.header == block);
                let outside = |input: &(usize, Value)| {
                    inner.is_none_or(|inner| !inner.blocks.contains(&input.0))
                };
                let inputs = inst.inputs().into_iter().filter(outside);
                let first = hull(inputs.map(|input| from(input.1)))?;
                inner.map_or(Some(first), |inner| {
                    Some(first.plus(self.drift(reg, inner, effort)?))
                })
            }
            _ => None,
        }
    }

    /// What one turn adds to a phi of the header.
    fn step(&self, phi: usize, l: &Loop, effort: &mut u32) -> Option<Interval> {
        let inputs = self.function.insts[phi].inputs().into_iter();
        let back = inputs.filter(|input| l.blocks.contains(&input.0));
        hull(back.map(|input| self.difference(input.1, phi, l, effort)))
    }

    /// What any number of turns add to it.
    fn drift(&self, phi: usize, l: &Loop, effort: &mut u32) -> Option<Interval> {
        self.step(phi, l, effort)?
            .times(Interval::up_to(*self.repeats.get(&l.header)?))
    }

    /// A variable that the loop tests, and that always moves one way within its interval, bounds the turns.
    fn most_repeats(&self, phi: usize, l: &Loop) -> Option<i128> {
        let inst = &self.function.insts[phi];
        let range = self.ranges.at(Value::Reg(phi), inst.bits, l.header)?;
        let step = self.step(phi, l, &mut { EFFORT })?;
        let step = if step.hi < 0 { step.negated() } else { step };
        let mut own = l
            .blocks
            .iter()
            .flat_map(|&block| &self.function.blocks[block].insts);
        let tested = own.any(|&reg| {
            let test = &self.function.insts[reg];
            let is_counter = |arg: &Value| {
                *arg == Value::Reg(phi)
                    || self.function.def(*arg).is_some() && inst.args.contains(arg)
            };
            matches!(test.op, Op::Cmp(_)) && test.args.iter().any(is_counter)
        });
        let never_wraps = range.span() + step.hi <= Interval::full(inst.bits).hi;
        (tested && never_wraps && step.lo > 0 && !inst.args.contains(&Value::Undef))
            .then(|| range.span() / step.lo)
    }

    fn bound(&self, phi: usize, l: &Loop) -> Option<Interval> {
        let inst = &self.function.insts[phi];
        let entries = inst
            .inputs()
            .into_iter()
            .filter(|input| !l.blocks.contains(&input.0));
        let starts = entries.map(|(from, start)| self.ranges.at(start, inst.bits, from));
        let start = starts.reduce(|a, b| Some(a?.union(b?, inst.bits)))??;
        let bound = start
            .plus(self.drift(phi, l, &mut { EFFORT })?)
            .wrapped(inst.bits);
        let known = self.ranges.at(Value::Reg(phi), inst.bits, l.header)?;
        Some(bound.meet(known, inst.bits)).filter(|both| both.span() < known.span())
    }
}

fn hull(intervals: impl Iterator<Item = Option<Interval>>) -> Option<Interval> {
    intervals.reduce(|a, b| Some(a?.hull(b?)))?
}

pub fn bound_variables(function: &mut Function, results: &BTreeMap<Sym, Interval>) {
    let loops = function.graph().loops();
    if loops.is_empty() {
        return;
    }
    let ranges = Ranges::new(function, results);
    let mut survey = Survey {
        function,
        ranges,
        loops,
        repeats: BTreeMap::new(),
    };
    let phis = |l: &Loop| {
        function
            .phis(l.header)
            .into_iter()
            .filter(|&phi| function.insts[phi].bits <= MAX_BITS)
    };
    for l in survey.loops.iter().rev() {
        if let Some(most) = phis(l).filter_map(|phi| survey.most_repeats(phi, l)).min() {
            survey.repeats.insert(l.header, most);
        }
    }
    let mut bounds = Vec::new();
    for l in &survey.loops {
        bounds.extend(phis(l).filter_map(|phi| Some((phi, survey.bound(phi, l)?))));
    }
    for (phi, bound) in bounds {
        function.insts[phi].range = Some(bound);
    }
}

/// Keeps only the widest of the counters that start and step alike.
pub fn merge_counters(function: &mut Function) {
    for l in function.graph().loops() {
        let mut counters = function.counters(&l);
        counters.sort_by_key(|counter| std::cmp::Reverse(function.insts[counter.phi].bits));
        for (i, twin) in counters.iter().enumerate() {
            let mut earlier = counters[..i].iter();
            let Some(kept) = earlier.find(|kept| {
                (kept.start, kept.step) == (twin.start, twin.step) && twin.start != Value::Undef
            }) else {
                continue;
            };
            let (old, arg_bits) = (
                function.insts[twin.phi].clone(),
                function.insts[kept.phi].bits,
            );
            if let Some(range) = old.range.filter(|_| old.bits == arg_bits) {
                let own = &mut function.insts[kept.phi].range;
                *own = Some(own.map_or(range, |own| own.meet(range, arg_bits)));
            }
            if let Value::Reg(next) = kept.next
                && old.bits == arg_bits
            {
                function.insts[next].no_wrap &=
                    function.def(twin.next).is_some_and(|def| def.no_wrap);
            }
            let copy = Inst::new(Op::Resize, vec![Value::Reg(kept.phi)], old.bits);
            function.insts[twin.phi] = Inst {
                arg_bits,
                range: old.range,
                ..copy
            };
        }
        function.put_phis_first(l.header);
    }
    simplify::fold(function);
}
