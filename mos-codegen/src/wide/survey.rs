//! Lists every access to the objects whose addresses go nowhere else.

use crate::calls::CallGraph;
use crate::symbol::{Address, Byte, Kind, Sym};
use crate::wide::interval::Interval;
use crate::wide::linear::Linear;
use crate::wide::quotients::{exact_divisor, gcd};
use crate::wide::ranges::Ranges;
use crate::wide::{Function, Inst, Module, Op, Value, byte_count};
use std::collections::{BTreeMap, BTreeSet};

/// Offsets within an object must be positive as signed numbers.
const LARGEST_OBJECT: usize = 0x7FFF;

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// A load or store.
    Plain,
    /// Sets all of a known span to one byte.
    Fill,
    /// Relies on the order of the bytes.
    Block,
}

pub struct Access {
    pub function: Sym,
    pub block: usize,
    pub reg: usize,
    pub manner: Manner,
    pub writes: bool,
    /// It starts at `offset` plus the terms, and takes up to `count` bytes.
    pub offset: i128,
    pub terms: Vec<Value>,
    pub count: usize,
    /// The terms add up to a multiple of this. It is 0 if there are none.
    pub stride: i128,
    /// The bytes that it may touch.
    pub span: Interval,
}

/// How `inst` uses the pointer that is its argument `i`, and for how many bytes.
fn usage(inst: &Inst, i: usize) -> Option<(Manner, usize)> {
    match (&inst.op, i) {
        (Op::Load { volatile: false }, 0) => Some((Manner::Plain, byte_count(inst.bits))),
        (Op::Store { volatile: false }, 0) => Some((Manner::Plain, byte_count(inst.arg_bits))),
        (Op::Intrinsic(name), 0 | 1)
            if (name.starts_with("mem") || name == "bcmp")
                && inst
                    .args
                    .get(3)
                    .is_none_or(|&volatile| volatile == Value::Int(0)) =>
        {
            Some(match (inst.args[0], inst.args[2]) {
                (Value::Addr(_), Value::Int(n)) if name == "memset" => (Manner::Fill, n as usize),
                (_, Value::Int(n)) => (Manner::Block, n as usize),
                _ => (Manner::Block, LARGEST_OBJECT),
            })
        }
        _ => None,
    }
}

/// The offset at which a copy, fill or comparison of variable length ends.
fn end_of_block(function: &Function, inst: &Inst, pointer: Value, object: Sym) -> Option<Linear> {
    let length = *inst.args.get(2)?;
    function.def(length).filter(|def| def.bits == 16)?;
    let mut end = Linear::of(function, pointer)?.plus(&Linear::of(function, length)?, 1);
    end.add_term(Value::of(object), -1);
    Some(end)
}

/// The constant and the variables that a pointer adds to the start of its object.
pub fn parts(function: &Function, pointer: Value) -> (u16, Vec<Value>) {
    let Some(sum) = function.def(pointer) else {
        return (pointer.address().map_or(0, |to| to.offset), Vec::new());
    };
    let (mut offset, mut terms) = parts(function, sum.args[0]);
    match sum.args[1] {
        Value::Int(n) => offset = offset.wrapping_add(n as u16),
        term => terms.push(term),
    }
    (offset, terms)
}

/// The addresses that are used for anything but a known access, less the variables that are added to them.
pub fn escapes(module: &Module, calls: &CallGraph) -> BTreeSet<Address> {
    let named = |bytes: &[Byte]| {
        bytes
            .iter()
            .filter_map(|byte| byte.address())
            .collect::<Vec<_>>()
    };
    let mut found = BTreeSet::new();
    for sym in module.symbols.all() {
        if let Kind::Data { bytes, .. } = &module.symbols[sym].kind {
            found.extend(named(bytes));
        }
    }
    for function in calls
        .bottom_up
        .iter()
        .filter_map(|sym| module.functions.get(sym))
    {
        let start =
            |value| Some(Address::of(function.object(value)?).plus(parts(function, value).0));
        for (_, inst) in function.placed() {
            let derives = |i: usize| i == 0 && inst.op == Op::Add;
            let others = (0..inst.args.len()).filter(|&i| !derives(i) && usage(inst, i).is_none());
            found.extend(others.filter_map(|i| start(inst.args[i])));
        }
        found.extend(
            function
                .blocks
                .iter()
                .filter_map(|block| start(block.exit.value()?)),
        );
        for inst in &function.insts {
            if let Op::Bytes(bytes) = &inst.op {
                found.extend(named(bytes));
            }
        }
    }
    found
}

