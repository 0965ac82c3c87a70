//! Draws the board's grid over the camera's picture.

use bevy_egui::egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, Vec2, vec2};
use shakmaty::Square;

use super::theme;
use super::thumbnail::OnScreen;
use kibitz_tracker::vision::{BoardPoint, Grid};

/// A colour that no usual board has.
pub(super) const LINES: Color32 = Color32::from_rgb(0, 215, 255);

/// A grid, and where on the screen its picture lies.
pub(super) struct GridOverlay<'a> {
    pub painter: &'a Painter,
    pub grid: Grid,
    pub screen: OnScreen,
}

impl GridOverlay<'_> {
    pub fn paint_lines(&self) {
        // Each line bends at every square, which follows a wide lens closely enough.
        for line in 0..=8 {
            let stroke = match line {
                0 | 8 => Stroke::new(2.0, LINES),
                _ => Stroke::new(1.0, LINES),
            };
            for point in [vec2, |a, b| vec2(b, a)] {
                let points = (0..=8).map(|along| self.at(point(line as f32, along as f32)));
                self.painter.add(Shape::line(points.collect(), stroke));
            }
        }
    }

    pub fn paint(&self, disagreeing: &[Square]) {
        self.paint_lines();
        for square in disagreeing {
            let corner = vec2(
                u8::from(square.file()).into(),
                u8::from(square.rank()).into(),
            );
            let outline =
                [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|step| self.at(corner + step));
            let (fill, stroke) = (
                Color32::RED.gamma_multiply(0.35),
                Stroke::new(1.5, theme::on_picture::RED),
            );
            self.painter
                .add(Shape::convex_polygon(outline.into(), fill, stroke));
        }
        let a1 = self.at(Vec2::ZERO);
        let badge = a1 + (a1 - self.at(Vec2::ONE)).normalized() * 9.0;
        let badge = self.painter.clip_rect().shrink(9.0).clamp(badge);
        self.painter.circle_filled(badge, 9.0, LINES);
        self.painter.text(
            badge,
            Align2::CENTER_CENTER,
            "a1",
            FontId::monospace(11.0),
            Color32::BLACK,
        );
    }

    fn at(&self, squares: Vec2) -> Pos2 {
        let pixel = self.grid.image_point(BoardPoint {
            file: squares.x.into(),
            rank: squares.y.into(),
        });
        self.screen.position(pixel)
    }
}
