//! Reads a byte from where it came from, if a variable is only a copy of it, so that the copy can go.

use super::facts;
use super::{Arg, Carrier, Code, Loc, Target};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
struct Variable {
    /// Each read, as a block and a position, with what could stand for the variable there.
    reads: Vec<(usize, usize, Arg)>,
    gain: i64,
    needed: bool,
}

pub fn run(code: &mut Code, _: &[Carrier], target: &Target) {
    let weights = code.tempo.weights(&code.frequencies(&code.graph()));
    let mut variables: BTreeMap<Loc, Variable> = BTreeMap::new();
    for (b, facts) in facts::analyse(code, target).into_iter().enumerate() {
        let Some(mut facts) = facts else { continue };
        let cost = |inst| i64::from(target.cost(inst, weights[b]));
        for (i, &inst) in code.blocks[b].insts.iter().enumerate() {
            match inst.arg {
                Arg::Indirect(low) => [low, low.next()]
                    .into_iter()
                    .for_each(|loc| variables.entry(loc).or_default().needed = true),
                Arg::Mem(loc @ Loc::Var(_)) => {
                    let variable = variables.entry(loc).or_default();
                    let same = facts.equals(inst.arg).filter(|&arg| match arg {
                        Arg::Mem(loc) => !matches!(loc, Loc::Slot(_)),
                        Arg::Indexed(..) | Arg::Indirect(_) => super::Inst { arg, ..inst }.exists(),
                        _ => false,
                    });
                    if let (super::Op::Store(_), None) = (inst.op, inst.guard) {
                        variable.gain += cost(inst);
                    } else if let Some(arg) = same.min().filter(|_| !inst.writes_memory()) {
                        variable.gain -= cost(super::Inst { arg, ..inst }) - cost(inst);
                        variable.reads.push((b, i, arg));
                    } else {
                        variable.needed = true;
                    }
                }
                _ => {}
            }
            facts.step(inst, target);
        }
    }
    let (mut gone, mut kept) = (BTreeSet::new(), BTreeSet::new());
    for (
        loc,
        Variable {
            reads,
            gain,
            needed,
        },
    ) in variables
    {
        if !needed
            && gain >= 0
            && !kept.contains(&Arg::Mem(loc))
            && !reads.iter().any(|read| gone.contains(&read.2))
        {
            gone.insert(Arg::Mem(loc));
            for (b, i, arg) in reads {
                code.blocks[b].insts[i].arg = arg;
                kept.insert(arg);
            }
        }
    }
}
