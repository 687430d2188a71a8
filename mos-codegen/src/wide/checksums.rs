//! Replaces a loop that only shifts and flips bits, as that of a CRC does, by a look-up of each byte that goes in.
//!
//! The loop is run on unknown bits. Each byte that comes out is then an exclusive or of functions of single bytes.

use super::affine::{self, Bit, Number, ONE};
use super::interval::Interval;
use super::ranges::Ranges;
use super::{Exit, Function, Inst, Op, Value, byte_count, simplify};
use crate::graph::Loop;
use crate::symbol::{Sym, Symbols};
use crate::tables::{Table, Tables};
use std::collections::BTreeMap;

const WIDEST: u32 = 32;
const MOST_TURNS: usize = 32;
const MOST_BLOCKS: usize = 8;
/// About the cycles that a turn takes for each byte that it works on, and that a look-up takes.
const TURN: usize = 10;
const LOOK_UP: usize = 8;

type Values = BTreeMap<usize, Number>;

struct Runner<'a> {
    function: &'a Function,
    ranges: &'a Ranges<'a>,
    l: &'a Loop,
    /// The values from before the loop. Each has `WIDEST` of the unknown bits.
    inputs: Vec<usize>,
}

/// What the phis of the header hold when a loop leaves for `exit`.
struct Outcome {
    phis: Values,
    turns: usize,
    exit: usize,
}

impl Runner<'_> {
    fn number(&mut self, value: Value, bits: u32, values: &Values) -> Option<Number> {
        let reg = match value {
            _ if bits > WIDEST => return None,
            Value::Int(n) => return Some(affine::constant(n, bits)),
            Value::Reg(reg) if self.function.is_steady(value, self.l) => reg,
            Value::Reg(reg) => return values.get(&reg).cloned(),
            _ => return None,
        };
        if !self.inputs.contains(&reg) {
            self.inputs.push(reg);
        }
        let first = WIDEST * self.inputs.iter().position(|&input| input == reg)? as u32;
        let before = self.ranges.graph.idom[self.l.header];
        let most = self.ranges.at(value, bits, before)?.unsigned(bits).hi;
        let bit = |i: u32| Bit::from(most >> i != 0) << (first + i);
        (first + WIDEST <= ONE.ilog2() && bits.is_multiple_of(8))
            .then(|| (0..bits).map(bit).collect())
    }

    /// What the phis of `to` get on the way from `from`.
    fn arriving(&mut self, from: usize, to: usize, values: &Values) -> Option<Values> {
        let each = self.function.phis(to).into_iter().map(|phi| {
            let inst = &self.function.insts[phi];
            let input = inst.inputs().into_iter().find(|input| input.0 == from)?.1;
            Some((phi, self.number(input, inst.bits, values)?))
        });
        each.collect()
    }

    /// Runs a block. Returns its condition, and where it goes if that is set or not.
    fn block(&mut self, block: usize, values: &mut Values) -> Option<(Bit, usize, usize)> {
        for &reg in &self.function.blocks[block].insts {
            let inst = &self.function.insts[reg];
            if !matches!(inst.op, Op::Phi(_)) {
                let width = |arg| self.function.def(arg).map_or(inst.arg_bits, |def| def.bits);
                let widths: Vec<_> = inst.args.iter().copied().map(width).collect();
                let args = inst
                    .args
                    .iter()
                    .zip(widths)
                    .map(|(&arg, bits)| self.number(arg, bits, values));
                let args: Vec<_> = args
                    .collect::<Option<_>>()
                    .filter(|_| inst.bits <= WIDEST)?;
                values.insert(reg, affine::evaluate(inst, &args)?);
            }
        }
        match self.function.blocks[block].exit {
            Exit::Jump(to) => Some((ONE, to, to)),
            Exit::Branch(condition, yes, no) => {
                Some((self.number(condition, 1, values)?[0], yes, no))
            }
            _ => None,
        }
    }

    /// Follows every path back to the header, and returns what its phis get.
    fn rest_of_turn(&mut self, from: usize, to: usize, mut values: Values) -> Option<Values> {
        let phis = self
            .l
            .blocks
            .contains(&to)
            .then(|| self.arriving(from, to, &values))??;
        if to == self.l.header {
            return Some(phis);
        } else if self.ranges.graph.rank[to] <= self.ranges.graph.rank[from] {
            return None;
        }
        values.extend(phis);
        match self.block(to, &mut values)? {
            (ONE, next, _) | (0, _, next) => self.rest_of_turn(to, next, values),
            (condition, yes, no) => {
                let yes = self.rest_of_turn(to, yes, values.clone())?;
                let no = self.rest_of_turn(to, no, values)?;
                let merged = |(phi, yes): (usize, Number)| {
                    Some((phi, affine::choose(condition, &yes, &no[&phi])?))
                };
                yes.into_iter().map(merged).collect()
            }
        }
    }

    fn run(&mut self, entry: usize) -> Option<Outcome> {
        let header = self.l.header;
        let mut phis = self.arriving(entry, header, &Values::new())?;
        for turns in 0..=MOST_TURNS {
            let mut values = phis.clone();
            let ((ONE, next, _) | (0, _, next)) = self.block(header, &mut values)? else {
                return None;
            };
            if !self.l.blocks.contains(&next) {
                return Some(Outcome {
                    phis,
                    turns,
                    exit: next,
                });
            }
            phis = self.rest_of_turn(header, next, values)?;
        }
        None
    }
}

