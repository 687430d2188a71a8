//! `core::fmt`, which calls through pointers and tags their low bits.

use core::fmt::Write;
use core::hint::black_box;

struct Hash(u32);

impl Write for Hash {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        text.bytes()
            .for_each(|byte| self.0 = self.0.wrapping_mul(33) ^ u32::from(byte));
        Ok(())
    }
}

pub fn run() -> u32 {
    let mut hash = Hash(5381);
    let (small, wide, text) = black_box((-7i8, 4_000_000_123u32, "text"));
    let written = write!(
        hash,
        "{small} {wide:>12} {wide:#x} {text:-^9} {}",
        black_box('é')
    );
    hash.0 ^ u32::from(written.is_ok()) ^ black_box("12345").parse::<u32>().unwrap_or(0)
}
