//! Gives tiles their numbers: the blank one, then those that levels replace, then the rest.
//! Those that there is no number for become cards of the library.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rogue_6502::machine::{MIDDLE_LINES, NO_TILE, TILE_COUNT, TILE_SIZE, Tile, Tiles as Pictures};
use rogue_6502::script::Format;
use rogue_6502::store::library::{STYLE, tag};
use rogue_6502::tables::{ALLY_TILE, ASLEEP_TILE, CURSOR_TILE};

use super::Numbers;
use super::library::Card;
use super::needs::Needs;
use super::residence::{self, Room};
use crate::pack::resolve::{KindId, LevelDef, Resolver, Tiles, Value};

/// The tiles that the engine draws by itself, and where the tables say which they are. Format 1
/// has only the first.
pub const ENGINE_TILES: [(&str, usize); 3] = [
    ("cursor", CURSOR_TILE),
    ("asleep", ASLEEP_TILE),
    ("ally", ALLY_TILE),
];
/// Shown for a kind whose own tile there is no room for.
const STAND_IN: &str = "stand_in";
/// The stand-in of a pack that has none: a question mark, a row of pixels to a number.
const QUESTION_MARK: [u16; 16] = [
    0, 0, 0x01E0, 0x07F8, 0x0618, 0x0600, 0x0700, 0x0380, 0x01C0, 0x00C0, 0x00C0, 0, 0x00C0,
    0x00C0, 0, 0,
];
const SPARE_SLOTS: usize = 8;

#[derive(Default)]
pub struct TileLayout {
    /// The name of each tile. Tile 0 has none, because the view takes it for a cell not yet drawn.
    pub slots: Vec<String>,
    /// Levels replace the slots from 1 up to this.
    themed_end: usize,
}

impl TileLayout {
    /// With a number for every tile, even if there are too many.
    pub fn whole(resolver: &Resolver) -> Self {
        Self::new(resolver, |_| true)
    }

    /// With the runs that levels replace, and those that are `wanted`, by index.
    fn new(resolver: &Resolver, wanted: impl Fn(usize) -> bool) -> Self {
        let tiles = &resolver.tiles;
        let themes: Vec<_> = (resolver.forms())
            .filter_map(|(_, level)| tiles.sets.get(level.tiles.as_ref()?))
            .collect();
        let is_themed = |run: &[String]| {
            run.iter()
                .any(|name| themes.iter().any(|theme| theme.contains_key(name)))
        };
        let known = if resolver.outline.format == Format::ONE {
            1
        } else {
            ENGINE_TILES.len()
        };
        let engines = ENGINE_TILES[..known]
            .iter()
            .filter(|(name, _)| tiles.usual.contains_key(*name));
        let engines = Vec::from_iter(engines.map(|(name, _)| vec![name.to_string()]));
        let runs = tiles.runs.iter().enumerate();
        let runs = runs.filter(|&(index, run)| wanted(index) || is_themed(run));
        let mut runs: Vec<_> = runs.map(|(_, run)| run).chain(&engines).collect();
        // Short runs are then found inside long ones.
        runs.sort_by_cached_key(|run| (!is_themed(run), Reverse(run.len())));

        let mut layout = Self {
            slots: vec![String::new()],
            themed_end: 1,
        };
        for run in runs {
            layout.add(run);
            if is_themed(run) {
                layout.themed_end = layout.slots.len();
            }
        }
        layout
    }

