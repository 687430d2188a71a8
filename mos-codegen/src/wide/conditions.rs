//! Uses what intervals and earlier branches say of values and conditions.

use super::interval::{Interval, MAX_BITS};
use super::ranges::Ranges;
use super::{Block, Exit, Function, Inst, Op, Pred, Value, arguments, mask, simplify};
use crate::graph::Graph;
use crate::symbol::Sym;
use std::collections::BTreeMap;

/// Replaces each value that can be only one number, and takes the branches that are then decided.
pub fn decide(function: &mut Function, results: &BTreeMap<Sym, Interval>) {
    let ranges = Ranges::new(function, results);
    let mut known = vec![None; function.insts.len()];
    for (block, reg) in function.placed_in_blocks() {
        let inst = &function.insts[reg];
        known[reg] = match (&inst.op, &inst.args[..]) {
            (Op::Cmp(pred @ (Pred::Eq | Pred::Ne)), &[pointer, Value::Int(0)])
                if arguments::bounded_object(function, pointer).is_some()
                    && function.def(pointer).is_some() =>
            {
                Some((*pred == Pred::Ne).into())
            }
            (&Op::Cmp(pred), &[a, b])
                if inst.arg_bits == 16
                    && let Some(truth) = ranges.compare_sums(pred, a, b, block) =>
            {
                Some(truth.into())
            }
            _ if (1..=MAX_BITS).contains(&inst.bits) => {
                let only = ranges
                    .at(Value::Reg(reg), inst.bits, block)
                    .and_then(Interval::single);
                only.map(|n| n as u128 & mask(inst.bits))
            }
            _ => None,
        };
    }
    // LLVM masks an index that it has just checked.
    let is_idle_mask = |&(block, reg): &(usize, usize)| {
        let inst = &function.insts[reg];
        let (Op::And, &[index, Value::Int(mask)]) = (&inst.op, &inst.args[..]) else {
            return false;
        };
        let fits = |range: Interval| range.unsigned(inst.bits).hi as u128 <= mask;
        function.tempo.has_room()
            && inst.bits >= 8
            && mask.wrapping_add(1).is_power_of_two()
            && ranges.at(index, inst.bits, block).is_some_and(fits)
    };
    let masks = function.placed_in_blocks().filter(is_idle_mask);
    let masks: Vec<_> = masks
        .map(|(block, reg)| {
            (
                reg,
                ranges.at(Value::Reg(reg), function.insts[reg].bits, block),
            )
        })
        .collect();
    let open = function.placed_regs().filter(|&reg| known[reg].is_none());
    let by_way_in: Vec<_> = open
        .filter_map(|reg| Some((reg, decide_by_way_in(function, &ranges, reg)?)))
        .collect();
    let one_sided = function
        .placed_in_blocks()
        .filter(|&(_, reg)| function.tempo.has_room() && known[reg].is_none());
    let one_sided: Vec<_> = one_sided
        .filter_map(|(block, reg)| Some((reg, lower_end(function, &ranges, reg, block)?)))
        .collect();
    for (reg, args) in one_sided {
        (function.insts[reg].op, function.insts[reg].args) =
            (Op::Cmp(Pred::AtLeast { signed: false }), args);
    }
    for (reg, range) in masks {
        let inst = &mut function.insts[reg];
        *inst = Inst {
            range,
            ..Inst::new(Op::Freeze, vec![inst.args[0]], inst.bits)
        };
    }
    function.for_each_operand(|value| {
        if let Value::Reg(reg) = *value {
            *value = known[reg].map_or(*value, Value::Int);
        }
    });
    for (test, (block, inputs)) in by_way_in {
        function.insts[test] = Inst::new(Op::Phi(Vec::new()), Vec::new(), 1);
        function.insts[test].set_inputs(inputs);
        function.blocks[block].insts.retain(|&reg| reg != test);
        function.blocks[block].insts.insert(0, test);
    }
    for block in &mut function.blocks {
        block.exit = match &block.exit {
            &Exit::Branch(Value::Int(truth), yes, no) => {
                Exit::Jump(if truth == 0 { no } else { yes })
            }
            Exit::Switch {
                value: Value::Int(n),
                default,
                cases,
                ..
            } => Exit::Jump(
                cases
                    .iter()
                    .find(|case| case.0 == *n)
                    .map_or(*default, |case| case.1),
            ),
            _ => continue,
        };
    }
    function.prune();
    simplify::fold(function);
    function.join_chains();
}

