//! What the player sees and types.

mod commands;
mod console;
mod inventory;
pub mod keys;
mod line;
mod look;
pub mod map;
pub mod menus;
pub mod notices;
mod panel;
mod repeat;
mod route;
mod row;
pub mod scores;
mod talk;
mod view;
pub mod wording;

pub use crate::machine::{VIEW_COLUMNS, VIEW_ROWS};
pub use console::{Console, FIRST_VISIBLE_ROW, ROWS};
pub use inventory::show_sheet;
pub use line::Line;
pub use panel::show_log;
pub use view::{VIEW_REACH_ACROSS, VIEW_REACH_DOWN};

use crate::Machine;
use crate::actor::Kind;

/// Where the lines come from that describe kinds. There is no room for them in memory.
pub trait Lore {
    /// Packed text, which is empty if there is none or it cannot be had.
    fn about(&mut self, kind: Kind) -> &[u8];
}

/// The screen of play. Its state has no effect on the rules, and is not saved.
pub struct Ui<M> {
    view: view::View,
    panel: panel::Panel,
    pub console: Console<M>,
}

impl<M: Machine> Ui<M> {
    pub const fn new(machine: M) -> Self {
        Self {
            view: view::View::EMPTY,
            panel: panel::Panel::EMPTY,
            console: Console::new(machine),
        }
    }
}
