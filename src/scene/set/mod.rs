//! The chess set: the meshes and materials of the board and the pieces.

mod carvings;
mod staunton;
mod surface;
mod veneer;

use std::f32::consts::{FRAC_PI_4, PI, SQRT_2};

use bevy::asset::RenderAssetUsages;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use shakmaty::{ByColor, ByRole, Piece, Role};

pub(super) use staunton::dimensions;

use super::quality::Quality;
use surface::Surface;

/// Half the side of the board's flat top, border included, in squares.
const HALF_TOP: f32 = 4.5;
/// Half the side of the whole board, in squares.
pub(super) const HALF_BOARD: f32 = 4.68;
/// How far the board reaches below its top, in squares.
pub(super) const THICKNESS: f32 = 0.34;

/// What the pieces are drawn with.
#[derive(Resource)]
pub(super) struct ChessSet {
    shapes: ByRole<Handle<Mesh>>,
    finishes: ByColor<Handle<StandardMaterial>>,
    /// A level square with a side of 1.
    pub tile: Handle<Mesh>,
    /// White, and fading from the centre to nothing.
    pub blur: Handle<Image>,
    shade: Handle<StandardMaterial>,
}

impl FromWorld for ChessSet {
    fn from_world(world: &mut World) -> Self {
        let quality = *world.resource::<Quality>();
        let blur = world.add_asset(blur());
        let lacquer = |base_color, perceptual_roughness| StandardMaterial {
            base_color,
            perceptual_roughness,
            reflectance: 0.55,
            ..default()
        };
        Self {
            shapes: ByRole::new_with(|role| world.add_asset(staunton::mesh(role, quality))),
            finishes: ByColor {
                white: world.add_asset(lacquer(Color::srgb_u8(240, 229, 206), 0.36)),
                black: world.add_asset(lacquer(Color::srgb_u8(52, 46, 46), 0.3)),
            },
            tile: world.add_asset(Plane3d::new(Vec3::Y, Vec2::splat(0.5))),
            shade: world.add_asset(wash(Color::BLACK.with_alpha(0.8), Some(blur.clone()))),
            blur,
        }
    }
}

impl ChessSet {
    /// A piece standing on the origin.
    pub fn piece(&self, piece: Piece) -> impl Bundle {
        // Seen head on, a knight is only a post, so it looks along the rank and a little forward.
        let turn = if piece.role == Role::Knight {
            PI - 0.3
        } else {
            0.0
        };
        (
            Mesh3d(self.shapes.get(piece.role).clone()),
            MeshMaterial3d(self.finishes.get(piece.color).clone()),
            Transform::from_rotation(Quat::from_rotation_y(turn + piece.color.fold_wb(0.0, PI))),
        )
    }

    /// The soft shade round a piece's foot, which grounds it even where no shadows are cast.
    pub fn shade(&self, role: Role) -> impl Bundle {
        let place = Transform::from_xyz(0.04, 0.008, -0.02)
            .with_scale(Vec3::splat(dimensions(role).0 * 3.7));
        (
            Mesh3d(self.tile.clone()),
            MeshMaterial3d(self.shade.clone()),
            NotShadowCaster,
            place,
        )
    }
}

/// A see-through colour that takes no light.
pub(super) fn wash(base_color: Color, texture: Option<Handle<Image>>) -> StandardMaterial {
    StandardMaterial {
        base_color,
        base_color_texture: texture,
        alpha_mode: AlphaMode::Blend,
        unlit: true,
        ..default()
    }
}

/// The board, with the centre of its top on the origin and White towards +z.
pub(super) fn board(world: &mut World) -> impl Bundle + use<> {
    let veneer = veneer::texture(*world.resource::<Quality>());
    let varnish = StandardMaterial {
        perceptual_roughness: 0.55,
        reflectance: 0.3,
        ..default()
    };
    let top = StandardMaterial {
        base_color_texture: Some(world.add_asset(veneer)),
        ..varnish.clone()
    };
    let edge = StandardMaterial {
        base_color: Srgba::from_vec3(veneer::FRAME / 255.0).into(),
        ..varnish
    };
    children![
        (
            Mesh3d(world.add_asset(Plane3d::new(Vec3::Y, Vec2::splat(HALF_TOP)))),
            MeshMaterial3d::<StandardMaterial>(world.add_asset(top)),
            NotShadowCaster,
        ),
        (
            Mesh3d(world.add_asset(moulding())),
            MeshMaterial3d::<StandardMaterial>(world.add_asset(edge)),
            NotShadowCaster,
        ),
    ]
}

/// The board's edge: a profile turned with only four sides.
fn moulding() -> Mesh {
    let profile = [
        (HALF_BOARD, -THICKNESS),
        (HALF_BOARD, -0.17),
        (HALF_BOARD - 0.03, -0.11),
        (HALF_TOP + 0.05, -0.07),
        (HALF_TOP + 0.03, -0.015),
        (HALF_TOP, 0.0),
    ];
    let mut surface = Surface::default();
    surface.turn(&profile.map(|(half, y)| vec2(half * SQRT_2, y)), 4);
    surface
        .into_mesh()
        .rotated_by(Quat::from_rotation_y(FRAC_PI_4))
        .with_duplicated_vertices()
        .with_computed_flat_normals()
}

fn blur() -> Image {
    const SIDE: u32 = 128;
    let pixels = (0..SIDE * SIDE).flat_map(|index| {
        let at = (uvec2(index % SIDE, index / SIDE).as_vec2() + 0.5) / SIDE as f32;
        let cover = SmoothStepCurve.sample_clamped((1.0 - (at * 2.0 - 1.0).length()) / 0.7);
        [255, 255, 255, (cover * 255.0) as u8]
    });
    let size = Extent3d {
        width: SIDE,
        height: SIDE,
        depth_or_array_layers: 1,
    };
    let format = TextureFormat::Rgba8UnormSrgb;
    Image::new(
        size,
        TextureDimension::D2,
        pixels.collect(),
        format,
        RenderAssetUsages::RENDER_WORLD,
    )
}
