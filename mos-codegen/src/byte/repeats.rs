//! Skips the comparisons of a byte with a constant that earlier ones have decided, as in the arms of a `match` on ranges.

use super::{Cond, Exit, Flow, Function, flow, thread};
use crate::bits::BitSet;
use crate::graph::Graph;
use crate::symbol::Byte;
use std::collections::BTreeMap;

/// The byte that a block compares with a constant, and the numbers for which it takes each side.
fn test(exit: &Exit) -> Option<(usize, [BitSet; 2])> {
    let (&Flow::Branch(cond), &[Byte::Val(byte), Byte::Imm(limit)]) = (&exit.flow, &exit.args[..])
    else {
        return None;
    };
    let holds = |n: usize| match cond {
        Cond::Eq | Cond::Ne => (n == limit.into()) == (cond == Cond::Eq),
        Cond::Less | Cond::AtLeast => (n < limit.into()) == (cond == Cond::Less),
    };
    let sides = [true, false].map(|truth| (0..256).filter(|&n| holds(n) == truth).collect());
    Some((byte as usize, sides))
}

/// What `byte` may be in each block below the one that makes it.
fn possible(function: &Function, graph: &Graph, byte: usize, made: usize) -> Vec<BitSet> {
    let mut numbers = vec![BitSet::default(); function.blocks.len()];
    numbers[made].extend(0..256);
    for &block in graph
        .order
        .iter()
        .filter(|&&block| graph.dominates(made, block))
    {
        let (exit, own) = (&function.blocks[block].exit, numbers[block].clone());
        let sides = test(exit).filter(|test| test.0 == byte).map(|test| test.1);
        for (i, &to) in exit.targets.iter().enumerate() {
            match &sides {
                Some(sides) => numbers[to].extend(own.iter().filter(|&n| sides[i].contains(n))),
                None => _ = numbers[to].union(&own),
            }
        }
    }
    numbers
}

pub fn run(function: &mut Function) {
    while function.tempo.has_room() && skip_one(function).is_some() {
        flow::simplify(function);
    }
}

fn skip_one(function: &mut Function) -> Option<()> {
    // Going round a loop then adds nothing to what was possible on the way in.
    let graph = Some(function.graph()).filter(Graph::is_reducible)?;
    let made = function.def_blocks();
    let tests: Vec<_> = graph
        .order
        .iter()
        .filter_map(|&block| Some((block, test(&function.blocks[block].exit)?)))
        .collect();
    let mut known = BTreeMap::new();
    for (i, &(block, (byte, ref sides))) in tests.iter().enumerate() {
        if made[byte] == block || tests[..i].iter().all(|earlier| earlier.1.0 != byte) {
            continue;
        }
        let numbers = known
            .entry(byte)
            .or_insert_with(|| possible(function, &graph, byte, made[byte]));
        let side = |from: usize| (0..2).find(|&side| !numbers[from].intersects(&sides[1 - side]));
        let (own, preds) = (&mut function.blocks[block], &graph.preds[block]);
        if let Some(side) = side(block) {
            own.exit = Exit::jump(own.exit.targets[side], Vec::new());
            return Some(());
        } else if own.insts.is_empty()
            && preds.len() > 1
            && preds
                .iter()
                .all(|&pred| graph.rank[pred] < graph.rank[block])
            && let Some((from, side)) = preds.iter().find_map(|&from| Some((from, side(from)?)))
        {
            thread::bypass(function, from, block, side);
            return Some(());
        }
    }
    None
}
