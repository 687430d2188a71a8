//! Tokenisers, stacks and tables of names, in the shapes that the passes for fast code look for.

use core::hint::black_box;

const TEXT: &str = "the guard saw a light, and the light saw the guard; 12 dogs and 340 cats slept";

struct Stack<T> {
    items: [T; 8],
    length: usize,
}

impl<T: Copy> Stack<T> {
    fn push(&mut self, item: T) {
        self.items[self.length] = item;
        self.length += 1;
    }

    fn pop(&mut self) -> T {
        self.length -= 1;
        self.items[self.length]
    }
}

#[inline(never)]
fn apply(values: &mut Stack<i16>, operator: u8) {
    let (b, a) = (values.pop(), values.pop());
    values.push(if operator == b'*' { a * b } else { a - b / 8 });
}

#[inline(never)]
fn evaluate(text: &[u8]) -> i16 {
    let mut values = Stack {
        items: [0; 8],
        length: 0,
    };
    let mut operators = Stack {
        items: [(0, 0); 8],
        length: 0,
    };
    let mut bytes = text.iter().copied().peekable();
    while let Some(c) = bytes.next() {
        if c.is_ascii_digit() {
            let mut number = i16::from(c - b'0');
            while let Some(c) = bytes.next_if(u8::is_ascii_digit) {
                number = number * 10 + i16::from(c - b'0');
            }
            values.push(number);
            continue;
        }
        while operators.length > 0 && operators.items[operators.length - 1].0 <= c {
            apply(&mut values, operators.pop().1);
        }
        operators.push((c, c));
    }
    while operators.length > 0 {
        apply(&mut values, operators.pop().1);
    }
    values.pop()
}

#[derive(Clone, Copy, Default)]
struct Entry {
    name: [u8; 8],
    length: u8,
    count: u16,
}

#[inline(never)]
fn count_words() -> u32 {
    let (mut new, mut old) = ([Entry::default(); 32], [Entry::default(); 32]);
    for word in black_box(TEXT).split(|c: char| !c.is_ascii_alphanumeric()) {
        let word = &word.as_bytes()[..word.len().min(8)];
        let mut at = word.iter().fold(0u8, |sum, &c| sum.rotate_left(3) ^ c) as usize % 32;
        while new[at].count > 0 && new[at].name[..usize::from(new[at].length)] != *word {
            at = (at + 1) % 32;
        }
        old[31 - at] = new[at];
        new[at].name[..word.len()].copy_from_slice(word);
        (new[at].length, new[at].count) = (word.len() as u8, new[at].count + 1);
    }
    let mut sum = 0u32;
    for at in 0..32 {
        sum = sum.wrapping_mul(3) ^ u32::from(new[at].count * 16 + old[at].count);
        sum ^= u32::from(old[at].name[at % 8]) << 8;
    }
    sum
}

struct Pages {
    bytes: [u8; 400],
    length: usize,
}

#[inline(never)]
fn escape() -> u32 {
    let mut out = Pages {
        bytes: [0; 400],
        length: 0,
    };
    for _ in 0..black_box(4) {
        for c in TEXT.bytes().filter(|&c| c != b',') {
            out.bytes[out.length] = c;
            out.length += 1;
        }
    }
    let wanted = black_box(&b"light"[..]);
    let found = out.bytes[..out.length].windows(wanted.len());
    found.filter(|&window| window == wanted).count() as u32
}

pub fn run() -> u32 {
    let formulas = black_box(["25*26-300", "7-2*1000-9*9"]);
    let values = formulas.map(|formula| evaluate(formula.as_bytes()) as u16);
    (count_words() ^ u32::from(values[0]) << 16 ^ u32::from(values[1])).wrapping_add(escape())
}
