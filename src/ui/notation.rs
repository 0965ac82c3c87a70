//! The moves of a game, with its variations and its end.

use bevy_egui::egui::{self, Align2, FontId, Rect, RichText, Sense, Ui, vec2};
use shakmaty::Position;

use super::desk::Desk;
use super::{theme, words};

const ROW_HEIGHT: f32 = 26.0;
const NUMBER_WIDTH: f32 = 38.0;

pub(super) fn notation_ui(ui: &mut Ui, desk: &mut Desk) {
    // The list follows the selection only when that changes, so that it can be scrolled by hand.
    let game = desk.place.game;
    let selection = (
        desk.place.number,
        desk.place.ply,
        game.ending.is_some(),
        game.lost.is_some(),
    );
    let before = ui.data_mut(|data| {
        let before = data.get_temp(ui.id());
        data.insert_temp(ui.id(), selection);
        before
    });
    let follow = before != Some(selection) && desk.draft.variation.is_none();

    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            if !game.start.is_usual() {
                ui.weak(if game.start.is_chess960() {
                    "Chess960"
                } else {
                    "From a set position"
                });
            }
            if follow && desk.place.ply == 0 {
                ui.scroll_to_cursor(None);
            }
            let mut row = None;
            for (index, san) in game.sans().iter().enumerate() {
                let before = &desk.place.positions[index];
                let (number, white) = (before.fullmoves(), before.turn().is_white());
                let cells = row
                    .filter(|_| !white)
                    .unwrap_or_else(|| row_ui(ui, number.get()));
                let cell = cells[usize::from(!white)];
                move_ui(ui, desk, cell, index + 1, &san.to_string());
                if follow && desk.place.ply == index + 1 {
                    ui.scroll_to_rect(cell.expand(ROW_HEIGHT), None);
                }
                let interrupted = variations_ui(ui, desk, index);
                row = (!interrupted).then_some(cells);
            }
            variations_ui(ui, desk, desk.place.end());
            ui.add_space(6.0);
            ending_ui(ui, desk);
            if follow && desk.place.ply == desk.place.end() {
                ui.scroll_to_cursor(None);
            }
        });
}

/// Starts a numbered row, and gives White's and Black's cell.
fn row_ui(ui: &mut Ui, number: u32) -> [Rect; 2] {
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    if number.is_multiple_of(2) {
        ui.painter()
            .rect_filled(row, 4, theme::PANEL.gamma_multiply(0.7));
    }
    let at = row.left_center() + vec2(NUMBER_WIDTH - 10.0, 0.0);
    ui.painter().text(
        at,
        Align2::RIGHT_CENTER,
        number,
        FontId::proportional(13.0),
        theme::FAINT,
    );
    row.with_min_x(row.left() + NUMBER_WIDTH)
        .split_left_right_at_fraction(0.5)
        .into()
}

fn move_ui(ui: &mut Ui, desk: &mut Desk, cell: Rect, ply: usize, san: &str) {
    let response = ui.interact(cell, ui.id().with(ply), Sense::CLICK);
    let painter = ui.painter();
    if desk.place.ply == ply && desk.draft.variation.is_none() {
        painter.rect_filled(cell, 4, theme::ACCENT);
    } else if response.hovered() {
        painter.rect_filled(cell, 4, theme::RAISED);
    }
    let unsure = desk.place.game.plies[ply - 1].doubt.is_some();
    let colour = if unsure { theme::UNSURE } else { theme::TEXT };
    painter.text(
        cell.left_center() + vec2(8.0, 0.0),
        Align2::LEFT_CENTER,
        san,
        FontId::proportional(16.0),
        colour,
    );
    if unsure {
        // In words, because a question mark would call the move a bad one.
        let at = cell.right_center() - vec2(5.0, 0.0);
        painter.text(
            at,
            Align2::RIGHT_CENTER,
            "unsure",
            FontId::proportional(11.0),
            colour,
        );
    }
    if response.clicked() {
        desk.look_at(ply);
    }
}

/// The variations that leave the game after so many plies. Tells whether there are any.
fn variations_ui(ui: &mut Ui, desk: &mut Desk, after: usize) -> bool {
    let variations = desk.place.game.variations.iter().enumerate();
    let mut any = false;
    for (index, variation) in variations.filter(|(_, variation)| variation.after == after) {
        any = true;
        let names = words::numbered(&desk.place.positions[after], &variation.moves());
        egui::Frame::new()
            .fill(theme::RAISED.gamma_multiply(0.6))
            .corner_radius(4)
            .inner_margin(4)
            .show(ui, |ui| {
                ui.set_width(ui.available_width());
                let spacing = ui.spacing_mut();
                (
                    spacing.button_padding,
                    spacing.item_spacing.x,
                    spacing.interact_size.y,
                ) = (vec2(3.0, 1.0), 0.0, 20.0);
                ui.horizontal_wrapped(|ui| {
                    for (plies, name) in (1..).zip(names) {
                        let shown = desk.draft.variation == Some(index)
                            && desk.draft.sketch.moves.len() == plies;
                        let name = RichText::new(name).size(13.5).italics();
                        if ui
                            .add(
                                egui::Button::selectable(shown, name)
                                    .wrap_mode(egui::TextWrapMode::Extend),
                            )
                            .clicked()
                        {
                            desk.look_at_variation(index, plies);
                        }
                    }
                });
            });
    }
    any
}

fn ending_ui(ui: &mut Ui, desk: &Desk) {
    let game = desk.place.game;
    if let Some(reason) = &game.lost {
        theme::notice_ui(
            ui,
            theme::WRONG,
            &format!("The record stops here: {reason}"),
        );
    }
    ui.vertical_centered(|ui| {
        if let Some(ending) = game.ending {
            ui.heading(ending.result.to_string());
            ui.weak(ending.to_string());
        } else if game.plies.is_empty() {
            ui.weak("No moves yet");
        }
    });
}