    /// With only some of the tiles. Also returns cards for the rest, and how many slots each
    /// level can come to need.
    pub fn partial(
        resolver: &Resolver,
        numbers: &Numbers,
        needs: &Needs,
    ) -> (Self, Vec<Card>, Vec<usize>) {
        let (tiles, kinds) = (&resolver.tiles, &resolver.kinds.used);
        let mut cards: BTreeMap<(usize, u8), Card> = BTreeMap::new();
        for (&id, kind) in kinds {
            if let (Value::Tile(run), None) = (kind.tile, kind.guise_tile) {
                let style = (kind.flags & STYLE).bits();
                let pictures = tiles.runs[run].iter().flat_map(|name| tiles.usual[name]);
                let card = cards.entry((run, style)).or_insert_with(|| Card {
                    tag: tag::PICTURES,
                    body: [style].into_iter().chain(pictures).collect(),
                    size: tiles.runs[run].len(),
                    ..Card::default()
                });
                card.kinds.insert(numbers.kind(id).0);
            }
        }
        // Byte code holds the numbers of missiles' tiles, so those cannot move.
        let rules = kinds.values().flat_map(|kind| &kind.rules);
        let operands = rules.flat_map(|rule| &rule.operations);
        let operands = operands.flat_map(|operation| operation.operands.iter().copied());
        let hero = kinds.get(&KindId::HERO).map(|hero| hero.tile);
        let guises = kinds
            .values()
            .filter_map(|kind| kind.guise_tile.map(Value::Tile));
        let mut fixed: BTreeSet<_> = operands.chain(hero).chain(guises).collect();
        let too_long = cards.iter().filter(|(_, card)| !card.fits_a_part());
        fixed.extend(too_long.map(|(&(run, _), _)| Value::Tile(run)));
        let mut layout = Self::new(resolver, |run| fixed.contains(&Value::Tile(run)));
        layout.add(&[STAND_IN.into()]);

        let (runs, cards): (Vec<_>, Vec<_>) = (cards.into_iter())
            .map(|((run, _), card)| (&tiles.runs[run], card))
            .filter(|(run, _)| layout.find(run).is_none())
            .unzip();
        let room = Room {
            size: NO_TILE.into(),
            taken: layout.slots.len(),
            margin: SPARE_SLOTS,
        };
        let residence = residence::choose(&cards, needs, &room);
        for (run, _) in runs.iter().zip(residence.stays).filter(|(_, stays)| *stays) {
            layout.add(run);
        }
        let cards = runs.into_iter().zip(cards);
        let cards = cards.filter(|(run, _)| layout.find(run).is_none());
        let cards = cards.map(|(_, card)| card).collect();
        (layout, cards, residence.peaks)
    }

    fn add(&mut self, run: &[String]) {
        if self.find(run).is_none() {
            let shared = (0..run.len()).rfind(|&length| self.slots.ends_with(&run[..length]));
            self.slots.extend_from_slice(&run[shared.unwrap_or(0)..]);
        }
    }

    /// The number of the first of `run`, if it is resident.
    pub fn find(&self, run: &[String]) -> Option<u8> {
        let start = self.slots.windows(run.len()).position(|slots| slots == run);
        start.map(|start| start as u8)
    }

    pub fn stand_in(&self) -> u8 {
        self.find(&[STAND_IN.into()]).unwrap_or(0)
    }

    pub fn pictures(&self, tiles: &Tiles) -> Box<Pictures> {
        let mut pictures = Box::new([0; TILE_SIZE * TILE_COUNT]);
        for (picture, name) in pictures.chunks_mut(TILE_SIZE).zip(&self.slots).skip(1) {
            picture.copy_from_slice(&tiles.usual.get(name).copied().unwrap_or_else(question_mark));
        }
        pictures
    }

    /// The pictures of the themed slots in `level`.
    pub fn theme(&self, tiles: &Tiles, level: &LevelDef) -> Vec<u8> {
        let theme = level.tiles.as_ref().and_then(|name| tiles.sets.get(name));
        let picture = |name: &String| {
            *theme
                .and_then(|theme| theme.get(name))
                .unwrap_or(&tiles.usual[name])
        };
        self.slots[1..self.themed_end]
            .iter()
            .flat_map(picture)
            .collect()
    }
}

/// The value for `tables::LAST_SPECK`. Each of `sets` has pictures from tile 1 on.
pub fn last_speck<'a>(sets: impl Iterator<Item = &'a [u8]>) -> u8 {
    let is_speck = |picture: &[u8]| {
        let mut lines = (0..).zip(picture.chunks(2));
        lines.all(|(line, bytes)| bytes == [0, 0] || MIDDLE_LINES.contains(&line))
    };
    let first_other = sets.filter_map(|set| set.chunks(TILE_SIZE).position(|tile| !is_speck(tile)));
    match first_other.min() {
        Some(0) => 0,
        Some(1 | 2) => 1,
        _ => 3,
    }
}

/// Each byte of a tile has seven pixels, the leftmost in bit 0.
fn question_mark() -> Tile {
    std::array::from_fn(|at| (QUESTION_MARK[at / 2] >> (at % 2 * 7)) as u8 & 0x7F)
}
