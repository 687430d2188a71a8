//! Line of sight.
//!
//! Light spreads outward from the hero. A cell is lit if light passes through either of the two
//! cells next nearer along the line: the diagonal one, or the one along the longer axis.
//!
//! Each half of a row near the hero is one byte, in which bit `n` is the cell `n` columns out. So
//! light crosses half a row at a time, and a step shifts the bytes and reads only the cells that
//! come into range.

use mos_attributes::hot;

use super::World;
use super::redraws::Redraws;
use crate::actor::{ACTOR_COUNT, ActorId};
use crate::geometry::{Cell, Direction, SIDE};
use crate::level::{Level, SEEN};
use crate::machine::NO_TILE;
use crate::script::Var;
use crate::tables::{Column, Flags, Traits};

/// The farthest the hero sees to left and right. The screen allows less up and down.
pub const MAX_SIGHT: u8 = 6;
const MAX_DEPTH: u8 = 4;
/// What a light adds to the level's own.
const LIGHT_BONUS: u8 = 4;
const MURKY_SIGHT: u8 = 2;

/// The masks have a slot for each half of 16 rows. Rows keep theirs, so a step up or down moves nothing.
const SLOTS: u8 = 32;
/// The bit of each distance from the hero's column.
pub(super) const BITS: [u8; 8] = [1, 2, 4, 8, 16, 32, 64, 128];
const FARTHEST: u8 = BITS[MAX_SIGHT as usize];
/// The cells of a half row from the diagonal outward, by the row's distance from the hero's.
const OUTER: [u8; 8] = [0xFF, 0xFE, 0xFC, 0xF8, 0xF0, 0xE0, 0xC0, 0x80];

/// The cells of a half row up to the diagonal.
const INNER: [u8; 8] = [0x01, 0x03, 0x07, 0x0F, 0x1F, 0x3F, 0x7F, 0xFF];

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Side {
    Right,
    Left,
}

impl Side {
    /// What a cell farther out adds to the column.
    pub fn step(self) -> u8 {
        1 | (self as u8).wrapping_neg()
    }
}

/// How an actor on top of a cell appears: whether it stops light, and its tile if that is fixed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Look(u8);

impl Look {
    const OPAQUE: u8 = Flags::OPAQUE.bits();

    /// [`NO_TILE`] for what is blank, or can come to look different.
    pub fn fixed_tile(self) -> u8 {
        self.0 & !Self::OPAQUE
    }

    pub(super) fn is_clear(self) -> bool {
        self.0 < Self::OPAQUE
    }
}

pub struct Sight {
    /// Masks of the cells near the hero. Both halves of a row hold the hero's column.
    clear: [u8; SLOTS as usize],
    lit: [u8; SLOTS as usize],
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

/// The number of a half row.
fn half_row(y: u8, side: Side) -> u8 {
    y << 1 | side as u8
}

fn slot(half: u8) -> usize {
    usize::from(half % SLOTS)
}

/// The cells that are lit, given those that light enters. From the diagonal outward it also runs
/// along the row through `clear` ones, as a carry runs along a sum.
#[inline(always)]
fn light_along(entered: u8, clear: u8) -> u8 {
    entered | (entered & clear).wrapping_add(clear) ^ clear
}

/// The cells of the next row that light enters: diagonally, and up to the diagonal straight on too.
#[inline(always)]
fn light_onward(passing: u8, depth: usize) -> u8 {
    passing << 1 | passing & INNER[depth]
}

/// Moves the centre of a row one column towards its half `ahead`, which gains the bit `new`.
#[inline(always)]
fn shift(mask: &mut [u8; SLOTS as usize], ahead: u8, new: u8) {
    let half = mask[slot(ahead)] >> 1 & !FARTHEST | new;
    mask[slot(ahead)] = half;
    let behind = &mut mask[slot(ahead ^ 1)];
    *behind = *behind << 1 | half & 1;
}

impl Sight {
    pub const EMPTY: Self = Self {
        clear: [0; _],
        lit: [0; _],
        looks: [Look(0); _],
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
            true => self.lit[slot(half_row(y, side))],
            false => 0,
        }
    }

