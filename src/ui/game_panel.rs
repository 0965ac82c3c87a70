//! The right panel's lower part: the choice of game, its notation, and the buttons under that.

use bevy_egui::egui::{self, Button, Ui};

use super::corrections::corrections_ui;
use super::desk::Desk;
use super::notation::notation_ui;
use super::playback::{pace_ui, play_button_ui};
use super::position_editor::PositionEditor;
use super::theme::{self, wide_button};
use super::words;

/// `has_list` says that the games are listed elsewhere.
pub(super) fn game_panel_ui(
    ui: &mut Ui,
    desk: &mut Desk,
    editor: &mut PositionEditor,
    has_list: bool,
) {
    if !has_list && desk.state.number() > 1 {
        theme::title_row_ui(ui, theme::caption("Notation"), |ui| {
            game_switch_ui(ui, desk)
        });
    }
    theme::bare(egui::Panel::bottom("game controls")).show(ui, |ui| {
        ui.add_space(8.0);
        steps_ui(ui, desk);
        if desk.draft.is_correcting {
            return corrections_ui(ui, desk, editor);
        }
        ui.columns_const(|[left, right]| {
            pace_ui(left, &mut desk.draft.playback);
            let hint = "Change the record itself, where it is wrong (C)";
            if desk.can.takes_corrections && wide_button(right, true, "Correct…", hint).clicked()
            {
                desk.toggle_correcting();
            }
        });
    });
    egui::Frame::new()
        .fill(theme::colours(ui).well)
        .corner_radius(8)
        .inner_margin(6)
        .show(ui, |ui| notation_ui(ui, desk));
}

fn game_switch_ui(ui: &mut Ui, desk: &mut Desk) {
    let (state, shown) = (desk.state, desk.place.number);
    let title = format!("Game {shown} of {}", state.number());
    egui::ComboBox::from_id_salt("game")
        .selected_text(title)
        .show_ui(ui, |ui| {
            for number in (state.retired + 1..=state.number()).rev() {
                let summary = state
                    .numbered(number)
                    .map(words::summary)
                    .unwrap_or_default();
                let entry = Button::selectable(number == shown, format!("Game {number}"))
                    .right_text(summary);
                if ui.add(entry).clicked() {
                    desk.look_at_game(number);
                }
            }
        });
}

fn steps_ui(ui: &mut Ui, desk: &mut Desk) {
    let is_in_game = desk.place.path.is_empty();
    let back = desk.place.ply > 0 || !is_in_game;
    let to_the_end = desk.place.ply < desk.place.end() || !is_in_game;
    ui.columns_const(|[first, previous, play, next, last]| {
        if wide_button(first, back, "⏮", "The starting position (Home)").clicked() {
            desk.look_at(0);
        }
        if wide_button(previous, back, "⏴", "One move back (Left)").clicked() {
            desk.step(false);
        }
        play_button_ui(play, desk);
        if wide_button(next, desk.next().is_some(), "⏵", "One move on (Right)").clicked() {
            desk.step(true);
        }
        if wide_button(last, to_the_end, "⏭", "The last move (End)").clicked() {
            desk.look_at(desk.place.end());
        }
    });
}
