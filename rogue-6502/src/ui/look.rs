//! Looking about with a cursor.

use super::keys::{RETURN, direction};
use super::route::Goal;
use super::{Lore, Ui, inventory};
use crate::actor::Field;
use crate::geometry::Cell;
use crate::tables::{CURSOR_TILE, Traits};
use crate::text::{COLUMNS, Message};
use crate::{Machine, World};

impl<M: Machine> Ui<M> {
    /// Moves a cursor about the view and tells of what is under it, until another key is pressed.
    /// Return then travels there.
    pub(super) fn look(&mut self, world: &mut World, lore: &mut impl Lore) {
        let mut cell = world.hero_cell();
        let mut next = cell;
        loop {
            let (machine, cursor) = (&mut self.console.machine, world.tables.0[CURSOR_TILE]);
            self.view.draw(machine, world);
            if self.view.cover(machine, next, cursor) {
                cell = next;
            } else {
                self.view.cover(machine, cell, cursor);
            }
            self.describe(world, lore, cell);
            let key = self.console.key();
            if let Some(way) = direction(key) {
                next = cell.toward(way);
            } else if key == RETURN && !world.tables.is_format_1() {
                return self.travel(world, Goal::Cell, cell);
            } else {
                return;
            }
        }
    }

    fn describe(&mut self, world: &mut World, lore: &mut impl Lore, cell: Cell) {
        let mut id = world.level.top(cell);
        if !world.is_lit(cell) {
            id = world.remembered(id);
        }
        let (kind, is_seen) = (world.level.actors.kind(id), world.level.is_seen(cell));
        let has_vitals = world.traits(id).contains(Traits::MONSTER) && !world.tables.is_format_1();
        let message = match is_seen {
            // The row is needed for its health and its state.
            true if has_vitals => Message::NAME,
            true => Message::LOOKING,
            false => Message::UNSEEN,
        };
        let console = &mut self.console;
        self.panel
            .show(console, world, message, world.name_of(kind));
        if !is_seen || cell == world.hero_cell() || world.tables.is_format_1() {
            return;
        }
        if has_vitals {
            console.print_count(
                world,
                Message::VITALS,
                world.level.actors[(Field::Health, id)],
            );
        }
        inventory::print_details(console, world, id, kind, COLUMNS);
        inventory::print_about(console, world, lore, kind);
    }
}
