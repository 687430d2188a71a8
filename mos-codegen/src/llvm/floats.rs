//! Turns floating point into integer instructions, and calls of the routines of `library/floats.rs`.
//!
//! A `float` or `double` is an integer of its width from the start, so no later pass knows of them.

use super::body::Parser;
use super::tokens::{Parsed, Tokens};
use super::types::Type;
use crate::wide::{Inst, Op, Pred, Value, mask};

/// A width in bits, and a value of that width.
pub type Operand = (u32, Value);

pub const OPCODES: [&str; 13] = [
    "fadd", "fsub", "fmul", "fdiv", "frem", "fneg", "fcmp", "fpext", "fptrunc", "sitofp", "uitofp",
    "fptosi", "fptoui",
];

/// The bits of a constant, which LLVM writes as a `double` even where it is a `float`.
pub fn constant(word: &str, bits: u32) -> Option<u128> {
    let double = match word.strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16).ok()?,
        None => word.parse::<f64>().ok()?.to_bits(),
    };
    let number = f64::from_bits(double);
    Some(match bits {
        64 => double.into(),
        // A cast might change the payload.
        _ if number.is_nan() => (double >> 32 & 0xFF80_0000 | double >> 29 & 0x7F_FFFF).into(),
        _ => (number as f32).to_bits().into(),
    })
}

fn sign_bit(bits: u32) -> u128 {
    1 << (bits - 1)
}

/// The narrowest integers that the routines convert, and that hold `bits`.
fn routine_width(bits: u32) -> u32 {
    bits.next_power_of_two().max(32)
}

