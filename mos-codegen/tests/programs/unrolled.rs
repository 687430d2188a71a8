//! Hashes whose rounds are written out, so that their numbers are kept in cells.

use core::hint::black_box;

macro_rules! hash {
    ($name:ident, $mix:ident, $word:ty) => {
        #[inline(never)]
        fn $mix(a: $word, b: $word, c: $word) -> $word {
            (a & b) ^ (!a & c).rotate_left(3)
        }

        #[inline(never)]
        fn $name(state: &mut [$word; 4], words: &[$word; 8]) {
            let [mut a, mut b, mut c, mut d] = *state;
            macro_rules! round {
                ($i:expr) => {
                    let key = (0x9E37_79B9_7F4A_7C15u64.wrapping_mul($i + 1)) as $word;
                    let sum = (a.rotate_right(14) ^ b >> 7) + $mix(b, c, key) + words[$i % 8];
                    let odd = <$word>::from(black_box(sum as u8)) | c << 5;
                    (a, b, c, d) = (d - key, sum.swap_bytes(), b ^ odd, c);
                };
            }
            macro_rules! four {
                ($i:expr) => {
                    round!($i);
                    round!($i + 1);
                    round!($i + 2);
                    round!($i + 3);
                };
            }
            four!(0);
            four!(4);
            four!(8);
            four!(12);
            *state = [a, b, c, $mix(d, a, state[0])];
        }
    };
}

hash!(wide, mix_wide, u64);
hash!(narrow, mix_narrow, u32);

pub fn run() -> u32 {
    let (mut long, mut short) = (black_box([1, 2, 3, u64::MAX]), black_box([5, 6, 7, 8]));
    for _ in 0..2 {
        wide(&mut long, &black_box([9, 8, 7, 6, 5, 4, 3, 1 << 60]));
        narrow(&mut short, &black_box([9, 8, 7, 6, 5, 4, 3, 1 << 30]));
    }
    let halves = long.iter().map(|&word| (word ^ word >> 32) as u32);
    halves.chain(short).fold(0, |sum, word| sum * 31 + word)
}
