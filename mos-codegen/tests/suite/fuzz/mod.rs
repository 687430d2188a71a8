//! Random programs, on the host and on the 6502.
//!
//! `MOS_SEEDS=500..900` picks other seeds. A program that fails is left as a file for `make compare`.

mod expression;
mod float;
mod program;
mod statement;
mod table;
mod text;
mod types;

use crate::rig::{self, Loaded};
use anyhow::{Result, ensure};
use mos_codegen::Options;
use std::ops::Range;
use std::panic::catch_unwind;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

/// Programs that share one run of each tool. Together they must fit in 46K.
const BATCH: u64 = 20;
/// Later seeds are only compared with the host, which is quicker.
const VERIFIED: u64 = 1000;
/// Where `main` leaves each result.
const RESULTS: usize = 0x300;

fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("MOS_SEEDS") else {
        let long = std::env::var_os("ROGUE_LONG").is_some();
        return 0..if long { 20_000 } else { 100 };
    };
    let range = text.split_once("..");
    let range = range.and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    range.expect("MOS_SEEDS is two numbers, such as 500..900")
}

fn modules(seeds: Range<u64>) -> String {
    let module = |seed| {
        format!(
            "mod seed_{seed} {{\nuse super::*;\n{}}}\n",
            program::generate(seed)
        )
    };
    program::SUPPORT.to_owned() + &seeds.map(module).collect::<String>()
}

fn on_host(seeds: Range<u64>, folder: &Path) -> Result<Vec<u32>> {
    let prints: String = seeds
        .clone()
        .map(|seed| format!("println!(\"{{}}\", seed_{seed}::run());\n"))
        .collect();
    let source = format!("{}fn main() {{\n{prints}}}\n", modules(seeds));
    let binary = folder.join("host");
    let file = rig::write(folder, "host.rs", &source);
    let compile = |level| {
        Command::new("rustc")
            .args([
                "--edition=2024",
                "--cap-lints=allow",
                "-Ccodegen-units=1",
                level,
            ])
            .args(["-Cdebug-assertions=off", "-Cpanic=abort", "-Cstrip=symbols"])
            .arg(&file)
            .arg("-o")
            .arg(&binary)
            .output()
    };
    let mut compiled = compile("-Copt-level=0")?;
    // Unoptimised, LLVM's x86 back end gives up on a rare program.
    if String::from_utf8_lossy(&compiled.stderr).contains("LLVM ERROR") {
        compiled = compile("-Copt-level=1")?;
    }
    let complaint = String::from_utf8_lossy(&compiled.stderr);
    ensure!(compiled.status.success(), "{complaint}");
    let ran = Command::new(binary).output()?;
    let complaint = String::from_utf8_lossy(&ran.stderr);
    ensure!(ran.status.success(), "{complaint}");
    let printed = String::from_utf8(ran.stdout)?;
    Ok(printed.lines().map(str::parse).collect::<Result<_, _>>()?)
}

/// Batches take turns at each size of zero page, and every third is compiled for size,
/// in half the cases around some fast functions.
fn options(seed: u64) -> Options {
    let (batch, mut options) = ((seed / BATCH) as usize, Options::default());
    options.zero_page = [128, 255, 32, 128, 60][batch % 5];
    options.small = batch % 3 == 1;
    options.frame_stack = 3000;
    if batch % 6 == 4 {
        options.fast.push("1::".into());
    }
    options.verify = seed < VERIFIED;
    options
}

