//! Quotients and remainders.

use super::arithmetic::{QUICK_WIDTH, significant};
use super::{Bytes, Lowering, zero_extend};
use crate::byte::{Cond, Op as ByteOp};
use crate::runtime::Helper;
use crate::symbol::Byte;
use crate::wide::{Inst, Op, Value, byte_count};

const SUBTRACTIONS_WHEN_HOT: u32 = 2;
/// Of one byte each.
const SUBTRACTIONS_WHEN_LAVISH: u32 = 8;

impl Lowering<'_> {
    pub(super) fn divide(&mut self, inst: &Inst, signed: bool) -> Bytes {
        let (a, b, signed) = self.narrowed(inst.args[0], inst.args[1], inst.bits, signed);
        let (quotient, count) = (matches!(inst.op, Op::Div { .. }), byte_count(inst.bits));
        let sizes = self.view(
            inst.args[0],
            inst.bits,
            matches!(inst.op, Op::Div { signed: true } | Op::Rem { signed: true }),
        );
        let most = sizes.map_or(u128::MAX, |range| range.hi.max(-range.lo) as u128);
        if !signed
            && let Some(part) = Byte::join(&b)
                .and_then(|divisor| self.look_up_quotient(&a, most, divisor, quotient))
        {
            return part;
        }
        if !signed
            && !quotient
            && let Some(remainder) = self.subtract_divisor(inst, &a)
        {
            return remainder;
        }
        if !signed && !quotient && self.is_lavish() && a.len() == 2 && Byte::join(&b) == Some(255) {
            // 256 leaves 1, so the bytes may be added instead, as Fletcher's checksum relies on.
            let sum = self.chain(ByteOp::Add, &[a[0], Byte::ZERO], &[a[1], Byte::ZERO]);
            let sum = self.chain(ByteOp::Add, &sum[..1], &sum[1..]);
            let is_whole = self.test(Cond::Eq, &sum, &b[..1]);
            return self.choose(is_whole, &[Byte::ZERO], &sum);
        }
        let is_step = self.source.def(inst.args[0]).is_some_and(Inst::adds);
        if !signed && !quotient && is_step && self.is_lavish() && Byte::join(&b).is_none() {
            // An index that goes round a ring is seldom past its end.
            let is_past = self.test(Cond::AtLeast, &a, &b);
            let wrapped =
                |this: &mut Self| zero_extend(&this.divide_unsigned(&a, &b, false), a.len());
            return self.either(is_past, wrapped, |_| a.clone());
        }
        if !signed {
            return self.divide_unsigned(&a, &b, quotient);
        }
        // The most negative number divided by -1 needs one more bit.
        let width = count.min(a.len() + 1);
        let positive_power =
            Byte::join(&b).is_some_and(|n| n.is_power_of_two() && n >> (8 * b.len() - 1) == 0);
        let part = if let Some(power) = Byte::join(&b).filter(|_| positive_power && quotient) {
            // A shift rounds down, and a quotient towards zero.
            let raised = self.chain(ByteOp::Add, &a, &Byte::split(power - 1, a.len()));
            let negative = self.test(Cond::AtLeast, &a[a.len() - 1..], &[Byte::Imm(0x80)]);
            let by = power.ilog2() as usize;
            if self.is_lavish() && a.len() > 1 && by % 8 > 2 {
                self.either(
                    negative,
                    |this| this.shift_signed(&raised, by),
                    |this| this.window(&a, by, a.len()),
                )
            } else {
                let rounded = self.choose(negative, &raised, &a);
                self.shift_signed(&rounded, by)
            }
        } else if self.is_hot() || positive_power {
            let [(a, a_sign), (b, b_sign)] = [(a, 0), (b, 1)].map(|(bytes, i)| {
                if self.extent(inst.args[i], inst.bits, true).1 {
                    let sign = bytes[bytes.len() - 1];
                    (self.negated_if(sign, &bytes), sign)
                } else {
                    (bytes, Byte::ZERO)
                }
            });
            let tabled = Byte::join(&b)
                .and_then(|divisor| self.look_up_quotient(&a, most, divisor, quotient));
            let size = tabled.unwrap_or_else(|| self.divide_unsigned(&a, &b, quotient));
            let sign = if quotient {
                self.op(ByteOp::Xor, &[a_sign, b_sign])
            } else {
                a_sign
            };
            self.negated_if(sign, &zero_extend(&size, width))
        } else {
            let width = width.next_power_of_two();
            let args = [a, b].map(|bytes| self.extend(&bytes, bytes.len() as u32 * 8, true, width));
            let both = self.call_helper(
                Helper::Divide {
                    width,
                    by: width,
                    signed,
                },
                args.concat(),
            );
            both[if quotient { 0 } else { width }..][..width].to_vec()
        };
        self.extend(&part, part.len() as u32 * 8, true, count)
    }

    /// The remainder by a constant that goes into `a` only a few times.
    fn subtract_divisor(&mut self, inst: &Inst, a: &[Byte]) -> Option<Bytes> {
        let Value::Int(divisor) = inst.args[1] else {
            return None;
        };
        let most = (self.view(inst.args[0], inst.bits, false)?.hi as u128).checked_div(divisor)?;
        let steps = (most + 1).next_power_of_two().ilog2();
        let is_quotient =
            |other: &Inst| matches!(other.op, Op::Div { .. }) && other.args == inst.args;
        let limit =
            if self.is_lavish() && !self.source.placed().any(|(_, other)| is_quotient(other)) {
                SUBTRACTIONS_WHEN_LAVISH / a.len() as u32
            } else if self.is_hot() {
                SUBTRACTIONS_WHEN_HOT
            } else {
                1
            };
        if divisor.is_power_of_two() || steps > limit.max(1) {
            return None;
        }
        let mut rest = a.to_vec();
        for step in (0..steps).rev() {
            let multiple = Byte::split(divisor << step, a.len());
            let (less, fits) = (
                self.chain(ByteOp::Sub, &rest, &multiple),
                self.test(Cond::AtLeast, &rest, &multiple),
            );
            rest = self.choose(fits, &less, &rest);
        }
        Some(rest)
    }

    /// The number, negated if the top bit of `sign` is set.
    pub(super) fn negated_if(&mut self, sign: Byte, number: &[Byte]) -> Bytes {
        if let (Byte::Imm(0x80..), Some(n)) = (sign, Byte::join(number)) {
            return Byte::split(n.wrapping_neg(), number.len());
        }
        let negated = self.chain(ByteOp::Sub, &vec![Byte::ZERO; number.len()], number);
        let negative = self.test(Cond::AtLeast, &[sign], &[Byte::Imm(0x80)]);
        self.choose(negative, &negated, number)
    }

    fn divide_unsigned(&mut self, a: &[Byte], b: &[Byte], quotient: bool) -> Bytes {
        let (width, b) = (a.len().next_power_of_two(), significant(b));
        // A wide divisor is most often small, and then takes a fifth of the time.
        if self.is_lavish() && width == QUICK_WIDTH && b.len() > 2 && Byte::join(b).is_none() {
            let is_wide = self.test(Cond::Ne, &b[1..], &vec![Byte::ZERO; b.len() - 1]);
            let by = |count: usize| {
                move |this: &mut Self| {
                    zero_extend(&this.divide_by_helper(a, &b[..count], quotient), width)
                }
            };
            return self.either(is_wide, by(b.len()), by(1));
        }
        self.divide_by_helper(a, b, quotient)
    }

    fn divide_by_helper(&mut self, a: &[Byte], b: &[Byte], quotient: bool) -> Bytes {
        let width = a.len().next_power_of_two();
        let quick = self.is_hot() && width <= QUICK_WIDTH;
        let (helper, by) = match Byte::join(b) {
            Some(n) if n.is_power_of_two() && quotient => {
                return self.window(a, n.ilog2() as usize, a.len());
            }
            Some(n) if n.is_power_of_two() => {
                return self.bitwise(ByteOp::And, a, &Byte::split(n - 1, a.len()));
            }
            Some(divisor @ 1..256) if self.is_lavish() && width <= 2 => {
                let divisor = divisor as u8;
                (Helper::UnrolledDivide { width, divisor }, 0)
            }
            Some(divisor @ 1..256) if quick => (
                Helper::DivideByConstant {
                    width,
                    divisor: divisor as u8,
                },
                0,
            ),
            _ if quick => {
                let (by, unrolled) = (b.len(), self.is_lavish() && width <= 2);
                (
                    Helper::QuickDivide {
                        width,
                        by,
                        unrolled,
                    },
                    by,
                )
            }
            _ => {
                let by = b.len().next_power_of_two();
                (
                    Helper::Divide {
                        width,
                        by,
                        signed: false,
                    },
                    by,
                )
            }
        };
        let mut both =
            self.call_helper(helper, [zero_extend(a, width), zero_extend(b, by)].concat());
        let remainder = both.split_off(width);
        if quotient { both } else { remainder }
    }
}
