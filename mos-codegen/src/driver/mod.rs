//! Runs the whole route: rustc, the compiler, ca65 and ld65.

mod applewin;
mod compare;
mod core_edits;
mod link;
mod map;
mod report;
mod rust;
mod sysroot;

pub use compare::{Comparison, Run, compare, compare_with, run};
pub use link::{Build, Linked, build};
pub use rust::{CargoJob, Package, Toolchain};

use crate::error::{Error, Result};
use std::path::Path;
use std::process::Command;

/// Runs a tool, and returns its standard output and standard error.
fn execute(command: &mut Command) -> Result<(String, String)> {
    let name = command.get_program().to_string_lossy().into_owned();
    let hint = if name.ends_with("65") {
        "; it is in the package cc65"
    } else {
        ""
    };
    let output = command
        .output()
        .map_err(|error| Error::Tool(format!("cannot run {name}: {error}{hint}")))?;
    let [out, err] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    if output.status.success() {
        Ok((out, err))
    } else {
        Err(Error::Tool(format!("{name} failed:\n{}", err.trim_end())))
    }
}

/// Names the path in an error of the file system.
fn at<T>(path: &Path, result: std::io::Result<T>) -> Result<T> {
    result.map_err(|error| Error::Tool(format!("{}: {error}", path.display())))
}

fn read(path: &Path) -> Result<String> {
    at(path, std::fs::read_to_string(path))
}

fn write(path: &Path, text: &str) -> Result<()> {
    at(path, std::fs::write(path, text))
}

fn make_folder(path: &Path) -> Result<()> {
    at(path, std::fs::create_dir_all(path))
}
