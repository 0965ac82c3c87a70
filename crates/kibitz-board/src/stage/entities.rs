//! The entities of a stage: its camera, its lamps and the cloth.

use bevy::anti_alias::fxaa::Fxaa;
use bevy::camera::{Exposure, RenderTarget};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::CascadeShadowConfig;
use bevy::light::cluster::{ClusterConfig, GlobalClusterSettings};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureFormat, TextureUsages};

use super::surroundings::{CLOTH_WIDTH, cloth, room};
use super::{CameraRig, Stage, colour};
use crate::aim::CameraAim;
use crate::geometry::{THICKNESS, looking_from};
use crate::set::{Layer, UnlitMaterial};
use crate::{BoardAnchor, Quality, Viewing};
use kibitz_ecs::settings::{Colour, Settings, Shadows, Theme};

/// With this, the built-in lamps show the squares in about the colours that the theme gives.
const EXPOSURE: Exposure = Exposure { ev100: 9.95 };
/// No piece is farther than this from the board's centre, in squares.
const PIECES_REACH: f32 = 7.0;

/// The picture of the 3D board. [`ChangeView::Resize`](crate::ChangeView::Resize) sets its size.
#[derive(Resource)]
pub struct BoardPicture(pub Handle<Image>);

impl FromWorld for BoardPicture {
    fn from_world(world: &mut World) -> Self {
        let mut picture = Image::new_target_texture(1, 1, TextureFormat::Rgba8UnormSrgb, None);
        picture.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        Self(world.add_asset(picture))
    }
}

/// An entity that is replaced when the stage changes.
#[derive(Component)]
pub(super) struct StageEntity;

/// The place of the stage's board.
#[derive(Component)]
pub(super) struct StageAnchor;

pub(super) fn spawn_camera(
    mut commands: Commands,
    (picture, quality): (Res<BoardPicture>, Res<Quality>),
    clusters: Option<ResMut<GlobalClusterSettings>>,
) {
    // Clusters sort point lights, and a stage has none.
    if let Some(mut clusters) = clusters {
        clusters.gpu_clustering = None;
    }
    commands.spawn((BoardAnchor, StageAnchor));
    let mut camera = commands.spawn((
        Camera3d::default(),
        Camera {
            order: -1,
            ..default()
        },
        RenderTarget::Image(picture.0.clone().into()),
        (Tonemapping::None, EXPOSURE),
        AmbientLight {
            brightness: 0.0,
            ..default()
        },
        ClusterConfig::Single,
        CameraRig::default(),
    ));
    if *quality == Quality::Plain {
        camera.insert((Msaa::Off, Fxaa::default()));
    }
}

pub(super) fn arrange_stage(world: &mut World) {
    let (mut stage, quality) = (
        world.resource::<Stage>().clone(),
        *world.resource::<Quality>(),
    );
    if let Some(Colour([red, green, blue, _])) = world.resource::<Theme>().board.backdrop {
        let [far_red, far_green, far_blue] = [red, green, blue].map(|it| it - it / 8);
        stage.backdrop.glow = (red, green, blue);
        stage.backdrop.colour = (far_red, far_green, far_blue);
    }
    for prop in entities::<StageEntity>(world) {
        world.despawn(prop);
    }
    let shadows = match world.resource::<Settings>().shadows {
        Shadows::Auto => quality == Quality::Full,
        chosen => chosen == Shadows::On,
    };
    for lamp in &stage.lamps {
        let light = DirectionalLight {
            color: colour(lamp.colour),
            illuminance: lamp.lux,
            shadow_maps_enabled: shadows && lamp.shadows,
            ..default()
        };
        let place = Transform::from_rotation(looking_from(lamp.azimuth, lamp.elevation));
        world.spawn((StageEntity, light, place));
    }

    let weave = world.add_asset(cloth(&stage.backdrop, quality));
    let cloth = (
        Mesh3d(world.add_asset(Plane3d::new(Vec3::Y, Vec2::splat(CLOTH_WIDTH / 2.0)))),
        MeshMaterial3d::<UnlitMaterial>(
            world.add_asset(UnlitMaterial::new(Some(weave), Layer::Ground)),
        ),
        Transform::from_xyz(0.0, -THICKNESS, 0.0),
    );
    for turntable in entities::<StageAnchor>(world) {
        world.spawn((StageEntity, cloth.clone(), ChildOf(turntable)));
    }

    let room = room(&stage, &mut world.resource_mut::<Assets<Image>>());
    let projection = Projection::Perspective(PerspectiveProjection {
        fov: stage.viewpoint.field_of_view.to_radians(),
        ..default()
    });
    for camera in entities::<CameraRig>(world) {
        let mut camera = world.entity_mut(camera);
        camera.insert((room.clone(), projection.clone()));
        if let Some(mut camera) = camera.get_mut::<Camera>() {
            camera.clear_color = colour(stage.backdrop.colour).into();
        }
    }
}

fn entities<T: Component>(world: &mut World) -> Vec<Entity> {
    world
        .query_filtered::<Entity, With<T>>()
        .iter(world)
        .collect()
}

pub(super) fn move_camera(
    (stage, aim, viewing, theme): (Res<Stage>, Res<CameraAim>, Res<Viewing>, Res<Theme>),
    camera: Single<(&mut CameraRig, &mut Transform)>,
    mut turntable: Single<&mut Transform, (With<StageAnchor>, Without<CameraRig>)>,
    mut cascades: Query<&mut CascadeShadowConfig, With<StageEntity>>,
    (picture, mut images): (Res<BoardPicture>, ResMut<Assets<Image>>),
) {
    let (mut rig, mut place) = camera.into_inner();
    let is_resized = images
        .get(&picture.0)
        .is_some_and(|image| image.size() != viewing.size);
    if is_resized && let Some(mut image) = images.get_mut(&picture.0) {
        let (width, height) = viewing.size.into();
        image.resize(Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        });
    }
    if !rig.set_if_neq(CameraRig::new(&stage, &aim, viewing.size))
        && !is_resized
        && !stage.is_changed()
        && !theme.is_changed()
    {
        return;
    }
    (*place, **turntable) = (rig.camera, rig.board);
    // Use a single shadow map, which covers only the board's range of depth.
    let depth = (rig.board.translation - place.translation).dot(*place.forward());
    for mut cascade in &mut cascades {
        cascade.minimum_distance = (depth - PIECES_REACH).max(0.1);
        cascade.bounds = vec![depth.max(0.0) + PIECES_REACH];
    }
}
