//! Protected, missing and swapped disks, and bad sectors.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use apple2_disk::{Container, Image, Volume};
use apple2_sim::{CYCLES_PER_SECOND, Damage, Model};

use super::{
    DEATH, ESCAPE, HALLS, Player, SAVE, SAVE_AGAIN, STAIRS_DOWN, STAIRS_TO_A_NEW_LEVEL, Scene,
    blocks_of, compile, halls, is_long,
};

const SCENES: [Scene; 4] = [SAVE, STAIRS_TO_A_NEW_LEVEL, STAIRS_DOWN, DEATH];
const RETRY: &str = "RETURN: TRY AGAIN";
const UNUSABLE: &str = "NO DISK, OR A BAD SECTOR";

/// Someone's files; this game with another seed; and this very build, with another run.
fn other_disks(container: Container) -> Result<[Image; 3]> {
    let blank = Image::blank(container, container.usual_blocks())?;
    Ok([
        Volume::format(blank, "ROGUE", &[])?.into_image(),
        compile(HALLS)?.with_seed(2).image(container)?,
        Player::after(&halls(container)?, "N2\nS")?.image()?,
    ])
}

#[test]
fn a_protected_disk_is_announced_before_play_and_can_be_saved_to_later() -> Result<()> {
    for container in [Container::Po, Container::TwoMg] {
        let saved = Player::after(&halls(container)?, "N\nS")?.image()?;
        for (to_warning, to_play) in [("C", " "), ("NY", " 2\n")] {
            let mut player = Player::new(Model::IIPlus, &saved);
            player.disk().set_write_protected(true);
            player.keys(to_warning)?.expect("WRITE-PROTECTED")?;
            player.keys(to_play)?.keys("LS")?;
            player.expect("WRITE-PROTECTED")?.expect(RETRY)?;
            player.press(ESCAPE)?.keys("I")?.expect("COINS 7")?;
            player.keys("S")?.disk().set_write_protected(false);
            player.keys("\n")?.expect("SAVED.")?;
            player.keys("~C")?.expect("COINS 7")?;
        }
    }
    Ok(())
}

#[test]
fn a_missing_or_swapped_disk_is_asked_for_and_the_other_is_untouched() -> Result<()> {
    for container in [Container::Po, Container::TwoMg] {
        let (image, others) = (halls(container)?, other_disks(container)?);
        for scene in SCENES {
            let [mut player, end] = scene.play(Model::IIe, &image)?;
            let (drive, writes) = (player.drive, player.apple.writes().len());
            let ours = player.apple.eject(drive).context("no disk")?;
            let waited = player.apple.press(scene.1)?.to_ready;
            assert!(waited < 6 * CYCLES_PER_SECOND, "{waited}");
            player.expect(UNUSABLE)?.expect(RETRY)?;
            for other in &others {
                player.apple.insert(drive, other.clone());
                player.keys("\n")?.expect("WRONG DISK")?;
            }
            assert_eq!(player.apple.writes().len(), writes);
            player.apple.insert(drive, ours);
            player.keys("\n")?;
            assert!(player.next_boot()? == end.next_boot()?, "{scene:?}");
        }
    }
    Ok(())
}

#[test]
fn play_goes_on_without_a_disk() -> Result<()> {
    let mut player = Player::after(&halls(Container::Po)?, "N\nLLL")?;
    let ours = player.apple.eject(player.drive).context("no disk")?;
    for key in *b"SQ?J" {
        player.press(key)?.expect(UNUSABLE)?;
        player.press(ESCAPE)?.expect("FLOOR 2")?;
    }
    player.keys("LI")?.expect("COINS 7")?;
    player.apple.insert(player.drive, ours);
    player.keys("S~C")?.expect("FLOOR 2 COINS 7")?;
    Ok(())
}

