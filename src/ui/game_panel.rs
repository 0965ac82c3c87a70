//! The right panel: the choice of game, its notation, stepping through it, and its corrections.

use bevy_egui::egui::{self, Button, Ui, vec2};

use super::desk::Desk;
use super::notation::notation_ui;
use super::position_editor::PositionEditor;
use super::theme;
use crate::game::{Game, GameResult};
use crate::tracking::Correction;

pub(super) const RESULTS: [(&str, Option<GameResult>); 4] = [
    ("White wins", Some(GameResult::WhiteWins)),
    ("Draw", Some(GameResult::Draw)),
    ("Black wins", Some(GameResult::BlackWins)),
    ("Still being played", None),
];

pub(super) fn game_panel_ui(ui: &mut Ui, desk: &mut Desk, editor: &mut PositionEditor) {
    theme::title_row_ui(ui, theme::caption("Notation"), |ui| {
        game_switch_ui(ui, desk)
    });
    theme::bare(egui::Panel::bottom("game controls")).show(ui, |ui| {
        ui.add_space(8.0);
        steps_ui(ui, desk);
        ui.add_space(6.0);
        ui.label(theme::caption("Put it right"));
        corrections_ui(ui, desk, editor);
    });
    egui::Frame::new()
        .fill(theme::WELL)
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
            for number in (1..=state.number()).rev() {
                let summary = state.numbered(number).map(summary).unwrap_or_default();
                let entry = Button::selectable(number == shown, format!("Game {number}"))
                    .right_text(summary);
                if ui.add(entry).clicked() {
                    desk.look_at_game(number);
                }
            }
        });
}

pub(super) fn summary(game: &Game) -> String {
    let result = game
        .ending
        .map_or("no result".to_owned(), |ending| ending.result.to_string());
    match game.plies.len().div_ceil(2) {
        1 => format!("1 move, {result}"),
        moves => format!("{moves} moves, {result}"),
    }
}

fn steps_ui(ui: &mut Ui, desk: &mut Desk) {
    let in_game = desk.draft.sketch.moves.is_empty();
    let (back, forward) = (
        desk.place.ply > 0 || !in_game,
        desk.place.ply < desk.place.end() || !in_game,
    );
    ui.columns_const(|[first, previous, next, last]| {
        if wide_button(first, back, "⏮", "The starting position (Home)").clicked() {
            desk.look_at(0);
        }
        if wide_button(previous, back, "⏴", "One move back (Left)").clicked() {
            desk.step(-1);
        }
        if wide_button(next, forward, "⏵", "One move on (Right)").clicked() {
            desk.step(1);
        }
        if wide_button(last, forward, "⏭", "The last move (End)").clicked() {
            desk.look_at(desk.place.end());
        }
    });
}

fn corrections_ui(ui: &mut Ui, desk: &mut Desk, editor: &mut PositionEditor) {
    ui.columns_const(|[left, right]| {
        if wide_button(
            left,
            desk.place.end() > 0,
            "Take back",
            "Remove the game's last move",
        )
        .clicked()
        {
            desk.correct(Correction::TakeBack);
            desk.look_at(desk.place.end());
        }
        if wide_button(left, true, "Position…", "Say what stands on the board now").clicked() {
            editor.open(&desk.position());
        }
        theme::menu(&wide_button(
            right,
            true,
            "Result…",
            "Set the game's result",
        ))
        .show(|ui| {
            for (name, result) in RESULTS {
                let set = desk.place.game.ending.map(|ending| ending.result) == result;
                if ui.selectable_label(set, name).clicked() {
                    desk.correct(Correction::SetResult(result));
                }
            }
        });
        theme::menu(&wide_button(
            right,
            true,
            "New game…",
            "Close the current game",
        ))
        .show(|ui| {
            let current = desk.state.number();
            if ui
                .button(format!("Close game {current} and wait for the next"))
                .clicked()
            {
                desk.corrections.push((current, Correction::NewGame));
                desk.return_to_live();
            }
        });
    });
}

fn wide_button(ui: &mut Ui, enabled: bool, text: &str, hint: &str) -> egui::Response {
    let button = Button::new((egui::Atom::grow(), text, egui::Atom::grow()))
        .min_size(vec2(ui.available_width(), 30.0));
    ui.add_enabled(enabled, button).on_hover_text(hint)
}
