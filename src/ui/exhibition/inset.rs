//! The real board as the camera sees it, straightened, with nothing of the room round it.

use std::sync::Arc;

use bevy_egui::egui::epaint::RectShape;
use bevy_egui::egui::{
    Color32, ColorImage, Painter, Pos2, Rect, TextureHandle, TextureOptions, Vec2,
};
use opencv::core::{Mat, Point2f, Size, Vector};
use opencv::imgproc;
use opencv::prelude::*;

use kibitz_capture::Picture;
use kibitz_tracker::vision::Grid;

/// A picture, and where the board lies in it.
pub(super) type BoardSight = (Arc<Picture>, Grid);

#[derive(Default)]
pub(super) struct Inset(Option<(Arc<Picture>, TextureHandle)>);

impl Inset {
    pub fn paint(&mut self, painter: &Painter, square: Rect, (picture, grid): &BoardSight) {
        if self
            .0
            .as_ref()
            .is_none_or(|(shown, _)| !Arc::ptr_eq(shown, picture))
        {
            // Twice the pixels that are shown, so that the texture's filter smooths them.
            let side = (2.0 * square.width() * painter.pixels_per_point()).clamp(16.0, 512.0);
            let load = |image| {
                painter
                    .ctx()
                    .load_texture("inset", image, TextureOptions::LINEAR)
            };
            let image = straightened(picture, grid, side as usize).ok();
            self.0 = image.map(|image| (picture.clone(), load(image)));
        }
        if let Some((_, texture)) = &self.0 {
            let whole = Rect::from_min_size(Pos2::ZERO, Vec2::splat(1.0));
            painter.add(
                RectShape::filled(square, 8.0, Color32::WHITE).with_texture(texture.id(), whole),
            );
        }
    }
}

/// The 64 squares, with White at the bottom.
fn straightened(picture: &Picture, grid: &Grid, side: usize) -> opencv::Result<ColorImage> {
    let seen = Vector::<Point2f>::from_iter(
        grid.outline()
            .map(|it| Point2f::new(it.x as f32, it.y as f32)),
    );
    let corners = [(0.0, 1.0), (1.0, 1.0), (1.0, 0.0), (0.0, 0.0)];
    let shown =
        Vector::<Point2f>::from_iter(corners.map(|(x, y)| Point2f::new(x, y) * side as f32));
    let shown_from_seen = imgproc::get_perspective_transform_def(&seen, &shown)?;
    let (mut board, size) = (Mat::default(), Size::new(side as i32, side as i32));
    imgproc::warp_perspective_def(&picture.as_mat()?, &mut board, &shown_from_seen, size)?;
    let pixels = board.data_bytes()?.as_chunks().0.iter();
    Ok(ColorImage::new(
        [side; 2],
        pixels
            .map(|&[b, g, r]| Color32::from_rgb(r, g, b))
            .collect(),
    ))
}
