//! The bytes of those resources of ROGUE.DATA that a dungeon does not hold as they are.

use std::mem::offset_of;

use rogue_6502::machine::TILE_SIZE;
use rogue_6502::puzzle::Catalogue;
use rogue_6502::store::data::Poster;
use rogue_6502::tables::List;
use rogue_6502::text::{COLUMNS, Sound};
use rogue_6502::ui::FIRST_VISIBLE_ROW;

use crate::dungeon::Dungeon;

pub fn catalogue(dungeon: &Dungeon) -> Catalogue {
    let mut catalogue: Catalogue = bytemuck::zeroed();
    catalogue.words = *bytemuck::from_bytes(&dungeon.wordings.picker);
    for (slot, character) in catalogue.heading.iter_mut().zip(dungeon.name.bytes()) {
        *slot = character;
    }
    for (title, puzzle) in catalogue.titles.iter_mut().zip(&dungeon.puzzles) {
        *title = puzzle.name;
    }
    catalogue
}

/// The tables are loaded once, over zeros.
pub fn without_last_zeros(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes
        .iter()
        .rposition(|&byte| byte != 0)
        .map_or(0, |last| last + 1)]
}

/// Every level brings its theme, so those slots need not be stored twice.
pub fn tiles_without_theme(dungeon: &Dungeon) -> Vec<u8> {
    let themed = dungeon.levels.iter().map(|level| level.theme.len()).min();
    let mut tiles = dungeon.tiles.to_vec();
    tiles[TILE_SIZE..][..themed.unwrap_or(0)].fill(0);
    counted(&tiles[TILE_SIZE..])
}

/// Pictures of tiles, after their count.
pub fn counted(pictures: &[u8]) -> Vec<u8> {
    match pictures.len() / TILE_SIZE {
        0 => Vec::new(),
        count => [&[count as u8], pictures].concat(),
    }
}

/// Four centred lines: beneath the picture, or else in the middle of the screen.
pub fn poster(dungeon: &Dungeon, lines: [&str; 4], has_picture: bool, tune: Sound) -> Vec<u8> {
    let top = if has_picture {
        FIRST_VISIBLE_ROW
    } else {
        FIRST_VISIBLE_ROW / 2
    };
    let centred = |line| format!("{line:^0$}", COLUMNS.into()).trim_end().to_owned();
    let text = "\n".repeat(top.into()) + &lines.map(centred).join("\n");
    let notes = dungeon.tables.string(List::Sounds, tune.0);
    let mut poster: Poster = bytemuck::zeroed();
    poster.text[..text.len()].copy_from_slice(text.as_bytes());
    poster.note_bytes = notes.len() as u8;
    poster.notes[..notes.len()].copy_from_slice(notes);
    bytemuck::bytes_of(&poster)[..offset_of!(Poster, notes) + notes.len()].to_vec()
}
