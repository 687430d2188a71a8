//! Gives the loops over a slice a second copy for when it is shorter than 256, as most are.
//!
//! One test picks the copy. Behind it, the other passes find that lengths and indexes are bytes.

use super::interval::Interval;
use super::ranges::Ranges;
use super::{Exit, Function, Inst, Op, Pred, Value, inline, simplify, versions};
use crate::graph::{Graph, Loop};
use crate::symbol::Sym;
use std::collections::{BTreeMap, BTreeSet};

type Results = BTreeMap<Sym, Interval>;

/// How many instructions back the length that a slice was cut from is looked for.
const SOURCE_DEPTH: usize = 16;
const LARGEST_ELEMENT: u128 = 6;

/// Copies loops until they take `room`, in units of about three bytes. Returns whether it copied any.
pub fn run(function: &mut Function, results: &Results, room: &mut usize) -> bool {
    let (mut settled, mut changed) = (BTreeSet::new(), false);
    let mut long = BTreeSet::new();
    while let Some((length, headers)) = busiest_length(function, results, &settled, &long) {
        settled.extend(&headers);
        if let Some(copies) = copy_loops(function, length, &headers, room) {
            settled.extend(headers.iter().filter_map(|header| copies.get(header)));
            long.insert(length);
            changed = true;
        }
    }
    changed
}

fn may_be_short(range: Option<Interval>) -> bool {
    let range = range.map(|range| range.unsigned(16));
    range.is_some_and(|range| range.lo < 128 && range.hi > 256)
}

/// The size of the elements that a value is used to pick from.
fn element_size(function: &Function, index: Value) -> Option<u128> {
    let steps = function.placed().filter(|(_, inst)| inst.in_bounds);
    let sizes = steps.filter_map(|(_, step)| match function.def(step.args[1]) {
        _ if step.args[1] == index => Some(1),
        Some(Inst {
            op: Op::Mul, args, ..
        }) if let &[factor, Value::Int(size)] = &args[..]
            && factor == index =>
        {
            Some(size)
        }
        _ => None,
    });
    sizes.max()
}

/// The length from which a slice counts as long. That is less where it lets the offset of each element be a byte.
fn long_length(function: &Function, length: Value) -> u128 {
    let tests = function
        .placed()
        .filter(|(_, test)| matches!(test.op, Op::Cmp(_)) && test.args[1] == length);
    let sizes = tests.filter_map(|(_, test)| element_size(function, test.args[0]));
    256 / sizes
        .filter(|&size| (1..=LARGEST_ELEMENT).contains(&size))
        .max()
        .unwrap_or(1)
}

/// The length that one of a loop's tests counts to or from.
fn length_of(function: &Function, ranges: &Ranges, l: &Loop) -> Option<Value> {
    let counters = function.counters(l);
    let is_index = |value| element_size(function, value).is_some();
    let tested = |&block: &usize| {
        let Exit::Branch(test, yes, no) = function.blocks[block].exit else {
            return None;
        };
        let test = function.def(test).filter(|test| test.arg_bits == 16)?;
        let (&Op::Cmp(pred), &[a, b]) = (&test.op, &test.args[..]) else {
            return None;
        };
        let (moving, end) = [(a, b), (b, a)]
            .into_iter()
            .find(|&(moving, end)| !function.is_steady(moving, l) && function.is_steady(end, l))?;
        let mut own = counters.iter();
        let counter = own.find(|counter| [Value::Reg(counter.phi), counter.next].contains(&moving));
        let start = counter.map(|counter| counter.start);
        let length = match (function.def(end), pred) {
            _ if counter.is_some_and(|counter| counter.step >= 0x8000) => start?,
            (Some(sum), _) if sum.op == Op::Add && sum.in_bounds => sum.args[1],
            (Some(sum), _) if sum.op == Op::Add && Some(sum.args[0]) == start => sum.args[1],
            (Some(sum), _) if sum.op == Op::Add && Some(sum.args[1]) == start => sum.args[0],
            _ if matches!(start, Some(Value::Int(_))) => end,
            (_, Pred::Less { signed: false } | Pred::AtLeast { signed: false })
                if is_index(moving) =>
            {
                end
            }
            _ => return None,
        };
        let leaves = |to: usize| {
            !l.blocks.contains(&to) && !matches!(function.blocks[to].exit, Exit::Unreachable)
        };
        let is_pointer = function.def(length)?.in_bounds;
        ((leaves(yes) || leaves(no))
            && !is_pointer
            && may_be_short(ranges.at(length, 16, l.header)))
        .then_some(length)
    };
    l.blocks.iter().find_map(tested)
}

