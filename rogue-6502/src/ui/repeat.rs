//! Commands that take many turns: running, resting and travel. Danger stops them all.

use super::Ui;
use super::route::{self, Goal};
use crate::actor::ActorId;
use crate::geometry::{Cell, Direction};
use crate::rules::{Request, Risk};
use crate::script::Var;
use crate::tables::{Flags, Traits};
use crate::text::Message;
use crate::{Machine, World};

/// The most turns that one key takes, should a corridor run in a ring or a wound never heal.
const TURN_LIMIT: u8 = 255;
/// A run crosses a hazard only with this many turns in hand, since it does not know how wide it is.
const RUNNING_MARGIN: u8 = 8;

impl<M: Machine> Ui<M> {
    /// Shows the turn just taken, and says whether to take another unasked.
    fn may_go_on(&mut self, world: &mut World) -> bool {
        if world.report.alarming || world.request != Request::None {
            return false;
        }
        self.refresh(world);
        self.view.find_monster(world).is_none() && !self.console.machine.interrupted()
    }

    pub(super) fn rest(&mut self, world: &mut World) {
        for _ in 0..TURN_LIMIT {
            world.wait(&mut self.console.machine);
            if world.hero[Var::HP] == world.hero[Var::MAX_HP] || !self.may_go_on(world) {
                return;
            }
        }
    }

    /// Runs until the walls to either side change, following the bends of a corridor.
    pub(super) fn run_along(&mut self, world: &mut World) {
        const RIGHT: u8 = 1;
        const LEFT: u8 = 3;
        let Some(mut way) = self.ask_way(world) else {
            return;
        };
        if is_confused(world) || !may_start_run(world, way) {
            return refuse(world, Message::NO_ROUTE, beside_hero(world, way));
        }
        let mut openings_before = (false, false);
        for step in 0..TURN_LIMIT {
            world.walk(way, &mut self.console.machine);
            let is_open = |way: Direction| world.is_passable(beside_hero(world, way));
            let mut openings = (is_open(way.turned(LEFT)), is_open(way.turned(RIGHT)));
            if openings_before == (false, false) && openings.0 != openings.1 && !is_open(way) {
                way = way.turned(if openings.0 { LEFT } else { RIGHT });
                openings = (false, false);
            }
            let changed = step > 0 && openings != openings_before;
            if changed || is_confused(world) || !may_run_on(world, way) || !self.may_go_on(world) {
                return;
            }
            openings_before = openings;
        }
    }

    /// Walks to `goal`, which for [`Goal::Cell`] is `cell`. It stops before stairs, unless they
    /// are the first step.
    pub(super) fn travel(&mut self, world: &mut World, goal: Goal, mut cell: Cell) {
        // How many risky cells lie ahead, while the route is worth following.
        let mut risks: Option<u8> = None;
        for step in 0..TURN_LIMIT {
            let (text, page) = self.console.machine.pages();
            if goal == Goal::Unknown && (risks.is_none() || !route::is_unexplored(world, cell)) {
                let Some(found) = route::find_unexplored(text, page, world) else {
                    let monster = self.view.find_monster(world);
                    return refuse(world, Message::EXPLORED, monster.unwrap_or(ActorId::HERO));
                };
                (cell, risks) = (found, None);
            } else if goal == Goal::Cell && cell == world.hero_cell() {
                return;
            }
            let fresh = risks.is_none();
            if fresh {
                risks = route::plan(text, page, world, goal, cell);
            }
            let way = route::next_step(page, world.hero_cell());
            let (Some(way), Some(ahead), false) = (way, risks, is_confused(world)) else {
                return refuse(world, Message::NO_ROUTE, ActorId::HERO);
            };
            if world
                .traits(beside_hero(world, way))
                .contains(Traits::STAIRS)
            {
                if step > 0 {
                    return;
                }
            } else {
                let risk = world.risk(cell_beside_hero(world, way), ahead);
                if risk != Risk::None {
                    risks = None;
                    if !fresh {
                        continue;
                    } else if risk == Risk::Barred {
                        return refuse(world, Message::NO_ROUTE, ActorId::HERO);
                    }
                }
            }
            world.walk(way, &mut self.console.machine);
            if goal == Goal::Unknown {
                world.pass_over_item();
            }
            if !self.may_go_on(world) {
                if goal == Goal::Unknown
                    && !world.report.alarming
                    && let Some(id) = self.view.find_monster(world)
                {
                    world.say_of(Message::DANGER, world.level.actors.kind(id));
                }
                return;
            }
        }
    }
}

/// Says why the hero stays: `reason`, unless it is confusion, or `subject` is a monster.
fn refuse(world: &mut World, mut reason: Message, subject: ActorId) {
    if world.tables.is_format_1() {
        reason = Message::NO_ROUTE;
    } else if is_confused(world) {
        reason = Message::DIZZY;
    } else if world.is_hostile(subject) {
        reason = Message::DANGER;
    }
    world.say_of(reason, world.level.actors.kind(subject));
}

fn is_confused(world: &World) -> bool {
    world.hero[Var::CONFUSION] != 0
}

fn cell_beside_hero(world: &World, way: Direction) -> Cell {
    world.hero_cell().toward(way)
}

fn beside_hero(world: &World, way: Direction) -> ActorId {
    world.level.top(cell_beside_hero(world, way))
}

/// The first step is the player's own choice, unless it would start a fight or spring a trap.
fn may_start_run(world: &mut World, way: Direction) -> bool {
    let ahead = beside_hero(world, way);
    if world.flags(ahead).contains(Flags::SOLID) {
        !world.traits(ahead).contains(Traits::MONSTER)
    } else {
        may_run_on(world, way) || world.risk(cell_beside_hero(world, way), 1) == Risk::None
    }
}

/// A run stops before anything but plain terrain, and hazards that are harmless for now.
fn may_run_on(world: &mut World, way: Direction) -> bool {
    let ahead = beside_hero(world, way);
    match world.risk(cell_beside_hero(world, way), RUNNING_MARGIN) {
        Risk::None => world.is_bare_ground(ahead),
        Risk::Some => world.traits(ahead).contains(Traits::HAZARD),
        Risk::Barred => false,
    }
}
