//! Writes blocks out in a line, and makes every branch reach.

use super::{Code, Exit, Flag, Inst, Loc, Reg, Target};
use crate::symbol::Sym;
use std::cmp::Reverse;

/// A jump that runs this often gives way to a copy of its target, if that has up to this many bytes.
const REPEATED_RUNS: f32 = 5.0;
const REPEATED_BYTES: u32 = 8;

#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    Label(usize),
    Inst(Inst),
    Branch(Flag, usize),
    /// With a flag that is certain, it is written as a branch.
    Jump(usize, Option<Flag>),
    TailCall(Sym),
    Table {
        index: Reg,
        first: u8,
        targets: Vec<usize>,
    },
    Dispatch(Loc),
    Return,
    Trap,
}

impl Line {
    pub fn size(&self, target: &Target) -> u32 {
        match self {
            Self::Label(_) => 0,
            Self::Inst(inst) => target.size(*inst),
            Self::Return => 1,
            Self::Branch(..) | Self::Jump(_, Some(_)) => 2,
            Self::Jump(..) | Self::TailCall(_) | Self::Dispatch(_) | Self::Trap => 3,
            Self::Table { targets, .. } => 9 + 2 * targets.len() as u32,
        }
    }

    fn falls_through(&self) -> bool {
        matches!(self, Self::Label(_) | Self::Inst(_) | Self::Branch(..))
    }

    fn labels(&self) -> &[usize] {
        match self {
            Self::Branch(_, label) | Self::Jump(label, _) => std::slice::from_ref(label),
            Self::Table { targets, .. } => targets,
            _ => &[],
        }
    }
}

/// Whether a copy of a block would be short, and save a jump to it.
fn is_worth_repeating(code: &Code, order: &[usize], b: usize, target: &Target) -> bool {
    let block = &code.blocks[b];
    let saves = match block.exit {
        Exit::Jump(to) => !order.windows(2).any(|pair| pair == [b, to]),
        Exit::Branch(..) | Exit::Return => true,
        _ => false,
    };
    saves
        && target.size_of(&block.insts) <= REPEATED_BYTES
        && block.insts.iter().all(|inst| inst.callee().is_none())
}

pub fn lines(code: &Code, order: &[usize], target: &Target) -> Vec<Line> {
    let graph = code.graph();
    let (loops, frequencies) = (graph.loops(), code.frequencies(&graph));
    let mut lines = Vec::new();
    for (place, &b) in order.iter().enumerate() {
        let (mut block, next) = (&code.blocks[b], order.get(place + 1).copied());
        lines.push(Line::Label(b));
        lines.extend(block.insts.iter().copied().map(Line::Inst));
        if let Exit::Jump(to) = block.exit
            && Some(to) != next
            && code.tempo.has_room()
            && code.tempo.runs(frequencies[b]) >= REPEATED_RUNS
            && is_worth_repeating(code, order, to, target)
        {
            block = &code.blocks[to];
            lines.extend(block.insts.iter().copied().map(Line::Inst));
        }
        match block.exit.clone() {
            Exit::Jump(to) if Some(to) == next => {}
            Exit::Jump(to)
                if code.blocks[to].exit == Exit::Return
                    && target.size_of(&code.blocks[to].insts) <= 1 =>
            {
                lines.extend(
                    code.blocks[to]
                        .insts
                        .iter()
                        .copied()
                        .map(Line::Inst)
                        .chain([Line::Return]),
                );
            }
            Exit::Jump(to) => lines.push(Line::Jump(to, block.certain)),
            Exit::Branch(flag, yes, no) if Some(yes) == next => {
                lines.push(Line::Branch(flag.inverse(), no))
            }
            Exit::Branch(flag, yes, no) if Some(no) == next => lines.push(Line::Branch(flag, yes)),
            Exit::Branch(flag, yes, no) => {
                // The second side takes longer, but its jump can be made long in one byte.
                let distance = |to: usize| {
                    order
                        .iter()
                        .position(|&b| b == to)
                        .map(|at| at.abs_diff(place))
                };
                let shared_loops = |to: usize| {
                    loops
                        .iter()
                        .filter(|l| l.blocks.contains(&b) && l.blocks.contains(&to))
                        .count()
                };
                let rank = |to: usize| (shared_loops(to), Reverse(distance(to)));
                let (flag, first, second) = match rank(no) > rank(yes) {
                    true => (flag.inverse(), no, yes),
                    false => (flag, yes, no),
                };
                lines.extend([
                    Line::Branch(flag, first),
                    Line::Jump(second, Some(flag.inverse())),
                ])
            }
            Exit::Table {
                index,
                first,
                targets,
            } => lines.push(Line::Table {
                index,
                first,
                targets,
            }),
            Exit::Dispatch(to) => lines.push(Line::Dispatch(to)),
            Exit::Trap => lines.push(Line::Trap),
            Exit::Return | Exit::Unreachable => {
                match block.insts.last().and_then(|inst| inst.tail_callee()) {
                    Some(callee) if block.exit == Exit::Return => lines
                        .splice(lines.len() - 1.., [Line::TailCall(callee)])
                        .for_each(drop),
                    Some(_) => {}
                    None => lines.push(Line::Return),
                }
            }
        }
    }
    let mut layout = Layout {
        lines,
        labels: code.blocks.len(),
        target,
    };
    layout.share_returns();
    while layout.mend_a_branch() {}
    while !code.tempo.is_fast() && layout.branch_to_a_return().is_some() {}
    let used: Vec<_> = layout
        .lines
        .iter()
        .flat_map(Line::labels)
        .copied()
        .collect();
    layout
        .lines
        .retain(|line| !matches!(line, Line::Label(label) if !used.contains(label)));
    layout.lines
}

