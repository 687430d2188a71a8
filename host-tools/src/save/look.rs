//! The names and tiles of the dungeon on a disk.

use anyhow::{Context, Result};
use apple2_disk::Image;
use rogue_6502::World;
use rogue_6502::actor::Kind;
use rogue_6502::generate::form;
use rogue_6502::level::Level;
use rogue_6502::machine::{TILE_COUNT, TILE_SIZE};
use rogue_6502::script::Var;
use rogue_6502::tables::Tables;
use rogue_6502::text::{Message, Name};
use rogue_6502::ui::Line;

use super::GameDisk;
use super::data_file::DataFile;
use crate::dungeon::Scenery;
use crate::glossary::Glossary;
use crate::pack::{Compiled, Pack};
use crate::text::unknown;

pub struct Look {
    file: DataFile,
    /// With the file's tables, to expand text in.
    world: Box<World>,
    /// Empty for a pack whose disk has no room for it.
    pub glossary: Glossary,
}

impl Look {
    pub fn of(image: &Image) -> Result<Self> {
        let file = GameDisk::open(image).and_then(|disk| DataFile::read(&disk.data()?));
        let file = file.context("cannot read the dungeon on the disk")?;
        let mut world = Box::new(World::EMPTY);
        world.tables.clone_from(&file.tables);
        let glossary = GameDisk::open(image)?.glossary();
        let glossary = glossary.or_else(|| Some(built_in(image)?.dungeon.glossary));
        Ok(Self {
            glossary: glossary.unwrap_or_default(),
            file,
            world,
        })
    }

    pub fn tables(&self) -> &Tables {
        &self.file.tables
    }

    pub fn kind_count(&self) -> u8 {
        self.file.kind_count
    }

    /// Whether the game on the disk knows only saves of format 1.
    pub(super) fn is_format_1(&self) -> bool {
        self.file.is_format_1
    }

    /// What the game calls a kind or a cause of death, in lower case.
    pub fn name(&self, name: Name) -> Option<String> {
        let mut line = Line::EMPTY;
        line.expand(&self.world, Message::NAME, name, 0);
        let letters = line.characters().iter().copied().map(char::from);
        Some(letters.collect::<String>().to_lowercase()).filter(|name| !name.is_empty())
    }

    /// A kind by its number, by the pack's name for it, or else the first that the game calls so.
    pub fn kind(&self, word: &str) -> Result<Kind> {
        let wanted = word.to_lowercase().replace(' ', "_");
        let own = |Kind(kind)| Some((self.glossary.kind(kind)?.to_owned(), Kind(kind)));
        let shown = |kind| Some((self.name(Name::of(kind))?.replace(' ', "_"), kind));
        let kinds = || (0..self.kind_count()).map(Kind);
        let mut names = Vec::from_iter(kinds().filter_map(own));
        let others = Vec::from_iter(kinds().filter_map(shown));
        let numbered = kinds().find(|kind| word.parse() == Ok(kind.0));
        let named = names
            .iter()
            .chain(&others)
            .find(|(name, _)| *name == wanted);
        let kind = numbered.or(named.map(|(_, kind)| *kind));
        if names.is_empty() {
            names = others;
        }
        kind.ok_or_else(|| unknown("kind", word, names.iter().map(|(name, _)| name.as_str())))
    }

    /// A variable of the hero's, among the engine's that are `offered` and the pack's own.
    /// The error also suggests the `others`.
    pub fn variable(&self, word: &str, offered: &[(&str, Var)], others: &[&str]) -> Result<Var> {
        let own = self.glossary.variables.iter();
        let own = own.map(|(name, &number)| (name.as_str(), Var(number)));
        let all = own.chain(offered.iter().copied());
        let found = all.clone().find(|(name, _)| *name == word.to_lowercase());
        let names = all.map(|(name, _)| name).chain(others.iter().copied());
        found
            .map(|(_, var)| var)
            .ok_or_else(|| unknown("variable", word, names))
    }

    /// How `level` looks as level `number` of the run with `seed`.
    pub fn scenery(&self, number: u8, seed: &[u8; 4], level: &Level) -> Scenery {
        let DataFile {
            themes, library, ..
        } = &self.file;
        let mut tiles = [0; TILE_SIZE * TILE_COUNT];
        tiles[TILE_SIZE..][..self.file.tiles.len()].copy_from_slice(&self.file.tiles);
        let theme = themes.get(usize::from(number)).or(themes.last());
        let theme = theme.map_or(&[][..], |forms| &forms[usize::from(form(seed, number))]);
        Scenery::new(self.tables(), &tiles, theme, library.as_ref(), level)
    }
}

/// The default dungeon of this release or of the first, if `image` has its name and its kinds.
pub(crate) fn built_in(image: &Image) -> Option<Compiled> {
    let identity = GameDisk::open(image).ok()?.save().ok()?.head.identity;
    let first = Pack::from_files(rogue_6502_disk::FORMAT_1_DUNGEON.iter().copied());
    let mut all = [Pack::default_dungeon(), first]
        .into_iter()
        .filter_map(|pack| pack.compile().ok());
    all.find(|compiled| compiled.dungeon.identity() == identity)
}
