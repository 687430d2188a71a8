//! Lays out a whole disk.

use anyhow::{Result, bail, ensure};
use apple2_disk::{Container, FileOptions, Image, Placement, Volume};
use rogue_6502::machine::BLOCK_SIZE;
use rogue_6502::store::data::OVERLAY_COUNT;
use rogue_6502::store::states::FILLER;
use rogue_6502::store::{
    CONF_NAME, DATA_NAME, JOURNAL_BLOCKS, JOURNAL_NAME, PROGRAM_NAME, STATES_NAME,
};
use rogue_6502_disk::engine_file;

use super::fitting::{self, Fitted};
use super::placement::{self, File};
use crate::dungeon::Dungeon;
use crate::glossary;
use crate::save::Save;

const VOLUME_NAME: &str = "ROGUE";
/// A system file loads at the hi-res page, and must end before the global page.
pub const SYSTEM_START: usize = 0x2000;
pub const MAX_SYSTEM_SIZE: usize = 0xBF00 - SYSTEM_START;

/// The 6502's code.
#[derive(Clone, Copy, Debug, Default)]
pub struct Engine<'a> {
    pub boot: &'a [u8],
    pub kernel: &'a [u8],
    pub program: &'a [u8],
    /// What the program starts with if it is compressed.
    pub expander: &'a [u8],
    /// What stands in for the kernel if that is compressed.
    pub starter: &'a [u8],
    /// In the order of `Resource`.
    pub overlays: [&'a [u8]; OVERLAY_COUNT],
}

impl Engine<'static> {
    /// The one that is part of this program.
    pub fn built_in() -> Result<Self> {
        Ok(Self {
            boot: engine_file("BOOT")?,
            kernel: engine_file("KERNEL")?,
            program: engine_file(PROGRAM_NAME)?,
            expander: engine_file("EXPANDER")?,
            starter: engine_file("STARTER")?,
            overlays: [
                engine_file("POSTER.OVL")?,
                engine_file("PUZZLE.OVL")?,
                engine_file("STATES.OVL")?,
                engine_file("GENERATE.OVL")?,
                engine_file("LIBRARY.OVL")?,
                engine_file("ENTER.OVL")?,
                engine_file("MENU.OVL")?,
                engine_file("RECORDS.OVL")?,
                engine_file("PAGES.OVL")?,
                engine_file("MAP.OVL")?,
            ],
        })
    }
}

#[derive(Clone, Debug)]
pub struct BuildOptions {
    pub container: Container,
    /// The owner's PRODOS file, to boot instead of our kernel.
    pub prodos: Option<Vec<u8>>,
    /// A run and scores to carry over.
    pub states: Option<Save>,
}

impl From<Container> for BuildOptions {
    fn from(container: Container) -> Self {
        Self {
            container,
            prodos: None,
            states: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Built {
    pub image: Image,
    pub free_blocks: usize,
    /// What there was no room for.
    pub left_out: Vec<&'static str>,
}

/// Makes a disk that boots into `dungeon`. The same input gives the same bytes.
pub fn build(dungeon: &Dungeon, options: &BuildOptions) -> Result<Built> {
    build_with(&Engine::built_in()?, dungeon, options)
}

/// As [`build`], with another engine. The game on the host needs only `Engine::default()`.
pub fn build_with(engine: &Engine, dungeon: &Dungeon, options: &BuildOptions) -> Result<Built> {
    let prodos = options.prodos.as_deref().map(check_kernel).transpose()?;
    let kernel_name = prodos.map_or("KERNEL", |_| "PRODOS");
    let blank = Image::blank(options.container, options.container.usual_blocks())?;
    let mut volume = Volume::format_with_short_directory(blank, VOLUME_NAME, engine.boot)?;
    let mut free = volume.free_blocks()?;
    let save = match &options.states {
        Some(save) => save.carry_to(dungeon)?,
        None => Save::blank(dungeon),
    };
    let mut files = vec![
        (File::Conf, dungeon.levels_conf.clone()),
        (File::States, save.to_bytes()),
        (File::Journal, vec![FILLER; JOURNAL_BLOCKS * BLOCK_SIZE]),
    ];

    let others: usize = files
        .iter()
        .map(|file| Placement::blocks_for(file.1.len()))
        .sum();
    let fitted = fitting::fit(dungeon, engine, free.saturating_sub(others), prodos)?;
    let needed = others + fitted.blocks();
    let Fitted {
        data,
        kernel,
        program,
        left_out,
    } = fitted;
    ensure!(
        data.is_addressable(),
        "too much for {DATA_NAME}: the pictures, tiles, rooms and puzzles make it {} blocks, and {} is the most",
        data.blocks.len(),
        rogue_6502::store::data::MAX_BLOCKS
    );
    if needed > free {
        // Every count that an author sees is of the whole disk, with its directory.
        let total = usize::from(volume.total_blocks());
        let disk = if volume.image().is_floppy() {
            "a floppy"
        } else {
            "this disk"
        };
        bail!(
            "too much for the disk: the game needs {} blocks and {disk} has {total}. {STATES_NAME} takes {} for {} levels: use fewer, or a .2mg or .hdv",
            needed + total - free,
            save.layout().block_count(),
            dungeon.levels.len(),
        );
    }
    if needed + fitting::SPARE_DIRECTORY_BLOCKS <= free {
        let blank = Image::blank(options.container, options.container.usual_blocks())?;
        volume = Volume::format(blank, VOLUME_NAME, engine.boot)?;
        free = volume.free_blocks()?;
    }
    files.splice(..0, [(File::Kernel, kernel), (File::Program, program)]);
    files.push((File::Data, data.blocks.as_flattened().to_vec()));

    let free_blocks = volume.total_blocks() - free as u16..volume.total_blocks();
    let order = placement::order(&files, &data, save.layout(), free_blocks.clone());
    let numbers = match volume.image().is_floppy() {
        true => placement::floppy_blocks(&order, free_blocks.start, save.layout()),
        false => free_blocks.collect(),
    };
    for (file, bytes) in &files {
        let mut blocks = vec![0; Placement::blocks_for(bytes.len())];
        for (&number, block) in numbers.iter().zip(&order) {
            if let Some((_, index)) = block.filter(|block| block.0 == *file) {
                blocks[index] = number;
            }
        }
        let (name, options) = match file {
            File::Kernel => (kernel_name, FileOptions::system()),
            File::Program => (PROGRAM_NAME, FileOptions::system()),
            File::Data => (DATA_NAME, FileOptions::binary(0)),
            File::Conf => (CONF_NAME, FileOptions::binary(0)),
            File::States => (STATES_NAME, FileOptions::binary(0)),
            File::Journal => (JOURNAL_NAME, FileOptions::binary(0)),
        };
        volume.add_file(name, bytes, &options.placed(Placement::Exactly(blocks)))?;
    }
    let names = dungeon.glossary.to_bytes();
    if Placement::blocks_for(names.len()) <= volume.free_blocks()? {
        volume.add_file(glossary::FILE_NAME, &names, &FileOptions::binary(0))?;
    }
    Ok(Built {
        free_blocks: volume.free_blocks()?,
        image: volume.into_image(),
        left_out,
    })
}

fn check_kernel(file: &[u8]) -> Result<&[u8]> {
    let size = file.len();
    ensure!(
        (BLOCK_SIZE..=MAX_SYSTEM_SIZE).contains(&size),
        "a file of {size} bytes cannot be PRODOS, which has about 17,000"
    );
    Ok(file)
}
