//! Beginning and ending a run on the disk, and what else changes no level.

use super::checksum::Checksum;
use super::head::{Score, Status, Verdict};
use super::scratch::Records;
use super::states::{self, part};
use super::{MAX_PUZZLES, NO_LEVEL, Outcome, Store, Trouble, check, format_1};
use crate::hero::Hero;
use crate::machine::Drive;

impl<D: Drive> Store<D> {
    /// Judges the head, and the run in it as far as can be done without loading a level.
    pub fn judge_run(&mut self, records: &mut Records) -> Outcome<Verdict> {
        let (head, block) = (&records.head, &mut records.spare);
        let verdict = self.judge(head);
        if verdict != Verdict::Sound || head.status == Status::NO_RUN {
            return Ok(verdict);
        }
        // Only other readers need the file's header.
        self.read(self.place(0), block)?;
        let is_sound = check::hero(&head.hero, head.level_count).is_ok()
            && head.current < head.level_count
            && (head.status == Status::ARRIVING || head.current == head.hero.level())
            && block.starts_with(&states::FILE_TAG)
            && block[states::CURRENT_LEVEL] == head.current
            && block[states::LEVEL_COUNT] == head.level_count;
        Ok(if is_sound { verdict } else { Verdict::Damaged })
    }

    /// Notes which run is in memory from now on.
    pub fn begin_run(&mut self, hero: &Hero) {
        self.seed = hero.seed;
        self.trusted.fill(false);
        self.kept_level = NO_LEVEL;
    }

    pub fn must_clear(&self) -> bool {
        self.must_clear
    }

    /// Says whether [`Store::repair`] is to clear away what STATES holds.
    pub fn set_must_clear(&mut self, must_clear: bool) {
        self.must_clear = must_clear;
    }

    /// Clears the last run away if that was agreed, or else completes a save that was cut short
    /// or upgrades one of an older format.
    pub fn repair(&mut self, records: &mut Records) -> Outcome {
        let mut blocks = [0; _];
        let is_pending = self.open_unrepaired(records, &mut blocks)?;
        if is_pending && !self.must_clear {
            return self.replay(records, &mut blocks);
        }
        let is_older = self.judge(&records.head) == Verdict::Older;
        if is_older {
            records.spare = *records.head.block();
            format_1::Head::of(&records.spare).upgrade(&mut records.head);
        }
        if self.must_clear {
            self.clear_run(records)?;
        } else if is_older {
            self.replace_head(&mut records.head)?;
            // A drive that drops writes in silence would have this repeated for ever.
            self.read_head(&mut records.head, &mut blocks);
            if self.judge(&records.head) == Verdict::Older {
                return Err(Trouble::Unusable);
            }
        }
        Ok(())
    }

    /// Keeps the scores, if they are sound.
    fn clear_run(&mut self, records: &mut Records) -> Outcome {
        let (head, block) = (&mut records.head, &mut records.spare);
        if self.judge(head) != Verdict::Sound {
            head.block().fill(0);
            head.levels.fill(Checksum::START);
        }
        head.status = Status::NO_RUN;
        // From here the levels count for nothing, so a cut that tears one does no harm.
        self.replace_head(head)?;
        let (layout, mut parts) = (self.layout(), [0; _]);
        for number in 0..layout.0 {
            if number == 0 || head.is_visited(number) {
                layout.parts(number, &mut parts);
                for part in part::FIRST_ACTORS..part::FIRST_GRID + 1 {
                    let index = parts[usize::from(part)];
                    layout.blank(index, block);
                    self.write(self.place(index), block)?;
                }
            }
        }
        head.levels.fill(Checksum::UNSET);
        head.current = 0;
        self.replace_head(head)?;
        self.must_clear = false;
        Ok(())
    }

    /// Ends the run and enters its score, both in one block.
    pub fn end_run(&mut self, records: &mut Records, hero: &Hero) -> Outcome {
        self.open(records)?;
        let head = &mut records.head;
        head.status = Status::NO_RUN;
        head.hero = *hero;
        head.add_score(&Score::of(hero));
        self.replace_head(head)
    }

    pub fn record_moves(&mut self, records: &mut Records, puzzle: u8, moves: u16) -> Outcome {
        self.open(records)?;
        let head = &mut records.head;
        head.best_moves_mut()[usize::from(puzzle).min(MAX_PUZZLES - 1)] = moves.to_le_bytes();
        self.replace_head(head)
    }
}
