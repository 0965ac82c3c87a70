//! What a script's cues have asked for up to some moment.

use super::timeline::{Cue, Span};
use crate::aim::ShotPose;
use crate::{Arrow, Mark};

/// The last change of the position.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct PlyChange {
    pub from: usize,
    pub to: usize,
    pub at: f64,
    pub slowness: f32,
}

#[derive(Default)]
pub(super) struct ScriptState {
    /// How many cues have been followed.
    pub cues: usize,
    /// `None` if the script leaves the position alone.
    pub ply: Option<PlyChange>,
    pub caption: String,
    pub arrows: Vec<Arrow>,
    pub marks: Vec<(shakmaty::Square, Mark)>,
    /// Whether the board has been turned round, and when it last was.
    pub flip: (bool, f64),
    /// The camera's last move, from one pose to another.
    pub camera: Option<(ShotPose, ShotPose, Span)>,
}

impl ScriptState {
    pub fn at_start(first_ply: Option<usize>) -> Self {
        let opening = |ply| PlyChange {
            from: ply,
            to: ply,
            at: 0.0,
            slowness: 1.0,
        };
        Self {
            ply: first_ply.map(opening),
            ..Default::default()
        }
    }

    pub fn shot_at(&self, now: f64) -> Option<ShotPose> {
        self.camera
            .map(|(from, to, span)| from.lerp(to, span.progress(now)))
    }

    /// `resting_shot` is where the camera stands before the script first moves it.
    pub fn follow(&mut self, at: f64, cue: &Cue, resting_shot: ShotPose) {
        self.cues += 1;
        match *cue {
            Cue::Show(to, slowness) => {
                self.ply = self.ply.map(|last| PlyChange {
                    from: last.to,
                    to,
                    at,
                    slowness,
                });
                (self.arrows, self.marks) = Default::default();
            }
            Cue::Caption(ref text) => self.caption.clone_from(text),
            Cue::Camera(to, span) => {
                self.camera = Some((self.shot_at(at).unwrap_or(resting_shot), to, span));
            }
            Cue::Arrow(arrow) => self.arrows.push(arrow),
            Cue::Mark(square, mark) => self.marks.push((square, mark)),
            Cue::Clear => (self.arrows, self.marks) = Default::default(),
            Cue::Flip => self.flip = (!self.flip.0, at),
            Cue::Sound(_) => {}
        }
    }
}
