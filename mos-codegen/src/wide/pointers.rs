//! Follows constants through locals, so that a struct of references costs no more than the addresses in it.
//!
//! For every byte of every value and local, it finds all that the byte may ever hold, in any call.
//! Leaves: each value that is always one constant replaced by it, and no store to a local that nothing reads.

use super::interval::Interval;
use super::ranges::Ranges;
use super::{Exit, Function, Inst, Module, Op, Value, byte_count, simplify};
use crate::calls::CallGraph;
use crate::symbol::{Address, Byte, Kind, Sym};
use std::collections::{BTreeMap, BTreeSet};

/// Larger locals are not followed.
const LARGEST_LOCAL: usize = 1024;

/// All that one byte may be.
#[derive(Clone, Default, PartialEq)]
struct Held {
    /// It may be half of a pointer into these locals, with these offsets.
    locals: BTreeMap<Sym, Interval>,
    other: Other,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Other {
    #[default]
    Nothing,
    Constant(Byte),
    Anything,
}

impl From<Other> for Held {
    fn from(other: Other) -> Self {
        Self {
            other,
            ..Self::default()
        }
    }
}

/// Offsets that keep changing are given up at once, so that the search ends soon.
const ANY_OFFSET: Interval = Interval {
    lo: 0,
    hi: LARGEST_LOCAL as i128,
};

impl Held {
    /// Returns whether anything is new.
    fn include(&mut self, more: &Self) -> bool {
        let other = match (self.other, more.other) {
            (Other::Nothing, other) | (other, Other::Nothing) => other,
            (a, b) if a == b => a,
            _ => Other::Anything,
        };
        let mut grew = std::mem::replace(&mut self.other, other) != other;
        for (&local, &new) in &more.locals {
            let widened = |old: &Interval| Interval {
                lo: if new.lo < old.lo {
                    ANY_OFFSET.lo
                } else {
                    old.lo
                },
                hi: if new.hi > old.hi {
                    ANY_OFFSET.hi
                } else {
                    old.hi
                },
            };
            let all = self.locals.get(&local).map_or(new, widened);
            grew |= self.locals.insert(local, all) != Some(all);
        }
        grew
    }
}

fn include_all(bytes: &mut [Held], more: &[Held]) -> bool {
    let pairs = bytes.iter_mut().zip(more);
    pairs.fold(false, |grew, (byte, more)| byte.include(more) | grew)
}

fn anything(count: usize) -> Vec<Held> {
    vec![Other::Anything.into(); count]
}

/// Where a pointer of these bytes may lead.
fn targets(bytes: &[Held]) -> Held {
    let mut all = Held::default();
    bytes.iter().for_each(|byte| _ = all.include(byte));
    all
}

/// The constant that these bytes always are.
fn constant(bytes: &[Held]) -> Option<Value> {
    if let [low, high] = bytes
        && low == high
        && low.other == Other::Nothing
        && low.locals.len() == 1
    {
        let (&local, offsets) = low.locals.first_key_value()?;
        return Some(Address::of(local).plus(offsets.single()? as u16).into());
    }
    let known = |byte: &Held| match byte.other {
        Other::Constant(known) if byte.locals.is_empty() => Some(known),
        _ => None,
    };
    match bytes.iter().map(known).collect::<Option<Vec<_>>>()?[..] {
        [low, high] => Address::from_bytes(low, high).map(Value::from),
        ref bytes @ [_, ..] => Byte::join(bytes).map(Value::Int),
        [] => None,
    }
}

/// The length of a `memcpy`, `memmove` or `memset`, if `inst` is one that is not volatile.
fn block_length(inst: &Inst) -> Option<Value> {
    match (&inst.op, &inst.args[..]) {
        (Op::Intrinsic(name), &[_, _, length, Value::Int(0)]) if name.starts_with("mem") => {
            Some(length)
        }
        _ => None,
    }
}

fn is_fill(inst: &Inst) -> bool {
    matches!(&inst.op, Op::Intrinsic(name) if name.starts_with("memset"))
}

struct Analysis<'a> {
    module: &'a Module,
    calls: &'a CallGraph,
    results: &'a BTreeMap<Sym, Interval>,
    ranges: BTreeMap<Sym, Ranges<'a>>,
    values: BTreeMap<Sym, Vec<Vec<Held>>>,
    returned: BTreeMap<Sym, Vec<Held>>,
    memory: BTreeMap<Sym, Vec<Held>>,
    /// The locals that pointers which are not followed may reach.
    lost: BTreeSet<Sym>,
    changed: bool,
}

