//! The routines that compiled code calls, written for any width.
//!
//! Each is assembly text in which `sN` is slot N. It is read into the machine IR, so it
//! shares zero page, is copied into overlays and is counted like any other function.

mod quick;
pub mod squares;

use crate::machine::{Carrier, Reg};
use crate::symbol::{Kind, Sym, Symbols};
use crate::tables::Tables;
use std::collections::BTreeMap;

/// Widths are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Helper {
    /// The low `width` bytes of a number that wide times one of `by` bytes.
    Multiply {
        width: usize,
        by: usize,
    },
    /// The two-byte product of two bytes.
    MultiplyBytes,
    /// The quotient, then the remainder.
    Divide {
        width: usize,
        by: usize,
        signed: bool,
    },
    /// Longer forms for hot code, all unsigned.
    QuickMultiply {
        width: usize,
        by: usize,
    },
    QuickDivide {
        width: usize,
        by: usize,
        unrolled: bool,
    },
    DivideByConstant {
        width: usize,
        divisor: u8,
    },
    /// Longer again, where there are bytes to spare. The width is 1 or 2.
    UnrolledDivide {
        width: usize,
        divisor: u8,
    },
    /// The four-byte product of two words.
    MultiplyWords,
    /// The low `count` bytes of a product, for the hottest code.
    MultiplyBySquares {
        width: usize,
        by: usize,
        count: usize,
    },
    /// The set bits of the first byte, plus the second.
    CountOnes,
    ReverseBits,
    BitLength {
        width: usize,
    },
    TrailingZeros {
        width: usize,
    },
    /// Destination, source or byte, and length.
    Copy,
    Move,
    Fill,
    /// -1, 0 or 1.
    CompareMemory,
    /// C's `strlen`, which LLVM makes of a loop that looks for a zero.
    StringLength,
}

/// Ends the signature of a call that needs a dispatcher, although its callee is fixed.
pub const DIRECT: &str = ", directly";

/// A routine that jumps through a function pointer, or that stands for a function of a cycle.
pub struct Dispatcher {
    pub signature: String,
    /// How many bytes of arguments come before the pointer.
    pub args: usize,
    pub callee: Option<Sym>,
}

/// The routines that a program uses.
#[derive(Default)]
pub struct Runtime {
    pub helpers: BTreeMap<Sym, Helper>,
    pub dispatchers: BTreeMap<Sym, Dispatcher>,
    pub tables: Tables,
    pub squares: Option<Sym>,
}

impl Runtime {
    pub fn symbol(&mut self, helper: Helper, symbols: &mut Symbols) -> Sym {
        let sym = symbols.intern(&helper.name(), Kind::Function);
        self.helpers.insert(sym, helper);
        sym
    }

    pub fn dispatcher(
        &mut self,
        signature: &str,
        args: usize,
        callee: Option<Sym>,
        symbols: &mut Symbols,
    ) -> Sym {
        let known = self
            .dispatchers
            .iter()
            .find(|(_, dispatcher)| dispatcher.signature == signature)
            .map(|(&sym, _)| sym);
        known.unwrap_or_else(|| {
            let sym = symbols.add(
                &format!("mos_call_pointer_{}", self.dispatchers.len()),
                Kind::Function,
            );
            self.dispatchers.insert(
                sym,
                Dispatcher {
                    signature: signature.to_owned(),
                    args,
                    callee,
                },
            );
            sym
        })
    }
}

/// A helper's text, and where it takes and leaves its bytes.
pub struct Source {
    pub text: String,
    pub params: Vec<Carrier>,
    pub results: Vec<Carrier>,
}

/// The slots that hold one number, low byte first.
type Number = std::ops::Range<usize>;

fn each(number: Number, line: impl Fn(usize) -> String) -> String {
    number.map(|slot| line(slot) + "; ").collect()
}

fn shift_left(number: Number) -> String {
    each(number.clone(), |s| {
        format!("{} s{s}", if s == number.start { "asl" } else { "rol" })
    })
}

/// `to = to OP other`, through the carry.
fn combine(to: Number, op: &str, other: Number) -> String {
    each(to.clone(), |s| {
        format!("lda s{s}; {op} s{}; sta s{s}", other.start + s - to.start)
    })
}

fn negate(number: Number) -> String {
    format!(
        "sec; {}",
        each(number, |s| format!("lda #0; sbc s{s}; sta s{s}"))
    )
}

fn any_set(number: Number) -> String {
    each(number.clone(), |s| {
        format!("{} s{s}", if s == number.start { "lda" } else { "ora" })
    })
}

fn slots(number: Number) -> Vec<Carrier> {
    number.map(|slot| Carrier::Slot(slot as u16)).collect()
}

const A: Carrier = Carrier::Reg(Reg::A);
const X: Carrier = Carrier::Reg(Reg::X);
const Y: Carrier = Carrier::Reg(Reg::Y);

