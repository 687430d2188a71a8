//! The shapes of loop and array that the passes for fast code rewrite, at their edges.

// A reference to a `static mut` must go through a raw pointer.
#![allow(clippy::deref_addrof)]

use core::hint::black_box;

static mut BYTES: [u8; 700] = [0; 700];
static mut POINTS: [(u16, i8, u32); 90] = [(7, -1, 9); 90];

fn mix(hash: u32, value: u32) -> u32 {
    hash.rotate_left(5).wrapping_add(value)
}

#[inline(never)]
fn inclusive_ranges(end: u8, wide_end: u16) -> u32 {
    let mut hash = 0;
    for i in 0..=255u8 {
        hash = mix(hash, i.into());
    }
    for i in 250..=255u8 {
        hash = mix(hash, i.into());
    }
    for i in (120..=127i8).chain(-2..=1) {
        hash = mix(hash, i as u32);
    }
    for i in (-128..=-120i8).rev() {
        hash = mix(hash, i as u32);
    }
    for i in 3..=end {
        hash = mix(hash, i.into());
    }
    for i in 1..=end / 2 {
        hash = mix(hash, i.into());
    }
    for i in 65_000..=wide_end {
        hash = mix(hash, i.into());
    }
    hash
}

/// Counters that carry, tested at the top and at the bottom, with ends on and off a page.
#[inline(never)]
fn wide_counters(bytes: &mut [u8]) -> u32 {
    let mut value = 3u8;
    for byte in bytes.iter_mut() {
        value = value.wrapping_mul(5).wrapping_add(1);
        *byte ^= value;
    }
    let mut sum = bytes
        .iter()
        .fold(0xFFFF_F000, |sum: u32, &byte| sum.wrapping_add(byte.into()));
    let (mut from, mut to) = (bytes.len() / 3, 0);
    while from < bytes.len() {
        bytes[to] = bytes[from].wrapping_add(bytes[to]);
        sum = sum.wrapping_add(u32::from(bytes[to]) << 7);
        (from, to) = (from + 3, to + 1);
    }
    sum
}

#[inline(never)]
fn fill(table: &mut [u16; 40], step: u16) {
    for (i, entry) in table.iter_mut().enumerate() {
        *entry += i as u16 * step;
    }
}

/// Enough products for the table of squares, with sums of bytes on both sides of 256.
fn products() -> u32 {
    let (mut hash, mut a) = (0, black_box(0u16));
    for _ in 0..40 {
        for b in [0u16, 1, 127, 128, 255, 256, 0x7FFF, 0xFF01, 0xFFFF] {
            let b = black_box(b);
            hash = mix(hash, a.wrapping_mul(b).into());
            hash = mix(hash, a.wrapping_mul(b & 255).into());
            hash = mix(hash, u32::from(a as u8) * u32::from(b as u8));
            hash = mix(hash, ((a >> 8) % 70 + (b & 63) % 50).into());
        }
        a = a.wrapping_add(0x33FF);
    }
    hash
}

pub fn run() -> u32 {
    let mut hash = products();
    for (end, wide_end) in [(0, 0), (3, 65_000), (254, 65_300), (255, 65_535)] {
        hash = mix(hash, inclusive_ranges(black_box(end), black_box(wide_end)));
    }
    let (bytes, points) = unsafe { (&mut *&raw mut BYTES, &mut *&raw mut POINTS) };
    for length in [0, 1, 255, 256, 257, 512, 700] {
        hash = mix(hash, wide_counters(&mut bytes[..black_box(length)]));
    }
    for round in 1..4 {
        // Only the first clearing may be left to start-up.
        let mut table = [0; 40];
        fill(&mut table, black_box(round * 300));
        for (i, point) in points.iter_mut().enumerate() {
            point.0 = point.0.wrapping_add(table[i % 40]);
            point.2 = mix(point.2, point.1 as u32);
            point.1 -= 1;
        }
    }
    points
        .iter()
        .rev()
        .fold(hash, |hash, point| mix(hash, point.2 ^ u32::from(point.0)))
}