impl Analysis<'_> {
    fn bytes(&self, sym: Sym, value: Value, bits: u32) -> Vec<Held> {
        let of = |byte: Byte| match byte {
            Byte::Undef => Held::default(),
            Byte::Lo(local, offset) | Byte::Hi(local, offset)
                if self.memory.contains_key(&local) =>
            {
                let offsets = Interval::exactly(offset.into());
                let offsets = offsets.overlap(ANY_OFFSET).unwrap_or(ANY_OFFSET);
                Held {
                    locals: [(local, offsets)].into(),
                    other: Other::Nothing,
                }
            }
            _ => Other::Constant(byte).into(),
        };
        let count = byte_count(bits);
        let mut bytes: Vec<_> = match (
            value,
            self.module.functions[&sym].def(value).map(|def| &def.op),
        ) {
            (_, Some(Op::Bytes(bytes))) => bytes.iter().copied().map(of).collect(),
            (Value::Reg(reg), _) => self.values[&sym][reg].clone(),
            (Value::Int(n), _) => Byte::split(n, count).into_iter().map(of).collect(),
            (Value::Addr(address), _) => address.bytes().map(of).into(),
            (Value::Undef, _) => vec![Held::default(); count],
        };
        if bytes.len() < count {
            bytes.resize(count, Other::Anything.into());
        }
        bytes
    }

    fn lose(&mut self, bytes: &[Held]) {
        for &local in bytes.iter().flat_map(|byte| byte.locals.keys()) {
            self.changed |= self.lost.insert(local);
        }
    }

    /// The positions at which `count` bytes may start in a local.
    fn starts(&self, local: Sym, offsets: Interval, count: usize) -> std::ops::Range<usize> {
        offsets.lo as usize
            ..(offsets.hi as usize + 1).min((self.memory[&local].len() + 1).saturating_sub(count))
    }

    fn read(&self, from: &Held, count: usize) -> Vec<Held> {
        let elsewhere = from.other != Other::Nothing
            || from.locals.keys().any(|local| self.lost.contains(local));
        let mut bytes = if elsewhere {
            anything(count)
        } else {
            vec![Held::default(); count]
        };
        for (&local, &offsets) in &from.locals {
            for start in self.starts(local, offsets, count) {
                include_all(&mut bytes, &self.memory[&local][start..]);
            }
        }
        bytes
    }

    fn write(&mut self, to: &Held, bytes: &[Held]) {
        if to.other != Other::Nothing {
            self.lose(bytes);
        }
        for (&local, &offsets) in &to.locals {
            for start in self.starts(local, offsets, bytes.len()) {
                let memory = self.memory.entry(local).or_default();
                self.changed |= include_all(&mut memory[start..], bytes);
            }
        }
    }

    fn sum(&mut self, sym: Sym, block: usize, inst: &Inst) -> Vec<Held> {
        let [base, added] = [0, 1].map(|i| self.bytes(sym, inst.args[i], 16));
        self.lose(&added);
        let mut pointer = targets(&base);
        if let (Some(Value::Addr(address)), Value::Int(n)) = (constant(&base), inst.args[1]) {
            return self.bytes(sym, address.plus(n as u16).into(), 16);
        } else if pointer.other != Other::Nothing {
            pointer.other = Other::Anything;
        }
        for offsets in pointer.locals.values_mut() {
            let (function, results) = (&self.module.functions[&sym], self.results);
            let ranges = self
                .ranges
                .entry(sym)
                .or_insert_with(|| Ranges::new(function, results));
            let step = ranges
                .at(inst.args[1], 16, block)
                .filter(|_| inst.in_bounds);
            let moved = step.and_then(|step| {
                offsets
                    .plus(step.view(16, !inst.no_wrap))
                    .overlap(ANY_OFFSET)
            });
            *offsets = moved.unwrap_or(ANY_OFFSET);
        }
        vec![pointer; 2]
    }

    fn block_operation(&mut self, sym: Sym, inst: &Inst, length: Value) {
        let [to, from] = [0, 1].map(|i| targets(&self.bytes(sym, inst.args[i], 8)));
        if is_fill(inst) {
            self.lose(std::slice::from_ref(&from));
        }
        let is_exact = |pointer: &Held| pointer.locals.values().all(|offsets| offsets.span() == 0);
        match length {
            Value::Int(count)
                if count as usize <= LARGEST_LOCAL && is_exact(&to) && is_exact(&from) =>
            {
                let count = count as usize;
                let bytes = if is_fill(inst) {
                    vec![from; count]
                } else {
                    self.read(&from, count)
                };
                self.write(&to, &bytes);
            }
            _ => {
                let moved = self.read(&span(from, length), 1);
                self.lose(&moved);
                self.write(&span(to, length), &anything(1));
            }
        }
    }

    fn call(&mut self, sym: Sym, inst: &Inst, widths: &[u32]) -> Option<Vec<Held>> {
        let callee = inst.args[0].address()?.sym?;
        let function = self.module.functions.get(&callee)?;
        if self.calls.exposed.contains(&callee) || function.params != widths.len() {
            return None;
        }
        for (param, (&arg, &bits)) in inst.args[1..].iter().zip(widths).enumerate() {
            let passed = self.bytes(sym, arg, bits);
            self.changed |= include_all(&mut self.values.get_mut(&callee)?[param], &passed);
        }
        self.returned.get(&callee).cloned()
    }

    /// `None` if `inst` does something that is not followed.
    fn evaluate(&mut self, sym: Sym, block: usize, inst: &Inst) -> Option<Vec<Held>> {
        let count = byte_count(inst.bits);
        let arg = |this: &Self, i: usize, bits| this.bytes(sym, inst.args[i], bits);
        Some(match &inst.op {
            Op::Phi(_) | Op::Select => {
                let mut bytes = vec![Held::default(); count];
                for i in usize::from(inst.op == Op::Select)..inst.args.len() {
                    include_all(&mut bytes, &arg(self, i, inst.bits));
                }
                bytes
            }
            Op::Add if inst.bits == 16 && inst.in_bounds => self.sum(sym, block, inst),
            Op::Cmp(_) => anything(1),
            _ if inst.compares_memory() => anything(count),
            Op::Extract(offset) => arg(self, 0, inst.arg_bits)[*offset..][..count].to_vec(),
            Op::Insert(offset) => {
                let (mut whole, part) = (arg(self, 0, inst.bits), arg(self, 1, inst.arg_bits));
                whole[*offset..]
                    .iter_mut()
                    .zip(part)
                    .for_each(|(old, new)| *old = new);
                whole
            }
            Op::Load { volatile: false } if inst.bits.is_multiple_of(8) => {
                self.read(&targets(&arg(self, 0, 16)), count)
            }
            Op::Store { volatile: false } => {
                self.write(&targets(&arg(self, 0, 16)), &arg(self, 1, inst.arg_bits));
                Vec::new()
            }
            Op::Call { widths, .. } => self.call(sym, inst, widths)?,
            _ => {
                self.block_operation(sym, inst, block_length(inst)?);
                Vec::new()
            }
        })
    }

    fn visit(&mut self, sym: Sym, function: &Function) {
        let open = self.calls.exposed.contains(&sym);
        for (b, block) in function.blocks.iter().enumerate() {
            for &reg in &block.insts {
                let inst = &function.insts[reg];
                let bytes = self.evaluate(sym, b, inst).unwrap_or_else(|| {
                    inst.args
                        .iter()
                        .for_each(|&arg| self.lose(&self.bytes(sym, arg, 0)));
                    anything(byte_count(inst.bits))
                });
                self.changed |= include_all(&mut self.values.entry(sym).or_default()[reg], &bytes);
            }
            if let Exit::Return(Some(value)) = block.exit {
                let bytes = self.bytes(sym, value, function.result_bits);
                self.changed |= include_all(self.returned.entry(sym).or_default(), &bytes);
                if open {
                    self.lose(&bytes);
                }
            }
        }
    }

    /// The stores and copies that nothing reads, given the values that are `replaced`.
    fn dead_writes(&self, replaced: &BTreeMap<(Sym, usize), Value>) -> BTreeSet<(Sym, usize)> {
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        for &sym in self.values.keys() {
            let function = &self.module.functions[&sym];
            for reg in function
                .placed_regs()
                .filter(|&reg| !replaced.contains_key(&(sym, reg)))
            {
                let inst = &function.insts[reg];
                let touched =
                    |i: usize, length| span(targets(&self.bytes(sym, inst.args[i], 16)), length);
                let bytes = |bits| Value::Int(byte_count(bits) as u128);
                match (&inst.op, block_length(inst)) {
                    (Op::Load { .. }, _) => reads.push(touched(0, bytes(inst.bits))),
                    _ if inst.compares_memory() => {
                        reads.extend([0, 1].map(|i| touched(i, inst.args[2])))
                    }
                    (Op::Store { volatile: false }, _) => writes.push((
                        (sym, reg),
                        touched(0, bytes(inst.arg_bits)),
                        Held::default(),
                    )),
                    (_, Some(length)) => {
                        writes.push(((sym, reg), touched(0, length), touched(1, length)))
                    }
                    _ => {}
                }
            }
        }
        let mut read: BTreeMap<Sym, Vec<Interval>> = BTreeMap::new();
        loop {
            for (local, span) in reads.drain(..).flat_map(|from| from.locals) {
                read.entry(local).or_default().push(span);
            }
            let matters = |(local, span): (&Sym, &Interval)| {
                let mut spans = read.get(local).into_iter().flatten();
                self.lost.contains(local) || spans.any(|read| read.overlap(*span).is_some())
            };
            let live = writes.extract_if(.., |(_, to, _)| {
                to.other != Other::Nothing || to.locals.is_empty() || to.locals.iter().any(matters)
            });
            reads.extend(live.map(|write| write.2));
            if reads.is_empty() {
                return writes.into_iter().map(|write| write.0).collect();
            }
        }
    }
}

