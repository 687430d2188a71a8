//! Finds a short way over cells that the hero has seen, with the fewest risks.
//!
//! A flood from the goals gives each cell its distance modulo 3, which is enough to tell the way
//! downhill. At two bits a cell, that fits in the hi-res lines that the text rows hide.
//!
//! To flood a whole level takes over a second. So the first flood heads for the hero: it goes on
//! from the cell with the least sum of its steps and twice its distance to the hero. With a larger
//! factor it would come round to its own edge, where labels modulo 3 lead in circles. Only if that
//! finds no way does a second flood spread evenly.
//!
//! The flood stops at risky cells. Only when it can go no farther does it start again from those,
//! so a route leads to the next risky cell, and has to be planned again from there.

use bytemuck::{Pod, Zeroable};
use mos_attributes::hot;

use crate::World;
use crate::actor::{ACTOR_COUNT, ActorId, Field, MADE_BY_HERO};
use crate::geometry::{Cell, Direction, OFFSETS, SIDE, gap};
use crate::level::{NEIGHBOURS, SEEN};
use crate::machine::{HiresPage, TextPage};
use crate::rules::{Footing, Risk};
use crate::tables::Traits;

/// The labels, each repeated for the four cells of a byte.
const UNREACHED: u8 = 0x00;
const GOAL: u8 = 0x55;
const SECOND: u8 = 0xAA;
const THIRD: u8 = 0xFF;
/// Each cell's bits.
const MASKS: [u8; 4] = [0x03, 0x0C, 0x30, 0xC0];

const RISKS: u8 = 32;
/// Masks for the ring's indices. A flood that heads for the hero keeps only its best cells, in order.
const SORTED: u8 = 63;
const EVEN: u8 = u8::MAX;
/// In a sorted ring, a cell's score lies this far after its column, and its steps after its row.
const EXTRA: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    StairsUp,
    StairsDown,
    Cell,
    /// Whatever is nearest that the hero has not explored.
    Unknown,
}

/// The flood's working memory. It lies in rows of the text page that the view hides, which are
/// the first 120 of every 128 bytes for half the page, and the first 80 after that.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Flood {
    /// A ring of the cells whose neighbours are yet to be looked at. A cell's label is above its column.
    xs: [u8; 256],
    ys: [u8; 256],
    first: u8,
    end: u8,
    /// The risky cells that the flood has come up against. It goes straight through any more.
    risky_xs: [u8; RISKS as usize],
    risky_ys: [u8; RISKS as usize],
    risky_count: u8,
    hero_x: u8,
    hero_y: u8,
    mask: u8,
    /// From a goal to the cells that are being reached, if the ring is sorted.
    steps: u8,
}

/// The next index of the ring, which skips the firmware's bytes.
fn after(index: u8) -> u8 {
    let next = index.wrapping_add(1);
    match next {
        120 => 128,
        248 => 0,
        _ => next,
    }
}

