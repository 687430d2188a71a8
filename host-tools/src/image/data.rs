//! Makes ROGUE.DATA.

use std::collections::HashMap;
use std::iter::once;
use std::mem::offset_of;
use std::ops::Range;

use anyhow::{Result, ensure};
use rogue_6502::machine::{BLOCK_SIZE, Block};
use rogue_6502::puzzle::MAX_PUZZLES;
use rogue_6502::store::MAX_LEVELS;
use rogue_6502::store::checksum::{SEAL, seal};
use rogue_6502::store::data::{
    ABOUT_PAGES, Copies, Directory, LevelEntries, LevelEntry, LibraryPart, Locator, MAX_BLOCKS,
    Resource, SIGNATURE, salt,
};
use rogue_6502::store::library::MAX_PARTS;
use rogue_6502::store::states::{FILLER, part};
use rogue_6502::text::Message;

use super::Engine;
use super::compress::Compressor;
use super::program::DenseOverlays;
use super::resources::{catalogue, counted, poster, tiles_without_theme, without_last_zeros};
use super::runs::Parser;
use crate::dungeon::{Dungeon, DungeonLevel, hash};
use crate::library::Library;

/// What is given up for room on the disk.
#[derive(Default)]
pub struct Savings {
    /// A section starts in the last block of the one before, which takes a little longer to read.
    pub shares_blocks: bool,
    pub omits_puzzles: bool,
    /// The levels' entries follow the directory's block, which their plans fill.
    pub fills_first_block: bool,
    pub overlays: DenseOverlays,
}

/// The blocks of the file, and which of them are read together. Block 0 starts with the directory.
#[derive(Default)]
pub struct Data {
    pub blocks: Vec<Block>,
    /// What is loaded before the first key: the title, the tables and the tiles.
    pub opening: Range<usize>,
    pub menu: Range<usize>,
    /// What a stairway needs: three overlays, the library, themes, plans and drawings.
    pub stairs: Range<usize>,
    pub abouts: Range<usize>,
    /// The one block of [`Resource::Levels`], which is read along with the head.
    pub entries: Range<usize>,
    /// The help, the victory and the puzzles.
    pub seldom: Range<usize>,
}

struct Builder<'a> {
    compressor: Compressor,
    directory: Directory,
    savings: &'a Savings,
    parser: &'a mut Parser,
    /// Levels often share a theme or an atlas.
    added: HashMap<Vec<u8>, Locator>,
    section_start: usize,
}

