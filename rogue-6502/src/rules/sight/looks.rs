//! What sight needs to know of each actor, in one byte.

use crate::World;
use crate::actor::{ACTOR_COUNT, ActorId};
use crate::machine::NO_TILE;
use crate::script::Var;
use crate::tables::{Column, Flags, Traits};

/// How an actor on top of a cell appears: whether it stops light, and its tile if that is fixed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Look(u8);

impl Look {
    pub(super) const EMPTY: Self = Self(0);
    const CLEAR: u8 = 0x80;

    /// [`NO_TILE`] for what is blank, or can come to look different.
    pub fn fixed_tile(self) -> u8 {
        self.0 & !Self::CLEAR
    }

    /// The top bit, if it is clear.
    pub(super) fn clear_bit(self) -> u8 {
        self.0 & Self::CLEAR
    }

    pub fn is_clear(self) -> bool {
        self.0 >= Self::CLEAR
    }
}

impl World {
    /// Call when `id` has a new kind.
    pub(in crate::rules) fn learn_look(&mut self, id: ActorId) {
        let flags = self.flags(id);
        let mut tile = self.tables.get(Column::Tile, self.level.actors.kind(id)) & !Look::CLEAR;
        // The hero moves too, but is never out of the light.
        let changes = flags.intersects(Flags::ANIMATED | Flags::STATE_TILES)
            || flags.contains(Flags::MOBILE) && id != ActorId::HERO;
        if changes
            || tile == 0
            || self.hero[Var::BLINKING] != 0
            || self.traits(id).contains(Traits::MONSTER)
        {
            tile = NO_TILE;
        }
        let look = if flags.contains(Flags::OPAQUE) {
            tile
        } else {
            tile | Look::CLEAR
        };
        self.sight.looks[usize::from(id.0 % ACTOR_COUNT)] = Look(look);
    }
}