fn run_batch(seeds: Range<u64>, folder: &Path) -> Result<Vec<u32>> {
    let mut source = modules(seeds.clone());
    let mut main = String::new();
    for (i, seed) in seeds.clone().enumerate() {
        // The locals of `main` are treated specially, so a few programs become part of it.
        let inline = if i < 3 { "" } else { "#[inline(never)]" };
        source += &format!("{inline} fn run_{seed}() -> u32 {{ seed_{seed}::run() }}\n");
        main += &format!("({RESULTS} as *mut u32).add({i}).write_volatile(run_{seed}());\n");
    }
    source += &format!("#[unsafe(no_mangle)]\nunsafe extern \"C\" fn main() {{\n{main}}}\n");
    let (ir, mut settings) = (
        rig::ir(folder, &source)?,
        rig::flat(folder, options(seeds.start)),
    );
    let mut loaded = match Loaded::new(&ir, &settings) {
        // A few 128-bit arguments fill a small zero page.
        Err(error) if error.to_string().contains("--zero-page") => {
            settings.options.zero_page = 255;
            Loaded::new(&ir, &settings)?
        }
        other => other?,
    };
    loaded.call("main")?;
    let words = loaded.apple.ram()[RESULTS..].as_chunks().0.iter();
    Ok(seeds
        .zip(words)
        .map(|(_, &word)| u32::from_le_bytes(word))
        .collect())
}

/// Each program's result, or why it has none.
fn on_6502(seeds: Range<u64>, folder: &Path) -> Vec<Result<u32, String>> {
    let error = match catch_unwind(|| run_batch(seeds.clone(), folder)) {
        Ok(Ok(results)) => return results.into_iter().map(Ok).collect(),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "the compiler panicked".to_owned(),
    };
    // Halving finds the program at fault, and makes room if the batch was only too large.
    let middle = seeds.start.midpoint(seeds.end);
    if middle == seeds.start {
        return vec![Err(error)];
    }
    let halves = [seeds.start..middle, middle..seeds.end].map(|half| on_6502(half, folder));
    if !error.contains("overflow") && halves.iter().flatten().all(Result::is_ok) {
        return vec![Err(format!("only with {seeds:?}: {error}")); seeds.count()];
    }
    halves.concat()
}

/// A line for each program that fails.
fn check(seeds: Range<u64>, folder: &Path) -> Vec<String> {
    let host = on_host(seeds.clone(), folder).unwrap_or_else(|error| panic!("{seeds:?}: {error}"));
    assert_eq!(host.len(), seeds.clone().count());
    let mos = batches(seeds.clone(), BATCH).flat_map(|batch| on_6502(batch, folder));
    let differs = |(seed, (host, mos)): (u64, (u32, Result<u32, String>))| {
        (mos != Ok(host)).then(|| {
            let text = program::SUPPORT.to_owned() + &program::generate(seed);
            let file = rig::write(&rig::folder("fuzz"), &format!("{seed}.rs"), &text);
            let Options {
                small, zero_page, ..
            } = options(seed);
            format!(
                "{}: host {host}, 6502 {mos:?} (small: {small}, zero page: {zero_page})",
                file.display()
            )
        })
    };
    seeds
        .zip(host.into_iter().zip(mos))
        .filter_map(differs)
        .collect()
}

/// Cuts at multiples of `size`, so that a seed has the same options in any range.
fn batches(seeds: Range<u64>, size: u64) -> impl Iterator<Item = Range<u64>> {
    let numbers = seeds.start / size..seeds.end.div_ceil(size);
    numbers.map(move |n| seeds.start.max(n * size)..seeds.end.min((n + 1) * size))
}

#[test]
fn sweep_of_random_programs() {
    // The host has room for more programs at once.
    let work = Mutex::new(batches(seeds(), 3 * BATCH));
    let failures = Mutex::new(Vec::new());
    let next = || work.lock().unwrap().next();
    std::thread::scope(|scope| {
        for worker in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            let (folder, failures) = (rig::folder(&format!("fuzz/worker-{worker}")), &failures);
            scope.spawn(move || {
                while let Some(seeds) = next() {
                    let found = check(seeds, &folder);
                    failures.lock().unwrap().extend(found);
                }
            });
        }
    });
    let failures = failures.into_inner().unwrap();
    println!("{} programs, {} failed", seeds().count(), failures.len());
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_seed_always_gives_the_same_program() {
    assert_eq!(program::generate(7), program::generate(7));
    assert_ne!(program::generate(7), program::generate(8));
}
