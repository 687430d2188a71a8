//! Turns a pointer that moves within 256 bytes into a fixed base and an offset, which fits in X or Y.
//!
//! In a fast function any pointer into a known object becomes an offset, for later passes to see.

use super::interval::Interval;
use super::ranges::Ranges;
use super::{Function, Inst, Op, Pred, Value, survey};
use crate::symbol::{Address, Sym, Symbols};
use std::collections::BTreeMap;

/// The base of each phi or select whose inputs all derive from one pointer.
type Bases = BTreeMap<usize, Value>;

pub fn run(function: &mut Function, results: &BTreeMap<Sym, Interval>, symbols: &Symbols) {
    if function.tempo.has_room() {
        find_in_bounds(function, results, symbols);
    }
    rebase(function, results, symbols, &[], false);
    let starts = loop_starts(function);
    if !starts.is_empty() {
        rebase(function, results, symbols, &starts, false);
    }
    if function.tempo.is_fast() {
        rebase(function, results, symbols, &[], true);
    }
}

/// Marks the steps that intervals keep inside an object, where LLVM no longer promises it, as in `last`.
fn find_in_bounds(function: &mut Function, results: &BTreeMap<Sym, Interval>, symbols: &Symbols) {
    let ranges = std::cell::LazyCell::new(|| Ranges::new(function, results));
    let stays = |(block, reg): (usize, usize)| {
        let pointer = Some(Value::Reg(reg)).filter(|_| !function.insts[reg].in_bounds)?;
        let size = symbols[function.object(pointer)?].size()? as i128;
        let (offset, terms) = survey::parts(function, pointer);
        let start = Interval::exactly(offset.into());
        let sum = terms.iter().try_fold(start, |sum, &term| {
            Some(sum.plus(ranges.at(term, 16, block)?))
        })?;
        (function.insts[reg].bits == 16 && sum.unsigned(16).hi <= size).then_some(reg)
    };
    let mut found: Vec<_> = function.placed_in_blocks().filter_map(stays).collect();
    found.sort_unstable();
    for reg in found {
        let from = function.insts[reg].args[0];
        let is_inside = from.address().is_some_and(|from| from.offset == 0)
            || function.def(from).is_some_and(|def| def.in_bounds);
        function.insts[reg].in_bounds = is_inside;
    }
}

/// The computed pointers at which the slices that loops walk through begin.
fn loop_starts(function: &Function) -> Vec<Value> {
    let is_derived = |value: &Value| {
        function
            .def(*value)
            .is_some_and(|def| def.op == Op::Add && def.in_bounds)
    };
    let loops = function.graph().loops();
    let counters = loops.iter().flat_map(|l| function.counters(l));
    let starts = counters
        .filter(|counter| is_derived(&counter.start))
        .filter_map(|counter| match counter.step {
            ..0x8000 => Some(counter.start),
            _ => Some(function.def(counter.start)?.args[0]),
        });
    starts.filter(is_derived).collect()
}

/// No base lies beyond any of `stops`. With `wide`, an offset into a known object may be of any size.
fn rebase(
    function: &mut Function,
    results: &BTreeMap<Sym, Interval>,
    symbols: &Symbols,
    stops: &[Value],
    wide: bool,
) {
    let merges = |&reg: &usize| {
        function.insts[reg].bits == 16 && matches!(function.insts[reg].op, Op::Phi(_) | Op::Select)
    };
    let mut chosen: Vec<_> = function
        .blocks
        .iter()
        .flat_map(|block| &block.insts)
        .copied()
        .filter(merges)
        .collect();
    loop {
        let bases = find_bases(function, &mut chosen, stops);
        if bases.is_empty() {
            return;
        }
        let mut rewriter = Rewriter {
            old: function,
            new: function.clone(),
            bases: &bases,
            offsets: BTreeMap::new(),
            symbols,
            stops,
        };
        rewriter.rewrite();
        let ranges = Ranges::new(&rewriter.new, results);
        chosen.retain(|&reg| {
            let (offset, block) = (
                rewriter.offsets[&(Value::Reg(reg), bases[&reg])],
                function.block_of(reg),
            );
            // One past the end is tolerable: the comparison that meets it needs only the low byte.
            block
                .and_then(|block| ranges.at(offset, 16, block))
                .is_some_and(|range| range.lo >= 0 && range.hi <= 256)
                || wide && matches!(bases[&reg], Value::Addr(_))
        });
        if chosen.len() == bases.len() {
            *function = rewriter.new;
            return;
        }
    }
}

fn inputs(inst: &Inst) -> &[Value] {
    &inst.args[usize::from(inst.op == Op::Select)..]
}

/// What a pointer derives from; `None` while that is a merge not yet looked at.
fn base(
    function: &Function,
    value: Value,
    chosen: &[usize],
    bases: &Bases,
    stops: &[Value],
) -> Option<Value> {
    match (value, function.def(value)) {
        (Value::Reg(reg), _) if chosen.contains(&reg) => bases.get(&reg).copied(),
        (_, Some(inst)) if inst.op == Op::Add && inst.in_bounds && !stops.contains(&value) => {
            base(function, inst.args[0], chosen, bases, stops)
        }
        _ => Some(value).filter(|&value| value != Value::Undef),
    }
}

/// The lower of two bases in one object.
fn common(a: Value, b: Value) -> Option<Value> {
    match (a, b) {
        (Value::Addr(x), Value::Addr(y)) if x.sym == y.sym => Some(a.min(b)),
        (Value::Reg(_), _) if a == b => Some(a),
        _ => None,
    }
}

