//! Finds the tests of a signed sum that the V flag answers.

use super::steps::{Kind, Operand, Step};
use crate::machine::Op;
use crate::symbol::Byte;

/// If `value` only has in its top bit whether the last sum overflowed, drops the steps that make it.
///
/// `checked` in `lower/intrinsics.rs` writes them.
pub fn take_test(steps: &mut Vec<Step>, uses: &[u32], value: Byte) -> Option<()> {
    let made = |operand: Operand, op: Op| {
        let at = steps
            .iter()
            .position(|step| step.to == operand && step.kind == Kind::Logic(op))?;
        (uses[operand.val()?] == 1).then_some(at)
    };
    let both = made(Operand::Byte(value), Op::And)?;
    let own = [
        both,
        made(steps[both].a, Op::Eor)?,
        made(steps[both].b, Op::Eor)?,
    ];
    let is_other = |at: &usize| !own.contains(at) && steps[*at].kind != Kind::Move;
    let sum = steps[(0..steps.len()).rfind(is_other)?];
    let Kind::Sum {
        op,
        first: false,
        last: true,
    } = sum.kind
    else {
        return None;
    };
    // With a constant, the top byte may be counted up or down instead, which leaves V alone.
    sum.a.val().and(sum.b.val())?;
    let compares =
        |at: usize, x: Operand, y: Operand| [[x, y], [y, x]].contains(&[steps[at].a, steps[at].b]);
    let other = if op == Op::Adc { sum.to } else { sum.a };
    let mut orders = [[own[1], own[2]], [own[2], own[1]]].into_iter();
    orders.find(|&[first, second]| {
        compares(first, sum.a, sum.to) && compares(second, sum.b, other)
    })?;
    let mut places = 0..;
    steps.retain(|_| places.next().is_some_and(|at| !own.contains(&at)));
    Some(())
}
