//! When each step of a script happens.

use bevy::prelude::*;

use super::custom::{CustomSteps, StepAction};
use super::step::{MAX_SECONDS, SLOWNESS};
use super::{FORM, Script, Step};
use crate::aim::ShotPose;
use crate::motion::extra_seconds;
use crate::sounds::{PlaySound, SoundError};
use crate::{Arrow, Mark, Shot};
use kibitz_ecs::settings::Settings;
use kibitz_ecs::table::Place;

/// From one move to the next unless a script says otherwise, in seconds.
const DEFAULT_PACE: f32 = 1.0;
/// Far more than the longest game with a few steps for each move.
const MAX_CUES: usize = 200_000;

/// Why a script does not fit its game or its app.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ScriptError {
    #[error("the script has no steps; {FORM}")]
    Empty,
    #[error("step {0} of the script {1}")]
    Step(usize, StepError),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StepError {
    #[error(
        "goes to ply {0}, and the game has {1}; change the step, or give the game that the script \
         was written for"
    )]
    PastTheEnd(usize, usize),
    #[error("names `{0}`, and there is no such custom step; choose from {1}")]
    UnknownName(String, String),
    #[error("gives `{0}` something else than it takes ({1}); change its `with`")]
    Arguments(String, String),
    #[error("has no sound: {0}")]
    Sound(#[from] SoundError),
    #[error("makes more than {MAX_CUES} moves and steps; shorten the script")]
    TooLong,
}

/// A share of some seconds, on a curve.
#[derive(Debug, Clone, Copy)]
pub(super) struct Span {
    pub start: f64,
    pub seconds: f64,
    pub curve: EaseFunction,
}

impl Span {
    pub fn end(self) -> f64 {
        self.start + self.seconds
    }

    pub fn progress(self, now: f64) -> f32 {
        if now >= self.end() {
            return 1.0;
        }
        let share = ((now - self.start) / self.seconds).max(0.0) as f32;
        let eased = self.curve.sample_clamped(share);
        if eased.is_finite() { eased } else { share }
    }
}

/// Something that happens at one moment.
#[derive(Debug, Clone)]
pub(super) enum Cue {
    /// Shows the position after so many plies, so many times slower than usual.
    Show(usize, f32),
    Caption(String),
    Camera(ShotPose, Span),
    Arrow(Arrow),
    Mark(shakmaty::Square, Mark),
    Clear,
    Flip,
    Sound(PlaySound),
}

#[derive(Default)]
pub(crate) struct Timeline {
    /// The ply that it opens on, with no glide. `None` if it leaves the position alone.
    pub(super) first_ply: Option<usize>,
    /// In order, each with its second.
    pub(super) cues: Vec<(f64, Cue)>,
    pub(super) custom_steps: Vec<(Span, StepAction)>,
    pub seconds: f64,
}

struct TimelineBuilder<'a> {
    world: &'a World,
    place: &'a Place<'a>,
    timeline: Timeline,
    ply: usize,
    pace: f32,
    slowness: f32,
}

impl Timeline {
    /// For the game of `place`, with the animations and the custom steps of this world.
    pub fn new(script: &Script, place: &Place, world: &World) -> Result<Self, ScriptError> {
        if script.steps.is_empty() {
            return Err(ScriptError::Empty);
        }
        let mut builder = TimelineBuilder {
            world,
            place,
            timeline: Self::default(),
            ply: 0,
            pace: DEFAULT_PACE,
            slowness: 1.0,
        };
        let mut now = 0.0;
        for (number, step) in (1..).zip(&script.steps) {
            now = builder
                .add(step, now)
                .map_err(|error| ScriptError::Step(number, error))?;
        }
        let mut timeline = builder.timeline;
        timeline.seconds = now;
        timeline.cues.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(timeline)
    }
}

/// A step that was made in Rust has not been checked as one from a file has.
fn duration(seconds: f32) -> f64 {
    if seconds.is_nan() {
        0.0
    } else {
        seconds.clamp(0.0, MAX_SECONDS).into()
    }
}

