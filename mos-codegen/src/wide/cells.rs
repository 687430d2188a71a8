//! Keeps the wide numbers of a very long block in numbered cells, and works on them through shared routines.
//!
//! Moving 64 bits takes 48 bytes in line, and an unrolled hash does little else. A call that names cells takes 7 or 9.

use super::{Block, Exit, Function, Inst, Module, Op, Value, byte_count, simplify};
use crate::calls::CallGraph;
use crate::symbol::{Address, Byte, Kind, Sym, Symbols};
use crate::tempo::Tempo;
use std::collections::{BTreeMap, BTreeSet};

const WIDEST: u32 = 64;
const WIDTHS: [u32; 2] = [32, WIDEST];
/// A block with fewer operations of one width would not repay the routines.
const LEAST_OPERATIONS: usize = 128;
/// The cells lie in one plane for each byte, so that an index register reaches this many.
const CELLS: usize = 128;
/// A callee takes its wide arguments from cells if long blocks call it this often.
const LEAST_CALLS: usize = 4;

/// An operand of a routine.
#[derive(Clone, Copy, PartialEq)]
enum Operand {
    /// The cell whose number is in this parameter.
    Cell(usize),
    /// The address in this parameter.
    Address(usize),
    Fixed(Value),
}

/// The cells and routines for one width.
struct Bank {
    bits: u32,
    planes: Sym,
    /// The cells below this belong to functions that have been rewritten, and to parameters.
    taken: usize,
    /// The cell of each parameter that travels in one.
    params: BTreeMap<(Sym, usize), usize>,
    routines: Vec<(Op, Vec<Operand>, Sym)>,
}

pub fn run(module: &mut Module, calls: &CallGraph) {
    for bits in WIDTHS {
        let long = long_blocks(module, calls, bits);
        if long.is_empty() {
            continue;
        }
        let planes = Kind::Data {
            bytes: vec![Byte::Undef; CELLS * byte_count(bits)],
            constant: false,
            align: 1,
        };
        let mut bank = Bank {
            bits,
            planes: module.symbols.add("mos_cells", planes),
            taken: 0,
            params: BTreeMap::new(),
            routines: Vec::new(),
        };
        bank.take_params(module, calls, &long);
        for (&sym, function) in &mut module.functions {
            let first = bank.taken;
            for block in 0..function.blocks.len() {
                if long.contains(&(sym, block)) {
                    Rewriter::new(&mut bank, function, &mut module.symbols, block, first).run();
                } else {
                    bank.pass_in_line(function, block);
                }
            }
            simplify::fold(function);
        }
        for (op, operands, sym) in &bank.routines {
            module.functions.insert(*sym, bank.routine(op, operands));
        }
    }
}

/// Which arguments of an operation are numbers of this width, if a routine can do it.
fn wide_args(inst: &Inst, bits: u32) -> Option<std::ops::Range<usize>> {
    let by_constant = matches!(inst.args.last(), Some(Value::Int(_)));
    match &inst.op {
        Op::Store { volatile: false } if inst.arg_bits == bits => Some(1..2),
        _ if inst.bits != bits => None,
        Op::Load { volatile: false } => Some(0..0),
        Op::Add | Op::Sub | Op::And | Op::Or | Op::Xor => Some(0..2),
        Op::Shl | Op::Shr { .. } if by_constant => Some(0..1),
        Op::Intrinsic(name) if name.starts_with("fsh") && by_constant => Some(0..2),
        Op::Intrinsic(name) if name == "bswap" => Some(0..1),
        _ => None,
    }
}

fn is_in_cycle(calls: &CallGraph, sym: Sym) -> bool {
    calls.cycles.iter().any(|cycle| cycle.contains(&sym))
}

fn is_long(function: &Function, block: &Block, bits: u32) -> bool {
    let insts = block.insts.iter().map(|&reg| &function.insts[reg]);
    insts.filter_map(|inst| wide_args(inst, bits)).count() >= LEAST_OPERATIONS
}

