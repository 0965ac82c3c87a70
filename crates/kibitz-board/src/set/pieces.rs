//! Spawns a mesh and a shadow for each figure, and moves them with it.

use std::f32::consts::PI;
use std::path::PathBuf;

use bevy::prelude::*;
use shakmaty::{ByColor, ByRole, Piece, Role};

use super::anchor::Anchors;
use super::grain::{channels, substance_colour, substance_material};
use super::shadows::{PieceShadows, ShadowFall};
use super::{UnlitMaterial, models, painted, staunton};
use crate::geometry::{HALF_BOARD, THICKNESS};
use crate::{Figure, Quality};
use kibitz_ecs::settings::{FileRefused, Theme};

/// How far a shadow floats above the ground, in squares, so that it does not flicker into it.
const SHADOW_OFFSET: f32 = 0.006;

#[derive(Resource)]
pub(super) struct PieceSet {
    pub shapes: ByRole<Handle<Mesh>>,
    materials: ByColor<Handle<StandardMaterial>>,
}

impl FromWorld for PieceSet {
    fn from_world(world: &mut World) -> Self {
        let quality = *world.resource::<Quality>();
        let materials = world.resource::<Assets<StandardMaterial>>();
        Self {
            materials: ByColor::new_with(|_| materials.reserve_handle()),
            shapes: ByRole::new_with(|role| world.add_asset(staunton::mesh(role, quality))),
        }
    }
}

/// A figure's children. The figure's own entity stays at the anchor.
#[derive(Component)]
pub(super) struct FigureMeshes {
    body: Entity,
    shadow: Entity,
}

pub(super) fn update_piece_materials(
    (theme, quality, set): (Res<Theme>, Res<Quality>, Res<PieceSet>),
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut images: ResMut<Assets<Image>>,
) -> Result {
    let look = &theme.pieces;
    for (colour, finish) in [look.white, look.black]
        .map(channels)
        .into_iter()
        .zip(set.materials.iter())
    {
        let grain = painted(UVec2::splat(256), *quality == Quality::Full, |point| {
            substance_colour(look.material, colour, point.yx() * vec2(2.2, 1.8)).extend(1.0)
        });
        let material = StandardMaterial {
            base_color_texture: Some(images.add(grain)),
            ..substance_material(look.material, false)
        };
        materials.insert(finish, material)?;
    }
    Ok(())
}

/// Files that cannot be read leave the last good shapes.
pub(super) fn update_piece_shapes(
    (theme, quality, set): (Res<Theme>, Res<Quality>, Res<PieceSet>),
    (mut meshes, mut shadows): (ResMut<Assets<Mesh>>, ResMut<PieceShadows>),
    mut refusals: MessageWriter<FileRefused>,
    mut loaded: Local<Option<PathBuf>>,
) -> Result {
    let shapes = match &theme.pieces.models {
        wanted if *wanted == *loaded => return Ok(()),
        Some(folder) => models::load(folder),
        None => Ok(ByRole::new_with(|role| staunton::mesh(role, *quality))),
    };
    match shapes {
        Ok(shapes) => {
            for (handle, shape) in set.shapes.iter().zip(shapes) {
                meshes.insert(handle, shape)?;
            }
            (*loaded, shadows.painted_reach) = (theme.pieces.models.clone(), None);
        }
        Err(error) => _ = refusals.write(FileRefused::logged(error.to_string())),
    }
    Ok(())
}

pub(super) fn spawn_figure_meshes(
    mut commands: Commands,
    (set, shadows): (Res<PieceSet>, Res<PieceShadows>),
    anchors: Anchors,
    bare: Query<(Entity, &Figure), Without<FigureMeshes>>,
) {
    for (entity, figure) in &bare {
        let Some((anchor, _)) = anchors.of(figure.board()) else {
            continue;
        };
        let Piece { color, role } = figure.piece();
        let finish = MeshMaterial3d(set.materials.get(color).clone());
        let body = commands
            .spawn((Mesh3d(set.shapes.get(role).clone()), finish))
            .id();
        let shadow = (
            Mesh3d(shadows.looks.get(role).0.clone()),
            shadows.material(role, 0.0),
        );
        let shadow = commands.spawn(shadow).id();
        commands
            .entity(entity)
            .insert((
                FigureMeshes { body, shadow },
                ChildOf(anchor),
                Transform::IDENTITY,
                Visibility::default(),
            ))
            .add_children(&[body, shadow]);
    }
}

