//! Folds constants, tracks known bits, shortens carry chains and reuses equal computations.
//!
//! This is where most wide arithmetic becomes narrow.

mod arithmetic;
mod comparisons;

pub use comparisons::evaluate;

use super::{Function, Inst, Mem, Op, as_bytes, halves, resolve};
use crate::graph::Graph;
use crate::machine::Loc;
use crate::symbol::{Address, Byte, Symbols};
use std::collections::HashMap;

/// Every bit of `min` is set in the value, and no bit outside `max`.
#[derive(Clone, Copy)]
struct Bits {
    min: u8,
    max: u8,
}

const UNKNOWN: Bits = Bits { min: 0, max: 0xFF };

/// The blocks that compute something, each with the results.
type Computed = Vec<(usize, Vec<Byte>)>;

struct Folder<'a> {
    function: &'a mut Function,
    symbols: &'a Symbols,
    graph: Graph,
    block: usize,
    bits: HashMap<Byte, Bits>,
    /// The definition of each result of a one-result instruction.
    defs: HashMap<Byte, (Op, Vec<Byte>)>,
    computed: HashMap<(Op, Vec<Byte>), Computed>,
}

pub fn run(function: &mut Function, symbols: &Symbols) {
    let mut replaced = vec![None; function.values as usize];
    let graph = function.graph();
    let mut folder = Folder {
        function,
        symbols,
        graph,
        block: 0,
        bits: HashMap::new(),
        defs: HashMap::new(),
        computed: HashMap::new(),
    };
    for block in folder.graph.order.clone() {
        folder.block = block;
        folder.learn_params();
        let resolved = |replaced: &[Option<Byte>], args: &[Byte]| {
            args.iter().map(|&arg| resolve(replaced, arg)).collect()
        };
        for inst in std::mem::take(&mut folder.function.blocks[block].insts) {
            let results = folder.fold(inst.op, resolved(&replaced, &inst.args), inst.outs.len());
            inst.outs
                .iter()
                .zip(results)
                .for_each(|(&out, new)| replaced[out as usize] = Some(new));
        }
        let mut exit = folder.function.blocks[block].exit.clone();
        exit.args = resolved(&replaced, &exit.args);
        folder.function.blocks[block].exit = folder.fold_exit(exit);
    }
}

