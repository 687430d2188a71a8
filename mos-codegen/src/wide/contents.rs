//! Finds what constants, and variables whose addresses go nowhere, can hold.
//!
//! A `usize` field that never passes 255 then costs what a byte does.

use super::interval::Interval;
use super::quotients::gcd;
use super::ranges::Ranges;
use super::survey::{self, Access, Manner};
use super::{Exit, Function, Inst, Module, Op, Value, simplify};
use crate::calls::CallGraph;
use crate::symbol::{Byte, Kind, Sym, Symbol};
use std::collections::{BTreeMap, BTreeSet};

type Results = BTreeMap<Sym, Interval>;
type Accesses = BTreeMap<Sym, Vec<Access>>;

const WIDEST_LOAD: usize = 4;
/// An interval that has grown this often jumps to a likely bound, then only to `BOUNDS`, and then to everything.
const WIDEN_AFTER: usize = 2;
const GUESSING_ROUNDS: usize = 12;
const BOUNDS: [i128; 5] = [127, 255, 256, 0x3FFF, 0xFFFF];
/// A larger local may be filled by less code than its table would take.
const LARGEST_TABLE: usize = 256;

fn is_word(access: &Access, inst: &Inst) -> bool {
    access.manner == Manner::Plain && access.terms.is_empty() && inst.bits.max(inst.arg_bits) == 16
}

/// Loads each field once while nothing can change it, so that a check of it holds for its later uses.
pub fn reuse_loads(module: &mut Module, calls: &CallGraph, results: &Results) {
    let accesses = survey::run(module, calls, results, false);
    let mut touching: BTreeMap<(Sym, usize), Vec<(Sym, &Access)>> = BTreeMap::new();
    for (&object, accesses) in &accesses {
        for access in accesses {
            touching
                .entry((access.function, access.reg))
                .or_default()
                .push((object, access));
        }
    }
    let writers = |object: Sym| accesses[&object].iter().filter(|access| access.writes);
    for (&sym, function) in &mut module.functions {
        let graph = function.graph();
        let mut known: Vec<Vec<(Sym, Interval, Value)>> = vec![Vec::new(); function.blocks.len()];
        let may_change = |function: &Function, reg: usize, object: Sym, span: Interval| {
            let inst = &function.insts[reg];
            let mut writes = writers(object).filter(|write| write.span.overlap(span).is_some());
            match inst.op {
                Op::Call { .. } => inst.callee().is_none_or(|callee| {
                    writes.any(|write| calls.leads_to(callee, write.function))
                }),
                Op::Store { .. } | Op::Intrinsic(_) => {
                    writes.any(|write| (write.function, write.reg) == (sym, reg))
                }
                _ => false,
            }
        };
        for &block in &graph.order {
            let mut held = known[graph.idom[block]].clone();
            if !held.is_empty() {
                for reg in graph
                    .since_dominator(block)
                    .into_iter()
                    .flat_map(|b| &function.blocks[b].insts)
                {
                    held.retain(|held| !may_change(function, *reg, held.0, held.1));
                }
            }
            // LLVM may carry a field round a loop in a phi, and still load it again.
            let field_at_end = |(mut from, value): (usize, Value)| {
                if let Some(held) = known[from].iter().find(|held| held.2 == value) {
                    return Some((held.0, held.1));
                }
                let mut later = Vec::new();
                loop {
                    for &reg in function.blocks[from].insts.iter().rev() {
                        let inst = &function.insts[reg];
                        if let Some(&[(object, access)]) =
                            touching.get(&(sym, reg)).map(Vec::as_slice)
                            && is_word(access, inst)
                            && value == inst.args.get(1).copied().unwrap_or(Value::Reg(reg))
                        {
                            let changes =
                                |&other: &usize| may_change(function, other, object, access.span);
                            return (!later.iter().any(changes)).then_some((object, access.span));
                        }
                        later.push(reg);
                    }
                    let &[only] = &graph.preds[from][..] else {
                        return None;
                    };
                    from = only;
                }
            };
            for phi in function
                .phis(block)
                .into_iter()
                .filter(|_| function.tempo.has_room())
            {
                let fields = function.insts[phi].inputs().into_iter().map(field_at_end);
                let field = fields.reduce(|a, b| a.filter(|_| a == b)).flatten();
                held.extend(field.map(|(object, span)| (object, span, Value::Reg(phi))));
            }
            for reg in function.blocks[block].insts.clone() {
                held.retain(|held| !may_change(function, reg, held.0, held.1));
                for &(object, access) in touching.get(&(sym, reg)).into_iter().flatten() {
                    let inst = &function.insts[reg];
                    let is_field = is_word(access, inst);
                    let same = held
                        .iter()
                        .find(|held| (held.0, held.1) == (object, access.span));
                    if access.writes {
                        held.extend(is_field.then(|| (object, access.span, inst.args[1])));
                    } else if let Some(&(.., value)) = same.filter(|_| is_field) {
                        (function.insts[reg].op, function.insts[reg].args) =
                            (Op::Resize, vec![value]);
                    } else if is_field {
                        held.push((object, access.span, Value::Reg(reg)));
                    }
                }
            }
            known[block] = held;
        }
        simplify::fold(function);
    }
}