impl Flood {
    /// An empty flood, with every cell unreached.
    fn start<'a>(
        text: &'a mut TextPage,
        page: &mut HiresPage,
        hero: Cell,
        mask: u8,
    ) -> &'a mut Self {
        let flood: &mut Self = bytemuck::from_bytes_mut(&mut text[..size_of::<Self>()]);
        (flood.first, flood.end, flood.risky_count) = (0, 0, 0);
        (flood.hero_x, flood.hero_y, flood.mask, flood.steps) = (hero.x, hero.y, mask, 0);
        clear_labels(page);
        flood
    }

    /// Labels `cell` and puts it in the ring, unless it has been reached already.
    #[hot]
    fn reach(&mut self, page: &mut HiresPage, cell: Cell, label: u8) {
        let (byte, mask) = (label_byte(page, cell), MASKS[usize::from(cell.x & 3)]);
        if *byte & mask != UNREACHED {
            return;
        }
        *byte |= label & mask;
        let mut at = self.end;
        if self.mask == EVEN {
            self.end = after(at);
        } else {
            at = self.make_room(gap(cell.x, self.hero_x).wrapping_add(gap(cell.y, self.hero_y)));
        }
        let at = usize::from(at);
        (self.xs[at], self.ys[at]) = (cell.x | label & !(SIDE - 1), cell.y);
    }

    /// Opens a place in the sorted ring for a cell that is `away` from the hero.
    #[inline(always)]
    fn make_room(&mut self, away: u8) -> u8 {
        let score = (away << 1).wrapping_add(self.steps);
        let mut at = self.first.wrapping_sub(1) & SORTED;
        self.first = at;
        if at == self.end {
            self.end = at.wrapping_sub(1) & SORTED;
        }
        loop {
            let next = at.wrapping_add(1) & SORTED;
            let (to, from) = (usize::from(at), usize::from(next));
            if next == self.end || score.wrapping_sub(self.xs[EXTRA + from]).cast_signed() < 0 {
                (self.xs[EXTRA + to], self.ys[EXTRA + to]) = (score, self.steps);
                return at;
            }
            self.xs[to] = self.xs[from];
            self.ys[to] = self.ys[from];
            self.xs[EXTRA + to] = self.xs[EXTRA + from];
            self.ys[EXTRA + to] = self.ys[EXTRA + from];
            at = next;
        }
    }

    fn reach_goals(&mut self, page: &mut HiresPage, world: &World, goal: Goal, cell: Cell) {
        if matches!(goal, Goal::Cell | Goal::Unknown) {
            return self.reach(page, cell, GOAL);
        }
        for id in (1..ACTOR_COUNT).map(ActorId) {
            let cell = world.level.actors.cell(id);
            if world.traits(id).contains(Traits::STAIRS)
                && world.leads_up(id) == (goal == Goal::StairsUp)
                && world.level.is_seen(cell)
            {
                self.reach(page, cell, GOAL);
            }
        }
    }

    /// Floods until the hero is reached or, if it `explores`, something unexplored. Returns that cell.
    #[hot]
    fn spread(&mut self, page: &mut HiresPage, world: &mut World, explores: bool) -> Option<Cell> {
        while self.first != self.end {
            let first = usize::from(self.first);
            let (x, y) = (self.xs[first], self.ys[first]);
            let cell = Cell { x: x % SIDE, y };
            let farther = match x {
                ..0x80 => SECOND,
                0x80..0xC0 => THIRD,
                _ => GOAL,
            };
            self.steps = self.ys[first | EXTRA].wrapping_add(1);
            self.first = after(self.first) & self.mask;
            let mut seeks = explores;
            if cell.x == self.hero_x && y == self.hero_y {
                if !explores {
                    return Some(cell);
                }
                seeks = false;
            }
            for way in 0..4 {
                let byte =
                    world.level.rows_around(y)[usize::from(cell.x.wrapping_add(NEIGHBOURS[way]))];
                let footing = world.footing(ActorId(byte));
                if byte < SEEN {
                    if seeks {
                        return Some(cell);
                    }
                } else if footing != Footing::Wall {
                    let next = Cell {
                        x: cell.x.wrapping_add(OFFSETS[way + 1]),
                        y: y.wrapping_add(OFFSETS[way]),
                    };
                    if *label_byte(page, next) & MASKS[usize::from(next.x & 3)] != UNREACHED {
                    } else if footing == Footing::Plain {
                        self.reach(page, next, farther);
                    } else if self.weigh(page, world, next, farther)
                        && explores
                        && is_unexplored(world, next)
                    {
                        return Some(next);
                    }
                }
            }
        }
        None
    }

    /// Reaches `cell` if it has no risk, and says whether it did.
    #[inline(never)]
    fn weigh(&mut self, page: &mut HiresPage, world: &mut World, cell: Cell, label: u8) -> bool {
        match world.risk(cell, 1) {
            Risk::Barred => return false,
            Risk::Some if self.risky_count < RISKS => {
                let index = usize::from(self.risky_count);
                (self.risky_xs[index], self.risky_ys[index]) = (cell.x, cell.y);
                self.risky_count += 1;
                return false;
            }
            _ => self.reach(page, cell, label),
        }
        true
    }
}

