//! The library: the pictures, rules and text of a dungeon that is too large to be in memory at
//! once. Whenever a level has been read or made, the part that it needs is loaded.
//!
//! The library has several parts, each a resource of ROGUE.DATA. The first is the index, which is
//! a [`Header`] and cards. The others are only cards:
//!
//! ```text
//! card = tag, number of owners, length of the body (two bytes), owners..., body...
//! ```
//!
//! A card's owners are kinds, or levels if its tag has [`tag::OF_LEVELS`]. It is obeyed if one of
//! them is wanted. At first the wanted kinds are those in the level and those with the hero. The
//! host orders the index so that one pass finds the rest, and reads the parts forwards.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use mos_attributes::hot;

use crate::World;
use crate::actor::{ACTOR_COUNT, ActorId, Field, Kind};
use crate::machine::{NO_TILE, TILE_SIZE};
use crate::script::{END, INHERIT, Var};
use crate::tables::{Column, Flags, HEAP_SIZE, LOADED_TEXT, NO_MORE, Tables};

pub const PART_SIZE: usize = 4096;
pub const MAX_PARTS: usize = 12;
/// The bytes of a card before its owners.
pub const CARD_HEAD: usize = 4;
/// Where the heap has a second empty behaviour, for a kind that has rules which are not loaded.
pub const ABSENT_RULES: u16 = 1;
/// The flags that say how a kind's pictures are used. They come and go with the pictures.
pub const STYLE: Flags = Flags::ANIMATED.union(Flags::STATE_TILES);

/// What a card's body is.
pub mod tag {
    /// There are no more cards, and nothing follows this byte.
    pub const END: u8 = 0;
    /// Variables of the hero that can hold a kind, which is then wanted.
    pub const VARIABLES: u8 = 1;
    /// Nothing. The param of an owner can be a kind, which is then wanted.
    pub const PARAMS: u8 = 2;
    /// Kinds that the owners can bring about, which are then wanted.
    pub const KINDS: u8 = 3;
    /// The number of a part to read.
    pub const PART: u8 = 4;
    /// The owners' [`STYLE`](super::STYLE), then their pictures.
    pub const PICTURES: u8 = 5;
    /// The owners' behaviour.
    pub const RULES: u8 = 6;
    /// A message's number, then its bytes.
    pub const MESSAGE: u8 = 7;
    pub const OF_LEVELS: u8 = 0x80;
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    /// The tiles and the heap are free from here on.
    pub first_slot: u8,
    pub heap_start: [u8; 2],
    /// The tile of a kind whose own is not loaded.
    pub stand_in: u8,
}

pub struct Card<'a> {
    tag: u8,
    owners: &'a [u8],
    body: &'a [u8],
}

/// One level's loading. After [`Loader::plan`], give [`Loader::install`] each [wanted card](Loader::take_wanted) of each part
/// that is [wanted](Loader::wants_part).
pub struct Loader {
    wanted: [bool; 256],
    level: u8,
    /// Which parts have a wanted card.
    parts: [bool; MAX_PARTS.next_power_of_two()],
    next_slot: u8,
    /// Rules fill the free part of the heap upwards, and messages downwards.
    rules_end: u16,
    text_start: u16,
}

impl Loader {
    pub const EMPTY: Self = Self {
        wanted: [false; _],
        level: 0,
        parts: [false; _],
        next_slot: 0,
        rules_end: 0,
        text_start: 0,
    };

    /// Unloads the last level's cards, and finds those that `world` needs as level `level`.
    pub fn plan(&mut self, index: &[u8], world: &mut World, level: u8) {
        let mut at = size_of::<Header>();
        let header: &Header = bytemuck::from_bytes(&index[..at]);
        (self.level, self.next_slot) = (level, header.first_slot);
        self.rules_end = u16::from_le_bytes(header.heap_start);
        let tables = &mut world.tables;
        tables.0[HEAP_SIZE - 1] = NO_MORE;
        self.set_text_start(tables, HEAP_SIZE as u16 - 1);
        self.unload(tables, header.stand_in);
        for id in (0..ACTOR_COUNT).map(ActorId) {
            self.want(world.level.actors.kind(id).0);
        }
        for &kind in &world.hero.pockets {
            self.want(kind);
        }
        for follower in &world.hero.followers {
            self.want(follower.kind);
        }
        while let Some(card) = self.take_wanted(index, &mut at) {
            self.follow(&card, world);
        }
    }

    #[hot]
    fn unload(&self, tables: &mut Tables, stand_in: u8) {
        for kind in (0..u8::MAX).map(Kind) {
            if tables.get(Column::Tile, kind) >= self.next_slot {
                set_look(tables, kind, stand_in, 0);
            }
            if tables.behaviour(kind) >= self.rules_end {
                tables.set_behaviour(kind, ABSENT_RULES);
            }
        }
    }

