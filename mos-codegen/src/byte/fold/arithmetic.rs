//! Folds logic, sums and shifts, and cuts a chain where no carry can pass.

use super::{Bits, Folder, UNKNOWN};
use crate::byte::Op;
use crate::symbol::{Address, Byte};

impl Folder<'_> {
    pub(super) fn logic(&mut self, op: Op, a: Byte, b: Byte) -> Byte {
        let (a, b) = (a.min(b), a.max(b));
        let (x, y) = (self.bits(a), self.bits(b));
        let apply = |m: u8, n: u8| match op {
            Op::And => m & n,
            Op::Or => m | n,
            _ => m ^ n,
        };
        match (op, self.defs.get(&a).cloned(), b) {
            (Op::Xor, ..) if a == b => return Byte::ZERO,
            (Op::And, ..) if a == b || x.max & !y.min == 0 => return a,
            (Op::Or, ..) if a == b || y.max & !x.min == 0 => return a,
            (Op::Xor, _, Byte::ZERO) => return a,
            (Op::Xor, Some((Op::Test(cond), args)), Byte::Imm(1)) => {
                return self.test(cond.inverse(), &args);
            }
            (_, Some((inner, args)), Byte::Imm(n)) if inner == op => {
                if let Byte::Imm(m) = args[1] {
                    return self.logic(op, args[0], Byte::Imm(apply(m, n)));
                }
            }
            _ => {}
        }
        let bits = if op == Op::Xor {
            Bits {
                min: x.min & !y.max | y.min & !x.max,
                max: (x.max | y.max) & !(x.min & y.min),
            }
        } else {
            Bits {
                min: apply(x.min, y.min),
                max: apply(x.max, y.max),
            }
        };
        self.emit(op, vec![a, b], &[bits])[0]
    }

    pub(super) fn add(&mut self, a: &[Byte], b: &[Byte]) -> Vec<Byte> {
        let (a, b) = (a.min(b), a.max(b));
        if let (Some(x), Some(y)) = (Byte::join(a), Byte::join(b)) {
            return Byte::split(x.wrapping_add(y), a.len());
        }
        match (a, Byte::join(b)) {
            (&[lo, hi], Some(n)) if Address::from_bytes(lo, hi).is_some() => {
                return Address::from_bytes(lo, hi)
                    .into_iter()
                    .flat_map(|address| address.plus(n as u16).bytes())
                    .collect();
            }
            (&[Byte::Lo(sym, offset)], Some(n)) => {
                return vec![Byte::Lo(sym, offset.wrapping_add(n as u16))];
            }
            _ => {}
        }
        let placed = |bytes: &[Byte]| -> Vec<_> {
            let known = |&byte| match byte {
                Byte::Lo(sym, offset) if self.symbols[sym].starts_a_page() => {
                    Byte::Imm(offset as u8)
                }
                _ => byte,
            };
            bytes.iter().map(known).collect()
        };
        let (a, b) = (&placed(a)[..], &placed(b)[..]);
        let (mut carry, mut bits) = (0, Vec::new());
        for (i, (&x, &y)) in a.iter().zip(b).enumerate() {
            if i > 0 && carry == 0 {
                return [self.add(&a[..i], &b[..i]), self.add(&a[i..], &b[i..])].concat();
            }
            let (x, y) = (self.bits(x).max, self.bits(y).max);
            let most = u32::from(x) + u32::from(y) + carry;
            let low_zeros = if carry == 0 {
                (x | y).trailing_zeros()
            } else {
                0
            };
            bits.push(Bits {
                min: 0,
                max: (((most + 1).next_power_of_two() - 1) >> low_zeros << low_zeros) as u8,
            });
            carry = most >> 8;
        }
        if let (&[x], &[y]) = (a, b)
            && self.bits(x).max & self.bits(y).max == 0
            && (y != Byte::Imm(1) || self.bits(x).max == 0)
        {
            return vec![self.logic(Op::Or, x, y)];
        }
        self.emit(Op::Add, [a, b].concat(), &bits)
    }

    pub(super) fn subtract(&mut self, a: &[Byte], b: &[Byte]) -> Vec<Byte> {
        if let Some(n) = Byte::join(b).filter(|_| b.len() <= 16) {
            return self.add(a, &Byte::split(n.wrapping_neg(), a.len()));
        }
        if a == b {
            return vec![Byte::ZERO; a.len()];
        }
        if a.len() > 1 && (a[0] == b[0] || self.bits(a[0]).min >= self.bits(b[0]).max) {
            return [
                self.subtract(&a[..1], &b[..1]),
                self.subtract(&a[1..], &b[1..]),
            ]
            .concat();
        }
        if let [.., x, _] = *a
            && [a, b].iter().all(|side| side[a.len() - 2..] == [x, x])
        {
            // Both top bytes are just the borrow.
            let mut bytes = self.subtract(&a[..a.len() - 1], &b[..a.len() - 1]);
            bytes.extend(bytes.last().copied());
            return bytes;
        }
        self.emit(Op::Sub, [a, b].concat(), &vec![UNKNOWN; a.len()])
    }

    pub(super) fn shift_left(&mut self, a: &[Byte]) -> Vec<Byte> {
        if let Some(i) = (1..a.len()).find(|&i| self.bits(a[i - 1]).max < 0x80) {
            return [self.shift_left(&a[..i]), self.shift_left(&a[i..])].concat();
        }
        let shifted = |i: usize| {
            let (this, below) = (
                self.bits(a[i]),
                self.bits(if i > 0 { a[i - 1] } else { Byte::ZERO }),
            );
            Bits {
                min: this.min << 1 | below.min >> 7,
                max: this.max << 1 | below.max >> 7,
            }
        };
        let bits: Vec<_> = (0..a.len()).map(shifted).collect();
        self.emit(Op::Shl, a.to_vec(), &bits)
    }

    pub(super) fn shift_right(&mut self, op: Op, a: &[Byte]) -> Vec<Byte> {
        let top = self.bits(a[a.len() - 1]);
        let op = if top.max < 0x80 { Op::Shr } else { op };
        if let Some(i) = (1..a.len()).find(|&i| self.bits(a[i]).max & 1 == 0) {
            return [
                self.shift_right(Op::Shr, &a[..i]),
                self.shift_right(op, &a[i..]),
            ]
            .concat();
        }
        let fill = if op == Op::Sar {
            Bits {
                min: top.min >> 7,
                max: 1,
            }
        } else {
            self.bits(Byte::ZERO)
        };
        let shifted = |i: usize| {
            let (this, above) = (
                self.bits(a[i]),
                a.get(i + 1).map_or(fill, |&above| self.bits(above)),
            );
            Bits {
                min: this.min >> 1 | above.min << 7,
                max: this.max >> 1 | above.max << 7,
            }
        };
        let bits: Vec<_> = (0..a.len()).map(shifted).collect();
        self.emit(op, a.to_vec(), &bits)
    }
}
