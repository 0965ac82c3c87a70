//! The flags for the public outputs and for MQTT, and waiting for those outputs at exit.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use bevy::prelude::App;
use clap::Args;

use super::outcome::Failure;
use super::public_folder::PublicFolder;
use super::send::Destinations;
use super::stopping::is_interrupted;
use super::value_error::ValueError;
use kibitz_capture::without_secrets;
use kibitz_ecs::settings::{AdviceMode, MAX_DELAY_SECONDS, Scores, Settings, games_folder};
use kibitz_game::cause;
use kibitz_hall::broadcast::{Broadcast, BroadcastError};

/// How long `track` waits at exit for an output that fails. It is longer than the minute after a
/// 429.
const MAX_OUTAGE: Duration = Duration::from_secs(90);

#[derive(Args)]
#[command(next_help_heading = "Broadcast")]
pub(super) struct BroadcastFlags {
    /// Serve a live page: 8080 for this computer alone, 0.0.0.0:8080 for phones too
    #[arg(long, value_name = "ADDR")]
    serve: Option<String>,
    /// Push to a Lichess broadcast round, by its address or id, with the token in LICHESS_TOKEN;
    /// later rounds go to the broadcast's next rounds
    #[arg(long, value_name = "ROUND")]
    push: Option<String>,
    /// Keep the round's games.pgn current in this folder; a broadcast's default is --out, or its
    /// subfolder `broadcast` while anything is held back
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Publish each board to a broker, like mqtt://host, for displays and servers elsewhere
    #[arg(long, value_name = "mqtt://...")]
    publish: Option<String>,
    /// Hold the page, the folder, the push and the public screen back by this long
    #[arg(long, value_name = "SECONDS", value_parser = delay, allow_hyphen_values = true)]
    delay: Option<Duration>,
    /// When the public sees scores and analysis links; a hall's default is after each game
    #[arg(long, value_name = "always|after|never")]
    scores: Option<Scores>,
}

/// What a broadcast needs to know about the rest of the command.
pub(super) struct BroadcastContext<'a> {
    /// The sources' names, without passwords.
    pub sources: Vec<String>,
    /// Their names in Kibitz 0.1.
    pub former_sources: Vec<String>,
    /// The broker that is the source instead, as it was typed.
    pub broker: Option<&'a str>,
    /// Whether the sources are live, and so continue while Kibitz is restarted.
    pub is_live: bool,
    pub is_hall: bool,
    /// Whether only the games of a round go out.
    pub is_round: bool,
    pub out: Option<&'a Path>,
}

