//! Pages of talk, in the four rows under the view.

use super::keys::{ESCAPE, RETURN};
use super::{FIRST_VISIBLE_ROW, ROWS, Ui};
use crate::{Machine, World};

impl<M: Machine> Ui<M> {
    /// Shows pages until the talk ends. Keys that walk are ignored, so a held one skips nothing.
    pub(super) fn talk(&mut self, world: &mut World) {
        while world.report.talk.answers != 0 {
            self.view.draw(&mut self.console.machine, world);
            self.panel.forget();
            self.console.clear_rows(FIRST_VISIBLE_ROW, ROWS);
            let talk = &world.report.talk;
            let speaker = world.name_of(talk.owner);
            (self.console).print_saying(world, talk.page, speaker, talk.number);
            let choice = loop {
                let choice = match (self.console.key(), talk.answers) {
                    (ESCAPE, _) => break World::LEAVE_TALK,
                    (b' ' | RETURN, 1) | (b'Y', 2) => 0,
                    (b'N', 2) => 1,
                    (key, _) => key.wrapping_sub(b'1'),
                };
                if choice < talk.answers {
                    break choice;
                }
            };
            world.answer(choice, &mut self.console.machine);
        }
    }
}
