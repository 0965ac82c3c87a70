//! The board: a veneered top in a moulded frame.

use std::f32::consts::{FRAC_PI_4, SQRT_2};
use std::thread;

use bevy::light::{NotShadowCaster, NotShadowReceiver};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::window::RequestRedraw;
use crossbeam_channel::Receiver;

use super::grain::{channels, random, split, substance_colour, substance_material};
use super::mesh_builder::MeshBuilder;
use super::{BoardAnchor, painted};
use crate::Quality;
use crate::geometry::{HALF_BOARD, HALF_TOP, THICKNESS, ramp};
use kibitz_ecs::feed::Waker;
use kibitz_ecs::settings::{BoardLook, Theme};

/// The inlaid line round the squares: its middle's distance from the centre, and half its width.
const INLAY: (f32, f32) = (4.05, 0.013);
/// The top's side in texels: for the first frames, with no GPU, and with one. They are multiples of
/// nine, so that the squares' edges fall between texels.
const SIDES: [u32; 3] = [288, 1008, 2304];

#[derive(Resource)]
pub(super) struct BoardMaterials {
    top: Handle<StandardMaterial>,
    frame: Handle<StandardMaterial>,
    /// The top's full-size texture, which takes longer to paint than the rest of the start-up.
    pending_texture: Option<Receiver<Image>>,
}

impl FromWorld for BoardMaterials {
    fn from_world(world: &mut World) -> Self {
        let materials = world.resource::<Assets<StandardMaterial>>();
        Self {
            top: materials.reserve_handle(),
            frame: materials.reserve_handle(),
            pending_texture: None,
        }
    }
}

pub(super) fn update_board_materials(
    (theme, quality, mut finish): (Res<Theme>, Res<Quality>, ResMut<BoardMaterials>),
    (stepping, waker): (Res<TimeUpdateStrategy>, Res<Waker>),
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut images: ResMut<Assets<Image>>,
    mut last: Local<Option<BoardLook>>,
) -> Result {
    let (look, is_fine) = (&theme.board, *quality == Quality::Full);
    if last.replace(look.clone()).as_ref() == Some(look) {
        return Ok(());
    }
    let side = SIDES[1 + usize::from(is_fine)];
    // A film needs the full texture in its first frame.
    finish.pending_texture = matches!(*stepping, TimeUpdateStrategy::Automatic)
        .then(|| paint_in_background(look.clone(), side, is_fine, waker.clone()))
        .flatten();
    let side = if finish.pending_texture.is_some() {
        SIDES[0]
    } else {
        side
    };
    let top = StandardMaterial {
        // It faces the light squarely, and would otherwise outshine the white pieces.
        base_color: LinearRgba::gray(0.8).into(),
        base_color_texture: Some(images.add(veneered(look, side, is_fine))),
        ..substance_material(look.material, true)
    };
    let frame = StandardMaterial {
        base_color: look.frame.bevy(),
        ..substance_material(look.material, false)
    };
    materials.insert(&finish.top, top)?;
    Ok(materials.insert(&finish.frame, frame)?)
}

/// Uses its own thread, because this would hold up tracking or asset loading in their task pools.
fn paint_in_background(
    look: BoardLook,
    side: u32,
    is_fine: bool,
    waker: Waker,
) -> Option<Receiver<Image>> {
    let (painter, pending_texture) = crossbeam_channel::bounded(1);
    let paint = move || {
        if painter.send(veneered(&look, side, is_fine)).is_ok() {
            waker.wake();
        }
    };
    let thread = thread::Builder::new().name("veneer".to_owned());
    thread.spawn(paint).ok().map(|_| pending_texture)
}

pub(super) fn use_full_texture(
    finish: Res<BoardMaterials>,
    (mut materials, mut images): (ResMut<Assets<StandardMaterial>>, ResMut<Assets<Image>>),
    mut redraws: MessageWriter<RequestRedraw>,
) {
    if let Some(Ok(texture)) = finish.pending_texture.as_ref().map(Receiver::try_recv)
        && let Some(mut top) = materials.get_mut(&finish.top)
    {
        top.base_color_texture = Some(images.add(texture));
        redraws.write(RequestRedraw);
    }
}

pub(super) fn build_board(
    mut commands: Commands,
    anchors: Populated<Entity, Added<BoardAnchor>>,
    finish: Res<BoardMaterials>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let shapes = [
        Plane3d::new(Vec3::Y, Vec2::splat(HALF_TOP)).into(),
        moulding(),
    ];
    for (shape, material) in shapes
        .into_iter()
        .zip([finish.top.clone(), finish.frame.clone()])
    {
        // The pieces bring their own shadows, which are softer than a shadow map's.
        let unshadowed = || (NotShadowCaster, NotShadowReceiver);
        let look = (Mesh3d(meshes.add(shape)), MeshMaterial3d(material));
        for anchor in anchors.iter() {
            commands.spawn((look.clone(), unshadowed(), ChildOf(anchor)));
        }
    }
}

fn veneered(look: &BoardLook, side: u32, is_filtered: bool) -> Image {
    let colours = [look.light, look.dark, look.frame, look.lettering].map(channels);
    painted(UVec2::splat(side), is_filtered, |point| {
        veneer(look, colours, (point * 2.0 - 1.0) * HALF_TOP).extend(1.0)
    })
}

/// The colour of the top at this x and z.
fn veneer(look: &BoardLook, [light, dark, frame, inlay]: [Vec3; 4], at: Vec2) -> Vec3 {
    let from_centre = at.abs().max_element();
    if from_centre >= 4.0 {
        let along_edge = if at.x.abs() > at.y.abs() { at.yx() } else { at };
        let inlaid = ramp(
            INLAY.1 + 0.004,
            INLAY.1 - 0.004,
            (from_centre - INLAY.0).abs(),
        );
        return substance_colour(look.material, frame, along_edge * vec2(1.0, 1.6))
            .lerp(inlay, inlaid);
    }
    // Each square is cut from another part of the block, and neighbours lie crosswise.
    let (square, within) = split(at);
    let cut = at + 50.0 * vec2(random(square), random(square + 9));
    let colour = match (square.x + square.y) % 2 {
        0 => substance_colour(look.material, light, cut),
        _ => substance_colour(look.material, dark, cut.yx()),
    };
    let from_joint = 0.5 - (within - 0.5).abs().max_element();
    colour * (1.0 - 0.14 * ramp(0.012, 0.0, from_joint)) * (1.0 - 0.1 * ramp(1.5, 6.5, at.length()))
}

/// The board's edge: a profile turned with only four sides.
fn moulding() -> Mesh {
    let profile = [
        (HALF_BOARD - 0.02, -THICKNESS),
        (HALF_BOARD, -THICKNESS + 0.02),
        (HALF_BOARD, -0.19),
        (HALF_BOARD - 0.012, -0.15),
        (HALF_BOARD - 0.045, -0.118),
        (HALF_TOP + 0.07, -0.095),
        (HALF_TOP + 0.048, -0.07),
        (HALF_TOP + 0.042, -0.03),
        (HALF_TOP + 0.026, -0.008),
        (HALF_TOP, 0.0),
    ];
    let mut surface = MeshBuilder::default();
    surface.turn(&profile.map(|(half, y)| vec2(half * SQRT_2, y)), 4);
    surface
        .into_mesh()
        .rotated_by(Quat::from_rotation_y(FRAC_PI_4))
        .with_duplicated_vertices()
        .with_computed_flat_normals()
}
