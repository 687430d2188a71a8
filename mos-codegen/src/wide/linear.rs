//! A 16-bit value as a sum of multiples of other values, in which equal terms cancel.
//!
//! All of it wraps, as the values themselves do.

use super::{Function, Op, Value};
use std::collections::BTreeMap;

/// How many instructions one value is taken apart through.
const MOST_PARTS: usize = 24;

#[derive(Clone, Default, PartialEq)]
pub struct Linear {
    /// The factor of each value, which is never 0.
    pub terms: BTreeMap<Value, i16>,
    pub constant: i16,
}

impl Linear {
    pub fn of(function: &Function, value: Value) -> Option<Self> {
        Some(Self::with_leaves(function, value)?.0)
    }

    /// Also counts the terms before any cancel.
    pub fn with_leaves(function: &Function, value: Value) -> Option<(Self, usize)> {
        let (mut sum, mut leaves, mut work) = (Self::default(), 0, vec![(value, 1i16)]);
        for _ in 0..MOST_PARTS {
            let Some((value, factor)) = work.pop() else {
                return Some((sum, leaves));
            };
            let def = function.def(value);
            match (value.address(), def.map(|def| (def, &def.args[..]))) {
                (Some(address), _) => {
                    let offset = address.offset.cast_signed().wrapping_mul(factor);
                    sum.constant = sum.constant.wrapping_add(offset);
                    if let Some(sym) = address.sym {
                        sum.add_term(Value::of(sym), factor);
                        leaves += 1;
                    }
                }
                (_, Some((def, &[a, b]))) if def.adds() => work.extend([(a, factor), (b, factor)]),
                (_, Some((def, &[a, b]))) if def.op == Op::Sub => {
                    work.extend([(a, factor), (b, factor.wrapping_neg())]);
                }
                (_, Some((def, &[a, Value::Int(n)]))) if def.op == Op::Mul => {
                    work.push((a, factor.wrapping_mul(n as i16)));
                }
                (_, Some((def, &[a, Value::Int(by @ ..16)]))) if def.op == Op::Shl => {
                    work.push((a, factor << by));
                }
                _ => {
                    sum.add_term(value, factor);
                    leaves += 1;
                }
            }
        }
        None
    }

    pub fn add_term(&mut self, value: Value, factor: i16) {
        let total = self.terms.remove(&value).unwrap_or(0).wrapping_add(factor);
        self.terms.extend((total != 0).then_some((value, total)));
    }

    /// Adds `factor` times `other`.
    pub fn plus(mut self, other: &Self, factor: i16) -> Self {
        for (&value, own) in &other.terms {
            self.add_term(value, own.wrapping_mul(factor));
        }
        let more = other.constant.wrapping_mul(factor);
        self.constant = self.constant.wrapping_add(more);
        self
    }
}
