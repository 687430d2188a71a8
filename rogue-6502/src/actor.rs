//! The 128 actors of a level, as parallel columns of bytes.

use core::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};

use crate::geometry::{Cell, Direction, gap};

pub const ACTOR_COUNT: u8 = 128;
pub const KIND_COUNT: u8 = 255;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ActorId(pub u8);

impl ActorId {
    pub const HERO: Self = Self(0);
}

/// A row of the kind table. The numbers up to 16 are fixed by LEVELS.CONF.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kind(pub u8);

impl Kind {
    /// Also marks an ID other than 0 as free, and a pocket as empty.
    pub const HERO: Self = Self(0);
    pub const FLOOR: Self = Self(1);
    /// Nothing lands or spreads by chance on the floors from here to 6.
    pub const NO_TELEPORT_FLOOR: Self = Self(4);
    pub const WALL: Self = Self(7);
    pub const STAIRS_DOWN: Self = Self(11);
    pub const STAIRS_UP: Self = Self(12);

    pub fn is_plain_floor(self) -> bool {
        self.0.wrapping_sub(Self::FLOOR.0) < Self::NO_TELEPORT_FLOOR.0 - Self::FLOOR.0
    }
}

/// Set in the facing of a thing that the hero set down, such as a lit bomb, until it turns.
/// The harm that it does counts as the hero's.
pub const MADE_BY_HERO: u8 = 4;

/// Set in the state of an actor that is on the hero's side.
pub const ALLY: u8 = 0x80;

/// One column of the actor table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Field {
    /// 0 for what cannot be harmed. The hero's own are in `Hero`.
    Health,
    Timer,
    /// Set when the actor is placed: a signal channel, destination, text, puzzle or quantity.
    Param,
    /// A direction, with [`MADE_BY_HERO`].
    Facing,
    /// With [`ALLY`]. Terrain that takes turns has its cells in the rows from its param up to this.
    State,
    X,
    Y,
    Kind,
    /// The actor next below in the same cell. Every pile ends in a static actor. Terrain that
    /// takes turns has a bit here for each band of eight columns in which it has no cell.
    Under,
}

const COLUMN: usize = ACTOR_COUNT as usize;
const FIELD_COUNT: usize = Field::Under as usize + 1;

/// Indexed by `(Field, ActorId)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Actors(pub [u8; FIELD_COUNT * COLUMN]);

impl Actors {
    pub const EMPTY: Self = Self([0; FIELD_COUNT * COLUMN]);

    /// Any byte added to the start of an earlier column stays inside the array, so only the last
    /// column needs a mask, and none a bounds check.
    fn offset(field: Field, id: ActorId) -> usize {
        let id = if field == Field::Under {
            id.0 % ACTOR_COUNT
        } else {
            id.0
        };
        field as usize * COLUMN + usize::from(id)
    }

    pub fn kind(&self, id: ActorId) -> Kind {
        Kind(self[(Field::Kind, id)])
    }

    pub fn under(&self, id: ActorId) -> ActorId {
        ActorId(self[(Field::Under, id)])
    }

    pub fn facing(&self, id: ActorId) -> Direction {
        Direction(self[(Field::Facing, id)] & 3)
    }

    pub fn state(&self, id: ActorId) -> u8 {
        self[(Field::State, id)] & !ALLY
    }

    pub fn is_ally(&self, id: ActorId) -> bool {
        self[(Field::State, id)] >= ALLY
    }

    /// Where a dynamic actor is. For a static one, where it was last walked into.
    pub fn cell(&self, id: ActorId) -> Cell {
        Cell {
            x: self[(Field::X, id)],
            y: self[(Field::Y, id)],
        }
    }

    pub fn set_cell(&mut self, id: ActorId, cell: Cell) {
        self[(Field::X, id)] = cell.x;
        self[(Field::Y, id)] = cell.y;
    }

    pub fn is_free(&self, id: ActorId) -> bool {
        id != ActorId::HERO && self.kind(id) == Kind::HERO
    }

    /// The lowest ID from `first` on that may have hit points, and whose cell is at most `radius`
    /// columns and rows from `centre`.
    pub fn next_within(&self, first: ActorId, centre: Cell, radius: u8) -> Option<ActorId> {
        let mut id = first;
        while id.0 < ACTOR_COUNT {
            let cell = self.cell(id);
            let alive = id == ActorId::HERO || self[(Field::Health, id)] != 0;
            if alive && gap(cell.x, centre.x) <= radius && gap(cell.y, centre.y) <= radius {
                return Some(id);
            }
            id.0 += 1;
        }
        None
    }

    /// The lowest ID of `kind` after the hero's. [`Kind::HERO`] finds a free one.
    pub fn find(&self, kind: Kind) -> Option<ActorId> {
        self.find_after(ActorId::HERO, kind)
    }

    pub fn find_after(&self, id: ActorId, kind: Kind) -> Option<ActorId> {
        (id.0.wrapping_add(1)..ACTOR_COUNT)
            .map(ActorId)
            .find(|&id| self.kind(id) == kind)
    }
}

impl Index<(Field, ActorId)> for Actors {
    type Output = u8;

    fn index(&self, (field, id): (Field, ActorId)) -> &u8 {
        &self.0[Self::offset(field, id)]
    }
}

impl IndexMut<(Field, ActorId)> for Actors {
    fn index_mut(&mut self, (field, id): (Field, ActorId)) -> &mut u8 {
        &mut self.0[Self::offset(field, id)]
    }
}
