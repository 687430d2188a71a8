//! The parts of the manual that are made from the game. `make docs` writes them afresh.

use std::collections::HashSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use a2rogue::levels::{Design, Param};
use a2rogue::pack::{Compiled, Pack};
use a2rogue::picture;
use a2rogue::save::host_game;
use anyhow::{Context, Result};
use apple2_disk::{Container, Image};
use apple2_sim::{Apple2, Model, Monitor};
use emulator_tests::bot::{Bot, Outcome, Status};
use rogue_6502::World;
use rogue_6502::actor::{ActorId, Field, Kind};
use rogue_6502::generate::{PICK, PickTables};
use rogue_6502::host::until_stopped;
use rogue_6502::level::Level;
use rogue_6502::machine::{DIM, Screen};
use rogue_6502::tables::{Column, Traits};
use rogue_6502::text::{Message, Name};
use rogue_6502::ui::Line;

/// A table of the bestiary, and the numbers to show in it.
struct Chapter {
    title: &'static str,
    /// Its kinds have these, and are in no earlier chapter.
    traits: Traits,
    columns: &'static [(&'static str, Column)],
}

const CHAPTERS: [Chapter; 3] = [
    Chapter {
        title: "Monsters",
        traits: Traits::MONSTER,
        columns: &[
            ("Hit points", Column::Health),
            ("Power", Column::Power),
            ("Experience", Column::Worth),
        ],
    },
    Chapter {
        title: "Items",
        traits: Traits::ITEM,
        columns: &[("Power", Column::Power)],
    },
    Chapter {
        title: "Mechanisms and terrain",
        traits: Traits::empty(),
        columns: &[],
    },
];

/// Each picture of a theme, and the floor where it is taken.
const THEMES: [(&str, u32); 4] = [("oubliette", 2), ("cells", 4), ("works", 6), ("spire", 8)];

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// Every kind that has an `about` line, with that line as it is written, in the order of the files.
fn described_kinds() -> Result<Vec<(String, String)>> {
    let files = fs::read_dir(in_repository("disk/dungeon"))?.map(|entry| Ok(entry?.path()));
    let mut files = files.collect::<Result<Vec<_>>>()?;
    files.retain(|path| path.extension().is_some_and(|ending| ending == "txt"));
    files.sort();
    let (mut described, mut kind) = (Vec::new(), String::new());
    for file in files {
        for line in fs::read_to_string(file)?.lines() {
            if let Some(name) = line.strip_prefix("kind ") {
                kind = name.into();
            } else if let Some(about) = line.strip_prefix("  about ") {
                described.push((kind.clone(), about.trim_matches('"').into()));
            }
        }
    }
    Ok(described)
}

/// What the game calls `kind`, with only its first letter a capital.
fn name(world: &World, kind: Kind) -> String {
    let mut line = Line::EMPTY;
    line.expand(world, Message::NAME, Name::of(kind), 0);
    let name = String::from_utf8_lossy(line.characters());
    name[..1].to_owned() + &name[1..].to_lowercase()
}

/// Adds all that `table` can give in `level`.
fn add_picks(tables: &PickTables, table: u8, level: u8, kinds: &mut HashSet<u8>) {
    let [first, end] = [table, table + 1].map(|table| tables.starts[usize::from(table)]);
    let mut applies = false;
    for row in (first..end).map(usize::from) {
        // A row without a weight belongs to the entry before it.
        if tables.weights[row] != 0 {
            applies = level.wrapping_sub(tables.lowest[row]) <= tables.reach[row];
        }
        if applies && tables.kinds[row] == PICK.0 {
            let level = level.wrapping_add(tables.poses[row]);
            add_picks(tables, tables.params[row], level, kinds);
        } else if applies {
            kinds.insert(tables.kinds[row]);
        }
    }
}

