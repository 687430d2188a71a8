//! Makes a bounds check once before a loop, if the counter is sure to reach every index.
//!
//! The program then panics earlier, so this is done only where a loop calls nothing and touches no device.

use super::interval::Interval;
use super::ranges::Ranges;
use super::{Block, Exit, Function, Inst, Op, Pred, Value, simplify};
use crate::graph::{Graph, Loop};
use crate::symbol::Sym;
use std::collections::BTreeMap;

pub fn hoist(function: &mut Function, results: &BTreeMap<Sym, Interval>) {
    while function.tempo.is_fast() {
        let graph = function.graph();
        let frequencies = function.frequencies(&graph);
        let mut loops = graph.loops();
        loops.retain(|l| {
            function.tempo.is_hot(frequencies[l.header]) && runs_to_end(function, &graph, l)
        });
        if !loops.iter().any(|l| {
            hoist_one(function, &graph, l).is_some()
                || function.tempo.is_lavish(frequencies[l.header])
                    && hoist_sum(function, results, l).is_some()
        }) {
            return;
        }
        function.prune();
        simplify::fold(function);
    }
}

/// If `block` goes on in the loop only while `counter`, which starts at 0, is below a limit: that limit and both sides.
fn limit(
    function: &Function,
    block: usize,
    counter: Value,
    l: &Loop,
) -> Option<(Value, usize, usize)> {
    let Exit::Branch(test, yes, no) = function.blocks[block].exit else {
        return None;
    };
    let test = function.def(test)?;
    let (stay, leave) = match (&test.op, test.args.first() == Some(&counter)) {
        (Op::Cmp(Pred::Less { signed: false } | Pred::Ne), true) => (yes, no),
        (Op::Cmp(Pred::AtLeast { signed: false } | Pred::Eq), true) => (no, yes),
        _ => return None,
    };
    let holds = function.is_steady(test.args[1], l)
        && l.blocks.contains(&stay)
        && !l.blocks.contains(&leave);
    holds.then_some((test.args[1], stay, leave))
}

fn trap() -> Op {
    Op::Intrinsic("trap".into())
}

fn runs_to_end(function: &Function, graph: &Graph, l: &Loop) -> bool {
    let panics = |block: usize| matches!(function.blocks[block].insts[..], [only] if function.insts[only].op == trap());
    l.blocks.iter().all(|&block| {
        let mut ops = function.blocks[block]
            .insts
            .iter()
            .map(|&reg| &function.insts[reg].op);
        let mut exits = graph.succs[block]
            .iter()
            .filter(|to| !l.blocks.contains(to));
        !ops.any(|op| {
            matches!(
                op,
                Op::Call { .. } | Op::Load { volatile: true } | Op::Store { volatile: true }
            )
        }) && (block == l.header || exits.all(|&to| panics(to)))
    })
}

/// Panics on the way from `from` to `to` unless `sides[0] < sides[1]` is as `wanted`. Returns the block that then leads to `to`.
fn require_less(
    function: &mut Function,
    [from, to]: [usize; 2],
    sides: [Value; 2],
    bits: u32,
    wanted: bool,
) -> usize {
    let check = function.split_edge(from, to);
    let passed = function.split_edge(check, to);
    let less = Inst::new(Op::Cmp(Pred::Less { signed: false }), sides.into(), 1);
    let less = function.append(
        check,
        Inst {
            arg_bits: bits,
            ..less
        },
    );
    let (failure, insts) = (
        function.blocks.len(),
        vec![function.add(Inst::new(trap(), Vec::new(), 0))],
    );
    function.blocks.push(Block {
        insts,
        exit: Exit::Unreachable,
    });
    let (yes, no) = if wanted {
        (passed, failure)
    } else {
        (failure, passed)
    };
    function.blocks[check].exit = Exit::Branch(less, yes, no);
    passed
}

