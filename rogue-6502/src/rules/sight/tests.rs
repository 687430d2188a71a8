//! Sight against its definition, worked out a cell at a time.

use std::boxed::Box;
use std::collections::HashMap;

use super::*;
use crate::actor::{Field, Kind};
use crate::machine::DIM;
use crate::rng::Rng;
use crate::tables::Column;

const FLOOR: ActorId = ActorId(1);
const WALL: ActorId = ActorId(2);

/// Whether each cell was last shown lit.
impl Watcher for HashMap<Cell, bool> {
    fn show_cell(&mut self, cell: Cell, tile: u8) {
        self.insert(cell, tile & DIM == 0);
    }
}

/// A level that is walled in, with a wall in about one other cell of six.
fn pillars(rng: &mut Rng) -> Box<World> {
    let mut world = Box::new(World::EMPTY);
    for (id, kind, flags) in [
        (FLOOR, Kind::FLOOR, Flags::STATIC),
        (
            WALL,
            Kind::WALL,
            Flags::STATIC | Flags::SOLID | Flags::OPAQUE,
        ),
    ] {
        world.level.actors[(Field::Kind, id)] = kind.0;
        world.tables.set(Column::Flags, kind, flags.bits());
        world.tables.set(Column::Tile, kind, id.0);
    }
    for cell in cells() {
        let is_edge = [cell.x, cell.y].iter().any(|at| at % (SIDE - 1) == 0);
        let is_wall = is_edge || rng.below(6) == 0;
        world
            .level
            .set_top(cell, if is_wall { WALL } else { FLOOR });
    }
    world.level.light = MAX_SIGHT;
    world
}

fn cells() -> impl Iterator<Item = Cell> {
    (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| Cell { x, y }))
}

/// Whether light comes to the cell that is `x` and `y` from the hero's.
fn light_reaches(world: &World, x: i8, y: i8) -> bool {
    let passes = |x: i8, y: i8| {
        let hero = world.hero_cell();
        let (column, row) = (hero.x.wrapping_add_signed(x), hero.y.wrapping_add_signed(y));
        world.level.top(Cell { x: column, y: row }) == FLOOR && light_reaches(world, x, y)
    };
    let (nearer_x, nearer_y) = (x - x.signum(), y - y.signum());
    (x, y) == (0, 0)
        || passes(nearer_x, nearer_y)
        || x.abs() > y.abs() && passes(nearer_x, y)
        || y.abs() > x.abs() && passes(x, nearer_y)
}

#[test]
fn each_step_lights_and_shows_the_right_cells_even_in_the_corners() {
    let mut rng: Rng = bytemuck::zeroed();
    for (x, y) in [(1, 1), (62, 1), (1, 62), (62, 62), (31, 31)].repeat(4) {
        let mut world = pillars(&mut rng);
        let mut hero = Cell { x, y };
        world.level.set_top(hero, FLOOR);
        world.level.actors.set_cell(ActorId::HERO, hero);
        world.resume(&mut ());
        let mut shown = HashMap::from_iter(cells().map(|cell| (cell, world.is_lit(cell))));
        for _ in 0..40 {
            let next = hero.toward(Direction(rng.byte()));
            if world.level.top(next) == FLOOR {
                hero = next;
            }
            world.level.actors.set_cell(ActorId::HERO, hero);
            world.report.redraws.take_count();
            world.look_around(&mut shown);
            for cell in cells() {
                let [x, y] = [(cell.x, hero.x), (cell.y, hero.y)].map(|(a, b)| a as i8 - b as i8);
                let is_in_range = x.unsigned_abs() <= MAX_SIGHT && y.unsigned_abs() <= MAX_DEPTH;
                let is_lit = is_in_range && light_reaches(&world, x, y);
                assert_eq!(world.is_lit(cell), is_lit, "{cell:?} from {hero:?}");
                assert_eq!(shown[&cell], is_lit, "{cell:?} from {hero:?}");
                assert!(!is_lit || world.level.is_seen(cell));
            }
        }
    }
}
