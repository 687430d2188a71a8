//! The level in memory.

use bytemuck::{Pod, Zeroable};

use crate::actor::{ActorId, Actors};
use crate::geometry::{Cell, SIDE};

/// Set in a grid byte once the hero has seen the cell.
pub const SEEN: u8 = 0x80;
pub const SIGNAL_COUNT: u8 = 16;

/// In [`Level::rows_around`], these lead from the cell above one to each of its neighbours, and
/// to the cell itself.
pub const NEIGHBOURS: [u8; 4] = [0, SIDE + 1, 2 * SIDE, SIDE - 1];
pub const HERE: u8 = SIDE;

pub type Row = [u8; SIDE as usize];

/// Any bytes are a level to the compiler, so its memory can be lent out while it is not in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Level {
    /// The top actor of each cell, with [`SEEN`]. The outermost cells are always walls.
    pub grid: [Row; SIDE as usize],
    pub actors: Actors,
    pub signals: [u8; SIGNAL_COUNT as usize],
    /// How many cells the hero sees without a light: 1 to `rules::MAX_SIGHT`.
    pub light: u8,
    /// 1 for each row of the grid that play has changed. Saving clears these, and may skip the other rows.
    pub changed_rows: [u8; SIDE as usize],
}

impl Level {
    pub const EMPTY: Self = Self {
        grid: [[0; SIDE as usize]; SIDE as usize],
        actors: Actors::EMPTY,
        signals: [0; SIGNAL_COUNT as usize],
        light: 0,
        changed_rows: [0; SIDE as usize],
    };

    pub fn row(&self, y: u8) -> &Row {
        &self.grid[usize::from(y % SIDE)]
    }

    /// The rows around row `y`, which lie together. Any byte can index them.
    #[inline(always)]
    pub fn rows_around(&mut self, y: u8) -> &mut [u8; 256] {
        let start = usize::from(y.wrapping_sub(1) % SIDE) * usize::from(SIDE);
        bytemuck::bytes_of_mut(self)[start..]
            .first_chunk_mut()
            .unwrap()
    }

    /// The grid bytes from `first` on. Those of cells off the level are other cells', or mean nothing.
    #[inline(always)]
    pub fn cells_from<const COUNT: usize>(&self, first: Cell) -> &[u8; COUNT] {
        let start = (usize::from(first.y) * usize::from(SIDE))
            .wrapping_add_signed(first.x.cast_signed().into());
        bytemuck::bytes_of(self)[start % size_of_val(&self.grid)..]
            .first_chunk()
            .unwrap()
    }

    /// The grid byte of `cell`.
    pub fn byte(&self, cell: Cell) -> u8 {
        self.row(cell.y)[usize::from(cell.x % SIDE)]
    }

    #[inline(never)]
    pub fn top(&self, cell: Cell) -> ActorId {
        ActorId(self.byte(cell) & !SEEN)
    }

    pub fn is_seen(&self, cell: Cell) -> bool {
        self.byte(cell) & SEEN != 0
    }

    /// The first cell after `cell`, in reading order, that the hero has seen. It skips the left edge.
    pub fn next_seen(&self, Cell { mut x, mut y }: Cell) -> Option<Cell> {
        while y < SIDE {
            let row = self.row(y);
            while x < SIDE - 1 {
                x += 1;
                if row[usize::from(x)] >= SEEN {
                    return Some(Cell { x, y });
                }
            }
            (x, y) = (0, y + 1);
        }
        None
    }

    /// Keeps the bits of a grid byte that are in `keep`, and sets those in `set`.
    fn change(&mut self, cell: Cell, keep: u8, set: u8) {
        let y = usize::from(cell.y % SIDE);
        self.changed_rows[y] = 1;
        let byte = &mut self.grid[y][usize::from(cell.x % SIDE)];
        *byte = *byte & keep | set;
    }

    pub fn set_top(&mut self, cell: Cell, id: ActorId) {
        self.change(cell, SEEN, id.0);
    }

    pub fn mark_seen(&mut self, cell: Cell) {
        self.change(cell, !SEEN, SEEN);
    }
}
