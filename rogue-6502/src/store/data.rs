//! ROGUE.DATA: a directory, then compressed resources. Every block is sealed.

use bytemuck::{Pod, Zeroable};

use super::checksum::{Checksum, SEAL};
use super::head::Identity;
use super::library::MAX_PARTS;
use super::scratch::Records;
use super::{MAX_LEVELS, MAX_PUZZLES};
use crate::machine::{BLOCK_SIZE, Block};

pub const SIGNATURE: [u8; 4] = *b"RDA2";
/// So that 16 bits can name any byte.
pub const MAX_BLOCKS: usize = 128;

/// How many half blocks the lines about kinds can take.
pub const ABOUT_PAGES: usize = 32;

/// On a full floppy, this many blocks at the start of ROGUE.SYSTEM expand its code and the overlays'.
pub const EXPANDER_BLOCKS: usize = 4;
/// Where they are loaded in the hi-res page.
pub const EXPANDER_OFFSET: usize = Records::START - EXPANDER_BLOCKS * BLOCK_SIZE;

pub const OVERLAY_COUNT: usize = Resource::MapOverlay as usize + 1;

/// The offset of a resource in the file, little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Locator(pub [u8; 2]);

impl Locator {
    pub const NONE: Self = Self([0, 0]);

    pub fn block(self) -> u8 {
        self.0[1] / 2
    }

    pub fn offset(self) -> usize {
        usize::from(u16::from_le_bytes(self.0)) % BLOCK_SIZE
    }
}

/// The numbers of the kernel's copies that hold a resource once it has been unpacked.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Copies {
    pub first: u8,
    pub count: u8,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct LibraryPart {
    pub locator: Locator,
    pub copies: Copies,
}

/// What every dungeon has. Texts end with a zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Resource {
    /// The first two overlays run over the level, and the others in the hi-res page.
    PosterOverlay,
    PuzzleOverlay,
    StatesOverlay,
    GenerateOverlay,
    LibraryOverlay,
    EnterOverlay,
    MenuOverlay,
    RecordsOverlay,
    PagesOverlay,
    MapOverlay,
    Tables,
    /// A block that starts with [`LevelEntries`], uncompressed. By it the game knows its own disk.
    Levels,
    TitlePoster,
    TitlePicture,
    VictoryPoster,
    VictoryPicture,
    Ending,
    /// See `ui::wording`.
    BriefWording,
    MenuWording,
    PagesWording,
    /// `puzzle::Words`.
    PuzzleWording,
    /// A `puzzle::Catalogue`, in a pack that has only puzzles.
    Catalogue,
    /// A `generate::PickTables`, if the dungeon has any.
    PickTables,
    /// How many tiles, then their pictures, from tile 1 on.
    Tiles,
}

/// The part of the directory that stays in memory.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Contents {
    pub signature: [u8; 4],
    /// Salts the seals of the blocks, which tells one build's from another's.
    pub stamp: [u8; 2],
    pub identity: Identity,
    pub level_count: u8,
    pub start_level: u8,
    pub puzzle_count: u8,
    pub death_tune: u8,
    pub has_seed: u8,
    pub seed: [u8; 4],
    pub resources: [Locator; Resource::Tiles as usize + 1],
    pub overlay_copies: [Copies; OVERLAY_COUNT],
    /// For an overlay that needs the expander and lies in ROGUE.SYSTEM, where the expander has its
    /// script. For any other, 0.
    pub scripts: [u8; OVERLAY_COUNT],
    /// Of the expander's blocks, or [`Checksum::UNSET`] if no overlay needs them.
    pub expander_sum: Checksum,
    /// The parts of the [`library`](super::library). A dungeon that fits in memory has none.
    pub library: [LibraryPart; MAX_PARTS],
    /// The first of the kernel's copies of LEVELS.CONF. Only a machine with 128K has room for them.
    pub conf_copy: u8,
    /// The first of its copies of a level, one for each [`part`](super::states::part) of it.
    pub level_copy: u8,
    /// The kernel is asked to keep the blocks from this one on, as copies from `first_copy` on.
    pub first_kept: u8,
    pub first_copy: u8,
    /// The first of the blocks that describe kinds, and how many kinds each half of one has.
    /// They hold a line for each kind in turn, after its length.
    pub about_block: u8,
    pub about_counts: [u8; ABOUT_PAGES],
}

impl Contents {
    pub fn locator(&self, resource: Resource) -> Locator {
        self.resources[resource as usize]
    }
}

/// The two forms of each level. A level with only one has it twice.
pub type LevelEntries = [[LevelEntry; 2]; MAX_LEVELS];

const _: () = assert!(size_of::<LevelEntries>() <= SEAL);

pub fn level_entries(block: &Block) -> &LevelEntries {
    bytemuck::from_bytes(&block[..size_of::<LevelEntries>()])
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct LevelEntry {
    pub plan: Locator,
    pub atlas: Locator,
    /// As [`Resource::Tiles`].
    pub theme: Locator,
    /// Messages, or 0.
    pub entering: u8,
    pub leaving: u8,
    pub tune: u8,
}

/// A page that can be shown before the tables are loaded.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Poster {
    pub text: [u8; 200],
    pub note_bytes: u8,
    pub notes: [u8; u8::MAX as usize],
}

impl Poster {
    pub fn of(bytes: &[u8]) -> &Self {
        bytemuck::from_bytes(&bytes[..size_of::<Self>()])
    }
}

/// The start of block 0. Resources follow the last of the puzzles that there are.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Directory {
    pub contents: Contents,
    pub puzzles: [Locator; MAX_PUZZLES],
}

const _: () = assert!(size_of::<Directory>() <= SEAL);

impl Directory {
    pub fn of(block: &Block) -> &Self {
        bytemuck::from_bytes(&block[..size_of::<Self>()])
    }
}

/// The salt of block `index`.
pub fn salt(stamp: [u8; 2], index: u8) -> [u8; 2] {
    [stamp[0] ^ index, stamp[1]]
}
