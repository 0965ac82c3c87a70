//! The ghost's body on the 3D board.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::pieces::{PieceSet, resting_rotation};
use super::{BoardAnchor, ShowsTable};
use crate::motion::GhostPose;
use kibitz_ecs::settings::Theme;

/// Of a white and of a black ghost. Blending is linear here, which makes dark colours look weaker.
const OPACITY: (f32, f32) = (0.6, 0.85);

#[derive(Component)]
pub(super) struct GhostBody(shakmaty::Piece);

pub(super) fn pose_ghost(
    (pose, set, theme): (Res<GhostPose>, Res<PieceSet>, Res<Theme>),
    anchor: Single<Entity, (With<BoardAnchor>, Without<ShowsTable>)>,
    mut bodies: Query<(Entity, &GhostBody, &mut Transform)>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    if !pose.is_changed() {
        return;
    }
    let mut wanted = pose.0;
    for (entity, body, mut place) in &mut bodies {
        match wanted.take_if(|(piece, _)| *piece == body.0) {
            Some((_, at)) => place.translation = at,
            None => commands.entity(entity).despawn(),
        }
    }
    if let Some((piece, at)) = wanted {
        let colour = piece.color.fold_wb(theme.pieces.white, theme.pieces.black);
        commands.spawn((
            (GhostBody(piece), NotShadowCaster, ChildOf(*anchor)),
            Mesh3d(set.shapes.get(piece.role).clone()),
            MeshMaterial3d(
                materials.add(
                    colour
                        .bevy()
                        .with_alpha(piece.color.fold_wb(OPACITY.0, OPACITY.1)),
                ),
            ),
            Transform::from_translation(at).with_rotation(resting_rotation(piece)),
        ));
    }
}
