//! Chains of iterator adapters, and the combinators of `Option` and `Result`.

// It is `any` that is tested.
#![allow(clippy::manual_contains)]

use core::hint::black_box;
use core::iter;

struct Collatz(u32);

impl Iterator for Collatz {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        (self.0 != 1).then(|| {
            self.0 = if self.0.is_multiple_of(2) {
                self.0 / 2
            } else {
                3 * self.0 + 1
            };
            self.0
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Number(i32),
    Operator(u8),
}

fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut bytes = text
        .bytes()
        .filter(|byte| !byte.is_ascii_whitespace())
        .peekable();
    iter::from_fn(move || match bytes.next()? {
        first @ b'0'..=b'9' => {
            let digits =
                iter::once(first).chain(iter::from_fn(|| bytes.next_if(u8::is_ascii_digit)));
            Some(Token::Number(
                digits.fold(0, |n, digit| n * 10 + i32::from(digit - b'0')),
            ))
        }
        other => Some(Token::Operator(other)),
    })
}

fn evaluate(text: &str) -> Result<i32, u8> {
    let start = (0i32, b'+');
    let step = |(total, operator): (i32, u8), token| match (token, operator) {
        (Token::Operator(next), _) => Ok((total, next)),
        (Token::Number(n), b'+') => Ok((total + n, 0)),
        (Token::Number(n), b'-') => Ok((total - n, 0)),
        (Token::Number(n), b'*') => total.checked_mul(n).map(|total| (total, 0)).ok_or(1),
        (Token::Number(n), b'/') => total.checked_div(n).map(|total| (total, 0)).ok_or(2),
        (_, unknown) => Err(unknown),
    };
    tokens(text).try_fold(start, step).map(|(total, _)| total)
}

pub fn run() -> u32 {
    let data = black_box([9u8, 200, 31, 4, 77, 150, 0, 255, 18, 64]);
    let grid = black_box([[1i8, -2, 3], [-4, 5, -6], [7, -8, 9]]);
    let fibonacci = iter::successors(Some((0u16, 1u16)), |&(a, b)| Some((b, a.checked_add(b)?)));
    let results = [
        Collatz(black_box(27)).count() as u32,
        Collatz(black_box(97))
            .skip_while(|&n| n < 1000)
            .take(20)
            .max()
            .unwrap_or(0),
        fibonacci
            .map(|pair| u32::from(pair.0))
            .filter(|n| n % 2 == 0)
            .sum(),
        data.iter()
            .copied()
            .cycle()
            .step_by(3)
            .take(25)
            .enumerate()
            .map(|(i, n)| i as u32 * u32::from(n))
            .sum(),
        data.iter()
            .zip(data.iter().rev())
            .filter_map(|(a, b)| a.checked_sub(*b))
            .map(u32::from)
            .product(),
        data.iter()
            .scan(0u8, |sum, &n| {
                sum.checked_add(n / 2).inspect(|&next| *sum = next)
            })
            .last()
            .map_or(0, u32::from),
        data.iter()
            .enumerate()
            .min_by_key(|&(_, n)| n.abs_diff(70))
            .map_or(0, |(i, _)| i as u32),
        data.iter()
            .map(|n| n.checked_add(1).map(u32::from))
            .sum::<Option<u32>>()
            .unwrap_or(5),
        data.into_iter()
            .reduce(|a, b| a.rotate_left(1) ^ b)
            .into_iter()
            .chain(data)
            .nth(4)
            .map_or(0, u32::from),
        grid.iter()
            .flatten()
            .rev()
            .fold(0i32, |sum, &n| sum * -3 + i32::from(n)) as u32,
        (0..black_box(6u8))
            .flat_map(|a| (a..=5).map(move |b| (a, b)))
            .filter(|(a, b)| (a + b) % 3 == 0)
            .count() as u32,
        (black_box(-300i16)..=300)
            .rev()
            .step_by(77)
            .map(i32::from)
            .sum::<i32>() as u32,
        (black_box(250u8)..=255).map(u32::from).sum(),
        ('a'..=black_box('k')).map_while(|c| c.to_digit(16)).sum(),
        u32::from(data.iter().any(|&n| n == 18))
            + 2 * u32::from(data.iter().all(|&n| n > 0))
            + 4 * u32::from(data.iter().lt(&data[1..])),
        data.first()
            .zip(data.get(black_box(12)))
            .map(|(a, b)| a + b)
            .or(data.last().copied())
            .filter(|n| n % 2 == 0)
            .xor(None)
            .map_or(1, u32::from),
    ];
    let sums =
        black_box(["12 + 30 * 1000 - 7 / 3", "5 / 0", "99999 * 99999", "1 ? 2"]).map(evaluate);
    let sums = sums.map(|sum| sum.map_or_else(u32::from, i32::cast_unsigned));
    results
        .iter()
        .chain(&sums)
        .fold(0, |hash: u32, n| hash.rotate_left(3).wrapping_add(*n))
}
