//! Writes out each turn of a short, very hot loop, such as that over the bits of a byte.

use super::interval::{Interval, MAX_BITS};
use super::loops::Counter;
use super::{Exit, Function, Op, Value, inline, mask, simplify, versions};
use crate::graph::{Graph, Loop};

const MOST_TURNS: usize = 16;
/// The most that all the turns may come to, in units of about three bytes.
const LARGEST: usize = 100;
/// So few may take twice that. They mostly go through a short list, such as of directions, which then folds away.
const FEW_TURNS: usize = 4;
/// How often the loop must be expected to turn in all.
const LEAST_RUNS: f32 = 40.0;

/// A test that lets a loop go on `turns` times, and then leaves it.
struct Limit {
    block: usize,
    stay: usize,
    leave: usize,
    turns: usize,
    /// What counting and testing take.
    size: usize,
}

/// Writes out one loop, and returns whether there was one.
pub fn run(function: &mut Function) -> bool {
    let graph = function.graph();
    let (loops, frequencies) = (graph.loops(), function.frequencies(&graph));
    let is_innermost = |l: &&Loop| {
        loops
            .iter()
            .all(|inner| !l.blocks[1..].contains(&inner.header))
    };
    let chosen = loops.iter().filter(is_innermost).filter_map(|l| {
        let limit = function
            .counters(l)
            .iter()
            .find_map(|counter| limit(function, &graph, l, counter))?;
        let insts = l
            .blocks
            .iter()
            .flat_map(|&b| &function.blocks[b].insts)
            .map(|&reg| &function.insts[reg]);
        let size = insts
            .clone()
            .map(|inst| inline::size_of(function, inst))
            .sum::<usize>();
        let pays = function.tempo.runs(frequencies[l.header]) >= LEAST_RUNS
            && size.saturating_sub(limit.size) * limit.turns
                <= LARGEST * if limit.turns <= FEW_TURNS { 2 } else { 1 }
            && insts
                .into_iter()
                .all(|inst| !matches!(inst.op, Op::Call { .. } | Op::Div { .. } | Op::Rem { .. }));
        pays.then_some((l, limit))
    });
    let Some((l, limit)) = chosen.into_iter().next() else {
        return false;
    };
    for _ in 0..limit.turns {
        peel(function, l, &limit);
    }
    function.blocks[limit.block].exit = Exit::Jump(limit.leave);
    function.prune();
    simplify::fold(function);
    true
}

fn limit(function: &Function, graph: &Graph, l: &Loop, counter: &Counter) -> Option<Limit> {
    let bits = Some(function.insts[counter.phi].bits).filter(|&bits| bits <= MAX_BITS)?;
    let Value::Int(start) = counter.start else {
        return None;
    };
    let mut always = l
        .blocks
        .iter()
        .filter(|&&block| graph.dominates(block, counter.latch));
    always.find_map(|&block| {
        let Exit::Branch(test, yes, no) = function.blocks[block].exit else {
            return None;
        };
        let test = function.def(test)?;
        let Op::Cmp(pred) = test.op else { return None };
        let stays = l.blocks.contains(&yes);
        let goes_on = |turn: usize| {
            let [a, b] = [0, 1].map(|i| {
                let steps = [Value::Reg(counter.phi), counter.next]
                    .iter()
                    .position(|&own| own == test.args[i]);
                let number = match (test.args[i], steps) {
                    (Value::Int(n), _) => n,
                    (_, steps) => (start + counter.step * (turn + steps?) as u128) & mask(bits),
                };
                Some(Interval::exactly(number as i128))
            });
            Some(a?.decides(pred, b?, test.arg_bits)? == stays)
        };
        let turns = (0..=MOST_TURNS).find(|&turn| goes_on(turn) != Some(true))?;
        let (stay, leave) = if stays { (yes, no) } else { (no, yes) };
        let size = 2 * inline::size_of(function, test);
        (goes_on(turns) == Some(false) && !l.blocks.contains(&leave)).then_some(Limit {
            block,
            stay,
            leave,
            turns,
            size,
        })
    })
}

/// Puts a copy of one turn, which is known to pass `limit`, on the way into the loop.
fn peel(function: &mut Function, l: &Loop, limit: &Limit) {
    let outside: Vec<_> = (0..function.blocks.len())
        .filter(|block| !l.blocks.contains(block))
        .collect();
    let copy = versions::copy_blocks(function, &l.blocks);
    let (first, copies) = (
        copy.blocks[&l.header],
        Vec::from_iter(copy.blocks.values().copied()),
    );
    function.blocks[copy.blocks[&limit.block]].exit = Exit::Jump(copy.blocks[&limit.stay]);
    function.redirect(&outside, l.header, first);
    function.redirect(&copies, first, l.header);
    for phi in function.phis(l.header) {
        let both = [phi, copy.regs[&phi]].map(|phi| function.insts[phi].inputs());
        function.insts[phi].set_inputs(both.concat());
    }
    copy.merge(function);
}