/// What either form of a level can place, draw, or have in a room that always appears.
fn kinds_in(design: &Design, number: u8) -> HashSet<u8> {
    let tables = design.picks.as_deref().unwrap_or(&PickTables::NONE);
    let (level, mut kinds) = (&design.levels[usize::from(number)], HashSet::new());
    for form in [level].into_iter().chain(level.other_form.as_deref()) {
        let drawn = (form.always.iter()).flat_map(|&room| design.rooms[room].drawing.things());
        for thing in form.placements.iter().map(|(thing, _)| thing).chain(drawn) {
            match (thing.kind, thing.param) {
                (PICK, Param::Number(table)) => add_picks(tables, table, number, &mut kinds),
                (kind, _) => kinds.extend([kind.0]),
            }
        }
        for (table, _) in form.draws.iter().filter(|(_, count)| *count.end() > 0) {
            add_picks(tables, *table, number, &mut kinds);
        }
    }
    kinds
}

/// Rising numbers, as in "1-3, 7".
fn as_ranges(numbers: &[u8]) -> String {
    let runs = numbers.chunk_by(|lower, upper| lower + 1 == *upper);
    let runs = runs.map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    Vec::from_iter(runs).join(", ")
}

fn bestiary(compiled: &Compiled) -> Result<String> {
    let mut world = Box::new(World::EMPTY);
    world.tables = *compiled.dungeon.tables.clone();
    let mut page = String::from(
        "# Bestiary\n\n\
         All that the tower holds. A blow does from half of its power to all of it. Floors are those\n\
         where a thing can be put at random or has a room of its own; other rooms, chests and monsters hold more.\n\n\
         `make docs` writes this page from `disk/dungeon/`.\n",
    );
    let design = compiled.levels.as_ref().context("it has levels")?.design();
    let found = Vec::from_iter((0..design.levels.len() as u8).map(|level| kinds_in(design, level)));
    let mut left = Vec::new();
    for (id, description) in described_kinds()? {
        left.push((compiled.kind(&id).context(id.clone())?, id, description));
    }
    for Chapter {
        title,
        traits,
        columns,
    } in CHAPTERS
    {
        let headings: String = columns
            .iter()
            .map(|(heading, _)| format!(" {heading} |"))
            .collect();
        writeln!(page, "\n## {title}\n\n| | Name |{headings} Floors | |")?;
        writeln!(page, "{}|", "|---".repeat(columns.len() + 4))?;
        let belongs = |(kind, ..): &mut (Kind, _, _)| world.tables.traits(*kind).contains(traits);
        let mut rows = Vec::from_iter(left.extract_if(.., belongs));
        if traits == Traits::MONSTER {
            rows.sort_by_key(|&(kind, ..)| world.tables.get(Column::Worth, kind));
        }
        for (kind, id, description) in rows {
            write!(
                page,
                "| ![](images/tiles/{id}.png) | {} |",
                name(&world, kind)
            )?;
            for &(_, column) in columns {
                match world.tables.get(column, kind) {
                    0 => write!(page, " |")?,
                    number => write!(page, " {number} |")?,
                }
            }
            let floors = (1..)
                .zip(&found)
                .filter(|(_, kinds)| kinds.contains(&kind.0));
            let floors = as_ranges(&Vec::from_iter(floors.map(|(floor, _)| floor)));
            writeln!(page, " {floors} | {description} |")?;
        }
    }
    Ok(page)
}

#[test]
fn the_bestiary_is_up_to_date() -> Result<()> {
    let fresh = bestiary(&Pack::default_dungeon().compile()?)?;
    let committed = fs::read_to_string(in_repository("docs/bestiary.md"))?;
    assert!(fresh == committed, "run `make docs`");
    Ok(())
}

