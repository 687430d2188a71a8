//! Reads byte code back into rules, for the checker and the trace.

use std::ops::Range;

use rogue_6502::actor::Kind;
use rogue_6502::script::shorthand::lengthen;
use rogue_6502::script::{
    Argument, Effect, Event, INHERIT, NOT, Need, OR, Op, Operand, Var, split_key,
};
use rogue_6502::tables::Tables;

#[derive(Clone, Debug)]
pub struct Rule {
    /// Or `ANY_STATE`.
    pub state: u8,
    pub event: Event,
    pub operations: Vec<Operation>,
    /// Where it lies in the tables, with its group's `end` if it is alone in that.
    pub bytes: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Operation {
    pub op: Op,
    pub negated: bool,
    pub operands: Vec<Argument>,
}

impl Operation {
    /// The level that it leaves for.
    pub fn destination(&self) -> Option<Argument> {
        let mut operands = self.op.spec().operands.iter().zip(&self.operands);
        let level = operands.find(|(operand, _)| **operand == Operand::Named(Need::Level));
        level.map(|(_, argument)| *argument)
    }

    /// The variable that it changes.
    pub fn target(&self) -> Option<Var> {
        match (self.op.spec().operands.first(), self.operands.first()) {
            (Some(Operand::Target), Some(&Argument::Variable(var))) => Some(var),
            _ => None,
        }
    }

    /// The variables whose values it uses, other than to change them.
    pub fn sources(&self) -> impl Iterator<Item = Var> {
        let operands = self.operands.iter().skip(self.target().iter().len());
        operands.filter_map(|&operand| match operand {
            Argument::Variable(var) => Some(var),
            Argument::Number(_) => None,
        })
    }

    /// The item that it asks for by name.
    pub fn key(&self) -> Option<Kind> {
        match self.operands.first() {
            Some(&Argument::Number(kind)) if self.op.has(Effect::AsksForItem) => Some(Kind(kind)),
            _ => None,
        }
    }
}

/// The rules of `kind`. Those that one event can try are in the order in which it tries them.
pub fn rules(tables: &Tables, kind: Kind) -> Vec<Rule> {
    let mut rules = Vec::new();
    let (mut start, mut at) = (tables.behaviour(kind), 0_u8);
    loop {
        let code = |offset: u8| tables.code(start, offset);
        let (key, end) = (code(at), code(at.wrapping_add(1)));
        let inherited = u16::from_le_bytes([end, code(at.wrapping_add(2))]);
        if key == INHERIT && inherited < start {
            (start, at) = (inherited, 0);
            continue;
        }
        // The trace reads a machine's memory, which may hold anything.
        let Some((state, event)) = split_key(key).filter(|_| end > at) else {
            return rules;
        };
        let mut first = at + 1;
        at = at.saturating_add(2);
        let has_several = at < end && code(at) == OR;
        at += u8::from(has_several);
        loop {
            let mut next = end;
            if has_several {
                (first, next, at) = (at, code(at).min(end), at.saturating_add(1));
            }
            rules.push(Rule {
                state,
                event,
                operations: operations((at..next).map(code)),
                bytes: usize::from(start) + usize::from(first)
                    ..usize::from(start) + usize::from(next),
            });
            at = at.max(next);
            if at >= end {
                break;
            }
        }
    }
}

fn operations(mut bytes: impl Iterator<Item = u8>) -> Vec<Operation> {
    let mut operations = Vec::new();
    while let Some(byte) = bytes.next() {
        let (op, operands) = if let Some(op) = Op::decode(byte & !NOT) {
            let operands = op.spec().operands.iter();
            (
                op,
                operands
                    .filter_map(|_| Argument::read(&mut bytes))
                    .collect(),
            )
        } else if let Some((op, operands)) = lengthen(byte & !NOT, &mut bytes) {
            (op, operands.into())
        } else {
            break;
        };
        let negated = byte & NOT != 0;
        operations.push(Operation {
            op,
            negated,
            operands,
        });
    }
    operations
}
