//! A short way through the turns of a crowd: actors of one kind and state that follow each other in
//! the roster. Its rules for a turn must start in this way:
//!
//! ```text
//! on turn if distance < NEAREST: ...
//! on turn if distance < LIMIT: chase      with or without the condition
//! on turn ...
//! ```
//!
//! Between the two distances, each then chases without the rules being read again.

use mos_attributes::hot;

use super::World;
use super::pursuit::{PlainStep, Pursuit};
use super::rule_cache::Position;
use crate::actor::{ActorId, Field, Kind};
use crate::script::shorthand::NEARER;
use crate::script::{self, Argument, Event, OR, Op, Var};

/// No two cells are so many steps apart.
const NO_LIMIT: u8 = 128;

#[derive(Clone, Copy)]
struct ChaseRule {
    nearest: u8,
    limit: Argument,
    /// Where the rule that chases ends.
    end: u8,
}

impl World {
    /// Gives their turns to those after `id` that are of `kind` and in `state`, which `id` has just
    /// had a turn as. Returns the last that has had one.
    #[hot]
    pub(super) fn crowd_turn(&mut self, mut id: ActorId, kind: Kind, state: u8) -> ActorId {
        let Some(rule) = self.chase_rule(kind, state) else {
            return id;
        };
        while self.may_act() {
            let limit = match rule.limit {
                Argument::Number(number) => number,
                Argument::Variable(var) => self.hero[var],
            };
            let outcome = loop {
                let (actors, next) = (&self.level.actors, self.roster.after(id));
                if actors.kind(next) != kind || actors[(Field::State, next)] != state {
                    return id;
                }
                id = next;
                let (ways, steps) = actors.cell(id).bearing(self.hero_cell());
                if steps < rule.nearest || steps >= limit {
                    break PlainStep::Unusual;
                }
                match self.step_plainly(id, ways, Pursuit::Chase) {
                    PlainStep::Taken if !self.queue.waiting => {}
                    other => break other,
                }
            };
            if outcome == PlainStep::Taken {
                self.deliver_events();
                continue;
            } else if outcome == PlainStep::Blocked {
                self.failed_up_to = rule.end;
            }
            self.give_turn(id);
        }
        id
    }

    #[inline(never)]
    fn chase_rule(&self, kind: Kind, state: u8) -> Option<ChaseRule> {
        let Position { start, at } = self.rule_cache.get(kind, script::key(state, Event::Turn))?;
        let code = |at: u8, further| self.tables.code(start, at.wrapping_add(further));
        if self.is_traced || at == Position::NOWHERE || code(at, 1) != OR || code(at, 3) != NEARER {
            return None;
        }
        let (mut second, mut limit) = (code(at, 2), NO_LIMIT);
        let end = code(second, 0);
        second = second.wrapping_add(1);
        if code(second, 0) == NEARER {
            (limit, second) = (code(second, 1), second.wrapping_add(2));
        }
        let limit = Argument::short(limit)?;
        let fits = code(second, 0) == Op::Chase as u8
            && second.wrapping_add(1) == end
            && end != code(at, 0)
            && !matches!(limit, Argument::Variable(Var(Var::HERO_COUNT..)));
        // A variable in place of `nearest` is a byte above any distance, so it is never reached.
        fits.then_some(ChaseRule {
            nearest: code(at, 4),
            limit,
            end,
        })
    }
}
