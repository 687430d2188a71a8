//! Going after the quarry, or away. In a crowd, most of a turn is spent here.

use core::hint::cold_path;

use mos_attributes::hot;

use super::World;
use crate::actor::{ACTOR_COUNT, ActorId, Field};
use crate::geometry::{Cell, Direction, OFFSETS, SIDE};
use crate::level::{HERE, NEIGHBOURS, SEEN};
use crate::tables::{Flags, Traits};

/// Each has the value of how many ways it tries: the longer one to the quarry, the shorter one,
/// and then their opposites.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Pursuit {
    Ahead = 1,
    Approach = 2,
    /// With the ways reversed.
    Flee = 3,
    Chase = 4,
}

/// How a try at the usual sort of step turns out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PlainStep {
    Taken,
    /// Every way is.
    Blocked,
    /// Nothing has been done, as there is more to think of.
    Unusual,
}

const NO_WAY: u8 = u8::MAX;
/// Reverses each of four packed ways.
const REVERSED: u8 = 0xAA;

/// What an actor on top of a cell means to one that would step there.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Footing {
    /// Open and safe, with no rules and no shadow.
    Plain,
    /// The same, but its rules hear of the step.
    Noticing,
    /// The rules must be asked.
    Eventful,
    Blocked,
    /// Blocked for good.
    Wall,
}

impl World {
    pub(super) fn aim(&mut self, range: u8) -> bool {
        let (mine, goal) = (self.my_cell(), self.quarry_cell());
        let in_line = (mine.x == goal.x || mine.y == goal.y) && self.distance() <= range;
        if in_line {
            self.level.actors[(Field::Facing, self.me)] = mine.headings(goal) & 3;
        }
        in_line
    }

    /// Takes a step or tries a door, by the first way that is neither blocked nor a hazard.
    #[hot]
    pub(super) fn pursue(&mut self, pursuit: Pursuit) -> bool {
        self.effort.spend_in_place(2);
        let mut ways = self.my_cell().headings(self.quarry_cell());
        if pursuit == Pursuit::Flee {
            cold_path();
            ways ^= REVERSED;
        }
        match self.step_plainly(self.me, ways, pursuit) {
            PlainStep::Unusual => {
                cold_path();
                self.try_each_way(ways, pursuit)
            }
            outcome => outcome == PlainStep::Taken,
        }
    }

    #[inline(never)]
    fn try_each_way(&mut self, mut ways: u8, pursuit: Pursuit) -> bool {
        let mut dead_end = NO_WAY;
        for left in (0..pursuit as u8).rev() {
            let way = ways & 3;
            let top = self.level.top(self.my_cell().toward(Direction(way)));
            if self.footing(top) as u8 >= Footing::Blocked as u8 {
            } else if self.is_barred(self.me, way, pursuit) {
                // In a dead end it does turn back, unless that leads straight from the hero.
                dead_end = if left == 0 { NO_WAY } else { way };
            } else if self.step_unless_shunned(Direction(way)) {
                return true;
            }
            ways >>= 2;
        }
        dead_end != NO_WAY && self.step_unless_shunned(Direction(dead_end))
    }

    /// Never turning back carries a chaser round corners. One that sees the hero needs no trick.
    #[inline(always)]
    fn is_barred(&self, id: ActorId, way: u8, pursuit: Pursuit) -> bool {
        (way ^ self.level.actors[(Field::Facing, id)]) & 3 == 2
            && pursuit == Pursuit::Chase
            && !self.is_lit(self.level.actors.cell(id))
    }

    /// Says whether `id` could make the usual sort of step the way it faces.
    pub(super) fn steps_plainly_ahead(&mut self, id: ActorId) -> bool {
        self.step_plainly(id, self.level.actors.facing(id).0, Pursuit::Ahead) == PlainStep::Taken
    }

    pub(crate) fn footing(&self, id: ActorId) -> Footing {
        self.footings[usize::from(id.0 % ACTOR_COUNT)]
    }

