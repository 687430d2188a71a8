//! Chooses each key of play, and answers the questions that a command asks.

use rogue_6502::host::Display;
use rogue_6502::ui::FIRST_VISIBLE_ROW;
use rogue_6502::ui::keys::{ESCAPE, RETURN};

use super::Style;
use super::chart::{Chart, Place, beside};
use super::items::Role;
use super::pack::{Pack, Pocket};
use super::tiles::{Legend, Meaning};

const WAY_KEYS: [u8; 4] = *b"ILKJ";
/// Views of nothing new, after which hazards are no longer avoided.
const DESPERATION: u32 = 150;
/// Several times what the slowest floor takes.
const KEYS_FOR_A_FLOOR: usize = 8000;
/// Enough to search all of the largest floor again, for a boss that the bot has fled from.
const STALE_VIEWS: u32 = 2500;
/// For how many keys the bot does not try again what the game has refused.
const DROP_DELAY: usize = 3;
const USE_DELAY: usize = 60;

/// The numbers on the status line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Status {
    pub hp: u32,
    pub max_hp: u32,
    pub rank: u32,
    pub food: u32,
    pub gold: u32,
    pub floor: u32,
}

impl Status {
    /// `None` unless the screen is that of play.
    pub fn read(display: &Display) -> Option<Self> {
        let line = display.row(FIRST_VISIBLE_ROW + 2);
        let mut numbers = line
            .strip_prefix("HP ")?
            .split(|character: char| !character.is_ascii_digit())
            .filter_map(|digits| digits.parse().ok());
        Some(Self {
            hp: numbers.next()?,
            max_hp: numbers.next()?,
            rank: numbers.next()?,
            food: numbers.next()?,
            gold: numbers.next()?,
            floor: numbers.next()?,
        })
    }

    pub(super) fn health_percent(self) -> u32 {
        100 * self.hp / self.max_hp.max(1)
    }
}

/// Why the pack's page is being opened.
enum Errand {
    Look,
    Equip,
    Use(String),
    Drop,
}

pub struct Tactics {
    pub(super) style: Style,
    pub(super) chart: Chart,
    pub(super) pack: Pack,
    pub status: Status,
    pub keys_on_floor: usize,
    /// The messages since the last command, and the row of effects.
    pub(super) news: String,
    pub(super) effects: String,
    errand: Errand,
    aim: usize,
    last_used: String,
    pack_is_stale: bool,
    drops_from: usize,
    /// What could not be used, and until when it is left alone.
    refused: Vec<(String, usize)>,
    pub(super) last_key: u8,
    /// Where the last command was given, and whether any turn has been shown since.
    pub(super) last_place: Place,
    pub(super) has_travelled: bool,
    /// Keys since the hero last saw far, and since a chase began.
    gloom: u32,
    pub(super) pursuit: u32,
    /// Turns in a row spent waiting for a monster.
    pub(super) waited: u32,
    /// Since the hero last struck a blow.
    pub(super) dodges: u32,
    pub(super) is_cornered: bool,
    /// `O` and `<` have been refused, and are not worth trying before this many keys.
    pub(super) explores_from: usize,
    pub(super) travels_from: usize,
    pub(super) is_explored: bool,
    /// The gold that the hero had when a gate last stayed shut.
    pub(super) too_little_gold: u32,
}

impl Tactics {
    pub fn new(style: Style, legend: Legend) -> Self {
        Self {
            style,
            chart: Chart::new(legend),
            pack: Pack::default(),
            status: Status::default(),
            keys_on_floor: 0,
            news: String::new(),
            effects: String::new(),
            errand: Errand::Look,
            aim: 0,
            last_used: String::new(),
            pack_is_stale: true,
            drops_from: 0,
            refused: Vec::new(),
            last_key: 0,
            last_place: 0,
            has_travelled: false,
            gloom: 0,
            pursuit: 0,
            waited: 0,
            dodges: 0,
            is_cornered: false,
            explores_from: 0,
            travels_from: 0,
            is_explored: false,
            too_little_gold: 0,
        }
    }

