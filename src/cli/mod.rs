//! The command line: one file for each subcommand, and what they share.

mod analyse;
mod arguments;
mod board_flags;
mod boards;
mod broadcasting;
mod built_in;
#[cfg(target_os = "linux")]
mod camera_guard;
mod cameras;
mod completions;
mod demo;
mod doctor;
mod drawing;
mod engine_flags;
#[cfg(all(target_os = "linux", feature = "display"))]
mod environment;
mod eval;
mod export;
#[cfg(feature = "display")]
pub(crate) mod extension;
mod games;
mod headless;
#[cfg(unix)]
mod keyboard;
mod locate;
mod logging;
mod manpages;
mod opponent_flags;
mod outcome;
mod pair;
mod play;
mod progress;
mod public_folder;
mod recording;
mod remote;
#[cfg(feature = "display")]
mod render;
mod replay;
mod retired;
mod round;
mod scan;
mod screen;
mod selfplay;
mod send;
mod shutdown;
mod stopping;
mod tangram;
mod terminal;
mod track;
#[cfg(feature = "train")]
mod train;
mod uci;
mod value_error;
#[cfg(test)]
mod vision_faults;
mod watch;
#[cfg(unix)]
mod watchdog;
#[cfg(feature = "display")]
mod window;

use std::process::ExitCode;

use arguments::{Arguments, Command};
use outcome::{Failure, Outcome};

use kibitz_ecs::settings::Settings;

/// Does what the process's arguments say.
pub fn run() -> ExitCode {
    match run_command() {
        Ok(outcome) => outcome.into(),
        Err(failure) => {
            terminal::say(&failure.message);
            failure.outcome.into()
        }
    }
}

fn run_command() -> Result<Outcome, Failure> {
    let Some(arguments) = Arguments::read()? else {
        return Ok(Outcome::Done);
    };
    #[cfg(all(target_os = "linux", feature = "display"))]
    environment::restart_if_incomplete(arguments.command.as_ref());
    #[cfg(target_os = "linux")]
    stopping::respect_nohup();
    #[cfg(target_os = "linux")]
    camera_guard::install();
    logging::start();
    let config = arguments.config.as_deref();
    // Broken settings must not stop these.
    let settings = match arguments.command {
        #[cfg(target_os = "linux")]
        Some(Command::ReleaseCameras) => Settings::default(),
        Some(Command::Doctor(_) | Command::Completions(_) | Command::Manpages(_)) => {
            Settings::default()
        }
        _ => Settings::load(config)?,
    };
    match arguments.command {
        None => demo::run(&arguments.screen, settings),
        Some(Command::Watch { flags, screen }) => watch::run(&flags, &screen, settings),
        Some(Command::Track(flags)) => track::run(&flags, settings),
        Some(Command::Replay(flags)) => replay::run(&flags, settings),
        Some(Command::Round(flags)) => round::run(flags),
        Some(Command::Pair(flags)) => pair::run(&flags, &settings),
        Some(Command::Send(flags)) => send::run(&flags, &settings),
        Some(Command::Analyse(flags)) => analyse::run(&flags, settings),
        Some(Command::Uci(flags)) => uci::run(&flags, &settings.engine),
        Some(Command::Eval(flags)) => eval::run(&flags, &settings.engine),
        Some(Command::Selfplay(flags)) => selfplay::run(&flags, &settings.engine),
        #[cfg(feature = "train")]
        Some(Command::Train(flags)) => train::run(&flags, settings.engine),
        Some(Command::Play(flags)) => play::run(&flags, settings),
        #[cfg(feature = "display")]
        Some(Command::Render(flags)) => render::run(&flags, settings),
        Some(Command::Export(flags)) => export::run(&flags, &settings),
        Some(Command::Tangram(flags)) => tangram::run(&flags, settings),
        Some(Command::Locate(flags)) => locate::run(&flags, &settings),
        Some(Command::Scan(flags)) => scan::run(&flags, &settings),
        Some(Command::Doctor(flags)) => doctor::run(&flags, config),
        #[cfg(target_os = "linux")]
        Some(Command::ReleaseCameras) => Ok(camera_guard::run()),
        Some(Command::Completions(flags)) => completions::run(&flags),
        Some(Command::Manpages(flags)) => manpages::run(&flags),
    }
}
