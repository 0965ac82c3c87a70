//! What `watch`, `track` and the demo share: the cameras, the round and the outputs.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::prelude::*;
use clap::Args;

use super::arguments::protect;
use super::boards::BoardsFlags;
use super::broadcasting::{BroadcastContext, BroadcastFlags};
use super::cameras::Cameras;
use super::engine_flags::EngineFlags;
use super::opponent_flags::{ChosenOpponent, OpponentFlags};
use super::outcome::Failure;
use super::remote::broker_in;
use super::send::SendCommand;
use super::stopping::close_on_interruption;
use kibitz_capture::Address;
use kibitz_ecs::feed::Supply;
use kibitz_ecs::settings::{Profiles, Settings};
use kibitz_ecs::table::{KibitzPlugins, Outputs, Waker};
use kibitz_game::cause;
use kibitz_hall::broadcast::Broadcast;
use kibitz_hall::hall::{Hall, HallPlugin, Mailbox};
use kibitz_hall::lichess::LichessPlugin;
use kibitz_hall::phone::PhonePlugin;

const AT_THE_RECORDERS: &str = "a broker's boards are set up at their recorders; give the flags \
    for boards, pairings and --publish there, or use the window or `kibitz round` here";

#[derive(Args)]
pub(super) struct RecordingFlags {
    #[command(flatten)]
    boards: BoardsFlags,
    #[command(flatten)]
    engine: EngineFlags,
    /// Take the round's players from a spreadsheet, a CSV, a TRF or a PGN, and start the round
    #[arg(long, value_name = "FILE")]
    pairings: Option<PathBuf>,
    /// The round to take from pairings that have several, or the name of one that has none
    #[arg(long, value_name = "N")]
    round: Option<String>,
    /// Broadcast no moves until the round is started, in the window or by `kibitz round start`
    #[arg(long)]
    warm_up: bool,
    /// Wait for a camera, a stream, a clock or a broker that is not there yet, and never give one up
    #[arg(long)]
    pub wait: bool,
    /// Write each move to this file as it happens, as a line of JSON
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// Save each game in this folder, in place of ~/.local/share/kibitz/games
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Say the moves aloud
    #[arg(long)]
    speak: bool,
    #[command(flatten)]
    opponent: OpponentFlags,
    #[command(flatten)]
    broadcast: BroadcastFlags,
    #[arg(from_global)]
    config: Option<PathBuf>,
}

impl RecordingFlags {
    fn are_for_cameras(&self) -> bool {
        let is_round = self.pairings.is_some() || self.warm_up;
        is_round || self.boards.are_given() || self.broadcast.publishes()
    }
}

/// Sources that are ready to be tracked.
pub(super) struct Recording {
    pub cameras: Cameras,
    hall: Hall,
    /// The folder through which `kibitz round` is to reach it.
    mail: Option<PathBuf>,
    outputs: Outputs,
    pub broadcast: Broadcast,
    send_command: SendCommand,
    phones: PhonePlugin,
    settings: Settings,
    opponent: Option<ChosenOpponent>,
    /// Whether it runs unattended, and so waits for missing devices.
    pub waits: bool,
}

impl Recording {
    pub fn demo(settings: Settings) -> Self {
        Self {
            cameras: Cameras::demo(),
            hall: Hall::default(),
            mail: None,
            outputs: Outputs::default().with_games_in_data_folder(),
            broadcast: Broadcast::new(&settings.broadcast).delayed(Duration::ZERO),
            send_command: SendCommand::default(),
            phones: PhonePlugin::default(),
            settings,
            opponent: None,
            waits: false,
        }
    }

