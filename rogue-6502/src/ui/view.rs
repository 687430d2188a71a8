//! The window of tiles on the level. Only cells that changed are drawn.

use core::hint::cold_path;
use core::ops::Range;

use mos_attributes::hot;

use super::row::{BLANK, RowOfTiles};
use crate::actor::{ACTOR_COUNT, ALLY, ActorId, Field};
use crate::geometry::{Cell, SIDE};
use crate::level::SEEN;
use crate::machine::{DIM, NO_TILE, VIEW_COLUMNS, VIEW_ROWS};
use crate::rules::{MAX_SIGHT, Watcher};
use crate::script::Var;
use crate::tables::{ALLY_TILE, ASLEEP_TILE, Column, Features, Flags, LAST_SPECK, Traits};
use crate::{Machine, World};

/// The view stays put until the hero comes nearer than this to its top or bottom, or
/// `MAX_SIGHT` to a side. Most steps then redraw a handful of cells instead of a hundred.
const ROW_MARGIN: u8 = 3;
const STEADY_COLUMNS: Range<u8> = MAX_SIGHT..VIEW_COLUMNS - MAX_SIGHT;
const STEADY_ROWS: Range<u8> = ROW_MARGIN..VIEW_ROWS - ROW_MARGIN;
/// The farthest from the hero that a cell in view can be.
pub const VIEW_REACH_ACROSS: u8 = VIEW_COLUMNS - MAX_SIGHT - 1;
pub const VIEW_REACH_DOWN: u8 = VIEW_ROWS - ROW_MARGIN - 1;
/// Under the blinking challenge, terrain is hidden while the beat has this bit.
const BLINK_BIT: u8 = 4;

pub struct View {
    /// For each row, the columns that the next drawing must look at again, because
    /// something there is animated or covered. A count of 0 means none.
    firsts: [u8; VIEW_ROWS as usize],
    counts: [u8; VIEW_ROWS as usize],
    revisits: bool,
    /// The next drawing must look at every cell.
    stale: bool,
    /// Something else has been on the screen.
    is_overwritten: bool,
    /// The level's cell at the top left. It can lie off the level.
    corner: Cell,
    terrain_hidden: bool,
}

impl<M: Machine> Watcher for M {
    fn show_cell(&mut self, cell: Cell, tile: u8) {
        self.draw_tile(cell, tile);
    }
}

impl View {
    pub const EMPTY: Self = Self {
        firsts: [0; _],
        counts: [0; _],
        revisits: false,
        stale: false,
        is_overwritten: false,
        corner: Cell { x: 0, y: 0 },
        terrain_hidden: false,
    };

    /// Makes the next drawing draw every cell.
    pub fn forget(&mut self) {
        (self.stale, self.is_overwritten) = (true, true);
    }

    /// Has the next drawing look at `cell` again. Says whether it is in view.
    fn revisit(&mut self, cell: Cell) -> bool {
        let (column, row) = self.place_of(cell);
        if column >= VIEW_COLUMNS || row >= VIEW_ROWS {
            return false;
        }
        let (first, count) = (
            &mut self.firsts[usize::from(row)],
            &mut self.counts[usize::from(row)],
        );
        let offset = column.wrapping_sub(*first);
        if *count == 0 {
            (*first, *count) = (column, 1);
        } else if offset.cast_signed() < 0 {
            (*first, *count) = (column, count.wrapping_sub(offset));
        } else if offset >= *count {
            *count = offset + 1;
        }
        self.revisits = true;
        true
    }

    /// Starts afresh, with the hero in the middle.
    pub fn reset(&mut self, world: &World) {
        let hero = world.hero_cell();
        self.corner = Cell {
            x: hero.x.wrapping_sub(VIEW_COLUMNS / 2),
            y: hero.y.wrapping_sub(VIEW_ROWS / 2),
        };
        self.forget();
    }

    pub fn would_scroll(&self, hero: Cell) -> bool {
        let (column, row) = self.place_of(hero);
        !(STEADY_COLUMNS.contains(&column) && STEADY_ROWS.contains(&row))
    }

    /// Scrolls if the hero is near an edge, leaving more room ahead than behind.
    fn follow(&mut self, hero: Cell) {
        let (column, row) = self.place_of(hero);
        if !STEADY_COLUMNS.contains(&column) {
            let column = if column < MAX_SIGHT {
                VIEW_COLUMNS / 2 + 1
            } else {
                VIEW_COLUMNS / 2 - 2
            };
            (self.corner.x, self.stale) = (hero.x.wrapping_sub(column), true);
        }
        if !STEADY_ROWS.contains(&row) {
            let row = if row < ROW_MARGIN {
                VIEW_ROWS / 2
            } else {
                VIEW_ROWS / 2 - 1
            };
            (self.corner.y, self.stale) = (hero.y.wrapping_sub(row), true);
        }
    }

    pub fn draw(&mut self, machine: &mut impl Machine, world: &mut World) {
        self.follow(world.hero_cell());
        let hidden = world.hero[Var::BLINKING] != 0 && world.hero[Var::BEAT] & BLINK_BIT != 0;
        match world.report.redraws.take_count() {
            Some(count) if !self.stale && hidden == self.terrain_hidden => {
                self.draw_changes(machine, world, count);
                if core::mem::take(&mut self.revisits) {
                    self.draw_revisits(machine, world);
                }
            }
            _ => {
                self.terrain_hidden = hidden;
                self.draw_all(machine, world);
            }
        }
        if world.report.mark_count != 0 {
            self.draw_marks(machine, world);
        }
    }

    #[inline(never)]
    fn draw_marks(&mut self, machine: &mut impl Machine, world: &World) {
        for index in 0..world.report.mark_count {
            let (cell, tile) = world.report.mark(index);
            if cell != world.hero_cell() {
                self.cover(machine, cell, tile);
            }
        }
    }