impl Builder<'_> {
    fn add(&mut self, bytes: &[u8]) -> Locator {
        if bytes.is_empty() {
            return Locator::NONE;
        }
        // A file too long for its locators is refused when it is complete.
        let add = || {
            let offset = self.compressor.add(bytes, self.parser.runs(bytes));
            Locator((offset as u16).to_le_bytes())
        };
        *self.added.entry(bytes.to_vec()).or_insert_with(add)
    }

    /// Adds early any of `resources` that fit what is left of the block, since a plain one comes next.
    fn fill_block(&mut self, resources: &[Vec<u8>]) {
        for bytes in resources.iter().filter(|_| self.savings.shares_blocks) {
            if (self.compressor).has_room_to_add(bytes, self.parser.runs(bytes)) {
                self.add(bytes);
            }
        }
    }

    fn set(&mut self, resource: Resource, bytes: &[u8]) {
        self.directory.contents.resources[resource as usize] = self.add(bytes);
    }

    fn set_overlay(&mut self, resource: Resource, engine: &Engine) {
        if self.savings.overlays.scripts[resource as usize] == 0 {
            self.set(resource, engine.overlays[resource as usize]);
        } else {
            // Nothing is read from here, but the game takes an overlay with no locator to be left out.
            self.directory.contents.resources[resource as usize] = Locator([1, 0]);
        }
    }

    /// Sets aside the kernel's next copies for `bytes`. Those that come first are surest to be kept.
    fn copies_for(&mut self, bytes: &[u8]) -> Copies {
        self.copies(bytes.len().div_ceil(BLOCK_SIZE) as u8)
    }

    fn copies(&mut self, count: u8) -> Copies {
        let first = self.directory.contents.first_copy;
        self.directory.contents.first_copy += count;
        Copies { first, count }
    }

    /// Stairways need these overlays, so they are unpacked only once.
    fn keep_overlay(&mut self, resource: Resource, engine: &Engine) {
        let copies = self.copies_for(engine.overlays[resource as usize]);
        self.directory.contents.overlay_copies[resource as usize] = copies;
    }

    /// Starts a block with room for the entries of `count` levels, and returns it.
    fn reserve_entries(&mut self, count: usize) -> Range<usize> {
        let offset = (self.compressor).add_plain(&vec![0; count * size_of::<[LevelEntry; 2]>()]);
        self.directory.contents.resources[Resource::Levels as usize] =
            Locator((offset as u16).to_le_bytes());
        offset / BLOCK_SIZE..offset / BLOCK_SIZE + 1
    }

    fn end_section(&mut self) -> Range<usize> {
        if !self.savings.shares_blocks {
            self.compressor.align();
        }
        let end = self.compressor.block_count();
        std::mem::replace(&mut self.section_start, end)..end
    }

    fn add_library(&mut self, library: &Library) {
        for (number, part) in once(&library.index).chain(&library.parts).enumerate() {
            self.directory.contents.library[number] = LibraryPart {
                locator: self.add(part),
                copies: self.copies_for(part),
            };
        }
    }

    fn add_abouts(&mut self, abouts: &[Vec<u8>]) -> Result<()> {
        const PAGE: usize = BLOCK_SIZE / 2;
        let count = abouts.iter().rposition(|about| !about.is_empty());
        let mut pages: Vec<(Vec<u8>, u8)> = Vec::new();
        for about in &abouts[..count.map_or(0, |last| last + 1)] {
            if (pages.last()).is_none_or(|(bytes, _)| bytes.len() + about.len() >= SEAL - PAGE) {
                pages.push(Default::default());
            }
            let (bytes, count) = pages.last_mut().expect("there is one");
            bytes.extend([about.len() as u8].iter().chain(about));
            *count += 1;
        }
        ensure!(
            pages.len() <= ABOUT_PAGES,
            "the `about` lines take {} bytes, and {} is the most",
            pages.len() * PAGE,
            ABOUT_PAGES * PAGE
        );
        let contents = &mut self.directory.contents;
        contents.about_block = self.compressor.block_count() as u8;
        for ((_, count), slot) in pages.iter().zip(&mut contents.about_counts) {
            *slot = *count;
        }
        for halves in pages.chunks(2) {
            let mut block = halves[0].0.clone();
            if let Some((second, _)) = halves.get(1) {
                block.resize(PAGE, FILLER);
                block.extend(second);
            }
            self.compressor.add_plain(&block);
        }
        Ok(())
    }

    fn add_levels(&mut self, dungeon: &Dungeon, engine: &Engine, data: &mut Data) -> LevelEntries {
        use Resource::{EnterOverlay, GenerateOverlay, LibraryOverlay, StatesOverlay};
        let loader = has_overlay(dungeon, self.savings, LibraryOverlay).then_some(LibraryOverlay);
        for overlay in [StatesOverlay, GenerateOverlay, EnterOverlay]
            .into_iter()
            .chain(loader)
        {
            self.keep_overlay(overlay, engine);
        }
        self.directory.contents.conf_copy = self.copies_for(&dungeon.levels_conf).first;
        // They are added in the order in which the game reads them, since forwards is quicker.
        for overlay in [StatesOverlay, GenerateOverlay].into_iter().chain(loader) {
            self.set_overlay(overlay, engine);
        }
        if let Some(library) = &dungeon.library {
            self.add_library(library);
        }
        self.set_overlay(EnterOverlay, engine);
        self.directory.contents.level_copy = self.copies(part::FILE_HEADER).first;
        self.directory.contents.first_kept = self.compressor.block_count() as u8 - 1;
        for level in dungeon.levels.iter().flat_map(DungeonLevel::forms) {
            self.add(&counted(&level.theme));
        }
        for level in dungeon.levels.iter().flat_map(DungeonLevel::forms) {
            self.add(bytemuck::bytes_of(&level.plan));
        }
        for atlas in &dungeon.atlases {
            self.add(atlas);
        }
        if let Some(tables) = &dungeon.pick_tables {
            self.set(Resource::PickTables, bytemuck::bytes_of(&**tables));
        }
        data.stairs = self.end_section();
        let mut entries: LevelEntries = bytemuck::zeroed();
        let number = |message: Option<Message>| message.map_or(0, |message| message.0);
        let forms = dungeon.levels.iter().flat_map(DungeonLevel::forms);
        for (entry, level) in entries.as_flattened_mut().iter_mut().zip(forms) {
            let atlas = dungeon.atlases.get(usize::from(level.plan.atlas));
            let atlas = atlas.filter(|_| level.plan.room_count != 0);
            *entry = LevelEntry {
                plan: self.add(bytemuck::bytes_of(&level.plan)),
                atlas: self.add(atlas.map_or(&[], Vec::as_slice)),
                theme: self.add(&counted(&level.theme)),
                entering: number(level.entering),
                leaving: number(level.leaving),
                tune: level.tune.0,
            };
        }
        entries
    }
}

