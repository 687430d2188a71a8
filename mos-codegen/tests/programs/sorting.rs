//! The slice methods of `core`: sorting, searching, splitting and comparing.

use core::cmp::Reverse;
use core::hint::black_box;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
struct Score {
    points: u32,
    initials: [u8; 3],
    level: Option<u8>,
}

struct Hash(u32);

impl Hash {
    #[inline(never)]
    fn put(&mut self, value: u32) {
        self.0 = self.0.rotate_left(5).wrapping_add(value) ^ 0x55;
    }

    fn place(&mut self, place: Option<usize>) {
        self.put(place.map_or(999, |place| place as u32));
    }
}

pub fn run() -> u32 {
    let (mut hash, mut seed) = (Hash(0), black_box(0xACE1u16));
    let mut random = || {
        seed ^= seed << 7;
        seed ^= seed >> 9;
        seed ^= seed << 8;
        seed
    };
    let mut numbers: [i16; 150] = core::array::from_fn(|_| random() as i16 / 16);
    let mut bytes = numbers.map(|n| n as u8 % 50);
    hash.put(*numbers.select_nth_unstable(black_box(70)).1 as u32);
    numbers.sort_unstable();
    hash.put(numbers.is_sorted().into());
    for wanted in [numbers[0], numbers[77], -5000, 5000, 3] {
        hash.place(numbers.binary_search(&wanted).err());
        hash.place(Some(numbers.partition_point(|&n| n < wanted)));
    }

    let mut scores = [Score::default(); 24];
    scores.fill_with(|| Score {
        points: u32::from(random() % 4) << 15,
        initials: [b'A' + (random() % 3) as u8, b'B', random() as u8],
        level: (random() as u8).checked_sub(99),
    });
    scores.sort_unstable_by_key(|&score| Reverse(score));
    scores
        .iter()
        .for_each(|score| hash.put(score.points + u32::from(score.initials[2])));
    scores
        .chunk_by(|a, b| a.points == b.points)
        .for_each(|run| hash.put(run.len() as u32));

    hash.put(bytes.contains(&black_box(49)).into());
    hash.place(bytes.iter().rposition(|&byte| byte < 3));
    bytes
        .split(|&byte| byte % 16 == 0)
        .for_each(|part| hash.put(part.first().copied().unwrap_or(0).into()));
    bytes.rotate_right(black_box(37));
    let (left, right) = bytes.split_at_mut(75);
    left[..black_box(20)].swap_with_slice(&mut right[5..25]);
    for chunk in bytes.chunks_exact(4) {
        hash.put(u32::from_be_bytes(chunk.try_into().unwrap()));
    }
    bytes.rchunks_mut(black_box(7)).for_each(<[u8]>::reverse);
    let (pairs, rest) = bytes[1..].as_chunks::<2>();
    hash.put(
        pairs
            .iter()
            .map(|&pair| u32::from(u16::from_le_bytes(pair)))
            .sum::<u32>()
            + rest.len() as u32,
    );
    hash.put(bytes.starts_with(&bytes[..black_box(9)]).into());
    hash.put(bytes[..black_box(30)].cmp(&bytes[30..]) as u32);
    hash.put(numbers[..black_box(30)].cmp(&numbers[1..]) as u32);
    if let [first, .., middle, _, last] = *black_box(&bytes[..]) {
        hash.put(u32::from_le_bytes([first, middle, last, 0]));
    }
    hash.0
}
