//! A dungeon of 250 kinds and nearly 400 tiles, whose levels load what they need.

use std::fmt::Write;
use std::ops::Range;
use std::sync::LazyLock;

use a2rogue::hires;
use a2rogue::pack::{Compiled, Pack};
use a2rogue::save::{Edits, GameDisk, edit};
use anyhow::{Result, ensure};
use apple2_disk::{Container, Image, Volume};
use apple2_sim::{Apple2, Model};
use emulator_tests::replay::{disk_in, replay};
use rogue_6502::actor::Kind;
use rogue_6502::conf;
use rogue_6502::machine::{Tile, hires_line_offset};
use rogue_6502::tables::Column;

const ITEMS: usize = 75;
const BEASTS: usize = 156;
/// On each level but the last.
const BEASTS_EACH: usize = 12;
const ITEMS_EACH: usize = 6;
/// They are numbered by whose beasts and items they have. A cave comes after them.
const HALLS: [usize; 7] = [0, 1, 2, 3, 9, 10, 11];
const CAVE: usize = HALLS.len();

static SHEET: LazyLock<Vec<u8>> = LazyLock::new(sheet);
static PICTURES: LazyLock<Vec<Tile>> = LazyLock::new(|| hires::tiles(&SHEET).unwrap());
static LARGE: LazyLock<Compiled> = LazyLock::new(|| {
    let compiled = pack(&text()).check_for(Container::Po);
    compiled
        .unwrap_or_else(|problems| panic!("{problems}"))
        .with_seed(1)
});

fn tile_names() -> Vec<String> {
    let plain = "hero floor wall stairs_up stairs_down chest sign stand_in".split(' ');
    let items = (0..ITEMS).map(|item| format!("item{item}"));
    let beasts = (0..BEASTS).flat_map(|n| [format!("beast{n}"), format!("beast{n}_2")]);
    plain.map(String::from).chain(items).chain(beasts).collect()
}

/// 20 by 20 tiles. Each shows its number in binary, a bar for each bit.
fn sheet() -> Vec<u8> {
    let pixel = |(x, y): (usize, usize)| {
        let number = 1 + y / 16 * 20 + x / 14;
        let is_lit = number >> (y % 16) & 1 != 0 && (2..12).contains(&(x % 14));
        if is_lit { 255 } else { 0 }
    };
    let pixels = (0..320).flat_map(|y| (0..280).map(move |x| pixel((x, y))));
    let mut file = Vec::new();
    let mut writer = png::Encoder::new(&mut file, 280, 320)
        .write_header()
        .unwrap();
    writer.write_image_data(&Vec::from_iter(pixels)).unwrap();
    writer.finish().unwrap();
    file
}

/// Text that does not pack well, so that the heap overflows.
fn cry(beast: usize) -> String {
    let mut state = beast as u32;
    let letters = (1..40).map(|place| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let letter = b"ABCDEFGIJKLMNOQRSTUVWXYZ"[(state >> 16) as usize % 24];
        if place % 8 == 0 {
            ' '
        } else {
            char::from(letter)
        }
    });
    letters.collect()
}

/// Each hall is a corridor of items, with a beast on either side of each. An item calls one of
/// the beasts of its own hall. The chest holds a beast that is in no level.
fn text() -> String {
    let mut text = String::from(
        "dungeon\n  format 2\n  name \"Large\"\n\
         kind hero\n  health 9\nkind floor\nkind wall\n  flags opaque\n\
         behaviour stairs\n  flags solid stairs\n  on bump if by_hero: travel param\n\
         kind stairs_up\n  like stairs\nkind stairs_down\n  like stairs\n\
         kind chest\n  flags solid\n  on bump: become param\n\
         kind sign\n  flags solid\n  on bump: say param\n\
         behaviour beast\n  flags solid mobile monster\n  on bump: say \"It is silent.\"\n\
         behaviour item\n  flags item\n  on step if by_hero: take\n\
         tiles all\n  sheet tiles.png\n",
    );
    for row in tile_names().chunks(20) {
        writeln!(text, "  names {}", row.join(" ")).unwrap();
    }
    for item in 0..ITEMS {
        let rule = format!(
            "on use: spawn beast{}, say \"The {{name}} calls.\"",
            2 * item
        );
        writeln!(text, "kind item{item}\n  like item\n  {rule}").unwrap();
    }
    for beast in 0..BEASTS {
        let tiles = format!("tile beast{beast} beast{beast}_2");
        let rule = format!("on bump if kind = beast{beast}: say \"{}\"", cry(beast));
        writeln!(text, "kind beast{beast}\n  like beast\n  {tiles}\n  {rule}").unwrap();
    }
    // The last beast hurts, and so is a cause of death with a high number.
    text += "  on turn if distance < 2: hurt 200\n";
    for hall in HALLS {
        let start = if hall == 0 { "#" } else { ">" };
        writeln!(
            text,
            "level hall{hall}\n  enter \"Hall {hall}.\"\n  leave \"You leave hall {hall}.\"\n  map\n\
             ###########\n##?abcdef%#\n#{start}@012345<#\n##.ghijkl.#\n###########\nend\n\
             \x20 \"?\" sign text \"Sign {hall}.\"\n  \"%\" chest holds beast{}",
            BEASTS - 2
        )
        .unwrap();
        for (mark, beast) in ('a'..).zip(beasts_of(hall)) {
            writeln!(text, "  \"{mark}\" beast{beast}").unwrap();
        }
        for index in 0..ITEMS_EACH {
            writeln!(text, "  \"{index}\" item{}", hall * ITEMS_EACH + index).unwrap();
        }
    }
    text + "level cave\n  size 32\n  layout caves\n  place 3 beast150\n  place 2 item74\n"
}

