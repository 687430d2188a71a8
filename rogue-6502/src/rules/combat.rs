//! Blows, missiles and blasts, all dealt by `me`.

use super::World;
use crate::actor::{ActorId, Field, Kind, MADE_BY_HERO};
use crate::geometry::{Cell, Direction, distance};
use crate::hero::EQUIPMENT;
use crate::script::{Event, Var};
use crate::tables::{Column, Flags};
use crate::text::{Message, Name, Sound};

/// A blow goes wide this many times in 256.
const MISS_ODDS: u8 = 32;

impl World {
    pub(super) fn attack(&mut self) -> bool {
        // A second blow at what the first has killed would be told of.
        if self.health(self.other) == 0 && !self.tables.is_format_1() {
            return false;
        }
        let power = if self.me == ActorId::HERO {
            self.with_equipment(self.hero[Var::ATTACK], 0)
        } else {
            self.owner_power()
        };
        self.strike(self.other, power)
    }

    /// `base`, with the power and the charge of what is in entry `slot` of [`EQUIPMENT`].
    fn with_equipment(&self, base: u8, slot: u8) -> u8 {
        let kind = Kind(self.hero[EQUIPMENT[usize::from(slot)]]);
        base.saturating_add(self.tables.get(Column::Power, kind))
            .saturating_add_signed(self.hero.worn_charge(slot))
    }

    fn owner_power(&self) -> u8 {
        self.tables.get(Column::Power, self.owner)
    }

    /// Deals from half of `power` to all of it, less what the hero's armour stops.
    fn strike(&mut self, target: ActorId, power: u8) -> bool {
        let mut damage = power.wrapping_sub(self.hero.rng.below(power / 2 + 1));
        if self.hero.rng.byte() < MISS_ODDS {
            damage = 0;
        }
        if target == ActorId::HERO {
            let defence = self.with_equipment(self.hero[Var::DEFENCE], 1);
            damage = damage.saturating_sub(self.hero.rng.below(defence.saturating_add(1)));
            self.hero[Var::NUMBER] = self.damage_to(target, damage);
            self.say_of(
                if damage == 0 {
                    Message::IT_MISSES
                } else {
                    Message::IT_HITS
                },
                self.owner,
            );
        } else if self.me == ActorId::HERO {
            self.hero[Var::NUMBER] = self.damage_to(target, damage);
            self.report.sound = Sound::HIT;
            let message = if damage == 0 {
                Message::YOU_MISS
            } else {
                Message::YOU_HIT
            };
            self.say_of(message, self.level.actors.kind(target));
        }
        self.harm(target, damage, Name::of(self.owner));
        damage != 0
    }

    /// A sleeper suffers double, as does the hero under the cruel challenge.
    fn damage_to(&self, target: ActorId, damage: u8) -> u8 {
        let is_doubled = match target {
            ActorId::HERO => self.hero[Var::CRUEL] != 0,
            _ => self.is_asleep(target),
        };
        damage.saturating_add(if is_doubled { damage } else { 0 })
    }

    /// Harms `target` other than by a blow, which the hero is told of.
    pub(super) fn wound(&mut self, target: ActorId, damage: u8, cause: Name) {
        if target == ActorId::HERO && damage != 0 && !self.tables.is_format_1() {
            self.hero[Var::NUMBER] = self.damage_to(target, damage);
            self.say_named(Message::YOU_LOSE, cause);
        }
        self.harm(target, damage, cause);
    }

    /// Takes hit points from `target`, if it has any.
    fn harm(&mut self, target: ActorId, damage: u8, cause: Name) {
        if damage == 0 || !self.is_mortal(target) {
            return;
        }
        let damage = self.damage_to(target, damage);
        let left;
        if target == ActorId::HERO {
            left = self.hero[Var::HP].saturating_sub(damage);
            self.hero[Var::HP] = left;
            self.hero.killer = cause;
            self.report.sound = Sound::HURT;
            let report = &mut self.report;
            (report.alarming, report.hero_changed, report.hero_hurt) = (true, true, true);
        } else {
            left = self.level.actors[(Field::Health, target)].saturating_sub(damage);
            self.level.actors[(Field::Health, target)] = left;
        }
        let cause = match self.level.actors[(Field::Facing, self.me)] & MADE_BY_HERO {
            0 => self.me,
            _ => ActorId::HERO,
        };
        let event = if left == 0 { Event::Death } else { Event::Hurt };
        self.queue.post_harm(event, target, cause);
    }

