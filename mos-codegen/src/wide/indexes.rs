//! Makes a position that runs through a slice the slice's start plus an index, which the loop then tests.
//!
//! That pays if the index is a byte and the position is not, or if the loop counts its turns anyway.

use super::interval::Interval;
use super::loops::Counter;
use super::ranges::Ranges;
use super::{Exit, Function, Inst, Op, Pred, Value, simplify, turns};
use crate::graph::Loop;
use crate::symbol::Sym;
use std::collections::BTreeMap;

/// The test that ends a loop when `counter` has gone a length from its start, that length, and whether it is a pointer.
fn ending(function: &Function, l: &Loop, counter: &Counter) -> Option<(usize, Value, bool)> {
    let graph = function.graph();
    l.blocks.iter().find_map(|&block| {
        let Exit::Branch(Value::Reg(test), yes, no) = function.blocks[block].exit else {
            return None;
        };
        let (leave, end) = match (&function.insts[test].op, &function.insts[test].args[..]) {
            (Op::Cmp(pred), &[tested, end]) if tested == Value::Reg(counter.phi) => match pred {
                Pred::Eq => (yes, end),
                Pred::Ne => (no, end),
                _ => return None,
            },
            _ => return None,
        };
        let sum = function
            .def(end)
            .filter(|sum| sum.op == Op::Add && sum.bits == 16)?;
        let length = sum.args[1 - sum.args.iter().position(|&arg| arg == counter.start)?];
        (!l.blocks.contains(&leave)
            && function.is_steady(length, l)
            && graph.dominates(block, counter.latch))
        .then_some((test, length, sum.in_bounds))
    })
}

/// Returns whether any loop changed.
pub fn run(function: &mut Function, results: &BTreeMap<Sym, Interval>) -> bool {
    let (old, mut changed) = (function.clone(), false);
    let ranges = std::cell::LazyCell::new(|| Ranges::new(&old, results));
    for l in old.graph().loops() {
        let mut counters = old.counters(&l);
        counters.retain(|counter| counter.step == 1 && old.insts[counter.phi].bits == 16);
        let is_counted = counters
            .iter()
            .any(|counter| counter.start == Value::Int(0));
        for counter in counters {
            let Some((test, length, is_pointer)) = ending(&old, &l, &counter) else {
                continue;
            };
            let [position, most] = [Value::Reg(counter.phi), length].map(|value| {
                let range = ranges.at(value, 16, l.header);
                range.unwrap_or(Interval::full(16)).unsigned(16)
            });
            if position.span() <= 255
                || if is_pointer {
                    !is_counted
                } else {
                    most.hi > 255
                }
            {
                continue;
            }
            let phi = function.add(Inst::new(Op::Phi(Vec::new()), Vec::new(), 16));
            let index = Value::Reg(phi);
            let step = Inst::new(Op::Add, vec![index, Value::Int(1)], 16);
            let next = function.append(counter.latch, step);
            let inputs = vec![(counter.entry, Value::Int(0)), (counter.latch, next)];
            function.insts[phi].set_inputs(inputs);
            function.insts[test].args = vec![index, length];
            function.insts[counter.phi] = Inst {
                range: Some(position),
                in_bounds: is_pointer,
                ..Inst::new(Op::Add, vec![counter.start, index], 16)
            };
            function.blocks[l.header].insts.push(phi);
            function.put_phis_first(l.header);
            changed = true;
        }
    }
    if !changed {
        for l in old.graph().loops() {
            changed |= count_up(function, &old, &ranges, &l).is_some();
        }
    }
    if changed {
        simplify::fold(function);
        turns::merge_counters(function);
    }
    changed
}

/// Counts up instead where a length runs down by ones to a limit, as in `windows` and `split_first`.
///
/// The pointers that move with it become their starts plus that count.
fn count_up(function: &mut Function, old: &Function, ranges: &Ranges, l: &Loop) -> Option<()> {
    let mut counters = old.counters(l);
    counters.retain(|counter| old.insts[counter.phi].bits == 16 && counter.start != Value::Undef);
    let range = |value| Some(ranges.at(value, 16, l.header)?.unsigned(16));
    let Exit::Branch(Value::Reg(test), yes, _) = old.blocks[l.header].exit else {
        return None;
    };
    let &[tested, limit] = &old.insts[test].args[..] else {
        return None;
    };
    let length = counters
        .iter()
        .find(|counter| Value::Reg(counter.phi) == tested && counter.step == 0xFFFF)?;
    let shortest = match old.insts[test].op {
        Op::Cmp(Pred::Eq) if limit == Value::Int(0) => Value::Int(1),
        Op::Cmp(Pred::Less { signed: false })
            if old.is_steady(limit, l) && range(limit)?.lo > 0 =>
        {
            limit
        }
        _ => return None,
    };
    // A short loop would not repay working out its position afterwards.
    let is_read_later = |counter: &Counter| {
        let own = [Value::Reg(counter.phi), counter.next];
        let mut later = old.placed().filter(|(block, _)| !l.blocks.contains(block));
        later.any(|(_, inst)| inst.args.iter().any(|arg| own.contains(arg)))
    };
    let followers = counters
        .iter()
        .filter(|counter| counter.step == 1 && counter.start != Value::Int(0));
    let followers: Vec<_> = followers
        .filter(|counter| old.def(counter.next).is_some_and(|step| step.in_bounds))
        .collect();
    if l.blocks.contains(&yes)
        || followers.is_empty() && shortest == Value::Int(1)
        || followers.iter().copied().chain([length]).any(is_read_later)
    {
        return None;
    }

    let most = range(length.start)?.hi - (range(shortest)?.lo - 1);
    let most = Some(Interval::up_to(most.max(0)));
    let entry = function.split_edge(length.entry, l.header);
    let turns = if shortest == Value::Int(1) {
        length.start
    } else {
        let spare = function.append(
            entry,
            Inst::new(Op::Add, vec![shortest, Value::Int(0xFFFF)], 16),
        );
        let turns = Inst::new(
            Op::Intrinsic("usub.sat".into()),
            vec![length.start, spare],
            16,
        );
        function.append(
            entry,
            Inst {
                range: most,
                ..turns
            },
        )
    };
    let phi = function.add(Inst {
        range: most,
        ..Inst::new(Op::Phi(Vec::new()), Vec::new(), 16)
    });
    let index = Value::Reg(phi);
    let next = function.append(
        length.latch,
        Inst::new(Op::Add, vec![index, Value::Int(1)], 16),
    );
    function.insts[phi].set_inputs(vec![(entry, Value::Int(0)), (length.latch, next)]);
    (function.insts[test].op, function.insts[test].args) = (Op::Cmp(Pred::Eq), vec![index, turns]);
    let moved = followers
        .into_iter()
        .map(|pointer| (pointer, Op::Add))
        .chain([(length, Op::Sub)]);
    for (counter, op) in moved {
        function.insts[counter.phi] = Inst {
            range: range(Value::Reg(counter.phi)),
            in_bounds: op == Op::Add,
            ..Inst::new(op, vec![counter.start, index], 16)
        };
    }
    function.blocks[l.header].insts.push(phi);
    function.put_phis_first(l.header);
    Some(())
}
