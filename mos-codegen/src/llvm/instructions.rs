//! Parses each instruction that does not end a block.

use super::body::{FLAGS, Parser, signature};
use super::floats;
use super::tokens::{Parsed, Tokens};
use super::types::{Type, attributes, parse_range};
use crate::symbol::{Address, Kind};
use crate::wide::interval::{Interval, MAX_BITS};
use crate::wide::{Inst, Op, Pred, Value, mask};

/// Intrinsics that only carry hints.
const HINTS: [&str; 6] = [
    "assume",
    "dbg",
    "experimental.noalias",
    "invariant",
    "donothing",
    "sideeffect",
];

impl Parser<'_> {
    pub(super) fn instruction(
        &mut self,
        opcode: &str,
        tokens: &mut Tokens,
    ) -> Parsed<Option<Inst>> {
        let mut flags = Vec::new();
        while FLAGS.contains(&tokens.peek()) {
            flags.push(tokens.take()?);
        }
        let no_wrap = flags.contains(&"nuw") || flags.contains(&"exact");
        let volatile = flags.contains(&"volatile") || flags.contains(&"atomic");
        let signed = opcode.starts_with(['s', 'a']);
        let mut binary = |op| -> Parsed<Inst> {
            let (ty, a) = self.typed(tokens)?;
            let inst = Inst::new(op, vec![a, self.value(tokens, &ty)?], ty.bits());
            Ok(Inst {
                no_wrap,
                disjoint: flags.contains(&"disjoint"),
                ..inst
            })
        };
        Ok(Some(match opcode {
            "add" => binary(Op::Add)?,
            "sub" => binary(Op::Sub)?,
            "mul" => binary(Op::Mul)?,
            "udiv" | "sdiv" => binary(Op::Div { signed })?,
            "urem" | "srem" => binary(Op::Rem { signed })?,
            "and" => binary(Op::And)?,
            "or" => binary(Op::Or)?,
            "xor" => binary(Op::Xor)?,
            "shl" => binary(Op::Shl)?,
            "lshr" | "ashr" => binary(Op::Shr { signed })?,
            "icmp" => self.comparison(tokens)?,
            "trunc" | "zext" | "sext" | "ptrtoint" | "ptrtoaddr" | "inttoptr" | "bitcast"
            | "addrspacecast" => {
                let (from, value) = self.typed(tokens)?;
                tokens.expect("to")?;
                let op = if opcode == "sext" {
                    Op::SignExtend
                } else {
                    Op::Resize
                };
                let is_positive = flags.contains(&"nneg") && from.bits() <= MAX_BITS;
                Inst {
                    arg_bits: from.bits(),
                    no_wrap,
                    range: is_positive.then(|| Interval::full(from.bits() - 1)),
                    ..Inst::new(op, vec![value], self.scope.ty(tokens)?.bits())
                }
            }
            "freeze" => {
                let (ty, value) = self.typed(tokens)?;
                Inst::new(Op::Freeze, vec![value], ty.bits())
            }
            "select" => {
                let (condition, (ty, yes), no) = (
                    self.typed(tokens)?.1,
                    self.typed(tokens)?,
                    self.typed(tokens)?.1,
                );
                Inst::new(Op::Select, vec![condition, yes, no], ty.bits())
            }
            "phi" => {
                let ty = self.scope.ty(tokens)?;
                let (mut args, mut blocks) = (Vec::new(), Vec::new());
                while tokens.eat("[") {
                    args.push(self.value(tokens, &ty)?);
                    tokens.expect(",")?;
                    blocks.push(self.label(tokens)?);
                    tokens.expect("]")?;
                    tokens.eat(",");
                }
                Inst::new(Op::Phi(blocks), args, ty.bits())
            }
            "extractvalue" => {
                let (ty, whole) = self.typed(tokens)?;
                let (offset, field) = field_path(tokens, &ty)?;
                Inst {
                    arg_bits: ty.bits(),
                    ..Inst::new(Op::Extract(offset), vec![whole], field.bits())
                }
            }
            "insertvalue" => {
                let ((ty, whole), (field, part)) = (self.typed(tokens)?, self.typed(tokens)?);
                let op = Op::Insert(field_path(tokens, &ty)?.0);
                Inst {
                    arg_bits: field.bits(),
                    ..Inst::new(op, vec![whole, part], ty.bits())
                }
            }
            "alloca" => {
                let size = u16::try_from(self.scope.ty(tokens)?.size())
                    .map_err(|_| "a local is over 64K")?;
                if tokens.eat(",") && tokens.peek() != "align" {
                    return Err("a local of variable size is not supported".into());
                }
                let align = tokens
                    .after("align")
                    .and_then(|n| n.parse().ok())
                    .unwrap_or(1);
                let local = self.symbols.add("local", Kind::Local { size, align });
                self.function.locals.push(local);
                Inst::new(Op::Resize, vec![Value::Addr(Address::of(local))], 16)
            }
            "load" => {
                let ty = self.scope.ty(tokens)?;
                tokens.expect(",")?;
                let address = self.typed(tokens)?.1;
                let note = tokens
                    .after("!range")
                    .and_then(|name| self.scope.notes.get(name));
                let range = note.and_then(|text| match Tokens::new(text).rest() {
                    ["!", "{", ty, start, ",", _, end, "}"] => parse_range(ty, start, end),
                    _ => None,
                });
                let never_null = tokens.rest().contains(&"!nonnull");
                let range = range.or(never_null.then_some(Interval { lo: 1, hi: 0xFFFF }));
                Inst {
                    range,
                    ..Inst::new(Op::Load { volatile }, vec![address], ty.bits())
                }
            }
            "store" => {
                let ((ty, value), address) = (self.typed(tokens)?, self.typed(tokens)?.1);
                Inst {
                    arg_bits: ty.bits(),
                    ..Inst::new(Op::Store { volatile }, vec![address, value], 0)
                }
            }
            "getelementptr" => {
                self.element_pointer(tokens, no_wrap, flags.contains(&"inbounds"))?
            }
            "call" => return self.call(tokens),
            "fence" => Inst::new(Op::Barrier, Vec::new(), 0),
            _ if floats::OPCODES.contains(&opcode) => self.float_instruction(opcode, tokens)?,
            _ => return Err(format!("the instruction `{opcode}` is not supported")),
        }))
    }

    fn comparison(&mut self, tokens: &mut Tokens) -> Parsed<Inst> {
        let name = tokens.take()?;
        let signed = name.starts_with('s');
        let (ty, a) = self.typed(tokens)?;
        let b = self.value(tokens, &ty)?;
        let (pred, args) = match name.trim_start_matches(['s', 'u']) {
            "eq" => (Pred::Eq, [a, b]),
            "ne" => (Pred::Ne, [a, b]),
            "lt" => (Pred::Less { signed }, [a, b]),
            "gt" => (Pred::Less { signed }, [b, a]),
            "ge" => (Pred::AtLeast { signed }, [a, b]),
            "le" => (Pred::AtLeast { signed }, [b, a]),
            _ => return Err(format!("the comparison `{name}` is not supported")),
        };
        Ok(Inst {
            arg_bits: ty.bits(),
            ..Inst::new(Op::Cmp(pred), args.to_vec(), 1)
        })
    }

    /// Spells `getelementptr` as multiplications and additions.
    fn element_pointer(
        &mut self,
        tokens: &mut Tokens,
        no_wrap: bool,
        in_bounds: bool,
    ) -> Parsed<Inst> {
        let mut inner = Type::Array(0, Box::new(self.scope.ty(tokens)?));
        tokens.expect(",")?;
        let mut pointer = self.typed(tokens)?.1;
        while tokens.peek().starts_with('i') {
            let (ty, mut index) = self.typed(tokens)?;
            let offset;
            if let Value::Int(n) = index {
                let negative = ty.bits() < 16 && n >> (ty.bits() - 1) != 0;
                let n = if negative { n | !mask(ty.bits()) } else { n };
                let (bytes, field) = inner.field(usize::from(n as u16))?;
                (offset, inner) = (Value::Int(bytes as u128 & 0xFFFF), field);
            } else {
                inner = inner.field(0)?.1;
                if ty.bits() != 16 {
                    let op = if ty.bits() < 16 {
                        Op::SignExtend
                    } else {
                        Op::Resize
                    };
                    index = self.push(Inst {
                        arg_bits: ty.bits(),
                        ..Inst::new(op, vec![index], 16)
                    });
                }
                let scale = Inst::new(Op::Mul, vec![index, Value::Int(inner.size() as u128)], 16);
                offset = if inner.size() == 1 {
                    index
                } else {
                    self.push(Inst { no_wrap, ..scale })
                };
            }
            pointer = self.push(Inst {
                no_wrap,
                in_bounds,
                ..Inst::new(Op::Add, vec![pointer, offset], 16)
            });
        }
        Ok(Inst::new(Op::Resize, vec![pointer], 16))
    }

    fn call(&mut self, tokens: &mut Tokens) -> Parsed<Option<Inst>> {
        let range = attributes(tokens)?;
        let result = self.scope.ty(tokens)?;
        if tokens.eat("asm") {
            let template = tokens.rest().iter().find(|token| token.starts_with('"'));
            if template != Some(&"\"\"") || result.size() != 0 {
                return Err("inline assembly is not supported; use a .s file".into());
            }
            // What it is given must stay as unknown to us as it was to LLVM.
            while tokens.take()? != "(" {}
            let args = tokens.list(")", |t| Ok(self.typed(t)?.1))?;
            return Ok(Some(Inst::new(Op::Barrier, args, 0)));
        }
        let on_floats = [".f32", ".f64"]
            .iter()
            .any(|suffix| tokens.peek().contains(suffix));
        let intrinsic = tokens.peek().strip_prefix("@llvm.").map(|name| {
            let is_type =
                |part: &&str| part.starts_with(['i', 'p', 'f']) && part[1..].parse::<u32>().is_ok();
            name.split('.')
                .filter(|part| !is_type(part))
                .collect::<Vec<_>>()
                .join(".")
        });
        let is_hint = |name: &String| HINTS.iter().any(|hint| name.starts_with(hint));
        if intrinsic.as_ref().is_some_and(is_hint) {
            return Ok(None);
        }
        let callee = self.value(tokens, &Type::Pointer)?;
        tokens.expect("(")?;
        let args = tokens.list(")", |t| self.typed(t))?;
        let library = callee
            .address()
            .and_then(|address| address.sym)
            .map(|sym| self.symbols[sym].name.as_str());
        let name = match (intrinsic, library) {
            (Some(name), _) if on_floats => {
                let args: Vec<_> = args.iter().map(|(ty, value)| (ty.bits(), *value)).collect();
                return self.float_intrinsic(&name, &args, result.bits()).map(Some);
            }
            (Some(name), _) => name,
            (_, Some(name @ ("memcmp" | "bcmp" | "strlen"))) => name.to_owned(),
            _ => {
                return Ok(Some(Inst {
                    range,
                    ..call(callee, args, &result)
                }));
            }
        };
        Ok(Some(Inst {
            range,
            ..with_args(Op::Intrinsic(name), args, &result)
        }))
    }
}

fn with_args(op: Op, args: Vec<(Type, Value)>, result: &Type) -> Inst {
    Inst {
        arg_bits: args.first().map_or(0, |(ty, _)| ty.bits()),
        ..Inst::new(
            op,
            args.into_iter().map(|arg| arg.1).collect(),
            result.bits(),
        )
    }
}

pub(super) fn call(callee: Value, args: Vec<(Type, Value)>, result: &Type) -> Inst {
    let types: Vec<_> = args.iter().map(|(ty, _)| ty.clone()).collect();
    let op = Op::Call {
        signature: signature(result, &types),
        widths: types.iter().map(Type::bits).collect(),
    };
    let mut inst = with_args(op, args, result);
    inst.args.insert(0, callee);
    inst
}

/// The offset and type named by the indices of `extractvalue` or `insertvalue`.
fn field_path(tokens: &mut Tokens, ty: &Type) -> Parsed<(usize, Type)> {
    let (mut offset, mut ty) = (0, ty.clone());
    while let Ok(index) = tokens.peek().parse() {
        tokens.take()?;
        tokens.eat(",");
        let (more, field) = ty.field(index)?;
        (offset, ty) = (offset + more, field);
    }
    Ok((offset, ty))
}
