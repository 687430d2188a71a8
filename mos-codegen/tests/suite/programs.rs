//! Each file of tests/programs, as `make compare` runs it and then compiled for size.

use crate::rig::{TOOLCHAIN, folder};
use mos_codegen::Options;
use mos_codegen::driver::{compare, run};
use std::path::Path;

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs");

fn check(name: &str) {
    let folder = folder(&format!("programs/{name}"));
    let program = Path::new(PROGRAMS).join(name).with_extension("rs");
    let outcome = compare(&TOOLCHAIN, &program, &folder).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(outcome.host, outcome.mos.result, "the host, then the 6502");

    let ir = std::fs::read_to_string(folder.join("mos.ll")).unwrap();
    let mut options = Options::default();
    (options.small, options.frame_stack, options.verify) = (true, 12_000, true);
    let small = run(&ir, &options, &folder.join("small"));
    let small = small.unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(outcome.host, small.result, "the host, then --small");
    assert!(
        small.bytes <= outcome.mos.bytes,
        "--small is larger: {small:?}, {outcome}"
    );
}

macro_rules! programs {
    ($($name:ident)*) => {
        $(#[test]
        fn $name() {
            check(stringify!($name));
        })*

        #[test]
        fn none_is_left_out() {
            for entry in Path::new(PROGRAMS).read_dir().unwrap() {
                let path = entry.unwrap().path();
                let name = path.file_stem().unwrap().to_str().unwrap();
                assert!([$(stringify!($name)),*].contains(&name), "{name} has no test");
            }
        }
    };
}

programs! {
    calls checksums corners data debug ends floats formatting grids hashes heap integers
    interpreter iterators lengths loops memory numbers objects parsers records recursion slices
    sorting statics tables tasks text unrolled views
}
