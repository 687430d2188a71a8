//! Shortens the sums in which terms cancel.
//!
//! Cutting a slice takes from its length what it adds to its start, so its end need not be worked out again.

use super::linear::Linear;
use super::ranges::Ranges;
use super::{Function, Inst, Op, Pred, Value, simplify};
use crate::graph::Graph;
use crate::symbol::Sym;
use crate::wide::interval::Interval;
use std::collections::BTreeMap;

/// How many pairs of phis one question may visit.
const MOST_PAIRS: usize = 8;

pub fn run(function: &mut Function, results: &BTreeMap<Sym, Interval>) {
    if function.tempo.has_room() {
        thaw_sums(function);
    }
    shorten(function, results);
    if function.tempo.has_room() {
        drop_remainders(function, results);
        shorten_tests(function);
    }
}

/// Compares the terms of a sum themselves, so that `limit - i - 1 == 0`, as in `take`, needs no arithmetic.
fn shorten_tests(function: &mut Function) {
    let uses = function.use_counts();
    for reg in function.placed_regs().collect::<Vec<_>>() {
        let test = &function.insts[reg];
        let (Op::Cmp(Pred::Eq | Pred::Ne), &[sum @ Value::Reg(own), other], 16) =
            (&test.op, &test.args[..], test.arg_bits)
        else {
            continue;
        };
        let gap = Linear::of(function, sum)
            .zip(Linear::of(function, other))
            .map(|(a, b)| a.plus(&b, -1));
        let Some(gap) =
            gap.filter(|_| uses[own] == 1 && matches!(function.insts[own].op, Op::Add | Op::Sub))
        else {
            continue;
        };
        function.insts[reg].args = match (&Vec::from_iter(gap.terms)[..], gap.constant) {
            (&[(a @ Value::Reg(_), sign @ (1 | -1))], n) => {
                vec![a, Value::Int(n.wrapping_mul(-sign).cast_unsigned().into())]
            }
            (&[(a, 1), (b, -1)] | &[(a, -1), (b, 1)], 0) => vec![a, b],
            _ => continue,
        };
    }
    simplify::fold(function);
}

/// Makes each sum that only has an interval attached to it that sum again.
fn thaw_sums(function: &mut Function) {
    for reg in function.placed_regs().collect::<Vec<_>>() {
        let inst = &function.insts[reg];
        if inst.op == Op::Freeze
            && inst.range.is_some()
            && let Some(sum) = function
                .def(inst.args[0])
                .filter(|sum| matches!(sum.op, Op::Add | Op::Sub) && sum.bits == 16)
        {
            function.insts[reg] = Inst {
                range: inst.range,
                no_wrap: false,
                ..sum.clone()
            };
        }
    }
}

/// Works out what is left of a slice from its end where it is needed, instead of keeping it up to date.
fn drop_remainders(function: &mut Function, results: &BTreeMap<Sym, Interval>) {
    let old = function.clone();
    let (graph, ranges) = (
        old.graph(),
        std::cell::LazyCell::new(|| Ranges::new(&old, results)),
    );
    let (frequencies, mut moved) = (old.frequencies(&graph), Vec::new());
    for &block in &graph.order {
        let mut words = old.phis(block);
        words.retain(|&phi| old.insts[phi].bits == 16);
        let pairs = words
            .iter()
            .flat_map(|&a| words.iter().map(move |&b| (a, b)));
        for (position, left) in pairs.filter(|&(a, b)| a != b) {
            let pair = [position, left].map(Value::Reg);
            if moved.contains(&position)
                || moved.contains(&left)
                || !shrinks(&old, pair[1], &mut Vec::new())
            {
                continue;
            }
            let Some(total) = steady_total(&old, &graph, pair) else {
                continue;
            };
            let [spread, range] =
                pair.map(|phi| ranges.at(phi, 16, block).unwrap_or(Interval::full(16)));
            if total.terms.values().any(|&factor| factor != 1)
                || range.span() < 256 && spread.span() > 255
            {
                continue;
            }
            // The total is made once, as early as its terms allow.
            let made = total.terms.keys().filter_map(|&term| match term {
                Value::Reg(reg) => old.block_of(reg),
                _ => None,
            });
            let home = made.max_by_key(|&at| graph.rank[at]).unwrap_or(0);
            if 2.0 * frequencies[home] > frequencies[block] {
                continue;
            }
            let constant = Value::Int(total.constant.cast_unsigned().into());
            let end = total.terms.keys().fold(constant, |sum, &term| {
                function.append(home, Inst::new(Op::Add, vec![term, sum], 16))
            });
            for test in function.insts.iter_mut().filter(|test| {
                matches!(test.op, Op::Cmp(Pred::Eq | Pred::Ne))
                    && test.args == [pair[1], Value::Int(0)]
            }) {
                test.args = vec![pair[0], end];
            }
            function.insts[left] = Inst {
                range: Some(range),
                ..Inst::new(Op::Sub, vec![end, pair[0]], 16)
            };
            if function.insts[position].range.is_none() {
                function.insts[position].range = Some(spread);
            }
            moved.extend([position, left]);
        }
        function.put_phis_first(block);
    }
    simplify::fold(function);
}

