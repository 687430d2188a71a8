//! Checksums, ciphers and random number generators: long runs of 32- and 64-bit arithmetic.

use core::hash::{Hash, Hasher};
use core::hint::black_box;

const CRC_TABLE: [u32; 256] = {
    let mut table = [0; 256];
    let mut i = 0;
    while i < 256 * 8 {
        let entry = if i % 8 == 0 {
            i as u32 / 8
        } else {
            table[i / 8]
        };
        table[i / 8] = (entry >> 1) ^ ((entry & 1) * 0xEDB8_8320);
        i += 1;
    }
    table
};

fn crc32(bytes: &[u8]) -> u32 {
    !bytes.iter().fold(!0, |crc, &byte| {
        crc >> 8 ^ CRC_TABLE[usize::from(crc as u8 ^ byte)]
    })
}

fn adler32(bytes: &[u8]) -> u32 {
    let (a, b) = bytes.iter().fold((1, 0), |(a, b), &byte| {
        ((a + u32::from(byte)) % 65521, (b + a) % 65521)
    });
    b << 16 | a
}

fn sha1_block(block: &[u8; 64]) -> [u32; 5] {
    let mut words = [0; 80];
    for i in 0..80 {
        words[i] = match block.get(4 * i..4 * i + 4) {
            Some(bytes) => u32::from_be_bytes(bytes.try_into().unwrap()),
            None => (words[i - 3] ^ words[i - 8] ^ words[i - 14] ^ words[i - 16]).rotate_left(1),
        };
    }
    let [mut a, mut b, mut c, mut d, mut e] = [
        0x6745_2301u32,
        0xEFCD_AB89,
        0x98BA_DCFE,
        0x1032_5476,
        0xC3D2_E1F0,
    ];
    for (i, word) in words.into_iter().enumerate() {
        let (mixed, constant) = match i / 20 {
            0 => (b & c | !b & d, 0x5A82_7999),
            1 => (b ^ c ^ d, 0x6ED9_EBA1),
            2 => (b & c | b & d | c & d, 0x8F1B_BCDC),
            _ => (b ^ c ^ d, 0xCA62_C1D6),
        };
        let next = [mixed, e, constant, word]
            .into_iter()
            .fold(a.rotate_left(5), u32::wrapping_add);
        (a, b, c, d, e) = (next, a, b.rotate_left(30), c, d);
    }
    [a, b, c, d, e]
}

fn xtea([mut left, mut right]: [u32; 2], key: &[u32; 4]) -> [u32; 2] {
    let mut sum = 0u32;
    for _ in 0..32 {
        left = left.wrapping_add(
            (right << 4 ^ right >> 5).wrapping_add(right) ^ sum.wrapping_add(key[sum as usize & 3]),
        );
        sum = sum.wrapping_add(0x9E37_79B9);
        right = right.wrapping_add(
            (left << 4 ^ left >> 5).wrapping_add(left)
                ^ sum.wrapping_add(key[(sum >> 11) as usize & 3]),
        );
    }
    [left, right]
}

struct Pcg(u64);

impl Pcg {
    fn next(&mut self) -> u32 {
        let old = self.0;
        self.0 = old
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (((old >> 18 ^ old) >> 27) as u32).rotate_right((old >> 59) as u32)
    }
}

struct Fnv(u64);

impl Hasher for Fnv {
    fn write(&mut self, bytes: &[u8]) {
        bytes
            .iter()
            .for_each(|&byte| self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[derive(Hash)]
struct Key(u16, &'static str, (bool, i32));

pub fn run() -> u32 {
    let mut random = Pcg(black_box(42));
    let message: [u8; 300] = core::array::from_fn(|_| random.next() as u8);
    let [a, b, c, d, e] = sha1_block(message.first_chunk().unwrap());
    let [left, right] = xtea([crc32(&message), adler32(&message)], &[a, b, c, d]);
    let mut hasher = Fnv(0xCBF2_9CE4_8422_2325);
    black_box(Key(513, "key", (true, -9))).hash(&mut hasher);
    left ^ right.rotate_left(9) ^ e ^ (hasher.finish() >> 17) as u32
}