/// Hoists the check of a counter that starts anywhere, with or without a steady value added, or of a steady value.
fn hoist_sum(function: &mut Function, results: &BTreeMap<Sym, Interval>, l: &Loop) -> Option<()> {
    let graph = function.graph();
    let counters = function.counters(l);
    let (counter, end) = counters.iter().find_map(|counter| {
        let end = limit(function, l.header, Value::Reg(counter.phi), l)?.0;
        (counter.step == 1 && function.insts[counter.phi].bits == 16).then_some((counter, end))
    })?;
    let index = Value::Reg(counter.phi);
    let mut always = l.blocks[1..]
        .iter()
        .filter(|&&block| graph.dominates(block, counter.latch));
    let (block, checked, base, (length, onward, _)) = always.find_map(|&block| {
        let test = function.def(function.blocks[block].exit.value()?)?;
        let is_order = matches!(test.op, Op::Cmp(Pred::Less { .. } | Pred::AtLeast { .. }));
        let checked = *test
            .args
            .first()
            .filter(|_| is_order && test.arg_bits == 16)?;
        let sum = function.def(checked).filter(|sum| sum.op == Op::Add);
        let base = match sum.map(|sum| &sum.args[..]) {
            _ if function.is_steady(checked, l) => None,
            _ if checked == index => Some(Value::Int(0)),
            Some(&[a, b]) if [a, b].contains(&index) => Some(if a == index { b } else { a }),
            _ => return None,
        };
        let sides = limit(function, block, checked, l)?;
        (base.is_none_or(|base| function.is_steady(base, l)) && graph.preds[sides.1].len() == 1)
            .then_some((block, checked, base, sides))
    })?;
    let ranges = Ranges::new(function, results);
    let range = ranges.at(checked, 16, onward);
    let own = function
        .placed_in_blocks()
        .filter(|(block, _)| l.blocks.contains(block));
    let bounds: Vec<_> = own
        .map(|(block, reg)| {
            (
                reg,
                ranges.at(Value::Reg(reg), function.insts[reg].bits, block),
            )
        })
        .collect();
    for (reg, bound) in bounds {
        function.insts[reg].range = bound.or(function.insts[reg].range);
    }

    // Nothing is checked if the loop makes no turn.
    let guard = function.split_edge(counter.entry, l.header);
    let join = function.split_edge(guard, l.header);
    let mut at = function.split_edge(guard, join);
    let Exit::Branch(test, yes, _) = function.blocks[l.header].exit else {
        return None;
    };
    let test = Inst {
        args: vec![counter.start, end],
        range: None,
        ..function.def(test)?.clone()
    };
    let test = function.append(guard, test);
    let (yes, no) = if l.blocks.contains(&yes) {
        (at, join)
    } else {
        (join, at)
    };
    function.blocks[guard].exit = Exit::Branch(test, yes, no);
    let first = base.map_or(checked, |base| {
        function.append(at, Inst::new(Op::Add, vec![base, counter.start], 16))
    });
    at = require_less(function, [at, join], [first, length], 16, true);
    if base.is_some() {
        let sides = [[length, first], [end, counter.start]]
            .map(|args| function.append(at, Inst::new(Op::Sub, args.into(), 16)));
        require_less(function, [at, join], sides, 16, false);
    }

    // What the check showed is still known after it.
    function.blocks[block].exit = Exit::Jump(onward);
    let known = function.add(Inst {
        range,
        ..Inst::new(Op::Freeze, vec![checked], 16)
    });
    for &user in l
        .blocks
        .iter()
        .filter(|&&user| graph.dominates(onward, user))
    {
        for &reg in &function.blocks[user].insts {
            let inst = &mut function.insts[reg];
            if inst.in_bounds && inst.args[1] == checked {
                inst.args[1] = Value::Reg(known);
            }
        }
    }
    function.blocks[onward].insts.insert(0, known);
    function.put_phis_first(onward);
    Some(())
}

fn hoist_one(function: &mut Function, graph: &Graph, l: &Loop) -> Option<()> {
    let counters = function.counters(l);
    let mut counters = counters
        .iter()
        .filter(|counter| (counter.start, counter.step) == (Value::Int(0), 1));
    let (counter, end, block, (length, onward, _)) = counters.find_map(|counter| {
        let index = Value::Reg(counter.phi);
        let end = limit(function, l.header, index, l)?.0;
        let mut always = l.blocks[1..]
            .iter()
            .filter(|&&block| graph.dominates(block, counter.latch));
        always.find_map(|&block| Some((counter, end, block, limit(function, block, index, l)?)))
    })?;
    let bits = function.insts[counter.phi].bits;
    require_less(
        function,
        [counter.entry, l.header],
        [length, end],
        bits,
        false,
    );
    function.blocks[block].exit = Exit::Jump(onward);
    Some(())
}
