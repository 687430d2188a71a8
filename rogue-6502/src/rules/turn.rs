//! The course of a run and of a turn.

use core::hint::cold_path;

use mos_attributes::hot;

use super::effort::Effort;
use super::foresight::Rehearsal;
use super::{Report, Request, Watcher, World};
use crate::actor::{ACTOR_COUNT, ActorId, Field, Kind};
use crate::geometry::{Cell, Direction};
use crate::hero::count_up;
use crate::script::{BEATS, Event, Var};
use crate::tables::{Column, Flags, Traits};
use crate::text::{Message, Name};

/// Actors in state 0 rest unless they are within this many cells across and down. Both are
/// beyond sight, so nothing is seen to wake.
const WAKING_COLUMNS: u8 = 7;
const WAKING_ROWS: u8 = 5;
/// Under the drain challenge the hero loses a hit point whenever the beat is a multiple of this.
const DRAIN_BEATS: u8 = 16;
/// The random stream for play. Each level is generated from the stream of its own number.
const PLAY_STREAM: u8 = 0xFF;

/// Links the actors that may take turns or be hunted, so that a turn does not look at all 128 IDs.
pub struct Roster {
    /// For every ID, the next higher one that is enrolled, or 0.
    next: [u8; ACTOR_COUNT as usize],
}

impl Roster {
    pub const EMPTY: Self = Self {
        next: [0; ACTOR_COUNT as usize],
    };

    pub(super) fn after(&self, id: ActorId) -> ActorId {
        ActorId(self.next[usize::from(id.0 % ACTOR_COUNT)])
    }

    pub fn enrol(&mut self, id: ActorId) {
        let mut below = id.0 % ACTOR_COUNT;
        while below != 0 {
            below -= 1;
            let next = &mut self.next[usize::from(below)];
            if *next != 0 && *next <= id.0 {
                return;
            }
            *next = id.0;
        }
    }

    pub(super) fn withdraw(&mut self, id: ActorId) {
        let after = self.after(id);
        for next in self.next[..usize::from(id.0 % ACTOR_COUNT)]
            .iter_mut()
            .rev()
        {
            if *next != id.0 {
                return;
            }
            *next = after.0;
        }
    }
}

impl World {
    /// Makes the hero of a new run. `hero` must be empty, apart from its seed and challenges.
    pub fn begin_run(&mut self) {
        self.report = Report::EMPTY;
        let hero = &mut self.hero;
        hero.rng.reseed(&hero.seed, PLAY_STREAM);
        hero[Var::FLOOR] = 1;
        hero[Var::MAX_HP] = self.tables.get(Column::Health, Kind::HERO);
        hero[Var::HP] = hero[Var::MAX_HP];
        self.shuffle_guises();
        self.level.actors[(Field::State, ActorId::HERO)] = 0;
        self.queue.clear();
        self.rule_cache.clear();
        (self.effort, self.rehearsal) = (Effort::NONE, Rehearsal::Off);
        self.send(Event::Start, ActorId::HERO);
    }

    /// Call when the hero has come into level `number`, and stands in it.
    pub fn arrive(&mut self, number: u8, watcher: &mut impl Watcher) {
        let cell = self.hero_cell();
        self.hero[Var::FLOOR] = number.wrapping_add(1);
        self.hero[Var::HOME_X] = cell.x;
        self.hero[Var::HOME_Y] = cell.y;
        self.report.mark_count = 0;
        self.rule_cache.clear();
        self.finish_journey(number);
        self.resume(watcher);
    }

    /// Call when the level or the hero has been replaced.
    pub fn resume(&mut self, watcher: &mut impl Watcher) {
        (self.roster, self.has_allies) = (Roster::EMPTY, false);
        self.may_have_effects = true;
        for id in (0..ACTOR_COUNT).map(ActorId) {
            if !self.level.actors.is_free(id) {
                self.learn(id);
            }
        }
        self.queue.clear();
        self.rule_cache.clear();
        (self.rehearsal, self.failed_up_to) = (Rehearsal::Off, 0);
        self.sight.reset();
        self.look_around(watcher);
    }

