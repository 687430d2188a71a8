//! The machine IR: 6502 instructions in basic blocks.

pub mod copies;
pub mod facts;
pub mod frame_stack;
pub mod frames;
pub mod hoist;
mod idioms;
pub mod layout;
pub mod live;
pub mod merge;
pub mod order;
pub mod outline;
pub mod peephole;
pub mod sink;
pub mod stack;
pub mod text;

use crate::bits::BitSet;
use crate::graph::Graph;
use crate::symbol::{Address, Byte, Sym, Symbols};
use crate::tempo::{self, Tempo};
use std::collections::{BTreeMap, BTreeSet};

/// A routine that writes to more places is taken to write anywhere.
const MOST_WRITES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Reg {
    A,
    X,
    Y,
}

pub const REGS: [Reg; 3] = [Reg::A, Reg::X, Reg::Y];

/// Sets of registers and flags are masks of [`Reg::bit`] and these.
pub const NZ: u8 = 8;
pub const CARRY: u8 = 16;
pub const ALL_REGS: u8 = 7;

/// The cost of a byte of code, where a cycle costs the weight of its block.
pub const BYTE_COST: u32 = 16;

impl Reg {
    pub fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// One byte of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Loc {
    /// A variable that has no slot yet.
    Var(u32),
    /// A byte of the pool that all frames share. The first ones are in zero page.
    Slot(u16),
    Fixed(Address),
}

