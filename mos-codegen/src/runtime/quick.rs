//! Longer routines for multiplying and dividing in hot code.

use super::{A, Carrier, Source, X, Y, combine, each, shift_left, slots};

/// Takes one bit from every byte of the multiplier on each turn, so there are at most eight.
///
/// The top byte of the sum stays in A.
pub fn multiply(width: usize, by: usize) -> Source {
    let (a, b, sum) = (0..width, width..width + by, width + by..2 * width + by - 1);
    let add = each(b.clone(), |s| {
        let place = s - b.start;
        let below = combine(sum.start + place..sum.end, "adc", a.clone());
        let below = if below.is_empty() {
            below
        } else {
            format!("tay; {below} tya;")
        };
        format!(
            "lsr s{s}; bcc skip{s}; clc; {below} adc s{}; skip{s}:",
            width - 1 - place
        )
    });
    let text = format!(
        "lda #0; {} jmp first; again:; {} first:; {add} {} rts",
        each(sum.clone(), |s| format!("sta s{s}")),
        shift_left(a.clone()),
        each(b.clone(), |s| format!("ldx s{s}; bne again")),
    );
    Source::spilling(width + by, &text, [slots(sum), vec![A]].concat())
}

/// Shifts the sum down into the multiplier, and skips a high byte that is zero.
pub fn multiply_words() -> Source {
    let byte = |s: usize| {
        let bit = |copy: usize| {
            format!(
                "bcc skip{s}_{copy}; tax; lda s4; clc; adc s0; sta s4; txa; adc s1; skip{s}_{copy}:; ror; ror s4; ror s{s}"
            )
        };
        format!(
            "lsr s{s}; ldy #2; bits{s}:; {} dey; bne bits{s};",
            each(0..4, bit)
        )
    };
    let text = format!(
        "lda #0; sta s4; {} ldx s3; bne high; ldy s4; sty s3; sta s4; txa; rts; high:; {} rts",
        byte(2),
        byte(3)
    );
    Source::spilling(4, &text, [slots(2..5), vec![A]].concat())
}

/// Takes each multiple of the divisor from the first byte that is not zero, and brings down the bits of the next.
pub fn divide_unrolled(width: usize, divisor: u8) -> Source {
    let places = divisor.leading_zeros() as usize + 1;
    let first = |s: usize| {
        each(0..places, |i| {
            let multiple = divisor << (places - 1 - i);
            format!("cmp #{multiple}; bcc less{s}_{i}; sbc #{multiple}; less{s}_{i}:; rol s{s}")
        })
    };
    if width == 1 {
        let text = format!("ldx #0; stx s0; {} rts", first(0));
        return Source::new(&[A], &text, &[Carrier::Slot(0), A]);
    }
    let bits = each(0..8, |i| {
        let (take, set) = match divisor {
            129.. => (format!("bcs take{i};"), "sec;"),
            _ => (String::new(), ""),
        };
        format!(
            "rol; {take} cmp #{divisor}; bcc skip{i}; take{i}:; sbc #{divisor}; {set} skip{i}:; rol s0"
        )
    });
    let text = format!(
        "cpx #0; bne wide; stx s1; stx s0; cmp #{divisor}; bcc done; {} done:; rts;
        wide:; sta s0; txa; ldx #0; stx s1; cmp #{divisor}; bcc low; {} low:; asl s0; {bits} rts",
        first(0),
        first(1),
    );
    Source::new(&[A, X], &text, &[slots(0..2), vec![A]].concat())
}

