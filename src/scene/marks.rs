//! Lays the marks on their squares.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4};

use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::centre;
use super::set::{ChessSet, wash};
use super::shown::{Mark, Shown};
use super::stage::BoardAnchor;

/// How far marks float above the board, in squares, so that they do not flicker into it.
const FLOAT: f32 = 0.004;

#[derive(Component)]
pub(super) struct Marker;

/// The shapes and colours that each kind of mark is made of.
#[derive(Resource)]
pub(super) struct MarkLooks(Vec<(Mark, Handle<Mesh>, Handle<StandardMaterial>)>);

impl FromWorld for MarkLooks {
    fn from_world(world: &mut World) -> Self {
        let set = world.resource::<ChessSet>();
        let tile = set.tile.clone();
        let mut level =
            |mesh: Mesh| world.add_asset(mesh.rotated_by(Quat::from_rotation_x(-FRAC_PI_2)));
        let border = Annulus::new(FRAC_1_SQRT_2 * 0.85, FRAC_1_SQRT_2)
            .mesh()
            .resolution(4)
            .build();
        let border = level(border.rotated_by(Quat::from_rotation_z(FRAC_PI_4)));
        let ring = level(Annulus::new(0.39, 0.47).into());
        let disc = level(Circle::new(0.5).into());
        let dot = level(Circle::new(0.14).into());
        let looks = [
            (Mark::LastMove, &tile, Color::srgba(0.92, 0.82, 0.2, 0.45)),
            (Mark::Check, &disc, Color::srgba(1.0, 0.15, 0.1, 0.6)),
            (Mark::Disagrees, &tile, Color::srgba(1.0, 0.1, 0.1, 0.35)),
            (Mark::Disagrees, &border, Color::srgb(1.0, 0.15, 0.15)),
            (Mark::Picked, &tile, Color::srgba(0.1, 0.55, 1.0, 0.65)),
            (Mark::Target, &dot, Color::srgba(0.1, 0.55, 1.0, 0.9)),
            (Mark::Target, &ring, Color::srgba(0.1, 0.55, 1.0, 0.7)),
        ];
        Self(Vec::from(looks.map(|(mark, mesh, colour)| {
            (mark, mesh.clone(), world.add_asset(wash(colour, None)))
        })))
    }
}

pub(super) fn lay_marks(
    mut commands: Commands,
    shown: Res<Shown>,
    looks: Res<MarkLooks>,
    anchor: Single<Entity, With<BoardAnchor>>,
    old: Query<Entity, With<Marker>>,
) {
    old.iter()
        .for_each(|marker| commands.entity(marker).despawn());
    for &(square, mark) in &shown.marks {
        for (_, mesh, material) in looks.0.iter().filter(|look| look.0 == mark) {
            commands.spawn((
                Marker,
                Mesh3d(mesh.clone()),
                MeshMaterial3d(material.clone()),
                NotShadowCaster,
                Transform::from_translation(centre(square).with_y(FLOAT)),
                ChildOf(*anchor),
            ));
        }
    }
}
