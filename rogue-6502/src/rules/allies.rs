//! Who is on whose side, and who comes along on the stairs.

use mos_attributes::hot;

use super::World;
use crate::actor::{ACTOR_COUNT, ALLY, ActorId, Field, Kind};
use crate::geometry::{Cell, distance};
use crate::hero::{FOLLOWER_COUNT, Follower};
use crate::tables::{Features, Flags, Traits};

/// Allies this many steps from the hero come along on the stairs.
pub const FOLLOWING_STEPS: u8 = 3;

impl World {
    pub fn is_hostile(&self, id: ActorId) -> bool {
        self.traits(id).contains(Traits::MONSTER)
            && !self.level.actors.is_ally(id)
            && self.is_changeable(id)
    }

    pub fn is_asleep(&self, id: ActorId) -> bool {
        self.level.actors[(Field::State, id)] == 0 && self.features(id).contains(Features::SLEEPS)
    }

    pub(super) fn set_ally(&mut self, is_ally: bool) {
        let state = self.level.actors.state(self.me);
        if self.is_changeable(self.me) {
            self.level.actors[(Field::State, self.me)] = state | if is_ally { ALLY } else { 0 };
            self.learn(self.me);
            self.mark_cell_changed(self.my_cell());
        }
    }

    /// The same for any creature of the other side, of which there is seldom one.
    pub(super) fn find_enemy(&mut self, range: u8) -> bool {
        (self.sight.may_show_foe || !self.level.actors.is_ally(self.me))
            && self.find_quarry(Kind::HERO, range)
    }

    /// Makes the nearest actor of `kind` within `range` steps `other` and the quarry.
    /// [`Kind::HERO`] stands for any creature of the other side.
    pub(super) fn find_quarry(&mut self, kind: Kind, mut range: u8) -> bool {
        let hunts_foes = kind == Kind::HERO && self.level.actors.is_ally(self.me);
        if hunts_foes && !core::mem::take(&mut self.sight.may_show_foe)
            || !hunts_foes && kind == Kind::HERO && !self.has_allies
        {
            return false;
        }
        self.effort.spend(6);
        let (mut id, mut nearest) = (ActorId::HERO, ActorId::HERO);
        loop {
            id = match kind {
                _ if hunts_foes => self.next_foe_in_sight(id),
                Kind::HERO => self.next_ally(id),
                _ => self
                    .level
                    .actors
                    .find_after(id, kind)
                    .unwrap_or(ActorId::HERO),
            };
            if id == ActorId::HERO {
                break;
            }
            self.sight.may_show_foe |= hunts_foes;
            let steps = distance(self.level.actors.cell(id), self.my_cell());
            if steps <= range && id != self.me && self.is_changeable(id) {
                (nearest, range) = (id, steps);
            }
        }
        if nearest != ActorId::HERO {
            (self.other, self.quarry, self.has_acted) = (nearest, nearest, true);
        }
        nearest != ActorId::HERO
    }

    /// The first after `id`, or else the hero.
    fn next_ally(&self, mut id: ActorId) -> ActorId {
        loop {
            id = self.roster.after(id);
            if id == ActorId::HERO || self.level.actors.is_ally(id) {
                return id;
            }
        }
    }

    /// The first after `id`, or else the hero.
    #[hot]
    fn next_foe_in_sight(&self, mut id: ActorId) -> ActorId {
        loop {
            id = self.roster.after(id);
            let cell = self.level.actors.cell(id);
            if id == ActorId::HERO
                || self.sight.is_near(cell)
                    && !self.level.actors.is_ally(id)
                    && self.is_lit(cell)
                    && self.is_hostile(id)
            {
                return id;
            }
        }
    }

    pub(super) fn exchange(&mut self) -> bool {
        let (me, other) = (self.me, self.other);
        let (mine, theirs) = (self.my_cell(), self.level.actors.cell(other));
        let can_move = |id| id == ActorId::HERO || self.is_changeable(id);
        let both_can = can_move(me) && can_move(other);
        if both_can {
            self.move_onto(me, theirs);
            self.move_onto(other, mine);
        }
        both_can
    }

    fn move_onto(&mut self, id: ActorId, cell: Cell) {
        self.relocate(id, cell);
        self.tell_ground(id);
    }

    /// Takes those who follow the hero out of the level. Doing so again changes nothing.
    pub fn gather_followers(&mut self) {
        let mut place = 0;
        for id in (1..ACTOR_COUNT).map(ActorId) {
            while place < FOLLOWER_COUNT && self.hero.followers[place].kind != 0 {
                place += 1;
            }
            if place < FOLLOWER_COUNT && self.follows(id) {
                let actors = &self.level.actors;
                self.hero.followers[place] = Follower {
                    kind: actors.kind(id).0,
                    state: actors[(Field::State, id)],
                    health: actors[(Field::Health, id)],
                    param: actors[(Field::Param, id)],
                };
                self.remove(id);
            }
        }
    }

    fn follows(&self, id: ActorId) -> bool {
        let steps = distance(self.level.actors.cell(id), self.hero_cell());
        self.flags(id).contains(Flags::MOBILE)
            && self.is_changeable(id)
            && match self.level.actors.is_ally(id) {
                true => steps <= FOLLOWING_STEPS,
                false => {
                    steps <= 1
                        && self.features(id).contains(Features::FOLLOWS)
                        && !self.is_asleep(id)
                }
            }
    }

    /// Puts the followers beside the hero. One that finds no cell or ID waits for the next level.
    pub fn release_followers(&mut self) {
        let mut beside = self.hero_cell();
        for place in 0..FOLLOWER_COUNT {
            let follower = self.hero.followers[place];
            if self.tables.is_dynamic(Kind(follower.kind))
                && let Some(cell) = (self.safe_cell_beside(self.hero_cell()))
                    .or_else(|| self.safe_cell_beside(beside))
                && let Some(id) = self.create(Kind(follower.kind))
            {
                let actors = &mut self.level.actors;
                actors[(Field::State, id)] = follower.state;
                actors[(Field::Health, id)] = follower.health;
                actors[(Field::Param, id)] = follower.param;
                self.place(id, cell);
                (self.hero.followers[place], beside) = (bytemuck::zeroed(), cell);
            }
        }
    }
}
