//! The text page, the keyboard and the speaker.

use mos_attributes::hot;

use super::Line;
use super::wording::{BRIEF_LENGTH, Brief};
use crate::actor::{ActorId, Kind};
use crate::machine::{Screen, text_row_offset};
use crate::tables::{List, Tables};
use crate::text::{COLUMNS, Message, NEW_LINE, Name, Sound};
use crate::{Machine, World};

pub const ROWS: u8 = 24;
/// The rows from here on show beneath the hi-res picture.
pub const FIRST_VISIBLE_ROW: u8 = 20;
pub(super) const SPACE: u8 = normal(b' ');

/// A character for [`Console::put`] that shows as a white cell.
pub(super) const BLOCK: u8 = b' ' | 0x80;

/// The byte of the text page that shows `character` white on black.
const fn normal(character: u8) -> u8 {
    character ^ 0x80
}

struct Cursor {
    row: u8,
    column: u8,
    /// Where the row starts in the text page.
    start: u16,
}

pub struct Console<M> {
    pub(super) line: Line,
    cursor: Cursor,
    pub muted: bool,
    pub brief: Brief,
    /// The key that was last read, and whether the one before was the same.
    last_key: u8,
    pub(super) key_repeats: bool,
    pub machine: M,
}

impl<M: Machine> Console<M> {
    /// For [`Game::PARTS`](crate::Game::PARTS).
    pub(crate) const LINE: [usize; 2] = [core::mem::offset_of!(Self, line), size_of::<Line>()];

    pub const fn new(machine: M) -> Self {
        Self {
            line: Line::EMPTY,
            cursor: Cursor {
                row: 0,
                column: 0,
                start: 0,
            },
            muted: false,
            brief: bytemuck::zeroed(),
            last_key: 0,
            key_repeats: false,
            machine,
        }
    }

    pub fn row(&self) -> u8 {
        self.cursor.row
    }

    pub fn column(&self) -> u8 {
        self.cursor.column
    }

    /// Waits for a key, and returns it in upper case.
    pub fn key(&mut self) -> u8 {
        let key = self.machine.read_key().to_ascii_uppercase();
        self.key_repeats = key == core::mem::replace(&mut self.last_key, key);
        key
    }

    /// Waits for `wanted`, or for any key but one that may only be held down.
    pub fn wait_for_new_key(&mut self, wanted: u8) {
        while self.key() != wanted && self.key_repeats {}
    }

    /// Makes the cursor's row black on white, from column `first` on.
    pub(super) fn invert_row(&mut self, first: u8) {
        let row = self.text_row(self.cursor.row);
        for column in first..COLUMNS {
            row[usize::from(column)] &= 0x3F;
        }
    }

    /// Shows an empty text screen, with the cursor at the top left.
    pub fn open_page(&mut self) {
        self.clear_page();
        self.machine.show(Screen::Text);
    }

    /// As `clear_rows` for all of them, and quicker: every 128 bytes start with three rows.
    #[hot]
    pub(super) fn clear_page(&mut self) {
        let [a, b, c, d, e, f, g, h] = self.machine.text_page().as_chunks_mut::<128>().0 else {
            unreachable!()
        };
        for index in 0..usize::from(3 * COLUMNS) {
            (a[index], b[index], c[index], d[index]) = (SPACE, SPACE, SPACE, SPACE);
            (e[index], f[index], g[index], h[index]) = (SPACE, SPACE, SPACE, SPACE);
        }
        self.locate(0, 0);
    }

    /// Blanks the rows from `first` up to `end`, and puts the cursor at the start of the first.
    pub fn clear_rows(&mut self, first: u8, end: u8) {
        for row in first..end {
            let row = self.text_row(row);
            for column in 0..COLUMNS {
                row[usize::from(column)] = SPACE;
            }
        }
        self.locate(first, 0);
    }

    pub fn locate(&mut self, row: u8, column: u8) {
        let start = text_row_offset(row) as u16;
        self.cursor = Cursor { row, column, start };
    }

    fn text_row(&mut self, row: u8) -> &mut [u8; COLUMNS as usize] {
        self.machine.text_page()[text_row_offset(row)..]
            .first_chunk_mut()
            .unwrap()
    }

