//! The tables in which compiled code looks up results, and the bytes that they may take.

use crate::symbol::{Byte, Kind, Sym, Symbols};
use std::collections::{BTreeMap, BTreeSet};

/// The size budget of a fast program's large tables.
pub const ROOM: usize = 2048;
/// The cycles that a large table must be expected to save for each of its bytes.
const PAYBACK: f32 = 4.0;

pub type Table = Vec<u8>;
/// The cycles that each set of tables would save in all the places that have asked for it.
pub type Wishes = BTreeMap<Vec<Table>, f32>;

#[derive(Clone, Default)]
pub struct Tables {
    room: usize,
    pub wishes: Wishes,
    granted: BTreeSet<Table>,
    made: BTreeMap<Table, Sym>,
}

impl Tables {
    pub fn with_room(room: usize) -> Self {
        Self {
            room,
            ..Self::default()
        }
    }

    pub fn have_room(&self) -> bool {
        self.room > 0
    }

    /// The bytes of those of `wanted` that no granted table starts with.
    pub fn cost(&self, wanted: &[Table]) -> usize {
        let is_new = |table: &&Table| !self.granted.iter().any(|old| old.starts_with(table));
        wanted.iter().filter(is_new).map(Vec::len).sum()
    }

    /// Whether these tables may be used. If not, notes the cycles that they would save.
    pub fn ask(&mut self, wanted: &[Table], saved: f32) -> bool {
        let is_granted = self.cost(wanted) == 0;
        if !is_granted {
            *self.wishes.entry(wanted.to_vec()).or_default() += saved;
        }
        is_granted && saved > 0.0
    }

    /// Gives the room to what has been asked for, most profitable first.
    pub fn grant(&mut self, wishes: Wishes) {
        let mut wishes = Vec::from_iter(wishes);
        let rate = |(wanted, saved): &(Vec<Table>, f32)| saved / self.cost(wanted) as f32;
        wishes.sort_by(|a, b| rate(b).total_cmp(&rate(a)));
        for (wanted, saved) in wishes {
            let bytes = self.cost(&wanted);
            if bytes <= self.room && saved > PAYBACK * bytes as f32 {
                self.room -= bytes;
                self.granted.extend(wanted);
            }
        }
    }

    /// A constant that starts with these entries.
    pub fn symbol(&mut self, name: &str, table: &Table, symbols: &mut Symbols) -> Sym {
        let longest = self
            .granted
            .iter()
            .rfind(|longer| longer.starts_with(table));
        let table = longest.unwrap_or(table);
        *self.made.entry(table.clone()).or_insert_with(|| {
            let bytes = table.iter().copied().map(Byte::Imm).collect();
            symbols.add(
                name,
                Kind::Data {
                    bytes,
                    constant: true,
                    align: 1,
                },
            )
        })
    }
}

/// A table for each of the low `count` bytes of some numbers.
pub fn planes(numbers: impl Iterator<Item = u128> + Clone, count: usize) -> Vec<Table> {
    let plane = |i: usize| numbers.clone().map(|n| (n >> (8 * i)) as u8).collect();
    (0..count).map(plane).collect()
}
