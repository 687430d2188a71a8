//! Finding the game's files in a ProDOS folder, once.
//!
//! The title needs only ROGUE.DATA. So that it shows early, what lies far from that waits
//! for the first key.

use super::checksum::{Checksum, reseal};
use super::data::{self, Copies, Directory, Resource};
use super::load::{ConfSpace, conf_record};
use super::{
    CONF_NAME, DATA_NAME, JOURNAL_BLOCKS, JOURNAL_NAME, MAX_LEVELS, PROGRAM_NAME, STATES_NAME,
    Store, pointer,
};
use crate::conf;
use crate::machine::{BLOCK_SIZE, Drive};

const ROOT_BLOCK: u16 = 2;
/// Blocks before this hold the boot code and the volume directory, and are never a file's.
const FIRST_FILE_BLOCK: u16 = 6;
/// A directory longer than this must loop.
const MAX_DIRECTORY_BLOCKS: u8 = 255;
const NEXT_BLOCK: usize = 2;
const FIRST_ENTRY: usize = 4;
const ENTRY_SIZE: usize = 39;
const KEY_BLOCK: usize = 0x11;
const LENGTH: usize = 0x15;
const SEEDLING: u8 = 1;
const SAPLING: u8 = 2;
const SUBDIRECTORY: u8 = 0xD;

const NAMES: [&[u8]; 5] = [
    DATA_NAME.as_bytes(),
    CONF_NAME.as_bytes(),
    STATES_NAME.as_bytes(),
    JOURNAL_NAME.as_bytes(),
    PROGRAM_NAME.as_bytes(),
];
const DATA: u8 = 0;
const CONF: u8 = 1;
pub(super) const STATES: u8 = 2;
const JOURNAL: u8 = 3;
pub(super) const PROGRAM: u8 = 4;

/// What is wrong with a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Fault {
    Missing = 1,
    Unreadable,
    Short,
    Sparse,
    Damaged,
    /// LEVELS.CONF has a level that cannot be.
    Impossible,
    /// LEVELS.CONF has the wrong number of levels.
    Mismatched,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileProblem {
    file: u8,
    pub fault: Fault,
}

impl FileProblem {
    pub fn name(self) -> &'static [u8] {
        NAMES[usize::from(self.file.min(PROGRAM))]
    }
}

fn blame(file: u8, result: Result<(), Fault>) -> Result<(), FileProblem> {
    result.map_err(|fault| FileProblem { file, fault })
}

/// A directory entry. Storage type 0 is no file.
#[derive(Clone, Copy)]
pub(super) struct File {
    storage: u8,
    pub key: u16,
    /// In bytes, in three bytes.
    length: [u8; 3],
}

/// In the order of `NAMES`.
pub(super) type Files = [File; NAMES.len()];

impl File {
    pub const NONE: Self = Self {
        storage: 0,
        key: 0,
        length: [0; 3],
    };

    /// How many blocks it has begun, up to 255.
    fn blocks(&self) -> u8 {
        let [low, middle, high] = self.length;
        let pages = u16::from_le_bytes([middle, high]).saturating_add((low != 0).into());
        pages.div_ceil(2).min(255) as u8
    }
}

impl<D: Drive> Store<D> {
    /// Finds the files in `folder`, such as `GAMES/ROGUE/`, and reads the contents of ROGUE.DATA.
    pub fn find_files(&mut self, folder: &[u8]) -> Result<(), FileProblem> {
        blame(DATA, self.list_files(folder))?;
        for (file, found) in (0..PROGRAM).zip(&self.files) {
            if found.storage == 0 {
                return blame(file, Err(Fault::Missing));
            }
        }
        blame(DATA, self.map_data())?;
        if self.contents.expander_sum != Checksum::UNSET {
            let blocks = self.files[usize::from(PROGRAM)].blocks();
            let blocks = blocks.max(data::EXPANDER_BLOCKS as u8);
            blame(PROGRAM, self.fetch_index(PROGRAM, blocks))?;
            self.program.fill_from(&self.buffer);
        }
        Ok(())
    }

    /// Checks the other three files. It leaves the index of STATES in the buffer.
    pub fn check_files(&mut self, space: &mut ConfSpace) -> Result<(), FileProblem> {
        blame(JOURNAL, self.fetch_index(JOURNAL, JOURNAL_BLOCKS as u8))?;
        self.journal.fill_from(&self.buffer);
        blame(CONF, self.check_conf(space))?;
        blame(
            STATES,
            self.fetch_index(STATES, self.layout().block_count()),
        )?;
        self.index_sum = Checksum::of(&self.buffer);
        self.head_block = self.place(self.layout().head());
        Ok(())
    }