/// The `x` and `k` of a test `x - k < n` that can fail only because `x` is less than `k`, as when a stack is popped.
fn lower_end(
    function: &Function,
    ranges: &Ranges,
    test: usize,
    block: usize,
) -> Option<Vec<Value>> {
    let test = &function.insts[test];
    let (Op::Cmp(Pred::Less { signed: false }), &[less, Value::Int(n @ ..0x8000)], 16) =
        (&test.op, &test.args[..], test.arg_bits)
    else {
        return None;
    };
    let &[x, Value::Int(minus @ 0x8001..)] =
        &function.def(less).filter(|sum| sum.op == Op::Add)?.args[..]
    else {
        return None;
    };
    let (k, most) = (
        0x10000 - minus,
        ranges.at(x, 16, block)?.unsigned(16).hi as u128,
    );
    (most < n + k).then(|| vec![x, Value::Int(k)])
}

/// The block of a test of a phi, as of an `Option` that was just made, and its outcome for each way in.
fn decide_by_way_in(
    function: &Function,
    ranges: &Ranges,
    test: usize,
) -> Option<(usize, Vec<(usize, Value)>)> {
    let inst = &function.insts[test];
    let (&Op::Cmp(pred), &[Value::Reg(phi), Value::Int(n)]) = (&inst.op, &inst.args[..]) else {
        return None;
    };
    let (inputs, bits) = (function.insts[phi].inputs(), inst.arg_bits);
    let block = function
        .block_of(test)
        .filter(|&block| !inputs.is_empty() && function.blocks[block].insts.contains(&phi))?;
    let outcome = |(from, value)| {
        let truth =
            ranges
                .at(value, bits, from)?
                .decides(pred, Interval::exactly(n as i128), bits)?;
        (value != Value::Undef && ranges.graph.rank[from] < ranges.graph.rank[block])
            .then_some((from, Value::Int(truth.into())))
    };
    Some((
        block,
        inputs.into_iter().map(outcome).collect::<Option<_>>()?,
    ))
}

/// The truth of a condition on the way from `from` to `to`, if a branch on it has shown that.
pub fn truth_on_edge(
    function: &Function,
    graph: &Graph,
    condition: Value,
    from: usize,
    to: usize,
) -> Option<bool> {
    match function.blocks[from].exit {
        Exit::Branch(tested, yes, no) if tested == condition && yes != no => Some(to == yes),
        _ => truth_in(function, graph, condition, from),
    }
}

fn truth_in(function: &Function, graph: &Graph, condition: Value, block: usize) -> Option<bool> {
    match graph.preds[block][..] {
        [] => None,
        [only] => truth_on_edge(function, graph, condition, only, block),
        _ => truth_in(function, graph, condition, graph.idom[block]),
    }
}

/// A condition that is also kept for later, as in `all` and `any`, becomes a phi of constants.
pub fn remember_by_path(function: &mut Function) {
    let (graph, uses) = (function.graph(), function.use_counts());
    let tested = graph
        .order
        .iter()
        .filter_map(|&b| match function.blocks[b].exit {
            Exit::Branch(condition @ Value::Reg(reg), ..) if uses[reg] > 1 => Some(condition),
            _ => None,
        });
    for condition in tested.collect::<std::collections::BTreeSet<_>>() {
        let constant = |truth: bool| Value::Int(truth.into());
        // What stands for the condition in each block.
        let mut versions = vec![condition; function.blocks.len()];
        for &block in &graph.order[1..] {
            let edge = |&from: &usize| {
                Some((
                    from,
                    constant(truth_on_edge(function, &graph, condition, from, block)?),
                ))
            };
            let inputs = graph.preds[block]
                .iter()
                .map(edge)
                .collect::<Option<Vec<_>>>();
            let version = inputs.map_or(versions[graph.idom[block]], |inputs| {
                let mut phi = Inst::new(Op::Phi(Vec::new()), Vec::new(), 1);
                phi.set_inputs(inputs);
                let phi = function.add(phi);
                function.blocks[block].insts.insert(0, phi);
                Value::Reg(phi)
            });
            versions[block] = version;
            for reg in function.blocks[block].insts.clone() {
                let inputs = function.insts[reg].inputs();
                for i in 0..function.insts[reg].args.len() {
                    if function.insts[reg].args[i] == condition {
                        function.insts[reg].args[i] = inputs.get(i).map_or(version, |input| {
                            truth_on_edge(function, &graph, condition, input.0, block)
                                .map_or(condition, constant)
                        });
                    }
                }
            }
        }
        for (block, version) in function.blocks.iter_mut().zip(versions) {
            if let Some(value) = block.exit.value_mut().filter(|value| **value == condition) {
                *value = version;
            }
        }
    }
    simplify::fold(function);
}

