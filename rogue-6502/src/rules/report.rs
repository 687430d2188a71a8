//! What the rules have to tell the player. None of it is saved, and no rule reads it.

use super::World;
use super::redraws::Redraws;
use super::story::Talk;
use crate::actor::Kind;
use crate::geometry::Cell;
use crate::script::Var;
use crate::text::{Message, Name, Saying, Sound};

/// Messages kept for the player to read again.
pub const LOG_LENGTH: u8 = 16;
const MARK_LIMIT: u8 = 24;

pub struct Report {
    /// A ring. Message 0 is never said, so it marks an unused entry.
    messages: [u8; LOG_LENGTH as usize],
    subjects: [u8; LOG_LENGTH as usize],
    subjects_are_other: [u8; LOG_LENGTH as usize],
    numbers: [u8; LOG_LENGTH as usize],
    /// How many messages have been said, modulo 256.
    pub said: u8,
    /// How many of the latest have yet to be shown, up to [`LOG_LENGTH`].
    pub unread: u8,
    /// Tiles shown over lit cells until the next turn: the paths of missiles, and blasts.
    mark_xs: [u8; MARK_LIMIT as usize],
    mark_ys: [u8; MARK_LIMIT as usize],
    mark_tiles: [u8; MARK_LIMIT as usize],
    pub mark_count: u8,
    pub sound: Sound,
    /// This turn brought harm or a message.
    pub alarming: bool,
    /// A variable of the hero may have changed since the status was last drawn.
    pub hero_changed: bool,
    /// This turn has cost the hero hit points.
    pub hero_hurt: bool,
    pub redraws: Redraws,
    pub talk: Talk,
}

impl Report {
    pub const EMPTY: Self = Self {
        messages: [0; LOG_LENGTH as usize],
        subjects: [0; LOG_LENGTH as usize],
        subjects_are_other: [0; LOG_LENGTH as usize],
        numbers: [0; LOG_LENGTH as usize],
        said: 0,
        unread: 0,
        mark_xs: [0; MARK_LIMIT as usize],
        mark_ys: [0; MARK_LIMIT as usize],
        mark_tiles: [0; MARK_LIMIT as usize],
        mark_count: 0,
        sound: Sound::SILENCE,
        alarming: false,
        hero_changed: false,
        hero_hurt: false,
        redraws: Redraws::NONE,
        talk: Talk::NONE,
    };

    /// The message that was said when `said` was `count`, or a later one in its place.
    #[inline(always)]
    pub fn saying(&self, count: u8) -> Saying {
        let index = usize::from(count % LOG_LENGTH);
        Saying {
            message: Message(self.messages[index]),
            subject: Name {
                index: self.subjects[index],
                is_other: self.subjects_are_other[index],
            },
            number: self.numbers[index],
        }
    }

    /// Whether that message is the same as the one before it.
    pub fn repeats(&self, count: u8) -> bool {
        self.saying(count) == self.saying(count.wrapping_sub(1))
    }

    /// The count of the oldest message that has yet to be shown, which then counts as shown.
    pub fn next_unread(&mut self) -> Option<u8> {
        let count = self.said.wrapping_sub(self.unread);
        self.unread = self.unread.checked_sub(1)?;
        Some(count)
    }

    /// Takes what has been said since `said` was `count` out of the log.
    pub fn unsay_since(&mut self, count: u8) {
        while self.said != count {
            self.said = self.said.wrapping_sub(1);
            self.messages[usize::from(self.said % LOG_LENGTH)] = 0;
        }
    }

    pub fn mark(&self, index: u8) -> (Cell, u8) {
        let index = usize::from(index);
        (
            Cell {
                x: self.mark_xs[index],
                y: self.mark_ys[index],
            },
            self.mark_tiles[index],
        )
    }
}

impl World {
    pub fn say(&mut self, message: Message) {
        self.say_of(message, Kind::HERO);
    }

    pub fn say_of(&mut self, message: Message, subject: Kind) {
        self.say_named(message, self.name_of(subject));
    }

    /// Says nothing if the pack's format does not have the message.
    pub(super) fn say_named(&mut self, message: Message, subject: Name) {
        if usize::from(message.0) >= Message::FIRST_LATER && self.tables.is_format_1() {
            return;
        }
        let report = &mut self.report;
        let index = usize::from(report.said % LOG_LENGTH);
        report.messages[index] = message.0;
        report.subjects[index] = subject.index;
        report.subjects_are_other[index] = subject.is_other;
        report.numbers[index] = self.hero[Var::NUMBER];
        report.said = report.said.wrapping_add(1);
        report.unread += u8::from(report.unread < LOG_LENGTH);
        report.alarming = true;
        self.effort.spend(2);
    }

    /// Tile 0 shows nothing.
    pub(super) fn mark(&mut self, cell: Cell, tile: u8) {
        if tile != 0 && self.report.mark_count < MARK_LIMIT && self.is_lit(cell) {
            let report = &mut self.report;
            let index = usize::from(report.mark_count);
            report.mark_xs[index] = cell.x;
            report.mark_ys[index] = cell.y;
            report.mark_tiles[index] = tile;
            report.mark_count += 1;
        }
    }
}
