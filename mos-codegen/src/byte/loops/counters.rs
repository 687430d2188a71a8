//! Makes a loop's counters count what is cheapest to test and to index with.

use super::{Survey, staying};
use crate::byte::{Cond, Flow, Function, Inst, Op, as_bytes};
use crate::graph::Loop;
use crate::symbol::Byte;

/// A counter that only counts runs down to zero, which needs no comparison.
pub(super) fn count_down(function: &mut Function, survey: &Survey, l: &Loop) -> Option<()> {
    let (entry, latch) = (survey.only_pred(l, false)?, survey.only_pred(l, true)?);
    let params = as_bytes(&function.blocks[l.header].params);
    let mut exits = l
        .blocks
        .iter()
        .filter(|&&block| survey.graph.dominates(block, latch));
    let (block, side, i, tested, end) = exits.find_map(|&block| {
        let exit = &function.blocks[block].exit;
        let (side, cond) = staying(exit, l)?;
        let &[a, b] = &exit.args[..] else { return None };
        let (tested, end) = if cond == Cond::Ne && survey.is_steady(a, l) {
            (b, a)
        } else {
            (a, b)
        };
        let nexts = &function.blocks[latch].exit.args;
        let i = (0..params.len()).find(|&i| [params[i], nexts[i]].contains(&tested))?;
        let (start, next) = (function.blocks[entry].exit.args[i], nexts[i].val()?);
        let lands = match (cond, start, end) {
            (Cond::Ne, ..) => true,
            (Cond::Less, Byte::Imm(start), Byte::Imm(end)) => start < end,
            (Cond::Less, Byte::ZERO, _) => tested == params[i],
            _ => false,
        };
        let steps = |inst: &Inst| {
            inst.op == Op::Add
                && inst.outs == [next as u32]
                && inst.args == [params[i], Byte::Imm(1)]
        };
        // The step, the jump and the test are its only uses.
        (lands
            && end != Byte::ZERO
            && survey.is_steady(end, l)
            && survey.uses[params[i].val()?] + survey.uses[next] == 3
            && function.blocks[survey.def_blocks[next]]
                .insts
                .iter()
                .any(steps))
        .then_some((block, side, i, tested, end))
    })?;
    let (start, next) = (
        function.blocks[entry].exit.args[i],
        function.blocks[latch].exit.args[i].val()?,
    );
    function.blocks[entry].exit.args[i] = function.push(entry, Op::Sub, vec![end, start], 1)[0];
    let mut insts = function.blocks[survey.def_blocks[next]].insts.iter_mut();
    insts.find(|inst| inst.outs == [next as u32])?.args[1] = Byte::Imm(0xFF);
    let exit = &mut function.blocks[block].exit;
    exit.flow = Flow::Branch([Cond::Ne, Cond::Eq][side]);
    exit.args = vec![tested, Byte::ZERO];
    Some(())
}