/// Drops from `chosen` the merges that have no single base.
fn find_bases(function: &Function, chosen: &mut Vec<usize>, stops: &[Value]) -> Bases {
    'again: loop {
        let mut bases = Bases::new();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (i, &reg) in chosen.iter().enumerate() {
                let mut known = inputs(&function.insts[reg])
                    .iter()
                    .filter_map(|&input| base(function, input, chosen, &bases, stops))
                    .peekable();
                let Some(&first) = known.peek() else { continue };
                let undefined = inputs(&function.insts[reg]).contains(&Value::Undef)
                    && matches!(first, Value::Reg(_));
                let Some(shared) = known.try_fold(first, common).filter(|_| !undefined) else {
                    chosen.remove(i);
                    continue 'again;
                };
                changed |= bases.insert(reg, shared) != Some(shared);
            }
        }
        if bases.len() == chosen.len() {
            return bases;
        }
        chosen.retain(|reg| bases.contains_key(reg));
    }
}

struct Rewriter<'a> {
    old: &'a Function,
    new: Function,
    bases: &'a Bases,
    /// The offset of a pointer from a base.
    offsets: BTreeMap<(Value, Value), Value>,
    symbols: &'a Symbols,
    stops: &'a [Value],
}

impl Rewriter<'_> {
    fn rewrite(&mut self) {
        for (&reg, &base) in self.bases {
            let offset = self.new.add(Inst {
                range: self.bounds(base),
                ..self.old.insts[reg].clone()
            });
            self.offsets
                .insert((Value::Reg(reg), base), Value::Reg(offset));
            self.new.insts[reg] = Inst {
                in_bounds: true,
                ..Inst::new(Op::Add, vec![base, Value::Reg(offset)], 16)
            };
            self.insert(offset, reg, 0);
        }
        for (&reg, &base) in self.bases {
            let (old, Value::Reg(offset)) =
                (&self.old.insts[reg], self.offsets[&(Value::Reg(reg), base)])
            else {
                continue;
            };
            for i in usize::from(old.op == Op::Select)..old.args.len() {
                self.new.insts[offset].args[i] = self.offset(old.args[i], base);
            }
        }
        let chosen: Vec<_> = self.bases.keys().copied().collect();
        for &reg in self.old.blocks.iter().flat_map(|block| &block.insts) {
            let inst = &self.old.insts[reg];
            let (Op::Cmp(_) | Op::Sub, &[a, b], 16) = (&inst.op, &inst.args[..], inst.arg_bits)
            else {
                continue;
            };
            let [x, y] = [a, b].map(|value| base(self.old, value, &chosen, self.bases, self.stops));
            let Some(shared) = x.zip(y).and_then(|(x, y)| common(x, y)) else {
                continue;
            };
            let op = match inst.op {
                Op::Cmp(Pred::Less { signed: false }) => Op::Cmp(Pred::Less { signed: true }),
                Op::Cmp(Pred::AtLeast { signed: false }) => Op::Cmp(Pred::AtLeast { signed: true }),
                Op::Cmp(Pred::Less { .. } | Pred::AtLeast { .. }) => continue,
                _ => inst.op.clone(),
            };
            let args = vec![self.offset(a, shared), self.offset(b, shared)];
            // Offsets may be negative, but a distance that was not still is not.
            let distance = (inst.op == Op::Sub && inst.no_wrap && self.is_pointer(a))
                .then(|| Interval::up_to(0x7FFF));
            self.new.insts[reg] = Inst {
                op,
                args,
                no_wrap: false,
                range: inst.range.or(distance),
                ..inst.clone()
            };
        }
        (0..self.new.blocks.len()).for_each(|block| self.new.put_phis_first(block));
    }

    fn is_pointer(&self, value: Value) -> bool {
        self.old.def(value).is_some_and(|def| def.in_bounds)
    }

    /// The offsets from `base` that stay in its object.
    fn bounds(&self, base: Value) -> Option<Interval> {
        let Address { sym, offset } = base.address()?;
        Some(
            Interval::up_to(self.symbols[sym?].size()? as i128)
                .shifted(-i128::from(offset.cast_signed())),
        )
    }

    /// Places `new` just before `anchor`, or just after it if `step` is 1.
    fn insert(&mut self, new: usize, anchor: usize, step: usize) {
        for block in &mut self.new.blocks {
            if let Some(at) = block.insts.iter().position(|&reg| reg == anchor) {
                block.insts.insert(at + step, new);
            }
        }
    }

    fn offset(&mut self, pointer: Value, base: Value) -> Value {
        let distance = |to: Value| {
            Some(Value::Int(
                to.address()?
                    .offset
                    .wrapping_sub(base.address()?.offset)
                    .into(),
            ))
        };
        let reg = match pointer {
            _ if pointer == base => return Value::Int(0),
            Value::Reg(reg) => reg,
            _ => return distance(pointer).unwrap_or(Value::Undef),
        };
        if let Some(&known) = self.offsets.get(&(pointer, base)) {
            return known;
        }
        let args = match self.bases.get(&reg) {
            Some(&own) => vec![
                self.offsets[&(pointer, own)],
                distance(own).unwrap_or(Value::Int(0)),
            ],
            None => vec![
                self.offset(self.old.insts[reg].args[0], base),
                self.old.insts[reg].args[1],
            ],
        };
        // The tests that the program has made of an index must be seen to be of this very value.
        if args[0] == Value::Int(0) && self.bounds(base).is_none() {
            return args[1];
        }
        let sum = self.new.add(Inst {
            range: self.bounds(base),
            ..Inst::new(Op::Add, args, 16)
        });
        self.insert(sum, reg, 1);
        self.offsets.insert((pointer, base), Value::Reg(sum));
        Value::Reg(sum)
    }
}
