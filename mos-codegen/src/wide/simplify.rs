//! Spreads constants and intervals between functions, and folds what that exposes.
//!
//! Leaves: a parameter that is always the same address, such as `&mut self` of a static, replaced by it.

use super::interval::{Interval, MAX_BITS};
use super::ranges::Ranges;
use super::{
    Exit, Function, Inst, Module, Op, Value, arguments, byte_count, choices, conditions,
    equalities, folds, followers, halving, inclusive, loops, mask, offsets, quotients, returns,
    thread, turns, twins,
};
use crate::bits::BitSet;
use crate::calls::CallGraph;
use crate::symbol::Sym;
use std::collections::BTreeMap;

/// How many instructions deep a packed struct is taken apart.
const FIELD_DEPTH: u32 = 10;

/// What all calls pass for one parameter.
#[derive(Clone, Copy)]
struct Passed {
    constant: Option<Value>,
    range: Interval,
}

/// Returns the interval of each function's result.
pub fn run(
    module: &mut Module,
    calls: &CallGraph,
    mut results: BTreeMap<Sym, Interval>,
) -> BTreeMap<Sym, Interval> {
    let rounds = if results.is_empty() { 2 } else { 1 };
    for _ in 0..rounds {
        let mut passed: BTreeMap<Sym, Vec<Passed>> = BTreeMap::new();
        returns::bound_fields(module);
        for sym in calls.bottom_up.iter().rev() {
            let Some(function) = module.functions.get_mut(sym) else {
                continue;
            };
            if let Some(params) = passed.get(sym).filter(|_| !calls.open.contains(sym)) {
                adopt(function, params);
            }
            loops::normalise(function);
            fold(function);
            folds::run(function);
            followers::run(function);
            if function.tempo.has_room() {
                choices::run(function);
                equalities::load_short_runs(function);
            }
            twins::run(function);
            inclusive::run(function, &results);
            fold(function);
            offsets::run(function, &results, &module.symbols);
            fold(function);
            turns::merge_counters(function);
            halving::run(function, &results);
            turns::bound_variables(function, &results);
            quotients::cancel(function, &results);
            thread::run(function, &results);
            conditions::decide(function, &results);
            note_arguments(function, &results, &mut passed);
        }
        for sym in &calls.bottom_up {
            if let Some(function) = module.functions.get_mut(sym) {
                function.result_fields = returns::field_ranges(function, &results);
                results.extend(result_range(function, &results).map(|range| (*sym, range)));
            }
        }
    }
    arguments::drop_unused(module, calls);
    returns::drop_unused(module, calls);
    results
}

fn adopt(function: &mut Function, params: &[Passed]) {
    for (inst, passed) in function.insts[..function.params].iter_mut().zip(params) {
        inst.range = Some(
            inst.range
                .map_or(passed.range, |range| range.meet(passed.range, inst.bits)),
        );
    }
    function.for_each_operand(|value| {
        if let Value::Reg(reg) = *value {
            *value = params
                .get(reg)
                .and_then(|passed| passed.constant)
                .unwrap_or(*value);
        }
    });
}

fn note_arguments(
    function: &Function,
    results: &BTreeMap<Sym, Interval>,
    passed: &mut BTreeMap<Sym, Vec<Passed>>,
) {
    let ranges = std::cell::LazyCell::new(|| Ranges::new(function, results));
    for (block, inst) in function.placed() {
        let Op::Call { widths, .. } = &inst.op else {
            continue;
        };
        let Some(callee) = inst.args[0].address().and_then(|address| address.sym) else {
            continue;
        };
        let here = inst.args[1..]
            .iter()
            .zip(widths)
            .map(|(&arg, &bits)| Passed {
                constant: function.def(arg).is_none().then_some(arg),
                range: ranges.at(arg, bits, block).unwrap_or(Interval::full(bits)),
            });
        let all = passed
            .entry(callee)
            .or_insert_with(|| here.clone().collect());
        for ((all, here), &bits) in all.iter_mut().zip(here).zip(widths) {
            all.constant = all.constant.filter(|_| all.constant == here.constant);
            all.range = all.range.union(here.range, bits);
        }
    }
}

fn result_range(function: &Function, results: &BTreeMap<Sym, Interval>) -> Option<Interval> {
    let bits = Some(function.result_bits).filter(|bits| (1..=MAX_BITS).contains(bits))?;
    let ranges = Ranges::new(function, results);
    let returned =
        ranges
            .graph
            .order
            .iter()
            .filter_map(|&block| match function.blocks[block].exit {
                Exit::Return(Some(value)) => ranges.at(value, bits, block),
                _ => None,
            });
    returned.reduce(|a, b| a.union(b, bits))
}

