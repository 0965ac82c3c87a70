//! What can be set for the tangram exhibit.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::{Area, within};

/// A day, which is as good as for ever.
const MAX_SECONDS: f32 = 86_400.0;

/// The tangram table and its race.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TangramSettings {
    /// The part of the picture that is the table.
    pub area: Area,
    /// The line between the teams, as a share of the picture's width. Without one it halves the table.
    #[serde(deserialize_with = "divide")]
    pub divide: Option<f32>,
    /// How long a round may take. Zero sets no limit.
    #[serde(deserialize_with = "seconds")]
    pub round_seconds: f32,
    /// How long a team goes without placing a piece before it gets a hint.
    #[serde(deserialize_with = "seconds")]
    pub hint_seconds: f32,
    /// How long no piece moves before the demo returns. Zero is never.
    #[serde(deserialize_with = "seconds")]
    pub idle_seconds: f32,
}

impl Default for TangramSettings {
    fn default() -> Self {
        Self {
            area: Area::default(),
            divide: None,
            round_seconds: 180.0,
            hint_seconds: 12.0,
            idle_seconds: 60.0,
        }
    }
}

fn seconds<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    within(0.0..=MAX_SECONDS, "seconds", from)
}

fn divide<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f32>, D::Error> {
    match Option::<f32>::deserialize(from)? {
        Some(share) if !(0.0..=1.0).contains(&share) => Err(D::Error::custom(format!(
            "{share} is out of range; give a share of the picture's width, like 0.48"
        ))),
        line => Ok(line),
    }
}
