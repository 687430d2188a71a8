//! Repeats a load or computation on each path that needs it, so that the other paths do without.

use super::{Flow, Function, Inst, Op};
use crate::graph::{Graph, Loop};
use crate::symbol::Byte;

/// The copies may run this share of the times that the original does. A load that moves also spares a store.
const SHARE: f32 = 0.8;
const LOAD_SHARE: f32 = 1.01;

struct Survey {
    graph: Graph,
    loops: Vec<Loop>,
    frequencies: Vec<f32>,
    /// The blocks whose immediate dominator each block is.
    children: Vec<Vec<usize>>,
}

fn is_result(inst: &Inst, arg: Byte) -> bool {
    arg.val().is_some_and(|v| inst.outs.contains(&(v as u32)))
}

impl Survey {
    /// The children of `block` that need `inst`, and how often it runs if it goes as far down as pays.
    ///
    /// `None` if it cannot get to one of them.
    fn below(
        &self,
        function: &Function,
        inst: &Inst,
        block: usize,
        needing: &[bool],
    ) -> Option<(Vec<usize>, f32)> {
        let children: Vec<_> = self.children[block]
            .iter()
            .copied()
            .filter(|&child| needing[child])
            .collect();
        let disturbs = |&b: &usize| {
            function.blocks[b]
                .insts
                .iter()
                .any(|other| other.disturbs(inst))
        };
        let mut total = 0.0;
        for &child in &children {
            if self.loops.iter().any(|l| l.header == child)
                || self.graph.since_dominator(child).iter().any(disturbs)
            {
                return None;
            }
            let stays = disturbs(&child)
                || function.blocks[child]
                    .operands()
                    .any(|arg| is_result(inst, arg));
            let further = (!stays)
                .then(|| self.below(function, inst, child, needing))
                .flatten();
            total += further
                .map_or(f32::MAX, |further| further.1)
                .min(self.frequencies[child]);
        }
        Some((children, total))
    }

    /// Whether each block, or one that it dominates, uses a result of `inst`.
    fn needing(&self, function: &Function, inst: &Inst) -> Vec<bool> {
        let mut needing = vec![false; function.blocks.len()];
        for &block in self.graph.order.iter().rev() {
            needing[block] |= function.blocks[block]
                .operands()
                .any(|arg| is_result(inst, arg));
            needing[self.graph.idom[block]] |= needing[block];
        }
        needing
    }

    fn give_copy(&self, function: &mut Function, inst: &Inst, to: usize) {
        let new = function.push(to, inst.op, inst.args.clone(), inst.outs.len());
        function.blocks[to].insts.rotate_right(1);
        let mut work = vec![to];
        while let Some(block) = work.pop() {
            work.extend(&self.children[block]);
            for arg in function.blocks[block].operands_mut() {
                let place = inst.outs.iter().position(|&out| Byte::Val(out) == *arg);
                *arg = place.map_or(*arg, |i| new[i]);
            }
        }
    }
}

pub fn run(function: &mut Function) {
    if !function.tempo.has_room() {
        return;
    }
    let graph = function.graph();
    let mut children = vec![Vec::new(); function.blocks.len()];
    graph.order[1..]
        .iter()
        .for_each(|&block| children[graph.idom[block]].push(block));
    let survey = Survey {
        loops: graph.loops(),
        frequencies: function.frequencies(&graph),
        graph,
        children,
    };
    for &block in &survey.graph.order {
        let frequency = survey.frequencies[block];
        for at in (0..function.blocks[block].insts.len()).rev() {
            let own = &function.blocks[block];
            let (inst, later) = (own.insts[at].clone(), &own.insts[at + 1..]);
            // A wide comparison reads its bytes in place, and keeps none in a register.
            let reads = |args: &[Byte]| args.iter().any(|&arg| is_result(&inst, arg));
            let is_comparison = |other: &Inst| {
                other.op == Op::Order
                    || other.op == Op::Sub
                        && other.outs.len() > 1
                        && own
                            .exit
                            .args
                            .first()
                            .is_some_and(|&arg| is_result(other, arg))
            };
            let is_needed =
                |other: &Inst| other.disturbs(&inst) || !is_comparison(other) && reads(&other.args);
            let is_ordered = later.iter().any(|other| reads(&other.args));
            let is_compared = is_ordered || reads(&own.exit.args);
            let is_wide =
                matches!(own.exit.flow, Flow::Branch(_)) && (own.exit.args.len() > 2 || is_ordered);
            let reads_in_place = is_wide && matches!(inst.op, Op::Load(mem) if mem.base.is_some());
            if !function.tempo.is_lavish(frequency)
                || inst.has_effect()
                || matches!(inst.op, Op::Call { .. })
                || later.iter().any(is_needed)
                || is_compared && !reads_in_place
            {
                continue;
            }
            let share = if matches!(inst.op, Op::Load(_)) && !is_compared {
                LOAD_SHARE
            } else {
                SHARE
            };
            if let Some((children, runs)) =
                survey.below(function, &inst, block, &survey.needing(function, &inst))
                && runs < share * frequency
            {
                children
                    .into_iter()
                    .for_each(|child| survey.give_copy(function, &inst, child));
                if !is_compared {
                    function.blocks[block].insts.remove(at);
                }
            }
        }
    }
}
