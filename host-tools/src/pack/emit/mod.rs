//! From meanings to the bytes that the engine reads.

mod behaviours;
mod design;
mod groups;
mod heap;
mod library;
mod memory;
mod needs;
mod pairs;
mod picks;
mod residence;
mod tables;
mod text;
mod tiles;

use std::collections::BTreeMap;

use rogue_6502::actor::Kind;
use rogue_6502::generate::Plan;
use rogue_6502::machine::TILE_SIZE;
use rogue_6502::script::key;
use rogue_6502::script::{Argument, Var};
use rogue_6502::tables::LAST_SPECK;
use rogue_6502::text::Sound;

pub use design::Origins;
use tiles::TileLayout;

use super::resolve::{KindId, LevelDef, Resolver, Value};
use super::{Compiled, LevelsConf, Names};
use crate::dungeon::{Dungeon, DungeonLevel};
use crate::glossary::Glossary;

/// The numbers that are known only once everything is resolved.
struct Numbers {
    kinds: BTreeMap<KindId, usize>,
    tiles: TileLayout,
    /// Where each run of tiles starts, if it is resident.
    tile_starts: Vec<Option<u8>>,
    /// For each level, screen and spot.
    destinations: [u8; 256],
}

impl Numbers {
    /// A faulty pack can use a kind of fixed number that it does not define.
    fn kind(&self, id: KindId) -> Kind {
        Kind(self.kinds.get(&id).copied().unwrap_or(id.index()) as u8)
    }

    fn set_tiles(&mut self, tiles: TileLayout, resolver: &Resolver) {
        self.tile_starts = (resolver.tiles.runs.iter().map(|run| tiles.find(run))).collect();
        self.tiles = tiles;
    }

    fn argument(&self, value: Value) -> Argument {
        match value {
            Value::Variable(var) => Argument::Variable(var),
            _ => Argument::Number(self.byte(value)),
        }
    }

    fn byte(&self, value: Value) -> u8 {
        match value {
            Value::Variable(var) => var.0,
            Value::Kind(id) => self.kind(id).0,
            Value::Tile(run) => self.tile_starts[run].unwrap_or(0),
            Value::Level(place) => self.destinations[usize::from(place)],
            Value::Number(byte)
            | Value::Message(byte)
            | Value::Sound(byte)
            | Value::Puzzle(byte) => byte,
        }
    }

    /// Kinds of fixed number count even if the pack leaves them out.
    fn kind_count(&self) -> usize {
        self.kinds.values().max().map_or(0, |last| last + 1)
    }
}

