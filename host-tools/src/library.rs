//! A dungeon's library on the host. `rogue_6502::store::library` describes its bytes.

use rogue_6502::World;
use rogue_6502::machine::{TILE_SIZE, Tiles};
use rogue_6502::store::library::Loader;

#[derive(Clone, Debug)]
pub struct Library {
    /// At most `PART_SIZE` bytes, as is each of the other parts.
    pub index: Vec<u8>,
    pub parts: Vec<Vec<u8>>,
}

impl Library {
    /// Loads what `world` needs as level `level`, as the game does.
    pub fn load(&self, world: &mut World, level: u8, tiles: &mut Tiles) {
        let mut loader = Loader::EMPTY;
        loader.plan(&self.index, world, level);
        for (number, part) in (1..).zip(&self.parts) {
            let mut at = 0;
            while loader.wants_part(number)
                && let Some(card) = loader.take_wanted(part, &mut at)
            {
                if let Some(slots) = loader.install(&card, &mut world.tables) {
                    let length = slots.len() * TILE_SIZE;
                    tiles[usize::from(slots.start) * TILE_SIZE..][..length]
                        .copy_from_slice(&part[at - length..at]);
                }
            }
        }
    }
}
