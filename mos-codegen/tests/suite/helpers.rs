//! The runtime's routines, on every pair of bytes and on the edges of wider numbers.
//!
//! The IR is written here, so that LLVM cannot choose another way to compute a result.

use crate::rig::{self, Loaded};
use mos_codegen::Options;
use std::collections::BTreeSet;

/// Where the routines under test find their operands and leave their result.
const A: u16 = 0x300;
const B: u16 = 0x310;
const RESULT: u16 = 0x320;

fn pointer(address: u16) -> String {
    format!("ptr inttoptr (i16 {address} to ptr)")
}

/// Each has routines of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Code {
    Small,
    /// Hot, in a program that is compiled for size.
    HotInSmall,
    Hot,
    /// In a program that starts at `main` and runs it often, so that tables pay.
    HotWithMain,
}

const CODES: [Code; 4] = [Code::Small, Code::HotInSmall, Code::Hot, Code::HotWithMain];

/// Enough turns to repay a table.
const LOOP: &str = "start:\nbr label %test\ntest:\n%i = phi i8 [ 0, %start ], [ %next, %body ]
    %more = icmp ult i8 %i, 250\nbr i1 %more, label %body, label %done\nbody:\n";
const LOOP_END: &str = "%next = add i8 %i, 1\nbr label %test\ndone:\n";

/// Builds functions whose names begin with `check`.
fn load(ir: &str, code: Code) -> Loaded {
    let mut options = Options::default();
    options.small = matches!(code, Code::Small | Code::HotInSmall);
    options
        .fast
        .extend((code != Code::Small).then(|| "check".to_owned()));
    let test = std::thread::current().name().unwrap().replace("::", "/");
    let settings = rig::flat(&rig::folder(&test), options);
    if code != Code::HotWithMain {
        return Loaded::new(ir, &settings).unwrap();
    }
    let functions = ir
        .lines()
        .filter_map(|line| line.strip_prefix("define ")?.strip_suffix('{'));
    let calls: String = functions
        .map(|function| format!("call {function}\n"))
        .collect();
    let private = ir
        .replace("define ", "define internal ")
        .replace("() {", "() #0 {");
    let ir = format!(
        "{private}define void @main() {{\n{LOOP}{calls}{LOOP_END}ret void\n}}\nattributes #0 = {{ noinline }}\n"
    );
    let mut loaded = Loaded::new(&ir, &settings).unwrap();
    loaded.apple.poke(A, &[1; 32]);
    loaded.call("main").unwrap();
    loaded
}

fn entry(loaded: &Loaded, name: &str) -> u16 {
    let mut items = loaded.linked.assembly.items.iter();
    loaded.address(&items.find(|item| item.name == name).unwrap().label)
}

fn helpers(loaded: &Loaded) -> Vec<String> {
    let items = loaded.linked.assembly.items.iter();
    let routines = items.filter(|item| {
        item.name.starts_with("mos_") && ["CODE", "RODATA"].contains(&&*item.segment)
    });
    routines.map(|item| item.name.clone()).collect()
}

fn low(n: u128, bits: u32) -> u128 {
    n << (128 - bits) >> (128 - bits)
}

fn signed(n: u128, bits: u32) -> i128 {
    (n << (128 - bits)).cast_signed() >> (128 - bits)
}

/// Every byte, or else the numbers around each byte's edges, and a few patterns.
fn operands(bits: u32) -> Vec<u128> {
    if bits == 8 {
        return (0..256).collect();
    }
    let edges = (0..=bits.min(127)).filter(|place| [0, 7].contains(&(place % 8)));
    let near = edges.flat_map(|place| [(1u128 << place) - 1, 1 << place, (1 << place) + 1]);
    let all = near.chain([10, u128::MAX / 3, u128::MAX / 7, u128::MAX / 255 * 0x80]);
    let both = all.flat_map(|n| [n, n.wrapping_neg()].map(|n| low(n, bits)));
    let distinct: BTreeSet<_> = both.collect();
    // Pairs of the widest numbers would take minutes.
    let step = [1, 3, 7][bits as usize / 64];
    let ends = [low(!0, bits), 1 << (bits - 1), low(!0, bits - 1), 1];
    distinct.into_iter().step_by(step).chain(ends).collect()
}

/// A function that stores `operation` of `%a` and `%b`, which it widens to `bits` from the widths in `from`.
fn function(name: &str, operation: &str, bits: u32, from: [u32; 2]) -> String {
    let operand = |name: &str, address, from| match from {
        0 => String::new(),
        _ if from == bits => format!("%{name} = load i{bits}, {}", pointer(address)),
        _ => format!(
            "%narrow_{name} = load i{from}, {}\n%{name} = zext i{from} %narrow_{name} to i{bits}",
            pointer(address)
        ),
    };
    format!(
        "define void @{name}() {{\n{}\n{}\n%r = {operation}\nstore i{bits} %r, {}\nret void\n}}\n",
        operand("a", A, from[0]),
        operand("b", B, from[1]),
        pointer(RESULT)
    )
}

