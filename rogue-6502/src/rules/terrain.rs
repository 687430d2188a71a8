//! Terrain that changes, such as fire and gas. All the cells of a kind share one ID.

use mos_attributes::hot;

use super::World;
use super::sight::BITS;
use crate::actor::{ACTOR_COUNT, ActorId, Field, Kind};
use crate::geometry::{Cell, Direction, SIDE};
use crate::level::SEEN;
use crate::script::{Event, Var};
use crate::tables::{Features, Flags};

/// How many cells of one kind get a turn. The others wait.
const TURN_CELLS: u8 = 32;

/// A bit of `Field::Under` stands for this many columns.
const BAND: u8 = SIDE / 8;

/// The cells whose turn it is. They are listed first, so that one that has just changed waits.
pub struct Waiting {
    xs: [u8; TURN_CELLS as usize],
    ys: [u8; TURN_CELLS as usize],
    count: u8,
}

impl Waiting {
    pub const NONE: Self = Self {
        xs: [0; _],
        ys: [0; _],
        count: 0,
    };
}

impl World {
    /// The lowest dynamic actor in `cell`, or else its terrain.
    fn lowest(&self, cell: Cell) -> ActorId {
        let mut id = self.level.top(cell);
        while !self.is_static(id) && !self.is_static(self.level.actors.under(id)) {
            id = self.level.actors.under(id);
        }
        id
    }

    /// The terrain of `cell`, whatever lies on it.
    pub(super) fn ground(&self, cell: Cell) -> ActorId {
        let mut id = self.level.top(cell);
        while !self.is_static(id) {
            id = self.level.actors.under(id);
        }
        id
    }

    /// What is on top of `cell`. If that is terrain, rules then find it in that cell.
    pub(super) fn meet(&mut self, cell: Cell) -> ActorId {
        let top = self.level.top(cell);
        self.level.actors.set_cell(top, cell);
        top
    }

    /// Turns the plain floor of `cell` into `kind`, which becomes `other`.
    pub(super) fn cover_floor(&mut self, cell: Cell, kind: Kind) -> bool {
        self.level.actors.kind(self.ground(cell)).is_plain_floor() && self.set_ground(cell, kind)
    }

    /// Changes the terrain of `cell` to `kind`, which becomes `other`. Walls never come or go.
    pub(super) fn set_ground(&mut self, cell: Cell, kind: Kind) -> bool {
        self.effort.spend(8);
        if self.tables.flags(kind) & (Flags::STATIC | Flags::SOLID) != Flags::STATIC
            || self.flags(self.ground(cell)).contains(Flags::SOLID)
        {
            return false;
        }
        let id = match self.level.actors.find(kind) {
            Some(id) => id,
            None => {
                let Some(id) = self.create(kind) else {
                    return false;
                };
                self.forget_cells(id);
                id
            }
        };
        let lowest = self.lowest(cell);
        if self.is_static(lowest) {
            self.replace_top(cell, id);
        } else {
            self.level.actors[(Field::Under, lowest)] = id.0;
        }
        self.note_cell(id, cell);
        self.level.actors.set_cell(id, cell);
        self.other = id;
        true
    }

    pub(super) fn spread(&mut self) {
        let (centre, other) = (self.my_cell(), self.other);
        for way in (0..4).map(Direction) {
            let cell = centre.toward(way);
            if self.features(self.ground(cell)).contains(Features::FUEL) {
                self.set_ground(cell, self.owner);
            }
            let top = self.level.top(cell);
            if !self.is_static(top) {
                self.touch(top);
            }
        }
        self.level.actors.set_cell(self.me, centre);
        self.other = other;
    }

    pub(super) fn touch(&mut self, target: ActorId) {
        self.hero[Var::SOURCE] = self.owner.0;
        self.queue.post(Event::Touch, target, self.me);
    }

    fn forget_cells(&mut self, id: ActorId) {
        if self.acts(id) {
            self.level.actors[(Field::Param, id)] = SIDE;
            self.level.actors[(Field::State, id)] = 1;
            self.level.actors[(Field::Under, id)] = u8::MAX;
        }
    }

    /// Notes that terrain `id` is in this cell.
    fn note_cell(&mut self, id: ActorId, Cell { x, y }: Cell) {
        if self.acts(id) {
            let actors = &mut self.level.actors;
            actors[(Field::Param, id)] = actors[(Field::Param, id)].min(y);
            actors[(Field::State, id)] = actors[(Field::State, id)].max(y.wrapping_add(1));
            actors[(Field::Under, id)] &= !BITS[usize::from(x / BAND % 8)];
        }
    }

    /// Gives the cells of terrain `id` their turns, or frees the ID if there are none left.
    #[inline(never)]
    pub(super) fn terrain_turn(&mut self, id: ActorId) {
        self.waiting.count = 0;
        let actors = &self.level.actors;
        let rows = actors[(Field::Param, id)]..actors[(Field::State, id)];
        let empty_bands = actors[(Field::Under, id)];
        self.forget_cells(id);
        for y in rows {
            self.effort.spend(4);
            self.list_row(id, y, !empty_bands);
        }
        for above in (0..ACTOR_COUNT).map(ActorId) {
            let actors = &self.level.actors;
            if actors.under(above) == id && !actors.is_free(above) && !self.is_static(above) {
                self.list(id, actors.cell(above));
            }
        }
        if self.waiting.count == 0 {
            self.level.actors[(Field::Kind, id)] = Kind::HERO.0;
        }
        for index in 0..self.waiting.count {
            let index = usize::from(index % TURN_CELLS);
            let (x, y) = (self.waiting.xs[index], self.waiting.ys[index]);
            if self.ground(Cell { x, y }) == id && self.may_act() {
                self.level.actors.set_cell(id, Cell { x, y });
                self.send(Event::Turn, id);
            }
        }
    }

    /// Lists the cells of `id` in row `y`, looking only in `bands`.
    #[hot]
    fn list_row(&mut self, id: ActorId, y: u8, mut bands: u8) {
        let mut x: u8 = 0;
        while bands != 0 {
            let end = x.wrapping_add(BAND);
            while bands & 1 != 0 && x != end {
                if self.level.row(y)[usize::from(x % SIDE)] & !SEEN == id.0 {
                    self.list(id, Cell { x, y });
                }
                x = x.wrapping_add(1);
            }
            (x, bands) = (end, bands >> 1);
        }
    }

    #[inline(never)]
    fn list(&mut self, id: ActorId, cell: Cell) {
        self.note_cell(id, cell);
        let waiting = &mut self.waiting;
        if waiting.count < TURN_CELLS {
            let index = usize::from(waiting.count);
            (waiting.xs[index], waiting.ys[index]) = (cell.x, cell.y);
            waiting.count += 1;
        }
    }
}