impl Folder<'_> {
    fn bits(&self, byte: Byte) -> Bits {
        byte.imm().map_or_else(
            || self.bits.get(&byte).copied().unwrap_or(UNKNOWN),
            |n| Bits { min: n, max: n },
        )
    }

    fn learn_params(&mut self) {
        for (i, &param) in self.function.blocks[self.block].params.iter().enumerate() {
            let inputs = self.graph.preds[self.block]
                .iter()
                .map(|&pred| self.bits(self.function.blocks[pred].exit.args[i]));
            let bits = inputs.reduce(|a, b| Bits {
                min: a.min & b.min,
                max: a.max | b.max,
            });
            self.bits.insert(Byte::Val(param), bits.unwrap_or(UNKNOWN));
        }
    }

    /// Adds an instruction, unless an equal one has already run.
    fn emit(&mut self, op: Op, args: Vec<Byte>, bits: &[Bits]) -> Vec<Byte> {
        let inst = Inst {
            op,
            outs: self.function.fresh(bits.len()),
            args: args.clone(),
        };
        let results: Vec<_> = as_bytes(&inst.outs);
        let is_constant = |mem| self.function.tempo.has_room() && self.table(mem).is_some();
        let reusable = !inst.has_effect() && !matches!(op, Op::Load(mem) if !is_constant(mem));
        let results: Vec<_> = results
            .iter()
            .zip(bits)
            .map(|(&out, b)| {
                if b.min == b.max {
                    Byte::Imm(b.min)
                } else {
                    out
                }
            })
            .collect();
        if reusable {
            let earlier = self.computed.entry((op, args.clone())).or_default();
            if let Some((_, same)) = earlier
                .iter()
                .find(|(block, _)| self.graph.dominates(*block, self.block))
            {
                return same.clone();
            }
            earlier.push((self.block, results.clone()));
        }
        self.bits
            .extend(results.iter().copied().zip(bits.iter().copied()));
        if let [result @ Byte::Val(_)] = results[..] {
            self.defs.insert(result, (op, args));
        }
        self.function.blocks[self.block].insts.push(inst);
        results
    }

    fn fold(&mut self, op: Op, mut args: Vec<Byte>, results: usize) -> Vec<Byte> {
        if !matches!(op, Op::Store(_) | Op::Call { .. } | Op::Copy) {
            args.iter_mut()
                .filter(|arg| **arg == Byte::Undef)
                .for_each(|arg| *arg = Byte::ZERO);
        }
        match op {
            Op::Copy => args,
            Op::And | Op::Or | Op::Xor => vec![self.logic(op, args[0], args[1])],
            Op::Add => self.add(halves(&args).0, halves(&args).1),
            Op::Sub => self.subtract(halves(&args).0, halves(&args).1),
            Op::Shl => self.shift_left(&args),
            Op::Shr | Op::Sar => self.shift_right(op, &args),
            Op::Sign if self.defs.get(&args[0]).is_some_and(|def| def.0 == Op::Sign) => args,
            Op::Sign => {
                let (bits, fill) = (self.bits(args[0]), |n: u8| {
                    (n.cast_signed() >> 7).cast_unsigned()
                });
                self.emit(
                    op,
                    args,
                    &[Bits {
                        min: fill(bits.min),
                        max: fill(bits.max),
                    }],
                )
            }
            Op::Test(cond) => vec![self.test(cond, &args)],
            Op::Load(mem) => {
                let mem = self.address(mem, &mut args);
                match self.table(mem) {
                    Some(&[only]) => vec![only],
                    Some(entries) => {
                        let bits = entries
                            .iter()
                            .map(|&entry| self.bits(entry))
                            .reduce(|a, b| Bits {
                                min: a.min & b.min,
                                max: a.max | b.max,
                            });
                        self.emit(Op::Load(mem), args, &[bits.unwrap_or(UNKNOWN)])
                    }
                    None => self.emit(Op::Load(mem), args, &[UNKNOWN]),
                }
            }
            Op::Store(mem) if args.last() == Some(&Byte::Undef) && !mem.volatile => Vec::new(),
            Op::Store(mem) => {
                let mem = self.address(mem, &mut args);
                self.emit(Op::Store(mem), args, &[])
            }
            Op::Order | Op::Rotate { .. } | Op::Call { .. } | Op::Barrier => {
                self.emit(op, args, &vec![UNKNOWN; results])
            }
        }
    }

    /// The constants that a load may read.
    fn table(&self, mem: Mem) -> Option<&[Byte]> {
        let Some(Loc::Fixed(address)) = mem.base.filter(|_| !mem.volatile) else {
            return None;
        };
        let rest = self.symbols[address.sym?]
            .constant()?
            .get(usize::from(address.offset)..)?;
        (mem.reach == 0 || rest.len() > 1)
            .then(|| &rest[..rest.len().min(usize::from(mem.reach) + 1)])
    }

    fn address(&self, mut mem: Mem, args: &mut Vec<Byte>) -> Mem {
        if mem.base.is_none()
            && let Some(address) = Address::from_bytes(args[1], args[2])
        {
            args.drain(1..3);
            mem.base = Some(Loc::Fixed(address));
        }
        if args[0] == Byte::Undef {
            args[0] = Byte::ZERO;
        }
        if let (Some(Loc::Fixed(address)), Byte::Imm(index)) = (mem.base, args[0]) {
            mem.base = Some(Loc::Fixed(address.plus(index.into())));
            args[0] = Byte::ZERO;
        }
        Mem {
            reach: mem.reach.min(self.bits(args[0]).max),
            ..mem
        }
    }
}
