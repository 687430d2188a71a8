//! Raw pointers, unions, alignment, atomics, statics that point at statics, and large values.

use core::cell::{OnceCell, UnsafeCell};
use core::hint::black_box;
use core::mem::{self, MaybeUninit};
use core::sync::atomic::{AtomicBool, AtomicU8, AtomicU16, Ordering};

struct Node {
    value: u16,
    next: Option<&'static Node>,
}

static RING: [Node; 3] = [
    Node {
        value: 5,
        next: Some(&RING[2]),
    },
    Node {
        value: 600,
        next: Some(&RING[0]),
    },
    Node {
        value: 7,
        next: Some(&RING[1]),
    },
];

#[repr(C, packed)]
#[derive(Clone, Copy)]
struct Header {
    tag: u8,
    length: u32,
    flags: i16,
}

union Word {
    whole: u32,
    halves: [u16; 2],
    real: f32,
}

#[repr(align(256))]
struct Page(UnsafeCell<[u8; 256]>);

// SAFETY: there is one thread.
unsafe impl Sync for Page {}

#[repr(align(16))]
struct Aligned([u8; 5]);

static PAGE: Page = Page(UnsafeCell::new([3; 256]));
static READY: AtomicBool = AtomicBool::new(false);
static TICKS: AtomicU8 = AtomicU8::new(250);
static TOTAL: AtomicU16 = AtomicU16::new(1000);

#[derive(Clone, Copy)]
struct Large {
    name: [u8; 300],
    totals: [u64; 3],
}

#[inline(never)]
fn bumped(mut large: Large, at: usize) -> Large {
    large.name[at] += 1;
    large.totals[at % 3] += u64::from(large.name[at]) << 36;
    large
}

#[inline(never)]
fn spread(a: u64, b: u64, c: u128, d: (u32, u32), e: [u16; 4], f: i64) -> (u128, u64) {
    (
        c.wrapping_add(a.into()) << 3,
        b ^ u64::from(d.0 - d.1) ^ u64::from(e[3]) ^ f as u64,
    )
}

pub fn run() -> u32 {
    let mut hash = 0u32;
    let mut put = |value: u32| hash = hash.rotate_left(5) ^ value;
    core::iter::successors(Some(black_box(&RING[0])), |node| node.next)
        .take(7)
        .for_each(|node| put(node.value.into()));

    let bytes = black_box([9u8, 1, 2, 3, 4, 5, 0xFE, 0xFF, 8]);
    let mut squares = [const { MaybeUninit::<u16>::uninit() }; 140];
    // SAFETY: every access is within an object, and reads what was written.
    unsafe {
        let header = bytes
            .as_ptr()
            .add(black_box(1))
            .cast::<Header>()
            .read_unaligned();
        put(header.length ^ header.flags as u32 ^ u32::from(header.tag));
        put(black_box(Word { whole: 0x1234_5678 }).halves[1].into());
        put(black_box(Word { real: 1.5 }).whole);

        let range = squares.as_mut_ptr_range();
        let mut at = range.end;
        while at != range.start {
            at = at.sub(1);
            at.write(MaybeUninit::new(
                (at.offset_from(range.start) as u16).pow(2),
            ));
        }
        core::ptr::copy(range.start, range.start.add(3), black_box(130));
        put(
            mem::transmute::<[mem::MaybeUninit<u16>; 140], [u16; 140]>(squares)
                .iter()
                .map(|&n| u32::from(n))
                .sum(),
        );

        let page = black_box(PAGE.0.get()).cast::<u8>();
        page.add(250).write_bytes(9, 6);
        page.add(252).cast::<u32>().write_volatile(0xA1B2_C3D4);
        put((page.addr() % 256) as u32
            + page.add(248).cast::<u64>().read_volatile().rotate_left(20) as u32);
    }
    let aligned = Aligned([1; 5]);
    put((black_box(&raw const aligned).addr() % 16) as u32 + u32::from(aligned.0[4]));

    READY.store(black_box(true), Ordering::Release);
    TICKS.store(
        TICKS.load(Ordering::Relaxed).wrapping_add(9),
        Ordering::SeqCst,
    );
    TOTAL.store(
        TOTAL.load(Ordering::Acquire) + u16::from(TICKS.load(Ordering::Relaxed)),
        Ordering::Relaxed,
    );
    put(u32::from(READY.load(Ordering::Acquire)) + u32::from(TOTAL.load(Ordering::SeqCst)));

    let mut first = Large {
        name: [7; 300],
        totals: [1, 2, 3],
    };
    let mut second = bumped(bumped(first, black_box(299)), black_box(4));
    mem::swap(black_box(&mut first), &mut second);
    put((first.totals.iter().sum::<u64>() >> 30) as u32
        + u32::from(first.name[299] - second.name[299]));
    let pointer: fn(_, _, _, _, _, _) -> _ = spread;
    let (wide, narrow) = black_box(pointer)(u64::MAX, 1 << 40, 1 << 100, (9, 4), [1, 2, 3, 4], -77);
    put((wide >> 75) as u32 ^ wide as u32 ^ (narrow >> 20) as u32);

    let lazy = OnceCell::new();
    put(*black_box(&lazy).get_or_init(|| 11) + *lazy.get_or_init(|| 22));
    hash
}
