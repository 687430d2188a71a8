//! Builds a bootable disk image from a compiled dungeon.

mod compress;
mod data;
mod dense;
mod fitting;
mod placement;
mod program;
mod resources;
mod rotation;
mod runs;
mod volume;

pub use volume::{BuildOptions, Built, Engine, build, build_with};
