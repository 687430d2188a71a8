//! Runs a program on the host and on a bare 6502.

use super::{Build, Toolchain, at, build, execute, make_folder, write};
use crate::Options;
use crate::error::{Error, Result};
use mos6502::cpu::CPU;
use mos6502::instruction::Nmos6502;
use mos6502::memory::{Bus, Memory};
use std::path::Path;
use std::process::Command;

/// A program that takes longer is taken to hang.
const CYCLE_LIMIT: u64 = 4_000_000_000;
/// A program that recurses gets the first of these that leaves room for the rest of it.
const FRAME_STACKS: [u16; 2] = [16_384, 3584];
const LOAD_ADDRESS: u16 = 0x200;

const START_UP: &str = "\
.import main
.export mos_panic
.segment \"STARTUP\"
mos_start:  jsr main
mos_done:   brk
mos_panic:  brk
";

/// The outcome of a run on the 6502.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Run {
    /// What the program returned.
    pub result: u32,
    /// The cycles that it took.
    pub cycles: u64,
    /// Its code and constants, with runtime helpers and the initial values of statics.
    pub bytes: u32,
}

/// One program's outcome on both machines.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// What the host computed.
    pub host: u32,
    /// What the 6502 did.
    pub mos: Run,
}

impl std::fmt::Display for Comparison {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            out,
            "host={} mos={} cycles={} bytes={}",
            self.host, self.mos.result, self.mos.cycles, self.mos.bytes
        )
    }
}

/// Runs `pub fn run() -> u32` of a module on both machines, leaving all files in `folder`.
///
/// # Errors
///
/// If it does not compile, or panics or hangs. Results that differ are not an error.
pub fn compare(toolchain: &Toolchain, program: &Path, folder: &Path) -> Result<Comparison> {
    compare_with(toolchain, program, folder, &Options::default())
}

/// Does the same with these options. A program that is given no frame stack gets 16K, or less if memory is short.
///
/// # Errors
///
/// As for [`compare`].
pub fn compare_with(
    toolchain: &Toolchain,
    program: &Path,
    folder: &Path,
    options: &Options,
) -> Result<Comparison> {
    make_folder(folder)?;
    let module = format!(
        "#[path = {:?}]\nmod program;\n",
        at(program, program.canonicalize())?.display().to_string()
    );
    let (host_source, mos_source) = (folder.join("host.rs"), folder.join("mos.rs"));
    write(
        &host_source,
        &format!("{module}fn main() {{ print!(\"{{}}\", program::run()) }}\n"),
    )?;
    let entry = "#[unsafe(no_mangle)]\nextern \"C\" fn main() -> u32 { program::run() }\n";
    let handler = "#[panic_handler]\nfn panic(_: &core::panic::PanicInfo) -> ! { loop {} }\n";
    write(
        &mos_source,
        &format!("#![no_std]\n#![no_main]\n{module}{entry}{handler}"),
    )?;
    let mut ir = toolchain.file_ir(&mos_source)?;
    if options.small {
        let options = Options {
            frame_stack: FRAME_STACKS[1],
            dump: Vec::new(),
            ..options.clone()
        };
        let bytes =
            |ir: &String| crate::compile(ir, &options).map_or(u32::MAX, |code| code.bytes());
        let sparing = toolchain.sparing_ir(&mos_source)?;
        if bytes(&sparing) < bytes(&ir) {
            ir = sparing;
        }
    }
    let with_stack = |frame_stack, stays_fast| {
        let options = Options {
            frame_stack,
            stays_fast,
            ..options.clone()
        };
        run(&ir, &options, folder)
    };
    let mos = match options.frame_stack {
        0 => match with_stack(FRAME_STACKS[0], true) {
            Err(Error::Overflow(_)) => with_stack(FRAME_STACKS[1], false),
            other => other,
        },
        bytes => with_stack(bytes, false),
    }?;

    let host = folder.join("host");
    let flags = [
        "--edition=2024",
        "--cap-lints=allow",
        "-Copt-level=0",
        "-Cdebug-assertions=off",
        "-o",
    ];
    execute(
        Command::new("rustc")
            .args(flags)
            .arg(&host)
            .arg(host_source),
    )?;
    let printed = execute(&mut Command::new(host))?.0;
    let host = printed
        .parse()
        .map_err(|_| Error::Tool(format!("the host printed `{printed}`, not a number")))?;
    Ok(Comparison { host, mos })
}

