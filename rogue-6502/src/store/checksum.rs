//! A 16-bit checksum of blocks that is quick on the 6502.
//!
//! It notices every change to a single byte, and all but about one in 65,536 of random ones.

use bytemuck::{Pod, Zeroable};
use mos_attributes::hot;

use crate::machine::{BLOCK_SIZE, Block};

/// Where a sealed block keeps its checksum.
pub const SEAL: usize = BLOCK_SIZE - 2;
const QUARTER: usize = BLOCK_SIZE / 4;

type Quarter = [u8; QUARTER];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Checksum(pub [u8; 2]);

impl Checksum {
    pub const UNSET: Self = Self([0, 0]);
    pub const START: Self = Self([0x65, 0x02]);

    pub fn of(block: &Block) -> Self {
        Self::START.and(block)
    }

    #[must_use]
    pub fn and(self, block: &Block) -> Self {
        let quarters = block.as_chunks().0;
        self.and_quarters(&quarters[0], &quarters[1], &quarters[2], &quarters[3])
    }

    /// With a pointer for each quarter, one index register serves all four.
    #[hot]
    fn and_quarters(self, a: &Quarter, b: &Quarter, c: &Quarter, d: &Quarter) -> Self {
        let [mut sum, mut trail] = self.0;
        for index in 0..QUARTER as u8 {
            let index = usize::from(index);
            sum = (sum.wrapping_add(a[index]) ^ b[index]).wrapping_add(c[index]) ^ d[index];
            trail = trail.rotate_left(1).wrapping_add(sum);
        }
        Self([sum, trail])
    }
}

/// Ends `block` with its checksum, worked out with `salt` in that place, and returns it.
pub fn seal(block: &mut Block, salt: [u8; 2]) -> Checksum {
    reseal(block, salt);
    Checksum([block[SEAL], block[SEAL + 1]])
}

/// Says whether `block` was sealed with `salt`. Afterwards it is.
pub fn reseal(block: &mut Block, salt: [u8; 2]) -> bool {
    let found = Checksum([block[SEAL], block[SEAL + 1]]);
    [block[SEAL], block[SEAL + 1]] = salt;
    let sum = Checksum::of(block);
    [block[SEAL], block[SEAL + 1]] = sum.0;
    sum == found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_change_to_one_byte_breaks_the_seal() {
        let mut block: Block = core::array::from_fn(|index| (index * 7 / 3) as u8);
        seal(&mut block, [1, 2]);
        assert!(reseal(&mut block.clone(), [1, 2]));
        assert!(!reseal(&mut block.clone(), [1, 3]));
        for index in 0..BLOCK_SIZE {
            for flipped in 1..=255 {
                let mut changed = block;
                changed[index] ^= flipped;
                assert!(!reseal(&mut changed, [1, 2]), "{index} {flipped}");
            }
        }
    }

    #[test]
    fn a_block_of_one_value_is_not_sealed() {
        assert!((0..=255).all(|value| !reseal(&mut [value; BLOCK_SIZE], [0, 0])));
    }
}
