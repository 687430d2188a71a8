//! Formatting a volume, and adding, replacing and deleting its files.

use std::{borrow::BorrowMut, collections::BTreeMap};

use super::{
    Bitmap, ROOT_BLOCK, ROOT_BLOCKS, Volume,
    change::{Change, Shape},
    check::MAX_DEPTH,
    entry::{self, Record, Slot, storage},
};
use crate::{BLOCK_SIZE, Block, Error, Image, Result};

const BINARY_TYPE: u8 = 0x06;
const DIRECTORY_TYPE: u8 = 0x0F;
const SYSTEM_TYPE: u8 = 0xFF;
/// ProDOS 8 refuses a subdirectory whose header lacks this byte.
const SUBDIRECTORY_MARK: u8 = 0x75;

/// Which blocks a new file gets. Its index blocks come first, then its data.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    /// The lowest free blocks.
    #[default]
    FirstFree,
    /// The free blocks from this one on, then those before it.
    From(u16),
    /// These blocks, in this order. [`Placement::blocks_for`] says how many.
    Exactly(Vec<u16>),
}

impl Placement {
    /// How many blocks a file of `len` bytes takes, with its index blocks.
    pub fn blocks_for(len: usize) -> usize {
        Shape::of(len).blocks()
    }
}

/// What a new file is, and where it goes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileOptions {
    pub file_type: u8,
    pub aux_type: u16,
    pub placement: Placement,
}

impl FileOptions {
    /// A BIN file that loads at `address`.
    pub fn binary(address: u16) -> Self {
        Self {
            file_type: BINARY_TYPE,
            aux_type: address,
            placement: Placement::FirstFree,
        }
    }

    /// A SYS file, which loads and starts at $2000.
    pub fn system() -> Self {
        Self {
            file_type: SYSTEM_TYPE,
            ..Self::binary(0x2000)
        }
    }

    pub fn placed(self, placement: Placement) -> Self {
        Self { placement, ..self }
    }
}

impl<I: BorrowMut<Image>> Volume<I> {
    /// Makes an empty volume that fills `image`, with up to 1,024 bytes of `boot` code.
    pub fn format(image: I, name: &str, boot: &[u8]) -> Result<Self> {
        Self::format_with_root(image, name, boot, ROOT_BLOCKS)
    }

    /// As [`Self::format`], with a volume directory of one block, like that of ProDOS's `/RAM`.
    /// It holds 12 files, and leaves three more blocks free.
    pub fn format_with_short_directory(image: I, name: &str, boot: &[u8]) -> Result<Self> {
        Self::format_with_root(image, name, boot, 1)
    }

    fn format_with_root(mut image: I, name: &str, boot: &[u8], root_blocks: u16) -> Result<Self> {
        let total = image.borrow().block_count();
        let mut bitmap = Bitmap::new(ROOT_BLOCK + root_blocks, total);
        let mut blocks = vec![[0; BLOCK_SIZE]; usize::from(bitmap.home.start)];
        if total < bitmap.home.end {
            let message = format!("{total} blocks are too few for a ProDOS volume");
            return Err(Error::Unsupported(message));
        }
        if boot.len() > usize::from(ROOT_BLOCK) * BLOCK_SIZE {
            let message = format!("{} bytes of boot code do not fit two blocks", boot.len());
            return Err(Error::Unsupported(message));
        }
        blocks.as_flattened_mut()[..boot.len()].copy_from_slice(boot);

        let mut header = entry::new_header(storage::VOLUME_HEADER, name)?;
        entry::BITMAP_BLOCK.set(&mut header, bitmap.home.start);
        entry::TOTAL_BLOCKS.set(&mut header, total);
        entry::records_mut(&mut blocks[usize::from(ROOT_BLOCK)])[0] = header;
        for block in usize::from(ROOT_BLOCK) + 1..blocks.len() {
            entry::NEXT.set(&mut blocks[block - 1], block);
            entry::PREVIOUS.set(&mut blocks[block], block - 1);
        }
        for block in bitmap.home.end..total {
            bitmap.set_free(block, true);
        }
        for (block, contents) in (0..).zip(&blocks).chain(bitmap.blocks()) {
            image.borrow_mut().write_block(block, contents)?;
        }
        Self::open(image)
    }

    /// Adds a file, never sparse, in the first free entry of its directory. So the files of a new
    /// directory are listed in the order in which they were added.
    pub fn add_file(&mut self, path: &str, contents: &[u8], options: &FileOptions) -> Result<()> {
        self.add(path, |change, record, _| {
            entry::FILE_TYPE.set(record, options.file_type);
            entry::AUX_TYPE.set(record, options.aux_type);
            change.store(record, contents, &options.placement)
        })
    }

