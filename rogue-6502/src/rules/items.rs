//! Taking, using, dropping and getting to know things.

use mos_attributes::hot;

use super::{Watcher, World};
use crate::actor::{ActorId, Field, Kind, MADE_BY_HERO};
use crate::geometry::Direction;
use crate::hero::{EQUIPMENT, KNOWN, POCKET_COUNT};
use crate::script::{Event, Var};
use crate::tables::{Column, Features, GUISE_COUNT, GUISE_TILES, Traits};
use crate::text::{Message, Name, Sound};

impl World {
    /// What the hero calls `kind`.
    pub fn name_of(&self, kind: Kind) -> Name {
        match self.disguise_of(kind) {
            Some(index) => Name::other(self.hero.guises[index]),
            None => Name::of(kind),
        }
    }

    /// Where `Hero::guises` has the guise of `kind`, unless the hero knows it.
    #[hot]
    fn disguise_of(&self, kind: Kind) -> Option<usize> {
        let index = (0..GUISE_COUNT).rfind(|&index| self.tables.disguised(index) == kind)?;
        let is_unknown =
            kind != Kind::HERO && self.hero.guises[usize::from(index)].cast_signed() > 0;
        is_unknown.then_some(index.into())
    }

    fn identify(&mut self, kind: Kind) {
        if let Some(index) = self.disguise_of(kind) {
            self.hero.guises[index] |= KNOWN;
            // What a kit comes with is no news.
            if self.event != Event::Start || self.tables.is_format_1() {
                self.say_of(Message::IDENTIFIED, kind);
            }
        }
    }

    pub(super) fn identify_inventory(&mut self) {
        self.effort.spend(24);
        for pocket in 0..POCKET_COUNT {
            self.identify(Kind(self.hero.pockets[usize::from(pocket)]));
        }
    }

    /// Deals out the guises afresh among the kinds that look alike.
    pub(super) fn shuffle_guises(&mut self) {
        for index in 0..GUISE_COUNT {
            if self.tables.disguised(index) == Kind::HERO {
                return;
            }
            let partner = loop {
                let partner = self.hero.rng.below(index + 1);
                if self.tables.guise_set(partner) == self.tables.guise_set(index) {
                    break partner;
                }
            };
            self.hero.guises[usize::from(index)] = Name::guise(index).index;
            self.hero.guises.swap(index.into(), partner.into());
        }
    }

    /// Gives each disguised kind the tile of its guise, if that has one.
    pub fn show_guises(&mut self) {
        for index in 0..GUISE_COUNT {
            let guise = (self.hero.guises[usize::from(index)] & !KNOWN).wrapping_sub(1);
            if guise < GUISE_COUNT && self.tables.0[GUISE_TILES + usize::from(guise)] != 0 {
                let tile = self.tables.0[GUISE_TILES + usize::from(guise)];
                (self.tables).set(Column::Tile, self.tables.disguised(index), tile);
            }
        }
    }

    fn is_single(&self, kind: Kind) -> bool {
        self.tables.features(kind).contains(Features::SINGLE)
    }

    pub(super) fn give(&mut self, kind: Kind, quantity: u8) -> bool {
        self.tables.is_dynamic(kind)
            && match self.is_single(kind) {
                true => (self.hero).fill_pocket(kind, 1, self.tables.get(Column::Worth, kind)),
                false => self.hero.gain(kind, quantity) == 0,
            }
    }

    /// Readies `var` to hold `kind`, if it is one for equipment. Fails if a curse holds it.
    pub(super) fn equip(&mut self, var: Var, kind: Kind) -> bool {
        for slot in 0..EQUIPMENT.len() as u8 {
            if var == EQUIPMENT[usize::from(slot)] {
                if self.is_cursed(slot) {
                    return false;
                }
                self.hero[Var(Var::FIRST_WORN.0 + slot)] = self.hero.pocket_of(kind).unwrap_or(0);
            }
        }
        true
    }

    /// Says so, if it is.
    fn is_cursed(&mut self, slot: u8) -> bool {
        let is_cursed = self.hero.worn_charge(slot) < 0;
        if is_cursed {
            self.say(Message::CURSED);
        }
        is_cursed
    }

    fn is_stuck(&mut self, pocket: u8) -> bool {
        (self.hero.slot_of(pocket)).is_some_and(|slot| self.is_cursed(slot))
    }

    pub(super) fn lose(&mut self, kind: Kind) -> bool {
        self.report.hero_changed = true;
        self.hero.lose(kind)
    }

