//! Compiles, assembles and links one program.

use super::map::{self, Region};
use super::{at, execute, make_folder, read, report, write};
use crate::error::{Error, Result};
use crate::{Assembly, Options};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

/// How to link a program.
#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
#[non_exhaustive]
pub struct Build {
    /// The ld65 configuration
    #[arg(long, value_name = "FILE")]
    pub config: PathBuf,
    /// Assembly to link in; one file must define `mos_panic`
    #[arg(long, value_name = "FILE")]
    pub asm: Vec<PathBuf>,
    /// Assembly to link in only if the program imports something from it
    #[arg(long, value_name = "FILE")]
    pub library: Vec<PathBuf>,
    /// Move functions from CODE to this segment until its memory area is full
    #[arg(long, value_name = "SEGMENT")]
    pub fill: Vec<String>,
    /// A folder in which ca65 looks for included files
    #[arg(long, value_name = "DIR")]
    pub include: Vec<PathBuf>,
    /// The folder for the binary, the symbols and the reports
    #[arg(long, value_name = "DIR")]
    pub out_dir: PathBuf,
    /// Fail if calls can take more of the 6502 stack than this
    #[arg(long, value_name = "BYTES", default_value_t = 256)]
    pub stack: u32,
    /// Report the sizes and succeed when a region overflows, although no binary is made
    #[arg(long)]
    pub allow_overflow: bool,
    /// What the compiler needs to know.
    #[command(flatten)]
    pub options: Options,
}

impl Build {
    /// The command's defaults, with no assembly yet.
    pub fn new(config: impl Into<PathBuf>, out_dir: impl Into<PathBuf>) -> Self {
        Self {
            config: config.into(),
            asm: Vec::new(),
            library: Vec::new(),
            fill: Vec::new(),
            include: Vec::new(),
            out_dir: out_dir.into(),
            stack: 256,
            allow_overflow: false,
            options: Options::default(),
        }
    }
}

/// A program and where its parts went.
#[derive(Debug)]
#[non_exhaustive]
pub struct Linked {
    /// What the compiler made.
    pub assembly: Assembly,
    /// The address of each label.
    pub labels: BTreeMap<String, u16>,
    /// The size of each segment.
    pub segments: BTreeMap<String, u32>,
    /// The regions, in the order of the configuration.
    pub(super) regions: Vec<Region>,
}

