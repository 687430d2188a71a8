//! Flattens the byte IR into steps of one byte each.

use super::steps::{Block, End, Kind, NOTHING, Operand, Step};
use super::{operands, overflow};
use crate::byte::{self, Cond, Flow, Op as ByteOp, halves};
use crate::machine::{Carrier, Flag, Op, Target};
use crate::symbol::Byte;

struct Builder<'a> {
    steps: Vec<Step>,
    uses: &'a [u32],
    target: &'a Target,
    has_room: bool,
}

/// `params` is given if the function's convention is fixed; only those in registers remain parameters.
pub fn build(
    function: &byte::Function,
    params: Option<&[Carrier]>,
    results: &[Carrier],
    target: &Target,
) -> Vec<Block> {
    let uses = function.use_counts();
    let weights = function
        .tempo
        .weights(&function.frequencies(&function.graph()));
    let flatten = |(b, block): (usize, &byte::Block)| {
        let mut builder = Builder {
            steps: Vec::new(),
            uses: &uses,
            target,
            has_room: function.tempo.has_room(),
        };
        let mut own_params = block.params.clone();
        if let Some(carriers) = params.filter(|_| b == 0) {
            builder.receive(&block.params, carriers);
            own_params.truncate(3);
        }
        block.insts.iter().for_each(|inst| builder.inst(inst));
        let end = builder.end(&block.exit, results);
        operands::fold_loads(&mut builder.steps, &uses);
        operands::fold_stores(&mut builder.steps, &uses);
        Block {
            params: own_params,
            steps: builder.steps,
            end,
            targets: block.exit.targets.clone(),
            rare: block.rare,
            weight: weights[b],
        }
    };
    function.blocks.iter().enumerate().map(flatten).collect()
}

