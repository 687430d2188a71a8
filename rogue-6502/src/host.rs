//! The game on the host, with its screen and disk in memory.

use std::boxed::Box;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::string::String;
use std::vec::Vec;

use crate::Game;
use crate::geometry::Cell;
use crate::machine::{
    Block, DIM, DiskError, Drive, HiresPage, Machine, SKIPPED, Screen, TILE_COUNT, TILE_SIZE,
    TextPage, Tile, Tiles, hires_line_offset, text_row_offset,
};
use crate::store::packing;
use crate::text::COLUMNS;
use crate::ui::{FIRST_VISIBLE_ROW, ROWS, VIEW_COLUMNS, VIEW_ROWS};

/// Everything a player can see.
#[derive(Clone)]
pub struct Display {
    pub screen: Screen,
    pub text: TextPage,
    pub hires: HiresPage,
    /// The tile last drawn in each cell of the view, with [`DIM`].
    pub view: [[u8; VIEW_COLUMNS as usize]; VIEW_ROWS as usize],
    /// The badge on each of those, or 0.
    pub badges: [[u8; VIEW_COLUMNS as usize]; VIEW_ROWS as usize],
}

impl Display {
    /// A row of the text page, without trailing spaces.
    pub fn row(&self, row: u8) -> String {
        let bytes = &self.text[text_row_offset(row)..][..usize::from(COLUMNS)];
        // Inverse letters have the codes of control characters.
        let character = |&byte: &u8| char::from((byte & 0x3F ^ 0x20) + 0x20);
        let text: String = bytes.iter().map(character).collect();
        text.trim_end().into()
    }

    /// The rows of text that show.
    pub fn visible_text(&self) -> String {
        let first = if self.screen == Screen::Text {
            0
        } else {
            FIRST_VISIBLE_ROW
        };
        (first..ROWS)
            .map(|row| self.row(row))
            .collect::<Vec<_>>()
            .join("\n")
    }
}

/// Chooses a key from what is on the screen, or `None` to stop the game.
pub type Player = Box<dyn FnMut(&Display) -> Option<u8>>;

/// Is shown the screen, and the tiles that it is drawn with, whenever the game looks for a key.
/// The flag says whether the game waits for one.
pub type Onlooker = Box<dyn FnMut(&Display, &Tiles, bool)>;

/// Why a game on the host stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    OutOfKeys,
    Quit,
}

/// The game on the host. Its drive is the blocks of a disk.
pub type HostGame = Game<HostMachine, Vec<Block>>;

pub struct HostMachine {
    pub display: Display,
    pub tiles: Tiles,
    /// Typed before `player` is asked.
    pub keys: VecDeque<u8>,
    pub player: Option<Player>,
    pub onlooker: Option<Onlooker>,
    /// Tiles are noted in `Display::view` and not painted, which is much quicker.
    pub skips_painting: bool,
    /// Every key that the game has read.
    pub typed: Vec<u8>,
    /// Every period and length that the speaker has played.
    pub notes: Vec<(u8, u8)>,
    /// As `place_view` was last given.
    pub corner: Cell,
    pub mirrored: bool,
}

impl Default for HostMachine {
    fn default() -> Self {
        Self {
            display: Display {
                screen: Screen::Text,
                text: [b' ' | 0x80; 0x400],
                hires: [0; 0x2000],
                view: [[DIM; _]; _],
                badges: [[0; _]; _],
            },
            tiles: [0; TILE_SIZE * TILE_COUNT],
            keys: VecDeque::new(),
            player: None,
            onlooker: None,
            skips_painting: false,
            typed: Vec::new(),
            notes: Vec::new(),
            corner: Cell::default(),
            mirrored: false,
        }
    }
}

impl HostMachine {
    fn show_onlooker(&mut self, waits: bool) {
        if let Some(onlooker) = &mut self.onlooker {
            onlooker(&self.display, &self.tiles, waits);
        }
    }

    /// The column and the row of the screen that show `cell`.
    fn place_of(&self, cell: Cell) -> Option<(u8, u8)> {
        let across = cell.x.wrapping_sub(self.corner.x);
        let row = cell.y.wrapping_sub(self.corner.y);
        let back = (VIEW_COLUMNS - 1).checked_sub(across)?;
        (row < VIEW_ROWS).then_some((if self.mirrored { back } else { across }, row))
    }

