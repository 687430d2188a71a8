//! Turns offsets in bytes into numbers of elements, by dividing the constants that they are made from.

use super::survey::{Access, Manner};
use crate::symbol::Sym;
use crate::wide::interval::Interval;
use crate::wide::ranges::Ranges;
use crate::wide::{Function, Inst, Op, Value};
use std::collections::{BTreeMap, BTreeSet};

pub fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

fn signed(n: u128) -> i128 {
    (n as u16).cast_signed().into()
}

/// The operand and the constant factor of a product.
fn product(inst: &Inst) -> Option<(Value, i128)> {
    match (&inst.op, &inst.args[..]) {
        (Op::Mul, &[value, Value::Int(n)]) => Some((value, signed(n))),
        (Op::Shl, &[value, Value::Int(by @ ..15)]) => Some((value, 1 << by)),
        _ => None,
    }
}

/// The first of the arguments that are added up or chosen from.
fn first_part(inst: &Inst) -> Option<usize> {
    let combines = inst.adds() || matches!(inst.op, Op::Sub | Op::Phi(_) | Op::Select);
    combines.then_some(usize::from(inst.op == Op::Select))
}

/// A number that divides all the constants that a 16-bit value is made from.
pub fn divisor(function: &Function, value: Value) -> i128 {
    divisor_and_parts(function, value).0
}

/// Also gives the instructions that the value is made from.
fn divisor_and_parts(function: &Function, value: Value) -> (i128, BTreeSet<usize>) {
    let (mut work, mut seen, mut common) = (vec![value], BTreeSet::new(), 0);
    while let Some(value) = work.pop() {
        let def = function.def(value);
        match (value, def.and_then(product), def.and_then(first_part)) {
            (Value::Int(n), ..) => common = gcd(common, signed(n)),
            (Value::Reg(reg), ..) if !seen.insert(reg) => {}
            (_, Some((_, factor)), _) => common = gcd(common, factor),
            (Value::Reg(reg), _, Some(first)) => work.extend(&function.insts[reg].args[first..]),
            _ => return (1, BTreeSet::new()),
        }
    }
    (common, seen)
}

/// A number that divides the value itself, as a signed number. Wrapping keeps only the factors of two.
pub fn exact_divisor(function: &Function, ranges: &Ranges, value: Value) -> i128 {
    let (common, parts) = divisor_and_parts(function, value);
    if never_wrap(function, ranges, &parts) {
        common.max(1)
    } else {
        gcd(common, 0x100)
    }
}

/// The word that a byte is the low half of, if LLVM has only narrowed a difference of offsets.
fn widened(function: &mut Function, before: usize, byte: Value) -> Option<Value> {
    let Some(inst) = function.def(byte).cloned() else {
        return matches!(byte, Value::Int(_)).then_some(byte);
    };
    match inst.op {
        Op::Resize if inst.arg_bits == 16 => Some(inst.args[0]),
        Op::Sub => {
            let args = vec![
                widened(function, before, inst.args[0])?,
                widened(function, before, inst.args[1])?,
            ];
            Some(function.insert_before(before, Inst::new(Op::Sub, args, 16)))
        }
        _ => None,
    }
}

/// Makes a division of bytes one of words again, where `cancel` can then remove it.
fn widen_divisions(function: &mut Function, results: &BTreeMap<Sym, Interval>) {
    for (block, reg) in function.placed_in_blocks().collect::<Vec<_>>() {
        let old = function.insts[reg].clone();
        let (stride, byte) = match (&old.op, &old.args[..], old.bits) {
            (Op::Div { signed: false }, &[byte, Value::Int(n @ 2..)], 8) => (n as i128, byte),
            (Op::Shr { signed: false }, &[byte, Value::Int(by @ 1..8)], 8) => (1 << by, byte),
            _ => continue,
        };
        let Some(word) = widened(function, reg, byte) else {
            continue;
        };
        let is_byte = || {
            Ranges::new(function, results)
                .at(word, 16, block)
                .is_some_and(|range| range.lo >= 0 && range.hi < 256)
        };
        if function.def(byte).is_some_and(|def| def.op == Op::Sub)
            && divisor(function, word) % stride == 0
            && is_byte()
        {
            let quotient =
                function.insert_before(reg, Inst::new(old.op, vec![word, old.args[1]], 16));
            function.insts[reg] = Inst {
                arg_bits: 16,
                ..Inst::new(Op::Resize, vec![quotient], 8)
            };
        }
    }
}

/// Removes the division by which an iterator finds how many elements are left.
pub fn cancel(function: &mut Function, results: &BTreeMap<Sym, Interval>) {
    if function.tempo.is_fast() {
        widen_divisions(function, results);
    }
    let ranges = std::cell::LazyCell::new(|| Ranges::new(function, results));
    let exact = |(block, reg): (usize, usize)| {
        let inst = Some(&function.insts[reg]).filter(|inst| inst.bits == 16)?;
        let (bytes, stride) = match (&inst.op, &inst.args[..]) {
            (Op::Div { .. }, &[bytes, Value::Int(n @ 2..0x2000)]) => (bytes, n as i128),
            (Op::Shr { .. }, &[bytes, Value::Int(by @ 1..8)]) => (bytes, 1 << by),
            _ => return None,
        };
        let (common, parts) = divisor_and_parts(function, bytes);
        (common % stride == 0
            && never_wrap(function, &ranges, &parts)
            && ranges.at(bytes, 16, block)?.view(16, true).lo >= 0)
            .then(|| (reg, stride, ranges.at(Value::Reg(reg), 16, block)))
    };
    for (reg, stride, range) in function
        .placed_in_blocks()
        .filter_map(exact)
        .collect::<Vec<_>>()
    {
        let bytes = function.insts[reg].args[0];
        let count = Quotients::new(stride).of(function, bytes);
        function.insts[reg] = Inst {
            range,
            ..Inst::new(Op::Freeze, vec![count], 16)
        };
    }
}

