//! A bar for each figure, with its picture.

use bevy_egui::egui::{Rect, pos2, vec2};

use super::painter::{ExhibitPainter, Projection};
use super::team::Team;
use crate::vision::{Figure, Side};

#[derive(Default)]
pub(super) struct Bars {
    lengths: Vec<f32>,
}

impl Bars {
    /// The figures keep their rows, and the bars grow towards the middle of the screen.
    pub fn draw(&mut self, canvas: &ExhibitPainter, rect: Rect, team: &Team, figures: &[Figure]) {
        self.lengths.resize(figures.len(), 0.0);
        let height = rect.height() / figures.len() as f32;
        let x = |share: f32| match team.side {
            Side::Right => rect.right() - share * rect.width(),
            _ => rect.left() + share * rect.width(),
        };
        for (at, (figure, length)) in figures.iter().zip(&mut self.lengths).enumerate() {
            canvas.ease(length, team.reading.odds.of_figure(Some(at)), 0.25);
            let y = rect.top() + (at as f32 + 0.5) * height;
            let between = |from: f32, to: f32, thickness: f32| {
                let half = vec2(0.0, thickness * height / 2.0);
                Rect::from_two_pos(pos2(x(from), y) - half, pos2(x(to), y) + half)
            };
            let track = canvas.colours.background.egui();
            if team.reading.figure == Some(at) {
                let ground = team.colour.gamma_multiply(0.25);
                canvas
                    .painter
                    .rect_filled(between(-0.04, 1.0, 0.96), height / 5.0, ground);
            }
            let ink = canvas
                .colours
                .faint
                .egui()
                .lerp_to_gamma(canvas.colours.text.egui(), *length);
            let projection = Projection::fitting(figure.pieces(), between(0.0, 0.46, 0.76));
            canvas.silhouette(figure.pieces(), projection, ink);
            canvas
                .painter
                .rect_filled(between(0.52, 0.96, 0.26), height, track);
            if *length > 0.02 {
                let bar = between(0.52, 0.52 + 0.44 * *length, 0.26);
                canvas.painter.rect_filled(bar, height, team.colour);
            }
        }
    }
}
