//! Tables of structs in statics and in `run`, which the compiler is free to rearrange.

// A reference to a `static mut` must go through a raw pointer.
#![allow(clippy::deref_addrof)]

use core::hint::black_box;

#[derive(Clone, Copy)]
struct Particle {
    x: i16,
    speed: i8,
    life: u8,
    mass: u32,
}

static mut PARTICLES: [Particle; 70] = [Particle {
    x: 500,
    speed: -3,
    life: 9,
    mass: 0x0102_0304,
}; 70];
static mut HEIGHTS: [[u16; 12]; 11] = [[0; 12]; 11];
static mut SEED: u16 = 0xBEEF;
static SQUARES: [u16; 256] = {
    let (mut table, mut i) = ([0; 256], 0);
    while i < 256 {
        table[i] = (i * i) as u16;
        i += 1;
    }
    table
};

fn random() -> u8 {
    // SAFETY: there is one thread, and no reference is kept.
    unsafe {
        SEED = SEED.wrapping_mul(25173).wrapping_add(13849);
        (SEED >> 8) as u8
    }
}

#[inline(never)]
fn tally(counts: &mut [u16; 50], draws: u8) {
    for _ in 0..draws {
        counts[usize::from(random() % 50)] += 300;
    }
}

#[inline(never)]
fn weigh(counts: &[u16; 50]) -> u32 {
    counts
        .iter()
        .fold(0, |sum: u32, &count| sum.wrapping_mul(3) ^ u32::from(count))
}

pub fn run() -> u32 {
    // SAFETY: nothing else uses them.
    let (particles, heights) = unsafe { (&mut *&raw mut PARTICLES, &mut *&raw mut HEIGHTS) };
    let mut hash = 0u32;
    for round in 0..black_box(5) {
        // These must be zeros again each time, although only a callee writes to them.
        let mut counts = [0; 50];
        tally(&mut counts, 20 + round);
        hash = hash.rotate_left(3) ^ weigh(&counts);

        for particle in particles.iter_mut() {
            particle.x += i16::from(particle.speed) * 7;
            particle.life = particle.life.saturating_sub(random() & 3);
            if particle.life == 0 {
                *particle = Particle {
                    x: -40,
                    speed: random() as i8,
                    life: 5,
                    mass: particle.mass.rotate_left(3),
                };
            }
        }
        for y in 1..10 {
            for x in (1..11).rev() {
                let around = heights[y - 1][x] / 4
                    + heights[y + 1][x] / 4
                    + heights[y][x - 1] / 4
                    + heights[y][x + 1] / 8;
                heights[y][x] = around + SQUARES[usize::from(random())] / 16;
            }
        }
    }
    for i in (0..70).step_by(3) {
        let Particle { x, life, mass, .. } = particles[69 - i];
        hash = hash.wrapping_mul(5)
            ^ x as u32
            ^ mass
            ^ u32::from(life)
            ^ u32::from(heights[i / 7][i % 12]);
    }
    hash
}
