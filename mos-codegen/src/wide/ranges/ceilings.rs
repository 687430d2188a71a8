//! Finds the positions that start at or below an end and never pass it, however many loops move them on.
//!
//! A parser's does so: every step by one comes after a test that it is not yet at the end.

use super::Ranges;
use super::facts::Fact;
use crate::wide::{Inst, Op, Pred, Value};

/// How many phis one position may run through.
const MOST_PHIS: usize = 16;

/// The end that a position never passes, provided that the values which it starts from do not.
#[derive(Clone)]
pub struct Ceiling {
    pub end: Value,
    /// Each with what is known where it is taken.
    starts: Vec<(Value, Vec<Fact>)>,
}

impl Ranges<'_> {
    pub(super) fn holds(&self, ceiling: &Ceiling) -> bool {
        ceiling.starts.iter().all(|(start, facts)| {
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
            if let (Op::Cmp(Pred::Eq | Pred::Ne), &[position @ Value::Reg(reg), end], 16) =
                (&test.op, &test.args[..], test.arg_bits)
                && ceilings[reg]
                    .as_ref()
                    .is_none_or(|known: &Ceiling| !known.starts.is_empty())
                && matches!(self.function.insts[reg].op, Op::Phi(_))
                && end != Value::Int(0)
            {
                let (mut phis, starts) = (Vec::new(), Vec::new());
                let mut ceiling = Ceiling { end, starts };
                if self.never_passes(position, &mut ceiling, &[], &mut phis)
                    && (ceiling.starts.is_empty() || self.function.tempo.has_room())
                {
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
            (Value::Int(n), Value::Int(end)) => return n <= end,
            (Value::Reg(reg), _) => reg,
            _ => return value == Value::Int(0),
        };
        let inst = &self.function.insts[reg];
        let is_short = |before| {
            facts
                .iter()
                .any(|fact| matches!(*fact, Fact::Holds(Pred::Ne, a, b) if (a, b) == (before, end)))
        };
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
            (Op::Add, &[before, Value::Int(1)]) if is_short(before) => {
                self.never_passes(before, ceiling, facts, phis)
            }
            _ => {
                ceiling.starts.push((value, facts.to_vec()));
                is_start
            }
        }
    }
}
