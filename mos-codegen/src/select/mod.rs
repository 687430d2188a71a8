//! Turns a function of the byte IR into 6502 code, choosing instructions and registers together.
//!
//! Needs: the summaries of all callees.

mod cursor;
mod flatten;
mod homes;
mod operands;
mod overflow;
mod plan;
mod search;
mod steps;

use crate::byte::{self, expand, schedule};
use crate::machine::{Carrier, Code, REGS, Reg, Target, c_carriers};
use crate::symbol::Byte;
use cursor::State;
use homes::Homes;
use plan::Planner;

/// Where a function that picks its own convention takes a byte of its arguments.
pub enum Arrival {
    Reg(Reg),
    Var(u32),
}

/// Chooses where the results travel. An `open` function keeps the C convention.
pub fn results(function: &mut byte::Function, open: bool, target: &Target) -> Vec<Carrier> {
    let returns_flag =
        |callee, i: usize| target.summaries[&callee].results.get(i) == Some(&Carrier::Carry);
    let flag = expand::flag_result(function, returns_flag).filter(|_| !open);
    let mut results = c_carriers(function.results - usize::from(flag.is_some()));
    if let Some(flag) = flag {
        results.insert(flag, Carrier::Carry);
        expand::flag_returns(function, flag);
    }
    results
}

/// Leaves variables without slots. `brief` pointers need almost no zero page.
pub fn run(
    mut function: byte::Function,
    results: &[Carrier],
    open: bool,
    brief: bool,
    target: &Target,
) -> (Code, Vec<Arrival>) {
    let pointers = expand::pointers(&mut function, brief);
    function.blocks.iter_mut().for_each(schedule::run);
    let params = &function.blocks[0].params;
    let fixed = c_carriers(params.len());
    let blocks = flatten::build(&function, open.then_some(&fixed), results, target);
    let graph = function.graph();
    let homes = Homes::new(
        &blocks,
        &graph,
        function.values as usize,
        &pointers,
        brief,
        target,
    );

    let mut entry = State::EMPTY;
    REGS.into_iter()
        .zip(params)
        .for_each(|(reg, &param)| entry.set(reg, Byte::Val(param), true));
    let mut planner = Planner::new(&blocks, &graph, &homes, target, entry);
    if !open {
        choose_param_registers(&mut planner, params);
    }
    planner.improve();
    let entry = planner.entry(0);
    let arrival = |&param: &u32| {
        let holds = |&reg: &Reg| entry.regs[reg as usize] == Byte::Val(param);
        let reg = REGS.into_iter().find(holds);
        reg.map_or(Arrival::Var(homes.var[param as usize]), Arrival::Reg)
    };
    let code = Code {
        tempo: function.tempo,
        ..planner.code()
    };
    (code, params.iter().map(arrival).collect())
}

/// Tries each parameter in each register, in exchange for what is there.
fn choose_param_registers(planner: &mut Planner, params: &[u32]) {
    for &param in params {
        for reg in REGS {
            let mut state = planner.entry(0);
            let displaced = state.regs[reg as usize];
            REGS.into_iter()
                .filter(|&other| planner.entry(0).regs[other as usize] == Byte::Val(param))
                .for_each(|other| state.set(other, displaced, true));
            state.set(reg, Byte::Val(param), true);
            planner.attempt(&[(0, state)]);
        }
    }
}
