//! The `broadcast` part of the settings.

use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Deserializer};

/// A day. No tournament asks for more than half an hour, so more is a typing mistake.
pub const MAX_DELAY_SECONDS: f64 = 86_400.0;

/// What the public is shown, and how other machines are reached.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BroadcastSettings {
    /// How far every public output lags behind the boards.
    #[serde(deserialize_with = "delay_seconds")]
    pub delay_seconds: f64,
    /// When the public sees scores and analysis links.
    pub scores: Scores,
    /// The most connections that the server holds at once.
    pub connections: u16,
    /// The live page's address for the QR code. Empty means this computer's on the local network.
    pub page_address: String,
    /// The Lichess site that a bare round id belongs to.
    pub lichess: String,
    /// The file with the Lichess token, if `LICHESS_TOKEN` is not set.
    pub token_file: PathBuf,
    /// The file with the broker's password, if `KIBITZ_MQTT_PASSWORD` is not set.
    pub password_file: PathBuf,
    /// The certificates that an `mqtts://` broker is checked against. Empty means the system's.
    pub ca_file: PathBuf,
    /// Whether a recorder obeys displays, and sends them its camera's pictures.
    pub remote_control: bool,
}

/// When the public sees scores and analysis links.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Scores {
    /// [`Self::After`] in a hall, and [`Self::Always`] for a board by itself.
    Auto,
    /// While the game is played.
    Always,
    /// Once the game has a result.
    After,
    /// Not at all, so no engine runs for a broadcast.
    Never,
}

impl Default for BroadcastSettings {
    fn default() -> Self {
        Self {
            delay_seconds: 0.0,
            scores: Scores::Auto,
            // Most systems let a program open 1,024 files, and the journals need their share.
            connections: 700,
            page_address: String::new(),
            lichess: "https://lichess.org".to_owned(),
            token_file: PathBuf::new(),
            password_file: PathBuf::new(),
            ca_file: PathBuf::new(),
            remote_control: false,
        }
    }
}

impl FromStr for Scores {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match &*text.trim().to_lowercase() {
            "auto" => Ok(Self::Auto),
            "always" => Ok(Self::Always),
            "after" => Ok(Self::After),
            "never" => Ok(Self::Never),
            _ => Err("that is no choice here; write always, after, never or auto"),
        }
    }
}

fn delay_seconds<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    super::within(0.0..=MAX_DELAY_SECONDS, "seconds", from)
}
