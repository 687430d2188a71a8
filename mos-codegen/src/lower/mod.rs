//! Translates the wide IR to the byte IR.
//!
//! A value whose width is not a whole number of bytes has its spare bits clear.

mod arithmetic;
mod blocks;
mod comparisons;
mod control;
mod division;
mod intrinsics;
mod loops;
mod memory;
mod tables;

use crate::byte::{self, Cond, Op as ByteOp, as_bytes};
use crate::graph::Loop;
use crate::llvm::value_bytes;
use crate::runtime::{DIRECT, Helper, Runtime};
use crate::symbol::{Byte, Sym, Symbols};
use crate::wide::interval::Interval;
use crate::wide::ranges::Ranges;
use crate::wide::{Function, Inst, Op, Value, byte_count, mask};
use std::collections::BTreeMap;

type Bytes = Vec<Byte>;

struct Lowering<'a> {
    source: &'a Function,
    ranges: Ranges<'a>,
    symbols: &'a mut Symbols,
    runtime: &'a mut Runtime,
    out: byte::Function,
    values: Vec<Bytes>,
    uses: Vec<u32>,
    frequencies: Vec<f32>,
    loops: Vec<Loop>,
    neighbours: memory::Neighbours,
    /// The block being read and the block being written.
    from: usize,
    block: usize,
    /// The condition, sides and join of the last `select`, which the next may share.
    last_select: Option<(Value, [usize; 3])>,
}

/// On failure, says what is not supported.
pub fn lower(
    source: &Function,
    results: &BTreeMap<Sym, Interval>,
    symbols: &mut Symbols,
    runtime: &mut Runtime,
) -> Result<byte::Function, String> {
    let uses = source.use_counts();
    let blocks = vec![byte::Block::default(); source.blocks.len()];
    let out = byte::Function {
        blocks,
        values: 0,
        results: byte_count(source.result_bits),
        tempo: source.tempo,
    };
    let values = source
        .insts
        .iter()
        .map(|inst| {
            if let Op::Bytes(bytes) = &inst.op {
                bytes.clone()
            } else {
                Vec::new()
            }
        })
        .collect();
    let mut lowering = Lowering {
        source,
        ranges: Ranges::new(source, results),
        symbols,
        runtime,
        out,
        values,
        uses,
        frequencies: source.frequencies(&source.graph()),
        loops: source.graph().loops(),
        neighbours: BTreeMap::new(),
        from: 0,
        block: 0,
        last_select: None,
    };
    lowering.find_neighbours();
    (0..source.params).for_each(|reg| lowering.parameter(reg));
    for block in lowering.ranges.graph.order.clone() {
        (lowering.from, lowering.block) = (block, block);
        for &reg in &source.blocks[block].insts {
            let inst = &source.insts[reg];
            if matches!(inst.op, Op::Phi(_)) || lowering.early_test(block) == Some(reg) {
                lowering.parameter(reg);
            } else {
                let bytes = lowering.instruction(Value::Reg(reg), inst)?;
                lowering.define(reg, bytes);
            }
        }
        lowering.exit();
    }
    Ok(lowering.out)
}

fn zero_extend(bytes: &[Byte], count: usize) -> Bytes {
    bytes
        .iter()
        .copied()
        .chain(std::iter::repeat(Byte::ZERO))
        .take(count)
        .collect()
}