/// Whether a function would use cells if it were compiled for size.
pub fn would_serve(function: &Function) -> bool {
    let mut blocks = function.blocks.iter();
    blocks.any(|block| is_long(function, block, WIDEST))
}

fn long_blocks(module: &Module, calls: &CallGraph, bits: u32) -> BTreeSet<(Sym, usize)> {
    let mut found = BTreeSet::new();
    for &sym in calls
        .bottom_up
        .iter()
        .filter(|&&sym| !is_in_cycle(calls, sym))
    {
        if let Some(function) = module
            .functions
            .get(&sym)
            .filter(|function| !function.tempo.is_fast())
        {
            let blocks = 0..function.blocks.len();
            found.extend(
                blocks
                    .filter(|&b| is_long(function, &function.blocks[b], bits))
                    .map(|b| (sym, b)),
            );
        }
    }
    found
}

fn number(cell: usize) -> Value {
    Value::Int(cell as u128)
}

impl Bank {
    fn plane(&self, function: &mut Function, block: usize, byte: usize, cell: Value) -> Value {
        let start = Address::of(self.planes).plus((byte * CELLS) as u16);
        let sum = Inst {
            in_bounds: true,
            no_wrap: true,
            ..Inst::new(Op::Add, vec![start.into(), cell], 16)
        };
        function.append(block, sum)
    }

    fn read(&self, function: &mut Function, block: usize, cell: Value) -> Value {
        (0..byte_count(self.bits)).fold(Value::Undef, |whole, byte| {
            let address = self.plane(function, block, byte, cell);
            let part = function.append(block, Inst::load(address, 8));
            let more = Inst {
                arg_bits: 8,
                ..Inst::new(Op::Insert(byte), vec![whole, part], self.bits)
            };
            function.append(block, more)
        })
    }

    fn write(&self, function: &mut Function, block: usize, cell: Value, value: Value) {
        for byte in 0..byte_count(self.bits) {
            let address = self.plane(function, block, byte, cell);
            let part = Inst {
                arg_bits: self.bits,
                ..Inst::new(Op::Extract(byte), vec![value], 8)
            };
            let part = function.append(block, part);
            function.append(block, Inst::store(address, part, 8));
        }
    }

    /// Makes the functions that long blocks often call read their wide parameters from cells.
    fn take_params(
        &mut self,
        module: &mut Module,
        calls: &CallGraph,
        long: &BTreeSet<(Sym, usize)>,
    ) {
        let mut counts: BTreeMap<Sym, usize> = BTreeMap::new();
        for (sym, block) in long {
            let function = &module.functions[sym];
            let insts = function.blocks[*block].insts.iter();
            for callee in insts.filter_map(|&reg| function.insts[reg].callee()) {
                *counts.entry(callee).or_default() += 1;
            }
        }
        counts.retain(|callee, count| *count >= LEAST_CALLS && !calls.open.contains(callee));
        for callee in counts.into_keys() {
            let Some(function) = module.functions.get_mut(&callee) else {
                continue;
            };
            let body = std::mem::take(&mut function.blocks[0].insts);
            let mut values = Vec::new();
            for param in 0..function.params {
                if function.insts[param].bits == self.bits && self.taken < CELLS / 2 {
                    values.push((param, self.read(function, 0, number(self.taken))));
                    self.params.insert((callee, param), self.taken);
                    self.taken += 1;
                }
            }
            function.blocks[0].insts.extend(body);
            for (param, value) in values {
                function.replace(param, value);
            }
        }
    }

    /// Takes from a call the arguments that travel in cells, and gives each with its cell.
    fn take_args(&self, call: &mut Inst) -> Vec<(usize, Value)> {
        let Some(callee) = call.callee() else {
            return Vec::new();
        };
        let own = self.params.range((callee, 0)..(callee, usize::MAX));
        let mut take = |param: usize| std::mem::replace(&mut call.args[1 + param], Value::Undef);
        let args = own.map(|(&(_, param), &cell)| (cell, take(param)));
        args.filter(|arg| arg.1 != Value::Undef).collect()
    }