pub fn make(
    dungeon: &Dungeon,
    engine: &Engine,
    savings: &Savings,
    parser: &mut Parser,
) -> Result<Data> {
    check_limits(dungeon)?;
    let mut builder = Builder {
        compressor: Compressor::default(),
        directory: directory(dungeon, &savings.overlays),
        savings,
        parser,
        added: HashMap::new(),
        section_start: 1,
    };
    let mut data = Data::default();
    let has_levels = !dungeon.levels.is_empty();
    builder
        .compressor
        .add_plain(&vec![FILLER; directory_size(&builder.directory)]);

    let words = &dungeon.wordings;
    let has_puzzles = has_overlay(dungeon, savings, Resource::PuzzleOverlay);
    let puzzles = dungeon.puzzles.iter().filter(|_| has_puzzles);
    let puzzles = Vec::from_iter(puzzles.map(|puzzle| bytemuck::bytes_of(puzzle).to_vec()));
    let victory = ["", &words.victory[0], "", &words.victory[1]];
    let has_picture = dungeon.victory.is_some();
    let victory = poster(dungeon, victory, has_picture, dungeon.victory_tune);
    let ending = [dungeon.ending.as_bytes(), &[0]].concat();
    // It matters little where these lie.
    let mut fillers = [&puzzles[..], &[ending.clone(), victory.clone()]].concat();
    let entry_count = dungeon.levels.len().max(1);
    if savings.fills_first_block {
        let forms = dungeon.levels.iter().flat_map(DungeonLevel::forms);
        fillers.extend(forms.map(|level| bytemuck::bytes_of(&level.plan).to_vec()));
        fillers.insert(0, words.brief.clone());
        builder.fill_block(&fillers);
        data.entries = builder.reserve_entries(entry_count);
    }

    let title = [&dungeon.name, &dungeon.author, "", &words.title_menu];
    let title = poster(dungeon, title, dungeon.title.is_some(), dungeon.title_tune);
    builder.set_overlay(Resource::PosterOverlay, engine);
    builder.set(Resource::BriefWording, &words.brief);
    builder.set(Resource::TitlePoster, &title);
    builder.set(
        Resource::TitlePicture,
        dungeon.title.as_deref().map_or(&[], |page| page),
    );
    builder.set(Resource::Tables, without_last_zeros(&dungeon.tables.0));
    builder.set(Resource::Tiles, &tiles_without_theme(dungeon));
    if !has_levels {
        builder.set(Resource::Catalogue, bytemuck::bytes_of(&catalogue(dungeon)));
    }
    data.opening = builder.end_section();
    builder.set_overlay(Resource::MenuOverlay, engine);
    builder.set(Resource::MenuWording, &words.opening);
    data.menu = builder.end_section();

    let entries = match has_levels {
        true => builder.add_levels(dungeon, engine, &mut data),
        false => {
            builder.directory.contents.conf_copy = builder.copies_for(&dungeon.levels_conf).first;
            bytemuck::zeroed()
        }
    };
    builder.fill_block(&fillers);
    builder.add_abouts(&dungeon.abouts)?;
    data.abouts = builder.end_section();
    if !savings.fills_first_block {
        builder.fill_block(&fillers);
        builder.reserve_entries(entry_count);
        data.entries = builder.end_section();
    }

    if has_overlay(dungeon, savings, Resource::MapOverlay) {
        builder.set_overlay(Resource::MapOverlay, engine);
    }
    builder.set_overlay(Resource::PagesOverlay, engine);
    builder.set(Resource::PagesWording, &words.closing);
    builder.set_overlay(Resource::RecordsOverlay, engine);
    builder.set(Resource::VictoryPoster, &victory);
    builder.set(
        Resource::VictoryPicture,
        dungeon.victory.as_deref().map_or(&[], |page| page),
    );
    builder.set(Resource::Ending, &ending);
    if has_puzzles {
        builder.set_overlay(Resource::PuzzleOverlay, engine);
        builder.set(Resource::PuzzleWording, &words.puzzle);
        for (index, puzzle) in puzzles.iter().enumerate() {
            builder.directory.puzzles[index] = builder.add(puzzle);
        }
    }
    data.seldom = builder.end_section();
    let mut blocks = builder.compressor.into_blocks();
    let entries: &[u8] = bytemuck::cast_slice(&entries[..entry_count]);
    blocks[data.entries.start][..entries.len()].copy_from_slice(entries);
    data.blocks = finish(blocks, builder.directory);
    Ok(data)
}

