//! The wide IR: LLVM's instructions with types reduced to a number of bits.
//!
//! A pointer is 16 bits and a struct is its bytes end to end.

mod affine;
mod arguments;
mod blank;
mod cancel;
mod cells;
mod checks;
mod checksums;
mod choices;
mod conditions;
mod contents;
mod equalities;
mod fields;
mod fills;
mod folds;
mod followers;
mod halving;
mod inclusive;
mod indexes;
mod induction;
mod inline;
pub mod interval;
mod late_stores;
mod linear;
mod lockstep;
mod loops;
mod moves;
mod offsets;
mod parts;
pub mod passes;
mod pieces;
mod planes;
mod pointers;
mod quotients;
pub mod ranges;
mod records;
mod returns;
mod short;
pub mod simplify;
mod speeds;
mod statics;
mod survey;
pub mod temporaries;
mod thread;
mod turns;
mod twins;
mod unroll;
mod versions;

use crate::graph::Graph;
use crate::symbol::{Address, Byte, Sym, Symbols};
use crate::tempo::{self, Tempo};
use interval::Interval;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone)]
pub struct Module {
    pub symbols: Symbols,
    pub functions: BTreeMap<Sym, Function>,
}

impl Module {
    pub fn function(&mut self, sym: Sym) -> &mut Function {
        self.functions.get_mut(&sym).expect("the module defines it")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    /// The result of an instruction.
    Reg(usize),
    Int(u128),
    /// Always has a symbol.
    Addr(Address),
    Undef,
}

impl Value {
    pub fn of(sym: Sym) -> Self {
        Self::Addr(Address::of(sym))
    }

    pub fn address(self) -> Option<Address> {
        match self {
            Self::Addr(address) => Some(address),
            Self::Int(n) => Some(Address::absolute(n as u16)),
            _ => None,
        }
    }
}

impl From<Address> for Value {
    fn from(address: Address) -> Self {
        if address.sym.is_some() {
            Self::Addr(address)
        } else {
            Self::Int(address.offset.into())
        }
    }
}

/// A comparison. "Greater" is written by swapping the operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pred {
    Eq,
    Ne,
    Less { signed: bool },
    AtLeast { signed: bool },
}

impl Pred {
    pub fn inverse(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Less { signed } => Self::AtLeast { signed },
            Self::AtLeast { signed } => Self::Less { signed },
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Param,
    /// A constant struct or array.
    Bytes(Vec<Byte>),
    Add,
    Sub,
    Mul,
    Div {
        signed: bool,
    },
    Rem {
        signed: bool,
    },
    And,
    Or,
    Xor,
    Shl,
    Shr {
        signed: bool,
    },
    Cmp(Pred),
    /// Truncates, zero-extends or copies.
    Resize,
    SignExtend,
    Freeze,
    Select,
    /// The block from which each argument comes.
    Phi(Vec<usize>),
    /// The field at this byte offset.
    Extract(usize),
    /// Replaces the field at this byte offset.
    Insert(usize),
    Load {
        volatile: bool,
    },
    /// The arguments are the address and the value.
    Store {
        volatile: bool,
    },
    /// The first argument is the callee. `signature` tells which functions a pointer may name.
    Call {
        signature: String,
        widths: Vec<u32>,
    },
    /// An `llvm.*` function, named without its type suffixes.
    Intrinsic(String),
    /// May read and write any memory, as `black_box` does.
    Barrier,
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    pub args: Vec<Value>,
    /// The width of the result.
    pub bits: u32,
    /// The width of the operands, where it can differ.
    pub arg_bits: u32,
    /// Neither wraps as an unsigned number nor, for a resize, a division or a shift to the right, loses set bits.
    pub no_wrap: bool,
    /// Pointer arithmetic that stays in the object of its first argument.
    pub in_bounds: bool,
    /// An `or` that is also an addition.
    pub disjoint: bool,
    /// What LLVM promises of the result.
    pub range: Option<Interval>,
}

impl Inst {
    pub fn new(op: Op, args: Vec<Value>, bits: u32) -> Self {
        Self {
            op,
            args,
            bits,
            arg_bits: bits,
            no_wrap: false,
            in_bounds: false,
            disjoint: false,
            range: None,
        }
    }

