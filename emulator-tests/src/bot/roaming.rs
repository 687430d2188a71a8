//! Where the bot goes when it has nothing to fight and no chore.

use super::Style;
use super::chart::{Chart, Place, beside};
use super::tactics::Tactics;
use super::tiles::Meaning;

const ANYWHERE: u16 = u16::MAX;
/// How far the bot walks for a prize: key by key, when it has `O` for the rest, and once that is done.
const PRIZE_RANGE: u16 = 30;
const DETOUR: u16 = 6;
const LAST_DETOUR: u16 = 9;
/// How far it goes for a look round a corner, once it knows the way up.
const CURIOSITY: u16 = 10;
/// How many keys it walks before it tries again a command that was refused.
const RETRY: usize = 12;
/// With less food than this, it makes for the stairs.
const SHORT_OF_FOOD: u32 = 40;
/// Views of nothing new, after which it gives up on prizes.
const BOREDOM: u32 = 400;
const CHEAPEST_WARES: u32 = 20;

impl Tactics {
    pub(super) fn note_refusals(&mut self) {
        let has_moved = self.has_travelled || self.chart.hero != self.last_place;
        let was_stopped = self.hears(&["HELD", "CONFUSED", "HIT", "MISS"]);
        let later = self.keys_on_floor + RETRY;
        match self.last_key {
            b'O' if self.hears(&["NOTHING MORE"]) => {
                (self.is_explored, self.explores_from) = (true, later)
            }
            b'O' if !has_moved && !was_stopped => self.explores_from = later,
            b'<' if !has_moved && !was_stopped || self.hears(&["NO WAY"]) => {
                self.travels_from = later
            }
            _ => {}
        }
        // A gate that names its price twice has not been paid.
        let price = self
            .news
            .split_once(" GOLD")
            .and_then(|(before, _)| before.rsplit(' ').next()?.parse().ok());
        if price.is_some_and(|price: u32| price > self.status.gold) {
            self.too_little_gold = self.status.gold;
        }
    }

    fn knows_way_up(&self) -> bool {
        self.chart.has_stairs_up || self.chart.has_locked_exit && self.pack.has("GREAT KEY")
    }

    /// Heads for a prize, the unknown or the way up; with none, searches the level again.
    pub(super) fn move_on(&mut self) -> Option<u8> {
        if self.style == Style::Exploring
            && !self.effects.contains("CONFUSED")
            && let Some(key) = self.travel()
        {
            return Some(key);
        }
        let way = self.way_on(false).or_else(|| self.way_on(true));
        let way = way.or_else(|| {
            (self.chart).way_to(ANYWHERE, self.footing(true), |chart, place, _| {
                chart.at(place) == Meaning::Floor && !chart.is_searched(place)
            })
        });
        let way = way.or_else(|| {
            self.chart.search_again();
            (self.chart).way_to(ANYWHERE, self.footing(true), |chart, place, _| {
                matches!(chart.at(place), Meaning::Button | Meaning::Teleporter)
            })
        })?;
        Some(self.walk(way))
    }

    /// Lets the game do the walking.
    fn travel(&mut self) -> Option<u8> {
        let range = if self.is_explored {
            LAST_DETOUR
        } else {
            DETOUR
        };
        let is_prize = self.is_prize(self.is_explored);
        if let Some(way) = (self.chart).way_to(range, self.footing(false), |chart, place, _| {
            is_prize(chart, place)
        }) {
            return Some(self.walk(way));
        }
        let has_key = self.pack.has("GREAT KEY");
        let is_done = self.is_explored || has_key || self.status.food < SHORT_OF_FOOD;
        if is_done && self.knows_way_up() {
            return (self.keys_on_floor >= self.travels_from).then_some(b'<');
        }
        (self.keys_on_floor >= self.explores_from).then_some(b'O')
    }

    /// `O` finds the items that are not locked away.
    fn is_prize(&self, takes_any_item: bool) -> impl Fn(&Chart, Place) -> bool + use<> {
        let can_shop = self.status.gold >= self.too_little_gold + CHEAPEST_WARES;
        let has_key = self.pack.has("IRON KEY");
        let is_keen = self.chart.stale_views < BOREDOM;
        move |chart, place| {
            let guards_item = || {
                let mut around = (0..4).map(|way| beside(place, way));
                around.any(|place| chart.at(place) == Meaning::Item && !chart.is_spurned(place))
            };
            is_keen
                && !chart.is_spurned(place)
                && match chart.at(place) {
                    Meaning::Item => takes_any_item,
                    Meaning::Prize | Meaning::GreatKey => true,
                    Meaning::LockedDoor => has_key,
                    Meaning::TollGate => can_shop && guards_item(),
                    Meaning::Gate => guards_item(),
                    _ => false,
                }
        }
    }

    fn way_on(&mut self, reckless: bool) -> Option<usize> {
        let open = self.footing(reckless);
        let has_great_key = self.pack.has("GREAT KEY");
        let is_way_up = |meaning| {
            meaning == Meaning::StairsUp || meaning == Meaning::LockedExit && has_great_key
        };
        let greedy = self.style == Style::Walking && !reckless;
        let curiosity = match self.knows_way_up() {
            false => ANYWHERE,
            true if greedy && self.status.food > SHORT_OF_FOOD => CURIOSITY,
            true => 0,
        };
        let is_prize = self.is_prize(true);
        let is_unknown = |chart: &Chart, place| open(chart.at(place)) && chart.is_frontier(place);
        let range = curiosity.max(PRIZE_RANGE);
        let chart = &mut self.chart;
        chart
            .way_to(range, &open, |chart, place, distance| {
                chart.at(place) == Meaning::GreatKey
                    || greedy && distance <= PRIZE_RANGE && is_prize(chart, place)
                    || distance <= curiosity && is_unknown(chart, place)
            })
            .or_else(|| {
                chart.way_to(ANYWHERE, &open, |chart, place, _| {
                    let meaning = chart.at(place);
                    is_way_up(meaning)
                        || meaning == Meaning::GreatKey
                        || !has_great_key && chart.may_hide_boss(place)
                })
            })
            .or_else(|| chart.way_to(ANYWHERE, &open, |chart, place, _| is_unknown(chart, place)))
    }
}
