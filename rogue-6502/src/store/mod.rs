//! The game's four files, and how they are read and safely written. See `docs/saves.md`.
//!
//! Only loading from ROGUE.DATA stays in memory. The rest is called from overlays, and works in
//! the [`scratch`] space beside them.

pub mod check;
pub mod checksum;
pub mod data;
mod device;
mod find;
pub mod format_1;
pub mod head;
mod journal;
mod levels;
pub mod library;
mod load;
mod open;
pub mod packing;
pub mod plan;
mod prefetch;
mod run;
pub mod scratch;
pub mod states;

pub use find::{Fault, FileProblem};
pub use journal::JOURNAL_BLOCKS;
pub use levels::{Occasion, Seams};

use crate::actor::ActorId;
use crate::conf;
use crate::machine::{BLOCK_SIZE, Block, Drive};
use crate::rng::form;
use checksum::Checksum;
use data::{Contents, LevelEntry};
use device::Device;
use states::Layout;

pub const PROGRAM_NAME: &str = "ROGUE.SYSTEM";
pub const DATA_NAME: &str = "ROGUE.DATA";
pub const CONF_NAME: &str = "LEVELS.CONF";
pub const STATES_NAME: &str = "STATES";
pub const JOURNAL_NAME: &str = "ROGUE.JOURNAL";

/// With more, STATES would need a second index block.
pub const MAX_LEVELS: usize = 24;
pub const MAX_PUZZLES: usize = 100;
const NO_LEVEL: u8 = u8::MAX;
/// Block 255 with its bits flipped. A new store must be all zeros.
const NO_BLOCK: u8 = 0;
const MAX_CONF_BLOCKS: usize = (1 + MAX_LEVELS * conf::RECORD_SIZE).div_ceil(BLOCK_SIZE);

/// Why something that needs the disk was not completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Trouble {
    Unusable = 1,
    Protected,
    WrongDisk,
    Damaged,
    /// The disk has this run, but not as the game last left it.
    OtherSave,
    /// [`Store::repair`] must come first.
    NeedsRepair,
}

pub type Outcome<T = ()> = Result<T, Trouble>;

/// Where the first `N` blocks of a file are on the volume.
struct BlockMap<const N: usize> {
    low: [u8; N],
    high: [u8; N],
}

impl<const N: usize> BlockMap<N> {
    const EMPTY: Self = Self {
        low: [0; N],
        high: [0; N],
    };

    /// `N` is a power of two, so that the bound costs one mask.
    fn get(&self, index: u8) -> u16 {
        let index = usize::from(index) % N;
        u16::from_le_bytes([self.low[index], self.high[index]])
    }

    fn fill_from(&mut self, index: &Block) {
        self.low.copy_from_slice(&index[..N]);
        self.high.copy_from_slice(&index[256..][..N]);
    }
}

/// Entry `index` of a ProDOS index block.
fn pointer(block: &Block, index: u8) -> u16 {
    let index = usize::from(index);
    u16::from_le_bytes([block[index], block[index + 256]])
}

/// The seals that the head may have on the game's own disk.
struct Seals {
    /// As it was last read, or last known to have been written.
    known: Checksum,
    /// Of the heads that the game has since begun to write, to the journal and to STATES.
    committed: Checksum,
    attempted: Checksum,
}

