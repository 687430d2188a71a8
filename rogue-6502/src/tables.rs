//! A dungeon's kinds, behaviours, text and sounds, as the host compiles them and the game holds
//! them. The engine knows nothing else about what lives in a dungeon.

use bitflags::bitflags;

use mos_attributes::hot;

use crate::actor::Kind;
use crate::script::{END, Format};
use crate::text::{Message, Name};

bitflags! {
    /// How a kind takes up space and is drawn.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u8 {
        /// Nothing can walk onto it.
        const SOLID = 0x01;
        /// It never changes, and one ID serves all its cells.
        const STATIC = 0x02;
        /// It stops missiles and takes no harm from them.
        const PROOF = 0x04;
        /// It moves, so it is not drawn from memory.
        const MOBILE = 0x08;
        /// It shows the next tile on every other beat.
        const ANIMATED = 0x10;
        /// Its state is added to its tile.
        const STATE_TILES = 0x20;
        /// It has a rule for `Event::Turn`.
        const ACTS = 0x40;
        const OPAQUE = 0x80;
    }

    /// What a kind means to those who meet it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u8 {
        /// Marked on the map.
        const ITEM = 0x01;
        /// Marked on the map and a goal for travel. Its param is the level it leads to.
        const STAIRS = 0x02;
        /// Solid, but a bump opens it, so routes go through it.
        const DOOR = 0x04;
        /// Walkers, running and travel keep off it.
        const HAZARD = 0x08;
        /// It crosses hazards.
        const FLIES = 0x10;
        /// It gets two turns for one.
        const FAST = 0x20;
        /// Using it asks for a direction first.
        const AIMED = 0x40;
        /// The sight of it stops running, resting and travel.
        const MONSTER = 0x80;
    }

    /// What format 2 has added to those.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u8 {
        /// Its first state is sleep, which shows, and doubles harm.
        const SLEEPS = 0x01;
        /// Its health shows while it is in sight.
        const BOSS = 0x02;
        /// It follows the hero on the stairs.
        const FOLLOWS = 0x04;
        /// Each has a pocket and a charge of its own.
        const SINGLE = 0x08;
        /// Terrain that `Op::Spread` takes over.
        const FUEL = 0x10;
        /// Walking into it asks first.
        const SHEER = 0x20;
        /// Using it asks for another item first.
        const PICKS = 0x40;
        /// It has a rule for `Event::Walk`.
        const GUIDES = 0x80;
    }
}

/// A byte for each kind. The columns lie in this order after the heap.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Column {
    Flags,
    Traits,
    Features,
    Tile,
    Health,
    /// The force of its blows, missiles or blast; what it adds as a weapon or armour.
    Power,
    /// For rules to use: experience, say, or the size of a pile.
    Worth,
    /// Its behaviour's offset in the heap. The heap starts with an empty behaviour.
    BehaviourLow,
    BehaviourHigh,
}

/// Up to 256 strings in the heap, each after its length. They lie in groups of [`GROUP_SIZE`], so
/// that finding one takes a short scan. [`NO_MORE`] ends a group early.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum List {
    /// These two are told apart by `text::Name`.
    KindNames,
    OtherNames,
    /// See `text::Message`.
    Messages,
    /// Pairs of period and length for `Machine::tone`. Sound 0 is silence.
    Sounds,
}

pub const GROUP_SIZE: u8 = 16;
/// In place of a length. The heap starts with it, which serves every group that is empty.
pub const NO_MORE: u8 = END;
/// How many kinds can be unknown until used.
pub const GUISE_COUNT: u8 = 48;

/// The tables start with the heap: behaviours, then the lists, then what a level loads. Format 1
/// promises 7,168 bytes, and ending the groups can take 8 more.
pub const HEAP_SIZE: usize = 7168 + 8;
/// An offset in the heap is taken modulo this, which proves its bound, so no check is compiled.
const HEAP_MASK: usize = HEAP_SIZE.next_power_of_two();

/// Any byte can be looked up as a kind.
const COLUMN: usize = 256;
const GROUPS_PER_LIST: u8 = u8::MAX / GROUP_SIZE + 1;
const GROUPS: usize = (List::Sounds as usize + 1) * GROUPS_PER_LIST as usize;
/// The first and the second byte that each text byte from 128 up stands for.
pub const PAIR_FIRSTS: usize = HEAP_SIZE + (Column::BehaviourHigh as usize + 1) * COLUMN;
pub const PAIR_SECONDS: usize = PAIR_FIRSTS + 128;
/// The kinds that are unknown until used, then zeros. Entry `n` brings guise `n` with it.
pub const DISGUISED: usize = PAIR_SECONDS + 128;
/// For each of those, a number. Each run shuffles the guises among the kinds with equal ones.
pub const GUISE_SETS: usize = DISGUISED + GUISE_COUNT as usize;
/// For each guise, the tile that goes with it, or 0.
pub const GUISE_TILES: usize = GUISE_SETS + GUISE_COUNT as usize;
/// Where each group of each [`List`] starts in the heap.
pub const GROUP_LOWS: usize = GUISE_TILES + GUISE_COUNT as usize;
pub const GROUP_HIGHS: usize = GROUP_LOWS + GROUPS;
/// Where the messages that the level has loaded start, little-endian. Each is its length, its
/// number and its bytes, and [`NO_MORE`] follows the last.
pub const LOADED_TEXT: usize = GROUP_HIGHS + GROUPS;
/// The tile that marks the cell being looked at.
pub const CURSOR_TILE: usize = LOADED_TEXT + 2;
/// The badges of a sleeper and of an ally, or 0.
pub const ASLEEP_TILE: usize = CURSOR_TILE + 1;
pub const ALLY_TILE: usize = ASLEEP_TILE + 1;
/// The [`Format`] that the pack was written in.
pub const FORMAT: usize = ALLY_TILE + 1;
/// The kind whose rules bring the hero to screens and spots, or 0 in a dungeon that has none.
pub const GUIDE: usize = FORMAT + 1;
/// The tiles up to this one, which is 0, 1 or 3, are specks in every theme. See `machine::MIDDLE_LINES`.
pub const LAST_SPECK: usize = GUIDE + 1;
pub const TABLES_SIZE: usize = LAST_SPECK + 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tables(pub [u8; TABLES_SIZE]);

