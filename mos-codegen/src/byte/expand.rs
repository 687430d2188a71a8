//! Rewrites what the 6502 cannot do in one go. Nothing is folded afterwards.
//!
//! Leaves: switches only where a table pays, equality tests of one byte, and pointers in pairs of their own.

use super::motion::invariant_place;
use super::{Block, Cond, Exit, Flow, Function, Inst, Op, halves};
use crate::symbol::{Byte, Sym};
use std::collections::HashMap;

/// Bytes for a compare and branch, and for the fixed part of a jump table.
const CASE_BYTES: usize = 4;
const TABLE_BYTES: usize = 13;

/// Hot code halves a list of more tests than this.
const LONGEST_CHAIN: usize = 5;
const LONGEST_LAVISH_CHAIN: usize = 3;
/// Halving this many cases is quicker than a jump table.
const LONGEST_SEARCH: usize = 12;

pub fn switches(function: &mut Function) {
    let frequencies = function.frequencies(&function.graph());
    for (block, frequency) in frequencies.into_iter().enumerate() {
        let Exit {
            flow: Flow::Switch(mut cases),
            args,
            targets,
        } = function.blocks[block].exit.clone()
        else {
            continue;
        };
        cases.retain(|case| case.1 != 0);
        cases.sort_unstable();
        let default = &function.blocks[targets[0]];
        let exhaustive = default.insts.is_empty() && default.exit.flow == Flow::Unreachable;
        let runs: Vec<_> = cases
            .chunk_by(|a, b| a.1 == b.1 && a.0 + 1 == b.0)
            .collect();
        let span = cases
            .last()
            .map_or(0, |last| usize::from(last.0 - cases[0].0) + 1);
        let is_lavish = function.tempo.is_lavish(frequency);
        let searches = is_lavish && runs.len() <= LONGEST_SEARCH;
        if !searches && TABLE_BYTES + 2 * span < CASE_BYTES * runs.len() + runs.len() / 2 {
            function.blocks[block].exit = table(function, &args, &cases, &targets, exhaustive);
            continue;
        }
        let longest = if is_lavish {
            LONGEST_LAVISH_CHAIN
        } else if function.tempo.is_hot(frequency) {
            LONGEST_CHAIN
        } else {
            usize::MAX
        };
        let search = Search {
            args: &args,
            targets: &targets,
            exhaustive,
            longest,
        };
        let mut tests = search.tests(function, &runs, 0);
        // Most of a text lies above the white space and punctuation that it is searched for.
        if let Some(&(last @ b' '..b'0', _)) = cases.last()
            && is_lavish
            && !exhaustive
            && runs.len() > 2
        {
            let among = function.add_block(tests);
            tests = Exit::branch(Cond::Less, &args, &[Byte::Imm(last + 1)], among, targets[0]);
        }
        function.blocks[block].exit = tests;
    }
    super::flow::split_edges(function);
}

/// A switch that becomes comparisons.
#[derive(Clone, Copy)]
struct Search<'a> {
    args: &'a [Byte],
    targets: &'a [usize],
    exhaustive: bool,
    /// The most tests in one chain.
    longest: usize,
}

impl Search<'_> {
    /// Finds which run of cases holds a value that is at least `least`.
    fn tests(self, function: &mut Function, runs: &[&[(u8, usize)]], least: u8) -> Exit {
        let Self {
            args,
            targets,
            exhaustive,
            longest,
        } = self;
        if runs.len() > longest {
            let (low, high) = runs.split_at(runs.len() / 2);
            let middle = high[0][0].0;
            let [low, high] = [(low, least), (high, middle)].map(|(half, least)| {
                let tests = self.tests(function, half, least);
                function.add_block(tests)
            });
            return Exit::branch(Cond::Less, args, &[Byte::Imm(middle)], low, high);
        }
        let mut tests = runs;
        let mut rest = Exit::jump(targets[0], Vec::new());
        if let Some((last, others)) = runs.split_last().filter(|_| exhaustive) {
            (rest, tests) = (Exit::jump(targets[last[0].1], Vec::new()), others);
        }
        for (i, run) in tests.iter().enumerate().rev() {
            let (first, last, target) = (run[0].0, run[run.len() - 1].0, targets[run[0].1]);
            let no = function.add_block(rest);
            let lower_taken = exhaustive
                || tests[..i].iter().map(|run| run.len()).sum::<usize>()
                    == usize::from(first - least);
            let within = match last.checked_add(1) {
                Some(end) => Exit::branch(Cond::Less, args, &[Byte::Imm(end)], target, no),
                None => Exit::jump(target, Vec::new()),
            };
            rest = match run.len() {
                1 => Exit::branch(Cond::Eq, args, &[Byte::Imm(first)], target, no),
                _ if lower_taken => within,
                _ => Exit::branch(
                    Cond::Less,
                    args,
                    &[Byte::Imm(first)],
                    targets[0],
                    function.add_block(within),
                ),
            };
        }
        rest
    }
}

