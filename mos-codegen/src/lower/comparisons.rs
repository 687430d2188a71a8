//! Compares numbers in the fewest bytes that their intervals allow.

use super::{Bytes, Lowering};
use crate::byte::{Cond, Op as ByteOp};
use crate::symbol::Byte;
use crate::wide::{Pred, Value};

impl Lowering<'_> {
    pub(super) fn compare(&mut self, pred: Pred, a: Value, b: Value, bits: u32) -> Byte {
        // Equality needs only the bytes in which the two can differ.
        if let (Pred::Eq | Pred::Ne, Some(x), Some(y)) =
            (pred, self.view(a, bits, false), self.view(b, bits, false))
            && bits > 8
            && x.hull(y).span() < 256
        {
            let cond = if pred == Pred::Eq { Cond::Eq } else { Cond::Ne };
            return self.test(cond, &self.bytes(a, bits)[..1], &self.bytes(b, bits)[..1]);
        }
        // A byte that has gone a little below zero is as large in its low byte as it is in all.
        if let (Pred::Less { signed: false } | Pred::AtLeast { signed: false }, Some(i)) = (
            pred,
            [a, b].iter().position(|side| matches!(side, Value::Int(_))),
        ) && let (Value::Int(limit), Some(range)) = ([a, b][i], self.view([b, a][i], bits, true))
            && bits > 8
            && range.lo < 0
            && range.hi < 256
            && limit < (256 + range.lo).max(0).cast_unsigned()
        {
            let cond = if matches!(pred, Pred::Less { .. }) {
                Cond::Less
            } else {
                Cond::AtLeast
            };
            return self.test(cond, &self.bytes(a, bits)[..1], &self.bytes(b, bits)[..1]);
        }
        if let Some(test) = self.compare_with_next(pred, a, b, bits) {
            return test;
        }
        let (cond, signed) = match pred {
            Pred::Eq | Pred::Ne => {
                let width = |signed| {
                    self.extent(a, bits, signed)
                        .0
                        .max(self.extent(b, bits, signed).0)
                };
                (
                    if pred == Pred::Eq { Cond::Eq } else { Cond::Ne },
                    width(true) < width(false),
                )
            }
            Pred::Less { signed } => (Cond::Less, signed),
            Pred::AtLeast { signed } => (Cond::AtLeast, signed),
        };
        let difference = self
            .view(a, bits, true)
            .zip(self.view(b, bits, true))
            .map(|(a, b)| a.plus(b.negated()));
        let (a, b, signed) = self.narrowed(a, b, bits, signed);
        // Where a subtraction cannot overflow, its sign is the answer.
        if signed
            && !cond.is_equality()
            && [&a, &b].iter().all(|side| Byte::join(side).is_none())
            && difference.is_some_and(|difference| difference.bytes_needed(true) <= a.len())
        {
            let top = self.chain(ByteOp::Sub, &a, &b)[a.len() - 1];
            return self.test(cond.inverse(), &[top], &[Byte::Imm(0x80)]);
        }
        self.test_numbers(cond, a, b, signed)
    }

    /// Makes `limit < counter` a test of the counter, which is the one in a register, against `limit + 1`.
    fn compare_with_next(
        &mut self,
        pred: Pred,
        limit: Value,
        counter: Value,
        bits: u32,
    ) -> Option<Byte> {
        let cond = match pred {
            Pred::Less { signed: false } => Cond::AtLeast,
            Pred::AtLeast { signed: false } => Cond::Less,
            _ => return None,
        };
        let l = self.loops.iter().rfind(|l| l.header == self.from)?;
        self.source.def(limit)?;
        (self.is_lavish()
            && self.source.is_steady(limit, l)
            && !self.source.is_steady(counter, l)
            && self.view(limit, bits, false)?.hi < 255
            && self.view(counter, bits, false)?.hi < 256)
            .then(|| {
                let next = self.chain(ByteOp::Add, &self.bytes(limit, bits)[..1], &[Byte::Imm(1)]);
                self.test(cond, &self.bytes(counter, bits)[..1], &next)
            })
    }

    pub(super) fn test_numbers(
        &mut self,
        cond: Cond,
        mut a: Bytes,
        mut b: Bytes,
        signed: bool,
    ) -> Byte {
        let (top, sign) = (a.len() - 1, Byte::Imm(0x80));
        if signed && !cond.is_equality() {
            if b.iter().all(|&byte| byte == Byte::ZERO) {
                return self.test(cond.inverse(), &[a[top]], &[sign]);
            } else if a.iter().all(|&byte| byte == Byte::Imm(0xFF)) {
                return self.test(cond, &[b[top]], &[sign]);
            } else if top > 0 && a[top].val().and(b[top].val()).is_some() {
                let order = self.op(ByteOp::Order, &[a, b].concat());
                return self.test(cond.inverse(), &[order], &[sign]);
            }
            a[top] = self.op(ByteOp::Xor, &[a[top], sign]);
            b[top] = self.op(ByteOp::Xor, &[b[top], sign]);
        }
        self.test(cond, &a, &b)
    }
}
