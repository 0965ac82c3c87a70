//! A review while it runs, and each side's figures afterwards.

use bevy_egui::egui::{self, Align2, CursorIcon, FontId, Rect, Sense, Ui, vec2};
use shakmaty::Color;

use super::graph::colour_of;
use kibitz_ecs::table::ReviewProgress;
use kibitz_engine::{Mark, Mistake, Review};

const ROW: f32 = 20.0;

pub(super) fn progress_ui(ui: &mut Ui, progress: &ReviewProgress) {
    let ReviewProgress { done, total, .. } = *progress;
    let bar = egui::ProgressBar::new(done as f32 / total.max(1) as f32);
    ui.add(
        bar.desired_height(ROW)
            .text(format!("Reviewing: {done} of {total}")),
    );
}

/// A row for each side. A click on a count returns the ply of the next such move, wrapping around.
pub(super) fn accuracy_ui(ui: &mut Ui, review: &Review, shown_ply: usize) -> Option<usize> {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 2.0 * ROW), Sense::hover());
    let (font, cell) = (
        FontId::proportional(ROW * 0.68),
        vec2(rect.width() * 0.16, ROW),
    );
    let mut clicked = None;
    for (row, side) in Color::ALL.into_iter().enumerate() {
        let middle = rect.top() + ROW * (row as f32 + 0.5);
        let Some(accuracy) = review.accuracy[side] else {
            continue;
        };
        let words = format!("{} {accuracy:.0}% accurate", side.fold_wb("White", "Black"));
        let start = egui::pos2(rect.left(), middle);
        ui.painter().text(
            start,
            Align2::LEFT_CENTER,
            words,
            font.clone(),
            ui.visuals().text_color(),
        );
        for (column, mark) in Mark::ALL.into_iter().rev().enumerate() {
            let centre = egui::pos2(rect.right() - cell.x * (column as f32 + 0.5), middle);
            let count = review.count(side, mark);
            let colour = match count {
                0 => ui.visuals().weak_text_color(),
                _ => colour_of(mark, ui),
            };
            let words = format!("{count} {}", mark.sign());
            ui.painter()
                .text(centre, Align2::CENTER_CENTER, words, font.clone(), colour);
            let id = ui.id().with(("marks", row, column));
            let response = ui.interact(Rect::from_center_size(centre, cell), id, Sense::CLICK);
            let response = response.on_hover_text(mark.counted(count));
            if count > 0 && response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                let is_such = |mistake: &&Mistake| mistake.mover == side && mistake.mark == mark;
                let plies = review.mistakes.iter().filter(is_such).map(|m| m.ply);
                clicked = plies.min_by_key(|ply| (*ply <= shown_ply, *ply));
            }
        }
    }
    clicked
}
