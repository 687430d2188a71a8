//! Copies small functions: into hot callers, or once for each object that they are called on.
//!
//! LLVM inlines for size only. It knows neither what is hot nor what a constant address saves here.

use super::arguments::bounded_object;
use super::{Block, Exit, Function, Inst, Module, Op, Value, byte_count, simplify};
use crate::calls::CallGraph;
use crate::symbol::{Byte, Kind, Sym};
use std::collections::{BTreeMap, BTreeSet};

/// How much a program may grow for one callee, in units of about three bytes.
#[derive(Clone, Copy)]
struct Growth {
    inlining: usize,
    specialising: usize,
}

const SPARING: Growth = Growth {
    inlining: 16,
    specialising: 60,
};
/// For a program that is compiled for speed, until it has `LARGE_PROGRAM` units.
const GENEROUS: Growth = Growth {
    inlining: 250,
    specialising: 300,
};
pub const LARGE_PROGRAM: usize = 2500;
/// What a call and its return take.
const CALL_SIZE: usize = 2;
/// A local of up to this many bytes may become a static, so that copies of its function can share it.
const SHARED_LOCAL: u16 = 64;

#[derive(Clone, Copy)]
struct Site {
    caller: Sym,
    call: usize,
    hot: bool,
    repeats: bool,
}

/// The calls of each function that may be copied.
fn sites(module: &Module, calls: &CallGraph) -> BTreeMap<Sym, Vec<Site>> {
    let mut sites: BTreeMap<Sym, Vec<Site>> = BTreeMap::new();
    for &caller in &calls.bottom_up {
        let Some(function) = module.functions.get(&caller) else {
            continue;
        };
        let frequencies = function.frequencies(&function.graph());
        for (block, &frequency) in function.blocks.iter().zip(&frequencies) {
            for &call in &block.insts {
                let inst = &function.insts[call];
                if let Op::Call { .. } = inst.op
                    && let Some(callee) = inst.args[0].address().and_then(|to| to.sym)
                {
                    let hot = function.tempo.is_hot(frequency);
                    let repeats = function.tempo.runs(frequency) > 1.0;
                    let site = Site {
                        caller,
                        call,
                        hot,
                        repeats,
                    };
                    sites.entry(callee).or_default().push(site);
                }
            }
        }
    }
    sites.retain(|sym, _| {
        module
            .functions
            .get(sym)
            .is_some_and(|function| !function.cold)
            && module.symbols[*sym].section.is_none()
            && !calls.open.contains(sym)
    });
    sites
}

/// In units of about three bytes.
pub fn size_of(function: &Function, inst: &Inst) -> usize {
    match inst.op {
        Op::Resize | Op::Freeze | Op::Phi(_) | Op::Extract(_) | Op::Insert(_) => 0,
        Op::Add if inst.in_bounds => usize::from(function.def(inst.args[0]).is_some()),
        Op::Call { .. } | Op::Intrinsic(_) => 1 + inst.args.len(),
        Op::Mul | Op::Div { .. } | Op::Rem { .. } => 3 * byte_count(inst.bits),
        _ => byte_count(inst.bits.max(inst.arg_bits)),
    }
}

pub fn size_of_blocks(function: &Function, blocks: impl Iterator<Item = usize>) -> usize {
    let of_block = |block: usize| {
        let Block { insts, exit } = &function.blocks[block];
        let cases = match exit {
            Exit::Switch { cases, .. } => cases.len(),
            _ => 0,
        };
        let each = insts
            .iter()
            .map(|&reg| size_of(function, &function.insts[reg]));
        cases + each.sum::<usize>()
    };
    blocks.map(of_block).sum()
}

pub fn size(function: &Function) -> usize {
    size_of_blocks(function, 0..function.blocks.len())
}

pub fn is_generous(module: &Module, calls: &CallGraph, small: bool) -> bool {
    let functions = calls
        .bottom_up
        .iter()
        .filter_map(|sym| module.functions.get(sym));
    !small && functions.map(size).sum::<usize>() <= LARGE_PROGRAM
}