fn compute(loaded: &mut Loaded, entry: u16, a: u128, b: u128) -> u128 {
    loaded.apple.poke(A, &a.to_le_bytes());
    loaded.apple.poke(B, &b.to_le_bytes());
    loaded.apple.call(entry, 1_000_000).unwrap();
    u128::from_le_bytes(*loaded.apple.ram()[RESULT.into()..].first_chunk().unwrap())
}

/// Checks an operation that must call a routine with `helper` in its name, in each kind of code.
///
/// `expected` is `None` where LLVM leaves the result undefined.
fn check(
    helper: &str,
    operation: &str,
    bits: u32,
    from: [u32; 2],
    expected: impl Fn(u128, u128) -> Option<u128>,
) {
    let called = operation.split(['@', '(']).nth(1);
    let declaration = called.map_or(String::new(), |name| format!("declare i{bits} @{name}()\n"));
    let ir = declaration + &function("check", operation, bits, from);
    let seconds = if from[1] == 0 {
        vec![0]
    } else {
        operands(from[1])
    };
    let mut checked = BTreeSet::new();
    for code in CODES {
        let mut loaded = load(&ir, code);
        let used = helpers(&loaded);
        assert!(
            used.iter().any(|name| name.contains(helper)),
            "`{operation}` from {from:?} bits does not use {helper}"
        );
        if !checked.insert(used) {
            continue;
        }
        let entry = entry(&loaded, "check");
        for a in operands(from[0]) {
            for &b in &seconds {
                if let Some(expected) = expected(a, b) {
                    let [got, expected] =
                        [compute(&mut loaded, entry, a, b), expected].map(|n| low(n, bits));
                    assert_eq!(got, expected, "{operation}: {a}, {b}, {code:?}");
                }
            }
        }
    }
}

const WIDTHS: [u32; 5] = [8, 16, 32, 64, 128];

/// Each width, with each width of a second operand that fits in it.
fn pairs_of_widths() -> impl Iterator<Item = (u32, u32)> {
    let all = WIDTHS.into_iter().flat_map(|a| WIDTHS.map(|b| (a, b)));
    all.filter(|(bits, by)| by <= bits).chain([(32, 24)])
}

#[test]
fn multiplication() {
    let product = |a: u128, b| Some(a.wrapping_mul(b));
    check("mos_", "mul i16 %a, %b", 16, [8, 8], product);
    check("mos_", "mul i32 %a, %b", 32, [16, 16], product);
    for (bits, by) in pairs_of_widths() {
        let operation = format!("mul i{bits} %a, %b");
        check("mos_", &operation, bits, [bits, by], product);
    }
}

#[test]
fn signed_words_multiply_into_four_bytes() {
    let operation = "sext i16 %a to i32\n%y = sext i16 %b to i32\n%r = mul i32 %x, %y";
    let ir = function("check", operation, 16, [16, 16]);
    let ir = ir
        .replacen("%r =", "%x =", 1)
        .replace("store i16", "store i32");
    let mut loaded = load(&ir, Code::Hot);
    let entry = entry(&loaded, "check");
    for (a, b) in operands(16)
        .into_iter()
        .flat_map(|a| operands(16).into_iter().map(move |b| (a, b)))
    {
        let product = signed(compute(&mut loaded, entry, a, b), 32);
        assert_eq!(product, signed(a, 16) * signed(b, 16));
    }
}

#[test]
fn each_kind_of_code_multiplies_in_its_own_way() {
    for (bits, codes) in [
        (32, [Code::Small, Code::Hot]),
        (16, [Code::Hot, Code::HotWithMain]),
    ] {
        let ir = function("check", &format!("mul i{bits} %a, %b"), bits, [bits, bits]);
        let [one, other] = codes.map(|code| helpers(&load(&ir, code)));
        assert_ne!(one, other);
    }
}

#[test]
fn unsigned_division() {
    for (bits, by) in pairs_of_widths() {
        let [div, rem] = ["udiv", "urem"].map(|name| format!("{name} i{bits} %a, %b"));
        check("divide", &div, bits, [bits, by], u128::checked_div);
        check("divide", &rem, bits, [bits, by], u128::checked_rem);
    }
}

