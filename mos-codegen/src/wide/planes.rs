//! Stores an array of up to 256 words or structs as one array for each of their bytes.
//!
//! Then `table,X` reaches any element, with no multiplication. It is done only where the program
//! cannot tell: the object's address is used for nothing but loads and stores.

use super::interval::Interval;
use super::quotients::{Quotients, divisor, gcd, is_promised};
use super::ranges::Ranges;
use super::survey::{self, Access, Manner};
use super::{Function, Inst, Module, Op, Value, contents, pieces, simplify};
use crate::calls::CallGraph;
use crate::symbol::{Address, Byte, Kind, Sym};
use std::collections::BTreeMap;

pub const LARGEST_ELEMENT: u128 = 16;

/// A part of an object that no access reaches into from outside.
struct Array {
    object: Sym,
    start: i128,
    length: i128,
    stride: i128,
}

impl Array {
    /// Where the byte at `offset` goes. An offset outside the array stays on its plane.
    fn place(&self, offset: i128) -> i128 {
        let from_start = offset - self.start;
        let plane = from_start.rem_euclid(self.stride);
        let earlier = plane * (self.length / self.stride) + plane.min(self.length % self.stride);
        self.start + earlier + from_start.div_euclid(self.stride)
    }

    /// Moves to their planes the bytes of a value that starts at `first`.
    fn rearrange(&self, bytes: &mut [Byte], first: i128) {
        let old = bytes.to_vec();
        for offset in self.start..self.start + self.length {
            bytes[(self.place(offset) - first) as usize] = old[(offset - first) as usize];
        }
    }
}

/// The quotients already made in each function for each stride.
type Known = BTreeMap<(Sym, i128), Quotients>;

pub fn run(module: &mut Module, calls: &CallGraph, results: &BTreeMap<Sym, Interval>) {
    module
        .functions
        .values_mut()
        .for_each(copy_elements_by_value);
    copy_arrays_by_loops(module, calls, results);
    let mut known = Known::new();
    for (object, mut accesses) in survey::run(module, calls, results, false) {
        let fills: Vec<_> = accesses
            .extract_if(.., |access| {
                access.manner == Manner::Fill || first_value(module, access).is_some()
            })
            .collect();
        accesses.sort_by_key(|access| access.span.lo);
        let mut rest = &accesses[..];
        while let Some(first) = rest.first() {
            let mut span = first.span;
            let touching = rest.iter().map_while(|access| {
                (access.span.lo <= span.hi).then(|| span = span.hull(access.span))
            });
            let group;
            (group, rest) = rest.split_at(touching.count());
            let divisors = group.iter().flat_map(|access| {
                let function = &module.functions[&access.function];
                access.terms.iter().map(|&term| divisor(function, term))
            });
            let array = Array {
                object,
                start: span.lo,
                length: span.span() + 1,
                stride: divisors.fold(0, gcd),
            };
            let all_or_nothing =
                |fill: &Access| fill.span.overlap(span).is_none_or(|both| both == span);
            if array.stride > 1
                && array.length <= 256 * array.stride
                && group.iter().all(|access| access.manner == Manner::Plain)
                && fills.iter().all(all_or_nothing)
                && split(module, &array, group, &mut known, results)
            {
                let covering = fills
                    .iter()
                    .filter(|fill| fill.span.overlap(span).is_some());
                covering.for_each(|copy| rearrange_source(module, &array, copy));
            }
        }
    }
    module.functions.values_mut().for_each(simplify::fold);
}

/// The constant that a copy to a fixed place brings.
fn first_value(module: &Module, copy: &Access) -> Option<Vec<Byte>> {
    let is_fast = module.functions[&copy.function].tempo.has_room();
    let is_copy = copy.writes && copy.manner == Manner::Block;
    (is_copy && is_fast).then(|| contents::constant_bytes(module, copy))?
}

/// Gives a copy that covers an array a constant of its own, which is split in the same way.
fn rearrange_source(module: &mut Module, array: &Array, copy: &Access) {
    let Some(mut bytes) = first_value(module, copy) else {
        return;
    };
    array.rearrange(&mut bytes, copy.offset);
    let constant = Kind::Data {
        bytes,
        constant: true,
        align: 1,
    };
    let source = Value::of(module.symbols.add("mos_planes", constant));
    module.function(copy.function).insts[copy.reg].args[1] = source;
}

/// Fast code copies one small element of an array by a load and a store, which can be split.
fn copy_elements_by_value(function: &mut Function) {
    for reg in function.placed_regs().collect::<Vec<_>>() {
        let inst = &function.insts[reg];
        let (
            Op::Intrinsic(name),
            &[
                to,
                from,
                Value::Int(count @ 1..=LARGEST_ELEMENT),
                Value::Int(0),
            ],
        ) = (&inst.op, &inst.args[..])
        else {
            continue;
        };
        let is_element = |pointer: Value| {
            let steps_over = |&term: &Value| divisor(function, term) >= count as i128;
            function.object(pointer).is_some()
                && survey::parts(function, pointer).1.iter().any(steps_over)
        };
        if let ("memset", Value::Int(byte), true) = (
            name.as_str(),
            from,
            function.tempo.has_room() && is_element(to),
        ) {
            function.insts[reg] = pieces::filling_store(to, byte, count as usize);
        } else if function.tempo.is_fast()
            && ["memcpy", "memmove"].contains(&name.as_str())
            && (is_element(to) || is_element(from))
        {
            pieces::copy_by_value(function, reg);
        }
    }
}