/// The bytes of a constant, which LLVM may have packed from addresses and numbers.
fn packed(function: &Function, value: Value, count: usize) -> Option<Vec<Byte>> {
    let Some(inst) = function.def(value) else {
        return (value != Value::Undef).then(|| crate::llvm::value_bytes(value, count));
    };
    let mut bytes = match (&inst.op, &inst.args[..]) {
        (Op::Resize, &[part]) if inst.arg_bits.is_multiple_of(8) && inst.bits > inst.arg_bits => {
            packed(function, part, inst.arg_bits as usize / 8)?
        }
        (Op::Shl, &[part, Value::Int(by @ ..128)])
            if by % 8 == 0 && inst.bits.is_multiple_of(8) =>
        {
            [
                vec![Byte::ZERO; by as usize / 8],
                packed(function, part, count)?,
            ]
            .concat()
        }
        (Op::Or, &[a, b]) => {
            let pairs = packed(function, a, count)?
                .into_iter()
                .zip(packed(function, b, count)?);
            let either = |pair| match pair {
                (Byte::ZERO, only) | (only, Byte::ZERO) => Some(only),
                _ => None,
            };
            pairs.map(either).collect::<Option<_>>()?
        }
        _ => return None,
    };
    bytes.resize(count, Byte::ZERO);
    Some(bytes)
}

/// The bytes that a write always leaves at its fixed address.
pub fn constant_bytes(module: &Module, write: &Access) -> Option<Vec<Byte>> {
    let inst = &module.functions[&write.function].insts[write.reg];
    match (write.manner, inst.args[1]) {
        _ if !write.terms.is_empty() => None,
        (Manner::Plain, value) => packed(&module.functions[&write.function], value, write.count),
        (Manner::Fill, Value::Int(n)) => Some(vec![Byte::Imm(n as u8); write.count]),
        (Manner::Block, Value::Addr(from)) if matches!(inst.args[2], Value::Int(_)) => {
            let source = module.symbols[from.sym?].constant()?;
            Some(
                source
                    .get(from.offset.into()..)?
                    .get(..write.count)?
                    .to_vec(),
            )
        }
        _ => None,
    }
}

/// Turns a local array that is only ever filled with the same constants into a table.
pub fn make_tables(module: &mut Module, calls: &CallGraph, results: &Results) {
    for (local, accesses) in survey::run(module, calls, results, false) {
        let Kind::Local { size, align: 1 } = module.symbols[local].kind else {
            continue;
        };
        let mut bytes = vec![Byte::Undef; size.into()];
        let mut agrees = |write: &Access| {
            let written = constant_bytes(module, write)?;
            let place = bytes
                .get_mut(usize::try_from(write.offset).ok()?..)?
                .get_mut(..written.len())?;
            let mut pairs = place.iter_mut().zip(written);
            let names_local = |byte: Byte| {
                byte.sym()
                    .is_some_and(|sym| matches!(module.symbols[sym].kind, Kind::Local { .. }))
            };
            pairs
                .all(|(old, new)| {
                    [Byte::Undef, new].contains(&std::mem::replace(old, new)) && !names_local(new)
                })
                .then_some(())
        };
        let (writes, reads): (Vec<_>, Vec<_>) = accesses.iter().partition(|access| access.writes);
        let is_indexed = reads.iter().any(|read| !read.terms.is_empty());
        let is_spelled_out = writes
            .iter()
            .all(|write| write.manner != Manner::Fill || write.count <= 8);
        if is_indexed
            && is_spelled_out
            && usize::from(size) <= LARGEST_TABLE
            && writes.iter().all(|write| agrees(write).is_some())
        {
            module.symbols[local].kind = Kind::Data {
                bytes,
                constant: true,
                align: 1,
            };
            for write in writes {
                let blocks = module.function(write.function).blocks.iter_mut();
                blocks.for_each(|block| block.insts.retain(|&reg| reg != write.reg));
            }
            module
                .functions
                .values_mut()
                .for_each(|function| function.locals.retain(|&other| other != local));
        }
    }
}

