//! The short pages and questions that come between one stage of a session and the next.

use super::keys::{ESCAPE, RETURN};
use super::wording::{Brief, Opening, Wording};
use super::{Console, ROWS};
use crate::machine::Screen;
use crate::store::data::Poster;
use crate::store::head::Verdict;
use crate::store::{Fault, FileProblem, Trouble};
use crate::tables::Tables;
use crate::text::{Message, NEW_LINE, Sound};
use crate::{Machine, World};

const CONTROL_Q: u8 = 0x11;
const LAST_ROW: u8 = ROWS - 1;

const FILE_ADVICE: &[u8] = b"

NOTHING HAS BEEN WRITTEN. A2ROGUE BUILD
MAKES A FRESH DISK, AND WITH --STATES
CARRIES A SAVED GAME TO IT.

RETURN TRIES AGAIN. ESC QUITS.";

const OTHER_SAVE: &[u8] = b"THE DISK HAS ANOTHER SAVE OF THIS RUN.

C: CONTINUE FROM THE DISK, AND GIVE UP
   THE GAME THAT IS IN MEMORY";

/// What the player wants done about trouble with the disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    TryAgain,
    GoBack,
    /// From the save on the disk, where that is offered.
    Continue,
}

pub fn show_wait<M: Machine>(console: &mut Console<M>) {
    console.open_page();
    console.locate(11, 14);
    console.print_brief(Brief::WAIT);
}

pub fn pause<M: Machine>(console: &mut Console<M>) {
    console.locate(LAST_ROW, 0);
    console.print_brief(Brief::PAUSE);
    console.key();
}

pub fn show_trouble<M: Machine>(console: &mut Console<M>, trouble: Trouble) -> Answer {
    let text: &[u8] = match trouble {
        Trouble::Protected => b"DISK IS WRITE-PROTECTED",
        Trouble::WrongDisk => b"WRONG DISK IN THE DRIVE",
        Trouble::Damaged => b"THE SAVED GAME IS DAMAGED",
        _ => b"NO DISK, OR A BAD SECTOR",
    };
    ask_what_next(console, text)
}

pub fn offer_other_save<M: Machine>(console: &mut Console<M>) -> Answer {
    ask_what_next(console, OTHER_SAVE)
}

fn ask_what_next<M: Machine>(console: &mut Console<M>, text: &[u8]) -> Answer {
    console.open_page();
    console.print(text);
    console.print(b"\n\nRETURN: TRY AGAIN\nESC: GO BACK\nCTRL-Q: QUIT");
    match console.key() {
        ESCAPE => Answer::GoBack,
        b'C' => Answer::Continue,
        CONTROL_Q => console.machine.quit(),
        _ => Answer::TryAgain,
    }
}

/// Returns if the player wants to try again.
pub fn show_file_problem<M: Machine>(console: &mut Console<M>, problem: FileProblem) {
    console.open_page();
    console.print(problem.name());
    console.print(match problem.fault {
        Fault::Missing => b" IS MISSING.",
        Fault::Unreadable => b" CANNOT BE READ.",
        Fault::Short => b" IS TOO SHORT.",
        Fault::Sparse => b" IS SPARSE: IT HAS HOLES.",
        Fault::Damaged => b" IS DAMAGED.",
        Fault::Impossible => b" HAS AN IMPOSSIBLE LEVEL.",
        Fault::Mismatched => b" IS NOT THIS DUNGEON'S.",
    });
    console.print(FILE_ADVICE);
    if console.key() == ESCAPE {
        console.machine.quit();
    }
    show_wait(console);
}

pub fn warn_of_protection<M: Machine>(console: &mut Console<M>, world: &World, words: &Wording) {
    console.open_page();
    words.print(console, world, Opening::Protected as u8);
    pause(console);
}

pub fn describe_save<M: Machine>(
    console: &mut Console<M>,
    world: &World,
    words: &Wording,
    (verdict, has_run): (Verdict, bool),
) {
    let phrase = match verdict {
        Verdict::Sound if has_run => Opening::HasSave,
        Verdict::Sound => Opening::NoSave,
        Verdict::Older => Opening::OlderSave,
        Verdict::Newer => Opening::NewerSave,
        Verdict::Foreign => Opening::ForeignSave,
        _ => Opening::DamagedSave,
    };
    console.open_page();
    words.print(console, world, phrase as u8);
}

/// Return spares a save that the game cannot read, since something else may be able to.
pub fn ask_to_replace<M: Machine>(
    console: &mut Console<M>,
    world: &World,
    words: &Wording,
    is_sound: bool,
) -> bool {
    let phrase = match is_sound {
        true => Opening::Replace,
        false => Opening::ReplaceUnreadable,
    };
    words.print(console, world, phrase as u8);
    loop {
        match console.key() {
            b'Y' => return true,
            RETURN => return is_sound,
            b'N' | ESCAPE => return false,
            _ => {}
        }
    }
}

/// Shows a page of text, under the hi-res page if that has a picture.
pub fn show_poster<M: Machine>(console: &mut Console<M>, poster: &Poster, has_picture: bool) {
    console.open_page();
    console.print(&poster.text);
    if has_picture {
        console.machine.show(Screen::Mixed);
    }
}

/// Gives a farewell and a greeting a page, and waits if the two rows of messages cannot hold both.
pub fn show_parting<M: Machine>(
    console: &mut Console<M>,
    world: &World,
    farewell: Message,
    greeting: Message,
) {
    console.open_page();
    console.print_message(world, farewell);
    console.put(NEW_LINE);
    console.print_message(world, greeting);
    if console.row() > 1 {
        console.locate(console.row().wrapping_add(2), 0);
        console.print_brief(Brief::PAUSE);
        console.key();
    }
}

pub fn say_dead<M: Machine>(console: &mut Console<M>) {
    console.clear_rows(LAST_ROW, ROWS);
    console.print_brief(Brief::DEAD);
}

pub fn mourn<M: Machine>(console: &mut Console<M>, tables: &Tables, tune: Sound) {
    say_dead(console);
    console.put(b' ');
    console.print_brief(Brief::DISMISS);
    console.play_sound(tables, tune);
    // The keys of a fight may still be coming.
    while console.key() != ESCAPE && !tables.is_format_1() {}
}
