//! Copies blocks, and gives each use of their values the version that reaches it.

use super::{Function, Inst, Op, Value};
use crate::graph::Graph;
use std::collections::BTreeMap;

/// The copy of each block, and of each instruction in them.
pub struct Copy {
    pub blocks: BTreeMap<usize, usize>,
    pub regs: BTreeMap<usize, usize>,
    /// Each instruction that was copied, after its block.
    placed: Vec<(usize, usize)>,
}

/// Nothing leads to the copies yet. They leave to the same places, and their phis keep the inputs from outside.
pub fn copy_blocks(function: &mut Function, originals: &[usize]) -> Copy {
    let first = function.blocks.len();
    let blocks: BTreeMap<_, _> = originals.iter().copied().zip(first..).collect();
    let placed = function.placed_in_blocks();
    let placed: Vec<_> = placed.filter(|(b, _)| blocks.contains_key(b)).collect();
    let regs = placed.iter().map(|own| own.1);
    let regs: BTreeMap<_, _> = regs.zip(function.insts.len()..).collect();
    let twin_of = |value| match value {
        Value::Reg(reg) => Value::Reg(regs.get(&reg).copied().unwrap_or(reg)),
        _ => value,
    };
    let copied = |&(from, value): &(usize, Value)| Some((*blocks.get(&from)?, twin_of(value)));
    for &(_, reg) in &placed {
        let mut twin = function.insts[reg].clone();
        if let Op::Phi(_) = twin.op {
            let inputs = twin.inputs().into_iter();
            twin.set_inputs(
                inputs
                    .map(|input| copied(&input).unwrap_or(input))
                    .collect(),
            );
        } else {
            twin.args.iter_mut().for_each(|arg| *arg = twin_of(*arg));
        }
        function.add(twin);
    }
    for outside in (0..first).filter(|block| !blocks.contains_key(block)) {
        for phi in function.phis(outside) {
            let inputs = function.insts[phi].inputs();
            let more = inputs.iter().filter_map(copied).collect();
            function.insts[phi].set_inputs([inputs, more].concat());
        }
    }
    for &block in originals {
        let mut copy = function.blocks[block].clone();
        copy.insts.iter_mut().for_each(|reg| *reg = regs[reg]);
        if let Some(value) = copy.exit.value_mut() {
            *value = twin_of(*value);
        }
        for to in copy.exit.targets_mut() {
            *to = blocks.get(to).copied().unwrap_or(*to);
        }
        if function.rare.contains(&block) {
            function.rare.insert(function.blocks.len());
        }
        function.blocks.push(copy);
    }
    Copy {
        blocks,
        regs,
        placed,
    }
}

impl Copy {
    /// Mends the uses of the copied values, once the ways to the copies are in place.
    pub fn merge(&self, function: &mut Function) {
        function.prune();
        let graph = function.graph();
        for &(block, reg) in &self.placed {
            merge(
                function,
                &graph,
                (block, reg),
                (self.blocks[&block], self.regs[&reg]),
            );
        }
    }
}

/// `reg` and `twin` are the two versions, each after its block.
pub fn merge(
    function: &mut Function,
    graph: &Graph,
    (block, reg): (usize, usize),
    (copy, twin): (usize, usize),
) {
    let known = BTreeMap::from([(block, Value::Reg(reg)), (copy, Value::Reg(twin))]);
    let sources = [block, copy];
    Versions {
        graph,
        reg,
        sources,
        known,
    }
    .give_to_users(function);
}

/// The versions of one value, by the block at whose end each holds.
struct Versions<'a> {
    graph: &'a Graph,
    reg: usize,
    /// The two blocks that compute it.
    sources: [usize; 2],
    known: BTreeMap<usize, Value>,
}

impl Versions<'_> {
    fn give_to_users(mut self, function: &mut Function) {
        let old = Value::Reg(self.reg);
        let users = function.placed_in_blocks().filter(|&(block, user)| {
            self.graph.reachable(block) && function.insts[user].args.contains(&old)
        });
        for (block, user) in users.collect::<Vec<_>>() {
            let inputs = function.insts[user].inputs();
            for i in 0..function.insts[user].args.len() {
                if function.insts[user].args[i] == old {
                    let block = inputs.get(i).map_or(block, |input| input.0);
                    function.insts[user].args[i] = self.at(function, block);
                }
            }
        }
        for &block in &self.graph.order {
            if function.blocks[block].exit.value() == Some(old) {
                let new = self.at(function, block);
                function.blocks[block]
                    .exit
                    .value_mut()
                    .into_iter()
                    .for_each(|value| *value = new);
            }
        }
    }

    /// Adds phis where versions meet.
    fn at(&mut self, function: &mut Function, block: usize) -> Value {
        let graph = self.graph;
        if let Some(&known) = self.known.get(&block) {
            return known;
        } else if graph.preds[block].is_empty() {
            return Value::Undef;
        } else if !graph
            .since_dominator(block)
            .iter()
            .any(|between| self.sources.contains(between))
        {
            return self.at(function, graph.idom[block]);
        }
        let Inst { bits, range, .. } = function.insts[self.reg];
        let phi = function.add(Inst {
            range,
            ..Inst::new(Op::Phi(Vec::new()), Vec::new(), bits)
        });
        function.blocks[block].insts.insert(0, phi);
        self.known.insert(block, Value::Reg(phi));
        let inputs = graph.preds[block]
            .iter()
            .map(|&from| (from, self.at(function, from)));
        let inputs = inputs.collect();
        function.insts[phi].set_inputs(inputs);
        Value::Reg(phi)
    }
}