/// Whether `cell` is beside one that the hero has not seen.
#[hot]
pub fn is_frontier(world: &World, cell: Cell) -> bool {
    (0..4).any(|way| !world.level.is_seen(cell.toward(Direction(way))))
}

/// Whether exploring has a reason to go to `cell`: what lies beyond, or an item to take.
#[inline(never)]
pub fn is_unexplored(world: &World, cell: Cell) -> bool {
    // An ally that steps from one item to another must not hide each in turn.
    let top = world.remembered(world.level.top(cell));
    is_frontier(world, cell)
        || world.traits(top).contains(Traits::ITEM)
            && world.level.actors[(Field::Facing, top)] < MADE_BY_HERO
}

/// The nearest such cell that can be reached with no risk.
pub fn find_unexplored(
    text: &mut TextPage,
    page: &mut HiresPage,
    world: &mut World,
) -> Option<Cell> {
    let flood = Flood::start(text, page, world.hero_cell(), EVEN);
    flood.reach(page, world.hero_cell(), GOAL);
    flood.spread(page, world, true)
}

/// Plans a route to the nearest stairs of `goal` that have been seen, or else to `cell`. Returns
/// how many risky cells lie on it.
pub fn plan(
    text: &mut TextPage,
    page: &mut HiresPage,
    world: &mut World,
    goal: Goal,
    cell: Cell,
) -> Option<u8> {
    // Format 1 always took the shortest way.
    let mut mask = match world.tables.is_format_1() {
        true => EVEN,
        false => SORTED,
    };
    let flood = loop {
        let flood = Flood::start(text, page, world.hero_cell(), mask);
        flood.reach_goals(page, world, goal, cell);
        if mask == EVEN {
            break flood;
        } else if flood.spread(page, world, false).is_some() {
            return Some(0);
        }
        mask = EVEN;
    };
    let mut risks: u8 = 0;
    while flood.spread(page, world, false).is_none() {
        if flood.risky_count == 0 {
            return None;
        }
        for index in 0..core::mem::take(&mut flood.risky_count) {
            let index = usize::from(index % RISKS);
            let (x, y) = (flood.risky_xs[index], flood.risky_ys[index]);
            flood.reach(page, Cell { x, y }, GOAL);
        }
        risks = risks.saturating_add(1);
    }
    Some(risks)
}

/// The way from `cell` along the route that was last planned.
pub fn next_step(page: &mut HiresPage, cell: Cell) -> Option<Direction> {
    let nearer = match label_of(page, cell) {
        UNREACHED => return None,
        GOAL => THIRD,
        label => label - GOAL,
    };
    (0..4)
        .map(Direction)
        .find(|&way| label_of(page, cell.toward(way)) == nearer)
}

#[inline(never)]
fn label_of(page: &mut HiresPage, cell: Cell) -> u8 {
    let bits = *label_byte(page, cell) & MASKS[usize::from(cell.x & 3)];
    let spread = |half: u8| if bits & half == 0 { 0 } else { half };
    spread(GOAL) | spread(SECOND)
}

#[hot]
fn clear_labels(page: &mut HiresPage) {
    for y in 0..SIDE {
        let row = &mut page[label_offset(Cell { x: 0, y })..][..usize::from(SIDE / 4)];
        for byte in row.iter_mut().rev() {
            *byte = UNREACHED;
        }
    }
}

#[inline(always)]
fn label_byte(page: &mut HiresPage, cell: Cell) -> &mut u8 {
    &mut page[label_offset(cell)]
}

/// In the last two pages of every four, bytes 80 to 127 of each half never show. The blitter has
/// the page's last 32.
#[inline(always)]
fn label_offset(cell: Cell) -> usize {
    const STARTS: [u8; SIDE as usize] = {
        let (mut starts, mut y) = ([0; _], 0);
        while y < starts.len() {
            starts[y] = [80, 96, 112, 128 + 80][y & 2 | y >> 5];
            y += 1;
        }
        starts
    };
    let low = STARTS[usize::from(cell.y % SIDE)] | (cell.x / 4 % (SIDE / 4));
    u16::from_le_bytes([low, cell.y & 0x1D | 2]).into()
}
