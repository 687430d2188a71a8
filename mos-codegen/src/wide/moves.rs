//! Turns a `memmove` that shifts the elements of an array along it, as `insert` and `remove` do, into a loop.
//!
//! The loop needs no pointers, and leaves the array free to lie in planes.

use super::arguments::bounded_object;
use super::interval::Interval;
use super::linear::Linear;
use super::quotients::{divisor, gcd};
use super::survey::{self, Access};
use super::{Block, Exit, Function, Inst, Module, Op, Pred, Value, planes, simplify};
use crate::calls::CallGraph;
use crate::symbol::{Address, Sym};
use std::collections::BTreeMap;

const LARGEST_ELEMENT: i128 = planes::LARGEST_ELEMENT as i128;

/// A longer copy would become a loop.
const LONGEST_DIRECT_COPY: u128 = 12;

/// Returns whether it made any.
pub fn run(module: &mut Module, calls: &CallGraph, results: &BTreeMap<Sym, Interval>) -> bool {
    let is_move = |inst: &Inst| inst.op == Op::Intrinsic("memmove".into());
    let has_move = |function: &Function| {
        function.tempo.has_room() && function.placed().any(|(_, inst)| is_move(inst))
    };
    if !module.functions.values().any(has_move) {
        return false;
    }
    module
        .functions
        .values_mut()
        .filter(|function| function.tempo.has_room())
        .for_each(copy_whole_elements);
    let mut changed = false;
    for (object, accesses) in survey::of_objects(module, calls, results, |_| true) {
        for pair in accesses
            .windows(2)
            .filter(|pair| (pair[0].function, pair[0].reg) == (pair[1].function, pair[1].reg))
        {
            let function = module.function(pair[0].function);
            if function.tempo.has_room() && is_move(&function.insts[pair[0].reg]) {
                changed |= by_elements(function, object, &pair[0], &pair[1]).is_some();
            }
        }
    }
    module.functions.values_mut().for_each(simplify::fold);
    changed
}

/// Two elements of one array are either the same or apart, so either may be copied to the other in any order.
fn copy_whole_elements(function: &mut Function) {
    for reg in function.placed_regs().collect::<Vec<_>>() {
        let inst = &function.insts[reg];
        if let (true, &[to, from, Value::Int(count @ 1..), _]) =
            (inst.op == Op::Intrinsic("memmove".into()), &inst.args[..])
            && element(function, to, count) == element(function, from, count)
        {
            function.insts[reg].op = Op::Intrinsic("memcpy".into());
        }
    }
}

/// Does the same for an element that is loaded only to be stored, so that each byte goes straight to its place.
pub fn copy_directly(function: &mut Function) {
    let uses = function.use_counts();
    for block in &function.blocks.clone() {
        let effects = block
            .insts
            .iter()
            .enumerate()
            .filter(|&(_, &reg)| simplify::has_effect(&function.insts[reg]));
        let mut start = 0;
        for (at, store) in effects.map(|(at, &reg)| (at, reg)).collect::<Vec<_>>() {
            let (inst, quiet) = (
                &function.insts[store],
                &block.insts[std::mem::replace(&mut start, at + 1)..at],
            );
            let count = u128::from(inst.arg_bits / 8);
            if let (Op::Store { volatile: false }, &[to, Value::Reg(value)]) =
                (&inst.op, &inst.args[..])
                && let (Op::Load { .. }, &[from]) =
                    (&function.insts[value].op, &function.insts[value].args[..])
                && quiet.contains(&value)
                && uses[value] == 1
                && (3..=LONGEST_DIRECT_COPY).contains(&count)
                && inst.arg_bits.is_multiple_of(8)
                && element(function, to, count) == element(function, from, count)
            {
                let args = vec![to, from, Value::Int(count), Value::Int(0)];
                function.insts[store] = Inst::new(Op::Intrinsic("memcpy".into()), args, 0);
            }
        }
    }
    simplify::fold(function);
}