    /// Call when `id` has a new kind.
    pub(super) fn learn_footing(&mut self, id: ActorId) {
        let eventful = id == ActorId::HERO
            || self.flags(id).intersects(Flags::SOLID | Flags::OPAQUE)
            || self.traits(id).contains(Traits::HAZARD);
        self.footings[usize::from(id.0 % ACTOR_COUNT)] = match self.is_passable(id) {
            false if self.is_static(id) => Footing::Wall,
            false => Footing::Blocked,
            true if eventful => Footing::Eventful,
            true if self.tables.has_rules(self.level.actors.kind(id)) => Footing::Noticing,
            true => Footing::Plain,
        };
    }

    /// Makes `me` step or bump, unless a hazard lies that way.
    #[inline(never)]
    fn step_unless_shunned(&mut self, way: Direction) -> bool {
        let willing = !self.shuns(self.me, self.level.top(self.my_cell().toward(way)));
        if willing {
            self.level.actors[(Field::Facing, self.me)] = way.0;
            self.step(self.me);
        }
        willing
    }

    /// Makes the usual sort of step, by the first of `ways` that is not blocked: that of something
    /// solid, from the top of a pile onto plain footing, with no change to any shadow.
    #[hot]
    pub(super) fn step_plainly(
        &mut self,
        id: ActorId,
        mut ways: u8,
        pursuit: Pursuit,
    ) -> PlainStep {
        let id = ActorId(id.0 % ACTOR_COUNT);
        let mut from = self.level.actors.cell(id);
        from.y %= SIDE;
        let beside = |ways: u8| usize::from(from.x.wrapping_add(NEIGHBOURS[usize::from(ways & 3)]));
        let (mut left, mut failure) = (pursuit as u8, PlainStep::Blocked);
        let top = loop {
            let top = ActorId(self.level.rows_around(from.y)[beside(ways)] & !SEEN);
            if self.footing(top) as u8 >= Footing::Blocked as u8 {
            } else if self.is_barred(id, ways, pursuit) {
                failure = PlainStep::Unusual;
            } else {
                break top;
            }
            (left, ways) = (left - 1, ways >> 2);
            if left == 0 {
                return failure;
            }
        };
        let (way, here) = (ways & 3, usize::from(from.x ^ HERE));
        let under = self.level.actors.under(id);
        let is_clear = |id| self.sight.look_of(id).is_clear();
        if self.footing(top) == Footing::Eventful
            || self.footing(id) != Footing::Blocked
            || !(is_clear(id) && is_clear(under))
        {
            cold_path();
            return PlainStep::Unusual;
        }
        let rows = self.level.rows_around(from.y);
        if rows[here] & !SEEN != id.0 {
            cold_path();
            return PlainStep::Unusual;
        }
        rows[here] ^= id.0 ^ under.0;
        rows[beside(way)] ^= id.0 ^ top.0;
        let to = Cell {
            x: from.x.wrapping_add(OFFSETS[usize::from(way) + 1]),
            y: from.y.wrapping_add(OFFSETS[usize::from(way)]),
        };
        let level = &mut self.level;
        level.actors[(Field::Under, id)] = top.0;
        level.actors[(Field::Facing, id)] = way;
        level.actors.set_cell(id, to);
        level.changed_rows[usize::from(from.y)] = 1;
        level.changed_rows[usize::from(to.y % SIDE)] = 1;
        if self.footing(top) == Footing::Noticing {
            cold_path();
            self.tell_ground(id);
        }
        // The hero's step is drawn when sight follows it.
        if self.report.redraws.is_full() {
            self.sight.may_show_foe = true;
        } else if id != ActorId::HERO && self.sight.is_near(to) {
            if !self.level.actors.is_ally(id) {
                self.sight.may_show_foe = true;
            }
            self.report.redraws.add_step(from, to);
        }
        PlainStep::Taken
    }
}