/// Range checks, then a switch that lists every value from its first case to its last.
fn table(
    function: &mut Function,
    value: &[Byte],
    cases: &[(u8, usize)],
    targets: &[usize],
    exhaustive: bool,
) -> Exit {
    let (mut first, last) = (cases[0].0, cases[cases.len() - 1].0);
    if !exhaustive && usize::from(first) * 2 <= CASE_BYTES {
        first = 0;
    }
    let all = (first..=last)
        .map(|n| {
            (
                n,
                cases
                    .iter()
                    .find(|case| case.0 == n)
                    .map_or(0, |case| case.1),
            )
        })
        .collect();
    let mut exit = Exit {
        flow: Flow::Switch(all),
        args: value.to_vec(),
        targets: targets.to_vec(),
    };
    for (cond, bound) in [(Cond::AtLeast, last.wrapping_add(1)), (Cond::Less, first)] {
        if !exhaustive && bound != 0 {
            exit = Exit::branch(
                cond,
                value,
                &[Byte::Imm(bound)],
                targets[0],
                function.add_block(exit),
            );
        }
    }
    exit
}

/// A byte that is zero when the two halves of `args` are equal.
fn difference(function: &mut Function, block: usize, args: &[Byte]) -> Byte {
    let (a, b) = halves(args);
    let mut all = None;
    for (&x, &y) in a.iter().zip(b) {
        let differs = if y == Byte::ZERO {
            x
        } else {
            function.push(block, Op::Xor, vec![x, y], 1)[0]
        };
        all = Some(all.map_or(differs, |all| {
            function.push(block, Op::Or, vec![all, differs], 1)[0]
        }));
    }
    all.unwrap_or(Byte::ZERO)
}

pub fn equalities(function: &mut Function) {
    for block in 0..function.blocks.len() {
        for mut inst in std::mem::take(&mut function.blocks[block].insts) {
            if let Op::Test(cond @ (Cond::Eq | Cond::Ne)) = inst.op {
                inst.args = vec![difference(function, block, &inst.args), Byte::Imm(1)];
                inst.op = Op::Test(if cond == Cond::Eq {
                    Cond::Less
                } else {
                    Cond::AtLeast
                });
            }
            function.blocks[block].insts.push(inst);
        }
        let Exit {
            flow: Flow::Branch(cond @ (Cond::Eq | Cond::Ne)),
            args,
            targets,
        } = function.blocks[block].exit.clone()
        else {
            continue;
        };
        let (equal, unequal) = if cond == Cond::Eq {
            (targets[0], targets[1])
        } else {
            (targets[1], targets[0])
        };
        let (a, b) = halves(&args);
        // The low bytes are the likeliest to differ.
        let low_first = function.tempo.is_fast() && (b[0] != Byte::ZERO || a.len() > 2);
        let (zeros, others): (Vec<_>, Vec<_>) = a
            .iter()
            .copied()
            .zip(b.iter().copied())
            .skip(low_first.into())
            .partition(|pair| pair.1 == Byte::ZERO);
        let low = low_first.then_some((a[0], b[0]));
        let tests = low
            .map(|pair| vec![pair])
            .into_iter()
            .chain([zeros])
            .chain(others.into_iter().map(|pair| vec![pair]));
        let mut tests = tests.filter(|pairs| !pairs.is_empty()).peekable();
        let mut at = block;
        while let Some(pairs) = tests.next() {
            let (xs, ys): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
            let x = if xs.len() == 1 {
                xs[0]
            } else {
                difference(function, at, &[xs, ys.clone()].concat())
            };
            let mut next = equal;
            if tests.peek().is_some() {
                next = function.add_block(Exit::jump(equal, Vec::new()));
                function.blocks[next].rare = true;
            }
            function.blocks[at].exit = Exit::branch(Cond::Eq, &[x], &ys[..1], next, unequal);
            at = next;
        }
    }
    super::flow::split_edges(function);
}

/// Copies any parameter that a jump passes to another position of its own block, so the moves cannot clash.
pub fn swaps(function: &mut Function) {
    for block in 0..function.blocks.len() {
        let Exit {
            flow: Flow::Jump,
            args,
            targets,
        } = function.blocks[block].exit.clone()
        else {
            continue;
        };
        for (i, arg) in args.into_iter().enumerate() {
            if function.blocks[targets[0]]
                .params
                .iter()
                .position(|&param| Byte::Val(param) == arg)
                .is_some_and(|at| at != i)
            {
                function.blocks[block].exit.args[i] =
                    function.push(block, Op::Copy, vec![arg], 1)[0];
            }
        }
    }
}

