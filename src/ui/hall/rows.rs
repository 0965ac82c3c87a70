//! The round's pairings, one to a row, and adding to them.

use bevy::prelude::Entity;
use bevy_egui::egui::{self, RichText, Ui};

use super::BoardRow;
use super::pairing::PairingEditor;
use crate::ui::boards::unsure_moves;
use crate::ui::theme;
use kibitz_ecs::feed::FeedState;
use kibitz_game::sheet;
use kibitz_hall::hall::{PairingKind, Points, Round, RoundCommand, RoundGame};
use kibitz_tracker::tracking::Status;

#[derive(Default)]
pub(super) struct PairingRows {
    /// The pairing that is being changed.
    editor: Option<PairingEditor>,
    bye: String,
    /// The table whose players were clicked, for the window to show.
    pub chosen: Option<Entity>,
}

impl PairingRows {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        round: &Round,
        boards: &[BoardRow],
        commands: &mut Vec<RoundCommand>,
    ) {
        ui.label(theme::caption("Pairings"));
        for pairing in &round.games {
            let board = boards.iter().find(|board| board.number == pairing.board);
            let frame = egui::Frame::new().fill(theme::colours(ui).background);
            let frame = frame
                .corner_radius(6)
                .inner_margin(egui::Margin::symmetric(10, 4));
            ui.push_id(&pairing.id, |ui| {
                frame.show(ui, |ui| self.row_ui(ui, pairing, board, commands))
            });
        }
        ui.horizontal_wrapped(|ui| {
            if ui.button("Add a pairing").clicked() {
                let is_free = |number: &usize| round.games.iter().all(|one| one.board != *number);
                let board = (1..).find(is_free).unwrap_or(1);
                let (white, black) = Default::default();
                commands.push(RoundCommand::Seat {
                    board,
                    white,
                    black,
                });
            }
            theme::field_ui(ui, &mut self.bye, "A player with a bye", 170.0);
            for (name, points) in [
                ("1 point", Points::One),
                ("½", Points::Half),
                ("0", Points::Zero),
            ] {
                if ui
                    .add_enabled(!self.bye.trim().is_empty(), egui::Button::new(name))
                    .clicked()
                {
                    let player = std::mem::take(&mut self.bye);
                    commands.push(RoundCommand::Bye {
                        player,
                        points: Some(points),
                    });
                }
            }
        });
    }

    fn row_ui(
        &mut self,
        ui: &mut Ui,
        pairing: &RoundGame,
        board: Option<&BoardRow>,
        commands: &mut Vec<RoundCommand>,
    ) {
        let is_open = self
            .editor
            .as_ref()
            .is_some_and(|editor| editor.is_for(pairing));
        let is_bye = pairing.kind == PairingKind::Bye;
        let left = |ui: &mut Ui| {
            let number = if is_bye {
                "–".to_owned()
            } else {
                pairing.board.to_string()
            };
            ui.add_sized(
                [22.0, 20.0],
                egui::Label::new(RichText::new(number).strong()),
            );
            ui.add(egui::Label::new(pairing.players()).sense(egui::Sense::click()))
                .clicked()
        };
        let right = |ui: &mut Ui| {
            let name = if is_bye { "Remove" } else { "Change" };
            let is_clicked = ui.add(egui::Button::new(name).selected(is_open)).clicked();
            ui.weak(pairing.standing());
            is_clicked
        };
        let (is_chosen, is_clicked) = egui::Sides::new()
            .shrink_left()
            .truncate()
            .show(ui, left, right);
        self.chosen = board
            .filter(|_| is_chosen)
            .map(|board| board.entity)
            .or(self.chosen);
        if let Some(warning) = warning(pairing, board) {
            ui.colored_label(theme::colours(ui).unsure, warning);
        }
        if is_clicked && is_bye {
            let player = pairing.game.tag("White").unwrap_or_default().to_owned();
            commands.push(RoundCommand::Bye {
                player,
                points: None,
            });
        } else if is_clicked {
            self.editor = (!is_open).then(|| PairingEditor::new(pairing));
        }
        if let Some(editor) = self.editor.as_mut().filter(|editor| editor.is_for(pairing)) {
            editor.ui(ui, pairing, board, commands);
        }
    }
}

/// What the operator should know about a pairing that is still to be decided, or lacks moves.
fn warning(pairing: &RoundGame, board: Option<&BoardRow>) -> Option<String> {
    let lost = pairing.game.lost.as_ref();
    let lost = lost.map(|reason| format!("Moves are missing: {reason}"));
    if pairing.kind != PairingKind::Game || pairing.game.ending.is_some() {
        return lost;
    }
    let Some(board) = board else {
        return Some("No camera sees this board".to_owned());
    };
    let unsure = unsure_moves(&pairing.game);
    Some(
        match (
            board.camera.map(|(feed, _)| &feed.state),
            &board.state.status,
        ) {
            (Some(FeedState::Failed(why)), _) => why.clone(),
            (Some(FeedState::Reconnecting), _) => "Its camera has gone away".to_owned(),
            _ if lost.is_some() => lost?,
            _ if pairing.other_game.is_some() => {
                "The game on the board is not being broadcast".to_owned()
            }
            (_, status @ (Status::Lost { .. } | Status::LookingForBoard)) => status.to_string(),
            _ if pairing.game.flag_after.is_some() => sheet::flag(&pairing.game)?,
            _ if unsure == 1 => "One move is unsure".to_owned(),
            _ if unsure > 1 => format!("{unsure} moves are unsure"),
            _ => return None,
        },
    )
}
