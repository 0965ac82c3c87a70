//! Three numbers that change with time.

use std::f32::consts::PI;

use glam::Vec3;

/// Rises from 0 to 1 as `share` does, starting and stopping gently.
pub(super) fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

#[derive(Debug, Clone)]
struct Glide {
    from: f64,
    until: f64,
    to: Vec3,
    /// How far z rises on the way.
    arc: f32,
}

/// A value that rests, glides to another, and rests again.
#[derive(Debug, Clone, Default)]
pub(super) struct Curve {
    first: Vec3,
    glides: Vec<Glide>,
}

impl Curve {
    pub fn new(first: Vec3) -> Self {
        let glides = Vec::new();
        Self { first, glides }
    }

    /// Adds a glide. One that would overlap the last waits for it.
    pub fn glide(&mut self, from: f64, seconds: f64, to: Vec3, arc: f32) {
        let from = self.glides.last().map_or(from, |last| last.until.max(from));
        let until = from + seconds;
        self.glides.push(Glide {
            from,
            until,
            to,
            arc,
        });
    }

    /// Where the last glide ends.
    pub fn last(&self) -> Vec3 {
        self.glides.last().map_or(self.first, |glide| glide.to)
    }

    pub fn at(&self, time: f64) -> Vec3 {
        let (rest, glide) = self.around(time);
        glide.map_or(rest, |glide| {
            let share = ((time - glide.from) / (glide.until - glide.from)) as f32;
            let lift = glide.arc * (share * PI).sin().max(0.0).powf(0.7);
            rest.lerp(glide.to, ease(share)) + Vec3::Z * lift
        })
    }

    pub fn is_gliding(&self, time: f64) -> bool {
        self.around(time).1.is_some()
    }

    /// The latest resting value, and the glide that is under way.
    fn around(&self, time: f64) -> (Vec3, Option<&Glide>) {
        let (done, ahead) = self
            .glides
            .split_at(self.glides.partition_point(|glide| glide.until <= time));
        let rest = done.last().map_or(self.first, |glide| glide.to);
        (rest, ahead.first().filter(|glide| glide.from < time))
    }
}