impl Lowering<'_> {
    fn is_hot(&self) -> bool {
        self.source.tempo.is_hot(self.frequencies[self.from])
    }

    fn is_lavish(&self) -> bool {
        self.source.tempo.is_lavish(self.frequencies[self.from])
    }

    /// How often the present block is expected to run in all.
    fn runs(&self) -> f32 {
        self.source.tempo.runs(self.frequencies[self.from])
    }

    fn uses_of(&self, value: Value) -> u32 {
        if let Value::Reg(reg) = value {
            self.uses[reg]
        } else {
            0
        }
    }

    fn parameter(&mut self, reg: usize) {
        let params = self.out.fresh(byte_count(self.source.insts[reg].bits));
        self.out.blocks[self.block].params.extend(&params);
        self.define(reg, as_bytes(&params));
    }

    /// Records an instruction's result, with constants for the high bytes that its interval fixes.
    fn define(&mut self, reg: usize, mut bytes: Bytes) {
        bytes = zero_extend(&bytes, byte_count(self.source.insts[reg].bits));
        self.fix_known_bytes(Value::Reg(reg), self.source.insts[reg].bits, &mut bytes, 0);
        self.values[reg] = bytes;
    }

    fn fix_known_bytes(&self, value: Value, bits: u32, bytes: &mut [Byte], from: usize) {
        if let Some(range) = self.view(value, bits, false) {
            for (i, byte) in bytes
                .iter_mut()
                .enumerate()
                .skip(from)
                .filter(|(i, _)| range.lo >> (8 * i) == range.hi >> (8 * i))
            {
                *byte = Byte::Imm((range.lo >> (8 * i)) as u8);
            }
        }
    }

    /// True bounds of a value in the current block.
    fn view(&self, value: Value, bits: u32, signed: bool) -> Option<Interval> {
        self.ranges
            .at(value, bits, self.from)
            .map(|range| range.view(bits, signed))
    }

    fn bytes(&self, value: Value, bits: u32) -> Bytes {
        let Value::Reg(reg) = value else {
            return value_bytes(value, byte_count(bits));
        };
        let mut bytes = zero_extend(&self.values[reg], byte_count(bits));
        self.fix_known_bytes(value, bits, &mut bytes, 1);
        bytes
    }

    /// How many bytes a value needs here, and whether they must then be read as signed.
    fn extent(&self, value: Value, bits: u32, signed: bool) -> (usize, bool) {
        let Some(range) = self.view(value, bits, signed) else {
            return (byte_count(bits), signed);
        };
        (range.bytes_needed(range.lo < 0), range.lo < 0)
    }

    /// Both operands, cut to the fewest bytes that hold them, and whether those are signed.
    fn narrowed(&mut self, a: Value, b: Value, bits: u32, signed: bool) -> (Bytes, Bytes, bool) {
        let both = self
            .view(a, bits, signed)
            .zip(self.view(b, bits, signed))
            .map(|(a, b)| a.hull(b));
        let signed = both.map_or(signed, |both| both.lo < 0);
        let count = both.map_or(byte_count(bits), |both| both.bytes_needed(signed));
        let [a, b] = [a, b].map(|value| self.extended(value, bits, signed, count));
        (a, b, signed)
    }

    fn extended(&mut self, value: Value, bits: u32, signed: bool, count: usize) -> Bytes {
        let bytes = self.bytes(value, bits);
        let negative = self.extent(value, bits, signed).1;
        self.extend(&bytes, bits, negative, count)
    }

    /// A number of `bits` bits as `count` bytes.
    fn extend(&mut self, bytes: &[Byte], bits: u32, signed: bool, count: usize) -> Bytes {
        let mut bytes = bytes[..byte_count(bits)].to_vec();
        if !signed {
            return zero_extend(&bytes, count);
        }
        let top = bytes.len() - 1;
        if !bits.is_multiple_of(8) {
            let sign = Byte::Imm(1 << (bits % 8 - 1));
            let flipped = self.op(ByteOp::Xor, &[bytes[top], sign]);
            bytes[top] = self.chain(ByteOp::Sub, &[flipped], &[sign])[0];
        }
        let fill = self.op(ByteOp::Sign, &[bytes[top]]);
        bytes.resize(count, fill);
        bytes
    }

    /// The low `bits` bits.
    fn truncate(&mut self, bytes: &[Byte], bits: u32) -> Bytes {
        let mut bytes = zero_extend(bytes, byte_count(bits));
        if let Some(top) = bytes.last_mut().filter(|_| !bits.is_multiple_of(8)) {
            *top = self.op(ByteOp::And, &[*top, Byte::Imm(mask(bits % 8) as u8)]);
        }
        bytes
    }

    fn op(&mut self, op: ByteOp, args: &[Byte]) -> Byte {
        self.out.push(self.block, op, args.to_vec(), 1)[0]
    }

    fn chain(&mut self, op: ByteOp, a: &[Byte], b: &[Byte]) -> Bytes {
        self.out.push(self.block, op, [a, b].concat(), a.len())
    }

    fn bitwise(&mut self, op: ByteOp, a: &[Byte], b: &[Byte]) -> Bytes {
        a.iter()
            .zip(b)
            .map(|(&x, &y)| self.op(op, &[x, y]))
            .collect()
    }

    fn test(&mut self, cond: Cond, a: &[Byte], b: &[Byte]) -> Byte {
        self.op(ByteOp::Test(cond), &[a, b].concat())
    }

    fn call_helper(&mut self, helper: Helper, args: Bytes) -> Bytes {
        let op = ByteOp::Call {
            callee: self.runtime.symbol(helper, self.symbols),
            pure: helper.is_pure(),
        };
        self.out.push(self.block, op, args, helper.results())
    }

    fn instruction(&mut self, result: Value, inst: &Inst) -> Result<Bytes, String> {
        let (bits, count) = (inst.bits, byte_count(inst.bits));
        let arg = |this: &Self, i: usize| this.bytes(inst.args[i], inst.arg_bits);
        let bytes = match &inst.op {
            Op::Add
                if inst.in_bounds
                    && self
                        .source
                        .def(inst.args[0])
                        .is_some_and(|def| def.in_bounds)
                    && self.uses_of(inst.args[0]) == 1 =>
            {
                self.pointer(result)
            }
            Op::Add | Op::Sub => self.chain(
                if inst.op == Op::Add {
                    ByteOp::Add
                } else {
                    ByteOp::Sub
                },
                &arg(self, 0),
                &arg(self, 1),
            ),
            Op::And | Op::Or if self.joins_tests(result, inst) => return Ok(self.either_test(inst)),
            Op::And => return Ok(self.bitwise(ByteOp::And, &arg(self, 0), &arg(self, 1))),
            Op::Or => return Ok(self.bitwise(ByteOp::Or, &arg(self, 0), &arg(self, 1))),
            Op::Xor => return Ok(self.bitwise(ByteOp::Xor, &arg(self, 0), &arg(self, 1))),
            Op::Mul => self.product(result, inst),
            Op::Div { signed } | Op::Rem { signed } => self.divide(inst, *signed),
            Op::Shl => self.shift(result, inst, false),
            Op::Shr { signed } => self.shift(result, inst, *signed),
            Op::Cmp(pred) => {
                return Ok(vec![self.compare(
                    *pred,
                    inst.args[0],
                    inst.args[1],
                    inst.arg_bits,
                )]);
            }
            Op::Resize if inst.no_wrap || bits >= inst.arg_bits => return Ok(arg(self, 0)),
            Op::Resize | Op::Freeze => arg(self, 0)
                .into_iter()
                .map(|b| if b == Byte::Undef { Byte::ZERO } else { b })
                .collect(),
            Op::SignExtend => self.extended(inst.args[0], inst.arg_bits, true, count),
            Op::Select => return Ok(self.select(inst)),
            Op::Extract(offset) => return Ok(arg(self, 0)[*offset..][..count].to_vec()),
            Op::Insert(offset) => {
                let (mut whole, part) = (self.bytes(inst.args[0], bits), arg(self, 1));
                whole[*offset..][..part.len()].copy_from_slice(&part);
                whole
            }
            Op::Load { volatile } => return Ok(self.load(inst.args[0], count, *volatile)),
            Op::Store { volatile } => {
                self.store(inst.args[0], &arg(self, 1), *volatile);
                Vec::new()
            }
            Op::Call { signature, widths } => return Ok(self.call(inst, signature, widths)),
            Op::Intrinsic(name) => self.intrinsic(name, inst)?,
            Op::Barrier => self.out.push(self.block, ByteOp::Barrier, Vec::new(), 0),
            Op::Param | Op::Bytes(_) | Op::Phi(_) => {
                unreachable!("these are defined before their block is read")
            }
        };
        Ok(self.truncate(&bytes, bits))
    }

    fn call(&mut self, inst: &Inst, signature: &str, widths: &[u32]) -> Bytes {
        let mut args: Bytes = inst.args[1..]
            .iter()
            .zip(widths)
            .flat_map(|(&arg, &bits)| self.bytes(arg, bits))
            .collect();
        let direct = inst.args[0].address().and_then(|address| address.sym);
        let callee = match direct {
            Some(callee) if !signature.ends_with(DIRECT) => callee,
            Some(_) => (self.runtime).dispatcher(signature, args.len(), direct, self.symbols),
            None => {
                // The pointer follows the arguments, in zero page.
                args.resize(args.len().max(3), Byte::Undef);
                let dispatcher =
                    (self.runtime).dispatcher(signature, args.len(), None, self.symbols);
                args.extend(self.bytes(inst.args[0], 16));
                dispatcher
            }
        };
        self.out.push(
            self.block,
            ByteOp::Call {
                callee,
                pure: false,
            },
            args,
            byte_count(inst.bits),
        )
    }
}
