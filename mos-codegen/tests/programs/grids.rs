//! Games on grids: Life, shortest paths with a heap, queens, and matrices.

use core::hint::black_box;
use core::ops::{Add, Index, IndexMut, Mul};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
struct Cell(i8, i8);

impl Add for Cell {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

#[derive(Clone, PartialEq)]
struct Grid<T, const W: usize, const H: usize>([[T; W]; H]);

impl<T, const W: usize, const H: usize> Grid<T, W, H> {
    fn get(&self, Cell(x, y): Cell) -> Option<&T> {
        self.0
            .get(usize::try_from(y).ok()?)?
            .get(usize::try_from(x).ok()?)
    }

    fn cells() -> impl Iterator<Item = Cell> {
        (0..H as i8).flat_map(|y| (0..W as i8).map(move |x| Cell(x, y)))
    }
}

impl<T, const W: usize, const H: usize> Index<Cell> for Grid<T, W, H> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.0[cell.1 as usize][cell.0 as usize]
    }
}

impl<T, const W: usize, const H: usize> IndexMut<Cell> for Grid<T, W, H> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[cell.1 as usize][cell.0 as usize]
    }
}

type Board = Grid<bool, 21, 14>;
const AROUND: [Cell; 8] = [
    Cell(1, 0),
    Cell(0, 1),
    Cell(-1, 0),
    Cell(0, -1),
    Cell(1, 1),
    Cell(-1, 1),
    Cell(1, -1),
    Cell(-1, -1),
];

fn generation(board: &Board) -> Board {
    let mut next = board.clone();
    for cell in Board::cells() {
        let neighbours = AROUND
            .iter()
            .filter(|&&step| board.get(cell + step) == Some(&true))
            .count();
        next[cell] = matches!((board[cell], neighbours), (true, 2) | (_, 3));
    }
    next
}

struct Heap<T, const N: usize> {
    items: [T; N],
    length: usize,
}

impl<T: Ord + Copy, const N: usize> Heap<T, N> {
    fn push(&mut self, item: T) {
        let mut at = self.length;
        (self.items[at], self.length) = (item, at + 1);
        while at > 0 && self.items[at] < self.items[(at - 1) / 2] {
            self.items.swap(at, (at - 1) / 2);
            at = (at - 1) / 2;
        }
    }

    fn pop(&mut self) -> Option<T> {
        self.length = self.length.checked_sub(1)?;
        self.items.swap(0, self.length);
        let mut at = 0;
        while let Some(child) =
            (2 * at + 1..self.length.min(2 * at + 3)).min_by_key(|&i| self.items[i])
            && self.items[child] < self.items[at]
        {
            self.items.swap(at, child);
            at = child;
        }
        Some(self.items[self.length])
    }
}

fn distances(board: &Board) -> u32 {
    let mut best = Grid([[u16::MAX; 21]; 14]);
    let mut open = Heap {
        items: [(0u16, Cell::default()); 200],
        length: 1,
    };
    while let Some((cost, cell)) = open.pop() {
        for next in AROUND[..4].iter().map(|&step| cell + step) {
            let Some(&alive) = board.get(next) else {
                continue;
            };
            let cost = cost + if alive { 90 } else { 7 };
            if cost < best[next] {
                best[next] = cost;
                open.push((cost, next));
            }
        }
    }
    best.0
        .as_flattened()
        .iter()
        .map(|&cost| u32::from(cost))
        .sum()
}

fn queens(size: u8) -> u32 {
    let (mut columns, mut row, mut found) = ([0u8; 8], 0, 0);
    loop {
        if columns[row] == size {
            let Some(above) = row.checked_sub(1) else {
                break found;
            };
            (columns[row], row) = (0, above);
        } else if (0..row)
            .all(|r| ![0, (row - r) as u8].contains(&columns[r].abs_diff(columns[row])))
        {
            if row + 1 < size.into() {
                row += 1;
                continue;
            }
            found += 1;
        }
        columns[row] += 1;
    }
}

impl Mul for &Grid<i32, 3, 3> {
    type Output = Grid<i32, 3, 3>;

    fn mul(self, other: Self) -> Self::Output {
        Grid(
            self.0
                .map(|row| core::array::from_fn(|x| (0..3).map(|k| row[k] * other.0[k][x]).sum())),
        )
    }
}

pub fn run() -> u32 {
    let mut board = Grid([[false; 21]; 14]);
    for (cell, n) in Board::cells().zip(black_box(5u16)..) {
        board[cell] = n.wrapping_mul(n) % 7 < 2;
    }
    for _ in 0..3 {
        board = generation(&board);
    }
    let matrix = Grid(black_box([[1, -2, 3], [0, 4, -5], [6, 7, 1]]));
    let power = (0..5).fold(matrix.clone(), |power, _| &power * &matrix);
    distances(&board)
        ^ queens(black_box(6)) << 24
        ^ power[Cell(2, 1)] as u32
        ^ u32::from(power == matrix)
}
