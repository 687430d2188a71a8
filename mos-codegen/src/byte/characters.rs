//! Undoes what LLVM makes of tests and changes of characters, where branches suit the 6502 better.

use super::{Block, Cond, Exit, Flow, Function, Inst, Op};
use crate::symbol::Byte;

/// Compares a byte with both ends of a range, where a subtraction would spoil it for what follows.
pub fn compare_with_ends(function: &mut Function) {
    let (graph, uses) = (function.graph(), function.use_counts());
    let frequencies = function.frequencies(&graph);
    for &block in &graph.order {
        let own = &function.blocks[block];
        let (&Flow::Branch(cond), &[Byte::Val(offset), Byte::Imm(length)]) =
            (&own.exit.flow, &own.exit.args[..])
        else {
            continue;
        };
        let Some(at) = own.insts.iter().position(|inst| inst.outs == [offset]) else {
            continue;
        };
        let (Op::Add, &[Byte::Val(byte), Byte::Imm(by)]) =
            (own.insts[at].op, &own.insts[at].args[..])
        else {
            continue;
        };
        if cond.is_equality()
            || !function.tempo.is_lavish(frequencies[block])
            || uses[offset as usize] > 1
                && (uses[byte as usize] == 1 || by.cast_signed().unsigned_abs() <= 2)
        {
            continue;
        }
        let mut sides =
            [Cond::AtLeast, Cond::Less].map(|side| own.exit.targets[usize::from(cond == side)]);
        let mut ends = [by.wrapping_neg(), length.wrapping_sub(by)];
        if ends[1] < ends[0] {
            sides.reverse();
            ends.reverse();
        }
        let ([inside, outside], byte) = (sides, [Byte::Val(byte)]);
        let [first, end] = ends.map(|end| [Byte::Imm(end)]);
        let rest = function.add_block(Exit::branch(Cond::Less, &byte, &end, inside, outside));
        if uses[offset as usize] == 1 {
            function.blocks[block].insts.remove(at);
        }
        function.blocks[block].exit = Exit::branch(Cond::Less, &byte, &first, outside, rest);
    }
    super::flow::split_edges(function);
}

/// Makes `a | if test { 32 } else { 0 }` an operation on one side of the test.
pub fn change_on_one_side(function: &mut Function) {
    let (graph, uses, def_blocks) = (
        function.graph(),
        function.use_counts(),
        function.def_blocks(),
    );
    for &block in &graph.order[1..] {
        let preds = &graph.preds[block];
        if preds
            .iter()
            .any(|&pred| graph.rank[pred] >= graph.rank[block])
        {
            continue;
        }
        for (i, param) in function.blocks[block]
            .params
            .clone()
            .into_iter()
            .enumerate()
        {
            let passed =
                Vec::from_iter(preds.iter().map(|&pred| function.blocks[pred].exit.args[i]));
            let other_operand = |inst: &Inst| match (inst.op, &inst.args[..]) {
                (Op::Or | Op::Xor | Op::Add, &[Byte::Val(a), Byte::Val(b)]) if a == param => {
                    Some(b)
                }
                (Op::Or | Op::Xor | Op::Add, &[Byte::Val(a), Byte::Val(b)]) if b == param => {
                    Some(a)
                }
                _ => None,
            };
            let mut insts = function.blocks[block].insts.iter().enumerate();
            let found = insts.find_map(|(at, inst)| Some((at, other_operand(inst)?)));
            let Some((at, other)) = found.filter(|&(_, other)| {
                uses[param as usize] == 1
                    && def_blocks
                        .get(other as usize)
                        .is_some_and(|&def| def != block)
                    && passed.iter().all(|arg| arg.imm().is_some())
                    && passed.iter().filter(|&&arg| arg != Byte::ZERO).count() == 1
            }) else {
                continue;
            };
            let inst = function.blocks[block].insts.remove(at);
            function.blocks[block].params[i] = inst.outs[0];
            for (&pred, constant) in preds.iter().zip(passed) {
                function.blocks[pred].exit.args[i] = match constant {
                    Byte::ZERO => Byte::Val(other),
                    _ => function.push(pred, inst.op, vec![Byte::Val(other), constant], 1)[0],
                };
            }
        }
    }
}

/// Makes `c - b'0'` an exclusive or, which needs no carry, where it is used only once it has proved to be a digit.
pub fn flip_digits(function: &mut Function) {
    let graph = function.graph();
    for &block in graph.order.iter().filter(|_| function.tempo.has_room()) {
        let Block { insts, exit, .. } = &function.blocks[block];
        let (&Flow::Branch(cond), &[digit @ Byte::Val(out), Byte::Imm(count)]) =
            (&exit.flow, &exit.args[..])
        else {
            continue;
        };
        let Some(at) = insts
            .iter()
            .position(|inst| inst.op == Op::Add && inst.outs == [out])
        else {
            continue;
        };
        let Some(first) = insts[at].args[1].imm().map(u8::wrapping_neg) else {
            continue;
        };
        let inside = exit.targets[usize::from(cond != Cond::Less)];
        let uses = |b: &usize| {
            function.blocks[*b]
                .operands()
                .filter(|&arg| arg == digit)
                .count()
        };
        let elsewhere: usize = graph
            .order
            .iter()
            .filter(|&&b| !graph.dominates(inside, b))
            .map(uses)
            .sum();
        let is_read = graph.order.iter().map(uses).sum::<usize>() > 1;
        if !cond.is_equality() && elsewhere == 1 && is_read && (0..count).all(|n| first & n == 0) {
            let own = &mut function.blocks[block].insts[at];
            (own.op, own.args[1]) = (Op::Xor, Byte::Imm(first));
        }
    }
}