    fn paint(&mut self, column: u8, row: u8, tile: u8) {
        let picture = &self.tiles[usize::from(tile & !DIM) * TILE_SIZE..][..TILE_SIZE];
        for (line, bytes) in (row * 16..).zip(picture.chunks(2)) {
            let hidden = tile & DIM != 0 && line % 2 == 1;
            let at = hires_line_offset(line) + usize::from(column) * 2;
            self.display.hires[at..at + 2].copy_from_slice(if hidden { &[0, 0] } else { bytes });
        }
    }
}

/// Runs part of a game until it returns, quits, or wants a key that nobody will type.
///
/// The game waits for keys deep in its calls, so the way out is to unwind. Panics pass through.
pub fn until_stopped<T>(part: impl FnOnce() -> T) -> Result<T, Stop> {
    catch_unwind(AssertUnwindSafe(part)).map_err(|payload| match payload.downcast::<Stop>() {
        Ok(stop) => *stop,
        Err(panic) => resume_unwind(panic),
    })
}

impl Drive for Vec<Block> {
    fn read_block(&mut self, number: u16, block: &mut Block) -> Result<(), DiskError> {
        *block = *self.get(usize::from(number)).ok_or(DiskError::IO)?;
        Ok(())
    }

    fn unpack(block: &Block, at: usize, target: &mut [u8], done: usize) -> Option<usize> {
        packing::unpack(block, at, target, done)
    }

    fn write_block(&mut self, number: u16, block: &Block) -> Result<(), DiskError> {
        *self.get_mut(usize::from(number)).ok_or(DiskError::IO)? = *block;
        Ok(())
    }
}

impl Machine for HostMachine {
    fn read_key(&mut self) -> u8 {
        self.show_onlooker(true);
        let key = self
            .keys
            .pop_front()
            .or_else(|| self.player.as_mut()?(&self.display));
        let key = key.unwrap_or_else(|| resume_unwind(Box::new(Stop::OutOfKeys)));
        self.typed.push(key);
        key
    }

    fn interrupted(&mut self) -> bool {
        self.show_onlooker(false);
        false
    }

    fn key_waiting(&mut self) -> bool {
        false
    }

    fn entropy(&self) -> u16 {
        self.typed.len() as u16
    }

    fn text_page(&mut self) -> &mut TextPage {
        &mut self.display.text
    }

    fn hires_page(&mut self) -> &mut HiresPage {
        &mut self.display.hires
    }

    fn pages(&mut self) -> (&mut TextPage, &mut HiresPage) {
        (&mut self.display.text, &mut self.display.hires)
    }

    fn set_tile(&mut self, number: u8, picture: &Tile) {
        self.tiles.as_chunks_mut().0[usize::from(number)] = *picture;
    }

    fn show(&mut self, screen: Screen) {
        self.display.screen = screen;
    }

    fn place_view(&mut self, corner: Cell, mirrored: bool) {
        (self.corner, self.mirrored) = (corner, mirrored);
    }

    fn draw_tile(&mut self, cell: Cell, tile: u8) {
        if let Some((column, row)) = self.place_of(cell) {
            self.display.view[usize::from(row)][usize::from(column)] = tile;
            self.display.badges[usize::from(row)][usize::from(column)] = 0;
            if !self.skips_painting {
                self.paint(column, row, tile);
            }
        }
    }

    fn draw_row(&mut self, y: u8, tiles: &[u8; VIEW_COLUMNS as usize], count: u8) -> Option<u8> {
        for index in (0..count).rev() {
            let x = self.corner.x.wrapping_add(index);
            match tiles[usize::from(index)] {
                SKIPPED => return Some(index),
                tile => self.draw_tile(Cell { x, y }, tile),
            }
        }
        None
    }

    fn forget_tiles(&mut self, _last_speck: u8) {}

    fn draw_badge(&mut self, cell: Cell, tile: u8) {
        let Some((column, row)) = self.place_of(cell) else {
            return;
        };
        let picture = &self.tiles[usize::from(tile) * TILE_SIZE..][..TILE_SIZE / 2];
        for (line, bytes) in (row * 16..).zip(picture.chunks(2)) {
            self.display.hires[hires_line_offset(line) + usize::from(column) * 2 + 1] = bytes[1];
        }
        self.display.badges[usize::from(row)][usize::from(column)] = tile;
    }

    fn tone(&mut self, period: u8, length: u8) {
        self.notes.push((period, length));
    }

    fn quit(&mut self) -> ! {
        resume_unwind(Box::new(Stop::Quit))
    }
}
