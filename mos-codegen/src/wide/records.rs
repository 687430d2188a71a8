//! Gives planes to the plain fields of an array of structs that also hold arrays, such as a name.
//!
//! A search then steps an index register, and only the inner arrays need a pointer.

use super::interval::Interval;
use super::quotients::{Quotients, divisor, gcd};
use super::ranges::Ranges;
use super::survey::{self, Access, Manner};
use super::{Function, Inst, Module, Op, Value, byte_count, pieces, planes, simplify};
use crate::calls::CallGraph;
use crate::symbol::{Address, Byte, Kind, Sym, is_blank};
use std::collections::{BTreeMap, BTreeSet};

type Results = BTreeMap<Sym, Interval>;

const SIZES: std::ops::RangeInclusive<i128> = 5..=64;
/// A copy or fill of up to this many bytes can be made by a load and a store.
const WIDEST_VALUE: usize = 16;

/// Where the bytes of an array go.
struct Layout {
    start: i128,
    size: i128,
    count: i128,
    /// The bytes of an element that move, in the order of their planes.
    moved: Vec<i128>,
}

pub fn run(module: &mut Module, calls: &CallGraph, results: &Results) {
    let mut tried = BTreeSet::new();
    // A copy between two arrays is an access to both, so each change calls for a new survey.
    while survey::run(module, calls, results, false)
        .into_iter()
        .any(|(object, accesses)| {
            let is_busy = |access: &Access| module.functions[&access.function].tempo.has_room();
            tried.insert(object)
                && module.symbols[object].size() > Some(256)
                && accesses.iter().any(is_busy)
                && split(module, object, accesses, results).is_some()
        })
    {}
    module.functions.values_mut().for_each(simplify::fold);
}

/// The terms that count elements of this size, and the others.
fn sorted_terms(function: &Function, access: &Access, size: i128) -> (Vec<Value>, Vec<Value>) {
    let (mut work, mut outer, mut inner) = (access.terms.clone(), Vec::new(), Vec::new());
    while let Some(term) = work.pop() {
        match function.def(term) {
            _ if divisor(function, term) % size == 0 => outer.push(term),
            Some(sum)
                if sum.adds()
                    && sum
                        .args
                        .iter()
                        .any(|&arg| divisor(function, arg) % size == 0) =>
            {
                work.extend(&sum.args)
            }
            _ => inner.push(term),
        }
    }
    (outer, inner)
}

/// Whether it is a load or a store, or can become one of each.
fn is_by_value(function: &Function, access: &Access) -> bool {
    let inst = &function.insts[access.reg];
    let is_block = match (&inst.op, &inst.args[..]) {
        (Op::Intrinsic(name), &[_, from, Value::Int(1..), _]) => {
            name == "memcpy" || name == "memset" && matches!(from, Value::Int(_))
        }
        _ => false,
    };
    access.manner == Manner::Plain || is_block && access.count <= WIDEST_VALUE
}

fn layout(
    module: &Module,
    accesses: &[Access],
    span: Interval,
    results: &Results,
) -> Option<Layout> {
    let sizes = accesses.iter().flat_map(|access| {
        let function = &module.functions[&access.function];
        access.terms.iter().map(|&term| divisor(function, term))
    });
    let size = Some(sizes.filter(|size| size >= SIZES.start()).fold(0, gcd))
        .filter(|size| SIZES.contains(size))?;
    let (mut kept, mut named, mut all_ranges) = (BTreeSet::new(), BTreeSet::new(), BTreeMap::new());
    for access in accesses {
        let function = &module.functions[&access.function];
        let ranges = all_ranges
            .entry(access.function)
            .or_insert_with(|| Ranges::new(function, results));
        let inner = sorted_terms(function, access, size).1;
        let mut bytes =
            Interval::up_to(access.count.max(1) as i128 - 1).shifted(access.offset - span.lo);
        for &term in &inner {
            bytes = bytes.plus(ranges.at(term, 16, access.block)?.view(16, true));
        }
        let bytes = (bytes.lo..=bytes.hi)
            .take(size as usize)
            .map(|byte| byte.rem_euclid(size));
        if !inner.is_empty() || !is_by_value(function, access) {
            kept.extend(bytes);
        } else {
            named.extend(bytes);
        }
    }
    let (count, moved) = (
        span.span() / size + 1,
        Vec::from_iter(named.difference(&kept).copied()),
    );
    (count <= 256 && !kept.is_empty() && !moved.is_empty()).then_some(Layout {
        start: span.lo,
        size,
        count,
        moved,
    })
}

