//! The animation of one figure from a pose to a spot. Times are in units of one plain move.

use std::f32::consts::PI;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use bevy::prelude::*;

use super::clock::MoveTiming;
use super::spot::Spot;
use super::{Journey, MoveAnimation};
use crate::geometry::ramp;

/// The largest part of a move that one frame covers, so that a slow computer still shows the path.
const MAX_STEP: f32 = 0.5;

/// When a figure travels, and when it changes its size.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct TweenTiming {
    pub travel: Range<f32>,
    pub resize: Range<f32>,
}

impl TweenTiming {
    pub const MOVE: Self = Self::new(0.0..1.0, 0.0..1.0);
    /// A piece that is dropped near its square.
    pub const DROP: Self = Self::new(0.0..0.3, 0.0..0.3);
    /// A captured piece stays until its captor is near.
    pub const CAPTURE: Self = Self::new(0.55..2.0, 0.9..2.0);
    /// A pawn reaches the last rank and sinks, and its piece rises there.
    pub const SINK: Self = Self::new(0.0..1.0, 0.95..1.5);
    pub const RISE: Self = Self::new(0.0..1.0, 1.1..1.8);
    /// A piece that stays on its square answers the move.
    pub const REACTION: Self = Self::new(0.9..3.0, 0.9..3.0);

    const fn new(travel: Range<f32>, resize: Range<f32>) -> Self {
        Self { travel, resize }
    }
}

/// A piece's journey, the animation that has been chosen for it, and how many times longer than a
/// plain move its move takes.
#[derive(Clone)]
pub(super) struct Motion {
    pub journey: Journey,
    pub animation: Arc<dyn MoveAnimation>,
    pub stretch: f32,
}

impl fmt::Debug for Motion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.journey.fmt(f)
    }
}

/// A new tween replaces a running one, and starts from the pose that it had reached.
#[derive(Debug, Clone)]
pub(super) struct Tween {
    pub from: Transform,
    /// The square that it left, unless it came from beside the board.
    pub left: Option<shakmaty::Square>,
    pub to: Spot,
    /// The size that it ends with.
    pub size: f32,
    pub timing: TweenTiming,
    /// How far its path curves sideways at the middle, to pass another piece.
    pub swerve: Vec3,
    pub motion: Motion,
    start: MoveTiming,
    time: f32,
}

impl Tween {
    pub fn new(
        from: Transform,
        left: Spot,
        to: Spot,
        timing: TweenTiming,
        motion: Motion,
        start: MoveTiming,
    ) -> Self {
        Self {
            from,
            left: left.square(),
            to,
            size: to.size(),
            timing,
            swerve: Vec3::ZERO,
            motion,
            start,
            time: 0.0,
        }
    }

    /// Advances to `now`, and returns the range of time that it covered.
    pub fn advance(&mut self, now: f64, move_seconds: f32, may_lag: bool) -> Range<f32> {
        let (before, seconds) = (self.time, (now - self.start.began).max(0.0) as f32);
        let move_seconds = move_seconds * self.motion.stretch * self.start.slowness;
        self.time = if move_seconds > 0.0 {
            let limit = if may_lag && !self.start.is_scripted {
                before + MAX_STEP
            } else {
                f32::INFINITY
            };
            (seconds / move_seconds).min(limit)
        } else {
            f32::MAX
        };
        before..self.time
    }

    pub fn has_travelled(&self) -> bool {
        self.time > self.timing.travel.end
    }

    pub fn is_over(&self) -> bool {
        self.time > self.timing.travel.end.max(self.timing.resize.end)
    }

    /// How far its travel has come, from 0 to 1.
    pub fn progress(&self) -> f32 {
        let Range { start, end } = self.timing.travel;
        f32::inverse_lerp(start, end, self.time).clamp(0.0, 1.0)
    }

    pub fn is_reaction(&self) -> bool {
        self.timing == TweenTiming::REACTION
    }

    pub fn tint(&self) -> Color {
        let Motion {
            journey, animation, ..
        } = &self.motion;
        let tint = (!self.is_reaction()).then(|| animation.tint(journey, self.progress()));
        tint.filter(|it| it.to_linear().to_vec4().is_finite())
            .unwrap_or(Color::WHITE)
    }

    pub fn pose(&self) -> Transform {
        let (journey, animation) = (self.motion.journey, &self.motion.animation);
        let (Journey { from, to, .. }, progress) = (journey, self.progress());
        if self.is_reaction() {
            let pose = animation
                .reaction(&journey, progress)
                .filter(Transform::is_finite);
            return pose.unwrap_or(Transform::from_translation(to));
        }
        let straight = Transform::from_translation(journey.along(progress));
        let mut pose = match (self.left, self.to) {
            _ if progress >= 1.0 => Transform::from_translation(to),
            _ if progress <= 0.0 || from == to => straight,
            (Some(_), Spot::On(_)) => animation.pose(&journey, progress),
            _ => animation.captured_pose(&journey, progress),
        };
        if !pose.is_finite() {
            pose = straight;
        }
        pose.translation += self.swerve * (progress * PI).sin().max(0.0);
        pose.rotation *= self.from.rotation.slerp(Quat::IDENTITY, progress);
        let Range { start, end } = self.timing.resize;
        pose.scale *= self
            .from
            .scale
            .lerp(Vec3::splat(self.size), ramp(start, end, self.time));
        pose
    }
}