/// Whether something is taken from a phi, or from one that it comes from.
fn shrinks(function: &Function, value: Value, seen: &mut Vec<Value>) -> bool {
    let Some(def) = function.def(value).filter(|_| !seen.contains(&value)) else {
        return false;
    };
    seen.push(value);
    match (&def.op, &def.args[..]) {
        (Op::Phi(_), args) => args.iter().any(|&arg| shrinks(function, arg, seen)),
        (Op::Sub, &[whole, _]) | (Op::Add, &[whole, Value::Int(0x8000..)]) => {
            !def.in_bounds && phi_block(function, whole).is_some()
        }
        _ => false,
    }
}

fn shorten(function: &mut Function, results: &BTreeMap<Sym, Interval>) {
    let graph = function.graph();
    let regs = function.placed_regs();
    let shorter: Vec<_> = regs
        .filter_map(|reg| Some((reg, shorter(function, &graph, reg)?)))
        .collect();
    if shorter.is_empty() {
        return;
    }
    // Intervals may have followed from the way in which a sum was written.
    let ranges = Ranges::new(function, results);
    let words = function.placed_in_blocks();
    let known: Vec<_> = words
        .filter(|&(_, reg)| function.insts[reg].bits == 16)
        .map(|(block, reg)| (reg, ranges.at(Value::Reg(reg), 16, block)))
        .collect();
    for (reg, inst) in shorter {
        function.insts[reg] = inst;
    }
    for (reg, range) in known {
        function.insts[reg].range = range;
    }
    simplify::fold(function);
}

/// One instruction that does the work of several.
fn shorter(function: &Function, graph: &Graph, reg: usize) -> Option<Inst> {
    let inst = &function.insts[reg];
    if inst.bits != 16 || inst.in_bounds || !matches!(inst.op, Op::Add | Op::Sub) {
        return None;
    }
    let (mut sum, leaves) = Linear::with_leaves(function, Value::Reg(reg))?;
    if let Some(pair) = phi_pair(function, &sum)
        && let Some(total) = steady_total(function, graph, pair)
    {
        pair.iter().for_each(|&phi| sum.add_term(phi, -1));
        sum = sum.plus(&total, 1);
    }
    let constant = Value::Int(sum.constant.cast_unsigned().into());
    let terms: Vec<_> = sum.terms.into_iter().collect();
    if terms.len() >= leaves || terms.iter().any(|term| function.def(term.0).is_none()) {
        return None;
    }
    let (op, args) = match (&terms[..], sum.constant) {
        ([], _) => (Op::Resize, vec![constant]),
        (&[(a, 1)], _) => (Op::Add, vec![a, constant]),
        (&[(a, -1)], _) => (Op::Sub, vec![constant, a]),
        (&[(a, 1), (b, 1)], 0) => (Op::Add, vec![a, b]),
        (&[(a, 1), (b, -1)] | &[(b, -1), (a, 1)], 0) => (Op::Sub, vec![a, b]),
        _ => return None,
    };
    Some(Inst::new(op, args, 16))
}

fn phi_block(function: &Function, value: Value) -> Option<usize> {
    let Value::Reg(reg) = value else { return None };
    matches!(function.insts[reg].op, Op::Phi(_)).then(|| function.block_of(reg))?
}

/// Two terms that are phis of one block.
fn phi_pair(function: &Function, sum: &Linear) -> Option<[Value; 2]> {
    let once = sum.terms.iter().filter(|term| *term.1 == 1);
    let phis: Vec<_> = once
        .filter_map(|(&value, _)| Some((value, phi_block(function, value)?)))
        .collect();
    phis.iter().enumerate().find_map(|(i, a)| {
        let b = phis[i + 1..].iter().find(|b| b.1 == a.1)?;
        Some([a.0, b.0])
    })
}

/// What two phis add up to, if that is the same on every way in.
fn steady_total(function: &Function, graph: &Graph, first: [Value; 2]) -> Option<Linear> {
    let (mut pairs, mut total, mut done) = (vec![first], None, 0);
    while let Some(&[a, b]) = pairs.get(done) {
        done += 1;
        let others = function.def(b)?.inputs();
        for (from, x) in function.def(a)?.inputs() {
            let y = others.iter().find(|input| input.0 == from)?.1;
            if [x, y] == [Value::Undef; 2] {
                continue;
            }
            let sum = Linear::of(function, x)?.plus(&Linear::of(function, y)?, 1);
            match phi_pair(function, &sum).filter(|_| sum.terms.len() == 2 && sum.constant == 0) {
                Some(pair) if pairs.contains(&pair) => {}
                Some(pair) if pairs.len() < MOST_PAIRS => pairs.push(pair),
                _ if *total.get_or_insert_with(|| sum.clone()) == sum => {}
                _ => return None,
            }
        }
    }
    let is_above = |term: &Value| {
        let Value::Reg(reg) = *term else { return true };
        function.block_of(reg).is_none_or(|at| {
            let mut joins = pairs.iter().filter_map(|pair| phi_block(function, pair[0]));
            joins.all(|join| at != join && graph.dominates(at, join))
        })
    };
    total.filter(|total| total.terms.keys().all(is_above))
}
