//! What can be set, and how one file overlays another.

use std::ops::RangeInclusive;
use std::time::Duration;

use bevy::prelude::Resource;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::checks::{known_version, within};
use super::{AdviceMode, EngineSettings, Keys, TangramSettings};
use kibitz_game::Paper;
#[cfg(feature = "cameras")]
use {
    super::{CameraSettings, Finder},
    kibitz_tracker::tracking::TrackerOptions,
};
// A file may name them all the same.
#[cfg(not(feature = "cameras"))]
use serde::de::{IgnoredAny as CameraSettings, IgnoredAny as Finder};

const BUILT_IN: &str = include_str!("../../../../config/default.ron");

/// The newest form of the file that this release reads.
const VERSION: u32 = 1;

/// A slower glide would fall behind the game.
const MAX_MOVE_SECONDS: f32 = 10.0;

/// A year, which is as good as for ever.
const MAX_WAIT_SECONDS: f32 = 31_536_000.0;

/// Ten terabytes and a century, which are as good as no limit.
const MAX_MEGABYTES: f32 = 1e7;
const MAX_DAYS: f32 = 36_500.0;

/// A tracker needs its last three games, and each change sends all of a board's to a broker.
const RECENT_GAMES: RangeInclusive<usize> = 3..=200;

/// Everything that a user can set. The default is `config/default.ron`.
#[derive(Resource, Debug, Clone, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// How to search for the board.
    pub finder: Finder,
    /// Whether the camera shows left and right swapped.
    pub mirrored: bool,
    /// What a camera is asked for.
    pub camera: CameraSettings,
    /// How long `kibitz track` waits for a stream that has dropped, once no board is live.
    pub stream_wait_seconds: f32,
    /// The same while a game is in play. A file that names only the other wait sets both.
    pub stream_wait_in_game_seconds: f32,
    /// Whether a saved game keeps a picture of the board for each move.
    pub keep_pictures: bool,
    /// The most that the pictures of all games in a folder may take. Zero sets no limit.
    pub pictures_megabytes: f32,
    /// How long after its last change a saved game is deleted. Zero is never.
    pub keep_days: f32,
    /// How many games a tracked board holds. Older ones are on the disk alone.
    pub recent_games: usize,
    /// How long ago a live source's unfinished game may have been left for it to go on.
    pub resume_minutes: f32,
    /// How long a piece takes to glide to its square. Zero moves it at once.
    pub move_seconds: f32,
    /// Whether the 3D scene has shadows.
    pub shadows: Shadows,
    /// The name of the [`Theme`](super::Theme), or the path of its file.
    pub theme: String,
    /// How the board is shown at first.
    pub view: View,
    /// Whether pieces and the camera go to their places at once.
    pub reduced_motion: bool,
    /// Whether a move makes a sound.
    pub sounds: bool,
    /// Whether a screen shows scores, lines and arrows.
    pub advice: AdviceMode,
    /// The engine that gives them.
    pub engine: EngineSettings,
    /// How `--exhibition` runs.
    pub exhibition: super::ExhibitionSettings,
    /// What the keys of a clock and of the keyboard do.
    pub keys: Keys,
    /// The paper that scoresheets are printed on.
    pub paper: Paper,
    /// The program and arguments that print a PDF from their standard input. Empty means `lp`.
    pub print_command: Vec<String>,
    /// The program and arguments that open the link given after them. Empty means the system's.
    pub browser_command: Vec<String>,
    /// What the public is shown, and how other machines are reached.
    pub broadcast: super::BroadcastSettings,
    /// The tangram table and its race.
    #[doc(hidden)]
    pub tangram: TangramSettings,
}

/// Whether the 3D scene has shadows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Shadows {
    /// On the board always, and on other pieces only where a GPU draws them.
    Auto,
    /// Always.
    On,
    /// Never.
    Off,
}

/// How the board is shown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum View {
    /// In three dimensions, on its stage.
    #[default]
    Solid,
    /// As a diagram.
    Flat,
}

impl Default for Settings {
    fn default() -> Self {
        ron::from_str(BUILT_IN).expect("a test reads the built-in settings")
    }
}

impl Settings {
    /// How to track a board of which nothing else is known.
    #[cfg(feature = "cameras")]
    #[doc(hidden)]
    pub fn tracker_options(&self) -> TrackerOptions {
        let mut options = TrackerOptions::default();
        (options.finder, options.mirrored) = (self.finder, self.mirrored);
        options
    }

    #[doc(hidden)]
    pub fn resumes_within(&self) -> Duration {
        Duration::try_from_secs_f32(self.resume_minutes * 60.0).unwrap_or_default()
    }

    /// The age at which a saved game is deleted. One that may still go on is not.
    pub(crate) fn keeps_games_for(&self) -> Option<Duration> {
        let age = Duration::try_from_secs_f32(self.keep_days * 86_400.0).ok();
        Some(age.filter(|age| !age.is_zero())?.max(self.resumes_within()))
    }
}

