//! Turns a loop that sets every byte of an array to one number, as `[0i16; 12]` may be, into a fill.

use super::linear::Linear;
use super::{Exit, Function, Inst, Op, Pred, Value, byte_count, simplify};
use crate::graph::Loop;
use crate::symbol::Byte;

pub fn run(function: &mut Function) {
    for l in function.graph().loops().iter().rev() {
        let Some((entry, write, fill)) = as_fill(function, l) else {
            continue;
        };
        let mut trial = function.clone();
        trial.blocks[l.blocks[1]].insts.retain(|&reg| reg != write);
        let before = trial.split_edge(entry, l.header);
        trial.append(before, fill);
        simplify::fold(&mut trial);
        if trial.skip_if_idle(l) {
            trial.prune();
            simplify::fold(&mut trial);
            *function = trial;
        }
    }
}

/// The address, the byte and the count of an instruction that fills memory.
fn filled(inst: &Inst) -> Option<(Value, Value, u128)> {
    match (&inst.op, &inst.args[..]) {
        (Op::Store { volatile: false }, &[to, Value::Int(n)]) => {
            let bytes = Byte::split(n, byte_count(inst.arg_bits));
            let alike = bytes.iter().all(|&byte| byte == bytes[0]);
            alike.then_some((to, Value::Int(n & 0xFF), bytes.len() as u128))
        }
        (Op::Intrinsic(name), &[to, byte @ Value::Int(_), Value::Int(n), Value::Int(0)]) => {
            (name == "memset").then_some((to, byte, n))
        }
        _ => None,
    }
}

/// The way into a loop of two blocks, its write, and the fill that does the same.
fn as_fill(function: &Function, l: &Loop) -> Option<(usize, usize, Inst)> {
    let (&[_, body], &[counter]) = (&l.blocks[..], &function.counters(l)[..]) else {
        return None;
    };
    let Exit::Branch(test, ..) = function.blocks[l.header].exit else {
        return None;
    };
    let (test, index) = (function.def(test)?, Value::Reg(counter.phi));
    let (Op::Cmp(Pred::Eq | Pred::Ne | Pred::Less { signed: false }), &[_, Value::Int(end)]) =
        (&test.op, &test.args[..])
    else {
        return None;
    };
    let mut own = function.blocks[body].insts.iter();
    let (write, (to, byte, count)) =
        own.find_map(|&reg| Some((reg, filled(&function.insts[reg])?)))?;
    let (object, address) = (function.object(to)?, Linear::of(function, to)?);
    let stride = u128::try_from(*address.terms.get(&index)?).ok()?;
    let start = Value::of(object).address()?;
    let args = vec![
        start.plus(address.constant.cast_unsigned()).into(),
        byte,
        Value::Int(end * stride),
        Value::Int(0),
    ];
    let fill = Inst::new(Op::Intrinsic("memset".into()), args, 0);
    (counter.start == Value::Int(0)
        && address.terms.len() == 2
        && stride * counter.step == count
        && end.checked_rem(counter.step) == Some(0)
        && (1..0x8000).contains(&(end * stride)))
    .then_some((counter.entry, write, fill))
}
