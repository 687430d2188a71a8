//! The floors have room for the tiles and the rules of any hoard.

use a2rogue::pack::Pack;
use anyhow::Result;
use rogue_6502::actor::{ACTOR_COUNT, ActorId, Field, Kind};
use rogue_6502::level::Level;
use rogue_6502::machine::TILE_SIZE;
use rogue_6502::tables::{Column, Traits};

#[test]
fn every_item_at_once_costs_nothing_its_picture_or_its_rules() -> Result<()> {
    let compiled = Pack::default_dungeon().compile()?;
    let (dungeon, levels) = (&compiled.dungeon, compiled.levels.as_ref().unwrap());
    let all_with = |wanted| {
        let kinds = 0..dungeon.kind_names.len() as u8;
        kinds.filter(move |&kind| dungeon.tables.traits(Kind(kind)).contains(wanted))
    };
    // The first of `kinds` that differs from how it is when it has the level to itself.
    let first_loser = |number, seed, kinds: &[u8]| {
        let loaded = |kinds: &[u8]| {
            let mut level = Level::EMPTY;
            for (id, &kind) in (0..ACTOR_COUNT).zip(kinds) {
                level.actors[(Field::Kind, ActorId(id))] = kind;
            }
            dungeon.scenery(number, seed, &level)
        };
        let crowded = loaded(kinds);
        kinds.iter().copied().find(|&kind| {
            let [alone, crowded] = [&loaded(&[kind]), &crowded].map(|scenery| {
                let tile = usize::from(scenery.tables.get(Column::Tile, Kind(kind)));
                let rules = a2rogue::code::rules(&scenery.tables, Kind(kind));
                (scenery.tiles.as_chunks::<TILE_SIZE>().0[tile], rules.len())
            });
            alone != crowded
        })
    };
    for (number, seed) in (0..10).flat_map(|number| (1..=4).map(move |seed| (number, seed))) {
        let actors = levels.generate(number, seed).world.level.actors;
        let mut kinds = Vec::from_iter((0..ACTOR_COUNT).map(|id| actors.kind(ActorId(id)).0));
        // Four followers, each of which brings more with it.
        let followers = ["necromancer", "ooze", "sapper", "watchman"];
        kinds.extend(followers.map(|name| compiled.kind(name).unwrap().0));
        kinds.extend(all_with(Traits::ITEM));
        kinds.sort_unstable();
        kinds.dedup();
        assert!(kinds.len() <= ACTOR_COUNT.into());
        let loser = first_loser(number, seed, &kinds);
        assert_eq!(loser, None, "floor {number}, seed {seed}");
    }
    let too_many = all_with(Traits::MONSTER).chain(all_with(Traits::ITEM));
    let too_many = Vec::from_iter(too_many.take(ACTOR_COUNT.into()));
    assert!(first_loser(0, 1, &too_many).is_some());
    Ok(())
}