struct Layout<'a> {
    lines: Vec<Line>,
    /// How many labels exist.
    labels: usize,
    target: &'a Target,
}

impl Layout<'_> {
    /// The first line after a label that is not a label.
    fn find(&self, label: usize) -> usize {
        let start = self
            .lines
            .iter()
            .position(|line| *line == Line::Label(label))
            .unwrap_or_default();
        start
            + self.lines[start..]
                .iter()
                .take_while(|line| matches!(line, Line::Label(_)))
                .count()
    }

    fn new_label(&mut self) -> usize {
        self.labels += 1;
        self.labels - 1
    }

    /// Drops an `rts` that is only branched to, if there is another.
    fn share_returns(&mut self) {
        let lone = |lines: &[Line]| match lines {
            [before, Line::Label(_), Line::Return] => !before.falls_through(),
            _ => false,
        };
        while let Some(at) = self.lines.windows(3).position(lone)
            && let Some(other) =
                (0..self.lines.len()).rfind(|&i| i != at + 2 && self.lines[i] == Line::Return)
        {
            let label = self.lines.remove(at + 1);
            self.lines.remove(at + 1);
            self.lines
                .insert(if other > at { other - 2 } else { other }, label);
        }
    }

    /// Turns a branch around an `rts` into a branch to another that is in reach.
    fn branch_to_a_return(&mut self) -> Option<()> {
        let is_target = |label: &usize| self.lines.iter().any(|line| line.labels().contains(label));
        let (at, flag, other) = self.lines.iter().enumerate().find_map(|(at, line)| {
            let Line::Branch(flag, beyond) = *line else {
                return None;
            };
            let labels = self.lines[at + 1..]
                .iter()
                .take_while(|line| matches!(line, Line::Label(label) if !is_target(label)));
            let own = at + 1 + labels.count();
            let is_near = |other: usize| {
                let between = &self.lines[at.min(other)..at.max(other)];
                between.iter().map(|line| self.line_size(line)).sum::<i32>() < 126
            };
            let after = self
                .lines
                .get(own + 1..)?
                .iter()
                .take_while(|line| matches!(line, Line::Label(_)));
            (self.lines[own] == Line::Return
                && after.into_iter().any(|line| *line == Line::Label(beyond)))
            .then_some(())?;
            let other = (0..self.lines.len())
                .find(|&i| i != own && self.lines[i] == Line::Return && is_near(i))?;
            Some((at..own + 1, flag, other))
        })?;
        let new = self.new_label();
        let shift = usize::from(other < at.start);
        self.lines.insert(other, Line::Label(new));
        self.lines.splice(
            at.start + shift..at.end + shift,
            [Line::Branch(flag.inverse(), new)],
        );
        Some(())
    }

    /// Mends the first branch that cannot reach: through a line that leads to the same place, or with a jump.
    fn mend_a_branch(&mut self) -> bool {
        let mut starts = vec![0];
        let mut label_starts = vec![0; self.labels];
        for line in &self.lines {
            let start = starts[starts.len() - 1];
            if let Line::Label(label) = line {
                label_starts[*label] = start;
            }
            starts.push(start + self.line_size(line));
        }
        let too_far = |(i, line): (usize, &Line)| match *line {
            Line::Branch(_, label) | Line::Jump(label, Some(_))
                if !(-128..128).contains(&(label_starts[label] - starts[i + 1])) =>
            {
                Some((i, label))
            }
            _ => None,
        };
        let Some((at, label)) = self.lines.iter().enumerate().find_map(too_far) else {
            return false;
        };
        let far = match &self.lines[self.find(label)] {
            end @ (Line::Return | Line::Trap | Line::TailCall(_)) => end.clone(),
            Line::Jump(onward, None) => Line::Jump(*onward, None),
            _ => Line::Jump(label, None),
        };
        let Line::Branch(flag, _) = self.lines[at] else {
            self.lines[at] = far;
            return true;
        };
        // The margin leaves room for later growth.
        let near = |i: &usize| (starts[*i] - starts[at + 1]).abs() < 120;
        let new = self.new_label();
        let alike = [Line::Branch(flag, label), Line::Jump(label, Some(flag))];
        let relay = (0..self.lines.len()).filter(near).find(|&i| {
            alike.contains(&self.lines[i]) && (label_starts[label] - starts[i + 1]).abs() < 120
        });
        self.lines[at] = Line::Branch(flag, new);
        let gaps = (1..=self.lines.len())
            .filter(near)
            .filter(|&i| !self.lines[i - 1].falls_through());
        if let Some(same) = (0..self.lines.len())
            .filter(near)
            .find(|&i| self.lines[i] == far)
            .or(relay)
        {
            self.lines.insert(same, Line::Label(new));
        } else if let Some(gap) = gaps.max() {
            self.lines.splice(gap..gap, [Line::Label(new), far]);
        } else {
            self.lines.splice(
                at..=at,
                [Line::Branch(flag.inverse(), new), far, Line::Label(new)],
            );
        }
        true
    }

    fn line_size(&self, line: &Line) -> i32 {
        line.size(self.target).cast_signed()
    }
}
