//! Lists the files of `dungeon/`, `format-1/` and `engine/` for `include_bytes!`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// `format-1/` takes these from `dungeon/` until it is given its own copy. A test of their hash
/// says when it needs one.
const SHARED: [&str; 6] = [
    "art/items.png",
    "art/monsters.png",
    "art/things.png",
    "art/title.png",
    "art/victory.png",
    "puzzles.dat",
];

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    // The whole crate is watched, because `engine/` is absent until it is first built.
    println!("cargo::rerun-if-changed=.");
    for folder in ["dungeon", "format-1", "engine"] {
        let mut names = Vec::new();
        collect(Path::new(folder), "", &mut names)?;
        if folder == "format-1" {
            names.extend(SHARED.map(String::from));
        }
        names.sort();
        names.dedup();
        let mut list = String::new();
        for name in names {
            let is_own = Path::new(folder).join(&name).exists();
            let path = format!("/{}/{name}", if is_own { folder } else { "dungeon" });
            let bytes = format!("include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))");
            writeln!(list, "({name:?}, {bytes}),").expect("a string takes any text");
        }
        fs::write(out.join(format!("{folder}.rs")), format!("&[{list}]"))?;
    }
    Ok(())
}

fn collect(folder: &Path, prefix: &str, names: &mut Vec<String>) -> io::Result<()> {
    if !folder.is_dir() {
        return Ok(());
    }
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') {
            continue;
        }
        if entry.path().is_dir() {
            collect(&entry.path(), &format!("{prefix}{name}/"), names)?;
        } else {
            names.push(format!("{prefix}{name}"));
        }
    }
    Ok(())
}
