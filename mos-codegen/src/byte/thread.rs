//! Sends a jump past an empty block whose exit its arguments decide.
//!
//! On the way into a loop, this moves the test to the bottom.

use super::fold::evaluate;
use super::{Block, Exit, Flow, Function, Inst, Op, as_bytes};
use crate::graph::Graph;
use crate::symbol::Byte;
use std::collections::BTreeMap;

/// Returns whether anything changed. Leaves edges to be split.
pub fn run(function: &mut Function) -> bool {
    let (graph, uses) = (function.graph(), function.use_counts());
    let mut changed = false;
    for &block in &graph.order {
        let from = &function.blocks[block].exit;
        let (Flow::Jump, Some(&next)) = (&from.flow, from.targets.first()) else {
            continue;
        };
        let Block {
            params,
            insts,
            exit,
            ..
        } = &function.blocks[next];
        if !insts.is_empty() || graph.rank[next] <= graph.rank[block] {
            continue;
        }
        let passed = |&arg| {
            params
                .iter()
                .position(|&param| Byte::Val(param) == arg)
                .map_or(arg, |i| from.args[i])
        };
        let args: Vec<_> = exit.args.iter().map(passed).collect();
        let uses_here = |param| {
            exit.args
                .iter()
                .filter(|&&arg| arg == Byte::Val(param))
                .count() as u32
        };
        let private = params
            .iter()
            .all(|&param| uses[param as usize] == uses_here(param));
        let entries = graph.preds[next]
            .iter()
            .filter(|&&pred| graph.rank[pred] < graph.rank[next])
            .count();
        let side = match (&exit.flow, &args[..]) {
            (Flow::Branch(cond), _) => evaluate(*cond, &args).map(|truth| usize::from(!truth)),
            (Flow::Switch(cases), &[Byte::Imm(n)]) => Some(
                cases
                    .iter()
                    .find(|case| case.0 == n)
                    .map_or(0, |case| case.1),
            ),
            _ => None,
        };
        let onward = exit.targets.iter().all(|&target| {
            // A loop keeps the block that gathers its ways in.
            let mut preds = graph.preds[target].iter();
            preds.all(|&pred| graph.rank[pred] < graph.rank[target])
                || graph.rank[target] > graph.rank[next] && graph.preds[next].len() == 1
        });
        // The outcome of a comparison is better branched on where it is made.
        let compares = |inst: &&Inst| matches!(inst.op, Op::Test(_) | Op::Call { .. });
        let mut comparisons = function.blocks[block].insts.iter().filter(compares);
        let is_test = match (&exit.flow, &args[..]) {
            (Flow::Branch(_), &[Byte::Val(flag), Byte::ZERO]) => {
                uses[flag as usize] == 1 && comparisons.any(|inst| inst.outs == [flag])
            }
            _ => false,
        };
        match side {
            // The test of a wide counter stays at the top, for `loops` to work on.
            Some(_)
                if function.tempo.is_fast()
                    && args.len() > 2
                    && entries < graph.preds[next].len() => {}
            // A loop must keep a single way in.
            Some(side) if !changed && (entries == 1 || entries == graph.preds[next].len()) => {
                bypass(function, block, next, side);
                return true;
            }
            None if private && is_test && entries == graph.preds[next].len() => {
                function.blocks[block].exit = Exit {
                    args,
                    ..exit.clone()
                };
                return true;
            }
            None if is_test && !changed && entries == graph.preds[next].len() => {
                repeat(function, block, next);
                return true;
            }
            None if private
                && onward
                && !matches!(exit.flow, Flow::Branch(_) | Flow::Switch(_)) =>
            {
                function.blocks[block].exit = Exit {
                    args,
                    ..exit.clone()
                };
                function.blocks[block].rare |= function.blocks[next].rare;
                changed = true;
            }
            _ => {}
        }
    }
    changed
}

/// Leads `from` straight to one side of `test`, and merges the parameters of `test` wherever both now arrive.
pub fn bypass(function: &mut Function, from: usize, test: usize, side: usize) {
    let params = function.blocks[test].params.clone();
    let join = function.add_block(Exit::jump(
        function.blocks[test].exit.targets[side],
        Vec::new(),
    ));
    function.blocks[join].params = function.fresh(params.len());
    function.blocks[from].exit.targets[0] = join;
    function.blocks[test].exit.targets[side] =
        function.add_block(Exit::jump(join, as_bytes(&params)));
    let twins = params.into_iter().zip(function.blocks[join].params.clone());
    merge(function, [test, join], twins.collect());
}

/// Gives `from` a copy of its own of `block`.
pub fn repeat(function: &mut Function, from: usize, block: usize) {
    let mut twin = Block {
        rare: false,
        ..function.blocks[block].clone()
    };
    let outs = twin.insts.iter_mut().flat_map(|inst| &mut inst.outs);
    let mut twins = Vec::new();
    for value in twin.params.iter_mut().chain(outs) {
        let new = function.fresh(1)[0];
        twins.push((std::mem::replace(value, new), new));
    }
    for arg in twin.operands_mut() {
        let own = twins.iter().find(|pair| Byte::Val(pair.0) == *arg);
        *arg = own.map_or(*arg, |pair| Byte::Val(pair.1));
    }
    let copy = function.blocks.len();
    function.blocks[from].exit.targets[0] = copy;
    function.blocks.push(twin);
    super::flow::split_edges(function);
    merge(function, [block, copy], twins);
}

/// Now that `twin` has new versions of values that `block` makes, gives each use the version that reaches it.
fn merge(function: &mut Function, [block, twin]: [usize; 2], twins: Vec<(u32, u32)>) {
    let graph = function.graph();
    for (old, new) in twins {
        let old = Byte::Val(old);
        let mut versions = BTreeMap::from([(block, old), (twin, Byte::Val(new))]);
        let users: Vec<_> = graph
            .order
            .iter()
            .copied()
            .filter(|&b| function.blocks[b].operands().any(|arg| arg == old))
            .collect();
        let news: Vec<_> = users
            .iter()
            .map(|&b| version(function, &graph, b, &mut versions))
            .collect();
        for (b, new) in users.into_iter().zip(news) {
            function.blocks[b]
                .operands_mut()
                .filter(|arg| **arg == old)
                .for_each(|arg| *arg = new);
        }
    }
}

/// The version of a value that reaches `block`, adding parameters where versions meet.
fn version(
    function: &mut Function,
    graph: &Graph,
    block: usize,
    versions: &mut BTreeMap<usize, Byte>,
) -> Byte {
    if let Some(&known) = versions.get(&block) {
        return known;
    }
    if let [only] = graph.preds[block][..] {
        return version(function, graph, only, versions);
    }
    let param = function.fresh(1)[0];
    function.blocks[block].params.push(param);
    versions.insert(block, Byte::Val(param));
    for &pred in &graph.preds[block] {
        let passed = version(function, graph, pred, versions);
        function.blocks[pred].exit.args.push(passed);
    }
    Byte::Val(param)
}
