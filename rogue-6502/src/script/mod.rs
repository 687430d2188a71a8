//! The rule language, and the byte code that it is compiled to.
//!
//! Each word of the language is one row of a table in this folder. The pack compiler, its checks
//! and the solver know a word only by its row.
//!
//! A behaviour is a list of groups of rules in at most 256 bytes:
//!
//! ```text
//! group     = key, end, rule | key, end, OR, (next, rule)...
//! key       = state << 4 | event        state 15 means any state
//! rule      = operation...
//! operation = op, operand...            NOT set in op swaps success and failure
//! ending    = END | INHERIT, low, high
//! ```
//!
//! `end` and `next` are the offsets in the behaviour at which the group and the rule end.
//!
//! An event tries the rules for it in order. An operation that fails, be it a condition or an
//! action that cannot be done, moves on to the next rule. The first rule to finish ends the event.
//! `INHERIT` goes on with the behaviour at another offset in the heap, which must be a lower one.
//! Nothing jumps backwards, so a behaviour cannot loop.
//!
//! Operations speak of `me`, the actor that got the event, and `other`, which caused it.

mod arguments;
mod events;
mod flags;
mod operations;
pub mod shorthand;
mod variables;

pub use arguments::Argument;
pub use events::{Event, EventSpec, Receiver, Sender};
pub use flags::FlagSpec;
pub use operations::{Effect, Impact, Need, Op, OpSpec, Operand, Outcome, Scope};
pub use variables::{Access, Content, Var, VarSpec};

pub const ANY_STATE: u8 = 15;
pub const END: u8 = 0xFF;
pub const INHERIT: u8 = 0xFE;
pub const NOT: u8 = 0x40;
pub const OR: u8 = shorthand::NEARER - 1;
/// [`Var::BEAT`] counts up to this, so `Every` is regular for all that divides it.
pub const BEATS: u8 = 240;

/// What the rules for `event` in `state` start with.
#[inline(always)]
pub fn key(state: u8, event: Event) -> u8 {
    state << 4 | event as u8
}

/// The state and the event of a key.
pub fn split_key(key: u8) -> Option<(u8, Event)> {
    Some((key >> 4, Event::ALL.get(usize::from(key & 15))?.event))
}

/// A version of the pack language. A pack does not know the words that later formats brought, so
/// it may use them as names of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Format(pub u8);

impl Format {
    pub const ONE: Self = Self(1);
    pub const TWO: Self = Self(2);
    pub const NEWEST: Self = Self::TWO;
    /// For a row that only the compiler writes.
    pub const INTERNAL: Self = Self(u8::MAX);
}
