//! Reshapes loops to suit the 6502's counting instructions.

mod counters;

use super::{Block, Cond, Exit, Flow, Function, Inst, Op, as_bytes, flow, halves, thread};
use crate::graph::{Graph, Loop};
use crate::symbol::Byte;
use counters::{count_down, count_from_base, step_index};
use std::collections::BTreeSet;

/// A counter with a larger step carries too often for a loop of its own to pay.
const LARGEST_STEP: u8 = 16;

type Pass = fn(&mut Function, &Survey, &Loop) -> Option<()>;

struct Survey {
    graph: Graph,
    def_blocks: Vec<usize>,
    uses: Vec<u32>,
    frequencies: Vec<f32>,
}

impl Survey {
    fn is_steady(&self, byte: Byte, l: &Loop) -> bool {
        byte.val()
            .is_none_or(|v| !l.blocks.contains(&self.def_blocks[v]))
    }

    /// Whether these bytes stay the same until `counter` carries.
    fn is_settled(&self, bytes: &[Byte], counter: &[Byte], l: &Loop) -> bool {
        bytes
            .iter()
            .all(|&byte| counter[1..].contains(&byte) || self.is_steady(byte, l))
    }

    /// Whether the loop works out a page from the high byte of `counter`.
    fn has_page(&self, function: &Function, counter: &[Byte], l: &Loop) -> bool {
        let mut insts = l
            .blocks
            .iter()
            .flat_map(|&block| &function.blocks[block].insts);
        insts.any(|inst| {
            inst.op == Op::Add
                && inst.args.contains(&counter[1])
                && self.is_settled(&inst.args, counter, l)
        })
    }

    /// The only block that leads to the header from inside the loop, or from outside.
    fn only_pred(&self, l: &Loop, inside: bool) -> Option<usize> {
        let preds = self.graph.preds[l.header].iter().copied();
        let mut preds = preds.filter(|pred| l.blocks.contains(pred) == inside);
        preds.next().filter(|_| preds.next().is_none())
    }
}

pub fn run(function: &mut Function) {
    let passes: [(Pass, bool); 8] = [
        (count_down, false),
        (count_from_base, false),
        (step_index, true),
        (index_with_low_byte, true),
        (split_at_carry, true),
        (split_before_test, true),
        (test_at_bottom, true),
        (check_before, true),
    ];
    for (pass, hot_only) in passes {
        while function.tempo.is_fast() || !hot_only {
            let graph = function.graph();
            let survey = Survey {
                def_blocks: function.def_blocks(),
                uses: function.use_counts(),
                frequencies: function.frequencies(&graph),
                graph,
            };
            let mut loops = survey.graph.loops();
            loops.retain(|l| !hot_only || function.tempo.is_hot(survey.frequencies[l.header]));
            if !loops
                .iter()
                .rev()
                .any(|l| pass(function, &survey, l).is_some())
            {
                break;
            }
            flow::simplify(function);
        }
    }
}

/// The side of a branch that stays in the loop while the other leaves, and the condition for it.
fn staying(exit: &Exit, l: &Loop) -> Option<(usize, Cond)> {
    match (
        &exit.flow,
        exit.targets
            .iter()
            .map(|to| l.blocks.contains(to))
            .collect::<Vec<_>>()
            .as_slice(),
    ) {
        (Flow::Branch(cond), [true, false]) => Some((0, *cond)),
        (Flow::Branch(cond), [false, true]) => Some((1, cond.inverse())),
        _ => None,
    }
}

/// Where a loop has Y to itself, the low byte of its one pointer counts there instead of in memory.
fn index_with_low_byte(function: &mut Function, survey: &Survey, l: &Loop) -> Option<()> {
    let is_indirect =
        |inst: &Inst| matches!(inst.op, Op::Load(mem) | Op::Store(mem) if mem.base.is_none());
    let insts = || {
        l.blocks
            .iter()
            .flat_map(|&block| &function.blocks[block].insts)
    };
    let address = insts().find(|inst| is_indirect(inst))?.args[..3].to_vec();
    let fits = |inst: &Inst| {
        !matches!(inst.op, Op::Call { .. }) && (!is_indirect(inst) || inst.args[..3] == address)
    };
    if address[0] != Byte::ZERO || survey.is_steady(address[1], l) || !insts().all(fits) {
        return None;
    }
    for &block in &l.blocks {
        for inst in &mut function.blocks[block].insts {
            if let Op::Load(mem) | Op::Store(mem) = &mut inst.op
                && mem.base.is_none()
            {
                mem.reach = 255;
                inst.args.swap(0, 1);
            }
        }
    }
    Some(())
}

