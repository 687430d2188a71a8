//! Returns a small struct or enum as a value, where Rust passes the address of a place for it.
//!
//! Leaves: a local in the callee and a store in each caller, which `fields` then takes apart.

use super::interval::{Interval, MAX_BITS};
use super::ranges::Ranges;
use super::{Exit, Function, Inst, Module, Op, Value, simplify};
use crate::calls::CallGraph;
use crate::symbol::{Kind, Sym};
use std::collections::BTreeMap;

const LARGEST_RESULT: u16 = 6;

pub fn run(module: &mut Module, calls: &CallGraph) {
    let mut sizes = BTreeMap::new();
    for (&sym, function) in &mut module.functions {
        if let Some(size @ 1..=LARGEST_RESULT) = function.result_place
            && function.result_bits == 0
            && !calls.exposed.contains(&sym)
        {
            let local = module.symbols.add("local", Kind::Local { size, align: 1 });
            return_local(function, local, 8 * u32::from(size));
            sizes.insert(sym, function.result_bits);
        }
    }
    for function in module.functions.values_mut() {
        for block in 0..function.blocks.len() {
            for reg in std::mem::take(&mut function.blocks[block].insts) {
                function.blocks[block].insts.push(reg);
                let call = &mut function.insts[reg];
                if let Some(&bits) = call.callee().and_then(|callee| sizes.get(&callee)) {
                    call.bits = bits;
                    let place = std::mem::replace(&mut call.args[1], Value::Undef);
                    function.append(block, Inst::store(place, Value::Reg(reg), bits));
                }
            }
        }
        simplify::fold(function);
    }
}

fn return_local(function: &mut Function, local: Sym, bits: u32) {
    function.locals.push(local);
    function.replace(0, Value::of(local));
    function.result_bits = bits;
    for block in 0..function.blocks.len() {
        if let Exit::Return(_) = function.blocks[block].exit {
            let value = function.append(block, Inst::load(Value::of(local), bits));
            function.blocks[block].exit = Exit::Return(Some(value));
        }
    }
}

/// The interval of each field of the struct that a function builds where it returns.
pub fn field_ranges(
    function: &Function,
    results: &BTreeMap<Sym, Interval>,
) -> BTreeMap<(usize, u32), Interval> {
    let ranges = std::cell::LazyCell::new(|| Ranges::new(function, results));
    let mut fields = BTreeMap::new();
    let returns = function
        .blocks
        .iter()
        .enumerate()
        .filter_map(|(b, block)| match block.exit {
            Exit::Return(value) => Some((b, value?)),
            _ => None,
        });
    if let [(block, mut whole)] = returns.collect::<Vec<_>>()[..] {
        let mut lowest = usize::MAX;
        while let Some(inst) = function.def(whole)
            && let Op::Insert(offset) = inst.op
            && offset + super::byte_count(inst.arg_bits) <= lowest
        {
            let range = ranges.at(inst.args[1], inst.arg_bits, block);
            fields.extend(range.map(|range| ((offset, inst.arg_bits), range)));
            (whole, lowest) = (inst.args[0], offset);
        }
    }
    fields
}

/// Gives those intervals to the fields that callers take out.
pub fn bound_fields(module: &mut Module) {
    let all = module.functions.iter();
    let all: BTreeMap<_, _> = all
        .map(|(&sym, function)| (sym, function.result_fields.clone()))
        .collect();
    for function in module.functions.values_mut() {
        for reg in 0..function.insts.len() {
            let inst = &function.insts[reg];
            if let Op::Extract(offset) = inst.op
                && inst.bits <= MAX_BITS
                && let Some(callee) = function.def(inst.args[0]).and_then(Inst::callee)
                && let Some(&range) = all
                    .get(&callee)
                    .and_then(|fields| fields.get(&(offset, inst.bits)))
            {
                function.insts[reg].range = Some(range);
            }
        }
    }
}

/// An address that no caller takes, as at the end of a chain of methods, should not count as given away.
pub fn drop_unused(module: &mut Module, calls: &CallGraph) {
    let mut taken = calls.exposed.clone();
    for function in module.functions.values() {
        let results = function.operands().filter_map(|value| function.def(value));
        taken.extend(results.filter_map(Inst::callee));
    }
    for (_, function) in module
        .functions
        .iter_mut()
        .filter(|(sym, _)| !taken.contains(sym))
    {
        for block in &mut function.blocks {
            if let Exit::Return(Some(value @ Value::Addr(_))) = &mut block.exit {
                *value = Value::Undef;
            }
        }
    }
}
