//! The tiles of one row of the view, worked out all at once for when the view scrolls.

use mos_attributes::hot;

use crate::World;
use crate::actor::{ActorId, Field};
use crate::geometry::{Cell, SIDE};
use crate::level::SEEN;
use crate::machine::{DIM, SKIPPED, VIEW_COLUMNS};
use crate::rules::Side;
use crate::tables::{Column, Flags};

pub const BLANK: u8 = DIM;

const COLUMNS: usize = VIEW_COLUMNS as usize;

/// A cell that takes more working out has [`SKIPPED`].
pub struct RowOfTiles(pub [u8; COLUMNS]);

impl RowOfTiles {
    /// `first` is the row's leftmost cell, which can lie off the level.
    #[hot]
    pub fn fill(&mut self, world: &World, first: Cell) {
        let bytes = world.level.cells_from::<COLUMNS>(first);
        for column in (0..COLUMNS).rev() {
            self.0[column] = match bytes[column].checked_sub(SEEN) {
                Some(id) => world.sight.look_of(ActorId(id)).fixed_tile() | DIM,
                None => BLANK,
            };
        }
        let hero = world.hero_cell().x.wrapping_sub(first.x);
        let right = world.sight.lit_half(first.y, Side::Right);
        if right != 0 {
            self.light(world, bytes, hero, right, Side::Right);
        }
        // Both halves have the hero's column.
        let left = world.sight.lit_half(first.y, Side::Left) >> 1;
        if left != 0 {
            self.light(world, bytes, hero.wrapping_sub(1), left, Side::Left);
        }
        if first.x > SIDE - VIEW_COLUMNS || first.y >= SIDE {
            self.blank_beyond_the_level(first);
        }
    }

    /// Brightens the cells that have a bit in `lit`, from `column` to one side.
    #[hot]
    fn light(
        &mut self,
        world: &World,
        bytes: &[u8; COLUMNS],
        mut column: u8,
        mut lit: u8,
        side: Side,
    ) {
        while lit != 0 && column < VIEW_COLUMNS {
            let tile = &mut self.0[usize::from(column)];
            if lit & 1 == 0 {
            } else if *tile == SKIPPED {
                *tile = plain_tile(world, ActorId(bytes[usize::from(column)] & !SEEN));
            } else {
                *tile &= !DIM;
            }
            (lit, column) = (lit >> 1, column.wrapping_add(side.step()));
        }
    }

    /// Mends the cells for which other bytes than their own were read.
    #[hot]
    fn blank_beyond_the_level(&mut self, Cell { x, y }: Cell) {
        let (mut first, mut end) = (0, VIEW_COLUMNS);
        if y >= SIDE {
        } else if x < SIDE {
            first = SIDE - x;
        } else {
            end = x.wrapping_neg();
            if y == 0 {
                self.0.fill(SKIPPED);
            }
        }
        for column in first..end.min(VIEW_COLUMNS) {
            self.0[usize::from(column)] = BLANK;
        }
    }
}

/// The tile of a lit creature that is awake and no ally, as most of a crowd are.
#[inline(always)]
fn plain_tile(world: &World, id: ActorId) -> u8 {
    let kind = world.level.actors.kind(id);
    let varies = Flags::STATIC | Flags::STATE_TILES | Flags::ANIMATED;
    let is_awake_and_no_ally = world.level.actors[(Field::State, id)].cast_signed() > 0;
    match is_awake_and_no_ally && !world.tables.flags(kind).intersects(varies) {
        true => world.tables.get(Column::Tile, kind),
        false => SKIPPED,
    }
}
