//! Which engine gives advice, for how long it thinks, and who may see the advice.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::values::up_to;
use kibitz_engine::{EngineChoice, EngineCommand, Limit, PoolOptions};

/// The name by which the built-in engine is chosen over Stockfish.
const BUILT_IN_ENGINE: &str = "built-in";
/// An hour.
pub const MAX_SEARCH_SECONDS: f32 = 3600.0;
/// By default one engine runs for each so many cores, which leaves the rest to the cameras.
const CORES_PER_ENGINE: usize = 4;
const MAX_ENGINES: usize = 64;
/// An engine whose flag has fallen still needs time for a move.
const MIN_MOVE_TIME: Duration = Duration::from_millis(20);

/// Whether a screen shows scores, lines and arrows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum AdviceMode {
    /// Until its key hides it.
    Shown,
    /// Once its key shows it.
    Hidden,
    /// Not at all, as in a hall where players pass the screen.
    Never,
}

/// The engine that gives advice.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EngineSettings {
    /// A UCI program, or `built-in`. Empty means Stockfish, if it is installed.
    pub program: PathBuf,
    /// The program's arguments.
    pub arguments: Vec<String>,
    /// Its UCI options.
    #[serde(deserialize_with = "options")]
    pub options: Vec<(String, String)>,
    /// The most engines that run at once. Zero goes by the number of cores.
    pub processes: usize,
    /// How long it thinks about a position that is shown.
    #[serde(deserialize_with = "seconds")]
    pub seconds: f32,
    /// How long it thinks about each move of a review.
    #[serde(deserialize_with = "seconds")]
    pub review_seconds: f32,
    /// How long it thinks about each move of a game that it plays.
    #[serde(deserialize_with = "seconds")]
    pub play_seconds: f32,
    /// How long an answer may be overdue before the program counts as hung.
    #[serde(deserialize_with = "seconds")]
    pub patience_seconds: f32,
    /// The built-in engine's weights. Empty means the shipped ones.
    pub weights: PathBuf,
    /// The built-in engine's Polyglot book. Empty means Debian's, if it is installed.
    pub book: PathBuf,
}

impl Default for EngineSettings {
    fn default() -> Self {
        Self {
            program: PathBuf::new(),
            arguments: Vec::new(),
            options: Vec::new(),
            processes: 0,
            seconds: 4.0,
            review_seconds: 0.3,
            play_seconds: 1.0,
            patience_seconds: 5.0,
            weights: PathBuf::new(),
            book: PathBuf::new(),
        }
    }
}

impl EngineSettings {
    /// How to start the program, or `None` for the built-in engine.
    #[doc(hidden)]
    pub fn command(&self) -> Option<EngineCommand> {
        let mut command = match self.program.to_str() {
            Some("") => EngineCommand::stockfish()?,
            Some(name) if name.eq_ignore_ascii_case(BUILT_IN_ENGINE) => return None,
            _ => EngineCommand::new(&self.program),
        };
        command.arguments.clone_from(&self.arguments);
        command.options.clone_from(&self.options);
        command.patience = duration(self.patience_seconds);
        Some(command)
    }

    /// The same, but for the built-in engine.
    #[doc(hidden)]
    pub fn built_in(&self) -> Self {
        Self {
            program: BUILT_IN_ENGINE.into(),
            ..self.clone()
        }
    }

    #[doc(hidden)]
    pub fn choice(&self) -> EngineChoice {
        EngineChoice {
            program: self.command(),
            weights: named(&self.weights),
        }
    }

    #[doc(hidden)]
    pub fn book(&self) -> Option<PathBuf> {
        named(&self.book)
    }

    #[doc(hidden)]
    pub fn review_limit(&self) -> Limit {
        Limit::time(duration(self.review_seconds))
    }

    /// `share` is what a clock leaves for the move.
    #[cfg_attr(
        not(feature = "cameras"),
        expect(dead_code, reason = "no engine runs without tables")
    )]
    pub(crate) fn play_limit(&self, share: Option<Duration>) -> Limit {
        let usual = duration(self.play_seconds);
        Limit::time(share.map_or(usual, |share| share.max(MIN_MOVE_TIME).min(usual)))
    }

    #[cfg_attr(
        not(feature = "cameras"),
        expect(dead_code, reason = "no engine runs without tables")
    )]
    pub(crate) fn pool(&self) -> PoolOptions {
        let engines = match self.processes {
            0 => bevy::tasks::available_parallelism() / CORES_PER_ENGINE,
            so_many => so_many,
        };
        PoolOptions {
            choice: self.choice(),
            engines: engines.clamp(1, MAX_ENGINES),
            deep: Limit::time(duration(self.seconds)),
            review: self.review_limit(),
        }
    }
}

fn named(path: &Path) -> Option<PathBuf> {
    (!path.as_os_str().is_empty()).then(|| path.to_owned())
}

fn duration(seconds: f32) -> Duration {
    Duration::try_from_secs_f32(seconds).unwrap_or_default()
}

fn seconds<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    let seconds = up_to(MAX_SEARCH_SECONDS, "seconds", from)?.filter(|s| *s > 0.0);
    seconds.ok_or_else(|| D::Error::custom("an engine needs some time; give more than 0 seconds"))
}

/// A value may be text, a number, or true or false.
fn options<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<(String, String)>, D::Error> {
    let form = || D::Error::custom("these are no options; write them like {\"Threads\": 2}");
    let values = BTreeMap::<String, ron::Value>::deserialize(from).map_err(|_| form())?;
    let as_text = |(name, value)| match value {
        ron::Value::String(text) => Ok((name, text)),
        ron::Value::Bool(is_on) => Ok((name, is_on.to_string())),
        ron::Value::Number(number) => Ok((name, number.into_f64().to_string())),
        _ => Err(form()),
    };
    values.into_iter().map(as_text).collect()
}
