//! Places and directions on a level.

use mos_attributes::hot;

/// Cells along each side of a level.
pub const SIDE: u8 = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    pub x: u8,
    pub y: u8,
}

/// Quarter turns clockwise from north. Only the low two bits count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Direction(pub u8);

impl Direction {
    pub const NORTH: Self = Self(0);
    pub const EAST: Self = Self(1);
    pub const SOUTH: Self = Self(2);
    pub const WEST: Self = Self(3);

    pub fn turned(self, quarters: u8) -> Self {
        Self(self.0.wrapping_add(quarters) & 3)
    }

    pub fn reversed(self) -> Self {
        Self(self.0 ^ 2)
    }
}

/// By direction, read from index 0 it gives the change in y; from index 1, that in x.
pub const OFFSETS: [u8; 5] = [0xFF, 0, 1, 0, 0xFF];

impl Cell {
    /// The four ways to go after `goal`: the longer one to it, the shorter one, and then their
    /// opposites in reverse. Each takes two bits, from the lowest.
    #[hot]
    pub fn headings(self, goal: Self) -> u8 {
        self.bearing(goal).0
    }

    /// The headings, and the distance.
    #[inline(always)]
    pub fn bearing(self, goal: Self) -> (u8, u8) {
        const fn order(longer: Direction, shorter: Direction) -> u8 {
            longer.0 | shorter.0 << 2 | (shorter.0 ^ 2) << 4 | (longer.0 ^ 2) << 6
        }
        use Direction as D;
        const ORDERS: [u8; 8] = [
            order(D::SOUTH, D::EAST),
            order(D::EAST, D::SOUTH),
            order(D::SOUTH, D::WEST),
            order(D::WEST, D::SOUTH),
            order(D::NORTH, D::EAST),
            order(D::EAST, D::NORTH),
            order(D::NORTH, D::WEST),
            order(D::WEST, D::NORTH),
        ];
        let (mut columns, mut sector) = (goal.x.wrapping_sub(self.x), 0);
        if columns.cast_signed() < 0 {
            (columns, sector) = (columns.wrapping_neg(), 2);
        }
        let mut rows = goal.y.wrapping_sub(self.y);
        if rows.cast_signed() < 0 {
            (rows, sector) = (rows.wrapping_neg(), sector | 4);
        }
        (
            ORDERS[sector + usize::from(columns > rows)],
            columns.wrapping_add(rows),
        )
    }

    /// The neighbour in `direction`. Levels are walled in, so wrapping round is only a safeguard.
    pub fn toward(self, direction: Direction) -> Self {
        let index = usize::from(direction.0 & 3);
        Self {
            x: self.x.wrapping_add(OFFSETS[index + 1]) % SIDE,
            y: self.y.wrapping_add(OFFSETS[index]) % SIDE,
        }
    }
}

/// Steps between two cells, ignoring walls.
#[inline(never)]
pub fn distance(a: Cell, b: Cell) -> u8 {
    gap(a.x, b.x).wrapping_add(gap(a.y, b.y))
}

/// `u8::abs_diff` for values less than 128 apart. `core` works it out in 32 bits.
#[inline(always)]
pub fn gap(a: u8, b: u8) -> u8 {
    let difference = a.wrapping_sub(b);
    if difference.cast_signed() < 0 {
        difference.wrapping_neg()
    } else {
        difference
    }
}
