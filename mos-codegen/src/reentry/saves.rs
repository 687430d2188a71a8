//! Saves a function's live slots around each call that may come back to it.
//!
//! Its return address goes with them, so recursion is not limited by the 6502's small stack.
//! Fast code keeps the first few levels there all the same, since that takes less than half the time.

use crate::calls::CallGraph;
use crate::machine::frame_stack::{FrameStack, MOST_SLOTS};
use crate::machine::live::{Liveness, loc_of};
use crate::machine::{
    ALL_REGS, Arg, Block, Code, Exit, Flag, Inst, Loc, Op, Reg, Summary, c_carriers,
};
use crate::program::{Program, Saves};
use crate::runtime::Runtime;
use crate::symbol::{Address, Byte, Kind, Sym};
use std::collections::{BTreeMap, BTreeSet};

const RETURN_ADDRESS: usize = 2;
/// How much of the 6502's stack recursion may take, and the most that one level may.
const PUSHED_BYTES: usize = 128;
const LARGEST_PUSHED_LEVEL: usize = 26;

/// The instructions before a call, and those after it.
type Wrapping = [Vec<Inst>; 2];

impl Saves {
    pub fn new(
        stack: Option<FrameStack>,
        marked: &BTreeSet<String>,
        runtime: &Runtime,
        calls: &CallGraph,
        shallow: bool,
    ) -> Self {
        let dispatchers = runtime.dispatchers.iter();
        let own = dispatchers.filter(|(_, dispatcher)| marked.contains(&dispatcher.signature));
        Self {
            stack,
            dispatchers: own
                .map(|(&sym, dispatcher)| (sym, dispatcher.callee.is_some()))
                .collect(),
            cycles: calls.cycles.clone(),
            routines: BTreeMap::new(),
            may_push: !shallow,
            levels: None,
        }
    }

    /// What the first levels of a recursion take of the 6502's stack.
    pub fn pushed_bytes(&self) -> u32 {
        self.levels.map_or(0, |_| PUSHED_BYTES as u32)
    }
}

impl Program {
    /// Completes the cycle of a function that has just been compiled, if it was the last.
    pub fn close_cycle(&mut self, last: Sym, calls: &CallGraph) {
        let Some(cycle) = calls.cycles.iter().find(|cycle| {
            cycle.contains(&last) && cycle.iter().all(|member| self.code.contains_key(member))
        }) else {
            return;
        };
        // To a caller outside, any member does all that the cycle does.
        let (mut whole, mut callees) = (Summary::default(), BTreeSet::new());
        for &member in cycle {
            self.save_around_calls(member);
            whole.include(&self.target.summaries[&member]);
            callees.extend(calls.callees[&member].difference(cycle));
        }
        for &member in cycle {
            self.hidden_callees.insert(member, callees.clone());
            let summary = self.target.summaries.entry(member).or_default();
            summary.include(&whole);
        }
    }

    /// These count on what is on top of the 6502's stack, so no part of them may become a subroutine.
    pub fn reentering_blocks(&self, sym: Sym) -> Vec<usize> {
        let code = &self.code[&sym];
        let saves = self.saves.routines.values().any(|&routine| routine == sym)
            || self.saves.cycles.iter().any(|cycle| cycle.contains(&sym));
        let is_pinned = |inst: &Inst| match inst.op {
            Op::Call(callee) => self.saves.dispatchers.contains_key(&callee),
            _ => saves && inst.pushes() != 0,
        };
        (0..code.blocks.len())
            .filter(|&b| code.blocks[b].insts.iter().any(is_pinned))
            .collect()
    }

    fn save_around_calls(&mut self, member: Sym) {
        let stack = self
            .saves
            .stack
            .expect("a program with a cycle has a frame stack");
        self.add_routine(stack.next_page, stack.next_page_code());
        let mut code = self.code[&member].clone();
        let results = &self.target.summaries[&member].results;
        let liveness = Liveness::new(&code, results, &self.target, false);
        for (b, mut live) in liveness.on_exit.into_iter().enumerate() {
            for i in (0..code.blocks[b].insts.len()).rev() {
                let block = &code.blocks[b];
                let (inst, after) = (block.insts[i], live.clone());
                live.step_back(inst, &self.target);
                let is_jump = i + 1 == block.insts.len() && block.exit == Exit::Return;
                if let Some(callee) = inst.callee().filter(|_| !is_jump)
                    && let Some(&is_direct) = self.saves.dispatchers.get(&callee)
                {
                    let changed = &self.target.summaries[&callee].slots;
                    let is_result =
                        |loc: &Loc| matches!(loc, Loc::Slot(s) if changed.contains((*s).into()));
                    let slots: Vec<_> = after
                        .cells
                        .iter()
                        .map(loc_of)
                        .filter(|loc| !is_result(loc))
                        .collect();
                    stack.make_room(slots.len() + RETURN_ADDRESS, &mut self.target.symbols);
                    let (regs, level) = ([live.regs, after.regs], slots.len() + RETURN_ADDRESS);
                    let is_fast = is_direct && code.tempo.is_fast();
                    let pushes = is_fast && self.saves.may_push && level <= LARGEST_PUSHED_LEVEL;
                    let [save, restore] = if is_fast || slots.len() > MOST_SLOTS {
                        in_line(&stack, &slots, regs)
                    } else {
                        self.by_routines(&stack, &slots)
                    };
                    let deep = [save, vec![inst], restore].concat();
                    if pushes && code.tempo.has_room() {
                        let [save, restore] = pushed(&stack, &slots, regs);
                        let ways = [[save, vec![inst], restore].concat(), deep];
                        choose_by_depth(&mut code, (b, i), self.levels_left(level), ways);
                    } else {
                        code.blocks[b].insts.splice(i..=i, deep);
                    }
                }
            }
        }
        self.code.insert(member, code);
    }

