//! Making actors, and keeping the pile in each cell in order.

use super::World;
use crate::actor::{ActorId, Field, Kind};
use crate::geometry::{Cell, SIDE};
use crate::tables::{Column, Features, Flags, Traits};

impl World {
    /// Takes a free ID for a new actor of `kind`, which is not yet in any cell.
    pub fn create(&mut self, kind: Kind) -> Option<ActorId> {
        self.effort.spend(16);
        let id = self.level.actors.find(Kind::HERO)?;
        self.level.actors[(Field::Param, id)] = 0;
        self.level.actors[(Field::Facing, id)] = 0;
        self.transform(id, kind);
        Some(id)
    }

    /// Makes `id` a fresh actor of `kind`.
    pub fn transform(&mut self, id: ActorId, kind: Kind) {
        self.queue.cancel_harm(id);
        let actors = &mut self.level.actors;
        actors[(Field::Kind, id)] = kind.0;
        actors[(Field::Health, id)] = self.tables.get(Column::Health, kind);
        actors[(Field::State, id)] = 0;
        actors[(Field::Timer, id)] = 0;
        self.learn(id);
        self.mark_cell_changed(self.level.actors.cell(id));
    }

    /// Notes what each step needs to know of `id`, in a form that is quick to look up.
    pub(super) fn learn(&mut self, id: ActorId) {
        self.learn_look(id);
        self.learn_footing(id);
        let is_ally = self.level.actors.is_ally(id);
        self.has_allies |= is_ally;
        self.sight.may_show_foe = true;
        if self.features(id).contains(Features::BOSS) {
            self.boss = id;
        }
        if is_ally || self.acts(id) || self.traits(id).contains(Traits::MONSTER) {
            self.roster.enrol(id);
            // Until its first turn, terrain may have cells anywhere.
            if self.is_static(id) && self.acts(id) && self.level.actors[(Field::State, id)] == 0 {
                self.level.actors[(Field::State, id)] = SIDE;
                self.level.actors[(Field::Under, id)] = 0;
            }
        }
    }

    /// Puts a dynamic actor in `cell`: on top, or else just beneath a creature that stands there.
    pub fn place(&mut self, id: ActorId, cell: Cell) {
        self.place_beneath(id, cell, Flags::SOLID | Flags::MOBILE);
    }

    /// The same, but beneath any dynamic actor that has these flags.
    pub(super) fn place_beneath(&mut self, id: ActorId, cell: Cell, flags: Flags) {
        self.level.actors.set_cell(id, cell);
        let top = self.level.top(cell);
        let stays_on_top = top == ActorId::HERO
            || id != ActorId::HERO && self.flags(top) & (flags | Flags::STATIC) == flags;
        if stays_on_top {
            self.level.actors[(Field::Under, id)] = self.level.actors.under(top).0;
            self.level.actors[(Field::Under, top)] = id.0;
        } else {
            self.level.actors[(Field::Under, id)] = top.0;
            self.replace_top(cell, id);
        }
    }

    /// Takes a dynamic actor out of its cell.
    pub fn lift(&mut self, id: ActorId) {
        let cell = self.level.actors.cell(id);
        let under = self.level.actors.under(id);
        let mut above = self.level.top(cell);
        if above == id {
            return self.replace_top(cell, under);
        }
        while !self.is_static(above) {
            self.effort.spend(1);
            let next = self.level.actors.under(above);
            if next == id {
                self.level.actors[(Field::Under, above)] = under.0;
                return;
            }
            above = next;
        }
    }

    /// Takes a dynamic actor off the level and frees its ID. Others are left alone.
    pub fn remove(&mut self, id: ActorId) {
        if self.is_changeable(id) {
            let top = self.level.top(self.level.actors.cell(id));
            let bore_top = self.level.actors.under(top) == id;
            self.lift(id);
            self.level.actors[(Field::Kind, id)] = Kind::HERO.0;
            self.roster.withdraw(id);
            if bore_top {
                self.meet_hazard(top);
            }
        }
    }

    /// Moves an actor from one pile to another, unless it is static or gone.
    pub fn relocate(&mut self, id: ActorId, cell: Cell) {
        if id == ActorId::HERO || self.is_changeable(id) {
            self.effort.spend(3);
            self.lift(id);
            self.place(id, cell);
        }
    }

    /// What the hero would remember of a pile: its top actor that does not move about.
    pub fn remembered(&self, mut id: ActorId) -> ActorId {
        while self.flags(id).contains(Flags::MOBILE) {
            id = self.level.actors.under(id);
        }
        id
    }

    pub fn is_static(&self, id: ActorId) -> bool {
        self.flags(id).contains(Flags::STATIC)
    }

    /// Neither static, nor the hero, nor a free ID.
    pub fn is_changeable(&self, id: ActorId) -> bool {
        self.level.actors.kind(id) != Kind::HERO && !self.is_static(id)
    }

    pub(super) fn replace_top(&mut self, cell: Cell, id: ActorId) {
        self.level.set_top(cell, id);
        self.mark_cell_changed(cell);
    }
}