/// Gives the turns on which a wide counter does not carry an inner loop of their own.
///
/// What depends only on its high bytes, such as the page of a pointer or the test for the end, then stays outside.
fn split_at_carry(function: &mut Function, survey: &Survey, l: &Loop) -> Option<()> {
    let latch = survey.only_pred(l, true)?;
    let (header, jump) = (
        &function.blocks[l.header],
        function.blocks[latch].exit.clone(),
    );
    let is_step = |inst: &Inst| {
        let (old, by) = halves(&inst.args);
        let comes_back = |(old, &new): (&Byte, &u32)| {
            let place = as_bytes(&header.params)
                .iter()
                .position(|param| param == old);
            survey.uses[new as usize] == 1 && place.is_some_and(|i| jump.args[i] == Byte::Val(new))
        };
        inst.op == Op::Add && Byte::join(by).is_some() && old.iter().zip(&inst.outs).all(comes_back)
    };
    let (mut steps, others): (Vec<_>, Vec<_>) = function.blocks[latch]
        .insts
        .iter()
        .cloned()
        .partition(is_step);
    let plan = |(i, step): (usize, &Inst)| {
        let (old, by) = halves(&step.args);
        if old.len() < 2 || !(1..=LARGEST_STEP.into()).contains(&Byte::join(by)?) {
            return None;
        }
        let skipped = staying(&header.exit, l).filter(|&(_, cond)| {
            let (a, b) = halves(&header.exit.args);
            let ends_on_carry =
                by[0] == Byte::Imm(1) && a.iter().zip(b).any(|pair| pair == (&old[0], &Byte::ZERO));
            header.insts.is_empty()
                && (survey.is_settled(&header.exit.args, old, l)
                    || cond == Cond::Ne && ends_on_carry)
        });
        (skipped.is_some() || survey.has_page(function, old, l)).then_some((i, skipped))
    };
    let (i, skipped) = steps.iter().enumerate().find_map(plan)?;
    let (step, count) = (steps.remove(i), header.params.len());
    let (old, by) = halves(&step.args);

    let outer = if skipped.is_some() {
        l.header
    } else {
        add_header(function, survey, l, count)
    };
    function.blocks[latch].insts = others;
    let width = if by[0] == Byte::Imm(1) { 1 } else { 2 };
    let operands = [
        &[old[0], Byte::ZERO][..width],
        &[by[0], Byte::ZERO][..width],
    ]
    .concat();
    let low = function.push(latch, Op::Add, operands, width);
    let [carrying, plain] = [(outer, 1), (l.header, 0)].map(|(target, carry)| {
        let block = function.add_block(Exit::jump(target, jump.args.clone()));
        let added = [&old[1..], &Byte::split(carry, old.len() - 1)].concat();
        let high = match carry {
            0 => old[1..].to_vec(),
            _ => function.push(block, Op::Add, added, old.len() - 1),
        };
        let mut renamed: Vec<_> = step.outs.iter().zip([&low[..1], &high].concat()).collect();
        for other in &steps {
            let outs = function.push(block, Op::Add, other.args.clone(), other.outs.len());
            renamed.extend(other.outs.iter().zip(outs));
        }
        for arg in &mut function.blocks[block].exit.args {
            let new = renamed.iter().find(|(out, _)| Byte::Val(**out) == *arg);
            *arg = new.map_or(*arg, |entry| entry.1);
        }
        block
    });
    function.blocks[carrying].rare = true;
    let carried = if width == 1 { Cond::Eq } else { Cond::Ne };
    function.blocks[latch].exit =
        Exit::branch(carried, &low[width - 1..], &[Byte::ZERO], carrying, plain);
    if let Some((side, _)) = skipped {
        thread::bypass(function, plain, l.header, side);
    }
    Some(())
}

