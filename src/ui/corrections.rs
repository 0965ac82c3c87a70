//! Putting the record right, which is a mode of its own so that trying a move can never do it.

use bevy_egui::egui::{self, RichText, Ui};

use super::desk::Desk;
use super::position_editor::PositionEditor;
use super::theme::{self, wide_button};
use super::words;
use kibitz_tracker::tracking::Correction;

pub(super) fn corrections_ui(ui: &mut Ui, desk: &mut Desk, editor: &mut PositionEditor) {
    let colours = theme::colours(ui);
    let frame = egui::Frame::new().stroke((1.5, colours.unsure));
    frame.corner_radius(8).inner_margin(8).show(ui, |ui| {
        let title = theme::caption("Correcting the record").color(colours.unsure);
        theme::title_row_ui(ui, title, |ui| {
            if ui.button("Done").on_hover_text("Key C").clicked() {
                desk.toggle_correcting();
            }
        });
        if desk.place.path.is_empty() {
            buttons_ui(ui, desk, editor)
        } else {
            path_ui(ui, desk)
        }
    });
}

/// What can be made of the moves that have been played on the board.
fn path_ui(ui: &mut Ui, desk: &mut Desk) {
    let from = desk.place.positions[desk.place.ply].clone();
    ui.add(egui::Label::new(words::line(&from, &desk.place.path)).wrap());
    let next = desk.place.game.plies.get(desk.place.ply);
    let choices = match next.map(|next| words::line(&from, &[next.uci])) {
        Some(next) => vec![
            (format!("Replace {next}"), "Key Enter", true),
            (format!("Insert before {next}"), "Keys Shift+Enter", false),
        ],
        None => vec![("Add to the game".to_owned(), "Key Enter", true)],
    };
    ui.horizontal_wrapped(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for (name, hint, replaces) in choices {
            let button = ui.add(theme::main_button(name));
            if button.on_hover_text(hint).clicked() {
                desk.enter_path(replaces);
            }
        }
        let hint = "The game's later moves become a variation";
        if next.is_some()
            && desk.variation().is_some()
            && ui.button("Make it the game").on_hover_text(hint).clicked()
        {
            desk.make_it_the_game();
        }
        if ui.button("Cancel").on_hover_text("Key Esc").clicked() {
            desk.look_at(desk.place.ply);
        }
    });
}

fn buttons_ui(ui: &mut Ui, desk: &mut Desk, editor: &mut PositionEditor) {
    let advice = if desk.place.ply == desk.place.end() {
        "A move on the board is added to the game. To change one, step back before it."
    } else {
        "Play the right move, or the missed ones, on the board."
    };
    ui.add(egui::Label::new(RichText::new(advice).small().weak()).wrap());
    ui.columns_const(|[left, right]| {
        let has_moves = desk.place.end() > 0;
        if wide_button(left, has_moves, "Take back", "Remove the game's last move").clicked() {
            desk.correct(Correction::TakeBack);
            desk.look_at(desk.place.end());
        }
        if wide_button(left, true, "Position…", "Say what stands on the board now").clicked() {
            editor.open(desk.place.position());
        }
        let result = wide_button(right, true, "Result…", "Set the game's result");
        theme::menu(&result).show(|ui| {
            for (name, result) in words::RESULTS {
                let set = desk.place.game.ending.map(|ending| ending.result) == result;
                if ui.selectable_label(set, name).clicked() {
                    desk.correct(Correction::SetResult(result));
                }
            }
        });
        let new_game = wide_button(
            right,
            desk.can.is_live,
            "New game…",
            "Close the current game",
        );
        theme::menu(&new_game).show(|ui| {
            let current = desk.state.number();
            let name = format!("Close game {current} and wait for the next");
            if ui.button(name).clicked() {
                desk.corrections.push((current, Correction::NewGame));
                desk.return_to_live();
            }
        });
    });
}
