//! Turns a loop over `a..=b` into one with a plain counter.
//!
//! Such a range never steps past its end, and sets a flag there instead, in case `b` is the largest
//! number. That hides the counter from every other pass.

use super::interval::{Interval, MAX_BITS};
use super::ranges::Ranges;
use super::{Exit, Function, Inst, Op, Pred, Value, mask};
use crate::graph::{Graph, Loop};
use crate::symbol::Sym;
use std::collections::BTreeMap;

pub fn run(function: &mut Function, results: &BTreeMap<Sym, Interval>) {
    let graph = function.graph();
    for l in graph.loops() {
        simplify(function, &graph, &l, results);
    }
}

/// A phi of a loop's header: its first value, and the latch with the value that it brings.
fn ends(function: &Function, value: Value, l: &Loop) -> Option<(usize, Value, (usize, Value))> {
    let Value::Reg(reg) = value else { return None };
    let mut inputs = <[_; 2]>::try_from(function.insts[reg].inputs()).ok()?;
    inputs.sort_by_key(|input| l.blocks.contains(&input.0));
    let own = function.blocks[l.header].insts.contains(&reg) && !l.blocks.contains(&inputs[0].0);
    own.then_some((reg, inputs[0].1, inputs[1]))
}

/// The constant that `next` adds to `counter` whenever `last` is false.
fn step(function: &Function, counter: Value, next: Value, last: Value) -> Option<u128> {
    let (Value::Reg(reg), Some(choice)) = (next, function.def(next)) else {
        return None;
    };
    let only_if_last = |from: usize| match function.blocks[from].exit {
        Exit::Branch(test, yes, no) => {
            test == last && yes != no && Some(yes) == function.block_of(reg)
        }
        _ => false,
    };
    let usual = match (&choice.op, &choice.inputs()[..]) {
        (Op::Select, _) if choice.args[0] == last => choice.args[2],
        (_, &[(from, _), (_, other)]) if only_if_last(from) => other,
        (_, &[(_, other), (from, _)]) if only_if_last(from) => other,
        _ => return None,
    };
    match function.def(usual).filter(|sum| sum.adds())?.args[..] {
        [base, Value::Int(step)] if base == counter => Some(step),
        _ => None,
    }
}

/// Whether nothing but `test` looks at `counter` until the loop has gone on to `body`.
fn is_private(
    function: &Function,
    graph: &Graph,
    counter: Value,
    body: usize,
    test: Option<Value>,
) -> bool {
    let blocks = graph.order.iter().map(|&b| (b, &function.blocks[b]));
    let mut users = Vec::new();
    for (b, block) in blocks {
        users.extend((block.exit.value() == Some(counter)).then_some(b));
        for &reg in block
            .insts
            .iter()
            .filter(|&&reg| Some(Value::Reg(reg)) != test)
        {
            let inst = &function.insts[reg];
            let used = (0..inst.args.len()).filter(|&i| inst.args[i] == counter);
            users.extend(used.map(|i| inst.inputs().get(i).map_or(b, |input| input.0)));
        }
    }
    graph.preds[body].len() == 1 && users.into_iter().all(|user| graph.dominates(body, user))
}

fn simplify(
    function: &mut Function,
    graph: &Graph,
    l: &Loop,
    results: &BTreeMap<Sym, Interval>,
) -> Option<()> {
    use Value::Int;
    let Exit::Branch(over, leave, body) = function.blocks[l.header].exit else {
        return None;
    };
    let either = function.def(over)?;
    let (flag, beyond) = match (&either.op, &either.args[..]) {
        (Op::Select, &[flag, Int(1), beyond]) | (Op::Or, &[flag, beyond]) => (flag, Some(beyond)),
        _ => (over, None),
    };
    let (flag_reg, Int(0), (latch, last)) = ends(function, flag, l)? else {
        return None;
    };
    let test = function.def(last)?.clone();
    let (Op::Cmp(pred), bits @ ..=MAX_BITS) = (test.op, test.arg_bits) else {
        return None;
    };
    let side = test
        .args
        .iter()
        .position(|&arg| ends(function, arg, l).is_some())?;
    let (counter, end) = (test.args[side], test.args[1 - side]);
    let (reg, start, (_, next)) = ends(function, counter, l)?;
    let step = step(function, counter, next, last)?;
    let uses = function.use_counts();
    let single = |value| matches!(value, Value::Reg(reg) if uses[reg] == 1);
    if l.blocks.contains(&leave)
        || ![over, flag].into_iter().chain(beyond).all(single)
        || !is_private(function, graph, counter, body, beyond)
    {
        return None;
    }

    let view = |n: u128, signed| Interval::exactly(n as i128).view(bits, signed).lo;
    let ends_at = |last: i128| {
        let after = (last as u128).wrapping_add(step) & mask(bits);
        let equal = Inst::new(Op::Cmp(Pred::Eq), vec![counter, Int(after)], 1);
        (start != Int(after)).then_some(Inst {
            arg_bits: bits,
            ..equal
        })
    };
    let new_flag = match (beyond, pred, start, end, side, view(step, true)) {
        (Some(beyond), Pred::AtLeast { signed }, _, _, 0, by @ 1)
        | (Some(beyond), Pred::AtLeast { signed }, _, _, 1, by @ -1) => {
            let beyond = function
                .def(beyond)
                .filter(|def| def.op == Op::Cmp(Pred::Less { signed }))?;
            (beyond.args == [test.args[1], test.args[0]] && function.is_steady(end, l))
                .then_some(())?;
            let ends = Ranges::new(function, results)
                .at(end, bits, l.header)?
                .view(bits, signed);
            let (after, all) = (ends.shifted(by), Interval::full(bits).view(bits, signed));
            (after.overlap(all) == Some(after)).then(|| Inst::new(Op::Resize, vec![Int(0)], 1))
        }
        (None, Pred::Eq, Int(_), Int(end), ..) => ends_at(end as i128),
        (None, Pred::Eq, _, Int(0), _, -1) => {
            let starts = Ranges::new(function, results)
                .at(start, bits, l.header)?
                .unsigned(bits);
            ends_at(0).filter(|_| starts.hi < Interval::full(bits).hi)
        }
        (None, Pred::Less { signed }, Int(start), Int(end), 1, by @ 1)
        | (None, Pred::Less { signed }, Int(start), Int(end), 0, by @ -1) => {
            let (start, last) = (view(start, signed), view(end, signed) + by);
            ((last - start) * by >= 0 && view(last as u128 & mask(bits), signed) == last)
                .then_some(())?;
            ends_at(last)
        }
        _ => return None,
    };
    let next = function.append(latch, Inst::new(Op::Add, vec![counter, Int(step)], bits));
    let mut inputs = function.insts[reg].inputs();
    inputs
        .iter_mut()
        .filter(|input| input.0 == latch)
        .for_each(|input| input.1 = next);
    function.insts[reg].set_inputs(inputs);
    function.insts[reg].range = None;
    function.insts[flag_reg] = new_flag?;
    let insts = &function.insts;
    function.blocks[l.header]
        .insts
        .sort_by_key(|&reg| !matches!(insts[reg].op, Op::Phi(_)));
    Some(())
}