    /// Whether the bot is going round in circles. Hunger would end that, and pass for a fair death.
    pub fn is_stuck(&self) -> bool {
        self.keys_on_floor > KEYS_FOR_A_FLOOR || self.chart.stale_views > STALE_VIEWS
    }

    /// Takes in a turn that goes by without a key.
    pub fn watch(&mut self, display: &Display) {
        self.has_travelled = true;
        self.chart.observe(display);
    }

    /// The key for the page that lists the pack.
    pub fn choose_pocket(&mut self, display: &Display) -> u8 {
        if display.row(0).contains("USE IT ON") {
            // The scroll is still listed, so the next look will set the count right.
            let target = Pack::read(display).to_bless().map(|pocket| pocket.letter);
            return target.unwrap_or(ESCAPE);
        }
        self.pack = Pack::read(display);
        self.pack_is_stale = false;
        let errand = std::mem::replace(&mut self.errand, Errand::Look);
        let chosen = match &errand {
            Errand::Look => None,
            Errand::Equip => self.pack.improvement(),
            Errand::Use(name) => self.pack.named(name),
            Errand::Drop => self.pack.surplus(),
        };
        let Some(Pocket { letter, name, .. }) = chosen.cloned() else {
            return ESCAPE;
        };
        self.last_used = name;
        match errand {
            Errand::Drop => self.pack.discard(letter),
            _ => self.pack.spend(letter),
        }
        letter
    }

    /// The key for the screen of play.
    pub fn play(&mut self, display: &Display, status: Status) -> u8 {
        let rows = [0, 1, 3].map(|row| display.row(FIRST_VISIBLE_ROW + row));
        let [upper, lower, effects] = &rows;
        if upper.starts_with("WHICH WAY") {
            return WAY_KEYS[self.aim];
        } else if upper.ends_with("Y OR N") {
            return b'N';
        }
        self.news.extend([upper, " ", lower, " "]);
        if effects.ends_with("MORE: RETURN") {
            return RETURN;
        }
        self.effects.clone_from(effects);
        if status.floor != self.status.floor {
            *self = Self {
                pack: std::mem::take(&mut self.pack),
                news: std::mem::take(&mut self.news),
                pack_is_stale: self.pack_is_stale,
                ..Self::new(self.style, self.chart.legend.clone())
            };
        }
        self.status = status;
        self.chart.observe(display);
        self.read_news();
        let key = self.command();
        (self.last_key, self.last_place) = (key, self.chart.hero);
        self.has_travelled = false;
        self.news.clear();
        key
    }

    fn read_news(&mut self) {
        self.gloom = if self.chart.sight > 3 {
            0
        } else {
            self.gloom + 1
        };
        self.pack.follow(&self.news, &self.last_used);
        let now = self.keys_on_floor;
        self.refused.retain(|&(_, until)| now < until);
        let has_no_room = self.last_key == b'U' && self.hears(&["NO ROOM"]);
        if has_no_room || self.hears(&["CANNOT USE", "NO GOOD", "IS CURSED", "NO STONES"]) {
            self.refused.push((self.last_used.clone(), now + USE_DELAY));
        } else if self.hears(&["NO ROOM"]) {
            (self.drops_from, self.pack_is_stale) = (now + DROP_DELAY, true);
        }
        self.pack_is_stale |=
            self.hears(&["LOCK TURNS", "NEEDS AN IRON", "ONLY A GREAT", "IS FULL"]);
        if self.hears(&["YOU HIT"]) {
            self.dodges = 0;
        }
        self.is_cornered &= !self.chart.monsters.is_empty();
        self.note_refusals();
    }

    fn command(&mut self) -> u8 {
        if self.hears(&["AGAIN TO CHOOSE"]) {
            return self.last_key;
        }
        let tactic = match self.style {
            Style::Hasty => self.tidy().or_else(|| self.close_in()),
            _ => (self.dodge())
                .or_else(|| self.fight())
                .or_else(|| self.do_chores()),
        };
        let key = tactic.or_else(|| self.move_on()).unwrap_or(b' ');
        // The game takes a second rest in danger for a key that is held down.
        let is_in_danger =
            self.status.health_percent() <= 25 || self.hears(&["YOU LOSE", "HITS FOR", "NOT SAFE"]);
        if is_in_danger && key == self.last_key && matches!(key, b' ' | b'R') {
            return ESCAPE;
        }
        key
    }

