//! Animation curves of three numbers.

use std::f32::consts::PI;

use glam::Vec3;

/// Rises from 0 to 1 as `share` does, starting and stopping gently.
pub(super) fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

#[derive(Debug, Clone)]
struct Transition {
    from: f64,
    until: f64,
    to: Vec3,
    /// How far z rises on the way.
    arc: f32,
}

/// A value that is constant between eased transitions.
#[derive(Debug, Clone, Default)]
pub(super) struct Curve {
    first: Vec3,
    transitions: Vec<Transition>,
}

impl Curve {
    pub fn new(first: Vec3) -> Self {
        let transitions = Vec::new();
        Self { first, transitions }
    }

    /// Adds a transition. If it would overlap the last one, it starts when that ends.
    pub fn transition(&mut self, from: f64, seconds: f64, to: Vec3, arc: f32) {
        let from = self
            .transitions
            .last()
            .map_or(from, |last| last.until.max(from));
        let until = from + seconds;
        self.transitions.push(Transition {
            from,
            until,
            to,
            arc,
        });
    }

    /// The value after the last transition.
    pub fn last(&self) -> Vec3 {
        self.transitions
            .last()
            .map_or(self.first, |transition| transition.to)
    }

    pub fn at(&self, time: f64) -> Vec3 {
        let (rest, transition) = self.around(time);
        transition.map_or(rest, |transition| {
            let share = ((time - transition.from) / (transition.until - transition.from)) as f32;
            let lift = transition.arc * (share * PI).sin().max(0.0).powf(0.7);
            rest.lerp(transition.to, ease(share)) + Vec3::Z * lift
        })
    }

    pub fn is_moving(&self, time: f64) -> bool {
        self.around(time).1.is_some()
    }

    /// The latest resting value, and the transition that is under way.
    fn around(&self, time: f64) -> (Vec3, Option<&Transition>) {
        let (done, ahead) = self.transitions.split_at(
            self.transitions
                .partition_point(|transition| transition.until <= time),
        );
        let rest = done.last().map_or(self.first, |transition| transition.to);
        (
            rest,
            ahead.first().filter(|transition| transition.from < time),
        )
    }
}
