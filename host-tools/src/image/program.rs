//! Makes ROGUE.SYSTEM in the [dense](super::dense) form, as `boot-6502/expander.s` reads it.
//!
//! ```text
//! the expander, its scripts and its tables
//! the program
//! the end of the kernel, if that is dense
//! any dense overlays, in pieces that keep within sealed blocks
//! ```

use anyhow::{Result, ensure};
use rogue_6502::machine::BLOCK_SIZE;
use rogue_6502::store::checksum::{Checksum, SEAL, seal};
use rogue_6502::store::data::{EXPANDER_BLOCKS, EXPANDER_OFFSET, OVERLAY_COUNT, Resource, salt};
use rogue_6502::store::states::FILLER;

use super::Engine;
use super::dense::{Dense, Source};
use super::volume::{MAX_SYSTEM_SIZE, SYSTEM_START};

/// The expander's limits: how far into the file the program may end, the room for its scripts and
/// its own variables, and how many blocks the overlays may touch.
const PROGRAM_END: usize = 0x4800;
const SCRIPTS_SIZE: usize = 67;
const VARIABLES_SIZE: usize = 128;
const OVERLAY_BLOCKS: usize = 40;
/// What lies between the expander's code and its tables.
const HEADER_SIZE: usize = 3 + SCRIPTS_SIZE;

/// Where the starter has a copy of the boot blocks, for the kernel to repeat from.
const BOOT_COPY: u16 = 0x1A00;

/// An overlay's number, and where in the hi-res page it is expanded.
type Placed = (usize, usize);

/// The numbers of the sources that follow the overlays.
const PROGRAM: usize = OVERLAY_COUNT;
const KERNEL: usize = OVERLAY_COUNT + 1;

/// What ROGUE.DATA says about the overlays that it does not have.
pub struct DenseOverlays {
    pub scripts: [u8; OVERLAY_COUNT],
    pub expander_sum: Checksum,
}

impl Default for DenseOverlays {
    fn default() -> Self {
        Self {
            scripts: [0; _],
            expander_sum: Checksum::UNSET,
        }
    }
}

pub struct Files {
    pub program: Vec<u8>,
    /// In place of the kernel.
    pub starter: Option<Vec<u8>>,
    pub overlays: DenseOverlays,
}

pub struct DenseEngine<'a> {
    engine: &'a Engine<'a>,
    dense: Dense,
    /// For each overlay, the others that are expanded first, since it has some of their functions.
    bases: [Vec<Placed>; OVERLAY_COUNT],
}

impl<'a> Engine<'a> {
    /// The last of `bases` must reach or overlap the first.
    fn source(&self, number: usize, bases: &[Placed]) -> Source<'a> {
        let mut page = vec![0; EXPANDER_OFFSET];
        let (mut start, mut end) = (EXPANDER_OFFSET, 0);
        for &(base, at) in bases {
            let code = self.overlays[base];
            page[at..][..code.len()].copy_from_slice(code);
            (start, end) = (start.min(at), end.max(at + code.len()));
        }
        Source::new(self.overlays[number], &page[start.min(end)..end], start)
    }

    /// RECORDS goes as high as it can, so that the others have passed little of it by the time that
    /// they repeat it. One of MENU and PAGES can also repeat what lies further on in the other.
    fn bases(&self) -> [Vec<Placed>; OVERLAY_COUNT] {
        use Resource::{MenuOverlay, PagesOverlay, RecordsOverlay, StatesOverlay};
        let [records, states, menu, pages] =
            [RecordsOverlay, StatesOverlay, MenuOverlay, PagesOverlay].map(|name| name as usize);
        let mut bases: [Vec<Placed>; OVERLAY_COUNT] = Default::default();
        let Some(room) = EXPANDER_OFFSET.checked_sub(self.overlays[records].len()) else {
            return bases;
        };
        let records = (records, room / 256 * 256);
        for number in [states, menu, pages] {
            bases[number].push(records);
        }
        let is_usable =
            |base: usize| (records.1..=EXPANDER_OFFSET).contains(&self.overlays[base].len());
        let gain = |&(number, base): &(usize, usize)| {
            let repeats = |bases: &[Placed]| self.source(number, bases).long_repeats();
            repeats(&[records, (base, 0)]).saturating_sub(repeats(&[records]))
        };
        let pairs = [(pages, menu), (menu, pages)].into_iter();
        if let Some((number, base)) = pairs.filter(|pair| is_usable(pair.1)).max_by_key(gain) {
            bases[number].push((base, 0));
        }
        bases
    }

    /// Whether `file` is this engine's program, compressed or not.
    pub fn is_program(&self, file: &[u8]) -> bool {
        file == self.program || {
            let header_end = self.expander.len() + HEADER_SIZE;
            let is_dense = file.starts_with(self.expander) && file.len() > header_end;
            is_dense
                && file[header_end..].starts_with(&DenseEngine::new(self).start()[header_end..])
        }
    }
}

