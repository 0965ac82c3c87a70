//! The rules of a round, without the ECS: which game belongs to which pairing, and what each
//! command changes.

mod history;
mod pairs;
mod rounds;
mod seat;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(super) use self::seat::{AssignedGame, Seat, cleared_tags};
use super::pairings::{Bye, RoundPairings, Tags};
use super::{RoundCommand, RoundStage};
use crate::hall::error::RoundError;
use kibitz_ecs::table::GameState;
use kibitz_game::{Game, GameResult};
use kibitz_tracker::tracking::Correction;

/// A game of up to this many plies, after which the pieces are set up again, was a false start.
const FALSE_START_PLIES: usize = 2;

/// How many ids `passed` keeps: more than the tables of the largest hall hold.
const MAX_PASSED: usize = 20_000;

/// What the arbiter sees of one table.
pub(super) struct BoardView<'a> {
    pub number: usize,
    pub state: &'a GameState,
    /// The players and the event that its set-up names.
    pub tags: Tags,
}

impl BoardView<'_> {
    /// Its games with their numbers and ids, oldest first.
    pub fn games(&self) -> impl Iterator<Item = (usize, &str, &Game)> {
        self.state
            .numbered_games()
            .filter(|game| !game.1.is_empty())
    }

    /// Whether a game goes on from the one before it, after a gap or an illegal move.
    pub fn is_continuation(&self, number: usize) -> bool {
        self.state.first_part(number) != number
    }

    /// The id of the first game in a chain of continuations.
    pub fn first_part(&self, number: usize) -> Option<&str> {
        self.state.id_of(self.state.first_part(number))
    }

    /// Whether a game has a move or a result, or its first move was illegal and play went on.
    fn was_played(&self, number: usize) -> bool {
        self.state.numbered(number).is_some_and(has_begun) || self.is_continuation(number + 1)
    }

    /// The id of the game that is being played, if one is.
    pub fn in_progress(&self) -> Option<&str> {
        let game = &self.state.game;
        (has_begun(game) && game.ending.is_none()).then_some(&self.state.id)
    }
}

pub(super) fn has_begun(game: &Game) -> bool {
    !game.plies.is_empty() || game.ending.is_some()
}

/// What the caller must do to complete a command.
pub(super) enum Effect {
    /// Correct the current game of a board.
    Correct(usize, Correction),
    /// Set the result of the game with this id, on its table or in its journal.
    SetResult(String, Option<GameResult>),
}

/// The round's whole state, which is saved for a restart.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Arbiter {
    pub name: String,
    pub stage: RoundStage,
    pub seats: Vec<Seat>,
    pub byes: Vec<Bye>,
    /// The event's closed rounds before this one, oldest first. Each is replaced when it changes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<Arc<Arbiter>>,
    /// The pairings of the rounds to come.
    later: Vec<RoundPairings>,
    /// The ids of the games that no pairing may take: warm-ups, and those of earlier rounds.
    passed: BTreeSet<String>,
}

impl Arbiter {
    /// Applies a command completely, or not at all.
    pub fn apply(
        &mut self,
        command: &RoundCommand,
        boards: &[BoardView],
    ) -> Result<Option<Effect>, RoundError> {
        use RoundCommand::*;
        match command {
            Pair(pairings) => self.pair(pairings)?,
            Start | StartLate => self.start(*command == StartLate, boards)?,
            Close => self.close()?,
            Reopen => self.reopen()?,
            Next => self.next(boards)?,
            WarmUp => self.warm_up()?,
            Free => self.free()?,
            Seat {
                board,
                white,
                black,
            } => self.seat(*board, [white, black], boards)?,
            SwapColours { board } => self.seat_at(*board)?.swap_colours(),
            Move { board, to } => self.move_pair(*board, *to, boards)?,
            Carry { board, to } => return self.carry(*board, *to, boards).map(Some),
            Forfeit { board, absent } => self.seat_at(*board)?.forfeit(*absent),
            Bye { player, points } => self.bye(player, *points)?,
            SetResult { board, result } => return self.set_result(*board, *result),
            CorrectResult {
                round,
                board,
                result,
            } => return self.correct_result(round, *board, *result),
            Hold { board, game } => self.hold(*board, *game, boards)?,
            // The plugin renumbers the tables itself.
            Renumber { .. } => {}
        }
        Ok(None)
    }

