//! How many monsters and items the compiled dungeon has, and how they differ.

use std::collections::BTreeSet;

use a2rogue::code::{self, Operation};
use a2rogue::pack::Pack;
use rogue_6502::actor::{ActorId, Field, Kind};
use rogue_6502::level::Level;
use rogue_6502::script::{Argument, NOT, Need, Op, Operand, Var, key};
use rogue_6502::tables::{Features, Tables, Traits};

/// The variables that a rule compares with a kind, to ask for it.
const KIND_VARIABLES: [Var; 4] = [Var::WEAPON, Var::ARMOUR, Var::RING, Var::SOURCE];

/// A rule without its numbers, tiles, sounds and texts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    key: u8,
    /// Each operation, with its variables and the kinds that it brings about.
    operations: Vec<(u8, Vec<u8>)>,
}

/// The rules of `kind`, each with the kinds that it asks for.
fn rules(tables: &Tables, kind: Kind) -> Vec<(Shape, Vec<u8>)> {
    let mut rules = Vec::new();
    for rule in code::rules(tables, kind) {
        let (mut operations, mut asked) = (Vec::new(), Vec::new());
        for Operation {
            op,
            negated,
            operands,
        } in rule.operations
        {
            let (mut kept, mut asks) = (Vec::new(), [Op::Lose, Op::Has].contains(&op));
            for (argument, &operand) in operands.into_iter().zip(op.spec().operands) {
                match argument {
                    Argument::Variable(var) => {
                        asks = op == Op::Equal && KIND_VARIABLES.contains(&var);
                        kept.push(var.0);
                    }
                    Argument::Number(kind) if asks => asked.push(kind),
                    Argument::Number(kind) if operand == Operand::Named(Need::Placeable) => {
                        kept.push(kind);
                    }
                    Argument::Number(_) => {}
                }
            }
            operations.push((op as u8 | if negated { NOT } else { 0 }, kept));
        }
        let key = key(rule.state, rule.event);
        rules.push((Shape { key, operations }, asked));
    }
    rules
}

#[test]
fn sixty_monsters_three_bosses_and_75_items_that_differ_in_more_than_numbers() {
    let dungeon = Pack::default_dungeon().compile().unwrap().dungeon;
    let tables = &*dungeon.tables;
    let kinds = (0..dungeon.kind_names.len() as u8).map(Kind);
    let with = |wanted| {
        Vec::from_iter(
            kinds
                .clone()
                .filter(|&kind| tables.traits(kind).contains(wanted)),
        )
    };
    let (monsters, items) = (with(Traits::MONSTER), with(Traits::ITEM));
    let is_boss = |kind: &&Kind| tables.features(**kind).contains(Features::BOSS);
    // Three are allies.
    assert_eq!((monsters.len() - 3, items.len()), (60, 75));
    assert_eq!(monsters.iter().filter(is_boss).count(), 3);
    for kind in monsters
        .iter()
        .chain(&items)
        .map(|kind| usize::from(kind.0))
    {
        assert!(
            !dungeon.abouts[kind].is_empty(),
            "{}",
            dungeon.kind_names[kind]
        );
    }

    // An item is its own rules, and all others that ask for it. Rules that only some levels load
    // are not seen here, which can only make more items look alike.
    let all = Vec::from_iter(kinds.clone().flat_map(|kind| rules(tables, kind)));
    let nature = |&item: &Kind| {
        let asking = all.iter().filter(|(_, asked)| asked.contains(&item.0));
        let own = rules(tables, item).into_iter().map(|(shape, _)| shape);
        BTreeSet::from_iter(own.chain(asking.map(|(shape, _)| shape.clone())))
    };
    let natures = Vec::from_iter(items.iter().map(nature));
    let has_twin = |own| natures.iter().filter(|&other| other == own).count() > 1;
    let twins = (items.iter().zip(&natures)).filter(|&(_, own)| has_twin(own));
    let twins = Vec::from_iter(twins.map(|(item, _)| &dungeon.kind_names[usize::from(item.0)]));
    assert!(twins.iter().any(|name| *name == "dart"), "{twins:?}");
    assert!(twins.len() <= items.len() / 5, "{twins:?}");

    // A monster's own rules are loaded with it.
    let nature = |&monster: &Kind| {
        let mut level = Level::EMPTY;
        level.actors[(Field::Kind, ActorId(1))] = monster.0;
        let loaded = dungeon.scenery(0, 0, &level).tables;
        let shapes = rules(&loaded, monster).into_iter().map(|(shape, _)| shape);
        (loaded.traits(monster).bits(), BTreeSet::from_iter(shapes))
    };
    let natures = Vec::from_iter(monsters.iter().map(nature));
    let has_twin = |own: &_| natures.iter().filter(|other| *other == own).count() > 1;
    let twins = natures.iter().filter(|own| has_twin(own)).count();
    assert!((2..=monsters.len() / 5).contains(&twins), "{twins}");
}

#[test]
fn monsters_of_the_first_release_keep_the_numbers_of_their_states() {
    let compiled = Pack::default_dungeon().compile().unwrap();
    let states = [
        "asleep",
        "hunting",
        "wandering",
        "fleeing",
        "winding_up",
        "stooping",
    ];
    for (number, state) in (0..).zip(states) {
        assert_eq!(compiled.state("golem", state), Some(number), "{state}");
    }
}
