//! `ROGUE.SYSTEM`: the game on an Apple II. `docs/machine.md` has the memory map.

#![no_std]
#![no_main]

mod apple2;
mod launch;

use apple2::{Apple2, Prodos};
use rogue_6502::store::data::EXPANDER_OFFSET;
use rogue_6502::store::scratch::{Records, Scratch};
use rogue_6502::{puzzle, session, ui};

type Game = rogue_6502::Game<Apple2, Prodos>;

const _: () = assert!(
    Game::LEVEL_OFFSET == 0
        && puzzle::CODE_SPACE >= 0x0F00
        && session::POSTER_SPACE >= 0x0300
        && ui::map::CODE_SPACE >= 0x0400
        && session::ATLAS_SPACE >= 0x1600
        && EXPANDER_OFFSET == 0x1400
        && Scratch::START >= 0x0FF0
        && session::TILE_SPACE >= 0x1000
        && Records::START >= 0x1C00,
    "link.cfg gives an overlay room that something else needs"
);

#[unsafe(link_section = ".seg.GAME")]
static mut GAME: Game = {
    // SAFETY: nothing else in the game takes the devices.
    let (machine, drive) = apple2::split(unsafe { apple2_hal::Apple2::steal() });
    Game::new(machine, drive)
};
#[used]
#[unsafe(link_section = ".parts.GAME")]
static PARTS: [[usize; 2]; 7] = Game::PARTS;
static mut STARTED: bool = false;

/// Entered from `start.s` with an empty stack, and again after every Ctrl-Reset.
#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let game = &raw mut GAME;
    // SAFETY: nothing else names these statics, and an earlier entry never resumes.
    unsafe {
        if !STARTED {
            start(&mut *game);
            STARTED = true;
        }
        (*game).run()
    }
}

/// Runs once, from the part of the file that lies in the hi-res page.
#[inline(never)]
#[unsafe(link_section = ".overlay.startup")]
fn start(game: &mut Game) {
    // SAFETY: finding the files shows only text.
    game.start(|drive, buffer| unsafe { launch::find_folder(&mut drive.0, buffer) });
}
