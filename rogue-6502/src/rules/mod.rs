//! The rules: what happens in a turn. Nothing here touches the screen, keys or disk.

mod allies;
mod combat;
mod crowd;
mod effort;
mod events;
mod foresight;
mod interpreter;
mod items;
mod matching;
mod movement;
mod piles;
mod pursuit;
mod redraws;
mod report;
mod rule_cache;
mod sight;
mod story;
mod terrain;
mod turn;

pub use allies::FOLLOWING_STEPS;
pub use foresight::Risk;
pub(crate) use pursuit::Footing;
pub use report::{LOG_LENGTH, Report};
pub(crate) use sight::Side;
pub use sight::{MAX_SIGHT, Watcher};

use crate::actor::{ACTOR_COUNT, ActorId, Field, Kind};
use crate::geometry::Cell;
use crate::hero::Hero;
use crate::level::Level;
use crate::script::{Event, Var};
use crate::tables::{Features, Flags, Tables, Traits};

/// What ends a stretch of play, because it needs the disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Request {
    None,
    /// These three only show something, so play goes on as it was.
    Map,
    Log,
    Sheet,
    Save,
    Quit,
    Help,
    Death,
    /// To level `World::request_number`. Past the last level lies victory.
    Travel,
    /// Puzzle `World::request_number`. Report success with `World::puzzle_solved`.
    Puzzle,
}

/// A dungeon being played. `level` and `hero` are all that a save needs.
#[repr(C)]
pub struct World {
    pub level: Level,
    pub tables: Tables,
    pub hero: Hero,
    pub report: Report,
    pub request: Request,
    pub request_number: u8,
    requester: ActorId,
    pub(crate) sight: sight::Sight,
    footings: [pursuit::Footing; ACTOR_COUNT as usize],
    roster: turn::Roster,
    rule_cache: rule_cache::RuleCache,
    waiting: terrain::Waiting,
    queue: events::Queue,
    effort: effort::Effort,
    /// The hero has had a death event in this turn.
    hero_has_died: bool,
    /// The hero was levitating when that was last checked.
    floating: bool,
    rehearsal: foresight::Rehearsal,
    turns_ahead: u8,
    /// The event of the running rule, the actors that it speaks of, and the kind that owns it.
    event: Event,
    me: ActorId,
    other: ActorId,
    owner: Kind,
    /// Whom `me` goes after or flees from: the hero, unless the rule has found another.
    quarry: ActorId,
    /// The variable that the running operation may change.
    target: Var,
    /// The running rule may have changed `me`, `other` or the quarry.
    has_acted: bool,
    /// Unless it is 0, the next event's first rules are known to fail as far as this offset.
    failed_up_to: u8,
    /// Set from outside by a trace, which has to see every rule being read.
    is_traced: bool,
    /// The level may have an ally.
    has_allies: bool,
    /// While this is false, none of the hero's timed effects is running.
    may_have_effects: bool,
    /// The last actor that was seen to be a boss.
    pub boss: ActorId,
}

impl World {
    /// All zeros, so that a static costs no bytes on disk.
    pub const EMPTY: Self = Self {
        level: Level::EMPTY,
        tables: Tables::EMPTY,
        hero: Hero::EMPTY,
        report: Report::EMPTY,
        request: Request::None,
        request_number: 0,
        requester: ActorId::HERO,
        sight: sight::Sight::EMPTY,
        footings: [pursuit::Footing::Plain; ACTOR_COUNT as usize],
        roster: turn::Roster::EMPTY,
        rule_cache: rule_cache::RuleCache::EMPTY,
        waiting: terrain::Waiting::NONE,
        queue: events::Queue::EMPTY,
        effort: effort::Effort::NONE,
        hero_has_died: false,
        floating: false,
        rehearsal: foresight::Rehearsal::Off,
        turns_ahead: 0,
        event: Event::Turn,
        me: ActorId::HERO,
        other: ActorId::HERO,
        owner: Kind::HERO,
        quarry: ActorId::HERO,
        target: Var(0),
        has_acted: false,
        failed_up_to: 0,
        is_traced: false,
        has_allies: false,
        may_have_effects: false,
        boss: ActorId::HERO,
    };

    /// Where a trace from outside finds the running rule's owner, its `me`, and 0 unless it is
    /// only being rehearsed.
    #[cfg(feature = "host")]
    pub const RULE_OFFSETS: [usize; 3] = [
        core::mem::offset_of!(Self, owner),
        core::mem::offset_of!(Self, me),
        core::mem::offset_of!(Self, rehearsal),
    ];

    #[cfg(feature = "host")]
    pub const IS_TRACED_OFFSET: usize = core::mem::offset_of!(Self, is_traced);

    pub fn flags(&self, id: ActorId) -> Flags {
        self.tables.flags(self.level.actors.kind(id))
    }

    pub fn traits(&self, id: ActorId) -> Traits {
        self.tables.traits(self.level.actors.kind(id))
    }

    pub fn features(&self, id: ActorId) -> Features {
        self.tables.features(self.level.actors.kind(id))
    }

    /// Whether the stairs `id` lead to a higher level.
    pub fn leads_up(&self, id: ActorId) -> bool {
        self.level.actors[(Field::Param, id)] >= self.hero[Var::FLOOR]
    }

    pub fn hero_cell(&self) -> Cell {
        self.level.actors.cell(ActorId::HERO)
    }
}
