//! What follows the title: a new run, or the saved one.

use super::{Session, Stage, start};
use crate::World;
use crate::level::Level;
use crate::machine::{Drive, Machine};
use crate::rules::Report;
use crate::store::checksum::Checksum;
use crate::store::data::Resource;
use crate::store::head::{Status, Verdict};
use crate::store::scratch::Records;
use crate::store::{Outcome, Store, Trouble};
use crate::text::Message;
use crate::ui::keys::RETURN;
use crate::ui::wording::Wording;
use crate::ui::{Console, menus, notices};

impl Session {
    #[inline(never)]
    #[cfg_attr(feature = "apple2", unsafe(link_section = ".overlay.menu"))]
    pub(super) fn menu_overlay<M: Machine, D: Drive>(
        &mut self,
        world: &mut World,
        console: &mut Console<M>,
        store: &mut Store<D>,
    ) -> Outcome<Stage> {
        // This comes first, since `choose` needs the index of STATES still in the buffer.
        let mut words = Wording::EMPTY;
        store.load_resource(Resource::MenuWording, &mut words.phrases)?;
        if store.is_ready() {
            store.read_index()?;
        } else {
            start::check_files(&mut world.level, console, store);
        }
        let next = self.choose(world, console, store, &mut words)?;
        notices::show_wait(console);
        Ok(next)
    }

    fn choose<M: Machine, D: Drive>(
        &mut self,
        world: &mut World,
        console: &mut Console<M>,
        store: &mut Store<D>,
        words: &mut Wording,
    ) -> Outcome<Stage> {
        let records = Records::of(console.machine.hires_page());
        store.want_level(store.contents().start_level);
        store.adopt(records)?;
        let verdict = store.judge_run(records)?;
        let (is_sound, has_run) = (
            verdict == Verdict::Sound,
            records.head.status != Status::NO_RUN,
        );
        let is_used = !is_sound
            || records
                .head
                .levels
                .iter()
                .any(|&sum| sum != Checksum::UNSET);
        let only_puzzles = store.contents().level_count == 0;
        match self.choice {
            _ if only_puzzles => {}
            b'H' => return Ok(Stage::ReadScores),
            b'N' => {}
            RETURN if is_sound && !has_run => {}
            _ if is_sound && has_run => return self.continue_run(world, console, store, words),
            _ => {
                notices::describe_save(console, world, words, (verdict, has_run));
                notices::pause(console);
                return Ok(Stage::Title);
            }
        }

        let asks = has_run || !is_sound;
        if asks {
            notices::describe_save(console, world, words, (verdict, has_run));
            if !notices::ask_to_replace(console, world, words, is_sound) {
                return Ok(Stage::Title);
            }
        }
        let is_writable = self.prepare_to_play(world, console, store, words, asks)?;
        store.set_must_clear(store.must_clear() || is_used);
        if only_puzzles {
            return Ok(Stage::ReadMoves);
        }
        let seed = default_seed(&mut console.machine, store);
        let prefetch = |machine: &mut M, level: &mut Level| {
            let space = bytemuck::bytes_of_mut(level).as_chunks_mut().0;
            store.prefetch(space, || machine.key_waiting());
        };
        if !menus::ask_new_run(console, world, words, seed, prefetch) {
            return Ok(Stage::Title);
        }
        // A player keeps the name of the last run.
        if is_sound {
            world.hero.name = Records::of(console.machine.hires_page()).head.hero.name;
        }
        world.begin_run();
        world.say(Message::WELCOME);
        store.begin_run(&world.hero);
        self.interrupted = Stage::Generate;
        let clears = store.must_clear() && is_writable;
        Ok(if clears {
            Stage::Repair
        } else {
            Stage::Generate
        })
    }

    fn continue_run<M: Machine, D: Drive>(
        &mut self,
        world: &mut World,
        console: &mut Console<M>,
        store: &mut Store<D>,
        words: &mut Wording,
    ) -> Outcome<Stage> {
        self.prepare_to_play(world, console, store, words, false)?;
        let head = &Records::of(console.machine.hires_page()).head;
        world.hero = head.hero;
        world.report = Report::EMPTY;
        store.begin_run(&world.hero);
        if head.status == Status::PLAYING {
            return Ok(Stage::Resume);
        }
        world.request_number = head.current;
        self.retreat = Stage::Resume;
        Ok(Stage::Arrive)
    }

    /// Warns of a protected disk. Says whether the disk can be written.
    fn prepare_to_play<M: Machine, D: Drive>(
        &mut self,
        world: &World,
        console: &mut Console<M>,
        store: &mut Store<D>,
        words: &Wording,
        has_waited: bool,
    ) -> Outcome<bool> {
        notices::show_wait(console);
        (self.tune, self.farewell, self.solved) = (0, Message(0), false);
        match store.try_writing(Records::of(console.machine.hires_page()), has_waited) {
            Err(Trouble::Protected) => {
                notices::warn_of_protection(console, world, words);
                Ok(false)
            }
            outcome => outcome.map(|()| true),
        }
    }
}

fn default_seed<D: Drive>(machine: &mut impl Machine, store: &Store<D>) -> u32 {
    let contents = store.contents();
    if contents.has_seed != 0 {
        return u32::from_le_bytes(contents.seed);
    }
    // A key that cuts the tune short leaves little entropy, so the last run adds its own.
    let last_run = Records::of(machine.hires_page()).head.hero.rng.sample();
    (machine.entropy() ^ u16::from_le_bytes(last_run)).into()
}
