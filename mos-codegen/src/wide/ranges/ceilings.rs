//! Finds the positions that start at or below an end and never pass it, however many loops move them on.
//!
//! A parser's does so: every step comes after a test that it is not yet at the end.

use super::Ranges;
use super::facts::Fact;
use crate::wide::{Inst, Op, Pred, Value};

/// How many phis one position may run through.
const MOST_PHIS: usize = 16;

/// The end that a position never passes, provided that the values which it starts from do not.
#[derive(Clone)]
pub struct Ceiling {
    pub end: Value,
    /// The size of every step, which must divide the way to the end.
    pub step: i128,
    /// Each with what is known where it is taken.
    starts: Vec<(Value, Vec<Fact>)>,
}

fn differs(facts: &[Fact], position: Value, end: Value) -> bool {
    facts
        .iter()
        .any(|fact| matches!(*fact, Fact::Holds(Pred::Ne, a, b) if (a, b) == (position, end)))
}

impl Ranges<'_> {
    pub(super) fn holds(&self, ceiling: &Ceiling) -> bool {
        let residue = |value| self.residue(value, 16, ceiling.step, super::QUERY_DEPTH);
        let lands = |start| {
            ceiling.step == 1 || residue(start).is_some_and(|own| residue(ceiling.end) == Some(own))
        };
        ceiling.starts.iter().all(|start| lands(start.0))
            && ceiling.starts.iter().all(|(start, facts)| {
                let [first, end] = [*start, ceiling.end]
                    .map(|value| Some(self.query(value, 16, facts, 1)?.unsigned(16)));
                first.zip(end).is_none_or(|(first, end)| first.hi <= end.lo)
                    || self.is_at_most(*start, ceiling.end, facts)
            })
    }

    /// For each phi of such a position, the end.
    pub(super) fn find_ceilings(&self) -> Vec<Option<Ceiling>> {
        let mut ceilings = vec![None; self.function.insts.len()];
        for (_, test) in self.function.placed() {
            if let (Op::Cmp(Pred::Eq | Pred::Ne), &[tested, end], 16) =
                (&test.op, &test.args[..], test.arg_bits)
                && let Some((reg, step)) = self.position(tested)
                && ceilings[reg]
                    .as_ref()
                    .is_none_or(|known: &Ceiling| !known.starts.is_empty())
                && end != Value::Int(0)
            {
                let (mut phis, starts) = (Vec::new(), Vec::new());
                let mut ceiling = Ceiling { end, step, starts };
                if self.never_passes(Value::Reg(reg), &mut ceiling, &[], &mut phis) {
                    for phi in phis {
                        // One that is sure is not given up for one that may not hold.
                        if ceiling.starts.is_empty() || ceilings[phi].is_none() {
                            ceilings[phi] = Some(ceiling.clone());
                        }
                    }
                }
            }
        }
        ceilings
    }

    /// The phi that a tested value is, or is one step beyond, and the size of its steps.
    fn position(&self, tested: Value) -> Option<(usize, i128)> {
        let stepped = self.function.def(tested).filter(|def| def.op == Op::Add);
        let position @ Value::Reg(reg) = stepped.map_or(tested, |sum| sum.args[0]) else {
            return None;
        };
        let step = |(_, sum): (usize, &Inst)| match sum.args[..] {
            [from, Value::Int(step @ 1..256)]
                if from == position && sum.op == Op::Add && !sum.in_bounds =>
            {
                Some(step as i128)
            }
            _ => None,
        };
        matches!(self.function.insts[reg].op, Op::Phi(_)).then(|| {
            let steps = self.function.placed().filter_map(step);
            (reg, steps.min().unwrap_or(1))
        })
    }

    /// Whether every way into a phi has shown that it is not at the end.
    pub(super) fn arrives_short(&self, phi: Value, end: Value) -> bool {
        let Value::Reg(reg) = phi else {
            return false;
        };
        let inputs = self.function.insts[reg].inputs();
        self.function
            .block_of(reg)
            .filter(|_| !inputs.is_empty())
            .is_some_and(|block| {
                inputs
                    .into_iter()
                    .all(|(from, input)| differs(&self.edge_facts(from, block), input, end))
            })
    }

    /// Whether a phi is part of the position, and not a counter of its own that it starts from.
    fn is_fed_by_position(&self, phi: usize, end: Value) -> bool {
        let own = Value::Reg(phi);
        let steps = |&arg: &Value| {
            self.function
                .def(arg)
                .is_some_and(|def| def.adds() && def.args[0] == own)
        };
        let is_tested =
            |(_, test): (usize, &Inst)| matches!(test.op, Op::Cmp(_)) && test.args == [own, end];
        !self.function.insts[phi].args.iter().any(steps) || self.function.placed().any(is_tested)
    }

    /// Takes it to be true of `phis`, to which it adds those that it meets.
    fn never_passes(
        &self,
        value: Value,
        ceiling: &mut Ceiling,
        facts: &[Fact],
        phis: &mut Vec<usize>,
    ) -> bool {
        let end = ceiling.end;
        let reg = match (value, end) {
            _ if value == end => return true,
            (Value::Int(_), _) if ceiling.step > 1 => {
                ceiling.starts.push((value, Vec::new()));
                return true;
            }
            (Value::Int(n), Value::Int(end)) => return n <= end,
            (Value::Reg(reg), _) => reg,
            _ => return value == Value::Int(0),
        };
        let inst = &self.function.insts[reg];
        let is_short = |before| differs(facts, before, end) || self.arrives_short(before, end);
        let is_start = phis
            .first()
            .and_then(|&phi| self.function.block_of(phi))
            .is_some_and(|block| self.is_defined_above(value, block));
        match (&inst.op, &inst.args[..]) {
            (Op::Phi(_), _) if phis.contains(&reg) => true,
            (Op::Phi(_), _)
                if phis.len() < MOST_PHIS && (!is_start || self.is_fed_by_position(reg, end)) =>
            {
                let block = self.function.block_of(reg);
                let Some(block) = block.filter(|&block| self.is_defined_above(end, block)) else {
                    return false;
                };
                phis.push(reg);
                inst.inputs().into_iter().all(|(from, input)| {
                    !self.graph.reachable(from)
                        || self.never_passes(input, ceiling, &self.edge_facts(from, block), phis)
                })
            }
            (Op::Add, &[before, Value::Int(step)])
                if step as i128 == ceiling.step && is_short(before) =>
            {
                self.never_passes(before, ceiling, facts, phis)
            }
            _ => {
                ceiling.starts.push((value, facts.to_vec()));
                is_start
            }
        }
    }
}