    pub(super) fn hears(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.news.contains(phrase))
    }

    pub(super) fn walk(&mut self, way: usize) -> u8 {
        let ahead = beside(self.chart.hero, way);
        if matches!(self.chart.at(ahead), Meaning::Prize | Meaning::Gate) {
            self.chart.spurn(ahead);
        }
        self.aim = way;
        WAY_KEYS[way]
    }

    /// Begins `key`'s command on the first pocket that `is_wanted`, aimed in `way`.
    pub(super) fn apply(
        &mut self,
        key: u8,
        way: usize,
        is_wanted: impl Fn(&Pocket) -> bool,
    ) -> Option<u8> {
        let pocket = (self.pack).find(|pocket| is_wanted(pocket) && !self.is_refused(pocket))?;
        (self.errand, self.aim) = (Errand::Use(pocket.name.clone()), way);
        Some(key)
    }

    pub(super) fn use_first(&mut self, names: &[&str]) -> Option<u8> {
        (names.iter()).find_map(|name| self.apply(b'U', 0, |pocket| pocket.name == *name))
    }

    fn is_refused(&self, pocket: &Pocket) -> bool {
        self.refused.iter().any(|(name, _)| *name == pocket.name)
    }

    /// Which cells a route may cross.
    pub(super) fn footing(&self, reckless: bool) -> impl Fn(Meaning) -> bool + use<> {
        let has_key = self.pack.has("IRON KEY");
        let reckless = reckless || self.chart.stale_views > DESPERATION;
        move |meaning| match meaning {
            Meaning::Floor | Meaning::Passage | Meaning::Item | Meaning::GreatKey => true,
            Meaning::LockedDoor => has_key,
            Meaning::Hazard | Meaning::Teleporter | Meaning::Prize => reckless,
            _ => false,
        }
    }

    pub(super) fn equip(&mut self) -> Option<u8> {
        self.pack
            .improvement()
            .filter(|pocket| !self.is_refused(pocket))?;
        self.errand = Errand::Equip;
        Some(b'U')
    }

    /// Eats, equips, experiments and rests.
    fn do_chores(&mut self) -> Option<u8> {
        let (health, food) = (self.status.health_percent(), self.status.food);
        let is_calm = self.chart.monsters.is_empty();
        let shows = |effects: &[&str]| effects.iter().any(|effect| self.effects.contains(effect));
        let is_dark = self.gloom > 10 && !shows(&["BLIND", "LIGHT"]);
        let is_ailing = shows(&["POISONED", "BURNING"]);
        let must_wait = is_calm && shows(&["CONFUSED"]) && !self.hears(&["YOU LOSE"]);
        let can_bless = self.pack.to_bless().is_some();
        let chore = self.equip().or_else(|| {
            self.apply(b'U', 0, |pocket| match pocket.role {
                Role::Boon => true,
                Role::Blessing => can_bless,
                Role::Food => food < 100,
                Role::UnknownDose => is_calm && health > 70 && !is_ailing,
                _ => is_dark && pocket.name == "TORCH",
            })
        });
        if chore.is_some() {
            return chore;
        } else if must_wait && self.waited < 12 {
            self.waited += 1;
            return Some(b' ');
        }
        let is_in_harm = is_ailing || self.hears(&["YOU LOSE", "HITS FOR", "MISSES"]);
        if is_calm && health < 75 && food > 20 && !is_in_harm {
            return Some(b'R');
        }
        self.tidy()
    }

    /// Makes room in the pack, or looks at what is there.
    fn tidy(&mut self) -> Option<u8> {
        if self.pack.surplus().is_some() && self.keys_on_floor >= self.drops_from {
            self.errand = Errand::Drop;
            return Some(b'D');
        }
        self.pack_is_stale.then_some(b'U')
    }
}
