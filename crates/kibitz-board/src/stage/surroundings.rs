//! What surrounds the board: the cloth that it stands on, and the room that it reflects.

use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{
    Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension,
};

use super::file::Backdrop;
use super::{Stage, colour};
use crate::Quality;
use crate::geometry::{HALF_BOARD, looking_from, ramp};
use crate::set::{noise, painted};

/// The width of the pool of light round the board, in squares.
pub(super) const CLOTH_WIDTH: f32 = 26.0;
/// The brightest part of the room, in units of a stage's daylight.
const PEAK: f32 = 10.0;

/// The pool of light, fading into the backdrop, with the board's shadow on it.
pub(super) fn cloth(backdrop: &Backdrop, quality: Quality) -> Image {
    let [far, near] = [backdrop.colour, backdrop.glow].map(|c| colour(c).to_srgba().to_vec3());
    let side = if quality == Quality::Full { 1024 } else { 512 };
    painted(UVec2::splat(side), false, |point| {
        let at = (point - 0.5) * CLOTH_WIDTH;
        let light = ramp(CLOTH_WIDTH / 2.0, 2.5, at.length());
        let from_board = (at.abs() - HALF_BOARD + 0.2).max(Vec2::ZERO).length() - 0.2;
        let shade = 1.0 - 0.42 * ramp(0.9, -0.2, from_board) - 0.3 * ramp(0.16, 0.0, from_board);
        // The weave also hides the steps of so dark a gradient.
        let weave = 1.0 + 0.075 * light.sqrt() * (noise(point * side as f32 * 0.93) - 0.5);
        (far.lerp(near, light) * shade * weave).extend(1.0)
    })
}

/// A room with a pale ceiling and a tall window behind each lamp.
pub(super) fn room(stage: &Stage, images: &mut Assets<Image>) -> EnvironmentMapLight {
    let brightest = stage.lamps.iter().map(|lamp| lamp.lux).fold(1.0, f32::max);
    let windows = Vec::from_iter(stage.lamps.iter().map(|lamp| {
        let light = colour(lamp.colour).to_linear().to_vec3() * (lamp.lux / brightest).sqrt();
        (
            looking_from(lamp.azimuth, lamp.elevation * 0.7).inverse(),
            light,
        )
    }));
    // `blur` is in radians. A window grows as it blurs, and dims to give the same light.
    let seen = |way: Vec3, blur: f32| {
        let walls = vec3(0.13, 0.1, 0.075)
            .lerp(vec3(0.72, 0.73, 0.76), ramp(-0.4 - blur, 0.9 + blur, way.y));
        // A pale wall behind the viewer lights the faces of the pieces, and hardly the board.
        let walls = walls
            + vec3(0.85, 0.8, 0.72)
                * ramp(0.2 - blur * 0.6, 0.9, way.z)
                * ramp(0.9 + blur, 0.3, way.y);
        let (half, soft) = (vec2(0.24, 0.42), 0.06 + blur);
        let dimming = (half / half.max(Vec2::splat(soft))).element_product();
        windows.iter().fold(walls, |sum, (towards, light)| {
            let way = *towards * way;
            let off = vec2(way.x.atan2(way.z), way.y.clamp(-1.0, 1.0).asin()).abs() - half;
            sum + *light * 7.0 * dimming * ramp(soft, -soft, off.x) * ramp(soft, -soft, off.y)
        })
    };
    EnvironmentMapLight {
        diffuse_map: images.add(cube(8, &[1.3], seen)),
        specular_map: images.add(cube(64, &[0.0, 0.1, 0.35, 0.75, 1.2], seen)),
        intensity: stage.backdrop.daylight * PEAK,
        ..default()
    }
}

/// A cube map with a level for each blur, each half as large as the last.
fn cube(side: u32, blurs: &[f32], seen: impl Fn(Vec3, f32) -> Vec3) -> Image {
    let mut data = Vec::new();
    for face in 0..6 {
        for (level, &blur) in blurs.iter().enumerate() {
            let side = side >> level;
            for index in 0..side * side {
                let at = (uvec2(index % side, index / side).as_vec2() + 0.5) / side as f32;
                let (u, v) = (at * 2.0 - 1.0).into();
                // A cube map's z runs against the world's.
                let faces = [
                    (1.0, -v, u),
                    (-1.0, -v, -u),
                    (u, 1.0, -v),
                    (u, -1.0, v),
                    (u, -v, -1.0),
                    (-u, -v, 1.0),
                ];
                let light = seen(Vec3::from(faces[face]).normalize(), blur) / PEAK;
                data.extend(Srgba::from(LinearRgba::from_vec3(light)).to_u8_array());
            }
        }
    }
    let size = Extent3d {
        width: side,
        height: side,
        depth_or_array_layers: 6,
    };
    let (format, usage) = (
        TextureFormat::Rgba8UnormSrgb,
        // Kept here too, for a renderer that starts again after an error.
        RenderAssetUsages::default(),
    );
    let mut image = Image::new_uninit(size, TextureDimension::D2, format, usage);
    (image.data, image.sampler) = (Some(data), ImageSampler::linear());
    image.texture_descriptor.mip_level_count = blurs.len() as u32;
    image.texture_view_descriptor = Some(TextureViewDescriptor {
        dimension: Some(TextureViewDimension::Cube),
        ..default()
    });
    image
}
