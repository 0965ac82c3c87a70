//! What has not reached the public when a broadcast ends.

use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use bevy::prelude::Resource;

use super::game::NO_BOARD;
use super::timeline::Timeline;
use kibitz_ecs::settings::Scores;
use kibitz_game::{Game, GameResult, numbered};

/// Filled in as the app closes, so it is read from a clone.
#[derive(Resource, Clone, Default)]
pub struct SharedUnsent(pub Arc<Mutex<Unsent>>);

#[derive(Default)]
pub struct Unsent {
    /// What the delay still holds back.
    pub held: Vec<HeldGame>,
    /// Whether an output has not taken all that was released.
    pub is_undelivered: bool,
    /// The file from which the rest can be sent later, and the rule for scores to send it with.
    pub kept: Option<(PathBuf, Scores)>,
}

/// The part of one game that the delay still holds back. `Display` names the board and that part.
pub struct HeldGame {
    board: usize,
    players: String,
    /// In standard notation, with their numbers.
    moves: String,
    result: Option<GameResult>,
    /// Whether the public has seen a move or a result that was corrected since.
    is_corrected: bool,
}

impl HeldGame {
    pub(super) fn all(timeline: &Timeline) -> Vec<Self> {
        let mut held = Vec::new();
        let shown = timeline.shown().flat_map(|(_, games)| games);
        let shown = HashMap::<_, _>::from_iter(shown.map(|it| (&it.key, it)));
        for (_, latest) in timeline.latest() {
            // A bye is public at once.
            for listed in latest.iter().filter(|it| it.board() != NO_BOARD) {
                let (board, public) = (listed.board(), shown.get(&listed.key));
                let blank = Game::default();
                held.extend(Self::of(
                    board,
                    &listed.game,
                    public.map_or(&blank, |p| &p.game),
                ));
            }
        }
        held
    }

    fn of(board: usize, game: &Game, public: &Game) -> Option<Self> {
        let pairs = game.plies.iter().zip(&public.plies);
        let common = pairs.take_while(|(a, b)| a.uci == b.uci).count();
        let rest = game.plies[common..].iter().map(|ply| ply.uci);
        let [result, public_result] = [game, public].map(|game| game.ending.map(|e| e.result));
        let [white, black] = ["White", "Black"].map(|side| game.tag(side).unwrap_or(side));
        let held = Self {
            board,
            players: format!("{white} against {black}"),
            moves: numbered(&game.until(common).position(), rest),
            result: result.filter(|_| result != public_result),
            is_corrected: common < public.plies.len()
                || (public_result.is_some() && result != public_result),
        };
        (!held.moves.is_empty() || held.result.is_some() || held.is_corrected).then_some(held)
    }
}

impl fmt::Display for HeldGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.is_corrected.then(|| "a correction".to_owned()),
            Some(self.moves.clone()).filter(|moves| !moves.is_empty()),
            self.result.map(|result| format!("the result {result}")),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        write!(
            f,
            "board {}, {}: {}",
            self.board,
            self.players,
            parts.join(", ")
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_game::{Ending, Reason};

    fn game(moves: &str) -> Game {
        let mut game = Game::default();
        for uci in moves.split_whitespace() {
            game.play(uci.parse().unwrap()).unwrap();
        }
        game
    }

    #[test]
    fn only_what_the_public_lacks_is_named() {
        let held = |latest: &Game, public| {
            HeldGame::of(3, latest, &game(public)).map(|held| held.to_string())
        };
        let mut latest = game("e2e4 e7e5 g1f3");
        assert_eq!(held(&latest, "e2e4 e7e5 g1f3"), None);
        assert_eq!(
            held(&latest, "e2e4 e7e6").unwrap(),
            "board 3, White against Black: a correction, 1... e5 2. Nf3"
        );
        let (result, reason) = (GameResult::WhiteWins, Reason::Entered);
        latest.ending = Some(Ending { result, reason });
        assert_eq!(
            held(&latest, "e2e4 e7e5").unwrap(),
            "board 3, White against Black: 2. Nf3, the result 1-0"
        );
    }
}
