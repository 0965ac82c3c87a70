//! The game from left to right, with a bar for the time that each move took.

use bevy_egui::egui::{Align2, FontId, Rangef, Rect, Sense, Ui, pos2, vec2};
use shakmaty::Position;

use super::advice::MIN_PLIES;
use super::desk::Desk;
use super::{theme, words};

/// Keeps the bars of a short game slim. In points.
const WIDEST_BAR: f32 = 14.0;

/// Fills the room that is left. White's moves stand on the middle line and Black's hang from it.
pub(super) fn timeline_ui(ui: &mut Ui, desk: &mut Desk) {
    let colours = theme::colours(ui);
    let (strip, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    let (painter, tree) = (ui.painter_at(strip), desk.tree.clone());
    painter.rect_filled(strip, 6, colours.well);
    let (track, plies) = (strip.shrink2(vec2(4.0, 4.0)), tree.played());
    let (middle, step) = (
        track.center().y,
        track.width() / plies.max(MIN_PLIES) as f32,
    );
    let x = |ply: usize| track.left() + ply as f32 * step;
    painter.hline(track.x_range(), middle, (1.0, colours.raised));

    let spent = desk.place.game.seconds_spent();
    let longest = spent.iter().flatten().copied().fold(0.0, f64::max);
    let mistakes = desk.mistakes();
    for (ply, seconds) in (1..=plies).zip(&spent) {
        // By its root, so that one long thought does not flatten the rest.
        let share = seconds.map_or(0.0, |seconds| (seconds / longest.max(1.0)).sqrt() as f32);
        let is_whites = tree[ply].position.turn().is_black();
        let height = (share * track.height() / 2.0).max(3.0) * if is_whites { -1.0 } else { 1.0 };
        let half = (step * 0.7).clamp(0.5, WIDEST_BAR / 2.0);
        let bar = Rect::from_two_pos(
            pos2(x(ply) - half, middle),
            pos2(x(ply) + half, middle + height),
        );
        let colour = match &tree[ply].ply {
            own if own.doubt.is_some() => colours.unsure,
            own if mistakes.contains(&ply) => {
                colours.of_marks(&own.glyphs).unwrap_or(colours.slight)
            }
            _ if is_whites => colours.text.gamma_multiply(0.85),
            _ => colours.faint.gamma_multiply(0.7),
        };
        painter.rect_filled(bar, 1, colour);
    }
    if longest > 0.0 {
        let (at, font) = (
            strip.left_bottom() + vec2(8.0, -2.0),
            FontId::proportional(11.0),
        );
        painter.text(at, Align2::LEFT_BOTTOM, "Time", font, colours.faint);
    }
    let here = x(desk.place.ply);
    painter.vline(
        here,
        Rangef::new(strip.top(), strip.bottom()),
        (2.0, colours.accent),
    );
    painter.circle(pos2(here, middle), 4.5, colours.accent, (1.0, colours.text));

    let ply_at = |x: f32| (((x - track.left()) / step).round() as usize).min(plies);
    if let Some(pointer) = response.interact_pointer_pos()
        && (ply_at(pointer.x) != desk.place.ply || !desk.place.path.is_empty())
    {
        desk.look_at(ply_at(pointer.x));
    }
    if let Some(ply) = response
        .hover_pos()
        .map(|at| ply_at(at.x))
        .filter(|&ply| ply > 0)
    {
        let time = spent[ply - 1].map(|seconds| format!("  ·  {}", words::duration(seconds)));
        let name = words::named(&tree, ply);
        response.on_hover_text_at_pointer(name + &time.unwrap_or_default());
    }
}
