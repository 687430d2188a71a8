//! Shifts and multiplication.

use super::{Bytes, Lowering, zero_extend};
use crate::byte::{Cond, Exit, Op as ByteOp};
use crate::runtime::Helper;
use crate::symbol::Byte;
use crate::wide::{Inst, Op, Value, byte_count};

/// Shifts that would take more code than this become loops.
const UNROLLED_SHIFT_BYTES: usize = 18;
const UNROLLED_SHIFT_BYTES_WHEN_HOT: usize = 36;
/// Hot code multiplies by a constant in line if that takes up to this many additions of a byte.
const UNROLLED_ADDITIONS: usize = 14;
const UNROLLED_ADDITIONS_WHEN_VERY_HOT: usize = 36;
const VERY_HOT: f32 = 220.0;
/// Wider numbers always use the compact helpers.
pub const QUICK_WIDTH: usize = 4;

/// Without the high bytes that are zero.
pub fn significant(bytes: &[Byte]) -> &[Byte] {
    &bytes[..bytes
        .iter()
        .rposition(|&byte| byte != Byte::ZERO)
        .map_or(1, |last| last + 1)]
}

/// The size of one shift of `count` bytes, of which one is in A.
fn shift_size(count: usize) -> usize {
    (2 * count).saturating_sub(1)
}

/// Powers of two, highest first, that make `n` when added (true) or subtracted.
pub fn signed_digits(mut n: u128, bits: usize) -> Vec<(usize, bool)> {
    let mut digits = Vec::new();
    for place in 0..bits {
        if n & 1 != 0 {
            let add = n & 7 != 7;
            digits.insert(0, (place, add));
            n = if add { n - 1 } else { n.wrapping_add(1) };
        }
        n >>= 1;
    }
    digits
}

