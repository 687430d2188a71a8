//! Structs, enums, `match`, pointers and wide loads and stores.

use core::hint::black_box;

#[derive(Clone, Copy, PartialEq)]
struct Point {
    x: i16,
    y: i8,
}

#[derive(Clone, Copy)]
enum Shape {
    Dot(Point),
    Line(Point, Point),
    Disc { centre: Point, radius: u32 },
    Nothing,
}

static NAMES: [&str; 4] = ["dot", "line", "disc", "nothing at all"];
static mut WIDE: [u64; 40] = [0x0102_0304_0506_0708; 40];

#[inline(never)]
fn make(n: u8) -> Shape {
    let point = Point {
        x: i16::from(n) * -37,
        y: n as i8,
    };
    match n % 4 {
        0 => Shape::Dot(point),
        1 => Shape::Line(point, Point { x: 5, y: -5 }),
        2 => Shape::Disc {
            centre: point,
            radius: u32::from(n) << 13,
        },
        _ => Shape::Nothing,
    }
}

#[inline(never)]
fn measure(shape: &Shape) -> Option<u32> {
    match *shape {
        Shape::Dot(point) => Some(point.x as u32),
        Shape::Line(from, to) if from != to => Some(from.x.abs_diff(to.x).into()),
        Shape::Disc { centre, radius } => radius.checked_add_signed(centre.y.into()),
        _ => None,
    }
}

#[inline(never)]
fn interpret(op: u8, value: u16) -> u16 {
    match op {
        0 => value.wrapping_add(1),
        1 => value.wrapping_sub(1),
        2 | 9 => value << 1,
        3 => value >> 1,
        4 => !value,
        5 => value ^ 0x5A5A,
        6 => value.swap_bytes(),
        7 => value | 3,
        8 => value.wrapping_mul(3),
        10 => value.wrapping_add(300),
        20..=29 => value.wrapping_neg(),
        _ => value,
    }
}

#[inline(never)]
fn exchange(a: &mut u32, b: &mut u32) {
    core::mem::swap(a, b);
}

pub fn run() -> u32 {
    let mut shapes = [Shape::Nothing; 50];
    for (i, shape) in shapes.iter_mut().enumerate() {
        *shape = make(black_box(i as u8 * 5));
    }
    let (mut sum, mut other, mut value) = (0u32, 1u32, 77);
    for (i, shape) in shapes.iter().enumerate() {
        sum = sum.wrapping_add(measure(shape).unwrap_or(NAMES[i % 4].len() as u32));
        exchange(&mut sum, &mut other);
        value = interpret(i as u8 % 31, value);
        sum ^= match black_box(value) % 1000 {
            1 => 5,
            300 => 6,
            999 => 7,
            n => n.into(),
        };
    }
    // SAFETY: nothing else uses it.
    let wide = unsafe { &mut *core::ptr::addr_of_mut!(WIDE) };
    for i in 1..wide.len() {
        wide[i] = wide[i - 1].wrapping_add(wide[black_box(i)] >> 9);
    }
    sum ^ other.rotate_left(7) ^ (wide[39] >> 20) as u32
}