/// Replaces instructions that are copies or constants.
pub fn fold(function: &mut Function) {
    let mut replaced = vec![None; function.insts.len()];
    let resolve = |replaced: &[Option<Value>], value: &mut Value| {
        while let Value::Reg(reg) = *value
            && let Some(new) = replaced[reg]
        {
            *value = new;
        }
    };
    for block in function.graph().order {
        for reg in std::mem::take(&mut function.blocks[block].insts) {
            function.insts[reg]
                .args
                .iter_mut()
                .for_each(|arg| resolve(&replaced, arg));
            if let Some(inst) = combined(function, reg) {
                function.insts[reg] = inst;
            }
            replaced[reg] = folded(function, reg);
            if replaced[reg].is_none() {
                function.blocks[block].insts.push(reg);
            }
        }
    }
    function.for_each_operand(|value| resolve(&replaced, value));
    remove_dead(function);
}

pub fn has_effect(inst: &Inst) -> bool {
    matches!(
        inst.op,
        Op::Load { volatile: true }
            | Op::Store { .. }
            | Op::Call { .. }
            | Op::Intrinsic(_)
            | Op::Barrier
    )
}

/// Removes the computations on which no effect and no exit depends.
fn remove_dead(function: &mut Function) {
    let has_effect = |&reg: &usize| has_effect(&function.insts[reg]);
    let mut work = Vec::new();
    for block in &function.blocks {
        work.extend(
            block
                .insts
                .iter()
                .copied()
                .filter(has_effect)
                .map(Value::Reg),
        );
        work.extend(block.exit.value());
    }
    let mut live = BitSet::default();
    while let Some(value) = work.pop() {
        if let Value::Reg(reg) = value
            && live.insert(reg)
        {
            work.extend(&function.insts[reg].args);
        }
    }
    for block in &mut function.blocks {
        block.insts.retain(|&reg| live.contains(reg));
    }
}

/// One instruction that does the work of `inst` and of those that feed it.
fn combined(function: &Function, reg: usize) -> Option<Inst> {
    let inst = &function.insts[reg];
    let &[a, b] = &inst.args[..] else { return None };
    if let (
        Op::Add,
        Value::Int(n),
        Some(
            inner @ Inst {
                op: Op::Add,
                in_bounds: true,
                ..
            },
        ),
    ) = (&inst.op, b, function.def(a))
        && inst.in_bounds
    {
        let args = match inner.args[..] {
            [Value::Addr(base), index] => vec![Value::Addr(base.plus(n as u16)), index],
            [base, Value::Int(m)] => vec![base, Value::Int((m + n) & 0xFFFF)],
            _ => return None,
        };
        return Some(Inst {
            args,
            no_wrap: inst.no_wrap && inner.no_wrap,
            ..inst.clone()
        });
    }
    [(a, b), (b, a)]
        .into_iter()
        .take(if inst.op == Op::Add { 2 } else { 1 })
        .find_map(|(whole, product)| remainder(function, reg, whole, product))
}

/// LLVM spells `n % d` as `n - n / d * d` when it has the quotient, but one call gives us both.
fn remainder(function: &Function, reg: usize, whole: Value, product: Value) -> Option<Inst> {
    let inst = &function.insts[reg];
    let product = function.def(product).filter(|def| def.op == Op::Mul)?;
    let division = function.def(product.args[0])?;
    let Op::Div { signed } = division.op else {
        return None;
    };
    let factor = match (&inst.op, division.args[1]) {
        (Op::Sub, divisor) => divisor,
        (Op::Add, Value::Int(n)) => Value::Int(n.wrapping_neg() & mask(inst.bits)),
        _ => return None,
    };
    // Where only the low byte is used, LLVM has dropped the rest of the factor.
    let only_low_byte = || {
        let result = Value::Reg(reg);
        let mut users = function
            .insts
            .iter()
            .filter(|user| user.args.contains(&result));
        matches!(factor, Value::Int(n) if product.args[1] == Value::Int(n & 0xFF))
            && users.all(|user| user.op == Op::Resize && user.bits <= 8 && !user.no_wrap)
            && function
                .blocks
                .iter()
                .all(|block| block.exit.value() != Some(result))
    };
    (division.args[0] == whole && (product.args[1] == factor || only_low_byte()))
        .then(|| Inst::new(Op::Rem { signed }, division.args.clone(), inst.bits))
}

