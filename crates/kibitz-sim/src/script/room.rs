//! What happens to the light, the table and the camera.

use std::ops::Range;

use glam::Vec3;

use super::{CALM_SECONDS, SceneState, Script};
use crate::curve::Curve;
use crate::random::RngExt;

/// Seconds that a knock takes.
const KNOCK_SECONDS: f64 = 0.2;
/// The share of the light that is left in a dark frame.
const DARKNESS: f32 = 0.05;

/// Each curve rests at zero while nothing has happened.
#[derive(Debug, Clone, Default)]
pub(super) struct Room {
    /// The logarithm of the lamps' red, green and blue.
    lamps: Curve,
    /// Radians by which the shadows have turned, as x.
    lamp_turn: Curve,
    /// The logarithm of the camera's own gains.
    drift: Curve,
    shadow_place: Curve,
    shadow_strength: Curve,
    glare: Curve,
    blocked: Curve,
    camera_knock: Curve,
    board_shift: Curve,
    dark: Vec<Range<f64>>,
    pub gaps: Vec<Range<f64>>,
    /// When a stray frame comes, and the moment that it shows.
    strays: Vec<(f64, f64)>,
    hand_held: bool,
}

impl Script {
    /// Switches to a dimmer lamp of another colour in another place, or back again.
    pub fn switch_lamp(mut self) -> Self {
        let (room, now) = (&mut self.room, self.stage.now);
        let rng = &mut self.stage.rng;
        let (mut lamps, mut turn) = (Vec3::ZERO, Vec3::ZERO);
        if room.lamps.last() == Vec3::ZERO {
            lamps = Vec3::new(1.0, 0.0, -1.3) * rng.within(0.16) - rng.between(0.25, 0.6);
            turn.x = rng.between(1.0, 5.0);
        }
        room.lamps.transition(now, 0.0, lamps, 0.0);
        room.lamp_turn.transition(now, 0.0, turn, 0.0);
        self.think(CALM_SECONDS)
    }

    /// Someone's shadow crosses the board while the next steps go on.
    pub fn passing_shadow(mut self, seconds: f64) -> Self {
        let (room, now) = (&mut self.room, self.stage.now);
        let from = self.stage.rng.step(9.0, 10.0).extend(0.0);
        let strength = Vec3::Z * self.stage.rng.between(0.3, 0.5);
        room.shadow_place.transition(now, 0.0, from, 0.0);
        room.shadow_place.transition(now, seconds, -from, 0.0);
        for (share, strength) in [(0.2, strength), (0.6, strength), (0.2, Vec3::ZERO)] {
            room.shadow_strength
                .transition(now, seconds * share, strength, 0.0);
        }
        self
    }

    /// White balance and exposure wander to new values while the next steps go on.
    pub fn drift_light(mut self, seconds: f64) -> Self {
        let rng = &mut self.stage.rng;
        let warmth = rng.between(0.07, 0.16) * rng.pick(&[-1.0, 1.0]);
        let to = Vec3::new(warmth, rng.within(0.03), -warmth) + rng.between(-0.3, 0.08);
        self.room.drift.transition(self.stage.now, seconds, to, 0.0);
        self
    }

    /// A patch of glare washes out some squares while the next steps go on.
    pub fn glare(mut self, seconds: f64) -> Self {
        let place = self.stage.rng.step(0.0, 3.0);
        let strength = self.stage.rng.between(0.45, 0.7);
        for (seconds, strength) in [(0.0, 0.0), (0.6, strength), (seconds, strength), (0.6, 0.0)] {
            self.room
                .glare
                .transition(self.stage.now, seconds, place.extend(strength), 0.0);
        }
        self
    }

    /// The frames are nearly black for a while.
    pub fn dark_frames(mut self, seconds: f64) -> Self {
        self.room
            .dark
            .push(self.stage.now..self.stage.now + seconds);
        self.think(seconds + CALM_SECONDS)
    }

