//! What the game needs from a computer.

pub use apple2_hal::disk::{BLOCK_SIZE, Block};
pub use apple2_hal::memory::{HiresPage, TextPage, hires_line_offset, text_row_offset};

use crate::geometry::Cell;

/// Bytes in a 14x16 tile: two for each row, top row first.
pub const TILE_SIZE: usize = 32;
/// Tiles in memory at once. Tile 0 is blank.
pub const TILE_COUNT: usize = 128;
/// Never a picture, so that it can stand for none.
pub const NO_TILE: u8 = TILE_COUNT as u8 - 1;
/// Set in a tile number to draw only its even rows, as remembered cells are.
pub const DIM: u8 = 0x80;

/// In a row of tiles, a cell that is to be left as it is.
pub const SKIPPED: u8 = NO_TILE | DIM;

pub const VIEW_COLUMNS: u8 = 20;
pub const VIEW_ROWS: u8 = 10;
/// A tile that is black but for these lines is a speck. Most floors are, and they are quick to draw.
pub const MIDDLE_LINES: [u8; 2] = [7, 8];

pub type Tile = [u8; TILE_SIZE];
pub type Tiles = [u8; TILE_SIZE * TILE_COUNT];

/// What the monitor shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    Text,
    /// 280x160 of hi-res above text rows 20 to 23.
    Mixed,
}

/// A ProDOS error code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DiskError(pub core::num::NonZeroU8);

impl DiskError {
    pub const NO_SUCH_CALL: Self = Self(core::num::NonZeroU8::MIN);
    pub const IO: Self = Self(core::num::NonZeroU8::new(0x27).unwrap());
    pub const PROTECTED: Self = Self(core::num::NonZeroU8::new(0x2B).unwrap());
    /// The drive fell silent before the transfer was complete, and may have another disk now.
    pub const SWITCHED: Self = Self(core::num::NonZeroU8::new(0x2E).unwrap());
}

/// How to read ahead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Haste {
    AtOnce,
    /// A key stops it, and is left to be read.
    Idly,
}

pub trait Drive {
    fn read_block(&mut self, number: u16, block: &mut Block) -> Result<(), DiskError>;

    /// Does what `store::packing::unpack` does, for a block of ROGUE.DATA whose seal is right.
    fn unpack(block: &Block, at: usize, target: &mut [u8], done: usize) -> Option<usize>;

    /// Runs the expander that has been loaded into `page`, until it wants another block for `script`.
    /// Only the 6502 has a use for the result.
    fn expand(_page: &mut HiresPage, _script: u8) {}

    fn write_block(&mut self, number: u16, block: &Block) -> Result<(), DiskError>;

    /// Reads a block only as far as the kernel's cache.
    fn read_ahead(&mut self, _number: u16, _haste: Haste) -> Result<(), DiskError> {
        Err(DiskError::NO_SUCH_CALL)
    }

    /// Whether the drive can tell, without writing, that the disk is not protected.
    /// Asking also starts its motor.
    fn is_known_writable(&mut self) -> bool {
        false
    }

    /// Counts `ticks` x 128 cycles of work, since the disk was last used, towards its spin-up.
    fn count_work(&mut self, _ticks: u8) {}

    /// Asks the kernel to keep a copy of `block`. It has room only for those with low numbers.
    fn keep(&mut self, _copy: u8, _block: &Block) {}

    /// Brings back a copy, and says whether there was one.
    fn recall(&mut self, _copy: u8, _block: &mut Block) -> bool {
        false
    }
}

pub trait Machine {
    /// Waits for a key and returns its 7-bit ASCII code.
    fn read_key(&mut self) -> u8;

    /// Discards a waiting key, and says whether there was one.
    fn interrupted(&mut self) -> bool;

    /// Says whether a key is waiting, and leaves it to be read.
    fn key_waiting(&mut self) -> bool;

    /// A count that advances with each look at the keyboard: the source of fresh seeds.
    fn entropy(&self) -> u16;

    /// The text page. The last 8 bytes of every 128 belong to the firmware.
    fn text_page(&mut self) -> &mut TextPage;

    /// The hi-res page. Writing to it destroys an overlay that was loaded there.
    fn hires_page(&mut self) -> &mut HiresPage;

    /// Both pages at once.
    fn pages(&mut self) -> (&mut TextPage, &mut HiresPage);

    fn set_tile(&mut self, number: u8, picture: &Tile);

    fn show(&mut self, screen: Screen);

    /// Says which cell is at the top left of the view, or if it is `mirrored`, at the top right.
    /// Mirroring may change only after `forget_tiles`.
    fn place_view(&mut self, corner: Cell, mirrored: bool);

    /// A cell that is not in view is ignored.
    fn draw_tile(&mut self, cell: Cell, tile: u8);

    /// Draws the first `count` tiles of row `y`, which is in view, from the last to the first. At
    /// one that is [`SKIPPED`] it stops, and returns its index.
    fn draw_row(&mut self, y: u8, tiles: &[u8; VIEW_COLUMNS as usize], count: u8) -> Option<u8>;

    /// Draws the top right quarter of `tile` over the cell that has just been drawn.
    fn draw_badge(&mut self, cell: Cell, tile: u8);

    /// Call when the screen or the tiles have changed, since only what differs may be drawn. The
    /// tiles up to `last_speck`, which is 0, 1 or 3, are black but for their [`MIDDLE_LINES`].
    fn forget_tiles(&mut self, last_speck: u8);

    /// Flips the speaker every `period` x 16 cycles for `length` x 16,384 cycles (about 1/64 s).
    /// Period 0 is a rest.
    fn tone(&mut self, period: u8, length: u8);

    /// Returns to the launcher.
    fn quit(&mut self) -> !;
}
