//! The camera's picture, with the pieces outlined.

use std::sync::Arc;

use bevy::prelude::Vec2;
use bevy_egui::egui::emath::RectTransform;
use bevy_egui::egui::epaint::RectShape;
use bevy_egui::egui::{
    self, Color32, Painter, Pos2, Rect, Stroke, TextureHandle, TextureOptions, pos2, vec2,
};

use super::painter::ExhibitPainter;
use super::team::Team;
use crate::vision::{Area, Detection};
use kibitz_capture::Picture;
use kibitz_shell::shrunk;

/// The picture is never shown wider than this many points.
const MAX_WIDTH: f32 = 480.0;

#[derive(Default)]
pub(super) struct CameraPicture(Option<(Arc<Picture>, TextureHandle)>);

impl CameraPicture {
    pub fn update(&mut self, context: &egui::Context, picture: &Arc<Picture>) {
        if self
            .0
            .as_ref()
            .is_some_and(|(shown, _)| Arc::ptr_eq(shown, picture))
        {
            return;
        }
        let full = size_of(picture);
        let size =
            (full * (MAX_WIDTH * context.pixels_per_point() / full.max_elem()).min(1.0)).ceil();
        let image = shrunk(picture, [size.x as usize, size.y as usize]).ok();
        let texture =
            image.map(|image| context.load_texture("table", image, TextureOptions::LINEAR));
        self.0 = texture.map(|texture| (picture.clone(), texture));
    }

    /// A team's part of the picture, as large as fits.
    pub fn draw_side(&self, canvas: &ExhibitPainter, room: Rect, rounding: f32, team: &Team) {
        if let Some(screen) = self.draw(&canvas.painter, room, rounding, team.area) {
            self.outline(
                &canvas.painter,
                &screen,
                &team.reading.sight,
                rounding / 8.0,
            );
        }
    }

    /// Paints a part of the picture, and gives the map from shares of the picture to the screen.
    pub fn draw(
        &self,
        painter: &Painter,
        room: Rect,
        rounding: f32,
        area: Area,
    ) -> Option<RectTransform> {
        let (picture, texture) = self.0.as_ref()?;
        let part = Rect::from_min_max(point(area.min), point(area.max));
        let size = part.size() * size_of(picture);
        let rect = Rect::from_center_size(room.center(), size * (room.size() / size).min_elem());
        painter.add(
            RectShape::filled(rect, rounding, Color32::WHITE).with_texture(texture.id(), part),
        );
        Some(RectTransform::from_to(part, rect))
    }

    /// Light lines on dark ones, which show on any table.
    pub fn outline(
        &self,
        painter: &Painter,
        screen: &RectTransform,
        sight: &Detection,
        width: f32,
    ) {
        let Some((picture, _)) = &self.0 else {
            return;
        };
        let (painter, size) = (painter.with_clip_rect(*screen.to()), size_of(picture));
        for (width, colour) in [(1.8 * width, Color32::BLACK), (0.8 * width, Color32::WHITE)] {
            for corners in sight.pieces.iter().map(|piece| sight.outline(piece)) {
                let points = corners
                    .iter()
                    .map(|c| screen.transform_pos(pos2(c.x / size.x, c.y / size.y)));
                painter.add(egui::Shape::closed_line(
                    points.collect(),
                    Stroke::new(width, colour),
                ));
            }
        }
    }
}

pub(super) fn point(Vec2 { x, y }: Vec2) -> Pos2 {
    pos2(x, y)
}

fn size_of(picture: &Picture) -> egui::Vec2 {
    vec2(picture.width() as f32, picture.height() as f32)
}
