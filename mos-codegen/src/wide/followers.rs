//! Works out a phi from another that it moves with, so that a test of one bounds both.

use super::linear::Linear;
use super::loops::Counter;
use super::{Exit, Function, Inst, Op, Pred, Value, simplify};
use crate::graph::Loop;

pub fn run(function: &mut Function) {
    let graph = function.graph();
    let loops = graph.loops();
    for l in &loops {
        let mut counters = function.counters(l);
        counters.retain(|counter| {
            counter.start == Value::Int(0) && function.insts[counter.phi].bits == 16
        });
        if let Some(index) = counters.iter().find(|counter| counter.step == 1) {
            for offset in counters.iter().filter(|counter| counter.step > 1) {
                scale_index(function, l, index, offset);
            }
        }
    }
    for &join in graph
        .order
        .iter()
        .filter(|&&block| loops.iter().all(|l| l.header != block))
    {
        add_gaps(function, join);
    }
    simplify::fold(function);
}

/// Makes the offset that ends a loop a multiple of the count that `enumerate` or `position` keeps beside it.
fn scale_index(function: &mut Function, l: &Loop, index: &Counter, offset: &Counter) -> Option<()> {
    let Exit::Branch(test, yes, no) = function.blocks[l.header].exit else {
        return None;
    };
    let (own, size) = (
        [Value::Reg(offset.phi), offset.next],
        Value::Int(offset.step),
    );
    let test = function
        .def(test)
        .filter(|test| test.args.first() == Some(&own[0]))?;
    let leave = match test.op {
        Op::Cmp(Pred::Eq) => yes,
        Op::Cmp(Pred::Ne) => no,
        _ => return None,
    };
    let end = Some(test.args[1])
        .filter(|&end| function.is_steady(end, l) && !l.blocks.contains(&leave))?;
    let count = match (end, function.def(end)) {
        (Value::Int(bytes), _) if bytes % offset.step == 0 => Value::Int(bytes / offset.step),
        (_, Some(product))
            if product.op == Op::Mul && product.no_wrap && product.args[1] == size =>
        {
            product.args[0]
        }
        _ => return None,
    };
    for reg in function.placed_regs().collect::<Vec<_>>() {
        let test = &function.insts[reg];
        if let (Op::Cmp(Pred::Eq | Pred::Ne), &[tested, other]) = (&test.op, &test.args[..])
            && let Some(ahead) = own
                .iter()
                .position(|&value| value == tested && other == end)
        {
            let sum = Inst::new(
                Op::Add,
                vec![Value::Reg(index.phi), Value::Int(ahead as u128)],
                16,
            );
            function.insts[reg].args = vec![function.insert_before(reg, sum), count];
        }
    }
    let product = Inst::new(Op::Mul, vec![Value::Reg(index.phi), size], 16);
    function.insts[offset.phi] = Inst {
        no_wrap: true,
        range: function.insts[offset.phi].range,
        ..product
    };
    function.put_phis_first(l.header);
    Some(())
}

/// Makes a word that is always one more than another that sum.
fn add_gaps(function: &mut Function, join: usize) {
    let (mut words, mut followed) = (function.phis(join), Vec::new());
    words.retain(|&phi| function.insts[phi].bits == 16);
    for (&phi, &other) in words.iter().flat_map(|a| words.iter().map(move |b| (a, b))) {
        let others = function.insts[other].inputs();
        let gap = |(from, value): (usize, Value)| {
            let beside = others.iter().find(|input| input.0 == from)?.1;
            let gap = Linear::of(function, value)?.plus(&Linear::of(function, beside)?, -1);
            gap.terms.is_empty().then_some(gap.constant)
        };
        let inputs = function.insts[phi].inputs();
        if !inputs.is_empty()
            && !followed.contains(&phi)
            && inputs.into_iter().all(|input| gap(input) == Some(1))
        {
            function.insts[phi] = Inst::new(Op::Add, vec![Value::Reg(other), Value::Int(1)], 16);
            followed.push(other);
        }
    }
    function.put_phis_first(join);
}