    pub fn load(address: Value, bits: u32) -> Self {
        Self::new(Op::Load { volatile: false }, vec![address], bits)
    }

    pub fn store(address: Value, value: Value, bits: u32) -> Self {
        Self {
            arg_bits: bits,
            ..Self::new(Op::Store { volatile: false }, vec![address, value], 0)
        }
    }

    pub fn compares_memory(&self) -> bool {
        matches!(&self.op, Op::Intrinsic(name) if name == "memcmp" || name == "bcmp")
    }

    pub fn adds(&self) -> bool {
        self.op == Op::Add || self.disjoint
    }

    /// The function that it calls, if that is fixed.
    pub fn callee(&self) -> Option<Sym> {
        let Op::Call { .. } = self.op else {
            return None;
        };
        self.args[0].address()?.sym
    }

    /// The arguments of a phi, each with the block that it comes from.
    pub fn inputs(&self) -> Vec<(usize, Value)> {
        let Op::Phi(from) = &self.op else {
            return Vec::new();
        };
        from.iter()
            .copied()
            .zip(self.args.iter().copied())
            .collect()
    }

    pub fn set_inputs(&mut self, inputs: Vec<(usize, Value)>) {
        let (from, args) = inputs.into_iter().unzip();
        (self.op, self.args) = (Op::Phi(from), args);
    }
}

#[derive(Clone, Debug)]
pub enum Exit {
    Jump(usize),
    Branch(Value, usize, usize),
    Switch {
        value: Value,
        bits: u32,
        default: usize,
        cases: Vec<(u128, usize)>,
    },
    Return(Option<Value>),
    Unreachable,
}

impl Exit {
    pub fn value(&self) -> Option<Value> {
        match *self {
            Self::Branch(value, ..) | Self::Switch { value, .. } | Self::Return(Some(value)) => {
                Some(value)
            }
            _ => None,
        }
    }

    pub fn value_mut(&mut self) -> Option<&mut Value> {
        match self {
            Self::Branch(value, ..) | Self::Switch { value, .. } | Self::Return(Some(value)) => {
                Some(value)
            }
            _ => None,
        }
    }

    pub fn targets_mut(&mut self) -> Vec<&mut usize> {
        match self {
            Self::Jump(to) => vec![to],
            Self::Branch(_, yes, no) => vec![yes, no],
            Self::Switch { default, cases, .. } => cases
                .iter_mut()
                .map(|case| &mut case.1)
                .chain([default])
                .collect(),
            Self::Return(_) | Self::Unreachable => Vec::new(),
        }
    }