    /// Notes whether light passes through the cell `out` columns along a half row.
    fn set_clear(&mut self, half: u8, out: u8, clear: bool) {
        let half = &mut self.clear[slot(half)];
        if out <= MAX_SIGHT && (*half & BITS[usize::from(out)] != 0) != clear {
            *half ^= BITS[usize::from(out)];
            self.outdated = true;
        }
    }

    fn is_clear(&self, byte: u8) -> bool {
        self.look_of(ActorId(byte)).is_clear()
    }

    /// Learns which cells of half of row `y` let light through.
    #[hot]
    fn read_half(&mut self, level: &Level, y: u8, side: Side) {
        let (row, step) = (level.row(y), side.step());
        let (mut half, mut bit, mut x): (u8, u8, u8) = (0, 1, self.centre.x);
        while bit <= FARTHEST {
            if self.is_clear(row[usize::from(x % SIDE)]) {
                half |= bit;
            }
            (bit, x) = (bit << 1, x.wrapping_add(step));
        }
        self.clear[slot(half_row(y, side))] = half;
    }

    fn read_row(&mut self, level: &Level, y: u8) {
        self.read_half(level, y, Side::Left);
        self.read_half(level, y, Side::Right);
    }

    /// Shifts the masks after the centre has moved one column to `side`.
    #[hot]
    fn slide(&mut self, level: &Level, side: Side) {
        let x = match side {
            Side::Right => self.centre.x.wrapping_add(MAX_SIGHT),
            Side::Left => self.centre.x.wrapping_sub(MAX_SIGHT),
        };
        let mut y = self.centre.y.wrapping_sub(MAX_DEPTH);
        let end = y.wrapping_add(2 * MAX_DEPTH + 1);
        while y != end {
            let look = self.look_of(ActorId(level.row(y)[usize::from(x % SIDE)]));
            let ahead = half_row(y, side);
            shift(&mut self.clear, ahead, !look.0 >> 1 & FARTHEST);
            shift(&mut self.lit, ahead, 0);
            y = y.wrapping_add(1);
        }
    }

    /// Brings the masks round `centre`.
    fn move_to(&mut self, level: &Level, centre: Cell, redraws: &mut Redraws) {
        let old = core::mem::replace(&mut self.centre, centre);
        match (centre.x.wrapping_sub(old.x), centre.y.wrapping_sub(old.y)) {
            (1, 0) if old.x != 0 => self.slide(level, Side::Right),
            (u8::MAX, 0) => self.slide(level, Side::Left),
            (0, 1) => self.read_row(level, centre.y.wrapping_add(MAX_DEPTH)),
            (0, u8::MAX) => self.read_row(level, centre.y.wrapping_sub(MAX_DEPTH)),
            _ => {
                self.lit.fill(0);
                redraws.add_all();
                for row in 0..2 * MAX_DEPTH + 1 {
                    self.read_row(level, centre.y.wrapping_add(row).wrapping_sub(MAX_DEPTH));
                }
            }
        }
    }

    fn set_radius(&mut self, radius: u8) {
        self.radius = radius;
        for depth in 0..MAX_DEPTH + 1 {
            // Clipping the corners makes the lit area roughly round.
            let reach = (radius.wrapping_add(radius / 2 + 1).wrapping_sub(depth)).min(radius);
            let cells = INNER[usize::from(reach % 8)];
            self.reaches[usize::from(depth)] = if depth <= radius { cells } else { 0 };
        }
    }

    /// Lights one side of the hero's row, and then of the rows below and above it.
    #[hot]
    fn light_side(&mut self, level: &mut Level, side: Side, redraws: &mut Redraws) {
        let half = half_row(self.centre.y, side);
        let clear = self.clear[slot(half)];
        let light = light_along(1, clear) & self.reaches[0];
        if light != self.lit[slot(half)] {
            self.set_light(level, half, light, redraws);
        }
        let onward = light_onward(light & clear, 0);
        self.light_quarter(level, half, onward, 2, redraws);
        self.light_quarter(level, half, onward, 2_u8.wrapping_neg(), redraws);
    }

