//! Treats the fields of a variable whose address goes nowhere as variables of their own.

use super::interval::Interval;
use super::ranges::Ranges;
use super::survey::{self, Access, Manner};
use super::{Function, Inst, Module, Op, Value, mask, pieces, simplify, twins};
use crate::calls::CallGraph;
use crate::symbol::{Address, Kind, Sym};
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
            if bits <= if function.tempo.has_room() { 128 } else { 64 }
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

/// Does the same for the words beside an array, if no index can reach them once they are values.
///
/// A length is bounded only if the array's elements cannot overwrite it, and they cannot only if it is bounded.
/// Up to the first access that reached a word, both programs would run alike, so the new one may prove that none does.
pub fn promote_on_trial(module: &mut Module, calls: &CallGraph, results: &Results) -> bool {
    let mut changed = false;
    if !module
        .functions
        .values()
        .any(|function| function.tempo.has_room())
    {
        return false;
    }
    for (local, accesses) in survey::run(module, calls, results, false) {
        let owner = accesses[0].function;
        let old = &module.functions[&owner];
        if !old.tempo.has_room()
            || !old.locals.contains(&local)
            || accesses.iter().any(|access| access.function != owner)
        {
            continue;
        }
        let is_word = |access: &Access| is_field(access) && inst(module, access).arg_bits == 16;
        let loads = accesses
            .iter()
            .filter(|access| is_word(access) && !access.writes);
        let words: BTreeMap<_, _> = loads.map(|load| (load.offset, load.span)).collect();
        let mut trials = Vec::new();
        for span in words.into_values() {
            let is_own = |access: &&Access| match access.manner {
                Manner::Fill => {
                    access.span.overlap(span) == Some(span)
                        && matches!(inst(module, access).args[1], Value::Int(_))
                }
                _ => is_word(access) && access.span == span,
            };
            let touching = accesses
                .iter()
                .filter(|access| access.span.overlap(span).is_some());
            let (own, others): (Vec<_>, Vec<_>) = touching.partition(is_own);
            if !others.is_empty() && others.iter().all(|other| !other.terms.is_empty()) {
                trials.push((
                    span,
                    own.iter().map(|access| access.reg).collect::<Vec<_>>(),
                ));
            }
        }
        if trials.is_empty() {
            continue;
        }
        let (old, function) = (old.clone(), module.function(owner));
        for (_, own) in &trials {
            keep_in_values(function, own, 16, false);
        }
        (0..4).for_each(|_| simplify::fold(function));
        // The second finds what the first has made equal.
        (0..2).for_each(|_| twins::run(function));
        let left = survey::of_objects(module, calls, results, |object| object == local);
        let reaches = |access: &Access| {
            let mut trials = trials.iter();
            trials.any(|(span, own)| {
                !own.contains(&access.reg) && access.span.overlap(*span).is_some()
            })
        };
        if left.values().flatten().any(reaches) {
            *module.function(owner) = old;
        } else {
            changed = true;
        }
    }
    changed
}

/// Replaces these loads by what these stores and fills wrote, with a phi at every join.
pub fn keep_in_values(function: &mut Function, accesses: &[usize], bits: u32, keeps_stores: bool) {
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

/// Stores only the low byte of a word that is always read as less than 256, or whose high byte only ever gets 0.
pub fn narrow_stores(module: &mut Module, calls: &CallGraph, results: &Results) {
    for (object, accesses) in survey::run(module, calls, results, false) {
        let stores = accesses.iter().filter(|access| {
            is_field(access) && access.writes && inst(module, access).arg_bits == 16
        });
        let words: BTreeMap<_, _> = stores.map(|store| (store.offset, store.span)).collect();
        for span in words.into_values() {
            let touching = accesses
                .iter()
                .filter(|access| access.span.overlap(span).is_some());
            let (writes, reads): (Vec<_>, Vec<_>) = touching.partition(|access| access.writes);
            let is_own = |access: &Access| {
                is_field(access) && access.span == span && inst(module, access).arg_bits == 16
            };
            let is_byte = |range: Option<Interval>| {
                range.is_some_and(|range| range.lo >= 0 && range.hi < 256)
            };
            let reads_byte = |read: &&Access| is_own(read) && is_byte(inst(module, read).range);
            let writes_byte = |write: &&Access| {
                let (function, value) = (
                    &module.functions[&write.function],
                    inst(module, write).args[1],
                );
                write.manner == Manner::Fill && value == Value::Int(0)
                    || is_own(write)
                        && function.tempo.has_room()
                        && is_byte(Ranges::new(function, results).at(value, 16, write.block))
            };
            let owner = module
                .functions
                .iter()
                .find(|(_, function)| function.locals.contains(&object));
            let owner = owner.map(|(&sym, _)| sym);
            let own: Vec<_> = writes.iter().filter(|write| is_own(write)).collect();
            if !reads.iter().all(reads_byte) {
                let Some(owner) = owner.filter(|_| writes.iter().all(writes_byte)) else {
                    continue;
                };
                let high = Address::of(object).plus(span.hi as u16);
                let owner = module.function(owner);
                let clear = owner.add(Inst::store(high.into(), Value::Int(0), 8));
                owner.blocks[0].insts.insert(0, clear);
            }
            for store in own {
                let function = module.function(store.function);
                let low = Inst::new(Op::Resize, vec![function.insts[store.reg].args[1]], 8);
                let low = function.insert_before(
                    store.reg,
                    Inst {
                        arg_bits: 16,
                        ..low
                    },
                );
                let store = &mut function.insts[store.reg];
                (store.args[1], store.arg_bits) = (low, 8);
            }
        }
    }
}