pub(super) fn pose_figures(
    figures: Query<(Ref<Figure>, Ref<FigureMeshes>, &ChildOf)>,
    (shadows, falls): (Res<PieceShadows>, Query<Ref<ShadowFall>>),
    mut places: Query<&mut Transform>,
    mut shadow_materials: Query<&mut MeshMaterial3d<UnlitMaterial>>,
) {
    for (figure, parts, child_of) in &figures {
        let Ok(fall) = falls.get(child_of.parent()) else {
            continue;
        };
        if !figure.is_changed() && !parts.is_added() && !fall.is_changed() {
            continue;
        }
        let Ok([mut body, mut shadow]) = places.get_many_mut([parts.body, parts.shadow]) else {
            continue;
        };
        let pose = figure.pose();
        // Lighting inverts the transform, which fails for a scale of zero.
        let scale = pose.scale.max(Vec3::splat(0.001));
        *body = pose
            .with_scale(scale)
            .with_rotation(pose.rotation * resting_rotation(figure.piece()));

        let is_on_board = pose.translation.xz().abs().max_element() < HALF_BOARD;
        let ground = if is_on_board { 0.0 } else { -THICKNESS };
        let height = (pose.translation.y - ground).max(0.0);
        if let Ok(mut material) = shadow_materials.get_mut(parts.shadow) {
            let now = shadows.material(figure.piece().role, height);
            material
                .reborrow()
                .map_unchanged(|material| &mut material.0)
                .set_if_neq(now.0);
        }
        let at = pose.translation.xz() + fall.0 * height;
        *shadow = Transform::from_xyz(at.x, ground + SHADOW_OFFSET, at.y)
            .with_rotation(Quat::from_rotation_y(-fall.0.to_angle()))
            .with_scale(Vec3::splat(scale.x));
    }
}

/// A piece has a material of its own for as long as its animation tints it.
pub(super) fn tint_figures(
    figures: Query<(&Figure, &FigureMeshes), Changed<Figure>>,
    mut finishes: Query<&mut MeshMaterial3d<StandardMaterial>>,
    (set, mut materials): (Res<PieceSet>, ResMut<Assets<StandardMaterial>>),
) {
    for (figure, parts) in &figures {
        let (usual, tint) = (set.materials.get(figure.piece().color), figure.tint());
        let Ok(mut finish) = finishes.get_mut(parts.body) else {
            continue;
        };
        let plain = materials
            .get(usual)
            .filter(|_| tint.to_linear() != LinearRgba::WHITE);
        let tinted = plain.map(|plain| StandardMaterial {
            base_color: tint,
            alpha_mode: if tint.alpha() < 1.0 {
                AlphaMode::Blend
            } else {
                AlphaMode::Opaque
            },
            ..plain.clone()
        });
        match tinted {
            None if finish.0 != *usual => finish.0 = usual.clone(),
            None => {}
            Some(tinted) if finish.0 == *usual => finish.0 = materials.add(tinted),
            Some(tinted) => {
                if let Some(mut own) = materials.get_mut(&finish.0) {
                    *own = tinted;
                }
            }
        }
    }
}

pub(super) fn resting_rotation(piece: Piece) -> Quat {
    // Seen head on, a knight is only a post, so it looks along the rank and a little forward.
    let turn = if piece.role == Role::Knight {
        PI - 0.3
    } else {
        0.0
    };
    Quat::from_rotation_y(turn + piece.color.fold_wb(0.0, PI))
}
