//! No save is ever lost. Most of these play the small dungeon in `tests/format-1`.

mod carrying;
mod cuts;
mod drives;
mod escape;
mod mishaps;
mod mutation;
mod playing;
mod refusals;
mod waiting;

use std::collections::HashSet;
use std::env;

use a2rogue::image::{BuildOptions, build};
use a2rogue::pack::{Compiled, Pack};
use a2rogue::save::{GameDisk, Save};
use anyhow::{Context, Result, ensure};
use apple2_disk::{Container, Image, Volume};
use apple2_sim::{Apple2, Config, Disk, Drive, Model, Quirks};
use emulator_tests::quirks;
use rogue_6502::hero::Hero;
use rogue_6502::level::Level;
use rogue_6502::store::head::Score;
use rogue_6502::store::states::part;

const HALLS: &str = include_str!("../../format-1/pack/dungeon.txt");
const ESCAPE: u8 = 0x1B;
/// In a string of keys, switches the machine off and on.
const POWER_CYCLE: char = '~';

fn is_long() -> bool {
    env::var_os("ROGUE_LONG").is_some()
}

fn compile(text: &str) -> Result<Compiled> {
    let pack = Pack::from_files([("dungeon.txt", text)]);
    Ok(pack.compile()?.with_seed(1))
}

fn halls(container: Container) -> Result<Image> {
    compile(HALLS)?.image(container)
}

/// As `a2rogue build --states`.
fn carry(save: Save, pack: &Compiled, container: Container) -> Result<Image> {
    let mut options = BuildOptions::from(container);
    options.states = Some(save);
    Ok(build(&pack.dungeon, &options)?.image)
}

fn with_file(image: &Image, name: &str, contents: &[u8]) -> Result<Image> {
    let mut volume = Volume::open(image.clone())?;
    volume.replace_file(name, contents)?;
    Ok(volume.into_image())
}

/// Where each block of one of the game's files is.
fn blocks_of(image: &Image, name: &str) -> Result<Vec<u16>> {
    let disk = GameDisk::open(image)?;
    let blocks = disk
        .volume()
        .file_blocks(&format!("{}{name}", disk.folder()))?;
    Ok(blocks.data.into_iter().flatten().collect())
}

/// All that the game may ever write.
fn writable_blocks(image: &Image) -> Result<HashSet<u16>> {
    let files = [
        blocks_of(image, "STATES")?,
        blocks_of(image, "ROGUE.JOURNAL")?,
    ];
    Ok(files.into_iter().flatten().collect())
}

/// What a disk turns out to hold when it is next booted.
#[derive(PartialEq)]
struct Found {
    had_run: bool,
    hero: Hero,
    levels: Vec<Option<Box<Level>>>,
    scores: Vec<Score>,
}

/// A kind of machine, and of floppy drive.
#[derive(Clone)]
struct Rig {
    config: Config,
    quirks: Quirks,
}

impl<C: Into<Config>> From<C> for Rig {
    fn from(config: C) -> Self {
        Self {
            config: config.into(),
            quirks: Quirks::default(),
        }
    }
}

impl Rig {
    fn odd_drives() -> [Self; 3] {
        [
            (Model::IIe, quirks::turning_when_read()),
            (Model::IIe, quirks::slow_card()),
            (Model::IIc, quirks::external_drive()),
        ]
        .map(|(model, quirks)| Self {
            config: model.into(),
            quirks,
        })
    }
}

/// A machine with one drive.
#[derive(Clone)]
struct Player {
    apple: Apple2,
    drive: Drive,
}

impl Player {
    fn new(rig: impl Into<Rig>, image: &Image) -> Self {
        let (Rig { config, quirks }, disk) = (rig.into(), Disk::from(image.clone()));
        let drive = match quirks.boots_drive_2 {
            true => Drive::floppy(6, 2),
            false => Drive::usual_for(&disk),
        };
        let mut apple = Apple2::new(config);
        apple.insert(drive, disk);
        apple.set_quirks(drive, quirks);
        Self { apple, drive }
    }

    fn after(image: &Image, keys: &str) -> Result<Self> {
        let mut player = Self::new(Model::IIe, image);
        player.keys(keys)?;
        Ok(player)
    }

    fn keys(&mut self, keys: &str) -> Result<&mut Self> {
        for (index, keys) in keys.split(POWER_CYCLE).enumerate() {
            if index > 0 {
                self.apple.power_cycle();
            }
            self.apple.type_keys(keys)?;
        }
        self.apple.wait_for_key()?;
        Ok(self)
    }

