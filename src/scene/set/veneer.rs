//! Paints the top of the board: wooden squares, an inlaid line and the coordinates.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use image::{Rgba, RgbaImage, imageops};
use opencv::core::{CV_8UC1, Mat, Point, Scalar};
use opencv::imgproc;
use opencv::prelude::*;

use super::HALF_TOP;
use crate::scene::quality::Quality;

const MAPLE: Vec3 = vec3(196.0, 168.0, 128.0);
const WALNUT: Vec3 = vec3(120.0, 84.0, 58.0);
/// The wood of the frame, as red, green and blue from 0 to 255.
pub(super) const FRAME: Vec3 = vec3(66.0, 42.0, 30.0);

/// The texture, with White's edge at the bottom.
pub(super) fn texture(quality: Quality) -> Image {
    let (side, anisotropy) = match quality {
        Quality::Full => (2048, 16),
        Quality::Plain => (1024, 1),
    };
    let pixel = 2.0 * HALF_TOP / side as f32;
    // The board is whole without its lettering.
    let letters = lettering(side).unwrap_or_default();
    let mut level = RgbaImage::from_fn(side, side, |x, y| {
        let ink = letters
            .get((y * side + x) as usize)
            .map_or(0.0, |&ink| f32::from(ink) / 255.0);
        let at = (uvec2(x, y).as_vec2() + 0.5) * pixel - HALF_TOP;
        let colour = wood(at).lerp(MAPLE, ink);
        Rgba(colour.extend(255.0).to_array().map(|channel| channel as u8))
    });

    let size = Extent3d {
        width: side,
        height: side,
        depth_or_array_layers: 1,
    };
    let format = TextureFormat::Rgba8UnormSrgb;
    let mut texture = Image::new_uninit(
        size,
        TextureDimension::D2,
        format,
        RenderAssetUsages::RENDER_WORLD,
    );
    let mut data = level.to_vec();
    // The software renderer blurs a slanting board badly when it may choose a smaller copy.
    while quality == Quality::Full && level.width() > 1 {
        level = imageops::thumbnail(&level, level.width() / 2, level.height() / 2);
        data.extend_from_slice(&level);
        texture.texture_descriptor.mip_level_count += 1;
    }
    texture.data = Some(data);
    texture.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        anisotropy_clamp: anisotropy,
        ..ImageSamplerDescriptor::linear()
    });
    texture
}

/// The colour at a place, in squares from the board's centre.
fn wood(at: Vec2) -> Vec3 {
    let from_centre = at.abs().max_element();
    if from_centre >= 4.0 {
        let along_edge = if at.x.abs() > at.y.abs() { at.yx() } else { at };
        let inlaid = (4.035..4.065).contains(&from_centre);
        return if inlaid { MAPLE } else { FRAME } * grain(along_edge, 0.3);
    }
    // Each square is cut from another part of the plank, and neighbours lie crosswise.
    let square = at.floor().as_ivec2();
    let cut = at + 50.0 * vec2(random(square), random(square + 9));
    if (square.x + square.y) % 2 == 0 {
        MAPLE * grain(cut, 0.11)
    } else {
        WALNUT * grain(cut.yx(), 0.26)
    }
}

/// A brightness about 1, in streaks along x.
fn grain(at: Vec2, strength: f32) -> f32 {
    let across = at.y + 0.12 * noise(at * vec2(0.9, 1.6));
    let streaks = |along: f32, density: f32| noise(vec2(at.x * along, across * density)) - 0.5;
    1.0 + strength * (0.6 * streaks(0.4, 7.0) + 0.6 * streaks(1.2, 34.0))
}

fn noise(at: Vec2) -> f32 {
    let (cell, within) = (at.floor().as_ivec2(), at - at.floor());
    let blend = within * within * (3.0 - 2.0 * within);
    let row = |y| random(cell + ivec2(0, y)).lerp(random(cell + ivec2(1, y)), blend.x);
    row(0).lerp(row(1), blend.y)
}

fn random(cell: IVec2) -> f32 {
    fastrand::Rng::with_seed((u64::from(cell.x as u32) << 32) | u64::from(cell.y as u32)).f32()
}

/// How much ink covers each pixel. Each player reads the near and the left border upright.
fn lettering(side: u32) -> opencv::Result<Vec<u8>> {
    const FONT: i32 = imgproc::FONT_HERSHEY_DUPLEX;
    let square = side as f32 / (2.0 * HALF_TOP);
    let (scale, weight) = (f64::from(square) / 105.0, (square / 55.0).round() as i32);
    let border = (4.065 + HALF_TOP) / 2.0;
    let mut sheet =
        Mat::new_rows_cols_with_default(side as i32, side as i32, CV_8UC1, Scalar::all(0.0))?;
    for (files, ranks) in [("hgfedcba", "12345678"), ("abcdefgh", "87654321")] {
        sheet.data_bytes_mut()?.reverse();
        for index in 0..8 {
            let along = index as f32 - 3.5;
            for (names, at) in [(files, vec2(along, border)), (ranks, vec2(-border, along))] {
                let name = &names[index..=index];
                let size = imgproc::get_text_size(name, FONT, scale, weight, &mut 0)?;
                let centre = ((at + HALF_TOP) * square).as_ivec2();
                let origin = Point::new(centre.x - size.width / 2, centre.y + size.height * 2 / 5);
                let ink = Scalar::all(255.0);
                imgproc::put_text(
                    &mut sheet,
                    name,
                    origin,
                    FONT,
                    scale,
                    ink,
                    weight,
                    imgproc::LINE_AA,
                    false,
                )?;
            }
        }
    }
    Ok(sheet.data_bytes()?.to_vec())
}
