//! Merges the phis that always hold the same value, so that a test of one bounds the other.
//!
//! All are taken to be equal until a turn of their loop shows otherwise.

use super::{Exit, Function, Op, Pred, Value, simplify};
use crate::graph::Graph;
use std::collections::BTreeMap;

/// The phi that is known to equal a constant on the way from one block to another. LLVM names either.
fn tested_equal(
    function: &Function,
    from: usize,
    to: usize,
    constant: Value,
    bits: u32,
) -> Option<Value> {
    let (Exit::Branch(test, yes, no), Value::Int(_)) = (&function.blocks[from].exit, constant)
    else {
        return None;
    };
    let test = function.def(*test).filter(|test| test.arg_bits == bits)?;
    let holds = test.op == Op::Cmp(Pred::Eq) && *yes == to && *no != to && test.args[1] == constant;
    let is_phi = |value: &Value| {
        function
            .def(*value)
            .is_some_and(|def| matches!(def.op, Op::Phi(_)))
    };
    holds.then(|| test.args[0]).filter(is_phi)
}

/// Where a phi is another value on every way in, it stands for that value from there on, with what each way has tested.
fn prefer_tested(function: &mut Function, graph: &Graph) {
    for (block, phi) in graph
        .order
        .iter()
        .flat_map(|&block| {
            function
                .phis(block)
                .into_iter()
                .map(move |phi| (block, phi))
        })
        .collect::<Vec<_>>()
    {
        let inst = &function.insts[phi];
        let source = |&(from, value): &(usize, Value)| {
            tested_equal(function, from, block, value, inst.bits).unwrap_or(value)
        };
        let sources: Vec<_> = inst.inputs().iter().map(source).collect();
        let Some(&old @ Value::Reg(reg)) = sources.first() else {
            continue;
        };
        let is_above = function
            .block_of(reg)
            .is_none_or(|at| at != block && graph.dominates(at, block));
        if !is_above || sources.iter().any(|&other| other != old) {
            continue;
        }
        let is_below = |other: usize| graph.reachable(other) && graph.dominates(block, other);
        for (at, user) in function.placed_in_blocks().collect::<Vec<_>>() {
            let inputs = function.insts[user].inputs();
            for (i, arg) in function.insts[user].args.iter_mut().enumerate() {
                if *arg == old && is_below(inputs.get(i).map_or(at, |input| input.0)) {
                    *arg = Value::Reg(phi);
                }
            }
        }
    }
}

pub fn run(function: &mut Function) {
    let graph = function.graph();
    if function.tempo.has_room() {
        prefer_tested(function, &graph);
    }
    // The first value that is known to equal each, or `None` while nothing is known.
    let mut firsts: Vec<Option<Value>> = (0..function.insts.len())
        .map(|reg| Some(Value::Reg(reg)))
        .collect();
    function.placed_regs().for_each(|reg| firsts[reg] = None);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        let mut seen: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for &block in &graph.order {
            for &reg in &function.blocks[block].insts {
                let inst = &function.insts[reg];
                let first_of = |value| {
                    if let Value::Reg(reg) = value {
                        firsts[reg]
                    } else {
                        Some(value)
                    }
                };
                let mut inputs = inst.inputs();
                inputs.sort_unstable();
                inputs.dedup();
                let (place, args): (_, Vec<_>) = match inst.op {
                    Op::Phi(_) => (
                        Some(block),
                        inputs.iter().map(|input| first_of(input.1)).collect(),
                    ),
                    _ => (None, inst.args.iter().map(|&arg| first_of(arg)).collect()),
                };
                let mut known = args.iter().flatten().copied();
                let only = known
                    .next()
                    .filter(|&first| place.is_some() && known.all(|arg| arg == first));
                let is_twin = |&&other: &&usize| {
                    let other = &function.insts[other];
                    let promises = |inst: &super::Inst| {
                        (inst.no_wrap, inst.in_bounds, inst.disjoint, inst.range)
                    };
                    place.is_some() || other.op == inst.op && promises(other) == promises(inst)
                };
                let first = match inst.op {
                    _ if only.is_some() => only,
                    Op::Phi(_) | Op::Add | Op::Sub | Op::And => {
                        let mut args = args;
                        for (arg, &(from, value)) in args.iter_mut().zip(&inputs) {
                            let tested = tested_equal(function, from, block, value, inst.bits);
                            *arg = tested.map_or(*arg, first_of);
                        }
                        let alike = seen.entry((place, inst.bits, args)).or_default();
                        alike.push(reg);
                        alike.iter().find(is_twin).map(|&first| Value::Reg(first))
                    }
                    _ => Some(Value::Reg(reg)),
                };
                changed |= std::mem::replace(&mut firsts[reg], first) != first;
            }
        }
    }
    let is_above = |first: Value, block: usize| match first {
        Value::Reg(first) => function.block_of(first).is_none_or(|at| {
            graph.dominates(at, block)
                && (at != block || matches!(function.insts[first].op, Op::Phi(_)))
        }),
        _ => true,
    };
    let phis = graph.order.iter().flat_map(|&block| {
        function
            .phis(block)
            .into_iter()
            .map(move |phi| (block, phi))
    });
    let merged = phis.filter_map(|(block, phi)| {
        let first =
            firsts[phi].filter(|&first| first != Value::Reg(phi) && is_above(first, block))?;
        Some((Value::Reg(phi), first))
    });
    let merged: BTreeMap<_, _> = merged.collect();
    if !merged.is_empty() {
        function.for_each_operand(|value| *value = merged.get(value).copied().unwrap_or(*value));
        simplify::fold(function);
    }
}
