//! Closures, function pointers, trait objects, long argument lists and volatile access.

use core::hint::black_box;

trait Animal {
    fn legs(&self) -> u8;
    fn feed(&mut self, grams: u32, times: u16) -> u32;
}

struct Bird(u16);
struct Spider {
    eaten: u32,
}

impl Animal for Bird {
    fn legs(&self) -> u8 {
        2
    }

    fn feed(&mut self, grams: u32, times: u16) -> u32 {
        self.0 += times;
        grams / u32::from(self.0)
    }
}

impl Animal for Spider {
    fn legs(&self) -> u8 {
        8 - (self.eaten & 1) as u8
    }

    fn feed(&mut self, grams: u32, times: u16) -> u32 {
        self.eaten += grams * u32::from(times);
        self.eaten
    }
}

static OPERATIONS: [fn(u16, u8) -> u16; 3] = [
    |a, b| a ^ u16::from(b),
    |a, b| a.wrapping_mul(b.into()),
    |a, b| a >> (b & 3),
];
static mut PORT: u16 = 0;

#[inline(never)]
fn each(count: u8, action: &mut dyn FnMut(u8)) {
    (0..count).for_each(action);
}

#[inline(never)]
fn many(a: u8, b: u16, c: u32, d: i8, e: &u8, f: bool) -> (u32, u16) {
    (
        c.wrapping_add(a.into()).wrapping_add(d as u32),
        if f { b } else { u16::from(*e) },
    )
}

#[inline(never)]
fn fibonacci(n: u8) -> u16 {
    let (mut a, mut b) = (0u16, 1u16);
    for _ in 0..n {
        (a, b) = (b, a.wrapping_add(b));
    }
    a
}

pub fn run() -> u32 {
    let (mut bird, mut spider) = (Bird(1), Spider { eaten: 3 });
    let mut sum = 0u32;
    for animal in black_box([&mut bird as &mut dyn Animal, &mut spider]) {
        sum += animal.feed(100_001, 7) + u32::from(animal.legs());
    }
    let mut value = 999;
    each(
        20,
        black_box(&mut |i| value = OPERATIONS[usize::from(i) % 3](value, i) | 1),
    );
    for i in 0..5 {
        let (wide, narrow) = many(
            i,
            fibonacci(i * 7),
            sum,
            -(i as i8),
            &black_box(9),
            i & 1 == 0,
        );
        let port = &raw mut PORT;
        // SAFETY: nothing else uses it.
        unsafe { port.write_volatile(port.read_volatile().wrapping_add(narrow)) };
        sum = wide ^ many(1, 2, wide << 1, 4, &i, false).0;
    }
    // SAFETY: as above.
    sum ^ u32::from(value) << 16 ^ u32::from(unsafe { (&raw const PORT).read_volatile() })
}
