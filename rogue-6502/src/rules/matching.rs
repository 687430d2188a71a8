//! Finds the rules that answer an event, and tries them in order.

use core::hint::cold_path;

use mos_attributes::hot;

use super::World;
use super::foresight::Rehearsal;
use super::rule_cache::Position;
use crate::actor::{ActorId, Field};
use crate::script::{self, ANY_STATE, END, Event, INHERIT, OR};

impl World {
    /// Tries the owner's rules for `event`, and says whether one finished.
    #[hot]
    pub(super) fn run_rules(&mut self, event: Event) -> bool {
        (self.event, self.quarry) = (event, ActorId::HERO);
        let (me, other) = (self.me, self.other);
        let key = script::key(self.level.actors[(Field::State, me)], event);
        let Position { mut start, mut at } = match self.rule_cache.get(self.owner, key) {
            Some(position) => position,
            None => {
                cold_path();
                self.find_first_group(key)
            }
        };
        while at != Position::NOWHERE {
            let end = self.tables.code(start, at);
            at = at.wrapping_add(1);
            let mut next = end;
            if self.failed_up_to != 0 {
                cold_path();
                next = core::mem::take(&mut self.failed_up_to);
                at = next.wrapping_add(1);
                next = self.tables.code(start, next);
            } else if at == end {
                cold_path();
                return true;
            } else if self.tables.code(start, at) == OR {
                at = at.wrapping_add(1);
                next = self.tables.code(start, at);
                at = at.wrapping_add(1);
            }
            loop {
                if self.run_rule(start, at, next) {
                    self.effort.spend_in_place(next / 4 + 2);
                    return true;
                }
                if self.has_acted {
                    cold_path();
                    (self.me, self.other, self.quarry) = (me, other, ActorId::HERO);
                    self.has_acted = false;
                }
                if next == end {
                    break;
                }
                (at, next) = (next.wrapping_add(1), self.tables.code(start, next));
            }
            cold_path();
            Position { start, at } = self.find_group(start, end, key);
        }
        cold_path();
        false
    }

    #[inline(never)]
    fn find_first_group(&mut self, key: u8) -> Position {
        let position = self.find_group(self.tables.behaviour(self.owner), 0, key);
        // A search that was cut short must not hide the rules from later turns.
        if !self.skips_inherited() {
            self.rule_cache.set(self.owner, key, position);
        }
        position
    }

    fn skips_inherited(&self) -> bool {
        self.effort.is_exhausted() && self.rehearsal == Rehearsal::Off
    }

    /// The first group that answers `key`, from `at` on or in what is inherited.
    #[hot]
    fn find_group(&mut self, mut start: u16, mut at: u8, key: u8) -> Position {
        let in_any_state = key | ANY_STATE << 4;
        loop {
            let found = self.tables.code(start, at);
            at = at.wrapping_add(1);
            if found < INHERIT {
                if found == key || found == in_any_state {
                    return Position { start, at };
                }
                at = self.tables.code(start, at);
                continue;
            }
            cold_path();
            self.effort.spend_in_place(at / 4 + 1);
            if found == END || self.skips_inherited() {
                let at = Position::NOWHERE;
                return Position { start, at };
            }
            let byte = |at| self.tables.code(start, at);
            (start, at) = (u16::from_le_bytes([byte(at), byte(at.wrapping_add(1))]), 0);
        }
    }
}
