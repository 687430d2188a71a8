//! Decides comparisons and exits from known bits, or drops the bytes that cannot matter.

use super::{Bits, Folder};
use crate::byte::{Cond, Exit, Flow, Op, halves};
use crate::symbol::Byte;

enum Outcome {
    Known(bool),
    Depends(Cond, Vec<Byte>),
}

/// The outcome of comparing constants.
pub fn evaluate(cond: Cond, args: &[Byte]) -> Option<bool> {
    let (a, b) = halves(args);
    let (a, b) = (Byte::join(a)?, Byte::join(b)?);
    Some(if cond.is_equality() {
        (a == b) == (cond == Cond::Eq)
    } else {
        (a < b) == (cond == Cond::Less)
    })
}

impl Folder<'_> {
    pub(super) fn test(&mut self, cond: Cond, args: &[Byte]) -> Byte {
        match self.compare(cond, args) {
            Outcome::Known(truth) => Byte::Imm(truth.into()),
            Outcome::Depends(cond, args) => match args[..] {
                [bit, Byte::ZERO] if self.bits(bit).max == 1 => {
                    self.logic(Op::Xor, bit, Byte::Imm((cond == Cond::Eq).into()))
                }
                _ => self.emit(Op::Test(cond), args, &[Bits { min: 0, max: 1 }])[0],
            },
        }
    }

    fn compare(&self, cond: Cond, args: &[Byte]) -> Outcome {
        let (a, b) = halves(args);
        if cond.is_equality() {
            self.equality(cond, a, b)
        } else {
            self.ordering(cond, a, b)
        }
    }

    fn equality(&self, cond: Cond, a: &[Byte], b: &[Byte]) -> Outcome {
        let mut pairs: Vec<_> = a
            .iter()
            .zip(b)
            .filter(|(x, y)| x != y)
            .map(|(&x, &y)| (x.min(y), x.max(y)))
            .collect();
        pairs.dedup();
        let differ = |&(x, y): &(Byte, Byte)| {
            self.bits(x).min & !self.bits(y).max != 0 || self.bits(y).min & !self.bits(x).max != 0
        };
        if pairs.is_empty() || pairs.iter().any(differ) {
            return Outcome::Known(pairs.is_empty() == (cond == Cond::Eq));
        }
        if let [(x, Byte::Imm(n))] = pairs[..] {
            if n.is_power_of_two() && self.bits(x).max == n {
                return self.equality(cond.inverse(), &[x], &[Byte::ZERO]);
            }
            match self.defs.get(&x).map(|(op, args)| (*op, &args[..])) {
                Some((Op::Test(inner), args)) => {
                    return self.compare(
                        if cond == Cond::Ne {
                            inner
                        } else {
                            inner.inverse()
                        },
                        args,
                    );
                }
                Some((Op::Xor, &[inner, Byte::Imm(m)])) if self.bits(x).max == 1 => {
                    return self.equality(cond, &[inner], &[Byte::Imm(m ^ n)]);
                }
                _ => {}
            }
        }
        Outcome::Depends(
            cond,
            pairs
                .iter()
                .map(|pair| pair.0)
                .chain(pairs.iter().map(|pair| pair.1))
                .collect(),
        )
    }

    fn ordering(&self, cond: Cond, a: &[Byte], b: &[Byte]) -> Outcome {
        let less = |truth: bool| Outcome::Known(truth == (cond == Cond::Less));
        let (Some((&top_a, rest_a)), Some((&top_b, rest_b))) = (a.split_last(), b.split_last())
        else {
            return less(false);
        };
        let (x, y) = (self.bits(top_a), self.bits(top_b));
        if top_a == top_b {
            return self.ordering(cond, rest_a, rest_b);
        } else if x.max < y.min || x.min > y.max {
            return less(x.max < y.min);
        } else if self.bits(a[0]).min >= self.bits(b[0]).max {
            return self.ordering(cond, &a[1..], &b[1..]);
        }
        match (Byte::join(a).and_then(|n| n.checked_add(1)), Byte::join(b)) {
            (Some(next), None) => self.ordering(cond.inverse(), b, &Byte::split(next, a.len())),
            (_, Some(1)) => self.equality(
                if cond == Cond::Less {
                    Cond::Eq
                } else {
                    Cond::Ne
                },
                a,
                &vec![Byte::ZERO; a.len()],
            ),
            _ => Outcome::Depends(cond, [a, b].concat()),
        }
    }

    pub(super) fn fold_exit(&self, mut exit: Exit) -> Exit {
        if matches!(exit.flow, Flow::Branch(_) | Flow::Switch(_)) {
            exit.args
                .iter_mut()
                .filter(|arg| **arg == Byte::Undef)
                .for_each(|arg| *arg = Byte::ZERO);
        }
        match (&exit.flow, &exit.args[..]) {
            (Flow::Branch(cond), args) => match self.compare(*cond, args) {
                Outcome::Known(truth) => Exit::jump(exit.targets[usize::from(!truth)], Vec::new()),
                Outcome::Depends(cond, args) => Exit {
                    flow: Flow::Branch(cond),
                    args,
                    ..exit
                },
            },
            (Flow::Switch(cases), &[Byte::Imm(n)]) => Exit::jump(
                exit.targets[cases
                    .iter()
                    .find(|case| case.0 == n)
                    .map_or(0, |case| case.1)],
                Vec::new(),
            ),
            _ => exit,
        }
    }
}
