//! How the resources of ROGUE.DATA are compressed.
//!
//! ```text
//! resource = run...
//! run      = 1, repeat | 0, count, that many bytes, (0, repeat | 1, length)
//! repeat   = 1 + high byte of (distance - 1), its low byte, length - 1 | a code of this module
//! ```
//!
//! A repeat copies up to 255 bytes from that far back in the result, one at a time. A length alone
//! has the distance of the block's last repeat. Each flag is one bit.
//! Other numbers, but for the low byte, start as 1 and gain a bit for each 1 that comes,
//! from the bit after it, until a 0 does. Bits are taken from the top of a byte, which is fetched
//! from among the others when the last is used up. Each block starts afresh, and no run is split.

use crate::machine::Block;

/// In place of a repeat.
pub const NO_REPEAT: u8 = 253;
pub const NEXT_BLOCK: u8 = 254;
pub const END: u8 = 255;

struct Reader<'a> {
    bytes: core::slice::Iter<'a, u8>,
    /// The bits that are left, and then a 1.
    bits: u8,
}

impl Reader<'_> {
    fn byte(&mut self) -> Option<u8> {
        self.bytes.next().copied()
    }

    fn bit(&mut self) -> Option<u8> {
        let (bits, last) = match self.bits {
            0x80 => (self.byte()?, 1),
            bits => (bits, 0),
        };
        self.bits = bits << 1 | last;
        Some(bits >> 7)
    }

    fn number(&mut self) -> Option<u8> {
        let mut number = 1;
        while self.bit()? == 1 {
            number = number << 1 | self.bit()?;
        }
        Some(number)
    }
}

/// Obeys the runs of `block` from `at` on, adding to the `done` bytes of `target`. Returns how many
/// it then has, if the resource goes on in the next block. The 6502 does this in `unpack.s`.
pub fn unpack(block: &Block, at: usize, target: &mut [u8], mut done: usize) -> Option<usize> {
    let mut reader = Reader {
        bytes: block.get(at..)?.iter(),
        bits: 0x80,
    };
    let mut distance = 0;
    loop {
        let has_bytes = reader.bit()? == 0;
        if has_bytes {
            for _ in 0..reader.number()? {
                *target.get_mut(done)? = reader.byte()?;
                done += 1;
            }
        }
        let length = if has_bytes && reader.bit()? == 1 {
            reader.number()?
        } else {
            let high = match reader.number()? {
                END => return None,
                NEXT_BLOCK => return Some(done),
                NO_REPEAT => continue,
                high => high.wrapping_sub(1),
            };
            distance = usize::from(u16::from_le_bytes([reader.byte()?, high])) + 1;
            reader.number()?.wrapping_add(1)
        };
        for _ in 0..length {
            *target.get_mut(done)? = target[done.checked_sub(distance)?];
            done += 1;
        }
    }
}