    /// Adds an empty subdirectory to a directory that exists.
    pub fn create_directory(&mut self, path: &str) -> Result<()> {
        self.add(path, |change, record, slot| {
            let key = change.allocate(1, &Placement::FirstFree)?[0];
            let mut header = entry::new_header(storage::DIRECTORY_HEADER, &entry::name_of(record))?;
            entry::SUBDIRECTORY_MARK.set(&mut header, SUBDIRECTORY_MARK);
            entry::PARENT_BLOCK.set(&mut header, slot.block);
            entry::PARENT_ENTRY.set(&mut header, slot.index + 1);
            entry::PARENT_ENTRY_LENGTH.set(&mut header, record.len());
            entry::records_mut(change.zeroed_block(key))[0] = header;

            entry::set_storage(record, storage::DIRECTORY);
            entry::FILE_TYPE.set(record, DIRECTORY_TYPE);
            entry::KEY_BLOCK.set(record, key);
            set_directory_size(record, 1);
            Ok(())
        })
    }

    /// Gives a file new contents. It keeps its entry, and its blocks if it needs as many as before.
    pub fn replace_file(&mut self, path: &str, contents: &[u8]) -> Result<()> {
        let entry = self.entry(path)?;
        let old: Vec<_> = self.blocks_of(&entry)?.all().collect();
        let mut change = Change::begin(self, path)?;
        change.release(&old);
        let placement = if old.len() == Placement::blocks_for(contents.len()) {
            Placement::Exactly(old)
        } else {
            Placement::From(entry.key_block)
        };
        let mut record = *change.record(entry.slot)?;
        change.store(&mut record, contents, &placement)?;
        *change.record(entry.slot)? = record;
        self.apply(change.finish())
    }

    /// Deletes a file or an empty subdirectory.
    pub fn delete(&mut self, path: &str) -> Result<()> {
        let (directory, entry) = self.locate(path)?;
        if entry.is_directory() && !self.list(path)?.is_empty() {
            return Err(Error::DirectoryNotEmpty(path.into()));
        }
        let mut change = Change::begin(self, path)?;
        change.release(&self.owned_blocks(&entry)?);
        change.record(entry.slot)?[0] = 0;
        change.set_file_count(directory.blocks[0], directory.entries.len() - 1)?;
        self.apply(change.finish())
    }

    /// Makes an entry, which `describe` completes. A full subdirectory grows by a block.
    fn add(
        &mut self,
        path: &str,
        describe: impl FnOnce(&mut Change, &mut Record, Slot) -> Result<()>,
    ) -> Result<()> {
        let mut names = self.names(path);
        if names.len() > MAX_DEPTH {
            return Err(Error::Unsupported(format!("{path} is nested too deeply")));
        }
        let name = names.pop().unwrap_or(path);
        let mut record = entry::new_record(storage::SEEDLING, name)?;
        let (directory, own_entry) = self.descend(&names)?;
        if directory.find(name).is_some() {
            return Err(Error::AlreadyExists(path.into()));
        }
        let mut change = Change::begin(self, path)?;
        let slot = match (directory.first_free, own_entry) {
            (Some(slot), _) => slot,
            (None, Some(own_entry)) => grow(&mut change, &directory.blocks, own_entry.slot)?,
            (None, None) => return Err(Error::DirectoryFull(path.into())),
        };
        entry::HEADER_BLOCK.set(&mut record, directory.blocks[0]);
        describe(&mut change, &mut record, slot)?;
        *change.record(slot)? = record;
        change.set_file_count(directory.blocks[0], directory.entries.len() + 1)?;
        self.apply(change.finish())
    }

    fn apply(&mut self, blocks: BTreeMap<u16, Block>) -> Result<()> {
        let write = |image: &mut Image| {
            let mut blocks = blocks.iter();
            blocks.try_for_each(|(&block, contents)| image.write_block(block, contents))
        };
        let image = self.image.borrow_mut();
        // A bad sector could stop the writing halfway, so try it on a copy first.
        if blocks.keys().any(|&block| image.read_block(block).is_err()) {
            write(&mut image.clone())?;
        }
        write(image)
    }
}

/// Links a new block to the subdirectory described at `own_slot`, and returns its first slot.
fn grow(change: &mut Change, blocks: &[u16], own_slot: Slot) -> Result<Slot> {
    let last = blocks[blocks.len() - 1];
    let block = change.allocate(1, &Placement::FirstFree)?[0];
    entry::PREVIOUS.set(change.zeroed_block(block), last);
    entry::NEXT.set(change.block(last)?, block);
    set_directory_size(change.record(own_slot)?, blocks.len() + 1);
    Ok(Slot { block, index: 0 })
}

fn set_directory_size(record: &mut Record, blocks: usize) {
    entry::BLOCKS_USED.set(record, blocks);
    entry::LENGTH.set(record, blocks * BLOCK_SIZE);
}