    fn pass_in_line(&self, function: &mut Function, block: usize) {
        for reg in std::mem::take(&mut function.blocks[block].insts) {
            for (cell, value) in self.take_args(&mut function.insts[reg]) {
                self.write(function, block, number(cell), value);
            }
            function.blocks[block].insts.push(reg);
        }
    }

    /// Unless it is a store, its first parameter is the cell for the result.
    fn routine(&self, op: &Op, operands: &[Operand]) -> Function {
        let stores = matches!(op, Op::Store { .. });
        let mut widths = vec![8; usize::from(!stores)];
        for operand in operands {
            match *operand {
                Operand::Cell(param) if param == widths.len() => widths.push(8),
                Operand::Address(_) => widths.push(16),
                _ => {}
            }
        }
        let param = |&bits: &u32| Inst::new(Op::Param, Vec::new(), bits);
        let mut function = Function {
            insts: widths.iter().map(param).collect(),
            params: widths.len(),
            blocks: vec![Block {
                insts: Vec::new(),
                exit: Exit::Return(None),
            }],
            tempo: Tempo::Tiny,
            ..Function::default()
        };
        let cell = |function: &mut Function, param: usize| {
            let widened = Inst {
                arg_bits: 8,
                ..Inst::new(Op::Resize, vec![Value::Reg(param)], 16)
            };
            function.append(0, widened)
        };
        let mut read = BTreeMap::new();
        let args = operands.iter().map(|operand| match *operand {
            Operand::Cell(param) => *read.entry(param).or_insert_with(|| {
                let cell = cell(&mut function, param);
                self.read(&mut function, 0, cell)
            }),
            Operand::Address(param) => Value::Reg(param),
            Operand::Fixed(value) => value,
        });
        let inst = Inst {
            arg_bits: self.bits,
            ..Inst::new(
                op.clone(),
                args.collect(),
                if stores { 0 } else { self.bits },
            )
        };
        let result = function.append(0, inst);
        if !stores {
            let cell = cell(&mut function, 0);
            self.write(&mut function, 0, cell, result);
        }
        function
    }
}

/// Rewrites one long block.
struct Rewriter<'a> {
    bank: &'a mut Bank,
    function: &'a mut Function,
    symbols: &'a mut Symbols,
    block: usize,
    free: BTreeSet<usize>,
    held: BTreeMap<Value, usize>,
    /// For each value, how many operations have still to take it from a cell.
    wanted: BTreeMap<Value, u32>,
}

impl<'a> Rewriter<'a> {
    /// The function's own cells start at `first`.
    fn new(
        bank: &'a mut Bank,
        function: &'a mut Function,
        symbols: &'a mut Symbols,
        block: usize,
        first: usize,
    ) -> Self {
        let mut wanted = BTreeMap::new();
        for &reg in &function.blocks[block].insts {
            let mut inst = function.insts[reg].clone();
            let passed = bank.take_args(&mut inst).into_iter().map(|arg| arg.1);
            let operands = &inst.args[wide_args(&inst, bank.bits).unwrap_or(0..0)];
            for value in passed.chain(operands.iter().copied()) {
                *wanted.entry(value).or_default() += 1;
            }
        }
        Self {
            bank,
            function,
            symbols,
            block,
            free: (first..CELLS).collect(),
            held: BTreeMap::new(),
            wanted,
        }
    }

    fn run(mut self) {
        let uses = self.function.use_counts();
        for reg in std::mem::take(&mut self.function.blocks[self.block].insts) {
            for (cell, value) in self.bank.take_args(&mut self.function.insts[reg]) {
                self.copy(cell, value);
                self.release(value);
            }
            let inst = self.function.insts[reg].clone();
            let wide = wide_args(&inst, self.bank.bits);
            let operands = &inst.args[wide.clone().unwrap_or(0..0)];
            match wide.filter(|_| self.free.len() > operands.len()) {
                Some(wide) => self.call_for(reg, &inst, wide, uses[reg]),
                None => {
                    for (i, arg) in inst.args.iter().enumerate() {
                        if let Some(&cell) = self.held.get(arg).filter(|_| operands.contains(arg)) {
                            let value = self.bank.read(self.function, self.block, number(cell));
                            self.function.insts[reg].args[i] = value;
                        }
                    }
                    operands.iter().for_each(|&value| self.release(value));
                    self.function.blocks[self.block].insts.push(reg);
                }
            }
        }
    }

