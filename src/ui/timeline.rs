//! The game from left to right, with a bar for the time that each move took.

use bevy::prelude::ResMut;
use bevy_egui::egui::{Align2, FontId, Rangef, Rect, Sense, Ui, pos2, vec2};
use shakmaty::Position;

use super::advice::{AdvicePanel, MIN_PLIES};
use super::game_view::GameView;
use super::panel::PanelContext;
use super::splitters::{Edge, Splitters};
use super::{labels, theme};

/// Keeps the bars of a short game slim. In points.
const MAX_BAR_WIDTH: f32 = 14.0;
/// The evaluation graph's share of the panel's height.
const GRAPH_SHARE: f32 = 0.52;

/// The panel under the board.
pub(super) fn show_timeline(
    mut context: PanelContext,
    mut splitters: ResMut<Splitters>,
    advice: AdvicePanel,
) {
    let Some(mut panel) = context.panel() else {
        return;
    };
    splitters.panel_ui(panel.ui, Edge::Bottom, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        let height = (ui.available_height() * GRAPH_SHARE).round();
        if let Some(click) = advice.graph_ui(ui, panel.table.entity, height) {
            click.apply(&mut panel.view);
        }
        timeline_ui(ui, &mut panel.view);
    });
}

/// Fills the room that is left. White's moves stand on the middle line and Black's hang from it.
fn timeline_ui(ui: &mut Ui, view: &mut GameView) {
    let colours = theme::colours(ui);
    let (strip, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    let (painter, tree) = (ui.painter_at(strip), view.tree.clone());
    painter.rect_filled(strip, 6, colours.background);
    let (track, plies) = (strip.shrink2(vec2(4.0, 4.0)), tree.played());
    let (middle, step) = (
        track.center().y,
        track.width() / plies.max(MIN_PLIES) as f32,
    );
    let x = |ply: usize| track.left() + ply as f32 * step;
    painter.hline(track.x_range(), middle, (1.0, colours.raised));

    let spent = view.place.game.seconds_spent();
    let longest = spent.iter().flatten().copied().fold(0.0, f64::max);
    let mistakes = view.mistakes();
    for (ply, seconds) in (1..=plies).zip(&spent) {
        // Scale by the square root, so that one long move does not flatten the other bars.
        let share = seconds.map_or(0.0, |seconds| (seconds / longest.max(1.0)).sqrt() as f32);
        let is_whites = tree[ply].position.turn().is_black();
        let height = (share * track.height() / 2.0).max(3.0) * if is_whites { -1.0 } else { 1.0 };
        let half = (step * 0.7).clamp(0.5, MAX_BAR_WIDTH / 2.0);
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
    let here = x(view.place.ply);
    painter.vline(
        here,
        Rangef::new(strip.top(), strip.bottom()),
        (2.0, colours.accent),
    );
    painter.circle(pos2(here, middle), 4.5, colours.accent, (1.0, colours.text));

    let ply_at = |x: f32| (((x - track.left()) / step).round() as usize).min(plies);
    if let Some(pointer) = response.interact_pointer_pos()
        && (ply_at(pointer.x) != view.place.ply || !view.place.path.is_empty())
    {
        view.go_to_ply(ply_at(pointer.x));
    }
    if let Some(ply) = response
        .hover_pos()
        .map(|at| ply_at(at.x))
        .filter(|&ply| ply > 0)
    {
        let time = spent[ply - 1].map(|seconds| format!("  ·  {}", labels::duration(seconds)));
        let name = labels::named(&tree, ply);
        response.on_hover_text_at_pointer(name + &time.unwrap_or_default());
    }
}