fn delay(text: &str) -> Result<Duration, ValueError> {
    let seconds = text.trim().parse().ok();
    let seconds = seconds.filter(|seconds| (0.0..=MAX_DELAY_SECONDS).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or(ValueError::Delay)
}

impl BroadcastFlags {
    pub fn publishes(&self) -> bool {
        self.publish.is_some()
    }

    pub fn open(
        &self,
        settings: &Settings,
        mut context: BroadcastContext,
    ) -> Result<(Broadcast, Destinations), Failure> {
        let about = |flag| move |error: BroadcastError| Failure::new(format!("{flag}: {error}"));
        let mut own = settings.broadcast.clone();
        if own.scores == Scores::Auto && settings.advice == AdviceMode::Never {
            own.scores = Scores::Never;
        }
        own.scores = self.scores.unwrap_or(own.scores);
        let mut broadcast = Broadcast::new(&own);
        if context.is_hall {
            broadcast = broadcast.in_a_hall();
        }
        if let Some(delay) = self.delay {
            broadcast = broadcast.delayed(delay);
        }
        let games = context.out.map(Path::to_owned).or_else(games_folder);
        if let Some(round) = &self.push {
            let pushing = broadcast.pushing_across_restarts(round, games.as_deref());
            broadcast = pushing.map_err(about("--push"))?;
        }
        if let Some(address) = &self.serve {
            broadcast = broadcast.serving(address).map_err(about("--serve"))?;
        }
        if let Some(broker) = &self.publish {
            broadcast = broadcast.publishing(broker).map_err(about("--publish"))?;
        }
        if let Some(broker) = context.broker {
            broadcast = broadcast.subscribing(broker)?;
            (context.is_live, context.is_hall) = (true, true);
            context.sources.push(without_secrets(broker));
            if let Some(Err(error)) = games.as_ref().map(|games| broadcast.open_mailbox(games)) {
                let cause = cause(&error);
                tracing::warn!(
                    "`kibitz round` cannot reach this hall ({cause}); give another --out"
                );
            }
        }
        let outputs = [&self.serve, &self.push, &self.publish].map(Option::is_some);
        let is_asked_for = outputs.contains(&true) || self.folder.is_some() || self.delay.is_some();
        let usual_folder = context.out.filter(|_| is_asked_for || context.is_hall);
        let is_public = is_asked_for || usual_folder.is_some();
        let is_kept = if context.is_live {
            is_public || broadcast.is_delayed()
        } else {
            // Only so that `kibitz send` can finish it after Ctrl-C.
            is_public && broadcast.is_delayed()
        };
        if let Some(games) = games.as_ref().filter(|_| is_kept) {
            let file = games.join(self.store_name(&context.sources));
            let former = games.join(self.store_name(&context.former_sources));
            if context.broker.is_none()
                && (former.exists() && !file.exists())
                && let Err(error) = fs::rename(&former, &file)
            {
                let (former, cause) = (former.display(), cause(&error));
                tracing::warn!(
                    "{former}: the broadcast starts afresh ({cause}); allow writing there"
                );
            }
            broadcast = broadcast.remembered_in(&file, settings.resumes_within());
        }
        if !context.is_live {
            broadcast = broadcast.starting_afresh();
        }
        // A live hall hides its scores and notes, and a round may be started in it at any time.
        let hides_scores = context.is_hall || matches!(own.scores, Scores::After | Scores::Never);
        let public = PublicFolder {
            holds_back: broadcast.is_delayed()
                || context.is_round
                || (context.is_live && hides_scores),
            saved_games: games.as_deref().filter(|_| context.broker.is_none()),
        };
        let mut destinations = Destinations {
            push: self.push.clone(),
            folder: self.folder.clone(),
            serve: self.serve.clone(),
        };
        if let Some(named) = &self.folder {
            broadcast = broadcast.with_open_folder(public.open(named)?);
        } else if let Some(out) = usual_folder {
            let (folder, path) = public.open_default(out)?;
            broadcast = broadcast.with_open_folder(folder);
            destinations.folder = Some(path);
        }
        announce_page(&broadcast);
        Ok((broadcast, destinations))
    }

    /// The store's file name. The same command finds its file again, and different commands get
    /// different files.
    fn store_name(&self, sources: &[String]) -> String {
        let folder = self
            .folder
            .as_ref()
            .map(|f| f.to_string_lossy().into_owned());
        let outputs = [&self.serve, &self.push, &folder].into_iter().flatten();
        let words: Vec<&str> = sources.iter().chain(outputs).map(|w| &**w).collect();
        format!(
            ".broadcast-{:08x}.jsonl",
            crc32fast::hash(words.join("\n").as_bytes())
        )
    }
}

pub(super) fn announce_page(broadcast: &Broadcast) {
    match (broadcast.page(), broadcast.address()) {
        (Some(page), Some(_)) => tracing::info!("the live page is at {page}"),
        (None, Some(address)) => tracing::info!(
            "the live page is at http://{address}/ for this computer alone; phones need a network \
             and --serve 0.0.0.0:{}",
            address.port()
        ),
        (_, None) => {}
    }
}

/// Waits until the public has all of the games, an output has failed for too long, or Ctrl-C.
pub(super) fn wait_until_sent(app: &mut App) {
    let (mut last_well, mut has_said) = (Instant::now(), false);
    while !is_interrupted() {
        let backlog = Broadcast::backlog(app.world());
        if backlog.is_delayed {
            last_well = Instant::now();
            if !std::mem::replace(&mut has_said, true) {
                tracing::info!(
                    "the last moves are waiting out the delay; Ctrl-C leaves them unsent"
                );
            }
        } else if !backlog.is_undelivered || backlog.is_stuck || last_well.elapsed() > MAX_OUTAGE {
            break;
        }
        thread::sleep(Duration::from_millis(20));
        super::stopping::stay_alive(app);
    }
}
