//! Chooses how each access is addressed: `table,X`, `(pointer),Y`, or a fixed address.

use super::{Bytes, Lowering};
use crate::byte::{Mem, Op as ByteOp};
use crate::machine::Loc;
use crate::symbol::{Address, Byte, Sym};
use crate::wide::interval::Interval;
use crate::wide::{Inst, Op, Value, byte_count};
use std::collections::{BTreeMap, BTreeSet};

/// The constant offsets of all the bytes that are reached from one symbol and the same variables.
pub type Neighbours = BTreeMap<(Option<Sym>, Vec<Value>), BTreeSet<i128>>;

/// An address as a constant plus variables.
struct Sum {
    base: Address,
    terms: Vec<Term>,
    /// The address is known to stay inside the object of `base`.
    in_bounds: bool,
    /// No term is negative.
    ascending: bool,
}

impl Sum {
    fn key(&self) -> (Option<Sym>, Vec<Value>) {
        (
            self.base.sym,
            self.terms.iter().map(|term| term.value).collect(),
        )
    }

    fn offset(&self) -> i128 {
        self.base.offset.cast_signed().into()
    }
}

#[derive(Clone, Copy)]
struct Term {
    value: Value,
    bits: u32,
    range: Interval,
}

/// A run of bytes that one base and an index register can reach.
#[derive(Clone)]
pub(super) struct Place {
    /// A constant, or the two bytes of a pointer.
    pub base: Result<Address, Bytes>,
    pub index: Byte,
    pub reach: u8,
}