    /// What the inventory has no room for stays where it is.
    pub(super) fn take(&mut self) -> bool {
        let (me, kind) = (self.me, self.owner);
        let mut param = self.level.actors[(Field::Param, me)];
        let (was_dropped, is_single) = (
            self.level.actors[(Field::Facing, me)] >= MADE_BY_HERO,
            self.is_single(kind),
        );
        if param == 0 && !(was_dropped && is_single) {
            param = self.tables.get(Column::Worth, kind);
        }
        let (quantity, left) = if is_single {
            (1, u8::from(!self.hero.fill_pocket(kind, 1, param)))
        } else {
            (param.max(1), self.hero.gain(kind, param.max(1)))
        };
        if left != quantity {
            self.say_of(Message::TAKEN, kind);
            self.report.sound = Sound::TAKE;
            self.level.actors[(Field::Param, me)] = left;
        }
        if left == 0 {
            self.remove(me);
        } else {
            self.say(Message::PACK_FULL);
            if is_single {
                self.level.actors[(Field::Param, me)] = param;
            }
        }
        left == 0
    }

    /// Makes an item that the hero stands on count as dropped, so that exploring leaves it be.
    pub fn pass_over_item(&mut self) {
        let under = self.level.actors.under(ActorId::HERO);
        if self.traits(under).contains(Traits::ITEM) {
            self.level.actors[(Field::Facing, under)] |= MADE_BY_HERO;
        }
    }

    /// Gives `event` to what is in `pocket`, with the charge of `charged` at hand.
    fn run_carried(&mut self, event: Event, pocket: u8, charged: u8) -> bool {
        let hero = &mut self.hero;
        (hero[Var::POCKET], hero[Var::CHARGE]) = (pocket, *hero.charge(charged));
        hero[Var::PICKED] = hero.kind_in(charged).0;
        self.owner = hero.kind_in(pocket);
        let finished = self.run_rules(event);
        let kind = self.hero.kind_in(charged);
        if kind.0 == self.hero[Var::PICKED] && self.is_single(kind) {
            *self.hero.charge(charged) = self.hero[Var::CHARGE];
        }
        self.deliver_events();
        finished
    }

    /// Lets the weapon's rules act in place of the hero's step, and says whether they did.
    pub(super) fn weapon_takes_turn(&mut self) -> bool {
        let weapon = Kind(self.hero[Var::WEAPON]);
        let acted = self.tables.features(weapon).contains(Features::GUIDES)
            && (self.hero.worn_pocket(0))
                .is_some_and(|pocket| self.run_carried(Event::Walk, pocket, pocket));
        self.me = ActorId::HERO;
        acted
    }

    /// The hero's turn: uses or throws what is in `pocket`, facing `way`. `picked` is the pocket
    /// that it is used on, or else the same.
    pub fn use_pocket(
        &mut self,
        event: Event,
        pocket: u8,
        picked: u8,
        way: Direction,
        watcher: &mut impl Watcher,
    ) {
        if event == Event::Throw && self.is_stuck(pocket) {
            return;
        }
        self.begin_turn();
        self.level.actors[(Field::Facing, ActorId::HERO)] = way.0;
        let (kind, said) = (self.hero.kind_in(pocket), self.report.said);
        if self.run_carried(event, pocket, picked) {
            self.identify(kind);
            return self.end_turn(watcher);
        }
        // A rule that has said why it failed needs no second message.
        if said == self.report.said || self.tables.is_format_1() {
            self.say(Message::NO_USE);
        }
        self.look_around(watcher);
    }

    /// The hero's turn: uses `kind`, which must be in the inventory.
    #[cfg(feature = "host")]
    pub fn use_item(&mut self, kind: Kind, way: Direction, watcher: &mut impl Watcher) {
        if let Some(pocket) = self.hero.pocket_of(kind) {
            self.use_pocket(Event::Use, pocket, pocket, way, watcher);
        }
    }

    /// The hero's turn: drops all that is in `pocket`, if the cell is bare and an ID is free.
    pub fn drop_pocket(&mut self, pocket: u8, watcher: &mut impl Watcher) {
        self.begin_turn();
        let kind = self.hero.kind_in(pocket);
        let bare = self.is_bare_ground(self.level.actors.under(ActorId::HERO));
        if self.is_stuck(pocket) {
            return;
        } else if !bare || !self.summon(kind, self.hero_cell()) {
            return self.say(Message::NO_DROP);
        }
        self.hero[Var::POCKET] = pocket;
        let mut param = *self.hero.charge(pocket);
        if self.is_single(kind) {
            self.lose(kind);
        } else {
            param = 0;
            while self.lose(kind) {
                param = param.wrapping_add(1);
            }
        }
        self.level.actors[(Field::Param, self.other)] = param;
        self.say_of(Message::DROPPED, kind);
        self.send(Event::Drop, self.other);
        self.end_turn(watcher);
    }
}