    fn press(&mut self, key: u8) -> Result<&mut Self> {
        self.apple.press(key)?;
        Ok(self)
    }

    fn expect(&mut self, text: &str) -> Result<&mut Self> {
        let screen = self.apple.text();
        ensure!(screen.contains(text), "no {text:?} in\n{}", screen.trim());
        Ok(self)
    }

    fn disk(&mut self) -> &mut Disk {
        self.apple.disk_mut(self.drive).expect("a disk is in")
    }

    fn image(&mut self) -> Result<Image> {
        Ok(self.disk().image()?)
    }

    fn save(&mut self) -> Result<Save> {
        GameDisk::open(&self.image()?)?.save()
    }

    fn wrote_only(&self, blocks: &HashSet<u16>) -> bool {
        let mut writes = self.apple.writes().iter();
        writes.all(|write| blocks.contains(&write.block))
    }

    /// Switches off and on, and continues, which must ask nothing. If there is no run, one is
    /// begun. Either way, it must be possible to save.
    fn next_boot(mut self) -> Result<Found> {
        let had_run = self.keys("~C")?.apple.shows("HP ");
        if !had_run {
            self.expect("THERE IS NO SAVED GAME")?.keys(" N\n")?;
        }
        self.keys("S")?.expect("SAVED.")?;
        let save = self.save()?;
        self.expect_readable(&save)?;
        Ok(Found {
            had_run,
            hero: save.head.hero,
            scores: save.head.scores.into(),
            levels: save.levels,
        })
    }

    /// An image does not record torn sectors, so ask the disk.
    fn expect_readable(&mut self, save: &Save) -> Result<()> {
        let (torn, layout) = (self.disk().unreadable_blocks(), save.layout());
        let places = blocks_of(&self.image()?, "STATES")?;
        let mut needed = vec![layout.head()];
        for (number, _) in save.visited() {
            let mut parts = [0; _];
            layout.parts(number, &mut parts);
            needed.extend(parts.into_iter().filter(|&index| index != part::NONE));
        }
        for index in needed {
            let place = places.get(usize::from(index)).context("STATES is short")?;
            ensure!(!torn.contains(place), "block {index} of STATES is torn");
        }
        Ok(())
    }
}

/// Something that writes to the disk: the keys that lead up to it, then its own.
#[derive(Clone, Copy, Debug)]
struct Scene(&'static str, u8);

const FIRST_SAVE: Scene = Scene("N\nL", b'S');
/// The first of its level, which a cut undoes, and a later one, which is completed.
const SAVE: Scene = Scene("N\nLLLLI", b'S');
const SAVE_AGAIN: Scene = Scene("N\nLLLLSI", b'S');
const FIRST_STAIRS: Scene = Scene("N\nLL", b'L');
const STAIRS_FROM_THE_BOTTOM: Scene = Scene("N\nSLL", b'L');
const STAIRS_TO_A_NEW_LEVEL: Scene = Scene("N\nLLLLIL", b'L');
const STAIRS_TO_THE_TOP: Scene = Scene("N\nLLLLLLLLLLL", b'L');
const STAIRS_DOWN: Scene = Scene("N\nLLLLLLLIJ", b'J');
const STAIRS_UP_AGAIN: Scene = Scene("N\nLLLJ ", b'L');
const DEATH: Scene = Scene("N\nK  N\nLLLL", b'K');
const VICTORY: Scene = Scene("N\nLLLLLLLLLLLLLL", b'L');
const NEW_GAME_OVER_OLD: Scene = Scene("N\nLLLLLL~NY", b'\r');

impl Scene {
    const ALL: [Self; 12] = [
        FIRST_SAVE,
        SAVE,
        SAVE_AGAIN,
        FIRST_STAIRS,
        STAIRS_FROM_THE_BOTTOM,
        STAIRS_TO_A_NEW_LEVEL,
        STAIRS_TO_THE_TOP,
        STAIRS_DOWN,
        STAIRS_UP_AGAIN,
        DEATH,
        VICTORY,
        NEW_GAME_OVER_OLD,
    ];

    /// The machine before its key, with the drive at rest, and after it.
    fn play(self, rig: impl Into<Rig>, image: &Image) -> Result<[Player; 2]> {
        let mut before = Player::new(rig, image);
        before.keys(self.0)?.apple.run(1_500_000)?;
        let mut after = before.clone();
        after.press(self.1)?;
        Ok([before, after])
    }
}