/// `flag |= a == b` becomes a store of 1 on one side of a branch, which spares making a number of the test.
pub fn set_by_branching(function: &mut Function) {
    let uses = function.use_counts();
    let only = |value: Value| match value {
        Value::Reg(reg) if uses.get(reg) == Some(&1) => Some(reg),
        _ => None,
    };
    let plan = |function: &Function, block: usize, at: usize| {
        let insts = &function.blocks[block].insts;
        let store = Some(&function.insts[insts[at]])
            .filter(|inst| inst.op == Op::Store { volatile: false })?;
        let both = Some(&function.insts[only(store.args[1])?]).filter(|inst| inst.op == Op::Or)?;
        [0, 1].into_iter().find_map(|i| {
            let (old, truth) = (
                only(both.args[i])?,
                &function.insts[only(both.args[1 - i])?],
            );
            let load = &function.insts[old];
            let between = &insts[insts[..at].iter().position(|&reg| reg == old)?..at];
            let is_quiet = |&reg: &usize| !simplify::has_effect(&function.insts[reg]);
            let test = (truth.op == Op::Resize && truth.arg_bits == 1).then(|| truth.args[0])?;
            (load.op == Op::Load { volatile: false }
                && load.args[0] == store.args[0]
                && load.range == Some(Interval::up_to(1))
                && between.iter().all(is_quiet))
            .then_some(test)
        })
    };
    let mut block = 0;
    while let Some(count) = function.blocks.get(block).map(|block| block.insts.len()) {
        if let Some((at, test)) = (0..count).find_map(|at| Some((at, plan(function, block, at)?))) {
            let [side, rest] = [0, 1].map(|i| function.blocks.len() + i);
            function.rename_source(block, rest);
            let own = &mut function.blocks[block];
            let (after, store) = (own.insts.split_off(at + 1), own.insts.split_off(at));
            let exit = std::mem::replace(&mut own.exit, Exit::Branch(test, side, rest));
            function.insts[store[0]].args[1] = Value::Int(1);
            function.blocks.extend([
                Block {
                    insts: store,
                    exit: Exit::Jump(rest),
                },
                Block { insts: after, exit },
            ]);
        }
        block += 1;
    }
    simplify::fold(function);
}

/// Makes a phi of widened truths, as `count` adds for `a && b`, the widened phi of those truths.
fn join_truths(function: &mut Function) {
    for (block, phi) in function.placed_in_blocks().collect::<Vec<_>>() {
        let truth = |(from, value): (usize, Value)| match function.def(value) {
            Some(def) => (def.op == Op::Resize && def.arg_bits == 1).then(|| (from, def.args[0])),
            None => matches!(value, Value::Int(0 | 1)).then_some((from, value)),
        };
        let (bits, inputs) = (function.insts[phi].bits, function.insts[phi].inputs());
        let truths: Option<Vec<_>> = inputs.into_iter().map(truth).collect();
        let is_added = || {
            function
                .placed()
                .any(|(_, user)| user.op == Op::Add && user.args.contains(&Value::Reg(phi)))
        };
        if let Some(truths) = truths.filter(|truths| bits > 1 && !truths.is_empty() && is_added()) {
            let joined = function.add(Inst::new(Op::Phi(Vec::new()), Vec::new(), 1));
            function.insts[joined].set_inputs(truths);
            function.insts[phi] = Inst {
                arg_bits: 1,
                ..Inst::new(Op::Resize, vec![Value::Reg(joined)], bits)
            };
            function.blocks[block].insts.push(joined);
            function.put_phis_first(block);
        }
    }
}

/// Adding the truth of a comparison becomes an increment on one side of a branch.
pub fn count_by_branching(function: &mut Function) {
    if function.tempo.has_room() {
        join_truths(function);
        simplify::fold(function);
    }
    let uses = function.use_counts();
    let only_use = |value: Value| matches!(value, Value::Reg(reg) if uses.get(reg) == Some(&1));
    for reg in function.placed_regs().collect::<Vec<_>>() {
        let inst = function.insts[reg].clone();
        let (Op::Add, &[a, b], false) = (&inst.op, &inst.args[..], inst.in_bounds) else {
            continue;
        };
        let counted = [(a, b), (b, a)].into_iter().find_map(|(sum, truth)| {
            let widened = function
                .def(truth)
                .filter(|def| def.op == Op::Resize && def.arg_bits == 1)?;
            let test = function.def(widened.args[0])?;
            let is_equality = matches!(test.op, Op::Cmp(Pred::Eq | Pred::Ne));
            let is_wide = inst.bits > 8 && only_use(widened.args[0]);
            let is_choice = matches!(test.op, Op::Phi(_) | Op::And | Op::Or | Op::Select);
            let branches = is_choice && function.tempo.is_fast() && only_use(widened.args[0]);
            (only_use(truth)
                && (is_equality || branches || is_wide && matches!(test.op, Op::Cmp(_))))
            .then_some((sum, widened.args[0]))
        });
        if let Some((sum, test)) = counted {
            let more = function
                .insert_before(reg, Inst::new(Op::Add, vec![sum, Value::Int(1)], inst.bits));
            function.insts[reg] = Inst {
                range: inst.range,
                ..Inst::new(Op::Select, vec![test, more, sum], inst.bits)
            };
        }
    }
    simplify::fold(function);
}
