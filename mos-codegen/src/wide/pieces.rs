//! Cuts the accesses to a small local at each other's ends, so that any two touch the same bytes or none alike.

use super::interval::Interval;
use super::survey::{self, Access, Manner};
use super::{Block, Exit, Function, Inst, Module, Op, Pred, Value, simplify};
use crate::calls::CallGraph;
use crate::symbol::Sym;
use std::collections::{BTreeMap, BTreeSet};

const LARGEST_LOCAL: usize = 16;
const LONGEST_COPY: u128 = 6;

/// Both limits, where there are bytes to spare. An iterator over lines has over 20.
const LARGEST_WITH_ROOM: usize = 32;

fn is_short_copy(inst: &Inst, longest: u128) -> bool {
    matches!(&inst.op, Op::Intrinsic(name) if name == "memcpy" || name == "memmove")
        && matches!(inst.args[2], Value::Int(count) if (1..=longest).contains(&count))
}

/// The accesses to each small local that only its owner touches, and only at fixed places.
fn simple_locals(
    module: &Module,
    calls: &CallGraph,
    results: &BTreeMap<Sym, Interval>,
) -> Vec<Vec<Access>> {
    let all = survey::run(module, calls, results, false).into_iter();
    let simple = all.filter(|(local, accesses)| {
        let (largest, longest) = match module.functions[&accesses[0].function].tempo.has_room() {
            true => (LARGEST_WITH_ROOM, LARGEST_WITH_ROOM as u128),
            false => (LARGEST_LOCAL, LONGEST_COPY),
        };
        let is_simple = |access: &Access| {
            let function = &module.functions[&access.function];
            let inst = &function.insts[access.reg];
            let is_whole = match access.manner {
                Manner::Plain => {
                    matches!(inst.args[0], Value::Addr(_)) && inst.arg_bits.is_multiple_of(8)
                }
                Manner::Fill => matches!(inst.args[1], Value::Int(_)),
                Manner::Block => is_short_copy(inst, longest),
            };
            is_whole && access.terms.is_empty() && function.locals.contains(local)
        };
        module.symbols[*local].size() <= Some(largest) && accesses.iter().all(is_simple)
    });
    simple.map(|(_, accesses)| accesses).collect()
}

pub fn cut(module: &mut Module, calls: &CallGraph, results: &BTreeMap<Sym, Interval>) {
    let mut locals = simple_locals(module, calls, results);
    let copies = locals
        .iter()
        .flatten()
        .filter(|access| access.manner == Manner::Block);
    let copies: BTreeSet<_> = copies.map(|access| (access.function, access.reg)).collect();
    for &(sym, reg) in &copies {
        copy_by_value(module.function(sym), reg);
    }
    if !copies.is_empty() {
        locals = simple_locals(module, calls, results);
    }
    for accesses in locals {
        let ends = accesses
            .iter()
            .flat_map(|access| [access.offset, access.offset + access.count as i128]);
        let ends: BTreeSet<_> = ends.collect();
        let function = module.function(accesses[0].function);
        for access in accesses
            .iter()
            .filter(|access| access.manner == Manner::Plain)
        {
            let own = ends.range(access.offset..=access.offset + access.count as i128);
            let own: Vec<_> = own.map(|end| (end - access.offset) as usize).collect();
            if own.len() > 2 {
                split(function, access.reg, &own);
            }
        }
    }
    module.functions.values_mut().for_each(simplify::fold);
}

/// Turns a `memcpy` or `memmove` of a known length into a load and a store.
pub fn copy_by_value(function: &mut Function, reg: usize) {
    if let [to, from, Value::Int(count), _] = function.insts[reg].args[..] {
        let bits = 8 * count as u32;
        let value = function.insert_before(reg, Inst::load(from, bits));
        function.insts[reg] = Inst::store(to, value, bits);
    }
}

