//! The built-in custom steps. Each takes a square. With reduced motion they do nothing.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use shakmaty::Square;

use crate::script::NamedSquare;
use crate::{AddScriptStep, BoardAnchor, Figure, Pen, ShowsTable, centre};
use kibitz_ecs::settings::{Settings, Theme};

/// From a piece's axis to the rim of its foot, and from its foot to its head, in squares.
const RIM: f32 = 0.33;
const LENGTH: f32 = 1.5;
/// A piece that lies on its side rests on its foot and its head, in radians from upright.
const LYING: f32 = 1.62;
/// In squares.
const RIPPLE_RADIUS: f32 = 1.7;
const BEAM_HEIGHT: f32 = 3.2;

pub(crate) fn plugin(app: &mut App) {
    app.add_script_step("ripple", ripple)
        .add_script_step("beam", beam)
        .add_script_step("wobble", wobble)
        .add_script_step("topple", topple);
}

/// Two rings spread from the square, one after the other.
fn ripple(world: &mut World, &(NamedSquare(square), pen): &(NamedSquare, Pen), progress: f32) {
    let share = (2.0 * progress).fract();
    let place = Transform::from_translation(centre(square).with_y(0.02))
        .with_rotation(Quat::from_rotation_x(-FRAC_PI_2))
        .with_scale(Vec3::splat(
            0.4 + (RIPPLE_RADIUS - 0.4) * QuadraticOutCurve.sample_clamped(share),
        ));
    let shape = || Annulus::new(0.84, 1.0).mesh().resolution(64).build();
    let opacity = if progress > 0.0 && progress < 1.0 {
        1.0 - share * share
    } else {
        0.0
    };
    show_light(world, ("ripple", square), shape, place, pen, opacity);
}

/// A column of light rises round the piece, and fades.
fn beam(world: &mut World, &(NamedSquare(square), pen): &(NamedSquare, Pen), progress: f32) {
    let height = 0.01 + BEAM_HEIGHT * CubicOutCurve.sample_clamped(progress);
    let place = Transform::from_translation(centre(square)).with_scale(vec3(1.0, height, 1.0));
    let shape = || {
        let tube = Cylinder::new(0.5, 1.0)
            .mesh()
            .without_caps()
            .build()
            .translated_by(Vec3::Y / 2.0);
        let places = tube
            .attribute(Mesh::ATTRIBUTE_POSITION)
            .and_then(|it| it.as_float3());
        let fading = places
            .unwrap_or_default()
            .iter()
            .map(|at| [1.0, 1.0, 1.0, 1.0 - at[1]]);
        let fading = Vec::from_iter(fading);
        tube.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, fading)
    };
    show_light(
        world,
        ("beam", square),
        shape,
        place,
        pen,
        0.9 * (progress * PI).sin(),
    );
}

/// The piece circles on the rim of its foot, and comes to rest.
fn wobble(world: &mut World, &NamedSquare(square): &NamedSquare, progress: f32) {
    let way = Quat::from_rotation_y(3.0 * TAU * progress) * Vec3::X;
    tilt(
        world,
        square,
        way,
        0.3 * (progress * PI).sin() * (1.0 - progress).sqrt(),
    );
}

/// The piece falls over, to where no other stands.
fn topple(world: &mut World, &NamedSquare(square): &NamedSquare, progress: f32) {
    let mut figures = world.query::<&Figure>();
    let others = figures
        .iter(world)
        .filter(|it| it.board().is_none())
        .filter_map(Figure::square);
    let others = Vec::from_iter(others.filter(|other| *other != square).map(centre));
    // Sideways comes first, since that is seen best.
    let ways = [0, 4, 1, 3, 5, 7, 2, 6]
        .map(|eighth| Quat::from_rotation_y(eighth as f32 * TAU / 8.0) * Vec3::X);
    let room = |way: &Vec3| {
        let points = [0.6, 1.0].map(|share| centre(square) + *way * (RIM + LENGTH) * share);
        let gaps = others
            .iter()
            .flat_map(|other| points.map(|it| it.distance(*other)));
        let overhang = (points[1].abs().max_element() - 4.7).max(0.0);
        ((gaps.fold(0.7, f32::min) - 0.3 * overhang) * 20.0).round() as i32
    };
    let way = ways.into_iter().rev().max_by_key(room).unwrap_or(Vec3::X);
    tilt(
        world,
        square,
        way,
        LYING * BounceOutCurve.sample_clamped(progress),
    );
}

/// Tips the piece on a square over the rim of its foot.
fn tilt(world: &mut World, square: Square, way: Vec3, radians: f32) {
    let is_upright = radians < 1e-3 || world.resource::<Settings>().reduced_motion;
    let (turn, rim) = (
        Quat::from_axis_angle(Vec3::Y.cross(way), radians),
        way * RIM,
    );
    let pose = Transform::from_translation(centre(square) + rim - turn * rim).with_rotation(turn);
    for mut figure in world.query::<&mut Figure>().iter_mut(world) {
        if figure.board().is_none() && figure.square() == Some(square) {
            figure.hold((!is_upright).then_some(pose));
        }
    }
}

/// An effect's name and its square.
#[derive(Component, PartialEq)]
struct Light((&'static str, Square));

/// Spawns, moves or despawns an effect's glowing shape. A 2D film has nothing to draw one with.
fn show_light(
    world: &mut World,
    key: (&'static str, Square),
    shape: impl FnOnce() -> Mesh,
    place: Transform,
    pen: Pen,
    opacity: f32,
) {
    let mut lights = world.query::<(Entity, &Light, &MeshMaterial3d<StandardMaterial>)>();
    let light = lights
        .iter(world)
        .find(|it| it.1.0 == key)
        .map(|it| (it.0, it.2.id()));
    let mut anchors = world.query_filtered::<Entity, (With<BoardAnchor>, Without<ShowsTable>)>();
    let is_shown = opacity > 1e-3 && !world.resource::<Settings>().reduced_motion;
    let colour = pen
        .colour(&world.resource::<Theme>().marks)
        .bevy()
        .with_alpha(opacity);
    match (light, anchors.iter(world).next().filter(|_| is_shown)) {
        (Some((light, _)), None) => _ = world.despawn(light),
        (Some((light, material)), Some(_)) => {
            world.entity_mut(light).insert(place);
            if let Some(mut material) = world
                .resource_mut::<Assets<StandardMaterial>>()
                .get_mut(material)
            {
                material.base_color = colour;
            }
        }
        (None, Some(anchor)) if world.contains_resource::<Assets<StandardMaterial>>() => {
            let material = StandardMaterial {
                unlit: true,
                cull_mode: None,
                alpha_mode: AlphaMode::Blend,
                ..colour.into()
            };
            let look = (
                Mesh3d(world.add_asset(shape())),
                MeshMaterial3d::<StandardMaterial>(world.add_asset(material)),
            );
            world.spawn((Light(key), look, place, NotShadowCaster, ChildOf(anchor)));
        }
        (None, _) => {}
    }
}
