//! A level under the real rules, but with monsters that stand still and a hero who always wins a
//! fight, played in moves of many turns.

use std::cell::Cell as Counter;
use std::collections::VecDeque;

use rogue_6502::World;
use rogue_6502::actor::{ACTOR_COUNT, ActorId, Field, KIND_COUNT, Kind};
use rogue_6502::geometry::{Cell, Direction, SIDE};
use rogue_6502::hero::Hero;
use rogue_6502::level::{Level, SEEN};
use rogue_6502::rules::Request;
use rogue_6502::script::{Event, Var};
use rogue_6502::tables::{Column, Flags, Tables, Traits};

use super::nature::{Nature, Natures};
use super::purse::Purse;
use super::region::Region;

/// The hero's strength and hit points: only the largest harm that format 1 can state is deadly.
const MIGHT: u8 = 190;
/// The most turns spent waiting for a wall to open, a platform to come or a timer to run out.
const PATIENCE: u8 = 40;
/// The most turns between using a weapon and its effect.
const FUSE: u8 = 10;
/// The most blows spent on one thing.
const BLOWS: u8 = 16;
/// The most pages read in one turn, since a talk can go round in circles.
const MOST_PAGES: u8 = 64;
/// What these cost beside a cell of a region.
const LOAD_WORK: usize = 400;
const TURN_WORK: usize = 50;

#[derive(Clone)]
pub struct Position {
    pub level: Level,
    pub hero: Hero,
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    /// Where the hero walks to, and which way it then faces.
    pub stand: Cell,
    pub way: Direction,
    pub deed: Deed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    Enter,
    /// Waits for the cell ahead to change, and then enters.
    EnterLater,
    /// Steps off ground that may then change, and so close the way back.
    Cross,
    Use(Kind),
    Wait(u8),
}

impl Move {
    pub fn target(&self) -> Cell {
        self.stand.toward(self.way)
    }
}

/// How a move ends, if not with the hero alive on the level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Death,
    Exit(u8),
}

pub struct Sandbox<'a> {
    pub world: Box<World>,
    natures: &'a Natures,
    work: Counter<usize>,
    /// The answers to give to the next questions. After those, a talk is left.
    pub answers: VecDeque<u8>,
    /// How many answers the first question had that was left.
    pub left_question: Option<u8>,
    /// Stands for every level past the last.
    victory: u8,
}

impl<'a> Sandbox<'a> {
    pub fn new(tables: &Tables, natures: &'a Natures, level_count: u8) -> Self {
        let mut world = Box::new(World::EMPTY);
        world.tables.clone_from(tables);
        let bytes = &mut world.tables.0;
        for kind in (0..KIND_COUNT).map(Kind) {
            if tables.traits(kind).contains(Traits::MONSTER) {
                bytes[Column::Flags.offset(kind)] &= !Flags::ACTS.bits();
            }
        }
        Self {
            world,
            natures,
            work: Counter::new(0),
            answers: VecDeque::new(),
            left_question: None,
            victory: level_count,
        }
    }

    /// A measure of the time spent, which is the same on any machine. Each cell of a region is 1.
    pub fn work(&self) -> usize {
        self.work.get()
    }

    /// Brings the hero of `position` into its level, which has this `number`.
    pub fn arrive(&mut self, position: &Position, number: u8, from: Option<u8>) {
        self.load(position);
        if let Some(from) = from {
            self.world.enter_from(from);
        }
        self.world.arrive(number, &mut ());
        self.world.release_followers();
    }

    pub fn purse(&self) -> Purse {
        Purse::of(&self.world.hero, self.natures)
    }

    pub fn load(&mut self, position: &Position) {
        self.work.update(|work| work + LOAD_WORK);
        self.world.level.clone_from(&position.level);
        self.world.hero = position.hero;
        self.world.request = Request::None;
        self.world.resume(&mut ());
    }

    pub fn position(&self) -> Position {
        Position {
            level: self.world.level,
            hero: self.world.hero,
        }
    }

    pub fn nature(&self, id: ActorId) -> &Nature {
        &self.natures[self.world.level.actors.kind(id)]
    }