/// A load, the constants that it may read, and the stores whose values it may read whole.
struct Reader<'a> {
    load: &'a Access,
    stores: Vec<&'a Access>,
    constants: Option<Interval>,
    /// What LLVM promised.
    promised: Option<Interval>,
    range: Interval,
    /// Nothing reads it after a panic.
    ends_with_panic: bool,
}

/// The interval of what `load` reads from bytes that start at `start`. The outer `None` is for a mixture or an address.
fn read_constants(load: &Access, start: i128, bytes: &[Byte]) -> Option<Option<Interval>> {
    let (count, bits) = (load.count as i128, 8 * load.count as u32);
    let starts = load.span.lo..=load.span.hi + 1 - count;
    let mut all: Option<Interval> = None;
    for at in starts.filter(|at| load.stride == 0 || (at - load.offset) % load.stride == 0) {
        if at + count > start && at < start + bytes.len() as i128 {
            let read = bytes
                .get(usize::try_from(at - start).ok()?..)?
                .get(..load.count)?;
            if read.iter().any(|&byte| byte != Byte::Undef) {
                let value = Interval::exactly(Byte::join(read)? as i128);
                all = Some(all.map_or(value, |all| all.union(value, bits)));
            }
        }
    }
    Some(all)
}

/// `None` if the load may see parts of different values.
fn reader<'a>(
    module: &Module,
    symbol: &Symbol,
    load: &'a Access,
    accesses: &'a [Access],
) -> Option<Reader<'a>> {
    let inst = &module.functions[&load.function].insts[load.reg];
    if load.writes
        || load.manner != Manner::Plain
        || load.count > WIDEST_LOAD
        || inst.bits as usize != 8 * load.count
    {
        return None;
    }
    let (mut stores, mut constants) = (Vec::new(), Vec::new());
    if let Kind::Data { bytes, .. } = &symbol.kind {
        constants.extend(read_constants(load, 0, bytes)?);
    }
    for write in accesses
        .iter()
        .filter(|write| write.writes && write.span.overlap(load.span).is_some())
    {
        let period = gcd(load.stride, write.stride);
        let gap = (write.offset - load.offset)
            .checked_rem_euclid(period)
            .unwrap_or(write.offset - load.offset);
        let (count, written) = (load.count as i128, write.count as i128);
        let stored_bits = module.functions[&write.function].insts[write.reg].arg_bits;
        if let Some(bytes) = constant_bytes(module, write) {
            constants.extend(read_constants(load, write.offset, &bytes)?);
        } else if write.manner == Manner::Plain
            && gap == 0
            && stored_bits == inst.bits
            && (period == 0 || period >= count)
        {
            stores.push(write);
        } else if gap < count || gap + written > period {
            return None;
        }
    }
    let constants = constants.into_iter().reduce(|a, b| a.union(b, inst.bits));
    Some(Reader {
        load,
        stores,
        constants,
        promised: inst.range,
        range: constants.unwrap_or(Interval::exactly(0)),
        ends_with_panic: matches!(symbol.kind, Kind::Local { .. }),
    })
}

/// The last block that a store is sure to reach, short of a panic, before anything can read what it stored.
fn last_unread(
    function: &Function,
    graph: &crate::graph::Graph,
    store: &Access,
    loads: &BTreeSet<usize>,
) -> usize {
    let reads =
        |reg: &usize| loads.contains(reg) || matches!(function.insts[*reg].op, Op::Call { .. });
    let panics = |block: usize| {
        matches!(function.blocks[block].exit, Exit::Unreachable)
            && !function.blocks[block].insts.iter().any(reads)
    };
    let (mut block, mut rest) = (store.block, &function.blocks[store.block].insts[..]);
    rest = &rest[rest.iter().position(|&reg| reg == store.reg).unwrap_or(0)..];
    while !rest.iter().any(reads)
        && let Exit::Branch(_, yes, no) = function.blocks[block].exit
        && let Some((next, _)) = [(yes, no), (no, yes)]
            .into_iter()
            .find(|sides| panics(sides.1))
        && graph.preds[next].len() == 1
    {
        (block, rest) = (next, &function.blocks[next].insts[..]);
    }
    block
}

