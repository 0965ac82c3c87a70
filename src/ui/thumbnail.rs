//! Brings a camera's picture to the screen, no larger than it is shown.

use std::sync::Arc;

use bevy_egui::egui::{
    self, Color32, ColorImage, Rect, TextureHandle, TextureOptions, Ui, Vec2, vec2,
};
use opencv::core::{Mat, Size};
use opencv::imgproc;
use opencv::prelude::*;

use crate::capture::Picture;

/// The texture of the picture that was last shown in one place.
#[derive(Default)]
pub(super) struct Thumbnail(Option<(Arc<Picture>, TextureHandle)>);

impl Thumbnail {
    /// Shows a picture whole, as large as fits in `room` and centred across it. Gives its place.
    pub fn ui(&mut self, ui: &mut Ui, picture: &Arc<Picture>, room: Vec2) -> Rect {
        let full = vec2(picture.width() as f32, picture.height() as f32);
        let size = full * (room / full).min_elem();
        let (_, row) = ui.allocate_space(vec2(room.x, size.y));
        let place = Rect::from_center_size(row.center(), size);
        ui.painter().rect_filled(row, 6, super::theme::WELL);

        let pixels = (size * ui.pixels_per_point())
            .round()
            .clamp(Vec2::splat(1.0), full);
        let pixels = [pixels.x as usize, pixels.y as usize];
        let current = |(shown, texture): &(_, TextureHandle)| {
            Arc::ptr_eq(shown, picture) && texture.size() == pixels
        };
        if !self.0.as_ref().is_some_and(current) {
            self.0 = shrunk(picture, pixels).ok().map(|image| {
                (
                    picture.clone(),
                    ui.ctx()
                        .load_texture("picture", image, TextureOptions::LINEAR),
                )
            });
        }
        if let Some((_, texture)) = &self.0 {
            egui::Image::new(texture)
                .corner_radius(6)
                .paint_at(ui, place);
        }
        place
    }
}

fn shrunk(picture: &Picture, size: [usize; 2]) -> opencv::Result<ColorImage> {
    let mut small = Mat::default();
    let wanted = Size::new(size[0] as i32, size[1] as i32);
    imgproc::resize(
        &picture.as_mat()?,
        &mut small,
        wanted,
        0.0,
        0.0,
        imgproc::INTER_AREA,
    )?;
    let pixels = small.data_bytes()?.as_chunks().0.iter();
    Ok(ColorImage::new(
        size,
        pixels
            .map(|&[b, g, r]| Color32::from_rgb(r, g, b))
            .collect(),
    ))
}
