//! What the user may ask of the compiler.

/// How a program may use the machine.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Options {
    /// Bytes of zero page for arguments and frames
    #[arg(long, value_name = "BYTES", default_value_t = 128, value_parser = clap::value_parser!(u8).range(32..))]
    pub zero_page: u8,
    /// Compile for size rather than speed
    #[arg(long)]
    pub small: bool,
    /// Compile for speed the functions whose Rust names hold this text, even with --small
    #[arg(long, value_name = "TEXT")]
    pub fast: Vec<String>,
    /// An overlay that has an address of its own, so that it and others may call each other
    #[arg(long, value_name = "OVERLAY")]
    pub apart: Vec<String>,
    /// Move resident functions, up to this many bytes, from CODE to another segment
    #[arg(long, value_name = "SEGMENT=BYTES", value_parser = parse_spill)]
    pub spill: Vec<(String, u32)>,
    /// Bytes for the frames of functions that come back to themselves, directly or as `{:?}` does
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    pub frame_stack: u16,
    /// Print the program to standard error after each run of this pass
    #[arg(long, value_name = "PASS")]
    pub dump: Vec<String>,
    /// Print only the functions whose Rust names hold this text
    #[arg(long, value_name = "TEXT", requires = "dump")]
    pub dump_only: Option<String>,
    /// Check the compiler's own work after every pass
    #[arg(long)]
    pub verify: bool,
    /// Memory is too tight for `--small` to pad arrays.
    #[arg(skip)]
    pub(crate) tight: bool,
    /// Fast code that overflows memory is an error, since the caller has a better way to make room.
    #[arg(skip)]
    pub(crate) stays_fast: bool,
    /// The stack has no room for anything but the return addresses of calls.
    #[arg(skip)]
    pub(crate) shallow: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            zero_page: 128,
            small: false,
            fast: Vec::new(),
            apart: Vec::new(),
            spill: Vec::new(),
            frame_stack: 0,
            dump: Vec::new(),
            dump_only: None,
            verify: false,
            tight: false,
            stays_fast: false,
            shallow: false,
        }
    }
}

fn parse_spill(text: &str) -> Result<(String, u32), String> {
    let parsed = text
        .split_once('=')
        .and_then(|(segment, bytes)| Some((segment.to_owned(), bytes.parse().ok()?)));
    parsed.ok_or_else(|| "expected a segment, `=` and a number of bytes".to_owned())
}

/// One way to compile a program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plan {
    Speed,
    /// For size, with some care for loops, and with all data where the program put it.
    Modest,
    /// For size alone.
    Size,
    /// The same, but with the copies of functions and the loops that fast code gets, which are often also short.
    SizeWithFastLoops,
}

impl Plan {
    /// Whether only the functions that ask for it are treated as fast.
    pub fn is_sparing(self) -> bool {
        matches!(self, Self::Modest | Self::Size)
    }
}
