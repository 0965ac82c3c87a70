//! The dialog for the moves that are missing before a joined game, or in a gap.

use bevy::prelude::Local;
use bevy_egui::egui;
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position};

use super::job::Job;
use super::panel::PanelContext;
use super::theme;
use kibitz_engine::guess_moves;
use kibitz_game::{PgnReader, Start, numbered};
use kibitz_tracker::tracking::Correction;

pub(super) struct MissingMoves {
    /// The number of the game that they come before.
    game: usize,
    from: Chess,
    text: String,
    search: Job<Option<Vec<UciMove>>>,
    guess: Option<Vec<UciMove>>,
}

/// The moves in some text, or what is wrong with it.
fn read(from: &Chess, text: &str) -> Result<Vec<UciMove>, Option<String>> {
    let pgn = format!("[FEN \"{}\"]\n\n{text}", Start::new(from.clone()));
    let entry = PgnReader::new(pgn.as_bytes())
        .next()
        .and_then(Result::ok)
        .ok_or(None)?;
    let game = entry.game.ok_or(None)?;
    let moves = Vec::from_iter(game.plies.iter().map(|ply| ply.uci));
    let comments = game
        .plies
        .last()
        .map_or(&game.comments, |last| &last.comments);
    match comments
        .iter()
        .find_map(|comment| comment.strip_prefix("unread:"))
    {
        Some(rest) => Err(Some(format!("These are no legal moves:{rest}"))),
        None if moves.is_empty() => Err(None),
        None => Ok(moves),
    }
}

pub(super) fn show_missing_moves(mut context: PanelContext, mut open: Local<Option<MissingMoves>>) {
    let Some(mut panel) = context.panel() else {
        return;
    };
    let view = &mut panel.view;
    if let Some(game) = view.memory.wants_moves_before.take() {
        let before = view
            .state
            .numbered(game - 1)
            .filter(|_| view.state.first_part(game) < game);
        let from = before.map(|part| part.position()).unwrap_or_default();
        let (start, to) = (
            from.clone(),
            view.state.numbered(game).map(|it| it.start.clone()),
        );
        *open = Some(MissingMoves {
            game,
            from,
            text: String::new(),
            search: Job::start(&panel.queries.waker, move || {
                guess_moves(&start, to?.position())
            }),
            guess: None,
        });
    }
    let Some(dialog) = open.as_mut() else {
        return;
    };
    if let Some(guess) = dialog
        .search
        .take()
        .flatten()
        .filter(|_| dialog.text.is_empty())
    {
        dialog.text = numbered(&dialog.from, guess.iter().copied());
        dialog.guess = Some(guess);
    }
    let context = panel.ui.ctx();
    let frame = theme::floating(context).inner_margin(16);
    let modal = egui::Modal::new("missing moves".into()).frame(frame);
    let modal = modal.show(context, |ui| dialog.ui(ui));
    if let Some(correction) = modal.inner.clone() {
        view.memory.corrections.push((dialog.game, correction));
        view.return_to_live();
    }
    open.take_if(|_| modal.should_close());
}

impl MissingMoves {
    fn ui(&mut self, ui: &mut egui::Ui) -> Option<Correction> {
        ui.set_width(460.0);
        ui.heading("Which moves are missing?");
        let (side, number) = (self.from.turn(), self.from.fullmoves());
        ui.weak(format!(
            "Begin with {}'s move {number}.",
            side.fold_wb("White", "Black")
        ));
        ui.add(egui::TextEdit::multiline(&mut self.text).desired_width(f32::INFINITY));
        let moves = read(&self.from, &self.text);
        let are_guessed = moves
            .as_ref()
            .ok()
            .is_some_and(|it| Some(it) == self.guess.as_ref());
        if are_guessed {
            let words = "These moves are a guess, and will be marked as unsure.";
            theme::notice_ui(ui, theme::colours(ui).unsure, words);
        } else if let Err(Some(fault)) = &moves {
            theme::notice_ui(ui, theme::colours(ui).wrong, fault);
        }
        let buttons = ui.horizontal(|ui| {
            let is_entered = ui
                .add_enabled(moves.is_ok(), theme::main_button("Add the moves"))
                .clicked();
            if ui.button("Cancel").clicked() || is_entered {
                ui.close();
            }
            is_entered
        });
        let moves = moves.ok().filter(|_| buttons.inner)?;
        Some(Correction::Prepend { moves, are_guessed })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_are_read_with_or_without_numbers_and_a_bad_one_is_named() {
        let read = |text| read(&Chess::default(), text);
        assert_eq!(read("1. e4 e5 2.Nf3").unwrap().len(), 3);
        assert_eq!(read("e4 e5\nNf3"), read("1. e4 e5 2.Nf3"));
        assert_eq!(read(" "), Err(None));
        assert!(read("e4 Ke3 d4").unwrap_err().unwrap().contains("Ke3"));
    }
}
