//! The form in which instructions are chosen: blocks of steps, each of which works on one byte.

use crate::byte::Mem;
use crate::machine::{Flag, Loc, Op};
use crate::symbol::{Byte, Sym};

/// A memory operand, with its index and pointer bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub mem: Mem,
    pub args: [Byte; 3],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Byte(Byte),
    Place(Place),
}

pub const NOTHING: Operand = Operand::Byte(Byte::Undef);

impl Operand {
    pub fn of(mem: Mem, args: &[Byte]) -> Self {
        Self::Place(Place {
            mem,
            args: std::array::from_fn(|i| {
                if i < mem.address_args() {
                    args[i]
                } else {
                    Byte::Undef
                }
            }),
        })
    }

    pub fn slot(slot: u16) -> Self {
        Self::of(Mem::at(Loc::Slot(slot)), &[Byte::ZERO])
    }

    pub fn val(self) -> Option<usize> {
        if let Self::Byte(byte) = self {
            byte.val()
        } else {
            None
        }
    }

    pub fn imm(self) -> Option<u8> {
        if let Self::Byte(byte) = self {
            byte.imm()
        } else {
            None
        }
    }

    pub fn place(self) -> Option<Place> {
        if let Self::Place(place) = self {
            Some(place)
        } else {
            None
        }
    }

    fn address(self) -> [Byte; 3] {
        self.place().map_or([Byte::Undef; 3], |place| place.args)
    }

    fn overlaps(self, other: Self) -> bool {
        self.place()
            .zip(other.place())
            .is_some_and(|(a, b)| a.mem.overlaps(&a.args, b.mem, &b.args))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Move,
    /// And, or, exclusive or.
    Logic(Op),
    /// One byte of an addition or subtraction. The last may leave any carry.
    Sum {
        op: Op,
        first: bool,
        last: bool,
    },
    /// The top byte of a subtraction, with its top bit put right if that overflowed.
    Order,
    Shift(Op),
    /// The top byte of a signed shift to the right.
    ShiftSigned,
    Sign,
    /// Sets the flag that is named, or its inverse.
    Compare(Flag),
    /// 1 if this flag of the carry holds, else 0.
    FromCarry(Flag),
    /// Sets or clears the carry.
    SetCarry(Op),
    /// `args` and `outs` are in A, X and Y.
    Call {
        callee: Sym,
        args: [Byte; 3],
        outs: [Byte; 3],
    },
    Barrier,
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub kind: Kind,
    pub to: Operand,
    pub a: Operand,
    pub b: Operand,
}

impl Step {
    pub fn moving(to: Operand, a: Operand) -> Self {
        Self {
            kind: Kind::Move,
            to,
            a,
            b: NOTHING,
        }
    }

    pub fn uses(&self) -> impl Iterator<Item = usize> {
        let passed = if let Kind::Call { args, .. } = self.kind {
            args
        } else {
            [Byte::Undef; 3]
        };
        let addresses = [
            self.to.address(),
            self.a.address(),
            self.b.address(),
            passed,
        ];
        addresses
            .into_iter()
            .flatten()
            .filter_map(Byte::val)
            .chain(self.a.val())
            .chain(self.b.val())
    }

    pub fn defs(&self) -> impl Iterator<Item = usize> {
        let returned = if let Kind::Call { outs, .. } = self.kind {
            outs
        } else {
            [Byte::Undef; 3]
        };
        returned
            .into_iter()
            .filter_map(Byte::val)
            .chain(self.to.val())
    }

    /// Whether an access to `place` must stay on its side of this step.
    pub fn blocks(&self, place: Operand, writing: bool) -> bool {
        let reads_matter = writing || place.place().is_some_and(|place| place.mem.volatile);
        matches!(self.kind, Kind::Call { .. } | Kind::Barrier)
            || self.to.overlaps(place)
            || reads_matter && (self.a.overlaps(place) || self.b.overlaps(place))
    }
}

#[derive(Clone, Debug)]
pub enum End {
    Jump(Vec<Byte>),
    Branch(Flag),
    /// The index, the first case, and the position of each case's target.
    Table(Byte, u8, Vec<usize>),
    /// What goes in A, X and Y.
    Return([Byte; 3]),
    Trap,
    Unreachable,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub params: Vec<u32>,
    pub steps: Vec<Step>,
    pub end: End,
    pub targets: Vec<usize>,
    pub rare: bool,
    /// The cost of a cycle here.
    pub weight: u32,
}

impl Block {
    pub fn end_uses(&self) -> impl Iterator<Item = usize> {
        let bytes = match &self.end {
            End::Jump(args) => &args[..],
            End::Table(index, ..) => std::slice::from_ref(index),
            End::Return(regs) => regs,
            _ => &[],
        };
        bytes.iter().filter_map(|byte| byte.val())
    }
}
