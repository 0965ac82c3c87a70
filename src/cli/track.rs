//! `kibitz track`: the same plugins without a window.

use std::thread;
use std::time::Duration;

use bevy::prelude::*;
use indicatif::{ProgressBar, ProgressStyle};

use super::outcome::{Failure, Outcome};
use super::recording::{Recording, RecordingFlags};
use super::terminal::{self, BARS};
use crate::feed::{CameraFeed, FeedState};
use crate::game::Game;
use crate::settings::Settings;
use crate::table::{GameState, Keypad, Sight, VisionTask, is_worth_keeping};

/// Updates only move the progress bar and notice the end; tracking does not wait for them.
const UPDATE_INTERVAL: Duration = Duration::from_millis(40);

const BAR_STEPS: u64 = 1000;

pub(super) fn run(flags: &RecordingFlags, settings: Settings) -> Result<Outcome, Failure> {
    let wait = Duration::from_secs_f32(settings.stream_wait_seconds);
    let mut recording = Recording::open(flags, settings)?;
    recording.supply = recording.supply.giving_up_after(wait);
    track(recording)
}

/// Tracks to the end and prints the games.
pub(super) fn track(mut recording: Recording) -> Result<Outcome, Failure> {
    recording.supply = recording.supply.flat_out();
    let is_live = recording.is_live;
    let (mut app, source, table) = recording.into_app();
    app.add_plugins(MinimalPlugins).finish();
    app.cleanup();
    app.update();
    #[cfg(unix)]
    let _keyboard = is_live.then(|| listen_to_terminal(app.world(), table));
    let bar = BARS.add(ProgressBar::new(BAR_STEPS));
    loop {
        app.update();
        let feed = app.world().entity(source).components::<&CameraFeed>();
        let table = app.world().entity(table);
        let (state, task) = table.components::<(&GameState, &VisionTask)>();
        if task.is_finished() && feed.state.is_over() {
            bar.finish_and_clear();
            return print_games(feed, state, task.sight());
        }
        if !bar.is_hidden() {
            show_progress(&bar, feed, state);
        }
        thread::sleep(UPDATE_INTERVAL);
    }
}

#[cfg(unix)]
fn listen_to_terminal(world: &World, table: Entity) -> Option<super::keyboard::Keyboard> {
    let keys = &world.resource::<Settings>().keys;
    let keypad = Keypad::keyboard(world.get(table)?, world.get(table), keys)?;
    super::keyboard::Keyboard::listen(move |key| keypad.press(key))
}

fn show_progress(bar: &ProgressBar, feed: &CameraFeed, state: &GameState) {
    let template = match feed.progress {
        Some(_) => "{bar:30} {percent:>3}%  {wide_msg}",
        None => "{spinner} {elapsed_precise}  {wide_msg}",
    };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    bar.set_position((feed.progress.unwrap_or(0.0) * BAR_STEPS as f32) as u64);
    bar.set_message(match state.game.sans().last() {
        Some(san) => format!("ply {}, {san}: {}", state.game.plies.len(), state.status),
        None => state.status.to_string(),
    });
    bar.tick();
}

fn print_games(feed: &CameraFeed, state: &GameState, sight: Sight) -> Result<Outcome, Failure> {
    let mut games: Vec<&Game> = state.games().filter(|g| is_worth_keeping(g)).collect();
    if games.is_empty() && sight == Sight::Game {
        games.push(&state.game);
    }
    let pgns: Vec<String> = games.iter().map(|game| game.to_pgn()).collect();
    terminal::print(&pgns.join("\n"))?;
    match (&feed.state, sight) {
        (FeedState::Failed(message), _) => Err(Failure::new(message)),
        _ if !games.is_empty() => Ok(Outcome::of(state)),
        (_, Sight::Nothing) => Err(Failure::no_board(&feed.label)),
        _ => Err(Failure::new(format!(
            "{}: the board was found, but never the starting position; begin before the first \
             move, or give the position with --fen",
            feed.label
        ))),
    }
}
