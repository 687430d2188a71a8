//! Writing a level to STATES by its [`Plan`], and reading one back.

use super::head::{Head, Status};
use super::journal::first_slot;
use super::plan::{Change, Plan};
use super::scratch::Scratch;
use super::states::{CURRENT_LEVEL, VISITED, part};
use super::{NO_LEVEL, Outcome, Store, Trouble, check};
use crate::actor::ActorId;
use crate::hero::Hero;
use crate::level::Level;
use crate::machine::{Drive, Haste};
use crate::tables::Tables;

/// Less than it takes to encode a level and to sum the blocks of a save, in 128 cycles. A test holds
/// the spin-up to its second.
const ENCODING_TICKS: u16 = 1020;

/// Why the game is saved. A drive reports nothing when it writes on a flaw, so each takes more care.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Occasion {
    /// The hero is on the way to the wanted level.
    Stairs,
    /// The blocks are read first, and read back if one of them fails.
    Pause,
    /// The blocks are read back in any case.
    Quit,
}

/// The blocks of STATES that a save has left in memory, with which the level below ends.
#[derive(Clone, Copy)]
pub struct Seams {
    grid: u8,
    actors: u8,
}

impl Seams {
    pub const NONE: Self = Self {
        grid: part::NONE,
        actors: part::NONE,
    };
}

impl<D: Drive> Store<D> {
    /// Writes the hero and the hero's level, and makes the wanted level the current one.
    pub fn save(
        &mut self,
        scratch: &mut Scratch,
        level: &mut Level,
        hero: &Hero,
        occasion: Occasion,
    ) -> Outcome<Seams> {
        self.open(&mut scratch.records)?;
        let (number, mut plan) = (hero.level(), Plan::EMPTY);
        let change = Change {
            level,
            number,
            current: self.wanted_level,
            saved_under: self.saved_under,
        };
        plan.make(self.layout(), &scratch.records.head, change);
        scratch.pieces.choose(self.layout(), number);
        let has_flaw = self.gather(scratch, level, &plan, occasion >= Occasion::Pause)?;
        if has_flaw {
            plan.journal_everything();
        }
        let current = self.wanted_level;
        let sum = scratch.pieces.encode(level);
        for _ in 0..ENCODING_TICKS / u16::from(u8::MAX) {
            self.device.drive.count_work(u8::MAX);
        }
        // The level that the hero leaves is kept, unless the copies are about to be needed.
        let keeps = current != number && current != self.kept_level;
        if keeps {
            self.kept_level = NO_LEVEL;
            for part in 0..part::FILE_HEADER {
                let copy = self.level_copy(part);
                self.device.drive.keep(copy, scratch.block(level, part));
            }
        }
        let update = |head: &mut Head| {
            head.levels[usize::from(number)] = sum;
            head.current = current;
            head.hero = *hero;
            head.status = match occasion {
                Occasion::Stairs => Status::ARRIVING,
                _ => Status::PLAYING,
            };
        };

        if !plan.undoes {
            update(&mut scratch.records.head);
        }
        match_head(scratch, level, number);
        self.commit(scratch, level, &plan)?;

        update(&mut scratch.records.head);
        match_head(scratch, level, number);
        self.prepare_head(&mut scratch.records.head);
        for (part, &index) in (0..).zip(&plan.written) {
            if index != part::NONE {
                self.write(self.place(index), scratch.block(level, part))?;
            }
        }
        if has_flaw || occasion == Occasion::Quit {
            for &index in plan.written.iter().filter(|&&index| index != part::NONE) {
                self.read(self.place(index), &mut scratch.records.spare)?;
            }
        }
        self.close(&mut scratch.records.head)?;

        if keeps {
            self.kept_level = number;
        }
        self.saved_under = level.actors.under(ActorId::HERO);
        self.trusted[usize::from(number)] = true;
        level.changed_rows.fill(0);
        Ok(Seams {
            grid: plan.written[usize::from(part::FIRST_GRID)],
            actors: plan.written[usize::from(part::FIRST_ACTORS)],
        })
    }

