//! The rest of the integer methods, and the types that wrap integers.

use core::hint::black_box;
use core::num::{NonZeroU16, Saturating, Wrapping};
use core::time::Duration;

#[inline(never)]
fn put(hash: &mut u32, value: u64) {
    *hash = hash.rotate_left(7).wrapping_add(value as u32) ^ (value >> 32) as u32;
}

macro_rules! exercise {
    ($hash:ident: $($unsigned:ty, $signed:ty);*) => {$(
        for n in black_box([0, 1, 10, 99, <$unsigned>::MAX / 7, <$unsigned>::MAX / 2 + 1, <$unsigned>::MAX]) {
            let (signed, small) = (n as $signed, black_box(3));
            put(&mut $hash, n.isqrt().into());
            put(&mut $hash, n.wrapping_pow(small).into());
            put(&mut $hash, signed.checked_pow(small).unwrap_or(-1) as u64);
            put(&mut $hash, (n.checked_ilog2().unwrap_or(77) + 100 * n.checked_ilog10().unwrap_or(7)).into());
            put(&mut $hash, n.checked_next_power_of_two().unwrap_or(3).into());
            put(&mut $hash, (n.is_power_of_two() as u32 + n.leading_ones() * 2 + n.count_zeros() * 200).into());
            put(&mut $hash, n.div_ceil(small as $unsigned).into());
            put(&mut $hash, (signed.div_euclid(small as $signed) ^ signed.rem_euclid(7)) as u64);
            put(&mut $hash, (signed.unsigned_abs() ^ signed.saturating_neg() as $unsigned).into());
            put(&mut $hash, signed.saturating_mul(-(small as $signed)) as u64);
            put(&mut $hash, n.checked_shl(n as u32).unwrap_or(5).into());
            put(&mut $hash, <$unsigned>::from_be_bytes(n.to_le_bytes()).into());
            put(&mut $hash, i8::try_from(signed).map_or(1000, i64::from) as u64);
            put(&mut $hash, ((Wrapping(n) * Wrapping(77) - Wrapping(5)).0 ^ (Saturating(n) + Saturating(100)).0).into());
        }
    )*};
}

fn power_mod(mut base: u64, mut exponent: u32, modulus: u64) -> u64 {
    let mut result = 1;
    while exponent > 0 {
        if exponent & 1 == 1 {
            result = result * base % modulus;
        }
        (base, exponent) = (base * base % modulus, exponent >> 1);
    }
    result
}

pub fn run() -> u32 {
    let mut hash = 0;
    exercise!(hash: u8, i8; u16, i16; u32, i32; u64, i64);
    put(
        &mut hash,
        power_mod(black_box(7), black_box(1_000_003), 4_294_967_291),
    );
    let (a, b) = black_box((-0x3_8000i32, 0x1_4CCDi32));
    put(&mut hash, ((i64::from(a) * i64::from(b)) >> 16) as u64);
    put(&mut hash, ((i64::from(a) << 16) / i64::from(b)) as u64);
    put(
        &mut hash,
        ((u128::from(black_box(u64::MAX - 5)) * 0x9E37_79B9_7F4A_7C15) >> 64) as u64,
    );
    put(
        &mut hash,
        NonZeroU16::new(black_box(40))
            .map_or(0, |n| 1000 / n)
            .into(),
    );
    let time = Duration::from_millis(black_box(123_456)) * 3 + Duration::from_micros(999_999);
    put(&mut hash, time.as_secs() + u64::from(time.subsec_millis()));
    hash
}