    fn is_mortal(&self, id: ActorId) -> bool {
        self.health(id) != 0 && (id == ActorId::HERO || self.is_changeable(id))
    }

    pub(super) fn shoot(&mut self, tile: u8, range: u8) {
        let mut cell = self.my_cell();
        for _ in 0..range {
            cell = cell.toward(self.level.actors.facing(self.me));
            self.effort.spend(2);
            let top = self.level.top(cell);
            if self.flags(top).contains(Flags::PROOF) {
                return;
            }
            if self.is_mortal(top) {
                self.strike(top, self.owner_power());
                return;
            }
            if self.flags(top).contains(Flags::OPAQUE) {
                return;
            }
            self.mark(cell, tile);
        }
    }

    /// Finds what a harmless missile ends at: something solid, or else where it lands.
    pub(super) fn fly(&mut self, tile: u8, range: u8) {
        let mut cell = self.my_cell();
        for _ in 0..range {
            self.effort.spend(2);
            let next = cell.toward(self.level.actors.facing(self.me));
            let flags = self.flags(self.level.top(next));
            if !flags.contains(Flags::STATIC | Flags::SOLID) {
                cell = next;
            }
            if flags.contains(Flags::SOLID) {
                break;
            }
            self.mark(cell, tile);
        }
        self.other = self.meet(cell);
        self.quarry = self.other;
    }

    pub(super) fn mark_around(&mut self, tile: u8) {
        let centre = self.my_cell();
        for way in (0..4).map(Direction) {
            let side = centre.toward(way);
            self.mark_if_open(side, tile);
            self.mark_if_open(side.toward(way.turned(1)), tile);
        }
    }

    /// Leaves walls and creatures in view, so that the player can see where to step.
    fn mark_if_open(&mut self, cell: Cell, tile: u8) {
        if !self.flags(self.level.top(cell)).contains(Flags::SOLID) || self.tables.is_format_1() {
            self.mark(cell, tile);
        }
    }

    pub(super) fn blast(&mut self, tile: u8, radius: u8) {
        let centre = self.my_cell();
        self.mark(centre, tile);
        self.mark_around(tile);
        self.effort.spend(32);
        let mut id = ActorId::HERO;
        while let Some(victim) = self.level.actors.next_within(id, centre, radius) {
            self.effort.spend(4);
            let cell = self.level.actors.cell(victim);
            if victim != self.me && self.is_mortal(victim) && self.is_exposed(cell, centre) {
                self.wound(victim, self.owner_power(), Name::of(self.owner));
            }
            id.0 = victim.0.wrapping_add(1);
        }
    }

    /// Whether open cells lead from `cell` to `centre`, with every step nearer than the last.
    fn is_exposed(&mut self, mut cell: Cell, centre: Cell) -> bool {
        while !self.effort.is_exhausted() {
            self.effort.spend(4);
            if distance(cell, centre) <= 1 {
                return true;
            }
            let ways = cell.headings(centre);
            let mut next = cell.toward(Direction(ways));
            if self.stops_blasts(next) {
                next = cell.toward(Direction(ways >> 2));
                if cell.x == centre.x || cell.y == centre.y || self.stops_blasts(next) {
                    break;
                }
            }
            cell = next;
        }
        false
    }

    /// Walls and shut doors do.
    fn stops_blasts(&self, cell: Cell) -> bool {
        let flags = self.flags(self.level.top(cell));
        flags.contains(Flags::SOLID) && flags.intersects(Flags::STATIC | Flags::OPAQUE)
    }
}
