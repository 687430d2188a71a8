//! The byte IR: SSA in which every value is one byte, and a carry lives inside one instruction.

pub mod carry;
pub mod characters;
pub mod dead;
pub mod expand;
pub mod flow;
pub mod fold;
pub mod loops;
pub mod motion;
pub mod repeats;
pub mod rotations;
pub mod schedule;
pub mod sides;
pub mod steps;
pub mod tails;
mod thread;

use crate::graph::Graph;
use crate::machine::Loc;
use crate::symbol::{Byte, Sym};
use crate::tempo::{self, Tempo};

/// Where a load or store goes. Its first arguments are an index and, without a base, a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mem {
    pub base: Option<Loc>,
    /// The largest index.
    pub reach: u8,
    pub volatile: bool,
}

impl Mem {
    pub fn at(loc: Loc) -> Self {
        Self {
            base: Some(loc),
            reach: 0,
            volatile: false,
        }
    }

    pub fn address_args(self) -> usize {
        if self.base.is_some() { 1 } else { 3 }
    }

    /// Whether two accesses, with these address arguments, may touch one byte.
    pub fn overlaps(self, args: &[Byte], other: Self, other_args: &[Byte]) -> bool {
        match (self.base, other.base) {
            _ if self.volatile && other.volatile => true,
            (Some(Loc::Fixed(a)), Some(Loc::Fixed(b))) => match (a.sym, b.sym) {
                (x, y) if x != y => x.is_none() || y.is_none(),
                _ if args[0] == other_args[0] => a == b,
                _ => {
                    b.offset.wrapping_sub(a.offset) <= self.reach.into()
                        || a.offset.wrapping_sub(b.offset) <= other.reach.into()
                }
            },
            (None, None) => {
                args[1..3] != other_args[1..3]
                    || args[0]
                        .imm()
                        .zip(other_args[0].imm())
                        .is_none_or(|(a, b)| a == b)
            }
            (None, Some(Loc::Fixed(_))) | (Some(Loc::Fixed(_)), None) => true,
            (a, b) => a == b,
        }
    }
}

/// An unsigned comparison of the first half of the arguments with the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cond {
    Eq,
    Ne,
    Less,
    AtLeast,
}

impl Cond {
    pub fn inverse(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Less => Self::AtLeast,
            Self::AtLeast => Self::Less,
        }
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }
}

/// Of a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    Top,
    Bottom,
}

/// Numbers of several bytes are written low byte first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Copy,
    And,
    Or,
    Xor,
    Add,
    Sub,
    /// Shifts a number by one bit.
    Shl,
    Shr,
    Sar,
    /// Shifts the second byte, and fills its end `to` with the bit at end `from` of the first.
    Rotate {
        from: End,
        to: End,
    },
    /// $FF if the top bit is set, else 0.
    Sign,
    /// A byte whose top bit is set if the first of two signed numbers, of two bytes or more, is less.
    Order,
    /// 1 if the comparison holds, else 0.
    Test(Cond),
    Load(Mem),
    /// The last argument is the value.
    Store(Mem),
    /// A pure call neither reads nor writes the program's memory.
    Call {
        callee: Sym,
        pure: bool,
    },
    Barrier,
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    pub outs: Vec<u32>,
    pub args: Vec<Byte>,
}

impl Inst {
    /// Whether it must run, in order, even if its results are not used.
    pub fn has_effect(&self) -> bool {
        matches!(
            self.op,
            Op::Store(_)
                | Op::Barrier
                | Op::Call { pure: false, .. }
                | Op::Load(Mem { volatile: true, .. })
        )
    }

    /// Whether running `self` may change what `load` reads.
    pub fn disturbs(&self, load: &Self) -> bool {
        match (self.op, load.op) {
            (Op::Store(written), Op::Load(read)) => written.overlaps(&self.args, read, &load.args),
            (_, Op::Load(_)) => self.has_effect(),
            _ => false,
        }
    }
}

/// Only a jump may lead to a block that has several predecessors.
#[derive(Clone, Debug, PartialEq)]
pub enum Flow {
    /// The arguments become the target's parameters.
    Jump,
    /// To the first target if the comparison holds, else to the second.
    Branch(Cond),
    /// Each case names a target by position; the rest go to the first.
    Switch(Vec<(u8, usize)>),
    Return,
    Trap,
    Unreachable,
}

