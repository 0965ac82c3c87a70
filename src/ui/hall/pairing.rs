//! Changing one pairing: its players, its board, its result and which game is its own.

use bevy_egui::egui::{self, Ui};

use super::BoardRow;
use crate::ui::theme;
use kibitz_game::GameResult;
use kibitz_hall::hall::{Absent, PairingKind, RoundCommand, RoundGame};

/// Points for the word that begins each line.
const LABEL_WIDTH: f32 = 58.0;

pub(super) const RESULTS: [(&str, GameResult); 6] = [
    ("1-0", GameResult::WhiteWins),
    ("½-½", GameResult::Draw),
    ("0-1", GameResult::BlackWins),
    ("0-0", GameResult::BothLose),
    ("½-0", GameResult::WhiteHalf),
    ("0-½", GameResult::BlackHalf),
];

pub(super) struct PairingEditor {
    id: String,
    /// The names as the round has them, and as they are being typed.
    known: [String; 2],
    typed: [String; 2],
    to: usize,
}

fn names(pairing: &RoundGame) -> [String; 2] {
    ["White", "Black"].map(|side| pairing.game.tag(side).unwrap_or_default().to_owned())
}

fn line_ui(ui: &mut Ui, lead: &str, rest: impl FnOnce(&mut Ui)) {
    ui.horizontal_wrapped(|ui| {
        let width = ui.weak(lead).rect.width();
        ui.add_space((LABEL_WIDTH - width).max(0.0));
        rest(ui);
    });
}

impl PairingEditor {
    pub fn new(pairing: &RoundGame) -> Self {
        Self {
            id: pairing.id.clone(),
            known: names(pairing),
            typed: names(pairing),
            to: pairing.board,
        }
    }

    pub fn is_for(&self, pairing: &RoundGame) -> bool {
        self.id == pairing.id
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        pairing: &RoundGame,
        table: Option<&BoardRow>,
        commands: &mut Vec<RoundCommand>,
    ) {
        if self.known != names(pairing) {
            *self = Self::new(pairing);
        }
        // The row has the colour that fields usually have.
        ui.visuals_mut().extreme_bg_color = theme::colours(ui).panel;
        let (board, game) = (pairing.board, &pairing.game);
        let mut offer =
            |ui: &mut Ui, button: egui::Button, is_possible: bool, command: RoundCommand| {
                commands.extend(
                    ui.add_enabled(is_possible, button)
                        .clicked()
                        .then_some(command),
                );
            };
        let button = |name: &'static str| egui::Button::new(name);
        for (side, name) in ["White", "Black"].into_iter().zip(&mut self.typed) {
            line_ui(ui, side, |ui| {
                theme::field_ui(
                    ui,
                    name,
                    "Name",
                    ui.available_size_before_wrap().x.min(320.0),
                )
            });
        }
        line_ui(ui, "", |ui| {
            let [white, black] = self.typed.clone();
            offer(
                ui,
                button("Save the names"),
                self.typed != self.known,
                RoundCommand::Seat {
                    board,
                    white,
                    black,
                },
            );
            offer(
                ui,
                button("Swap colours"),
                true,
                RoundCommand::SwapColours { board },
            );
        });
        line_ui(ui, "Result", |ui| {
            let played = game
                .ending
                .map(|ending| ending.result)
                .filter(|_| pairing.kind == PairingKind::Game);
            for (name, result) in RESULTS {
                let is_set = played == Some(result);
                let result = (!is_set).then_some(result);
                offer(
                    ui,
                    button(name).selected(is_set),
                    true,
                    RoundCommand::SetResult { board, result },
                );
            }
        });
        line_ui(ui, "Absent", |ui| {
            for (name, absent) in [
                ("White", Absent::White),
                ("Black", Absent::Black),
                ("Both", Absent::Both),
            ] {
                let is_set = pairing.kind == PairingKind::Forfeit(absent);
                let absent = (!is_set).then_some(absent);
                offer(
                    ui,
                    button(name).selected(is_set),
                    true,
                    RoundCommand::Forfeit { board, absent },
                );
            }
        });
        line_ui(ui, "Board", |ui| {
            ui.add(
                egui::DragValue::new(&mut self.to)
                    .range(1..=usize::from(u16::MAX))
                    .speed(0.05),
            );
            let (to, is_in_progress) = (self.to, !game.plies.is_empty() && game.ending.is_none());
            offer(
                ui,
                button("They sit there"),
                to != board,
                RoundCommand::Move { board, to },
            );
            offer(
                ui,
                button("Their game goes on there"),
                to != board && is_in_progress,
                RoundCommand::Carry { board, to },
            );
        });
        let Some(table) = table else { return };
        line_ui(ui, "Game", |ui| {
            for (number, _, game) in table
                .state
                .numbered_games()
                .filter(|(.., game)| !game.plies.is_empty())
            {
                let name = format!("{number}: to move {}", game.plies.len().div_ceil(2));
                let button = egui::Button::new(name).selected(pairing.number == Some(number));
                offer(
                    ui,
                    button,
                    true,
                    RoundCommand::Hold {
                        board,
                        game: Some(number),
                    },
                );
            }
            let is_awaited = pairing.number.is_none() && game.plies.is_empty();
            offer(
                ui,
                button("The next to begin").selected(is_awaited),
                true,
                RoundCommand::Hold { board, game: None },
            );
        });
        ui.add_space(4.0);
    }
}
