//! What shortens the waits for a floppy, and must cost no key and no delay that a drive needs.

use anyhow::Result;
use apple2_disk::Container;
use apple2_sim::{Apple2, CYCLES_PER_SECOND, Model};

use super::{FIRST_SAVE, FIRST_STAIRS, Player, SAVE_AGAIN, STAIRS_DOWN, halls};

/// How long a sector takes to be written.
const SECTOR: u64 = 12_000;

#[test]
fn no_write_starts_until_the_disk_has_turned_for_a_second() -> Result<()> {
    let image = halls(Container::Po)?;
    for model in [Model::IIPlus, Model::IIe] {
        for scene in [FIRST_SAVE, SAVE_AGAIN, FIRST_STAIRS, STAIRS_DOWN] {
            let [Player { mut apple, .. }, _] = scene.play(model, &image)?;
            let writes = apple.writes().len();
            assert!(!apple.is_motor_on());
            apple.key_down(scene.1)?;
            apple.run_until(CYCLES_PER_SECOND, 100, Apple2::is_motor_on)?;
            apple.run(CYCLES_PER_SECOND + SECTOR)?;
            assert_eq!(apple.writes().len(), writes, "{scene:?}");
        }
    }
    Ok(())
}

/// A IIe that has just shown the page that begins a run.
fn at_new_game() -> Result<Player> {
    let mut player = Player::after(&halls(Container::Po)?, "")?;
    player.apple.key_down(b'N')?;
    player.apple.wait_for_text("SEED", Apple2::PATIENCE)?;
    Ok(player)
}

#[test]
fn keys_are_answered_at_once_while_a_new_game_loads() -> Result<()> {
    let mut player = at_new_game()?;
    for pause in 0..12 {
        player.apple.run(100_000 + pause * 40_000)?;
        assert!(pause > 3 || !player.apple.is_waiting_for_key());
        let mut typist = player.clone();
        // Seven keys a second.
        for key in *b"4719" {
            typist.apple.key_down(key)?;
            typist.apple.run(CYCLES_PER_SECOND / 7)?;
        }
        typist.keys("")?.expect("4719")?;
        if pause % 4 == 0 {
            typist.keys("\nLLLS")?.expect("SAVED.")?;
        }
    }
    Ok(())
}

#[test]
fn after_a_pause_a_new_game_needs_no_more_of_the_disk() -> Result<()> {
    let mut player = at_new_game()?;
    player.keys("")?;
    player.apple.eject(player.drive);
    player.keys("\n")?.expect("FLOOR 1")?;
    Ok(())
}

#[test]
fn a_disk_that_is_taken_out_while_a_new_game_loads_is_asked_for() -> Result<()> {
    let mut player = at_new_game()?;
    player.apple.run(CYCLES_PER_SECOND)?;
    let disk = player.apple.eject(player.drive).expect("a disk is in");
    player.keys("\n")?.expect("NO DISK")?;
    player.apple.insert(player.drive, disk);
    player.keys("\nS")?.expect("SAVED.")?;
    Ok(())
}
