//! LLVM's intrinsic functions.

use super::{Bytes, Lowering, zero_extend};
use crate::byte::{Cond, Op as ByteOp};
use crate::runtime::Helper;
use crate::symbol::Byte;
use crate::wide::{Inst, Pred, byte_count, mask};

impl Lowering<'_> {
    pub(super) fn intrinsic(&mut self, name: &str, inst: &Inst) -> Result<Bytes, String> {
        let (bits, count) = (inst.arg_bits, byte_count(inst.arg_bits));
        let signed = name.starts_with('s');
        let arg = |this: &Self, i: usize| this.bytes(inst.args[i], bits);
        Ok(match name {
            "trap" | "debugtrap" | "ubsantrap" => {
                self.trap();
                Vec::new()
            }
            "memcpy" | "memcpy.inline" | "memmove" | "memset" | "memset.inline" => {
                self.block_operation(name, inst);
                Vec::new()
            }
            "bcmp" if self.is_hot() && self.bytes(inst.args[2], 16)[1] == Byte::ZERO => {
                vec![self.short_runs_differ(inst)]
            }
            "bcmp" if self.is_hot() && self.source.def(inst.args[2]).is_some() => {
                let pages = self.bytes(inst.args[2], 16)[1];
                self.either(
                    pages,
                    |this| vec![this.compare_memory(inst)],
                    |this| vec![this.short_runs_differ(inst)],
                )
            }
            "memcmp" if self.is_lavish() && self.source.def(inst.args[2]).is_some() => {
                self.order_of_runs(inst)
            }
            "memcmp" | "bcmp" => {
                let order = [self.compare_memory(inst)];
                self.extend(&order, 8, name == "memcmp", byte_count(inst.bits))
            }
            "strlen" => self.call_helper(Helper::StringLength, arg(self, 0)),
            "expect" => arg(self, 0),
            "is.constant" => vec![Byte::ZERO],
            "ptrmask" => self.bitwise(ByteOp::And, &arg(self, 0), &arg(self, 1)),
            "umin" | "smin" | "umax" | "smax" => {
                let (a, b, signed) = self.narrowed(inst.args[0], inst.args[1], bits, signed);
                let less = Pred::Less {
                    signed: name.starts_with('s'),
                };
                let pred = if name.ends_with("min") {
                    less
                } else {
                    less.inverse()
                };
                let first = self.compare(pred, inst.args[0], inst.args[1], bits);
                let chosen = self.choose(first, &a, &b);
                self.extend(&chosen, a.len() as u32 * 8, signed, count)
            }
            "ucmp" | "scmp" => {
                let number = |n: i128| Byte::split(n as u128, byte_count(inst.bits));
                let differs = self.compare(Pred::Ne, inst.args[0], inst.args[1], bits);
                let less = self.compare(Pred::Less { signed }, inst.args[0], inst.args[1], bits);
                let unequal = self.choose(less, &number(-1), &number(1));
                self.choose(differs, &unequal, &number(0))
            }
            "abs" => {
                let width = self
                    .view(inst.args[0], bits, true)
                    .map_or(count, |range| range.bytes_needed(true));
                let a = self.extended(inst.args[0], bits, true, width);
                let zero = vec![Byte::ZERO; width];
                let negated = self.chain(ByteOp::Sub, &zero, &a);
                let negative = self.test_numbers(Cond::Less, a.clone(), zero, true);
                self.choose(negative, &negated, &a)
            }
            "uadd.with.overflow" | "sadd.with.overflow" | "usub.with.overflow"
            | "ssub.with.overflow" | "umul.with.overflow" | "smul.with.overflow" => {
                let (result, overflow) = self.checked(&name[1..4], inst, signed);
                [result, vec![overflow]].concat()
            }
            "uadd.sat" | "sadd.sat" | "usub.sat" | "ssub.sat" => {
                let (result, overflow) = self.checked(&name[1..4], inst, signed);
                let limit = if signed {
                    let fill = self.extended(inst.args[0], bits, true, count + 1)[count];
                    self.bitwise(
                        ByteOp::Xor,
                        &vec![fill; count],
                        &Byte::split(mask(bits - 1), count),
                    )
                } else {
                    Byte::split(if name == "uadd.sat" { mask(bits) } else { 0 }, count)
                };
                self.choose(overflow, &limit, &result)
            }
            "bswap" => arg(self, 0).into_iter().rev().collect(),
            "bitreverse" => {
                let reversed: Bytes = arg(self, 0)
                    .into_iter()
                    .rev()
                    .map(|byte| {
                        self.look_up_bits("mos_reversed", u8::reverse_bits, byte)
                            .unwrap_or_else(|| self.call_helper(Helper::ReverseBits, vec![byte])[0])
                    })
                    .collect();
                self.window(&reversed, count * 8 - bits as usize, count)
            }
            "ctpop" => arg(self, 0)
                .into_iter()
                .fold(vec![Byte::ZERO], |sum, byte| {
                    if byte == Byte::ZERO {
                        sum
                    } else if let Some(ones) =
                        self.look_up_bits("mos_ones", |n| n.count_ones() as u8, byte)
                    {
                        self.chain(ByteOp::Add, &sum, &[ones])
                    } else {
                        self.call_helper(Helper::CountOnes, vec![byte, sum[0]])
                    }
                }),
            "ctlz" => {
                let length = self.call_helper(Helper::BitLength { width: count }, arg(self, 0));
                self.chain(ByteOp::Sub, &[Byte::Imm(bits as u8)], &length)
            }
            "cttz" => {
                let spare = Byte::split(!mask(bits), count);
                let stopped = self.bitwise(ByteOp::Or, &arg(self, 0), &spare);
                self.call_helper(Helper::TrailingZeros { width: count }, stopped)
            }
            "fshl" | "fshr" => self.funnel_shift(name == "fshl", inst)?,
            _ => return Err(format!("the intrinsic `llvm.{name}` is not supported")),
        })
    }

    /// The wrapped result of "add", "sub" or "mul", and whether it overflowed.
    fn checked(&mut self, operation: &str, inst: &Inst, signed: bool) -> (Bytes, Byte) {
        let (bits, count) = (inst.arg_bits, byte_count(inst.arg_bits));
        let by_signs = signed && operation != "mul" && bits.is_multiple_of(8);
        let width = if operation == "mul" {
            2 * count
        } else {
            count + usize::from(!by_signs)
        };
        let [a, b] = [0, 1].map(|i| self.extended(inst.args[i], bits, signed, width));
        let exact = match operation {
            "mul" if signed && self.is_lavish() && bits.is_multiple_of(8) => {
                self.multiply_sizes([&a[..count], &b[..count]], width)
            }
            "mul" => self.multiply(&a, &b, width),
            _ => self.chain(
                if operation == "add" {
                    ByteOp::Add
                } else {
                    ByteOp::Sub
                },
                &a,
                &b,
            ),
        };
        let result = self.truncate(&exact, bits);
        if by_signs {
            let top = count - 1;
            let changed = self.op(ByteOp::Xor, &[a[top], exact[top]]);
            let other = self.op(
                ByteOp::Xor,
                &[
                    b[top],
                    if operation == "add" {
                        exact[top]
                    } else {
                        a[top]
                    },
                ],
            );
            let both = self.op(ByteOp::And, &[changed, other]);
            return (
                result,
                self.test(Cond::AtLeast, &[both], &[Byte::Imm(0x80)]),
            );
        }
        let restored = self.extend(&result, bits, signed, width);
        (result, self.test(Cond::Ne, &exact, &restored))
    }

    /// Moves whole bytes, and then single bits the shorter way round. Each starts as the carry.
    fn rotate_left(&mut self, mut bytes: Bytes, by: usize) -> Bytes {
        let (count, whole) = (bytes.len(), (by + 3) / 8);
        bytes.rotate_right(whole % count);
        for _ in 8 * whole..by {
            bytes = self
                .chain(ByteOp::Shl, &[&bytes[count - 1..], &bytes].concat(), &[])
                .split_off(1);
        }
        for _ in by..8 * whole {
            bytes = self.chain(ByteOp::Shr, &[&bytes, &bytes[..1]].concat(), &[]);
            bytes.pop();
        }
        bytes
    }

    fn funnel_shift(&mut self, left: bool, inst: &Inst) -> Result<Bytes, String> {
        let (bits, count) = (inst.bits as usize, byte_count(inst.bits));
        let [high, low, by] = [0, 1, 2].map(|i| self.bytes(inst.args[i], inst.bits));
        if let Some(by) =
            Byte::join(&by).filter(|_| high == low && self.is_lavish() && bits.is_multiple_of(8))
        {
            let by = (by % bits as u128) as usize;
            return Ok(self.rotate_left(high, if left { by } else { bits - by }));
        }
        let raised = self.shift_left(&high, bits, 2 * count);
        let both = if bits.is_multiple_of(8) {
            [low, high].concat()
        } else {
            self.bitwise(ByteOp::Or, &raised, &zero_extend(&low, 2 * count))
        };
        if let Some(by) = Byte::join(&by).map(|by| (by % bits as u128) as usize) {
            return Ok(self.window(&both, if left { bits - by } else { by }, count));
        } else if !bits.is_power_of_two() {
            return Err(format!(
                "a variable rotation of {bits} bits is not supported"
            ));
        }
        let by = self.op(ByteOp::And, &[by[0], Byte::Imm((bits - 1) as u8)]);
        let shifted = self.shift_variable(if left { ByteOp::Shl } else { ByteOp::Shr }, &both, by);
        Ok(self.window(&shifted, if left { bits } else { 0 }, count))
    }
}
