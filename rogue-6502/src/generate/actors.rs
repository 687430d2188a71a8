//! Stairs, the hero, what LEVELS.CONF asks for, and then whatever the spare IDs allow.

use mos_attributes::hot;

use super::drawings::set_facing_and_state;
use super::plan::{PLAN_THINGS, Plan, usual_param};
use super::{FLOOR, Generator, PICK, WALL, Workspace, distance, set_cell};
use crate::World;
use crate::actor::{ACTOR_COUNT, ActorId, Field, KIND_COUNT, Kind};
use crate::geometry::{Cell, Direction, SIDE};
use crate::tables::{Column, Flags, Tables, Traits};

/// No monster is put fewer steps than this from where the hero starts.
pub const SAFE_DISTANCE: u8 = 7;
/// Doors and decoration leave this many IDs for what is summoned or dropped in play.
const SPARE_IDS: u8 = 12;
/// What `next_id` becomes once an ID has been refused.
const OUT_OF_IDS: u8 = ACTOR_COUNT + 1;
const SCATTER_TRIES: u16 = 1024;

/// Whether `kind` could cut a route, or might for all the generator knows. Monsters that move,
/// items and plain ground cannot.
pub fn is_obstacle(tables: &Tables, kind: Kind) -> bool {
    let (flags, traits) = (tables.flags(kind), tables.traits(kind));
    if flags.contains(Flags::SOLID) {
        !(flags.contains(Flags::MOBILE) && traits.contains(Traits::MONSTER))
    } else {
        traits.contains(Traits::HAZARD) || !traits.contains(Traits::ITEM) && tables.has_rules(kind)
    }
}

impl Generator {
    /// Places everything else that the level must have, and says whether it all fitted.
    pub(super) fn populate(&mut self, world: &mut World) -> bool {
        for thing in Plan::FIRST_SCATTERED..PLAN_THINGS {
            let index = usize::from(thing);
            self.placing = self.plan.thing_kinds[index];
            self.left_to_place = self.plan.thing_counts[index];
            if self.placing == PICK.0 {
                self.left_to_place -= self.below(self.plan.thing_poses[index]);
            }
            while self.left_to_place != 0 {
                let Some(cell) = self.find_cell(world) else {
                    return false;
                };
                self.put_thing(world, thing, cell);
                self.left_to_place -= 1;
            }
        }
        // Obstacles go first, since they need clear floor all round.
        self.scatter(world, true) && self.scatter(world, false) && self.next_id != OUT_OF_IDS
    }

    pub(super) fn place_stairs(&mut self, world: &mut World, work: &Workspace) {
        let mut exit = Cell {
            x: self.exit_x,
            y: self.exit_y,
        };
        if exit.x == 0 || self.plan.thing_counts[usize::from(Plan::UP)] != 0 {
            let anywhere = self.below(work.stair_sites.count);
            exit = farthest_stair_site(work, work.stair_sites.get(anywhere));
        }
        let start = farthest_stair_site(work, exit);
        self.put_thing(world, Plan::UP, exit);
        self.put_thing(world, Plan::DOWN, start);
        world.place(ActorId::HERO, start.toward(Direction(self.random())));
    }

    fn put_thing(&mut self, world: &mut World, thing: u8, cell: Cell) {
        let index = usize::from(thing % PLAN_THINGS);
        if self.plan.thing_counts[index] == 0 {
            return;
        }
        let id = self.put(world, Kind(self.plan.thing_kinds[index]), cell);
        world.level.actors[(Field::Param, id)] = self.plan.thing_params[index];
        set_facing_and_state(world, id, self.plan.thing_poses[index]);
    }

    fn scatter(&mut self, world: &mut World, obstacles: bool) -> bool {
        for kind in 1..KIND_COUNT {
            let mut count = self.count(Kind(kind));
            if count == 0 || is_obstacle(&world.tables, Kind(kind)) != obstacles {
                continue;
            }
            // The plan's things are in place, and count towards what LEVELS.CONF asks for.
            let mut counts_as = self.plan.up_counts_as;
            for thing in 0..PLAN_THINGS {
                if thing != Plan::UP {
                    counts_as = self.plan.thing_kinds[usize::from(thing)];
                }
                if counts_as == kind {
                    count = count.saturating_sub(self.plan.thing_counts[usize::from(thing)]);
                }
            }
            (self.placing, self.left_to_place) = (kind, count);
            while self.left_to_place != 0 {
                let Some(cell) = self.find_cell(world) else {
                    return false;
                };
                self.put(world, Kind(kind), cell);
                self.left_to_place -= 1;
            }
        }
        true
    }

    /// A random cell of plain floor that suits the kind being placed, unless the level is full.
    pub(super) fn find_cell(&mut self, world: &World) -> Option<Cell> {
        let kind = Kind(self.placing);
        let mut tries = SCATTER_TRIES;
        while self.next_id != OUT_OF_IDS {
            let cell = self.find_floor(world, &mut tries)?;
            if is_far_enough(world, kind, cell)
                && (!is_obstacle(&world.tables, kind) || has_floor_all_round(world, cell))
            {
                return Some(cell);
            }
        }
        None
    }

