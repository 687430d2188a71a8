//! Decides which functions are compiled for speed, and guesses how often each is called.

use super::{Function, Module, Op, cells, inline};
use crate::calls::CallGraph;
use crate::options::Plan;
use crate::symbol::Sym;
use crate::tempo::{ASSUMED_CALLS, Tempo};
use std::collections::BTreeMap;

/// The calls that a `#[hot]` function, or one that `--fast` names, is taken to get: enough
/// for code behind several branches to be hot.
const NAMED_CALLS: f32 = 64.0;
const MOST_CALLS: f32 = 1024.0;
/// The size budget of fast code: the most that a function's busiest blocks may have, in units of about three bytes.
const BUSY_BUDGET: usize = 2700;

/// Whether a function's time is spread over so much code, as in an unrolled hash, that speed would cost too many bytes.
fn is_over_budget(function: &Function, frequencies: &[f32]) -> bool {
    let busiest = frequencies.iter().copied().fold(0.0, f32::max);
    let busy = function
        .placed()
        .filter(|&(block, _)| frequencies[block] * 16.0 >= busiest);
    busy.map(|(_, inst)| inline::size_of(function, inst))
        .sum::<usize>()
        > BUSY_BUDGET
}

/// Gives every function its tempo.
pub fn assign(module: &mut Module, calls: &CallGraph, fast: &[String], plan: Plan) {
    let (small, mut fast_ones) = (plan.is_sparing(), Vec::new());
    let mut counts: BTreeMap<Sym, f32> = BTreeMap::new();
    for sym in calls.bottom_up.iter().rev() {
        let Some(function) = module.functions.get_mut(sym) else {
            continue;
        };
        let symbol = &module.symbols[*sym];
        let name = symbol.rust_name();
        let named = function.hot || fast.iter().any(|part| name.contains(part));
        let open = calls.open.contains(sym) && !symbol.exported;
        let counted = counts.get(sym).copied().filter(|_| !small);
        let least = match (named, open) {
            (true, _) => NAMED_CALLS,
            (_, true) => ASSUMED_CALLS,
            _ => 1.0,
        };
        let count = counted.unwrap_or(0.0).clamp(least, MOST_CALLS);
        if !named && (small || function.cold) {
            function.tempo = if function.cold {
                Tempo::Tiny
            } else {
                Tempo::Small
            };
            continue;
        }
        function.tempo = Tempo::Fast(count);
        let frequencies = function.frequencies(&function.graph());
        if !named && (is_over_budget(function, &frequencies) || cells::would_serve(function)) {
            function.tempo = Tempo::Tiny;
        } else if plan == Plan::Speed {
            let busiest = frequencies.iter().copied().fold(0.0, f32::max);
            fast_ones.push((*sym, count, count * busiest, named));
        }
        for (block, inst) in function.placed() {
            if let Op::Call { .. } = inst.op
                && let Some(callee) = inst.args[0].address().and_then(|address| address.sym)
            {
                *counts.entry(callee).or_default() += count * frequencies[block];
            }
        }
    }
    // The busiest functions get the bytes that a small program has to spare.
    fast_ones.sort_by(|a, b| b.2.total_cmp(&a.2));
    let mut room = inline::LARGE_PROGRAM;
    for (sym, count, _, named) in fast_ones {
        let function = module.function(sym);
        let left = room.checked_sub(inline::size(function));
        if named || left.is_some() {
            (function.tempo, room) = (Tempo::Lavish(count), left.unwrap_or(room));
        }
    }
}
