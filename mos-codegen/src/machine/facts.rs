//! What is known of registers, flags and memory at each point.

use super::live::effects;
use super::{Arg, CARRY, Code, Exit, FLAGS, Flag, Inst, Loc, NZ, Op, REGS, Reg, Target};
use crate::symbol::Byte;

/// Older facts are forgotten beyond this many, to keep the analysis quick.
const CAPACITY: usize = 32;

/// Something that holds a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Reg(Reg),
    Operand(Arg),
    /// The byte that N and Z describe.
    Flags,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    /// Holders with the same number hold the same byte.
    classes: Vec<(Holder, u32)>,
    /// A bit for each [`Flag`] that holds.
    flags: u8,
    /// For each register, the least by which it falls short of 255.
    room: [u8; 3],
    /// The comparison that the flags still show.
    pub compared: Option<Inst>,
}

impl Facts {
    fn class(&self, holder: Holder) -> Option<u32> {
        self.classes
            .iter()
            .find(|entry| entry.0 == holder)
            .map(|entry| entry.1)
    }

    pub fn same(&self, a: Holder, b: Holder) -> bool {
        a == b
            || self
                .class(a)
                .is_some_and(|class| self.class(b) == Some(class))
    }

    pub fn constant(&self, holder: Holder) -> Option<Byte> {
        let immediate = |holder| {
            if let Holder::Operand(Arg::Imm(byte)) = holder {
                Some(byte)
            } else {
                None
            }
        };
        immediate(holder).or_else(|| {
            let class = self.class(holder)?;
            self.classes
                .iter()
                .filter(|entry| entry.1 == class)
                .find_map(|entry| immediate(entry.0))
        })
    }

    /// The other operands that hold the same byte.
    pub fn equals(&self, arg: Arg) -> impl Iterator<Item = Arg> {
        let class = self.class(Holder::Operand(arg));
        self.classes.iter().filter_map(move |entry| match entry.0 {
            Holder::Operand(other) if other != arg && Some(entry.1) == class => Some(other),
            _ => None,
        })
    }

    /// The register that has held the same byte as `reg` for longest.
    pub fn eldest(&self, reg: Reg) -> Reg {
        let class = self.class(Holder::Reg(reg));
        let found = self.classes.iter().find_map(|entry| match entry.0 {
            Holder::Reg(other) if Some(entry.1) == class => Some(other),
            _ => None,
        });
        found.unwrap_or(reg)
    }

    /// The largest byte that something may hold.
    fn most(&self, holder: Holder) -> u8 {
        let bounded = REGS.into_iter().filter(|&reg| self.room[reg as usize] > 0);
        let same = bounded.filter(|&reg| self.same(Holder::Reg(reg), holder));
        let bound = same.map(|reg| !self.room[reg as usize]).min();
        self.number(holder).or(bound).unwrap_or(u8::MAX)
    }

    fn limit(&mut self, holder: Holder, most: u8) {
        for reg in REGS {
            if self.same(Holder::Reg(reg), holder) {
                self.room[reg as usize] = self.room[reg as usize].max(!most);
            }
        }
    }

    /// The largest result that an instruction may leave in a register, counting a carry as 256.
    fn largest_result(&self, inst: Inst) -> Option<u16> {
        let most = |reg| u16::from(self.most(Holder::Reg(reg)));
        let operand = || u16::from(self.most(Holder::Operand(inst.arg)));
        let carry = || u16::from(!self.holds(Flag::Cc));
        Some(match (inst.op, inst.arg) {
            _ if inst.volatile || inst.guard.is_some() => return None,
            (Op::Load(_), _) => operand(),
            (Op::Transfer(from, _), _) => most(from),
            (Op::IncReg(reg), _) => most(reg) + 1,
            (Op::And, _) => most(Reg::A).min(operand()),
            (Op::Ora | Op::Eor, _) => ((most(Reg::A) | operand()) + 1).next_power_of_two() - 1,
            (Op::Adc, _) => most(Reg::A) + operand() + carry(),
            (Op::Asl, Arg::None) => 2 * most(Reg::A),
            (Op::Rol, Arg::None) => 2 * most(Reg::A) + carry(),
            (Op::Lsr, Arg::None) => most(Reg::A) / 2,
            _ => return None,
        })
    }

