//! Gives a way into a short join a copy of it.
//!
//! That saves a jump, the moves that bring each side's registers into line, and whatever its constants decide.

use super::{Block, Flow, Function, Op, flow, thread};
use crate::symbol::Byte;

/// The most steps of one byte that a copy may have, or twice that if its test goes, and all the copies of a function.
const LARGEST: usize = 5;
const ROOM: usize = 60;
/// How often the way must be expected to be taken.
const LEAST_RUNS: f32 = 10.0;

pub fn run(function: &mut Function) {
    let mut room = ROOM;
    while function.tempo.has_room()
        && let Some((from, join)) = busiest(function, room)
    {
        room -= size(&function.blocks[join]);
        thread::repeat(function, from, join);
        flow::simplify(function);
    }
}

fn size(block: &Block) -> usize {
    let each = block.insts.iter().map(|inst| match inst.op {
        Op::Call { .. } => LARGEST,
        _ => inst.outs.len().max(1),
    });
    1 + each.sum::<usize>()
}

/// The most frequent jump to a join that a copy would help, and that fits in `room`.
fn busiest(function: &Function, room: usize) -> Option<(usize, usize)> {
    let graph = function.graph();
    let frequencies = function.frequencies(&graph);
    let pays = |&from: &usize| {
        let jump = &function.blocks[from].exit;
        let join = *jump.targets.first().filter(|_| jump.flow == Flow::Jump)?;
        let (own, preds) = (&function.blocks[join], &graph.preds[join]);
        let folds = |(&param, arg): (&u32, &Byte)| {
            arg.imm().is_some() && own.operands().any(|used| used == Byte::Val(param))
        };
        let is_known = |tested: &Byte| {
            tested.imm().is_some()
                || own
                    .params
                    .iter()
                    .zip(&jump.args)
                    .any(|(&param, arg)| *tested == Byte::Val(param) && arg.imm().is_some())
        };
        let decides = matches!(own.exit.flow, Flow::Branch(_) | Flow::Switch(_))
            && own.exit.args.iter().all(is_known);
        let largest = room.min(if decides { 2 * LARGEST } else { LARGEST });
        let helps = match own.exit.flow {
            _ if decides => true,
            Flow::Jump | Flow::Return => true,
            // Two sides would become joins in its place.
            Flow::Branch(_) => own.params.iter().zip(&jump.args).any(folds),
            _ => false,
        };
        (helps
            && preds.len() > 1
            && preds
                .iter()
                .all(|&pred| graph.rank[pred] < graph.rank[join])
            && function.tempo.runs(frequencies[from]) >= LEAST_RUNS
            && size(own) <= largest)
            .then_some((from, join))
    };
    let ways = graph.order.iter().filter_map(pays);
    ways.max_by(|a, b| frequencies[a.0].total_cmp(&frequencies[b.0]))
}