    /// Opens the inputs and then the outputs, so that a mistyped source costs no events file.
    pub fn open(
        flags: &RecordingFlags,
        mut settings: Settings,
        waits: bool,
    ) -> Result<Self, Failure> {
        let control = flags.boards.time_control();
        let opponent = flags.opponent.check(&flags.engine, control, &settings)?;
        flags.engine.apply(&mut settings.engine)?;
        settings.speak |= flags.speak;
        let broker = broker_in(&flags.boards.sources)?;
        let mut cameras = match broker {
            None => flags.boards.open(&settings, waits)?,
            Some(_) if flags.are_for_cameras() => {
                return Err(Failure::usage(AT_THE_RECORDERS.to_owned()));
            }
            Some(_) => Cameras::default(),
        };
        let file = flags.pairings.clone().or(cameras.pairings.take());
        if file.is_none() && flags.round.is_some() {
            let way_out = "--round: it chooses among pairings; give them with --pairings";
            return Err(Failure::usage(way_out.to_owned()));
        }
        let read = |file: &PathBuf| super::round::pairings(file, flags.round.as_deref());
        let pairings = file.as_ref().map(read).transpose()?;
        cameras.inputs.extend(file.map(Address::new));
        let is_a_round = pairings.is_some() || flags.warm_up;
        if flags.opponent.are_given() && (cameras.count_boards() != 1 || is_a_round) {
            let way_out = "--opponent: it plays at one board, and in no round; give one camera";
            return Err(Failure::usage(way_out.to_owned()));
        }
        let mut outputs = games_output(flags.out.as_deref())?;
        if let Some(file) = &flags.events {
            cameras
                .inputs
                .iter()
                .try_for_each(|input| protect(input, "--events", file))?;
            outputs = outputs.with_events(file)?;
        }
        let is_a_hall = cameras.count_boards() > 1 || cameras.has_hall_file || is_a_round;
        let context = BroadcastContext {
            sources: cameras
                .list
                .iter()
                .map(|camera| camera.key.clone())
                .collect(),
            former_sources: Vec::from_iter(cameras.list.iter().map(|c| c.former_key.clone())),
            broker,
            is_live: cameras.is_live(),
            is_hall: is_a_hall,
            is_round: is_a_round,
            out: flags.out.as_deref(),
        };
        let (broadcast, to) = flags.broadcast.open(&settings, context)?;
        let config = flags.config.clone();
        let games = flags
            .out
            .clone()
            .or_else(kibitz_ecs::settings::games_folder);
        let games = games.filter(|_| is_a_hall);
        // Recordings give the same games each time, whatever was done the time before.
        let kept = games.as_ref().filter(|_| cameras.is_live());
        let keeper = kept.map(|games| cameras.recall(games));
        Ok(Self {
            cameras,
            hall: Hall::new(keeper, pairings, flags.warm_up),
            mail: games,
            outputs,
            broadcast,
            send_command: SendCommand { to, config },
            phones: PhonePlugin {
                // The delay may be on the machine that the games go to.
                is_camera_only: flags.broadcast.publishes(),
            },
            settings,
            opponent,
            waits,
        })
    }

    /// Plays recordings as fast as they are tracked, which leaves nobody time for a command.
    pub fn run_flat_out(&mut self) {
        self.cameras.play(Supply::flat_out);
        self.mail = self.mail.take().filter(|_| self.cameras.is_live());
    }

    /// An app with its sources and its tables, in which Ctrl-C and SIGTERM close the sources.
    /// Bevy's own plugins are for the caller to add.
    pub fn into_app(mut self) -> App {
        let mut app = App::new();
        app.insert_resource(self.settings)
            .insert_resource(self.outputs)
            .insert_resource(self.send_command)
            .insert_resource(Profiles::usual())
            .add_plugins((KibitzPlugins, HallPlugin, LichessPlugin))
            .add_plugins((self.phones, super::pair::plugin));
        if let Err(error) = self.broadcast.install(&mut app) {
            tracing::error!("{error}");
        }
        let world = app.world_mut();
        self.cameras.spawn(world);
        if let Some(opponent) = self.opponent {
            opponent.invite(world);
        }

        let waker = world.resource::<Waker>().clone();
        let opened = self.mail.map(|games| Mailbox::open(&games, waker.clone()));
        self.hall.mailbox = opened.transpose().unwrap_or_else(|error| {
            let cause = cause(&error);
            tracing::warn!("`kibitz round` cannot reach this hall ({cause}); give another --out");
            None
        });
        world.insert_resource(self.hall);
        close_on_interruption(&mut app);
        app
    }
}

/// Saves games in the folder that `--out` names, or else in the usual one.
pub(super) fn games_output(out: Option<&Path>) -> Result<Outputs, Failure> {
    Ok(match out {
        Some(folder) => Outputs::default().with_games(folder)?,
        None => Outputs::default().with_games_in_data_folder(),
    })
}
