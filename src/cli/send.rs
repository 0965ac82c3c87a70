//! `kibitz send`: what a stopped broadcast still held back, each move when it is due.

use std::path::{Path, PathBuf};
use std::thread;

use bevy::prelude::*;
use clap::Args;

use super::broadcasting::{announce_page, wait_until_sent};
use super::headless::UPDATE_INTERVAL;
use super::outcome::{Failure, Outcome};
use super::public_folder::PublicFolder;
use super::shutdown::close;
use super::stopping::{close_on_interruption, is_interrupted, stay_alive};
use kibitz_capture::without_secrets;
use kibitz_ecs::settings::{Scores, Settings};
use kibitz_hall::broadcast::Broadcast;

#[derive(Args)]
pub(super) struct SendFlags {
    /// The file that `watch` or `track` named when it stopped
    #[arg(value_name = "FILE")]
    file: PathBuf,
    #[command(flatten)]
    to: Destinations,
    /// When the public sees scores and analysis links; the default is after each game
    #[arg(long, value_name = "always|after|never")]
    scores: Option<Scores>,
    #[arg(from_global)]
    config: Option<PathBuf>,
}

/// The public outputs.
#[derive(Args, Clone, Default, PartialEq)]
#[group(required = true)]
pub(super) struct Destinations {
    /// Push to this Lichess broadcast round, with the token in LICHESS_TOKEN
    #[arg(long, value_name = "ROUND")]
    pub push: Option<String>,
    /// Keep games.pgn current in this folder
    #[arg(long, value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// Serve the live page, until Ctrl-C
    #[arg(long, value_name = "ADDR")]
    pub serve: Option<String>,
}

/// What the command that finishes a broadcast has to repeat of the one that began it.
#[derive(Resource, Clone, Default)]
pub(super) struct SendCommand {
    pub to: Destinations,
    pub config: Option<PathBuf>,
}

impl SendCommand {
    /// The line for a shell, unless there is nowhere to send to.
    pub fn line(&self, file: &Path, scores: Scores) -> Option<String> {
        if self.to == Destinations::default() {
            return None;
        }
        let text = |path: &Path| {
            let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
            absolute.to_string_lossy().into_owned()
        };
        let scores = match scores {
            Scores::Auto | Scores::Always => "always",
            Scores::After => "after",
            _ => "never",
        };
        let flags = [
            ("--push", self.to.push.as_deref().map(without_secrets)),
            ("--folder", self.to.folder.as_deref().map(text)),
            ("--serve", self.to.serve.clone()),
            ("--scores", Some(scores.to_owned())),
            ("--config", self.config.as_deref().map(text)),
        ];
        let file = text(file);
        let flags = flags
            .iter()
            .filter_map(|(flag, value)| Some([*flag, value.as_deref()?]));
        let words = ["kibitz", "send", &file].into_iter().chain(flags.flatten());
        Some(words.map(quoted).collect::<Vec<_>>().join(" "))
    }
}

/// A word as a POSIX shell needs it.
fn quoted(word: &str) -> String {
    if word
        .chars()
        .all(|c| c.is_alphanumeric() || "/.:_-".contains(c))
    {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

pub(super) fn run(flags: &SendFlags, settings: &Settings) -> Result<Outcome, Failure> {
    let mut own = settings.broadcast.clone();
    own.scores = flags.scores.unwrap_or(own.scores);
    let mut broadcast = Broadcast::new(&own).finishing(&flags.file)?;
    if let Some(round) = &flags.to.push {
        broadcast = broadcast.pushing_across_restarts(round, flags.file.parent())?;
    }
    if let Some(address) = &flags.to.serve {
        broadcast = broadcast.serving(address)?;
    }
    if let Some(folder) = &flags.to.folder {
        let public = PublicFolder {
            holds_back: broadcast.is_delayed(),
            saved_games: None,
        };
        broadcast = broadcast.with_open_folder(public.open(folder)?);
    }
    announce_page(&broadcast);
    // It has no tables, so it needs no update.
    let mut app = App::new();
    broadcast.install(&mut app)?;
    app.insert_resource(SendCommand {
        to: flags.to.clone(),
        config: flags.config.clone(),
    });
    close_on_interruption(&mut app);
    kibitz_ecs::feed::keep_the_computer_awake();
    wait_until_sent(&mut app);
    while flags.to.serve.is_some() && !is_interrupted() {
        thread::sleep(UPDATE_INTERVAL);
        stay_alive(&mut app);
    }
    close(app, Ok(Outcome::Done))
}
