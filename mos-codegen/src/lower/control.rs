//! Branches, selects and switches.

use super::{Bytes, Lowering};
use crate::byte::{Cond, Exit as ByteExit, Flow, as_bytes};
use crate::symbol::Byte;
use crate::wide::{Exit, Inst, Op, Value};
use std::collections::BTreeMap;

/// A condition, then for each of its outcomes another and the value which that must have.
type Choice = (Value, [(Value, bool); 2]);

impl Lowering<'_> {
    pub(super) fn new_block(&mut self) -> usize {
        self.out
            .add_block(ByteExit::end(Flow::Unreachable, Vec::new()))
    }

    pub(super) fn finish(&mut self, exit: ByteExit) {
        self.out.blocks[self.block].exit = exit;
    }

    /// Ends the block with a branch, following the logic that makes the condition with more branches.
    fn branch(&mut self, condition: Value, yes: usize, no: usize) {
        let def = self.source.def(condition).filter(|inst| inst.bits == 1);
        if let Some((Op::Xor, &[inner, Value::Int(1)])) = def.map(|inst| (&inst.op, &inst.args[..]))
        {
            return self.branch(inner, no, yes);
        }
        match def
            .filter(|_| self.uses_of(condition) == 1)
            .and_then(|def| self.as_choice(def))
        {
            Some(choice) => self.branch_on_choice(choice, yes, no),
            None => self.finish(ByteExit::branch(
                Cond::Ne,
                &self.bytes(condition, 1),
                &[Byte::ZERO],
                yes,
                no,
            )),
        }
    }

    fn as_choice(&self, logic: &Inst) -> Option<Choice> {
        use Value::Int;
        Some(match (&logic.op, &logic.args[..]) {
            (Op::And, &[a, b]) => (a, [(b, true), (Int(0), true)]),
            (Op::Or, &[a, b]) => (a, [(Int(1), true), (b, true)]),
            (Op::Select, &[a, b, c]) => (a, [(b, true), (c, true)]),
            (Op::Xor, &[a, b]) if self.is_test(a) => (b, [(a, false), (a, true)]),
            (Op::Xor, &[a, b]) if self.is_test(b) => (a, [(b, false), (b, true)]),
            _ => return None,
        })
    }

    fn branch_on_choice(&mut self, (first, rest): Choice, yes: usize, no: usize) {
        let sides = [(); 2].map(|()| self.new_block());
        self.branch(first, sides[0], sides[1]);
        for (side, (second, wanted)) in sides.into_iter().zip(rest) {
            self.block = side;
            let (yes, no) = if wanted { (yes, no) } else { (no, yes) };
            self.branch(second, yes, no);
        }
    }

    /// Whether a value is a comparison that has one use.
    fn is_test(&self, value: Value) -> bool {
        let def = self.source.def(value).filter(|_| self.uses_of(value) == 1);
        def.is_some_and(|def| matches!(def.op, Op::Cmp(_)))
    }

    /// Whether an `and` or `or` is cheaper to decide with branches than to compute.
    pub(super) fn joins_tests(&self, result: Value, inst: &Inst) -> bool {
        let branched_on =
            self.source.blocks.iter().any(
                |block| matches!(block.exit, Exit::Branch(condition, ..) if condition == result),
            );
        inst.args.iter().all(|&arg| self.is_test(arg))
            && !(branched_on && self.uses_of(result) == 1)
    }

    pub(super) fn either_test(&mut self, inst: &Inst) -> Bytes {
        let diamond = self.diamond();
        let choice = self.as_choice(inst).expect("it is an `and` or an `or`");
        self.branch_on_choice(choice, diamond[0], diamond[1]);
        self.merge(diamond, &[Byte::Imm(1)], &[Byte::ZERO])
    }

    /// Ends the block: to `yes` if `byte` is not zero, else to `no`.
    pub(super) fn branch_on_byte(&mut self, byte: Byte, yes: usize, no: usize) {
        self.finish(ByteExit::branch(Cond::Ne, &[byte], &[Byte::ZERO], yes, no));
    }

    /// Two sides that jump to a join.
    pub(super) fn diamond(&mut self) -> [usize; 3] {
        let join = self.new_block();
        let [yes, no] = [(); 2].map(|()| self.out.add_block(ByteExit::jump(join, Vec::new())));
        [yes, no, join]
    }

    pub(super) fn merge(&mut self, [yes, no, join]: [usize; 3], a: &[Byte], b: &[Byte]) -> Bytes {
        let params = self.out.fresh(a.len());
        self.out.blocks[yes].exit.args.extend(a);
        self.out.blocks[no].exit.args.extend(b);
        self.out.blocks[join].params.extend(&params);
        self.block = join;
        as_bytes(&params)
    }

    /// `a` if `flag` is not zero, else `b`.
    pub(super) fn choose(&mut self, flag: Byte, a: &[Byte], b: &[Byte]) -> Bytes {
        let diamond = self.diamond();
        self.branch_on_byte(flag, diamond[0], diamond[1]);
        self.merge(diamond, a, b)
    }

    /// What `seldom` computes if `flag` is not zero, else what `usual` does.
    pub(super) fn either(
        &mut self,
        flag: Byte,
        seldom: impl FnOnce(&mut Self) -> Bytes,
        usual: impl FnOnce(&mut Self) -> Bytes,
    ) -> Bytes {
        let [yes, no, join] = self.diamond();
        self.branch_on_byte(flag, yes, no);
        self.out.blocks[yes].rare = true;
        self.block = yes;
        let (a, yes) = (seldom(self), self.block);
        self.finish(ByteExit::jump(join, Vec::new()));
        self.block = no;
        let (b, no) = (usual(self), self.block);
        self.finish(ByteExit::jump(join, Vec::new()));
        self.merge([yes, no, join], &a, &b)
    }

    pub(super) fn select(&mut self, inst: &Inst) -> Bytes {
        let (a, b) = (
            self.bytes(inst.args[1], inst.bits),
            self.bytes(inst.args[2], inst.bits),
        );
        let join = &self.out.blocks[self.block];
        let independent = join.insts.is_empty()
            && !as_bytes(&join.params)
                .iter()
                .any(|param| a.contains(param) || b.contains(param));
        let diamond = match self.last_select {
            Some((condition, diamond))
                if condition == inst.args[0] && diamond[2] == self.block && independent =>
            {
                diamond
            }
            _ => {
                let diamond = self.diamond();
                self.branch(inst.args[0], diamond[0], diamond[1]);
                diamond
            }
        };
        self.last_select = Some((inst.args[0], diamond));
        self.merge(diamond, &a, &b)
    }

    /// What `value` is on the way from block `from` into block `to`.
    fn arriving(&self, value: Value, from: usize, to: usize) -> Value {
        match (value, self.source.def(value)) {
            (
                Value::Reg(reg),
                Some(Inst {
                    op: Op::Phi(blocks),
                    args,
                    ..
                }),
            ) if self.source.blocks[to].insts.contains(&reg) => blocks
                .iter()
                .position(|&block| block == from)
                .map_or(Value::Undef, |i| args[i]),
            _ => value,
        }
    }

    /// The test of a loop that is sure to run once. It is made on each way in, where intervals are tighter.
    pub(super) fn early_test(&self, header: usize) -> Option<usize> {
        let (block, graph) = (&self.source.blocks[header], &self.ranges.graph);
        let &Exit::Branch(condition @ Value::Reg(reg), ..) = &block.exit else {
            return None;
        };
        let Inst {
            op: Op::Cmp(pred),
            args,
            arg_bits,
            ..
        } = &self.source.insts[reg]
        else {
            return None;
        };
        let idle = |&other: &usize| {
            other == reg
                || self.source.insts[other].in_bounds && !args.contains(&Value::Reg(other))
                || matches!(self.source.insts[other].op, Op::Phi(_))
        };
        let &[entry, latch] = &graph.preds[header][..] else {
            return None;
        };
        let [a, b] = [0, 1].map(|i| {
            self.ranges
                .at(self.arriving(args[i], entry, header), *arg_bits, entry)
        });
        let simple = block.insts.last() == Some(&reg)
            && block.insts.iter().all(idle)
            && self.uses_of(condition) == 1;
        // A counter of several bytes does better with a loop that is split at its carry.
        let is_wide = |&arg: &Value| {
            self.ranges
                .at(arg, *arg_bits, header)
                .is_none_or(|range| range.span() > 256)
        };
        let splits = self.source.tempo.is_hot(self.frequencies[header]) && args.iter().any(is_wide);
        (simple
            && !splits
            && graph.dominates(header, latch)
            && a?.decides(*pred, b?, *arg_bits).is_some())
        .then_some(reg)
    }

    /// A block that passes the values of `target`'s phis and goes there.
    fn edge(&mut self, target: usize) -> usize {
        let (edge, early) = (self.new_block(), self.early_test(target));
        self.out.blocks[edge].rare = self.source.rare.contains(&target);
        let outer = std::mem::replace(&mut self.block, edge);
        let mut args = Vec::new();
        for &reg in &self.source.blocks[target].insts {
            let inst = &self.source.insts[reg];
            match inst.op {
                Op::Phi(_) => args.extend(
                    self.bytes(self.arriving(Value::Reg(reg), self.from, target), inst.bits),
                ),
                Op::Cmp(pred) if early == Some(reg) => {
                    let [a, b] = [0, 1].map(|i| self.arriving(inst.args[i], self.from, target));
                    let [x, y] =
                        [a, b].map(|value| self.ranges.at(value, inst.arg_bits, self.from));
                    let known = x
                        .zip(y)
                        .and_then(|(x, y)| x.decides(pred, y, inst.arg_bits));
                    args.push(known.map_or_else(
                        || self.compare(pred, a, b, inst.arg_bits),
                        |truth| Byte::Imm(truth.into()),
                    ));
                }
                _ => {}
            }
        }
        self.finish(ByteExit::jump(target, args));
        self.block = outer;
        edge
    }

    pub(super) fn exit(&mut self) {
        let block = &self.source.blocks[self.from];
        match &block.exit {
            Exit::Jump(target) => {
                let edge = self.edge(*target);
                self.finish(ByteExit::jump(edge, Vec::new()));
            }
            Exit::Branch(condition, yes, no) => {
                let (yes, no) = (self.edge(*yes), self.edge(*no));
                self.branch(*condition, yes, no);
            }
            Exit::Switch {
                value,
                bits,
                default,
                cases,
            } => {
                let mut edges = BTreeMap::new();
                let mut edge =
                    |target: usize| *edges.entry(target).or_insert_with(|| self.edge(target));
                let (default, cases): (_, Vec<_>) = (
                    edge(*default),
                    cases.iter().map(|&(n, target)| (n, edge(target))).collect(),
                );
                let first = self.switch(&self.bytes(*value, *bits), &cases, default);
                self.finish(ByteExit::jump(first, Vec::new()));
            }
            Exit::Return(value) => {
                let bytes = value.map_or(Vec::new(), |value| {
                    self.bytes(value, self.source.result_bits)
                });
                self.finish(ByteExit::end(Flow::Return, bytes));
            }
            Exit::Unreachable => {}
        }
    }

    /// A block that dispatches on the high byte, then on the rest.
    fn switch(&mut self, bytes: &[Byte], cases: &[(u128, usize)], default: usize) -> usize {
        let Some((&top, rest)) = bytes.split_last() else {
            return cases.first().map_or(default, |case| case.1);
        };
        let mut groups: BTreeMap<u8, Vec<_>> = BTreeMap::new();
        cases.iter().for_each(|case| {
            groups
                .entry((case.0 >> (8 * rest.len())) as u8)
                .or_default()
                .push(*case)
        });
        let (mut targets, mut table) = (vec![default], Vec::new());
        for (n, group) in groups {
            let target = self.switch(rest, &group, default);
            if !targets.contains(&target) {
                targets.push(target);
            }
            table.extend(
                targets
                    .iter()
                    .position(|&t| t == target)
                    .map(|position| (n, position)),
            );
        }
        self.out.add_block(ByteExit {
            flow: Flow::Switch(table),
            args: vec![top],
            targets,
        })
    }

    pub(super) fn trap(&mut self) {
        self.finish(ByteExit::end(Flow::Trap, Vec::new()));
        self.block = self.new_block();
    }
}
