//! Makes the program and its data fit a disk, at the least cost to the player.

use anyhow::{Result, ensure};
use apple2_disk::Placement;
use rogue_6502::machine::BLOCK_SIZE;

use super::Engine;
use super::compress::compress;
use super::data::{self, Data, Savings};
use crate::dungeon::Dungeon;

/// As much as `boot-6502/unpacker.s` moves.
const MOST_PACKED_BYTES: usize = 0x4800;

/// What the usual volume directory has more than a short one.
pub const SPARE_DIRECTORY_BLOCKS: usize = 3;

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
    fn packed_program(&self) -> Vec<u8> {
        [self.unpacker, &compress(self.program)].concat()
    }

    /// Whether `file` is this engine's program, packed or not.
    pub fn is_program(&self, file: &[u8]) -> bool {
        file == self.program || file == self.packed_program()
    }
}

/// The result takes more than `room` blocks if nothing helps. That is the room beside a short directory.
pub fn fit(dungeon: &Dungeon, engine: &Engine, room: usize, has_prodos: bool) -> Result<Fitted> {
    let mut savings = Savings::default();
    let mut fitted = Fitted {
        data: data::make(dungeon, engine, savings)?,
        program: engine.program.to_vec(),
        left_out: Vec::new(),
    };
    if !fitted.fits(room.saturating_sub(SPARE_DIRECTORY_BLOCKS)) {
        savings.shares_blocks = true;
        fitted.data = data::make(dungeon, engine, savings)?;
    }
    if fitted.blocks() > room {
        fitted.program = engine.packed_program();
        ensure!(
            fitted.program.len() <= MOST_PACKED_BYTES,
            "the engine has outgrown its unpacker"
        );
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
            fitted.data = data::make(&dungeon, engine, savings)?;
            fitted.left_out.push(extra);
        }
    }
    Ok(fitted)
}
