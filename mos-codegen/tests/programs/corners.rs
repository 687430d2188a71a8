//! Code that LLVM rewrites into something else: library calls, odd widths, tables and closed forms.

// A reference to a `static mut` must go through a raw pointer.
#![allow(clippy::deref_addrof)]

use core::ffi::CStr;
use core::hint::black_box;

static MESSAGE: [u8; 40] = *b"a message that ends in a zero\0 and more\0";
static mut BUFFER: [u8; 64] = [b'x'; 64];

#[inline(never)]
unsafe fn length(text: *const u8) -> u32 {
    let mut count = 0;
    // SAFETY: the caller passes text that ends in a zero.
    while unsafe { *text.add(count) } != 0 {
        count += 1;
    }
    count as u32
}

macro_rules! sums {
    ($($ty:ty),*) => {[$({
        let (mut plain, mut squares): ($ty, $ty) = (0, 0);
        for i in 0..black_box(101) {
            plain = plain.wrapping_add(i);
            squares = squares.wrapping_add(i.wrapping_mul(i));
        }
        (plain ^ squares) as u32
    }),*]};
}

#[inline(never)]
fn days(month: u8) -> u8 {
    match month {
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    }
}

#[inline(never)]
fn name(code: i64) -> &'static str {
    match code {
        -1 => "none",
        0 => "zero",
        1 => "one",
        2 => "a pair",
        0x1_0000_0000 => "many",
        i64::MIN => "least",
        _ => "",
    }
}

#[inline(never)]
fn is_punctuation(c: char) -> bool {
    matches!(
        c,
        ' ' | '!' | '(' | ')' | ',' | '.' | ':' | ';' | '?' | '[' | ']' | '…'
    )
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Default)]
struct Colour([u8; 3]);

#[inline(never)]
fn brighter(a: Colour, b: Colour) -> Option<Colour> {
    (a != b).then_some(if a > b { a } else { b })
}

#[inline(never)]
fn exchange<T: PartialEq>(a: &mut T, b: &mut T) -> bool {
    core::mem::swap(a, b);
    a == b
}

#[inline(never)]
fn bits(mut n: u32) -> u32 {
    let (mut ones, mut length, mut rest) = (0, 0, n);
    while n != 0 {
        (n, ones) = (n & (n - 1), ones + 1);
    }
    while rest != 0 {
        (rest, length) = (rest >> 1, length + 1);
    }
    ones * 100 + length
}

pub fn run() -> u32 {
    let mut hash = 0u32;
    let mut put = |value: u32| hash = hash.rotate_left(5).wrapping_add(value);
    // SAFETY: both strings end in a zero, and nothing else uses the buffer.
    unsafe {
        put(length(black_box(MESSAGE.as_ptr())));
        put(CStr::from_ptr(black_box(&MESSAGE[30..]).as_ptr().cast()).count_bytes() as u32);
        let buffer = &mut *&raw mut BUFFER;
        buffer[black_box(50)] = 0;
        put(CStr::from_bytes_until_nul(buffer).map_or(0, |text| text.count_bytes() as u32));
        put(core::str::from_utf8(buffer).map_or(0, |text| text.chars().count() as u32));
        put(buffer.is_ascii().into());
        let (before, words, after) = buffer.align_to::<u32>();
        put((before.len() + 4 * words.len() + after.len()) as u32);
    }
    sums!(u8, i16, u32, u64, u128)
        .into_iter()
        .for_each(&mut put);
    (0..14).for_each(|month| put(days(black_box(month)).into()));
    _ = black_box([-1, 0, 2, 3, 1 << 32, i64::MIN]).map(|code| put(name(code).len() as u32));
    put(black_box("Well, (yes)… [no]?")
        .chars()
        .filter(|&c| is_punctuation(c))
        .count() as u32);
    let Colour([red, green, blue]) =
        brighter(black_box(Colour([1, 2, 3])), black_box(Colour([1, 9, 0]))).unwrap_or_default();
    put(u32::from_be_bytes([0, red, green, blue]));

    let (mut a, mut b) = black_box(([1u8; 32], [2; 32]));
    put(u32::from(exchange(&mut a, &mut b)) + u32::from(a[31]));
    let (mut a, mut b) = black_box(([(7u16, 1u8); 7], [(7, 1); 7]));
    put(exchange(&mut a, &mut b).into());
    let (mut a, mut b) = black_box((Some(1u128 << 99), None));
    put(u32::from(exchange(&mut a, &mut b)) + (b.unwrap_or(0) >> 90) as u32);
    let mut words = [0x1234u16; 200];
    black_box(&mut words)[..black_box(150)].fill(0xABCD);
    put(words.iter().map(|&word| u32::from(word)).sum());
    put(bits(black_box(0x00F0_1234)));
    put(black_box([(); 300]).iter().count() as u32);
    hash
}