#[test]
#[ignore = "writes to docs/"]
fn write_docs_bestiary() -> Result<()> {
    let compiled = Pack::default_dungeon().compile()?;
    let page = bestiary(&compiled)?;
    fs::write(in_repository("docs/bestiary.md"), &page)?;

    let pages = page + &fs::read_to_string(in_repository("docs/manual.md"))?;
    fs::create_dir_all(in_repository("docs/images/tiles"))?;
    for link in pages.split("(images/tiles/").skip(1) {
        let (id, _) = link.split_once(".png").context("a picture's name")?;
        let kind = compiled.kind(id).with_context(|| id.to_owned())?;
        // A level loads the tiles of the kinds that are in it.
        let mut level = Level::EMPTY;
        level.actors[(Field::Kind, ActorId(1))] = kind.0;
        let scenery = compiled.dungeon.scenery(0, 0, &level);
        let tile = scenery.tables.get(Column::Tile, kind);
        // The phantom's first state has a blank one.
        let tile = tile + u8::from(id == "phantom");
        let png = picture::draw(&[vec![tile]], &scenery.tiles, Monitor::Colour);
        fs::write(in_repository(&format!("docs/images/tiles/{id}.png")), png)?;
    }
    Ok(())
}

/// How many of `keys` lead to the view of `floor` with the most different things in sight.
fn busiest_moment(image: &Image, keys: &[u8], floor: u32) -> Result<usize> {
    let (sender, moments) = mpsc::channel();
    let mut keys = Vec::from(keys).into_iter().enumerate();
    let mut game = host_game(image)?;
    game.machine_mut().player = Some(Box::new(move |display| {
        let (count, key) = keys.next()?;
        let in_play = display.screen == Screen::Mixed && !display.visible_text().contains("WHICH");
        if in_play && Status::read(display).is_some_and(|status| status.floor == floor) {
            let tiles = display.view.as_flattened();
            let lit: HashSet<_> = tiles.iter().filter(|&tile| tile & DIM == 0).collect();
            let known = tiles.iter().filter(|&&tile| tile != DIM).count();
            sender.send((20 * lit.len() + known, count)).ok()?;
        }
        Some(key)
    }));
    let Err(_stop) = until_stopped(|| game.run());
    Ok(moments
        .try_iter()
        .max()
        .context("the floor was never reached")?
        .1)
}

fn photograph(apple: &Apple2, name: &str, monitor: Monitor) -> Result<()> {
    let path = in_repository(&format!("docs/images/{name}.png"));
    Ok(fs::write(path, apple.frame(monitor).to_png())?)
}

/// Photographs what `keys` would lead to.
fn photograph_after(apple: &Apple2, keys: &[u8], name: &str) -> Result<()> {
    let mut apple = apple.clone();
    apple.wait_for_key()?;
    apple.type_keys(str::from_utf8(keys)?)?;
    photograph(&apple, name, Monitor::Colour)
}

#[test]
#[ignore = "writes to docs/"]
fn write_docs_screenshots() -> Result<()> {
    let compiled = Pack::default_dungeon().compile()?;
    let image = compiled.image(Container::Po)?;
    let bot = Bot::new()?;
    let (win, loss) = (
        bot.first_run(Outcome::Won)?.keys,
        bot.first_run(Outcome::Died)?.keys,
    );
    fs::create_dir_all(in_repository("docs/images"))?;

    let mut apple = Apple2::with_disk(Model::IIe, image.clone());
    photograph_after(&apple, b"", "title")?;
    photograph_after(&apple, b"N6502E", "new-game")?;
    let mut typed = 0;
    for (theme, floor) in THEMES {
        let moment = busiest_moment(&image, &win, floor)?;
        apple.type_keys(str::from_utf8(&win[typed..moment])?)?;
        typed = moment;
        photograph(&apple, theme, Monitor::Colour)?;
        if theme == "cells" {
            photograph(&apple, "monochrome", Monitor::Monochrome)?;
            photograph_after(&apple, b"U", "pack")?;
            photograph_after(&apple, b"?", "help")?;
        }
    }
    photograph_after(&apple, b"M", "map")?;
    apple.type_keys("M")?;
    photograph(&apple, "map-monochrome", Monitor::Monochrome)?;
    apple.type_keys(" ")?;
    // The last two keys leave the picture and the ending's text.
    let (climb, ending) = win[typed..].split_at(win.len() - typed - 2);
    apple.type_keys(str::from_utf8(climb)?)?;
    photograph(&apple, "victory", Monitor::Colour)?;
    photograph_after(&apple, &[ending, b"\r", &loss].concat(), "death")
}
