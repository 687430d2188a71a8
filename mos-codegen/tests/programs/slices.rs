//! Slices, iterators, large arrays, and copying, filling and comparing memory.

use core::hint::black_box;

#[inline(never)]
fn checksum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(1u32, |sum, &byte| {
        sum.wrapping_mul(31).wrapping_add(byte.into())
    })
}

#[inline(never)]
fn insertion_sort(items: &mut [i16]) {
    for i in 1..items.len() {
        let mut j = i;
        while j > 0 && items[j - 1] > items[j] {
            items.swap(j - 1, j);
            j -= 1;
        }
    }
}

pub fn run() -> u32 {
    let mut big = [0u8; 3000];
    for (i, byte) in big.iter_mut().enumerate() {
        *byte = (i * 7 + i / 256) as u8;
    }
    let mut sum = 0u32;
    for (from, length, to) in black_box([
        (0, 0, 9),
        (3, 700, 100),
        (900, 256, 800),
        (5, 512, 6),
        (40, 255, 2000),
    ]) {
        big.copy_within(from..from + length, to);
        big[to / 2..][..length].fill(length as u8);
        let (low, high) = big.split_at_mut(1500);
        high[from..from + length].copy_from_slice(&low[..length]);
        sum = sum
            .wrapping_mul(3)
            .wrapping_add(low[..length].cmp(&high[from..from + length + 1]) as u32);
        sum ^= checksum(&big) ^ u32::from(big[from..from + length] == big[to..to + length]);
    }
    let mut numbers: [i16; 40] =
        core::array::from_fn(|i| (i as i16).wrapping_mul(black_box(12345)));
    insertion_sort(&mut numbers);
    numbers.rotate_left(black_box(3));
    numbers[5..].reverse();
    sum ^= numbers.windows(2).filter(|pair| pair[0] < pair[1]).count() as u32;
    sum ^= numbers
        .iter()
        .zip(big.chunks(9).rev())
        .map(|(&n, chunk)| n as u32 ^ checksum(chunk))
        .max()
        .unwrap_or(0);
    sum ^= numbers.iter().position(|&n| n > 20000).unwrap_or(99) as u32;
    let mut grid = [[0u8; 20]; 20];
    for y in 1..20 {
        for x in (1..=19).step_by(2) {
            grid[y][x] = grid[y - 1][x].wrapping_add(big[x * y]);
        }
    }
    let words = black_box("the quick brown fox é")
        .split(' ')
        .map(|word| word.chars().count() as u32);
    sum ^ checksum(grid.as_flattened()) ^ words.fold(0, |all, length| all * 8 + length)
}