    pub fn number(&self, holder: Holder) -> Option<u8> {
        self.constant(holder)?.imm()
    }

    pub fn holds(&self, flag: Flag) -> bool {
        let by_value = |n: u8| {
            flag == if n == 0 { Flag::Eq } else { Flag::Ne }
                || flag == if n < 0x80 { Flag::Pl } else { Flag::Mi }
        };
        self.flags & 1 << flag as u8 != 0 || self.number(Holder::Flags).is_some_and(by_value)
    }

    pub fn certain(&self) -> Option<Flag> {
        FLAGS.into_iter().find(|&flag| self.holds(flag))
    }

    fn forget(&mut self, gone: impl Fn(Holder) -> bool) {
        self.classes.retain(|entry| !gone(entry.0));
        self.compared.take_if(|inst| {
            gone(Holder::Operand(inst.arg))
                || matches!(inst.op, Op::Compare(reg) if gone(Holder::Reg(reg)))
        });
    }

    fn equate(&mut self, a: Holder, b: Holder) {
        let fresh = || {
            self.classes
                .iter()
                .map(|entry| entry.1 + 1)
                .max()
                .unwrap_or(0)
        };
        let class = self
            .class(a)
            .or_else(|| self.class(b))
            .unwrap_or_else(fresh);
        for holder in [a, b] {
            match self.class(holder) {
                Some(old) if old == class => {}
                Some(old) => self
                    .classes
                    .iter_mut()
                    .filter(|entry| entry.1 == old)
                    .for_each(|entry| entry.1 = class),
                None => self.classes.push((holder, class)),
            }
        }
        if self.classes.len() > CAPACITY {
            self.classes.remove(0);
        }
    }

    fn set_flag(&mut self, flag: Flag) {
        self.flags |= 1 << flag as u8;
    }

    /// Forgets all about these registers and flags.
    fn clobber(&mut self, mask: u8) {
        self.forget(|holder| match holder {
            Holder::Reg(reg) | Holder::Operand(Arg::Indexed(_, reg)) => mask & reg.bit() != 0,
            Holder::Operand(Arg::Indirect(_)) => mask & Reg::Y.bit() != 0,
            Holder::Flags => mask & NZ != 0,
            Holder::Operand(_) => false,
        });
        FLAGS
            .into_iter()
            .filter(|flag| flag.reads() & mask != 0)
            .for_each(|flag| self.flags &= !(1 << flag as u8));
        self.compared.take_if(|_| mask & (NZ | CARRY) != 0);
        for reg in REGS.into_iter().filter(|reg| mask & reg.bit() != 0) {
            self.room[reg as usize] = 0;
        }
    }

    /// The result of an instruction on known numbers.
    fn computed(&self, inst: Inst) -> Option<u8> {
        let number = |reg| self.number(Holder::Reg(reg));
        let operand = || {
            self.number(Holder::Operand(inst.arg))
                .filter(|_| !inst.volatile)
        };
        Some(match inst.op {
            Op::IncReg(reg) => number(reg)?.wrapping_add(1),
            Op::DecReg(reg) => number(reg)?.wrapping_sub(1),
            Op::Compare(reg) => number(reg)?.wrapping_sub(operand()?),
            Op::And => number(Reg::A)? & operand()?,
            Op::Ora => number(Reg::A)? | operand()?,
            Op::Eor => number(Reg::A)? ^ operand()?,
            _ => return None,
        })
    }

