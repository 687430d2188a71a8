//! Moves computations between blocks.

use super::{Block, Flow, Function, Inst, Mem, Op};
use crate::graph::{Graph, Loop};
use crate::symbol::Byte;

/// The block before the outermost loop around `block` in which none of `args` changes, or else `block`.
pub fn invariant_place(
    graph: &Graph,
    loops: &[Loop],
    def_blocks: &[usize],
    block: usize,
    args: &[Byte],
) -> usize {
    let steady = |l: &&Loop| {
        l.blocks.contains(&block)
            && !args
                .iter()
                .filter_map(|arg| arg.val())
                .any(|v| l.blocks.contains(&def_blocks[v]))
    };
    loops
        .iter()
        .find(steady)
        .map_or(block, |l| graph.idom[l.header])
}

/// Takes out of loops the sums that lowering made for addresses. LLVM has taken out most of the rest.
///
/// Hot loops lose all the arithmetic that does not change.
pub fn hoist(function: &mut Function) {
    let (graph, mut def_blocks) = (function.graph(), function.def_blocks());
    let loops = graph.loops();
    let frequencies = function.frequencies(&graph);
    let mut pointer_bytes = Vec::new();
    for inst in function.blocks.iter().flat_map(|block| &block.insts) {
        if let Op::Load(mem) | Op::Store(mem) = inst.op {
            pointer_bytes.extend(
                inst.args[1..mem.address_args()]
                    .iter()
                    .filter_map(|arg| arg.val()),
            );
        }
    }
    for &block in &graph.order {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            let addresses = inst.op == Op::Add
                && inst
                    .outs
                    .iter()
                    .any(|&out| pointer_bytes.contains(&(out as usize)));
            let hot = is_arithmetic(&inst) && function.tempo.is_hot(frequencies[block]);
            let to = Some(block)
                .filter(|_| addresses || hot)
                .map(|_| invariant_place(&graph, &loops, &def_blocks, block, &inst.args))
                .filter(|&to| frequencies[to] < frequencies[block])
                .unwrap_or(block);
            inst.outs
                .iter()
                .for_each(|&out| def_blocks[out as usize] = to);
            function.blocks[to].insts.push(inst);
        }
    }
}

fn is_arithmetic(inst: &Inst) -> bool {
    use Op::{Add, And, Or, Sar, Shl, Shr, Sign, Sub, Xor};
    matches!(inst.op, And | Or | Xor | Add | Sub | Shl | Shr | Sar | Sign)
}

/// Moves up what both sides of a branch compute. Folding then removes the second copy.
pub fn merge_sides(function: &mut Function) {
    for block in 0..function.blocks.len() {
        let exit = &function.blocks[block].exit;
        let (Flow::Branch(_), &[yes, no]) = (&exit.flow, &exit.targets[..]) else {
            continue;
        };
        let (shared, own) = std::mem::take(&mut function.blocks[yes].insts)
            .into_iter()
            .partition(|inst| {
                let mut others = function.blocks[no].insts.iter();
                is_arithmetic(inst)
                    && others.any(|other| other.op == inst.op && other.args == inst.args)
            });
        function.blocks[yes].insts = own;
        function.blocks[block].insts.extend::<Vec<_>>(shared);
    }
}

/// Moves each computation towards its uses, but never into a loop.
pub fn sink(function: &mut Function) {
    let graph = function.graph();
    let loops = graph.loops();
    let enters_loop = |from: usize, to: usize| {
        loops
            .iter()
            .any(|l| l.blocks.contains(&to) && !l.blocks.contains(&from))
    };
    let mut users = vec![Vec::new(); function.values as usize];
    for &block in &graph.order {
        function.blocks[block]
            .operands()
            .filter_map(Byte::val)
            .for_each(|v| users[v].push(block));
    }
    for &block in &graph.order {
        for i in (0..function.blocks[block].insts.len()).rev() {
            let insts = &function.blocks[block].insts;
            let inst = &insts[i];
            let uses = inst
                .outs
                .iter()
                .flat_map(|&out| &users[out as usize])
                .copied();
            let Some(mut to) = uses.reduce(|a, b| graph.common_dominator(a, b)) else {
                continue;
            };
            let is_load = matches!(inst.op, Op::Load(_));
            let is_stuck = |to: usize| {
                let others = || {
                    graph
                        .between(block, to)
                        .into_iter()
                        .flat_map(|b| &function.blocks[b].insts)
                };
                graph.preds[to] != [block] && others().any(|other| other.disturbs(inst))
            };
            while to != block && (enters_loop(block, to) || is_load && is_stuck(to)) {
                to = graph.idom[to];
            }
            if to == block
                || inst.has_effect()
                || insts[i..].iter().any(|later| later.disturbs(inst))
            {
                continue;
            }
            let inst = function.blocks[block].insts.remove(i);
            for v in inst.args.iter().filter_map(|arg| arg.val()) {
                users[v]
                    .iter_mut()
                    .find(|user| **user == block)
                    .into_iter()
                    .for_each(|user| *user = to);
            }
            function.blocks[to].insts.insert(0, inst);
        }
    }
}

/// Loads the bytes of a wide comparison again where they are needed after it, so that it can read them in place.
pub fn reload(function: &mut Function) {
    if !function.tempo.is_fast() {
        return;
    }
    let uses = function.use_counts();
    for block in 0..function.blocks.len() {
        let Block { insts, exit, .. } = function.blocks[block].clone();
        if !matches!(exit.flow, Flow::Branch(_)) || exit.args.len() <= 2 {
            continue;
        }
        for (i, load) in insts.iter().enumerate() {
            let (
                Op::Load(Mem {
                    base: Some(_),
                    volatile: false,
                    ..
                }),
                &[out],
            ) = (load.op, &load.outs[..])
            else {
                continue;
            };
            let is_out = |&arg: &Byte| arg == Byte::Val(out);
            let sides = exit
                .targets
                .iter()
                .flat_map(|&to| function.blocks[to].operands());
            let after = sides.filter(is_out).count() as u32;
            if !exit.args.iter().any(is_out)
                || uses.get(out as usize) != Some(&(after + 1))
                || insts[i..].iter().any(|later| later.disturbs(load))
            {
                continue;
            }
            for &to in &exit.targets {
                if function.blocks[to].operands().any(|arg| is_out(&arg)) {
                    let again = function.push(to, load.op, load.args.clone(), 1)[0];
                    function.blocks[to].insts.rotate_right(1);
                    function.blocks[to]
                        .operands_mut()
                        .filter(|arg| is_out(arg))
                        .for_each(|arg| *arg = again);
                }
            }
        }
    }
}
