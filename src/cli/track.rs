//! `kibitz track`: the same plugins without a window.

use std::thread;
use std::time::Duration;

use bevy::prelude::*;
use indicatif::{ProgressBar, ProgressStyle};

use super::outcome::{Failure, Outcome};
use super::recording::{Recording, RecordingFlags};
use super::terminal::{self, BARS};
use crate::feed::{CameraFeed, CameraFrame, FeedState};
use crate::game::Game;
use crate::hall::{PairingKind, Round};
use crate::settings::Settings;
use crate::table::{GameState, Keypad, SeenBy, Sight, Table, VisionTask, is_worth_keeping};
use crate::tracking::Status;

/// Updates only move the progress bar and notice the end; tracking does not wait for them.
pub(super) const UPDATE_INTERVAL: Duration = Duration::from_millis(40);

const BAR_STEPS: u64 = 1000;

pub(super) fn run(flags: &RecordingFlags, settings: Settings) -> Result<Outcome, Failure> {
    let wait = Duration::from_secs_f32(settings.stream_wait_seconds);
    let mut recording = Recording::open(flags, settings)?;
    if recording.cameras.list.is_empty() {
        recording.broadcast.await_broker(wait)?;
        return super::remote::follow(recording);
    }
    recording
        .cameras
        .play(|supply| supply.giving_up_after(wait));
    track(recording)
}

/// One table, as an update has left it.
struct Tracked<'a> {
    table: Entity,
    board: usize,
    feed: &'a CameraFeed,
    state: &'a GameState,
    task: &'a VisionTask,
    has_picture: bool,
}

impl Tracked<'_> {
    /// Every table that has a source, by its number.
    fn all(world: &World) -> Vec<Tracked<'_>> {
        let query = world.try_query::<(Entity, &Table, &SeenBy, &GameState, &VisionTask)>();
        let mut tables = Vec::new();
        for (table, &Table { board }, seen_by, state, task) in query
            .into_iter()
            .flat_map(|mut query| query.iter(world).collect::<Vec<_>>())
        {
            let feed = world.get(seen_by.0);
            let newest = world.get::<CameraFrame>(seen_by.0);
            tables.extend(feed.map(|feed| Tracked {
                table,
                board,
                feed,
                state,
                task,
                has_picture: newest.is_some_and(|newest| newest.0.is_some()),
            }));
        }
        tables.sort_by_key(|table| table.board);
        tables
    }

    fn is_finished(&self) -> bool {
        self.task.is_finished() && self.feed.state.is_over()
    }

    /// Why it has no games, or perhaps not all of them.
    fn trouble(&self) -> Option<Failure> {
        let label = &self.feed.label;
        match (&self.feed.state, self.task.sight()) {
            (FeedState::Failed(message), _) => Some(Failure::new(message)),
            _ if self.state.games().any(is_worth_keeping) => None,
            (_, Sight::Game) => None,
            (_, Sight::Nothing) if !self.has_picture => Some(Failure::new(format!(
                "{label}: no picture of the board ever came; check the camera, and that the whole \
                 board is in view"
            ))),
            (_, Sight::Nothing) => Some(Failure::no_board(label)),
            (_, Sight::Board) => Some(Failure::new(format!(
                "{label}: the board was found, but never the starting position; begin before the \
                 first move, or give the position with --fen"
            ))),
        }
    }
}

/// Tracks to the end and prints the games.
pub(super) fn track(mut recording: Recording) -> Result<Outcome, Failure> {
    recording.hurry();
    // Among several boards, nothing says whose clock a key is for.
    let takes_keys = recording.cameras.is_live() && recording.cameras.count_boards() == 1;
    let mut app = recording.into_app();
    app.add_plugins(MinimalPlugins).finish();
    app.cleanup();
    app.update();
    #[cfg(unix)]
    let _keyboard = (Tracked::all(app.world()).first().filter(|_| takes_keys))
        .map(|only| listen_to_terminal(app.world(), only.table));
    let bar = BARS.add(ProgressBar::new(BAR_STEPS));
    loop {
        app.update();
        let tables = Tracked::all(app.world());
        if tables.iter().all(Tracked::is_finished) {
            break;
        }
        if !bar.is_hidden() {
            show_progress(&bar, &tables);
        }
        thread::sleep(UPDATE_INTERVAL);
    }
    bar.finish_and_clear();
    // The round's last tags are on their way to the journals.
    app.update();
    let outcome = print_games(&Tracked::all(app.world()), app.world().resource())?;
    super::broadcasting::see_out(app.world()).map(|()| outcome)
}

