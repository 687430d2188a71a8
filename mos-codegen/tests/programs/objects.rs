//! Trait objects and closures that hold others of their own type, and destructors.

use core::cell::{Cell, RefCell};
use core::hint::black_box;

trait Shape {
    fn area(&self) -> u32;
    fn corners(&self) -> u32 {
        0
    }
}

struct Square(u16);
struct Circle(u8);
struct Scaled<'a>(&'a dyn Shape, u8);
struct Group<'a>(&'a [&'a dyn Shape]);

impl Shape for Square {
    fn area(&self) -> u32 {
        u32::from(self.0).pow(2)
    }

    fn corners(&self) -> u32 {
        4
    }
}

impl Shape for Circle {
    fn area(&self) -> u32 {
        u32::from(self.0).pow(2) * 355 / 113
    }
}

impl Shape for Scaled<'_> {
    fn area(&self) -> u32 {
        self.0.area() * u32::from(self.1) + self.0.corners()
    }
}

impl Shape for Group<'_> {
    fn area(&self) -> u32 {
        let mut areas = [0; 4];
        for (area, shape) in black_box(&mut areas).iter_mut().zip(self.0) {
            *area = shape.area();
        }
        areas.iter().fold(0, |sum, area| sum * 3 + area)
    }

    fn corners(&self) -> u32 {
        self.0.iter().map(|shape| shape.corners()).sum()
    }
}

fn compose<'a>(f: &'a dyn Fn(u16) -> u16, g: &'a dyn Fn(u16) -> u16) -> impl Fn(u16) -> u16 + 'a {
    move |n| g(f(n)).wrapping_add(n)
}

struct State(fn(u8, &mut u16) -> State);

fn in_word(byte: u8, words: &mut u16) -> State {
    if byte == b' ' {
        *words += 1;
        return State(between_words);
    }
    State(in_word)
}

fn between_words(byte: u8, _: &mut u16) -> State {
    State(if byte == b' ' { between_words } else { in_word })
}

struct Guard<'a>(&'a Cell<u32>, u8);

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() * 10 + u32::from(self.1));
    }
}

#[inline(never)]
fn guarded(log: &Cell<u32>, early: bool) -> Option<Guard<'_>> {
    let (_first, second) = (Guard(log, 1), Guard(log, 2));
    (!early).then_some(())?;
    let _third = Guard(log, 3);
    Some(second)
}

#[inline(never)]
fn total(numbers: &mut dyn Iterator<Item = u8>) -> u32 {
    numbers.map(u32::from).sum()
}

pub fn run() -> u32 {
    let (square, circle) = (Square(black_box(12)), Circle(black_box(9)));
    let scaled = Scaled(&square, 3);
    let inner = Group(&[&scaled, &circle, &Scaled(&scaled, 2)]);
    let outer = Group(&[&circle, &inner, &square, &Scaled(&inner, 5)]);
    let shape: &dyn Shape = black_box(&outer);
    let mut hash = shape.area() ^ shape.corners() << 20;

    let offset = black_box(77);
    let (add, double) = (|n: u16| n.wrapping_add(offset), |n: u16| n.rotate_left(1));
    let once = compose(black_box(&add), black_box(&double));
    let twice = compose(black_box(&once), black_box(&once));
    hash = hash.rotate_left(5) ^ u32::from(compose(black_box(&twice), &add)(1234));

    let (mut state, mut words) = (State(between_words), 0);
    for byte in black_box("  one two   three ").bytes() {
        state = (state.0)(byte, &mut words);
    }

    let log = Cell::new(0);
    drop((
        guarded(&log, black_box(true)),
        guarded(&log, black_box(false)),
    ));
    let shared = RefCell::new([1u8, 2, 3]);
    let held = black_box(&shared).borrow();
    let refused = black_box(&shared).try_borrow_mut().is_err();
    drop(held);
    shared.borrow_mut()[1] = 40;
    let mut items = shared.into_inner().into_iter();
    let items: &mut dyn Iterator<Item = u8> = black_box(&mut items);
    hash ^ log.get().rotate_left(9)
        ^ u32::from(words) << 28
        ^ u32::from(refused)
        ^ total(black_box(&mut items.chain(5..9)))
}