#[test]
fn signed_division() {
    type Reference = fn(i128, i128) -> Option<i128>;
    let both: [(_, Reference); 2] = [("sdiv", i128::checked_div), ("srem", i128::checked_rem)];
    for bits in WIDTHS {
        for (name, reference) in both {
            let operation = format!("{name} i{bits} %a, %b");
            check("divide", &operation, bits, [bits, bits], |a, b| {
                let overflows = a == 1 << (bits - 1) && signed(b, bits) == -1;
                let result = reference(signed(a, bits), signed(b, bits));
                result.filter(|_| !overflows).map(i128::cast_unsigned)
            });
        }
    }
}

/// Constants get routines of their own, or none.
#[test]
fn arithmetic_with_constants() {
    type Reference = fn(u128, u128, u32) -> u128;
    let operations: [(_, Reference); 5] = [
        ("mul", |a, n, _| a * n),
        ("udiv", |a, n, _| a / n),
        ("urem", |a, n, _| a % n),
        ("sdiv", |a, n, bits| {
            (signed(a, bits) / signed(n, bits)) as u128
        }),
        ("srem", |a, n, bits| {
            (signed(a, bits) % signed(n, bits)) as u128
        }),
    ];
    let mut rng = fastrand::Rng::with_seed(2);
    for bits in [8, 16, 32] {
        let usual = [2, 3, 5, 7, 10, 16, 40, 63, 100, 127, 129, 200, 254];
        let large = [
            255,
            256,
            257,
            1000,
            10_000,
            0x8001,
            0x0100_0193,
            0xFFFF_FFF9,
        ];
        let large = large.map(|n| low(n, bits)).into_iter().filter(|_| bits > 8);
        let constants: Vec<_> = usual.into_iter().chain(large).collect();
        for ((name, reference), code) in operations
            .into_iter()
            .flat_map(|one| CODES.map(|code| (one, code)))
        {
            let each = |(i, n)| {
                function(
                    &format!("check_{i}"),
                    &format!("{name} i{bits} %a, {n}"),
                    bits,
                    [bits, 0],
                )
            };
            let mut loaded = load(
                &constants.iter().enumerate().map(each).collect::<String>(),
                code,
            );
            for (i, &n) in constants.iter().enumerate() {
                let entry = entry(&loaded, &format!("check_{i}"));
                let random = (0..100).map(|_| low(rng.u128(..), bits) >> rng.u32(..bits));
                for a in operands(bits).into_iter().chain(random) {
                    let [got, expected] =
                        [compute(&mut loaded, entry, a, 0), reference(a, n, bits)]
                            .map(|n| low(n, bits));
                    assert_eq!(got, expected, "{name} i{bits} {a}, {n}, {code:?}");
                }
            }
        }
    }
}

/// Each gets a program of its own, since the tables of all would not fit in the budget.
#[test]
fn tables_for_constants() {
    type Reference = fn(u128, u128) -> u128;
    let operations: [(_, _, &[u128], Reference); 3] = [
        ("mul", "mos_times", &[109, 0x41C6_4E6D], |a, n| a * n),
        ("udiv", "mos_divided", &[3, 10, 23], |a, n| a / n),
        ("urem", "mos_divided", &[7, 10, 13], |a, n| a % n),
    ];
    let mut rng = fastrand::Rng::with_seed(3);
    for (name, table, constants, reference) in operations {
        for (bits, &n) in [8, 16, 32]
            .into_iter()
            .flat_map(|bits| constants.iter().map(move |n| (bits, n)))
        {
            let operation = format!("{name} i{bits} %a, {}", low(n, bits));
            let mut loaded = load(
                &function("check", &operation, bits, [bits, 0]),
                Code::HotWithMain,
            );
            assert!(
                loaded.linked.assembly.text.contains(table),
                "`{operation}` has no table"
            );
            let entry = entry(&loaded, "check");
            for a in operands(bits)
                .into_iter()
                .chain((0..500).map(|_| low(rng.u128(..), bits)))
            {
                let got = compute(&mut loaded, entry, a, 0);
                assert_eq!(
                    low(got, bits),
                    low(reference(a, n), bits),
                    "{operation}: {a}"
                );
            }
        }
    }
}

#[test]
fn bits() {
    for bits in WIDTHS {
        let unary = |helper, name, flag, reference: &dyn Fn(u128) -> u128| {
            let operation = format!("call i{bits} @llvm.{name}.i{bits}(i{bits} %a{flag})");
            check(helper, &operation, bits, [bits, 0], |a, _| {
                Some(reference(a))
            });
        };
        let (spare, defined) = (128 - bits, ", i1 false");
        let leading = |a: u128| (a.leading_zeros() - spare).into();
        let trailing = |a: u128| a.trailing_zeros().min(bits).into();
        let reversed = |a: u128| a.reverse_bits() >> spare;
        unary("_ones", "ctpop", "", &|a| a.count_ones().into());
        unary("mos_reverse", "bitreverse", "", &reversed);
        unary("mos_bit_length", "ctlz", defined, &leading);
        unary("mos_trailing_zeros", "cttz", defined, &trailing);
    }
}

