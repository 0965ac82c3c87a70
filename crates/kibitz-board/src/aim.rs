//! Eases the camera from one shot to the next, and lets it drift.

use std::f64::consts::TAU;
use std::time::Duration;

use bevy::prelude::*;

use super::view::ZOOMS;
use super::{Quality, Shot, Viewing, centre};
use kibitz_ecs::settings::{Settings, View};

/// How long the board takes to turn to the other player, in seconds.
const FLIP_SECONDS: f32 = 0.8;
/// How far the camera drifts each way, in degrees of azimuth and elevation.
pub(super) const DRIFT: Vec2 = vec2(6.0, 2.0);
/// The drift's period in each angle, in seconds. They are coprime, so the path rarely repeats.
const DRIFT_PERIODS: [f64; 2] = [47.0, 29.0];
/// How long a drift takes to fade in or out, in seconds.
const DRIFT_ONSET: f32 = 3.0;

/// The camera's current offset from the stage's viewpoint.
#[derive(Resource, Debug, Clone, Copy, PartialEq)]
pub(super) struct CameraAim {
    /// Degrees of azimuth and elevation.
    pub angles: Vec2,
    /// The degrees that the board has turned to face the other player. The lamps stay behind the viewer.
    pub side: f32,
    pub zoom: f32,
    /// The x and z of the point that it closes in on.
    pub focus: Vec2,
    /// How much of a drift is under way, from 0 to 1, and the degrees that it adds.
    pub drift: (f32, Vec2),
}

impl Default for CameraAim {
    fn default() -> Self {
        Self {
            angles: Vec2::ZERO,
            side: 0.0,
            zoom: 1.0,
            focus: Vec2::ZERO,
            drift: (0.0, Vec2::ZERO),
        }
    }
}

/// A shot as numbers that can be interpolated.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct ShotPose {
    /// The azimuth, the elevation and the zoom's logarithm.
    view: Vec3,
    focus: Vec3,
}

impl From<Shot> for ShotPose {
    fn from(shot: Shot) -> Self {
        let zoom = shot.zoom.clamp(*ZOOMS.start(), *ZOOMS.end());
        Self {
            view: vec3(shot.azimuth, shot.elevation, zoom.ln()),
            focus: shot.focus.map_or(Vec3::ZERO, centre),
        }
    }
}

impl ShotPose {
    pub fn lerp(self, to: Self, share: f32) -> Self {
        Self {
            view: self.view.lerp(to.view, share),
            focus: self.focus.lerp(to.focus, share),
        }
    }
}

/// What a script does with the camera, which is then not eased here.
#[derive(Resource, Default)]
pub(super) struct ScriptedAim {
    pub shot: Option<ShotPose>,
    /// The seconds since the script turned the board round, while one plays.
    pub flipped_for: Option<f32>,
    /// Where the camera stands now, for a script to start from.
    pub current: ShotPose,
}

/// A value that eases towards a goal. A new goal starts from the current value.
#[derive(Default)]
struct Eased {
    from: Vec3,
    to: Vec3,
    now: Vec3,
    began: Duration,
}

impl Eased {
    fn towards(&mut self, goal: Vec3, seconds: f32, time: Duration) -> Vec3 {
        if goal != self.to && goal.is_finite() {
            (self.from, self.to, self.began) = (self.now, goal, time);
        }
        let spent = time.saturating_sub(self.began).as_secs_f32();
        self.now = if spent < seconds {
            self.from
                .lerp(self.to, SmootherStepCurve.sample_clamped(spent / seconds))
        } else {
            self.to
        };
        self.now
    }
}

#[derive(Default)]
pub(super) struct Easings {
    shot: Eased,
    focus: Eased,
    side: Eased,
    drift: Eased,
    has_begun: bool,
}

impl Easings {
    fn is_under_way(&self) -> bool {
        let all = [&self.shot, &self.focus, &self.side, &self.drift];
        all.iter().any(|eased| eased.now != eased.to)
    }
}

pub(super) fn aim_camera(
    viewing: Res<Viewing>,
    (settings, quality): (Res<Settings>, Option<Res<Quality>>),
    time: Res<Time<Real>>,
    (mut aim, mut scripted): (ResMut<CameraAim>, ResMut<ScriptedAim>),
    mut redraws: MessageWriter<bevy::window::RequestRedraw>,
    mut easings: Local<Easings>,
) {
    let moves = std::mem::replace(&mut easings.has_begun, true) && !settings.reduced_motion;
    let is_fluid =
        moves && viewing.view == View::Solid && quality.as_deref() != Some(&Quality::Plain);
    let ease = |eased: &mut Eased, goal, seconds: f32, is_eased| {
        eased.towards(goal, if is_eased { seconds } else { 0.0 }, time.elapsed())
    };
    let (wanted, seconds) = match scripted.shot {
        Some(pose) => (pose, 0.0),
        None => (viewing.shot.into(), viewing.shot.seconds),
    };
    let shot = ease(&mut easings.shot, wanted.view, seconds, moves);
    let focus = ease(&mut easings.focus, wanted.focus, seconds, moves);
    scripted.current = ShotPose { view: shot, focus };
    let facing = 180.0 * f32::from(viewing.flipped);
    let side = match scripted.flipped_for.filter(|_| is_fluid) {
        Some(seconds) => {
            let share = SmootherStepCurve.sample_clamped(seconds / FLIP_SECONDS);
            redraws.write_batch((share < 1.0).then_some(bevy::window::RequestRedraw));
            ease(
                &mut easings.side,
                Vec3::X * (180.0 - facing).lerp(facing, share),
                0.0,
                false,
            )
            .x
        }
        None => ease(&mut easings.side, Vec3::X * facing, FLIP_SECONDS, is_fluid).x,
    };
    let drift = Vec3::X * f32::from(viewing.drifts && is_fluid);
    let drift = ease(&mut easings.drift, drift, DRIFT_ONSET, is_fluid).x;
    let sway = DRIFT_PERIODS.map(|period| (time.elapsed_secs_f64() * TAU / period).sin() as f32);
    aim.set_if_neq(CameraAim {
        angles: shot.xy() + viewing.orbit,
        side,
        zoom: (shot.z.exp() * viewing.zoom).clamp(*ZOOMS.start(), *ZOOMS.end()),
        focus: focus.xz(),
        drift: (drift, Vec2::from(sway) * DRIFT * drift),
    });
    if drift > 0.0 || easings.is_under_way() {
        redraws.write(bevy::window::RequestRedraw);
    }
}