/// The value that was put in these bits of a number, as LLVM does to pass a small struct.
fn bit_field(
    function: &Function,
    whole: Value,
    start: u32,
    bits: u32,
    depth: u32,
) -> Option<Value> {
    let inst = function.def(whole).filter(|_| depth > 0)?;
    let within = |part, start| bit_field(function, part, start, bits, depth - 1);
    match (&inst.op, &inst.args[..]) {
        _ if start + bits > inst.bits => None,
        _ if start == 0 && bits == inst.bits => Some(whole),
        (Op::Resize, _) if start >= inst.arg_bits => Some(Value::Int(0)),
        (Op::Resize, &[part]) if !inst.no_wrap || inst.bits > inst.arg_bits => within(part, start),
        (Op::Shl, &[_, Value::Int(by @ ..128)]) if start + bits <= by as u32 => Some(Value::Int(0)),
        (Op::Shl, &[part, Value::Int(by @ ..128)]) => within(part, start.checked_sub(by as u32)?),
        (Op::Shr { .. }, &[part, Value::Int(by @ ..128)]) => within(part, start + by as u32),
        (Op::Or, &[a, b]) => match [within(a, start)?, within(b, start)?] {
            [Value::Int(0), only] | [only, Value::Int(0)] => Some(only),
            _ => None,
        },
        _ => None,
    }
}

fn folded(function: &Function, reg: usize) -> Option<Value> {
    use Value::{Addr, Int};
    let inst = &function.insts[reg];
    let minuend = |difference, part| {
        let frozen = function.def(difference).filter(|def| def.op == Op::Freeze);
        let def = function.def(frozen.map_or(difference, |def| def.args[0]));
        let def = def.filter(|def| def.op == Op::Sub && !inst.in_bounds)?;
        (def.args[1] == part).then_some(def.args[0])
    };
    match (&inst.op, &inst.args[..]) {
        (Op::Phi(_), args) => {
            let mut others = args.iter().copied().filter(|&arg| arg != Value::Reg(reg));
            others
                .next()
                .filter(|&first| others.all(|arg| arg == first))
        }
        (Op::Resize, &[value]) if inst.bits == inst.arg_bits => Some(value),
        (Op::Resize, &[Int(n)]) => Some(Int(n & mask(inst.bits))),
        (Op::Resize, &[whole]) if inst.bits < inst.arg_bits => {
            bit_field(function, whole, 0, inst.bits, FIELD_DEPTH)
        }
        (Op::Add | Op::Sub, &[value, Int(0)]) | (Op::Add, &[Int(0), value]) => Some(value),
        (Op::Add, &[a, b]) if let Some(whole) = minuend(a, b).or(minuend(b, a)) => Some(whole),
        (Op::Select, &[Int(0), _, value] | &[Int(1), value, _]) | (Op::Or, &[Int(0), value]) => {
            Some(value)
        }
        (Op::Select, &[_, yes, no]) if yes == no => Some(yes),
        (Op::Mul, &[Int(0), _] | &[_, Int(0)]) => Some(Int(0)),
        (Op::Mul, &[Int(1), value] | &[value, Int(1)]) => Some(value),
        (Op::Add, &[Int(a), Int(b)]) => Some(Int(a.wrapping_add(b) & mask(inst.bits))),
        (Op::Mul, &[Int(a), Int(b)]) => Some(Int(a.wrapping_mul(b) & mask(inst.bits))),
        (Op::Add, &[Addr(address), Int(n)]) if inst.bits == 16 => {
            Some(Addr(address.plus(n as u16)))
        }
        (Op::Sub, &[Addr(a), Addr(b)]) if inst.bits == 16 && a.sym == b.sym => {
            Some(Int(a.offset.wrapping_sub(b.offset).into()))
        }
        (Op::Extract(_), &[Value::Undef]) => Some(Value::Undef),
        (&Op::Extract(offset), &[Int(n)]) => {
            Some(Int(n.checked_shr(8 * offset as u32)? & mask(inst.bits)))
        }
        (&Op::Extract(offset), &[mut whole]) => loop {
            let def = function.def(whole)?;
            let Op::Insert(at) = def.op else { return None };
            if at == offset && def.arg_bits == inst.bits {
                return Some(def.args[1]);
            } else if at < offset + byte_count(inst.bits) && offset < at + byte_count(def.arg_bits)
            {
                return None;
            }
            whole = def.args[0];
        },
        _ => None,
    }
}