/// A hand takes at least a second to change a floppy.
#[test]
fn sweep_of_moments_at_which_a_floppy_is_swapped() -> Result<()> {
    let image = halls(Container::Po)?;
    let [.., other] = other_disks(Container::Po)?;
    let interval = if is_long() { 23_000 } else { 310_000 };
    for scene in [SAVE_AGAIN, STAIRS_TO_A_NEW_LEVEL] {
        let [start, end] = scene.play(Model::IIe, &image)?;
        let last_write = end.apple.writes().last().context("no write")?.time;
        let after = end.clone().next_boot()?;
        let span = 1..last_write - start.apple.time() - 30_000;
        // A write that the disk's removal cuts short still seems to the game to have worked.
        let times = end.apple.writes().iter().map(|write| write.time - 3000);
        let mid_writes = times.filter_map(|time| time.checked_sub(start.apple.time()));
        let mid_writes = mid_writes.filter(|moment| span.contains(moment));
        for moment in span.clone().step_by(interval).chain(mid_writes) {
            let swap = || {
                let (mut player, drive) = (start.clone(), start.drive);
                player.apple.key_down(scene.1)?;
                player.apple.run(moment)?;
                let ours = player.apple.eject(drive).context("no disk")?;
                player.apple.run(CYCLES_PER_SECOND)?;
                player.apple.insert(drive, other.clone());
                let writes = player.apple.writes().len();
                player.keys("")?.expect(RETRY)?;
                ensure!(
                    player.apple.writes().len() == writes,
                    "it wrote on the other"
                );
                player.apple.insert(drive, ours);
                player.keys("\n")?.expect("HP ")?;
                ensure!(player.next_boot()? == after, "the save is wrong");
                Ok(())
            };
            swap().with_context(|| format!("{scene:?} at cycle {moment}"))?;
        }
    }
    Ok(())
}

/// Such a flaw takes a write without complaint.
#[test]
fn a_save_onto_a_bad_sector_is_reported_and_can_be_rescued() -> Result<()> {
    let image = halls(Container::TwoMg)?;
    let [start, mut end] = SAVE.play(Model::IIe, &image)?;
    let writes = &end.apple.writes()[start.apple.writes().len()..];
    let written: BTreeSet<_> = writes.iter().map(|write| write.block).collect();
    let (states, wanted) = (blocks_of(&image, "STATES")?, end.save()?);
    let mut rescued = 0;
    for &block in written.iter().filter(|block| states.contains(block)) {
        let mut player = start.clone();
        player.disk().damage(block, Damage::Permanent);
        player.press(SAVE.1)?.expect(UNUSABLE)?;
        rescued += usize::from(player.save()? == wanted);
        player.press(ESCAPE)?.expect("COINS 7")?.disk().repair();
        player.keys("S")?.expect("SAVED.")?;
        assert!(player.save()? == wanted, "block {block}");
    }
    assert!(
        rescued >= 2,
        "the journal should hold what STATES could not"
    );
    Ok(())
}

#[test]
fn a_level_with_a_bad_sector_can_be_tried_again_or_left_alone() -> Result<()> {
    let image = halls(Container::Po)?;
    let in_level_1 = blocks_of(&image, "STATES")?[12];
    let [mut with_a_copy, _] = STAIRS_DOWN.play(Model::IIe, &image)?;
    with_a_copy.disk().damage(in_level_1, Damage::Permanent);
    with_a_copy.press(STAIRS_DOWN.1)?.expect("FLOOR 2")?;

    let [mut player, end] = STAIRS_DOWN.play(Model::IIPlus, &image)?;
    let mut weak = player.clone();
    weak.disk().damage(in_level_1, Damage::Reads(3));
    weak.press(STAIRS_DOWN.1)?.expect("FLOOR 2")?;

    player.disk().damage(in_level_1, Damage::Permanent);
    player.press(STAIRS_DOWN.1)?.expect(UNUSABLE)?;
    let mut giving_up = player.clone();
    giving_up.press(ESCAPE)?.expect("FLOOR 3")?;
    giving_up.keys("LLLS~C")?.expect("FLOOR 4")?;

    player.keys("\n")?.expect(UNUSABLE)?.disk().repair();
    player.keys("\n")?.expect("FLOOR 2")?;
    assert!(player.next_boot()? == end.next_boot()?);
    Ok(())
}

/// The header of a level names what is under the hero, and the failed save has changed it.
#[test]
fn a_save_that_was_given_up_on_is_not_mixed_into_the_next() -> Result<()> {
    let image = compile(&HALLS.replace("#>@,,<#", "#>@,.<#"))?.image(Container::TwoMg)?;
    let mut player = Player::after(&image, "N\nLLLLSL")?;
    let extras = *blocks_of(&image, "STATES")?
        .iter()
        .nth_back(3)
        .context("no block")?;
    player.disk().damage(extras, Damage::Permanent);
    player.keys("S")?.expect(UNUSABLE)?.disk().repair();
    player.press(ESCAPE)?.keys("JS~C")?.expect("FLOOR 2")?;
    Ok(())
}