    pub fn step(&mut self, inst: Inst, target: &Target) {
        let (operand, writes) = (Holder::Operand(inst.arg), effects(inst).1);
        let computed = self.computed(inst).map(|n| Holder::Operand(Arg::imm(n)));
        let at_least = match inst.op {
            Op::Compare(reg) if !inst.volatile => self
                .number(Holder::Reg(reg))
                .zip(self.number(operand))
                .map(|(a, b)| a >= b),
            _ => None,
        };
        let largest = self.largest_result(inst).and_then(|n| u8::try_from(n).ok());
        let drops_zero =
            inst.op == Op::Ror && inst.arg == Arg::None && self.most(Holder::Reg(Reg::A)) == 0;
        self.clobber(writes);
        if inst.writes_memory() {
            self.forget(
                |holder| matches!(holder, Holder::Operand(read) if may_change(inst.arg, read)),
            );
        }
        if inst.guard.is_some() || inst.volatile && inst.writes_memory() {
            return;
        }
        let result = REGS
            .into_iter()
            .find(|reg| writes & reg.bit() != 0)
            .map(Holder::Reg);
        if let Some((Holder::Reg(reg), largest)) = result.zip(largest) {
            self.room[reg as usize] = !largest;
            if largest < 0x80 {
                self.set_flag(Flag::Pl);
            }
        }
        if drops_zero || largest.is_some() && matches!(inst.op, Op::Adc | Op::Asl | Op::Rol) {
            self.set_flag(Flag::Cc);
        }
        match inst.op {
            Op::Load(reg) | Op::Store(reg) if !inst.volatile => {
                self.equate(operand, Holder::Reg(reg))
            }
            Op::Transfer(from, to) => self.equate(Holder::Reg(from), Holder::Reg(to)),
            Op::Compare(reg) if !inst.volatile => {
                self.compared = Some(inst);
                if inst.arg == Arg::imm(0) {
                    self.equate(Holder::Reg(reg), Holder::Flags);
                    self.set_flag(Flag::Cs);
                }
                at_least
                    .into_iter()
                    .for_each(|carry| self.set_flag(if carry { Flag::Cs } else { Flag::Cc }));
            }
            Op::Clc => self.set_flag(Flag::Cc),
            Op::Sec => self.set_flag(Flag::Cs),
            Op::Lsr => self.set_flag(Flag::Pl),
            Op::Ora if self.number(operand).is_some_and(|n| n != 0) => self.set_flag(Flag::Ne),
            Op::Call(callee) => {
                let summary = &target.summaries[&callee];
                self.clobber(summary.regs);
                self.forget(|holder| match holder {
                    Holder::Operand(Arg::Mem(Loc::Slot(slot))) => {
                        summary.slots.contains(slot.into())
                    }
                    Holder::Operand(Arg::Mem(Loc::Var(_)) | Arg::Imm(_))
                    | Holder::Reg(_)
                    | Holder::Flags => false,
                    Holder::Operand(Arg::Indirect(_)) => true,
                    Holder::Operand(read) => summary.writes.as_ref().is_none_or(|writes| {
                        writes.iter().any(|&written| may_change(written, read))
                    }),
                });
                summary
                    .flags_from
                    .into_iter()
                    .for_each(|reg| self.equate(Holder::Reg(reg), Holder::Flags));
                return;
            }
            _ => {}
        }
        if writes & NZ != 0 {
            let modified = inst.writes_memory().then_some(operand);
            [result.or(modified), computed]
                .into_iter()
                .flatten()
                .for_each(|holder| self.equate(holder, Holder::Flags));
        }
    }

    /// Adds what follows from a branch on `flag` being taken.
    pub fn assume(&mut self, flag: Flag) {
        self.set_flag(flag);
        if flag == Flag::Eq {
            self.equate(Holder::Operand(Arg::imm(0)), Holder::Flags);
        } else if flag == Flag::Pl {
            self.limit(Holder::Flags, 0x7F);
        }
        match (flag, self.compared) {
            (
                Flag::Eq,
                Some(Inst {
                    op: Op::Compare(reg),
                    arg,
                    ..
                }),
            ) => {
                self.equate(Holder::Operand(arg), Holder::Reg(reg));
                self.set_flag(Flag::Cs);
            }
            (
                Flag::Cc,
                Some(Inst {
                    op: Op::Compare(reg),
                    arg,
                    ..
                }),
            ) => {
                self.set_flag(Flag::Ne);
                let below = self.most(Holder::Operand(arg)).saturating_sub(1);
                self.limit(Holder::Reg(reg), below);
            }
            _ => {}
        }
    }