#[derive(Clone, Debug)]
pub struct Exit {
    pub flow: Flow,
    pub args: Vec<Byte>,
    pub targets: Vec<usize>,
}

impl Exit {
    pub fn jump(target: usize, args: Vec<Byte>) -> Self {
        Self {
            flow: Flow::Jump,
            args,
            targets: vec![target],
        }
    }

    pub fn branch(cond: Cond, a: &[Byte], b: &[Byte], yes: usize, no: usize) -> Self {
        Self {
            flow: Flow::Branch(cond),
            args: [a, b].concat(),
            targets: vec![yes, no],
        }
    }

    pub fn end(flow: Flow, args: Vec<Byte>) -> Self {
        Self {
            flow,
            args,
            targets: Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub params: Vec<u32>,
    pub insts: Vec<Inst>,
    pub exit: Exit,
    /// The branch that leads here is seldom taken.
    pub rare: bool,
}

impl Default for Block {
    fn default() -> Self {
        Self {
            params: Vec::new(),
            insts: Vec::new(),
            exit: Exit::end(Flow::Unreachable, Vec::new()),
            rare: false,
        }
    }
}

impl Block {
    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Byte> {
        self.insts
            .iter_mut()
            .flat_map(|inst| &mut inst.args)
            .chain(&mut self.exit.args)
    }

    pub fn operands(&self) -> impl Iterator<Item = Byte> {
        self.insts
            .iter()
            .flat_map(|inst| &inst.args)
            .chain(&self.exit.args)
            .copied()
    }
}

/// The parameters of block 0 are the function's.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub blocks: Vec<Block>,
    pub values: u32,
    /// How many bytes it returns.
    pub results: usize,
    pub tempo: Tempo,
}

impl Function {
    pub fn graph(&self) -> Graph {
        Graph::new(
            self.blocks
                .iter()
                .map(|block| block.exit.targets.clone())
                .collect(),
        )
    }

    pub fn frequencies(&self, graph: &Graph) -> Vec<f32> {
        tempo::frequencies(
            graph,
            self.tempo,
            |block| match &self.blocks[block] {
                block if matches!(block.exit.flow, Flow::Trap | Flow::Unreachable) => tempo::NEVER,
                block if block.rare => tempo::RARE,
                _ => 1.0,
            },
            |_| None,
        )
    }

    pub fn fresh(&mut self, count: usize) -> Vec<u32> {
        self.values += count as u32;
        (self.values - count as u32..self.values).collect()
    }

    pub fn add_block(&mut self, exit: Exit) -> usize {
        self.blocks.push(Block {
            exit,
            ..Block::default()
        });
        self.blocks.len() - 1
    }

    /// Appends an instruction to a block and returns its results.
    pub fn push(&mut self, block: usize, op: Op, args: Vec<Byte>, results: usize) -> Vec<Byte> {
        let outs = self.fresh(results);
        let bytes = as_bytes(&outs);
        self.blocks[block].insts.push(Inst { op, outs, args });
        bytes
    }

    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.values as usize];
        self.blocks
            .iter()
            .flat_map(Block::operands)
            .filter_map(Byte::val)
            .for_each(|v| counts[v] += 1);
        counts
    }

    /// Rewrites every use of each value that has a replacement.
    pub fn replace(&mut self, replacements: &[Option<Byte>]) {
        for arg in self.blocks.iter_mut().flat_map(Block::operands_mut) {
            *arg = resolve(replacements, *arg);
        }
    }

    /// The block that defines each value.
    pub fn def_blocks(&self) -> Vec<usize> {
        let mut blocks = vec![0; self.values as usize];
        for (b, block) in self.blocks.iter().enumerate() {
            block
                .params
                .iter()
                .chain(block.insts.iter().flat_map(|inst| &inst.outs))
                .for_each(|&v| blocks[v as usize] = b);
        }
        blocks
    }
}

pub fn resolve(replacements: &[Option<Byte>], mut byte: Byte) -> Byte {
    while let Some(new) = byte
        .val()
        .and_then(|v| replacements.get(v).copied().flatten())
    {
        byte = new;
    }
    byte
}

pub fn as_bytes(values: &[u32]) -> Vec<Byte> {
    values.iter().map(|&v| Byte::Val(v)).collect()
}

/// The two operands of an addition or comparison.
pub fn halves(args: &[Byte]) -> (&[Byte], &[Byte]) {
    args.split_at(args.len() / 2)
}
