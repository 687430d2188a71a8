//! Tries other contents for the registers at joins, and keeps those that make the function cheaper.

use super::Planner;
use crate::graph::Loop;
use crate::machine::{REGS, Reg};
use crate::select::cursor::State;
use crate::symbol::Byte;
use std::collections::BTreeMap;

const ROUNDS: usize = 3;
/// A loop of up to this many steps tries every way to keep its busiest variables in registers,
/// unless another block weighs this many times as much.
const SHORT_LOOP: usize = 48;
const OUTWEIGHED: u32 = 32;
/// Where no more values than this are alive at a join, each is tried in each register.
const FEW_LIVE: usize = 8;

impl Planner<'_> {
    /// What the predecessors of a join have in their registers anyway.
    fn offers(&mut self, join: usize) -> Vec<State> {
        let mut offers = Vec::new();
        for &pred in &self.graph.preds[join] {
            let (state, args) = (
                self.state_at(pred),
                self.join(pred).map_or(&[][..], |jump| jump.1),
            );
            for outcome in self.outcomes(pred, state).iter().take(2) {
                let mut offer = State::EMPTY;
                for reg in REGS {
                    let held = outcome.state.regs[reg as usize];
                    let own = |v| self.blocks[join].params.contains(&(v as u32));
                    match args
                        .iter()
                        .position(|&arg| arg == held && arg != Byte::Undef)
                    {
                        Some(i) => offer.set(reg, Byte::Val(self.blocks[join].params[i]), true),
                        None if held.val().is_some_and(|v| !own(v)) => {
                            offer.set(reg, held, outcome.state.unsaved & reg.bit() != 0)
                        }
                        None => {}
                    }
                }
                offers.push(self.inherited(offer, join));
            }
        }
        offers.sort_unstable();
        offers.dedup();
        offers
    }

    /// The present state at a join, but with `byte` in `reg` alone.
    fn with(&self, join: usize, reg: Reg, byte: Byte) -> State {
        let mut state = self.entries[&join];
        REGS.into_iter()
            .filter(|&other| self.entries[&join].regs[other as usize] == byte)
            .for_each(|other| state.set(other, Byte::Undef, false));
        state.set(
            reg,
            byte,
            self.blocks[join]
                .params
                .iter()
                .any(|&param| Byte::Val(param) == byte),
        );
        state
    }

    fn improve_join(&mut self, join: usize) -> bool {
        let mut improved = false;
        for offer in self.offers(join) {
            improved |= self.attempt(&[(join, offer)]);
        }
        let block = &self.blocks[join];
        let first_uses = block
            .steps
            .iter()
            .flat_map(|step| step.uses())
            .filter(|&v| self.homes.live_in[join].contains(v))
            .take(2);
        let live = Vec::from_iter(self.homes.live_in[join].iter());
        let others = live.iter().copied().filter(|_| live.len() <= FEW_LIVE);
        let mut values: Vec<_> = block
            .params
            .iter()
            .copied()
            .take(4)
            .chain(first_uses.chain(others).map(|v| v as u32))
            .map(Byte::Val)
            .collect();
        values.sort_unstable();
        values.dedup();
        for byte in values.into_iter().chain([Byte::Undef]) {
            for reg in REGS {
                improved |= self.attempt(&[(join, self.with(join, reg, byte))]);
            }
        }
        improved
    }

    /// The variables that live all the way round a loop, most used first.
    fn busiest(&self, round: &Loop) -> Vec<u32> {
        let mut uses: BTreeMap<u32, u32> = BTreeMap::new();
        for &b in &round.blocks {
            for step in &self.blocks[b].steps {
                let indexes = [step.to, step.a, step.b]
                    .into_iter()
                    .filter_map(|operand| operand.place()?.args[0].val());
                step.uses().chain(indexes).for_each(|v| {
                    *uses.entry(self.homes.var[v]).or_default() += self.blocks[b].weight
                });
            }
        }
        let mut busiest: Vec<_> = uses
            .keys()
            .copied()
            .filter(|&var| self.living(round.header, var).is_some())
            .collect();
        busiest.sort_by_key(|var| std::cmp::Reverse(uses[var]));
        busiest
    }

    /// The value that a variable holds at a join.
    fn living(&self, join: usize, var: u32) -> Option<usize> {
        self.homes.live_in[join]
            .iter()
            .find(|&v| self.homes.var[v] == var)
    }

    /// Tries these variables in these registers, or nothing in them, at every join of a loop.
    fn attempt_in_loop(&mut self, round: &Loop, plan: &[(Reg, Option<u32>)]) -> bool {
        let change = |&join: &usize| {
            let mut state = *self.entries.get(&join)?;
            for &(reg, var) in plan {
                let Some(value) = var.and_then(|var| self.living(join, var)) else {
                    if plan.len() > 1 {
                        state.set(reg, Byte::Undef, false);
                    }
                    continue;
                };
                let byte = Byte::Val(value as u32);
                for other in REGS
                    .into_iter()
                    .filter(|&other| self.entries[&join].regs[other as usize] == byte)
                {
                    if state.regs[other as usize] == byte {
                        state.set(other, Byte::Undef, false);
                    }
                }
                // What the loop changes need never be stored.
                let steady = self.homes.live_in[round.header].contains(value)
                    && !self.blocks[round.header].params.contains(&(value as u32));
                state.set(reg, byte, !steady);
            }
            Some((join, state))
        };
        let changes: Vec<_> = round.blocks.iter().filter_map(change).collect();
        self.attempt(&changes)
    }

    /// Tries keeping each of a loop's busiest variables, or zero, in X or Y all the way round.
    fn improve_loop(&mut self, round: &Loop) -> bool {
        let mut improved = false;
        for var in self.busiest(round).into_iter().take(4) {
            for reg in [Reg::X, Reg::Y] {
                improved |= self.attempt_in_loop(round, &[(reg, Some(var))]);
            }
        }
        for reg in [Reg::X, Reg::Y] {
            let joins = round.blocks.iter().filter(|b| self.entries.contains_key(b));
            let changes: Vec<_> = joins
                .map(|&join| (join, self.with(join, reg, Byte::ZERO)))
                .collect();
            improved |= self.attempt(&changes);
        }
        improved
    }

    /// Finds the gains that need several registers to change at once.
    fn search_loop(&mut self, round: &Loop) {
        let steps: usize = round
            .blocks
            .iter()
            .map(|&b| self.blocks[b].steps.len())
            .sum();
        let most = self.blocks[round.header].weight * OUTWEIGHED;
        if steps > SHORT_LOOP || self.blocks.iter().any(|block| block.weight > most) {
            return;
        }
        let choices: Vec<_> = self
            .busiest(round)
            .into_iter()
            .take(4)
            .map(Some)
            .chain([None])
            .collect();
        for &a in &choices {
            for &x in choices.iter().filter(|&&x| x.is_none() || x != a) {
                for &y in choices.iter().filter(|&&y| y.is_none() || y != a && y != x) {
                    self.attempt_in_loop(round, &[(Reg::A, a), (Reg::X, x), (Reg::Y, y)]);
                }
            }
        }
    }

    pub fn improve(&mut self) {
        let loops = self.graph.loops();
        let joins: Vec<_> = self.graph.order[1..]
            .iter()
            .copied()
            .filter(|b| self.entries.contains_key(b))
            .collect();
        loops.iter().rev().for_each(|round| self.search_loop(round));
        for _ in 0..ROUNDS {
            let improved = loops
                .iter()
                .rev()
                .fold(false, |improved, round| self.improve_loop(round) | improved);
            if !joins.iter().fold(improved, |improved, &join| {
                self.improve_join(join) | improved
            }) {
                break;
            }
        }
    }
}
