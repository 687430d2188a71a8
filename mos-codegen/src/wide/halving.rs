//! Bounds the indexes of a binary search, in which the start gains no more than the length loses.

use super::interval::Interval;
use super::ranges::Ranges;
use super::{Function, Op, Value};
use crate::graph::Loop;
use crate::symbol::Sym;
use std::collections::BTreeMap;

pub fn run(function: &mut Function, results: &BTreeMap<Sym, Interval>) {
    for l in function.graph().loops() {
        let phis = function.phis(l.header);
        for (&start, &length) in phis.iter().flat_map(|a| phis.iter().map(move |b| (a, b))) {
            bound(function, results, &l, start, length);
        }
    }
}

fn bound(
    function: &mut Function,
    results: &BTreeMap<Sym, Interval>,
    l: &Loop,
    start: usize,
    length: usize,
) -> Option<()> {
    let [first, size] = [start, length].map(Value::Reg);
    let ((entry, whole), (_, left)) = function.loop_inputs(length, l)?;
    let ((_, Value::Int(0)), (_, moved)) = function.loop_inputs(start, l)? else {
        return None;
    };
    let half = function
        .def(left)
        .filter(|def| def.op == Op::Sub && def.args[0] == size)?
        .args[1];
    function
        .def(half)
        .filter(|def| def.op == Op::Shr { signed: false } && def.args == [size, Value::Int(1)])?;
    let choice = function.def(moved).filter(|def| def.op == Op::Select)?;
    let (middle, reg) = match choice.args[..] {
        [_, kept, middle @ Value::Reg(reg)] | [_, middle @ Value::Reg(reg), kept]
            if kept == first =>
        {
            (middle, reg)
        }
        _ => return None,
    };
    function
        .def(middle)
        .filter(|def| def.adds() && (def.args == [first, half] || def.args == [half, first]))?;

    let bits = function.insts[length].bits;
    let most = Ranges::new(function, results)
        .at(whole, bits, entry)?
        .unsigned(bits)
        .hi;
    let last = (most - 1).max(0);
    for (reg, most) in [(length, most), (start, last), (reg, last)] {
        function.insts[reg].range = Some(Interval::up_to(most));
    }
    Some(())
}
