//! Makes the program and its data fit a disk, at the least cost to the player.

use anyhow::{Result, ensure};
use apple2_disk::Placement;
use rogue_6502::machine::BLOCK_SIZE;
use rogue_6502::store::checksum::Checksum;
use rogue_6502::store::data::{EXPANDER_BLOCKS, Resource};

use super::Engine;
use super::data::{self, Data, Savings};
use super::dense::{self, Stream};
use crate::dungeon::Dungeon;

/// As much as `boot-6502/expander.s` moves.
const MOST_PACKED_BYTES: usize = 0x4800;

/// What the usual volume directory has more than a short one.
pub const SPARE_DIRECTORY_BLOCKS: usize = 3;

/// The overlays in the order in which they are made dense: those of the stairs last.
const DENSE_OVERLAYS: [&[Resource]; 2] = {
    use Resource::*;
    [
        &[
            MenuOverlay,
            RecordsOverlay,
            PagesOverlay,
            MapOverlay,
            PuzzleOverlay,
        ],
        &[StatesOverlay, GenerateOverlay, LibraryOverlay, EnterOverlay],
    ]
};

/// Gives something up, and says whether it was there.
type Removal = fn(&mut Dungeon, &mut Savings) -> bool;

/// What a game can be played without, in the order in which it is given up.
const EXTRAS: [(&str, Removal); 4] = [
    ("the victory picture", |dungeon, _| {
        dungeon.victory.take().is_some()
    }),
    ("the title picture", |dungeon, _| {
        dungeon.title.take().is_some()
    }),
    (
        "the lines that describe monsters and items",
        |dungeon, _| {
            std::mem::take(&mut dungeon.abouts)
                .iter()
                .any(|about| !about.is_empty())
        },
    ),
    ("the puzzles, which count as solved", |dungeon, savings| {
        savings.omits_puzzles = !dungeon.levels.is_empty() && !dungeon.puzzles.is_empty();
        savings.omits_puzzles
    }),
];

/// How many of [`EXTRAS`] are pictures.
const PICTURES: usize = 2;

pub struct Fitted {
    pub data: Data,
    pub program: Vec<u8>,
    pub left_out: Vec<&'static str>,
}

impl Fitted {
    pub fn blocks(&self) -> usize {
        Placement::blocks_for(self.data.blocks.len() * BLOCK_SIZE)
            + Placement::blocks_for(self.program.len())
    }

    fn fits(&self, room: usize) -> bool {
        self.blocks() <= room && self.data.is_addressable()
    }
}

impl Engine<'_> {
    /// The program, and the code of each overlay, in the [dense](super::dense) form.
    fn dense(&self) -> (Vec<u8>, Vec<Stream>) {
        let codes = [&[self.program], &self.overlays[..]].concat();
        let (expander, mut streams) =
            dense::compress(self.expander, EXPANDER_BLOCKS * BLOCK_SIZE, &codes);
        ([expander, streams.remove(0).bytes].concat(), streams)
    }

    /// Whether `file` is this engine's program, compressed or not.
    pub fn is_program(&self, file: &[u8]) -> bool {
        file == self.program || file == self.dense().0
    }
}

/// The result takes more than `room` blocks if nothing helps. That is the room beside a short directory.
pub fn fit(dungeon: &Dungeon, engine: &Engine, room: usize, has_prodos: bool) -> Result<Fitted> {
    let mut savings = Savings::default();
    let mut fitted = Fitted {
        data: data::make(dungeon, engine, &savings)?,
        program: engine.program.to_vec(),
        left_out: Vec::new(),
    };
    if !fitted.fits(room.saturating_sub(SPARE_DIRECTORY_BLOCKS)) {
        savings.shares_blocks = true;
        fitted.data = data::make(dungeon, engine, &savings)?;
    }
    if !fitted.fits(room) && !engine.program.is_empty() {
        let overlays;
        (fitted.program, overlays) = engine.dense();
        ensure!(
            fitted.program.len() <= MOST_PACKED_BYTES,
            "the engine has outgrown its expander"
        );
        let expander = fitted.program.as_chunks().0.iter().take(EXPANDER_BLOCKS);
        let sum = expander.fold(Checksum::START, Checksum::and);
        for group in DENSE_OVERLAYS {
            if !fitted.fits(room) && sum != Checksum::UNSET {
                savings.expander_sum = Some(sum);
                for &overlay in group {
                    savings.dense_overlays[overlay as usize] =
                        Some(overlays[overlay as usize].clone());
                }
                fitted.data = data::make(dungeon, engine, &savings)?;
            }
        }
    }
    // The first release's engine was smaller, and a pack that filled its floppy should still build.
    let extras = match has_prodos {
        true => &EXTRAS[..],
        false if dungeon.tables.is_format_1() => &EXTRAS[..PICTURES],
        false => &[],
    };
    let mut dungeon = dungeon.clone();
    for (extra, remove) in extras {
        if !fitted.fits(room) && remove(&mut dungeon, &mut savings) {
            fitted.data = data::make(&dungeon, engine, &savings)?;
            fitted.left_out.push(extra);
        }
    }
    Ok(fitted)
}
