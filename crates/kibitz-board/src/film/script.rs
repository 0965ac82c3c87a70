//! The script that directs a replay, and when each of its steps happens.

use std::path::Path;

use serde::{Deserialize, Deserializer};
use shakmaty::Square;

use super::FilmError;
use crate::view::ZOOMS;
use crate::{Arrow, Pen, Shot};
use kibitz_ecs::settings::{SettingsError, known_version, read_ron, within};

/// The newest form of the file that this release reads.
const VERSION: u32 = 1;

const FORM: &str = "write a script like `(steps: [Caption(\"A trap\"), Play(4), Pause(2.0)])`";

/// From one move to the next unless a script says otherwise, in seconds.
const DEFAULT_PACE: f32 = 1.0;
/// A longer pause, pace or camera move is a mistake, and would take hours to draw.
const MAX_SECONDS: f32 = 600.0;

/// Directs a replay: its moves, pauses, captions, arrows and camera. `docs/export.md` lists the steps.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Script {
    #[serde(deserialize_with = "known_version::<_, VERSION>")]
    version: (),
    steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Step {
    Pause(#[serde(deserialize_with = "seconds")] f32),
    Pace(#[serde(deserialize_with = "seconds")] f32),
    Play(usize),
    PlayTo(usize),
    PlayToEnd,
    JumpTo(usize),
    Caption(String),
    Camera {
        #[serde(default, deserialize_with = "degrees")]
        azimuth: f32,
        #[serde(default, deserialize_with = "degrees")]
        elevation: f32,
        #[serde(default = "no_zoom", deserialize_with = "zoom")]
        zoom: f32,
        focus: Option<NamedSquare>,
        #[serde(default = "default_shot_seconds", deserialize_with = "seconds")]
        seconds: f32,
    },
    Arrow {
        from: NamedSquare,
        to: NamedSquare,
        #[serde(default)]
        pen: Pen,
    },
    Ring {
        square: NamedSquare,
        #[serde(default)]
        pen: Pen,
    },
    Clear,
    Flip,
}

/// A square by its name, in either case.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct NamedSquare(pub Square);

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is no square; write one from \"a1\" to \"h8\"")]
pub(super) struct UnknownSquare(String);

impl TryFrom<String> for NamedSquare {
    type Error = UnknownSquare;

    fn try_from(name: String) -> Result<Self, UnknownSquare> {
        let square = name.trim().to_lowercase().parse().map(Self);
        square.map_err(|_| UnknownSquare(name))
    }
}

/// Something that happens at one moment.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Cue {
    /// Shows the position after so many plies, and clears the arrows.
    Show(usize),
    Caption(String),
    Camera(Shot),
    Arrow(Arrow),
    Clear,
    Flip,
}

pub(super) struct CueList {
    /// The ply that it opens on, with no glide.
    pub first_ply: usize,
    /// In order, each with its second.
    pub cues: Vec<(f32, Cue)>,
    pub seconds: f32,
}

impl Script {
    /// Reads a RON file. A fault names its line.
    pub fn load(file: &Path) -> Result<Self, SettingsError> {
        read_ron(file, "the script", FORM)
    }

    pub(super) fn of(steps: Vec<Step>) -> Self {
        Self { version: (), steps }
    }

    /// For a game of so many plies.
    pub(super) fn timeline(&self, plies: usize) -> Result<CueList, FilmError> {
        if self.steps.is_empty() {
            return Err(FilmError::new(format!("the script has no steps; {FORM}")));
        }
        let (mut cues, mut now, mut pace) = (Vec::new(), 0.0, DEFAULT_PACE);
        let (mut first_ply, mut ply) = (0, 0_usize);
        for (number, step) in (1..).zip(&self.steps) {
            let goal = match *step {
                Step::Play(count) => ply.saturating_add(count),
                Step::PlayTo(goal) | Step::JumpTo(goal) => goal,
                Step::PlayToEnd => plies,
                _ => ply,
            };
            if goal > plies {
                return Err(FilmError::new(format!(
                    "step {number} of the script goes to ply {goal}, and the game has {plies}; change \
                     the step, or give the game that the script was written for"
                )));
            }
            let arrow =
                |NamedSquare(from), NamedSquare(to), pen| Cue::Arrow(Arrow { from, to, pen });
            match *step {
                Step::Pause(seconds) => now += seconds,
                Step::Pace(seconds) => pace = seconds,
                Step::Play(_) | Step::PlayTo(_) | Step::PlayToEnd => {
                    while ply != goal {
                        ply = if ply < goal { ply + 1 } else { ply - 1 };
                        cues.push((now, Cue::Show(ply)));
                        now += pace;
                    }
                }
                Step::JumpTo(_) if now == 0.0 => first_ply = goal,
                Step::JumpTo(_) => cues.push((now, Cue::Show(goal))),
                Step::Caption(ref text) => cues.push((now, Cue::Caption(text.clone()))),
                Step::Camera {
                    azimuth,
                    elevation,
                    zoom,
                    focus,
                    seconds,
                } => {
                    let focus = focus.map(|named| named.0);
                    cues.push((
                        now,
                        Cue::Camera(Shot {
                            azimuth,
                            elevation,
                            zoom,
                            focus,
                            seconds,
                        }),
                    ));
                }
                Step::Arrow { from, to, pen } => cues.push((now, arrow(from, to, pen))),
                Step::Ring { square, pen } => cues.push((now, arrow(square, square, pen))),
                Step::Clear => cues.push((now, Cue::Clear)),
                Step::Flip => cues.push((now, Cue::Flip)),
            }
            ply = goal;
        }
        Ok(CueList {
            first_ply,
            cues,
            seconds: now,
        })
    }
}

fn no_zoom() -> f32 {
    1.0
}

fn default_shot_seconds() -> f32 {
    Shot::default().seconds
}

fn seconds<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    within(0.0..=MAX_SECONDS, "seconds", from)
}

fn degrees<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    within(-360.0..=360.0, "degrees", from)
}

fn zoom<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    within(ZOOMS, "a zoom", from)
}
