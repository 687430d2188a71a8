//! Turns the cold code that repeats, in the resident code and all overlays together, into subroutines.

use crate::machine::outline::{self, Run};
use crate::machine::{Block, Code, Exit, Inst, Target};
use crate::options::Options;
use crate::program::Program;
use crate::symbol::Sym;
use crate::tempo::Tempo;

const OUTLINING_ROUNDS: usize = 4;
/// A call costs 12 cycles and saves few bytes, so it is kept out of blocks this much cooler than hot.
const OUTLINING_CAUTION: f32 = 2.5;
/// Whoever names a function with `--fast` knows better than our guess which of its paths are hot.
/// Nor is the guess worth relying on where there are bytes to spare.
const OUTLINING_CAUTION_WHEN_NAMED: f32 = 50.0;

/// The bytes that a call must save at each site to be worth its time in a tight loop of small code.
const WARM_DELAY: i64 = 4;

/// One copy of a function.
pub struct Routine {
    pub sym: Sym,
    /// 0 for the resident code, or the number of an overlay.
    pub part: usize,
    pub code: Code,
    /// The blocks that must stay as they are.
    hot: Vec<usize>,
    /// Those in which only a long sequence is worth a call.
    warm: Vec<usize>,
}

impl Routine {
    pub fn new(program: &Program, sym: Sym, part: usize, options: &Options) -> Self {
        let mut hot = program.reentering_blocks(sym);
        let mut warm = program.hot_blocks(sym, options);
        if program.code[&sym].tempo.is_fast() {
            hot.append(&mut warm);
        }
        let code = program.code[&sym].clone();
        Self {
            sym,
            part,
            code,
            hot,
            warm,
        }
    }

    /// Makes a branch around one instruction a guard on it, so that a sequence can hold both.
    fn guard_short_sides(&mut self) {
        let graph = self.code.graph();
        let blocks = &mut self.code.blocks;
        for &b in &graph.order {
            while let Exit::Branch(flag, yes, no) = blocks[b].exit
                && let Some((flag, side, join)) = [(flag, yes, no), (flag.inverse(), no, yes)]
                    .into_iter()
                    .find(|&(_, side, join)| blocks[side].exit == Exit::Jump(join))
                && let [inst @ Inst { guard: None, .. }] = blocks[side].insts[..]
                && inst.pushes() == 0
                && (graph.preds[side].len(), graph.preds[join].len()) == (1, 2)
                && ![side, join].iter().any(|&other| other == 0 || other == b)
                && ![b, side, join]
                    .iter()
                    .any(|block| self.hot.contains(block) || self.warm.contains(block))
            {
                let gone = || Block::new(Vec::new(), Exit::Unreachable);
                blocks[side] = gone();
                let mut rest = std::mem::replace(&mut blocks[join], gone());
                let guarded = Inst {
                    guard: Some(flag),
                    ..inst
                };
                rest.insts = [&blocks[b].insts[..], &[guarded], &rest.insts].concat();
                blocks[b] = Block {
                    rare: blocks[b].rare,
                    ..rest
                };
            }
        }
    }

    fn runs(&mut self) -> impl Iterator<Item = Run<'_>> {
        let blocks = self.code.blocks.iter_mut().enumerate();
        let cold = blocks.filter(|(b, _)| !self.hot.contains(b));
        cold.map(|(b, block)| Run {
            delay: if self.warm.contains(&b) {
                WARM_DELAY
            } else {
                0
            },
            part: self.part,
            returns: block.exit == Exit::Return,
            insts: &mut block.insts,
        })
    }
}

pub fn run(routines: &mut Vec<Routine>, target: &mut Target) {
    for _ in 0..OUTLINING_ROUNDS {
        routines.iter_mut().for_each(Routine::guard_short_sides);
        let mut runs: Vec<_> = routines.iter_mut().flat_map(Routine::runs).collect();
        let made = outline::extract(&mut runs, target);
        if made.is_empty() {
            return;
        }
        routines.extend(made.into_iter().map(|(sym, part, body)| Routine {
            sym,
            part,
            code: Code::new(vec![Block::new(body, Exit::Return)]),
            hot: Vec::new(),
            warm: Vec::new(),
        }));
    }
}

impl Program {
    /// In a small function, the blocks of innermost loops that call nothing but leaves.
    fn hot_blocks(&self, sym: Sym, options: &Options) -> Vec<usize> {
        let code = &self.code[&sym];
        if code.tempo.is_fast() {
            let frequencies = code.frequencies(&code.graph());
            let blocks = 0..code.blocks.len();
            let caution = if options.small || code.tempo.has_room() {
                OUTLINING_CAUTION_WHEN_NAMED
            } else {
                OUTLINING_CAUTION
            };
            // Behind the many tests of a parser, even a loop looks cold.
            let loops = code.graph().loops();
            let repeats = |b| {
                code.tempo.has_room() && loops.iter().filter(|l| l.blocks.contains(&b)).count() > 1
            };
            return blocks
                .filter(|&b| code.tempo.is_hot(frequencies[b] * caution) || repeats(b))
                .collect();
        }
        let is_leaf = |callee| {
            self.code
                .get(&callee)
                .is_some_and(|code| code.insts().all(|inst| inst.callee().is_none()))
        };
        let loops = code.graph().loops();
        let innermost = loops.iter().filter(|outer| {
            loops
                .iter()
                .all(|inner| inner.header == outer.header || !outer.blocks.contains(&inner.header))
        });
        let tight = innermost.filter(|l| {
            l.blocks
                .iter()
                .flat_map(|&b| &code.blocks[b].insts)
                .filter_map(|inst| inst.callee())
                .all(is_leaf)
        });
        tight
            .filter(|_| code.tempo != Tempo::Tiny)
            .flat_map(|l| l.blocks.clone())
            .collect()
    }
}
