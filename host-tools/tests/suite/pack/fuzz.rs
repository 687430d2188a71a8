//! No text makes the compiler panic, and no pack that it accepts harms the engine.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use a2rogue::Container;
use a2rogue::pack::Compiled;
use a2rogue::save::host_game;
use anyhow::{Result, bail};
use apple2_sim::{Apple2, Model};
use rogue_6502::World;
use rogue_6502::actor::{ACTOR_COUNT, ActorId};
use rogue_6502::host::until_stopped;
use rogue_6502::store::check;

use super::random::{Dice, accepted_pack, random_keys, random_pack};
use super::{TEMPLATE, pack};

fn seeds(slice: u32) -> std::ops::Range<u32> {
    0..if std::env::var_os("ROGUE_LONG").is_some() {
        10 * slice
    } else {
        slice
    }
}

/// Every actor is in the pile of its own cell, and every pile ends in terrain.
fn assert_whole(world: &World) {
    let actors = &world.level.actors;
    for id in (0..ACTOR_COUNT)
        .map(ActorId)
        .filter(|&id| !actors.is_free(id) && !world.is_static(id))
    {
        let top = world.level.top(actors.cell(id));
        let below = |&id: &ActorId| (!world.is_static(id)).then(|| actors.under(id));
        let pile: Vec<_> = std::iter::successors(Some(top), below).take(200).collect();
        assert!(pile.len() < 200 && pile.contains(&id), "{id:?} is astray");
        assert!(
            !pile.iter().any(|&id| actors.is_free(id)),
            "{id:?} lies with a free ID"
        );
    }
}

/// Plays at random. If the run lasts, it must also come back from a save.
fn exercise(compiled: &Compiled, dice: &mut Dice) {
    let mut game = host_game(&compiled.host_image().unwrap()).unwrap();
    game.machine_mut()
        .keys
        .extend(random_keys(dice, 120).bytes());
    until_stopped(|| game.run()).ok();
    if game.machine().display.visible_text().contains("HP ") {
        assert_whole(game.world());
        assert_eq!(check::hero(&game.world().hero, 2), Ok(()));
        assert_eq!(
            check::level(&game.world().level, &game.world().tables),
            Ok(())
        );
        game.machine_mut().keys.push_back(b'C');
        until_stopped(|| game.run()).ok();
        let text = game.machine().display.visible_text();
        assert!(text.contains("HP "), "the save did not continue:\n{text}");
    }
}

#[test]
fn sweep_of_accepted_packs_never_hangs_or_panics_the_engine() {
    let (mut accepted, mut failures) = (0, Vec::new());
    for seed in seeds(120) {
        let mut dice = Dice::new(seed);
        let Some((text, compiled)) = accepted_pack(&mut dice) else {
            continue;
        };
        accepted += 1;
        let (done, wait) = channel();
        std::thread::spawn(move || {
            exercise(&compiled.with_seed(seed), &mut dice);
            done.send(()).ok();
        });
        match wait.recv_timeout(Duration::from_secs(60)) {
            Ok(()) => {}
            Err(RecvTimeoutError::Timeout) => panic!("seed {seed} hangs:\n{text}"),
            Err(RecvTimeoutError::Disconnected) => failures.push((seed, text)),
        }
    }
    if let Some((seed, text)) = failures.iter().min_by_key(|(_, text)| text.len()) {
        panic!(
            "{} of {accepted} fail, such as seed {seed}:\n{text}",
            failures.len()
        );
    }
    assert!(
        accepted > seeds(120).len() / 2,
        "only {accepted} were accepted"
    );
}

/// A rest of many slow turns can take minutes, but the game must look at the keyboard between them.
fn press(apple: &mut Apple2, key: u8) -> Result<()> {
    const LONGEST_TURN: u64 = 12_000_000;
    apple.wait_for_key()?;
    apple.key_down(key)?;
    for _ in 0..u8::MAX {
        let polls = apple.empty_polls();
        match apple.wait_for_key_within(LONGEST_TURN) {
            Err(_) if apple.empty_polls() > polls => {}
            outcome => return Ok(outcome.map(drop)?),
        }
    }
    bail!("the key {key} has too many turns")
}

#[test]
fn sweep_of_accepted_packs_runs_on_the_6502_as_on_the_host() {
    let mut played = 0;
    let (reveals_every_turn, rests_for_minutes) = (206, 154);
    for seed in seeds(24).chain([reveals_every_turn, rests_for_minutes]) {
        let mut dice = Dice::new(seed);
        let Some((text, compiled)) = accepted_pack(&mut dice) else {
            continue;
        };
        let (compiled, keys) = (compiled.with_seed(seed), random_keys(&mut dice, 60));
        let mut apple = Apple2::with_disk(Model::IIPlus, compiled.image(Container::TwoMg).unwrap());
        for key in keys.bytes() {
            press(&mut apple, key).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
        }
        let mut host = host_game(&compiled.host_image().unwrap()).unwrap();
        host.machine_mut().keys.extend(keys.bytes());
        until_stopped(|| host.run()).ok();
        played += 1;
        assert_eq!(
            Vec::from_iter(apple.text().split_whitespace()),
            Vec::from_iter(host.machine().display.visible_text().split_whitespace()),
            "seed {seed}:\n{text}"
        );
    }
    assert!(played > seeds(24).len() / 2, "only {played} were accepted");
}

#[test]
fn sweep_of_garbled_text_never_panics_the_compiler() {
    const SCRAPS: &str = "\"|\\|{|}|#|;|:|,|\n|\n  |\t|=|!|é|“|猫|\u{301}|0|999|-|end|map|like|on|state|not|replace|none|\"\"";
    let mut refused = 0;
    for seed in seeds(160) {
        let mut dice = Dice::new(seed);
        let text = match seed % 8 {
            0 => TEMPLATE.into(),
            1..=3 => include_str!("../../format-1/pack/dungeon.txt").into(),
            _ => random_pack(&mut dice),
        };
        let mut words: Vec<_> = text
            .split_inclusive([' ', '\n'])
            .map(String::from)
            .collect();
        for _ in 0..=dice.below(8) {
            let (at, other) = (dice.below(words.len()), dice.below(words.len()));
            match dice.below(4) {
                0 => words[at].clear(),
                1 => words[at] = words[other].clone(),
                2 => words[at] = dice.pick(SCRAPS) + " ",
                _ => words[at] += &dice.pick(SCRAPS),
            }
        }
        let garbled = pack(words.concat());
        // The search for a way through is slow where every actor has random rules.
        let result = if matches!(seed % 8, 1..=3) {
            garbled.check()
        } else {
            garbled.compile()
        };
        if let Err(problems) = result {
            let report = problems.to_string();
            assert!(problems.error_count() > 0, "seed {seed}");
            let mut errors = report.split("\n\n").filter(|part| part.starts_with("  x "));
            let unhelpful = errors.find(|error| !error.contains("help: "));
            assert_eq!(unhelpful, None, "seed {seed}");
            refused += 1;
        }
    }
    assert!(refused > seeds(160).len() / 2);
}