    /// Brings each pairing's game up to date, and gives one to those that are waiting for it.
    pub fn follow(&mut self, boards: &[BoardView]) {
        let mut games = HashMap::new();
        for board in boards {
            for (number, id, game) in board.games() {
                // A warm-up that is taken back to the start may go on as the game.
                if !board.was_played(number) {
                    self.passed.remove(id);
                }
                games.insert(id, game);
            }
        }
        self.update_games(|id| games.get(id).copied());
        // Ids sort by time.
        while self.passed.len() > MAX_PASSED {
            self.passed.pop_first();
        }
        self.follow_parts(boards);
        if self.stage != RoundStage::Playing {
            return;
        }
        for index in 0..self.seats.len() {
            while let Some(next) = self.next_game(&self.seats[index], boards) {
                let false_start = self.seats[index].held.replace(next);
                self.passed.extend(false_start.map(|held| held.id));
            }
        }
        self.follow_parts(boards);
    }

    fn follow_parts(&mut self, boards: &[BoardView]) {
        for seat in &mut self.seats {
            let board = boards.iter().find(|board| board.number == seat.board);
            if let Some((held, board)) = seat.held.as_mut().zip(board) {
                held.follow_parts(board.state);
            }
        }
    }

    fn next_game(&self, seat: &Seat, boards: &[BoardView]) -> Option<AssignedGame> {
        let board = boards.iter().find(|board| board.number == seat.board)?;
        let is_false_start = |held: &AssignedGame| {
            let number = board.state.number_of(&held.id);
            held.game.ending.is_none()
                && held.earlier.is_empty()
                && !number.is_some_and(|number| board.is_continuation(number + 1))
                && held.game.plies.len() <= FALSE_START_PLIES
                && !held.is_chosen
        };
        let is_open = seat.absent.is_none()
            && seat.result.is_none()
            && seat
                .held
                .as_ref()
                .is_none_or(|held| is_false_start(held) && seat.carried.is_empty());
        let is_free = |id: &str| !self.passed.contains(id) && self.holder(id).is_none();
        let mut games = board.games().filter(|_| is_open);
        // A continuation belongs to the pair that began the game. A carried game is matched by
        // position.
        let is_own = |number| !seat.carried.is_empty() || !board.is_continuation(number);
        let (_, id, game) = games.find(|&(number, id, game)| {
            board.was_played(number) && is_own(number) && is_free(id) && seat.may_go_on_with(game)
        })?;
        Some(AssignedGame::new(id, game))
    }

    /// The pairing that has a game, or the beginning of it.
    pub fn holder(&self, id: &str) -> Option<&Seat> {
        self.seats
            .iter()
            .find(|seat| seat.all_held().any(|held| held.id == id))
    }

    /// Detaches the games of a renumbered table from their pairings, so that they are matched
    /// again.
    pub fn release(&mut self, state: &GameState) {
        for seat in self
            .seats
            .iter_mut()
            .filter(|_| self.stage == RoundStage::Playing)
        {
            seat.held
                .take_if(|held| state.number_of(&held.id).is_some());
        }
    }

    /// Marks a board's games as warm-ups. `except_current` exempts the game in progress.
    fn mark_as_warm_ups(&mut self, board: &BoardView, except_current: bool) {
        let spared = board.in_progress().filter(|_| except_current);
        let spared = spared.and(board.first_part(board.state.number()));
        let played = board
            .games()
            .filter(|(number, id, _)| board.was_played(*number) && Some(*id) != spared);
        let played: Vec<String> = played
            .map(|(_, id, _)| id.to_owned())
            .filter(|id| self.holder(id).is_none())
            .collect();
        self.passed.extend(played);
    }

    fn seat_at(&mut self, board: usize) -> Result<&mut Seat, RoundError> {
        let index = self.index_at(board)?;
        Ok(&mut self.seats[index])
    }

    fn index_at(&self, board: usize) -> Result<usize, RoundError> {
        let index = self.seats.iter().position(|seat| seat.board == board);
        index.ok_or(match self.stage {
            RoundStage::Free => RoundError::NoRound("load pairings, or start one"),
            _ => RoundError::NoPair(board),
        })
    }
}
