//! Short codes for the commonest tests, which the engine makes without decoding an operation.
//!
//! | Code | Stands for |
//! |---|---|
//! | `NEARER`, operand | `distance < operand` |
//! | `IS_ZERO` + n | The hero's variable n `= 0` |

use super::{Argument, NOT, Op, Var};

pub const NEARER: u8 = 0x3F;
pub const IS_ZERO: u8 = 0x40;

/// The short code for an operation, which may have [`NOT`], and the operand that remains.
pub fn shorten(op: Op, operands: &[Argument]) -> Option<(u8, Option<Argument>)> {
    use Argument::{Number, Variable};
    const DISTANCE: Argument = Variable(Var::DISTANCE);
    match (op, operands) {
        (Op::Equal, &[Variable(Var(number)), Number(0)]) if number < NOT - IS_ZERO => {
            Some((IS_ZERO + number, None))
        }
        (Op::Less, &[DISTANCE, limit]) => Some((NEARER, Some(limit))),
        (Op::Less, &[Number(limit), DISTANCE]) if limit != u8::MAX => {
            Some((NEARER | NOT, Some(Number(limit + 1))))
        }
        _ => None,
    }
}

/// The operation that `code` is or stands for, and those of its operands that are not written out.
pub fn lengthen(code: u8) -> Option<(Op, [Option<Argument>; 2])> {
    use Argument::{Number, Variable};
    match code {
        NEARER => Some((Op::Less, [Some(Variable(Var::DISTANCE)), None])),
        IS_ZERO.. => Some((
            Op::Equal,
            [Some(Variable(Var(code - IS_ZERO))), Some(Number(0))],
        )),
        _ => Some((Op::decode(code)?, [None, None])),
    }
}
