//! Running disks on the emulator, for `a2rogue run` and `a2rogue play`.

mod memory;
mod play;
mod profile;
mod script;
mod session;
mod trace;

pub use memory::Memory;
pub use play::{KeySource, Recorder, Watch, play};
pub use profile::{engine_symbols, profile_report};
pub use rogue_6502_player::Keys;
pub use script::Script;
pub use session::{Session, Setup};
pub use trace::{Trace, glossary_of};

/// The keys that start a new game, with the seed that is offered.
pub const NEW_GAME: &str = "N\n";