/// Prepares a function to be copied, and returns whether it can be.
///
/// Each copy gets locals of its own, so any that a callee names must become statics.
fn free_locals(module: &mut Module, sym: Sym, generous: bool) -> bool {
    let locals = module.functions[&sym].locals.clone();
    if locals.is_empty() || !generous {
        return locals.is_empty();
    }
    let others = module.functions.iter().filter(|(other, _)| **other != sym);
    let named = others.flat_map(|(_, function)| function.named());
    let shared: BTreeSet<_> = named.filter(|named| locals.contains(named)).collect();
    let is_small = |&local: &Sym| {
        matches!(
            module.symbols[local].kind,
            Kind::Local {
                size: ..=SHARED_LOCAL,
                align: 1
            }
        )
    };
    if !locals.iter().all(is_small) {
        return false;
    }
    for &local in &shared {
        let bytes = vec![Byte::Undef; module.symbols[local].size().unwrap_or(0)];
        module.symbols[local].kind = Kind::Data {
            bytes,
            constant: false,
            align: 1,
        };
    }
    module
        .function(sym)
        .locals
        .retain(|local| !shared.contains(local));
    true
}

fn copy_of(module: &mut Module, sym: Sym) -> Function {
    let mut copy = Function {
        ir_count: 0,
        ..module.functions[&sym].clone()
    };
    let fresh = |&local: &Sym| {
        (
            local,
            module
                .symbols
                .add("local", module.symbols[local].kind.clone()),
        )
    };
    let renamed: BTreeMap<_, _> = copy.locals.iter().map(fresh).collect();
    copy.locals = renamed.values().copied().collect();
    copy.for_each_operand(|value| {
        if let Value::Addr(address) = value {
            address.sym = address
                .sym
                .map(|sym| renamed.get(&sym).copied().unwrap_or(sym));
        }
    });
    copy
}

/// Sorts calls by the variables that they pass: by the very address if `exact`, else by the object.
fn group(module: &Module, sites: &[Site], exact: bool) -> Vec<Vec<Site>> {
    let mut groups: BTreeMap<Vec<_>, Vec<Site>> = BTreeMap::new();
    for &site in sites {
        let caller = &module.functions[&site.caller];
        let key = |&arg: &Value| {
            let object =
                bounded_object(caller, arg).filter(|&object| module.symbols[object].is_variable());
            object.map(|object| (object, arg.address().filter(|_| exact)))
        };
        let key = caller.insts[site.call].args.iter().map(key).collect();
        groups.entry(key).or_default().push(site);
    }
    groups.into_values().collect()
}

/// Gives each variable that a fast function is called on a copy of its own. Returns whether any was made.
pub fn specialise(module: &mut Module, calls: &CallGraph, small: bool) -> bool {
    let (mut sites, mut changed) = (sites(module, calls), false);
    let generous = is_generous(module, calls, small);
    let growth = if generous { GENEROUS } else { SPARING };
    // Callees go first, so that a caller's copies call what the original does.
    for &sym in &calls.bottom_up {
        let Some(sites) = sites.remove(&sym) else {
            continue;
        };
        let function = &module.functions[&sym];
        let mut frequencies = function.frequencies(&function.graph()).into_iter();
        // Even a cold call that takes an address keeps other passes from the variable.
        let room = match (
            frequencies.any(|frequency| function.tempo.is_hot(frequency)),
            generous,
        ) {
            (true, _) => growth.specialising,
            (false, true) => SPARING.specialising,
            (false, false) => continue,
        };
        let mut choices = [true, false]
            .into_iter()
            .map(|exact| group(module, &sites, exact));
        let chosen = choices.find(|groups| size(function) * (groups.len() - 1) <= room);
        let Some(groups) =
            chosen.filter(|groups| groups.len() > 1 && free_locals(module, sym, generous))
        else {
            continue;
        };
        for group in &groups[1..] {
            let name = module.symbols[sym].name.clone();
            let (copy, body) = (
                module.symbols.add(&name, Kind::Function),
                copy_of(module, sym),
            );
            module.functions.insert(copy, body);
            for site in group {
                module.function(site.caller).insts[site.call].args[0] = Value::of(copy);
            }
        }
        changed = true;
    }
    changed
}

