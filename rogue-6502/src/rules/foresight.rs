//! What a careful player expects of a cell, for running and travel.
//!
//! The rules of what lies there are rehearsed: conditions are tested as for the hero's next turn,
//! and the first action that matters is noted instead of done.

use super::World;
use super::effort::Effort;
use super::interpreter::is_multiple;
use super::pursuit::Footing;
use crate::actor::{ActorId, Kind};
use crate::geometry::Cell;
use crate::level::SEEN;
use crate::script::{Event, Op, Var};
use crate::tables::{Column, Flags, Traits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Risk {
    None,
    /// A trap, a thing in the way, or a hazard that is harmless for now. Go round it if possible.
    Some,
    /// Unknown, solid or harmful.
    Barred,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rehearsal {
    Off,
    /// The hero counts as on the ground unless levitation outlasts `World::turns_ahead`.
    Harmless,
    Acted,
}

impl World {
    /// The risk of walking into `cell`, if `turns` more will pass before the hero is safe again.
    pub fn risk(&mut self, cell: Cell, turns: u8) -> Risk {
        let byte = self.level.byte(cell);
        let top = ActorId(byte & !SEEN);
        if byte < SEEN {
            return Risk::Barred;
        } else if top == ActorId::HERO {
            return Risk::None;
        }
        let id = self.remembered(top);
        self.turns_ahead = turns;
        let risk = match self.footing(id) {
            Footing::Plain => Risk::None,
            Footing::Blocked | Footing::Wall => return Risk::Barred,
            Footing::Noticing | Footing::Eventful => self.risk_of(id),
        };
        let in_the_way = id != top && self.flags(top).contains(Flags::SOLID) && self.is_lit(cell);
        if in_the_way && risk == Risk::None && !self.level.actors.is_ally(top) {
            Risk::Some
        } else {
            risk
        }
    }

    fn risk_of(&mut self, id: ActorId) -> Risk {
        let (flags, traits) = (self.flags(id), self.traits(id));
        let risky = if traits.contains(Traits::HAZARD) {
            if self.would_act(Event::Step, id) || self.would_act(Event::Turn, id) {
                return Risk::Barred;
            }
            true
        } else if flags.contains(Flags::SOLID) {
            // What opens to a bump but can be seen past is furniture, rather than a door.
            !flags.contains(Flags::OPAQUE)
        } else {
            !traits.contains(Traits::ITEM)
                && !self.looks_like_floor(id)
                && self.would_act(Event::Step, id)
        };
        if risky { Risk::Some } else { Risk::None }
    }

    /// A trap in disguise must not give itself away by being avoided.
    fn looks_like_floor(&self, id: ActorId) -> bool {
        let tile = self.tables.get(Column::Tile, self.level.actors.kind(id));
        tile == 0 || tile == self.tables.get(Column::Tile, Kind::FLOOR)
    }

    fn would_act(&mut self, event: Event, id: ActorId) -> bool {
        (self.me, self.other, self.owner) = (id, ActorId::HERO, self.level.actors.kind(id));
        (self.rehearsal, self.effort) = (Rehearsal::Harmless, Effort::ALL);
        self.run_rules(event);
        core::mem::replace(&mut self.rehearsal, Rehearsal::Off) == Rehearsal::Acted
    }

    /// Stands in for every operation while no effort is left, which is how a rehearsal starts.
    /// Returns how it turns out, or `None` if it changes nothing and can be tried for real.
    pub(super) fn rehearse(&mut self, op: Op, a: u8) -> Option<bool> {
        let on_its_turn = self.event == Event::Turn;
        Some(match op {
            _ if self.rehearsal == Rehearsal::Off => false,
            Op::Equal | Op::Seen | Op::Has | Op::Swap => return None,
            Op::Hostile => false,
            Op::Grounded => self.hero[Var::LEVITATION] <= self.turns_ahead,
            Op::Every => is_multiple(self.next_beat(), a),
            Op::Covered | Op::Sound | Op::Warn => true,
            Op::Chance | Op::After | Op::Goto | Op::Become | Op::Vanish if on_its_turn => true,
            // Whatever else a rule may come to do is worth avoiding.
            _ => {
                self.rehearsal = Rehearsal::Acted;
                false
            }
        })
    }
}
