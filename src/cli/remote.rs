//! A broker as the source: the boards of recorders elsewhere.

use std::ffi::OsString;
use std::thread;

use bevy::prelude::*;

use super::outcome::{Failure, Outcome};
use super::recording::{Recording, is_interrupted};
use super::terminal;
use super::track::UPDATE_INTERVAL;
use crate::broadcast::{Broadcast, is_broker};
use crate::table::{GameState, is_worth_keeping};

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
    let mut app = recording.into_app();
    app.add_plugins(MinimalPlugins).finish();
    app.cleanup();
    while !is_interrupted() {
        thread::sleep(UPDATE_INTERVAL);
        app.update();
    }
    let world = app.world_mut();
    let mut games = Broadcast::games(world);
    games.retain(|game| is_worth_keeping(game));
    let pgns: Vec<String> = games.iter().map(|game| game.to_pgn()).collect();
    terminal::print(&pgns.join("\n"))?;
    Ok(Outcome::of(world.query::<&GameState>().iter(world)))
}