/// A counter that is only ever added to one base counts from that base instead.
pub(super) fn count_from_base(function: &mut Function, survey: &Survey, l: &Loop) -> Option<()> {
    let (entry, latch) = (survey.only_pred(l, false)?, survey.only_pred(l, true)?);
    let params = as_bytes(&function.blocks[l.header].params);
    let sums = l.blocks.iter().flat_map(|&b| {
        let insts = function.blocks[b].insts.iter();
        insts.filter_map(move |inst| match (inst.op, &inst.args[..]) {
            (Op::Add, &[x, y]) => Some((b, inst.outs[0], x, y)),
            _ => None,
        })
    });
    let plan = |(i, &counter): (usize, &Byte)| {
        let (start, next) = (
            function.blocks[entry].exit.args[i],
            function.blocks[latch].exit.args[i],
        );
        let step = sums
            .clone()
            .find(|&(_, out, x, _)| (Byte::Val(out), x) == (next, counter))?
            .3
            .imm()?;
        let (block, sum, base) = sums.clone().find_map(|(block, out, x, y)| {
            let base = [(x, y), (y, x)]
                .into_iter()
                .find(|pair| pair.0 == counter)?
                .1;
            (base.val().is_some() && survey.is_steady(base, l)).then_some((block, out, base))
        })?;
        let (test, side) = l.blocks.iter().find_map(|&test| {
            let exit = &function.blocks[test].exit;
            let (side, cond) = staying(exit, l)?;
            let &[tested, end] = &exit.args[..] else {
                return None;
            };
            let in_order = start
                .imm()
                .zip(end.imm())
                .is_some_and(|(start, end)| start < end);
            let lands = cond == Cond::Ne
                || cond == Cond::Less
                    && in_order
                    && step == 1
                    && survey.graph.dominates(test, latch);
            (lands && [counter, next].contains(&tested) && survey.is_steady(end, l))
                .then_some((test, side))
        })?;
        // The step, the jump, the test and the sum are its only uses.
        let alone = survey.uses[counter.val()?] + survey.uses[next.val()?] == 4;
        (alone && survey.graph.dominates(block, latch)).then_some((i, block, sum, base, test, side))
    };
    let (i, block, sum, base, test, side) = params.iter().enumerate().find_map(plan)?;
    let (start, end) = (
        function.blocks[entry].exit.args[i],
        function.blocks[test].exit.args[1],
    );
    let [start, end] =
        [start, end].map(|bound| function.push(entry, Op::Add, vec![bound, base], 1)[0]);
    function.blocks[entry].exit.args[i] = start;
    let exit = &mut function.blocks[test].exit;
    (exit.flow, exit.args[1]) = (Flow::Branch([Cond::Ne, Cond::Eq][side]), end);
    let sum = function.blocks[block]
        .insts
        .iter_mut()
        .find(|inst| inst.outs == [sum])?;
    (sum.op, sum.args) = (Op::Copy, vec![params[i]]);
    Some(())
}

/// An index that is a counter plus a steady byte steps by itself.
pub(super) fn step_index(function: &mut Function, survey: &Survey, l: &Loop) -> Option<()> {
    let (entry, latch) = (survey.only_pred(l, false)?, survey.only_pred(l, true)?);
    if !function.tempo.has_room() {
        return None;
    }
    let insts = || {
        l.blocks
            .iter()
            .flat_map(|&b| function.blocks[b].insts.iter().map(move |inst| (b, inst)))
    };
    let sums = || {
        insts().filter_map(|(b, inst)| match (inst.op, &inst.args[..]) {
            (Op::Add, &[x, y]) => Some((b, Byte::Val(inst.outs[0]), x, y)),
            _ => None,
        })
    };
    let (block, sum, i, base, step) = sums().find_map(|(block, sum, x, y)| {
        let (counter, base) = if survey.is_steady(x, l) {
            (y, x)
        } else {
            (x, y)
        };
        let i = as_bytes(&function.blocks[l.header].params)
            .iter()
            .position(|&param| param == counter)?;
        let next = function.blocks[latch].exit.args[i];
        let step = sums().find(|step| (step.1, step.2) == (next, counter))?.3;
        let is_index = insts()
            .any(|(_, inst)| matches!(inst.op, Op::Load(_) | Op::Store(_)) && inst.args[0] == sum);
        (is_index
            && base.val().is_some()
            && survey.is_steady(base, l)
            && matches!(step, Byte::Imm(1 | 0xFF))
            && survey.graph.dominates(block, latch))
        .then_some((block, sum, i, base, step))
    })?;
    let (index, start) = (function.fresh(1)[0], function.blocks[entry].exit.args[i]);
    function.blocks[l.header].params.push(index);
    for (from, args) in [
        (entry, vec![start, base]),
        (latch, vec![Byte::Val(index), step]),
    ] {
        let passed = function.push(from, Op::Add, args, 1);
        function.blocks[from].exit.args.extend(passed);
    }
    let old = function.blocks[block]
        .insts
        .iter_mut()
        .find(|inst| as_bytes(&inst.outs) == [sum])?;
    (old.op, old.args) = (Op::Copy, vec![Byte::Val(index)]);
    Some(())
}
