//! Drops a counter that a loop only steps, such as that of `position`, and works it out from another afterwards.

use super::interval::Interval;
use super::loops::Counter;
use super::ranges::Ranges;
use super::{Function, Inst, Op, Value, mask, simplify};
use crate::graph::Loop;
use crate::symbol::Sym;
use std::collections::BTreeMap;

pub fn run(function: &mut Function, results: &BTreeMap<Sym, Interval>) {
    while function.tempo.is_fast() && drop_one(function, results).is_some() {
        simplify::fold(function);
    }
}

fn is_idle(function: &Function, counter: &Counter, l: &Loop) -> bool {
    let own = [Value::Reg(counter.phi), counter.next];
    l.blocks.iter().map(|&b| &function.blocks[b]).all(|block| {
        let others = block
            .insts
            .iter()
            .filter(|&&reg| !own.contains(&Value::Reg(reg)));
        let operands = others.flat_map(|&reg| &function.insts[reg].args).copied();
        !operands
            .chain(block.exit.value())
            .any(|operand| own.contains(&operand))
    })
}

fn drop_one(function: &mut Function, results: &BTreeMap<Sym, Interval>) -> Option<()> {
    let old = function.clone();
    let graph = old.graph();
    let (loops, frequencies) = (graph.loops(), old.frequencies(&graph));
    let mut hot = loops
        .iter()
        .filter(|l| old.tempo.is_hot(frequencies[l.header]));
    let (l, idle, kept) = hot.find_map(|l| {
        let counters = old
            .counters(l)
            .into_iter()
            .filter(|counter| counter.start != Value::Undef);
        let (idle, busy): (Vec<_>, Vec<_>) =
            counters.partition(|counter| is_idle(&old, counter, l));
        idle.into_iter().find_map(|idle| {
            let bits = old.insts[idle.phi].bits;
            let steps = [idle.step, idle.step.wrapping_neg() & mask(bits)];
            let fits =
                |kept: &&Counter| old.insts[kept.phi].bits == bits && steps.contains(&kept.step);
            Some((l, idle, *busy.iter().find(fits)?))
        })
    })?;
    let (ranges, bits) = (Ranges::new(&old, results), old.insts[idle.phi].bits);
    let own = [Value::Reg(idle.phi), idle.next];
    // Each use gets a value of its own, of which the tests of the others say nothing. So phis keep what those showed.
    for (block, phi) in old.placed_in_blocks().filter(|_| old.tempo.has_room()) {
        if let Op::Phi(_) = old.insts[phi].op {
            function.insts[phi].range = ranges.at(Value::Reg(phi), old.insts[phi].bits, block);
        }
    }
    // Adds to a block, at this position, the instructions that work out `value`.
    let work_out =
        |function: &mut Function, value: Value, seen_in: usize, block: usize, at: usize| {
            let mut insts = Vec::new();
            let mut emit = |op, args, range| {
                insts.push(function.add(Inst {
                    range,
                    ..Inst::new(op, args, bits)
                }));
                Value::Reg(function.insts.len() - 1)
            };
            let moved = emit(Op::Sub, vec![Value::Reg(kept.phi), kept.start], None);
            let op = if kept.step == idle.step {
                Op::Add
            } else {
                Op::Sub
            };
            let mut new = emit(op, vec![idle.start, moved], None);
            if value == idle.next {
                new = emit(Op::Add, vec![new, Value::Int(idle.step)], None);
            }
            let new = emit(Op::Freeze, vec![new], ranges.at(value, bits, seen_in));
            function.blocks[block].insts.splice(at..at, insts);
            new
        };
    for &block in graph.order.iter().filter(|block| !l.blocks.contains(block)) {
        for &user in &old.blocks[block].insts {
            while let Some(&value) = function.insts[user]
                .args
                .iter()
                .find(|arg| own.contains(arg))
            {
                let inputs = function.insts[user].inputs();
                let Some(&(from, _)) = inputs.iter().find(|input| input.1 == value) else {
                    let at = function.blocks[block]
                        .insts
                        .iter()
                        .position(|&reg| reg == user)?;
                    let new = work_out(function, value, block, block, at);
                    function.insts[user]
                        .args
                        .iter_mut()
                        .filter(|arg| **arg == value)
                        .for_each(|arg| *arg = new);
                    continue;
                };
                let edge = function.split_edge(from, block);
                let seen_in = if from < old.blocks.len() {
                    from
                } else {
                    l.header
                };
                let new = work_out(function, value, seen_in, edge, 0);
                *function.insts[user].args.last_mut()? = new;
            }
        }
        if let Some(value) = old.blocks[block]
            .exit
            .value()
            .filter(|value| own.contains(value))
        {
            let end = function.blocks[block].insts.len();
            let new = work_out(function, value, block, block, end);
            *function.blocks[block].exit.value_mut()? = new;
        }
    }
    Some(())
}
