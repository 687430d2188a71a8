//! Reading the files that never change: ROGUE.DATA, LEVELS.CONF and ROGUE.SYSTEM.

use core::mem::replace;

use super::checksum::{Checksum, reseal};
use super::data::{
    Copies, Directory, EXPANDER_BLOCKS, EXPANDER_OFFSET, Locator, OVERLAY_COUNT, Resource, salt,
};
use super::find::PROGRAM;
use super::scratch::Records;
use super::{MAX_CONF_BLOCKS, NO_BLOCK, Outcome, Store, Trouble};
use crate::actor::Kind;
use crate::conf;
use crate::machine::{BLOCK_SIZE, Block, Drive, HiresPage};

/// Room for the whole of LEVELS.CONF.
pub type ConfSpace = [Block; MAX_CONF_BLOCKS.next_power_of_two()];

impl<D: Drive> Store<D> {
    /// Brings block `index` of ROGUE.DATA into the buffer, unless that still has it. It comes from
    /// the kernel's copy if there is one.
    fn buffer_data(&mut self, index: u8) -> Outcome {
        let (block, contents) = (&mut self.buffer, &self.contents);
        let salt = salt(contents.stamp, index);
        if replace(&mut self.buffered, NO_BLOCK) != !index || !reseal(block, salt) {
            let copy =
                (index.wrapping_sub(contents.first_kept)).saturating_add(contents.first_copy);
            if !self.device.drive.recall(copy, block) {
                self.device.read(self.data.get(index), block)?;
                if !reseal(block, salt) {
                    return Err(Trouble::WrongDisk);
                }
                self.device.drive.keep(copy, block);
            }
        }
        self.buffered = !index;
        Ok(())
    }

    #[inline(always)]
    pub fn read_data(&mut self, index: u8) -> Outcome<&Block> {
        self.buffer_data(index)?;
        Ok(&self.buffer)
    }

    /// Unpacks a resource, if there is one, into the start of `target`.
    pub fn load(&mut self, locator: Locator, target: &mut [u8]) -> Outcome {
        if locator == Locator::NONE {
            return Ok(());
        }
        let (mut index, mut at, mut done) = (locator.block(), locator.offset(), 0);
        while let Some(so_far) = D::unpack(self.read_data(index)?, at, target, done) {
            (index, at, done) = (index.wrapping_add(1), 0, so_far);
        }
        Ok(())
    }

    pub fn load_resource(&mut self, resource: Resource, target: &mut [u8]) -> Outcome {
        self.load(self.contents.locator(resource), target)
    }

    /// Loads overlay `number` into the hi-res page.
    pub fn load_overlay(&mut self, number: u8, page: &mut HiresPage) -> Outcome {
        if number == Resource::StatesOverlay as u8 {
            // The answer does not matter, but the motor comes up to speed meanwhile.
            self.device.drive.is_known_writable();
        }
        let overlay = usize::from(number).min(OVERLAY_COUNT - 1);
        let copies = self.contents.overlay_copies[overlay];
        if self.recall(copies, page.as_chunks_mut().0) {
            return Ok(());
        }
        match self.contents.scripts[overlay] {
            0 => self.load(self.contents.resources[overlay], page)?,
            script => self.expand(script, page)?,
        }
        self.keep(copies, page.as_chunks().0);
        Ok(())
    }

    /// Gives the expander the index of ROGUE.SYSTEM, and then each block that it requests.
    /// A request replaces its first three bytes: a count that salts the block's seal, and the block's number.
    fn expand(&mut self, script: u8, page: &mut HiresPage) -> Outcome {
        self.load_expander(page)?;
        let (mut number, mut request) = (self.files[usize::from(PROGRAM)].key, 0);
        loop {
            let block = &mut Records::of(page).spare;
            self.device.read(number, block)?;
            if request != 0 && !reseal(block, salt(self.contents.expander_sum.0, request)) {
                return Err(Trouble::WrongDisk);
            }
            page[EXPANDER_OFFSET] = 0;
            D::expand(page, script);
            request = page[EXPANDER_OFFSET];
            if request == 0 {
                return Ok(());
            }
            number = u16::from_le_bytes([page[EXPANDER_OFFSET + 1], page[EXPANDER_OFFSET + 2]]);
        }
    }