    /// Writes an upper-case character or a new line. What falls beyond a row's end is lost.
    pub fn put(&mut self, character: u8) {
        let Cursor { row, column, start } = self.cursor;
        if character == NEW_LINE {
            self.locate(row.wrapping_add(1).min(ROWS - 1), 0);
        } else if column < COLUMNS {
            let page = self.machine.text_page();
            page[(usize::from(start) + usize::from(column)) % page.len()] = normal(character);
            self.cursor.column = column + 1;
        }
    }

    /// Writes upper-case text, up to a zero byte if there is one.
    pub fn print(&mut self, text: &[u8]) {
        for &character in text.iter().take_while(|&&character| character != 0) {
            self.put(character);
        }
    }

    /// Writes the one of `brief` that is `offset` bytes into it.
    pub(super) fn print_brief(&mut self, offset: u8) {
        for at in offset..offset.wrapping_add(BRIEF_LENGTH as u8) {
            match bytemuck::bytes_of(&self.brief)[usize::from(at) % size_of::<Brief>()] {
                0 => break,
                character => self.put(character),
            }
        }
    }

    /// Writes a number in decimal, padded with spaces on the left to `width`.
    pub fn print_number(&mut self, mut number: u32, width: u8) {
        let mut digits = [b' '; 10];
        let mut count: u8 = 0;
        while count == 0 || number != 0 {
            digits[usize::from(count)] = b'0' + (number % 10) as u8;
            number /= 10;
            count += 1;
        }
        for index in (0..count.max(width)).rev() {
            self.put(digits[usize::from(index)]);
        }
    }

    pub fn print_saying(&mut self, world: &World, message: Message, subject: Name, number: u8) {
        self.line.expand(world, message, subject, number);
        self.print_line();
    }

    /// Prints packed text that is not one of the tables' messages.
    pub(super) fn print_packed(&mut self, world: &World, text: &[u8]) {
        self.line.fill(world, text, Name::NONE, 0);
        self.print_line();
    }

    /// Prints what `World::look_at` has to say, with `separator` before each message.
    pub(super) fn print_look(&mut self, world: &mut World, id: ActorId, kind: Kind, separator: u8) {
        let (said, unread) = (world.report.said, core::mem::take(&mut world.report.unread));
        world.look_at(id, kind);
        while let Some(count) = world.report.next_unread() {
            self.put(separator);
            self.line.expand_said(world, count);
            self.print_line();
        }
        world.report.unsay_since(said);
        world.report.unread = unread;
    }

    fn print_line(&mut self) {
        let mut at = 0;
        while let Some(rest) = self.put_to_line_end(at) {
            self.put(NEW_LINE);
            at = rest;
        }
    }

    /// Writes the expanded text from `at` on. After a new line it stops, and returns where it is.
    #[hot]
    pub(super) fn put_to_line_end(&mut self, mut at: u8) -> Option<u8> {
        let mut column = self.cursor.column;
        let page = self.machine.text_page();
        let row = &mut page[usize::from(self.cursor.start)..][..usize::from(COLUMNS)];
        let mut character = 0;
        let characters = self.line.characters();
        while let Some(&next) = characters.get(usize::from(at)) {
            (character, at) = (next, at + 1);
            if character == NEW_LINE {
                break;
            } else if column < COLUMNS {
                row[usize::from(column)] = normal(character);
                column += 1;
            }
        }
        self.cursor.column = column;
        (character == NEW_LINE).then_some(at)
    }

    pub fn print_message(&mut self, world: &World, message: Message) {
        self.print_count(world, message, 0);
    }

    pub(super) fn print_count(&mut self, world: &World, message: Message, number: u8) {
        self.print_saying(world, message, Name::NONE, number);
    }

    pub fn print_name(&mut self, world: &World, name: Name) {
        self.print_saying(world, Message::NAME, name, 0);
    }

    pub fn play_sound(&mut self, tables: &Tables, sound: Sound) {
        if !self.muted {
            self.play_notes(tables.string(List::Sounds, sound.0));
        }
    }

    /// Plays pairs of period and length, until a key is pressed. The key is left to be read.
    pub fn play_notes(&mut self, notes: &[u8]) {
        for &[period, length] in notes.as_chunks().0 {
            if self.muted || self.machine.key_waiting() {
                return;
            }
            self.machine.tone(period, length);
        }
    }
}
