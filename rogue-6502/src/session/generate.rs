//! Making a level that has not been visited.

use super::library::before_entering;
use super::{Session, Stage};
use crate::World;
use crate::generate::{ATLAS_SIZE, Atlas, Attempt, Generator, PickTables};
use crate::machine::{Drive, HiresPage};
use crate::store::data::Resource;
use crate::store::{Outcome, Store};

/// Where the drawings lie in the hi-res page. The overlay has what comes before.
pub const ATLAS_SPACE: usize = size_of::<HiresPage>() - ATLAS_SIZE;

impl Session {
    /// The level is first written when the player saves or leaves it. Until then, the last save
    /// and the seed are enough to make it again.
    #[inline(never)]
    #[cfg_attr(feature = "apple2", unsafe(link_section = ".overlay.generate"))]
    pub(super) fn generate_overlay<D: Drive>(
        &mut self,
        world: &mut World,
        page: &mut HiresPage,
        store: &mut Store<D>,
    ) -> Outcome<Stage> {
        let (mut generator, atlas): (_, &mut Atlas) =
            (Generator::EMPTY, page.last_chunk_mut().unwrap());
        generator.record = *store.read_record(bytemuck::must_cast_mut(&mut world.level.grid))?;
        let entry = store.entry();
        let (plan, drawings) = (entry.plan, entry.atlas);
        store.load(plan, bytemuck::bytes_of_mut(&mut generator.plan))?;
        store.load(drawings, atlas)?;
        world.generate_from(Attempt::FIRST, &mut generator, atlas, store.lend().1);
        store.load_resource(Resource::PickTables, atlas)?;
        world.finish_level(&mut generator, PickTables::over(atlas));
        Ok(before_entering(store.contents(), true))
    }
}