#[cfg(unix)]
fn listen_to_terminal(world: &World, table: Entity) -> Option<super::keyboard::Keyboard> {
    let keys = &world.resource::<Settings>().keys;
    let keypad = Keypad::keyboard(world.get(table)?, world.get(table), keys)?;
    super::keyboard::Keyboard::listen(move |key| keypad.press(key))
}

fn show_progress(bar: &ProgressBar, tables: &[Tracked]) {
    let read = |table: &Tracked| table.feed.progress.or(table.is_finished().then_some(1.0));
    let progress: Option<f32> = tables.iter().map(read).sum();
    let template = match progress {
        Some(_) => "{bar:30} {percent:>3}%  {wide_msg}",
        None => "{spinner} {elapsed_precise}  {wide_msg}",
    };
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    bar.set_position((progress.unwrap_or(0.0) / tables.len() as f32 * BAR_STEPS as f32) as u64);
    let briefly = |Tracked {
                       board, feed, state, ..
                   }: &Tracked| {
        let news = match (&feed.state, &state.status) {
            (FeedState::Reconnecting | FeedState::Failed(_), _) => "no camera".to_owned(),
            (_, Status::LookingForBoard) => "no board".to_owned(),
            (_, Status::Lost { .. }) => "lost".to_owned(),
            (_, Status::Ended(ending)) => ending.result.to_string(),
            _ => format!("ply {}", state.game.plies.len()),
        };
        format!("[{board}] {news}")
    };
    bar.set_message(match tables {
        [Tracked { state, .. }] => match state.game.sans().last() {
            Some(san) => format!("ply {}, {san}: {}", state.game.plies.len(), state.status),
            None => state.status.to_string(),
        },
        _ => tables.iter().map(briefly).collect::<Vec<_>>().join("  "),
    });
    bar.tick();
}

/// Each game with its board, by board and then by time. Byes come last.
fn all_games(tables: &[Tracked], round: &Round) -> Vec<(usize, Game)> {
    // Forfeits, and what no table here has seen or still has.
    let elsewhere = (round.games.iter()).filter(|one| {
        one.number.is_none() && (is_worth_keeping(&one.game) || one.kind != PairingKind::Game)
    });
    let mut games: Vec<_> = elsewhere
        .map(|one| (one.board, Game::clone(&one.game)))
        .collect();
    for Tracked {
        table,
        board,
        state,
        task,
        ..
    } in tables
    {
        let is_all = task.sight() == Sight::Game && !state.games().any(is_worth_keeping);
        let is_bare = is_all && games.iter().all(|game| game.0 != *board);
        for (number, game) in (1..).zip(state.games()) {
            if !(is_worth_keeping(game) || (is_bare && number == state.number())) {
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
            } else if tables.len() > 1 && game.tag("Board").is_none() {
                game.set_tag("Board", board.to_string());
            }
            games.push((*board, game));
        }
    }
    games.sort_by_key(|(board, _)| (*board == 0, *board));
    games
}

fn print_games(tables: &[Tracked], round: &Round) -> Result<Outcome, Failure> {
    let games = all_games(tables, round);
    let pgns: Vec<String> = games.iter().map(|(_, game)| game.to_pgn()).collect();
    terminal::print(&pgns.join("\n"))?;
    let mut outcome = Outcome::of(tables.iter().map(|table| table.state));
    for table in tables {
        let Some(trouble) = table.trouble() else {
            continue;
        };
        if tables.len() == 1 {
            return Err(trouble);
        }
        terminal::say(&format!("board {}: {}", table.board, trouble.message));
        // A spare board on which nobody played is no failure.
        let is_spare = table.task.sight() == Sight::Board && table.feed.state == FeedState::Ended;
        if !is_spare || games.is_empty() {
            outcome = Outcome::Failed;
        }
    }
    Ok(outcome)
}
