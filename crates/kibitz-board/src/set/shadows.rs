//! The soft shadow that each piece lays on the board: sharp at its foot, and blurred towards its
//! head. It is painted once for each kind of piece, so it costs little even without a GPU.

use bevy::mesh::VertexAttributeValues;
use bevy::prelude::*;
use shakmaty::{ByRole, Role};

use super::pieces::PieceSet;
use super::{Layer, UnlitMaterial, dimensions, painted};
use crate::geometry::ramp;
use kibitz_ecs::settings::{Settings, Shadows};

/// A piece is approximated by this many discs.
const SLICES: usize = 36;
/// How far a shadow's texture reaches round the piece's foot and head, in squares.
const MARGIN: f32 = 0.7;
/// The longest shadow for each square of height. A longer one would hang far over the board's edge.
const MAX_REACH: f32 = 1.0;

/// A shadow fades by one of these steps for each [`FADE_STEP_HEIGHT`] that its piece is lifted.
const STRENGTHS: [f32; 6] = [1.0, 0.8, 0.64, 0.52, 0.42, 0.34];
/// In squares.
const FADE_STEP_HEIGHT: f32 = 0.12;

#[derive(Resource)]
pub(super) struct PieceShadows {
    /// Each falls along +x from the origin.
    pub looks: ByRole<(Handle<Mesh>, [Handle<UnlitMaterial>; STRENGTHS.len()])>,
    /// How long they were painted for each square of height. `None` has them painted again.
    pub painted_reach: Option<f32>,
}

/// On an anchor: the x and z of the shadow of a point one square above its board's centre.
#[derive(Component, Default, PartialEq)]
pub(super) struct ShadowFall(pub Vec2);

impl PieceShadows {
    /// The shadow's material for a piece at this height, in squares.
    pub fn material(&self, role: Role, height: f32) -> MeshMaterial3d<UnlitMaterial> {
        let step = ((height / FADE_STEP_HEIGHT) as usize).min(STRENGTHS.len() - 1);
        MeshMaterial3d(self.looks.get(role).1[step].clone())
    }
}

impl FromWorld for PieceShadows {
    fn from_world(world: &mut World) -> Self {
        let meshes = world.resource::<Assets<Mesh>>();
        let materials = world.resource::<Assets<UnlitMaterial>>();
        Self {
            looks: ByRole::new_with(|_| {
                (
                    meshes.reserve_handle(),
                    STRENGTHS.map(|_| materials.reserve_handle()),
                )
            }),
            painted_reach: None,
        }
    }
}

/// Shadows fall away from the brightest distant light, whoever has spawned it.
pub(super) fn follow_lamp(
    lamps: Query<(&DirectionalLight, &Transform)>,
    mut anchors: Populated<(&Transform, &mut ShadowFall)>,
    (settings, set, mut shadows): (Res<Settings>, Res<PieceSet>, ResMut<PieceShadows>),
    mut meshes: ResMut<Assets<Mesh>>,
    (mut materials, mut images): (ResMut<Assets<UnlitMaterial>>, ResMut<Assets<Image>>),
) -> Result {
    let brightest = lamps
        .iter()
        .max_by(|a, b| a.0.illuminance.total_cmp(&b.0.illuminance));
    let light = brightest.filter(|_| settings.shadows != Shadows::Off);
    let mut reach = 0.0_f32;
    for (anchor, mut shown) in anchors.iter_mut() {
        let way = light.map_or(Vec3::NEG_Y, |(_, place)| {
            anchor.rotation.inverse() * *place.forward()
        });
        let fall = (way.xz() / (-way.y).max(0.01)).clamp_length_max(MAX_REACH);
        shown.set_if_neq(ShadowFall(fall));
        reach = reach.max(fall.length());
    }
    if shadows
        .painted_reach
        .is_some_and(|painted| (painted - reach).abs() < 0.05)
    {
        return Ok(());
    }
    shadows.painted_reach = Some(reach);
    for role in Role::ALL {
        let radii = meshes
            .get(set.shapes.get(role))
            .map(|shape| radii(shape, role));
        let size = vec2(dimensions(role).1 * reach, 0.0) + 2.0 * MARGIN;
        let texture = painted((size * 48.0).as_uvec2(), false, |point| {
            let darkness = darkness(
                point * size - MARGIN,
                role,
                &radii.unwrap_or([0.0; SLICES]),
                reach,
            );
            vec4(0.02, 0.01, 0.02, darkness)
        });
        let tile = Mesh::from(Plane3d::new(Vec3::Y, size / 2.0));
        let (mesh, shadow_materials) = shadows.looks.get(role);
        meshes.insert(mesh, tile.translated_by(Vec3::X * (size.x / 2.0 - MARGIN)))?;
        let mut material = UnlitMaterial::new(Some(images.add(texture)), Layer::Shadows);
        for (handle, strength) in shadow_materials.iter().zip(STRENGTHS) {
            material.tint.alpha = strength;
            materials.insert(handle, material.clone())?;
        }
    }
    Ok(())
}

/// How wide a piece is at each height.
fn radii(shape: &Mesh, role: Role) -> [f32; SLICES] {
    let mut reaches = [Vec2::ZERO; SLICES];
    let places = shape
        .attribute(Mesh::ATTRIBUTE_POSITION)
        .and_then(VertexAttributeValues::as_float3);
    for &[x, y, z] in places.unwrap_or_default() {
        let slice = ((y / dimensions(role).1 * SLICES as f32) as usize).min(SLICES - 1);
        reaches[slice] = reaches[slice].max(vec2(x, z).abs());
    }
    // A long, plain stem has no vertex in some slices.
    let mut last = 0.0;
    reaches.map(|reach| {
        last = if reach == Vec2::ZERO {
            last
        } else {
            reach.x.midpoint(reach.y)
        };
        last
    })
}

fn darkness(at: Vec2, role: Role, radii: &[f32; SLICES], reach: f32) -> f32 {
    let (foot, height) = dimensions(role);
    let cast = radii.iter().enumerate().map(|(slice, radius)| {
        let y = (slice as f32 + 0.5) / SLICES as f32 * height;
        let blur = 0.035 + 0.1 * y;
        ramp(
            radius + blur,
            radius - blur,
            at.distance(Vec2::X * y * reach),
        ) * (0.8 - 0.2 * y)
    });
    let contact = 0.34 * ramp(foot + 0.26, foot - 0.1, at.length())
        + 0.5 * ramp(foot + 0.06, foot - 0.04, at.length());
    1.0 - (1.0 - cast.fold(0.0, f32::max)) * (1.0 - contact)
}