/// Turns LLVM IR into `NAME.bin` in the output folder, with `.s`, `.map`, `.lbl`, `.sym`, `.symbols` and `.sizes`.
///
/// If fast code does not fit, it says so and compiles for size.
///
/// # Errors
///
/// If the program cannot be compiled, does not fit, or a tool fails.
pub fn build(ir: &str, name: &str, build: &Build) -> Result<Linked> {
    make_folder(&build.out_dir)?;
    let output = |extension: &str| build.out_dir.join(format!("{name}.{extension}"));
    for stale in ["bin", "map", "lbl", "lib"]
        .map(output)
        .iter()
        .filter(|path| path.exists())
    {
        at(stale, std::fs::remove_file(stale))?;
    }
    write(&output("ll"), ir)?;
    let mut assembly = crate::compile(ir, &build.options)?;
    write(&output("s"), &assembly.text)?;
    write(&output("sizes"), &report::sizes(&assembly))?;
    if assembly.stack > build.stack && !build.options.shallow {
        let mut shallow = build.clone();
        shallow.options.shallow = true;
        return self::build(ir, name, &shallow);
    } else if assembly.stack > build.stack {
        let (needed, path) = (assembly.stack, assembly.deepest.join(" -> "));
        return Err(Error::Overflow(format!(
            "calls need {needed} bytes of stack, but {} are allowed: {path}",
            build.stack
        )));
    }
    let mut linker = linker(name, build)?;
    let config = read(&build.config)?;
    let mut link = |assembly: &Assembly| -> Result<_> {
        write(&output("s"), &assembly.text)?;
        assemble(&output("s"), &output("o"), build)?;
        let outcome = execute(&mut linker);
        let map = map::segments(&read(&output("map")).unwrap_or_default());
        Ok((outcome, map))
    };
    let (mut outcome, mut map) = link(&assembly)?;
    // ld65 writes a map even when an area overflows.
    if !build.fill.is_empty() && !map.is_empty() {
        let regions = map::regions(&config, &map);
        for segment in &build.fill {
            let room = map::room(&config, &regions, segment).ok_or_else(|| {
                let config = build.config.display();
                Error::Tool(format!(
                    "{config} gives {segment} no memory area of a fixed size"
                ))
            })?;
            assembly.spill(segment, room);
        }
        write(&output("sizes"), &report::sizes(&assembly))?;
        (outcome, map) = link(&assembly)?;
    }
    let mut linked = Linked {
        regions: map::regions(&config, &map),
        segments: map
            .into_iter()
            .map(|(name, (_, size))| (name, size))
            .collect(),
        labels: BTreeMap::new(),
        assembly,
    };
    match outcome {
        Err(Error::Tool(message))
            if message.contains("overflow")
                && build.options.small
                && linked.assembly.rearranged =>
        {
            let mut tight = build.clone();
            tight.options.tight = true;
            return self::build(ir, name, &tight);
        }
        Err(Error::Tool(message)) if message.contains("overflow") && build.allow_overflow => {
            eprintln!("{}", report::overflow(&linked, &message))
        }
        Err(Error::Tool(message))
            if message.contains("overflow")
                && !build.options.small
                && !build.options.stays_fast =>
        {
            let mut small = build.clone();
            small.options.small = true;
            linked = self::build(ir, name, &small)?;
            eprintln!("Fast code overflows memory, so `{name}` is compiled for size.");
        }
        Err(Error::Tool(message)) if message.contains("overflow") => {
            return Err(Error::Overflow(report::overflow(&linked, &message)));
        }
        other => {
            eprint!("{}", other?.1);
            linked.labels = read(&output("lbl"))?
                .lines()
                .filter_map(map::label)
                .collect();
            write(&output("symbols"), &report::symbols(&linked))?;
            let debug = read(&output("dbg"))?;
            for (extension, text) in super::applewin::symbol_files(&debug, &linked.regions) {
                write(&output(&extension), &text)?;
            }
        }
    }
    Ok(linked)
}

/// Assembles the program's own assembly, and returns the command that links it with `NAME.o`.
fn linker(name: &str, build: &Build) -> Result<Command> {
    let output = |extension: &str| build.out_dir.join(format!("{name}.{extension}"));
    let mut objects = Vec::new();
    for (i, source) in build.asm.iter().chain(&build.library).enumerate() {
        objects.push(output(&format!("{i}.o")));
        assemble(source, &objects[i], build)?;
    }
    let (always, if_needed) = objects.split_at(build.asm.len());
    let mut linker = Command::new("ld65");
    linker.arg("-C").arg(&build.config);
    for (flag, extension) in [
        ("-o", "bin"),
        ("-m", "map"),
        ("-Ln", "lbl"),
        ("--dbgfile", "dbg"),
    ] {
        linker.arg(flag).arg(output(extension));
    }
    linker.args(always).arg(output("o"));
    if !if_needed.is_empty() {
        execute(
            Command::new("ar65")
                .arg("r")
                .arg(output("lib"))
                .args(if_needed),
        )?;
        linker.arg(output("lib"));
    }
    Ok(linker)
}

fn assemble(source: &Path, object: &Path, build: &Build) -> Result<()> {
    let mut assembler = Command::new("ca65");
    for folder in &build.include {
        assembler.arg("-I").arg(folder);
    }
    let (_, warnings) = execute(assembler.arg("-g").arg(source).arg("-o").arg(object))?;
    eprint!("{warnings}");
    Ok(())
}