/// Does the same for a loop that ends by testing the stepped counter: the low byte alone usually says to go on.
fn split_before_test(function: &mut Function, survey: &Survey, l: &Loop) -> Option<()> {
    let latch = survey.only_pred(l, true)?;
    let (&[tail], back) = (&survey.graph.preds[latch][..], &function.blocks[latch]) else {
        return None;
    };
    let Block {
        mut insts, exit, ..
    } = function.blocks[tail].clone();
    let (params, (a, b)) = (
        as_bytes(&function.blocks[l.header].params),
        halves(&exit.args),
    );
    let comes_back = |(old, &new): (&Byte, &u32)| {
        params
            .iter()
            .zip(&back.exit.args)
            .any(|pair| pair == (old, &Byte::Val(new)))
    };
    let at = insts.iter().position(|inst| {
        let (old, by) = halves(&inst.args);
        inst.op == Op::Add
            && old.len() > 1
            && Byte::join(by) == Some(1)
            && old.iter().zip(&inst.outs).all(comes_back)
    })?;
    let mut step = insts.remove(at);
    let (old, outs) = (halves(&step.args).0.to_vec(), as_bytes(&step.outs));
    let (_, &end) = a
        .iter()
        .zip(b)
        .chain(b.iter().zip(a))
        .find(|pair| *pair.0 == outs[0])?;
    insts.extend(back.insts.iter().cloned());
    if staying(&exit, l)?.1 != Cond::Ne
        || !survey.is_steady(end, l)
        || back.insts.iter().any(|inst| inst.op != Op::Add)
        || insts
            .iter()
            .any(|inst| inst.args.iter().any(|arg| outs.contains(arg)))
        || !survey.has_page(function, &old, l)
    {
        return None;
    }

    let mut again = back.exit.clone();
    function.blocks[latch].insts.clear();
    function.blocks[latch].exit.targets[0] = add_header(function, survey, l, params.len());
    function.blocks[tail].insts = insts;
    let low = function.push(tail, Op::Add, vec![old[0], Byte::Imm(1)], 1)[0];
    for arg in &mut again.args {
        let place = outs.iter().position(|out| out == arg);
        *arg = place.map_or(*arg, |i| if i == 0 { low } else { old[i] });
    }
    // The slow way steps back, and then does all that the loop did before.
    let slow = function.add_block(exit);
    step.args[0] = function.push(slow, Op::Add, vec![low, Byte::Imm(0xFF)], 1)[0];
    function.blocks[slow].insts.push(step);
    for stop in BTreeSet::from([Byte::ZERO, end]) {
        let sides = [Exit::jump(slow, Vec::new()), again].map(|exit| function.add_block(exit));
        function.blocks[sides[0]].rare = true;
        again = Exit::branch(Cond::Eq, &[low], &[stop], sides[0], sides[1]);
    }
    function.blocks[tail].exit = again;
    Some(())
}

/// A block through which all ways into a loop lead.
fn add_header(function: &mut Function, survey: &Survey, l: &Loop, count: usize) -> usize {
    let params = function.fresh(count);
    let outer = function.add_block(Exit::jump(l.header, as_bytes(&params)));
    function.blocks[outer].params = params;
    for &pred in survey.graph.preds[l.header]
        .iter()
        .filter(|pred| !l.blocks.contains(pred))
    {
        function.blocks[pred].exit.targets[0] = outer;
    }
    outer
}

/// Repeats a header's test for zero after the step, whose flags then decide it.
fn test_at_bottom(function: &mut Function, survey: &Survey, l: &Loop) -> Option<()> {
    let (latch, header) = (
        survey.only_pred(l, true)?,
        function.blocks[l.header].clone(),
    );
    let (Some(_), [], &[tested, Byte::ZERO]) = (
        staying(&header.exit, l),
        &header.insts[..],
        &header.exit.args[..],
    ) else {
        return None;
    };
    let i = header
        .params
        .iter()
        .position(|&param| Byte::Val(param) == tested)?;
    let next = function.blocks[latch].exit.args[i].val()?;
    if survey.def_blocks[next] != latch {
        return None;
    }
    thread::repeat(function, latch, l.header);
    Some(())
}

/// Makes a bounds check that a loop starts with, and does not change, on the way in instead.
fn check_before(function: &mut Function, survey: &Survey, l: &Loop) -> Option<()> {
    let (entry, mut block) = (survey.only_pred(l, false)?, l.header);
    loop {
        let Block { insts, exit, .. } = &function.blocks[block];
        let side = staying(exit, l)?.0;
        let (onward, failure) = (exit.targets[side], &function.blocks[exit.targets[1 - side]]);
        if failure.exit.flow != Flow::Trap
            || insts.iter().chain(&failure.insts).any(Inst::has_effect)
        {
            return None;
        } else if exit.args.iter().all(|&arg| survey.is_steady(arg, l)) {
            let mut check = std::mem::replace(
                &mut function.blocks[block].exit,
                Exit::jump(onward, Vec::new()),
            );
            check.targets[side] = function.add_block(function.blocks[entry].exit.clone());
            check.targets[1 - side] = function.add_block(Exit::end(Flow::Trap, Vec::new()));
            function.blocks[entry].exit = check;
            return Some(());
        }
        block = onward;
    }
}
