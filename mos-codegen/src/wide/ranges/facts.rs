//! What a branch shows about the values that it tests.

use super::Ranges;
use crate::wide::interval::{Interval, MAX_BITS};
use crate::wide::{Exit, Op, Pred, Value, mask};

/// What holds after a branch.
#[derive(Clone, Copy)]
pub enum Fact {
    Holds(Pred, Value, Value),
    Within(Value, Interval),
}

impl Ranges<'_> {
    pub(super) fn edge_facts(&self, from: usize, to: usize) -> Vec<Fact> {
        let mut facts = self.facts[from].clone();
        match &self.function.blocks[from].exit {
            Exit::Branch(condition, yes, no) if yes != no => {
                self.learn(*condition, *yes == to, &mut facts)
            }
            Exit::Switch {
                value,
                bits: ..=MAX_BITS,
                default,
                cases,
            } => {
                if *default == to {
                    let others = cases.iter().filter(|case| case.1 != to);
                    facts.extend(
                        others
                            .take(4)
                            .map(|case| Fact::Holds(Pred::Ne, *value, Value::Int(case.0))),
                    );
                } else {
                    let values = cases
                        .iter()
                        .filter(|case| case.1 == to)
                        .map(|case| Interval::exactly(case.0 as i128));
                    facts.extend(
                        values
                            .reduce(Interval::hull)
                            .map(|hull| Fact::Within(*value, hull)),
                    );
                }
            }
            _ => {}
        }
        facts
    }

    /// LLVM tests `x + 3` or a widened `x` against a constant where the program tested `x`.
    fn learn_of_source(
        &self,
        pred: Pred,
        a: Value,
        b: Value,
        bits: u32,
        facts: &mut Vec<Fact>,
    ) -> Option<()> {
        let (subject, limit, swapped) = match (a, b) {
            (subject, Value::Int(limit)) => (subject, limit, false),
            (Value::Int(limit), subject) => (subject, limit, true),
            _ => return None,
        };
        let def = self.function.def(subject)?;
        let within =
            Interval::full(bits).given(pred, swapped, Interval::exactly(limit as i128), bits);
        facts.push(match (&def.args[..], pred) {
            (&[source, Value::Int(n)], Pred::Ne) if def.adds() => {
                Fact::Holds(pred, source, Value::Int(limit.wrapping_sub(n) & mask(bits)))
            }
            (&[source, _], Pred::Ne) if limit == 0 && matches!(def.op, Op::Mul | Op::Shl) => {
                Fact::Holds(pred, source, Value::Int(0))
            }
            (&[source, Value::Int(n)], _) if def.adds() => {
                Fact::Within(source, within.shifted(-(n as i128)).wrapped(bits))
            }
            (&[source], _) if def.op == Op::Resize && def.arg_bits < bits => Fact::Within(
                source,
                within
                    .unsigned(bits)
                    .overlap(Interval::full(def.arg_bits))?,
            ),
            _ => return None,
        });
        Some(())
    }

    pub(super) fn learn(&self, condition: Value, truth: bool, facts: &mut Vec<Fact>) {
        let Some(inst) = self.function.def(condition) else {
            return;
        };
        match (&inst.op, &inst.args[..], truth) {
            (Op::Cmp(pred), &[a, b], _) if inst.arg_bits <= MAX_BITS => {
                let pred = if truth { *pred } else { pred.inverse() };
                facts.push(Fact::Holds(pred, a, b));
                self.learn_of_source(pred, a, b, inst.arg_bits, facts);
                // LLVM checks two bounds at once with an `or`.
                let parts = |value| {
                    self.function
                        .def(value)
                        .filter(|def| def.op == Op::Or)
                        .into_iter()
                        .flat_map(|def| &def.args)
                };
                match pred {
                    Pred::Less { signed: false } => {
                        facts.extend(parts(a).map(|&a| Fact::Holds(pred, a, b)))
                    }
                    Pred::AtLeast { signed: false } => {
                        facts.extend(parts(b).map(|&b| Fact::Holds(pred, a, b)))
                    }
                    // And two signs.
                    Pred::AtLeast { signed: true } if b == Value::Int(0) => {
                        facts.extend(parts(a).map(|&a| Fact::Holds(pred, a, b)))
                    }
                    Pred::Less { signed: true } if a == Value::Int(mask(inst.arg_bits)) => {
                        facts.extend(parts(b).map(|&b| Fact::Holds(pred, a, b)))
                    }
                    _ => {}
                }
            }
            (Op::And, &[a, b], true)
            | (Op::Select, &[a, b, Value::Int(0)], true)
            | (Op::Or, &[a, b], false)
            | (Op::Select, &[a, Value::Int(1), b], false) => {
                self.learn(a, truth, facts);
                self.learn(b, truth, facts);
            }
            (Op::Xor, &[a, Value::Int(1)], _) => self.learn(a, !truth, facts),
            _ => {}
        }
    }
}
