//! Floppies that the game only just fits.

use a2rogue::dungeon::Dungeon;
use a2rogue::emulator::Memory;
use a2rogue::image::{BuildOptions, Built, build};
use a2rogue::pack::Pack;
use anyhow::{Context, Result};
use apple2_disk::{Container, Image, Volume};
use apple2_sim::{Apple2, Drive, Model};
use emulator_tests::replay::replay;
use emulator_tests::{a2til, quirks};

use crate::game::HIRES_PAGE;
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
    assert!(program.starts_with(&engine_file("EXPANDER")?));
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
    let sizes = Vec::from_iter(30..62);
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

/// Builds a floppy that has all of `dungeon`.
fn whole(dungeon: &Dungeon, options: &BuildOptions) -> Result<Image> {
    let built = build(dungeon, options)?;
    assert_eq!(built.left_out, [""; 0]);
    Ok(built.image)
}

fn shows_picture(apple: &Apple2, picture: &Option<Box<[u8; 0x2000]>>) -> bool {
    let is_there = |picture: &[u8; _]| apple.ram()[HIRES_PAGE] == *picture;
    !apple.switches().text && picture.as_deref().is_some_and(is_there)
}

#[test]
fn a_pack_that_filled_the_floppy_of_the_first_release_still_fits() -> Result<()> {
    let compiled = fullest_pack_of_the_first_release().compile()?;
    let image = whole(&compiled.dungeon, &Container::Po.into())?;
    a2til::check(&image)?;
    Memory::of(&image)?;
    let mut roomy = Apple2::with_disk(Model::IIPlus, compiled.image(Container::TwoMg)?);
    let mut full = [Model::IIPlus, Model::IIe].map(|model| Apple2::with_disk(model, image.clone()));
    for apple in &mut full {
        apple.wait_for_key()?;
        assert!(shows_picture(apple, &compiled.dungeon.title));
    }
    // These keys need every overlay but the puzzle's and the library's.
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

#[test]
fn the_default_dungeon_of_the_first_release_is_whole_beside_prodos() -> Result<()> {
    let dungeon = Pack::extending_default("").compile()?.dungeon;
    let image = whole(&dungeon, &beside_prodos(PRODOS_SIZE)?)?;
    let mut apple = Apple2::with_disk(Model::IIPlus, image);
    apple.wait_for_key()?;
    assert!(shows_picture(&apple, &dungeon.title));
    Ok(())
}

/// Random bytes, which nothing can compress.
fn noise(seed: u32) -> impl Iterator<Item = u8> {
    let next = |state: &u32| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    (std::iter::successors(Some(seed), next).skip(1)).map(|state| (state >> 24) as u8)
}

/// A PNG whose first `rows` are noise on the screen, and the rest black.
fn noisy_png(width: usize, height: usize, rows: usize, seed: u32) -> Result<Vec<u8>> {
    const COLOURS: [[[u8; 3]; 2]; 2] = [
        [[255, 68, 253], [20, 245, 60]],
        [[20, 207, 253], [255, 106, 60]],
    ];
    let mut dots = vec![[0; 3]; width * height];
    for (index, byte) in noise(seed).take(width / 7 * rows).enumerate() {
        for bit in (0..7).filter(|bit| byte >> bit & 1 != 0) {
            dots[7 * index + bit] = COLOURS[usize::from(byte >> 7)][(index + bit) % 2];
        }
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    (encoder.write_header()?).write_image_data(dots.as_flattened())?;
    Ok(file)
}

/// A pack with next to nothing but noise. Its hero starts between the stairs and the crown.
fn noisy_dungeon(levels: usize, [title, victory]: [usize; 2]) -> Result<Dungeon> {
    let mut text = "dungeon\n  name \"Noise\"\n  title title.png\n  victory victory.png\n\
        tiles all\n  sheet tiles.png\n  names floor wall hero stairs_up stairs_down crown\n\
        kind floor\nkind wall\n  flags opaque\nkind hero\n  health 5\n\
        kind stairs_down\n  flags solid stairs\n  on bump: travel param\n\
        kind stairs_up\n  like stairs_down\nkind crown\n  flags solid\n  on bump: win\n\
        level first\n  map\n    #####\n    #<@c#\n    #####\n  end\n  \"c\" crown\n"
        .to_owned();
    text.extend((1..levels).map(|number| format!("level more_{number}\n  size 16\n")));
    let pack = Pack::from_files([
        ("pack.txt", text.into_bytes()),
        ("title.png", noisy_png(280, 192, title, 1)?),
        ("victory.png", noisy_png(280, 192, victory, 2)?),
        ("tiles.png", noisy_png(84, 16, 16, 3)?),
    ]);
    Ok(Dungeon {
        seed: Some(7),
        ..pack.compile()?.dungeon
    })
}

/// The first release refused this with one more row of noise in either picture. It is the hardest
/// kind to fit, since only the engine can be made smaller.
fn noisiest_dungeon_of_the_first_release() -> Result<Dungeon> {
    noisy_dungeon(16, [121, 93])
}

#[test]
fn a_floppy_that_the_first_release_filled_with_noise_is_whole_and_plays() -> Result<()> {
    let dungeon = noisiest_dungeon_of_the_first_release()?;
    let image = whole(&dungeon, &Container::Woz.into())?;
    a2til::check(&image)?;
    let mut apple = Apple2::with_disk(Model::IIPlus, image.clone());
    apple.wait_for_key()?;
    assert!(shows_picture(&apple, &dungeon.title));
    assert!(replay(&mut apple, &image, b"N\r? M JS")? >= 2);
    apple.power_cycle();
    apple.type_keys("C")?;
    assert!(!apple.switches().text, "{}", apple.text());

    // The compressed kernel also starts from drive 2, and from a block device.
    let mut iic = Apple2::new(Model::IIc);
    iic.insert(Drive::floppy(6, 2), image.clone());
    iic.set_quirks(Drive::floppy(6, 2), quirks::external_drive());
    let mut iie = Apple2::new(Model::IIe);
    let blocks = Image::from_blocks(Container::Hdv, image.to_blocks()?)?;
    iie.insert(Drive::block_device(7, 1), blocks);
    for mut apple in [iic, iie] {
        apple.type_keys("N\nL")?;
        assert!(shows_picture(&apple, &dungeon.victory), "{}", apple.text());
    }
    Ok(())
}

/// PRODOS cannot be compressed, so a floppy that was filled beside it has the least to spare.
#[test]
fn that_noise_is_whole_even_if_the_kernel_cannot_shrink() -> Result<()> {
    const KERNEL_OF_THE_FIRST_RELEASE: usize = 2236;
    let dungeon = noisiest_dungeon_of_the_first_release()?;
    whole(&dungeon, &beside_prodos(KERNEL_OF_THE_FIRST_RELEASE)?)?;
    Ok(())
}

#[test]
fn the_data_can_be_as_long_as_in_the_first_release() -> Result<()> {
    // Its ROGUE.DATA had 128 blocks, of which the directory and the overlays took at least 16.
    let mut dungeon = noisy_dungeon(2, [0, 0])?;
    let more = |seed| Vec::from_iter(noise(seed).take(4 * 505));
    dungeon.atlases.extend((0..112 / 4).map(more));
    let image = whole(&dungeon, &Container::Po.into())?;
    let mut apple = Apple2::with_disk(Model::IIPlus, image.clone());
    assert!(replay(&mut apple, &image, b"N\rJS")? >= 2);
    assert_eq!(
        Volume::open(&image)?.read_file("KERNEL")?,
        engine_file("KERNEL")?
    );
    Ok(())
}

#[test]
fn dense_overlays_come_out_exactly_and_a_damaged_one_is_not_run() -> Result<()> {
    let mut dungeon = dungeon_of(1).compile()?.dungeon;
    // Beside this much noise, ROGUE.DATA has no room for any overlay.
    let data =
        Volume::open(build(&dungeon, &Container::Po.into())?.image)?.read_file("ROGUE.DATA")?;
    let more = |seed| Vec::from_iter(noise(seed).take(500));
    (dungeon.atlases).extend((0..128 + 30 - data.len() as u32 / 512).map(more));
    let image = whole(&dungeon, &Container::Po.into())?;
    let mut apple = Apple2::with_disk(Model::IIPlus, image.clone());
    for (key, overlays) in [
        (b'H', &["MENU", "RECORDS", "PAGES"][..]),
        (b' ', &[]),
        (b'N', &[]),
        (b'\r', &["GENERATE", "ENTER"]),
        (b'M', &["MAP"]),
        (b' ', &[]),
        (b'J', &["STATES", "PUZZLE"]),
    ] {
        apple.wait_for_key()?;
        apple.key_down(key)?;
        for name in overlays {
            let code = engine_file(&format!("{name}.OVL"))?;
            let is_loaded = |apple: &Apple2| apple.ram()[HIRES_PAGE].starts_with(&code);
            (apple.run_until(Apple2::PATIENCE, 100, is_loaded)).context(*name)?;
        }
    }

    // The last blocks of ROGUE.SYSTEM hold what a new level needs.
    let blocks = Volume::open(&image)?.file_blocks("ROGUE.SYSTEM")?.data;
    let number = blocks[blocks.len() - 5].context("a hole")?;
    let (mut damaged, mut block) = (image.clone(), image.read_block(number)?);
    block[100] ^= 1;
    damaged.write_block(number, &block)?;
    let mut apple = Apple2::with_disk(Model::IIPlus, damaged);
    apple.type_keys("N\n")?;
    assert!(apple.shows("WRONG DISK"), "{}", apple.text());
    apple.insert(Drive::floppy(6, 1), image);
    apple.type_keys("\n")?;
    assert!(apple.shows("FLOOR 1"), "{}", apple.text());
    Ok(())
}