/// The memory that block operations work on. It starts in the middle of a page.
const BLOCK: u16 = 0x4080;
const BLOCK_SIZE: usize = 2400;

/// Runs a call on `%to`, `%from` and `%n` for every short length, and those around whole pages.
///
/// `reference` does the same to a copy of the memory, and returns the result's sign.
fn check_block(
    helper: &str,
    call: &str,
    places: &[(usize, usize)],
    reference: impl Fn(&mut [u8], usize, usize, usize) -> Option<i16>,
) {
    let name = call.split(['@', '(']).nth(1).unwrap();
    let ir = format!(
        "declare void @{name}()\ndefine void @check() {{\n%to = load ptr, {}\n%from = load ptr, {}\n%n = load i16, {}\n{call}\nret void\n}}\n",
        pointer(A),
        pointer(A + 2),
        pointer(A + 4),
    );
    let mut loaded = load(&ir, Code::Hot);
    let mut items = loaded.linked.assembly.items.iter();
    assert!(items.any(|item| item.name == helper), "{helper} is unused");
    let mut rng = fastrand::Rng::with_seed(1);
    let pattern: Vec<_> = (0..600).map(|_| rng.u8(..)).collect();
    for length in (0..=258).chain([511, 512, 513, 767, 768, 1025]) {
        for &(to, from) in places {
            // It repeats but for one byte, so that a comparison may end anywhere or nowhere.
            let mut memory = pattern.repeat(BLOCK_SIZE / pattern.len());
            memory[to + rng.usize(..=length + 1)] = rng.u8(..);
            loaded.apple.poke(BLOCK, &memory);
            let words = [BLOCK + to as u16, BLOCK + from as u16, length as u16];
            let arguments = words.map(u16::to_le_bytes);
            loaded.apple.poke(A, arguments.as_flattened());
            loaded.call("check").unwrap();
            let sign = reference(&mut memory, to, from, length);
            let (ram, case) = (loaded.apple.ram(), format!("{length} from {from} to {to}"));
            assert!(ram[BLOCK.into()..][..BLOCK_SIZE] == memory, "{case}");
            let result = i16::from_le_bytes(*ram[RESULT.into()..].first_chunk().unwrap());
            assert!(sign.is_none_or(|sign| sign == result.signum()), "{case}");
        }
    }
}

const APART: [(usize, usize); 3] = [(1, 1201), (1328, 128), (127, 1300)];

fn copy(memory: &mut [u8], to: usize, from: usize, length: usize) -> Option<i16> {
    memory.copy_within(from..from + length, to);
    None
}

#[test]
fn copying() {
    let call = "call void @llvm.memcpy.p0.p0.i16(ptr %to, ptr %from, i16 %n, i1 false)";
    check_block("mos_copy", call, &APART, copy);
}

#[test]
fn moving() {
    let call = "call void @llvm.memmove.p0.p0.i16(ptr %to, ptr %from, i16 %n, i1 false)";
    let overlapping = [
        (9, 9),
        (127, 128),
        (128, 127),
        (5, 261),
        (261, 5),
        (300, 45),
    ];
    check_block("mos_move", call, &[&APART[..], &overlapping].concat(), copy);
}

#[test]
fn filling() {
    let call = "call void @llvm.memset.p0.i16(ptr %to, i8 77, i16 %n, i1 false)";
    check_block("mos_fill", call, &APART, |memory, to, _, length| {
        memory[to..][..length].fill(77);
        None
    });
}

#[test]
fn comparing() {
    let call = format!(
        "%r = call i16 @memcmp(ptr %to, ptr %from, i16 %n)\nstore i16 %r, {}",
        pointer(RESULT)
    );
    check_block("mos_compare", &call, &APART, |memory, to, from, length| {
        Some(memory[to..][..length].cmp(&memory[from..][..length]) as i16)
    });
}

#[test]
fn measuring_a_string() {
    let ir = format!(
        "declare i16 @strlen(ptr)\ndefine i32 @check() {{\n%n = call i16 @strlen({})\n%r = zext i16 %n to i32\nret i32 %r\n}}\n",
        pointer(BLOCK)
    );
    let mut loaded = load(&ir, Code::Hot);
    for length in 0..600 {
        loaded.apple.poke(BLOCK + length, &[0, 1]);
        assert_eq!(loaded.call("check").unwrap(), length.into());
        loaded.apple.poke(BLOCK + length, &[length as u8 | 1]);
    }
}
