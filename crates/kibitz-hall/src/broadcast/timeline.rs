//! The broadcast delay: each board's live state, its public state, and the changes queued between.
//!
//! The public sees exactly the states that the operator saw, later. So a takeback or a correction
//! reveals nothing sooner than the move that it concerns.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::game::{BoardGames, BroadcastGame, NO_BOARD};

/// The time given to a change that is released at once.
const IMMEDIATE: f64 = 0.0;

/// The difference between two states of a board.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct BoardChange {
    at: f64,
    board: usize,
    games: Vec<GameChange>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum GameChange {
    Same(String),
    /// The game without its first `kept` plies, which are as they were.
    Changed {
        kept: usize,
        rest: Box<BroadcastGame>,
    },
}

impl BoardChange {
    fn between(old: &BoardGames, new: &BoardGames, board: usize, at: f64) -> Self {
        let revise = |new: &Arc<BroadcastGame>| {
            let old = old.iter().find(|old| old.key == new.key);
            if old == Some(new) {
                return GameChange::Same(new.key.clone());
            }
            let plies = old.iter().flat_map(|old| &old.game.plies);
            let kept = plies
                .zip(&new.game.plies)
                .take_while(|(a, b)| a == b)
                .count();
            let mut rest = Box::new(BroadcastGame::clone(new));
            rest.game.plies = rest.game.plies.split_off(kept);
            GameChange::Changed { kept, rest }
        };
        let games = new.iter().map(revise).collect();
        Self { at, board, games }
    }

    fn applied_to(&self, old: &BoardGames) -> BoardGames {
        let find = |key: &str| old.iter().find(|old| old.key == key);
        let apply = |revision: &GameChange| match revision {
            GameChange::Same(key) => find(key).cloned(),
            GameChange::Changed { kept, rest } => {
                let mut new = BroadcastGame::clone(rest);
                let plies = find(&rest.key).into_iter().flat_map(|old| &old.game.plies);
                new.game.plies.splice(..0, plies.take(*kept).cloned());
                Some(Arc::new(new))
            }
        };
        self.games.iter().filter_map(apply).collect()
    }
}

#[derive(Default)]
struct BoardTimeline {
    shown: BoardGames,
    waiting: VecDeque<BoardChange>,
    latest: BoardGames,
}

#[derive(Default)]
pub(super) struct Timeline(BTreeMap<usize, BoardTimeline>);

impl Timeline {
    /// Records a board's current games, and returns the changes that were queued.
    pub fn note(&mut self, board: usize, games: &BoardGames, now: f64) -> Vec<BoardChange> {
        let track = self.0.entry(board).or_default();
        // The pairings are no secret, and without them the page would be blank for a whole delay.
        let is_blank = board != NO_BOARD && track.latest.is_empty() && track.waiting.is_empty();
        let headings = games
            .iter()
            .filter(|_| is_blank)
            .filter_map(|g| g.heading());
        let headings: BoardGames = headings.map(Arc::new).collect();
        let early = is_blank.then_some((&headings, IMMEDIATE));
        let mut changes = Vec::new();
        for (games, at) in early.into_iter().chain([(games, now)]) {
            if track.latest != *games {
                changes.push(BoardChange::between(&track.latest, games, board, at));
                track.latest.clone_from(games);
            }
        }
        track.waiting.extend(changes.iter().cloned());
        changes
    }

    /// Restores a change from [`Self::note`] or [`Self::changes`]. Its time is capped at `now`,
    /// because a change from the future would block all later ones.
    pub fn restore(&mut self, mut change: BoardChange, now: f64) {
        change.at = change.at.min(now);
        let track = self.0.entry(change.board).or_default();
        track.latest = change.applied_to(&track.latest);
        track.waiting.push_back(change);
    }

    /// Marks all boards as offline, as after a restart.
    pub fn go_offline(&mut self, now: f64) {
        let offline = |game: &Arc<BroadcastGame>| {
            Arc::new(BroadcastGame {
                is_online: false,
                ..BroadcastGame::clone(game)
            })
        };
        let boards = self
            .latest()
            .map(|(board, games)| (board, games.iter().map(offline).collect()));
        for (board, games) in boards.collect::<Vec<(usize, BoardGames)>>() {
            self.note(board, &games, now);
        }
    }

    /// Makes all changes up to `until` public, and returns whether there were any.
    pub fn release(&mut self, until: f64) -> bool {
        let mut has_changed = false;
        for track in self.0.values_mut() {
            while let Some(change) = track.waiting.pop_front_if(|change| change.at <= until) {
                track.shown = change.applied_to(&track.shown);
                has_changed = true;
            }
        }
        has_changed
    }

    /// When the oldest change that is still held back happened.
    pub fn oldest_waiting(&self) -> Option<f64> {
        let firsts = self.0.values().filter_map(|track| track.waiting.front());
        firsts.map(|change| change.at).min_by(f64::total_cmp)
    }

    /// Each board's public state.
    pub fn shown(&self) -> impl Iterator<Item = (usize, &BoardGames)> {
        self.0.iter().map(|(board, track)| (*board, &track.shown))
    }

    /// Each board's live state.
    pub fn latest(&self) -> impl Iterator<Item = (usize, &BoardGames)> {
        self.0.iter().map(|(board, track)| (*board, &track.latest))
    }

    /// The fewest changes from which all of it can be restored.
    pub fn changes(&self) -> impl Iterator<Item = BoardChange> {
        self.0.iter().flat_map(|(board, track)| {
            let shown = BoardChange::between(&Vec::new(), &track.shown, *board, IMMEDIATE);
            [shown].into_iter().chain(track.waiting.iter().cloned())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_game::Game;

    fn board(moves: &str) -> BoardGames {
        let mut game = Game::default();
        for uci in moves.split_whitespace() {
            game.play(uci.parse().unwrap()).unwrap();
        }
        vec![Arc::new(BroadcastGame::new("key", 1, 1, game))]
    }

    #[test]
    fn the_public_gets_each_state_in_turn_also_from_a_restored_timeline() {
        let states = ["e2e4", "e2e4 e7e5", "e2e4", "e2e4 c7c5", "d2d4 c7c5 d4d5"];
        let mut timeline = Timeline::default();
        for (at, moves) in (1..).zip(states) {
            timeline.note(1, &board(moves), f64::from(at));
        }
        for (at, moves) in (0..).zip([""].into_iter().chain(states)) {
            let mut restored = Timeline::default();
            timeline
                .changes()
                .for_each(|change| restored.restore(change, 9.0));
            timeline = restored;
            timeline.release(f64::from(at) + 0.9);
            assert_eq!(timeline.shown().next(), Some((1, &board(moves))));
            assert_eq!(timeline.latest().next(), Some((1, &board(states[4]))));
        }
        assert_eq!(timeline.oldest_waiting(), None);
    }

    #[test]
    fn a_change_from_the_future_waits_no_longer_than_a_new_one() {
        let mut restored = Timeline::default();
        let changes = Timeline::default().note(1, &board("e2e4"), 4e9);
        changes
            .into_iter()
            .for_each(|change| restored.restore(change, 5.0));
        restored.release(5.0);
        assert_eq!(restored.shown().next(), Some((1, &board("e2e4"))));
    }

    #[test]
    fn a_position_that_was_set_up_waits_like_a_move() {
        let start = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1".parse().unwrap();
        let games = vec![Arc::new(BroadcastGame::new("key", 1, 1, Game::new(start)))];
        let mut timeline = Timeline::default();
        timeline.note(1, &games, 5.0);
        assert!(!timeline.release(4.9));
        assert!(timeline.release(5.0));
    }
}
