//! Loads on each side of a choice, where LLVM chooses an address and loads once.
//!
//! A chosen address hides which field is read, and needs a pointer in zero page.

use super::{Exit, Function, Inst, Op, Value, byte_count, simplify};
use std::collections::BTreeSet;

/// The most bytes that all the sides may load together.
const MOST_BYTES: usize = 12;

/// Returns whether any load moved.
pub fn run(function: &mut Function) -> bool {
    let mut changed = false;
    for reg in function.placed_regs().collect::<Vec<_>>() {
        if let Some(loads) = only_loads(function, reg) {
            if function.insts[reg].op == Op::Select {
                branch_instead(function, reg);
            }
            load_on_each_side(function, reg, &loads);
            simplify::fold(function);
            changed = true;
        }
    }
    changed
}

/// If a choice of fields is only loaded from, and at once: those loads, each with its offset.
fn only_loads(function: &Function, choice: usize) -> Option<Vec<(usize, u128)>> {
    let (inst, pointer) = (&function.insts[choice], Value::Reg(choice));
    let sides = match inst.op {
        Op::Phi(_) => &inst.args[..],
        Op::Select => &inst.args[1..],
        _ => return None,
    };
    if !sides.iter().all(|&side| function.object(side).is_some()) {
        return None;
    }
    let (own, uses) = (
        &function.blocks[function.block_of(choice)?].insts,
        function.use_counts(),
    );
    let later = own.iter().skip_while(|&&reg| reg != choice);
    let quiet = later.take_while(|&&reg| !simplify::has_effect(&function.insts[reg]));
    let offset = |address: Value| match (address, function.def(address)?) {
        _ if address == pointer => Some(0),
        (Value::Reg(reg), sum) if sum.in_bounds && sum.args[0] == pointer && uses[reg] == 1 => {
            Some(
                sum.args[1]
                    .address()
                    .filter(|n| n.sym.is_none())?
                    .offset
                    .into(),
            )
        }
        _ => None,
    };
    let loads = quiet.filter(|&&reg| matches!(function.insts[reg].op, Op::Load { .. }));
    let loads: Vec<_> = loads
        .filter_map(|&reg| Some((reg, offset(function.insts[reg].args[0])?)))
        .collect();
    let bytes: usize = loads
        .iter()
        .map(|load| byte_count(function.insts[load.0].bits))
        .sum();
    (loads.len() == uses[choice] as usize && (1..=MOST_BYTES).contains(&(bytes * sides.len())))
        .then_some(loads)
}

/// Turns a `select` into a phi.
fn branch_instead(function: &mut Function, select: usize) -> Option<()> {
    let (block, args) = (
        function.block_of(select)?,
        function.insts[select].args.clone(),
    );
    let at = function.blocks[block]
        .insts
        .iter()
        .position(|&reg| reg == select)?;
    let rest = function.split_block(block, at);
    let (yes, no) = (function.split_edge(block, rest), function.blocks.len());
    function.blocks.push(function.blocks[yes].clone());
    function.blocks[block].exit = Exit::Branch(args[0], yes, no);
    function.insts[select].set_inputs(vec![(yes, args[1]), (no, args[2])]);
    Some(())
}

fn load_on_each_side(function: &mut Function, phi: usize, loads: &[(usize, u128)]) -> Option<()> {
    let join = function.block_of(phi)?;
    let preds = BTreeSet::from_iter(
        function.insts[phi]
            .inputs()
            .into_iter()
            .map(|input| input.0),
    );
    for from in preds {
        function.split_edge(from, join);
    }
    for &(load, offset) in loads {
        let mut inputs = function.insts[phi].inputs();
        for (from, value) in &mut inputs {
            let sum = Inst::new(Op::Add, vec![*value, Value::Int(offset)], 16);
            let args = vec![function.append(
                *from,
                Inst {
                    in_bounds: true,
                    no_wrap: offset < 0x8000,
                    ..sum
                },
            )];
            *value = function.append(
                *from,
                Inst {
                    args,
                    ..function.insts[load].clone()
                },
            );
        }
        function.insts[load].set_inputs(inputs);
    }
    function.put_phis_first(join);
    Some(())
}
