//! Gives each loop one header and, where its counter allows, one way back to it.

use super::{Block, Exit, Function, Inst, Op, Pred, Value};
use crate::graph::{Graph, Loop};

/// A phi that each turn of its loop changes by a constant.
#[derive(Clone, Copy)]
pub struct Counter {
    pub phi: usize,
    pub start: Value,
    pub next: Value,
    pub step: u128,
    /// The blocks from which `start` and `next` come.
    pub entry: usize,
    pub latch: usize,
}

impl Function {
    pub fn phis(&self, block: usize) -> Vec<usize> {
        let insts = self.blocks[block].insts.iter().copied();
        insts
            .filter(|&reg| matches!(self.insts[reg].op, Op::Phi(_)))
            .collect()
    }

    pub fn put_phis_first(&mut self, block: usize) {
        let own = &mut self.blocks[block].insts;
        own.sort_by_key(|&reg| !matches!(self.insts[reg].op, Op::Phi(_)));
    }

    /// Whether a value is the same on every turn of a loop.
    pub fn is_steady(&self, value: Value, l: &Loop) -> bool {
        !matches!(value, Value::Reg(reg) if self.block_of(reg).is_some_and(|at| l.blocks.contains(&at)))
    }

    /// The two inputs of a phi of a loop's header: the one from outside, then the other.
    pub fn loop_inputs(&self, phi: usize, l: &Loop) -> Option<((usize, Value), (usize, Value))> {
        let mut inputs = <[_; 2]>::try_from(self.insts[phi].inputs()).ok()?;
        inputs.sort_by_key(|input| l.blocks.contains(&input.0));
        (!l.blocks.contains(&inputs[0].0)).then(|| inputs.into())
    }

    pub fn counters(&self, l: &Loop) -> Vec<Counter> {
        let counter = |phi: usize| {
            let ((entry, start), (latch, next)) = self.loop_inputs(phi, l)?;
            let sum = self.def(next).filter(|def| def.adds())?;
            match sum.args[..] {
                [base, Value::Int(step)] if base == Value::Reg(phi) => Some(Counter {
                    phi,
                    start,
                    next,
                    step,
                    entry,
                    latch,
                }),
                _ => None,
            }
        };
        self.phis(l.header)
            .into_iter()
            .filter_map(counter)
            .collect()
    }

    /// About how many turns a loop makes, if its header compares a counter with a constant.
    pub fn turns(&self, l: &Loop) -> Option<f32> {
        let test = self
            .def(self.blocks[l.header].exit.value()?)
            .filter(|_| self.tempo.is_fast())?;
        self.counters(l).iter().find_map(|counter| {
            match (&test.op, &test.args[..], counter.start) {
                (Op::Cmp(_), &[tested, Value::Int(end)], Value::Int(start))
                    if tested == Value::Reg(counter.phi) =>
                {
                    Some(end.checked_sub(start)?.checked_div(counter.step)? as f32)
                }
                _ => None,
            }
        })
    }

    /// Goes straight past a loop that does nothing but count to its end. Returns whether it does.
    pub fn skip_if_idle(&mut self, l: &Loop) -> bool {
        let Exit::Branch(test, yes, no) = self.blocks[l.header].exit else {
            return false;
        };
        let (Some(compare), [counter]) = (self.def(test), &self.counters(l)[..]) else {
            return false;
        };
        let leave = match compare.op {
            Op::Cmp(Pred::Less { .. } | Pred::Ne) => no,
            Op::Cmp(Pred::Eq) => yes,
            _ => return false,
        };
        let lands = counter.step == 1
            || match (counter.start, compare.args[1]) {
                (Value::Int(0), Value::Int(end)) => end.checked_rem(counter.step) == Some(0),
                _ => false,
            };
        let own = [test, Value::Reg(counter.phi), counter.next];
        let mut held = l.blocks.iter().flat_map(|&block| &self.blocks[block].insts);
        let jumps_on = |&block: &usize| matches!(self.blocks[block].exit, Exit::Jump(_));
        let idle = lands
            && compare.args[0] == Value::Reg(counter.phi)
            && self.is_steady(compare.args[1], l)
            && !l.blocks.contains(&leave)
            && l.blocks[1..].iter().all(jumps_on)
            && held.all(|&reg| own.contains(&Value::Reg(reg)));
        // The phi feeds the test and the step, the step the phi, and the test the branch.
        if !idle || self.operands().filter(|value| own.contains(value)).count() != 4 {
            return false;
        }
        self.blocks[l.header].exit = Exit::Jump(leave);
        true
    }

    /// Empties the blocks that nothing reaches, and takes them out of phis.
    pub fn prune(&mut self) {
        let graph = self.graph();
        for block in 0..self.blocks.len() {
            if !graph.reachable(block) {
                self.blocks[block] = Block {
                    insts: Vec::new(),
                    exit: Exit::Unreachable,
                };
            }
            for phi in self.phis(block) {
                let mut inputs = self.insts[phi].inputs();
                inputs.retain(|input| graph.preds[block].contains(&input.0));
                self.insts[phi].set_inputs(inputs);
            }
        }
    }

    /// Appends each block that is reached only by a jump to the block that jumps. Needs its phis folded.
    pub fn join_chains(&mut self) {
        let graph = self.graph();
        for &block in &graph.order {
            while let Exit::Jump(next) = self.blocks[block].exit
                && graph.preds[next].len() == 1
                && self.phis(next).is_empty()
            {
                let gone = Block {
                    insts: Vec::new(),
                    exit: Exit::Unreachable,
                };
                let Block { insts, exit } = std::mem::replace(&mut self.blocks[next], gone);
                self.blocks[block].insts.extend(insts);
                self.blocks[block].exit = exit;
                self.rename_source(next, block);
            }
        }
    }

