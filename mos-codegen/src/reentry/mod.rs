//! Lets the functions of a [`Cycle`] be entered again before they have returned.
//!
//! Frames are static, yet a function may call itself, and `core::fmt` and any trait object that holds
//! another come back to themselves through pointers. Only those functions pay: their locals move to a
//! stack in memory, and each call that stays in the cycle saves the slots that the caller still needs.
//!
//! Leaves: every such call going through a dispatcher, so that later passes see no cycle. One with a
//! fixed callee costs nothing, since its calls are written as calls of that function.

mod locals;
mod saves;

pub use locals::move_locals;

use crate::calls::{CallGraph, Cycle};
use crate::runtime::DIRECT;
use crate::symbol::Sym;
use crate::wide::{Inst, Module, Op, Value};
use std::collections::BTreeSet;

/// Gives the calls that may stay in a cycle signatures of their own, and returns those.
pub fn cut(module: &mut Module, calls: &mut CallGraph) -> BTreeSet<String> {
    let mut marked = BTreeSet::new();
    for &member in calls.open.difference(&calls.exposed) {
        drop_unused_params(module, member);
    }
    for (number, cycle) in calls.cycles.clone().iter().enumerate() {
        for member in cycle {
            let Some(function) = module.functions.get_mut(member) else {
                continue;
            };
            for reg in Vec::from_iter(function.placed_regs()) {
                marked.extend(mark(&mut function.insts[reg], number, cycle, calls));
            }
        }
    }
    marked
}

/// A member keeps the C convention, in which a parameter that is never read would still take a register.
fn drop_unused_params(module: &mut Module, member: Sym) {
    let Some(function) = module.functions.get_mut(&member) else {
        return;
    };
    let uses = function.use_counts();
    let unused: Vec<_> = (0..function.params).filter(|&i| uses[i] == 0).collect();
    for &i in &unused {
        function.insts[i] = Inst::new(Op::Param, Vec::new(), 0);
    }
    let insts = module
        .functions
        .values_mut()
        .flat_map(|function| &mut function.insts);
    for call in insts.filter(|inst| inst.callee() == Some(member)) {
        if let Op::Call { widths, .. } = &mut call.op {
            unused
                .iter()
                .for_each(|&i| (widths[i], call.args[1 + i]) = (0, Value::Undef));
        }
    }
}

/// The new signature names only those of the call's targets that lie outside the cycle.
fn mark(inst: &mut Inst, number: usize, cycle: &Cycle, calls: &mut CallGraph) -> Option<String> {
    let Op::Call { signature, widths } = &mut inst.op else {
        return None;
    };
    let callee = inst.args[0].address().and_then(|to| to.sym);
    let (inside, outside): (Vec<_>, Vec<_>) = calls
        .targets(signature, callee)
        .into_iter()
        .partition(|target| cycle.contains(target));
    inside.first()?;
    *signature += &format!(
        " as {widths:?} to {} in cycle {number}{}",
        inst.bits,
        callee.map_or(String::new(), |callee| format!(" of {}{DIRECT}", callee.0))
    );
    let named = calls.pointed_to.entry(signature.clone()).or_default();
    named.extend(outside);
    Some(signature.clone())
}