    /// Whether that has been done, on a disk that proved to be of this build.
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    fn list_files(&mut self, mut folder: &[u8]) -> Result<(), Fault> {
        let mut directory = ROOT_BLOCK;
        while let Some(end) = folder.iter().position(|&byte| byte == b'/') {
            self.search(directory, &[&folder[..end]])?;
            if self.files[0].storage != SUBDIRECTORY {
                return Err(Fault::Missing);
            }
            (directory, folder) = (self.files[0].key, &folder[end + 1..]);
        }
        self.search(directory, &NAMES)
    }

    fn map_data(&mut self) -> Result<(), Fault> {
        let blocks = self.files[usize::from(DATA)].blocks();
        self.fetch_index(DATA, blocks.clamp(1, data::MAX_BLOCKS as u8))?;
        self.data.fill_from(&self.buffer);
        self.fetch(self.data.get(0))?;
        let contents = &mut self.contents;
        *contents = Directory::of(&self.buffer).contents;
        let sealed = reseal(&mut self.buffer, data::salt(contents.stamp, 0));
        let known = contents.signature == data::SIGNATURE;
        if !sealed || !known || usize::from(contents.level_count) > MAX_LEVELS {
            return Err(Fault::Damaged);
        }
        let index = contents.locator(Resource::Levels).block();
        self.stamped_salt = data::salt(contents.stamp, index);
        self.stamped_block = self.data.get(index);
        self.buffered = !0;
        Ok(())
    }

    fn check_conf(&mut self, space: &mut ConfSpace) -> Result<(), Fault> {
        let count = self.contents.level_count;
        let length = conf::offset(count);
        let copies = Copies {
            first: self.conf_copy(0),
            count: length.div_ceil(BLOCK_SIZE) as u8,
        };
        self.fetch_index(CONF, copies.count)?;
        self.conf.fill_from(&self.buffer);
        let [low, middle, high] = self.files[usize::from(CONF)].length;
        if high == 0 && usize::from(u16::from_le_bytes([low, middle])) < length {
            return Err(Fault::Short);
        }
        self.read_conf([0, count.saturating_sub(1)], false, space)
            .map_err(|_| Fault::Unreadable)?;
        if space[0][0] != count {
            return Err(Fault::Mismatched);
        }
        for number in 0..count {
            if !conf_record(space, number).is_valid(number) {
                return Err(Fault::Impossible);
            }
        }
        self.keep(copies, space);
        Ok(())
    }

    /// Looks in the directory that starts at `block` for each of `names`, to fill `files`.
    fn search(&mut self, mut block: u16, names: &[&[u8]]) -> Result<(), Fault> {
        self.files = [File::NONE; _];
        let mut wanted = names.len() as u8;
        for _ in 0..MAX_DIRECTORY_BLOCKS {
            self.fetch(block)?;
            for entry in self.buffer[FIRST_ENTRY..].as_chunks::<ENTRY_SIZE>().0 {
                let storage = entry[0] >> 4;
                let name = &entry[1..][..usize::from(entry[0] & 0x0F)];
                // A directory's own header has a name too, and a storage type of 14 or 15.
                if !(SEEDLING..=SUBDIRECTORY).contains(&storage) {
                    continue;
                }
                for (file, _) in self
                    .files
                    .iter_mut()
                    .zip(names)
                    .filter(|pair| *pair.1 == name)
                {
                    file.storage = storage;
                    file.key = u16::from_le_bytes([entry[KEY_BLOCK], entry[KEY_BLOCK + 1]]);
                    file.length.copy_from_slice(&entry[LENGTH..LENGTH + 3]);
                    wanted = wanted.saturating_sub(1);
                }
            }
            block = u16::from_le_bytes([self.buffer[NEXT_BLOCK], self.buffer[NEXT_BLOCK + 1]]);
            if block == 0 || wanted == 0 {
                break;
            }
        }
        Ok(())
    }

    /// Leaves in the buffer the index of a file that must have `count` blocks.
    fn fetch_index(&mut self, file: u8, count: u8) -> Result<(), Fault> {
        let file = self.files[usize::from(file.min(PROGRAM))];
        match file.storage {
            0 => return Err(Fault::Missing),
            _ if file.blocks() < count => return Err(Fault::Short),
            SEEDLING if count == 1 => [self.buffer[0], self.buffer[256]] = file.key.to_le_bytes(),
            SEEDLING => return Err(Fault::Sparse),
            SAPLING => self.fetch(file.key)?,
            _ => return Err(Fault::Damaged),
        }
        for index in 0..count {
            match pointer(&self.buffer, index) {
                0 => return Err(Fault::Sparse),
                1..FIRST_FILE_BLOCK => return Err(Fault::Damaged),
                _ => {}
            }
        }
        Ok(())
    }

    fn fetch(&mut self, block: u16) -> Result<(), Fault> {
        self.read_to_buffer(block).map_err(|_| Fault::Unreadable)
    }
}