    /// Lights the half rows after `half`, as far as anything is or was lit. `light` has the cells
    /// that light enters from the row before.
    #[hot]
    fn light_quarter(
        &mut self,
        level: &mut Level,
        mut half: u8,
        mut light: u8,
        step: u8,
        redraws: &mut Redraws,
    ) {
        #[expect(clippy::needless_range_loop, reason = "it indexes three tables")]
        for depth in 1..usize::from(MAX_DEPTH + 2) {
            half = half.wrapping_add(step);
            let clear = self.clear[slot(half)];
            light = light_along(light, clear & OUTER[depth]) & self.reaches[depth];
            if light != self.lit[slot(half)] {
                self.set_light(level, half, light, redraws);
            } else if light == 0 {
                return;
            }
            light = light_onward(light & clear, depth);
        }
    }

    /// Changes which cells of a half row are lit, marks them as seen, and has them redrawn.
    #[hot]
    fn set_light(&mut self, level: &mut Level, half: u8, mut light: u8, redraws: &mut Redraws) {
        let mut changed = core::mem::replace(&mut self.lit[slot(half)], light) ^ light;
        if redraws.is_full() {
            changed &= light;
        }
        let (mut x, mut step) = (self.centre.x, Side::Right.step());
        if half & Side::Left as u8 != 0 {
            // The right half sees to the hero's own column.
            (changed, step) = (changed & !1, Side::Left.step());
        }
        // Most changes are at the edge of the light.
        if changed & 15 == 0 {
            (changed, light, x) = (changed >> 4, light >> 4, x.wrapping_add(step << 2));
        }
        let y = half / 2 % SIDE;
        while changed != 0 {
            if changed & 1 != 0 {
                let byte = &mut level.grid[usize::from(y)][usize::from(x % SIDE)];
                if *byte < SEEN {
                    (*byte, level.changed_rows[usize::from(y)]) = (*byte | SEEN, 1);
                }
                let tile = self.look_of(ActorId(*byte)).fixed_tile();
                let tile = tile | !light << 7;
                if tile == NO_TILE {
                    self.may_show_foe = true;
                }
                redraws.add(Cell { x, y }, tile);
            }
            (changed, light, x) = (changed >> 1, light >> 1, x.wrapping_add(step));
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
            && self.sight.lit[slot(half_row(cell.y, side))] & BITS[usize::from(out)] != 0
    }

    /// Call when `id` has a new kind.
    pub(super) fn learn_look(&mut self, id: ActorId) {
        let flags = self.flags(id);
        let mut tile = self.tables.get(Column::Tile, self.level.actors.kind(id)) & !Look::OPAQUE;
        let changes = flags.intersects(Flags::MOBILE | Flags::ANIMATED | Flags::STATE_TILES);
        if changes
            || tile == 0
            || self.hero[Var::BLINKING] != 0
            || self.traits(id).contains(Traits::MONSTER)
        {
            tile = NO_TILE;
        }
        let look = flags.bits() & Look::OPAQUE | tile;
        self.sight.looks[usize::from(id.0 % ACTOR_COUNT)] = Look(look);
    }

    /// Call when what is on top of `cell` may look different.
    pub(super) fn mark_cell_changed(&mut self, cell: Cell) {
        if self.sight.reaches_row(cell.y) {
            let clear = self.sight.is_clear(self.level.byte(cell));
            let (half, out) = (
                half_row(cell.y, Side::Right),
                cell.x.wrapping_sub(self.sight.centre.x),
            );
            self.sight.set_clear(half, out, clear);
            self.sight
                .set_clear(half | Side::Left as u8, out.wrapping_neg(), clear);
            if self.is_lit(cell) {
                self.sight.may_show_foe = true;
                self.report.redraws.add(cell, NO_TILE);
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
    pub(super) fn look_around(&mut self) {
        let (radius, centre) = (self.sight_radius(), self.hero_cell());
        let (sight, redraws) = (&mut self.sight, &mut self.report.redraws);
        if radius != sight.radius {
            sight.set_radius(radius);
            sight.outdated = true;
        }
        let old = sight.centre;
        if centre != old {
            sight.move_to(&self.level, centre, redraws);
            sight.outdated = true;
        }
        if core::mem::take(&mut sight.outdated) {
            sight.light_side(&mut self.level, Side::Left, redraws);
            sight.light_side(&mut self.level, Side::Right, redraws);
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
