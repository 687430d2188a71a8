//! Finds the positions that start at 0 and never pass an end, however many loops move them on.
//!
//! A parser's does so: every step by one comes after a test that it is not yet at the end.

use super::Ranges;
use super::facts::Fact;
use crate::wide::{Op, Pred, Value};

/// How many phis one position may run through.
const MOST_PHIS: usize = 16;

impl Ranges<'_> {
    /// For each phi of such a position, the end.
    pub(super) fn find_ceilings(&self) -> Vec<Option<Value>> {
        let mut ceilings = vec![None; self.function.insts.len()];
        for (_, test) in self.function.placed() {
            if let (Op::Cmp(Pred::Eq | Pred::Ne), &[position @ Value::Reg(reg), end], 16) =
                (&test.op, &test.args[..], test.arg_bits)
                && ceilings[reg].is_none()
                && matches!(self.function.insts[reg].op, Op::Phi(_))
                && end != Value::Int(0)
            {
                let mut phis = Vec::new();
                if self.never_passes(position, end, &[], &mut phis) {
                    phis.into_iter().for_each(|phi| ceilings[phi] = Some(end));
                }
            }
        }
        ceilings
    }

    /// Takes it to be true of `phis`, to which it adds those that it meets.
    fn never_passes(
        &self,
        value: Value,
        end: Value,
        facts: &[Fact],
        phis: &mut Vec<usize>,
    ) -> bool {
        let reg = match (value, end) {
            _ if value == end => return true,
            (Value::Int(n), Value::Int(end)) => return n <= end,
            (Value::Reg(reg), _) => reg,
            _ => return value == Value::Int(0),
        };
        let inst = &self.function.insts[reg];
        match (&inst.op, &inst.args[..]) {
            (Op::Phi(_), _) if phis.contains(&reg) => true,
            (Op::Phi(_), _) if phis.len() < MOST_PHIS => {
                let block = self.function.block_of(reg);
                let Some(block) = block.filter(|&block| self.is_defined_above(end, block)) else {
                    return false;
                };
                phis.push(reg);
                inst.inputs().into_iter().all(|(from, input)| {
                    !self.graph.reachable(from)
                        || self.never_passes(input, end, &self.edge_facts(from, block), phis)
                })
            }
            (Op::Add, &[before, Value::Int(1)]) => {
                let is_short = |fact: &Fact| matches!(*fact, Fact::Holds(Pred::Ne, a, b) if (a, b) == (before, end));
                facts.iter().any(is_short) && self.never_passes(before, end, facts, phis)
            }
            _ => false,
        }
    }
}
