//! The loop of play: draw, read a key, act.

use super::keys::{TAB, direction};
use super::route::Goal;
use super::{Lore, Ui, inventory, panel};
use crate::actor::{ActorId, Kind};
use crate::geometry::{Cell, Direction};
use crate::machine::Screen;
use crate::rules::{Footing, Request, Risk};
use crate::script::Event;
use crate::tables::{Features, Traits};
use crate::text::{Message, Name, Sound};
use crate::{Machine, World};

impl<M: Machine> Ui<M> {
    /// Draws the whole screen afresh, and plays until `world` has a request.
    ///
    /// The hi-res page is overwritten, and with it any overlay there.
    pub fn play(&mut self, world: &mut World, lore: &mut impl Lore) {
        // A save changes nothing, and the player is waiting. Reset may have cut anything else short.
        match core::mem::replace(&mut world.request, Request::None) {
            Request::Map | Request::Log | Request::Sheet => self.view.forget(),
            Request::Save => self.view.reset(world),
            _ => {
                world.resume(&mut self.console.machine);
                self.view.reset(world);
            }
        }
        self.close_page(world);
        loop {
            self.talk(world);
            world.follow_guide(&mut self.console.machine);
            if world.request != Request::None {
                break;
            }
            self.refresh(world);
            self.command(world, lore);
        }
        if world.request == Request::Death {
            self.refresh(world);
        }
    }

    /// Shows the view again after an overlay has covered it, and leaves the text as it is.
    pub fn redraw_picture(&mut self, world: &mut World) {
        self.view.forget();
        self.view.draw(&mut self.console.machine, world);
        self.console.machine.show(Screen::Mixed);
    }

    /// Goes back to the view from a page of text.
    fn close_page(&mut self, world: &mut World) {
        self.panel.forget();
        self.view.draw(&mut self.console.machine, world);
        self.console.clear_page();
        self.console.machine.show(Screen::Mixed);
    }

    pub(super) fn refresh(&mut self, world: &mut World) {
        self.view.draw(&mut self.console.machine, world);
        self.panel.draw(&mut self.console, world);
        let sound = core::mem::replace(&mut world.report.sound, Sound::SILENCE);
        if sound != Sound::SILENCE {
            self.console.play_sound(&world.tables, sound);
        }
    }

    fn command(&mut self, world: &mut World, lore: &mut impl Lore) {
        let key = self.console.key();
        if let Some(way) = direction(key) {
            return self.walk(world, way);
        }
        let here = world.hero_cell();
        match key {
            b' ' | b'R' if self.rests_by_accident(world) => world.say(Message::NO_REST),
            b' ' => world.wait(&mut self.console.machine),
            b'U' | b'E' => {
                if let Some(pocket) = self.choose_item(world, lore, Message::USE_WHICH) {
                    self.use_item(world, lore, Event::Use, pocket);
                }
            }
            b'D' => {
                if let Some(pocket) = self.choose_item(world, lore, Message::DROP_WHICH) {
                    world.drop_pocket(pocket, &mut self.console.machine);
                }
            }
            b'F' => match inventory::first_missile(world) {
                Some(pocket) => self.use_item(world, lore, Event::Use, pocket),
                None => world.say(Message::NO_MISSILE),
            },
            b'G' => self.run_along(world),
            b'R' => self.rest(world),
            b'O' => self.travel(world, Goal::Unknown, here),
            b'<' | b',' => self.travel(world, Goal::StairsUp, here),
            b'>' | b'.' => self.travel(world, Goal::StairsDown, here),
            b'X' => self.look(world, lore),
            b'M' | TAB => world.request = Request::Map,
            b'P' => world.request = Request::Log,
            b'V' => {
                self.console.muted = !self.console.muted;
                world.say(match self.console.muted {
                    true => Message::SOUND_OFF,
                    false => Message::SOUND_ON,
                });
            }
            b'?' | b'/' => world.request = Request::Help,
            b'S' => world.request = Request::Save,
            b'Q' => world.request = Request::Quit,
            _ if world.tables.is_format_1() => {}
            b'T' => {
                if let Some(pocket) = self.choose_item(world, lore, Message::THROW_WHICH) {
                    self.use_item(world, lore, Event::Throw, pocket);
                }
            }
            b'B' => {
                if let Some(way) = self.ask_way(world) {
                    world.shut(way, &mut self.console.machine);
                }
            }
            b'C' => world.request = Request::Sheet,
            _ => {}
        }
    }

    fn walk(&mut self, world: &mut World, way: Direction) {
        let cell = world.hero_cell().toward(way);
        let top = world.level.top(cell);
        if world.footing(top) != Footing::Plain {
            if !self.dares(world, cell, world.level.actors.kind(top)) {
                return;
            }
        } else if self.view.would_scroll(cell) {
            // Then nothing need be noted of what changes.
            world.report.redraws.add_all();
        }
        world.walk(way, &mut self.console.machine);
    }

    /// Asks before a step into something sheer.
    fn dares(&mut self, world: &mut World, cell: Cell, kind: Kind) -> bool {
        !world.tables.features(kind).contains(Features::SHEER)
            || world.risk(cell, 0) != Risk::Barred
            || self.ask(world, Message::REALLY, Name::of(kind)) == b'Y'
    }

    /// Whether the key for waiting has come again, though waiting is no longer safe.
    fn rests_by_accident(&self, world: &World) -> bool {
        self.console.key_repeats
            && !world.tables.is_format_1()
            && (world.report.hero_hurt
                || panel::is_near_death(world) && self.view.find_monster(world).is_some())
    }

    fn choose_item(
        &mut self,
        world: &mut World,
        lore: &mut impl Lore,
        question: Message,
    ) -> Option<u8> {
        let pocket = inventory::choose(&mut self.console, world, lore, question);
        self.close_page(world);
        pocket
    }

    fn use_item(&mut self, world: &mut World, lore: &mut impl Lore, event: Event, pocket: u8) {
        let (kind, mut picked) = (world.hero.kind_in(pocket), pocket);
        let mut way = world.level.actors.facing(ActorId::HERO);
        if event == Event::Throw || world.tables.traits(kind).contains(Traits::AIMED) {
            self.panel.draw(&mut self.console, world);
            let Some(chosen) = self.ask_way(world) else {
                return;
            };
            way = chosen;
        } else if world.tables.features(kind).contains(Features::PICKS) {
            let Some(chosen) = self.choose_item(world, lore, Message::PICK_WHICH) else {
                return;
            };
            picked = chosen;
            let features = world.tables.features(world.hero.kind_in(picked));
            if !features.contains(Features::SINGLE) {
                return world.say(Message::NO_PICK);
            }
        }
        world.use_pocket(event, pocket, picked, way, &mut self.console.machine);
    }

    pub(super) fn ask_way(&mut self, world: &World) -> Option<Direction> {
        direction(self.ask(world, Message::WHICH_WAY, Name::NONE))
    }

    fn ask(&mut self, world: &World, question: Message, subject: Name) -> u8 {
        self.panel.show(&mut self.console, world, question, subject);
        self.console.key()
    }
}
