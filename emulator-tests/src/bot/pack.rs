//! What the bot carries. It reads the pack's page whenever that is open, and in between goes by
//! the messages, which spares it two keys for each look.

use rogue_6502::hero::POCKET_COUNT;
use rogue_6502::host::Display;

use super::items::{Role, role};

const NEARLY_FULL: usize = POCKET_COUNT as usize - 1;

#[derive(Clone, Debug)]
pub struct Pocket {
    /// 0 until the page has been read.
    pub letter: u8,
    pub name: String,
    pub role: Role,
    count: i32,
    /// Its power and its enchantment.
    pub strength: i32,
    in_use: bool,
    is_cursed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    Weapon,
    Armour,
    Ring,
}

impl Pocket {
    fn taken(name: &str) -> Option<Self> {
        Some(Self {
            letter: 0,
            name: name.into(),
            role: role(name)?,
            count: 1,
            strength: 0,
            in_use: false,
            is_cursed: false,
        })
    }

    /// From a row such as `C  SWORD +2 [HITS 5] - IN USE`.
    fn read(row: &str) -> Option<Self> {
        let text = row.get(3..)?;
        let marks = [" (", " +", " -", " ["];
        let end = marks.iter().filter_map(|mark| text.find(mark)).min();
        let number = |mark: &str| {
            let digits = text
                .split_once(mark)?
                .1
                .split(|c: char| !c.is_ascii_digit())
                .next();
            digits?.parse::<i32>().ok()
        };
        let pluses = [" +", "HITS ", "STOPS "].into_iter().filter_map(number);
        Some(Self {
            letter: row.as_bytes()[0],
            count: number("(").unwrap_or(1),
            strength: pluses.sum::<i32>() - number(" -").unwrap_or(0),
            // A curse shows only on what is in use, in place of those words.
            in_use: text.contains("- IN") || text.contains("CURSED"),
            is_cursed: text.contains("CURSED"),
            ..Self::taken(&text[..end.unwrap_or(text.len())])?
        })
    }

    /// Where it is worn, and how good it is there.
    fn merit(&self) -> Option<(Slot, i32)> {
        match self.role {
            Role::Weapon(bonus) => Some((Slot::Weapon, self.strength + bonus)),
            Role::Armour(bonus) => Some((Slot::Armour, self.strength + bonus)),
            Role::Ring(wanted) => Some((Slot::Ring, self.strength + wanted)),
            Role::UnknownRing => Some((Slot::Ring, self.strength + 3)),
            _ => None,
        }
    }

    /// How much it would be missed.
    fn worth(&self) -> i32 {
        match (self.role, self.name.as_str()) {
            _ if self.in_use => 100,
            (_, "GREAT KEY" | "ANKH" | "HEALING POTION") | (Role::Food, _) => 100,
            _ if self.merit().is_some() => 0,
            (Role::Junk, _) => 1,
            (_, "IRON KEY" | "TORCH" | "RECALL SCROLL") | (Role::Cloud, _) => 8,
            (Role::Missile(power), _) => power,
            (Role::Flask, _) => 10,
            _ => 20,
        }
    }
}

#[derive(Default)]
pub struct Pack(Vec<Pocket>);

impl Pack {
    pub fn read(display: &Display) -> Self {
        let rows = (2..2 + POCKET_COUNT).map(|row| display.row(row));
        Self(rows.filter_map(|row| Pocket::read(&row)).collect())
    }

    /// Notes what the messages say has come, gone or been named.
    pub fn follow(&mut self, news: &str, last_used: &str) {
        let subjects = |start| {
            news.split(start)
                .skip(1)
                .filter_map(|rest: &str| rest.split('.').next())
        };
        for name in subjects("IT IS THE ") {
            let pocket = self.0.iter_mut().find(|pocket| pocket.name == last_used);
            if let (Some(pocket), Some(role)) = (pocket, role(name)) {
                (pocket.name, pocket.role) = (name.into(), role);
            }
        }
        for taken in subjects("YOU TAKE THE ").filter_map(Pocket::taken) {
            let stacks = taken.merit().is_none() && !taken.name.contains("WAND");
            match self
                .0
                .iter_mut()
                .find(|pocket| stacks && pocket.name == taken.name)
            {
                Some(pocket) => pocket.count += 1,
                None => self.0.push(taken),
            }
        }
        if news.contains("DISARMED") {
            self.take_off(Slot::Weapon);
        }
    }

    /// Notes that what has `letter` is about to be used or thrown.
    pub fn spend(&mut self, letter: u8) {
        let Some(index) = self.0.iter().position(|pocket| pocket.letter == letter) else {
            return;
        };
        if let Some((slot, _)) = self.0[index].merit() {
            self.take_off(slot);
            self.0[index].in_use = true;
        } else if self.0[index].name != "SLING" {
            self.0[index].count -= 1;
            self.0.retain(|pocket| pocket.count > 0);
        }
    }

    pub fn discard(&mut self, letter: u8) {
        self.0.retain(|pocket| pocket.letter != letter);
    }

    fn take_off(&mut self, slot: Slot) {
        for pocket in &mut self.0 {
            pocket.in_use &= pocket.merit().is_none_or(|merit| merit.0 != slot);
        }
    }

    pub fn find(&self, is_wanted: impl Fn(&Pocket) -> bool) -> Option<&Pocket> {
        self.0.iter().find(|pocket| is_wanted(pocket))
    }

    pub fn named(&self, name: &str) -> Option<&Pocket> {
        self.find(|pocket| pocket.name == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.named(name).is_some()
    }

    fn worn(&self, slot: Slot) -> Option<&Pocket> {
        self.find(|pocket| pocket.in_use && pocket.merit().is_some_and(|merit| merit.0 == slot))
    }

    pub fn weapon(&self) -> Option<&Pocket> {
        self.worn(Slot::Weapon)
    }

    /// Better equipment, or some that has yet to be looked at.
    pub fn improvement(&self) -> Option<&Pocket> {
        self.find(|pocket| {
            pocket.merit().is_some_and(|(slot, merit)| {
                let is_better = |worn: &Pocket| {
                    !worn.is_cursed && worn.merit().is_some_and(|(_, old)| merit > old)
                };
                pocket.letter == 0 || self.worn(slot).is_none_or(is_better)
            })
        })
    }

    /// What to enchant: whatever is cursed, or else the weaker of the weapon and the armour.
    pub fn to_bless(&self) -> Option<&Pocket> {
        let worn = [Slot::Weapon, Slot::Armour].map(|slot| self.worn(slot));
        let weaker = worn
            .into_iter()
            .flatten()
            .min_by_key(|pocket| pocket.strength);
        self.find(|pocket| pocket.is_cursed).or(weaker)
    }

    /// The hardest missile that can be used, and its power.
    pub fn missile(&self) -> Option<(&Pocket, i32)> {
        let missiles = self.0.iter().filter_map(|pocket| match pocket.role {
            Role::Missile(power) if pocket.name != "SLING" || self.has("STONE") => {
                Some((pocket, power))
            }
            _ => None,
        });
        missiles.max_by_key(|&(_, power)| power)
    }

    /// What to drop, if room is short.
    pub fn surplus(&self) -> Option<&Pocket> {
        let least = self.0.iter().min_by_key(|pocket| pocket.worth());
        least.filter(|pocket| self.0.len() >= NEARLY_FULL && pocket.worth() < 100)
    }
}