    /// The board is pushed and turned a little, with its pieces.
    pub fn bump_board(mut self) -> Self {
        let (rng, shift) = (&mut self.stage.rng, &mut self.room.board_shift);
        let to = bumped(shift.last(), rng.step(0.2, 0.5).extend(rng.within(0.06)));
        shift.transition(self.stage.now, KNOCK_SECONDS, to, 0.0);
        self.stage.jostle(KNOCK_SECONDS);
        self.think(KNOCK_SECONDS + CALM_SECONDS)
    }

    /// The camera is knocked, and stays so.
    pub fn bump_camera(mut self) -> Self {
        self.knock_camera(1.0);
        self.think(KNOCK_SECONDS + CALM_SECONDS)
    }

    /// The camera sways and trembles from the first frame to the last.
    pub fn hand_held(mut self) -> Self {
        self.room.hand_held = true;
        self
    }

    /// Something slides over the lens, stays, and slides away.
    pub fn block_lens(mut self, seconds: f64) -> Self {
        for (seconds, blocked) in [(0.4, Vec3::X), (seconds, Vec3::X), (0.4, Vec3::ZERO)] {
            self.room
                .blocked
                .transition(self.stage.now, seconds, blocked, 0.0);
            self.stage.now += seconds;
        }
        self.think(CALM_SECONDS)
    }

    /// One frame, or one photo, shows an earlier position.
    pub fn stray_frame(mut self) -> Self {
        let earlier = self.calm_times.len().saturating_sub(1).max(1);
        let shows = self.stage.rng.pick(&self.calm_times[..earlier]);
        self.room.strays.push((self.stage.now, shows));
        self.calm_times.push(shows);
        self.think(CALM_SECONDS)
    }

    /// No frames come for a while, and the camera may come back a little shifted.
    pub fn dropout(mut self, seconds: f64, shifted: bool) -> Self {
        let seconds = seconds.max(KNOCK_SECONDS);
        self.room
            .gaps
            .push(self.stage.now..self.stage.now + seconds);
        if shifted {
            self.knock_camera(0.5);
        }
        self.think(seconds + CALM_SECONDS)
    }

    fn knock_camera(&mut self, force: f32) {
        let (rng, knock) = (&mut self.stage.rng, &mut self.room.camera_knock);
        let to = bumped(
            knock.last(),
            rng.step(0.01, 0.022).extend(rng.within(0.035)) * force,
        );
        knock.transition(self.stage.now, KNOCK_SECONDS, to, 0.0);
    }

    pub(crate) fn is_hand_held(&self) -> bool {
        self.room.hand_held
    }

    /// The moment shown by the frame that stands for this stretch of time, if there is one.
    pub(crate) fn shown_at(&self, frame: Range<f64>) -> Option<f64> {
        if self.room.gaps.iter().any(|gap| gap.contains(&frame.start)) {
            return None;
        }
        let stray = self.room.strays.iter().find(|(at, _)| frame.contains(at));
        Some(stray.map_or(frame.start, |&(_, shows)| shows))
    }

    pub(crate) fn moment(&self, time: f64) -> SceneState {
        let room = &self.room;
        let [standing, moving] = self.stage.figures(time);
        let is_dark = room.dark.iter().any(|dark| dark.contains(&time));
        SceneState {
            time,
            standing,
            moving,
            hands: self.stage.hands(time),
            gain: (room.lamps.at(time) + room.drift.at(time)).exp()
                * if is_dark { DARKNESS } else { 1.0 },
            lamp_turn: room.lamp_turn.at(time).x,
            shadow: room.shadow_place.at(time) + room.shadow_strength.at(time),
            glare: room.glare.at(time),
            blocked: room.blocked.at(time).x,
            camera_knock: room.camera_knock.at(time),
            board_shift: room.board_shift.at(time),
        }
    }
}

/// Adds a push in whichever direction leads back, so that many pushes never take the board out of
/// view.
fn bumped(from: Vec3, push: Vec3) -> Vec3 {
    if from.dot(push) > 0.0 {
        from - push
    } else {
        from + push
    }
}
