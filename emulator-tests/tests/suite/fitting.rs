//! Floppies that the game only just fits.

use a2rogue::image::{BuildOptions, Built, build};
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
fn a_puzzle_plays_until_it_is_left_out_and_then_gives_its_reward_at_once() -> Result<()> {
    let compiled = dungeon_of(13).compile()?;
    let build = |&blocks: &usize| build(&compiled.dungeon, &beside_prodos(blocks * 512)?);
    let has_puzzles = |built: Built| !built.left_out.iter().any(|extra| extra.contains("puzzles"));
    let sizes = Vec::from_iter(20..52);
    let first_without = sizes.partition_point(|size| build(size).is_ok_and(has_puzzles));
    for (size, words) in [(first_without - 1, "MOVES"), (first_without, "ELIXIR")] {
        let mut apple = Apple2::with_disk(Model::IIPlus, build(&sizes[size])?.image);
        apple.type_keys("N\nJ")?;
        assert!(apple.shows(words), "{}", apple.text());
    }
    Ok(())
}

/// The first release's `a2rogue` built this with no block to spare.
fn fullest_pack_of_the_first_release() -> Pack {
    let more = (1..=5).map(|number| format!("level more_{number}\n  size 20\n"));
    Pack::extending_default(&format!(
        "dungeon\n  levels more_5 more_1 more_2 more_3 more_4 oubliette drains grotto lower_cells \
         upper_cells foundry slag_caves library ossuary summit\n{}",
        String::from_iter(more)
    ))
}

#[test]
fn a_pack_that_filled_the_floppy_of_the_first_release_still_fits() -> Result<()> {
    let compiled = fullest_pack_of_the_first_release().compile()?;
    let built = build(&compiled.dungeon, &Container::Po.into())?;
    assert!(
        built
            .left_out
            .iter()
            .all(|extra| extra.ends_with("picture"))
    );
    a2til::check(&built.image)?;
    // These keys need every overlay but the puzzle's and the library's.
    let mut roomy = Apple2::with_disk(Model::IIPlus, compiled.image(Container::TwoMg)?);
    let mut full =
        [Model::IIPlus, Model::IIe].map(|model| Apple2::with_disk(model, built.image.clone()));
    for keys in ["H", " N7\n", "?", " M", " S"] {
        roomy.type_keys(keys)?;
        for apple in &mut full {
            apple.type_keys(keys)?;
            assert_eq!(apple.text(), roomy.text(), "{keys:?}");
        }
    }
    assert!(roomy.shows("SAVED"), "{}", roomy.text());
    Ok(())
}
