//! Ctrl-Reset leads to the game or the title. The emulator fails a run that reaches the monitor.

use std::mem::offset_of;

use a2rogue::emulator::Memory;
use anyhow::{Context, Result, ensure};
use apple2_sim::{Apple2, Drive, Model, Monitor, Stop};
use rogue_6502::World;
use rogue_6502::actor::{ACTOR_COUNT, Field};

use crate::game::{
    FAST, FLOPPY, GAME, at_title, expect, image_in, in_play, is_long_run, states, type_until_play,
};

/// Evenly spread cycles, of which the last is `whole`.
fn moments(whole: u64, usual: u64) -> impl Iterator<Item = u64> {
    let count = if is_long_run() { 25 * usual } else { usual };
    (1..=count).map(move |moment| whole * moment / count)
}

/// Presses Reset at several moments while the game is answering `key`, and judges each machine.
fn interrupt(ready: &Apple2, key: u8, judge: impl Fn(&mut Apple2) -> Result<()>) -> Result<()> {
    for moment in moments(ready.clone().press(key)?.to_ready, 6) {
        let mut apple = ready.clone();
        apple.key_down(key)?;
        apple.run(moment)?;
        apple.ctrl_reset();
        apple.wait_for_key()?;
        assert!(!apple.is_motor_on());
        judge(&mut apple).with_context(|| format!("{ready:?}, Reset after {moment} cycles"))?;
    }
    Ok(())
}

/// The game in memory survives, and its next save is the one that was cut short.
pub fn interrupt_a_save(mut ready: Apple2, forgiven: fn(&Stop) -> bool) -> Result<()> {
    type_until_play(&mut ready, "N\nS  ")?;
    let mut undisturbed = ready.clone();
    undisturbed.press(b'S')?;
    let expected = states(&image_in(&undisturbed, FLOPPY)?)?;
    interrupt(&ready, b'S', |apple| {
        expect(apple, "HP")?;
        apple.key_down(b'S')?;
        while let Err(error) = apple.wait_for_key() {
            ensure!(forgiven(&error.stop), error);
        }
        expect(apple, "SAVED")?;
        assert!(states(&image_in(apple, FLOPPY)?)? == expected);
        Ok(())
    })
}

#[test]
fn reset_keeps_the_title_and_the_game() -> Result<()> {
    for model in [Model::IIPlus, Model::IIe, Model::IIgs] {
        let mut apple = at_title(model, FLOPPY)?;
        let title = apple.frame(Monitor::Colour);
        apple.ctrl_reset();
        apple.wait_for_key()?;
        assert!(apple.frame(Monitor::Colour) == title);

        type_until_play(&mut apple, "N\n ")?;
        let view = apple.frame(Monitor::Colour);
        for page in ["", "M", "?", "U"] {
            apple.type_keys(page)?;
            apple.ctrl_reset();
            expect(&mut apple, "HP")?;
            let now = apple.frame(Monitor::Colour);
            assert!((0..160).all(|y| now.line(y) == view.line(y)), "{page:?}");
            assert_eq!(apple.speed_register() & FAST, 0);
        }
    }
    Ok(())
}

#[test]
fn sweep_of_resets_during_a_save() -> Result<()> {
    interrupt_a_save(at_title(Model::IIPlus, FLOPPY)?, |_| false)?;
    interrupt_a_save(at_title(Model::IIgs, FLOPPY)?, |_| false)
}

#[test]
fn a_step_that_reset_only_just_lets_through_is_saved_whole() -> Result<()> {
    let mut ready = in_play(Model::IIe, Drive::block_device(7, 1))?;
    ready.press(b'S')?;
    let actors = Memory::built_in()?.address(offset_of!(World, level.actors));
    let row = |apple: &Apple2| apple.peek(actors + Field::Y as u16 * u16::from(ACTOR_COUNT));
    let mut moved = 0;
    for key in *b"IK" {
        let mut apple = ready.clone();
        apple.key_down(key)?;
        if apple
            .run_until(20_000, 1, |apple| row(apple) != row(&ready))
            .is_ok()
        {
            moved += 1;
            apple.ctrl_reset();
            type_until_play(&mut apple, "S")?;
            apple.power_cycle();
            type_until_play(&mut apple, "C")?;
            assert_ne!(row(&apple), row(&ready));
        }
    }
    assert!(moved > 0);
    Ok(())
}

#[test]
fn sweep_of_resets_during_a_turn() -> Result<()> {
    let mut ready = in_play(Model::IIe, Drive::block_device(7, 1))?;
    ready.press(b'S')?;
    for key in *b"IJKL" {
        interrupt(&ready, key, |apple| {
            if apple.shows("NEW GAME") {
                apple.press(b'C')?;
            }
            type_until_play(apple, " S")?;
            apple.power_cycle();
            type_until_play(apple, "C")
        })?;
    }
    Ok(())
}

#[test]
fn sweep_of_resets_while_a_game_begins() -> Result<()> {
    let mut ready = at_title(Model::IIPlus, FLOPPY)?;
    ready.press(b'N')?;
    interrupt(&ready, b'\r', |apple| {
        if apple.shows("NEW GAME") {
            apple.press(b'N')?;
            if apple.shows("REPLACE") {
                apple.press(b'Y')?;
            }
            apple.press(b'\r')?;
        }
        type_until_play(apple, " S")
    })
}

/// From a block device, little of the time goes to loading, so the moments fall in our own code.
#[test]
fn sweep_of_resets_while_booting() -> Result<()> {
    const BOOT_BLOCK_RUNS: std::ops::Range<u16> = 0x0810..0x0C00;
    for (drive, usual) in [(FLOPPY, 4), (Drive::block_device(7, 1), 60)] {
        let mut booting = Apple2::new(Model::IIPlus);
        booting.insert(drive, GAME.clone());
        booting.run_until(Apple2::PATIENCE, 1, |apple| {
            BOOT_BLOCK_RUNS.contains(&apple.registers().pc)
        })?;
        let mut titled = booting.clone();
        titled.wait_for_text("NEW GAME", Apple2::PATIENCE)?;
        for moment in moments(titled.cycles() - booting.cycles(), usual) {
            let mut apple = booting.clone();
            apple.run(moment)?;
            apple.ctrl_reset();
            apple.run(1)?;
            let title = apple.wait_for_text("NEW GAME", Apple2::PATIENCE);
            title.with_context(|| format!("{drive:?}, Reset after {moment} cycles"))?;
        }
    }
    Ok(())
}

/// A key that is held or bounces interrupts the firmware again and again, and each time the stack sinks.
#[test]
fn reset_survives_a_stack_that_has_run_through_its_whole_page() -> Result<()> {
    let mut apple = at_title(Model::IIPlus, FLOPPY)?;
    type_until_play(&mut apple, "N\n ")?;
    apple.ctrl_reset();
    apple.poke(0x100, &[0; 256]);
    expect(&mut apple, "HP")?;
    apple.type_keys("LS")?;
    expect(&mut apple, "SAVED")
}
