//! The steps of a script, which are the same in Rust and in a RON file.

use bevy::prelude::EaseFunction;
use ron::value::RawValue;
use serde::{Deserialize, Deserializer};
use shakmaty::Square;

use crate::view::ZOOMS;
use crate::{Mark, Pen, Shot};
use kibitz_ecs::settings::within;

/// A longer pause, pace or camera move is a mistake, and would take hours to draw.
pub(super) const MAX_SECONDS: f32 = 600.0;
pub(super) const SLOWNESS: std::ops::RangeInclusive<f32> = 0.1..=20.0;

/// One step of a [`Script`](super::Script). Time passes only in a pause, a move and a custom step.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Step {
    /// Waits so many seconds.
    Pause(#[serde(deserialize_with = "seconds")] f32),
    /// Sets the seconds from one ply to the next.
    Pace(#[serde(deserialize_with = "seconds")] f32),
    /// Makes the moves that follow, and their pace, so many times slower. 1 is the usual speed.
    SlowMotion(#[serde(deserialize_with = "slowness")] f32),
    /// Plays so many plies.
    Play(usize),
    /// Plays forward or back to the position after so many plies.
    PlayTo(usize),
    /// Plays the rest of the game.
    PlayToEnd,
    /// Moves all pieces to the position after so many plies at once.
    JumpTo(usize),
    /// Shows these words until the next caption.
    Caption(String),
    /// Moves the camera during the next steps. [`Step::camera`] makes one from a [`Shot`].
    Camera {
        /// Degrees added to the stage's azimuth.
        #[serde(default, deserialize_with = "degrees")]
        azimuth: f32,
        /// Degrees added to its elevation.
        #[serde(default, deserialize_with = "degrees")]
        elevation: f32,
        /// From 0.6 to 2.5.
        #[serde(default = "one", deserialize_with = "zoom")]
        zoom: f32,
        /// The square that it closes in on.
        #[serde(default, deserialize_with = "optional_square")]
        focus: Option<Square>,
        /// How long it takes.
        #[serde(default = "default_shot_seconds", deserialize_with = "seconds")]
        seconds: f32,
        /// How it speeds up and slows down.
        #[serde(default = "smooth")]
        curve: EaseFunction,
    },
    /// Draws an arrow until the next move.
    Arrow {
        /// Its tail.
        #[serde(deserialize_with = "square")]
        from: Square,
        /// Its head.
        #[serde(deserialize_with = "square")]
        to: Square,
        /// Its colour.
        #[serde(default)]
        pen: Pen,
    },
    /// Draws a ring until the next move.
    Ring {
        /// Its place.
        #[serde(deserialize_with = "square")]
        square: Square,
        /// Its colour.
        #[serde(default)]
        pen: Pen,
    },
    /// Marks a square until the next move, as with the badge of a blunder.
    Mark(#[serde(deserialize_with = "square")] Square, Mark),
    /// Removes arrows, rings and marks.
    Clear,
    /// Turns the board round.
    Flip,
    /// Plays `landing`, `capture`, `check`, `mate` or a WAV file, if the settings ask for sounds.
    Sound(String),
    /// Runs a step that [`AddScriptStep`](super::AddScriptStep) has added.
    Custom {
        /// The name that it was added by.
        name: String,
        /// Its arguments, as RON.
        #[serde(default = "no_arguments", deserialize_with = "ron_text")]
        with: String,
        /// How long it takes.
        #[serde(default = "one", deserialize_with = "seconds")]
        seconds: f32,
        /// How its progress runs from 0 to 1.
        #[serde(default = "linear")]
        curve: EaseFunction,
    },
    /// These steps, one after another.
    InOrder(Vec<Step>),
    /// These steps, begun at once. It ends with the longest.
    Together(Vec<Step>),
}

impl Step {
    /// Moves the camera smoothly to a shot.
    pub fn camera(shot: Shot) -> Self {
        Self::Camera {
            azimuth: shot.azimuth,
            elevation: shot.elevation,
            zoom: shot.zoom,
            focus: shot.focus,
            seconds: shot.seconds,
            curve: smooth(),
        }
    }

    /// A custom step whose progress runs evenly. `with` is its arguments as RON, or `"()"`.
    pub fn custom(name: &str, with: &str, seconds: f32) -> Self {
        Self::Custom {
            name: name.to_owned(),
            with: with.to_owned(),
            seconds,
            curve: linear(),
        }
    }
}

/// A square by its name, in either case.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct NamedSquare(pub Square);

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is no square; write one from \"a1\" to \"h8\"")]
pub(crate) struct UnknownSquare(String);

impl TryFrom<String> for NamedSquare {
    type Error = UnknownSquare;

    fn try_from(name: String) -> Result<Self, UnknownSquare> {
        let square = name.trim().to_lowercase().parse().map(Self);
        square.map_err(|_| UnknownSquare(name))
    }
}

fn square<'de, D: Deserializer<'de>>(from: D) -> Result<Square, D::Error> {
    NamedSquare::deserialize(from).map(|named| named.0)
}

fn optional_square<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Square>, D::Error> {
    Ok(Option::<NamedSquare>::deserialize(from)?.map(|named| named.0))
}

fn ron_text<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    Box::<RawValue>::deserialize(from).map(|raw| raw.get_ron().to_owned())
}

fn no_arguments() -> String {
    "()".to_owned()
}

fn one() -> f32 {
    1.0
}

fn smooth() -> EaseFunction {
    EaseFunction::SmootherStep
}

fn linear() -> EaseFunction {
    EaseFunction::Linear
}

fn default_shot_seconds() -> f32 {
    Shot::default().seconds
}

fn seconds<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    within(0.0..=MAX_SECONDS, "seconds", from)
}

fn slowness<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    within(SLOWNESS, "a factor", from)
}

fn degrees<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    within(-360.0..=360.0, "degrees", from)
}

fn zoom<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    within(ZOOMS, "a zoom", from)
}