    pub fn successors(&self) -> Vec<usize> {
        match self {
            Self::Jump(to) => vec![*to],
            Self::Branch(_, yes, no) => vec![*yes, *no],
            Self::Switch { default, cases, .. } => {
                cases.iter().map(|case| case.1).chain([*default]).collect()
            }
            Self::Return(_) | Self::Unreachable => Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub insts: Vec<usize>,
    pub exit: Exit,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// The parameters come first.
    pub insts: Vec<Inst>,
    pub params: usize,
    pub blocks: Vec<Block>,
    /// The blocks that rustc says are seldom gone to, as it does after `cold_path()`.
    pub rare: BTreeSet<usize>,
    pub result_bits: u32,
    pub signature: String,
    /// How many instructions LLVM wrote.
    pub ir_count: usize,
    /// Marked `#[cold]`.
    pub cold: bool,
    /// Marked `#[hot]`.
    pub hot: bool,
    pub never_inline: bool,
    /// If its first parameter points to where its result goes, the size of that.
    pub result_place: Option<u16>,
    /// The interval of each field of its result, by offset and width.
    pub result_fields: BTreeMap<(usize, u32), Interval>,
    pub tempo: Tempo,
    /// Its `alloca`s.
    pub locals: Vec<Sym>,
}

impl Function {
    pub fn graph(&self) -> Graph {
        Graph::new(
            self.blocks
                .iter()
                .map(|block| block.exit.successors())
                .collect(),
        )
    }

    pub fn frequencies(&self, graph: &Graph) -> Vec<f32> {
        tempo::frequencies(
            graph,
            self.tempo,
            |block| match self.blocks[block].exit {
                Exit::Unreachable => tempo::NEVER,
                _ if self.rare.contains(&block) => tempo::RARE,
                _ => 1.0,
            },
            |l| self.turns(l),
        )
    }

    /// The instruction that computes a value.
    pub fn def(&self, value: Value) -> Option<&Inst> {
        if let Value::Reg(reg) = value {
            Some(&self.insts[reg])
        } else {
            None
        }
    }

    /// Adds an instruction that is in no block yet.
    pub fn add(&mut self, inst: Inst) -> usize {
        self.insts.push(inst);
        self.insts.len() - 1
    }

    pub fn append(&mut self, block: usize, inst: Inst) -> Value {
        let reg = self.add(inst);
        self.blocks[block].insts.push(reg);
        Value::Reg(reg)
    }

    pub fn insert_before(&mut self, anchor: usize, inst: Inst) -> Value {
        let reg = self.add(inst);
        for block in &mut self.blocks {
            if let Some(at) = block.insts.iter().position(|&other| other == anchor) {
                block.insts.insert(at, reg);
            }
        }
        Value::Reg(reg)
    }

    /// The symbol from whose address a pointer is reached by additions.
    pub fn object(&self, pointer: Value) -> Option<Sym> {
        match self.def(pointer) {
            Some(inst) => self.object(*inst.args.first().filter(|_| inst.op == Op::Add)?),
            None => pointer.address()?.sym,
        }
    }

    pub fn for_each_operand(&mut self, mut visit: impl FnMut(&mut Value)) {
        for block in &mut self.blocks {
            for &reg in &block.insts {
                self.insts[reg].args.iter_mut().for_each(&mut visit);
            }
            block.exit.value_mut().map(&mut visit);
        }
    }

    pub fn operands(&self) -> impl Iterator<Item = Value> {
        let exits = self.blocks.iter().filter_map(|block| block.exit.value());
        self.placed()
            .flat_map(|(_, inst)| &inst.args)
            .copied()
            .chain(exits)
    }

    /// The symbols whose addresses it holds.
    pub fn named(&self) -> impl Iterator<Item = Sym> {
        self.operands().filter_map(|value| value.address()?.sym)
    }

    pub fn replace(&mut self, reg: usize, new: Value) {
        self.for_each_operand(|value| {
            if *value == Value::Reg(reg) {
                *value = new;
            }
        });
    }

    pub fn use_counts(&self) -> Vec<u32> {
        let mut uses = vec![0; self.insts.len()];
        for value in self.operands() {
            if let Value::Reg(reg) = value {
                uses[reg] += 1;
            }
        }
        uses
    }

    /// `None` for a parameter.
    pub fn block_of(&self, reg: usize) -> Option<usize> {
        self.blocks
            .iter()
            .position(|block| block.insts.contains(&reg))
    }

    pub fn placed_regs(&self) -> impl Iterator<Item = usize> {
        self.blocks.iter().flat_map(|block| &block.insts).copied()
    }

    /// The number of each instruction, after that of its block.
    pub fn placed_in_blocks(&self) -> impl Iterator<Item = (usize, usize)> {
        let blocks = self.blocks.iter().enumerate();
        blocks.flat_map(|(b, block)| block.insts.iter().map(move |&reg| (b, reg)))
    }

    /// Each instruction with its block.
    pub fn placed(&self) -> impl Iterator<Item = (usize, &Inst)> {
        self.placed_in_blocks()
            .map(|(b, reg)| (b, &self.insts[reg]))
    }
}

/// The low `bits` bits set.
pub fn mask(bits: u32) -> u128 {
    1u128.checked_shl(bits).map_or(u128::MAX, |limit| limit - 1)
}

pub fn byte_count(bits: u32) -> usize {
    bits.div_ceil(8) as usize
}
