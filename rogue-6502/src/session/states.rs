//! Saving the level, and reading another.

use super::library::before_entering;
use super::{Session, Stage};
use crate::World;
use crate::machine::{Drive, Machine};
use crate::rules::Request;
use crate::store::data::{Contents, Locator, Resource};
use crate::store::scratch::Scratch;
use crate::store::{Occasion, Outcome, Seams, Store};
use crate::text::Message;

impl Session {
    #[inline(never)]
    #[cfg_attr(feature = "apple2", unsafe(link_section = ".overlay.states"))]
    pub(super) fn states_overlay<M: Machine, D: Drive>(
        &mut self,
        world: &mut World,
        machine: &mut M,
        store: &mut Store<D>,
    ) -> Outcome<Stage> {
        let stage = self.stage;
        let scratch = Scratch::of(machine.hires_page());
        let travels = matches!(stage, Stage::Leave | Stage::Arrive);
        store.want_level(if travels {
            world.request_number
        } else {
            world.hero.level()
        });

        let mut seams = Seams::NONE;
        if matches!(stage, Stage::Save | Stage::Leave) {
            let occasion = match world.request {
                _ if travels => Occasion::Stairs,
                Request::Quit => Occasion::Quit,
                _ => Occasion::Pause,
            };
            if travels {
                world.gather_followers();
            }
            seams = store.save(scratch, &mut world.level, &world.hero, occasion)?;
            if !travels {
                return Ok(self.after_saving(world, machine, store.contents()));
            }
            self.stage = Stage::Arrive;
        } else {
            if !travels {
                self.retreat = Stage::Title;
            }
            store.open(&mut scratch.records)?;
        }

        if travels {
            // STATES says that the hero is arriving, and is not written again for that.
            self.retreat = Stage::Resume;
            if !scratch.records.head.is_visited(world.request_number) {
                return Ok(Stage::Generate);
            }
        }
        store.read_level(scratch, &mut world.level, seams)?;
        Ok(before_entering(store.contents(), travels))
    }

    fn after_saving(
        &mut self,
        world: &mut World,
        machine: &mut impl Machine,
        contents: &Contents,
    ) -> Stage {
        match world.request {
            Request::Quit => machine.quit(),
            Request::Puzzle => {
                self.retreat = Stage::Resume;
                // A floppy that was too full for the puzzles gives their rewards at once.
                self.solved = contents.locator(Resource::PuzzleOverlay) == Locator::NONE;
                if self.solved {
                    Stage::Resume
                } else {
                    Stage::Puzzle
                }
            }
            _ => {
                world.say(Message::SAVED);
                Stage::Play
            }
        }
    }
}
