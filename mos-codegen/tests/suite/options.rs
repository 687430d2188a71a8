//! What `#[hot]`, `--small` and `--dump` do, and what the passes promise.

use crate::rig::{self, Loaded, WORKSPACE};
use mos_codegen::{Options, compile};

fn small() -> Options {
    let mut options = Options::default();
    options.small = true;
    options
}

#[test]
fn a_hot_function_is_compiled_as_if_fast_named_it() {
    let assembly = |name: &str, mark: &str, fast: &[&str]| {
        let source = format!(
            "#[inline(never)] {mark} fn scale(n: u32) -> u32 {{ n.wrapping_mul(1234567) }}
             #[unsafe(no_mangle)] extern \"C\" fn main(n: u32) -> u32 {{ scale(n) ^ scale(n >> 1) }}"
        );
        let mut options = small();
        options.fast = fast.iter().map(|&name| name.to_owned()).collect();
        let ir = rig::ir(&rig::folder(&format!("options/{name}")), &source).unwrap();
        compile(&ir, &options).unwrap().text
    };
    let hot = assembly("hot", "#[unsafe(link_section = \".hot\")]", &[]);
    assert_eq!(hot, assembly("named", "", &["scale"]));
    assert_ne!(hot, assembly("plain", "", &[]));
}

/// The first release made 102 bytes of this, where fast code now has 512 bytes of tables.
#[test]
fn fast_code_that_overflows_memory_is_compiled_for_size() {
    let folder = rig::folder("options/shrunk");
    let source = format!(
        "mod crc16 {{ {} }}
         #[unsafe(no_mangle)] extern \"C\" fn main() -> u32 {{ crc16::run() }}",
        rig::read("mos-codegen/benchmarks/crc16.rs")
    );
    let ir = rig::ir(&folder, &source).unwrap();
    let mut settings = rig::flat(&folder, Options::default());
    let mut fast = Loaded::new(&ir, &settings).unwrap();
    let variables = fast.linked.segments["BSS"];
    assert_eq!(fast.linked.segments["RODATA"], 512);

    let config = rig::CONFIG.replace("$B800", &(variables + 102).to_string());
    settings.config = rig::write(&folder, "tight.cfg", &config);
    let mut shrunk = Loaded::new(&ir, &settings).unwrap();
    assert_eq!(shrunk.call("main").unwrap(), fast.call("main").unwrap());
}

#[test]
fn dump_prints_each_form_and_refuses_an_unknown_pass() {
    let dump = |passes: &[&str]| {
        let output = rig::command()
            .args([
                "compare",
                &format!("{WORKSPACE}/mos-codegen/benchmarks/sieve.rs"),
            ])
            .args(passes.iter().flat_map(|pass| ["--dump", pass]))
            .args(["--small", "--dump-only", "main", "--out-dir"])
            .arg(rig::folder("options/dump"))
            .output()
            .unwrap();
        (
            output.status.success(),
            String::from_utf8(output.stderr).unwrap(),
        )
    };
    let (succeeded, text) = dump(&["parse", "lower", "frames"]);
    assert!(succeeded, "{text}");
    for part in [
        "; main after parse",
        "= Phi b",
        "; main after lower",
        "= Store[",
        "; main after frames",
        "  sta s",
    ] {
        assert!(text.contains(part), "no `{part}` in {text}");
    }
    let (succeeded, text) = dump(&["polish"]);
    assert!(
        !succeeded && text.contains("`polish`") && text.contains("parse, "),
        "{text}"
    );
}

#[test]
fn references_in_a_struct_become_fixed_addresses() {
    let source = "
        struct World { cells: [u8; 300], score: u8, cursor: u8 }
        #[unsafe(link_section = \".seg.DATA\")]
        static mut WORLD: World = World { cells: [0; 300], score: 0, cursor: 0 };
        struct View<'a> { cells: &'a [u8; 300], score: &'a mut u8, cursor: &'a mut u8 }
        impl View<'_> {
            #[inline(never)] fn step(&mut self) { *self.cursor += 1; self.eat(); }
            #[inline(never)] fn eat(&mut self) { *self.score += self.cells[usize::from(*self.cursor)]; }
        }
        fn view(world: &mut World) -> View<'_> {
            View { cells: &world.cells, score: &mut world.score, cursor: &mut world.cursor }
        }
        #[inline(never)] fn turn(world: &mut World) { view(world).step(); }
        #[unsafe(no_mangle)] extern \"C\" fn main() {
            let world = unsafe { &mut *&raw mut WORLD };
            view(world).eat();
            turn(world);
            view(world).step();
        }";
    let ir = rig::ir(&rig::folder("options/view"), source).unwrap();
    let text = compile(&ir, &small()).unwrap().text;
    assert!(!text.contains("),y") && !text.contains("#<("), "{text}");
}