    /// What both know, in a form that equal knowledge shares.
    fn common(&self, other: &Self) -> Self {
        let pairs: Vec<_> = self
            .classes
            .iter()
            .filter_map(|&(holder, class)| Some((holder, (class, other.class(holder)?))))
            .collect();
        let shared: Vec<_> = pairs
            .iter()
            .filter(|entry| pairs.iter().filter(|e| e.1 == entry.1).count() > 1)
            .collect();
        let classes = shared
            .iter()
            .map(|entry| {
                (
                    entry.0,
                    shared.iter().take_while(|e| e.1 != entry.1).count() as u32,
                )
            })
            .collect();
        let flags = FLAGS
            .into_iter()
            .filter(|&flag| self.holds(flag) && other.holds(flag))
            .map(|flag| 1 << flag as u8)
            .sum();
        // A bound that grows is rounded up, so that a loop soon settles.
        let room = |i: usize| match (self.room[i], other.room[i]) {
            (old, new) if new >= old => old,
            (_, new) => !(u8::MAX >> new.leading_ones()),
        };
        Self {
            classes,
            flags,
            room: std::array::from_fn(room),
            compared: self.compared.filter(|_| self.compared == other.compared),
        }
    }

    /// What is known on the way to each target of `exit`.
    pub fn along(&self, exit: &Exit) -> Vec<(usize, Self)> {
        let mut edges: Vec<_> = exit
            .targets()
            .into_iter()
            .map(|to| (to, self.clone()))
            .collect();
        match *exit {
            Exit::Branch(flag, ..) => {
                edges[0].1.assume(flag);
                edges[1].1.assume(flag.inverse());
            }
            Exit::Table { .. } => edges
                .iter_mut()
                .for_each(|edge| edge.1.clobber(Reg::A.bit() | NZ)),
            _ => {}
        }
        edges
    }
}

/// Whether writing to `written` may change what `read` gives.
fn may_change(written: Arg, read: Arg) -> bool {
    match (written, read) {
        (_, Arg::None | Arg::Imm(_)) => false,
        (Arg::Mem(loc @ (Loc::Var(_) | Loc::Slot(_))), Arg::Indirect(pointer)) => {
            loc == pointer || loc == pointer.next()
        }
        (Arg::Mem(Loc::Var(_) | Loc::Slot(_)), _) | (_, Arg::Mem(Loc::Var(_) | Loc::Slot(_))) => {
            written == read
        }
        (Arg::Mem(Loc::Fixed(a)), Arg::Mem(Loc::Fixed(b))) if a.sym == b.sym => a == b,
        (
            Arg::Mem(Loc::Fixed(a)) | Arg::Indexed(Loc::Fixed(a), _),
            Arg::Mem(Loc::Fixed(b)) | Arg::Indexed(Loc::Fixed(b), _),
        ) => {
            a.sym.is_none()
                || b.sym.is_none()
                || a.sym == b.sym
                    && a.offset.wrapping_sub(b.offset).cast_signed().unsigned_abs() < 256
        }
        _ => true,
    }
}

/// What is known on entry to each block that can be reached.
pub fn analyse(code: &Code, target: &Target) -> Vec<Option<Facts>> {
    let order = code.graph().order;
    let mut entry: Vec<Option<Facts>> = vec![None; code.blocks.len()];
    let mut stale = vec![false; code.blocks.len()];
    (entry[0], stale[0]) = (Some(Facts::default()), true);
    while let Some(&block) = order.iter().find(|&&block| stale[block]) {
        stale[block] = false;
        let mut facts = entry[block].clone().unwrap_or_default();
        code.blocks[block]
            .insts
            .iter()
            .for_each(|&inst| facts.step(inst, target));
        for (to, facts) in facts.along(&code.blocks[block].exit) {
            let merged = Some(entry[to].as_ref().unwrap_or(&facts).common(&facts));
            stale[to] |= merged != entry[to];
            entry[to] = merged;
        }
    }
    entry
}
