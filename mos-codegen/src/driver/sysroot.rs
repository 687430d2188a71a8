//! Builds the libraries that programs use, once for each version of rustc and of their source.

use super::rust::{INLINING, NO_MACHINE_CODE, TARGET, rustc};
use super::{Toolchain, at, core_edits, execute, make_folder, read, write};
use crate::error::{Error, Result};
use std::fs::File;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Where the rust-src component has Rust's own libraries.
const LIBRARY: &str = "lib/rustlib/src/rust/library";
const HEAP: &str = include_str!("../../library/heap.rs");
const FLOATS: &str = include_str!("../../library/floats.rs");
/// rustc insists on this crate. Its integer routines are those of `runtime/`.
const NO_BUILTINS: &str = "#![feature(compiler_builtins)]\n#![compiler_builtins]\n#![no_std]\n";

pub(super) fn fingerprint(value: impl Hash) -> String {
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(value);
    format!("{:08x}", hash as u32)
}

impl Toolchain {
    pub(super) fn build_sysroot(&self) -> Result<()> {
        let _held = self.lock()?;
        let libraries = self.sysroot.join(format!("lib/rustlib/{TARGET}/lib"));
        if !libraries.join("libcompiler_builtins.rlib").exists() {
            eprintln!("Building core for the 6502 in {}", self.sysroot.display());
            make_folder(&libraries)?;
            let edited = self.sysroot.join("source");
            core_edits::copy(&self.core_source()?.join(LIBRARY), &edited.join(LIBRARY))?;
            self.build_rusts("core", &edited, &libraries, &[])?;
            at(&edited, std::fs::remove_dir_all(&edited))?;
            self.build_ours("compiler_builtins", NO_BUILTINS, &libraries)?;
        }
        let stamp = self.sysroot.join("heap-version");
        if read(&stamp).ok() != Some(fingerprint(HEAP)) {
            self.build_ours("mos_heap", HEAP, &libraries)?;
            // The allocator so comes with `alloc`, and with nothing else.
            self.build_rusts(
                "alloc",
                &self.core_source()?,
                &libraries,
                &["--extern=force:mos_heap"],
            )?;
            write(&stamp, &fingerprint(HEAP))?;
        }
        Ok(())
    }

    /// Compiles a `no_std` library of one file, and returns the path to give to `--extern`.
    ///
    /// # Errors
    ///
    /// Gives rustc's messages.
    pub fn library(&self, name: &str, source: &str) -> Result<PathBuf> {
        let _held = self.lock()?;
        let folder = self.sysroot.join(format!("{name}-{}", fingerprint(source)));
        let library = folder.join(format!("lib{name}.rlib"));
        if !library.exists() {
            self.build_ours(name, source, &folder)?;
        }
        Ok(library)
    }

    /// Adds the module of floating-point routines to a program that may need them.
    ///
    /// rustc cannot link them, because it is mos-codegen that turns an `fadd` into a call.
    pub(super) fn with_floats(&self, ir: String) -> Result<String> {
        if !ir.contains("float ") && !ir.contains("double ") {
            return Ok(ir);
        }
        let _held = self.lock()?;
        let finished = self
            .sysroot
            .join(format!("floats-{}.ll", fingerprint(FLOATS)));
        if !finished.exists() {
            let builtins = self
                .core_source()?
                .join(LIBRARY)
                .join("compiler-builtins/compiler-builtins/src");
            let (source, builtins) = (
                self.sysroot.join("mos_floats.rs"),
                builtins.display().to_string(),
            );
            write(
                &source,
                &FLOATS.replace("BUILTINS", &builtins.escape_default().to_string()),
            )?;
            self.linked_ir(&source, &[INLINING, "--cfg=feature=\"mangled-names\""])?;
            at(
                &finished,
                std::fs::rename(source.with_extension("ll"), &finished),
            )?;
        }
        Ok(ir + &read(&finished)?)
    }

    /// Tests use one cache from several threads and processes at once.
    fn lock(&self) -> Result<File> {
        let lock = self.cache.join("lock");
        at(
            &lock,
            File::create(&lock).and_then(|file| file.lock().map(|()| file)),
        )
    }

    fn build_rusts(&self, name: &str, folder: &Path, out: &Path, args: &[&str]) -> Result<()> {
        let root = folder.join(LIBRARY).join(name).join("src/lib.rs");
        execute(self.library_command(name, folder, out).args(args).arg(root)).map(drop)
    }

    fn build_ours(&self, name: &str, source: &str, out: &Path) -> Result<()> {
        let root = self.cache.join(format!("{name}.rs"));
        write(&root, source)?;
        execute(self.library_command(name, &self.cache, out).arg(root)).map(drop)
    }

    fn library_command(&self, name: &str, source_folder: &Path, out: &Path) -> Command {
        let mut command = self.rustc();
        command.args([
            "--crate-name",
            name,
            "--crate-type=rlib",
            NO_MACHINE_CODE,
            "--cap-lints=allow",
        ]);
        command.arg(format!(
            "--remap-path-prefix={}=/rust",
            source_folder.display()
        ));
        command.arg("--out-dir").arg(out);
        command
    }

    /// A folder that holds the rust-src component.
    fn core_source(&self) -> Result<PathBuf> {
        let version = &self.version;
        let (installed, private) = (
            PathBuf::from(rustc(&["--print", "sysroot"])?),
            self.cache.join(format!("rust-src-{version}")),
        );
        let found = || {
            [&installed, &private]
                .into_iter()
                .find(|folder| folder.join(LIBRARY).join("core/src/lib.rs").exists())
                .cloned()
        };
        // Where rustup cannot download it hangs, so micromamba is asked first.
        if found().is_none() && execute(Command::new("micromamba").arg("--version")).is_ok() {
            eprintln!(
                "Installing rust-src {version} from conda-forge in {}",
                private.display()
            );
            let mut command = Command::new("micromamba");
            command.args([
                "create",
                "-y",
                "-q",
                "-c",
                "conda-forge",
                "--no-deps",
                &format!("rust-src={version}"),
                "-p",
            ]);
            if let Err(error) = execute(command.arg(&private)) {
                eprintln!("{error}");
            }
        }
        if found().is_none() {
            eprintln!("Installing rust-src with rustup");
            execute(Command::new("rustup").args(["component", "add", "rust-src"]))?;
        }
        found().ok_or_else(|| {
            Error::Tool("the source of core is missing: install the component rust-src".into())
        })
    }
}
