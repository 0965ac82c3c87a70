//! Spawns a stage: its camera, its lights and the board.

use bevy::anti_alias::fxaa::Fxaa;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::cluster::{ClusterConfig, GlobalClusterSettings};
use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;

use super::quality::Quality;
use super::set::{self, ChessSet, THICKNESS};
use super::stage::Stage;
use super::view::{BoardPicture, Orbit, looking_from};
use crate::settings::{Settings, Shadows};

/// The width of the pool of light round the board, in squares.
const GLOW_WIDTH: f32 = 22.0;

pub(super) fn spawn_stage(world: &mut World, stage: &Stage) {
    let quality = *world.resource::<Quality>();
    spawn_camera(world, stage, quality);

    let shadows = match world.resource::<Settings>().shadows {
        Shadows::Auto => quality == Quality::Full,
        chosen => chosen == Shadows::On,
    };
    for lamp in &stage.lamps {
        world.spawn((
            DirectionalLight {
                color: colour(lamp.colour),
                illuminance: lamp.lux,
                shadow_maps_enabled: shadows && lamp.shadows,
                ..default()
            },
            // The camera is never closer than 5 squares, nor farther than 60 in a usable window.
            CascadeShadowConfigBuilder {
                num_cascades: 3,
                first_cascade_far_bound: 18.0,
                maximum_distance: 60.0,
                ..default()
            }
            .build(),
            Transform::from_rotation(looking_from(lamp.azimuth, lamp.elevation)),
        ));
    }

    let board = set::board(world);
    let place = Transform::from_translation(stage.anchor.position.into())
        .with_rotation(Quat::from_rotation_y(stage.anchor.turn.to_radians()));
    let ChessSet { tile, blur, .. } = world.resource();
    let (tile, glow) = (
        tile.clone(),
        set::wash(colour(stage.backdrop.glow), Some(blur.clone())),
    );
    let glow = (
        Mesh3d(tile),
        MeshMaterial3d::<StandardMaterial>(world.add_asset(glow)),
        NotShadowCaster,
        Transform::from_xyz(0.0, -THICKNESS, 0.0).with_scale(Vec3::splat(GLOW_WIDTH)),
    );
    world
        .spawn((stage.anchor, place, Visibility::default(), board))
        .with_child(glow);
}

fn spawn_camera(world: &mut World, stage: &Stage, quality: Quality) {
    let mut images = world.resource_mut::<Assets<Image>>();
    let picture = images.add(Image::new_target_texture(
        1,
        1,
        TextureFormat::Rgba8UnormSrgb,
        None,
    ));
    let [sky, horizon, ground] = [
        Color::WHITE,
        Color::srgb(0.6, 0.58, 0.56),
        Color::srgb(0.35, 0.28, 0.22),
    ];
    let daylight = EnvironmentMapLight {
        intensity: stage.backdrop.daylight,
        ..EnvironmentMapLight::hemispherical_gradient(&mut images, sky, horizon, ground)
    };
    world.insert_resource(GlobalAmbientLight::NONE);
    // Clusters sort point lights, and a stage has none.
    if let Some(mut clusters) = world.get_resource_mut::<GlobalClusterSettings>() {
        clusters.gpu_clustering = None;
    }
    world.insert_resource(BoardPicture(picture.clone()));
    let mut camera = world.spawn((
        Camera3d::default(),
        Camera {
            order: -1,
            clear_color: colour(stage.backdrop.colour).into(),
            ..default()
        },
        Projection::Perspective(PerspectiveProjection {
            fov: stage.viewpoint.field_of_view.to_radians(),
            ..default()
        }),
        RenderTarget::Image(picture.into()),
        Tonemapping::None,
        ClusterConfig::Single,
        Orbit::new(stage.viewpoint),
        daylight,
    ));
    if quality == Quality::Plain {
        camera.insert((Msaa::Off, Fxaa::default()));
    }
}

fn colour((red, green, blue): (u8, u8, u8)) -> Color {
    Color::srgb_u8(red, green, blue)
}
