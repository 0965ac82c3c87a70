//! A broker as the source: the boards of recorders elsewhere.

use std::ffi::OsString;
use std::sync::Arc;

use bevy::prelude::*;

use super::headless;
use super::outcome::{Failure, Outcome};
use super::recording::Recording;
use super::retired::Retired;
use super::stopping::is_interrupted;
use super::track::{print_pgns, start_app};
use kibitz_ecs::table::{GameState, Table, is_worth_keeping};
use kibitz_hall::broadcast::{Broadcast, is_broker};

/// The broker among the sources, if there is one.
pub(super) fn broker_in(sources: &[OsString]) -> Result<Option<&str>, Failure> {
    let mut typed = sources.iter().filter_map(|source| source.to_str());
    match typed.find(|source| is_broker(source)) {
        Some(_) if sources.len() > 1 => Err(Failure::usage(
            "a broker must be the only source; give the cameras to another Kibitz, with --publish"
                .to_owned(),
        )),
        broker => Ok(broker),
    }
}

/// Keeps the outputs current until Ctrl-C or SIGTERM, and prints the games.
pub(super) fn follow(recording: Recording) -> Result<Outcome, Failure> {
    let mut app = start_app(recording);
    headless::run_until(&mut app, |_| is_interrupted().then_some(()));
    let world = app.world_mut();
    let board = |world: &World, table| world.get::<Table>(table).map_or(0, |table| table.board);
    let retired = Retired::take(world).into_iter();
    let mut games: Vec<_> = retired
        .map(|(table, game)| (board(world, table), game))
        .collect();
    let aired = Broadcast::games(world).into_iter();
    games.extend(aired.map(|(board, game)| (board, Arc::unwrap_or_clone(game))));
    games.retain(|(_, game)| is_worth_keeping(game));
    games.sort_by_key(|(board, _)| *board);
    let outcome = print_pgns(&games).map(|()| Outcome::of(world.query::<&GameState>().iter(world)));
    super::shutdown::close(app, outcome)
}
