//! Compiles LLVM IR from stock rustc to ca65 assembly for the 6502.
//!
//! [`compile`] is the compiler itself. [`driver`] runs rustc before it, and ca65 and ld65 after it.

mod bits;
mod byte;
mod calls;
pub mod driver;
mod emit;
mod error;
mod graph;
mod inspect;
mod llvm;
mod lower;
mod machine;
mod options;
mod pipeline;
mod place;
mod program;
mod reentry;
mod runtime;
mod select;
mod share;
mod spill;
mod symbol;
mod tables;
mod tempo;
mod wide;

pub use emit::{Assembly, Item};
pub use error::Error;
pub use options::Options;
pub use pipeline::compile;
