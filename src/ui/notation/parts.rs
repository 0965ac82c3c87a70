//! The other parts of a game with gaps, in the same list as the part that is shown.

use std::ops::Range;

use bevy_egui::egui::{Align2, FontId, Sense, Ui, vec2};
use shakmaty::Position;

use super::NotationList;
use crate::ui::theme;
use kibitz_ecs::table::ReplayCursor;

impl NotationList<'_, '_> {
    /// The parts with these numbers, each after its gap. A click on a move shows it.
    pub(super) fn parts_ui(&mut self, ui: &mut Ui, numbers: Range<usize>) {
        let state = self.view.state;
        for (number, part) in numbers.filter_map(|it| Some((it, state.numbered(it)?))) {
            self.gap_ui(ui, number);
            let mut row = None;
            for (index, (before, san)) in part.positions().iter().zip(part.sans()).enumerate() {
                let is_black = before.turn().is_black();
                let cells = row.filter(|_| is_black);
                let cells =
                    cells.unwrap_or_else(|| self.row_ui(ui, before.fullmoves().get(), is_black));
                let cell = row.insert(cells)[usize::from(is_black)];
                let response = ui.interact(cell, ui.id().with((number, index)), Sense::CLICK);
                if response.hovered() {
                    ui.painter().rect_filled(cell, 4, self.colours.raised);
                }
                let colour = match part.plies[index].doubt {
                    Some(_) => self.colours.unsure,
                    None => self.colours.text,
                };
                let (at, font) = (
                    cell.left_center() + vec2(8.0, 0.0),
                    FontId::proportional(16.0),
                );
                ui.painter()
                    .text(at, Align2::LEFT_CENTER, san, font, colour);
                if response.clicked() {
                    self.wanted = Some(ReplayCursor::at(number, index + 1));
                }
            }
        }
    }

    /// Says what comes before a part's first move, unless that is the usual start.
    pub(super) fn gap_ui(&mut self, ui: &mut Ui, number: usize) {
        let Some(part) = self
            .view
            .state
            .numbered(number)
            .filter(|it| !it.start.is_usual())
        else {
            return;
        };
        let follows_part = self.view.state.first_part(number) < number;
        let before = self
            .view
            .state
            .numbered(number - 1)
            .filter(|_| follows_part);
        let is_late = part.part().is_none() && part.guessed_squares().is_some();
        if let Some(reason) = before.map(|it| it.lost.as_deref().unwrap_or_default()) {
            theme::notice_ui(
                ui,
                self.colours.wrong,
                &format!("A gap in the record: {reason}"),
            );
        } else if !is_late {
            ui.weak(if part.start.is_chess960() {
                "Chess960"
            } else {
                "From a set position"
            });
            return;
        }
        if self.view.can.takes_corrections && ui.button("Enter the missing moves…").clicked() {
            self.view.memory.wants_moves_before = Some(number);
        }
    }
}
