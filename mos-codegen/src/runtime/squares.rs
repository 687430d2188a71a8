//! Multiplies each pair of bytes by looking up `(a + b)² / 4 - (a - b)² / 4`.
//!
//! `t0` and `t1` are the pages of the low bytes, `t2` and `t3` those of the high bytes.

use super::{A, Source, each, slots};
use crate::tables::{Table, planes};

pub fn table() -> Table {
    planes((0..512).map(|n| n * n / 4), 2).concat()
}

/// With slot `a` in A, leaves its sum with slot `b` in X and the carry, and the size of their difference in Y.
fn indexes(a: usize, b: usize) -> String {
    format!(
        "sec; sbc s{b}; bcs apart{a}_{b}; eor #255; adc #1; apart{a}_{b}:; tay; lda s{a}; clc; adc s{b}; tax"
    )
}

/// Leaves the low byte of their product in slot `low`, and the high byte in A.
fn whole_product(a: usize, b: usize, low: usize) -> String {
    format!(
        "{}; bcc near{a}_{b}; lda t1,x; sbc t0,y; sta s{low}; lda t3,x; jmp high{a}_{b};
        near{a}_{b}:; sec; lda t0,x; sbc t0,y; sta s{low}; lda t2,x; high{a}_{b}:; sbc t2,y",
        indexes(a, b)
    )
}

/// The low `count` bytes of a product. It skips the high bytes that are zero.
pub fn multiply(width: usize, by: usize, count: usize) -> Source {
    let (sum, spare) = (width + by, width + by + count);
    let first = whole_product(0, width, sum);
    if sum == 2 {
        let results = [slots(sum..sum + 1), vec![A]].concat();
        return Source::spilling(sum, &format!("{first}; rts"), results);
    }
    let pair = |a: usize, j: usize| {
        let (b, at) = (width + j, sum + a + j);
        let add = if at + 1 == spare {
            format!(
                "{}; lda t0,x; bcc near{a}_{b}; lda t1,x; near{a}_{b}:; sec; sbc t0,y; clc; adc s{at}; sta s{at};",
                indexes(a, b)
            )
        } else {
            let carry = each(at + 2..spare, |s| {
                format!(
                    "{} none{a}_{b}; inc s{s}",
                    if s == at + 2 { "bcc" } else { "bne" }
                )
            });
            format!(
                "{}; tax; lda s{spare}; clc; adc s{at}; sta s{at}; txa; adc s{next}; sta s{next}; {carry}",
                whole_product(a, b, spare),
                next = at + 1
            )
        };
        match (a, j) {
            (0, 0) => String::new(),
            (_, 0) => format!("{add} none{a}_{b}:"),
            _ => format!("lda s{b}; beq none{a}_{b}; lda s{a}; {add} none{a}_{b}:"),
        }
    };
    let rows = each(0..width, |a| {
        let skip = if a == 0 {
            String::new()
        } else {
            format!("lda s{a}; beq row{a};")
        };
        format!(
            "{skip} {} row{a}:",
            each(0..by.min(count - a), |j| pair(a, j))
        )
    });
    let clear = each(sum + 2..spare, |s| format!("lda #0; sta s{s}"));
    let text = format!("lda s0; {first}; sta s{}; {clear} {rows} rts", sum + 1);
    Source::spilling(sum, &text, slots(sum..spare))
}