impl Builder<'_> {
    fn push(&mut self, kind: Kind, to: Option<u32>, a: Byte, b: Byte) {
        let to = to
            .filter(|&out| self.uses[out as usize] > 0)
            .map_or(NOTHING, |out| Operand::Byte(Byte::Val(out)));
        self.steps.push(Step {
            kind,
            to,
            a: Operand::Byte(a),
            b: Operand::Byte(b),
        });
    }

    /// Stores the bytes that travel in slots, and returns those for A, X and Y.
    fn send(&mut self, bytes: &[Byte], carriers: &[Carrier]) -> [Byte; 3] {
        let mut regs = [Byte::Undef; 3];
        for (&byte, carrier) in bytes
            .iter()
            .zip(carriers)
            .filter(|(byte, _)| **byte != Byte::Undef)
        {
            match *carrier {
                Carrier::Reg(reg) => regs[reg as usize] = byte,
                Carrier::Slot(slot) => self
                    .steps
                    .push(Step::moving(Operand::slot(slot), Operand::Byte(byte))),
                Carrier::Carry => self.put_in_carry(byte),
                Carrier::Unused => {}
            }
        }
        regs
    }

    /// Loads the values that travel in slots, and returns those in A, X and Y.
    fn receive(&mut self, values: &[u32], carriers: &[Carrier]) -> [Byte; 3] {
        let mut regs = [Byte::Undef; 3];
        for (&value, carrier) in values
            .iter()
            .zip(carriers)
            .filter(|(value, _)| self.uses[**value as usize] > 0)
        {
            match *carrier {
                Carrier::Reg(reg) => regs[reg as usize] = Byte::Val(value),
                Carrier::Slot(slot) => self.steps.push(Step::moving(
                    Operand::Byte(Byte::Val(value)),
                    Operand::slot(slot),
                )),
                Carrier::Carry => self.push(
                    Kind::FromCarry(Flag::Cs),
                    Some(value),
                    Byte::Undef,
                    Byte::Undef,
                ),
                Carrier::Unused => {}
            }
        }
        regs
    }

    fn inst(&mut self, inst: &byte::Inst) {
        let (args, out, count) = (&inst.args, inst.outs.first().copied(), inst.outs.len());
        match inst.op {
            ByteOp::Copy => self.push(Kind::Move, out, args[0], Byte::Undef),
            ByteOp::And => self.push(Kind::Logic(Op::And), out, args[0], args[1]),
            ByteOp::Or => self.push(Kind::Logic(Op::Ora), out, args[0], args[1]),
            ByteOp::Xor => self.push(Kind::Logic(Op::Eor), out, args[0], args[1]),
            ByteOp::Add | ByteOp::Sub => {
                let op = if inst.op == ByteOp::Add {
                    Op::Adc
                } else {
                    Op::Sbc
                };
                let starts_carry = op == Op::Adc
                    && count > 1
                    && [args[0], args[count]] == [Byte::Imm(0xFF), Byte::Imm(1)]
                    && self.uses[inst.outs[0] as usize] == 0;
                if starts_carry {
                    self.push(Kind::SetCarry(Op::Sec), None, Byte::Undef, Byte::Undef);
                }
                for i in usize::from(starts_carry)..count {
                    self.push(
                        Kind::Sum {
                            op,
                            first: i == 0,
                            last: i + 1 == count,
                        },
                        Some(inst.outs[i]),
                        args[i],
                        args[count + i],
                    );
                }
            }
            ByteOp::Shl => (0..count).for_each(|i| {
                // A comparison gives the top bit of a byte, and leaves the byte and A alone.
                if i == 0
                    && self.has_room
                    && count > 1
                    && args[0].val().is_some()
                    && self.uses[inst.outs[0] as usize] == 0
                {
                    return self.push(Kind::Compare(Flag::Cs), None, args[0], Byte::Imm(0x80));
                }
                self.push(
                    Kind::Shift(if i == 0 { Op::Asl } else { Op::Rol }),
                    Some(inst.outs[i]),
                    args[i],
                    Byte::Undef,
                )
            }),
            ByteOp::Shr | ByteOp::Sar => {
                let top = if inst.op == ByteOp::Shr {
                    Kind::Shift(Op::Lsr)
                } else {
                    Kind::ShiftSigned
                };
                for i in (0..count).rev() {
                    self.push(
                        if i + 1 == count {
                            top
                        } else {
                            Kind::Shift(Op::Ror)
                        },
                        Some(inst.outs[i]),
                        args[i],
                        Byte::Undef,
                    );
                }
            }
            ByteOp::Rotate { from, to } => {
                let at = |end, top, bottom| if end == byte::End::Top { top } else { bottom };
                let [take, put] = [at(from, Op::Asl, Op::Lsr), at(to, Op::Ror, Op::Rol)];
                self.push(Kind::Shift(take), None, args[0], Byte::Undef);
                self.push(Kind::Shift(put), out, args[1], Byte::Undef);
            }
            ByteOp::Sign => self.push(Kind::Sign, out, args[0], Byte::Undef),
            ByteOp::Order => {
                let (a, b) = halves(args);
                let top = a.len() - 1;
                self.order(Cond::Less, &[&a[..top], &b[..top]].concat());
                self.push(Kind::Order, out, a[top], b[top]);
            }
            ByteOp::Test(cond) => {
                let flag = self.order(cond, args);
                self.push(Kind::FromCarry(flag), out, Byte::Undef, Byte::Undef);
            }
            ByteOp::Load(mem) => self.steps.push(Step::moving(
                Operand::Byte(Byte::Val(inst.outs[0])),
                Operand::of(mem, args),
            )),
            ByteOp::Store(mem) => self.steps.push(Step::moving(
                Operand::of(mem, args),
                Operand::Byte(args[args.len() - 1]),
            )),
            ByteOp::Call { callee, .. } => {
                let summary = &self.target.summaries[&callee];
                let args = self.send(args, &summary.params);
                let at = self.steps.len();
                let outs = self.receive(&inst.outs, &summary.results);
                self.steps.insert(
                    at,
                    Step {
                        kind: Kind::Call { callee, args, outs },
                        ..Step::moving(NOTHING, NOTHING)
                    },
                );
            }
            ByteOp::Barrier => self.push(Kind::Barrier, None, Byte::Undef, Byte::Undef),
        }
    }

    /// Compares by subtracting, and returns the state of the carry in which `cond` holds.
    fn order(&mut self, cond: Cond, args: &[Byte]) -> Flag {
        let (a, b) = halves(args);
        self.push(Kind::Compare(Flag::Cs), None, a[0], b[0]);
        (1..a.len()).for_each(|i| {
            self.push(
                Kind::Sum {
                    op: Op::Sbc,
                    first: false,
                    last: false,
                },
                None,
                a[i],
                b[i],
            )
        });
        if cond == Cond::Less {
            Flag::Cc
        } else {
            Flag::Cs
        }
    }

    /// If `value` is only a copy of the carry as it still is, drops the copy and returns the flag that makes it 1.
    fn take_carry(&mut self, value: Byte) -> Option<Flag> {
        let at = self
            .steps
            .iter()
            .rposition(|step| step.kind != Kind::Move)?;
        let Step {
            kind: Kind::FromCarry(flag),
            to,
            ..
        } = self.steps[at]
        else {
            return None;
        };
        (to == Operand::Byte(value) && self.uses[value.val()?] == 1).then(|| {
            self.steps.remove(at);
            flag
        })
    }

    fn put_in_carry(&mut self, flag: Byte) {
        match (flag, self.take_carry(flag)) {
            (Byte::Imm(n), _) => self.push(
                Kind::SetCarry(if n == 0 { Op::Clc } else { Op::Sec }),
                None,
                Byte::Undef,
                Byte::Undef,
            ),
            (_, Some(Flag::Cs)) => {}
            (_, taken) => {
                taken.into_iter().for_each(|taken| {
                    self.push(
                        Kind::FromCarry(taken),
                        flag.val().map(|v| v as u32),
                        Byte::Undef,
                        Byte::Undef,
                    )
                });
                self.push(Kind::Compare(Flag::Cs), None, flag, Byte::Imm(1));
            }
        }
    }

    /// If `value` is only the carry out of the last step, drops that and returns the flag that clears the bits of `mask`.
    fn carry_test(&mut self, value: Byte, mask: u8) -> Option<Flag> {
        let step = *self.steps.last().filter(|step| {
            step.to == Operand::Byte(value) && step.to.val().is_some_and(|v| self.uses[v] == 1)
        })?;
        let a = step.a.imm()?;
        let without_and_with = match step.kind {
            Kind::Sum {
                op, first: false, ..
            } => {
                let sum = a.wrapping_add(step.b.imm()? ^ if op == Op::Adc { 0 } else { 0xFF });
                [sum, sum.wrapping_add(1)]
            }
            Kind::Shift(Op::Rol) => [a << 1, a << 1 | 1],
            Kind::Shift(Op::Ror) => [a >> 1, a >> 1 | 0x80],
            _ => return None,
        };
        let flag = match without_and_with.map(|byte| byte & mask) {
            [0, 1..=255] => Flag::Cc,
            [1..=255, 0] => Flag::Cs,
            _ => return None,
        };
        self.steps.pop();
        Some(flag)
    }

    fn end(&mut self, exit: &byte::Exit, results: &[Carrier]) -> End {
        match (&exit.flow, &exit.args[..]) {
            (Flow::Jump, args) => End::Jump(args.to_vec()),
            (&Flow::Branch(cond @ (Cond::Eq | Cond::Ne)), &[a, b]) => {
                let equal = Some(a)
                    .filter(|_| b == Byte::ZERO)
                    .and_then(|a| {
                        self.carry_test(a, 0xFF)
                            .or_else(|| self.take_carry(a).map(Flag::inverse))
                    })
                    .unwrap_or_else(|| {
                        self.push(Kind::Compare(Flag::Eq), None, a, b);
                        Flag::Eq
                    });
                End::Branch(if cond == Cond::Eq {
                    equal
                } else {
                    equal.inverse()
                })
            }
            (&Flow::Branch(cond), &[a, Byte::Imm(0x80)]) => {
                let by_overflow =
                    overflow::take_test(&mut self.steps, self.uses, a).map(|()| Flag::Vc);
                let less = by_overflow
                    .or_else(|| self.carry_test(a, 0x80))
                    .unwrap_or_else(|| {
                        self.push(Kind::Compare(Flag::Mi), None, a, Byte::ZERO);
                        Flag::Pl
                    });
                End::Branch(if cond == Cond::Less {
                    less
                } else {
                    less.inverse()
                })
            }
            (&Flow::Branch(cond), args) => End::Branch(self.order(cond, args)),
            (Flow::Switch(cases), args) => End::Table(
                args[0],
                cases[0].0,
                cases.iter().map(|case| case.1).collect(),
            ),
            (Flow::Return, args) => End::Return(self.send(args, results)),
            (Flow::Trap, _) => End::Trap,
            (Flow::Unreachable, _) => End::Unreachable,
        }
    }
}