impl Column {
    pub fn offset(self, kind: Kind) -> usize {
        HEAP_SIZE + self as usize * COLUMN + usize::from(kind.0)
    }
}

impl List {
    /// The entry of [`GROUP_LOWS`] for the group that holds string `index`.
    pub fn group(self, index: u8) -> usize {
        usize::from(self as u8 * GROUPS_PER_LIST + index / GROUP_SIZE)
    }
}

impl Tables {
    pub const EMPTY: Self = Self([0; TABLES_SIZE]);

    pub fn format(&self) -> Format {
        Format(self.0[FORMAT])
    }

    /// A pack in format 1 gets no prompt, key or message that it did not have when it was written.
    pub fn is_format_1(&self) -> bool {
        self.format() == Format::ONE
    }

    #[inline(always)]
    pub fn get(&self, column: Column, kind: Kind) -> u8 {
        self.0[column.offset(kind)]
    }

    pub fn set(&mut self, column: Column, kind: Kind, byte: u8) {
        self.0[column.offset(kind)] = byte;
    }

    #[inline(always)]
    pub fn flags(&self, kind: Kind) -> Flags {
        Flags::from_bits_retain(self.get(Column::Flags, kind))
    }

    #[inline(always)]
    pub fn traits(&self, kind: Kind) -> Traits {
        Traits::from_bits_retain(self.get(Column::Traits, kind))
    }

    #[inline(always)]
    pub fn features(&self, kind: Kind) -> Features {
        Features::from_bits_retain(self.get(Column::Features, kind))
    }

    /// Whether a rule may make an actor of `kind`, which may have come from a saved param.
    pub fn is_dynamic(&self, kind: Kind) -> bool {
        kind != Kind::HERO && !self.flags(kind).contains(Flags::STATIC)
    }

    pub fn disguised(&self, index: u8) -> Kind {
        Kind(self.0[DISGUISED + usize::from(index)])
    }

    pub fn guise_set(&self, index: u8) -> u8 {
        self.0[GUISE_SETS + usize::from(index)]
    }

    #[inline(always)]
    pub fn behaviour(&self, kind: Kind) -> u16 {
        u16::from_le_bytes([
            self.get(Column::BehaviourLow, kind),
            self.get(Column::BehaviourHigh, kind),
        ])
    }

    pub fn set_behaviour(&mut self, kind: Kind, start: u16) {
        let [low, high] = start.to_le_bytes();
        self.set(Column::BehaviourLow, kind, low);
        self.set(Column::BehaviourHigh, kind, high);
    }

    /// Kinds with no rules share the empty behaviour at offset 0.
    pub fn has_rules(&self, kind: Kind) -> bool {
        self.behaviour(kind) != 0
    }

    /// A byte of the behaviour at `start`.
    #[inline(always)]
    pub fn code(&self, start: u16, offset: u8) -> u8 {
        self.heap_from(start)[usize::from(offset)]
    }

    #[inline(always)]
    fn heap_from(&self, start: u16) -> &[u8] {
        &self.0[usize::from(start) % HEAP_MASK..][..=257]
    }

    /// String `index` of `list`. It is empty if there is none, since a save can hold any number.
    #[hot]
    pub fn string(&self, list: List, index: u8) -> &[u8] {
        let group = list.group(index);
        let mut at = u16::from_le_bytes([self.0[GROUP_LOWS + group], self.0[GROUP_HIGHS + group]]);
        let (mut offset, mut skip) = (0_u8, index % GROUP_SIZE);
        loop {
            let length = self.code(at, offset);
            if length == NO_MORE {
                return &[];
            } else if skip == 0 {
                return &self.heap_from(at.wrapping_add(offset.into()))[1..][..length.into()];
            }
            skip -= 1;
            let next = offset.wrapping_add(length).wrapping_add(1);
            if next <= offset {
                at = at.wrapping_add(256);
            }
            offset = next;
        }
    }

    pub fn name(&self, name: Name) -> &[u8] {
        self.string(name.list(), name.index)
    }

    /// It is empty if it belongs to another level.
    pub fn message(&self, message: Message) -> &[u8] {
        let resident = self.string(List::Messages, message.0);
        let mut at = u16::from_le_bytes([self.0[LOADED_TEXT], self.0[LOADED_TEXT + 1]]);
        loop {
            let rest = self.heap_from(at);
            // `NO_MORE` is negative, and no loaded message is empty.
            if !resident.is_empty() || rest[0].cast_signed() <= 0 {
                return resident;
            } else if rest[1] == message.0 {
                return &rest[2..][..usize::from(rest[0])];
            }
            at = at.wrapping_add(u16::from(rest[0]) + 2);
        }
    }
}
