//! The machine code of a whole program, as it is gathered one function at a time.

use crate::byte::{self, Op as ByteOp};
use crate::calls::{CallGraph, Cycle};
use crate::error::{Error, Result};
use crate::machine::frame_stack::FrameStack;
use crate::machine::{
    ALL_REGS, Block, Code, Exit, Inst, Loc, Summary, Target, c_carriers, frames, text,
};
use crate::runtime::Runtime;
use crate::symbol::{Address, Kind, SMALL_OBJECT, Sym};
use crate::tempo;
use std::collections::{BTreeMap, BTreeSet};

/// How many bytes of `mos_args` assembly may use, even if its arguments need fewer.
const ASSEMBLY_SCRATCH: usize = 8;
/// The largest local that goes in zero page where there are bytes to spare.
const BUSY_LOCAL: u16 = 48;

/// Machine code for every routine.
pub struct Program {
    pub target: Target,
    pub code: BTreeMap<Sym, Code>,
    /// The first slot of each local that is in zero page.
    pub near_locals: BTreeMap<Sym, u16>,
    /// The other locals of each function.
    pub far_locals: BTreeMap<Sym, Vec<Sym>>,
    /// What assembly routines and dispatchers may call.
    pub hidden_callees: BTreeMap<Sym, BTreeSet<Sym>>,
    pub ir_counts: BTreeMap<Sym, usize>,

    pub saves: Saves,
}

/// What `reentry` keeps of the calls that come back.
#[derive(Default)]
pub struct Saves {
    pub stack: Option<FrameStack>,
    /// The dispatchers of the calls that may stay in a cycle, and whether each is for direct calls.
    pub dispatchers: BTreeMap<Sym, bool>,
    pub cycles: Vec<Cycle>,
    /// The routines that save and restore slots, by their instructions.
    pub routines: BTreeMap<Vec<Inst>, Sym>,
    /// Whether the 6502's stack has room for the first levels of a recursion.
    pub may_push: bool,
    /// The byte that counts how many more levels may use it, and the most bytes that one takes.
    pub levels: Option<(Sym, usize)>,
}

impl Program {
    pub fn crowded(&self, caller: Sym) -> Error {
        let what = "the arguments of a call need a larger --zero-page";
        Error::unsupported(&self.target.symbols[caller].rust_name(), what)
    }

    /// Gives summaries to the callees that are not compiled from Rust.
    pub fn prepare_callees(
        &mut self,
        caller: Sym,
        function: &byte::Function,
        calls: &CallGraph,
        runtime: &Runtime,
    ) -> Result<()> {
        for inst in function.blocks.iter().flat_map(|block| &block.insts) {
            let ByteOp::Call { callee, .. } = inst.op else {
                continue;
            };
            if self.target.summaries.contains_key(&callee) {
                continue;
            }
            let summary = if let Some(helper) = runtime.helpers.get(&callee) {
                let source = helper.source();
                let code = self
                    .code
                    .entry(callee)
                    .or_insert(text::read(&source.text, runtime.squares));
                if function.tempo.is_fast() {
                    code.tempo = tempo::HELPER;
                }
                frames::summarise(code, source.params, source.results, &self.target)
            } else {
                let (params, results) = (c_carriers(inst.args.len()), c_carriers(inst.outs.len()));
                let mut summary =
                    frames::summarise(&Code::default(), params, results, &self.target);
                (summary.regs, summary.writes) = (ALL_REGS, None);
                summary.slots.extend(0..ASSEMBLY_SCRATCH);
                if summary.slots.contains(self.target.zero_page.into()) {
                    return Err(self.crowded(caller));
                }
                let hidden: BTreeSet<Sym> =
                    if let Some(dispatcher) = runtime.dispatchers.get(&callee) {
                        let exit = Exit::Dispatch(match dispatcher.callee {
                            Some(callee) => Loc::Fixed(Address::of(callee)),
                            None => Loc::Slot(dispatcher.args as u16 - 3),
                        });
                        self.code
                            .insert(callee, Code::new(vec![Block::new(Vec::new(), exit)]));
                        calls
                            .pointed_to
                            .get(&dispatcher.signature)
                            .into_iter()
                            .flatten()
                            .copied()
                            .collect()
                    } else {
                        calls.callees.get(&callee).cloned().unwrap_or_default()
                    };
                hidden
                    .iter()
                    .for_each(|hidden| summary.include(&self.target.summaries[hidden]));
                self.hidden_callees.insert(callee, hidden);
                summary
            };
            self.target.summaries.insert(callee, summary);
        }
        Ok(())
    }

    /// Puts a function's small locals in zero page, above all that its callees use.
    pub fn place_locals(&mut self, owner: Sym, locals: &[Sym], code: &Code, summary: &mut Summary) {
        let mut next_slot = summary
            .slots
            .iter()
            .last()
            .map_or(0, |slot| slot as u16 + 1);
        for &local in locals {
            let Kind::Local { size, align } = self.target.symbols[local].kind else {
                continue;
            };
            let accessed = code.insts().any(|mut inst| matches!(inst.loc_mut(), Some(Loc::Fixed(address)) if address.sym == Some(local)));
            if accessed
                && size
                    <= if code.tempo.has_room() {
                        BUSY_LOCAL
                    } else {
                        SMALL_OBJECT
                    }
                && align == 1
                && next_slot + size <= frames::common_zero_page(&self.target)
            {
                self.target.symbols[local].zero_page = true;
                summary
                    .slots
                    .extend(usize::from(next_slot)..usize::from(next_slot + size));
                self.near_locals.insert(local, next_slot);
                next_slot += size;
            } else {
                self.far_locals.entry(owner).or_default().push(local);
            }
        }
    }
}
