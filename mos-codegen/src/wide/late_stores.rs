//! Stores a field, such as the length of a buffer, only before something may read it.

use super::interval::Interval;
use super::survey::{self, Access, Manner};
use super::{Exit, Function, Inst, Module, Op, Value, fields, simplify, twins};
use crate::calls::CallGraph;
use crate::graph::Loop;
use crate::symbol::Sym;
use std::collections::{BTreeMap, BTreeSet};

/// The old stores must run this many times as often as the new ones.
const GAIN: f32 = 3.0;

/// Moves the stores to each word of a local to just before its readers, if they run less often there.
pub fn run(module: &mut Module, calls: &CallGraph, results: &BTreeMap<Sym, Interval>) {
    for (local, accesses) in survey::run(module, calls, results, false) {
        let mut owners = module.functions.iter_mut();
        let Some((&owner, function)) = owners
            .find(|(_, function)| function.locals.contains(&local) && function.tempo.has_room())
        else {
            continue;
        };
        let is_word = |function: &Function, access: &Access| {
            access.function == owner
                && access.manner == Manner::Plain
                && access.terms.is_empty()
                && function.insts[access.reg].arg_bits == 16
        };
        let stores = accesses
            .iter()
            .filter(|access| access.writes && is_word(function, access));
        let words: BTreeMap<_, _> = stores.map(|store| (store.offset, store)).collect();
        for word in words.into_values() {
            let touching = accesses
                .iter()
                .filter(|access| access.span.overlap(word.span).is_some());
            let (writes, reads): (Vec<_>, Vec<_>) = touching.partition(|access| access.writes);
            let is_own = |write: &&Access| match write.manner {
                Manner::Fill => {
                    write.function == owner
                        && write.span.overlap(word.span) == Some(word.span)
                        && matches!(function.insts[write.reg].args[1], Value::Int(_))
                }
                _ => is_word(function, write) && write.span == word.span,
            };
            let is_reader = |&reg: &usize| {
                let inst = &function.insts[reg];
                reads.iter().any(|read| match inst.op {
                    Op::Call { .. } => inst
                        .callee()
                        .is_none_or(|callee| calls.leads_to(callee, read.function)),
                    _ => (read.function, read.reg) == (owner, reg),
                })
            };
            if writes.iter().all(is_own) {
                let readers = function.placed_regs().filter(is_reader).collect();
                let address = function.insts[word.reg].args[0];
                delay(
                    function,
                    address,
                    writes.iter().map(|write| write.reg).collect(),
                    readers,
                );
            }
        }
    }
}

fn delay(
    function: &mut Function,
    address: Value,
    mut writes: Vec<usize>,
    readers: Vec<usize>,
) -> Option<()> {
    let graph = function.graph();
    let (loops, frequencies) = (graph.loops(), function.frequencies(&graph));
    let written: Vec<_> = writes
        .iter()
        .filter_map(|&write| function.block_of(write))
        .collect();
    // A block, and the reader in it, or none for its end.
    let mut places = BTreeSet::new();
    for reader in readers {
        let block = function.block_of(reader)?;
        let only_reads = |l: &&Loop| {
            l.blocks.contains(&block) && !written.iter().any(|block| l.blocks.contains(block))
        };
        match loops.iter().find(only_reads) {
            Some(l) => places.extend(
                graph.preds[l.header]
                    .iter()
                    .filter(|pred| !l.blocks.contains(pred))
                    .map(|&pred| (pred, None)),
            ),
            None => places.extend([(block, Some(reader))]),
        }
    }
    let before: f32 = written.iter().map(|&block| frequencies[block]).sum();
    let after: f32 = places.iter().map(|place| frequencies[place.0]).sum();
    if before < GAIN * after || places.len() > written.len() + 1 {
        return None;
    }
    for (block, reader) in places {
        let mut add = |inst| match reader {
            Some(reader) => function.insert_before(reader, inst),
            None => function.append(block, inst),
        };
        let value = add(Inst::load(address, 16));
        add(Inst::store(address, value, 16));
        writes.push(function.insts.len() - 2);
    }
    fields::keep_in_values(function, &writes, 16, false);
    (0..4).for_each(|_| simplify::fold(function));
    twins::run(function);
    Some(())
}

/// Removes each store to a field that is overwritten, or ends in a panic, before anything can read it.
///
/// Needs: no Rust to run after a panic.
pub fn remove_unread(module: &mut Module, calls: &CallGraph, results: &BTreeMap<Sym, Interval>) {
    for accesses in survey::run(module, calls, results, false).into_values() {
        let is_field = |access: &&Access| {
            access.writes && access.manner == Manner::Plain && access.terms.is_empty()
        };
        for store in accesses.iter().filter(is_field) {
            let function = module.function(store.function);
            if function.tempo.has_room() && !may_be_read(function, calls, store, &accesses) {
                function.blocks[store.block]
                    .insts
                    .retain(|&reg| reg != store.reg);
            }
        }
    }
    module.functions.values_mut().for_each(simplify::fold);
}

fn may_be_read(
    function: &Function,
    calls: &CallGraph,
    store: &Access,
    accesses: &[Access],
) -> bool {
    let touching = accesses
        .iter()
        .filter(|other| other.span.overlap(store.span).is_some());
    let (writes, reads): (Vec<_>, Vec<_>) = touching.partition(|other| other.writes);
    let is_at = |access: &Access, reg| (access.function, access.reg) == (store.function, reg);
    let (graph, own) = (function.graph(), &function.blocks[store.block].insts);
    let after = own
        .iter()
        .position(|&reg| reg == store.reg)
        .map_or(0, |at| at + 1);
    let (mut work, mut seen) = (vec![(store.block, after)], BTreeSet::new());
    'paths: while let Some((block, start)) = work.pop() {
        for &reg in &function.blocks[block].insts[start..] {
            let inst = &function.insts[reg];
            let calls_reader = |read: &Access| {
                matches!(inst.op, Op::Call { .. })
                    && inst
                        .callee()
                        .is_none_or(|callee| calls.leads_to(callee, read.function))
            };
            if reads
                .iter()
                .any(|read| is_at(read, reg) || calls_reader(read))
            {
                return true;
            } else if writes.iter().any(|write| {
                is_at(write, reg)
                    && write.manner == Manner::Plain
                    && write.terms.is_empty()
                    && write.span == store.span
            }) {
                continue 'paths;
            }
        }
        if let Exit::Return(_) = function.blocks[block].exit {
            return true;
        }
        work.extend(
            graph.succs[block]
                .iter()
                .filter(|&&next| seen.insert(next))
                .map(|&next| (next, 0)),
        );
    }
    false
}
