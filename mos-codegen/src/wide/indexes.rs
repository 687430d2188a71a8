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
    if changed {
        simplify::fold(function);
        turns::merge_counters(function);
    }
    changed
}
