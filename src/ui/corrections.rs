//! Correcting the record. It is a separate mode, so that trying a move never changes the game.

use bevy::prelude::ResMut;
use bevy_egui::egui::{self, RichText, Ui};

use super::game_view::GameView;
use super::labels;
use super::panel::PanelContext;
use super::position_editor::PositionEditor;
use super::theme::{self, wide_button};
use kibitz_tracker::tracking::Correction;

pub(super) fn show_position_dialog(mut context: PanelContext, mut editor: ResMut<PositionEditor>) {
    let Some(mut panel) = context.panel() else {
        return;
    };
    let texts = (
        "What stands on the board now?",
        "If a few moves lead there, the game goes on; if not, a new record starts.",
    );
    if let Some(position) = editor.ui(panel.ui.ctx(), texts) {
        panel.view.correct(if panel.view.place.game.lost.is_some() {
            Correction::GoOnFrom(position)
        } else {
            Correction::SetPosition(position)
        });
        panel.view.go_to_ply(panel.view.place.end());
    }
}

pub(super) fn corrections_ui(ui: &mut Ui, view: &mut GameView, editor: &mut PositionEditor) {
    let colours = theme::colours(ui);
    let frame = egui::Frame::new().stroke((1.5, colours.unsure));
    frame.corner_radius(8).inner_margin(8).show(ui, |ui| {
        let title = theme::caption("Correcting the record").color(colours.unsure);
        theme::title_row_ui(ui, title, |ui| {
            if ui.button("Done").on_hover_text("Key C").clicked() {
                view.toggle_correcting();
            }
        });
        if view.place.path.is_empty() {
            buttons_ui(ui, view, editor)
        } else {
            path_ui(ui, view)
        }
    });
}

/// The buttons that enter the moves played on the board into the record.
fn path_ui(ui: &mut Ui, view: &mut GameView) {
    let from = view.place.positions[view.place.ply].clone();
    ui.add(egui::Label::new(labels::line(&from, &view.place.path)).wrap());
    let next = view.place.game.plies.get(view.place.ply);
    let choices = match next.map(|next| labels::line(&from, &[next.uci])) {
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
                view.enter_path(replaces);
            }
        }
        let hint = "The game's later moves become a variation";
        if next.is_some()
            && view.variation().is_some()
            && ui.button("Make it the game").on_hover_text(hint).clicked()
        {
            view.promote_variation();
        }
        if ui.button("Cancel").on_hover_text("Key Esc").clicked() {
            view.go_to_ply(view.place.ply);
        }
    });
}

fn buttons_ui(ui: &mut Ui, view: &mut GameView, editor: &mut PositionEditor) {
    let advice = if view.place.ply == view.place.end() {
        "A move on the board is added to the game. To change one, step back before it."
    } else {
        "Play the right move, or the missed ones, on the board."
    };
    ui.add(egui::Label::new(RichText::new(advice).small().weak()).wrap());
    ui.columns_const(|[left, right]| {
        let has_moves = view.place.end() > 0;
        if wide_button(left, has_moves, "Take back", "Remove the game's last move").clicked() {
            view.correct(Correction::TakeBack);
            view.go_to_ply(view.place.end());
        }
        if wide_button(left, true, "Position…", "Say what stands on the board now").clicked() {
            editor.open(view.place.position());
        }
        let result = wide_button(right, true, "Result…", "Set the game's result");
        theme::menu(&result).show(|ui| {
            for (name, result) in labels::RESULTS {
                let set = view.place.game.ending.map(|ending| ending.result) == result;
                if ui.selectable_label(set, name).clicked() {
                    view.correct(Correction::SetResult(result));
                }
            }
        });
        let new_game = wide_button(
            right,
            view.can.is_live,
            "New game…",
            "Close the current game",
        );
        theme::menu(&new_game).show(|ui| {
            let current = view.state.number();
            let name = format!("Close game {current} and wait for the next");
            if ui.button(name).clicked() {
                view.memory.corrections.push((current, Correction::NewGame));
                view.return_to_live();
            }
        });
    });
}
