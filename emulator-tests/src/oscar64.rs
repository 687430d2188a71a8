//! Measures the programs of `mos-codegen/benchmarks` against an installed Oscar64.

use std::{collections::BTreeMap, fs, path::Path, process::Command};

use anyhow::{Context, Result, ensure};
use mos6502::{
    cpu::CPU,
    instruction::Nmos6502,
    memory::{Bus, Memory},
};

use crate::{cc65::Cost, tools::run};

/// None of these is best for every program.
const FLAGS: [&str; 6] = [
    "-O2",
    "-O3",
    "-O3 -Ox -xz",
    "-O2 -Oz -xz",
    "-Os",
    "-Os -Oo -Oz -xz",
];
const CYCLE_LIMIT: u64 = 100_000_000;
/// The last instruction of `main`.
const RTS: u8 = 0x60;

/// The cycles of the fastest build that gives `expected`, and the bytes of the smallest.
pub fn best(oscar64: &Path, source: &Path, expected: u32, folder: &Path) -> Result<Cost> {
    fs::create_dir_all(folder)?;
    // Oscar64 has no `register`.
    let program = fs::read_to_string(source)?.replace("register ", "");
    let text = format!(
        "__noinline unsigned long run(void);\n{program}\n\
         volatile unsigned long bench_result;\n\
         int main(void) {{ bench_result = run(); return 0; }}\n"
    );
    let file = folder.join("oscar.c");
    fs::write(&file, text)?;
    let mut correct = Vec::new();
    for flags in FLAGS {
        let mut build = Command::new(oscar64);
        // Oscar64 sometimes crashes with one set of flags, and the others still count.
        let built = run(build.arg("-n").args(flags.split(' ')).arg(&file));
        match built.and_then(|_| measure(&file)) {
            Ok((result, cost)) if result == expected => correct.push(cost),
            Ok(_) => eprintln!("Oscar64 {flags} gets {} wrong", source.display()),
            Err(error) => eprintln!("Oscar64 {flags} fails on {}: {error}", source.display()),
        }
    }
    let cycles = correct.iter().map(|cost| cost.cycles).min();
    let bytes = correct.iter().map(|cost| cost.bytes).min();
    let (cycles, bytes) = cycles
        .zip(bytes)
        .context("no build by Oscar64 is correct")?;
    Ok(Cost { cycles, bytes })
}

/// The start and end of each name under a heading of the map, from lines such as `0880 - 089a : main, CODE`.
fn spans(map: &str, heading: &str, name_at: usize) -> BTreeMap<String, (u16, u16)> {
    let lines = map.lines().skip_while(|&line| line != heading).skip(1);
    let span = |line: &str| {
        let (range, names) = line.split_once(" : ")?;
        let (start, end) = range.split_once(" - ")?;
        let [start, end] = [start, end].map(|text| u16::from_str_radix(text, 16).ok());
        Some((names.split(", ").nth(name_at)?.to_owned(), (start?, end?)))
    };
    lines.map_while(span).collect()
}

fn measure(file: &Path) -> Result<(u32, Cost)> {
    let map = fs::read_to_string(file.with_extension("map"))?;
    let (sections, objects) = (spans(&map, "sections", 1), spans(&map, "objects", 0));
    let object = |name| {
        objects
            .get(name)
            .with_context(|| format!("no `{name}` in the map"))
    };
    let size = |span: &(u16, u16)| u32::from(span.1 - span.0);
    let counted = ["code", "data"]
        .into_iter()
        .filter_map(|name| sections.get(name));
    let bytes = counted.map(size).sum::<u32>() - size(object("main")?);

    let binary = fs::read(file.with_extension("prg"))?;
    let (address, contents) = binary.split_first_chunk().context("an empty program")?;
    let mut cpu = CPU::new(Memory::new(), Nmos6502);
    cpu.memory.set_bytes(u16::from_le_bytes(*address), contents);
    // Start-up opens with a line of BASIC.
    cpu.registers.program_counter = object("startup")?.0 + 12;
    cpu.registers.stack_pointer.0 = 0xFF;
    let (main, entry) = (object("main")?, object("run")?.0);
    let mut run_until = |reached: &dyn Fn(u16, u8) -> bool| loop {
        let at = cpu.registers.program_counter;
        if reached(at, cpu.memory.get_byte(at)) {
            return Ok(cpu.cycles);
        }
        ensure!(
            cpu.single_step() && cpu.cycles < CYCLE_LIMIT,
            "it does not end"
        );
    };
    let in_main = |at| (main.0..main.1).contains(&at);
    let start = run_until(&|at, _| at == entry)?;
    let cycles = run_until(&|at, _| in_main(at))? - start;
    run_until(&|at, opcode| in_main(at) && opcode == RTS)?;
    let stored = object("bench_result")?.0;
    let result = [0, 1, 2, 3].map(|i| cpu.memory.get_byte(stored + i));
    Ok((u32::from_le_bytes(result), Cost { cycles, bytes }))
}