    #[inline(never)]
    fn draw_revisits(&mut self, machine: &mut impl Machine, world: &World) {
        for row in 0..VIEW_ROWS {
            let mut column = self.firsts[usize::from(row)];
            for _ in 0..core::mem::take(&mut self.counts[usize::from(row)]) {
                self.draw_cell(machine, world, self.cell_at(column, row));
                column = column.wrapping_add(1);
            }
        }
    }

    #[inline(never)]
    fn draw_all(&mut self, machine: &mut impl Machine, world: &World) {
        self.counts.fill(0);
        self.stale = false;
        if core::mem::take(&mut self.is_overwritten) {
            machine.forget_tiles(world.tables.0[LAST_SPECK]);
        }
        // Keys keep their meaning in the dungeon, so in a mirror left and right swap too.
        machine.place_view(self.corner, world.hero[Var::MIRROR] != 0);
        let mut wanted = RowOfTiles([0; _]);
        for row in 0..VIEW_ROWS {
            wanted.fill(world, self.cell_at(0, row));
            let mut count = VIEW_COLUMNS;
            while let Some(skipped) = machine.draw_row(self.cell_at(0, row).y, &wanted.0, count) {
                self.draw_cell(machine, world, self.cell_at(skipped, row));
                count = skipped;
            }
        }
    }

    /// Draws the first `count` cells of the world's list.
    #[hot]
    fn draw_changes(&mut self, machine: &mut impl Machine, world: &World, count: u8) {
        for index in 0..count {
            self.draw_cell(machine, world, world.report.redraws.cell(index));
        }
    }

    /// The column and the row of the view that `cell` is in.
    #[inline(always)]
    fn place_of(&self, cell: Cell) -> (u8, u8) {
        (
            cell.x.wrapping_sub(self.corner.x),
            cell.y.wrapping_sub(self.corner.y),
        )
    }

    #[inline(always)]
    fn cell_at(&self, column: u8, row: u8) -> Cell {
        Cell {
            x: self.corner.x.wrapping_add(column),
            y: self.corner.y.wrapping_add(row),
        }
    }

    /// Draws a cell, whatever is in it.
    #[hot]
    fn draw_cell(&mut self, machine: &mut impl Machine, world: &World, cell: Cell) {
        if cell.x | cell.y >= SIDE || !world.is_lit(cell) {
            cold_path();
            return machine.draw_tile(cell, self.remembered_tile(world, cell));
        }
        let id = ActorId(world.level.row(cell.y)[usize::from(cell.x)] & !SEEN);
        let mut tile = world.sight.look_of(id).fixed_tile();
        if tile != NO_TILE {
            return machine.draw_tile(cell, tile);
        }
        let kind = world.level.actors.kind(id);
        tile = world.tables.get(Column::Tile, kind);
        let varies = Flags::ANIMATED | Flags::STATE_TILES;
        if tile == 0 || self.terrain_hidden || world.tables.flags(kind).intersects(varies) {
            cold_path();
            tile = self.varying_tile(world, id, cell);
        }
        let badge = match world.level.actors[(Field::State, id)] {
            _ if id == ActorId::HERO || tile == BLANK => 0,
            0 if world.tables.features(kind).contains(Features::SLEEPS) => {
                world.tables.0[ASLEEP_TILE]
            }
            ALLY.. => world.tables.0[ALLY_TILE],
            _ => 0,
        };
        machine.draw_tile(cell, tile);
        if badge != 0 {
            machine.draw_badge(cell, badge);
        }
    }

    #[inline(never)]
    fn remembered_tile(&self, world: &World, cell: Cell) -> u8 {
        match world.level.byte(cell).checked_sub(SEEN) {
            Some(top) if cell.x | cell.y < SIDE => {
                self.still_tile(world, world.remembered(ActorId(top))) | DIM
            }
            _ => BLANK,
        }
    }

    /// The tile of `id`, which is lit in `cell`.
    #[inline(never)]
    fn varying_tile(&mut self, world: &World, id: ActorId, cell: Cell) -> u8 {
        let tile = self.still_tile(world, id);
        let flags = world.flags(id) & (Flags::ANIMATED | Flags::STATE_TILES);
        if flags != Flags::ANIMATED || tile == BLANK {
            return tile;
        }
        self.revisit(cell);
        tile.wrapping_add(world.hero[Var::BEAT] & 1)
    }

    /// The tile of `id`, but for any animation.
    fn still_tile(&self, world: &World, id: ActorId) -> u8 {
        let kind = world.level.actors.kind(id);
        let (flags, tile) = (
            world.tables.flags(kind),
            world.tables.get(Column::Tile, kind),
        );
        if tile == 0 || self.terrain_hidden && flags.contains(Flags::STATIC) {
            BLANK
        } else if flags.contains(Flags::STATE_TILES) {
            tile.wrapping_add(world.level.actors.state(id))
        } else {
            tile
        }
    }

    /// Shows `tile` in place of `cell` until the next drawing. Says whether the cell is in view.
    pub fn cover(&mut self, machine: &mut impl Machine, cell: Cell, tile: u8) -> bool {
        machine.draw_tile(cell, tile);
        self.revisit(cell)
    }

    /// A hostile monster that the view shows.
    #[hot]
    pub fn find_monster(&self, world: &World) -> Option<ActorId> {
        (1..ACTOR_COUNT).map(ActorId).find(|&id| {
            let cell = world.level.actors.cell(id);
            world.traits(id).contains(Traits::MONSTER)
                && cell.y.wrapping_sub(self.corner.y) < VIEW_ROWS
                && world.is_lit(cell)
                && world.is_hostile(id)
                && world.level.top(cell) == id
        })
    }
}