impl Lowering<'_> {
    fn shift_by(&mut self, op: ByteOp, bytes: &[Byte], steps: usize) -> Bytes {
        let limit = if self.is_hot() {
            UNROLLED_SHIFT_BYTES_WHEN_HOT
        } else {
            UNROLLED_SHIFT_BYTES
        };
        if steps > 2 && steps * shift_size(bytes.len()) > limit {
            return self.times(Byte::Imm(steps as u8), bytes, |this, bytes| {
                this.chain(op, bytes, &[])
            });
        }
        (0..steps).fold(bytes.to_vec(), |bytes, _| self.chain(op, &bytes, &[]))
    }

    /// `count` bytes of a number, starting at bit `start`.
    pub(super) fn window(&mut self, bytes: &[Byte], start: usize, count: usize) -> Bytes {
        let bytes = zero_extend(bytes.get(start / 8..).unwrap_or_default(), count + 1);
        let right = start % 8;
        let Some(first) = bytes
            .iter()
            .position(|&byte| byte != Byte::ZERO)
            .filter(|_| right > 0)
        else {
            return bytes[..count].to_vec();
        };
        let end = significant(&bytes).len();
        if count > 1 && end == first + 1 && (3..=5).contains(&right) {
            return (0..count)
                .map(|i| self.window(&bytes, 8 * i + right, 1)[0])
                .collect();
        }
        // One spare byte on the side that the bits move to is enough.
        let (low, high) = (first.saturating_sub(1), (end + 1).min(count + 1));
        let mut result = vec![Byte::ZERO; count + 1];
        if right * shift_size(end - low) <= (8 - right) * shift_size(high - first) + 2 {
            result[low..end].copy_from_slice(&self.shift_by(ByteOp::Shr, &bytes[low..end], right));
            result.pop();
        } else {
            result[first..high].copy_from_slice(&self.shift_by(
                ByteOp::Shl,
                &bytes[first..high],
                8 - right,
            ));
            result.remove(0);
        }
        result
    }

    pub(super) fn shift_left(&mut self, bytes: &[Byte], by: usize, count: usize) -> Bytes {
        let padding = by.div_ceil(8);
        self.window(
            &[&vec![Byte::ZERO; padding], bytes].concat(),
            padding * 8 - by,
            count,
        )
    }

    pub(super) fn shift_variable(&mut self, op: ByteOp, bytes: &[Byte], by: Byte) -> Bytes {
        if self.is_lavish() && bytes.len() >= 4 && op != ByteOp::Sar {
            // Whole bytes first.
            let (whole, rest) = (
                self.window(&[by], 3, 1)[0],
                self.op(ByteOp::And, &[by, Byte::Imm(7)]),
            );
            let moved = self.times(whole, bytes, |_, bytes| match op {
                ByteOp::Shl => [&[Byte::ZERO], &bytes[..bytes.len() - 1]].concat(),
                _ => zero_extend(&bytes[1..], bytes.len()),
            });
            return self.times(rest, &moved, |this, bytes| this.chain(op, bytes, &[]));
        }
        self.times(by, bytes, |this, bytes| this.chain(op, bytes, &[]))
    }

    pub(super) fn shift(&mut self, result: Value, inst: &Inst, signed: bool) -> Bytes {
        let (bits, left) = (inst.bits, inst.op == Op::Shl);
        let (count, signed) = self.extent(if left { result } else { inst.args[0] }, bits, signed);
        let bytes = self.extended(inst.args[0], bits, signed, count);
        let shifted = match (self.bytes(inst.args[1], bits)[0], &bytes[..]) {
            (Byte::Imm(by), _) if left => self.shift_left(&bytes, by.into(), count),
            // One byte of each of two shifts is quicker than three steps or more through the carry.
            (Byte::Imm(by), _)
                if self.is_lavish()
                    && !signed
                    && (3..=5).contains(&(by % 8))
                    && self.extent(result, bits, false).0 == 1 =>
            {
                let pair = zero_extend(bytes.get(usize::from(by / 8)..).unwrap_or_default(), 2);
                let by = usize::from(by % 8);
                let halves = [
                    self.shift_by(ByteOp::Shr, &pair[..1], by),
                    self.shift_by(ByteOp::Shl, &pair[1..], 8 - by),
                ];
                zero_extend(&self.bitwise(ByteOp::Or, &halves[0], &halves[1]), count)
            }
            (Byte::Imm(by), _) if signed => self.shift_signed(&bytes, by.into()),
            (Byte::Imm(by), _) => self.window(&bytes, by.into(), count),
            (by, _) if !signed && let Some(shifted) = self.look_up_shift(inst, &bytes, by) => {
                shifted
            }
            (by, _) if left => self.shift_variable(ByteOp::Shl, &bytes, by),
            (by, _) => {
                self.shift_variable(if signed { ByteOp::Sar } else { ByteOp::Shr }, &bytes, by)
            }
        };
        self.extend(&shifted, count as u32 * 8, signed, byte_count(bits))
    }

    pub(super) fn shift_signed(&mut self, bytes: &[Byte], by: usize) -> Bytes {
        let fill = self.op(ByteOp::Sign, &bytes[bytes.len() - 1..]);
        let mut kept = bytes
            .get(by / 8..)
            .filter(|_| by + 1 < bytes.len() * 8)
            .unwrap_or_default()
            .to_vec();
        if !kept.is_empty() {
            kept = if by % 8 <= 4 {
                self.shift_by(ByteOp::Sar, &kept, by % 8)
            } else {
                self.window(&[&kept[..], &[fill]].concat(), by % 8, kept.len())
            };
        }
        kept.resize(bytes.len(), fill);
        kept
    }

    /// How many low bytes of a value its users look at, following additions `depth` deep.
    fn demanded(&self, value: Value, bits: u32, depth: u32) -> usize {
        let users = self
            .source
            .placed_regs()
            .filter(|&reg| self.source.insts[reg].args.contains(&value));
        let need = |reg: usize| match &self.source.insts[reg] {
            user if user.op == Op::Resize => byte_count(user.bits.min(bits)),
            user if matches!(user.op, Op::Add | Op::Sub) && depth > 0 => {
                self.demanded(Value::Reg(reg), bits, depth - 1)
            }
            _ => byte_count(bits),
        };
        let needs: Vec<_> = users.map(need).collect();
        let all_seen = needs.len() == self.uses_of(value) as usize;
        needs
            .into_iter()
            .max()
            .filter(|_| all_seen)
            .unwrap_or(byte_count(bits))
    }

    pub(super) fn product(&mut self, result: Value, inst: &Inst) -> Bytes {
        let [a, b] = [0, 1].map(|i| self.bytes(inst.args[i], inst.bits));
        let count = self
            .extent(result, inst.bits, false)
            .0
            .min(self.demanded(result, inst.bits, 2));
        let [(m, a_signed), (n, b_signed)] = [0, 1].map(|i| {
            let range = self.view(inst.args[i], inst.bits, true);
            range.map_or((count, false), |range| {
                (range.bytes_needed(true), range.lo < 0)
            })
        });
        let is_variable = Byte::join(&a).or(Byte::join(&b)).is_none();
        if self.is_lavish()
            && is_variable
            && (a_signed || b_signed)
            && m.max(n) < count
            && count > 2
        {
            return self.multiply_sizes([&a[..m], &b[..n]], count);
        }
        // A number that is read digit by digit is small for its first three.
        let is_carried = self
            .source
            .def(inst.args[0])
            .is_some_and(|def| matches!(def.op, Op::Phi(_)));
        if self.is_lavish()
            && is_carried
            && Byte::join(&b) == Some(10)
            && significant(&a[..count]).len() > 1
        {
            return self.times_ten(&a[..count]);
        }
        if let Some(product) =
            Byte::join(&b).and_then(|factor| self.look_up_product(inst, factor, count))
        {
            return product;
        }
        // A small multiplicand leaves room for the first steps in one byte.
        if let (Some(range), Some(factor @ 2..256), 2) = (
            self.view(inst.args[0], inst.bits, false),
            Byte::join(&b),
            count,
        ) && let Some(shift) = (1..=factor.trailing_zeros().min(2))
            .find(|shift| range.hi * ((factor >> shift) as i128) < 256)
        {
            let narrow = self.multiply(&a, &Byte::split(factor >> shift, 1), 1);
            return self.shift_left(&narrow, shift as usize, count);
        }
        self.multiply(&a, &b, count)
    }

    /// Works in one byte while the product fits there.
    fn times_ten(&mut self, a: &[Byte]) -> Bytes {
        let ([wide, narrow, join], low) = (self.diamond(), self.new_block());
        let zeros = vec![Byte::ZERO; a.len() - 1];
        let [high, large] = [(); 2].map(|()| self.out.add_block(Exit::jump(wide, Vec::new())));
        self.finish(Exit::branch(Cond::Ne, &a[1..], &zeros, high, low));
        self.block = low;
        self.finish(Exit::branch(
            Cond::Less,
            &a[..1],
            &[Byte::Imm(26)],
            narrow,
            large,
        ));
        (self.out.blocks[high].rare, self.out.blocks[large].rare) = (true, true);
        let [all, byte] = [(wide, a.len()), (narrow, 1)].map(|(side, count)| {
            self.block = side;
            let digits = signed_digits(10, 8);
            zero_extend(&self.sum_of_shifts(&a[..count], &digits, 8), a.len())
        });
        self.merge([wide, narrow, join], &all, &byte)
    }

    /// Multiplies signed numbers without their signs, which would fill the high bytes with ones.
    pub(super) fn multiply_sizes(&mut self, factors: [&[Byte]; 2], count: usize) -> Bytes {
        let signs = factors.map(|factor| factor[factor.len() - 1]);
        let [a, b] = [0, 1].map(|i| self.negated_if(signs[i], factors[i]));
        let (size, sign) = (self.multiply(&a, &b, count), self.op(ByteOp::Xor, &signs));
        self.negated_if(sign, &size)
    }

    /// Shifts the sum once for each place in a byte, adding or subtracting `a` for each digit there.
    fn sum_of_shifts(&mut self, a: &[Byte], digits: &[(usize, bool)], period: usize) -> Bytes {
        let mut digits = digits.to_vec();
        digits.sort_by_key(|&(place, add)| (std::cmp::Reverse(place % period), !add));
        let mut sum = vec![Byte::ZERO; a.len()];
        for (i, &(place, add)) in digits.iter().enumerate() {
            let skipped = (place - place % period) / 8;
            let term = &a[..a.len() - skipped];
            let high = if i == 0 && add {
                term.to_vec()
            } else {
                self.chain(
                    if add { ByteOp::Add } else { ByteOp::Sub },
                    &sum[skipped..],
                    term,
                )
            };
            sum[skipped..].copy_from_slice(&high);
            let next = digits.get(i + 1).map_or(0, |next| next.0 % period);
            sum = self.shift_left(&sum, place % period - next, a.len());
        }
        sum
    }

    /// The low `count` bytes of a product.
    pub(super) fn multiply(&mut self, a: &[Byte], b: &[Byte], count: usize) -> Bytes {
        let (mut a, mut b) = (zero_extend(a, count), zero_extend(b, count));
        if Byte::join(&a).is_some() {
            std::mem::swap(&mut a, &mut b);
        }
        let very_hot = self.runs() >= VERY_HOT;
        if let Some(factor) = Byte::join(&b).filter(|_| count <= 16) {
            let digits = signed_digits(factor, count * 8);
            let additions: usize = digits.iter().map(|digit| count - digit.0 / 8).sum();
            let limit = if very_hot {
                UNROLLED_ADDITIONS_WHEN_VERY_HOT
            } else {
                UNROLLED_ADDITIONS
            };
            if self.is_hot() && additions <= limit && digits.len() > 2 {
                return self.sum_of_shifts(&a, &digits, 8);
            } else if digits.len() <= if count <= 2 { 3 } else { 2 } {
                return self.sum_of_shifts(&a, &digits, count * 8);
            }
        }
        if significant(&a).len() < significant(&b).len() {
            std::mem::swap(&mut a, &mut b);
        }
        let b = significant(&b);
        if let Some(product) = self.multiply_by_squares(significant(&a), b, count) {
            return zero_extend(&product, count);
        }
        if count > 1 && significant(&a).len() == 1 {
            return zero_extend(
                &self.call_helper(Helper::MultiplyBytes, vec![a[0], b[0]]),
                count,
            );
        }
        if count > 2 && significant(&a).len() == 2 && self.is_lavish() {
            let args = [&a[..2], &zero_extend(b, 2)].concat();
            return zero_extend(&self.call_helper(Helper::MultiplyWords, args), count);
        }
        let (width, by) = (
            count
                .min(significant(&a).len() + b.len())
                .next_power_of_two(),
            b.len().next_power_of_two(),
        );
        // For a word, the quick helper is also the shorter.
        let widest = if self.is_hot() { QUICK_WIDTH } else { 2 };
        let (helper, by) = if (2..=widest).contains(&width) {
            (Helper::QuickMultiply { width, by: b.len() }, b.len())
        } else {
            (Helper::Multiply { width, by }, by)
        };
        // A multiplier of 32 bits is most often a byte, whose turns take two thirds of the time.
        if self.is_lavish()
            && width == QUICK_WIDTH
            && by > 2
            && b[1..].iter().all(|byte| byte.val().is_some())
        {
            let is_wide = self.test(Cond::Ne, &b[1..], &vec![Byte::ZERO; by - 1]);
            let a = &zero_extend(&a, width);
            let times = |by: usize| {
                move |this: &mut Self| {
                    this.call_helper(Helper::QuickMultiply { width, by }, [a, &b[..by]].concat())
                }
            };
            return zero_extend(&self.either(is_wide, times(by), times(1)), count);
        }
        let product = self.call_helper(
            helper,
            [zero_extend(&a, width), zero_extend(b, by)].concat(),
        );
        zero_extend(&product, count)
    }
}