    /// The count of the levels that may still be pushed, which allows for levels of `bytes`.
    fn levels_left(&mut self, bytes: usize) -> Arg {
        let symbols = &mut self.target.symbols;
        let new = || (symbols.add("mos_levels_left", Kind::External), 0);
        let (sym, most) = self.saves.levels.get_or_insert_with(new);
        *most = bytes.max(*most);
        symbols[*sym].kind = Kind::Data {
            bytes: Byte::split((PUSHED_BYTES / *most) as u128, 1),
            constant: false,
            align: 1,
        };
        Arg::Mem(Loc::Fixed(Address::of(*sym)))
    }

    /// Each set of slots has two routines, which end by jumping to the two that all share.
    fn by_routines(&mut self, stack: &FrameStack, slots: &[Loc]) -> Wrapping {
        let [keep, give_back] = [Op::Store, Op::Load].map(|op| stack.keep(op, ALL_REGS));
        let nest = stack.beneath_own_return([stack.store_return(), stack.advance()].concat());
        let nest = self.call("mos_nest", [nest, give_back.clone()].concat());
        let unnest = stack.beneath_own_return(stack.load_return());
        let unnest = self.call("mos_unnest", [unnest, give_back].concat());
        let save = [keep.clone(), stack.store_slots(slots), nest].concat();
        let restore = [
            keep,
            stack.retreat(slots.len() + RETURN_ADDRESS),
            stack.load_slots(slots),
            unnest,
        ]
        .concat();
        [
            self.call("mos_save", save),
            self.call("mos_restore", restore),
        ]
    }

    /// A call of the routine with these instructions, which is made if it is new.
    fn call(&mut self, name: &str, insts: Vec<Inst>) -> Vec<Inst> {
        let new = || self.target.symbols.add(name, Kind::Function);
        let sym = *self.saves.routines.entry(insts.clone()).or_insert_with(new);
        self.add_routine(sym, Code::new(vec![Block::new(insts, Exit::Return)]));
        vec![Inst::implied(Op::Call(sym))]
    }

    fn add_routine(&mut self, sym: Sym, code: Code) {
        let summary = Summary {
            params: c_carriers(3),
            ..Summary::default()
        };
        self.target.summaries.insert(sym, summary);
        self.code.insert(sym, code);
    }
}

/// Replaces a call by the first of two ways to make it while `levels` last, and after that by the second.
fn choose_by_depth(code: &mut Code, (b, at): (usize, usize), levels: Arg, ways: [Vec<Inst>; 2]) {
    let mut rest = code.blocks[b].clone();
    rest.insts.drain(..=at);
    rest.rare = false;
    let (rest, [near, deep]) = (code.add(rest), ways);
    let [take, give_back] = [Op::Dec, Op::Inc].map(|op| vec![Inst::new(op, levels)]);
    let [near, deep] = [[near, give_back.clone()], [give_back, deep]]
        .map(|insts| code.add(Block::new(insts.concat(), Exit::Jump(rest))));
    code.blocks[deep].rare = true;
    let block = &mut code.blocks[b];
    block.insts.splice(at.., take);
    (block.exit, block.certain) = (Exit::Branch(Flag::Pl, near, deep), None);
}

/// Keeps the slots on the 6502's stack.
fn pushed(stack: &FrameStack, slots: &[Loc], regs: [u8; 2]) -> Wrapping {
    let [push, pull] = [Op::Push, Op::Pull].map(Inst::implied);
    let [load, store] =
        [Op::Load, Op::Store].map(|op| move |&slot| Inst::new(op(Reg::A), Arg::Mem(slot)));
    let save: Vec<_> = slots.iter().flat_map(|slot| [load(slot), push]).collect();
    let restore = slots
        .iter()
        .rev()
        .flat_map(|slot| [pull, store(slot)])
        .collect();
    [(save, regs[0]), (restore, regs[1])].map(|(body, regs)| {
        let free = [Reg::X, Reg::Y]
            .into_iter()
            .find(|reg| regs & reg.bit() == 0);
        let [keep, give_back] = match free {
            _ if body.is_empty() || regs & Reg::A.bit() == 0 => return body,
            Some(reg) => [Op::Transfer(Reg::A, reg), Op::Transfer(reg, Reg::A)]
                .map(|op| vec![Inst::implied(op)]),
            None => [Op::Store, Op::Load].map(|op| stack.keep(op, Reg::A.bit())),
        };
        [keep, body, give_back].concat()
    })
}

/// `regs` are the registers that hold arguments, and those that hold results.
fn in_line(stack: &FrameStack, slots: &[Loc], regs: [u8; 2]) -> Wrapping {
    let (whole, rest) = slots.split_at(slots.len() - slots.len() % MOST_SLOTS);
    let (mut save, mut restore) = (Vec::new(), Vec::new());
    for part in whole.chunks(MOST_SLOTS) {
        save.extend([stack.store_slots(part), stack.advance()]);
        restore.splice(..0, [stack.retreat(part.len()), stack.load_slots(part)]);
    }
    save.extend([
        stack.store_slots(rest),
        stack.store_return(),
        stack.advance(),
    ]);
    restore.splice(
        ..0,
        [
            stack.retreat(rest.len() + RETURN_ADDRESS),
            stack.load_slots(rest),
            stack.load_return(),
        ],
    );
    [(save, regs[0]), (restore, regs[1])].map(|(body, regs)| {
        [
            stack.keep(Op::Store, regs),
            body.concat(),
            stack.keep(Op::Load, regs),
        ]
        .concat()
    })
}