/// Flat memory, in which the segments that a program names all lie side by side.
fn flat_config(ir: &str) -> String {
    let sections = ir
        .split("section \"")
        .skip(1)
        .filter_map(|rest| rest.split('"').next());
    let overlay = |section: &str| {
        Some(format!(
            "OVL_{}",
            section.strip_prefix(".overlay.")?.to_uppercase()
        ))
    };
    let named = sections.filter_map(|section| {
        overlay(section).or(section.strip_prefix(".seg.").map(str::to_owned))
    });
    let named = named.flat_map(|name| [format!("{name}_BSS"), name]);
    let all: std::collections::BTreeSet<_> = named
        .chain(["CODE", "RODATA", "DATA"].map(str::to_owned))
        .filter(|name| name != "BSS")
        .collect();
    let segments: String = all
        .iter()
        .map(|name| format!("{name}: load = RAM, type = rw, optional = yes, align = 256;\n"))
        .collect();
    format!(
        "MEMORY {{ ZP: start = 0, size = 256, file = \"\"; RAM: start = {LOAD_ADDRESS}, size = $FFFA - {LOAD_ADDRESS}, define = yes; }}
        SEGMENTS {{ ZEROPAGE: load = ZP, type = zp; STARTUP: load = RAM, type = ro; {segments} BSS: load = RAM, type = bss, align = 256; }}
        SYMBOLS {{ mos_heap_start: type = export, value = __RAM_LAST__; mos_heap_end: type = export, value = $FFFA; }}"
    )
}

/// Compiles IR whose `main` returns a `u32`, and runs it on a 6502 with flat memory.
///
/// # Errors
///
/// If it does not compile, or panics or hangs.
pub fn run(ir: &str, options: &Options, folder: &Path) -> Result<Run> {
    make_folder(folder)?;
    let (config, start_up) = (folder.join("flat.cfg"), folder.join("start.s"));
    write(&config, &flat_config(ir))?;
    write(&start_up, START_UP)?;
    let settings = Build {
        asm: vec![start_up],
        options: options.clone(),
        ..Build::new(config, folder)
    };
    let linked = build(ir, "mos", &settings)?;
    let binary = folder.join("mos.bin");

    let mut cpu = CPU::new(Memory::new(), Nmos6502);
    cpu.memory
        .set_bytes(LOAD_ADDRESS, &at(&binary, std::fs::read(&binary))?);
    // Frames start out as noise, so that reading one too early shows.
    for item in linked
        .assembly
        .items
        .iter()
        .filter(|item| ["mos_args", "mos_frames", "mos_locals"].contains(&&*item.label))
    {
        cpu.memory
            .set_bytes(linked.labels[&item.label], &vec![0xA5; item.bytes as usize]);
    }
    cpu.registers.program_counter = linked.labels["mos_start"];
    cpu.registers.stack_pointer.0 = 0xFF;
    while cpu.memory.get_byte(cpu.registers.program_counter) != 0 {
        if !cpu.single_step() || cpu.cycles > CYCLE_LIMIT {
            return Err(Error::Tool(format!(
                "the program has not ended after {} cycles on the 6502",
                cpu.cycles
            )));
        }
    }
    let registers = cpu.registers;
    if registers.program_counter != linked.labels["mos_done"] {
        let top = 0x100 + u16::from(registers.stack_pointer.0);
        let site = u16::from_le_bytes([1, 2].map(|i| cpu.memory.get_byte(top + i)));
        let holds_site = |item: &&crate::Item| {
            u32::from(site.wrapping_sub(linked.labels[&item.label])) < item.bytes
        };
        let function = linked
            .assembly
            .items
            .iter()
            .find(holds_site)
            .map_or("?", |item| &item.name);
        let what = if registers.program_counter == linked.labels["mos_panic"] {
            "panicked"
        } else {
            "crashed"
        };
        return Err(Error::Tool(format!(
            "the program {what} on the 6502, in `{function}`"
        )));
    }
    let result = [
        registers.accumulator,
        registers.index_x,
        registers.index_y,
        cpu.memory.get_byte(linked.labels["mos_args"]),
    ];
    let counted = linked.segments.iter().filter(|(name, _)| {
        !name.ends_with("BSS") && !["ZEROPAGE", "STARTUP"].contains(&name.as_str())
    });
    Ok(Run {
        result: u32::from_le_bytes(result),
        cycles: cpu.cycles,
        bytes: counted.map(|(_, size)| size).sum(),
    })
}