/// Gives each load the interval of all that may be stored where it reads. Returns whether any is new.
///
/// With `one_entry`, no Rust runs after a panic.
pub fn bound_loads(
    module: &mut Module,
    calls: &CallGraph,
    results: &Results,
    one_entry: bool,
) -> bool {
    let accesses: Accesses = survey::run(module, calls, results, true);
    let mut readers = Vec::new();
    for (&object, accesses) in &accesses {
        readers.extend(
            accesses
                .iter()
                .filter_map(|load| reader(module, &module.symbols[object], load, accesses)),
        );
    }
    readers
        .iter_mut()
        .for_each(|reader| reader.ends_with_panic |= one_entry);
    // Assume the least, and grow until the stores agree. Then take back what widening gave away.
    let (mut round, mut bounds) = (0, BTreeSet::from(BOUNDS));
    bounds.extend(
        readers
            .iter()
            .flat_map(|reader| likely_bounds(module, reader)),
    );
    while update(module, results, &mut readers, |old, new, bits| {
        widen(old, old.union(new, bits), bits, round, &bounds)
    }) {
        round += 1;
    }
    update(module, results, &mut readers, |old, new, bits| {
        old.meet(new, bits)
    });
    set_ranges(module, &readers);
    let narrowed = |reader: &Reader| {
        let before = reader
            .promised
            .unwrap_or(Interval::full(8 * reader.load.count as u32));
        reader.range.span() < before.span()
    };
    readers.iter().any(narrowed)
}

/// The constants that a field is compared with, and those just below.
fn likely_bounds(module: &Module, reader: &Reader) -> Vec<i128> {
    let (function, load) = (
        &module.functions[&reader.load.function],
        Value::Reg(reader.load.reg),
    );
    let is_load = |&arg: &Value| {
        arg == load
            || function
                .def(arg)
                .is_some_and(|sum| sum.adds() && sum.args[0] == load)
    };
    let tests = function.placed().map(|(_, inst)| inst).filter(|inst| {
        matches!(inst.op, Op::Cmp(_))
            && reader.load.terms.is_empty()
            && inst.args.iter().any(is_load)
    });
    let constants = tests
        .flat_map(|test| &test.args)
        .filter_map(|arg| arg.address());
    constants
        .flat_map(|n| [i128::from(n.offset) - 1, n.offset.into()])
        .collect()
}

fn widen(
    old: Interval,
    both: Interval,
    bits: u32,
    round: usize,
    bounds: &BTreeSet<i128>,
) -> Interval {
    if both == old || round < WIDEN_AFTER {
        return both;
    }
    let is_likely = |bound: &i128| round < GUESSING_ROUNDS || BOUNDS.contains(bound);
    let bound = bounds.range(both.hi..).copied().find(is_likely);
    let bound = bound.filter(|_| both.lo >= 0 && round < 2 * GUESSING_ROUNDS);
    bound.map_or(Interval::full(bits), |hi| Interval::up_to(hi).wrapped(bits))
}

fn set_ranges(module: &mut Module, readers: &[Reader]) {
    for Reader {
        load,
        range,
        promised,
        ..
    } in readers
    {
        let inst = &mut module.function(load.function).insts[load.reg];
        inst.range = Some(promised.map_or(*range, |promised| promised.meet(*range, inst.bits)));
    }
}

/// Works out what is stored if each load has its present interval. Returns whether any changed.
fn update(
    module: &mut Module,
    results: &Results,
    readers: &mut [Reader],
    combine: impl Fn(Interval, Interval, u32) -> Interval,
) -> bool {
    set_ranges(module, readers);
    let (mut all_ranges, mut changed) = (BTreeMap::new(), false);
    for reader in readers {
        let (load, bits) = (reader.load, 8 * reader.load.count as u32);
        if reader.range == Interval::full(bits) {
            continue;
        }
        let stored = reader.stores.iter().filter_map(|store| {
            let function = &module.functions[&store.function];
            let ranges = all_ranges
                .entry(store.function)
                .or_insert_with(|| Ranges::new(function, results));
            let own = BTreeSet::from_iter((store.function == load.function).then_some(load.reg));
            let block = if reader.ends_with_panic {
                last_unread(function, &ranges.graph, store, &own)
            } else {
                store.block
            };
            ranges.if_reached(function.insts[store.reg].args[1], bits, block)
        });
        let new = stored
            .chain(reader.constants)
            .reduce(|a, b| a.union(b, bits));
        let new = combine(reader.range, new.unwrap_or(reader.range), bits);
        changed |= std::mem::replace(&mut reader.range, new) != new;
    }
    changed
}
