//! The names of the files and ranks on the board's border, upright for whoever looks.

use std::f32::consts::PI;

use bevy::prelude::*;

use super::anchor::Anchors;
use super::{Layer, UnlitMaterial, painted};
use crate::Quality;
use crate::lettering::{Lettering, sheet};
use crate::shown::Shown;
use kibitz_ecs::settings::{Colour, Theme};
use kibitz_game::typeset::Typeface;

const NAMES: &str = "abcdefgh12345678";
/// The side of a name's part of the texture, in texels and in squares.
const CELL: (u32, f32) = (64, 0.42);
/// The middle of the border, in squares from the board's centre.
const BORDER: f32 = 4.28;

#[derive(Resource)]
pub(super) struct CoordinateMaterial(Handle<UnlitMaterial>);

/// Holds whether they are upright for Black.
#[derive(Component)]
pub(super) struct Coordinates(bool);

impl FromWorld for CoordinateMaterial {
    fn from_world(world: &mut World) -> Self {
        let (size, cell) = (uvec2(NAMES.len() as u32, 1) * CELL.0, CELL.0 as f32);
        let mut names = sheet(size.x, size.y);
        let lettering = Lettering::new(Typeface::SerifBold, 0.68 * cell);
        for (index, name) in NAMES.char_indices() {
            let middle = vec2(
                index as f32 + 0.5,
                if name.is_alphabetic() { 0.44 } else { 0.5 },
            ) * cell;
            lettering.centre(
                &mut names,
                &name.to_string(),
                middle.into(),
                Colour([255; 4]),
            );
        }
        let texture = painted(
            size,
            *world.resource::<Quality>() == Quality::Full,
            |point| {
                let texel = (point * size.as_vec2()).as_uvec2();
                let ink = names
                    .pixel(texel.x, texel.y)
                    .map_or(0, |pixel| pixel.alpha());
                Vec3::ONE.extend(f32::from(ink) / 255.0)
            },
        );
        let texture = world.add_asset(texture);
        Self(world.add_asset(UnlitMaterial::new(Some(texture), Layer::Marks)))
    }
}

pub(super) fn spawn_coordinates(
    mut commands: Commands,
    (boards, anchors): (Query<&Shown>, Anchors),
    old: Query<(Entity, &Coordinates, &ChildOf)>,
    (letters, theme): (Res<CoordinateMaterial>, Res<Theme>),
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<UnlitMaterial>>),
) {
    if theme.is_changed()
        && let Some(mut material) = materials.get_mut(&letters.0)
    {
        material.tint = theme.board.lettering.bevy().into();
    }
    for shown in &boards {
        let Some((anchor, _)) = anchors.of(shown.board) else {
            continue;
        };
        let flipped = shown.diagram.flipped;
        match old.iter().find(|it| it.2.parent() == anchor) {
            Some((_, old, _)) if old.0 == flipped => continue,
            Some((old, ..)) => commands.entity(old).despawn(),
            None => {}
        }
        commands.spawn((
            (Coordinates(flipped), ChildOf(anchor)),
            Mesh3d(
                names(flipped)
                    .map(|all| meshes.add(all))
                    .unwrap_or_default(),
            ),
            MeshMaterial3d(letters.0.clone()),
            Transform::from_rotation(Quat::from_rotation_y(PI * f32::from(flipped))),
        ));
    }
}

fn names(flipped: bool) -> Option<Mesh> {
    let names = (0..8).flat_map(|index| {
        let along = (index as f32 - 3.5) * if flipped { -1.0 } else { 1.0 };
        let places = [
            (0, vec2(along, BORDER)),
            (8, vec2(-BORDER, -along)),
            (8, vec2(BORDER, -along)),
        ];
        places.map(|(first, at)| name(first + index, at))
    });
    names.reduce(|mut all, name| {
        all.merge(&name).expect("the names are meshes of one kind");
        all
    })
}

fn name(index: usize, at: Vec2) -> Mesh {
    let corners = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)];
    let in_texture = corners.map(|(x, y)| [(index as f32 + x) / NAMES.len() as f32, y]);
    Mesh::from(Plane3d::new(Vec3::Y, Vec2::splat(CELL.1 / 2.0)))
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, in_texture.to_vec())
        .translated_by(vec3(at.x, 0.003, at.y))
}
