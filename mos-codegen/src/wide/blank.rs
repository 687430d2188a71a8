//! Turns large locals of `main` that start as zeros into statics, which start-up clears anyway.
//!
//! Needs: `main` to be called once.

use super::{Function, Inst, Module, Op, Value, simplify};
use crate::bits::BitSet;
use crate::calls::CallGraph;
use crate::symbol::{Byte, Kind, Sym};
use std::collections::BTreeSet;

/// Locals up to `small` bytes are left alone, for zero page.
pub fn run(module: &mut Module, calls: &CallGraph, main: Sym, small: u16) {
    let names = |(&sym, function): (&Sym, &Function)| {
        function
            .named()
            .map(|named| (sym, named))
            .collect::<Vec<_>>()
    };
    let others = module.functions.iter().filter(|(sym, _)| **sym != main);
    let mut shared: BTreeSet<_> = others.flat_map(names).collect();
    let (Some(main), symbols) = (module.functions.get_mut(&main), &mut module.symbols) else {
        return;
    };
    shared.retain(|(_, named)| main.locals.contains(named));
    let is_large = |&local: &Sym| matches!(symbols[local].kind, Kind::Local { size, align: 1 } if size > small);
    let large: Vec<_> = main.locals.iter().copied().filter(is_large).collect();
    let graph = main.graph();
    let mut written = vec![BitSet::default(); main.blocks.len()];
    let (mut idle, mut changed) = (Vec::new(), true);
    while std::mem::take(&mut changed) {
        idle.clear();
        for &block in &graph.order {
            let mut now = written[block].clone();
            for &reg in &main.blocks[block].insts {
                let inst = &main.insts[reg];
                if let Op::Call { .. } = inst.op {
                    // A callee may know the address without being given it.
                    let runs = |user: Sym| {
                        inst.callee()
                            .is_none_or(|callee| calls.leads_to(callee, user))
                    };
                    now.extend(
                        shared
                            .iter()
                            .filter(|pair| runs(pair.0))
                            .map(|pair| usize::from(pair.1.0)),
                    );
                }
                let cleared = step(main, inst, &large, &mut now);
                idle.extend(cleared.map(|local| (block, reg, local)));
            }
            for &next in &graph.succs[block] {
                changed |= written[next].union(&now);
            }
        }
    }
    for &(block, reg, local) in &idle {
        main.blocks[block].insts.retain(|&other| other != reg);
        main.locals.retain(|&other| other != local);
        symbols[local].kind = Kind::Data {
            bytes: vec![Byte::ZERO; symbols[local].size().unwrap_or(0)],
            constant: false,
            align: 1,
        };
    }
    simplify::fold(main);
    while !idle.is_empty() && main.graph().loops().iter().any(|l| main.skip_if_idle(l)) {
        main.prune();
        simplify::fold(main);
    }
}

/// Notes the locals that `inst` may write to, unless it only writes zeros over zeros in the one returned.
fn step(function: &Function, inst: &Inst, large: &[Sym], written: &mut BitSet) -> Option<Sym> {
    use Value::Int;
    let blank = |pointer| {
        let object = function.object(pointer)?;
        (large.contains(&object) && !written.contains(object.0.into())).then_some(object)
    };
    let name = if let Op::Intrinsic(name) = &inst.op {
        name
    } else {
        ""
    };
    let (cleared, exposed) = match (&inst.op, name, &inst.args[..]) {
        (Op::Store { volatile: false }, _, &[to, Int(0)])
        | (_, "memset", &[to, Int(0), _, Int(0)]) => (blank(to), &inst.args[..]),
        (_, "memcpy", &[to, from, _, Int(0)]) => (blank(from).and(blank(to)), &inst.args[..1]),
        (Op::Add | Op::Load { .. }, _, args) => (None, &args[1..]),
        (_, _, args) => (None, args),
    };
    if cleared.is_none() {
        let objects = exposed.iter().filter_map(|&arg| function.object(arg));
        written.extend(objects.map(|object| usize::from(object.0)));
    }
    cleared
}
