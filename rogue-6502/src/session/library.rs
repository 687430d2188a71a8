//! Loading what a level needs from the library. A dungeon that has none leaves this off its disk.

use super::enter::{set_tiles, tile_space};
use super::{Session, Stage};
use crate::World;
use crate::machine::{Drive, Machine, TILE_SIZE};
use crate::store::data::{Contents, LibraryPart, Locator};
use crate::store::library::{Loader, MAX_PARTS};
use crate::store::{Outcome, Store};

/// The stage that follows once a level is in memory.
pub(super) fn before_entering(contents: &Contents, is_arriving: bool) -> Stage {
    match (contents.library[0].locator != Locator::NONE, is_arriving) {
        (true, true) => Stage::Load,
        (true, false) => Stage::Reload,
        (false, true) => Stage::Enter,
        (false, false) => Stage::Reenter,
    }
}

impl Session {
    #[inline(never)]
    #[cfg_attr(feature = "apple2", unsafe(link_section = ".overlay.library"))]
    pub(super) fn library_overlay<D: Drive>(
        &self,
        world: &mut World,
        machine: &mut impl Machine,
        store: &mut Store<D>,
    ) -> Outcome<Stage> {
        let mut loader = Loader::EMPTY;
        for number in 0..MAX_PARTS as u8 {
            let LibraryPart { locator, copies } = store.contents().library[usize::from(number)];
            if locator == Locator::NONE || number != 0 && !loader.wants_part(number) {
                continue;
            }
            store.load_kept(locator, copies, tile_space(machine))?;
            if number == 0 {
                loader.plan(tile_space(machine), world, store.wanted_level());
                continue;
            }
            let mut at = 0;
            while let Some(card) = loader.take_wanted(tile_space(machine), &mut at) {
                if let Some(tiles) = loader.install(&card, &mut world.tables) {
                    set_tiles(machine, at - tiles.len() * TILE_SIZE, tiles);
                }
            }
        }
        Ok(if self.stage == Stage::Load {
            Stage::Enter
        } else {
            Stage::Reenter
        })
    }
}