/// The bytes that an access of this length may touch.
fn span(mut pointer: Held, length: Value) -> Held {
    for offsets in pointer.locals.values_mut() {
        offsets.hi += match length {
            Value::Int(count) => count.clamp(1, LARGEST_LOCAL as u128) as i128 - 1,
            _ => ANY_OFFSET.hi,
        };
    }
    pointer
}

/// Returns whether anything changed.
pub fn run(module: &mut Module, calls: &CallGraph, results: &BTreeMap<Sym, Interval>) -> bool {
    let top_down = calls.bottom_up.iter().rev();
    let functions: Vec<_> = top_down
        .filter_map(|sym| Some((*sym, module.functions.get(sym)?)))
        .collect();
    let owners: BTreeMap<Sym, Sym> = functions
        .iter()
        .flat_map(|(sym, function)| function.locals.iter().map(|&local| (local, *sym)))
        .collect();
    let blank = |count| vec![Held::default(); count];
    let size = |local: Sym| {
        module.symbols[local]
            .size()
            .filter(|&size| size <= LARGEST_LOCAL)
    };
    let values = |sym: Sym, function: &Function| {
        let first = |inst: &Inst| match inst.op {
            Op::Param if calls.exposed.contains(&sym) => anything(byte_count(inst.bits)),
            _ => blank(byte_count(inst.bits)),
        };
        function.insts.iter().map(first).collect()
    };
    let mut analysis = Analysis {
        module,
        calls,
        results,
        ranges: BTreeMap::new(),
        values: functions
            .iter()
            .map(|&(sym, function)| (sym, values(sym, function)))
            .collect(),
        returned: functions
            .iter()
            .map(|&(sym, function)| (sym, blank(byte_count(function.result_bits))))
            .collect(),
        memory: owners
            .keys()
            .filter_map(|&local| Some((local, blank(size(local)?))))
            .collect(),
        lost: BTreeSet::new(),
        changed: true,
    };
    while std::mem::take(&mut analysis.changed) {
        functions
            .iter()
            .for_each(|&(sym, function)| analysis.visit(sym, function));
        for local in analysis.lost.clone() {
            analysis.lose(&analysis.memory[&local].clone());
        }
    }

    // A function may name a local only if it runs under the local's owner, and so in its overlay.
    let may_name = |sym: Sym, named: Sym| match module.symbols[named].kind {
        Kind::Local { .. } => owners
            .get(&named)
            .is_some_and(|&owner| calls.only_under(sym, owner)),
        Kind::Data { .. } => true,
        Kind::Function | Kind::External => false,
    };
    let mut replaced = BTreeMap::new();
    for &(sym, function) in &functions {
        let uses = function.use_counts();
        for (reg, bytes) in analysis.values[&sym]
            .iter()
            .enumerate()
            .filter(|(reg, _)| uses[*reg] > 0)
        {
            let named = |value: &Value| value.address().and_then(|address| address.sym);
            let known = constant(bytes)
                .filter(|value| named(value).is_none_or(|named| may_name(sym, named)));
            replaced.extend(known.map(|value| ((sym, reg), value)));
        }
    }
    let dead = analysis.dead_writes(&replaced);
    for (&sym, function) in &mut module.functions {
        for block in &mut function.blocks {
            block.insts.retain(|&reg| !dead.contains(&(sym, reg)));
        }
        function.for_each_operand(|value| {
            if let Value::Reg(reg) = *value {
                *value = replaced.get(&(sym, reg)).copied().unwrap_or(*value);
            }
        });
        simplify::fold(function);
    }
    !(replaced.is_empty() && dead.is_empty())
}