    fn take_cell(&mut self) -> usize {
        let cell = self.free.pop_first().expect("room was checked first");
        self.bank.taken = self.bank.taken.max(cell + 1);
        cell
    }

    fn release(&mut self, value: Value) {
        let left = self.wanted.entry(value).or_default();
        *left = left.saturating_sub(1);
        if *left == 0 {
            self.free.extend(self.held.remove(&value));
        }
    }

    fn call(&mut self, op: Op, operands: Vec<Operand>, args: Vec<(Value, u32)>) {
        let routines = &mut self.bank.routines;
        let known = routines
            .iter()
            .find(|known| known.0 == op && known.1 == operands);
        let routine = known.map(|known| known.2).unwrap_or_else(|| {
            let sym = self.symbols.add("mos_on_cells", Kind::Function);
            routines.push((op, operands, sym));
            sym
        });
        let (mut args, widths): (Vec<_>, _) = args.into_iter().unzip();
        args.insert(0, Value::of(routine));
        let signature = String::new();
        let call = Inst::new(Op::Call { signature, widths }, args, 0);
        self.function.append(self.block, call);
    }

    fn copy(&mut self, cell: usize, value: Value) {
        let to = (number(cell), 8);
        if let Some(&from) = self.held.get(&value) {
            self.call(
                Op::Resize,
                vec![Operand::Cell(1)],
                vec![to, (number(from), 8)],
            );
        } else if let Value::Int(n) = value {
            let constant = Kind::Data {
                bytes: Byte::split(n, byte_count(self.bank.bits)),
                constant: true,
                align: 1,
            };
            let name = format!("mos_constant_{}_{n}", self.bank.bits);
            let from = (Value::of(self.symbols.intern(&name, constant)), 16);
            self.call(
                Op::Load { volatile: false },
                vec![Operand::Address(1)],
                vec![to, from],
            );
        } else {
            self.bank.write(self.function, self.block, to.0, value);
        }
    }

    /// Replaces an operation by a call. Its result leaves its cell only if something else uses it.
    fn call_for(&mut self, reg: usize, inst: &Inst, wide: std::ops::Range<usize>, uses: u32) {
        let has_result = inst.bits > 0;
        let (mut operands, mut args) = (Vec::new(), vec![(Value::Undef, 8); has_result.into()]);
        for (i, &arg) in inst.args.iter().enumerate() {
            if wide.contains(&i) && !self.held.contains_key(&arg) {
                let cell = self.take_cell();
                self.copy(cell, arg);
                self.held.insert(arg, cell);
            }
            operands.push(match inst.op {
                _ if wide.contains(&i) && i > wide.start && arg == inst.args[i - 1] => {
                    operands[i - 1]
                }
                _ if wide.contains(&i) => {
                    args.push((number(self.held[&arg]), 8));
                    Operand::Cell(args.len() - 1)
                }
                Op::Load { .. } | Op::Store { .. } => {
                    args.push((arg, 16));
                    Operand::Address(args.len() - 1)
                }
                _ => Operand::Fixed(arg),
            });
        }
        inst.args[wide].iter().for_each(|&arg| self.release(arg));
        if !has_result {
            return self.call(inst.op.clone(), operands, args);
        }
        let (cell, result) = (self.take_cell(), Value::Reg(reg));
        args[0].0 = number(cell);
        self.call(inst.op.clone(), operands, args);
        let wanted = self.wanted.get(&result).copied().unwrap_or(0);
        if uses > wanted {
            let value = self.bank.read(self.function, self.block, number(cell));
            self.function.insts[reg] = Inst::new(Op::Freeze, vec![value], inst.bits);
            self.function.blocks[self.block].insts.push(reg);
        }
        self.held.insert(result, cell);
        if wanted == 0 {
            self.release(result);
        }
    }
}
