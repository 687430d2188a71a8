//! Which cells near the hero let light through.
//!
//! Each half of a row is one byte, in which bit `n` is the cell `n` columns out. A step shifts the
//! bytes, and reads only the cells that come into range.

use mos_attributes::hot;

use super::{MAX_DEPTH, Sight};
use crate::actor::ActorId;
use crate::geometry::SIDE;
use crate::level::Level;

/// The masks have a slot for each of this many rows. Rows keep theirs, so a step up or down moves nothing.
const SLOTS: u8 = 16;
/// The bit of each distance from the hero's column.
pub const BITS: [u8; 8] = [1, 2, 4, 8, 16, 32, 64, 128];
/// How far out the masks reach.
const FARTHEST: u8 = 7;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Side {
    Right = 0,
    Left = SLOTS,
}

impl Side {
    /// What a cell farther out adds to the column.
    pub fn step(self) -> u8 {
        match self {
            Self::Right => 1,
            Self::Left => u8::MAX,
        }
    }
}

pub struct Masks([u8; 2 * SLOTS as usize]);

impl Masks {
    pub const EMPTY: Self = Self([0; _]);

    pub fn get(&self, y: u8, side: Side) -> u8 {
        self.0[usize::from(y % SLOTS) + side as usize]
    }

    pub fn half(&mut self, y: u8, side: Side) -> &mut u8 {
        &mut self.0[usize::from(y % SLOTS) + side as usize]
    }
}

/// Moves the centre of a row one column towards its half in slot `ahead`, which gains the top bit of `new`.
#[inline(always)]
fn shift(masks: &mut Masks, ahead: u8, new: u8) {
    let half = masks.0[usize::from(ahead % (2 * SLOTS))] >> 1 | new & 0x80;
    masks.0[usize::from(ahead % (2 * SLOTS))] = half;
    let behind = &mut masks.0[usize::from((ahead ^ SLOTS) % (2 * SLOTS))];
    *behind = *behind << 1 | half & 1;
}

impl Sight {
    /// Notes whether light passes through the cell `out` columns along a half row.
    pub(super) fn set_clear(&mut self, y: u8, side: Side, out: u8, clear: bool) {
        let half = self.clear.half(y, side);
        if out <= FARTHEST && (*half & BITS[usize::from(out)] != 0) != clear {
            *half ^= BITS[usize::from(out)];
            self.outdated = true;
        }
    }

    /// Learns which cells of row `y` let light through.
    #[hot]
    pub(super) fn read_row(&mut self, level: &Level, y: u8) {
        let row = level.row(y);
        let look = |x: u8| {
            self.look_of(ActorId(row[usize::from(x % SIDE)]))
                .clear_bit()
        };
        let (mut right, mut left): (u8, u8) = (0, 0);
        for out in (0..FARTHEST + 1).rev() {
            right = right << 1 | look(self.centre.x.wrapping_add(out)) >> 7;
            left = left << 1 | look(self.centre.x.wrapping_sub(out)) >> 7;
        }
        *self.clear.half(y, Side::Right) = right;
        *self.clear.half(y, Side::Left) = left;
    }

    /// Shifts the masks after the centre has moved one column to `side`.
    #[hot]
    pub(super) fn slide(&mut self, level: &Level, side: Side) {
        let x = match side {
            Side::Right => self.centre.x.wrapping_add(FARTHEST),
            Side::Left => self.centre.x.wrapping_sub(FARTHEST),
        };
        let top = self.centre.y.wrapping_sub(MAX_DEPTH);
        let mut at = usize::from(top) * usize::from(SIDE) + usize::from(x % SIDE);
        let (grid, mut slot) = (level.grid.as_flattened(), top % SLOTS);
        for _ in 0..2 * MAX_DEPTH + 1 {
            at %= grid.len();
            let look = self.look_of(ActorId(grid[at]));
            shift(&mut self.clear, slot | side as u8, look.clear_bit());
            shift(&mut self.lit, slot | side as u8, 0);
            (at, slot) = (at + usize::from(SIDE), (slot + 1) % SLOTS);
        }
    }

    /// Starts afresh, in the dark.
    #[inline(never)]
    pub(super) fn read_all(&mut self, level: &Level) {
        self.lit.0.fill(0);
        for row in 0..2 * MAX_DEPTH + 1 {
            self.read_row(
                level,
                self.centre.y.wrapping_add(row).wrapping_sub(MAX_DEPTH),
            );
        }
    }
}
