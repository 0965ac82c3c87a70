//! The frames of a script, drawn as they are asked for.

use std::sync::Arc;

use fastrand::Rng;

use super::draw::SceneRenderer;
use super::{Look, Script};
use kibitz_capture::{Frame, FrameKind};

/// In frames a second.
const DEFAULT_RATE: f64 = 10.0;

/// When a frame is stamped, and the moment that it shows.
#[derive(Debug, Clone, Copy)]
struct FrameTiming {
    at: f64,
    shows: f64,
}

/// What a camera sees of a script. The same script and look give the same frames. `len` gives the
/// number that are left, and frames that `nth` or `skip` jump over are not drawn.
#[derive(Debug)]
pub struct Footage {
    script: Script,
    studio: SceneRenderer,
    seed: u64,
    kind: FrameKind,
    shots: Vec<FrameTiming>,
    next: usize,
}

impl Footage {
    /// A video of ten frames a second.
    pub fn new(script: &Script, look: &Look) -> Self {
        Self {
            script: script.clone(),
            studio: SceneRenderer::new(look, script.is_hand_held()),
            seed: look.seed,
            kind: FrameKind::Video,
            shots: Vec::new(),
            next: 0,
        }
        .at_rate(DEFAULT_RATE)
    }

    /// A video of this many frames a second, from the beginning.
    pub fn at_rate(self, frames_per_second: f64) -> Self {
        let shots = video_shots(&self.script, frames_per_second);
        Self {
            kind: FrameKind::Video,
            shots,
            next: 0,
            ..self
        }
    }

    /// Goes on with a longer script that begins like this one, at ten frames a second.
    pub fn extend_to(&mut self, script: &Script) {
        (self.script, self.shots) = (script.clone(), video_shots(script, DEFAULT_RATE));
        self.next = self.next.min(self.shots.len());
    }

    /// One photo of each calm position, from the beginning.
    pub fn photos(self) -> Self {
        let shots = (0..)
            .zip(self.script.calm_times())
            .map(|(number, &shows)| FrameTiming {
                at: f64::from(number),
                shows,
            })
            .collect();
        Self {
            kind: FrameKind::Photo,
            shots,
            next: 0,
            ..self
        }
    }

    /// Column and row of the outer corners of a1, h1, h8 and a8 in the first frame as it is
    /// delivered, mirrored or not. The middle of the first pixel is at zero.
    pub fn corners(&self) -> [[f32; 2]; 4] {
        let first = self.shots.first().map_or(0.0, |shot| shot.shows);
        self.studio.corners(&self.script.moment(first))
    }
}

fn video_shots(script: &Script, rate: f64) -> Vec<FrameTiming> {
    let shot = |index: usize| {
        let at = index as f64 / rate;
        let shows = script.shown_at(at..(index + 1) as f64 / rate)?;
        Some(FrameTiming { at, shows })
    };
    (0..=(script.seconds() * rate) as usize)
        .filter_map(shot)
        .collect()
}

impl Iterator for Footage {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        let FrameTiming { at, shows } = *self.shots.get(self.next)?;
        self.next += 1;
        let rng = &mut Rng::with_seed(self.seed ^ at.to_bits());
        let picture = Arc::new(self.studio.picture(&self.script.moment(shows), rng)?);
        Some(Frame {
            picture,
            at,
            kind: self.kind,
        })
    }

    fn nth(&mut self, skipped: usize) -> Option<Frame> {
        self.next = self.next.saturating_add(skipped).min(self.shots.len());
        self.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.shots.len() - self.next;
        (left, Some(left))
    }
}

impl ExactSizeIterator for Footage {}
