//! The four text rows under the view: two of messages, the status, and the timed effects.

use mos_attributes::hot;

use super::console::{BLOCK, Console, FIRST_VISIBLE_ROW, ROWS, SPACE};
use super::keys::RETURN;
use super::line::{COUNTERS, REPEATED, split_digit};
use crate::actor::Field;
use crate::machine::text_row_offset;
use crate::rules::LOG_LENGTH;
use crate::script::Var;
use crate::tables::Features;
use crate::text::{COLUMNS, Message, NEW_LINE, Name};
use crate::{Machine, World};

const MESSAGE_ROW: u8 = FIRST_VISIBLE_ROW;
const STATUS_ROW: u8 = MESSAGE_ROW + 2;
const EFFECT_ROW: u8 = STATUS_ROW + 1;
const MORE_LENGTH: u8 = 12;
const MORE_COLUMN: u8 = COLUMNS - MORE_LENGTH;
const WATCHED_VARS: u8 = Var::EFFECTS.end as u8;
const FIRST_EFFECT: u8 = Var::EFFECTS.start as u8;

pub struct Panel {
    /// The counters and effects as they were when last looked at.
    shown: [u8; WATCHED_VARS as usize],
    /// Where the status shows each counter, as `Line` notes it. Printing the whole status would
    /// cost half a step, so digits are changed in place.
    starts: [u8; COUNTERS as usize],
    /// The rows still hold what the panel last drew.
    intact: bool,
    has_messages: bool,
    /// The status is black on white, as the hero is near death.
    warns: bool,
    /// How long the boss's health bar is, or 0.
    bar: u8,
    /// The prompt to read on, ready to be swapped with the end of the last row.
    more: [u8; MORE_LENGTH as usize],
}

impl Panel {
    pub const EMPTY: Self = Self {
        shown: [0; _],
        starts: [0; _],
        intact: false,
        has_messages: false,
        warns: false,
        bar: 0,
        more: [0; _],
    };

    /// Makes the next drawing draw all four rows.
    pub fn forget(&mut self) {
        (self.intact, self.has_messages) = (false, true);
    }

    pub fn draw<M: Machine>(&mut self, console: &mut Console<M>, world: &mut World) {
        self.draw_status(console, world);
        self.draw_messages(console, world);
    }

    fn draw_status<M: Machine>(&mut self, console: &mut Console<M>, world: &mut World) {
        let afresh = !core::mem::replace(&mut self.intact, true);
        if afresh {
            self.prepare_more(console, world);
        }
        let bar = boss_bar(world);
        let mut effects = afresh | (core::mem::replace(&mut self.bar, bar) != bar);
        if !(core::mem::take(&mut world.report.hero_changed) | effects) {
            return;
        }
        let warns = is_near_death(world);
        let mut status = afresh | core::mem::replace(&mut self.warns, warns) | warns;
        let mut index = self.next_change(world, 0);
        while index < WATCHED_VARS {
            let value = world.hero[Var(index)];
            let old = core::mem::replace(&mut self.shown[usize::from(index)], value);
            if index >= COUNTERS {
                effects |= value == 0 || old == 0;
            } else if !status {
                status = !patch_status(console, self.starts[usize::from(index)], old, value);
            }
            index = self.next_change(world, index + 1);
        }
        if status {
            console.clear_rows(STATUS_ROW, EFFECT_ROW);
            console.line.counter_starts.fill(0);
            console.print_message(world, Message::STATUS);
            self.starts = console.line.counter_starts;
            if warns {
                console.invert_row(0);
            }
        }
        if effects {
            draw_effects(console, world, bar);
        }
    }

    /// The first variable from `index` on that is not as it was shown, or `WATCHED_VARS`.
    #[hot]
    fn next_change(&self, world: &World, mut index: u8) -> u8 {
        while index < WATCHED_VARS && world.hero[Var(index)] == self.shown[usize::from(index)] {
            index += 1;
        }
        index
    }

    /// Shows the new messages, several to a row.
    fn draw_messages<M: Machine>(&mut self, console: &mut Console<M>, world: &mut World) {
        let unread = world.report.unread;
        if core::mem::replace(&mut self.has_messages, unread != 0) {
            clear_messages(console);
        } else if unread != 0 {
            console.locate(MESSAGE_ROW, 0);
        }
        let mut is_first = true;
        while let Some(count) = world.report.next_unread() {
            // A crowd's blows often read alike.
            if core::mem::take(&mut is_first) || !world.report.repeats(count) {
                console.line.expand_said(world, count);
            }
            let mut last_row = console.row().wrapping_add(console.line.breaks);
            if console.column() != 0 {
                let overflows = console.column().wrapping_add(console.line.length()) > COLUMNS;
                if overflows {
                    last_row = last_row.wrapping_add(1);
                }
                if last_row >= STATUS_ROW && !world.tables.is_format_1() {
                    self.ask_for_more(console);
                } else if overflows {
                    new_message_row(console);
                }
            }
            let mut at = 0;
            while let Some(rest) = console.put_to_line_end(at) {
                new_message_row(console);
                at = rest;
            }
            console.put(b' ');
        }
    }