    /// Fills the blocks that are not wholly the level's own. To `probe` is to read the others too,
    /// while a floppy comes up to speed. Says whether one of those could not be read.
    fn gather(
        &mut self,
        scratch: &mut Scratch,
        level: &mut Level,
        plan: &Plan,
        probe: bool,
    ) -> Outcome<bool> {
        let mut has_flaw = false;
        // Backwards, so that the kernel is left holding the track where the level below ends.
        for part in (0..part::COUNT).rev() {
            let index = plan.written[usize::from(part)];
            if index == part::NONE {
                continue;
            }
            if plan.shared[usize::from(part)] != part::NONE {
                self.read(self.place(index), scratch.block(level, part))?;
                continue;
            }
            if probe && !has_flaw {
                has_flaw = self.is_unreadable(index, scratch, level)?;
            }
            // Blanked and not read, since a cut may have torn a block that held nothing.
            if part::has_other_bytes(part) {
                self.layout().blank(index, scratch.block(level, part));
            }
        }
        Ok(has_flaw)
    }

    /// Fails only if the cause is that the disk has been taken out.
    fn is_unreadable(
        &mut self,
        index: u8,
        scratch: &mut Scratch,
        level: &mut Level,
    ) -> Outcome<bool> {
        let unused = scratch.block(level, part::EXTRAS);
        let number = self.place(index);
        let is_unreadable = self.device.read_ahead(number, Haste::AtOnce) != Ok(true)
            && self.device.read(number, unused).is_err();
        self.device.may_be_swapped |= is_unreadable;
        self.recognise_disk()?;
        Ok(is_unreadable)
    }

    /// Little is done between blocks, here and when STATES is written, so that none is missed.
    fn commit(&mut self, scratch: &mut Scratch, level: &mut Level, plan: &Plan) -> Outcome {
        self.prepare_commit(&mut scratch.records.head, &plan.journaled);
        let mut slot = first_slot(&plan.journaled);
        for (part, &index) in (0..).zip(&plan.journaled) {
            if index != part::NONE {
                self.write(self.journal.get(slot), scratch.block(level, part))?;
                slot = slot.wrapping_add(1);
            }
        }
        self.write_commit(&mut scratch.records.head)
    }

    /// Reads the wanted level, which has been visited. STATES is open.
    pub fn read_level(
        &mut self,
        scratch: &mut Scratch,
        level: &mut Level,
        seams: Seams,
    ) -> Outcome {
        let (number, mut parts) = (self.wanted_level, [0; _]);
        self.layout().parts(number, &mut parts);
        scratch.pieces.choose(self.layout(), number);
        scratch.pieces.make_first_blocks_last();
        // The copies serve once, since the level is about to change.
        let is_kept = number == self.kept_level;
        if is_kept {
            self.kept_level = NO_LEVEL;
        }
        for part in (0..part::FILE_HEADER).rev() {
            let index = parts[usize::from(part)];
            let in_memory = match part {
                part::LAST_GRID => seams.grid,
                part::LAST_ACTORS => seams.actors,
                _ => part::NONE,
            };
            if index != part::NONE && index != in_memory {
                let (copy, block) = (self.level_copy(part), scratch.block(level, part));
                if !is_kept || !self.device.drive.recall(copy, block) {
                    self.read(self.place(index), block)?;
                }
            }
        }
        let sum = scratch.records.head.levels[usize::from(number)];
        if !scratch.pieces.decode(level, sum) {
            return Err(Trouble::Damaged);
        }
        self.is_unchecked = !self.trusted[usize::from(number)];
        self.saved_under = level.actors.under(ActorId::HERO);
        Ok(())
    }

    fn level_copy(&self, part: u8) -> u8 {
        self.contents.level_copy.wrapping_add(part)
    }

    /// Refuses a level that would hang the rules, if it has just been read and this run did not
    /// write it.
    pub fn check_level(&mut self, level: &Level, tables: &Tables) -> Outcome {
        if core::mem::take(&mut self.is_unchecked) {
            check::level(level, tables).map_err(|_| Trouble::Damaged)?;
        }
        Ok(())
    }
}

/// Makes the two marks that other readers of STATES go by agree with the head.
fn match_head(scratch: &mut Scratch, level: &mut Level, number: u8) {
    let head = &scratch.records.head;
    let (current, is_visited) = (head.current, head.is_visited(number));
    scratch.pieces.header()[VISITED] = is_visited.into();
    scratch.block(level, part::FILE_HEADER)[CURRENT_LEVEL] = current;
}
