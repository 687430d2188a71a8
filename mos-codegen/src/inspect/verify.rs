//! Checks what every pass may rely on, in each form of a function.

use crate::graph::Graph;
use crate::machine::live::Liveness;
use crate::machine::{Carrier, Code, NZ, Target};
use crate::symbol::Byte;
use crate::{byte, wide};

/// On failure, says what is wrong.
pub type Verdict = Result<(), String>;

fn require(holds: bool, what: impl FnOnce() -> String) -> Verdict {
    holds.then_some(()).ok_or_else(what)
}

/// The block that defines each value, and its place there.
struct Definitions<'a> {
    graph: &'a Graph,
    places: Vec<Option<(usize, usize)>>,
}

impl Definitions<'_> {
    fn define(&mut self, value: usize, block: usize, place: usize) -> Verdict {
        let first = self.places[value].replace((block, place)).is_none();
        require(first, || format!("%{value} is defined twice"))
    }

    fn check_use(&self, value: usize, block: usize, place: usize) -> Verdict {
        let reaches = self.places[value].is_some_and(|def| match def {
            (above, at) if above == block => at < place,
            (above, _) => self.graph.dominates(above, block),
        });
        require(reaches, || {
            format!("b{block} uses %{value} where it may have no definition")
        })
    }
}

/// Each value is defined once, above its uses, and a phi has an input for each way in.
pub fn wide(function: &wide::Function) -> Verdict {
    use wide::{Op, Value};
    let graph = &function.graph();
    let places = vec![None; function.insts.len()];
    let mut defs = Definitions { graph, places };
    for &b in &graph.order {
        for (i, &reg) in function.blocks[b].insts.iter().enumerate() {
            defs.define(reg, b, i)?;
        }
    }
    let check = |value: Value, block, place| match value {
        Value::Reg(reg) if !matches!(function.insts[reg].op, Op::Param | Op::Bytes(_)) => {
            defs.check_use(reg, block, place)
        }
        _ => Ok(()),
    };
    for &b in &graph.order {
        let block = &function.blocks[b];
        for (i, &reg) in block.insts.iter().enumerate() {
            let inst = &function.insts[reg];
            let Op::Phi(from) = &inst.op else {
                inst.args.iter().try_for_each(|&arg| check(arg, b, i))?;
                continue;
            };
            for pred in &graph.preds[b] {
                let input = from.iter().position(|from| from == pred);
                let input = input.ok_or_else(|| format!("%{reg} has no input from b{pred}"))?;
                check(inst.args[input], *pred, usize::MAX)?;
            }
        }
        block
            .exit
            .value()
            .map_or(Ok(()), |value| check(value, b, usize::MAX))?;
    }
    Ok(())
}

/// Each value is defined once, above its uses, and each instruction and exit has the right number of operands.
pub fn bytes(function: &byte::Function) -> Verdict {
    use byte::{Flow, Op};
    let graph = &function.graph();
    let places = vec![None; function.values as usize];
    let mut defs = Definitions { graph, places };
    for &b in &graph.order {
        let block = &function.blocks[b];
        let outs = block.insts.iter().map(|inst| &inst.outs);
        for (i, values) in [&block.params].into_iter().chain(outs).enumerate() {
            values
                .iter()
                .try_for_each(|&v| defs.define(v as usize, b, i))?;
        }
    }
    for &b in &graph.order {
        let byte::Block { insts, exit, .. } = &function.blocks[b];
        let check = |args: &[Byte], place| {
            let mut values = args.iter().filter_map(|arg| arg.val());
            values.try_for_each(|v| defs.check_use(v, b, place))
        };
        for (i, inst) in insts.iter().enumerate() {
            let (args, outs) = (inst.args.len(), inst.outs.len());
            let fits = match inst.op {
                Op::Copy | Op::Sign => (args, outs) == (1, 1),
                Op::And | Op::Or | Op::Xor | Op::Rotate { .. } => (args, outs) == (2, 1),
                Op::Add | Op::Sub => args == 2 * outs,
                Op::Shl | Op::Shr | Op::Sar => args == outs,
                Op::Test(_) | Op::Order => args % 2 == 0 && outs == 1,
                Op::Load(mem) => (args, outs) == (mem.address_args(), 1),
                Op::Store(mem) => (args, outs) == (mem.address_args() + 1, 0),
                Op::Call { .. } | Op::Barrier => true,
            };
            require(fits, || {
                format!(
                    "{:?} in b{b} has {args} operands and {outs} results",
                    inst.op
                )
            })?;
            check(&inst.args, i + 1)?;
        }
        let (args, targets) = (exit.args.len(), exit.targets.len());
        let fits = match exit.flow {
            Flow::Jump => targets == 1 && args == function.blocks[exit.targets[0]].params.len(),
            Flow::Branch(_) => targets == 2 && args % 2 == 0,
            Flow::Switch(ref cases) => args == 1 && cases.iter().all(|case| case.1 < targets),
            Flow::Return => targets == 0 && [0, function.results].contains(&args),
            Flow::Trap | Flow::Unreachable => targets == 0,
        };
        require(fits, || {
            format!("the exit of b{b} has {args} operands and {targets} targets")
        })?;
        check(&exit.args, usize::MAX)?;
    }
    Ok(())
}

/// Each instruction exists on the 6502, and no branch tests N or Z before they are set.
pub fn machine(code: &Code, results: &[Carrier], target: &Target) -> Verdict {
    for inst in code.insts() {
        require(inst.exists(), || {
            format!("the 6502 has no {:?} {:?}", inst.op, inst.arg)
        })?;
    }
    let needed = Liveness::new(code, results, target, false).on_entry[0].regs;
    require(needed & NZ == 0, || {
        "N or Z is read before it is set".into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine;
    use std::collections::BTreeMap;

    #[test]
    fn a_wide_value_from_one_side_of_a_branch_is_refused_at_the_join() {
        let ir = |returned: &str| {
            format!(
                "define i8 @f(i1 %c, i8 %a) {{\nstart:\n  br i1 %c, label %side, label %join\n\
                 side:\n  %b = add i8 %a, 1\n  br label %join\njoin:\n  ret i8 {returned}\n}}\n"
            )
        };
        let verdict = |returned| {
            let module = crate::llvm::parse(&ir(returned)).unwrap();
            wide(module.functions.values().next().unwrap())
        };
        assert_eq!(verdict("%a"), Ok(()));
        assert!(verdict("%b").unwrap_err().contains("no definition"));
    }

    #[test]
    fn a_jump_must_pass_a_byte_for_each_parameter() {
        let mut function = byte::Function::default();
        function.add_block(byte::Exit::jump(1, vec![Byte::ZERO]));
        function.add_block(byte::Exit::end(byte::Flow::Trap, Vec::new()));
        assert!(bytes(&function).unwrap_err().contains("exit of b0"));
        function.blocks[1].params = function.fresh(1);
        assert_eq!(bytes(&function), Ok(()));
    }

    #[test]
    fn machine_code_must_exist_and_set_its_flags() {
        let (symbols, summaries) = Default::default();
        let summaries: BTreeMap<_, _> = summaries;
        let target = Target {
            symbols,
            summaries,
            zero_page: 32,
        };
        let verdict = |text| machine(&machine::text::read(text, None), &[], &target);
        assert_eq!(verdict("lda s0; beq end; inx; end:; rts"), Ok(()));
        assert!(
            verdict("beq end; inx; end:; rts")
                .unwrap_err()
                .contains("N or Z")
        );
        assert!(verdict("ldx (s0),y; rts").unwrap_err().contains("has no"));
    }
}