    fn load_expander(&mut self, page: &mut HiresPage) -> Outcome {
        let (blocks, mut sum) = (page[EXPANDER_OFFSET..].as_chunks_mut().0, Checksum::START);
        for index in 0..EXPANDER_BLOCKS as u8 {
            let block = &mut blocks[usize::from(index)];
            self.device.read(self.program.get(index), block)?;
            sum = sum.and(block);
        }
        if sum != self.contents.expander_sum {
            return Err(Trouble::WrongDisk);
        }
        Ok(())
    }

    /// Loads a resource from the kernel's `copies`, or else unpacks it and has those made.
    pub fn load_kept(&mut self, locator: Locator, copies: Copies, target: &mut [u8]) -> Outcome {
        if !self.recall(copies, target.as_chunks_mut().0) {
            self.load(locator, target)?;
            self.keep(copies, target.as_chunks().0);
        }
        Ok(())
    }

    /// Says whether there are such copies. The last is the one that is missing, if the kernel is
    /// short of room.
    fn recall(&mut self, copies: Copies, blocks: &mut [Block]) -> bool {
        for block in (0..copies.count).rev() {
            let copy = copies.first.wrapping_add(block);
            if !(self.device.drive).recall(copy, &mut blocks[usize::from(block)]) {
                return false;
            }
        }
        copies.count != 0
    }

    pub(super) fn keep(&mut self, copies: Copies, blocks: &[Block]) {
        for block in 0..copies.count {
            let copy = copies.first.wrapping_add(block);
            self.device.drive.keep(copy, &blocks[usize::from(block)]);
        }
    }

    /// The packed line that describes `kind`.
    pub fn read_about(&mut self, Kind(mut skip): Kind) -> Option<&[u8]> {
        let mut page: u8 = 0;
        while let Some(rest) = skip.checked_sub(*self.contents.about_counts.get(usize::from(page))?)
        {
            (skip, page) = (rest, page + 1);
        }
        self.read_data(self.contents.about_block.wrapping_add(page / 2))
            .ok()?;
        let lines: &[u8; 256] = &self.buffer.as_chunks().0[usize::from(page % 2)];
        let mut at: u8 = 0;
        for _ in 0..skip {
            at = at.wrapping_add(lines[usize::from(at)]).wrapping_add(1);
        }
        let (length, rest) = lines[at.into()..].split_first()?;
        rest.get(..usize::from(*length))
    }

    /// Where a puzzle is in ROGUE.DATA.
    pub fn find_puzzle(&mut self, number: u8) -> Outcome<Locator> {
        Ok(Directory::of(self.read_data(0)?).puzzles[usize::from(number)])
    }

    /// The wanted level's record in LEVELS.CONF.
    pub fn read_record<'a>(&mut self, space: &'a mut ConfSpace) -> Outcome<&'a conf::Record> {
        let number = self.wanted_level;
        self.read_conf([number, number], true, space)?;
        let record = conf_record(space, number);
        if record.is_valid(number) {
            Ok(record)
        } else {
            Err(Trouble::WrongDisk)
        }
    }

    pub(super) fn conf_copy(&self, index: u8) -> u8 {
        self.contents.conf_copy.wrapping_add(index)
    }

    /// Reads the blocks that hold the records of levels `first` to `last`, each to its own place.
    pub(super) fn read_conf(
        &mut self,
        [first, last]: [u8; 2],
        may_recall: bool,
        space: &mut ConfSpace,
    ) -> Outcome {
        let first = (conf::offset(first) / BLOCK_SIZE) as u8;
        let end = (conf::offset(last) + conf::RECORD_SIZE).div_ceil(BLOCK_SIZE) as u8;
        for index in first..end {
            let block = &mut space[usize::from(index) % MAX_CONF_BLOCKS.next_power_of_two()];
            if !may_recall || !self.device.drive.recall(self.conf_copy(index), block) {
                self.device.read(self.conf.get(index), block)?;
            }
        }
        Ok(())
    }
}

pub(super) fn conf_record(space: &ConfSpace, number: u8) -> &conf::Record {
    bytemuck::from_bytes(&space.as_flattened()[conf::offset(number)..][..conf::RECORD_SIZE])
}