/// A user's file, which names only what it changes.
#[derive(Default, Deserialize)]
#[serde(rename = "Settings", default, deny_unknown_fields)]
pub(super) struct Overlay {
    #[serde(rename = "version", deserialize_with = "known_version::<_, VERSION>")]
    _version: (),
    finder: Option<Finder>,
    mirrored: Option<bool>,
    camera: Option<CameraSettings>,
    #[serde(deserialize_with = "wait_seconds")]
    stream_wait_seconds: Option<f32>,
    #[serde(deserialize_with = "wait_seconds")]
    stream_wait_in_game_seconds: Option<f32>,
    keep_pictures: Option<bool>,
    #[serde(deserialize_with = "pictures_megabytes")]
    pictures_megabytes: Option<f32>,
    #[serde(deserialize_with = "keep_days")]
    keep_days: Option<f32>,
    #[serde(deserialize_with = "recent_games")]
    recent_games: Option<usize>,
    #[serde(deserialize_with = "resume_minutes")]
    resume_minutes: Option<f32>,
    #[serde(deserialize_with = "move_seconds")]
    move_seconds: Option<f32>,
    shadows: Option<Shadows>,
    theme: Option<String>,
    view: Option<View>,
    reduced_motion: Option<bool>,
    sounds: Option<bool>,
    advice: Option<AdviceMode>,
    engine: Option<EngineSettings>,
    exhibition: Option<super::ExhibitionSettings>,
    #[serde(deserialize_with = "keys")]
    keys: Option<Keys>,
    paper: Option<Paper>,
    print_command: Option<Vec<String>>,
    browser_command: Option<Vec<String>>,
    broadcast: Option<super::BroadcastSettings>,
    tangram: Option<TangramSettings>,
}

impl Overlay {
    pub fn over(self, base: Settings) -> Settings {
        Settings {
            finder: self.finder.unwrap_or(base.finder),
            mirrored: self.mirrored.unwrap_or(base.mirrored),
            camera: self.camera.unwrap_or(base.camera),
            stream_wait_seconds: self.stream_wait_seconds.unwrap_or(base.stream_wait_seconds),
            stream_wait_in_game_seconds: self
                .stream_wait_in_game_seconds
                .or(self.stream_wait_seconds)
                .unwrap_or(base.stream_wait_in_game_seconds),
            keep_pictures: self.keep_pictures.unwrap_or(base.keep_pictures),
            pictures_megabytes: self.pictures_megabytes.unwrap_or(base.pictures_megabytes),
            keep_days: self.keep_days.unwrap_or(base.keep_days),
            recent_games: self.recent_games.unwrap_or(base.recent_games),
            resume_minutes: self.resume_minutes.unwrap_or(base.resume_minutes),
            move_seconds: self.move_seconds.unwrap_or(base.move_seconds),
            shadows: self.shadows.unwrap_or(base.shadows),
            theme: self.theme.unwrap_or(base.theme),
            view: self.view.unwrap_or(base.view),
            reduced_motion: self.reduced_motion.unwrap_or(base.reduced_motion),
            sounds: self.sounds.unwrap_or(base.sounds),
            advice: self.advice.unwrap_or(base.advice),
            engine: self.engine.unwrap_or(base.engine),
            exhibition: self.exhibition.unwrap_or(base.exhibition),
            keys: self.keys.unwrap_or(base.keys),
            paper: self.paper.unwrap_or(base.paper),
            print_command: self.print_command.unwrap_or(base.print_command),
            browser_command: self.browser_command.unwrap_or(base.browser_command),
            broadcast: self.broadcast.unwrap_or(base.broadcast),
            tangram: self.tangram.unwrap_or(base.tangram),
        }
    }
}

fn keys<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Keys>, D::Error> {
    let keys = Keys::deserialize(from)?.over(Settings::default().keys);
    keys.map(Some).map_err(D::Error::custom)
}

fn wait_seconds<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    up_to(MAX_WAIT_SECONDS, "seconds", from)
}

fn resume_minutes<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    up_to(MAX_WAIT_SECONDS / 60.0, "minutes", from)
}

fn pictures_megabytes<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    up_to(MAX_MEGABYTES, "megabytes", from)
}

fn keep_days<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    up_to(MAX_DAYS, "days", from)
}

fn recent_games<'de, D: Deserializer<'de>>(from: D) -> Result<Option<usize>, D::Error> {
    let games = usize::deserialize(from)?;
    let (least, most) = RECENT_GAMES.into_inner();
    RECENT_GAMES
        .contains(&games)
        .then_some(Some(games))
        .ok_or_else(|| {
            D::Error::custom(format!(
                "{games} is out of range; give games from {least} to {most}"
            ))
        })
}

fn move_seconds<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    up_to(MAX_MOVE_SECONDS, "seconds", from)
}

pub(super) fn up_to<'de, D: Deserializer<'de>>(
    most: f32,
    unit: &str,
    from: D,
) -> Result<Option<f32>, D::Error> {
    within(0.0..=most, unit, from).map(Some)
}