impl<'a> DenseEngine<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        let bases = engine.bases();
        let overlays =
            (bases.iter().enumerate()).map(|(number, bases)| engine.source(number, bases));
        let boot_start = BOOT_COPY.wrapping_sub(SYSTEM_START as u16).into();
        let sources = overlays.chain([
            Source::new(engine.program, &[], 0),
            Source::new(engine.kernel, engine.boot, boot_start),
        ]);
        let used = engine.expander.len() + HEADER_SIZE + VARIABLES_SIZE;
        let dense = Dense::new(
            &Vec::from_iter(sources),
            EXPANDER_BLOCKS * BLOCK_SIZE - used,
        );
        Self {
            engine,
            dense,
            bases,
        }
    }

    /// The file up to the program's end, with no scripts.
    fn start(&self) -> Vec<u8> {
        let header = self.engine.expander.len();
        let mut file = self.engine.expander.to_vec();
        file.resize(header + HEADER_SIZE, 0);
        file.extend(
            self.dense
                .tables(SYSTEM_START + EXPANDER_OFFSET + file.len()),
        );
        let program = (file.len() as u16).to_le_bytes();
        file[header..][..2].copy_from_slice(&program);
        file.extend(self.dense.pieces(PROGRAM, usize::MAX, 0).concat());
        file
    }

    /// `overlays` must have the bases of each. One that would reach the expander is left out.
    pub fn files(&self, overlays: &[Resource], has_kernel: bool) -> Result<Files> {
        let mut file = self.start();
        let program_end = file.len();
        let starter = has_kernel.then(|| self.add_kernel(&mut file));
        let fits = |&number: &usize| self.engine.overlays[number].len() <= EXPANDER_OFFSET;
        let numbers = overlays.iter().map(|&overlay| overlay as usize);
        let numbers = Vec::from_iter(numbers.filter(fits));
        let first_block = file.len() / BLOCK_SIZE;
        let overlays = match numbers[..] {
            [] => DenseOverlays::default(),
            _ => self.add_overlays(&numbers, &mut file),
        };
        ensure!(
            program_end <= PROGRAM_END
                && file.len() <= MAX_SYSTEM_SIZE.min((first_block + OVERLAY_BLOCKS) * BLOCK_SIZE),
            "the engine has outgrown its expander"
        );
        Ok(Files {
            program: file,
            starter,
            overlays,
        })
    }

    /// Returns the starter, with as much of the kernel as one block takes.
    fn add_kernel(&self, file: &mut Vec<u8>) -> Vec<u8> {
        let address = ((SYSTEM_START + file.len()) as u16).to_le_bytes();
        let starter = [self.engine.starter, &address].concat();
        let pieces = (self.dense).pieces(KERNEL, BLOCK_SIZE - starter.len(), usize::MAX);
        file.extend(pieces[1..].concat());
        [&starter[..], &pieces[0]].concat()
    }

    fn add_overlays(&self, numbers: &[usize], file: &mut Vec<u8>) -> DenseOverlays {
        let align =
            |file: &mut Vec<u8>| file.resize(file.len().next_multiple_of(BLOCK_SIZE), FILLER);
        let (mut streams, mut first_block) = ([[0; 3]; OVERLAY_COUNT], None);
        for &number in numbers {
            if file.len() % BLOCK_SIZE + Dense::TOKEN_SIZE > SEAL {
                align(file);
            }
            let (block, offset) = (file.len() / BLOCK_SIZE, file.len() % BLOCK_SIZE);
            let request = (1 + block - *first_block.get_or_insert(block)) as u8;
            let address = SYSTEM_START + EXPANDER_OFFSET + EXPANDER_BLOCKS * BLOCK_SIZE + offset;
            let [low, high] = (address as u16).to_le_bytes();
            streams[number] = [request, low, high];
            for (index, piece) in self
                .dense
                .pieces(number, SEAL - offset, SEAL)
                .iter()
                .enumerate()
            {
                if index != 0 {
                    align(file);
                }
                file.extend(piece);
            }
        }
        align(file);
        let (mut overlays, mut scripts) = (DenseOverlays::default(), vec![0]);
        for &number in numbers {
            overlays.scripts[number] = scripts.len() as u8;
            for &(number, start) in self.bases[number].iter().chain(&[(number, 0)]) {
                scripts.extend(streams[number]);
                scripts.push(((SYSTEM_START + start) >> 8) as u8);
            }
            scripts.push(0);
        }
        let first_block = first_block.expect("there is an overlay");
        let header = &mut file[self.engine.expander.len()..][..HEADER_SIZE];
        header[2] = (first_block + OVERLAY_BLOCKS - 1) as u8;
        header[3..][..scripts.len()].copy_from_slice(&scripts);
        // No script starts at the first byte, which is changed if the sum would mean that there is none.
        let unused = self.engine.expander.len() + 3;
        while {
            let expander = file.as_chunks().0.iter().take(EXPANDER_BLOCKS);
            overlays.expander_sum = expander.fold(Checksum::START, Checksum::and);
            overlays.expander_sum == Checksum::UNSET
        } {
            file[unused] += 1;
        }
        for (request, block) in (1..).zip(&mut file.as_chunks_mut().0[first_block..]) {
            seal(block, salt(overlays.expander_sum.0, request));
        }
        overlays
    }
}
