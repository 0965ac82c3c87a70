//! Brings a camera's picture to the screen, no larger than it is shown.

use std::sync::Arc;

use bevy_egui::egui::{self, Pos2, Rect, TextureHandle, TextureOptions, Ui, Vec2, pos2, vec2};

use super::theme;
use kibitz_capture::Picture;
use kibitz_shell::shrunk;
use kibitz_tracker::vision::ImagePoint;

/// The texture of the picture that was last shown in one place.
#[derive(Default)]
pub(super) struct PictureTexture(Option<(Arc<Picture>, TextureHandle)>);

impl PictureTexture {
    /// Shows a picture whole, as large as fits in `room` and centred across it. Returns its place.
    pub fn ui(&mut self, ui: &mut Ui, picture: &Arc<Picture>, room: Vec2) -> Rect {
        self.live_ui(ui, picture, room, false).place
    }

    /// The same, with left and right swapped back if the camera swaps them.
    pub fn live_ui(
        &mut self,
        ui: &mut Ui,
        picture: &Arc<Picture>,
        room: Vec2,
        is_mirrored: bool,
    ) -> OnScreen {
        let full = vec2(picture.width() as f32, picture.height() as f32);
        let size = full * (room / full).min_elem();
        let (_, row) = ui.allocate_space(vec2(room.x, size.y));
        let place = Rect::from_center_size(row.center(), size);
        ui.painter()
            .rect_filled(row, 6, theme::colours(ui).background);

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
            let (left, right) = if is_mirrored { (1.0, 0.0) } else { (0.0, 1.0) };
            egui::Image::new(texture)
                .uv(Rect::from_min_max(pos2(left, 0.0), pos2(right, 1.0)))
                .corner_radius(6)
                .paint_at(ui, place);
        }
        OnScreen {
            place,
            size: full,
            is_mirrored,
        }
    }
}

/// Where a picture's pixels lie on the screen.
#[derive(Debug, Clone, Copy)]
pub(super) struct OnScreen {
    pub place: Rect,
    /// The picture's, in pixels.
    size: Vec2,
    is_mirrored: bool,
}

impl OnScreen {
    /// For another size of the same picture.
    pub fn of(self, picture: &Picture) -> Self {
        let size = vec2(picture.width() as f32, picture.height() as f32);
        Self { size, ..self }
    }

    pub fn position(&self, point: ImagePoint) -> Pos2 {
        let share = vec2(point.x as f32, point.y as f32) / self.size;
        self.place.min + self.mirrored(share) * self.place.size()
    }

    pub fn point(&self, position: Pos2) -> ImagePoint {
        let pixel = self.mirrored((position - self.place.min) / self.place.size()) * self.size;
        ImagePoint {
            x: pixel.x.into(),
            y: pixel.y.into(),
        }
    }

    fn mirrored(&self, Vec2 { x, y }: Vec2) -> Vec2 {
        vec2(if self.is_mirrored { 1.0 - x } else { x }, y)
    }
}

/// A placeholder with a text, for a picture that is missing.
pub(super) fn no_picture_ui(ui: &mut Ui, size: Vec2, words: &str) -> egui::Response {
    let (place, response) = ui.allocate_exact_size(size, egui::Sense::hover());
    let (font, centred) = (
        egui::FontId::proportional(15.0),
        egui::Align2::CENTER_CENTER,
    );
    ui.painter()
        .rect_filled(place, 6, theme::colours(ui).background);
    ui.painter().text(
        place.center(),
        centred,
        words,
        font,
        theme::colours(ui).faint,
    );
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_click_on_a_mirrored_picture_gives_the_cameras_own_pixel() {
        let screen = OnScreen {
            place: Rect::from_min_size(pos2(100.0, 50.0), vec2(400.0, 200.0)),
            size: vec2(800.0, 400.0),
            is_mirrored: true,
        };
        let point = screen.point(pos2(200.0, 100.0));
        assert_eq!((point.x, point.y), (600.0, 100.0));
        assert_eq!(screen.position(point), pos2(200.0, 100.0));
    }
}
