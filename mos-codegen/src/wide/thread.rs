//! Leads each way into a join straight to the side that the join's branch takes for it.
//!
//! That takes apart the `Option` of an inlined call, so that its contents have intervals of their own.

use super::interval::{Interval, MAX_BITS};
use super::ranges::Ranges;
use super::{Block, Exit, Function, Op, Value, conditions, inline, mask, simplify, versions};
use crate::graph::Graph;
use crate::symbol::Sym;
use std::collections::{BTreeMap, BTreeSet};

/// The most that a join may hold and be copied, in units of about three bytes.
const LARGEST_JOIN: usize = 2;
const LARGEST_JOIN_WHEN_FAST: usize = 8;
const ROUNDS: usize = 4;
const MOST_HEADERS: usize = 8;

/// A way into a join.
struct Way<'a> {
    function: &'a Function,
    ranges: &'a Ranges<'a>,
    from: usize,
    join: usize,
}

impl Way<'_> {
    /// The interval of a value at the end of the join.
    fn range(&self, value: Value, bits: u32) -> Option<Interval> {
        let arriving = |value| self.ranges.on_edge(value, bits, self.from, self.join);
        let Value::Reg(reg) = value else {
            return arriving(value);
        };
        let inst = Some(&self.function.insts[reg])
            .filter(|inst| inst.bits.max(inst.arg_bits) <= MAX_BITS)?;
        let is_own = self.function.blocks[self.join].insts.contains(&reg);
        let arg = |i: usize| self.range(inst.args[i], inst.arg_bits);
        let number = |i: usize| Some(arg(i)?.single()? as u128 & mask(inst.arg_bits));
        let only = match inst.op {
            Op::Cmp(pred) => arg(0)?.decides(pred, arg(1)?, inst.arg_bits)?.into(),
            _ if !is_own => return arriving(value),
            Op::Phi(_) => {
                return arriving(inst.inputs().iter().find(|input| input.0 == self.from)?.1);
            }
            Op::Resize => number(0)? & mask(bits),
            Op::And => number(0)? & number(1)?,
            Op::Xor => number(0)? ^ number(1)?,
            _ => return None,
        };
        Some(Interval::exactly(only as i128))
    }

    /// What an earlier branch on this way has found `condition` to be.
    fn already_tested(&self, condition: Value) -> Option<bool> {
        let (function, Value::Reg(reg)) = (self.function, condition) else {
            return None;
        };
        // One that the join makes anew is not the one that was tested.
        if !function.tempo.has_room() || function.block_of(reg) == Some(self.join) {
            return None;
        }
        let graph = &self.ranges.graph;
        conditions::truth_on_edge(function, graph, condition, self.from, self.join)
    }

    fn side(&self) -> Option<usize> {
        let number = |value, bits| Some(self.range(value, bits)?.single()? as u128 & mask(bits));
        match self.function.blocks[self.join].exit {
            Exit::Branch(condition, yes, no) => {
                let truth = self
                    .already_tested(condition)
                    .or_else(|| Some(number(condition, 1)? != 0))?;
                Some(if truth { yes } else { no })
            }
            Exit::Switch {
                value,
                bits: bits @ ..=MAX_BITS,
                default,
                ref cases,
            } => {
                let number = number(value, bits)?;
                Some(
                    cases
                        .iter()
                        .find(|case| case.0 == number)
                        .map_or(default, |case| case.1),
                )
            }
            _ => None,
        }
    }
}

fn is_candidate(function: &Function, graph: &Graph, join: usize) -> bool {
    let (block, preds) = (&function.blocks[join], &graph.preds[join]);
    let size = |&reg: &usize| inline::size_of(function, &function.insts[reg]);
    let limit = if function.tempo.is_fast() {
        LARGEST_JOIN_WHEN_FAST
    } else {
        LARGEST_JOIN
    };
    preds.len() > 1
        && graph.succs[join].len() > 1
        && preds
            .iter()
            .all(|&pred| graph.rank[pred] < graph.rank[join])
        && block.insts.iter().map(size).sum::<usize>() <= limit
}

/// Does the same at the head of a loop that tests its state, as those over `Peekable` and `split` do.
///
/// Returns whether any changed.
pub fn through_headers(function: &mut Function, results: &BTreeMap<Sym, Interval>) -> bool {
    (0..MOST_HEADERS)
        .take_while(|_| through_a_header(function, results).is_some())
        .count()
        > 0
}

