//! Gives each figure a body and a shadow, and puts them where the figure is.

use std::f32::consts::PI;

use bevy::prelude::*;
use shakmaty::{ByColor, ByRole, Piece, Role};

use super::grain::{channels, figured, polish};
use super::shade::Shades;
use super::{BoardAnchor, Wash, painted, staunton};
use crate::geometry::{HALF_BOARD, THICKNESS};
use crate::{Figure, Quality};
use kibitz_ecs::settings::Theme;

/// How far a shadow floats above the ground, in squares, so that it does not flicker into it.
const SHADE_FLOAT: f32 = 0.006;

#[derive(Resource)]
pub(super) struct PieceSet {
    pub shapes: ByRole<Handle<Mesh>>,
    finishes: ByColor<Handle<StandardMaterial>>,
}

impl FromWorld for PieceSet {
    fn from_world(world: &mut World) -> Self {
        let quality = *world.resource::<Quality>();
        let materials = world.resource::<Assets<StandardMaterial>>();
        Self {
            finishes: ByColor::new_with(|_| materials.reserve_handle()),
            shapes: ByRole::new_with(|role| world.add_asset(staunton::mesh(role, quality))),
        }
    }
}

/// A figure's children. The figure's own entity stays at the anchor.
#[derive(Component)]
pub(super) struct Parts {
    body: Entity,
    shadow: Entity,
}

pub(super) fn finish_pieces(
    (theme, quality, set): (Res<Theme>, Res<Quality>, Res<PieceSet>),
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut images: ResMut<Assets<Image>>,
) -> Result {
    let look = &theme.pieces;
    for (colour, finish) in [look.white, look.black]
        .map(channels)
        .into_iter()
        .zip(set.finishes.iter())
    {
        let grain = painted(UVec2::splat(256), *quality == Quality::Full, |point| {
            figured(look.material, colour, point.yx() * vec2(2.2, 1.8)).extend(1.0)
        });
        let material = StandardMaterial {
            base_color_texture: Some(images.add(grain)),
            ..polish(look.material, false)
        };
        materials.insert(finish, material)?;
    }
    Ok(())
}

pub(super) fn dress_figures(
    mut commands: Commands,
    (set, shades): (Res<PieceSet>, Res<Shades>),
    anchor: Single<Entity, With<BoardAnchor>>,
    bare: Query<(Entity, &Figure), Without<Parts>>,
) {
    for (entity, figure) in &bare {
        let Piece { color, role } = figure.piece();
        let finish = MeshMaterial3d(set.finishes.get(color).clone());
        let body = commands
            .spawn((Mesh3d(set.shapes.get(role).clone()), finish))
            .id();
        let shadow = (
            Mesh3d(shades.looks.get(role).0.clone()),
            shades.wash(role, 0.0),
        );
        let shadow = commands.spawn(shadow).id();
        commands
            .entity(entity)
            .insert((
                Parts { body, shadow },
                ChildOf(*anchor),
                Transform::IDENTITY,
                Visibility::default(),
            ))
            .add_children(&[body, shadow]);
    }
}

pub(super) fn pose_figures(
    figures: Query<(Ref<Figure>, Ref<Parts>)>,
    shades: Res<Shades>,
    mut places: Query<&mut Transform>,
    mut washes: Query<&mut MeshMaterial3d<Wash>>,
) {
    for (figure, parts) in &figures {
        if !figure.is_changed() && !parts.is_added() && !shades.is_changed() {
            continue;
        }
        let Ok([mut body, mut shadow]) = places.get_many_mut([parts.body, parts.shadow]) else {
            continue;
        };
        let pose = figure.pose();
        // A size of nothing has no inverse, which lighting needs.
        let scale = pose.scale.max(Vec3::splat(0.001));
        *body = pose
            .with_scale(scale)
            .with_rotation(pose.rotation * stance(figure.piece()));

        let is_on_board = pose.translation.xz().abs().max_element() < HALF_BOARD;
        let ground = if is_on_board { 0.0 } else { -THICKNESS };
        let height = (pose.translation.y - ground).max(0.0);
        if let Ok(mut wash) = washes.get_mut(parts.shadow) {
            let now = shades.wash(figure.piece().role, height);
            wash.reborrow()
                .map_unchanged(|wash| &mut wash.0)
                .set_if_neq(now.0);
        }
        let at = pose.translation.xz() + shades.fall * height;
        *shadow = Transform::from_xyz(at.x, ground + SHADE_FLOAT, at.y)
            .with_rotation(Quat::from_rotation_y(-shades.fall.to_angle()))
            .with_scale(Vec3::splat(scale.x));
    }
}

fn stance(piece: Piece) -> Quat {
    // Seen head on, a knight is only a post, so it looks along the rank and a little forward.
    let turn = if piece.role == Role::Knight {
        PI - 0.3
    } else {
        0.0
    };
    Quat::from_rotation_y(turn + piece.color.fold_wb(0.0, PI))
}
