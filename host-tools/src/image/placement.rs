//! The order of the game's blocks on its own disk.
//!
//! The game works with its files anywhere, but a floppy is several times quicker when what is used
//! together lies together, in the order in which it is used.

use std::collections::HashSet;
use std::ops::Range;

use apple2_disk::Placement;
use rogue_6502::store::JOURNAL_BLOCKS;
use rogue_6502::store::states::{Layout, part};

use super::data::Data;
use super::rotation::{Rotation, TRACK};

/// The last slots of the journal, which are all that the first save of a level needs.
const USUAL_SLOTS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum File {
    Kernel,
    Program,
    Data,
    Conf,
    States,
    Journal,
}

/// A block of a file, numbered as [`Placement::Exactly`] lists them: the index, if any, first.
pub type FileBlock = (File, usize);

#[derive(Clone)]
struct Order<'a> {
    files: &'a [(File, Vec<u8>)],
    /// The block of the volume at which `blocks` start.
    first: usize,
    /// `None` is left free.
    blocks: Vec<Option<FileBlock>>,
    taken: HashSet<FileBlock>,
    /// How many more blocks can be left free. After that, gaps are filled from the end of `filling`.
    spare: usize,
    filling: Range<usize>,
}

impl Order<'_> {
    fn count(&self, file: File) -> usize {
        let (_, bytes) = self
            .files
            .iter()
            .find(|(other, _)| *other == file)
            .expect("all are given");
        Placement::blocks_for(bytes.len())
    }

    fn put(&mut self, file: File, blocks: Range<usize>) {
        let count = self.count(file);
        for block in blocks.take_while(|&block| block < count) {
            if self.taken.insert((file, block)) {
                self.blocks.push(Some((file, block)));
            }
        }
    }

    fn index(&mut self, file: File) {
        self.put(file, 0..1);
    }

    fn rest(&mut self, file: File) {
        self.put(file, 0..usize::MAX);
    }

    fn data(&mut self, blocks: &Range<usize>) {
        self.put(File::Data, blocks.start + 1..blocks.end + 1);
    }

    fn states(&mut self, block: u8) {
        let index = usize::from(self.count(File::States) > 1);
        let block = usize::from(block) + index;
        self.put(File::States, block..block + 1);
    }

    /// How many blocks are left of the track, or 0 at the start of one.
    fn gap(&self) -> usize {
        (self.first + self.blocks.len()).wrapping_neg() % TRACK
    }

    fn skip(&mut self, count: usize) {
        for _ in 0..count {
            if self.spare > 0 {
                self.spare -= 1;
                self.blocks.push(None);
            } else if let Some(block) = self.filling.next_back() {
                self.data(&(block..block + 1));
            }
        }
    }

    /// Goes on to the next track, if the next `count` blocks would then lie on fewer tracks.
    fn make_way_for(&mut self, count: usize) {
        if self.gap() < count % TRACK || count != 0 && count.is_multiple_of(TRACK) {
            self.skip(self.gap());
        }
    }

    fn levels(&mut self, layout: Layout, numbers: Range<u8>) {
        for number in numbers {
            let mut parts = [0; _];
            layout.parts(number, &mut parts);
            // A save reads the two blocks that a level shares with the one before.
            self.make_way_for(2);
            // What a level shares with the next one is placed with that.
            let last = number + 1 == layout.0;
            let own = if last {
                part::FILE_HEADER
            } else {
                part::LAST_ACTORS
            };
            for &block in &parts[..own.into()] {
                if block != part::NONE && block != 0 {
                    self.states(block);
                }
            }
        }
    }

    /// The lower half of the levels and most of the journal, which end as near a track's end as can be.
    fn lower_levels(self, layout: Layout) -> Self {
        let shifted = |shift| {
            let mut order = self.clone();
            order.skip(shift);
            order.levels(layout, 0..layout.0 / 2);
            order.put(File::Journal, 0..JOURNAL_BLOCKS - USUAL_SLOTS);
            order
        };
        let orders = (0..TRACK).map(shifted);
        orders.min_by_key(Self::gap).expect("a track has blocks")
    }
}

/// The block of a floppy for each of `order`, which starts at block `first`.
pub fn floppy_blocks(order: &[Option<FileBlock>], first: u16, layout: Layout) -> Vec<u16> {
    let first = usize::from(first);
    let place = |file, block| {
        let is_it = |other: &Option<FileBlock>| *other == Some((file, block));
        first + order.iter().position(is_it).expect("every block is placed")
    };
    let states = |block: u8| place(File::States, 1 + usize::from(block));
    let journal = Vec::from_iter((1..=JOURNAL_BLOCKS).map(|slot| place(File::Journal, slot)));
    let commit = journal[JOURNAL_BLOCKS - 1];
    let first_save = |number| {
        let mut parts = [0; _];
        layout.parts(number, &mut parts);
        let own = parts
            .into_iter()
            .filter(|&block| block != part::NONE && block != 0);
        let blocks = own.chain([0, layout.head()]).map(states);
        let slots = &journal[JOURNAL_BLOCKS - 1 - USUAL_SLOTS..];
        slots
            .iter()
            .copied()
            .chain(blocks)
            .chain([commit])
            .collect()
    };
    let runs = Vec::from_iter((0..layout.0).map(first_save).chain([journal.clone()]));
    let rotation = Rotation::quickest_for(&runs, commit / TRACK);
    let places = first..first + order.len();
    places.map(|place| rotation.block(place)).collect()
}

/// What goes in each of the `free` blocks in turn. The files must fit.
pub fn order(
    files: &[(File, Vec<u8>)],
    data: &Data,
    layout: Layout,
    free: Range<u16>,
) -> Vec<Option<FileBlock>> {
    let sizes = files.iter().map(|file| Placement::blocks_for(file.1.len()));
    let mut order = Order {
        files,
        first: free.start.into(),
        blocks: Vec::new(),
        taken: HashSet::new(),
        spare: free.len() - sizes.sum::<usize>(),
        filling: data.seldom.clone(),
    };
    // The entries wait for their place, even if they are among the first blocks of the file.
    let entries = (File::Data, data.entries.start + 1);
    order.taken.insert(entries);
    order.rest(File::Kernel);
    order.rest(File::Program);
    order.make_way_for(1 + data.opening.end.min(TRACK - 1));
    order.index(File::Data);
    order.data(&(0..1));
    order.data(&data.opening);
    order.data(&data.menu);
    order.index(File::Journal);
    order.rest(File::Conf);
    // With 128K this is read only once, and few saves fill the journal, so none of it is to keep
    // the levels apart.
    order.data(&data.stairs);
    order.put(File::Journal, 0..JOURNAL_BLOCKS - USUAL_SLOTS - TRACK);

    // What every save needs lies in the middle of the levels, and is one whole track.
    let mut order = order.lower_levels(layout);
    order.skip(order.gap());
    order.put(File::Journal, 0..JOURNAL_BLOCKS);
    order.blocks.push(Some(entries));
    order.index(File::States);
    order.states(0);
    order.states(layout.head());
    order.rest(File::Journal);

    order.levels(layout, layout.0 / 2..layout.0);
    order.rest(File::States);
    order.rest(File::Data);
    order.blocks
}
