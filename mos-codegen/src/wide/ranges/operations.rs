//! The interval of each operation's result.

use super::Ranges;
use super::facts::Fact;
use crate::wide::interval::{Interval, MAX_BITS};
use crate::wide::{Inst, Op};

impl Ranges<'_> {
    /// The interval of an instruction's result, given those of its operands.
    pub(super) fn evaluate(&self, inst: &Inst, facts: &[Fact], depth: u32) -> Option<Interval> {
        let (bits, width) = (inst.bits, inst.arg_bits);
        let full = Interval::full(bits);
        if bits > MAX_BITS || width > MAX_BITS {
            return Some(
                inst.range
                    .filter(|_| bits <= MAX_BITS && matches!(inst.op, Op::Extract(_)))
                    .unwrap_or(full),
            );
        }
        let arg = |i: usize| self.query(inst.args[i], width, facts, depth);
        let view = |i: usize, signed: bool| Some(arg(i)?.view(width, signed));
        let operand = |i: usize| if inst.no_wrap { view(i, false) } else { arg(i) };
        let unwrapped = |exact: Option<Interval>| {
            exact
                .and_then(|e| {
                    if inst.no_wrap {
                        e.overlap(full)
                    } else {
                        Some(e)
                    }
                })
                .unwrap_or(full)
        };
        let all_ones = |n: i128| (1i128 << (128 - n.leading_zeros())) - 1;
        let shift = || {
            view(1, false).map(|n| Interval {
                lo: n.lo.min((bits - 1).into()),
                hi: n.hi.min((bits - 1).into()),
            })
        };
        let range = match &inst.op {
            // Within an object, no pointer is null.
            Op::Add if inst.in_bounds && view(0, false)?.lo > 0 => {
                let sum = unwrapped(Some(operand(0)?.plus(operand(1)?)));
                sum.wrapped(bits).meet(Interval { lo: 1, ..full }, bits)
            }
            Op::Add => unwrapped(Some(operand(0)?.plus(operand(1)?))),
            Op::Sub if self.is_at_most(inst.args[1], inst.args[0], facts) => {
                let difference = view(0, false)?.plus(view(1, false)?.negated());
                difference.overlap(full).unwrap_or(full)
            }
            Op::Sub => unwrapped(Some(operand(0)?.plus(operand(1)?.negated()))),
            Op::Mul => unwrapped(operand(0)?.times(operand(1)?)),
            Op::Shl => unwrapped(operand(0)?.times(Interval {
                lo: 1 << shift()?.lo,
                hi: 1 << shift()?.hi,
            })),
            Op::Shr { signed } => {
                let (a, n) = (view(0, *signed)?, shift()?);
                Interval {
                    lo: (a.lo >> n.lo).min(a.lo >> n.hi),
                    hi: (a.hi >> n.lo).max(a.hi >> n.hi),
                }
            }
            Op::Div { signed } | Op::Rem { signed } => {
                let (a, b) = (view(0, *signed)?, view(1, *signed)?);
                let (least, most) = (b.lo.max(1), b.hi.max(1));
                match inst.op {
                    _ if b.lo < 0 => full,
                    Op::Div { .. } => Interval {
                        lo: (a.lo / least).min(a.lo / most),
                        hi: (a.hi / least).max(a.hi / most),
                    },
                    _ => Interval {
                        lo: a.lo.clamp(1 - most, 0),
                        hi: a.hi.clamp(0, most - 1),
                    },
                }
            }
            Op::And => {
                let (a, mask) = (view(0, false)?, view(1, false)?);
                let keeps_low_bits = mask.span() == 0 && mask.hi & (mask.hi + 1) == 0;
                match a.lo & !mask.hi {
                    dropped @ 1.. if keeps_low_bits && dropped == a.hi & !mask.hi => {
                        a.shifted(-dropped)
                    }
                    _ => Interval::up_to(a.hi.min(mask.hi)),
                }
            }
            Op::Or | Op::Xor => {
                let (a, b) = (view(0, false)?, view(1, false)?);
                let lo = if inst.op == Op::Or { a.lo.max(b.lo) } else { 0 };
                Interval {
                    lo,
                    hi: all_ones(a.hi | b.hi).min(a.hi + b.hi),
                }
            }
            Op::Cmp(pred) => arg(0)?
                .decides(*pred, arg(1)?, width)
                .map_or(full, |outcome| Interval::exactly(outcome.into())),
            Op::Resize if bits > width => view(0, false)?,
            Op::Resize => unwrapped(Some(operand(0)?)),
            &Op::Insert(offset) if 8 * offset as u32 + width == bits => {
                let (top, unit) = (view(1, false)?, 1 << (8 * offset));
                Interval {
                    lo: top.lo * unit,
                    hi: (top.hi + 1) * unit - 1,
                }
            }
            Op::SignExtend => view(0, true)?,
            Op::Select => {
                let arm = |i: usize| {
                    let mut facts = facts.to_vec();
                    self.learn(inst.args[0], i == 1, &mut facts);
                    self.query(inst.args[i], bits, &facts, depth)
                };
                [1, 2]
                    .into_iter()
                    .filter_map(arm)
                    .reduce(|a, b| a.union(b, bits))?
            }
            Op::Call { .. } => inst.args[0]
                .address()
                .and_then(|a| self.results.get(&a.sym?))
                .copied()
                .unwrap_or(full),
            Op::Intrinsic(name) => match name.as_str() {
                "umin" | "smin" | "umax" | "smax" => {
                    let (a, b) = (
                        view(0, name.starts_with('s'))?,
                        view(1, name.starts_with('s'))?,
                    );
                    let pick = if name.ends_with("min") {
                        i128::min
                    } else {
                        i128::max
                    };
                    Interval {
                        lo: pick(a.lo, b.lo),
                        hi: pick(a.hi, b.hi),
                    }
                }
                "abs" => Interval::up_to(view(0, true).map(|a| a.hi.max(-a.lo))?),
                "usub.sat" => Interval::up_to((view(0, false)?.hi - view(1, false)?.lo).max(0)),
                "ctpop" | "ctlz" | "cttz" => Interval::up_to(bits.into()),
                "ucmp" | "scmp" => Interval { lo: -1, hi: 1 },
                _ => full,
            },
            _ => full,
        }
        .wrapped(bits);
        Some(
            inst.range
                .map_or(range, |promised| range.meet(promised, bits)),
        )
    }
}
