//! That the passes for fast code find what they look for. `programs` checks the results.

use crate::rig::{self, WORKSPACE};
use std::collections::{BTreeMap, BTreeSet};

/// Each pass, after the one that runs before it.
const PASSES: [[&str; 2]; 7] = [
    ["simplify", "states"],
    ["simplify", "promote-lengths"],
    ["simplify", "late-stores"],
    ["simplify", "records"],
    ["simplify", "indexes"],
    ["simplify", "unread-stores"],
    ["carry-tests", "page-checks"],
];

/// Checks that each of `passes` changes a file of tests/programs, and returns its assembly.
fn changed_by(program: &str, passes: &[[&str; 2]]) -> String {
    let folder = rig::folder(&format!("passes/{program}"));
    let output = rig::command()
        .args(["compare", "--verify"])
        .arg(format!(
            "{WORKSPACE}/mos-codegen/tests/programs/{program}.rs"
        ))
        .args(
            passes
                .as_flattened()
                .iter()
                .flat_map(|pass| ["--dump", pass]),
        )
        .arg("--out-dir")
        .arg(&folder)
        .output()
        .unwrap();
    let text = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{text}");
    let (mut last, mut changing) = (BTreeMap::new(), BTreeSet::new());
    for dump in text.split("\n; ") {
        let Some((function, rest)) = dump.split_once(" after ") else {
            continue;
        };
        let (pass, body) = rest.split_once('\n').unwrap();
        if last
            .insert(function, body.trim())
            .is_some_and(|old| old != body.trim())
        {
            changing.insert(pass);
        }
    }
    for [_, pass] in passes {
        assert!(changing.contains(pass), "`{pass}` did nothing");
    }
    std::fs::read_to_string(folder.join("mos.s")).unwrap()
}

#[test]
fn each_pass_for_parsers_changes_one() {
    changed_by("parsers", &PASSES);
}

#[test]
fn records_are_searched_and_shifted_without_pointers() {
    let passes = [
        ["simplify", "moves"],
        ["dead", "repeat-joins"],
        ["flow", "digits"],
        ["equalities", "repeated-tests"],
        ["sink", "sides"],
    ];
    let assembly = changed_by("records", &passes);
    assert!(
        !assembly.contains("),y"),
        "something is reached through a pointer"
    );
    assert!(
        assembly.contains("bvs @") || assembly.contains("bvc @"),
        "no sum is checked by V"
    );
}

#[test]
fn checksums_come_from_tables() {
    let assembly = changed_by("checksums", &[["simplify", "checksums"]]);
    // One for each byte of the three checksums.
    assert_eq!(assembly.matches("; mos_checksums").count(), 1 + 2 + 4);
}

#[test]
fn core_searches_text_a_byte_at_a_time() {
    let source = "#[unsafe(no_mangle)] extern \"C\" fn main() -> usize {
        let text = core::hint::black_box(\"one, two\");
        let found = text.find(',').unwrap_or(0) + text.rfind(',').unwrap_or(0);
        found + text.chars().count() + usize::from(text.contains(\"two\"))
    }";
    let ir = rig::ir(&rig::folder("passes/core"), source).unwrap();
    let code = mos_codegen::compile(&ir, &Default::default()).unwrap();
    // With the searches that `core` comes with, it is several times this.
    let bytes: u32 = code.items.iter().map(|item| item.bytes).sum();
    assert!(bytes < 1000, "{bytes} bytes");
}