/// What one byte of an input adds to one byte of a result.
struct Share {
    input: usize,
    byte: usize,
    /// `None` if it is that byte itself.
    table: Option<Table>,
}

fn shares(result: &[Bit], inputs: &[usize]) -> Vec<Share> {
    let per_input = byte_count(WIDEST);
    let share = |i: usize| {
        let entry = |n: u8| {
            let parity = |bit: &Bit| ((bit >> (8 * i)) as u8 & n).count_ones() as u8 % 2;
            result
                .iter()
                .rev()
                .fold(0, |byte, bit| 2 * byte + parity(bit))
        };
        let table: Table = (0..=255).map(entry).collect();
        table.iter().any(|&entry| entry != 0).then(|| Share {
            input: inputs[i / per_input],
            byte: i % per_input,
            table: Some(table).filter(|table| !table.iter().copied().eq(0..=255)),
        })
    };
    (0..per_input * inputs.len()).filter_map(share).collect()
}

/// Returns whether a loop was replaced.
pub fn run(
    function: &mut Function,
    results: &BTreeMap<Sym, Interval>,
    tables: &mut Tables,
    symbols: &mut Symbols,
) -> bool {
    let loops = function.graph().loops();
    let mut short = loops.iter().filter(|l| l.blocks.len() <= MOST_BLOCKS);
    let old = function.clone();
    let ranges = std::cell::LazyCell::new(|| Ranges::new(&old, results));
    short.any(|l| {
        let mut insts = old.placed().filter(|(block, _)| l.blocks.contains(block));
        insts.all(|(_, inst)| !simplify::has_effect(inst) && !matches!(inst.op, Op::Load { .. }))
            && replace(function, &ranges, l, tables, symbols).is_some()
    })
}

fn replace(
    function: &mut Function,
    ranges: &Ranges,
    l: &Loop,
    tables: &mut Tables,
    symbols: &mut Symbols,
) -> Option<()> {
    let entry = function.counters(l).first()?.entry;
    let mut runner = Runner {
        function,
        ranges,
        l,
        inputs: Vec::new(),
    };
    let Outcome { phis, turns, exit } = runner.run(entry)?;
    let inputs = runner.inputs;

    // The header still runs once, so whatever it hands on follows from its phis.
    let mut left = function.clone();
    left.blocks[l.header].exit = Exit::Jump(exit);
    left.prune();
    let uses = left.use_counts();
    let results: Values = phis.into_iter().filter(|&(phi, _)| uses[phi] > 0).collect();
    if !results
        .values()
        .all(|number| number.len().is_multiple_of(8))
    {
        return None;
    }
    let bytes = || results.values().flat_map(|number| number.chunks(8));
    let all = bytes().flat_map(|byte| shares(byte, &inputs));
    let wanted: Vec<_> = all.filter_map(|share| share.table).collect();
    let worked_on = bytes().filter(|byte| affine::known(byte).is_none()).count();
    let saved = (TURN * turns * worked_on).checked_sub(LOOK_UP * wanted.len())?;
    let runs = function
        .tempo
        .runs(function.frequencies(&ranges.graph)[l.header])
        / (turns + 1) as f32;

    tables.grant([(wanted.clone(), runs * saved as f32)].into());
    if tables.cost(&wanted) > 0 {
        return None;
    }
    let before = left.split_edge(entry, l.header);
    for (phi, number) in results {
        let mut whole = Value::Undef;
        for (i, byte) in number.chunks(8).enumerate() {
            let ones: Number = byte.iter().map(|bit| bit & ONE).collect();
            let mut sum = Value::Int(affine::known(&ones)?);
            for share in shares(byte, &inputs) {
                let table = share
                    .table
                    .as_ref()
                    .map(|table| tables.symbol("mos_checksums", table, symbols));
                let part = look_up(&mut left, before, &share, table);
                sum = left.append(before, Inst::new(Op::Xor, vec![part, sum], 8));
            }
            let more = Inst::new(Op::Insert(i), vec![whole, sum], number.len() as u32);
            whole = left.append(
                before,
                Inst {
                    arg_bits: 8,
                    ..more
                },
            );
        }
        left.insts[phi].set_inputs(vec![(before, whole)]);
    }
    simplify::fold(&mut left);
    *function = left;
    Some(())
}

fn look_up(function: &mut Function, block: usize, share: &Share, table: Option<Sym>) -> Value {
    let arg_bits = function.insts[share.input].bits;
    let mut emit = |inst| function.append(block, inst);
    let byte = Inst::new(Op::Extract(share.byte), vec![Value::Reg(share.input)], 8);
    let byte = emit(Inst { arg_bits, ..byte });
    let Some(table) = table else { return byte };
    let index = emit(Inst {
        arg_bits: 8,
        ..Inst::new(Op::Resize, vec![byte], 16)
    });
    let address = emit(Inst {
        in_bounds: true,
        ..Inst::new(Op::Add, vec![Value::of(table), index], 16)
    });
    emit(Inst::load(address, 8))
}
