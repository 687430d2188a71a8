//! The drive, with a note of whether its disk may have been changed.

use super::{Outcome, Trouble};
use crate::machine::{Block, DiskError, Drive, Haste};

pub(super) struct Device<D> {
    pub drive: D,
    /// Nothing may be written until the disk has been recognised again by what is on it.
    pub may_be_swapped: bool,
}

impl<D: Drive> Device<D> {
    pub const fn new(drive: D) -> Self {
        Self {
            drive,
            may_be_swapped: false,
        }
    }

    /// Reads from whatever disk is there, even after a silence.
    pub fn read(&mut self, number: u16, block: &mut Block) -> Outcome {
        let mut result = self.drive.read_block(number, block);
        if result == Err(DiskError::SWITCHED) {
            self.may_be_swapped = true;
            result = self.drive.read_block(number, block);
        }
        result.map_err(|_| Trouble::Unusable)
    }

    /// Says whether the kernel has the call, and fails if it could not read the block.
    pub fn read_ahead(&mut self, number: u16, haste: Haste) -> Outcome<bool> {
        match self.drive.read_ahead(number, haste) {
            Ok(()) => Ok(true),
            Err(DiskError::NO_SUCH_CALL) => Ok(false),
            Err(_) => {
                self.may_be_swapped = true;
                Err(Trouble::Unusable)
            }
        }
    }

    /// Fails with [`Trouble::WrongDisk`] if the drive fell silent, before the write or during it.
    pub fn write(&mut self, number: u16, block: &Block) -> Outcome {
        match self.drive.write_block(number, block) {
            Ok(()) => Ok(()),
            Err(DiskError::PROTECTED) => Err(Trouble::Protected),
            Err(DiskError::SWITCHED) => {
                self.may_be_swapped = true;
                Err(Trouble::WrongDisk)
            }
            Err(_) => Err(Trouble::Unusable),
        }
    }
}