fn beasts_of(hall: usize) -> Range<usize> {
    hall * BEASTS_EACH..(hall + 1) * BEASTS_EACH
}

fn pack(text: &str) -> Pack {
    Pack::from_files([("pack.txt", text.as_bytes()), ("tiles.png", &SHEET)])
}

fn start_in(level: usize) -> Result<Image> {
    let mut dungeon = LARGE.dungeon.clone();
    dungeon.start_level = level as u8;
    Ok(a2rogue::image::build(&dungeon, &Container::Po.into())?.image)
}

/// Whether a cell of the view shows the tile `name` or its second frame, lit or dim.
fn shows_tile(apple: &Apple2, name: &str) -> bool {
    let names = tile_names().into_iter().zip(PICTURES.iter());
    let mut pictures = names.filter(|(other, _)| other.trim_end_matches("_2") == name);
    pictures.any(|(_, picture)| {
        let shows = |row: u8, column: usize| {
            (0..16).all(|line| {
                let at = 0x2000 + hires_line_offset(row * 16 + line) + 2 * column;
                apple.ram()[at..][..2] == picture[2 * usize::from(line)..][..2]
            })
        };
        (0..10).any(|row| (0..20).any(|column| shows(row, column)))
    })
}

struct Player(Apple2, String);

impl Player {
    fn new(image: &Image) -> Self {
        Self(
            Apple2::with_disk(Model::IIPlus, image.clone()),
            String::new(),
        )
    }

    /// Types `keys`, after which the screen must have `text` and `tiles`.
    fn see(&mut self, keys: &str, text: &str, tiles: &[&str]) -> Result<&mut Self> {
        self.0.type_keys(keys)?;
        self.1 += keys;
        let screen = self.0.text();
        ensure!(
            screen.contains(text),
            "no {text:?} after {:?}:\n{screen}",
            self.1
        );
        for tile in tiles {
            ensure!(shows_tile(&self.0, tile), "no {tile} after {:?}", self.1);
        }
        Ok(self)
    }
}

#[test]
fn a_dungeon_of_250_kinds_plays_saves_and_continues() -> Result<()> {
    let used = |what| LARGE.usage().iter().find(|usage| usage.what == what);
    assert_eq!(used("kinds").map(|usage| usage.used), Some(250));
    assert_eq!(used("tiles").map(|usage| usage.used), Some(394));

    let image = start_in(4)?;
    let mut player = Player::new(&image);
    player
        .see("N\n", "HALL 9.", &["item54", "beast108", "beast114"])?
        .see("I", "SIGN 9.", &["sign"])?
        .see("LI", &cry(108), &[])?
        .see("LLLLL", "YOU TAKE THE ITEM59", &["beast113", "beast119"])?
        .see("L", "YOU LEAVE HALL 9. HALL 10.", &["item60", "beast120"])?
        // What was brought works here, and so does what it calls.
        .see("UA", "ITEM54 CALLS.", &["beast108"])?
        .see("K", &cry(108), &[])?
        .see("DB", "YOU DROP THE ITEM55", &[])?
        .see("LK", &cry(126), &["item55"])?
        .see("LLLLLL", "HALL 11.", &["beast132"])?
        .see("DC", "YOU DROP THE ITEM56", &[])?
        .see("J", "HALL 10.", &["beast125"])?
        .see("JJJJJ", "", &["item55", "beast108"])?
        .see("S", "SAVED.", &[])?;
    let keys = player.1.replace('\n', "\r");
    replay(&mut Player::new(&image).0, &image, keys.as_bytes())?;

    player.0.power_cycle();
    player
        .see("C", "FLOOR 6", &["item55", "beast108", "beast120"])?
        .see("JI", "SIGN 10.", &[])?
        .see("K", &cry(108), &[])?
        .see("LLLLLLL", "HALL 11.", &[])?
        .see("L", "", &["item56"])?;
    Ok(())
}

