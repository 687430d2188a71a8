//! Derived `Debug` and nested `Display`, in which `core::fmt` comes back to itself through pointers.

// Only `{:?}` reads some of the fields.
#![allow(dead_code)]

use core::fmt::{self, Write};
use core::hint::black_box;

struct Buffer {
    bytes: [u8; 700],
    used: usize,
}

impl Write for Buffer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = self.bytes.get_mut(self.used..self.used + text.len());
        room.ok_or(fmt::Error)?.copy_from_slice(text.as_bytes());
        self.used += text.len();
        Ok(())
    }
}

#[derive(Debug, Clone, Copy)]
struct Point {
    x: i16,
    y: i16,
}

#[derive(Debug)]
enum Order {
    Wait,
    Go(Point, Option<u8>),
    Patrol {
        route: [Point; 2],
        name: &'static str,
    },
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "({:+}, {:04})", self.x, self.y)
    }
}

struct Leg(Point, Point);

impl fmt::Display for Leg {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} -> {}", self.0, self.1)
    }
}

pub fn run() -> u32 {
    let (here, there) = black_box((Point { x: 3, y: -40 }, Point { x: -1200, y: 7 }));
    let orders = [
        Order::Wait,
        Order::Go(here, Some(2)),
        Order::Patrol {
            route: [here, there],
            name: "north\n\"gate\"",
        },
    ];
    let mut buffer = Buffer {
        bytes: [0; 700],
        used: 0,
    };
    let fits = writeln!(
        buffer,
        "{orders:?} {:#?} {} {:#010b} {:?}",
        orders[2],
        Leg(here, there),
        black_box(37u8),
        black_box(u64::MAX)
    );
    let text = &buffer.bytes[..buffer.used];
    text.iter().fold(u32::from(fits.is_ok()), |hash, &byte| {
        hash.wrapping_mul(33) ^ u32::from(byte)
    })
}
