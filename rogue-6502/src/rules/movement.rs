//! Walking, jumping and appearing.

use mos_attributes::hot;

use super::World;
use crate::actor::{ACTOR_COUNT, ActorId, Field, Kind, MADE_BY_HERO};
use crate::geometry::{Cell, Direction, SIDE, gap};
use crate::script::Event;
use crate::tables::{Features, Flags, Traits};

impl World {
    pub(super) fn cell_ahead(&self, id: ActorId) -> Cell {
        self.level
            .actors
            .cell(id)
            .toward(self.level.actors.facing(id))
    }

    pub(super) fn quarry_cell(&self) -> Cell {
        self.level.actors.cell(self.quarry)
    }

    /// Steps from `me` to the quarry, ignoring walls.
    #[hot]
    pub(super) fn distance(&self) -> u8 {
        let (mine, goal) = (self.my_cell(), self.quarry_cell());
        gap(mine.x, goal.x).wrapping_add(gap(mine.y, goal.y))
    }

    /// Moves `id` the way it faces, or bumps into what is there.
    pub(super) fn step(&mut self, id: ActorId) -> bool {
        self.effort.spend(2);
        let cell = self.cell_ahead(id);
        let top = self.level.top(cell);
        let free = !self.flags(top).contains(Flags::SOLID);
        if free {
            self.relocate(id, cell);
        }
        if self.tables.has_rules(self.level.actors.kind(top)) {
            self.level.actors.set_cell(top, cell);
            self.queue
                .post(if free { Event::Step } else { Event::Bump }, top, id);
        }
        free
    }

    pub(super) fn shuns(&self, walker: ActorId, ground: ActorId) -> bool {
        self.traits(ground).contains(Traits::HAZARD)
            && walker != ActorId::HERO
            && !self.traits(walker).contains(Traits::FLIES)
    }

    /// Whether a route can lead through `id`.
    pub fn is_passable(&self, id: ActorId) -> bool {
        !self.flags(id).contains(Flags::SOLID) || self.traits(id).contains(Traits::DOOR)
    }

    /// Whether `id` is terrain with nothing to fear.
    pub fn is_bare_ground(&self, id: ActorId) -> bool {
        self.flags(id) & (Flags::STATIC | Flags::SOLID) == Flags::STATIC
            && !self.traits(id).contains(Traits::HAZARD)
    }

    pub(super) fn teleport(&mut self) -> bool {
        // The smallest levels have floor in about 1 of 40 cells, so the tries are many.
        for _ in 0..1000_u16 {
            if !self.effort.try_teleport() {
                break;
            }
            let cell = Cell {
                x: self.hero.rng.byte() % SIDE,
                y: self.hero.rng.byte() % SIDE,
            };
            if self
                .level
                .actors
                .kind(self.level.top(cell))
                .is_plain_floor()
            {
                return self.jump(cell);
            }
        }
        false
    }

    /// Moves `me` to `cell`, or beside it if something solid stands there. Fails at a wall.
    pub(super) fn jump(&mut self, cell: Cell) -> bool {
        let (me, top) = (self.me, self.level.top(cell));
        let mut goal = Cell {
            x: cell.x % SIDE,
            y: cell.y % SIDE,
        };
        let flags = self.flags(top);
        if flags.contains(Flags::STATIC | Flags::SOLID) {
            return false;
        }
        let fits_beneath = flags.contains(Flags::MOBILE) && !self.flags(me).contains(Flags::SOLID);
        if flags.contains(Flags::SOLID) && top != me && !fits_beneath {
            let Some(beside) = self.safe_cell_beside(goal) else {
                return false;
            };
            goal = beside;
        }
        self.relocate(me, goal);
        // A hazard that sends its victim to another must not start a loop.
        if self.event != Event::Step {
            self.meet_hazard(me);
        }
        true
    }

    /// A cell that is neither solid nor a hazard: next to `cell`, or else at one of its corners.
    pub(super) fn safe_cell_beside(&self, cell: Cell) -> Option<Cell> {
        for index in 0..8 {
            let mut beside = cell.toward(Direction(index));
            if index >= 4 {
                // The way to a corner must not lead through a wall.
                if self
                    .flags(self.level.top(beside))
                    .contains(Flags::STATIC | Flags::SOLID)
                {
                    continue;
                }
                beside = beside.toward(Direction(index + 1));
            }
            let top = self.level.top(beside);
            if !self.flags(top).contains(Flags::SOLID) && !self.traits(top).contains(Traits::HAZARD)
            {
                return Some(beside);
            }
        }
        None
    }