/// The drive, and what the game knows about its disk.
///
/// The arrays come first, so that the compiler can move the rest to zero page.
#[repr(C)]
pub struct Store<D> {
    data: BlockMap<{ data::MAX_BLOCKS }>,
    conf: BlockMap<{ MAX_CONF_BLOCKS.next_power_of_two() }>,
    journal: BlockMap<{ JOURNAL_BLOCKS.next_power_of_two() }>,
    program: BlockMap<{ data::EXPANDER_BLOCKS }>,
    files: find::Files,
    /// The levels that this run has written, which need no second look when they are read.
    trusted: [bool; MAX_LEVELS],
    /// Blocks pass through here. While STATES is open, it holds the index of that file.
    buffer: Block,
    contents: Contents,
    /// What ROGUE.DATA says about the wanted level.
    forms: [LevelEntry; 2],
    /// The block of ROGUE.DATA that the buffer may still hold, with its bits flipped, or [`NO_BLOCK`].
    buffered: u8,
    /// How many steps of [`Store::prefetch`] have been done.
    prefetched: u8,
    /// Whether all four files have been checked, on a disk of this build.
    is_ready: bool,
    head_block: u16,
    /// The block of ROGUE.DATA that lies beside the head, and the salt that this build gives it.
    stamped_block: u16,
    stamped_salt: [u8; 2],
    /// Of the index block of STATES, which must be unchanged before any of its blocks is written.
    index_sum: Checksum,
    seals: Seals,
    /// The level that the hero is on or is going to.
    wanted_level: u8,
    /// What tells the run in memory from others.
    seed: [u8; 4],
    /// STATES holds a run, or something else, that the player has agreed to replace.
    must_clear: bool,
    /// What STATES has as the ID under the hero. If that is not known, the hero's own.
    saved_under: ActorId,
    /// The level that the kernel has copies of, as it is in STATES. Beginning a run sets it.
    kept_level: u8,
    /// Whether the level in memory has been read, and is not one of those.
    is_unchecked: bool,
    device: Device<D>,
}

impl<D: Drive> Store<D> {
    /// For [`Game::PARTS`](crate::Game::PARTS).
    pub(crate) const PARTS: [[usize; 2]; 3] = [
        [core::mem::offset_of!(Self, buffer), size_of::<Block>()],
        [core::mem::offset_of!(Self, contents), size_of::<Contents>()],
        [
            core::mem::offset_of!(Self, forms),
            size_of::<[LevelEntry; 2]>(),
        ],
    ];

    pub const fn new(drive: D) -> Self {
        Self {
            buffer: [0; BLOCK_SIZE],
            data: BlockMap::EMPTY,
            conf: BlockMap::EMPTY,
            journal: BlockMap::EMPTY,
            program: BlockMap::EMPTY,
            files: [find::File::NONE; _],
            contents: bytemuck::zeroed(),
            buffered: NO_BLOCK,
            prefetched: 0,
            is_ready: false,
            head_block: 0,
            stamped_block: 0,
            stamped_salt: [0; 2],
            index_sum: Checksum::UNSET,
            seals: Seals {
                known: Checksum::UNSET,
                committed: Checksum::UNSET,
                attempted: Checksum::UNSET,
            },
            wanted_level: 0,
            forms: bytemuck::zeroed(),
            seed: [0; 4],
            must_clear: false,
            saved_under: ActorId::HERO,
            trusted: [false; _],
            kept_level: 0,
            is_unchecked: false,
            device: Device::new(drive),
        }
    }

    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    #[cfg(feature = "host")]
    pub fn drive(&self) -> &D {
        &self.device.drive
    }

    /// Lends the drive and the buffer. Nothing in the buffer outlasts the store's next use.
    pub fn lend(&mut self) -> (&mut D, &mut Block) {
        self.buffered = NO_BLOCK;
        (&mut self.device.drive, &mut self.buffer)
    }

    /// Names the level that the next save makes current, or that is to be read or generated.
    pub fn want_level(&mut self, number: u8) {
        self.wanted_level = number;
    }

    pub fn wanted_level(&self) -> u8 {
        self.wanted_level
    }

    /// About the wanted level, once STATES has been opened for it.
    pub fn entry(&self) -> &LevelEntry {
        &self.forms[usize::from(self.form())]
    }

    #[inline(never)]
    fn form(&self) -> u8 {
        form(&self.seed, self.wanted_level)
    }

    /// After an interruption, a save may or may not have reached the disk.
    pub fn forget_last_save(&mut self) {
        self.saved_under = ActorId::HERO;
    }

    fn layout(&self) -> Layout {
        Layout(self.contents.level_count)
    }

    fn read_to_buffer(&mut self, number: u16) -> Outcome {
        self.device.read(number, &mut self.buffer)
    }
}