impl Lowering<'_> {
    pub(super) fn find_neighbours(&mut self) {
        for block in self.ranges.graph.order.clone() {
            self.from = block;
            for inst in self.source.blocks[block]
                .insts
                .iter()
                .map(|&reg| &self.source.insts[reg])
            {
                let bits = match inst.op {
                    Op::Load { .. } => inst.bits,
                    Op::Store { .. } => inst.arg_bits,
                    _ => continue,
                };
                let sum = self.sum(inst.args[0]);
                let offsets = (sum.offset()..).take(byte_count(bits));
                self.neighbours
                    .entry(sum.key())
                    .or_default()
                    .extend(offsets);
            }
        }
        self.from = 0;
    }

    fn term(&self, value: Value, bits: u32) -> Term {
        let range = if bits == 16 {
            self.ranges.at(value, 16, self.from)
        } else {
            self.view(value, bits, false)
        };
        Term {
            value,
            bits,
            range: range.unwrap_or(Interval::full(16)),
        }
    }

    fn sum(&self, address: Value) -> Sum {
        let mut sum = Sum {
            base: Address::absolute(0),
            terms: Vec::new(),
            in_bounds: false,
            ascending: true,
        };
        self.gather(address, 16, true, &mut sum);
        sum
    }

    /// Adds `value` to `sum`. `pointer` is true along the chain of in-bounds steps from the access.
    fn gather(&self, value: Value, bits: u32, pointer: bool, sum: &mut Sum) {
        let def = self.source.def(value);
        match (value.address(), def.map(|inst| (inst, &inst.args[..]))) {
            (Some(address), _) if address.sym.is_none() || sum.base.sym.is_none() => {
                sum.in_bounds |= pointer && address.sym.is_some();
                sum.base = Address {
                    sym: sum.base.sym.or(address.sym),
                    ..sum.base.plus(address.offset)
                };
            }
            (_, Some((inst, &[a, b]))) if inst.adds() && inst.in_bounds => {
                sum.ascending &= inst.no_wrap;
                self.gather(a, bits, pointer, sum);
                self.gather(b, bits, false, sum);
            }
            (_, Some((inst, &[a, b]))) if inst.adds() && self.splits(inst, bits, sum) => {
                sum.ascending &= inst.no_wrap || inst.disjoint;
                self.gather(a, bits, false, sum);
                self.gather(b, bits, false, sum);
            }
            (_, Some((inst, &[narrow])))
                if inst.op == Op::Resize && inst.arg_bits == 8 && bits == 16 =>
            {
                let (whole, before) = (self.term(value, bits), sum.terms.len());
                self.gather(narrow, 8, false, sum);
                if let [only] = &mut sum.terms[before..]
                    && only.value == narrow
                {
                    only.range = only.range.overlap(whole.range).unwrap_or(only.range);
                }
            }
            _ => sum.terms.push(self.term(value, bits)),
        }
    }

    /// Whether an ordinary addition is better seen as two terms.
    fn splits(&self, inst: &Inst, bits: u32, sum: &Sum) -> bool {
        let constant = inst.args.iter().any(|arg| arg.address().is_some());
        if bits == 16 {
            constant || sum.base.sym.is_none() || inst.disjoint
        } else {
            constant && (inst.no_wrap || inst.disjoint) && sum.base.sym.is_some()
        }
    }

    fn total(&mut self, start: Bytes, terms: &[Term]) -> Bytes {
        if terms.is_empty() {
            return start;
        }
        // What a hot loop does not change is added up first, so that it can be done before the loop.
        let innermost = self
            .loops
            .iter()
            .rfind(|l| self.is_hot() && l.blocks.contains(&self.from));
        let (steady, changing): (Vec<Term>, Vec<Term>) = terms
            .iter()
            .partition(|term| innermost.is_some_and(|l| self.source.is_steady(term.value, l)));
        if !steady.is_empty() && !changing.is_empty() {
            let start = self.total(start, &steady);
            return self.total(start, &changing);
        }
        let mut sum = vec![Byte::ZERO; start.len()];
        for term in terms {
            let bytes = super::zero_extend(&self.bytes(term.value, term.bits), start.len());
            sum = self.chain(ByteOp::Add, &sum, &bytes);
        }
        self.chain(ByteOp::Add, &sum, &start)
    }

    /// A constant base with an index that is the low byte of the sum, if that can reach every address.
    fn table_place(&mut self, sum: &Sum, count: usize) -> Option<Place> {
        let mut range = sum
            .terms
            .iter()
            .fold(Interval::exactly(0), |range, term| range.plus(term.range));
        if let Some(size) = sum
            .base
            .sym
            .filter(|_| sum.in_bounds)
            .and_then(|sym| self.symbols[sym].size())
        {
            let offset = i128::from(sum.base.offset.cast_signed());
            let inside = Interval {
                lo: if sum.ascending { 0 } else { -offset },
                hi: size as i128 - count as i128 - offset,
            };
            if inside.span() >= 0 && range.span() > 255 {
                range = range.meet(inside, 16);
            }
        }
        let range = range.wrapped(16);
        let bias = if range.lo >> 8 == range.hi >> 8 {
            range.lo & !0xFF
        } else {
            range.lo
        };
        (range.span() <= 255).then(|| Place {
            base: Ok(sum.base.plus(bias as u16)),
            index: self.total(vec![Byte::Imm(-bias as u8)], &sum.terms)[0],
            reach: (range.hi - bias) as u8,
        })
    }

    /// The value of a pointer, with all its constant parts added at once.
    pub(super) fn pointer(&mut self, address: Value) -> Bytes {
        let sum = self.sum(address);
        self.total(sum.base.bytes().to_vec(), &sum.terms)
    }

    /// Takes `row + column` apart, so that the column can be an index and the row stay put.
    fn split_off_index(&self, sum: &mut Sum) {
        let def = sum
            .terms
            .last()
            .and_then(|term| self.source.def(term.value));
        if let Some(inst) = def.filter(|inst| inst.adds() && inst.bits == 16) {
            let mut parts = [0, 1].map(|i| self.term(inst.args[i], 16));
            let is_byte = |term: &Term| term.range.lo >= 0 && term.range.hi < 256;
            parts.sort_by_key(is_byte);
            if is_byte(&parts[1]) {
                sum.terms.pop();
                sum.terms.extend(parts);
            }
        }
    }

    /// Addresses `count` bytes, at most 256.
    pub(super) fn place(&mut self, address: Value, count: usize) -> Place {
        let mut sum = self.sum(address);
        if let Some(place) = self.table_place(&sum, count) {
            return place;
        }
        let (room, offset) = (256 - count as i128, sum.offset());
        // Accesses that lie close together share one pointer, to the first of them.
        let group = self.neighbours.get(&sum.key()).and_then(|offsets| {
            let (first, last) = (*offsets.first()?, *offsets.last()?);
            (first <= offset && offset - first <= room && last - first < 256)
                .then_some((first, offsets.len().max(count)))
        });
        let (first, bytes) = group.unwrap_or((offset, count));
        let plain = sum.base.sym.is_none() && (0..=room).contains(&offset);
        let mut beyond = if plain { offset } else { offset - first };
        if self.is_hot() {
            self.split_off_index(&mut sum);
        }
        let small = |term: &Term| term.range.lo >= 0 && term.range.hi <= room;
        let few = bytes <= count.max(2)
            || (count == 1 || self.is_lavish() && count == 2) && sum.base.sym.is_none();
        let mut index = Byte::ZERO;
        if let Some(i) = sum.terms.iter().rposition(small).filter(|_| few) {
            let term = sum.terms.remove(i);
            index = self.bytes(term.value, term.bits)[0];
            if beyond + term.range.hi > room {
                beyond = 0;
            }
        } else if (bytes == 1
            || count == 1
                && !plain
                && (!self.source.tempo.is_fast() || self.is_lavish() && bytes == 2))
            && (!plain || sum.terms.len() > 1)
            && self.uses_of(address) <= 3
            && let Some(last) = sum.terms.pop()
        {
            // The index register adds the low bytes, with their carry.
            let (base, last) = (
                self.total(sum.base.bytes().to_vec(), &sum.terms),
                self.total(vec![Byte::ZERO; 2], &[last]),
            );
            let page = self.chain(ByteOp::Add, &last[1..], &base[1..])[0];
            return Place {
                base: Err(vec![base[0], page]),
                index: last[0],
                reach: 255,
            };
        }
        let base = sum.base.plus((beyond as u16).wrapping_neg());
        Place {
            base: Err(self.total(base.bytes().to_vec(), &sum.terms)),
            index: self.chain(ByteOp::Add, &[index], &[Byte::Imm(beyond as u8)])[0],
            reach: 255,
        }
    }

    /// The memory operand for byte `offset` of a place.
    fn access(&mut self, place: &Place, offset: usize, volatile: bool) -> (Mem, Bytes) {
        let mem = Mem {
            base: None,
            reach: place.reach,
            volatile,
        };
        match &place.base {
            Ok(address) => (
                Mem {
                    base: Some(Loc::Fixed(address.plus(offset as u16))),
                    ..mem
                },
                vec![place.index],
            ),
            Err(pointer) => (
                mem,
                [
                    &self.chain(ByteOp::Add, &[place.index], &[Byte::Imm(offset as u8)])[..],
                    pointer,
                ]
                .concat(),
            ),
        }
    }

    pub(super) fn read(&mut self, place: &Place, offset: usize, volatile: bool) -> Byte {
        let (mem, args) = self.access(place, offset, volatile);
        self.op(ByteOp::Load(mem), &args)
    }

    pub(super) fn write(&mut self, place: &Place, offset: usize, byte: Byte, volatile: bool) {
        let (mem, mut args) = self.access(place, offset, volatile);
        args.push(byte);
        self.out.push(self.block, ByteOp::Store(mem), args, 0);
    }

    pub(super) fn load(&mut self, address: Value, count: usize, volatile: bool) -> Bytes {
        let place = self.place(address, count);
        (0..count)
            .map(|offset| self.read(&place, offset, volatile))
            .collect()
    }

    pub(super) fn store(&mut self, address: Value, bytes: &[Byte], volatile: bool) {
        let place = self.place(address, bytes.len());
        bytes
            .iter()
            .enumerate()
            .for_each(|(offset, &byte)| self.write(&place, offset, byte, volatile));
    }
}