fn split(
    module: &mut Module,
    object: Sym,
    mut accesses: Vec<Access>,
    results: &Results,
) -> Option<()> {
    let indexed = accesses.iter().filter(|access| !access.terms.is_empty());
    let span = indexed.map(|access| access.span).reduce(Interval::hull)?;
    accesses.retain(|access| access.span.overlap(span).is_some());
    let covers = |access: &mut Access| {
        access.manner == Manner::Fill && access.span.overlap(span) == Some(span)
    };
    let fills: Vec<_> = accesses.extract_if(.., covers).collect();
    let regs: BTreeSet<_> = accesses
        .iter()
        .map(|access| (access.function, access.reg))
        .collect();
    let layout = layout(module, &accesses, span, results)?;
    let length = layout.moved.len() * layout.count as usize;
    let kind = match &module.symbols[object].kind {
        Kind::Local { .. } => Kind::Local {
            size: length as u16,
            align: 1,
        },
        Kind::Data { bytes, .. } if is_blank(bytes) => Kind::Data {
            bytes: vec![Byte::ZERO; length],
            constant: false,
            align: 1,
        },
        _ => return None,
    };
    // An access that is partly outside the array, or a copy within it, is left to the plain layout.
    if regs.len() < accesses.len()
        || accesses
            .iter()
            .any(|access| access.span.overlap(span) != Some(access.span))
    {
        return None;
    }

    let planes = module.symbols.add("mos_planes", Kind::External);
    let mut changed = BTreeMap::new();
    for access in &accesses {
        let fresh = || {
            (
                module.functions[&access.function].clone(),
                Quotients::new(layout.size),
            )
        };
        let (function, quotients) = changed.entry(access.function).or_insert_with(fresh);
        layout.rewrite(function, quotients, access, [object, planes]);
    }
    for (function, quotients) in changed.values_mut() {
        quotients.take_over_tests(function);
        quotients
            .are_exact(&Ranges::new(function, results))
            .then_some(())?;
    }
    module.functions.extend(
        changed
            .into_iter()
            .map(|(sym, (function, _))| (sym, function)),
    );
    module.symbols[planes].kind = kind;
    for fill in fills {
        let function = module.function(fill.function);
        let mut twin = function.insts[fill.reg].clone();
        (twin.args[0], twin.args[2]) = (Value::of(planes), Value::Int(length as u128));
        function.insert_before(fill.reg, twin);
    }
    let mut functions = module.functions.values_mut();
    if let Some(owner) = functions.find(|function| function.locals.contains(&object)) {
        owner.locals.push(planes);
    }
    Some(())
}

impl Layout {
    fn rewrite(
        &self,
        function: &mut Function,
        quotients: &mut Quotients,
        access: &Access,
        [object, planes]: [Sym; 2],
    ) {
        let (outer, inner) = sorted_terms(function, access, self.size);
        let index = quotients.index(
            function,
            &Access {
                terms: outer,
                ..*access
            },
        );
        let element = Inst::new(Op::Mul, vec![index, Value::Int(self.size as u128)], 16);
        let element = function.insert_before(access.reg, element);
        let sum = |base: Value, term: Value| Inst {
            in_bounds: true,
            ..Inst::new(Op::Add, vec![base, term], 16)
        };
        let place = |byte: usize| {
            let offset = access.offset + byte as i128;
            let from_start = offset - self.start;
            match self
                .moved
                .iter()
                .position(|&moved| moved == from_start.rem_euclid(self.size))
            {
                Some(plane) if inner.is_empty() => {
                    let offset = plane as i128 * self.count + from_start.div_euclid(self.size);
                    (Address::of(planes).plus(offset as u16), index)
                }
                _ => (Address::of(object).plus(offset as u16), element),
            }
        };
        let moves = is_by_value(function, access)
            && (0..access.count).any(|byte| place(byte).0.sym == Some(planes));
        if !moves {
            let start = Value::from(Address::of(object).plus(access.offset as u16));
            let terms = [element].into_iter().chain(inner.iter().copied());
            let address = terms.fold(start, |base, term| {
                function.insert_before(access.reg, sum(base, term))
            });
            let side =
                usize::from(function.object(function.insts[access.reg].args[0]) != Some(object));
            function.insts[access.reg].args[side] = address;
            return;
        }
        let reg = by_value(function, access);
        let count = byte_count(function.insts[reg].arg_bits);
        planes::bytewise(function, reg, count, |byte| {
            let (base, term) = place(byte);
            sum(base.into(), term)
        });
    }
}

/// The load or store that does what `access` did.
fn by_value(function: &mut Function, access: &Access) -> usize {
    let inst = function.insts[access.reg].clone();
    match (&inst.op, &inst.args[..]) {
        (Op::Intrinsic(name), &[to, Value::Int(byte), ..]) if name == "memset" => {
            function.insts[access.reg] = pieces::filling_store(to, byte, access.count);
        }
        (Op::Intrinsic(_), _) => {
            pieces::copy_by_value(function, access.reg);
            if !access.writes {
                return function.insts.len() - 1;
            }
        }
        _ => {}
    }
    access.reg
}
