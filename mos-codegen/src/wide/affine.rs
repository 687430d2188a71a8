//! Numbers in which each bit is the exclusive or of some unknown bits, and perhaps of 1.

use super::interval::Interval;
use super::{Inst, Op, Pred};

/// A mask of unknown bits, which may include [`ONE`].
pub type Bit = u128;
pub const ONE: Bit = 1 << 127;

/// The low bit comes first.
pub type Number = Vec<Bit>;

pub fn constant(n: u128, bits: u32) -> Number {
    (0..bits).map(|i| (n >> i & 1) * ONE).collect()
}

/// Its value, if it has no unknown bit.
pub fn known(number: &[Bit]) -> Option<u128> {
    let mut bits = number.iter().rev();
    bits.try_fold(0, |n, &bit| (bit & !ONE == 0).then_some(2 * n + bit / ONE))
}

fn bitwise(a: &[Bit], b: &[Bit], combine: impl Fn(Bit, Bit) -> Option<Bit>) -> Option<Number> {
    a.iter().zip(b).map(|(&x, &y)| combine(x, y)).collect()
}

fn and(x: Bit, y: Bit) -> Option<Bit> {
    match (x, y) {
        (0, _) | (_, 0) => Some(0),
        (ONE, other) | (other, ONE) => Some(other),
        _ => None,
    }
}

/// `yes` if `condition` is set, else `no`.
pub fn choose(condition: Bit, yes: &[Bit], no: &[Bit]) -> Option<Number> {
    bitwise(yes, no, |x, y| Some(y ^ and(condition, x ^ y)?))
}

/// The outcome of a comparison that at most one bit decides.
fn compare(pred: Pred, a: &[Bit], b: &[Bit]) -> Option<Bit> {
    let bits = a.len() as u32;
    let unknown = a.iter().chain(b).map(|bit| bit & !ONE);
    let deciding = unknown
        .zip((0..bits).cycle())
        .filter(|bit| bit.0 != 0)
        .max_by_key(|bit| bit.1);
    let deciding = deciding.map_or(0, |bit| bit.0);
    let outcome = |truth: u128| {
        let bounds = |number: &[Bit]| {
            let with = |others: u128| {
                let each = number.iter().map(|&bit| match bit & !ONE {
                    0 => bit,
                    own if own == deciding => bit & ONE ^ (truth * ONE),
                    _ => others * ONE,
                });
                Some(known(&each.collect::<Number>())? as i128)
            };
            Some(Interval {
                lo: with(0)?,
                hi: with(1)?,
            })
        };
        bounds(a)?.decides(pred, bounds(b)?, bits)
    };
    let (without, with) = (outcome(0)?, outcome(1)?);
    Some((u128::from(without) * ONE) ^ if with == without { 0 } else { deciding })
}

/// The result of an instruction, if that is such a number too.
pub fn evaluate(inst: &Inst, args: &[Number]) -> Option<Number> {
    let bits = inst.bits as usize;
    let extended = |number: &[Bit], signed: bool| {
        let fill = number.last().copied().filter(|_| signed).unwrap_or(0);
        let all = number.iter().copied().chain(std::iter::repeat(fill));
        Some(all.take(bits).collect())
    };
    let is_truth = |number: &[Bit]| known(&number[1..]) == Some(0);
    let zero = constant(0, inst.bits);
    let times = |truth: &[Bit], n: u128| choose(truth[0], &constant(n, inst.bits), &zero);
    match (&inst.op, args) {
        (Op::Resize | Op::Freeze, [a]) => extended(a, false),
        (Op::SignExtend, [a]) => extended(a, true),
        (Op::Select, [condition, yes, no]) => choose(condition[0], yes, no),
        (&Op::Cmp(pred), [a, b]) => Some(vec![compare(pred, a, b)?]),
        (Op::Xor, [a, b]) => bitwise(a, b, |x, y| Some(x ^ y)),
        (Op::And, [a, b]) => bitwise(a, b, and),
        (Op::Or, [a, b]) => bitwise(a, b, |x, y| Some(and(x ^ ONE, y ^ ONE)? ^ ONE)),
        // All ones or all zeros, for a mask.
        (Op::Sub, [a, b]) if *a == zero && is_truth(b) => times(b, u128::MAX),
        (op, [a, b]) => match (op, known(a), known(b)?) {
            (Op::Shl, _, by) if by < bits as u128 => {
                extended(&[&zero[..by as usize], a].concat(), false)
            }
            (&Op::Shr { signed }, _, by) if by < bits as u128 => {
                extended(&a[by as usize..], signed)
            }
            (Op::Add, Some(m), n) => Some(constant(m + n, inst.bits)),
            (Op::Sub, Some(m), n) => Some(constant(m.wrapping_sub(n), inst.bits)),
            (Op::Mul, _, n) if is_truth(a) => times(a, n),
            _ => None,
        },
        _ => None,
    }
}
