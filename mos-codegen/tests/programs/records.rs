//! Arrays of structs beside their lengths, which iterators search, fold and shift. None of it needs a pointer.

use core::hint::black_box;

#[derive(Clone, Copy, Default)]
struct Job {
    name: [u8; 3],
    key: u16,
    credit: i16,
    after: Option<usize>,
    before: Option<usize>,
}

struct Board {
    jobs: [Job; 30],
    count: usize,
}

impl Board {
    fn jobs(&self) -> &[Job] {
        &self.jobs[..self.count]
    }

    fn add(&mut self, job: Job) -> &mut Self {
        if let Err(at) = self.jobs().binary_search_by_key(&job.key, |job| job.key)
            && self.count < self.jobs.len()
        {
            self.jobs.copy_within(at..self.count, at + 1);
            self.jobs[at] = job;
            self.count += 1;
        }
        self
    }

    fn remove(&mut self, name: [u8; 3]) -> &mut Self {
        if let Some(at) = self.jobs().iter().position(|job| job.name == name) {
            self.jobs.copy_within(at + 1..self.count, at);
            self.count -= 1;
        }
        self
    }

    fn richest(&self) -> Option<&Job> {
        let odd = self.jobs().iter().filter(|job| job.key % 2 == 1);
        odd.max_by_key(|job| job.credit)
    }

    /// Follows the links from a job, and adds up credits until they overflow.
    fn chain(&self, first: usize) -> Option<i16> {
        let (mut link, mut sum) = (self.jobs[first].after, 0_i16);
        for _ in (1..=first).rev() {
            let job = &self.jobs[link?];
            sum = sum
                .checked_add(job.credit)?
                .checked_sub(self.jobs[first].credit)?;
            link = job.before;
        }
        Some(sum)
    }
}

fn digits(text: &[u8]) -> u16 {
    let mut sum = 0_u16;
    for &byte in text.iter().take(7) {
        sum = match byte {
            b'0'..=b'9' => sum.wrapping_mul(10).wrapping_add((byte - b'0').into()),
            b'A'..=b'Z' => sum ^ u16::from(byte - b'A'),
            b'a'..=b'z' => sum.wrapping_add((byte - b'a').into()),
            b'+' => !sum,
            b'/' => sum / 2,
            _ => sum >> 4,
        };
    }
    sum
}

pub fn run() -> u32 {
    let mut board = Board {
        jobs: [Job::default(); 30],
        count: 0,
    };
    let (mut seed, mut total) = (black_box(1_u16), 0_u32);
    for _ in 0..200 {
        seed = seed.wrapping_mul(25_173).wrapping_add(13_849);
        let [low, high] = seed.to_le_bytes();
        let link = |byte: u8| (byte < 240).then_some(usize::from(byte / 8));
        let job = Job {
            name: [b'j', low & 3, high >> 6],
            key: seed % 101,
            credit: seed.cast_signed() / -3,
            after: link(low),
            before: link(high),
        };
        board.add(job).remove([b'j', high & 7, low >> 6]);
        total += board.richest().map_or(0, |job| u32::from(job.key));
        total += board
            .chain(usize::from(high % 9))
            .map_or(1, |sum| sum.unsigned_abs().into());
        let mut text = *b"1?7?05+9";
        (text[1], text[3]) = (low & 63, high & 127);
        total += u32::from(digits(&text));
    }
    total
}