/// The store that sets `count` bytes to `byte`.
pub fn filling_store(to: Value, byte: u128, count: usize) -> Inst {
    let bits = 8 * count as u32;
    Inst::store(
        to,
        Value::Int((u128::MAX / 255 * byte) & super::mask(bits)),
        bits,
    )
}

/// Turns a `memcpy` between fixed places into a loop that copies `stride` bytes on each turn, and a copy of the rest.
pub fn copy_by_loop(function: &mut Function, reg: usize, stride: usize) -> Option<()> {
    let &[Value::Addr(to), Value::Addr(from), Value::Int(count), _] = &function.insts[reg].args[..]
    else {
        return None;
    };
    let (block, bits, turns) = (
        function.block_of(reg)?,
        8 * stride as u32,
        count / stride as u128,
    );
    let [header, body, rest] = [0, 1, 2].map(|i| function.blocks.len() + i);
    function.rename_source(block, rest);
    let own = &mut function.blocks[block];
    let at = own.insts.iter().position(|&other| other == reg)?;
    let (mut insts, exit) = (
        own.insts.split_off(at),
        std::mem::replace(&mut own.exit, Exit::Jump(header)),
    );
    let done = turns * stride as u128;
    insts.retain(|&other| other != reg || done < count);
    let empty = || Block {
        insts: Vec::new(),
        exit: Exit::Jump(header),
    };
    function
        .blocks
        .extend([empty(), empty(), Block { insts, exit }]);
    function.insts[reg].args[..3].copy_from_slice(&[
        to.plus(done as u16).into(),
        from.plus(done as u16).into(),
        Value::Int(count - done),
    ]);
    if done < count {
        copy_by_value(function, reg);
    }

    let phi = function.insts.len();
    let index = function.append(header, Inst::new(Op::Phi(Vec::new()), Vec::new(), 16));
    let more = Inst::new(
        Op::Cmp(Pred::Less { signed: false }),
        vec![index, Value::Int(turns)],
        1,
    );
    let more = function.append(
        header,
        Inst {
            arg_bits: 16,
            ..more
        },
    );
    function.blocks[header].exit = Exit::Branch(more, body, rest);
    let mut emit = |inst| function.append(body, inst);
    let offset = emit(Inst::new(
        Op::Mul,
        vec![index, Value::Int(stride as u128)],
        16,
    ));
    let [to, from] = [to, from].map(|base| {
        emit(Inst {
            in_bounds: true,
            ..Inst::new(Op::Add, vec![base.into(), offset], 16)
        })
    });
    let element = emit(Inst::load(from, bits));
    emit(Inst::store(to, element, bits));
    let next = emit(Inst::new(Op::Add, vec![index, Value::Int(1)], 16));
    function.insts[phi].set_inputs(vec![(block, Value::Int(0)), (body, next)]);
    Some(())
}

/// Replaces a load or store at a fixed address by one for each piece between two of `ends`.
fn split(function: &mut Function, reg: usize, ends: &[usize]) {
    let (old, mut whole) = (function.insts[reg].clone(), Value::Undef);
    let Value::Addr(start) = old.args[0] else {
        return;
    };
    for piece in ends.windows(2) {
        let (address, bits) = (
            start.plus(piece[0] as u16).into(),
            8 * (piece[1] - piece[0]) as u32,
        );
        let mut before = |inst| function.insert_before(reg, inst);
        if let [_, value] = old.args[..] {
            let part = Inst::new(Op::Extract(piece[0]), vec![value], bits);
            let part = before(Inst {
                arg_bits: old.arg_bits,
                ..part
            });
            before(Inst::store(address, part, bits));
        } else {
            let part = before(Inst::load(address, bits));
            let more = Inst::new(Op::Insert(piece[0]), vec![whole, part], old.bits);
            whole = before(Inst {
                arg_bits: bits,
                ..more
            });
        }
    }
    function.insts[reg] = Inst::new(Op::Resize, vec![whole], old.bits);
}