impl Source {
    /// A routine that wants its `count` bytes in slots; the last three travel in registers.
    fn spilling(count: usize, text: &str, results: Vec<Carrier>) -> Self {
        let first = count.saturating_sub(3);
        let stores = each(first..count, |s| {
            format!("st{} s{s}", ["a", "x", "y"][s - first])
        });
        Self {
            text: stores + text,
            params: [&slots(0..first)[..], &[A, X, Y][..count - first]].concat(),
            results,
        }
    }

    fn new(params: &[Carrier], text: &str, results: &[Carrier]) -> Self {
        Self {
            text: text.to_owned(),
            params: params.to_vec(),
            results: results.to_vec(),
        }
    }
}

/// Forwards from s2 to s0, for the length in s4.
const COPY_UP: &str = "ldy #0; ldx s5; beq rest; page:; lda (s2),y; sta (s0),y; iny; bne page; inc s1; inc s3; dex; bne page;
    rest:; ldx s4; beq done; byte:; lda (s2),y; sta (s0),y; iny; dex; bne byte; done:; rts";

impl Helper {
    fn name(self) -> String {
        match self {
            Self::Multiply { width, by } => format!("mos_multiply_{}_by_{}", width * 8, by * 8),
            Self::MultiplyBytes => "mos_multiply_bytes".into(),
            Self::Divide { width, by, signed } => format!(
                "mos_divide_{}{}_by_{}",
                if signed { 'i' } else { 'u' },
                width * 8,
                by * 8
            ),
            Self::QuickMultiply { width, by } => {
                format!("mos_quick_multiply_{}_by_{}", width * 8, by * 8)
            }
            Self::QuickDivide {
                width,
                by,
                unrolled,
            } => {
                let form = if unrolled { "unrolled" } else { "quick" };
                format!("mos_{form}_divide_{}_by_{}", width * 8, by * 8)
            }
            Self::DivideByConstant { width, divisor } => {
                format!("mos_divide_{}_bits_by_{divisor}", width * 8)
            }
            Self::MultiplyBySquares { width, by, count } => format!(
                "mos_look_up_{}_of_{}_times_{}",
                count * 8,
                width * 8,
                by * 8
            ),
            Self::UnrolledDivide { width, divisor } => {
                format!("mos_unrolled_divide_{}_bits_by_{divisor}", width * 8)
            }
            Self::MultiplyWords => "mos_multiply_words".into(),
            Self::CountOnes => "mos_count_ones".into(),
            Self::ReverseBits => "mos_reverse_bits".into(),
            Self::BitLength { width } => format!("mos_bit_length_{}", width * 8),
            Self::TrailingZeros { width } => format!("mos_trailing_zeros_{}", width * 8),
            Self::Copy => "mos_copy".into(),
            Self::Move => "mos_move".into(),
            Self::Fill => "mos_fill".into(),
            Self::CompareMemory => "mos_compare".into(),
            Self::StringLength => "mos_string_length".into(),
        }
    }

    pub fn is_pure(self) -> bool {
        !matches!(
            self,
            Self::Copy | Self::Move | Self::Fill | Self::CompareMemory | Self::StringLength
        )
    }

    pub fn results(self) -> usize {
        self.source().results.len()
    }

