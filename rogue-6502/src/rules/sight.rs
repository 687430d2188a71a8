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
use crate::machine::{DIM, NO_TILE};
use crate::script::Var;
use crate::tables::{Column, Flags, Traits};

/// The farthest the hero sees to left and right. The screen allows less up and down.
pub const MAX_SIGHT: u8 = 6;
const MAX_DEPTH: u8 = 4;
/// What a light adds to the level's own.
const LIGHT_BONUS: u8 = 4;
const MURKY_SIGHT: u8 = 2;

/// The masks have a slot for each of this many rows. Rows keep theirs, so a step up or down moves nothing.
const SLOTS: u8 = 16;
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

struct Masks([u8; 2 * SLOTS as usize]);

impl Masks {
    fn get(&self, y: u8, side: Side) -> u8 {
        self.0[usize::from(y % SLOTS) + side as usize]
    }

    fn half(&mut self, y: u8, side: Side) -> &mut u8 {
        &mut self.0[usize::from(y % SLOTS) + side as usize]
    }
}

/// The cells that are lit, given those that light enters. From the diagonal outward it also runs
/// along the row through `clear` ones, as a carry runs along a sum.
fn light_along(entered: u8, clear: u8) -> u8 {
    entered | (entered & clear).wrapping_add(clear) ^ clear
}

/// The cells of the next row that light enters: diagonally, and up to the diagonal straight on too.
fn light_onward(passing: u8, depth: usize) -> u8 {
    passing << 1 | passing & INNER[depth]
}

/// Moves the centre of a row one column towards its half in slot `ahead`, which gains the bit `new`.
#[inline(always)]
fn shift(masks: &mut Masks, ahead: u8, new: u8) {
    let half = masks.0[usize::from(ahead % (2 * SLOTS))] >> 1 & !FARTHEST | new;
    masks.0[usize::from(ahead % (2 * SLOTS))] = half;
    let behind = &mut masks.0[usize::from((ahead ^ SLOTS) % (2 * SLOTS))];
    *behind = *behind << 1 | half & 1;
}

impl Sight {
    pub const EMPTY: Self = Self {
        clear: Masks([0; _]),
        lit: Masks([0; _]),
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
            true => self.lit.get(y, side),
            false => 0,
        }
    }

    /// Notes whether light passes through the cell `out` columns along a half row.
    fn set_clear(&mut self, y: u8, side: Side, out: u8, clear: bool) {
        let half = self.clear.half(y, side);
        if out <= MAX_SIGHT && (*half & BITS[usize::from(out)] != 0) != clear {
            *half ^= BITS[usize::from(out)];
            self.outdated = true;
        }
    }

    fn is_clear(&self, byte: u8) -> bool {
        self.look_of(ActorId(byte)).is_clear()
    }

    /// Learns which cells of row `y` let light through.
    #[hot]
    fn read_row(&mut self, level: &Level, y: u8) {
        let row = level.row(y);
        let opaque = |x: u8| self.look_of(ActorId(row[usize::from(x % SIDE)])).0 >> 7;
        let (mut right, mut left): (u8, u8) = (0, 0);
        for out in (0..MAX_SIGHT + 1).rev() {
            right = right << 1 | opaque(self.centre.x.wrapping_add(out));
            left = left << 1 | opaque(self.centre.x.wrapping_sub(out));
        }
        *self.clear.half(y, Side::Right) = right ^ INNER[MAX_SIGHT as usize];
        *self.clear.half(y, Side::Left) = left ^ INNER[MAX_SIGHT as usize];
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
            let ahead = (y % SLOTS) | side as u8;
            shift(&mut self.clear, ahead, !look.0 >> 1 & FARTHEST);
            shift(&mut self.lit, ahead, 0);
            y = y.wrapping_add(1);
        }
    }

    /// Brings the masks round `centre`.
    fn move_to(&mut self, level: &mut Level, centre: Cell, redraws: &mut Redraws) {
        let old = core::mem::replace(&mut self.centre, centre);
        match (centre.x.wrapping_sub(old.x), centre.y.wrapping_sub(old.y)) {
            (1, 0) if old.x != 0 => self.slide(level, Side::Right),
            (u8::MAX, 0) => self.slide(level, Side::Left),
            (0, down @ (1 | u8::MAX)) => {
                let ahead = down.wrapping_mul(MAX_DEPTH);
                self.read_row(level, centre.y.wrapping_add(ahead));
                self.set_light(level, old.y.wrapping_sub(ahead), 0, 0, redraws);
            }
            _ => {
                self.lit.0.fill(0);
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

    /// Lights the hero's row, and then those below and above it as far as anything is or was lit.
    #[hot]
    fn spread_light(&mut self, level: &mut Level, redraws: &mut Redraws) {
        let (mut y, mut step, mut depth) = (self.centre.y, 1, 0);
        let (mut right, mut left) = (1, 1);
        loop {
            let along = |light, side| {
                light_along(light, self.clear.get(y, side) & OUTER[depth]) & self.reaches[depth]
            };
            (right, left) = (along(right, Side::Right), along(left, Side::Left));
            let mut goes_on = depth < usize::from(MAX_DEPTH);
            if right != self.lit.get(y, Side::Right) || left != self.lit.get(y, Side::Left) {
                self.set_light(level, y, right, left, redraws);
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

    /// Changes which cells of row `y` are lit.
    #[hot]
    fn set_light(&mut self, level: &mut Level, y: u8, right: u8, left: u8, redraws: &mut Redraws) {
        let y = y % SIDE;
        let changed = core::mem::replace(self.lit.half(y, Side::Right), right) ^ right;
        // The right half sees to the hero's own column.
        let changed_left = (core::mem::replace(self.lit.half(y, Side::Left), left) ^ left) & !1;
        // One loop serves both halves, and in each the cells that gain light and those that lose it.
        let mut half = (changed, right, Side::Right.step());
        loop {
            let (mut changed, light, step) = half;
            while changed != 0 {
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
                        self.note_change(level, Cell { x, y }, dim, redraws);
                        if cells == 0 {
                            break;
                        }
                    }
                    x = x.wrapping_add(step);
                }
            }
            if step != Side::Right.step() {
                return;
            }
            half = (changed_left, left, Side::Left.step());
        }
    }

    /// Marks a cell whose light has changed as seen, and has it redrawn.
    fn note_change(&mut self, level: &mut Level, cell: Cell, dim: u8, redraws: &mut Redraws) {
        let byte = &mut level.grid[usize::from(cell.y)][usize::from(cell.x % SIDE)];
        let mut top = *byte;
        if top < SEEN {
            top |= SEEN;
            (*byte, level.changed_rows[usize::from(cell.y)]) = (top, 1);
        }
        let tile = self.look_of(ActorId(top)).fixed_tile() | dim;
        if tile == NO_TILE {
            self.may_show_foe = true;
        }
        redraws.add(cell, tile);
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
            let out = cell.x.wrapping_sub(self.sight.centre.x);
            self.sight.set_clear(cell.y, Side::Right, out, clear);
            (self.sight).set_clear(cell.y, Side::Left, out.wrapping_neg(), clear);
            if self.is_lit(cell) {
                let top = self.level.top(cell);
                self.sight.may_show_foe |= self.is_hostile(top);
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
            sight.move_to(&mut self.level, centre, redraws);
            sight.outdated = true;
        }
        if core::mem::take(&mut sight.outdated) {
            sight.spread_light(&mut self.level, redraws);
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
