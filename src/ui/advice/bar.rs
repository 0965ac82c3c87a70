//! The evaluation bar.

use bevy_egui::egui::{Align2, Color32, FontId, Rect, Stroke, StrokeKind, Ui, vec2};

use crate::ui::theme;
use kibitz_engine::Score;

/// A side's smallest share of the bar, unless it faces a forced mate.
const MIN_SHARE: f32 = 0.04;
const GLIDE_SECONDS: f32 = 0.5;
/// A thinner bar, in points, has no room for its score.
const MIN_LABELLED_THICKNESS: f32 = 20.0;

/// How much of the bar or of the graph's height is White's.
pub(super) fn share(score: Score) -> f32 {
    match score {
        Score::Mate { winner, .. } => winner.fold_wb(1.0, 0.0),
        _ => (0.5 + score.chances() / 2.0).clamp(MIN_SHARE, 1.0 - MIN_SHARE),
    }
}

/// Fills `rect`, upright or lying. White's end is the bottom or the left if `white_first`.
///
/// With no score it is greyed and has no figure, but does not jump to the middle at each move.
pub(in crate::ui) fn bar_ui(ui: &Ui, rect: Rect, score: Option<Score>, white_first: bool) {
    let id = ui.id().with("evaluation bar");
    let goal = ui.ctx().data_mut(|data| {
        let last = data.get_temp_mut_or(id, 0.5);
        *last = score.map_or(*last, share);
        *last
    });
    let glides = ui.style().animation_time > 0.0;
    let white = if glides {
        ui.ctx().animate_value_with_time(id, goal, GLIDE_SECONDS)
    } else {
        goal
    };
    let (is_upright, thickness) = (rect.height() > rect.width(), rect.size().min_elem());
    let place = |from_white: f32| {
        let from_first = if white_first {
            from_white
        } else {
            1.0 - from_white
        };
        if is_upright {
            vec2(0.5, 1.0 - from_first)
        } else {
            vec2(from_first, 0.5)
        }
    };
    let across = if is_upright {
        vec2(0.5, 0.0)
    } else {
        vec2(0.0, 0.5)
    };
    let span = |from: f32, to: f32| {
        Rect::from_two_pos(
            rect.lerp_inside(place(from) - across),
            rect.lerp_inside(place(to) + across),
        )
    };
    let colours = theme::colours(ui);
    let grey = colours.white.lerp_to_gamma(colours.black, 0.55);
    let greyed = |colour: Color32| match score {
        Some(_) => colour,
        None => colour.lerp_to_gamma(grey, 0.6),
    };
    let (painter, radius) = (ui.painter(), thickness * 0.18);
    painter.rect_filled(rect, radius, greyed(colours.black));
    painter
        .with_clip_rect(span(0.0, white))
        .rect_filled(rect, radius, greyed(colours.white));
    let middle = span(0.5, 0.5);
    painter.line_segment(
        [middle.min, middle.max],
        Stroke::new((thickness * 0.06).max(1.0), grey),
    );
    painter.rect_stroke(rect, radius, Stroke::new(1.0, grey), StrokeKind::Inside);

    if let Some(score) = score.filter(|_| thickness >= MIN_LABELLED_THICKNESS) {
        let inset = thickness * if is_upright { 0.5 } else { 1.0 } / rect.size().max_elem();
        let (end, colour) = if white >= 0.5 {
            (inset, colours.black)
        } else {
            (1.0 - inset, colours.white)
        };
        let font = FontId::proportional(thickness * if is_upright { 0.46 } else { 0.62 });
        painter.text(
            rect.lerp_inside(place(end)),
            Align2::CENTER_CENTER,
            brief(score),
            font,
            colour,
        );
    }
}

/// At most three characters. It has no sign, since the end of the bar shows who leads.
fn brief(score: Score) -> String {
    match score {
        Score::Mate { moves: 0, .. } => "#".to_owned(),
        Score::Mate { moves, .. } => format!("#{moves}"),
        Score::Centipawns(centipawns) => match centipawns.abs() as f32 / 100.0 {
            pawns if pawns >= 9.95 => format!("{pawns:.0}"),
            pawns => format!("{pawns:.1}"),
        },
    }
}
