//! The stages of a session. `docs/design.md` shows how they follow each other.

use crate::store::data::Resource;

const OVERLAY_SHIFT: u8 = 4;

/// The number of an overlay's first stage.
const fn first_in(overlay: Resource) -> u8 {
    (overlay as u8) << OVERLAY_SHIFT
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Stage {
    Title = first_in(Resource::PosterOverlay),
    Victory,

    /// Plays puzzle `World::request_number`.
    Puzzle = first_in(Resource::PuzzleOverlay),

    /// Makes the wanted level.
    Generate = first_in(Resource::GenerateOverlay),

    Save = first_in(Resource::StatesOverlay),
    /// Saves the level, with the hero on the way to `World::request_number`, then arrives.
    Leave,
    /// Reads that level, unless it is new.
    Arrive,
    /// Reads the hero's own level.
    Resume,

    /// Loads the theme of the level in memory, and brings the hero in.
    Enter = first_in(Resource::EnterOverlay),
    /// The same, for a hero who is there already.
    Reenter,
    /// Sees whether Ctrl-Reset came in the middle of a move.
    CheckLevel,

    /// These load what the level in memory needs from the library, before `Enter` and `Reenter`.
    Load = first_in(Resource::LibraryOverlay),
    Reload,

    /// Acts on the key pressed at the title.
    Choose = first_in(Resource::MenuOverlay),

    /// Ends the run on the disk, then retreats.
    EndRun = first_in(Resource::RecordsOverlay),
    /// Keeps `Session::moves` as the best for puzzle `World::request_number`, then retreats.
    RecordMoves,
    /// Completes a save that was cut short, or clears the last run away.
    Repair,
    /// These read the head for `Scores`, `Outcome` and `Picker`.
    ReadScores,
    ReadOutcome,
    ReadMoves,

    Help = first_in(Resource::PagesOverlay),
    Log,
    Sheet,
    Scores,
    /// The text of a victory, and then the page that asks for a name.
    Ending,
    /// An account of the run, and the scores.
    Outcome,
    /// The menu of a pack that has only puzzles.
    Picker,
    /// Says that the disk has another save of this run.
    OfferDisk,

    DrawMap = first_in(Resource::MapOverlay),

    Play = Self::RESIDENT << OVERLAY_SHIFT,
    /// Acts on `World::request`.
    Serve,
    /// Lets the player see how they died.
    Mourn,
    ShowMap,
}

impl Stage {
    /// In place of an overlay, for a stage that needs none.
    pub const RESIDENT: u8 = 15;

    /// The [`Resource`] number of the overlay that does this stage.
    pub fn overlay(self) -> u8 {
        self as u8 >> OVERLAY_SHIFT
    }
}