    fn follow(&mut self, card: &Card, world: &World) {
        if card.tag == tag::PARAMS {
            for &owner in card.owners {
                if self.wanted[usize::from(owner)] {
                    self.want_params(world, Kind(owner));
                }
            }
        }
        for &byte in card.body {
            match card.tag {
                tag::VARIABLES => self.want(world.hero[Var(byte)]),
                tag::KINDS => self.want(byte),
                _ => self.parts[usize::from(byte) % self.parts.len()] = true,
            }
        }
    }

    pub fn wants_part(&self, number: u8) -> bool {
        self.parts[usize::from(number) % self.parts.len()]
    }

    /// Obeys a card. Returns the numbers of the tiles whose pictures it ends with.
    ///
    /// What there is no room for is left out. Its kinds then keep the stand-in picture, or have
    /// only the rules that they share with others.
    pub fn install(&mut self, card: &Card, tables: &mut Tables) -> Option<Range<u8>> {
        let (&first, rest) = card.body.split_first()?;
        match card.tag {
            tag::PICTURES => {
                let slot = self.next_slot;
                let end = slot.wrapping_add((rest.len() / TILE_SIZE) as u8);
                if end <= NO_TILE {
                    self.next_slot = end;
                    for &owner in card.owners {
                        set_look(tables, Kind(owner), slot, first);
                    }
                    return Some(slot..end);
                }
            }
            tag::RULES => {
                let start = self.add_rules(tables, card.body);
                for &owner in card.owners {
                    tables.set_behaviour(Kind(owner), start);
                }
            }
            _ => self.add_message(tables, card.body),
        }
        None
    }

    fn want(&mut self, kind: u8) {
        self.wanted[usize::from(kind)] = true;
    }

    fn want_params(&mut self, world: &World, holder: Kind) {
        let actors = &world.level.actors;
        for id in (1..ACTOR_COUNT).map(ActorId) {
            if actors.kind(id) == holder {
                self.want(actors[(Field::Param, id)]);
            }
        }
        for follower in &world.hero.followers {
            if follower.kind == holder.0 {
                self.want(follower.param);
            }
        }
    }

    /// The next wanted card from `at` that offset in `part`, which then moves on past it.
    #[hot]
    pub fn take_wanted<'a>(&self, part: &'a [u8], at: &mut usize) -> Option<Card<'a>> {
        let mut rest = part.get(*at..)?;
        loop {
            let (&[tag, count, low, high], after) = rest.split_first_chunk::<CARD_HEAD>()?;
            if tag == tag::END {
                return None;
            }
            let length = usize::from(count) + usize::from(u16::from_le_bytes([low, high]));
            let card;
            (card, rest) = after.split_at_checked(length)?;
            for index in 0..count {
                let owner = after[usize::from(index)];
                if match tag & tag::OF_LEVELS {
                    0 => self.wanted[usize::from(owner)],
                    _ => owner == self.level,
                } {
                    *at = part.len() - rest.len();
                    let (owners, body) = card.split_at_checked(count.into())?;
                    return Some(Card { tag, owners, body });
                }
            }
        }
    }

    /// Returns where the behaviour now starts.
    fn add_rules(&mut self, tables: &mut Tables, code: &[u8]) -> u16 {
        let start = self.rules_end;
        let end = start + code.len() as u16;
        if end <= self.text_start {
            tables.0[start.into()..end.into()].copy_from_slice(code);
            self.rules_end = end;
            return start;
        }
        match *code {
            [.., INHERIT, low, high] if high != END => u16::from_le_bytes([low, high]),
            _ => ABSENT_RULES,
        }
    }

    fn add_message(&mut self, tables: &mut Tables, body: &[u8]) {
        let size = body.len() as u16 + 1;
        if self.rules_end + size <= self.text_start {
            let start = self.text_start - size;
            tables.0[usize::from(start)] = (body.len() as u8).wrapping_sub(1);
            tables.0[usize::from(start) + 1..self.text_start.into()].copy_from_slice(body);
            self.set_text_start(tables, start);
        }
    }

    fn set_text_start(&mut self, tables: &mut Tables, start: u16) {
        self.text_start = start;
        [tables.0[LOADED_TEXT], tables.0[LOADED_TEXT + 1]] = start.to_le_bytes();
    }
}

fn set_look(tables: &mut Tables, kind: Kind, tile: u8, style: u8) {
    let flags = (tables.flags(kind) - STYLE).bits() | style;
    tables.set(Column::Flags, kind, flags);
    tables.set(Column::Tile, kind, tile);
}
