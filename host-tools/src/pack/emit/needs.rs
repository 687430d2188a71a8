//! Which kinds each level can come to have, and which can come with the hero.

use std::collections::{BTreeMap, BTreeSet};

use rogue_6502::actor::Kind;
use rogue_6502::hero::{EQUIPMENT, FOLLOWER_COUNT, POCKET_COUNT};
use rogue_6502::script::{Effect, Need, Operand};
use rogue_6502::tables::Traits;

use super::Numbers;
use crate::levels::parse_conf;
use crate::pack::LevelsConf;
use crate::pack::resolve::{Holdings, KindDef, KindId, LevelDef, Resolver, Value};

/// Kinds by number, or levels.
pub type Set = BTreeSet<u8>;

/// How many more different items have room for their own pictures, at least, if tables give some.
const PICKED_ITEMS: usize = 4;

pub struct Needs {
    /// What each kind's rules can make, give, or put in a variable.
    pub brings: BTreeMap<u8, Set>,
    /// Each kind with all that it can bring about, at any remove.
    pub closures: BTreeMap<u8, Set>,
    /// The level that each of the next three lists speaks of. One with two forms is there twice.
    pub numbers: Vec<u8>,
    /// What each level can be made with, apart from the items of its tables.
    pub placed: Vec<Set>,
    /// The same, with all that they and the hero can bring about.
    pub levels: Vec<Set>,
    /// The same again, parted into what is there without the weighted rooms, what each of those
    /// adds, and how many of them there can be.
    pub parts: Vec<(Set, Vec<Set>, usize)>,
    /// What can be in the inventory.
    pub carried: Set,
    /// Kinds that can come with the hero, and how many of them can at once.
    pub companions: Vec<(Set, usize)>,
    /// The kinds whose param can be a kind, and the hero's variables that can.
    pub holders: Set,
    pub variables: Set,
}

impl Needs {
    pub fn new(
        resolver: &Resolver,
        numbers: &Numbers,
        holdings: &Holdings,
        conf: Option<&LevelsConf>,
    ) -> Self {
        let number = |id: KindId| numbers.kind(id).0;
        let kinds_of = |values: &BTreeSet<Value>| -> Set {
            (values.iter().filter_map(|value| value.kind()).map(number)).collect()
        };
        let used = resolver.kinds.used.iter();
        let brings: BTreeMap<_, Set> = (used.clone())
            .map(|(&id, kind)| (number(id), brought_by(kind).map(number).collect()))
            .collect();
        let closures: BTreeMap<_, _> = (brings.keys())
            .map(|&kind| (kind, closure(&brings, [kind])))
            .collect();

        let mut picked_items = Set::new();
        let mut without_picked_items = |mut level: LevelDef| -> Set {
            let items =
                (level.picked).extract_if(.., |thing| holdings.carried.contains(&thing.kind));
            picked_items.extend(items.map(|thing| number(thing.kind)));
            resolver.kinds_in(&level).into_iter().map(number).collect()
        };
        let mut parts = Vec::new();
        let records = conf.and_then(|conf| parse_conf(&conf.bytes).ok());
        let (level_numbers, placed): (Vec<u8>, Vec<Set>) = match records {
            Some(records) => (records.iter())
                .map(|record| {
                    let counted = (0..).zip(record.counts).filter(|&(_, count)| count != 0);
                    (
                        record.number,
                        counted.map(|(kind, _)| kind).collect::<Set>(),
                    )
                })
                .unzip(),
            None => (resolver.forms())
                .map(|(number, level)| {
                    let mut with = |weighted: &[_]| {
                        let weighted = weighted.to_vec();
                        without_picked_items(LevelDef {
                            weighted,
                            ..level.clone()
                        })
                    };
                    let rooms = Vec::from_iter(level.weighted.chunks(1).map(&mut with));
                    parts.push((with(&[]), rooms, level.picks.into()));
                    (number, with(&level.weighted))
                })
                .unzip(),
        };
        let way_out = resolver.kinds.used.get_key_value(&resolver.cover.way_out);
        let basics = (0..=Kind::STAIRS_UP.0).chain(way_out.map(|(&id, _)| number(id)));
        let with_basics = |placed: &Set| closure(&brings, basics.clone().chain(placed.clone()));

        let carried: Set = holdings.carried.iter().copied().map(number).collect();
        let monsters = used.filter(|(_, kind)| kind.traits.contains(Traits::MONSTER));
        let mut companions = vec![
            (
                carried.clone(),
                item_count(&carried, &picked_items, &closures),
            ),
            (
                monsters.map(|(&id, _)| number(id)).collect(),
                FOLLOWER_COUNT,
            ),
        ];
        // `edit` can equip the hero with anything.
        let mut variables = Set::from(EQUIPMENT.map(|var| var.0));
        for (var, values) in &holdings.variables {
            let kinds = kinds_of(values);
            if !kinds.is_empty() {
                variables.insert(var.0);
                companions.push((kinds, 1));
            }
        }
        let params = holdings.params.iter();
        let holders = params.filter(|(_, values)| !kinds_of(values).is_empty());
        let unparted = placed[parts.len()..].iter();
        parts.extend(unparted.map(|kinds| (kinds.clone(), Vec::new(), 0)));
        let parts = parts.iter().map(|(sure, rooms, most)| {
            (
                with_basics(sure),
                rooms.iter().map(with_basics).collect(),
                *most,
            )
        });
        Self {
            parts: parts.collect(),
            levels: placed.iter().map(with_basics).collect(),
            holders: holders.map(|(&id, _)| number(id)).collect(),
            numbers: level_numbers,
            placed,
            brings,
            closures,
            carried,
            companions,
            variables,
        }
    }
}

/// How many of the items that take most room each level must allow for.
///
/// This covers all that can be there and can bring about more than items. Items' own pictures are
/// loaded last, so with more items than this, only those give way to the stand-in.
fn item_count(carried: &Set, picked: &Set, closures: &BTreeMap<u8, Set>) -> usize {
    let pockets = usize::from(POCKET_COUNT);
    if picked.is_empty() {
        return pockets;
    }
    let bringers = |items: &Set| {
        let brings_more = |item: &&u8| !closures[item].is_subset(carried);
        items.iter().filter(brings_more).count()
    };
    (bringers(carried).min(pockets + bringers(picked))).max(pockets + PICKED_ITEMS)
}

fn brought_by(kind: &KindDef) -> impl Iterator<Item = KindId> {
    let operations = kind.rules.iter().flat_map(|rule| &rule.operations);
    operations.flat_map(|operation| {
        let operands = operation.op.spec().operands.iter();
        let brought = operands.zip(&operation.operands).filter(|(wanted, _)| {
            matches!(wanted, Operand::Named(Need::Changeable | Need::Placeable))
                || operation.op.has(Effect::Copies)
        });
        brought.filter_map(|(_, value)| value.kind())
    })
}

fn closure(brings: &BTreeMap<u8, Set>, kinds: impl IntoIterator<Item = u8>) -> Set {
    let (mut all, mut waiting) = (Set::new(), Vec::from_iter(kinds));
    while let Some(kind) = waiting.pop() {
        if all.insert(kind) {
            waiting.extend(brings.get(&kind).into_iter().flatten());
        }
    }
    all
}
