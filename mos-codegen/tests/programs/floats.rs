//! Every operation on `f32` and `f64`, on the numbers at which rounding and ranges change.

// With a NaN, `a < b || a > b` is not `a != b`.
#![allow(clippy::double_comparisons)]

use core::hint::black_box;

struct Hash(u32);

impl Hash {
    #[inline(never)]
    fn add(&mut self, value: u64) {
        self.0 = (self.0.rotate_left(5) ^ value as u32).wrapping_add((value >> 32) as u32);
    }
}

macro_rules! trial {
    ($name:ident, $float:ident, $other:ident) => {
        fn $name(hash: &mut Hash) {
            let bits = |x: $float| {
                if x.is_nan() {
                    1
                } else {
                    u64::from(x.to_bits())
                }
            };
            let numbers = black_box([
                0.0,
                -0.0,
                1.0,
                -2.5,
                0.1,
                127.9,
                -32_769.0,
                4_294_967_296.0,
                1e30,
                1.0 + $float::EPSILON,
                $float::MAX,
                $float::MIN_POSITIVE,
                $float::from_bits(3),
                $float::NEG_INFINITY,
                $float::NAN,
            ]);
            for &a in &numbers {
                for &b in &numbers {
                    for result in [
                        a + b,
                        a - b,
                        a * b,
                        a / b,
                        a % b,
                        a.min(b) + 0.0,
                        a.max(b) + 0.0,
                        b.copysign(a),
                    ] {
                        hash.add(bits(result));
                    }
                    for holds in [a == b, a != b, a < b, a <= b, a > b, a >= b, a < b || a > b] {
                        hash.add(holds.into());
                    }
                    hash.add(a.partial_cmp(&b).map_or(9, |order| order as u64));
                }
                for whole in [
                    a as u8 as u64,
                    a as i8 as u64,
                    a as u16 as u64,
                    a as i16 as u64,
                    a as u32 as u64,
                    a as i32 as u64,
                    a as u64,
                    a as i64 as u64,
                    (a as i128 >> 64) as u64,
                ] {
                    hash.add(whole);
                    for back in [
                        whole as i8 as $float,
                        whole as u16 as $float,
                        whole as i32 as $float,
                        whole as $float,
                    ] {
                        hash.add(bits(back));
                    }
                }
                hash.add(bits(black_box(a as $other) as $float) ^ bits(-a.abs()).rotate_left(9));
                hash.add(a.classify() as u64 + 8 * u64::from(a.is_finite()));
            }
        }
    };
}

trial!(singles, f32, f64);
trial!(doubles, f64, f32);

pub fn run() -> u32 {
    let mut hash = Hash(0);
    singles(&mut hash);
    doubles(&mut hash);
    hash.0
}
