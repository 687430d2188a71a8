//! The cells that may look different since the view was last drawn.

use mos_attributes::hot;

use crate::geometry::Cell;

const LIMIT: u8 = 36;

pub struct Redraws {
    xs: [u8; LIMIT as usize],
    ys: [u8; LIMIT as usize],
    /// A full list stands for every cell.
    count: u8,
}

impl Redraws {
    pub(super) const NONE: Self = Self {
        xs: [0; _],
        ys: [0; _],
        count: 0,
    };

    pub(super) fn add(&mut self, cell: Cell) {
        if self.count < LIMIT {
            let index = usize::from(self.count);
            (self.xs[index], self.ys[index]) = (cell.x, cell.y);
            self.count += 1;
        }
    }

    /// Adds the cells that an actor has left and come to. The one that it
    /// left comes last, so that it is not listed twice when a follower steps into it.
    #[hot]
    pub(super) fn add_step(&mut self, from: Cell, to: Cell) {
        let mut index = usize::from(self.count);
        if index >= usize::from(LIMIT - 2) {
            return self.add_all();
        } else if index != 0 && self.xs[index - 1] == to.x && self.ys[index - 1] == to.y {
            index -= 1;
        }
        (self.xs[index], self.ys[index]) = (to.x, to.y);
        (self.xs[index + 1], self.ys[index + 1]) = (from.x, from.y);
        self.count = index as u8 + 2;
    }

    pub(super) fn is_full(&self) -> bool {
        self.count >= LIMIT
    }

    pub fn add_all(&mut self) {
        self.count = LIMIT;
    }

    /// Empties the list, and returns how long it was, or `None` if it stood for every cell.
    pub fn take_count(&mut self) -> Option<u8> {
        Some(core::mem::take(&mut self.count)).filter(|&count| count < LIMIT)
    }

    pub fn cell(&self, index: u8) -> Cell {
        let (x, y) = (self.xs[usize::from(index)], self.ys[usize::from(index)]);
        Cell { x, y }
    }
}
