//! Builds, checks, plays and inspects Rogue 6502 disks.
//!
//! ```
//! use a2rogue::Container;
//! use a2rogue::pack::Pack;
//!
//! let pack = Pack::extending_default("kind rat\n  health 50\n");
//! let image = pack.check()?.with_seed(1).image(Container::Dsk)?;
//! assert_eq!(image.to_bytes().len(), 143_360);
//! # Ok::<(), anyhow::Error>(())
//! ```
//!
//! # Stability
//!
//! What these pages show keeps working in later releases: [`pack`], and the two types that it
//! takes from `apple2-disk`. The wording of problems and the rows of [`pack::Usage`] may change.
//!
//! The rest is hidden. It is public only because the `a2rogue` command and the project's tests are
//! crates of their own, and any release may change it. To run, inspect or edit a disk from another
//! program, call the command, whose options, exit codes and JSON are stable.

mod library;
pub mod pack;
mod strings;
mod text;

#[doc(hidden)]
pub mod code;
#[doc(hidden)]
pub mod dungeon;
#[doc(hidden)]
pub mod emulator;
#[doc(hidden)]
pub mod glossary;
#[doc(hidden)]
pub mod hires;
#[doc(hidden)]
pub mod image;
#[doc(hidden)]
pub mod import;
#[doc(hidden)]
pub mod inspect;
#[doc(hidden)]
pub mod install;
#[doc(hidden)]
pub mod katomic;
#[doc(hidden)]
pub mod levels;
#[doc(hidden)]
pub mod output;
#[doc(hidden)]
pub mod picture;
#[doc(hidden)]
pub mod save;
#[doc(hidden)]
pub mod terminal;

#[doc(no_inline)]
pub use apple2_disk::{Container, Image};
