//! Small habits of source that should reach the code: shifting a bit in, and marking a cold path.

use crate::rig::{self, Loaded};
use mos_codegen::Options;

/// The result of `main`, and the cycles that it took.
fn run(name: &str, source: &str) -> (u32, u64) {
    let folder = rig::folder(&format!("hints/{name}"));
    let ir = rig::ir(&folder, source).unwrap();
    let mut loaded = Loaded::new(&ir, &rig::flat(&folder, Options::default())).unwrap();
    let start = loaded.apple.cycles();
    (loaded.call("main").unwrap(), loaded.apple.cycles() - start)
}

#[test]
fn a_bit_from_either_end_goes_into_either_end_through_the_carry() {
    let source = "use core::hint::black_box;
        #[unsafe(no_mangle)] extern \"C\" fn top_to_low(m: u8, v: u8) -> u8 { m << 1 | v >> 7 }
        #[unsafe(no_mangle)] extern \"C\" fn low_to_low(m: u8, v: u8) -> u8 { m << 1 | v & 1 }
        #[unsafe(no_mangle)] extern \"C\" fn top_to_top(m: u8, v: u8) -> u8 { m >> 1 | v & 128 }
        #[unsafe(no_mangle)] extern \"C\" fn low_to_top(m: u8, v: u8) -> u8 { m >> 1 | v << 7 }
        #[unsafe(no_mangle)] extern \"C\" fn main() -> u32 {
            let [(m, v), (n, w)] = black_box([(0x42, 0x80), (0x42, 0x01)]);
            let set = u32::from_le_bytes([top_to_low(m, v), low_to_low(n, w), top_to_top(m, v), low_to_top(n, w)]);
            set + u32::from_le_bytes([top_to_low(m, !v), low_to_low(n, !w), top_to_top(m, !v), low_to_top(n, !w)]) / 2
        }";
    assert_eq!(run("carry", source).0, 0xA1A1_8585 + 0x2121_8484 / 2);
    let ir = rig::ir(&rig::folder("hints/carry"), source).unwrap();
    let text = mos_codegen::compile(&ir, &Options::default()).unwrap().text;
    let functions = text.split("\n; ").filter(|text| !text.starts_with("main"));
    assert_eq!(
        functions
            .filter(|text| text.contains("\trol") || text.contains("\tror"))
            .count(),
        4,
        "{text}"
    );
}

#[test]
fn the_side_that_is_not_marked_cold_is_the_quicker() {
    let cycles = |name, [often, seldom]: [&str; 2]| {
        let source = format!(
            "use core::hint::{{black_box, cold_path}};
            #[unsafe(no_mangle)] extern \"C\" fn main() -> u32 {{
                let (mut small, mut large) = (0_u8, 0_u8);
                for byte in black_box([3_u8; 200]) {{
                    if byte < 9 {{ {often} small ^= byte + 2 }} else {{ {seldom} large |= black_box(byte) }}
                }}
                u32::from_le_bytes([small, large, 7, 0])
            }}"
        );
        let (result, cycles) = run(name, &source);
        assert_eq!(result, 7 << 16);
        cycles
    };
    assert!(cycles("right", ["", "cold_path();"]) < cycles("wrong", ["cold_path();", ""]));
}
