//! The end of `track`: every game's PGN, and what went wrong.

use bevy::prelude::*;

use super::Tracked;
use crate::cli::outcome::{Failure, Outcome};
use crate::cli::retired::Retired;
use crate::cli::stopping::is_interrupted;
use crate::cli::terminal;
use kibitz_ecs::feed::FeedState;
use kibitz_ecs::table::{Detected, is_worth_keeping};
use kibitz_game::Game;
use kibitz_hall::hall::{PairingKind, Round, RoundGame};

impl Tracked<'_> {
    /// Why it has no games, or perhaps not all of them.
    fn failure(&self) -> Option<Failure> {
        let label = &self.feed.label;
        match (&self.feed.state, self.task.detected()) {
            (FeedState::Failed(message), _) => Some(Failure::new(message)),
            _ if self.state.games().any(is_worth_keeping) => None,
            (_, Detected::Game) => None,
            (_, Detected::Nothing) if !self.has_picture => Some(Failure::new(format!(
                "{label}: no picture of the board ever came; check the camera, and that the whole \
                 board is in view"
            ))),
            (_, Detected::Nothing) => Some(Failure::no_board(label)),
            (_, Detected::Board) => Some(Failure::new(format!(
                "{label}: the board was found, but never the starting position or play from another; \
                 film at least two moves, or give the position with --fen"
            ))),
        }
    }
}

/// Each game with its board, by board and then by time. Byes come last.
fn all_games(
    tables: &[Tracked],
    retired: Vec<(Entity, Game)>,
    round: &Round,
) -> Vec<(usize, Game)> {
    // Forfeits, and what no table here has seen or still has.
    let without_table = round.games.iter().filter(|one| {
        one.number.is_none() && (is_worth_keeping(&one.game) || one.kind != PairingKind::Game)
    });
    let mut games: Vec<_> = without_table
        .map(|one| (one.board, Game::clone(&one.game)))
        .collect();
    let with_board = |mut game: Game, board: usize| {
        if tables.len() > 1 && game.tag("Board").is_none() {
            game.set_tag("Board", board.to_string());
        }
        (board, game)
    };
    for (table, game) in retired {
        let is_paired =
            |one: &RoundGame| one.number.is_none() && game.tag("GameId") == Some(&one.id);
        if let Some(tracked) = tables.iter().find(|tracked| tracked.table == table)
            && !round.games.iter().any(is_paired)
        {
            games.push(with_board(game, tracked.board));
        }
    }
    for Tracked {
        table,
        board,
        state,
        task,
        ..
    } in tables
    {
        let has_only_empty_games =
            task.detected() == Detected::Game && !state.games().any(is_worth_keeping);
        let prints_empty_game = has_only_empty_games && games.iter().all(|game| game.0 != *board);
        for (number, _, game) in state.numbered_games() {
            if !(is_worth_keeping(game) || (prints_empty_game && number == state.number())) {
                continue;
            }
            let mut game = game.clone();
            let place = (Some(*table), Some(number));
            if let Some(pairing) = round
                .games
                .iter()
                .find(|one| (one.table, one.number) == place)
            {
                game.tags.clone_from(&pairing.game.tags);
            }
            games.push(with_board(game, *board));
        }
    }
    games.sort_by_key(|(board, _)| (*board == 0, *board));
    games
}

pub(in crate::cli) fn print_pgns(games: &[(usize, Game)]) -> Result<(), Failure> {
    let pgns: Vec<String> = games.iter().map(|(_, game)| game.to_pgn()).collect();
    terminal::print(&pgns.join("\n"))
}

/// A recorder that `waits` has not failed if it is stopped before it has seen a game.
pub(super) fn print_games(world: &mut World, waits: bool) -> Result<Outcome, Failure> {
    let retired = Retired::take(world);
    let tables = Tracked::all(world);
    let games = all_games(&tables, retired, world.resource());
    print_pgns(&games)?;
    let mut outcome = Outcome::of(tables.iter().map(|table| table.state));
    for table in tables.iter().filter(|_| !(waits && is_interrupted())) {
        let Some(failure) = table.failure() else {
            continue;
        };
        if tables.len() == 1 {
            return Err(failure);
        }
        terminal::say(&format!("board {}: {}", table.board, failure.message));
        // A spare board on which nobody played is no failure.
        let is_spare =
            table.task.detected() == Detected::Board && table.feed.state == FeedState::Ended;
        if !is_spare || games.is_empty() {
            outcome = Outcome::Failed;
        }
    }
    Ok(outcome)
}
