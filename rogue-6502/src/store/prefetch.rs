//! Giving the kernel its copies of what the stairs need, while the game waits for a key.

use super::data::{Copies, LibraryPart, Locator, OVERLAY_COUNT};
use super::library::MAX_PARTS;
use super::{Outcome, Store, Trouble};
use crate::machine::{Block, Drive, Haste};

/// There is a step for each overlay, then for each part of the library, then for each block of plans.
const FIRST_PART: u8 = OVERLAY_COUNT as u8;
const FIRST_BLOCK: u8 = FIRST_PART + MAX_PARTS as u8;
const FINISHED: u8 = u8::MAX;

impl<D: Drive> Store<D> {
    /// Works until `has_key`, by way of `space`, and goes on from there when it is next called.
    ///
    /// After trouble with the disk it does no more, and leaves that to be met by whatever needs the block.
    pub fn prefetch(&mut self, space: &mut [Block], mut has_key: impl FnMut() -> bool) {
        while self.prefetched != FINISHED {
            match self.prefetch_step(space, &mut has_key) {
                Ok(true) => self.prefetched += 1,
                Ok(false) => return,
                Err(_) => self.prefetched = FINISHED,
            }
        }
    }

    /// Says whether the step was completed. It fails if there is nothing more to be done.
    fn prefetch_step(
        &mut self,
        space: &mut [Block],
        has_key: &mut impl FnMut() -> bool,
    ) -> Outcome<bool> {
        let (contents, step) = (&self.contents, self.prefetched);
        if step == 0 && !(self.device.drive).recall(contents.conf_copy, &mut space[0]) {
            return Err(Trouble::Unusable);
        }
        if step >= FIRST_BLOCK {
            let index = contents.first_kept.wrapping_add(step - FIRST_BLOCK);
            if index >= contents.about_block {
                return Err(Trouble::Unusable);
            }
            return self.buffer_idly(index, has_key);
        }
        let LibraryPart { locator, copies } = match step.checked_sub(FIRST_PART) {
            Some(part) => contents.library[usize::from(part)],
            // The expander would overwrite the overlay that is running.
            None if contents.scripts[usize::from(step)] != 0 => return Ok(true),
            None => LibraryPart {
                locator: contents.resources[usize::from(step)],
                copies: contents.overlay_copies[usize::from(step)],
            },
        };
        self.keep_idly(locator, copies, space, has_key)
    }

    fn keep_idly(
        &mut self,
        locator: Locator,
        copies: Copies,
        space: &mut [Block],
        has_key: &mut impl FnMut() -> bool,
    ) -> Outcome<bool> {
        let last = copies.count.wrapping_sub(1);
        let Some(block) = space.get_mut(usize::from(last)) else {
            return Ok(true);
        };
        if (self.device.drive).recall(copies.first.wrapping_add(last), block) {
            return Ok(true);
        }
        let (mut index, mut at, mut done) = (locator.block(), locator.offset(), 0);
        while self.buffer_idly(index, has_key)? {
            let Some(so_far) = D::unpack(&self.buffer, at, space.as_flattened_mut(), done) else {
                self.keep(copies, space);
                return Ok(true);
            };
            (index, at, done) = (index.wrapping_add(1), 0, so_far);
        }
        Ok(false)
    }

    /// Brings block `index` of ROGUE.DATA into the buffer, unless a key comes first.
    fn buffer_idly(&mut self, index: u8, has_key: &mut impl FnMut() -> bool) -> Outcome<bool> {
        if self.buffered != !index && !has_key() {
            self.device.read_ahead(self.data.get(index), Haste::Idly)?;
        }
        if has_key() {
            return Ok(false);
        }
        self.read_data(index).map(|_| true)
    }
}