#[test]
fn a_hoisted_bounds_check_still_panics() {
    let source = "
        #[inline(never)] fn sum(bytes: &[u8], count: usize) -> u32 {
            let mut sum = 0;
            for i in 0..count { sum = sum * 3 + u32::from(bytes[i]); }
            sum
        }
        #[unsafe(no_mangle)] extern \"C\" fn main() -> u32 {
            sum(core::hint::black_box(&[1, 2, 3]), core::hint::black_box(COUNT))
        }";
    let run = |count: usize| {
        let folder = rig::folder(&format!("options/check-{count}"));
        let ir = rig::ir(&folder, &source.replace("COUNT", &count.to_string())).unwrap();
        mos_codegen::driver::run(&ir, &Options::default(), &folder)
    };
    assert_eq!(run(3).unwrap().result, 18);
    assert!(run(4).unwrap_err().to_string().contains("panicked"));
}

#[test]
fn a_hoisted_check_of_a_sum_panics_just_when_the_loop_would() {
    let source = "
        #[inline(never)] fn sum(bytes: &[u8], start: usize, first: usize, end: usize) -> u32 {
            (first..end).fold(0, |sum, i| sum * 3 + u32::from(bytes[start + i]))
        }
        #[unsafe(no_mangle)] extern \"C\" fn main() -> u32 {
            let [start, first, end] = core::hint::black_box(NUMBERS);
            sum(core::hint::black_box(&[1, 2, 3, 4]), start, first, end)
        }";
    let run = |numbers: [u16; 3]| {
        let folder = rig::folder("options/sum");
        let ir = rig::ir(&folder, &source.replace("NUMBERS", &format!("{numbers:?}"))).unwrap();
        let outcome = mos_codegen::driver::run(&ir, &Options::default(), &folder);
        outcome
            .map(|run| run.result)
            .map_err(|error| error.to_string().contains("panicked"))
    };
    assert_eq!(run([1, 1, 3]), Ok(13));
    assert_eq!(run([9, 2, 2]), Ok(0));
    assert_eq!(run([1, 1, 4]), Err(true));
    assert_eq!(run([4, 0, 1]), Err(true));
}

#[test]
fn an_unrolled_hash_takes_few_bytes_in_both_modes() {
    let source = rig::read("mos-codegen/tests/programs/unrolled.rs").replace("//!", "//");
    let main = "#[unsafe(no_mangle)] extern \"C\" fn main() -> u32 { run() }";
    let ir = rig::ir(&rig::folder("options/unrolled"), &(source + main)).unwrap();
    for options in [Options::default(), small()] {
        let items = compile(&ir, &options).unwrap().items;
        assert!(items.iter().any(|item| item.name == "mos_cells"));
        let wide = items.iter().find(|item| item.name.ends_with("::wide"));
        assert!(wide.unwrap().bytes < 3000, "{wide:?}");
    }
}

#[test]
fn a_position_that_is_read_and_then_stepped_stays_in_one_register() {
    let source = "
        #[unsafe(link_section = \".hot\")] #[unsafe(no_mangle)]
        extern \"C\" fn main(code: &[u8; 256], mut at: u8) -> u8 {
            let mut next = || { let byte = code[usize::from(at)]; at = at.wrapping_add(1); byte };
            loop {
                if next() == 7 && next() == 8 && next() == 9 {
                    return next();
                }
            }
        }";
    let ir = rig::ir(&rig::folder("options/steps"), source).unwrap();
    let text = compile(&ir, &small()).unwrap().text;
    let copies = ["tya", "tay", "txa", "sty", "ldy", "inx"];
    assert!(!copies.iter().any(|op| text.contains(op)), "{text}");
}

#[test]
fn every_byte_is_classed_and_changed_as_on_the_host() {
    let body = "(0..=255).map(core::hint::black_box).fold(0_u32, |sum, byte: u8| {
        let class = if byte.is_ascii_digit() { byte ^ 5 } else if (200..).contains(&byte) { byte / 2 } else { byte };
        let letter = if byte.is_ascii_lowercase() { byte.to_ascii_uppercase() } else { byte.to_ascii_lowercase() };
        sum.wrapping_mul(31) ^ u32::from(class) ^ u32::from(letter) << 8
    })";
    let expected = (0..=255).fold(0_u32, |sum, byte: u8| {
        let (class, letter) = match byte {
            b'0'..=b'9' => (byte ^ 5, byte),
            b'a'..=b'z' | b'A'..=b'Z' => (byte, byte ^ 32),
            200.. => (byte / 2, byte),
            _ => (byte, byte),
        };
        sum.wrapping_mul(31) ^ u32::from(class) ^ u32::from(letter) << 8
    });
    let source = format!("#[unsafe(no_mangle)] extern \"C\" fn main() -> u32 {{ {body} }}");
    let folder = rig::folder("options/characters");
    let ir = rig::ir(&folder, &source).unwrap();
    let run = mos_codegen::driver::run(&ir, &Options::default(), &folder);
    assert_eq!(run.unwrap().result, expected);
}
