//! The compiler's output, run on a 6502 and checked against the host.

mod assembly;
mod crates;
mod errors;
mod fuzz;
mod helpers;
mod hints;
mod options;
mod overlays;
mod parts;
mod passes;
mod programs;
mod regressions;
mod rig;
