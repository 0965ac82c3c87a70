//! One team's panel: its pieces, its part of the picture, what it seems to be making, and its bars.

use bevy_egui::egui::{Color32, Rect, Stroke, StrokeKind, vec2};

use super::bars::Bars;
use super::camera::CameraPicture;
use super::layout::cut;
use super::mat::Mat;
use super::painter::{ExhibitPainter, Projection};
use crate::plugin::Standing;
use crate::vision::{Area, Figure, Reading, Side};
use kibitz_shell::font;

/// One team, as it is now.
pub(super) struct Team<'a> {
    pub side: Side,
    pub colour: Color32,
    pub area: Area,
    pub reading: &'a Reading,
    pub standing: &'a Standing,
}

#[derive(Default)]
pub(super) struct TeamPanel {
    mat: Mat,
    bars: Bars,
}

impl TeamPanel {
    pub fn draw(
        &mut self,
        canvas: &ExhibitPainter,
        rect: Rect,
        gap: f32,
        team: &Team,
        figures: &[Figure],
        picture: &CameraPicture,
    ) {
        let ground = canvas.colours.panel.egui();
        let (fill, edge) = (
            ground.lerp_to_gamma(team.colour, 0.1),
            Stroke::new(gap / 4.0, team.colour),
        );
        canvas
            .painter
            .rect(rect, 2.0 * gap, fill, edge, StrokeKind::Inside);
        let inner = rect.shrink(gap);
        let width = (inner.width() * 0.23).min(11.0 * gap);
        let (bars, main) = match team.side {
            Side::Right => {
                let (main, bars) = inner.split_left_right_at_x(inner.right() - width);
                (bars, main.with_max_x(main.right() - gap / 2.0))
            }
            _ => {
                let (bars, main) = inner.split_left_right_at_x(inner.left() + width);
                (bars, main.with_min_x(main.left() + gap / 2.0))
            }
        };
        let (mat, rest) = cut(main, 0.73, gap * 0.75);
        let (camera, guess) = cut(rest, 0.5, gap * 0.75);
        for card in [mat, camera, guess] {
            canvas
                .painter
                .rect_filled(card, 1.2 * gap, canvas.colours.background.egui());
        }
        self.bars.draw(canvas, bars, team, figures);
        picture.draw_side(canvas, camera, 1.2 * gap, team);
        draw_guess(canvas, guess.shrink(gap), team, figures);
        self.mat
            .draw(&canvas.within(mat.shrink(gap / 3.0)), mat, team);
    }
}

/// The figure that the team seems to be making, or a question mark.
fn draw_guess(canvas: &ExhibitPainter, rect: Rect, team: &Team, figures: &[Figure]) {
    let Some(figure) = team.reading.figure.and_then(|figure| figures.get(figure)) else {
        let font = font::title((rect.size().min_elem() * 0.7).round());
        return canvas.text(
            "?",
            rect.center(),
            font,
            rect.width(),
            canvas.colours.raised.egui(),
        );
    };
    let rect = Rect::from_center_size(
        rect.center(),
        rect.size()
            .min(vec2(1.4 * rect.height(), 1.2 * rect.width())),
    );
    let (picture, names) = rect.split_top_bottom_at_fraction(0.64);
    let projection = Projection::fitting(figure.pieces(), picture.shrink(picture.height() * 0.06));
    canvas.silhouette(figure.pieces(), projection, team.colour);
    canvas.names(figure, names);
}