    pub(super) fn warp(&mut self) -> bool {
        self.effort.spend(12);
        let (actors, me) = (&self.level.actors, self.me);
        let mut twin = me;
        loop {
            twin.0 = twin.0.wrapping_add(1) % ACTOR_COUNT;
            if actors.kind(twin) == actors.kind(me)
                && actors[(Field::Param, twin)] == actors[(Field::Param, me)]
            {
                break;
            }
        }
        let cell = actors.cell(twin);
        let clear = twin != me && !self.flags(self.level.top(cell)).contains(Flags::SOLID);
        if clear {
            self.relocate(self.other, cell);
        }
        clear
    }

    pub(super) fn glide(&mut self, track: Kind) -> bool {
        let (me, to) = (self.me, self.cell_ahead(self.me));
        let ahead = self.level.top(to);
        if self.level.actors.kind(ahead) != track
            || self.flags(ahead).contains(Flags::SOLID) && self.level.top(self.my_cell()) != me
            || !self.is_changeable(me)
        {
            return false;
        }
        let from = self.my_cell();
        let ground = self.level.actors.under(me);
        self.relocate(me, to);
        // Riders go top first. `place` keeps a creature above whatever follows it.
        loop {
            let rider = self.level.top(from);
            if rider == ground || self.is_static(rider) {
                return true;
            }
            self.relocate(rider, to);
        }
    }

    pub(super) fn spawn(&mut self, kind: Kind) -> bool {
        self.effort.spend(4);
        let first = Direction(self.hero.rng.byte());
        for quarters in 0..4 {
            let cell = self.my_cell().toward(first.turned(quarters));
            if self.tables.flags(kind).contains(Flags::STATIC) {
                if self.cover_floor(cell, kind) {
                    return true;
                }
            } else if self.is_bare_ground(self.level.top(cell)) {
                return self.summon(kind, cell);
            }
        }
        false
    }

    /// Makes a new actor in the cell of `me`. With no ID free, one that is dying gives up its own.
    pub(super) fn drop_here(&mut self, kind: Kind) -> bool {
        let me = self.me;
        if self.tables.flags(kind).contains(Flags::STATIC) {
            let (cell, ground) = (self.my_cell(), self.ground(self.my_cell()));
            return self.cover_floor(cell, kind)
                || self.features(ground).contains(Features::FUEL) && self.set_ground(cell, kind);
        } else if self.is_static(me)
            && (self.tables.is_format_1() || self.flags(me).contains(Flags::SOLID))
        {
            return false;
        } else if self.summon(kind, self.my_cell()) {
            return true;
        }
        let dying = self.event == Event::Death && self.health(me) == 0;
        let dropped = dying && self.turn_into(kind);
        if dropped {
            (self.level.actors[(Field::Param, me)], self.other) = (0, me);
        }
        dropped
    }

    /// Makes `me` a fresh actor of `kind`. Terrain changes only in its own cell.
    pub(super) fn turn_into(&mut self, kind: Kind) -> bool {
        let (me, other) = (self.me, self.other);
        if self.is_static(me) && self.set_ground(self.my_cell(), kind) {
            (self.me, self.other) = (self.other, other);
            return true;
        } else if !self.is_changeable(me) || !self.tables.is_dynamic(kind) {
            return false;
        }
        let flew = self.traits(me).contains(Traits::FLIES);
        self.transform(me, kind);
        if self.event != Event::Step {
            let top = self.level.top(self.my_cell());
            if flew {
                self.meet_hazard(me);
            }
            if self.level.actors.under(top) == me {
                self.meet_hazard(top);
            }
        }
        true
    }

    /// Lets a hazard act on a creature that has come to be on it other than by walking.
    pub(super) fn meet_hazard(&mut self, id: ActorId) {
        let under = self.level.actors.under(id);
        if self.flags(id).contains(Flags::SOLID | Flags::MOBILE)
            && self.traits(under).contains(Traits::HAZARD)
        {
            self.tell_ground(id);
        }
    }

    /// Tells what is under `walker` of its step.
    pub(super) fn tell_ground(&mut self, walker: ActorId) {
        let actors = &mut self.level.actors;
        let under = actors.under(walker);
        actors.set_cell(under, actors.cell(walker));
        self.queue.post(Event::Step, under, walker);
    }

    /// Makes a new actor in `cell`, which becomes `other`.
    pub(super) fn summon(&mut self, kind: Kind, cell: Cell) -> bool {
        if !self.tables.is_dynamic(kind) {
            return false;
        }
        let Some(id) = self.create(kind) else {
            return false;
        };
        // Only the top of a pile blocks the way, so nothing may come to lie on a locked door.
        match self.tables.is_format_1() {
            true => self.place(id, cell),
            false => self.place_beneath(id, cell, Flags::SOLID),
        }
        if self.me == ActorId::HERO && !self.traits(id).contains(Traits::MONSTER) {
            self.level.actors[(Field::Facing, id)] = MADE_BY_HERO;
        }
        self.other = id;
        true
    }
}