/// Gives each pointer two values that are in no other pointer, and returns those pairs.
///
/// With `brief`, a pair is made anew for each access, so that none has to outlive a call.
pub fn pointers(function: &mut Function, brief: bool) -> Vec<[u32; 2]> {
    let (graph, def_blocks) = (function.graph(), function.def_blocks());
    let loops = graph.loops();
    let mut pairs: Vec<[u32; 2]> = Vec::new();
    // The pairs that hold each pointer, with the block from which they do.
    let mut made: HashMap<[Byte; 2], Vec<(usize, [u32; 2])>> = HashMap::new();
    for &block in &graph.order {
        for mut inst in std::mem::take(&mut function.blocks[block].insts) {
            if let Op::Load(mem) | Op::Store(mem) = inst.op
                && mem.base.is_none()
            {
                let wanted = [inst.args[1], inst.args[2]];
                let earlier = made.entry(wanted).or_default();
                let reusable = earlier
                    .iter()
                    .find(|(at, _)| !brief && graph.dominates(*at, block))
                    .map(|(_, pair)| *pair);
                let pair = reusable.unwrap_or_else(|| {
                    let mut ready = 0;
                    let pair = wanted.map(|half| match half {
                        Byte::Val(v)
                            if !brief
                                && wanted[0] != wanted[1]
                                && !pairs.as_flattened().contains(&v) =>
                        {
                            v
                        }
                        _ => {
                            let at = if brief {
                                block
                            } else {
                                invariant_place(&graph, &loops, &def_blocks, block, &[half])
                            };
                            ready = if graph.dominates(ready, at) {
                                at
                            } else {
                                ready
                            };
                            function.push(at, Op::Copy, vec![half], 1);
                            function.values - 1
                        }
                    });
                    earlier.push((ready, pair));
                    pairs.push(pair);
                    pair
                });
                inst.args[1..3].copy_from_slice(&pair.map(Byte::Val));
            }
            function.blocks[block].insts.push(inst);
        }
    }
    pairs
}

/// The first result that is always 0 or 1, and so can travel in the carry.
pub fn flag_result(
    function: &Function,
    returns_flag: impl Fn(Sym, usize) -> bool,
) -> Option<usize> {
    let mut flags = vec![true; function.values as usize];
    function.blocks[0]
        .params
        .iter()
        .for_each(|&param| flags[param as usize] = false);
    let is_flag = |flags: &[bool], byte: Byte| {
        byte.val()
            .map_or(matches!(byte, Byte::Imm(0 | 1) | Byte::Undef), |v| flags[v])
    };
    loop {
        let before = flags.clone();
        for block in &function.blocks {
            for (inst, (i, &out)) in block
                .insts
                .iter()
                .flat_map(|inst| inst.outs.iter().enumerate().map(move |out| (inst, out)))
            {
                flags[out as usize] &= match inst.op {
                    Op::Test(_) => true,
                    Op::And => inst.args.iter().any(|&arg| is_flag(&before, arg)),
                    Op::Or | Op::Xor => inst.args.iter().all(|&arg| is_flag(&before, arg)),
                    Op::Call { callee, .. } => returns_flag(callee, i),
                    _ => false,
                };
            }
            if block.exit.flow == Flow::Jump {
                for (&param, &arg) in function.blocks[block.exit.targets[0]]
                    .params
                    .iter()
                    .zip(&block.exit.args)
                {
                    flags[param as usize] &= is_flag(&before, arg);
                }
            }
        }
        if flags == before {
            break;
        }
    }
    let returns = || {
        function
            .blocks
            .iter()
            .filter(|block| block.exit.flow == Flow::Return)
    };
    (0..function.results).find(|&i| returns().all(|block| is_flag(&flags, block.exit.args[i])))
}

/// Branches on each returned test that would not leave its truth in the carry.
pub fn flag_returns(function: &mut Function, result: usize) {
    let uses = function.use_counts();
    for block in 0..function.blocks.len() {
        let Block {
            insts,
            exit: exit @ Exit {
                flow: Flow::Return, ..
            },
            ..
        } = &function.blocks[block]
        else {
            continue;
        };
        let only_use = |inst: &Inst| matches!(inst.outs[..], [out] if Byte::Val(out) == exit.args[result] && uses[out as usize] == 1);
        let Some(at) = insts.iter().position(only_use) else {
            continue;
        };
        let (cond, args) = match (insts[at].op, &insts[at].args[..]) {
            (Op::Test(Cond::AtLeast), _) | (Op::Test(Cond::Ne), [_, Byte::ZERO]) => continue,
            (Op::Test(cond), args) => (cond, args.to_vec()),
            (Op::Xor, &[flag, Byte::Imm(1)]) => (Cond::Eq, vec![flag, Byte::ZERO]),
            _ => continue,
        };
        let mut exit = exit.clone();
        let targets = [1, 0].map(|truth| {
            exit.args[result] = Byte::Imm(truth);
            function.add_block(exit.clone())
        });
        function.blocks[block].insts.remove(at);
        function.blocks[block].exit = Exit {
            flow: Flow::Branch(cond),
            args,
            targets: targets.to_vec(),
        };
    }
}