impl Loc {
    pub fn next(self) -> Self {
        match self {
            Self::Var(var) => Self::Var(var + 1),
            Self::Slot(slot) => Self::Slot(slot + 1),
            Self::Fixed(address) => Self::Fixed(address.plus(1)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Arg {
    None,
    Imm(Byte),
    Mem(Loc),
    Indexed(Loc, Reg),
    /// `(pointer),Y`
    Indirect(Loc),
}

impl Arg {
    pub fn imm(n: u8) -> Self {
        Self::Imm(Byte::Imm(n))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Op {
    Load(Reg),
    Store(Reg),
    /// From, to.
    Transfer(Reg, Reg),
    Compare(Reg),
    Adc,
    Sbc,
    And,
    Ora,
    Eor,
    /// Shifts work on A when they have no argument.
    Asl,
    Rol,
    Lsr,
    Ror,
    Inc,
    Dec,
    IncReg(Reg),
    DecReg(Reg),
    Clc,
    Sec,
    Call(Sym),
    /// `PHA` and `PLA`. Only `stack` and `reentry` make them, after the other machine passes.
    Push,
    Pull,
}

/// What a branch can test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Flag {
    Eq,
    Ne,
    Mi,
    Pl,
    Cs,
    Cc,
    /// Only ever tested straight after a sum, so it is tracked with the carry.
    Vs,
    Vc,
}

pub const FLAGS: [Flag; 8] = [
    Flag::Eq,
    Flag::Ne,
    Flag::Mi,
    Flag::Pl,
    Flag::Cs,
    Flag::Cc,
    Flag::Vs,
    Flag::Vc,
];

impl Flag {
    pub fn inverse(self) -> Self {
        FLAGS[self as usize ^ 1]
    }

    pub fn reads(self) -> u8 {
        if matches!(self, Self::Cs | Self::Cc | Self::Vs | Self::Vc) {
            CARRY
        } else {
            NZ
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Inst {
    pub op: Op,
    pub arg: Arg,
    /// If set, a branch skips the instruction unless this holds.
    pub guard: Option<Flag>,
    pub volatile: bool,
}

impl Inst {
    pub fn new(op: Op, arg: Arg) -> Self {
        Self {
            op,
            arg,
            guard: None,
            volatile: false,
        }
    }

    pub fn implied(op: Op) -> Self {
        Self::new(op, Arg::None)
    }

    /// Whether the 6502 has this instruction.
    pub fn exists(self) -> bool {
        use Op::*;
        let through_a = matches!(
            self.op,
            Load(Reg::A) | Store(Reg::A) | Compare(Reg::A) | Adc | Sbc | And | Ora | Eor
        );
        match (self.op, self.arg) {
            (_, Arg::Indexed(_, Reg::A)) | (Store(_), Arg::Imm(_)) => false,
            (_, arg) if through_a => arg != Arg::None,
            (Load(_) | Store(_) | Compare(_), arg @ (Arg::None | Arg::Imm(_) | Arg::Mem(_))) => {
                arg != Arg::None
            }
            (Load(reg), Arg::Indexed(_, index)) => reg != index,
            (Asl | Rol | Lsr | Ror | Inc | Dec, Arg::Mem(_) | Arg::Indexed(_, Reg::X)) => true,
            (Inc | Dec, _) => false,
            (Transfer(from, to), arg) => arg == Arg::None && (from == Reg::A) != (to == Reg::A),
            (_, arg) => arg == Arg::None,
        }
    }

    pub fn writes_memory(self) -> bool {
        matches!(self.op, Op::Store(_) | Op::Inc | Op::Dec)
            || matches!(self.op, Op::Asl | Op::Rol | Op::Lsr | Op::Ror) && self.arg != Arg::None
    }

    pub fn callee(self) -> Option<Sym> {
        if let Op::Call(callee) = self.op {
            Some(callee)
        } else {
            None
        }
    }

    /// The routine to jump to, if a return follows.
    pub fn tail_callee(self) -> Option<Sym> {
        self.callee().filter(|_| self.guard.is_none())
    }

    /// How many bytes it adds to the stack.
    pub fn pushes(self) -> i32 {
        i32::from(self.op == Op::Push) - i32::from(self.op == Op::Pull)
    }

    pub fn loc_mut(&mut self) -> Option<&mut Loc> {
        match &mut self.arg {
            Arg::Mem(loc) | Arg::Indexed(loc, _) | Arg::Indirect(loc) => Some(loc),
            Arg::None | Arg::Imm(_) => None,
        }
    }

    /// The symbol that it names.
    pub fn sym(mut self) -> Option<Sym> {
        match (self.arg, self.loc_mut().copied()) {
            (Arg::Imm(byte), _) => byte.sym(),
            (_, Some(Loc::Fixed(address))) => address.sym,
            _ => self.callee(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exit {
    Jump(usize),
    Branch(Flag, usize, usize),
    /// Goes to entry `register - first`. Changes A, N and Z.
    Table {
        index: Reg,
        first: u8,
        targets: Vec<usize>,
    },
    Return,
    /// Jumps through the pointer in a slot, or to a fixed address.
    Dispatch(Loc),
    Trap,
    Unreachable,
}

impl Exit {
    pub fn targets_mut(&mut self) -> Vec<&mut usize> {
        match self {
            Self::Jump(to) => vec![to],
            Self::Branch(_, yes, no) => vec![yes, no],
            Self::Table { targets, .. } => targets.iter_mut().collect(),
            _ => Vec::new(),
        }
    }

    pub fn targets(&self) -> Vec<usize> {
        self.clone()
            .targets_mut()
            .into_iter()
            .map(|target| *target)
            .collect()
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub insts: Vec<Inst>,
    pub exit: Exit,
    /// A flag that is certain at the end, so that a branch can do the work of a jump.
    pub certain: Option<Flag>,
    /// The branch that leads here is seldom taken.
    pub rare: bool,
}

impl Block {
    pub fn new(insts: Vec<Inst>, exit: Exit) -> Self {
        Self {
            insts,
            exit,
            certain: None,
            rare: false,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Code {
    pub blocks: Vec<Block>,
    pub tempo: Tempo,
}

impl Code {
    pub fn new(blocks: Vec<Block>) -> Self {
        Self {
            blocks,
            tempo: Tempo::Small,
        }
    }

    pub fn frequencies(&self, graph: &Graph) -> Vec<f32> {
        tempo::frequencies(
            graph,
            self.tempo,
            |block| match &self.blocks[block] {
                block if matches!(block.exit, Exit::Trap | Exit::Unreachable) => tempo::NEVER,
                block if block.rare => tempo::RARE,
                _ => 1.0,
            },
            |_| None,
        )
    }

    pub fn graph(&self) -> Graph {
        Graph::new(
            self.blocks
                .iter()
                .map(|block| block.exit.targets())
                .collect(),
        )
    }

    /// The function that it stands for, if it is a dispatcher with a fixed callee.
    pub fn forwards_to(&self) -> Option<Sym> {
        match self.blocks.first()?.exit {
            Exit::Dispatch(Loc::Fixed(address)) => address.sym,
            _ => None,
        }
    }

    pub fn insts(&self) -> impl Iterator<Item = Inst> {
        self.blocks.iter().flat_map(|block| &block.insts).copied()
    }

    pub fn add(&mut self, block: Block) -> usize {
        self.blocks.push(block);
        self.blocks.len() - 1
    }
}

/// Where one byte of an argument or result travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carrier {
    Reg(Reg),
    Slot(u16),
    /// A result that is 0 or 1.
    Carry,
    Unused,
}

/// The C convention: A, X, Y, then `mos_args`.
pub fn c_carriers(count: usize) -> Vec<Carrier> {
    REGS.map(Carrier::Reg)
        .into_iter()
        .chain((0..).map(Carrier::Slot))
        .take(count)
        .collect()
}

/// All that a caller knows of a routine.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub params: Vec<Carrier>,
    pub results: Vec<Carrier>,
    /// The registers and slots that it or its callees may change.
    pub regs: u8,
    pub slots: BitSet,
    /// All the other memory that it may write, if that is known and is not much.
    pub writes: Option<BTreeSet<Arg>>,
    /// The register whose value N and Z describe when it returns.
    pub flags_from: Option<Reg>,
}

impl Summary {
    /// Adds what a callee changes.
    pub fn include(&mut self, callee: &Self) {
        self.regs |= callee.regs;
        self.slots.union(&callee.slots);
        let both = self.writes.as_ref().zip(callee.writes.as_ref());
        self.writes = both
            .map(|(own, more)| own | more)
            .filter(|all| all.len() <= MOST_WRITES);
    }
}

/// What every machine pass needs to know of the rest of the program.
pub struct Target {
    pub symbols: Symbols,
    pub summaries: BTreeMap<Sym, Summary>,
    /// How many slots are in zero page.
    pub zero_page: u16,
}

impl Target {
    /// Whether the one-byte address form is used.
    pub fn is_short(&self, inst: Inst) -> bool {
        let in_zero_page = |loc| match loc {
            Loc::Var(_) => true,
            Loc::Slot(slot) => slot < self.zero_page,
            Loc::Fixed(Address { sym: None, offset }) => {
                offset < 256 && matches!(inst.arg, Arg::Mem(_))
            }
            Loc::Fixed(Address {
                sym: Some(sym),
                offset,
            }) => self.symbols[sym].zero_page && self.symbols[sym].size() > Some(offset.into()),
        };
        match inst.arg {
            Arg::Indexed(_, Reg::Y) if inst.op != Op::Load(Reg::X) => false,
            Arg::Mem(loc) | Arg::Indexed(loc, _) => in_zero_page(loc),
            _ => true,
        }
    }

    pub fn size(&self, inst: Inst) -> u32 {
        let own = match (inst.op, inst.arg) {
            (Op::Call(_), _) => 3,
            (_, Arg::None) => 1,
            _ => 3 - u32::from(self.is_short(inst)),
        };
        own + if inst.guard.is_some() { 2 } else { 0 }
    }

    pub fn size_of(&self, insts: &[Inst]) -> u32 {
        insts.iter().map(|&inst| self.size(inst)).sum()
    }

    /// Its bytes and its cycles together, in a block of this weight.
    pub fn cost(&self, inst: Inst, weight: u32) -> u32 {
        self.size(inst) * BYTE_COST + self.cycles(inst) * weight
    }

    /// About how long it takes.
    pub fn cycles(&self, inst: Inst) -> u32 {
        let modifies = inst.writes_memory() && !matches!(inst.op, Op::Store(_));
        let access = match inst.arg {
            _ if inst.guard.is_some() => return 3,
            Arg::None if inst.pushes() != 0 => 3 + u32::from(inst.op == Op::Pull),
            Arg::None | Arg::Imm(_) => 2,
            Arg::Mem(_) => 4 - u32::from(self.is_short(inst)),
            Arg::Indexed(..) => 4,
            Arg::Indirect(_) => 5,
        };
        access + if modifies { 2 } else { 0 }
    }
}
