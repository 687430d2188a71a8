//! Hot arithmetic that wants more tables than the budget has room for.

use core::hint::black_box;

fn shift_register(mut state: u16) -> u16 {
    for _ in 0..13 {
        state = state >> 1 ^ (state & 1).wrapping_neg() & 0xB400;
    }
    state
}

fn crc24(mut crc: u32, byte: u8) -> u32 {
    crc ^= u32::from(byte) << 16;
    for _ in 0..8 {
        crc <<= 1;
        if crc & 0x100_0000 != 0 {
            crc ^= 0x186_4CFB;
        }
    }
    crc & 0xFF_FFFF
}

/// The product in the field of AES. It is an exclusive or of bits only while one factor is constant.
fn field_product(mut a: u8, mut b: u8) -> u8 {
    let mut product = 0;
    for _ in 0..8 {
        if b & 1 != 0 {
            product ^= a;
        }
        (a, b) = (a << 1 ^ if a >= 0x80 { 0x1B } else { 0 }, b >> 1);
    }
    product
}

pub fn run() -> u32 {
    let (mut hash, mut crc, mut state) = (0_u32, 0xB7_04CE, black_box(0xACE1_u16));
    for byte in (0..=255_u8).cycle().take(1024) {
        (state, crc) = (shift_register(state), crc24(crc, byte));
        let (a, b) = (state.cast_signed(), (crc >> 3) as i16);
        let mut add = |number: i32| hash = hash.rotate_right(5) ^ number.cast_unsigned();
        add(field_product(byte, state as u8).into());
        add(field_product(byte, 14).into());
        add(a.checked_add(b).unwrap_or(7).into());
        add(a.checked_sub(b).unwrap_or(9).into());
        add(((a / 7) ^ (b % 10)).into());
        add((byte.cast_signed() / 3).into());
        add((crc / 11).cast_signed());
        add(i32::from(a) * i32::from(b));
        add(((state >> 5) as u8 ^ (state >> 11) as u8).into());
        add(((u16::from(byte) + 1) % (state % 300 + 1)).into());
    }
    hash
}
