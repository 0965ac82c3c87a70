//! Textures that are painted by a function.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use image::{Rgba, RgbaImage, imageops};

/// `paint` takes a point from (0, 0) to (1, 1), and gives sRGB and opacity from 0 to 1.
///
/// A `filtered` texture has mipmaps and anisotropic filtering, which are slow in a software
/// renderer.
pub(crate) fn painted(size: UVec2, filtered: bool, paint: impl Fn(Vec2) -> Vec4) -> Image {
    let mut level = RgbaImage::from_fn(size.x, size.y, |x, y| {
        let colour = paint((uvec2(x, y).as_vec2() + 0.5) / size.as_vec2());
        Rgba(
            (colour * 255.0 + 0.5)
                .to_array()
                .map(|channel| channel as u8),
        )
    });
    let extent = Extent3d {
        width: size.x,
        height: size.y,
        depth_or_array_layers: 1,
    };
    let (format, usage) = (
        TextureFormat::Rgba8UnormSrgb,
        // Kept here too, for a renderer that starts again after an error.
        RenderAssetUsages::default(),
    );
    let mut texture = Image::new_uninit(extent, TextureDimension::D2, format, usage);
    let mut data = level.to_vec();
    while filtered && level.width().min(level.height()) > 1 {
        level = imageops::thumbnail(&level, level.width() / 2, level.height() / 2);
        data.extend_from_slice(&level);
        texture.texture_descriptor.mip_level_count += 1;
    }
    texture.data = Some(data);
    texture.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        anisotropy_clamp: if filtered { 16 } else { 1 },
        ..ImageSamplerDescriptor::linear()
    });
    texture
}