/// Fast code copies a whole array an element at a time, so that the two ends may lie differently.
fn copy_arrays_by_loops(module: &mut Module, calls: &CallGraph, results: &BTreeMap<Sym, Interval>) {
    let is_copy = |function: &Function, inst: &Inst| {
        function.tempo.has_room()
            && inst.op == Op::Intrinsic("memcpy".into())
            && matches!(
                inst.args[..],
                [Value::Addr(_), Value::Addr(_), Value::Int(_), Value::Int(0)]
            )
    };
    if !module
        .functions
        .values()
        .any(|function| function.placed().any(|(_, inst)| is_copy(function, inst)))
    {
        return;
    }
    for accesses in survey::run(module, calls, results, false).into_values() {
        for copy in accesses.iter().filter(|copy| copy.writes) {
            let function = &module.functions[&copy.function];
            if !is_copy(function, &function.insts[copy.reg]) || first_value(module, copy).is_some()
            {
                continue;
            }
            let indexed = accesses
                .iter()
                .filter(|other| !other.terms.is_empty() && other.span.overlap(copy.span).is_some());
            let divisors = indexed.clone().flat_map(|other| {
                other
                    .terms
                    .iter()
                    .map(|&term| divisor(&module.functions[&other.function], term))
            });
            let stride = divisors.fold(0, gcd) as usize;
            if (2..=LARGEST_ELEMENT as usize).contains(&stride)
                && (2..256).contains(&(copy.count / stride))
                && indexed.clone().all(|other| other.manner == Manner::Plain)
            {
                pieces::copy_by_loop(module.function(copy.function), copy.reg, stride);
            }
        }
    }
}

/// Changes nothing unless intervals show that every new index is exact. Returns whether they do.
fn split(
    module: &mut Module,
    array: &Array,
    accesses: &[Access],
    known: &mut Known,
    results: &BTreeMap<Sym, Interval>,
) -> bool {
    let mut changed = BTreeMap::new();
    for access in accesses {
        let (function, quotients) = changed.entry(access.function).or_insert_with(|| {
            let earlier = known.get(&(access.function, array.stride)).cloned();
            let quotients = earlier.unwrap_or_else(|| Quotients::new(array.stride));
            (module.functions[&access.function].clone(), quotients)
        });
        rewrite(function, quotients, array, access);
    }
    for (function, quotients) in changed.values_mut() {
        quotients.take_over_tests(function);
        if !quotients.are_exact(&Ranges::new(function, results)) {
            return false;
        }
    }
    for (sym, (function, quotients)) in changed {
        module.functions.insert(sym, function);
        known.insert((sym, array.stride), quotients);
    }
    if let Kind::Data { bytes, .. } = &mut module.symbols[array.object].kind {
        array.rearrange(bytes, 0);
    }
    true
}

fn rewrite(function: &mut Function, quotients: &mut Quotients, array: &Array, access: &Access) {
    let promised = is_promised(function, access);
    let mut index = quotients.index(function, access);
    if promised && access.span.hi >= access.offset {
        // Only LLVM may know why the index stays in the array.
        let most = (access.span.hi - access.offset) / array.stride;
        let (range, known) = (
            Interval::up_to(most),
            Ranges::new(function, &BTreeMap::new()).at(index, 16, access.block),
        );
        if known.is_none_or(|known| known.span() > 255) {
            index = function.insert_before(
                access.reg,
                Inst {
                    range: Some(range),
                    ..Inst::new(Op::Freeze, vec![index], 16)
                },
            );
        }
    }
    bytewise(function, access.reg, access.count, |byte| {
        let plane =
            Address::of(array.object).plus(array.place(access.offset + byte as i128) as u16);
        Inst {
            in_bounds: true,
            ..Inst::new(Op::Add, vec![plane.into(), index], 16)
        }
    });
}

/// Replaces a load or store by one for each byte.
pub fn bytewise(
    function: &mut Function,
    reg: usize,
    count: usize,
    address: impl Fn(usize) -> Inst,
) {
    let (old, mut whole) = (function.insts[reg].clone(), Value::Undef);
    for byte in 0..count {
        let mut before = |inst| function.insert_before(reg, inst);
        let address = before(address(byte));
        if count == 1 {
            function.insts[reg].args[0] = address;
            return;
        } else if let Op::Store { .. } = old.op {
            let part = before(Inst {
                arg_bits: old.arg_bits,
                ..Inst::new(Op::Extract(byte), vec![old.args[1]], 8)
            });
            before(Inst {
                arg_bits: 8,
                ..Inst::new(old.op.clone(), vec![address, part], 0)
            });
        } else {
            let part = before(Inst::new(old.op.clone(), vec![address], 8));
            whole = before(Inst {
                arg_bits: 8,
                ..Inst::new(Op::Insert(byte), vec![whole, part], old.bits)
            });
        }
    }
    function.insts[reg] = Inst {
        range: old.range,
        ..Inst::new(Op::Freeze, vec![whole], old.bits)
    };
}
