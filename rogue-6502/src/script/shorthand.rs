//! Short codes for the commonest tests, which the engine makes without decoding an operation.
//!
//! | Code | Stands for |
//! |---|---|
//! | `NEARER`, operand | `distance < operand` |
//! | `IS`, operand, n | The hero's variable n `= operand` |
//! | `IS_ZERO` + n | The hero's variable n `= 0` |

use super::{Argument, NOT, Op, Var};

pub const IS: u8 = 0x3D;
pub const NEARER: u8 = 0x3F;
pub const IS_ZERO: u8 = 0x80;

/// The short code for an operation, which may have [`NOT`], and the bytes that follow it.
pub fn shorten(op: Op, operands: &[Argument]) -> Option<(u8, impl Iterator<Item = u8>)> {
    use Argument::{Number, Variable};
    const DISTANCE: Argument = Variable(Var::DISTANCE);
    let (code, operand, last) = match (op, operands) {
        (Op::Equal, &[Variable(Var(number @ ..NOT)), Number(0)]) => (IS_ZERO + number, None, None),
        (Op::Equal, &[Variable(Var(number @ ..Var::HERO_COUNT)), other]) => {
            (IS, Some(other), Some(number))
        }
        (Op::Less, &[DISTANCE, limit]) => (NEARER, Some(limit), None),
        (Op::Less, &[Number(limit), DISTANCE]) if limit != u8::MAX => {
            (NEARER | NOT, Some(Number(limit + 1)), None)
        }
        _ => return None,
    };
    Some((
        code,
        operand.into_iter().flat_map(Argument::bytes).chain(last),
    ))
}

/// The operation that `code` stands for if it is a short one, and its operands. It takes its own `bytes`.
pub fn lengthen(code: u8, bytes: &mut impl Iterator<Item = u8>) -> Option<(Op, [Argument; 2])> {
    use Argument::{Number, Variable};
    Some(match code {
        NEARER => (Op::Less, [Variable(Var::DISTANCE), Argument::read(bytes)?]),
        IS => {
            let other = Argument::read(bytes)?;
            (Op::Equal, [Variable(Var(bytes.next()?)), other])
        }
        IS_ZERO.. => (Op::Equal, [Variable(Var(code - IS_ZERO)), Number(0)]),
        _ => return None,
    })
}
