//! A stack machine, a compressor and long arithmetic: dense `match`, errors and running state.

use core::hint::black_box;

#[derive(Clone, Copy)]
enum Op {
    Push(i32),
    Load(u8),
    Store(u8),
    Add,
    Multiply,
    Remainder,
    Duplicate,
    Swap,
    JumpIfNotZero(i8),
    Halt,
}

#[derive(Clone, Copy)]
#[repr(u16)]
enum Fault {
    Underflow = 10,
    Overflow = 300,
    DivideByZero = 4000,
    Lost = 50000,
}

#[derive(Default)]
struct Machine {
    stack: [i32; 6],
    depth: usize,
    variables: [i32; 4],
}

impl Machine {
    fn push(&mut self, value: i32) -> Result<(), Fault> {
        *self.stack.get_mut(self.depth).ok_or(Fault::Overflow)? = value;
        self.depth += 1;
        Ok(())
    }

    fn pop(&mut self) -> Result<i32, Fault> {
        self.depth = self.depth.checked_sub(1).ok_or(Fault::Underflow)?;
        Ok(self.stack[self.depth])
    }

    fn run(&mut self, program: &[Op]) -> Result<i32, Fault> {
        let mut next = 0usize;
        loop {
            let op = *program.get(next).ok_or(Fault::Lost)?;
            next += 1;
            match op {
                Op::Push(n) => self.push(n)?,
                Op::Load(i) => self.push(self.variables[usize::from(i)])?,
                Op::Store(i) => self.variables[usize::from(i)] = self.pop()?,
                Op::Add | Op::Multiply | Op::Remainder => {
                    let (b, a) = (self.pop()?, self.pop()?);
                    self.push(match op {
                        Op::Add => a.wrapping_add(b),
                        Op::Multiply => a.wrapping_mul(b),
                        _ => a.checked_rem(b).ok_or(Fault::DivideByZero)?,
                    })?;
                }
                Op::Duplicate => self.pop().and_then(|n| self.push(n).and(self.push(n)))?,
                Op::Swap => self.stack[..self.depth].reverse(),
                Op::JumpIfNotZero(by) if self.pop()? != 0 => {
                    next = next.wrapping_add_signed(by.into())
                }
                Op::JumpIfNotZero(_) => {}
                Op::Halt => return self.pop(),
            }
        }
    }
}

/// Each match is a distance and a length; each literal has a distance of zero.
fn compress(input: &[u8], mut emit: impl FnMut(u8, u8)) {
    let mut at = 0;
    while at < input.len() {
        let length = |back: usize| {
            input[at..]
                .iter()
                .zip(&input[at - back..])
                .take_while(|(a, b)| a == b)
                .count()
        };
        match (1..=at.min(40)).map(|back| (length(back), back)).max() {
            Some((length @ 3.., back)) => {
                emit(back as u8, length as u8);
                at += length;
            }
            _ => {
                emit(0, input[at]);
                at += 1;
            }
        }
    }
}

fn factorial_digit_sum(n: u16) -> u32 {
    let (mut limbs, mut used) = ([0u16; 40], 1);
    limbs[0] = 1;
    for factor in 2..=n {
        let mut carry = 0;
        for limb in &mut limbs[..used] {
            carry += u32::from(*limb) * u32::from(factor);
            (*limb, carry) = ((carry % 10000) as u16, carry / 10000);
        }
        if carry > 0 {
            limbs[used] = carry as u16;
            used += 1;
        }
    }
    limbs
        .iter()
        .flat_map(|limb| [1, 10, 100, 1000].map(|place| u32::from(limb / place % 10)))
        .sum()
}

pub fn run() -> u32 {
    use Op::*;
    let programs: [&[Op]; 5] = [
        &[
            Push(20),
            Store(0),
            Push(1),
            Load(0),
            Multiply,
            Push(-1_000_003),
            Remainder,
            Load(0),
            Push(-1),
            Add,
            Duplicate,
            Store(0),
            JumpIfNotZero(-10),
            Halt,
        ],
        &[Push(0), Push(1), Swap, Remainder],
        &[Push(1), Duplicate, Duplicate, JumpIfNotZero(-3)],
        &[Add],
        &[Push(1)],
    ];
    let mut hash = factorial_digit_sum(black_box(60));
    for program in black_box(programs) {
        hash = hash.rotate_left(6)
            ^ Machine::default()
                .run(program)
                .map_or_else(|fault| fault as u32, |n| n as u32);
    }
    let text = black_box(b"the rat bites. the rat bites. the bat hits!!!!!!!! the rat flees.");
    let (mut output, mut used) = ([0; 80], 0);
    compress(text, |back, byte| {
        hash = hash.wrapping_mul(3) ^ u32::from(back);
        for _ in 0..if back == 0 { 1 } else { byte } {
            output[used] = if back == 0 {
                byte
            } else {
                output[used - usize::from(back)]
            };
            used += 1;
        }
    });
    assert_eq!(output[..used], text[..]);
    hash
}