impl Parser<'_> {
    pub(super) fn float_instruction(&mut self, opcode: &str, tokens: &mut Tokens) -> Parsed<Inst> {
        let predicate = if opcode == "fcmp" { tokens.take()? } else { "" };
        let (ty, a) = self.typed(tokens)?;
        let a = (ty.bits(), a);
        let (bits, value) = if tokens.eat("to") {
            let to = self.scope.ty(tokens)?.bits();
            match opcode {
                "sitofp" | "uitofp" => self.integer_to_float(a, opcode == "sitofp", to)?,
                "fptosi" | "fptoui" => self.float_to_integer(a, opcode == "fptosi", to)?,
                _ => self.routine(a.0, "convert", &[a], to)?,
            }
        } else if opcode == "fneg" {
            self.with_number(Op::Xor, a, sign_bit(a.0))
        } else {
            let b = (a.0, self.value(tokens, &ty)?);
            match opcode {
                "fcmp" => self.compare_floats(predicate, a, b)?,
                "fsub" => {
                    let negated = self.with_number(Op::Xor, b, sign_bit(b.0));
                    self.routine(a.0, "fadd", &[a, negated], a.0)?
                }
                _ => self.routine(a.0, opcode, &[a, b], a.0)?,
            }
        };
        Ok(Inst {
            arg_bits: bits,
            ..Inst::new(Op::Resize, vec![value], bits)
        })
    }

    /// `name` is without its types.
    pub(super) fn float_intrinsic(
        &mut self,
        name: &str,
        args: &[Operand],
        bits: u32,
    ) -> Parsed<Inst> {
        let (_, value) = match (name, args) {
            ("fabs", &[a]) => self.with_number(Op::And, a, sign_bit(bits) - 1),
            ("copysign", &[a, b]) => {
                let size = self.with_number(Op::And, a, sign_bit(bits) - 1).1;
                let sign = self.with_number(Op::And, b, sign_bit(bits)).1;
                (bits, self.push(Inst::new(Op::Or, vec![size, sign], bits)))
            }
            ("canonicalize", &[a]) => a,
            ("fptosi.sat" | "fptoui.sat", &[a]) => {
                self.float_to_integer(a, name == "fptosi.sat", bits)?
            }
            ("is.fpclass", &[a, (_, Value::Int(classes))]) => {
                let class = self.routine(a.0, "class", &[a], 16)?;
                let (_, common) = self.with_number(Op::And, class, classes);
                let test = Inst::new(Op::Cmp(Pred::Ne), vec![common, Value::Int(0)], 1);
                (
                    1,
                    self.push(Inst {
                        arg_bits: 16,
                        ..test
                    }),
                )
            }
            ("powi", &[a, exponent]) => {
                let exponent = self.resize(exponent, true, 32);
                self.routine(bits, name, &[a, exponent], bits)?
            }
            ("minimumnum", _) => self.routine(bits, "minnum", args, bits)?,
            ("maximumnum", _) => self.routine(bits, "maxnum", args, bits)?,
            ("roundeven" | "nearbyint", _) => self.routine(bits, "rint", args, bits)?,
            ("fmuladd", _) => self.routine(bits, "fma", args, bits)?,
            _ => self.routine(bits, name, args, bits)?,
        };
        Ok(Inst {
            arg_bits: bits,
            ..Inst::new(Op::Resize, vec![value], bits)
        })
    }

    /// A predicate that holds for NaN is the opposite of one that does not.
    fn compare_floats(&mut self, predicate: &str, a: Operand, b: Operand) -> Parsed<Operand> {
        let (name, args) = match predicate {
            "true" | "false" => return Ok((1, Value::Int((predicate == "true").into()))),
            "oeq" | "une" => ("equal", [a, b]),
            "one" | "ueq" => ("differ", [a, b]),
            "olt" | "uge" => ("less", [a, b]),
            "ogt" | "ule" => ("less", [b, a]),
            "ole" | "ugt" => ("at_most", [a, b]),
            "oge" | "ult" => ("at_most", [b, a]),
            "ord" | "uno" => ("ordered", [a, b]),
            _ => return Err(format!("the comparison `{predicate}` is not supported")),
        };
        let holds = self.routine(a.0, name, &args, 1)?;
        Ok(if predicate.starts_with('u') {
            self.with_number(Op::Xor, holds, 1)
        } else {
            holds
        })
    }

    fn integer_to_float(&mut self, n: Operand, signed: bool, to: u32) -> Parsed<Operand> {
        let wide = self.resize(n, signed, routine_width(n.0));
        let name = format!("from_{}{}", if signed { 'i' } else { 'u' }, wide.0);
        self.routine(to, &name, &[wide], to)
    }

    /// Saturates, and gives 0 for NaN, as `as` does.
    fn float_to_integer(&mut self, a: Operand, signed: bool, to: u32) -> Parsed<Operand> {
        let width = routine_width(to);
        let name = format!("to_{}{width}", if signed { 'i' } else { 'u' });
        let (_, mut n) = self.routine(a.0, &name, &[a], width)?;
        let limits: &[_] = match signed {
            _ if to == width => &[],
            true => &[("smin", mask(to - 1)), ("smax", mask(width) ^ mask(to - 1))],
            false => &[("umin", mask(to))],
        };
        for &(intrinsic, limit) in limits {
            let clamp = Inst::new(
                Op::Intrinsic(intrinsic.into()),
                vec![n, Value::Int(limit)],
                width,
            );
            n = self.push(Inst {
                arg_bits: width,
                ..clamp
            });
        }
        Ok(self.resize((width, n), false, to))
    }

    fn resize(&mut self, (from, value): Operand, signed: bool, to: u32) -> Operand {
        let op = if signed && from < to {
            Op::SignExtend
        } else {
            Op::Resize
        };
        (
            to,
            self.push(Inst {
                arg_bits: from,
                ..Inst::new(op, vec![value], to)
            }),
        )
    }

    fn with_number(&mut self, op: Op, (bits, value): Operand, number: u128) -> Operand {
        (
            bits,
            self.push(Inst::new(op, vec![value, Value::Int(number)], bits)),
        )
    }

    fn routine(
        &mut self,
        float_bits: u32,
        name: &str,
        args: &[Operand],
        bits: u32,
    ) -> Parsed<Operand> {
        let routines = &self.scope.float_routines;
        if routines.is_empty() {
            return Err("floating point needs the routines that `Toolchain` adds to the IR".into());
        }
        let callee = routines.get(&format!("mos_f{float_bits}_{name}"));
        let callee =
            callee.ok_or_else(|| format!("the intrinsic `llvm.{name}` is not supported"))?;
        let args = args.iter().map(|&(bits, value)| (Type::Int(bits), value));
        let call = super::instructions::call(Value::of(*callee), args.collect(), &Type::Int(bits));
        Ok((bits, self.push(call)))
    }
}
