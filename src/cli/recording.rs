//! What `watch`, `track` and the demo share: one source, one table and the outputs.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use clap::Args;

use super::arguments::{BoardFlags, protect};
use super::outcome::Failure;
use crate::capture::{Address, Capture};
use crate::feed::{CloseSource, KeyDevice, Supply};
use crate::game::TimeControl;
use crate::settings::{Presses, Profiles, Settings};
use crate::table::{ClockKeys, KibitzPlugins, KibitzSet, Outputs, SeenBy, Setup, Table, Waker};

/// What shells report for a program that Ctrl-C has ended.
const INTERRUPTED_EXIT_CODE: i32 = 130;

/// Signals this close together are one request: `timeout` and some shells send theirs twice.
const SAME_INTERRUPTION: Duration = Duration::from_secs(2);

/// When Ctrl-C or SIGTERM first came.
static INTERRUPTED: OnceLock<Instant> = OnceLock::new();

#[derive(Args)]
pub(super) struct RecordingFlags {
    /// A camera number, a device, an rtsp:// or http:// stream, a video, or a folder of photos
    source: OsString,
    #[command(flatten)]
    board: BoardFlags,
    /// Each side's time in seconds, like 300, 5400+30, 300d5 or 40/7200:1800+30
    #[arg(long, value_name = "CONTROL", allow_hyphen_values = true)]
    time_control: Option<TimeControl>,
    /// Read keys from this input device, whatever has the focus; repeat it for a second clock
    #[arg(long, value_name = "PATH")]
    clock_device: Vec<PathBuf>,
    /// Take a recording's keys from this file, with seconds, a tab and a key on each line
    #[arg(long, value_name = "FILE")]
    presses: Option<PathBuf>,
    /// Write each move to this file as it happens, as a line of JSON
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// Save each game in this folder, in place of ~/.local/share/kibitz/games
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl RecordingFlags {
    fn keys(&self, settings: &Settings) -> Result<ClockKeys, Failure> {
        let mut keys = ClockKeys::default();
        for path in &self.clock_device {
            keys.devices.push(KeyDevice::new(path)?);
        }
        if let Some(file) = &self.presses {
            keys.presses = Presses::load(file, &settings.keys)?;
        }
        Ok(keys)
    }
}

/// A source that is ready to be tracked.
pub(super) struct Recording {
    pub supply: Supply,
    /// Whether it plays in its own time, so that a key pressed now means something.
    pub is_live: bool,
    setup: Setup,
    keys: ClockKeys,
    outputs: Outputs,
    settings: Settings,
}

impl Recording {
    pub fn demo(settings: Settings) -> Self {
        Self {
            supply: Supply::demo(),
            is_live: false,
            setup: Setup::of_demo(),
            keys: ClockKeys::default(),
            outputs: Outputs::default().with_games_in_data_folder(),
            settings,
        }
    }

    /// Opens the source and then the outputs, so that a mistyped source costs no events file.
    pub fn open(flags: &RecordingFlags, settings: Settings) -> Result<Self, Failure> {
        let address = Address::new(&flags.source);
        let keys = flags.keys(&settings)?;
        let capture = Capture::open_with(&address, settings.camera)?;
        let remembered = Setup::remembered(&Profiles::usual(), &address);
        let mut setup = match capture.first() {
            Some(first) => flags.board.overrule(remembered, &first.picture)?,
            None => return Err(Failure::no_board(address)),
        };
        if let Some(control) = &flags.time_control {
            setup = setup.overruled(|profile| profile.time_control = Some(control.clone()));
        }
        let mut outputs = match &flags.out {
            Some(folder) => Outputs::default().with_games(folder)?,
            None => Outputs::default().with_games_in_data_folder(),
        };
        if let Some(file) = &flags.events {
            protect(&address, "--events", file)?;
            if let Some(presses) = &flags.presses {
                protect(&Address::new(presses), "--events", file)?;
            }
            outputs = outputs.with_events(file)?;
        }
        Ok(Self {
            is_live: capture.live_slack().is_some()
                || address
                    .path()
                    .is_some_and(|path| !path.is_file() && !path.is_dir()),
            supply: capture.into(),
            setup,
            keys,
            outputs,
            settings,
        })
    }

    /// An app with its source and its table, in which Ctrl-C and SIGTERM close the source.
    /// Bevy's own plugins are for the caller to add.
    pub fn into_app(self) -> (App, Entity, Entity) {
        let mut app = App::new();
        app.insert_resource(self.settings)
            .insert_resource(self.outputs)
            .insert_resource(Profiles::usual())
            .add_plugins(KibitzPlugins);
        let world = app.world_mut();
        let source = world.spawn(self.supply).id();
        let table = world
            .spawn((Table { board: 1 }, SeenBy(source), self.setup, self.keys))
            .id();

        let waker = world.resource::<Waker>().clone();
        // This fails only in a program that has a handler of its own.
        let _ = ctrlc::set_handler(move || {
            if INTERRUPTED.get_or_init(Instant::now).elapsed() > SAME_INTERRUPTION {
                #[cfg(unix)]
                super::keyboard::restore();
                std::process::exit(INTERRUPTED_EXIT_CODE);
            }
            waker.wake();
        });
        let close = move |mut requests: MessageWriter<CloseSource>| {
            requests.write(CloseSource { source });
        };
        app.add_systems(
            Update,
            close.run_if(is_interrupted).before(KibitzSet::Input),
        );
        (app, source, table)
    }
}

/// Whether Ctrl-C or SIGTERM has come.
pub(super) fn is_interrupted() -> bool {
    INTERRUPTED.get().is_some()
}
