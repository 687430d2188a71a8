//! Makes a copy of the source of `core` that searches text a byte at a time.
//!
//! The original tests a word at a time, or decodes every character, which on the 6502 takes twice as long and several times the code.

use super::{at, make_folder, read, write};
use crate::error::Result;
use std::path::Path;

/// A file of `core/src`, a text in it, and what replaces that. None changes a result.
pub const EDITS: [[&str; 3]; 8] = [
    // Optimising for size, rustc does not look inside this to see that it is cold.
    [
        "hint.rs",
        "pub const fn cold_path(",
        "#[cold] pub const fn cold_path(",
    ],
    [
        "str/pattern.rs",
        "Searcher<'a> for MultiCharEqSearcher<'a, C> {\n    #[inline]\n    fn haystack",
        "Searcher<'a> for MultiCharEqSearcher<'a, C> {
            #[inline]
            fn next_match(&mut self) -> Option<(usize, usize)> {
                loop {
                    let rest = self.char_indices.iter.iter.as_slice();
                    let stops = |&byte: &u8| byte >= 128 || self.char_eq.matches(byte as char);
                    let skipped = rest.iter().position(stops).unwrap_or(rest.len());
                    let at = self.char_indices.front_offset + skipped;
                    let found = rest.get(skipped).is_some_and(|&byte| byte < 128);
                    self.char_indices.iter.iter = rest[skipped + found as usize..].iter();
                    self.char_indices.front_offset = at + found as usize;
                    match if found { SearchStep::Match(at, at + 1) } else { self.next() } {
                        SearchStep::Match(start, end) => return Some((start, end)),
                        SearchStep::Done => return None,
                        SearchStep::Reject(..) => {}
                    }
                }
            }
            #[inline]
            fn haystack",
    ],
    ["slice/memchr.rs", "text.len() < 2 * USIZE_BYTES", "true"],
    [
        "slice/memchr.rs",
        "text.align_to::<(Chunk, Chunk)>()",
        "(text, (), &text[..0])",
    ],
    [
        "str/count.rs",
        "s.len() < USIZE_SIZE * UNROLL_INNER",
        "true",
    ],
    [
        "str/validations.rs",
        "v.as_ptr().align_offset(USIZE_BYTES)",
        "usize::MAX",
    ],
    [
        "str/pattern.rs",
        "self.finger += index + 1;",
        "self.finger += index + 1; if last_byte < 128 { return Some((self.finger - 1, self.finger)); }",
    ],
    [
        "str/pattern.rs",
        "                self.into_searcher(haystack).next_match().is_some()",
        "haystack.as_bytes().windows(self.len()).any(|window| window == self.as_bytes())",
    ],
];

/// Both folders are Rust's `library`. The copy still takes its neighbours from the original.
pub fn copy(original: &Path, copy: &Path) -> Result<()> {
    copy_folder(&original.join("core"), &copy.join("core"))?;
    let neighbours = format!("\"{}/", original.display().to_string().escape_default());
    let paths = ["lib.rs", "arch.rs"].map(|file| [file, "\"../../", &neighbours]);
    for [file, old, new] in paths.into_iter().chain(EDITS) {
        let file = copy.join("core/src").join(file);
        write(&file, &read(&file)?.replace(old, new))?;
    }
    Ok(())
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    make_folder(to)?;
    for entry in at(from, from.read_dir())? {
        let entry = at(from, entry)?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy_folder(&from, &to)?;
        } else {
            // Unlike `fs::copy`, this leaves the copy writable.
            at(&to, std::fs::write(&to, at(&from, std::fs::read(&from))?))?;
        }
    }
    Ok(())
}
