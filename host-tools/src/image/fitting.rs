//! Makes the program and its data fit a disk, at the least cost to the player.

use anyhow::Result;
use apple2_disk::Placement;
use rogue_6502::machine::BLOCK_SIZE;
use rogue_6502::store::data::Resource;

use super::Engine;
use super::data::{self, Data, Savings};
use super::program::DenseEngine;
use super::runs::{Effort, Parser};
use crate::dungeon::Dungeon;

/// What the usual volume directory has more than a short one.
pub const SPARE_DIRECTORY_BLOCKS: usize = 3;

/// The overlays in the order in which they are made dense: those of the stairs last.
const DENSE_OVERLAYS: [&[Resource]; 2] = {
    use Resource::*;
    [
        &[
            RecordsOverlay,
            MenuOverlay,
            PagesOverlay,
            MapOverlay,
            PuzzleOverlay,
        ],
        &[StatesOverlay, GenerateOverlay, LibraryOverlay, EnterOverlay],
    ]
};

/// What is dense besides the program.
#[derive(Clone, Copy)]
struct Step {
    /// How many of [`DENSE_OVERLAYS`].
    groups: usize,
    has_kernel: bool,
}

/// The stairs are slowed last.
const STEPS: [Step; 4] = {
    const fn step(groups: usize, has_kernel: bool) -> Step {
        Step { groups, has_kernel }
    }
    [step(0, false), step(1, false), step(1, true), step(2, true)]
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
    pub kernel: Vec<u8>,
    pub program: Vec<u8>,
    pub left_out: Vec<&'static str>,
}

impl Fitted {
    pub fn blocks(&self) -> usize {
        let data = self.data.blocks.len() * BLOCK_SIZE;
        let sizes = [data, self.kernel.len(), self.program.len()];
        sizes.map(Placement::blocks_for).iter().sum()
    }

    fn fits(&self, room: usize) -> bool {
        self.blocks() <= room && self.data.is_addressable()
    }
}

/// The result takes more than `room` blocks if nothing helps. That is the room beside a short directory.
pub fn fit(
    dungeon: &Dungeon,
    engine: &Engine,
    room: usize,
    prodos: Option<&[u8]>,
) -> Result<Fitted> {
    let (mut savings, mut parser) = (Savings::default(), Parser::new(Effort::QUICK));
    let mut fitted = Fitted {
        data: data::make(dungeon, engine, &savings, &mut parser)?,
        kernel: prodos.unwrap_or(engine.kernel).to_vec(),
        program: engine.program.to_vec(),
        left_out: Vec::new(),
    };
    if !fitted.fits(room.saturating_sub(SPARE_DIRECTORY_BLOCKS)) {
        savings.shares_blocks = true;
        fitted.data = data::make(dungeon, engine, &savings, &mut parser)?;
    }
    if !fitted.fits(room) {
        parser = Parser::new(Effort::THOROUGH);
        fitted.data = data::make(dungeon, engine, &savings, &mut parser)?;
    }
    if fitted.fits(room) {
        return Ok(fitted);
    }

    // A dense kernel does nothing for a ROGUE.DATA that is too long.
    let may_shrink_kernel = prodos.is_none() && fitted.blocks() > room;
    let dense = (!engine.program.is_empty()).then(|| DenseEngine::new(engine));
    let mut remake = |fitted: &mut Fitted, dungeon: &Dungeon, savings: &mut Savings, step: Step| {
        if let Some(dense) = &dense {
            let is_needed = |overlay: &Resource| data::has_overlay(dungeon, savings, *overlay);
            let overlays = DENSE_OVERLAYS[..step.groups].concat();
            let mut overlays = Vec::from_iter(overlays.into_iter().filter(is_needed));
            let has_kernel = step.has_kernel && may_shrink_kernel;
            let mut files = dense.files(&overlays, has_kernel)?;
            if step.groups == DENSE_OVERLAYS.len() {
                savings.fills_first_block = true;
                // This one is small enough that it may fit what is left of the last block.
                overlays.push(Resource::PosterOverlay);
                let with_poster = dense.files(&overlays, has_kernel)?;
                if with_poster.program.len() == files.program.len() {
                    files = with_poster;
                }
            }
            (fitted.program, savings.overlays) = (files.program, files.overlays);
            if let Some(starter) = files.starter {
                fitted.kernel = starter;
            }
        }
        fitted.data = data::make(dungeon, engine, savings, &mut parser)?;
        anyhow::Ok(())
    };
    for step in STEPS {
        if !fitted.fits(room) {
            remake(&mut fitted, dungeon, &mut savings, step)?;
        }
    }
    // The first release's engine was smaller, and a pack that filled its floppy should still build.
    let extras = match prodos {
        Some(_) => &EXTRAS[..],
        None if dungeon.tables.is_format_1() => &EXTRAS[..PICTURES],
        None => &[],
    };
    let mut dungeon = dungeon.clone();
    for (extra, remove) in extras {
        if !fitted.fits(room) && remove(&mut dungeon, &mut savings) {
            remake(&mut fitted, &dungeon, &mut savings, STEPS[STEPS.len() - 1])?;
            fitted.left_out.push(extra);
        }
    }
    Ok(fitted)
}