    /// Rewards the hero for the puzzle last requested.
    pub fn puzzle_solved(&mut self) {
        self.effort = Effort::NONE;
        self.send(Event::Solved, self.requester);
    }

    /// The hero's turn: walks, or bumps into something. A bump that does nothing takes no time.
    pub fn walk(&mut self, mut way: Direction, watcher: &mut impl Watcher) {
        self.begin_turn();
        let confused = self.hero[Var::CONFUSION] != 0;
        if confused && self.hero.rng.byte() & 1 == 0 {
            way = Direction(self.hero.rng.byte() & 3);
        }
        self.level.actors[(Field::Facing, ActorId::HERO)] = way.0;
        if self.weapon_takes_turn() {
        } else if self.hero[Var::HELD] != 0
            && !self
                .flags(self.level.top(self.cell_ahead(ActorId::HERO)))
                .contains(Flags::SOLID)
        {
            self.say(Message::STUCK);
        } else if self.steps_plainly_ahead(ActorId::HERO) {
            if self.queue.waiting {
                self.deliver_events();
            }
        } else if !(self.step(ActorId::HERO) | self.deliver_events() | confused) {
            self.report.alarming = true;
            return self.look_around(watcher);
        }
        self.end_turn(watcher);
    }

    /// The hero's turn: stands still, and meets again what lies underfoot.
    pub fn wait(&mut self, watcher: &mut impl Watcher) {
        self.begin_turn();
        self.meet_ground();
        self.end_turn(watcher);
    }

    /// The hero's turn, if something there answers: shuts what lies one step in `way`.
    pub fn shut(&mut self, way: Direction, watcher: &mut impl Watcher) {
        self.begin_turn();
        self.owner = Kind::HERO;
        let target = self.meet(self.hero_cell().toward(way));
        self.touch(target);
        if self.deliver_events() {
            self.end_turn(watcher);
        } else {
            self.say(Message::NO_DOOR);
        }
    }

    /// Lets the rules of `kind` say what there is to know about `id`, which for what is carried is
    /// the hero. It takes no turn.
    pub fn look_at(&mut self, id: ActorId, kind: Kind) {
        (self.me, self.other, self.owner) = (id, ActorId::HERO, kind);
        self.effort = Effort::NONE;
        self.run_rules(Event::Look);
    }

    fn meet_ground(&mut self) {
        let under = self.level.actors.under(ActorId::HERO);
        self.level.actors.set_cell(under, self.hero_cell());
        self.send(Event::Step, under);
    }

    /// Lets what is underfoot act on a hero whose levitation has just ended.
    fn check_landing(&mut self) {
        if self.hero[Var::LEVITATION] != 0 {
            self.floating = true;
        } else if self.floating {
            self.floating = false;
            let under = self.level.actors.under(ActorId::HERO);
            if !self.traits(under).contains(Traits::ITEM) {
                self.meet_ground();
            }
        }
    }

    pub(super) fn begin_turn(&mut self) {
        self.report.mark_count = 0;
        (self.report.alarming, self.report.hero_hurt) = (false, false);
        (self.effort, self.hero_has_died) = (Effort::NONE, false);
        self.floating = self.hero[Var::LEVITATION] != 0;
        (self.me, self.other) = (ActorId::HERO, ActorId::HERO);
    }

    /// Lets time pass after the hero has acted.
    pub(super) fn end_turn(&mut self, watcher: &mut impl Watcher) {
        // A hero who has just died gets no turn, in which a rule might heal.
        if self.request == Request::None && self.hero[Var::HP] != 0 {
            count_up(&mut self.hero.turns, 1);
            if core::mem::take(&mut self.may_have_effects) {
                self.wear_effects_off();
            }
            self.check_landing();
            // A hasty hero gets every other turn free.
            if self.hero[Var::HASTE] & 1 == 0 && self.hero[Var::HP] != 0 {
                self.look_around(watcher);
                self.dungeon_turn();
                self.check_landing();
            }
        }
        self.look_around(watcher);
        if self.hero[Var::HP] == 0 {
            self.request = Request::Death;
        }
    }

