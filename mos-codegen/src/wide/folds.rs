//! Steps a pointer through a slice where `fold` counts its elements instead, as in `max_by_key` and `sum`.
//!
//! That saves a division and a product, and shows that the pointer never passes the end.

use super::loops::Counter;
use super::{Exit, Function, Inst, Op, Pred, Value, simplify};

pub fn run(function: &mut Function) {
    for l in function.graph().loops() {
        for counter in function.counters(&l) {
            if let Some(walk) = as_walk(function, &counter)
                && [walk.start, walk.end]
                    .iter()
                    .all(|&value| function.is_steady(value, &l))
            {
                step_pointer(function, l.header, &counter, &walk);
            }
        }
    }
    simplify::fold(function);
}

/// A loop over the elements from `start` up to `end`.
struct Walk {
    start: Value,
    end: Value,
    size: u128,
    /// The comparison of the next count with the number of elements.
    test: usize,
    /// The addresses of the present element.
    elements: Vec<usize>,
}

fn as_walk(function: &Function, counter: &Counter) -> Option<Walk> {
    let test = function.placed_regs().find(|&reg| {
        let test = &function.insts[reg];
        matches!(test.op, Op::Cmp(Pred::Eq | Pred::Ne)) && test.args[0] == counter.next
    })?;
    let count = function.def(function.insts[test].args[1])?;
    let (bytes, size) = match (&count.op, &count.args[..]) {
        (Op::Div { signed: false }, &[bytes, Value::Int(size)]) => (bytes, size),
        (Op::Shr { signed: false }, &[bytes, Value::Int(by @ ..8)]) => (bytes, 1 << by),
        _ => return None,
    };
    let &[end, start] = &function.def(bytes).filter(|def| def.op == Op::Sub)?.args[..] else {
        return None;
    };
    let is_element = |&reg: &usize| {
        let sum = &function.insts[reg];
        let is_offset = |def: &Inst| {
            def.op == Op::Mul && def.args == [Value::Reg(counter.phi), Value::Int(size)]
        };
        sum.in_bounds && sum.args[0] == start && function.def(sum.args[1]).is_some_and(is_offset)
    };
    let elements: Vec<_> = function.placed_regs().filter(is_element).collect();
    // The count must stop at the first match, before the pointer could wrap round to the end again.
    let Exit::Branch(tested, yes, no) = function.blocks[counter.latch].exit else {
        return None;
    };
    let leave = if function.insts[test].op == Op::Cmp(Pred::Eq) {
        yes
    } else {
        no
    };
    let ends_loop = tested == Value::Reg(test) && Some(leave) != function.block_of(counter.phi);
    let is_plain = (counter.start, counter.step, count.bits) == (Value::Int(0), 1, 16);
    (is_plain && ends_loop && count.no_wrap && !elements.is_empty()).then_some(Walk {
        start,
        end,
        size,
        test,
        elements,
    })
}

fn step_pointer(function: &mut Function, header: usize, counter: &Counter, walk: &Walk) {
    let phi = function.add(Inst::new(Op::Phi(Vec::new()), Vec::new(), 16));
    function.blocks[header].insts.insert(0, phi);
    let step = Inst::new(Op::Add, vec![Value::Reg(phi), Value::Int(walk.size)], 16);
    let next = function.insert_before(
        walk.test,
        Inst {
            in_bounds: true,
            no_wrap: true,
            ..step
        },
    );
    function.insts[phi].set_inputs(vec![(counter.entry, walk.start), (counter.latch, next)]);
    function.insts[walk.test].args = vec![next, walk.end];
    walk.elements
        .iter()
        .for_each(|&element| function.replace(element, Value::Reg(phi)));
}