/// What is left of a pointer without its steps over whole elements: a base, and an offset in the element.
fn element(function: &Function, pointer: Value, size: u128) -> (Value, i128) {
    let further = |(base, offset): (Value, i128), n: u16| {
        (
            base,
            (offset + i128::from(n.cast_signed())).rem_euclid(size as i128),
        )
    };
    let is_whole = |step| {
        function
            .def(step)
            .is_some_and(|def| def.op == Op::Mul && def.no_wrap && def.args[1] == Value::Int(size))
    };
    match (
        pointer,
        function
            .def(pointer)
            .filter(|sum| sum.in_bounds)
            .map(|sum| &sum.args[..]),
    ) {
        (Value::Addr(address), _) => further(
            (address.plus(address.offset.wrapping_neg()).into(), 0),
            address.offset,
        ),
        (_, Some(&[base, Value::Int(n)])) => further(element(function, base, size), n as u16),
        (_, Some(&[base, step])) if is_whole(step) => element(function, base, size),
        _ => (pointer, 0),
    }
}

fn by_elements(function: &mut Function, object: Sym, to: &Access, from: &Access) -> Option<()> {
    let (args, block) = (
        function.insts[to.reg].args.clone(),
        function.block_of(to.reg)?,
    );
    let gap = Linear::of(function, args[0])?.plus(&Linear::of(function, args[1])?, -1);
    let (distance, length) = (i128::from(gap.constant), args[2]);
    let factors = from
        .terms
        .iter()
        .chain([&length])
        .map(|&term| divisor(function, term));
    let size = factors.fold(distance, gcd);
    let size = (1..=LARGEST_ELEMENT).rfind(|part| size % part == 0)?;
    // Wrapping would spoil a multiple of any other size, so the length must be known to be one.
    let is_whole = size.count_ones() == 1
        || function
            .def(length)
            .is_none_or(|def| def.op == Op::Mul && def.no_wrap);
    let is_long = !matches!(length, Value::Int(n) if n as i128 <= LARGEST_ELEMENT);
    if !gap.terms.is_empty()
        || bounded_object(function, args[1]).is_none()
        || distance == 0
        || !is_whole
        || !is_long
        || function.def(length).is_some_and(|def| def.bits != 16)
        || from.span.span() > 255 * size
    {
        return None;
    }

    let at = function.blocks[block]
        .insts
        .iter()
        .position(|&reg| reg == to.reg)?;
    function.blocks[block].insts.remove(at);
    let rest = function.split_block(block, at);
    let header = function.split_edge(block, rest);
    let body = function.blocks.len();
    function.blocks.push(Block {
        insts: Vec::new(),
        exit: Exit::Jump(header),
    });

    let number = |n: i128| Value::Int((n as u16).into());
    let add = |a, b| Inst::new(Op::Add, vec![a, b], 16);
    let start = from.terms.iter().fold(number(0), |sum, &term| {
        function.append(block, add(sum, term))
    });
    let end = function.append(block, add(start, length));
    // Moving up, it goes from the end, so that nothing is overwritten before it is read.
    let (first, last, step) = if distance > 0 {
        (end, start, -size)
    } else {
        (start, end, size)
    };
    let phi = function.insts.len();
    let position = function.append(header, Inst::new(Op::Phi(Vec::new()), Vec::new(), 16));
    let done = Inst::new(Op::Cmp(Pred::Eq), vec![position, last], 1);
    let done = function.append(
        header,
        Inst {
            arg_bits: 16,
            ..done
        },
    );
    function.blocks[header].exit = Exit::Branch(done, rest, body);
    // Both ways step first, so that the interval of the new position says exactly what is touched.
    let behind = (-step).min(0);
    let reached = Interval {
        lo: from.span.lo,
        hi: (from.span.hi + 1 - size).max(from.span.lo),
    };
    let range = Some(reached.shifted(-from.offset - behind).wrapped(16));
    let next = function.append(
        body,
        Inst {
            range,
            ..add(position, number(step))
        },
    );
    let passed = Interval {
        hi: reached.hi + size,
        ..reached
    };
    function.insts[phi].range = Some(passed.shifted(-from.offset).wrapped(16));
    function.insts[phi].set_inputs(vec![(block, first), (body, next)]);
    let [source, target] = [0, distance].map(|beyond| {
        let base = Address::of(object).plus((from.offset + behind + beyond) as u16);
        function.append(
            body,
            Inst {
                in_bounds: true,
                ..add(base.into(), next)
            },
        )
    });
    let element = function.append(body, Inst::load(source, 8 * size as u32));
    function.append(body, Inst::store(target, element, 8 * size as u32));
    Some(())
}