    /// Every dynamic actor but the hero.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        (1..ACTOR_COUNT)
            .map(ActorId)
            .filter(|&id| self.world.is_changeable(id))
    }

    pub fn region(&self) -> Region {
        let open: [bool; ACTOR_COUNT as usize] =
            std::array::from_fn(|id| id != 0 && self.nature(ActorId(id as u8)).open);
        let region = Region::around(self.world.hero_cell(), |cell| {
            open[usize::from(
                self.world.level.grid[usize::from(cell.y)][usize::from(cell.x)] & !SEEN,
            )]
        });
        self.work.update(|work| work + region.cells().len());
        region
    }

    /// Whether a timer is running, so that no turn may be wasted.
    pub fn is_ticking(&self) -> bool {
        self.actors()
            .any(|id| self.nature(id).timed && self.world.level.actors[(Field::State, id)] != 0)
    }

    /// What the hero stands on, unless that is plain ground.
    pub fn footing(&self) -> Option<ActorId> {
        let under = self.world.level.actors.under(ActorId::HERO);
        (!self.world.is_static(under) || !self.nature(under).open).then_some(under)
    }

    /// Everything worth trying from here, nearest first.
    pub fn moves(&self, region: &Region) -> Vec<Move> {
        let world = &self.world;
        let restless = Vec::from_iter(self.actors().filter(|&id| self.nature(id).restless));
        let mut tried = [[false; SIDE as usize]; SIDE as usize];
        let mut moves = Vec::new();
        for &(stand, way) in region.edges() {
            let target = stand.toward(way);
            let top = world.level.top(target);
            let (nature, flags) = (self.nature(top), world.flags(top));
            let breakable = !world.is_static(top) && world.level.actors[(Field::Health, top)] != 0;
            if top == ActorId::HERO || nature.inert && !breakable {
                continue;
            }
            // Only to what can be pushed does the side matter.
            let tried = &mut tried[usize::from(target.y)][usize::from(target.x)];
            if std::mem::replace(tried, true) && (nature.spoil || !flags.contains(Flags::MOBILE)) {
                continue;
            }
            let mut add = |deed| moves.push(Move { stand, way, deed });
            add(Deed::Enter);
            let hazard = world.traits(top).contains(Traits::HAZARD);
            if flags.contains(Flags::ACTS) || hazard && !restless.is_empty() {
                add(Deed::EnterLater);
            }
            for &kind in world.hero.pockets.iter().filter(|&&kind| kind != 0) {
                let item = &self.natures[Kind(kind)];
                if item.weapon && breakable && !nature.spoil || item.levitates && hazard {
                    add(Deed::Use(Kind(kind)));
                }
            }
        }
        let deed = Deed::Cross;
        for id in self
            .actors()
            .filter(|&id| world.flags(id).contains(Flags::ACTS))
        {
            let (nature, stand) = (self.nature(id), world.level.actors.cell(id));
            if self.footing() == Some(id)
                || nature.open && !nature.restless && region.contains(stand)
            {
                let crossings = (0..4).map(Direction).map(|way| Move { stand, way, deed });
                moves.extend(crossings.filter(|action| region.contains(action.target())));
            }
        }
        let (stand, way) = (world.hero_cell(), Direction::NORTH);
        for item in world.hero.pockets.map(Kind) {
            if item != Kind::HERO && self.natures[item].tool {
                let deed = Deed::Use(item);
                moves.push(Move { stand, way, deed });
            }
        }
        let mut wait = |turns| {
            moves.push(Move {
                stand,
                way,
                deed: Deed::Wait(turns),
            })
        };
        wait(1);
        if self.is_ticking() {
            wait(PATIENCE);
        }
        moves
    }

    /// Makes a move, or as much of it as the level allows.
    pub fn play(&mut self, region: &Region, action: Move) -> Result<(), Ending> {
        let target = action.target();
        let planned = self.kind_at(target);
        if !self.walk(region, action.stand)? {
            return Ok(());
        }
        match action.deed {
            Deed::Enter => self.enter(action.way, target),
            Deed::Cross => {
                self.enter(action.way, target)?;
                // A signal can take a turn to arrive.
                self.turn(|world| world.wait(&mut ()))
            }
            Deed::EnterLater => {
                self.wait_until(PATIENCE, |this| this.kind_at(target) != planned)?;
                if self.kind_at(target) == planned || self.world.hero_cell() != action.stand {
                    return Ok(());
                }
                self.enter(action.way, target)
            }
            Deed::Use(item) => {
                let event = if self.natures[item].is_thrown {
                    Event::Throw
                } else {
                    Event::Use
                };
                let Some(pocket) = self.world.hero.pocket_of(item) else {
                    return Ok(());
                };
                self.turn(|world| world.use_pocket(event, pocket, pocket, action.way, &mut ()))?;
                if self.natures[item].levitates {
                    return self.enter(action.way, target);
                }
                self.wait_until(FUSE, |this| this.kind_at(target) != planned)
            }
            Deed::Wait(turns) => self.wait_until(turns, |_| false),
        }
    }

    /// Takes every item, kills every monster and opens every door, where that costs nothing.
    /// Returns the region that the hero is then in.
    pub fn gather_spoils(&mut self, keys_too: bool) -> Region {
        let mut tried = Vec::new();
        self.make_room_in_pack();
        loop {
            let region = self.region();
            if self.is_ticking() || self.footing().is_some_and(|id| !self.nature(id).open) {
                return region;
            }
            let spoil = region.edges().iter().find_map(|&(stand, way)| {
                let (target, deed) = (stand.toward(way), Deed::Enter);
                let untried = self.nature(self.world.level.top(target)).spoil
                    && !tried.contains(&(target, self.kind_at(target)))
                    && (keys_too || !self.natures[self.kind_at(target)].is_key);
                untried.then_some(Move { stand, way, deed })
            });
            let Some(action) = spoil else {
                return region;
            };
            tried.push((action.target(), self.kind_at(action.target())));
            let before = self.position();
            let harmless = self.play(&region, action).is_ok()
                && [action.stand, action.target()].contains(&self.world.hero_cell())
                && self.world.level.signals == before.level.signals
                && self.purse().covers(&Purse::of(&before.hero, self.natures));
            if harmless {
                self.make_room_in_pack();
            } else {
                self.load(&before);
            }
        }
    }

    /// Empties the pocket that is least likely to open a way, if none is empty.
    fn make_room_in_pack(&mut self) {
        let hero = &mut self.world.hero;
        let worth = |&pocket: &usize| {
            let item = &self.natures[Kind(hero.pockets[pocket])];
            (item.is_key, item.tool, item.levitates, item.weapon)
        };
        let least = (0..hero.pockets.len()).min_by_key(worth);
        if let Some(pocket) = least.filter(|_| !hero.pockets.contains(&0)) {
            (hero.pockets[pocket], hero.quantities[pocket]) = (0, 0);
        }
    }

    fn kind_at(&self, cell: Cell) -> Kind {
        self.world.level.actors.kind(self.world.level.top(cell))
    }

    /// Says whether the hero got to `goal`. Turns are played only if something could notice them.
    fn walk(&mut self, region: &Region, goal: Cell) -> Result<bool, Ending> {
        let route = region.route_to(goal);
        let acts = |&(cell, _): &(Cell, _)| {
            self.world
                .flags(self.world.level.top(cell))
                .contains(Flags::ACTS)
        };
        if !self.is_ticking() && self.footing().is_none() && !route.iter().any(acts) {
            self.world.relocate(ActorId::HERO, goal);
            return Ok(true);
        }
        for (cell, way) in route {
            let is_open = |this: &Self| this.nature(this.world.level.top(cell)).open;
            self.wait_until(PATIENCE, is_open)?;
            if !is_open(self) {
                return Ok(false);
            }
            self.turn(|world| world.walk(way, &mut ()))?;
            if self.world.hero_cell() != cell {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Walks into `target`, again and again if something there can be beaten down.
    fn enter(&mut self, way: Direction, target: Cell) -> Result<(), Ending> {
        let top = self.world.level.top(target);
        for _ in 0..BLOWS {
            self.turn(|world| world.walk(way, &mut ()))?;
            if self.world.level.top(target) != top
                || self.world.level.actors[(Field::Health, top)] == 0
                || !self.world.flags(top).contains(Flags::SOLID)
            {
                break;
            }
        }
        Ok(())
    }

    fn wait_until(&mut self, turns: u8, done: impl Fn(&Self) -> bool) -> Result<(), Ending> {
        for _ in 0..turns {
            if done(self) {
                break;
            }
            self.turn(|world| world.wait(&mut ()))?;
        }
        Ok(())
    }

    fn talk(&mut self) {
        for _ in 0..MOST_PAGES {
            let answer = match self.world.report.talk.answers {
                0 => return,
                1 => 0,
                count => self.answers.pop_front().unwrap_or_else(|| {
                    self.left_question.get_or_insert(count);
                    World::LEAVE_TALK
                }),
            };
            self.world.answer(answer, &mut ());
        }
        self.world.answer(World::LEAVE_TALK, &mut ());
    }

    fn turn(&mut self, act: impl FnOnce(&mut World)) -> Result<(), Ending> {
        self.work.update(|work| work + TURN_WORK);
        let world = &mut *self.world;
        for var in [Var::HP, Var::MAX_HP, Var::ATTACK] {
            world.hero[var] = MIGHT;
        }
        // These only cost time.
        (world.hero[Var::HELD], world.hero[Var::CONFUSION]) = (0, 0);
        act(world);
        self.talk();
        let world = &mut *self.world;
        if world.request == Request::Puzzle {
            world.request = Request::None;
            world.puzzle_solved();
            self.talk();
        }
        let world = &mut *self.world;
        world.follow_guide(&mut ());
        match std::mem::replace(&mut world.request, Request::None) {
            Request::Death => Err(Ending::Death),
            Request::Travel => {
                world.gather_followers();
                Err(Ending::Exit(world.request_number.min(self.victory)))
            }
            _ => Ok(()),
        }
    }
}