/// With `constants`, the known reads of all constants are listed too.
pub fn run(
    module: &Module,
    calls: &CallGraph,
    results: &BTreeMap<Sym, Interval>,
    constants: bool,
) -> BTreeMap<Sym, Vec<Access>> {
    let escaping: BTreeSet<_> = escapes(module, calls)
        .iter()
        .filter_map(|address| address.sym)
        .collect();
    of_objects(module, calls, results, |object| {
        let symbol = &module.symbols[object];
        symbol.is_movable() && !escaping.contains(&object)
            || constants && symbol.constant().is_some()
    })
}

/// The known accesses to these objects, which may have others.
pub fn of_objects(
    module: &Module,
    calls: &CallGraph,
    results: &BTreeMap<Sym, Interval>,
    is_wanted: impl Fn(Sym) -> bool,
) -> BTreeMap<Sym, Vec<Access>> {
    let wanted_size = |object: Sym| {
        let size = module.symbols[object].size();
        size.filter(|size| is_wanted(object) && (1..=LARGEST_OBJECT).contains(size))
    };
    let mut accesses: BTreeMap<Sym, Vec<Access>> = BTreeMap::new();
    for &sym in &calls.bottom_up {
        let Some(function) = module.functions.get(&sym) else {
            continue;
        };
        let ranges = std::cell::LazyCell::new(|| Ranges::new(function, results));
        for (block, reg) in function.placed_in_blocks() {
            let inst = &function.insts[reg];
            for (i, &pointer) in inst.args.iter().enumerate() {
                let (Some(object), Some((manner, count))) =
                    (function.object(pointer), usage(inst, i))
                else {
                    continue;
                };
                let Some(size) = wanted_size(object) else {
                    continue;
                };
                let (offset, terms) = parts(function, pointer);
                let offset = offset.cast_signed().into();
                let inside = Interval::up_to(size as i128 - 1);
                let each = terms
                    .iter()
                    .map(|&term| ranges.at(term, 16, block).unwrap_or(Interval::full(16)));
                let starts = each
                    .fold(Interval::exactly(offset), Interval::plus)
                    .unsigned(16);
                let length = inst
                    .args
                    .get(2)
                    .and_then(|&length| ranges.at(length, 16, block));
                let count =
                    length.map_or(count, |length| count.min(length.unsigned(16).hi as usize));
                let divisors = terms
                    .iter()
                    .map(|&term| exact_divisor(function, &ranges, term));
                let copies = matches!(&inst.op, Op::Intrinsic(name) if !name.ends_with("cmp"));
                let mut span = starts.plus(Interval::up_to(count.max(1) as i128 - 1));
                if let Some(end) = end_of_block(function, inst, pointer, object) {
                    let end = ranges.of_sum(&end, block);
                    let most = end.view(16, false).hi.min(end.view(16, true).hi);
                    span.hi = span.hi.min(most - 1).max(span.lo);
                }
                accesses.entry(object).or_default().push(Access {
                    function: sym,
                    block,
                    reg,
                    manner,
                    writes: i == 0 && (copies || matches!(inst.op, Op::Store { .. })),
                    stride: divisors.fold(0, gcd),
                    offset,
                    terms,
                    count,
                    span: span.overlap(inside).unwrap_or(inside),
                });
            }
        }
    }
    accesses
}
