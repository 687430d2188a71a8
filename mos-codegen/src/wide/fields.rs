//! Treats the fields of a variable whose address goes nowhere as variables of their own.

use super::interval::Interval;
use super::survey::{self, Access, Manner};
use super::{Function, Inst, Module, Op, Value, mask, pieces, simplify};
use crate::calls::CallGraph;
use crate::symbol::{Kind, Sym};
use std::collections::{BTreeMap, BTreeSet};

type Results = BTreeMap<Sym, Interval>;

fn is_field(access: &Access) -> bool {
    access.manner == Manner::Plain && access.terms.is_empty()
}

fn inst<'a>(module: &'a Module, access: &Access) -> &'a Inst {
    &module.functions[&access.function].insts[access.reg]
}

/// Keeps a field of a local in values instead, if only its own function touches it. Returns whether any was.
///
/// In fast code, a word that something else may read is kept in both places, so that its checks bound it.
pub fn promote(module: &mut Module, calls: &CallGraph, results: &Results) -> bool {
    let mut changed = BTreeSet::new();
    pieces::cut(module, calls, results);
    for (local, accesses) in survey::run(module, calls, results, false) {
        let loads = accesses
            .iter()
            .filter(|access| is_field(access) && !access.writes);
        let fields: BTreeMap<_, _> = loads.map(|load| (load.offset, load)).collect();
        let is_local = matches!(module.symbols[local].kind, Kind::Local { .. });
        for load in fields.into_values().filter(|_| is_local) {
            let (owner, bits) = (load.function, inst(module, load).bits);
            let touching: Vec<_> = accesses
                .iter()
                .filter(|other| other.span.overlap(load.span).is_some())
                .collect();
            let fits = |other: &&Access| {
                let covers = other.span.overlap(load.span) == Some(load.span);
                other.function == owner
                    && match (other.manner, inst(module, other)) {
                        (Manner::Fill, fill) => covers && matches!(fill.args[1], Value::Int(_)),
                        (_, whole) => {
                            is_field(other) && other.span == load.span && whole.arg_bits == bits
                        }
                    }
            };
            let (own, others): (Vec<&Access>, Vec<_>) = touching.into_iter().partition(fits);
            let function = &module.functions[&owner];
            let may_share = bits == 16 && function.tempo.is_fast();
            if bits <= 64
                && function.locals.contains(&local)
                && own.iter().any(|access| access.reg == load.reg)
                && others.iter().all(|other| may_share && !other.writes)
            {
                let regs: Vec<_> = own.iter().map(|access| access.reg).collect();
                keep_in_values(module.function(owner), &regs, bits, !others.is_empty());
                changed.insert(owner);
            }
        }
        let is_read = |store: &Access| {
            let mut reads = accesses.iter().filter(|access| !access.writes);
            reads.any(|read| read.span.overlap(store.span).is_some())
        };
        for store in accesses
            .iter()
            .filter(|access| is_field(access) && access.writes)
        {
            if is_local && !is_read(store) {
                let block = &mut module.function(store.function).blocks[store.block];
                block.insts.retain(|&reg| reg != store.reg);
                changed.insert(store.function);
            }
        }
    }
    for &sym in &changed {
        // Each fold removes the phis that the last one left with a single input.
        (0..4).for_each(|_| simplify::fold(module.function(sym)));
    }
    !changed.is_empty()
}

/// Replaces these loads by what these stores and fills wrote, with a phi at every join.
fn keep_in_values(function: &mut Function, accesses: &[usize], bits: u32, keeps_stores: bool) {
    let graph = function.graph();
    let (mut last, mut phis) = (vec![Value::Undef; function.blocks.len()], Vec::new());
    for &block in &graph.order {
        let mut held = match graph.preds[block][..] {
            [] => Value::Undef,
            [only] => last[only],
            _ => {
                let phi = function.add(Inst::new(Op::Phi(Vec::new()), Vec::new(), bits));
                function.blocks[block].insts.insert(0, phi);
                phis.push((block, phi));
                Value::Reg(phi)
            }
        };
        function.blocks[block].insts.retain(|reg| {
            let inst = &mut function.insts[*reg];
            match (accesses.contains(reg).then_some(&inst.op), &inst.args[..]) {
                (Some(Op::Load { .. }), _) => *inst = Inst::new(Op::Resize, vec![held], bits),
                (Some(Op::Store { .. }), &[_, value]) => {
                    held = value;
                    return keeps_stores;
                }
                (Some(_), &[_, Value::Int(byte), ..]) => {
                    held = Value::Int((u128::MAX / 255 * byte) & mask(bits))
                }
                _ => {}
            }
            true
        });
        last[block] = held;
    }
    for (block, phi) in phis {
        let inputs = graph.preds[block].iter().map(|&from| (from, last[from]));
        function.insts[phi].set_inputs(inputs.collect());
    }
}

/// Stores only the low byte of a word that is always read as less than 256.
pub fn narrow_stores(module: &mut Module, calls: &CallGraph, results: &Results) {
    for accesses in survey::run(module, calls, results, false).into_values() {
        for store in accesses
            .iter()
            .filter(|access| is_field(access) && access.writes)
        {
            let mut reads = accesses
                .iter()
                .filter(|read| !read.writes && read.span.overlap(store.span).is_some());
            let is_small = |read: &Access| {
                let range = inst(module, read).range;
                is_field(read)
                    && read.span == store.span
                    && range.is_some_and(|range| range.lo >= 0 && range.hi < 256)
            };
            if inst(module, store).arg_bits == 16 && reads.all(is_small) {
                let function = module.function(store.function);
                let low = Inst::new(Op::Resize, vec![function.insts[store.reg].args[1]], 8);
                let low = function.insert_before(
                    store.reg,
                    Inst {
                        arg_bits: 16,
                        ..low
                    },
                );
                (
                    function.insts[store.reg].args[1],
                    function.insts[store.reg].arg_bits,
                ) = (low, 8);
            }
        }
    }
}
