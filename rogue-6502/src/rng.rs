//! Random numbers from byte operations only, so that they are cheap on the 6502.

use bytemuck::{Pod, Zeroable};

/// Three mixed bytes and a counter, which keeps the mix out of short cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Rng([u8; 4]);

impl Rng {
    /// Starts one of a seed's independent streams: one for each level, and one for play.
    #[inline(always)]
    pub fn reseed(&mut self, seed: &[u8; 4], stream: u8) {
        self.0 = *seed;
        for _ in 0..12 {
            self.0[1] = self.0[1].wrapping_add(stream);
            self.advance();
        }
    }

    #[inline(never)]
    pub fn byte(&mut self) -> u8 {
        self.advance()
    }

    /// [`Rng::byte`] in place. A copy for each generator reaches its bytes without a pointer.
    #[inline(always)]
    pub(crate) fn advance(&mut self) -> u8 {
        let [a, b, c, count] = &mut self.0;
        *count = count.wrapping_add(1);
        *a ^= *c ^ *count;
        *b = b.wrapping_add(*a);
        *c = c.wrapping_add(b.rotate_right(1)) ^ *a;
        *c
    }

    /// Two bytes of the state, which is left as it is.
    pub fn sample(&self) -> [u8; 2] {
        [self.0[1], self.0[2]]
    }

    /// A number from 0 to `limit - 1`, or 0 if `limit` is 0.
    #[inline(never)]
    pub fn below(&mut self, limit: u8) -> u8 {
        scale(self.byte(), limit)
    }

    /// Whether `below(100)` is under `percent`. A low chance is mostly settled with no product.
    #[mos_attributes::hot]
    pub(crate) fn chance(&mut self, percent: u8) -> bool {
        let roll = self.byte();
        roll / 4 < percent && scale(roll, 100) < percent
    }
}

/// `roll` 256ths of `limit`.
#[inline(always)]
pub(crate) fn scale(roll: u8, limit: u8) -> u8 {
    ((u16::from(roll) * u16::from(limit)) >> 8) as u8
}

/// Two seeds that differ by this give every level its other form.
pub const OTHER_FORMS: u32 = 0x80;

/// Which of its two forms, 0 or 1, level `number` has in the run of `seed`.
#[inline(always)]
pub fn form(seed: &[u8; 4], number: u8) -> u8 {
    let mut mix = seed[0] ^ seed[2];
    for _ in 0..number.wrapping_add(3) {
        mix = mix.wrapping_mul(5).wrapping_add(seed[1] ^ 0x3B);
    }
    mix >> 7
}
