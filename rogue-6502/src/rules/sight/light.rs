//! Spreads light from the hero, half a row at a time, and shows what that changes.

use core::hint::cold_path;

use mos_attributes::hot;

use super::looks::Look;
use super::masks::Side;
use super::{MAX_DEPTH, Sight};
use crate::actor::ActorId;
use crate::geometry::{Cell, SIDE};
use crate::level::{Level, SEEN};
use crate::machine::{DIM, NO_TILE};
use crate::rules::redraws::Redraws;

/// Is shown each cell whose light changes, at once, which is quicker than a list. It is shown none
/// while the list of redraws stands for every cell, as it does when a level has just been entered.
pub trait Watcher {
    /// A cell that is off the level must be ignored.
    fn show_cell(&mut self, cell: Cell, tile: u8);
}

/// Nobody watches.
impl Watcher for () {
    fn show_cell(&mut self, _cell: Cell, _tile: u8) {}
}

/// The cells of a half row from the diagonal outward, by the row's distance from the hero's.
const OUTER: [u8; 8] = [0xFF, 0xFE, 0xFC, 0xF8, 0xF0, 0xE0, 0xC0, 0x80];

/// The cells of a half row up to the diagonal.
const INNER: [u8; 8] = [0x01, 0x03, 0x07, 0x0F, 0x1F, 0x3F, 0x7F, 0xFF];

/// The cells that are lit, given those that light enters. From the diagonal outward it also runs
/// along the row through `clear` ones, as a carry runs along a sum.
fn light_along(entered: u8, clear: u8) -> u8 {
    entered | (entered & clear).wrapping_add(clear) ^ clear
}

/// The cells of the next row that light enters: diagonally, and up to the diagonal straight on too.
fn light_onward(passing: u8, depth: usize) -> u8 {
    passing << 1 | passing & INNER[depth]
}

impl Sight {
    #[inline(never)]
    pub(super) fn set_radius(&mut self, radius: u8) {
        self.radius = radius;
        for depth in 0..MAX_DEPTH + 1 {
            // Clipping the corners makes the lit area roughly round.
            let reach = (radius.wrapping_add(radius / 2 + 1).wrapping_sub(depth)).min(radius);
            let cells = INNER[usize::from(reach % 8)];
            self.reaches[usize::from(depth)] = if depth <= radius { cells } else { 0 };
        }
    }

    /// Lights the hero's row, and then those below and above it as far as anything is or was lit.
    #[hot]
    pub(super) fn spread_light(
        &mut self,
        level: &mut Level,
        redraws: &mut Redraws,
        watcher: &mut impl Watcher,
    ) {
        let (mut y, mut step, mut depth) = (self.centre.y, 1, 0);
        let (mut right, mut left) = (1, 1);
        loop {
            let along = |light, side| {
                light_along(light, self.clear.get(y, side) & OUTER[depth]) & self.reaches[depth]
            };
            (right, left) = (along(right, Side::Right), along(left, Side::Left));
            let mut goes_on = depth < usize::from(MAX_DEPTH);
            if right != self.lit.get(y, Side::Right) || left != self.lit.get(y, Side::Left) {
                self.set_light(level, y, right, left, redraws, watcher);
            } else if right | left == 0 {
                goes_on = false;
            }
            if !goes_on {
                if step != 1 {
                    return;
                }
                // Back to the hero's row, and upwards from there.
                (y, step, depth) = (self.centre.y, u8::MAX, 0);
                (right, left) = (self.lit.get(y, Side::Right), self.lit.get(y, Side::Left));
            }
            right = light_onward(right & self.clear.get(y, Side::Right), depth);
            left = light_onward(left & self.clear.get(y, Side::Left), depth);
            (y, depth) = (y.wrapping_add(step), depth + 1);
        }
    }

    /// Changes which cells of row `y` are lit, marks those that change as seen, and has them redrawn.
    #[hot]
    pub(super) fn set_light(
        &mut self,
        level: &mut Level,
        y: u8,
        right: u8,
        left: u8,
        redraws: &mut Redraws,
        watcher: &mut impl Watcher,
    ) {
        let y = y % SIDE;
        // The right half sees to the hero's own column.
        let mut changed_left = (core::mem::replace(self.lit.half(y, Side::Left), left) ^ left) & !1;
        let mut changed = core::mem::replace(self.lit.half(y, Side::Right), right) ^ right;
        // A row off the level hides every cell, for the price of one test.
        let shown_y = if redraws.is_full() { y ^ 0x80 } else { y };
        let (mut light, mut step) = (right, Side::Right.step());
        // Each time round takes the cells of one half that gain light, or those that lose it.
        loop {
            if changed == 0 {
                if changed_left == 0 {
                    return;
                }
                (changed, changed_left, light, step) = (changed_left, 0, left, Side::Left.step());
            }
            let (mut cells, dim) = match changed & light {
                0 => (changed, DIM),
                gained => (gained, 0),
            };
            changed ^= cells;
            let mut x = self.centre.x;
            loop {
                let is_changed = cells & 1 != 0;
                cells >>= 1;
                if is_changed {
                    match self.see(level, Cell { x, y }).fixed_tile() {
                        NO_TILE => {
                            cold_path();
                            self.list(Cell { x, y }, redraws);
                        }
                        tile => watcher.show_cell(Cell { x, y: shown_y }, tile | dim),
                    }
                    if cells == 0 {
                        break;
                    }
                }
                x = x.wrapping_add(step);
            }
        }
    }

    /// Marks `cell` as seen, and says how it looks.
    fn see(&self, level: &mut Level, cell: Cell) -> Look {
        let byte = &mut level.grid[usize::from(cell.y)][usize::from(cell.x % SIDE)];
        let mut top = *byte;
        if top < SEEN {
            cold_path();
            top |= SEEN;
            (*byte, level.changed_rows[usize::from(cell.y)]) = (top, 1);
        }
        self.look_of(ActorId(top))
    }

    /// Leaves `cell`, which may hold a creature, for the view to work out.
    #[inline(never)]
    fn list(&mut self, cell: Cell, redraws: &mut Redraws) {
        self.may_show_foe = true;
        redraws.add(cell);
    }
}
