//! The settings of `--exhibition`.

use std::ops::RangeInclusive;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::within;
use kibitz_engine::Level;

/// A day. Anything longer is better said as 0, for never.
const MAX_WAIT_SECONDS: f32 = 86_400.0;
/// Faster moves cannot be followed, and slower ones look like a screen that hangs.
const MOVE_SECONDS: RangeInclusive<f32> = 0.2..=60.0;
/// More digits could not be typed in the time that the screen allows.
const MAX_CODE: usize = 12;

/// How an exhibition runs.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ExhibitionSettings {
    /// The words at the top of the screen, also of the tangram's. Empty means the game's event.
    pub title: String,
    /// How long a game may stay lost before it is closed. Zero is never.
    #[serde(deserialize_with = "wait")]
    pub lost_seconds: f32,
    /// How long a game may go without a move before it is closed. Zero is never.
    #[serde(deserialize_with = "wait")]
    pub abandoned_seconds: f32,
    /// How long the board has to be left alone before a replay begins. Zero is never.
    #[serde(deserialize_with = "wait")]
    pub idle_seconds: f32,
    /// Which games are replayed.
    pub replays: Replays,
    /// How long a replay shows each move.
    #[serde(deserialize_with = "pace")]
    pub replay_move_seconds: f32,
    /// Whether the screen has an inset of the real board, as the camera sees it.
    pub camera: bool,
    /// How several boards share the screen.
    pub boards: Boards,
    /// Whether a lone visitor is offered the machine as an opponent, and how it plays.
    pub opponent: ExhibitOpponent,
    /// The digits that unlock the operator's keys on the public screen. Empty asks for none.
    #[serde(deserialize_with = "digits")]
    pub unlock_code: String,
}

/// How an exhibit plays a lone visitor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum ExhibitOpponent {
    /// At a level that keeps the game close.
    Adaptive,
    /// At this level.
    Level(Level),
    /// Not at all.
    Off,
}

/// Which games an idle exhibition replays.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Replays {
    /// Each kind in turn.
    Both,
    /// Famous games.
    Classics,
    /// Finished games from the folder of saved games.
    Saved,
}

/// How several boards share a screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Boards {
    /// The two others in turn.
    Auto,
    /// All at one size.
    Grid,
    /// One large, and the rest small.
    Feature,
}

impl Default for ExhibitionSettings {
    fn default() -> Self {
        Self {
            title: String::new(),
            lost_seconds: 90.0,
            abandoned_seconds: 600.0,
            idle_seconds: 45.0,
            replays: Replays::Both,
            replay_move_seconds: 2.5,
            camera: true,
            boards: Boards::Auto,
            opponent: ExhibitOpponent::Adaptive,
            unlock_code: String::new(),
        }
    }
}

fn digits<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let code = String::deserialize(from)?;
    let is_typable = code.len() <= MAX_CODE && code.bytes().all(|byte| byte.is_ascii_digit());
    let complaint = || format!("this code cannot be typed; give up to {MAX_CODE} digits");
    is_typable
        .then_some(code)
        .ok_or_else(|| D::Error::custom(complaint()))
}

fn wait<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    within(0.0..=MAX_WAIT_SECONDS, "seconds", from)
}

fn pace<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    within(MOVE_SECONDS, "seconds", from)
}