/// A length of which nothing is known, and which keeps `length` short in `block` if it is short itself.
fn source_of(function: &Function, results: &Results, length: Value, block: usize) -> Option<Value> {
    let mut seen = vec![length];
    for i in 0..SOURCE_DEPTH {
        let Value::Reg(reg) = *seen.get(i)? else {
            continue;
        };
        let inst = &function.insts[reg];
        if let Op::Load { .. } | Op::Param | Op::Call { .. } | Op::Extract(_) | Op::Freeze = inst.op
            && inst.bits == 16
        {
            let above = function.block_of(reg).unwrap_or(0);
            let mut trial = function.clone();
            trial.insts[reg].range = Some(Interval::up_to(255));
            let ranges = Ranges::new(&trial, results);
            if inst.range.is_none_or(|range| range.span() >= 0x7FFF)
                && ranges.graph.dominates(above, block)
                && !may_be_short(ranges.at(length, 16, block))
            {
                return Some(Value::Reg(reg));
            }
        } else if inst.bits == 16 && !inst.in_bounds {
            let new = inst.args.iter().filter(|arg| !seen.contains(arg));
            seen.extend(new.copied().collect::<Vec<_>>());
        }
    }
    None
}

/// The length that the most turns depend on, with the headers of their loops.
fn busiest_length(
    function: &Function,
    results: &Results,
    settled: &BTreeSet<usize>,
    long: &BTreeSet<Value>,
) -> Option<(Value, Vec<usize>)> {
    let graph = function.graph();
    let (frequencies, mut loops) = (function.frequencies(&graph), graph.loops());
    loops.retain(|l| {
        !settled.contains(&l.header) && function.tempo.is_lavish(frequencies[l.header])
    });
    loops.first()?;
    let ranges = Ranges::new(function, results);
    let mut lengths: BTreeMap<Value, Vec<usize>> = BTreeMap::new();
    for l in &loops {
        if let Some(length) = length_of(function, &ranges, l) {
            let source = source_of(function, results, length, l.header);
            // The words of a long text are still short.
            let is_new = |length: &Value| !long.contains(length);
            let Some(length) = source.filter(is_new).or(Some(length).filter(is_new)) else {
                continue;
            };
            let headers = lengths.entry(length).or_default();
            headers.push(l.header);
        }
    }
    let turns = |headers: &[usize]| {
        headers
            .iter()
            .map(|&header| frequencies[header])
            .sum::<f32>()
    };
    let lengths = lengths.into_iter();
    lengths.max_by(|a, b| turns(&a.1).total_cmp(&turns(&b.1)))
}

/// Ends a block just after `length` is made, and returns that block.
fn split_after(function: &mut Function, length: usize) -> usize {
    let block = function.block_of(length).unwrap_or(0);
    let own = &function.blocks[block].insts;
    let after = own.iter().position(|&reg| reg == length).map(|at| at + 1);
    let at = after.unwrap_or(0).max(function.phis(block).len());
    function.split_block(block, at);
    block
}

/// The blocks on the ways from `guard` to these headers and round their loops.
fn region(graph: &Graph, guard: usize, headers: &[usize]) -> Vec<usize> {
    let (mut found, mut work) = (BTreeSet::new(), headers.to_vec());
    while let Some(block) = work.pop() {
        if block != guard && graph.dominates(guard, block) && found.insert(block) {
            work.extend(&graph.preds[block]);
        }
    }
    found.into_iter().collect()
}

/// Tests `length` as early as there is room for. Returns the copy of each block, which serves the long slices.
fn copy_loops(
    function: &mut Function,
    length: Value,
    headers: &[usize],
    room: &mut usize,
) -> Option<BTreeMap<usize, usize>> {
    let Value::Reg(reg) = length else { return None };
    let graph = function.graph();
    let entries = graph.loops().into_iter().filter_map(|l| {
        let mut outside = graph.preds[l.header]
            .iter()
            .filter(|pred| !l.blocks.contains(pred));
        let entry = *outside.next().filter(|_| outside.next().is_none())?;
        let holds_any = headers.iter().any(|header| l.blocks.contains(header));
        let is_made = graph.dominates(function.block_of(reg).unwrap_or(0), entry);
        (holds_any && is_made).then_some(Some((entry, l.header)))
    });
    // A length that another loop is still working out is tested after that loop.
    let made = function.block_of(reg).unwrap_or(0);
    let is_unfinished = graph.loops().iter().any(|l| {
        l.blocks.contains(&made) && !headers.iter().any(|header| l.blocks.contains(header))
    });
    let at_once = (!is_unfinished).then_some(None);
    let (mut trial, guard, blocks, size) = at_once.into_iter().chain(entries).find_map(|edge| {
        let mut trial = function.clone();
        let guard = match edge {
            Some((entry, header)) => trial.split_edge(entry, header),
            None => split_after(&mut trial, reg),
        };
        let blocks = region(&trial.graph(), guard, headers);
        let size = inline::size_of_blocks(&trial, blocks.iter().copied());
        (!blocks.is_empty() && size <= *room).then_some((trial, guard, blocks, size))
    })?;
    let Exit::Jump(first) = trial.blocks[guard].exit else {
        return None;
    };
    let copy = versions::copy_blocks(&mut trial, &blocks);
    let less = Op::Cmp(Pred::Less { signed: false });
    let is_short = Inst {
        arg_bits: 16,
        ..Inst::new(
            less,
            vec![length, Value::Int(long_length(function, length))],
            1,
        )
    };
    let is_short = trial.append(guard, is_short);
    trial.blocks[guard].exit = Exit::Branch(is_short, first, copy.blocks[&first]);
    copy.merge(&mut trial);
    simplify::fold(&mut trial);
    (*function, *room) = (trial, *room - size);
    Some(copy.blocks)
}
