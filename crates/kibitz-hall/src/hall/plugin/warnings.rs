//! Warns of a round's games that will not be recorded or broadcast.

use bevy::prelude::*;

use crate::hall::{Round, RoundStage};

/// The warnings that were already given in the current round.
#[derive(Default)]
pub(super) struct Warned {
    round: String,
    is_closed: bool,
    /// The boards of the pairings that have no camera.
    unseen: Vec<usize>,
    /// The boards and numbers of the games that are played in place of a pairing's.
    unpaired: Vec<(usize, usize)>,
}

pub(super) fn warn_of_missed_games(round: Res<Round>, mut warned: Local<Warned>) {
    if !round.is_changed() {
        return;
    }
    let was_closed = std::mem::replace(&mut warned.is_closed, round.stage == RoundStage::Closed);
    if warned.is_closed {
        if let Some(missing) = round.missing_results().filter(|_| !was_closed) {
            tracing::warn!(
                "round {} is closed. {missing}; enter it with `kibitz round result`",
                round.name
            );
        }
        return;
    }
    if warned.round != round.name {
        *warned = Warned {
            round: round.name.clone(),
            ..default()
        };
    }
    warned.of_unseen_pairings(&round);
    if round.stage == RoundStage::Playing {
        warned.of_unpaired_games(&round);
    }
}

impl Warned {
    fn of_unseen_pairings(&mut self, round: &Round) {
        let unseen = round.games.iter().filter(|one| one.lacks_camera());
        let new = Vec::from_iter(unseen.filter(|one| !self.unseen.contains(&one.board)));
        let boards = match new[..] {
            [] => return,
            [only] => format!("board {} ({})", only.board, only.players()),
            _ => {
                let numbers = Vec::from_iter(new.iter().map(|one| one.board.to_string()));
                format!("boards {}", numbers.join(", "))
            }
        };
        tracing::warn!(
            "round {}: no camera here sees {boards}; if one should, number the cameras as the \
             pairings do, with --board or `kibitz round renumber`",
            round.name
        );
        self.unseen.extend(new.iter().map(|one| one.board));
    }

    fn of_unpaired_games(&mut self, round: &Round) {
        for pairing in round.games.iter().filter(|one| one.game.ending.is_none()) {
            let board = pairing.board;
            if let Some(game) = pairing.other_game
                && !self.unpaired.contains(&(board, game))
            {
                tracing::warn!(
                    "board {board}: game {game} is saved but not broadcast; if it is the game of \
                     round {}, say `kibitz round hold {board} {game}`",
                    round.name
                );
                self.unpaired.push((board, game));
            }
        }
    }
}