    #[hot]
    fn wear_effects_off(&mut self) {
        for effect in &mut self.hero.vars[Var::EFFECTS] {
            if *effect != 0 {
                cold_path();
                (*effect, self.may_have_effects) = (*effect - 1, true);
                if *effect == 0 {
                    self.report.hero_changed = true;
                }
            }
        }
    }

    pub(super) fn next_beat(&self) -> u8 {
        let beat = self.hero[Var::BEAT].wrapping_add(1);
        if beat >= BEATS { 0 } else { beat }
    }

    #[hot]
    fn dungeon_turn(&mut self) {
        let beat = self.next_beat();
        self.hero[Var::BEAT] = beat;
        if self.hero[Var::DRAIN] != 0 && beat.is_multiple_of(DRAIN_BEATS) {
            cold_path();
            self.me = ActorId::HERO;
            self.wound(ActorId::HERO, 1, Name::DRAIN);
            self.deliver_events();
        }
        self.run_turn(ActorId::HERO);
        let (mut id, hero) = (ActorId::HERO, self.hero_cell());
        let corner = Cell {
            x: hero.x.wrapping_sub(WAKING_COLUMNS),
            y: hero.y.wrapping_sub(WAKING_ROWS),
        };
        loop {
            id = self.next_awake(id, corner);
            if id == ActorId::HERO {
                return;
            }
            let kind = self.level.actors.kind(id);
            let flags = self.tables.flags(kind);
            if kind == Kind::HERO || !flags.contains(Flags::ACTS) {
                continue;
            } else if flags.contains(Flags::STATIC) {
                cold_path();
                self.terrain_turn(id);
                continue;
            }
            let state = self.level.actors[(Field::State, id)];
            self.give_turn(id);
            let traits = self.tables.traits(kind);
            if self.hero[Var::FRENZY] != 0 || traits.contains(Traits::FAST) {
                cold_path();
                self.give_more_turns(id, traits);
            } else if state != 0 && self.level.actors.kind(self.roster.after(id)) == kind {
                id = self.crowd_turn(id, kind, state);
            }
        }
    }

    /// The first actor of the roster after `id` that is not at rest, or else the hero. `corner` is
    /// the top left of the cells in which none rests.
    #[hot]
    fn next_awake(&self, id: ActorId, corner: Cell) -> ActorId {
        let actors = &self.level.actors;
        let mut id = ActorId(id.0 % ACTOR_COUNT);
        loop {
            id = ActorId(self.roster.after(id).0 % ACTOR_COUNT);
            if id == ActorId::HERO
                || actors[(Field::Y, id)].wrapping_sub(corner.y) <= 2 * WAKING_ROWS
                    && actors[(Field::X, id)].wrapping_sub(corner.x) <= 2 * WAKING_COLUMNS
                || actors[(Field::State, id)] != 0
            {
                return id;
            }
        }
    }

    pub(super) fn acts(&self, id: ActorId) -> bool {
        self.level.actors.kind(id) != Kind::HERO && self.flags(id).contains(Flags::ACTS)
    }

    #[inline(always)]
    pub(super) fn may_act(&self) -> bool {
        self.hero[Var::HP] != 0 && !self.effort.is_busy()
    }

    #[hot]
    pub(super) fn give_turn(&mut self, id: ActorId) {
        if self.may_act() {
            self.run_turn(id);
        }
    }

    #[hot]
    fn run_turn(&mut self, id: ActorId) {
        (self.me, self.other, self.owner) = (id, ActorId::HERO, self.level.actors.kind(id));
        self.run_rules(Event::Turn);
        if self.queue.waiting {
            self.deliver_events();
        }
    }

    fn give_more_turns(&mut self, id: ActorId, traits: Traits) {
        let mut turns: u8 = if traits.contains(Traits::FAST) { 2 } else { 1 };
        if self.hero[Var::FRENZY] != 0 && traits.contains(Traits::MONSTER) {
            turns *= 2;
        }
        while turns > 1 && !self.level.actors.is_free(id) {
            self.give_turn(id);
            turns -= 1;
        }
    }
}
