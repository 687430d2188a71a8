//! Gets LLVM IR out of stock rustc.
//!
//! `avr-none` is used only for its data layout: 16-bit pointers, and everything aligned to 1.

use super::sysroot::fingerprint;
use super::{at, execute, make_folder, read};
use crate::error::Result;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

pub(super) const TARGET: &str = "avr-none";
const TUNING_FLAGS: [&str; 7] = [
    // Byte counters stay bytes, and loops keep the tests from which intervals follow.
    "-Cllvm-args=-indvars-widen-indvars=false",
    "-Cllvm-args=-disable-lftr",
    "-Cllvm-args=-replexitval=never",
    // A branch is cheaper than computing both sides.
    "-Cllvm-args=-phi-node-folding-threshold=0",
    "-Cllvm-args=-two-entry-phi-node-folding-threshold=0",
    "-Cllvm-args=-speculate-one-expensive-inst=false",
    "-Clinker=true",
];
/// Stops at bitcode, so that no time is spent on AVR code and none of its limits apply.
pub(super) const NO_MACHINE_CODE: &str = "-Clinker-plugin-lto";
/// A program of one file is built for speed, and an iterator whose `next` is not inlined lives in memory.
pub(super) const INLINING: &str = "-Cllvm-args=-inline-threshold=45";

/// To spare a load or an addition, these passes make new variables that no test of the program bounds.
const NO_SPARE_VARIABLES: [&str; 4] = [
    "-Cllvm-args=-enable-pre=false",
    "-Cllvm-args=-enable-load-pre=false",
    "-Cllvm-args=-disable-licm-promotion",
    "-Cllvm-args=-simplifycfg-sink-common=false",
];

/// A binary of a Cargo package. Its workspace needs a profile named `mos`.
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct Package {
    /// The Cargo.toml to use instead of the one that cargo finds
    #[arg(long, value_name = "FILE")]
    pub manifest_path: Option<PathBuf>,
    /// The package that holds the program
    #[arg(long, short, value_name = "NAME")]
    pub package: Option<String>,
    /// The binary to build
    #[arg(long, value_name = "NAME")]
    pub bin: String,
    /// Features to turn on, separated by commas
    #[arg(long, value_name = "LIST")]
    pub features: Option<String>,
}

/// A run of `cargo rustc`. Its profile must have fat LTO and one codegen unit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CargoJob {
    /// Cargo's target folder.
    pub folder: PathBuf,
    /// The arguments that choose the package, the target and the profile.
    pub cargo_args: Vec<OsString>,
    /// More arguments for the last crate.
    pub rustc_args: Vec<OsString>,
    /// Whether LLVM inlines as much as it does in a program of one file.
    pub for_speed: bool,
}

impl CargoJob {
    /// A job with no arguments yet.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            cargo_args: Vec::new(),
            rustc_args: Vec::new(),
            for_speed: false,
        }
    }
}

/// rustc, with `core` built for 16-bit pointers.
#[derive(Debug)]
pub struct Toolchain {
    pub(super) cache: PathBuf,
    pub(super) sysroot: PathBuf,
    pub(super) version: String,
    target_flags: [&'static str; 3],
}

fn cross(program: &str) -> Command {
    let mut command = Command::new(program);
    command.env("RUSTC_BOOTSTRAP", "1");
    command
}

pub(super) fn rustc(args: &[&str]) -> Result<String> {
    Ok(execute(Command::new("rustc").args(args))?
        .0
        .trim()
        .to_owned())
}

impl Toolchain {
    /// Builds `core` and `alloc` under `cache` unless they are there, installing their source if need be.
    ///
    /// # Errors
    ///
    /// If rustc is missing, or the source of `core` cannot be had.
    pub fn prepare(cache: &Path) -> Result<Self> {
        Self::with_panics(cache, "-Cpanic=immediate-abort")
    }

    /// As [`Self::prepare`], but a panic calls the `#[panic_handler]`, with its place and message.
    ///
    /// # Errors
    ///
    /// As for [`Self::prepare`].
    pub fn prepare_with_panic_messages(cache: &Path) -> Result<Self> {
        Self::with_panics(cache, "-Cpanic=abort")
    }

