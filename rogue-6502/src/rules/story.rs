//! Talk, and travel to screens and spots. The pack compiler writes rules that do nearly all of both.

use super::effort::Effort;
use super::foresight::Rehearsal;
use super::{Request, Watcher, World};
use crate::actor::{ActorId, Kind};
use crate::script::{Event, Var};
use crate::tables::GUIDE;
use crate::text::Message;

/// A page that waits for the player.
pub struct Talk {
    /// How many answers it has. A plain page has one, and with none there is no page.
    pub answers: u8,
    pub page: Message,
    pub number: u8,
    /// The owner and `me` of the rule that showed it.
    pub owner: Kind,
    speaker: ActorId,
}

impl Talk {
    pub const NONE: Self = Self {
        answers: 0,
        page: Message(0),
        number: 0,
        owner: Kind::HERO,
        speaker: ActorId::HERO,
    };
}

impl World {
    /// The answer that ends a talk, and that no rule hears of.
    pub const LEAVE_TALK: u8 = u8::MAX;

    pub(super) fn show_page(&mut self, page: Message, answers: u8) {
        self.report.alarming = true;
        self.report.talk = Talk {
            answers,
            page,
            number: self.hero[Var::NUMBER],
            owner: self.owner,
            speaker: self.me,
        };
    }

    /// Answers the page that is waiting, counting from 0. It takes no time.
    pub fn answer(&mut self, choice: u8, watcher: &mut impl Watcher) {
        let talk = &mut self.report.talk;
        if choice < core::mem::take(&mut talk.answers) {
            self.hero[Var::ANSWER] = self.hero[Var::ANSWER].wrapping_add(choice + 1);
            (self.me, self.owner) = (talk.speaker, talk.owner);
            self.run_between_turns(Event::Answer);
            self.deliver_events();
            self.look_around(watcher);
            if self.hero[Var::HP] == 0 {
                self.request = Request::Death;
            }
        }
    }

    /// Call after each command, once no page is waiting. A request to travel to a screen or a spot
    /// becomes a jump within this level, or a request for the level that holds it.
    pub fn follow_guide(&mut self, watcher: &mut impl Watcher) {
        if self.request == Request::Travel && self.tables.0[GUIDE] != 0 {
            self.request = Request::None;
            (self.hero[Var::GOAL], self.hero[Var::GOAL_X]) = (self.request_number, 0);
            self.run_guide();
            self.look_around(watcher);
        }
    }

    /// Takes the hero, who has just come into level `number`, the rest of the way.
    pub(super) fn finish_journey(&mut self, number: u8) {
        self.report.talk.answers = 0;
        if self.tables.0[GUIDE] != 0 {
            if self.hero[Var::GOAL_X] == 0 {
                self.hero[Var::GOAL] = number;
            }
            self.rehearsal = Rehearsal::Off;
            self.run_guide();
        }
    }

    fn run_guide(&mut self) {
        (self.me, self.owner) = (ActorId::HERO, Kind(self.tables.0[GUIDE]));
        self.run_between_turns(Event::GUIDING);
    }

    fn run_between_turns(&mut self, event: Event) {
        (self.other, self.effort) = (ActorId::HERO, Effort::NONE);
        self.run_rules(event);
    }
}
