//! Reads from a ROGUE.DATA, of this release or an earlier one, how its dungeon looks.

use anyhow::{Context, Result, bail, ensure};
use rogue_6502::machine::{Block, TILE_COUNT, TILE_SIZE, Tiles};
use rogue_6502::store::DATA_NAME;
use rogue_6502::store::checksum::reseal;
use rogue_6502::store::data::{Directory, Locator, Resource, SIGNATURE, level_entries, salt};
use rogue_6502::store::library::PART_SIZE;
use rogue_6502::store::packing::unpack;
use rogue_6502::tables::{TABLES_SIZE, Tables};

use super::data_format_1;
use crate::library::Library;

pub struct DataFile {
    pub kind_count: u8,
    pub tables: Box<Tables>,
    /// Pictures from tile 1 on: those of any level, and those that each form of each puts over them.
    pub tiles: Vec<u8>,
    pub themes: Vec<[Vec<u8>; 2]>,
    pub library: Option<Library>,
    /// The game beside it reads and writes only saves of format 1.
    pub is_format_1: bool,
}

/// The file's blocks, whose seals are right.
pub struct Blocks(Vec<Block>);

impl DataFile {
    pub fn read(file: &[u8]) -> Result<Self> {
        let blocks = Blocks::new(file)?;
        if file.starts_with(&data_format_1::SIGNATURE) {
            return data_format_1::read(&blocks);
        } else if !file.starts_with(&SIGNATURE) {
            bail!("{DATA_NAME} is from a newer version");
        }
        let contents = &Directory::of(blocks.directory()).contents;
        let resource = |resource: Resource| contents.locator(resource);
        let mut tables = Box::new(Tables::EMPTY);
        (tables.0).copy_from_slice(&blocks.decompress(resource(Resource::Tables), TABLES_SIZE)?);
        let levels = blocks
            .0
            .get(usize::from(resource(Resource::Levels).block()));
        let levels = level_entries(levels.with_context(|| format!("{DATA_NAME} is cut short"))?);
        let levels = levels.iter().take(contents.level_count.into());
        let themes = levels.map(|[a, b]| Ok([blocks.tiles(a.theme)?, blocks.tiles(b.theme)?]));
        let parts = contents.library.iter().map(|part| part.locator);
        let mut parts = (parts.take_while(|&locator| locator != Locator::NONE))
            .map(|locator| blocks.decompress(locator, PART_SIZE));
        Ok(Self {
            kind_count: contents.identity.kind_count,
            tables,
            tiles: blocks.tiles(resource(Resource::Tiles))?,
            themes: themes.collect::<Result<_>>()?,
            library: match parts.next() {
                None => None,
                Some(index) => Some(Library {
                    index: index?,
                    parts: parts.collect::<Result<_>>()?,
                }),
            },
            is_format_1: false,
        })
    }
}

impl Blocks {
    /// In every version, the stamp follows the signature.
    fn new(file: &[u8]) -> Result<Self> {
        let mut blocks: Vec<Block> = file.as_chunks().0.to_vec();
        let is_sealed = |(index, block)| match index {
            0 if file.starts_with(&data_format_1::SIGNATURE) => reseal(block, [0, 0]),
            _ => reseal(block, salt([file[4], file[5]], index)),
        };
        let sound = !blocks.is_empty() && (0..=u8::MAX).zip(&mut blocks).all(is_sealed);
        ensure!(sound, "{DATA_NAME} is damaged");
        Ok(Self(blocks))
    }

    pub fn directory(&self) -> &Block {
        &self.0[0]
    }

    /// A resource of up to `size` bytes, with zeros after it.
    pub fn decompress(&self, locator: Locator, size: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; size];
        if locator == Locator::NONE {
            return Ok(bytes);
        }
        let (mut at, mut done) = (locator.offset(), 0);
        let unpack = match self.directory().starts_with(&data_format_1::SIGNATURE) {
            true => data_format_1::unpack,
            false => unpack,
        };
        for block in self.0.iter().skip(locator.block().into()) {
            match unpack(block, at, &mut bytes, done) {
                Some(so_far) => (at, done) = (0, so_far),
                None => return Ok(bytes),
            }
        }
        bail!("{DATA_NAME} is cut short")
    }

    /// A resource that is a count, and then that many pictures.
    pub fn tiles(&self, locator: Locator) -> Result<Vec<u8>> {
        let bytes = self.decompress(locator, size_of::<Tiles>())?;
        Ok(bytes[1..][..usize::from(bytes[0]) % TILE_COUNT * TILE_SIZE].to_vec())
    }
}