    fn with_panics(cache: &Path, strategy: &'static str) -> Result<Self> {
        make_folder(cache)?;
        let cache = at(cache, cache.canonicalize())?;
        let version = rustc(&["--version"])?;
        let version = version.split(' ').nth(1).unwrap_or_default().to_owned();
        let target_flags = ["-Ctarget-cpu=atmega328p", "-Zunstable-options", strategy];
        // The flags shape `core` too, and a warm cache must give the same program as a cold one.
        let flags = fingerprint((target_flags, TUNING_FLAGS, super::core_edits::EDITS));
        let toolchain = Self {
            sysroot: cache.join(format!("sysroot-{version}-{flags}")),
            cache,
            version,
            target_flags,
        };
        toolchain.build_sysroot()?;
        Ok(toolchain)
    }

    fn flags(&self) -> Vec<String> {
        let fixed = self
            .target_flags
            .into_iter()
            .chain(TUNING_FLAGS)
            .map(str::to_owned);
        fixed
            .chain([format!("--sysroot={}", self.sysroot.display())])
            .collect()
    }

    pub(super) fn rustc(&self) -> Command {
        let mut command = cross("rustc");
        command
            .args(["--target", TARGET, "--edition=2024", "-Copt-level=z"])
            .args(self.flags());
        command
    }

    /// The IR of a program that is one file. It is left beside the file.
    ///
    /// # Errors
    ///
    /// Gives rustc's messages.
    pub fn file_ir(&self, source: &Path) -> Result<String> {
        self.with_floats(self.linked_ir(source, &[INLINING])?)
    }

    /// The same, with only the inlining that LLVM does for size.
    pub(super) fn sparing_ir(&self, source: &Path) -> Result<String> {
        self.with_floats(self.linked_ir(source, &[])?)
    }

    pub(super) fn linked_ir(&self, source: &Path, args: &[&str]) -> Result<String> {
        let (mut command, ir) = (self.rustc(), source.with_extension("ll"));
        command.args([
            "-Clto=fat",
            NO_MACHINE_CODE,
            "-Ccodegen-units=1",
            "--cap-lints=allow",
            &format!("--emit=link,llvm-ir={}", ir.display()),
        ]);
        execute(
            command
                .args(NO_SPARE_VARIABLES)
                .args(args)
                .arg(source)
                .arg("-o")
                .arg(source.with_extension("elf")),
        )?;
        read(&ir)
    }

    /// The IR of a package's binary, with all its dependencies.
    ///
    /// # Errors
    ///
    /// Gives cargo's messages.
    pub fn package_ir(&self, package: &Package) -> Result<String> {
        let mut job = CargoJob::new(self.cache.join(format!("cargo-{}", package.bin)));
        let flags = [
            ("--profile", Some("mos".into())),
            ("--bin", Some(package.bin.clone().into())),
            (
                "--manifest-path",
                package.manifest_path.clone().map(Into::into),
            ),
            ("--package", package.package.clone().map(Into::into)),
            ("--features", package.features.clone().map(Into::into)),
        ];
        for (flag, value) in flags {
            job.cargo_args
                .extend(value.into_iter().flat_map(|value| [flag.into(), value]));
        }
        self.cargo_ir(&job)
    }

    /// The IR of whatever `cargo rustc` is told to build, with all its dependencies.
    ///
    /// # Errors
    ///
    /// Gives cargo's messages.
    pub fn cargo_ir(&self, job: &CargoJob) -> Result<String> {
        make_folder(&job.folder)?;
        let folder = at(&job.folder, job.folder.canonicalize())?;
        // No executable is ever written, so cargo always compiles the last crate and renews this.
        let ir = folder.join("program.ll");
        let mut command = cross("cargo");
        command.env("CARGO_ENCODED_RUSTFLAGS", self.flags().join("\x1f"));
        command.args(["rustc", "--quiet", "--target", TARGET, "--target-dir"]);
        command.arg(&folder).args(&job.cargo_args);
        command.args([
            "--",
            NO_MACHINE_CODE,
            &format!("--emit=llvm-ir={}", ir.display()),
        ]);
        command
            .args(NO_SPARE_VARIABLES)
            .args(job.for_speed.then_some(INLINING));
        let (_, warnings) = execute(command.args(&job.rustc_args))?;
        eprint!("{warnings}");
        self.with_floats(read(&ir)?)
    }
}
