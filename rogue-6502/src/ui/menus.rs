//! The help, and the page that begins a run.

use super::Console;
use super::keys::{DELETE, ESCAPE, LEFT, RETURN};
use super::wording::{Closing, Opening, Wording, choice};
use crate::hero::Hero;
use crate::level::Level;
use crate::script::Var;
use crate::store::head::Score;
use crate::{Machine, World};

pub const KIT_LIMIT: usize = 4;
/// What is left of a row after a kit's key and box.
pub const KIT_WIDTH: usize = 34;
pub const FIRST_KIT_KEY: u8 = b'W';

/// Shows the commands and the run's seed, until a key is pressed.
pub fn show_help<M: Machine>(console: &mut Console<M>, world: &World, words: &mut Wording) {
    console.open_page();
    words.score = Score::of(&world.hero);
    if words.print(console, world, Closing::Help as u8) {
        console.key();
    }
}

/// Asks for a seed, a kit and challenges, for a hero that is otherwise empty. Says whether the player went ahead.
///
/// `while_waiting` is lent the level, and must return when a key is pressed.
pub fn ask_new_run<M: Machine>(
    console: &mut Console<M>,
    world: &mut World,
    words: &mut Wording,
    mut seed: u32,
    mut while_waiting: impl FnMut(&mut M, &mut Level),
) -> bool {
    world.hero = Hero::EMPTY;
    console.open_page();
    let mut typed = false;
    loop {
        words.score.seed = seed.to_le_bytes();
        console.locate(0, 0);
        if !words.print(console, world, Opening::NewGame as u8) {
            break;
        }
        while_waiting(&mut console.machine, &mut world.level);
        match console.key() {
            RETURN => break,
            ESCAPE => return false,
            LEFT | DELETE => (seed, typed) = (seed / 10, true),
            key @ b'0'..=b'9' => {
                seed = append_digit(if typed { seed } else { 0 }, key - b'0');
                typed = true;
            }
            key => choose(&mut world.hero, words, key),
        }
    }
    world.hero.seed = seed.to_le_bytes();
    true
}

/// Does nothing unless `key` is that of a kit or a challenge on offer.
fn choose(hero: &mut Hero, words: &mut Wording, key: u8) {
    let index = key.wrapping_sub(b'A');
    match words.phrases[usize::from(index)] {
        _ if !key.is_ascii_uppercase() => {}
        choice::NOTHING => {}
        kit @ choice::KIT.. => {
            words.score.kit = kit - choice::KIT;
            hero[Var::KIT] = words.score.kit;
        }
        quarters => {
            let (chosen, beyond_one) = (
                &mut hero.vars[Var::CHALLENGES][usize::from(index)],
                quarters - 1,
            );
            *chosen ^= 1;
            hero.hardship = match *chosen {
                0 => hero.hardship.wrapping_sub(beyond_one),
                _ => hero.hardship.wrapping_add(beyond_one),
            };
            words.score.challenges ^= 1 << index;
        }
    }
}

/// The number with `digit` after it, or unchanged if that is too large for a seed.
fn append_digit(number: u32, digit: u8) -> u32 {
    if number > u32::MAX / 10 {
        return number;
    }
    (number * 10).checked_add(digit.into()).unwrap_or(number)
}