/// Inlines hot calls of small functions, and all calls where that makes less code. Returns whether any was replaced.
pub fn run(module: &mut Module, calls: &CallGraph, small: bool) -> bool {
    let (mut sites, mut changed) = (sites(module, calls), false);
    let generous = is_generous(module, calls, small);
    let growth = if generous { GENEROUS } else { SPARING };
    for &sym in &calls.bottom_up {
        let Some(mut sites) = sites.remove(&sym) else {
            continue;
        };
        let callee = &module.functions[&sym];
        let (all, size) = (sites.len(), size(callee));
        let keeps_speed =
            |site: &Site| !callee.tempo.is_fast() || module.functions[&site.caller].tempo.is_fast();
        // An intrinsic may have no translation, and the error should name its own function.
        let is_plain =
            |(_, inst): (usize, &Inst)| !matches!(&inst.op, Op::Intrinsic(name) if name != "trap");
        let is_plain = callee.placed().all(is_plain);
        let shrinks = (all == 1 && size <= growth.inlining || size <= 1)
            && is_plain
            && sites.iter().all(keeps_speed);
        // The functions of a cycle have no static locals.
        let takes_locals = |site: &Site| {
            !calls
                .cycles
                .iter()
                .any(|cycle| cycle.contains(&site.caller))
        };
        sites.retain(|site| {
            (site.hot && (site.repeats || is_plain) || shrinks)
                && (callee.locals.is_empty() || takes_locals(site))
        });
        let count = sites.len();
        let freed = if count == all { size } else { 0 };
        if callee.never_inline
            || count == 0
            || count * size > growth.inlining + freed + count * CALL_SIZE
            || !free_locals(module, sym, generous)
        {
            continue;
        }
        for site in sites {
            let copy = copy_of(module, sym);
            splice(module.function(site.caller), site.call, &copy);
        }
        changed = true;
    }
    if changed {
        for function in module.functions.values_mut() {
            function.prune();
            simplify::fold(function);
        }
    }
    changed
}

/// Puts the body of `callee` in the place of a call, which becomes a phi of what it returns.
fn splice(caller: &mut Function, call: usize, callee: &Function) {
    let Some(block) = caller.block_of(call) else {
        return;
    };
    let (first_reg, rest) = (caller.insts.len(), caller.blocks.len());
    let args = caller.insts[call].args[1..].to_vec();
    caller.rename_source(block, rest);
    caller.locals.extend(&callee.locals);
    let own = &mut caller.blocks[block];
    let at = own.insts.iter().take_while(|&&reg| reg != call).count();
    let after = Block {
        insts: own.insts.split_off(at),
        exit: std::mem::replace(&mut own.exit, Exit::Jump(rest + 1)),
    };
    caller.blocks.push(after);

    let rename = |value: &mut Value| {
        if let Value::Reg(reg) = *value {
            let passed = args.get(reg).filter(|_| reg < callee.params);
            *value = passed.copied().unwrap_or(Value::Reg(first_reg + reg));
        }
    };
    for mut inst in callee.insts.iter().cloned() {
        inst.args.iter_mut().for_each(rename);
        if let Op::Phi(from) = &mut inst.op {
            from.iter_mut().for_each(|from| *from += rest + 1);
        }
        caller.insts.push(inst);
    }
    let rare = callee.rare.iter().map(|block| block + rest + 1);
    caller.rare.extend(rare);
    let mut returned = Vec::new();
    for mut block in callee.blocks.iter().cloned() {
        block.insts.iter_mut().for_each(|reg| *reg += first_reg);
        block.exit.value_mut().map(rename);
        let targets = block.exit.targets_mut().into_iter();
        targets.for_each(|to| *to += rest + 1);
        if let Exit::Return(value) = block.exit {
            returned.push((caller.blocks.len(), value.unwrap_or(Value::Undef)));
            block.exit = Exit::Jump(rest);
        }
        caller.blocks.push(block);
    }
    let result = &mut caller.insts[call];
    result.arg_bits = result.bits;
    result.set_inputs(returned);
}
