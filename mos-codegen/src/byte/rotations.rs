//! Moves a bit from one byte into another through the carry, as in `bits << 1 | next >> 7`.

use super::{Cond, End, Function, Inst, Op};
use crate::symbol::Byte;

pub fn run(function: &mut Function) {
    let uses = function.use_counts();
    for block in &mut function.blocks {
        let mut at = 0;
        while at < block.insts.len() {
            let insts = &block.insts[..at];
            // The instruction that is there only to make this byte.
            let maker = |byte: Byte| {
                let value = byte.val().filter(|&value| uses[value] == 1)? as u32;
                let is_spare = |&out: &u32| out == value || uses[out as usize] == 0;
                insts
                    .iter()
                    .position(|inst| inst.outs.contains(&value) && inst.outs.iter().all(is_spare))
            };
            let joined = |a: Byte, b: Byte| {
                let (shift, bit) = (maker(a)?, maker(b)?);
                let (rest, to) = gap_of(&insts[shift])?;
                let (source, from) = bit_of(&insts[bit], b, to)?;
                Some((Op::Rotate { from, to }, vec![source, rest], [shift, bit]))
            };
            let Inst { op, args, .. } = &block.insts[at];
            if let (Op::Or, &[a, b]) = (op, &args[..])
                && let Some((op, args, [shift, bit])) = joined(a, b).or_else(|| joined(b, a))
            {
                (block.insts[at].op, block.insts[at].args) = (op, args);
                block.insts.remove(shift.max(bit));
                block.insts.remove(shift.min(bit));
                at -= 2;
            }
            at += 1;
        }
    }
}

/// The byte that `shift` moves by one bit, and the end that this leaves empty.
fn gap_of(shift: &Inst) -> Option<(Byte, End)> {
    match (shift.op, &shift.args[..]) {
        (Op::Shl, &[byte]) => Some((byte, End::Bottom)),
        (Op::Shr, &[byte]) => Some((byte, End::Top)),
        _ => None,
    }
}

/// If `result` of `inst` is only one bit, at end `to`: the byte that it is from, and which end of that.
fn bit_of(inst: &Inst, result: Byte, to: End) -> Option<(Byte, End)> {
    let is_first = Byte::Val(inst.outs[0]) == result;
    match (inst.op, &inst.args[..], to) {
        (Op::And, &[byte, Byte::Imm(1)], End::Bottom) => Some((byte, End::Bottom)),
        (Op::And, &[byte, Byte::Imm(0x80)], End::Top)
        | (Op::Test(Cond::AtLeast), &[byte, Byte::Imm(0x80)], End::Bottom) => {
            Some((byte, End::Top))
        }
        (Op::Shl, &[byte, Byte::ZERO], End::Bottom) if !is_first => Some((byte, End::Top)),
        (Op::Shr, &[Byte::ZERO, byte], End::Top) if is_first => Some((byte, End::Bottom)),
        _ => None,
    }
}
