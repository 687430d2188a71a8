//! The course of a sitting, from the title to quitting, as a chain of stages.
//!
//! A stage that meets trouble with the disk can be done again from its start. If the player gives
//! up instead, the chain goes on from `retreat`, which is play whenever a level is in memory.
//! Each file here is the code of one overlay, except `play.rs`, which is always in memory.

mod enter;
mod generate;
mod library;
mod map;
mod menu;
mod pages;
mod play;
mod poster;
mod puzzles;
mod records;
mod stage;
pub mod start;
mod states;

use crate::World;
use crate::machine::{Drive, Machine};
use crate::puzzle::CODE_SPACE;
use crate::store::data::{Locator, Resource};
use crate::store::{Outcome, Store, Trouble};
use crate::text::Message;
use crate::ui::Ui;
use crate::ui::notices::{self, Answer};
pub use enter::TILE_SPACE;
pub use generate::ATLAS_SPACE;
pub use poster::POSTER_SPACE;
use stage::Stage;

pub struct Session {
    stage: Stage,
    retreat: Stage,
    /// What to do again after `Stage::Repair` or `Stage::OfferDisk`.
    interrupted: Stage,
    /// The overlay in memory, or [`Stage::RESIDENT`].
    overlay: u8,
    /// Whether the tables and the tiles have been loaded.
    has_dungeon: bool,
    /// The key pressed at the title.
    choice: u8,
    /// Of the level that was last entered.
    theme: Locator,
    tune: u8,
    farewell: Message,
    /// Whether the last puzzle was solved, until the rules have been told.
    solved: bool,
    /// Before a puzzle from the picker, the score to beat. After it, a better one.
    moves: u16,
}

impl Session {
    pub const EMPTY: Self = Self {
        stage: Stage::Title,
        retreat: Stage::Title,
        interrupted: Stage::Title,
        overlay: 0,
        has_dungeon: false,
        choice: 0,
        theme: Locator::NONE,
        tune: 0,
        farewell: Message(0),
        solved: false,
        moves: 0,
    };

    /// Chooses the first stage, at the start and after every Ctrl-Reset.
    pub fn restart<D: Drive>(&mut self, store: &mut Store<D>) {
        self.overlay = Stage::RESIDENT;
        store.forget_last_save();
        self.stage = match self.retreat {
            Stage::Play | Stage::CheckLevel => {
                self.retreat = Stage::CheckLevel;
                Stage::CheckLevel
            }
            Stage::Mourn | Stage::Ending | Stage::Victory => Stage::EndRun,
            _ => Stage::Title,
        };
    }

    /// Does one stage, or asks what to do about its failure.
    pub fn advance<M: Machine, D: Drive>(
        &mut self,
        world: &mut World,
        ui: &mut Ui<M>,
        store: &mut Store<D>,
    ) {
        let trouble = match self.do_stage(world, ui, store) {
            Ok(next) => return self.stage = next,
            Err(trouble) => trouble,
        };
        self.overlay = Stage::RESIDENT;
        store.forget_last_save();
        let remedy = match trouble {
            Trouble::NeedsRepair => Stage::Repair,
            Trouble::OtherSave => Stage::OfferDisk,
            _ => {
                if notices::show_trouble(&mut ui.console, trouble) == Answer::GoBack {
                    self.stage = self.retreat;
                }
                return notices::show_wait(&mut ui.console);
            }
        };
        if self.stage != Stage::Repair {
            self.interrupted = self.stage;
        }
        self.stage = remedy;
    }

    fn do_stage<M: Machine, D: Drive>(
        &mut self,
        world: &mut World,
        ui: &mut Ui<M>,
        store: &mut Store<D>,
    ) -> Outcome<Stage> {
        const POSTER: u8 = Resource::PosterOverlay as u8;
        const PUZZLE: u8 = Resource::PuzzleOverlay as u8;
        const GENERATE: u8 = Resource::GenerateOverlay as u8;
        const STATES: u8 = Resource::StatesOverlay as u8;
        const ENTER: u8 = Resource::EnterOverlay as u8;
        const LIBRARY: u8 = Resource::LibraryOverlay as u8;
        const MENU: u8 = Resource::MenuOverlay as u8;
        const RECORDS: u8 = Resource::RecordsOverlay as u8;
        const MAP: u8 = Resource::MapOverlay as u8;

        let overlay = self.stage.overlay();
        let loaded = core::mem::replace(&mut self.overlay, overlay);
        if overlay == Stage::RESIDENT {
            return Ok(self.resident(world, ui, store));
        }
        let console = &mut ui.console;
        let page = console.machine.hires_page();
        if overlay != loaded || overlay <= PUZZLE {
            store.load_overlay(overlay, page)?;
        }
        if overlay <= PUZZLE {
            // These two draw on the hi-res page, so they move over the level.
            let level = bytemuck::bytes_of_mut(&mut world.level);
            level[..CODE_SPACE].copy_from_slice(&page[..CODE_SPACE]);
        }
        match overlay {
            POSTER => self.poster_overlay(world, console, store),
            PUZZLE => self.puzzle_overlay(world, console, store),
            GENERATE => self.generate_overlay(world, console.machine.hires_page(), store),
            STATES => self.states_overlay(world, &mut console.machine, store),
            ENTER => self.enter_overlay(world, console, store),
            LIBRARY => self.library_overlay(world, &mut console.machine, store),
            MENU => self.menu_overlay(world, console, store),
            MAP => Ok(Self::map_overlay(world, console)),
            RECORDS => self.records_overlay(world, &mut console.machine, store),
            _ => self.pages_overlay(world, console, store),
        }
    }
}
