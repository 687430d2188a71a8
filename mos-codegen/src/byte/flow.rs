//! Tidies control flow.

use super::{Block, Exit, Flow, Function, thread};
use crate::symbol::Byte;

/// Leaves: no unreachable block, no parameter that is always the same, and only jumps into joins.
pub fn simplify(function: &mut Function) {
    split_edges(function);
    loop {
        let mut changed = false;
        for pass in [
            drop_trivial_params,
            merge_blocks,
            drop_branches,
            thread::run,
        ] {
            if pass(function) {
                changed = true;
                split_edges(function);
            }
        }
        if !changed {
            break;
        }
    }
}

/// Also empties the blocks that nothing reaches.
pub fn split_edges(function: &mut Function) {
    let graph = function.graph();
    for block in 0..function.blocks.len() {
        if !graph.reachable(block) {
            function.blocks[block] = Block::default();
        } else if function.blocks[block].exit.flow != Flow::Jump {
            for (i, &target) in graph.succs[block]
                .iter()
                .enumerate()
                .filter(|&(_, &target)| graph.preds[target].len() > 1)
            {
                let edge = function.add_block(Exit::jump(target, Vec::new()));
                function.blocks[edge].rare = function.blocks[target].rare;
                function.blocks[block].exit.targets[i] = edge;
            }
        }
    }
}

fn drop_trivial_params(function: &mut Function) -> bool {
    let graph = function.graph();
    let mut replaced = vec![None; function.values as usize];
    for &block in &graph.order[1..] {
        for i in (0..function.blocks[block].params.len()).rev() {
            let param = function.blocks[block].params[i];
            let inputs = graph.preds[block]
                .iter()
                .map(|&pred| super::resolve(&replaced, function.blocks[pred].exit.args[i]));
            let inputs: Vec<_> = inputs.filter(|&input| input != Byte::Val(param)).collect();
            let first = inputs.iter().copied().min().unwrap_or(Byte::Undef);
            if inputs
                .iter()
                .all(|&input| input == first || input == Byte::Undef && first.val().is_none())
            {
                replaced[param as usize] = Some(first);
                function.blocks[block].params.remove(i);
                for &pred in &graph.preds[block] {
                    function.blocks[pred].exit.args.remove(i);
                }
            }
        }
    }
    function.replace(&replaced);
    replaced.iter().any(Option::is_some)
}

/// Replaces the parameters that only ever pass one value round among themselves.
pub fn drop_circles(function: &mut Function) {
    if !function.tempo.has_room() {
        return;
    }
    let graph = function.graph();
    // What each parameter is taken to be: nothing yet, one other value, or itself.
    let mut sources: Vec<_> = (0..function.values).map(|v| Some(Byte::Val(v))).collect();
    let params = graph.order[1..].iter().flat_map(|&block| {
        let own = function.blocks[block].params.iter().enumerate();
        own.map(move |(i, &param)| (block, i, param))
    });
    let params: Vec<_> = params.collect();
    params
        .iter()
        .for_each(|param| sources[param.2 as usize] = None);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &(block, i, param) in &params {
            let passed = graph.preds[block]
                .iter()
                .map(|&pred| function.blocks[pred].exit.args[i]);
            let mut known = passed.filter_map(|arg| arg.val().map_or(Some(arg), |v| sources[v]));
            let own = Byte::Val(param);
            let source = known.next().map(|first| {
                if known.all(|other| other == first) {
                    first
                } else {
                    own
                }
            });
            if sources[param as usize] != Some(own) {
                changed |= std::mem::replace(&mut sources[param as usize], source) != source;
            }
        }
    }
    let others = (0..)
        .zip(sources)
        .map(|(v, source)| source.filter(|&source| source != Byte::Val(v)));
    function.replace(&Vec::from_iter(others));
}

fn merge_blocks(function: &mut Function) -> bool {
    let graph = function.graph();
    let mut changed = false;
    for &block in &graph.order {
        while let Exit {
            flow: Flow::Jump,
            args,
            targets,
        } = &function.blocks[block].exit
            && args.is_empty()
            && graph.preds[targets[0]].len() == 1
            && targets[0] != block
        {
            let target = targets[0];
            let next = std::mem::take(&mut function.blocks[target]);
            function.blocks[block].insts.extend(next.insts);
            function.blocks[block].exit = next.exit;
            function.blocks[block].rare |= next.rare;
            changed = true;
        }
    }
    changed
}

/// Removes a branch whose sides do the same, or of which one cannot happen.
fn drop_branches(function: &mut Function) -> bool {
    let mut changed = false;
    for block in 0..function.blocks.len() {
        let Exit {
            flow: Flow::Branch(_),
            targets,
            ..
        } = &function.blocks[block].exit
        else {
            continue;
        };
        let [yes, no] = [0, 1].map(|i| &function.blocks[targets[i]]);
        let impossible =
            |side: &Block| side.insts.is_empty() && side.exit.flow == Flow::Unreachable;
        let same = yes.insts.is_empty()
            && no.insts.is_empty()
            && (&yes.exit.flow, &yes.exit.args, &yes.exit.targets)
                == (&no.exit.flow, &no.exit.args, &no.exit.targets);
        if same || impossible(yes) || impossible(no) {
            function.blocks[block].exit =
                Exit::jump(targets[usize::from(impossible(yes))], Vec::new());
            changed = true;
        }
    }
    changed
}