fn through_a_header(function: &mut Function, results: &BTreeMap<Sym, Interval>) -> Option<()> {
    let graph = function.graph();
    let ranges = std::cell::LazyCell::new(|| Ranges::new(function, results));
    let tests_state = |&join: &usize| {
        let tested = function.blocks[join].exit.value();
        let compared = function
            .def(tested.unwrap_or(Value::Undef))
            .filter(|def| matches!(def.op, Op::Cmp(_)));
        let state = compared.map(|test| test.args[0]).or(tested);
        let is_state = |phi: usize| {
            let inst = &function.insts[phi];
            state == Some(Value::Reg(phi))
                && inst.bits <= 8
                && !inst
                    .args
                    .iter()
                    .any(|&arg| function.def(arg).is_some_and(|def| def.adds()))
        };
        function.phis(join).into_iter().any(is_state)
            && inline::size_of_blocks(function, [join].into_iter()) <= LARGEST_JOIN_WHEN_FAST
    };
    let threaded = graph
        .loops()
        .iter()
        .map(|l| l.header)
        .filter(tests_state)
        .find_map(|join| {
            let mut groups: BTreeMap<usize, BTreeSet<usize>> = BTreeMap::new();
            for &from in &graph.preds[join] {
                let way = Way {
                    function,
                    ranges: &ranges,
                    from,
                    join,
                };
                if let Some(side) = way.side() {
                    groups.entry(side).or_default().insert(from);
                }
            }
            groups.first_key_value()?;
            let mut trial = function.clone();
            for (side, ways) in groups {
                bypass(&mut trial, &ways, join, side);
            }
            tidy(&mut trial);
            trial.graph().is_reducible().then_some(trial)
        })?;
    *function = threaded;
    run(function, results);
    Some(())
}

fn tidy(function: &mut Function) {
    function.prune();
    simplify::fold(function);
    simplify::fold(function);
    function.join_chains();
}

pub fn run(function: &mut Function, results: &BTreeMap<Sym, Interval>) {
    for _ in 0..ROUNDS {
        let graph = function.graph();
        let ranges = std::cell::LazyCell::new(|| Ranges::new(function, results));
        let mut groups: BTreeMap<(usize, usize), BTreeSet<usize>> = BTreeMap::new();
        for &join in graph
            .order
            .iter()
            .filter(|&&join| is_candidate(function, &graph, join))
        {
            for &from in &graph.preds[join] {
                if let Some(side) = (Way {
                    function,
                    ranges: &ranges,
                    from,
                    join,
                })
                .side()
                {
                    groups.entry((join, side)).or_default().insert(from);
                }
            }
        }
        if groups.is_empty() {
            return;
        }
        for ((join, side), ways) in groups {
            bypass(function, &ways, join, side);
        }
        tidy(function);
    }
}

/// Gives `ways` a copy of `join` that goes on to `side`, unless an earlier change has come between them.
fn bypass(function: &mut Function, ways: &BTreeSet<usize>, join: usize, side: usize) {
    let graph = function.graph();
    let preds: BTreeSet<_> = graph.preds[join].iter().copied().collect();
    if !ways.is_subset(&preds) || !graph.succs[join].contains(&side) {
        return;
    } else if *ways == preds {
        function.blocks[join].exit = Exit::Jump(side);
        return function.prune();
    }
    let after = function.split_edge(join, side);
    let mut twins: BTreeMap<usize, usize> = BTreeMap::new();
    let mut insts = Vec::new();
    for reg in function.blocks[join].insts.clone() {
        let mut twin = function.insts[reg].clone();
        if let Op::Phi(_) = twin.op {
            let (moved, kept) = twin
                .inputs()
                .into_iter()
                .partition(|input| ways.contains(&input.0));
            twin.set_inputs(moved);
            function.insts[reg].set_inputs(kept);
        } else {
            for arg in &mut twin.args {
                if let Value::Reg(used) = arg {
                    *used = twins.get(used).copied().unwrap_or(*used);
                }
            }
        }
        insts.push(function.add(twin));
        twins.insert(reg, function.insts.len() - 1);
    }
    let copy = function.blocks.len();
    function.blocks.push(Block {
        insts,
        exit: Exit::Jump(after),
    });
    function.redirect(&Vec::from_iter(ways.iter().copied()), join, copy);
    let graph = function.graph();
    for (reg, twin) in twins {
        versions::merge(function, &graph, (join, reg), (copy, twin));
    }
}