/// Whether the game can ever load `overlay`.
pub fn has_overlay(dungeon: &Dungeon, savings: &Savings, overlay: Resource) -> bool {
    use Resource::*;
    match overlay {
        PuzzleOverlay => !dungeon.puzzles.is_empty() && !savings.omits_puzzles,
        LibraryOverlay if dungeon.library.is_none() => false,
        StatesOverlay | GenerateOverlay | LibraryOverlay | EnterOverlay | MapOverlay => {
            !dungeon.levels.is_empty()
        }
        _ => true,
    }
}

impl Data {
    pub fn is_addressable(&self) -> bool {
        self.blocks.len() <= MAX_BLOCKS
    }
}

fn check_limits(dungeon: &Dungeon) -> Result<()> {
    let (levels, puzzles) = (dungeon.levels.len(), dungeon.puzzles.len());
    ensure!(
        levels <= MAX_LEVELS,
        "there are {levels} levels, and a disk takes at most {MAX_LEVELS}"
    );
    ensure!(
        puzzles <= MAX_PUZZLES,
        "there are {puzzles} puzzles, and a disk takes at most {MAX_PUZZLES}"
    );
    ensure!(
        levels + puzzles > 0,
        "the dungeon has neither levels nor puzzles"
    );
    let parts = (dungeon.library.as_ref()).map_or(0, |library| library.parts.len());
    ensure!(
        parts < MAX_PARTS,
        "the tiles, rules and text that levels load take {parts} parts of 4K, and a disk takes at most {}",
        MAX_PARTS - 1
    );
    let start = dungeon.start_level;
    ensure!(
        usize::from(start) < levels.max(1),
        "there is no level {start} to start on"
    );
    let lines = dungeon.ending.lines().count();
    let limit = Dungeon::ENDING_LINES;
    ensure!(
        lines <= limit,
        "the ending has {lines} lines, and {limit} fit the screen"
    );
    Ok(())
}

fn directory(dungeon: &Dungeon, overlays: &DenseOverlays) -> Directory {
    let mut directory: Directory = bytemuck::zeroed();
    let contents = &mut directory.contents;
    contents.signature = SIGNATURE;
    contents.identity = dungeon.identity();
    contents.level_count = dungeon.levels.len() as u8;
    contents.start_level = dungeon.start_level;
    contents.puzzle_count = dungeon.puzzles.len() as u8;
    contents.death_tune = dungeon.death_tune.0;
    contents.has_seed = dungeon.seed.is_some().into();
    contents.seed = dungeon.seed.unwrap_or(0).to_le_bytes();
    contents.scripts = overlays.scripts;
    contents.expander_sum = overlays.expander_sum;
    directory
}

fn directory_size(directory: &Directory) -> usize {
    offset_of!(Directory, puzzles)
        + usize::from(directory.contents.puzzle_count) * size_of::<Locator>()
}

/// Puts the directory in block 0, and seals every block.
fn finish(mut blocks: Vec<Block>, mut directory: Directory) -> Vec<Block> {
    let all = [bytemuck::bytes_of(&directory), blocks.as_flattened()].concat();
    let [low, high, ..] = hash(all);
    directory.contents.stamp = [low, high];
    let size = directory_size(&directory);
    blocks[0][..size].copy_from_slice(&bytemuck::bytes_of(&directory)[..size]);
    for (index, block) in (0..=u8::MAX).zip(&mut blocks) {
        seal(block, salt([low, high], index));
    }
    blocks
}