impl TimelineBuilder<'_> {
    /// Adds a step that begins `now`, and returns when it ends.
    fn add(&mut self, step: &Step, now: f64) -> Result<f64, StepError> {
        let span = |seconds, curve| Span {
            start: now,
            seconds: duration(seconds),
            curve,
        };
        let cue = match *step {
            Step::Pause(seconds) => return Ok(now + duration(seconds)),
            Step::Pace(seconds) => {
                self.pace = seconds;
                return Ok(now);
            }
            Step::SlowMotion(factor) => {
                self.slowness = factor.max(*SLOWNESS.start()).min(*SLOWNESS.end());
                return Ok(now);
            }
            Step::Play(count) => return self.play_to(self.ply.saturating_add(count), now),
            Step::PlayTo(goal) => return self.play_to(goal, now),
            Step::PlayToEnd => return self.play_to(self.place.end(), now),
            Step::JumpTo(goal) => {
                self.ply = self.checked(goal)?;
                if now == 0.0 {
                    self.timeline.first_ply = Some(goal);
                    return Ok(now);
                }
                Cue::Show(goal, self.slowness)
            }
            Step::Caption(ref text) => Cue::Caption(text.clone()),
            Step::Camera {
                azimuth,
                elevation,
                zoom,
                focus,
                seconds,
                curve,
            } => {
                let shot = Shot {
                    azimuth,
                    elevation,
                    zoom,
                    focus,
                    seconds,
                };
                let is_eased = !self.world.resource::<Settings>().reduced_motion;
                Cue::Camera(shot.into(), span(seconds * f32::from(is_eased), curve))
            }
            Step::Arrow { from, to, pen } => Cue::Arrow(Arrow { from, to, pen }),
            Step::Ring { square, pen } => Cue::Arrow(Arrow {
                from: square,
                to: square,
                pen,
            }),
            Step::Mark(square, mark) => Cue::Mark(square, mark),
            Step::Clear => Cue::Clear,
            Step::Flip => Cue::Flip,
            Step::Sound(ref name) => Cue::Sound(PlaySound::named(name)?),
            Step::Custom {
                ref name,
                ref with,
                seconds,
                curve,
            } => {
                let action = self.custom_action(name, with)?;
                self.timeline
                    .custom_steps
                    .push((span(seconds, curve), action));
                return Ok(now + duration(seconds));
            }
            Step::InOrder(ref steps) => {
                return steps.iter().try_fold(now, |now, step| self.add(step, now));
            }
            Step::Together(ref steps) => {
                return steps
                    .iter()
                    .try_fold(now, |end, step| Ok(self.add(step, now)?.max(end)));
            }
        };
        self.timeline.cues.push((now, cue));
        Ok(now)
    }

    fn checked(&mut self, goal: usize) -> Result<usize, StepError> {
        self.timeline.first_ply.get_or_insert(0);
        match self.place.end() {
            end if goal > end => Err(StepError::PastTheEnd(goal, end)),
            _ if self.timeline.cues.len() > MAX_CUES => Err(StepError::TooLong),
            _ => Ok(goal),
        }
    }

    fn play_to(&mut self, goal: usize, mut now: f64) -> Result<f64, StepError> {
        self.checked(goal)?;
        while self.ply != goal {
            let next = if self.ply < goal {
                self.ply + 1
            } else {
                self.ply - 1
            };
            let extra = extra_seconds(self.place, self.ply, next, self.world);
            self.timeline
                .cues
                .push((now, Cue::Show(next, self.slowness)));
            now += (duration(self.pace) + duration(extra)) * f64::from(self.slowness);
            self.ply = next;
        }
        Ok(now)
    }

    fn custom_action(&self, name: &str, with: &str) -> Result<StepAction, StepError> {
        let steps = &self.world.resource::<CustomSteps>().0;
        let read = steps.get(name).ok_or_else(|| {
            let names = Vec::from_iter(steps.keys().map(String::as_str));
            StepError::UnknownName(name.to_owned(), names.join(", "))
        })?;
        read(with).map_err(|error| StepError::Arguments(name.to_owned(), error.code.to_string()))
    }
}
