//! Loops over the bits of a byte, written in several ways. The last one is no exclusive or, and must stay a loop.

use core::hint::black_box;

fn crc16(data: &[u8]) -> u16 {
    let mut crc = 0xFFFF_u16;
    for &byte in data {
        crc ^= u16::from(byte) << 8;
        for _ in 0..8 {
            crc = if crc & 0x8000 != 0 {
                crc << 1 ^ 0x1021
            } else {
                crc << 1
            };
        }
    }
    crc
}

fn crc32(data: &[u8]) -> u32 {
    let step = |crc: u32, _| crc >> 1 ^ 0xEDB8_8320 & (crc & 1).wrapping_neg();
    !data
        .iter()
        .fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step))
}

/// Takes in one bit of the byte on each turn.
fn crc8(data: &[u8]) -> u8 {
    let mut crc = 0;
    for mut byte in data.iter().copied() {
        for _ in 0..8 {
            let differs = (crc ^ byte) & 1 != 0;
            (crc, byte) = (crc >> 1, byte >> 1);
            if differs {
                crc ^= 0x8C;
            }
        }
    }
    crc
}

fn with_additions(data: &[u8]) -> u8 {
    let step = |sum: u8, _| {
        if sum < 128 {
            sum << 1
        } else {
            (sum << 1).wrapping_add(7)
        }
    };
    data.iter()
        .fold(0, |sum, &byte| (0..8).fold(sum ^ byte, step))
}

pub fn run() -> u32 {
    let (mut data, mut total) = ([0; 100], 0_u32);
    for round in 0..20_u8 {
        for (byte, i) in data.iter_mut().zip(0_u8..) {
            *byte = i.wrapping_mul(black_box(37)) ^ round;
        }
        let short = [crc8(&data), with_additions(&data)];
        total = total.rotate_left(5) ^ crc32(&data) ^ u32::from(crc16(&data)).rotate_right(3);
        total ^= u32::from(u16::from_le_bytes(short).rotate_left(11));
    }
    total
}
