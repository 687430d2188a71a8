//! Keeps a counter and its next value from being alive together, so that one register serves both.

use super::{Function, Inst, Op, halves};
use crate::graph::Graph;
use crate::symbol::Byte;

/// The most that is worth adding by counting.
const LONGEST_STEP: u8 = 2;

/// The byte that `inst` adds a constant to, and the constant.
fn step_of(inst: &Inst) -> Option<(Byte, u8)> {
    match (inst.op, &inst.args[..]) {
        (Op::Add, &[base @ Byte::Val(_), Byte::Imm(by)]) => Some((base, by)),
        _ => None,
    }
}

fn is_short(by: u8) -> bool {
    by.min(by.wrapping_neg()) <= LONGEST_STEP
}

/// The blocks that can be reached only through `block`.
fn below(graph: &Graph, block: usize) -> Vec<usize> {
    let later = graph.order[graph.rank[block] + 1..].iter().copied();
    later.filter(|&b| graph.dominates(block, b)).collect()
}

/// Works `i + 2` out from `i + 1`, where nothing else needs `i` any more.
pub fn chain(function: &mut Function) {
    let graph = function.graph();
    for &block in &graph.order {
        for at in 0..function.blocks[block].insts.len() {
            let inst = &function.blocks[block].insts[at];
            let Some((base, near)) = step_of(inst).filter(|step| is_short(step.1)) else {
                continue;
            };
            let (next, below) = (Byte::Val(inst.outs[0]), below(&graph, block));
            let is_further = |inst: &Inst| {
                step_of(inst).is_some_and(|(same, by)| {
                    same == base && by.cast_signed().signum() == near.cast_signed().signum()
                })
            };
            let is_needed = below.iter().map(|&b| &function.blocks[b]).any(|own| {
                let others = own.insts.iter().filter(|inst| !is_further(inst));
                (others.flat_map(|inst| &inst.args).chain(&own.exit.args)).any(|&arg| arg == base)
            });
            if is_needed {
                continue;
            }
            let starts = below.iter().map(|&b| (b, 0)).chain([(block, at + 1)]);
            for (b, start) in starts {
                for inst in &mut function.blocks[b].insts[start..] {
                    if let Some((_, by)) = step_of(inst).filter(|_| is_further(inst))
                        && by != near
                    {
                        inst.args = vec![next, Byte::Imm(by.wrapping_sub(near))];
                    }
                }
            }
        }
    }
}

/// Makes a step after the last use of the old value, on each side of a branch that wants the new one.
pub fn delay(function: &mut Function) {
    let graph = function.graph();
    let (loops, frequencies) = (graph.loops(), function.frequencies(&graph));
    for &block in &graph.order {
        if !function.tempo.is_hot(frequencies[block]) {
            continue;
        }
        let below = below(&graph, block);
        for at in (0..function.blocks[block].insts.len()).rev() {
            let step = function.blocks[block].insts[at].clone();
            let (old, by) = halves(&step.args);
            let is_step = step.op == Op::Add
                && (matches!(*by, [Byte::Imm(by)] if is_short(by)) || Byte::join(by) == Some(1));
            let is_new = |arg: Byte| arg.val().is_some_and(|v| step.outs.contains(&(v as u32)));
            if !is_step || function.blocks[block].operands().any(is_new) {
                continue;
            }
            let uses_old = |b: usize| function.blocks[b].operands().filter(|&arg| arg == old[0]);
            let wanting = |&child: &usize| {
                let under = below.iter().filter(|&&b| graph.dominates(child, b));
                graph.idom[child] == block
                    && (under.flat_map(|&b| function.blocks[b].operands())).any(is_new)
            };
            let children: Vec<_> = below.iter().copied().filter(wanting).collect();
            let enters_loop = loops.iter().any(|l| children.contains(&l.header));
            let is_old_needed =
                uses_old(block).count() > 1 || below.iter().any(|&b| uses_old(b).next().is_some());
            if enters_loop || !is_old_needed {
                continue;
            }
            function.blocks[block].insts.remove(at);
            for child in children {
                let new = function.push(child, Op::Add, step.args.clone(), step.outs.len());
                function.blocks[child].insts.rotate_right(1);
                for &b in below.iter().filter(|&&b| graph.dominates(child, b)) {
                    for arg in function.blocks[b].operands_mut() {
                        let place = step.outs.iter().position(|&out| Byte::Val(out) == *arg);
                        *arg = place.map_or(*arg, |i| new[i]);
                    }
                }
            }
        }
    }
}

/// Does the same early, so that `loops` finds each step where its loop goes round.
pub fn delay_with_room(function: &mut Function) {
    if function.tempo.has_room() {
        delay(function);
    }
}