/// Finds the remaining problems. The result means something only if there were no errors at all.
pub fn emit(resolver: &mut Resolver, conf: Option<&LevelsConf>) -> Option<Compiled> {
    if resolver.problems.is_full() {
        return None;
    }
    let memory = memory::fit(resolver, conf)?;
    let (numbers, mut usage) = (memory.numbers, memory.usage);
    usage.extend(resolver.variables.usage(resolver.limits));
    let mut kind_names = vec![String::new(); numbers.kind_count()];
    for (&id, &number) in &numbers.kinds {
        kind_names[number] = resolver.kinds.name(id).into();
    }
    let (levels, origins) =
        design::compile(resolver, &numbers, &memory.all_rules, &kind_names, conf)?;

    let form = |plan: &Plan, level: &LevelDef| DungeonLevel {
        plan: *plan,
        theme: numbers.tiles.theme(&resolver.tiles, level),
        entering: level.entering.filter(|_| conf.is_none()),
        leaving: level.leaving.filter(|_| conf.is_none()),
        tune: level.tune,
        other_form: None,
    };
    let plans = levels
        .iter()
        .flat_map(|levels| levels.plans.iter().zip(&levels.other_plans));
    let dungeon_levels = Vec::from_iter((0..).zip(plans).map(|(number, (plan, other_plan))| {
        // LEVELS.CONF can have more levels than the pack, and not those that the texts describe.
        let level = &resolver.levels[(resolver.levels.len() - 1).min(number)];
        let other = other_plan.as_ref().zip(level.other_form.as_deref());
        DungeonLevel {
            other_form: other.map(|(plan, level)| Box::new(form(plan, level))),
            ..form(plan, level)
        }
    }));
    let cover = std::mem::take(&mut resolver.cover);
    let (mut tables, tiles) = (memory.tables, numbers.tiles.pictures(&resolver.tiles));
    let themes = (dungeon_levels.iter())
        .flat_map(|level| [level].into_iter().chain(level.other_form.as_deref()))
        .map(|form| &form.theme[..]);
    tables.0[LAST_SPECK] = tiles::last_speck(themes.chain([&tiles[TILE_SIZE..]]));
    let dungeon = Dungeon {
        name: cover.name,
        author: cover.author,
        ending: cover.ending,
        glossary: glossary(resolver, &numbers, &kind_names),
        kind_names,
        tables,
        library: memory.library,
        abouts: memory.abouts,
        wordings: cover.wordings,
        tiles,
        title: cover.title,
        victory: cover.victory,
        title_tune: cover.title_tune,
        victory_tune: cover.victory_tune,
        death_tune: cover.death_tune,
        levels: dungeon_levels,
        levels_conf: levels
            .as_ref()
            .map_or(vec![0], |levels| levels.conf.clone()),
        atlases: levels
            .iter()
            .flat_map(|levels| levels.atlases.clone())
            .collect(),
        pick_tables: (levels.as_ref())
            .and_then(|levels| levels.pick_tables().copied().map(Box::new)),
        puzzles: resolver.puzzles.records(),
        seed: None,
        start_level: 0,
    };
    let names = names(resolver, &numbers);
    Some(Compiled {
        dungeon,
        levels,
        names,
        origins,
        usage,
        win: None,
        warnings: resolver.problems.clone(),
    })
}

fn glossary(resolver: &Resolver, numbers: &Numbers, kinds: &[String]) -> Glossary {
    let variables = resolver.variables.numbers.iter();
    let own = variables.filter(|(_, var)| var.spec().is_none() && var.0 < Var::HERO_COUNT);
    let mut glossary = Glossary {
        kinds: kinds.into(),
        variables: own.map(|(name, var)| (name.clone(), var.0)).collect(),
        ..Glossary::default()
    };
    for (&id, kind) in &resolver.kinds.used {
        let Kind(number) = numbers.kind(id);
        let states = Vec::from_iter(kind.states.iter().map(|state| state.text.clone()));
        glossary
            .states
            .extend((!states.is_empty()).then_some((number, states)));
        let rules = kind.rules.iter().map(|rule| {
            (
                key(rule.state, rule.event),
                resolver.problems.locate(rule.span),
            )
        });
        glossary.rules.insert(number, rules.collect());
    }
    glossary
}

fn names(resolver: &Resolver, numbers: &Numbers) -> Names {
    let states = resolver.kinds.used.iter().map(|(&id, kind)| {
        (
            resolver.kinds.name(id).into(),
            kind.states.iter().map(|state| state.text.clone()).collect(),
        )
    });
    let sounds = (0..=u8::MAX).zip(resolver.sounds.keys());
    Names {
        variables: resolver.variables.numbers.clone().into_iter().collect(),
        tiles: numbers.tiles.slots.clone(),
        pictures: (resolver.tiles.sets.values().chain([&resolver.tiles.usual]))
            .flatten()
            .map(|(name, picture)| (name.clone(), *picture))
            .collect(),
        levels: resolver
            .levels
            .iter()
            .map(|level| level.name.text.clone())
            .collect(),
        states: states.collect(),
        sounds: sounds
            .map(|(number, name)| (name.clone(), Sound(number)))
            .collect(),
    }
}
