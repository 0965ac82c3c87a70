//! What can be set, and how one file overlays another.

use std::ops::RangeInclusive;
use std::time::Duration;

use bevy::prelude::Resource;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use struct_patch::Patch;

use super::checks::{version_up_to, within};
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
#[derive(Resource, Debug, Clone, PartialEq, Deserialize, Patch)]
#[patch(attribute(derive(Default, Deserialize)))]
#[patch(attribute(serde(rename = "Settings", default, deny_unknown_fields)))]
#[non_exhaustive]
pub struct Settings {
    #[serde(skip)]
    #[patch(attribute(serde(deserialize_with = "version")))]
    version: u32,
    /// How to search for the board.
    pub finder: Finder,
    /// Whether the camera shows left and right swapped.
    pub mirrored: bool,
    /// What a camera is asked for.
    pub camera: CameraSettings,
    /// How phones reach Kibitz.
    pub phone: super::PhoneSettings,
    /// How long `kibitz track` waits for a stream that has dropped, once no board is live.
    #[patch(attribute(serde(deserialize_with = "wait_seconds")))]
    pub stream_wait_seconds: f32,
    /// The same while a game is in play. A file that names only the other wait sets both.
    #[patch(attribute(serde(deserialize_with = "wait_seconds")))]
    pub stream_wait_in_game_seconds: f32,
    /// Whether a saved game keeps a picture of the board for each move.
    pub keep_pictures: bool,
    /// The most that the pictures of all games in a folder may take. Zero sets no limit.
    #[patch(attribute(serde(deserialize_with = "pictures_megabytes")))]
    pub pictures_megabytes: f32,
    /// How long after its last change a saved game is deleted. Zero is never.
    #[patch(attribute(serde(deserialize_with = "keep_days")))]
    pub keep_days: f32,
    /// How many games a tracked board holds. Older ones are on the disk alone.
    #[patch(attribute(serde(deserialize_with = "recent_games")))]
    pub recent_games: usize,
    /// How long ago a live source's unfinished game may have been left for it to go on.
    #[patch(attribute(serde(deserialize_with = "resume_minutes")))]
    pub resume_minutes: f32,
    /// How long a piece takes to glide to its square. Zero moves it at once.
    #[patch(attribute(serde(deserialize_with = "move_seconds")))]
    pub move_seconds: f32,
    /// Whether the 3D scene has shadows.
    pub shadows: Shadows,
    /// The name of the [`Theme`](super::Theme), or the path of its file.
    pub theme: String,
    /// The code of the language of all that the public reads or hears.
    pub language: String,
    /// The code of a language that a public screen shows as well. Empty means none.
    pub second_language: String,
    /// How the board is shown at first.
    pub view: View,
    /// Whether pieces and the camera go to their places at once.
    pub reduced_motion: bool,
    /// Whether a move makes a sound.
    pub sounds: bool,
    /// Whether the moves are said aloud.
    pub speak: bool,
    /// The program and arguments that say their standard input. Empty means the usual one.
    pub speech_command: Vec<String>,
    /// Whether a screen shows scores, lines and arrows.
    pub advice: AdviceMode,
    /// The engine that gives them.
    pub engine: EngineSettings,
    /// How `--exhibition` runs.
    pub exhibition: super::ExhibitionSettings,
    /// What the keys of a clock and of the keyboard do.
    #[patch(attribute(serde(deserialize_with = "keys")))]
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
    #[cfg(feature = "cameras")]
    pub(crate) fn keeps_games_for(&self) -> Option<Duration> {
        let age = Duration::try_from_secs_f32(self.keep_days * 86_400.0).ok();
        Some(age.filter(|age| !age.is_zero())?.max(self.resumes_within()))
    }
}

impl SettingsPatch {
    /// The settings that a user's file gives. It names only what it changes.
    pub(super) fn over(mut self, mut base: Settings) -> Settings {
        let in_game = &mut self.stream_wait_in_game_seconds;
        *in_game = in_game.or(self.stream_wait_seconds);
        // Settings are equal whether or not their file names its version.
        self.version = None;
        base.apply(self);
        base
    }
}

fn version<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u32>, D::Error> {
    version_up_to::<_, VERSION>(from).map(Some)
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
    within(RECENT_GAMES, "games", from).map(Some)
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
