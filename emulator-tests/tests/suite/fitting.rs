//! Floppies that the game only just fits.

use a2rogue::image::{BuildOptions, build};
use a2rogue::pack::Pack;
use anyhow::Result;
use apple2_disk::{Container, Volume};
use apple2_sim::{Apple2, Model};
use emulator_tests::a2til;

use crate::probe::engine_file;

/// The size of ProDOS 2.4.
const PRODOS_SIZE: usize = 17_128;

/// A dungeon of `count` small levels, each with a puzzle beside the hero.
fn dungeon_of(count: usize) -> Pack {
    let names = Vec::from_iter((0..count).map(|number| format!("room_{number}")));
    let levels = names.iter().map(|name| {
        format!(
            "level {name}\n  map\n    #####\n    #A@.#\n    ##><#\n    #####\n  end\n  \
             \"A\" puzzle_table puzzle hydrogen_cyanide\n"
        )
    });
    let (names, levels) = (names.join(" "), String::from_iter(levels));
    Pack::extending_newest(&format!("dungeon\n  levels {names}\n{levels}"))
}

/// Our own kernel stands in for PRODOS, with as many more bytes as `size` asks for.
fn beside_prodos(size: usize) -> Result<BuildOptions> {
    let mut kernel = engine_file("KERNEL")?;
    kernel.resize(size, 1);
    let mut options = BuildOptions::from(Container::Po);
    options.prodos = Some(kernel);
    Ok(options)
}

#[test]
fn the_default_dungeon_plays_and_saves_beside_prodos() -> Result<()> {
    let compiled = Pack::default_dungeon().compile()?;
    let built = build(&compiled.dungeon, &beside_prodos(PRODOS_SIZE)?)?;
    let program = Volume::open(&built.image)?.read_file("ROGUE.SYSTEM")?;
    assert!(program.len() < engine_file("ROGUE.SYSTEM")?.len());
    assert_eq!(built.left_out[0], "the victory picture");
    a2til::check(&built.image)?;

    let mut apple = Apple2::with_disk(Model::IIPlus, built.image);
    apple.type_keys("N\nU\x1bX\x1bS")?;
    assert!(apple.shows("SAVED"), "{}", apple.text());
    apple.power_cycle();
    apple.type_keys("C")?;
    assert!(apple.shows("FLOOR 1"), "{}", apple.text());
    Ok(())
}

#[test]
fn a_puzzle_that_was_left_out_gives_its_reward_at_once() -> Result<()> {
    let compiled = dungeon_of(13).compile()?;
    let sizes = (12_000..24_000).step_by(1024);
    let mut disks = sizes.map(|size| build(&compiled.dungeon, &beside_prodos(size)?));
    let lacks_puzzles = |extra: &&str| extra.contains("puzzles");
    let fullest = disks.find_map(|built| {
        built
            .ok()
            .filter(|built| built.left_out.iter().any(lacks_puzzles))
    });
    let mut apple = Apple2::with_disk(Model::IIPlus, fullest.expect("one is full").image);
    apple.type_keys("N\nJ")?;
    assert!(apple.shows("ELIXIR"), "{}", apple.text());
    Ok(())
}

#[test]
fn a_pack_with_as_many_levels_as_the_first_release_took_still_fits() -> Result<()> {
    let levels =
        String::from_iter((1..=4).map(|number| format!("level more_{number}\n  size 20\n")));
    let image = Pack::extending_default(&levels)
        .compile()?
        .image(Container::Po)?;
    let mut apple = Apple2::with_disk(Model::IIPlus, image);
    apple.type_keys("N\nS")?;
    assert!(apple.shows("SAVED"), "{}", apple.text());
    Ok(())
}
