//! What the tiles mean, as the manual explains them.
//!
//! Each level loads its own tiles, so the bot knows one by its picture and not by its number.

use std::collections::HashMap;
use std::sync::Arc;

use rogue_6502::machine::{DIM, TILE_COUNT, Tile, Tiles};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Unseen,
    Floor,
    Wall,
    /// Safe to walk on or through, and of no other interest.
    Passage,
    Obstacle,
    /// Can be crossed at a price.
    Hazard,
    /// A hazard, unless it is the only way out.
    Teleporter,
    /// Worth walking onto.
    Item,
    /// Worth walking into once.
    Prize,
    GreatKey,
    LockedDoor,
    /// Opens for gold.
    TollGate,
    /// Opens to a signal, or else it is the gate of a vault.
    Gate,
    Button,
    StairsUp,
    /// Locked stairs, or the way out.
    LockedExit,
    LitBomb,
    Hero,
    Monster(Sort),
    /// A missile's path, a blast or a warning, which hides the cell for a turn.
    Flash,
    Asleep,
    Ally,
}

/// What the bestiary says that makes a difference to a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Plain,
    /// It never comes to the hero.
    Rooted,
    /// It attacks from afar, so waiting for it is no use.
    Shooter,
    /// Missiles cannot harm it.
    Shielded,
    Undead,
    /// Meat tames it, and it is worth taming.
    Beast,
    /// It has a great key.
    Boss,
}

impl Meaning {
    pub fn is_terrain(self) -> bool {
        matches!(self, Self::Floor | Self::Wall)
    }
}

/// Every tile that is not listed is an obstacle.
const MEANINGS: &[(Meaning, &str)] = &[
    (Meaning::Floor, "floor floor_b floor_c"),
    (Meaning::Wall, "wall wall_b wall_c wall_d"),
    (
        Meaning::Passage,
        "door door_open gate_open pressure_plate water water_2 web grass reeds vent",
    ),
    (
        Meaning::Hazard,
        "pit rubble slime fire fire_2 spikes spikes_down block crusher_open platform swamp_gas \
         poison_gas",
    ),
    (Meaning::Teleporter, "teleporter teleporter_2"),
    (
        Meaning::Item,
        "dagger sword axe runeblade spear rapier staff flail maul firebrand leather chain \
         plate_armour cloak robe apron spiked_mail ring stone dart javelin sling hatchet net \
         caltrops seeds wand potion scroll bread meat mushroom torch gold gem key map ankh bomb \
         red_flask blue_flask green_flask milky_flask smoky_flask golden_flask black_flask \
         pink_flask fizzy_flask striped_flask violet_flask clear_flask",
    ),
    (Meaning::Prize, "chest bones switch_off"),
    (Meaning::GreatKey, "great_key"),
    (Meaning::LockedDoor, "door_locked"),
    (Meaning::TollGate, "toll_gate"),
    (Meaning::Gate, "gate"),
    (Meaning::Button, "button"),
    (Meaning::StairsUp, "stairs_up"),
    (Meaning::LockedExit, "stairs_locked way_out"),
    (Meaning::LitBomb, "bomb_lit bomb_lit_2"),
    (Meaning::Hero, "hero"),
    (
        Meaning::Monster(Sort::Plain),
        "rat spider serpent bat slug kobold thief ooze droplet ogre guard troll gargoyle golem \
         toad jackal cat monkey leech bloat belcher wisp watchman chaplain duelist salamander \
         sapper gremlin clockwork undine tome harpy prisoner poacher guardian \
         chained_prisoner chained_poacher",
    ),
    (
        Meaning::Monster(Sort::Rooted),
        "fungus mimic boulder turret strangler lodestone eel",
    ),
    (
        Meaning::Monster(Sort::Shooter),
        "archer imp mage necromancer pikeman headsman watcher jester",
    ),
    (Meaning::Monster(Sort::Shielded), "beetle knight"),
    (
        Meaning::Monster(Sort::Undead),
        "zombie skeleton wraith ghoul vampire phantom",
    ),
    (Meaning::Monster(Sort::Beast), "hound bear"),
    (
        Meaning::Monster(Sort::Boss),
        "jailer drake warden warden_caster warden_wrath",
    ),
    (Meaning::Flash, "arrow bolt blast hit warning"),
    (Meaning::Asleep, "asleep"),
    (Meaning::Ally, "ally"),
];

#[derive(Clone)]
pub struct Legend {
    by_picture: Arc<HashMap<Tile, Meaning>>,
    loaded: Box<Tiles>,
    by_number: [Meaning; TILE_COUNT],
}

impl Legend {
    /// From the name and picture of every tile.
    pub fn new(pictures: &[(String, Tile)]) -> Self {
        let meaning = |(name, picture): &(String, Tile)| {
            let is_listed = |list: &str| list.split(' ').any(|listed| listed == name);
            let row = MEANINGS.iter().find(|(_, list)| is_listed(list))?;
            Some((*picture, row.0))
        };
        Self {
            by_picture: Arc::new(pictures.iter().filter_map(meaning).collect()),
            loaded: Box::new([0; _]),
            by_number: [Meaning::Unseen; _],
        }
    }

    /// Looks at the pictures that the game draws with now.
    pub fn learn(&mut self, tiles: &Tiles) {
        if *self.loaded == *tiles {
            return;
        }
        *self.loaded = *tiles;
        for (meaning, picture) in self.by_number.iter_mut().zip(tiles.as_chunks().0) {
            *meaning = match self.by_picture.get(picture) {
                _ if *picture == [0; _] => Meaning::Unseen,
                known => known.copied().unwrap_or(Meaning::Obstacle),
            };
        }
    }

    pub fn meaning(&self, tile: u8) -> Meaning {
        self.by_number[usize::from(tile & !DIM)]
    }
}