/// Divides the number in the first slots by one byte, leaving the remainder in A.
///
/// Each byte has a loop of its own, and the leading ones that are less than the divisor are skipped.
fn by_byte(width: usize, constant: Option<u8>, unrolled: bool) -> String {
    let divisor = constant.map_or(format!("s{width}"), |n| format!("#{n}"));
    let top = width - 1;
    let entry = each(1..width, |i| {
        let s = width - i;
        let onward = if s > 1 {
            format!("tay; bne byte{}", s - 1)
        } else {
            "jmp byte0".into()
        };
        format!("lda s{s}; cmp {divisor}; bcs first{s}; ldx #0; stx s{s}; {onward}")
    });
    let firsts = each(1..top.max(1), |s| format!("first{s}:; lda #0; jmp byte{s}"));
    let bytes = each(0..width, |i| {
        let s = top - i;
        let overflows = s != top && constant.is_none_or(|n| n > 128);
        let bit = |copy: usize| {
            let (take, set) = if overflows {
                (format!("bcs take{s}_{copy};"), "sec;")
            } else {
                (String::new(), "")
            };
            format!(
                "rol; {take} cmp {divisor}; bcc skip{s}_{copy}; take{s}_{copy}:; sbc {divisor}; {set} skip{s}_{copy}:; rol s{s}"
            )
        };
        // The first bits of a number are less than a constant, whatever they are.
        let (free, copies) = match constant {
            Some(n) if s == top => (n.ilog2().min(5) as usize, 1),
            Some(_) => (0, 2),
            None => (0, if unrolled { 4 } else { 1 }),
        };
        format!(
            "byte{s}:; {} ldx #{}; asl s{s}; bit{s}:; {} dex; bne bit{s}",
            each(0..free, |_| format!("asl s{s}; rol")),
            (8 - free) / copies,
            each(0..copies, bit),
        )
    });
    format!("{entry} {firsts} first{top}:; lda #0; {bytes} rts")
}

pub fn divide_by_constant(width: usize, divisor: u8) -> Source {
    let results = [slots(0..width), vec![A]].concat();
    Source::spilling(width, &by_byte(width, Some(divisor), false), results)
}

pub fn divide(width: usize, by: usize, unrolled: bool) -> Source {
    let (text, remainder) = match (width, by) {
        (_, 1) => (by_byte(width, None, unrolled), vec![A]),
        (2, _) => (
            format!("{WORDS} narrow:; {}", by_byte(2, None, unrolled)),
            vec![A, Y],
        ),
        _ => by_number(width, by),
    };
    Source::spilling(width + by, &text, [slots(0..width), remainder].concat())
}

/// Shifts a divisor of two bytes up to the dividend, so that only the quotient's own bits take time.
const WORDS: &str = "tya; beq narrow; ldx #0; stx s4; up:; inx; asl s2; rol; bcs back; cmp s1; bcc up; beq up; clc;
    back:; ror; ror s2; jmp first; down:; lda s3; lsr; ror s2; first:; sta s3;
    lda s0; sec; sbc s2; tay; lda s1; sbc s3; bcc less; sta s1; sty s0; less:; rol s4; dex; bne down;
    lda s0; ldy s4; sty s0; ldy s1; stx s1; rts;";

/// Brings down one byte of the dividend at a time, all at once if the divisor does not go into it.
fn by_number(width: usize, by: usize) -> (String, Vec<Carrier>) {
    let (top, divisor, rest) = (width - 1, width, width + by..width + 2 * by);
    let compare = |count: usize, slot: &dyn Fn(usize) -> usize| {
        each(0..count, |i| {
            format!(
                "lda s{}; {} s{}",
                slot(i),
                if i == 0 { "cmp" } else { "sbc" },
                divisor + i
            )
        })
    };
    let brought_down = |i: usize| if i == 0 { top } else { rest.start + i - 1 };
    let text = format!(
        "lda #0; {} ldy #{width}; byte:; lda s{last}; bne bits; {} bcs bits; {} lda #0; beq next;
        bits:; ldx #8; asl s{top}; bit:; {} bcs take; lda s{last}; cmp s{}; bcc skip; bne take; {} bcc skip;
        take:; {} sec; skip:; rol s{top}; dex; bne bit; lda s{top}; next:; {} sta s0; dey; bne byte; rts",
        each(rest.clone(), |s| format!("sta s{s}")),
        compare(by, &brought_down),
        each(0..by, |i| format!("lda s{}; sta s{}", brought_down(by - 1 - i), rest.end - 1 - i)),
        each(rest.clone(), |s| format!("rol s{s}")),
        divisor + by - 1,
        compare(by - 1, &|i| rest.start + i),
        combine(rest.clone(), "sbc", divisor..divisor + by),
        each(0..top, |i| format!("ldx s{}; stx s{}", top - 1 - i, top - i)),
        last = rest.end - 1,
    );
    (text, slots(rest))
}