fn never_wrap(function: &Function, ranges: &Ranges, parts: &BTreeSet<usize>) -> bool {
    let never_wraps = |reg: usize| {
        let (inst, block) = (&function.insts[reg], function.block_of(reg)?);
        let (operand, factor) = product(inst).unwrap_or((Value::Reg(reg), 1));
        let range = ranges.at(operand, 16, block)?.view(16, true);
        let constants = inst.args.iter().filter_map(|arg| arg.address());
        let mut sizes = constants
            .map(|n| n.offset.cast_signed().into())
            .chain([range.lo * factor, range.hi * factor]);
        sizes.all(|n: i128| n.abs() < 0x2000).then_some(())
    };
    parts.iter().all(|&reg| never_wraps(reg).is_some())
}

/// Whether LLVM promises that a load or store adds one product to its object, and that nothing wraps.
pub fn is_promised(function: &Function, access: &Access) -> bool {
    let (&[term], true) = (
        &access.terms[..],
        function.tempo.has_room() && access.manner == Manner::Plain,
    ) else {
        return false;
    };
    let first = function.def(function.insts[access.reg].args[0]);
    let mut steps = std::iter::successors(first, |step| function.def(step.args[0]));
    steps.all(|step| step.in_bounds && step.no_wrap)
        && function
            .def(term)
            .is_some_and(|def| def.op == Op::Mul && def.no_wrap)
        && access.offset >= 0
}

#[derive(Clone)]
pub struct Quotients {
    stride: i128,
    made: BTreeMap<usize, Value>,
    /// Each block with a quotient and an offset, whose sum in bytes must not wrap there.
    relied_on: Vec<(usize, Value, i128)>,
    /// [`Self::are_exact`] will be asked, so a phi may keep its bounds.
    is_checked: bool,
}

impl Quotients {
    pub fn new(stride: i128) -> Self {
        Self {
            stride,
            made: BTreeMap::new(),
            relied_on: Vec::new(),
            is_checked: false,
        }
    }

    pub fn of(&mut self, function: &mut Function, value: Value) -> Value {
        let divided = |n: i128| Value::Int(((n / self.stride) as u16).into());
        let reg = match value {
            Value::Reg(reg) => reg,
            Value::Int(n) => return divided(signed(n)),
            _ => return value,
        };
        if let Some(&known) = self.made.get(&reg) {
            return known;
        }
        let old = function.insts[reg].clone();
        let (op, args) = match product(&old) {
            Some((operand, factor)) if factor == self.stride => return operand,
            Some((operand, factor)) => (Op::Mul, vec![operand, divided(factor)]),
            None if old.adds() => (Op::Add, old.args.clone()),
            None => (old.op.clone(), old.args.clone()),
        };
        let new = function.insert_before(reg, Inst::new(op, args, 16));
        self.made.insert(reg, new);
        if let (Some(first), Value::Reg(new)) = (first_part(&old), new) {
            for i in first..old.args.len() {
                function.insts[new].args[i] = self.of(function, old.args[i]);
            }
            let bounds = old.range.map(|range| range.view(16, true));
            if let Some(Interval { lo, hi }) =
                bounds.filter(|bounds| self.is_checked && bounds.span() < 0x2000)
                && let Op::Phi(_) = old.op
            {
                let inputs = function.insts[new].inputs().into_iter();
                self.relied_on
                    .extend(inputs.map(|(from, input)| (from, input, 0)));
                let [lo, hi] = [lo, hi].map(|bound| bound / self.stride);
                function.insts[new].range = Some(Interval { lo, hi }.wrapped(16));
            }
        }
        new
    }

    /// How many elements the terms of an access add.
    pub fn index(&mut self, function: &mut Function, access: &Access) -> Value {
        let mut index = Value::Int(0);
        self.is_checked = true;
        for &term in &access.terms {
            let args = vec![self.of(function, term), index];
            index = function.insert_before(access.reg, Inst::new(Op::Add, args, 16));
        }
        if !is_promised(function, access) {
            self.relied_on.push((access.block, index, access.offset));
        }
        index
    }

    /// Makes loops test the new counters, so that the old ones die.
    pub fn take_over_tests(&mut self, function: &mut Function) {
        for block in 0..function.blocks.len() {
            for reg in function.blocks[block].insts.clone() {
                let test = function.insts[reg].clone();
                let is_counter = |value: &Value| match value {
                    Value::Reg(reg) => {
                        self.made.contains_key(reg) && product(&function.insts[*reg]).is_none()
                    }
                    _ => false,
                };
                let divides = |&arg: &Value| divisor(function, arg) % self.stride == 0;
                if matches!(test.op, Op::Cmp(_))
                    && test.args.iter().any(is_counter)
                    && test.args.iter().all(divides)
                {
                    for (i, &arg) in test.args.iter().enumerate() {
                        let quotient = self.of(function, arg);
                        function.insts[reg].args[i] = quotient;
                        self.relied_on.push((block, quotient, 0));
                    }
                }
            }
        }
    }

    pub fn are_exact(&self, ranges: &Ranges) -> bool {
        self.relied_on.iter().all(|&(block, quotient, offset)| {
            let range = ranges
                .at(quotient, 16, block)
                .unwrap_or(Interval::full(16))
                .view(16, true);
            [range.lo, range.hi]
                .iter()
                .all(|bound| i16::try_from(bound * self.stride + offset).is_ok())
        })
    }
}