    /// Lets the player read both rows of messages, and clears them.
    fn ask_for_more<M: Machine>(&mut self, console: &mut Console<M>) {
        self.swap_more(console);
        console.wait_for_new_key(RETURN);
        self.swap_more(console);
        clear_messages(console);
    }

    fn prepare_more<M: Machine>(&mut self, console: &mut Console<M>, world: &World) {
        console.clear_rows(EFFECT_ROW, ROWS);
        console.locate(EFFECT_ROW, MORE_COLUMN);
        console.print_message(world, Message::MORE);
        console.invert_row(MORE_COLUMN);
        self.swap_more(console);
    }

    #[inline(never)]
    fn swap_more<M: Machine>(&mut self, console: &mut Console<M>) {
        const START: usize = text_row_offset(EFFECT_ROW) + MORE_COLUMN as usize;
        let page = console.machine.text_page();
        for index in 0..usize::from(MORE_LENGTH) {
            self.more[index] = core::mem::replace(&mut page[START + index], self.more[index]);
        }
    }

    /// Replaces the messages with one that is not logged.
    pub fn show<M: Machine>(
        &mut self,
        console: &mut Console<M>,
        world: &World,
        message: Message,
        subject: Name,
    ) {
        clear_messages(console);
        self.has_messages = true;
        console.print_saying(world, message, subject, 0);
    }
}

/// With a quarter of the hero's hit points or less.
pub fn is_near_death(world: &World) -> bool {
    world.hero[Var::HP] <= world.hero[Var::MAX_HP] / 4 && !world.tables.is_format_1()
}

/// A cell for every 16 hit points of a boss that is in sight.
fn boss_bar(world: &World) -> u8 {
    let (boss, actors) = (world.boss, &world.level.actors);
    match world.features(boss).contains(Features::BOSS) && world.is_lit(actors.cell(boss)) {
        true => actors[(Field::Health, boss)] / 16 + 1,
        false => 0,
    }
}

const UPPER: usize = text_row_offset(MESSAGE_ROW);
const LOWER: usize = text_row_offset(MESSAGE_ROW + 1);

#[hot]
fn clear_messages<M: Machine>(console: &mut Console<M>) {
    let page = console.machine.text_page();
    for column in 0..usize::from(COLUMNS) {
        (page[UPPER + column], page[LOWER + column]) = (SPACE, SPACE);
    }
    console.locate(MESSAGE_ROW, 0);
}

/// In format 1, a third row pushes the first away.
fn new_message_row<M: Machine>(console: &mut Console<M>) {
    if console.row() != MESSAGE_ROW {
        let page = console.machine.text_page();
        for column in 0..usize::from(COLUMNS) {
            page[UPPER + column] = core::mem::replace(&mut page[LOWER + column], SPACE);
        }
    }
    console.locate(MESSAGE_ROW + 1, 0);
}

/// Changes a counter that has its digits at `start`. Fails if that would move what follows.
fn patch_status<M: Machine>(console: &mut Console<M>, start: u8, old: u8, mut value: u8) -> bool {
    if start == 0 {
        return true;
    } else if start == REPEATED || digits(old) != digits(value) {
        return false;
    }
    let mut column = start.wrapping_add(digits(value));
    while column >= start {
        column -= 1;
        let digit;
        (value, digit) = split_digit(value);
        console.locate(STATUS_ROW, column);
        console.put(digit);
    }
    true
}

/// How many digits `number` has after its first.
#[inline(never)]
fn digits(number: u8) -> u8 {
    match number {
        ..10 => 0,
        10..100 => 1,
        _ => 2,
    }
}

fn draw_effects<M: Machine>(console: &mut Console<M>, world: &World, bar: u8) {
    console.clear_rows(EFFECT_ROW, ROWS);
    // First, since a bar that is cut off would mislead.
    if bar != 0 {
        console.print_name(world, Name::of(world.level.actors.kind(world.boss)));
        console.put(b' ');
        for _ in 0..bar {
            console.put(BLOCK);
        }
        console.put(b' ');
    }
    for index in FIRST_EFFECT..WATCHED_VARS {
        if world.hero[Var(index)] != 0 {
            console.print_message(
                world,
                Message(Message::FIRST_EFFECT.0 + index - FIRST_EFFECT),
            );
            console.put(b' ');
        }
    }
}

/// Shows the log, newest first, until a key is pressed.
pub fn show_log<M: Machine>(console: &mut Console<M>, world: &World) {
    console.open_page();
    console.print_message(world, Message::RECENT);
    console.put(NEW_LINE);
    let mut count = world.report.said;
    for _ in 0..LOG_LENGTH {
        count = count.wrapping_sub(1);
        let saying = world.report.saying(count);
        if saying.message == Message::STATUS || console.row() >= ROWS - 2 {
            break;
        }
        console.put(NEW_LINE);
        console.print_saying(world, saying.message, saying.subject, saying.number);
    }
    console.key();
}
