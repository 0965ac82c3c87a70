//! Where each 3D board stands.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::shadows::ShadowFall;
use crate::shown::Shown;

/// Where the 3D board stands. The board, its pieces and its marks become this entity's children,
/// so its `Transform` places and scales them all. An app has one, besides any with [`ShowsTable`].
#[derive(Component, Debug, Clone, Copy, Default)]
#[require(Transform, Visibility, ShadowFall)]
pub struct BoardAnchor;

/// Makes a further 3D board, which shows this table. Its `Transform` places it.
///
/// Views, drawings and scripts are for the main board alone.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
#[require(BoardAnchor, Shown)]
pub struct ShowsTable(pub Entity);

#[derive(SystemParam)]
pub(super) struct Anchors<'w, 's>(
    Query<'w, 's, (Entity, Ref<'static, BoardAnchor>, Has<ShowsTable>)>,
);

impl Anchors<'_, '_> {
    /// The anchor of a board as [`Figure::board`](crate::Figure::board) names it, and whether it is new.
    pub fn of(&self, board: Option<Entity>) -> Option<(Entity, bool)> {
        let found = self
            .0
            .iter()
            .find(|(anchor, _, is_further)| is_further.then_some(*anchor) == board);
        found.map(|(entity, anchor, _)| (entity, anchor.is_added()))
    }
}