    pub fn source(self) -> Source {
        match self {
            Self::Multiply { width: 1, .. } => {
                Source::spilling(2, "lda #0; next:; lsr s1; bcc skip; clc; adc s0; skip:; asl s0; ldx s1; bne next; rts", vec![A])
            }
            Self::Multiply { width, by } => multiply(width, by),
            Self::MultiplyBytes => Source::new(
                &[A, X],
                "lsr; sta s0; stx s1; lda #0; ldx #8; next:; bcc skip; clc; adc s1; skip:; ror; ror s0; dex; bne next; ldx s0; rts",
                &[X, A],
            ),
            Self::Divide { width, by, signed } => divide(width, by, signed),
            Self::QuickMultiply { width, by } => quick::multiply(width, by),
            Self::QuickDivide { width, by, unrolled } => quick::divide(width, by, unrolled),
            Self::DivideByConstant { width, divisor } => quick::divide_by_constant(width, divisor),
            Self::MultiplyBySquares { width, by, count } => squares::multiply(width, by, count),
            Self::UnrolledDivide { width, divisor } => quick::divide_unrolled(width, divisor),
            Self::MultiplyWords => quick::multiply_words(),
            Self::CountOnes => Source::new(&[A, X], "next:; lsr; bcc skip; inx; skip:; cmp #0; bne next; rts", &[X]),
            Self::ReverseBits => Source::new(&[A], "sta s0; lda #1; next:; lsr s0; rol; bcc next; rts", &[A]),
            Self::BitLength { width } => {
                let text = format!("ldx #{}; next:; {} bcs done; dex; bne next; done:; rts", width * 8, shift_left(0..width));
                Source::spilling(width, &text, vec![X])
            }
            Self::TrailingZeros { width } => {
                let shift = each(0..width, |i| format!("{} s{}", if i == 0 { "lsr" } else { "ror" }, width - 1 - i));
                Source::spilling(width, &format!("ldx #0; next:; {shift} bcs done; inx; cpx #{}; bne next; done:; rts", width * 8), vec![X])
            }
            Self::Copy => Source::spilling(6, COPY_UP, Vec::new()),
            Self::Move => {
                let text = format!(
                    "lda s2; cmp s0; lda s3; sbc s1; bcs up; lda s1; adc s5; sta s1; clc; lda s3; adc s5; sta s3; ldx s5; ldy s4; beq pages;
                    down:; dey; lda (s2),y; sta (s0),y; tya; bne down; pages:; txa; beq done; dex; dec s1; dec s3; jmp down; up:; {COPY_UP}"
                );
                Source::spilling(6, &text, Vec::new())
            }
            Self::Fill => Source::new(
                &[Carrier::Slot(0), Carrier::Slot(1), A, Y, X],
                "sty s2; ldy #0; cpx #0; beq rest; page:; sta (s0),y; iny; sta (s0),y; iny; bne page; inc s1; dex; bne page;
                rest:; ldy s2; beq done; byte:; dey; sta (s0),y; bne byte; done:; rts",
                &[],
            ),
            Self::StringLength => Source::spilling(
                2,
                "ldy #0; ldx #0; next:; lda (s0),y; beq done; iny; bne next; inc s1; inx; bne next; done:; rts",
                vec![Y, X],
            ),
            Self::CompareMemory => Source::spilling(
                6,
                "ldy #0; next:; cpy s4; bne byte; lda s5; beq done; byte:; lda (s0),y; cmp (s2),y; bne differ; iny; bne next;
                inc s1; inc s3; dec s5; jmp next; differ:; lda #1; bcs done; lda #255; done:; rts",
                vec![A],
            ),
        }
    }
}

/// Shifts and adds, a byte of the multiplier at a time, and stops when the rest of it is zero.
fn multiply(width: usize, by: usize) -> Source {
    let (a, b, sum) = (0..width, width..width + by, width + by..2 * width + by);
    let clear = each(sum.clone(), |s| format!("sta s{s}"));
    let step = format!(
        "lsr s{}; bcc skip; clc; {} skip:; {}",
        b.start,
        combine(sum.clone(), "adc", a.clone()),
        shift_left(a)
    );
    let text = if by == 1 {
        format!(
            "lda #0; {clear} bit:; {step} lda s{}; bne bit; rts",
            b.start
        )
    } else {
        let advance = each(b.start..b.end - 1, |s| format!("lda s{}; sta s{s}", s + 1));
        format!(
            "lda #0; {clear} byte:; ldx #8; bit:; {step} dex; bne bit; {advance} stx s{}; {} bne byte; rts",
            b.end - 1,
            any_set(b.start..b.end - 1)
        )
    };
    Source::spilling(width + by, &text, slots(sum))
}

/// Long division. The quotient replaces the dividend bit by bit.
fn divide(width: usize, by: usize, signed: bool) -> Source {
    let (a, b, rest) = (0..width, width..width + by, width + by..width + 2 * by);
    let (shift, bits, divisor) = (shift_left(a.clone()), width * 8, b.start);
    if by == 1 && !signed {
        let text = format!(
            "lda #0; ldx #{bits}; bit:; {shift} rol; bcs take; cmp s{divisor}; bcc skip; take:; sbc s{divisor}; inc s0; skip:; dex; bne bit; rts"
        );
        return Source::spilling(width + by, &text, [slots(a), vec![A]].concat());
    }
    let compare = each(0..by, |i| {
        format!(
            "lda s{}; {} s{}",
            rest.start + i,
            if i == 0 { "cmp" } else { "sbc" },
            divisor + i
        )
    });
    let mut text = format!(
        "lda #0; {} ldx #{bits}; bit:; {shift} {} bcs take; {compare} bcc skip; take:; {} inc s0; skip:; dex; bne bit; ",
        each(rest.clone(), |s| format!("sta s{s}")),
        each(rest.clone(), |s| format!("rol s{s}")),
        combine(rest.clone(), "sbc", b.clone()),
    );
    if signed {
        let (top_a, top_b, signs) = (a.end - 1, b.end - 1, rest.end);
        let [flip_a, flip_b, flip_rest] = [a.clone(), b, rest.clone()].map(negate);
        text = format!(
            "lda s{top_a}; eor s{top_b}; sta s{signs}; ldy s{top_a}; bpl a; {flip_a} a:; lda s{top_b}; bpl b; {flip_b} b:; {text}
            tya; bpl rest; {flip_rest} rest:; lda s{signs}; bpl done; {flip_a} done:; "
        );
    }
    Source::spilling(
        width + by,
        &(text + "rts"),
        [slots(a), slots(rest)].concat(),
    )
}
