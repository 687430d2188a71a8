//! The disk, through the calls that ProDOS and our kernel have in common.

use core::num::NonZeroU8;

use crate::io::{LAST_UNIT_INDEX, LAST_USED_UNIT, UNITS};

/// Bytes in a block.
pub const BLOCK_SIZE: usize = 512;

/// One block of the disk.
pub type Block = [u8; BLOCK_SIZE];
/// A count and up to 64 characters, whose top bits mean nothing.
pub type Path = [u8; 65];

/// A ProDOS error code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DiskError(pub NonZeroU8);

impl DiskError {
    /// The block cannot be read or written, or the disk has no such block.
    pub const IO: Self = Self::code(0x27);
    /// The disk is write-protected.
    pub const PROTECTED: Self = Self::code(0x2B);
    /// The disk has no file of that name.
    pub const NOT_FOUND: Self = Self::code(0x46);
    /// The entry is a folder, or a file of over 128K.
    pub const UNSUPPORTED: Self = Self::code(0x4B);
    /// The file is longer than the buffer.
    pub const TOO_LONG: Self = Self::code(0x56);

    const fn code(code: u8) -> Self {
        Self(NonZeroU8::new(code).unwrap())
    }
}

const READ_BLOCK: u8 = 0x80;
const WRITE_BLOCK: u8 = 0x81;
const KEEP_BLOCK: u8 = 0x8A;
const RECALL_BLOCK: u8 = 0x8B;
const READ_AHEAD: u8 = 0x8C;
const SENSE_NOTCH: u8 = 0x8D;
const READ_IDLY: u8 = 0x8E;

// Each returns an error code, or 0.
assembly! {
    fn prodos_transfer(number: u16, buffer: *mut u8, call: u8) -> u8;
    fn prodos_prefix(path: &mut Path) -> u8;
}

#[cfg(target_pointer_width = "16")]
unsafe extern "C" {
    #[link_name = "prodos_unit"]
    static mut UNIT: u8;
}
#[cfg(not(target_pointer_width = "16"))]
static mut UNIT: u8 = 0;

/// A disk. It starts as the one that the program was loaded from.
pub struct Disk(pub(crate) ());

impl Disk {
    /// Reads a block.
    ///
    /// # Errors
    /// Gives the kernel's code.
    #[inline(always)]
    pub fn read_block(&mut self, number: u16, block: &mut Block) -> Result<(), DiskError> {
        check(prodos_transfer(number, block.as_mut_ptr(), READ_BLOCK))
    }

    /// Writes a block, which is on the disk when this returns.
    ///
    /// # Errors
    /// Gives the kernel's code.
    #[inline(always)]
    pub fn write_block(&mut self, number: u16, block: &Block) -> Result<(), DiskError> {
        check(prodos_transfer(
            number,
            block.as_ptr().cast_mut(),
            WRITE_BLOCK,
        ))
    }

    /// Has our kernel bring a floppy's track into its cache.
    ///
    /// # Errors
    /// Gives the code that reading the block would have, or 1 under ProDOS and on a block device.
    pub fn read_ahead(&mut self, number: u16) -> Result<(), DiskError> {
        check(prodos_transfer(number, core::ptr::null_mut(), READ_AHEAD))
    }

    /// As [`Self::read_ahead`], but it stops when a key is pressed, and leaves that to be read.
    ///
    /// # Errors
    /// The same.
    pub fn read_idly(&mut self, number: u16) -> Result<(), DiskError> {
        check(prodos_transfer(number, core::ptr::null_mut(), READ_IDLY))
    }

    /// Whether our kernel finds a floppy with its notch open. Otherwise only a write can tell.
    /// It starts the motor, and does not wait.
    pub fn is_known_writable(&mut self) -> bool {
        prodos_transfer(0, core::ptr::null_mut(), SENSE_NOTCH) == 0
    }

    /// Tells our kernel that the program has worked for at least `ticks` x 128 cycles since it last
    /// used the disk. That much less of the spin-up is then waited for before a write.
    pub fn count_work(&mut self, ticks: u8) {
        prodos_transfer(
            0,
            core::ptr::without_provenance_mut(ticks.into()),
            SENSE_NOTCH,
        );
    }

    /// Asks for `block` to be kept in memory as a copy of that number, and says whether it is.
    /// Our kernel has room for copies 0 to 89 with 128K, and else for 0 to 9. ProDOS keeps none.
    pub fn keep(&mut self, copy: u8, block: &Block) -> bool {
        prodos_transfer(copy.into(), block.as_ptr().cast_mut(), KEEP_BLOCK) == 0
    }

    /// Brings a copy back, and says whether there was one.
    pub fn recall(&mut self, copy: u8, block: &mut Block) -> bool {
        prodos_transfer(copy.into(), block.as_mut_ptr(), RECALL_BLOCK) == 0
    }

    /// Gets the current folder: empty, or with a slash at each end.
    pub fn prefix(&mut self, path: &mut Path) {
        if prodos_prefix(path) != 0 {
            path[0] = 0;
        }
    }

    /// Chooses the drive for all later calls, by its ProDOS unit number.
    pub fn select_unit(&mut self, unit: u8) {
        // SAFETY: there is one thread, and no reference to it.
        unsafe { UNIT = unit & 0xF0 };
    }

    /// The drive that the kernel last used.
    #[must_use]
    pub fn last_used_unit(&self) -> u8 {
        LAST_USED_UNIT.read()
    }

    /// How many drives the kernel knows.
    #[must_use]
    pub fn unit_count(&self) -> u8 {
        LAST_UNIT_INDEX.read().wrapping_add(1) & 0x0F
    }

    /// The unit number of a drive, for an index below [`Self::unit_count`].
    #[must_use]
    pub fn unit(&self, index: u8) -> u8 {
        UNITS.plus(index & 0x0F).read()
    }
}

#[inline(always)]
fn check(code: u8) -> Result<(), DiskError> {
    NonZeroU8::new(code).map_or(Ok(()), |code| Err(DiskError(code)))
}
