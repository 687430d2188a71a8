//! Slices whose lengths the compiler cannot know, on both sides of 256, and structs that are built and then moved.

use core::hint::black_box;

#[inline(never)]
fn words(text: &[u8]) -> u32 {
    let mut sum = 0u32;
    for word in text.split(|&byte| byte % 32 == 0) {
        for (i, &byte) in word.iter().enumerate() {
            sum = sum.rotate_left(1) ^ u32::from(byte) ^ i as u32;
        }
        sum += word.len() as u32;
    }
    sum
}

#[inline(never)]
fn numbers(text: &[u8]) -> u32 {
    let (mut bytes, mut sum) = (text.iter().copied().peekable(), 0u16);
    while let Some(first) = bytes.next() {
        let mut n = u16::from(first);
        while let Some(digit) = bytes.next_if(|byte| byte & 3 != 0) {
            n = n * 10 + u16::from(digit);
        }
        sum = sum * 3 + n;
    }
    sum.into()
}

#[inline(never)]
fn shifted(bytes: &mut [u8], first: usize, end: usize, by: usize) -> u32 {
    for i in first..end {
        bytes[i + by] ^= i as u8;
    }
    let sums = (first..end).rev().map(|i| u32::from(bytes[i]));
    sums.fold(0, |all, byte| all * 5 + byte)
}

struct Stack<T> {
    items: [T; 20],
    len: usize,
}

impl<T: Copy> Stack<T> {
    fn new(blank: T) -> Self {
        Self {
            items: [blank; 20],
            len: 0,
        }
    }

    fn push(&mut self, item: T) {
        if self.len == self.items.len() {
            self.items.copy_within(3..self.len, 0);
            self.len -= 3;
        }
        self.items[self.len] = item;
        self.len += 1;
    }
}

#[inline(never)]
fn stacks(text: &[u8]) -> u32 {
    let mut sum = 0;
    for part in text.chunks(45) {
        let (mut signed, mut maybe) = (Stack::new(-1i16), Stack::new(None));
        for &byte in part {
            signed.push(i16::from(byte) * -37 / 8);
            maybe.push(byte.checked_sub(100));
        }
        for (&a, b) in signed.items.iter().zip(maybe.items) {
            sum += (i32::from(a) * i32::from(b.unwrap_or(7) as i8)) as u32;
        }
    }
    sum
}

pub fn run() -> u32 {
    let (mut text, mut seed, mut sum) = ([0; 600], black_box(1u16), 0u32);
    for (i, byte) in text.iter_mut().enumerate() {
        seed = seed * 25173 + 13849;
        // One word is longer than a page.
        *byte = (seed >> 8) as u8 | u8::from(i > 250);
    }
    for length in [0, 1, 2, 100, 254, 255, 256, 257, 512, 599] {
        let part = black_box(&mut text[1..][..length]);
        sum = sum * 7 + words(part) + numbers(part) + stacks(part);
        sum += shifted(part, length / 3, length - length / 9, length / 9);
        sum += shifted(part, 700, length, 9);
        let (front, back) = part.split_at(length / 2);
        for other in [back, part, &part[..length - length / 7]] {
            sum = sum * 3 + front.cmp(other) as u32 + other.cmp(part) as u32;
        }
    }
    sum
}