    /// Tells the phis that what came from block `old` comes from `new`.
    pub fn rename_source(&mut self, old: usize, new: usize) {
        for inst in &mut self.insts {
            if let Op::Phi(from) = &mut inst.op {
                from.iter_mut()
                    .filter(|from| **from == old)
                    .for_each(|from| *from = new);
            }
        }
    }

    /// Moves the instructions of a block from position `at` on, and its exit, to a new block. Returns that.
    pub fn split_block(&mut self, block: usize, at: usize) -> usize {
        let rest = self.blocks.len();
        self.rename_source(block, rest);
        let own = &mut self.blocks[block];
        let insts = own.insts.split_off(at);
        let exit = std::mem::replace(&mut own.exit, Exit::Jump(rest));
        self.blocks.push(Block { insts, exit });
        rest
    }

    /// Puts an empty block on the way from one block to another.
    pub fn split_edge(&mut self, from: usize, to: usize) -> usize {
        let (between, insts) = (self.blocks.len(), Vec::new());
        self.blocks.push(Block {
            insts,
            exit: Exit::Jump(to),
        });
        self.redirect(&[from], to, between);
        for phi in self.phis(to) {
            let inputs = self.insts[phi].inputs().into_iter();
            let (moved, mut kept): (Vec<_>, Vec<_>) = inputs.partition(|input| input.0 == from);
            kept.extend(moved.first().map(|input| (between, input.1)));
            self.insts[phi].set_inputs(kept);
        }
        between
    }

    pub fn redirect(&mut self, blocks: &[usize], old: usize, new: usize) {
        for &block in blocks {
            let targets = self.blocks[block].exit.targets_mut().into_iter();
            targets.filter(|to| **to == old).for_each(|to| *to = new);
        }
    }
}

fn latches(graph: &Graph, header: usize) -> Vec<usize> {
    let preds = graph.preds[header].iter().copied();
    preds
        .filter(|&pred| graph.dominates(header, pred))
        .collect()
}

pub fn normalise(function: &mut Function) {
    function.prune();
    loop {
        let graph = function.graph();
        let mut blocks = graph.order.iter();
        if !blocks.any(|&block| merge_headers(function, &graph, block)) {
            for &block in &graph.order {
                merge_latches(function, block, &latches(&graph, block));
            }
            return;
        }
        super::simplify::fold(function);
    }
}

/// LLVM splits a loop in two where some turns leave a variable alone, which hides its counter.
fn merge_headers(function: &mut Function, graph: &Graph, outer: usize) -> bool {
    let Exit::Jump(inner) = function.blocks[outer].exit else {
        return false;
    };
    let (back, own) = (latches(graph, inner), function.phis(outer));
    if back.is_empty()
        || inner == outer
        || back.len() + 1 != graph.preds[inner].len()
        || latches(graph, outer).is_empty()
        // A phi could not tell two edges from one block apart.
        || back.iter().any(|latch| graph.preds[outer].contains(latch))
        || own.len() != function.blocks[outer].insts.len()
    {
        return false;
    }
    let uses = function.use_counts();
    let continued = |phi: usize| {
        function.insts[phi]
            .inputs()
            .into_iter()
            .find_map(|input| match input {
                (from, Value::Reg(reg))
                    if from == outer && own.contains(&reg) && uses[reg] == 1 =>
                {
                    Some((reg, phi))
                }
                _ => None,
            })
    };
    let pairs: Option<Vec<_>> = function.phis(inner).into_iter().map(continued).collect();
    let Some(pairs) = pairs else { return false };
    for &phi in &own {
        let mut inputs = function.insts[phi].inputs();
        if let Some(&(_, twin)) = pairs.iter().find(|pair| pair.0 == phi) {
            let more = function.insts[twin].inputs().into_iter();
            inputs.extend(more.filter(|input| input.0 != outer));
            function.insts[twin].set_inputs(vec![(outer, Value::Reg(phi))]);
        } else {
            inputs.extend(back.iter().map(|&latch| (latch, Value::Reg(phi))));
        }
        function.insts[phi].set_inputs(inputs);
        function.insts[phi].range = None;
    }
    function.redirect(&back, inner, outer);
    true
}

/// Joins the ways back to a header if they all bring the same new value of a variable.
fn merge_latches(function: &mut Function, header: usize, back: &[usize]) {
    let split = |function: &Function, phi: usize| -> (Vec<_>, Vec<_>) {
        let inputs = function.insts[phi].inputs().into_iter();
        inputs.partition(|input| back.contains(&input.0))
    };
    let agrees = |&phi: &usize| {
        let inputs = split(function, phi).0;
        let same = |input: &(usize, Value)| input.1 == inputs[0].1;
        inputs.iter().all(same)
            && inputs[0].1 != Value::Reg(phi)
            && function.def(inputs[0].1).is_some()
    };
    let phis = function.phis(header);
    if back.len() < 2 || !phis.iter().any(agrees) {
        return;
    }
    let (latch, mut insts) = (function.blocks.len(), Vec::new());
    for phi in phis {
        let (inside, mut outside) = split(function, phi);
        let mut merged = Inst::new(Op::Phi(Vec::new()), Vec::new(), function.insts[phi].bits);
        merged.set_inputs(inside);
        let merged = function.add(merged);
        insts.push(merged);
        outside.push((latch, Value::Reg(merged)));
        function.insts[phi].set_inputs(outside);
    }
    function.redirect(back, header, latch);
    let exit = Exit::Jump(header);
    function.blocks.push(Block { insts, exit });
}