    /// Most cells are rock, so this is where much of the generator's time goes.
    #[hot]
    fn find_floor(&mut self, world: &World, tries: &mut u16) -> Option<Cell> {
        let mask = if self.size > SIDE / 2 {
            SIDE - 1
        } else {
            SIDE / 2 - 1
        };
        let (mut rng, mut left, mut found) = (self.rng, *tries, None);
        while left != 0 {
            left -= 1;
            let x = rng.advance() & mask;
            let y = rng.advance() & mask;
            if world.level.row(y)[usize::from(x)] == FLOOR.0 {
                found = Some(Cell { x, y });
                break;
            }
        }
        (self.rng, *tries) = (rng, left);
        found
    }

    /// The ID that all cells of a static kind share, or a new one.
    pub(super) fn id_for(&mut self, world: &mut World, kind: Kind) -> Option<ActorId> {
        if kind == Kind::HERO {
            return Some(ActorId::HERO);
        }
        if world.tables.flags(kind).contains(Flags::STATIC) && self.find_static(world, kind) {
            return Some(ActorId(self.last_static));
        }
        if self.next_id >= ACTOR_COUNT {
            self.next_id = OUT_OF_IDS;
            return None;
        }
        let id = ActorId(self.next_id);
        self.next_id += 1;
        // What the rules note of each actor is left to `World::resume`.
        world.level.actors[(Field::Kind, id)] = kind.0;
        world.level.actors[(Field::Health, id)] = world.tables.get(Column::Health, kind);
        world.level.actors[(Field::Param, id)] =
            usual_param(&world.tables, kind, self.record.number);
        Some(id)
    }

    /// Says whether `kind` has an ID, which is then `last_static`.
    fn find_static(&mut self, world: &World, kind: Kind) -> bool {
        let actors = &world.level.actors;
        if actors.kind(ActorId(self.last_static)) == kind {
            return true;
        }
        for id in 1..ACTOR_COUNT {
            if actors.kind(ActorId(id)) == kind {
                self.last_static = id;
                return true;
            }
        }
        false
    }

    /// Puts one of `kind` in `cell`. With no ID left, returns the wall's, whose settings are idle.
    pub(super) fn put(&mut self, world: &mut World, kind: Kind, cell: Cell) -> ActorId {
        let Some(id) = self.id_for(world, kind) else {
            return WALL;
        };
        if world.is_static(id) {
            set_cell(world, cell, id);
        } else {
            world.place(id, cell);
        }
        id
    }

    pub(super) fn has_spare_ids(&self) -> bool {
        self.next_id < ACTOR_COUNT - SPARE_IDS
    }

    /// Adds the variants of floor and wall, and doors.
    pub(super) fn add_doors_and_variants(&mut self, world: &mut World) {
        let mut variants = [0; 8];
        for index in 0..8_u8 {
            let mut id = Some(ActorId(FLOOR.0 + (index & 1)));
            if self.has_spare_ids() {
                id = self.id_for(world, Kind(self.plan.variants[usize::from(index)]));
            }
            variants[usize::from(index)] = id.unwrap_or(WALL).0;
        }
        for index in 0..self.doorways.count {
            let cell = self.doorways.get(index);
            if self.plan.door != 0 && self.has_spare_ids() && world.level.byte(cell) == FLOOR.0 {
                self.put(world, Kind(self.plan.door), cell);
            }
        }
        self.mix_in_variants(world, &variants);
    }

    /// `variants` has four pairs of IDs, for a floor and a wall.
    #[hot]
    fn mix_in_variants(&mut self, world: &mut World, variants: &[u8; 8]) {
        let mut x = 0;
        for y in 0..self.size {
            let row = &mut world.level.grid[usize::from(y % SIDE)];
            while x < self.size {
                let roll = self.random();
                let byte = &mut row[usize::from(x % SIDE)];
                let plain = byte.wrapping_sub(FLOOR.0);
                if plain < 2 {
                    *byte = variants[usize::from(roll & 6 | plain)];
                }
                x += 3 + (roll >> 5);
            }
            x -= self.size;
        }
    }
}

fn farthest_stair_site(work: &Workspace, from: Cell) -> Cell {
    let (mut farthest, mut most) = (from, 0);
    for index in 0..work.stair_sites.count {
        let site = work.stair_sites.get(index);
        let steps = distance(site, from);
        if steps > most {
            (farthest, most) = (site, steps);
        }
    }
    farthest
}

/// Whether `cell` keeps a monster, or what may become one, away from the hero's start.
pub fn is_far_enough(world: &World, kind: Kind, cell: Cell) -> bool {
    kind != PICK && !world.tables.traits(kind).contains(Traits::MONSTER)
        || distance(cell, world.hero_cell()) >= SAFE_DISTANCE
}

fn has_floor_all_round(world: &World, cell: Cell) -> bool {
    for way in 0..4 {
        let side = cell.toward(Direction(way));
        if world.level.byte(side) != FLOOR.0
            || world.level.byte(side.toward(Direction(way + 1))) != FLOOR.0
        {
            return false;
        }
    }
    true
}
