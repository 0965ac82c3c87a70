//! `kibitz track`: the same plugins without a window.

mod printing;
mod progress;
mod stream_wait;

use std::time::Duration;

use bevy::prelude::*;
use indicatif::ProgressBar;

use self::printing::print_games;
pub(super) use self::printing::print_pgns;
use self::progress::{BAR_STEPS, show_progress};
use self::stream_wait::StreamWait;
use super::headless;
use super::outcome::{Failure, Outcome};
use super::recording::{Recording, RecordingFlags};
use super::terminal::BARS;
use kibitz_ecs::feed::{CameraFeed, CameraFrame};
use kibitz_ecs::settings::Settings;
use kibitz_ecs::table::{GameState, SeenBy, Table, VisionTask};

pub(super) fn run(flags: &RecordingFlags, settings: Settings) -> Result<Outcome, Failure> {
    let wait = Duration::from_secs_f32(settings.stream_wait_seconds);
    let recording = Recording::open(flags, settings, flags.wait)?;
    kibitz_ecs::feed::keep_the_computer_awake();
    if recording.cameras.list.is_empty() {
        if !flags.wait {
            recording.broadcast.await_broker(wait)?;
        }
        return super::remote::follow(recording);
    }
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
}

/// An app without a window, after its first update.
pub(super) fn start_app(mut recording: Recording) -> App {
    kibitz_ecs::feed::start_worker_threads(recording.cameras.count_boards());
    let stream_wait = StreamWait::default();
    if !recording.waits {
        let flag = &stream_wait.has_expired;
        recording
            .cameras
            .play(|supply| supply.giving_up_on(flag.clone()));
    }
    let mut app = recording.into_app();
    app.add_plugins((super::retired::plugin, stream_wait));
    headless::start(&mut app);
    app
}

/// Tracks to the end and prints the games.
pub(super) fn track(mut recording: Recording) -> Result<Outcome, Failure> {
    recording.run_flat_out();
    // Among several boards, nothing says whose clock a key is for.
    #[cfg(unix)]
    let takes_keys = recording.cameras.is_live() && recording.cameras.count_boards() == 1;
    let waits = recording.waits;
    let mut app = start_app(recording);
    #[cfg(unix)]
    let _keyboard = Tracked::all(app.world())
        .first()
        .filter(|_| takes_keys)
        .map(|only| listen_to_terminal(app.world(), only.table));
    let bar = BARS.add(ProgressBar::new(BAR_STEPS));
    headless::run_until(&mut app, |world| {
        let tables = Tracked::all(world);
        if !bar.is_hidden() {
            show_progress(&bar, &tables);
        }
        tables.iter().all(Tracked::is_finished).then_some(())
    });
    bar.finish_and_clear();
    // The round's last tags are on their way to the journals.
    app.update();
    let outcome = print_games(app.world_mut(), waits);
    if outcome.is_ok() {
        super::broadcasting::wait_until_sent(&mut app);
    }
    super::shutdown::close(app, outcome)
}

#[cfg(unix)]
fn listen_to_terminal(world: &World, table: Entity) -> Option<super::keyboard::Keyboard> {
    let keys = &world.resource::<Settings>().keys;
    let keypad = kibitz_ecs::table::Keypad::keyboard(world.get(table)?, world.get(table), keys)?;
    super::keyboard::Keyboard::listen(move |key| keypad.press(key))
}
