//! What lies between having a level in memory and playing on it.

use core::ops::Range;

use super::{Session, Stage};
use crate::World;
use crate::machine::{Drive, HiresPage, Machine, TILE_SIZE};
use crate::rules::Request;
use crate::store::data::{LevelEntry, Locator};
use crate::store::library::PART_SIZE;
use crate::store::{Outcome, Store, check};
use crate::text::{Message, Sound};
use crate::ui::{Console, notices};

/// Where tiles and parts of the library wait in the hi-res page. The overlay has what comes before.
pub const TILE_SPACE: usize = size_of::<HiresPage>() - PART_SIZE;

impl Session {
    #[inline(never)]
    #[cfg_attr(feature = "apple2", unsafe(link_section = ".overlay.enter"))]
    pub(super) fn enter_overlay<M: Machine, D: Drive>(
        &mut self,
        world: &mut World,
        console: &mut Console<M>,
        store: &mut Store<D>,
    ) -> Outcome<Stage> {
        if self.stage == Stage::CheckLevel {
            // Reset can come between a change and the note of it.
            world.level.changed_rows.fill(1);
            let is_playable = check::level(&world.level, &world.tables).is_ok();
            self.retreat = if is_playable {
                Stage::Play
            } else {
                Stage::Title
            };
            return Ok(self.retreat);
        }
        if let Err(trouble) = store.check_level(&world.level, &world.tables) {
            // To try again is to read the level again.
            self.stage = if self.stage == Stage::Enter {
                Stage::Arrive
            } else {
                Stage::Resume
            };
            return Err(trouble);
        }
        self.load_theme(&mut console.machine, store)?;
        world.show_guises();
        let entry = store.entry();
        if self.stage == Stage::Enter {
            self.arrive(world, console, entry, store.wanted_level());
        } else {
            world.resume(&mut console.machine);
        }
        world.release_followers();
        (self.tune, self.farewell) = (entry.tune, Message(entry.leaving));
        self.retreat = Stage::Play;
        if !core::mem::take(&mut self.solved) {
            return Ok(Stage::Play);
        }
        world.request = Request::None;
        world.puzzle_solved();
        world.follow_guide(&mut console.machine);
        Ok(Stage::Serve)
    }

    /// Loads the level's own tiles, unless the last had the same.
    fn load_theme<D: Drive>(
        &mut self,
        machine: &mut impl Machine,
        store: &mut Store<D>,
    ) -> Outcome {
        let theme = store.entry().theme;
        if theme != self.theme {
            self.theme = Locator::NONE;
            load_tiles(theme, machine, store)?;
            self.theme = theme;
        }
        Ok(())
    }

    fn arrive<M: Machine>(
        &self,
        world: &mut World,
        console: &mut Console<M>,
        entry: &LevelEntry,
        number: u8,
    ) {
        // A new run has no level to go back to, and its hero came by no stairs.
        if self.retreat == Stage::Resume {
            world.enter_from(world.hero.level());
        }
        world.arrive(number, &mut console.machine);
        let (farewell, greeting) = (self.farewell, Message(entry.entering));
        for message in [farewell, greeting] {
            if message.0 != 0 {
                world.say(message);
            }
        }
        if self.tune != entry.tune {
            world.report.sound = Sound(entry.tune);
        }
        if farewell.0 != 0 && greeting.0 != 0 {
            notices::show_parting(console, world, farewell, greeting);
        }
    }
}

fn load_tiles<D: Drive>(
    locator: Locator,
    machine: &mut impl Machine,
    store: &mut Store<D>,
) -> Outcome {
    let space = tile_space(machine);
    space[0] = 0;
    store.load(locator, space)?;
    let count = space[0];
    set_tiles(machine, 1, 1..count + 1);
    Ok(())
}

pub(super) fn tile_space(machine: &mut impl Machine) -> &mut [u8; PART_SIZE] {
    machine.hires_page().last_chunk_mut().unwrap()
}

/// Gives `tiles` the pictures that start `at` that offset in the tile space.
pub(super) fn set_tiles(machine: &mut impl Machine, mut at: usize, tiles: Range<u8>) {
    for number in tiles {
        let picture = *tile_space(machine)[at..].first_chunk().unwrap();
        machine.set_tile(number, &picture);
        at += TILE_SIZE;
    }
}