#[test]
fn what_an_edit_or_a_param_brings_is_loaded_and_a_high_kind_is_named_in_the_scores() -> Result<()> {
    let image = start_in(0)?;
    let mut player = Player::new(&image);
    player.see("N\nS", "SAVED.", &[])?;
    let chest = GameDisk::open(&disk_in(&player.0, &image)?)?
        .save()?
        .actors(0);
    let chest = chest
        .iter()
        .find(|actor| Some(actor.kind) == LARGE.kind("chest").map(|kind| kind.0));
    let edits = Edits {
        cells: vec!["6,2=beast155".into()],
        actors: vec![format!("{}.at=2,3", chest.unwrap().id)],
        ..Edits::default()
    };
    Player::new(&edit(&disk_in(&player.0, &image)?, &edits)?)
        .see("C", "", &["chest", "beast155"])?
        .see("K", "", &["beast154"])?
        .see("K", &cry(154), &[])?
        .see("LLL", "YOU DIE", &[])?
        .see("\x1b\n", "KILLED BY: BEAST155", &[])?;
    Ok(())
}

#[test]
fn a_generated_level_has_kinds_from_its_plan_and_from_the_disks_levels_conf() -> Result<()> {
    let image = start_in(CAVE)?;
    let [added, planned] = ["beast5", "beast150"].map(|name| LARGE.kind(name).unwrap().0);
    let mut file = LARGE.dungeon.levels_conf.clone();
    file[conf::offset(CAVE as u8) + 2 + usize::from(added)] = 2;
    let mut volume = Volume::open(image.clone())?;
    volume.replace_file("LEVELS.CONF", &file)?;
    let mut player = Player::new(&volume.into_image());
    player.see("N\nS", "SAVED.", &[])?;

    let image = disk_in(&player.0, &image)?;
    let save = GameDisk::open(&image)?.save()?;
    let actors = save.actors(CAVE);
    let of_kind = |kind| Vec::from_iter(actors.iter().filter(|actor| actor.kind == kind));
    assert_eq!((of_kind(added).len(), of_kind(planned).len()), (2, 3));
    let level = save.visited().next().unwrap().1;
    let scenery = LARGE.dungeon.scenery(CAVE, 0, level);
    let tile = scenery.tables.get(Column::Tile, Kind(added));
    let picture = tile_names().iter().position(|name| name == "beast5");
    assert_eq!(
        scenery.tiles.as_chunks().0[usize::from(tile)],
        PICTURES[picture.unwrap()]
    );
    Ok(())
}

#[test]
fn a_hoard_that_overflows_the_tiles_shows_the_stand_in_and_loses_nothing() -> Result<()> {
    let image = start_in(0)?;
    let mut player = Player::new(&image);
    player.see("N\nS", "SAVED.", &[])?;
    let edits = Edits {
        cells: (0..ITEMS).map(|item| format!("2,3=item{item}")).collect(),
        ..Edits::default()
    };
    Player::new(&edit(&disk_in(&player.0, &image)?, &edits)?)
        .see("C", "", &["stand_in", "beast0", "beast6"])?
        .see("K", "YOU TAKE THE ITEM74", &[])?
        .see("UA", "ITEM74 CALLS.", &[])?;
    Ok(())
}

#[test]
fn a_level_must_have_room_for_all_that_its_tables_items_can_call() {
    let with_table = |items: usize| {
        let entries = (0..items).map(|item| format!("  1: item{item}\n"));
        let table = "  draw 1 loot\ntable loot\n".to_owned() + &String::from_iter(entries);
        pack(&(text() + &table)).compile().err()
    };
    assert!(with_table(2).is_none());
    let problems = with_table(40).unwrap().to_string();
    assert!(problems.contains("tiles at once"), "{problems}");
}

#[test]
fn a_level_that_might_not_fit_is_refused() {
    let crowded = |beasts: usize| {
        let places = (0..beasts).map(|beast| format!("  place 1 beast{beast}\n"));
        let problems = pack(&(text() + &String::from_iter(places))).compile().err();
        problems.unwrap().to_string()
    };
    assert!(crowded(45).contains("tiles at once"), "{}", crowded(45));
    assert!(crowded(130).contains("132 different kinds"));
}
