//! Where the first rules for an event were last found, which saves passing over the others again.

use crate::actor::Kind;
use crate::script::END;

/// Turns have entries of their own, so that the rarer events never push them out.
const FOR_TURNS: u8 = 16;
const FOR_OTHERS: u8 = 8;
const COUNT: u8 = FOR_TURNS + FOR_OTHERS;

/// Where a group is: its behaviour's offset in the heap, and the offset in that of its `end`.
#[derive(Clone, Copy)]
pub struct Position {
    pub start: u16,
    pub at: u8,
}

impl Position {
    /// As `at`, there is no such group.
    pub const NOWHERE: u8 = 0;
}

/// Each owner and key has one entry that it may use.
#[inline(always)]
fn entry(owner: Kind, key: u8) -> usize {
    let mix = owner.0 ^ key >> 4;
    usize::from(match key % 16 {
        0 => mix % FOR_TURNS,
        event => FOR_TURNS + (mix ^ event) % FOR_OTHERS,
    })
}

pub struct RuleCache {
    owners: [u8; COUNT as usize],
    keys: [u8; COUNT as usize],
    lows: [u8; COUNT as usize],
    highs: [u8; COUNT as usize],
    ats: [u8; COUNT as usize],
}

impl RuleCache {
    pub const EMPTY: Self = Self {
        owners: [0; _],
        keys: [0; _],
        lows: [0; _],
        highs: [0; _],
        ats: [0; _],
    };

    /// Call before any rule is run, and when rules have been loaded.
    pub fn clear(&mut self) {
        self.keys.fill(END);
    }

    #[inline(always)]
    pub fn get(&self, owner: Kind, key: u8) -> Option<Position> {
        let entry = entry(owner, key);
        if self.keys[entry] != key || self.owners[entry] != owner.0 {
            return None;
        }
        Some(Position {
            start: u16::from_le_bytes([self.lows[entry], self.highs[entry]]),
            at: self.ats[entry],
        })
    }

    pub fn set(&mut self, owner: Kind, key: u8, position: Position) {
        let entry = entry(owner, key);
        (self.owners[entry], self.keys[entry], self.ats[entry]) = (owner.0, key, position.at);
        [self.lows[entry], self.highs[entry]] = position.start.to_le_bytes();
    }
}
