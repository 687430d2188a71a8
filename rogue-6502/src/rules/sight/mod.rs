//! Line of sight.
//!
//! Light spreads outward from the hero. A cell is lit if light passes through either of the two
//! cells next nearer along the line: the diagonal one, or the one along the longer axis.

mod light;
mod looks;
mod masks;
#[cfg(test)]
mod tests;

pub use light::Watcher;
pub(super) use masks::BITS;
pub use masks::Side;

use core::hint::cold_path;

use mos_attributes::hot;

use super::World;
use super::redraws::Redraws;
use crate::actor::{ACTOR_COUNT, ActorId};
use crate::geometry::{Cell, Direction, SIDE};
use crate::level::{Level, SEEN};
use crate::script::Var;
use crate::tables::Flags;
use looks::Look;
use masks::Masks;

/// The farthest the hero sees to left and right. The screen allows less up and down.
pub const MAX_SIGHT: u8 = 6;
const MAX_DEPTH: u8 = 4;
/// What a light adds to the level's own.
const LIGHT_BONUS: u8 = 4;
const MURKY_SIGHT: u8 = 2;

pub struct Sight {
    /// Masks of the cells near the hero. Both halves of a row hold the hero's column.
    clear: Masks,
    lit: Masks,
    looks: [Look; ACTOR_COUNT as usize],
    /// The cells of a half row that are near enough to be lit, by its distance from the hero's.
    reaches: [u8; 8],
    /// The cell that the masks lie around. Its `x` is 0 while they hold nothing.
    centre: Cell,
    /// What `reaches` was worked out for.
    radius: u8,
    /// A shadow has changed since light was last spread.
    outdated: bool,
    /// While this is false, no enemy is in sight, and allies need not look for one.
    pub(super) may_show_foe: bool,
    /// `World::reveal` has been done on this level.
    has_revealed: bool,
}

impl Sight {
    pub const EMPTY: Self = Self {
        clear: Masks::EMPTY,
        lit: Masks::EMPTY,
        looks: [Look::EMPTY; _],
        reaches: [0; _],
        centre: Cell { x: 0, y: 0 },
        radius: 0,
        outdated: false,
        may_show_foe: false,
        has_revealed: false,
    };

    /// Call when the level has been replaced.
    pub(super) fn reset(&mut self) {
        (self.centre.x, self.has_revealed) = (0, false);
    }

    pub fn look_of(&self, id: ActorId) -> Look {
        self.looks[usize::from(id.0 % ACTOR_COUNT)]
    }

    /// Whether anything in row `y` can be lit.
    fn reaches_row(&self, y: u8) -> bool {
        y.wrapping_sub(self.centre.y).wrapping_add(MAX_DEPTH) <= 2 * MAX_DEPTH
    }

    /// Whether `cell` or one beside it can be lit.
    #[inline(always)]
    pub(super) fn is_near(&self, cell: Cell) -> bool {
        let within = |a: u8, b: u8, limit: u8| a.wrapping_sub(b).wrapping_add(limit) <= 2 * limit;
        within(cell.y, self.centre.y, MAX_DEPTH + 1) && within(cell.x, self.centre.x, MAX_SIGHT + 1)
    }

    /// The lit cells of row `y` to one side of the hero.
    pub fn lit_half(&self, y: u8, side: Side) -> u8 {
        match self.reaches_row(y) {
            true => self.lit.get(y, side),
            false => 0,
        }
    }

    /// Brings the masks round `centre`.
    fn move_to(
        &mut self,
        level: &mut Level,
        centre: Cell,
        redraws: &mut Redraws,
        watcher: &mut impl Watcher,
    ) {
        let old = core::mem::replace(&mut self.centre, centre);
        match (centre.x.wrapping_sub(old.x), centre.y.wrapping_sub(old.y)) {
            (1, 0) if old.x != 0 => self.slide(level, Side::Right),
            (u8::MAX, 0) => self.slide(level, Side::Left),
            (0, down @ (1 | u8::MAX)) => {
                let ahead = down.wrapping_mul(MAX_DEPTH);
                self.read_row(level, centre.y.wrapping_add(ahead));
                let behind = old.y.wrapping_sub(ahead);
                if self.lit.get(behind, Side::Right) | self.lit.get(behind, Side::Left) != 0 {
                    self.set_light(level, behind, 0, 0, redraws, watcher);
                }
            }
            _ => {
                cold_path();
                self.read_all(level);
                redraws.add_all();
            }
        }
    }
}

impl World {
    #[hot]
    pub fn is_lit(&self, cell: Cell) -> bool {
        let (mut side, mut out) = (Side::Right, cell.x.wrapping_sub(self.sight.centre.x));
        if out > MAX_SIGHT {
            (side, out) = (Side::Left, out.wrapping_neg());
        }
        out <= MAX_SIGHT
            && self.sight.reaches_row(cell.y)
            && self.sight.lit.get(cell.y, side) & BITS[usize::from(out)] != 0
    }

    /// Call when what is on top of `cell` may look different.
    pub(super) fn mark_cell_changed(&mut self, cell: Cell) {
        if self.sight.reaches_row(cell.y) {
            let clear = self
                .sight
                .look_of(ActorId(self.level.byte(cell)))
                .is_clear();
            let out = cell.x.wrapping_sub(self.sight.centre.x);
            self.sight.set_clear(cell.y, Side::Right, out, clear);
            (self.sight).set_clear(cell.y, Side::Left, out.wrapping_neg(), clear);
            if self.is_lit(cell) {
                let top = self.level.top(cell);
                self.sight.may_show_foe |= self.is_hostile(top);
                self.report.redraws.add(cell);
            }
        }
    }

    fn sight_radius(&self) -> u8 {
        if self.hero[Var::BLINDNESS] != 0 {
            return 1;
        }
        let mut radius = self.level.light;
        if self.hero[Var::LIGHT] != 0 {
            radius = radius.wrapping_add(LIGHT_BONUS);
        }
        let limit = match self.hero[Var::MURK] {
            0 => MAX_SIGHT,
            _ => MURKY_SIGHT,
        };
        radius.min(limit).max(1)
    }

    /// Brings sight up to date, and marks what is lit as seen.
    #[hot]
    pub(super) fn look_around(&mut self, watcher: &mut impl Watcher) {
        let (radius, centre) = (self.sight_radius(), self.hero_cell());
        let (sight, redraws) = (&mut self.sight, &mut self.report.redraws);
        if radius != sight.radius {
            cold_path();
            sight.set_radius(radius);
            sight.outdated = true;
        }
        let old = sight.centre;
        if centre != old {
            sight.move_to(&mut self.level, centre, redraws, watcher);
            sight.outdated = true;
        }
        if core::mem::take(&mut sight.outdated) {
            sight.spread_light(&mut self.level, redraws, watcher);
            if centre != old {
                redraws.add_step(old, centre);
            }
        }
    }

    /// Marks every open cell, and the walls beside them, as seen.
    pub(super) fn reveal(&mut self) {
        // Walls never open, so a second time would add nothing but the wait.
        if core::mem::replace(&mut self.sight.has_revealed, true) {
            return;
        }
        self.report.redraws.add_all();
        for y in 0..SIDE {
            for x in 0..SIDE {
                let cell = Cell { x, y };
                let top = ActorId(self.level.row(y)[usize::from(x)] & !SEEN);
                if !self.flags(top).contains(Flags::STATIC | Flags::SOLID) {
                    self.level.mark_seen(cell);
                    for way in 0..4 {
                        self.level.mark_seen(cell.toward(Direction(way)));
                    }
                }
            }
        }
    }
}
