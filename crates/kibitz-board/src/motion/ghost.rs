//! A faint piece that shows a move which is still to be made on the real board.

use std::time::Duration;

use bevy::prelude::*;
use bevy::window::RequestRedraw;
use shakmaty::{Piece, Square};

use crate::centre;
use crate::flat::Sprite;
use crate::shown::Overlays;
use kibitz_ecs::settings::Settings;

const GHOST_OPACITY: f32 = 0.55;
/// Seconds for which it travels, and for which it then stands on its square.
const TRAVEL: f32 = 1.0;
const HOLD: f32 = 0.7;
/// After so many runs it stays on its square, so that a still screen draws nothing.
const RUNS: f32 = 4.0;
/// In squares.
const LIFT: f32 = 0.35;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ghost {
    pub piece: Piece,
    pub from: Square,
    pub to: Square,
}

/// Shows a ghost until the next message.
#[derive(Message, Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ShowGhost(pub Option<Ghost>);

/// The ghost's piece, and where its foot is now.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct GhostPose(pub Option<(Piece, Vec3)>);

impl GhostPose {
    pub fn sprite(&self) -> Option<Sprite> {
        self.0.map(|(piece, at)| Sprite {
            opacity: GHOST_OPACITY,
            layer: 2,
            ..Sprite::new(piece, at.xz())
        })
    }
}

impl Ghost {
    fn place(self, seconds: f32) -> Vec3 {
        let share = if seconds < RUNS * (TRAVEL + HOLD) {
            (seconds % (TRAVEL + HOLD) / TRAVEL).min(1.0)
        } else {
            1.0
        };
        let along = EaseFunction::SmoothStep.sample_clamped(share);
        centre(self.from).lerp(centre(self.to), along)
            + Vec3::Y * LIFT * 4.0 * along * (1.0 - along)
    }
}

pub(super) fn move_ghost(
    (overlays, time, settings): (Res<Overlays>, Res<Time<Real>>, Res<Settings>),
    mut pose: ResMut<GhostPose>,
    mut shown: Local<(Option<Ghost>, Duration)>,
    mut redraws: MessageWriter<RequestRedraw>,
) {
    if shown.0 != overlays.ghost {
        *shown = (overlays.ghost, time.elapsed());
    }
    let seconds = if settings.reduced_motion {
        f32::INFINITY
    } else {
        (time.elapsed() - shown.1).as_secs_f32()
    };
    pose.set_if_neq(GhostPose(shown.0.map(|it| (it.piece, it.place(seconds)))));
    if shown.0.is_some() && seconds < RUNS * (TRAVEL + HOLD) {
        redraws.write(RequestRedraw);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ghost_travels_a_few_times_and_then_rests_on_its_square() {
        let (piece, from, to) = (shakmaty::Color::Black.pawn(), Square::E7, Square::E5);
        let place = |seconds| Ghost { piece, from, to }.place(seconds);
        assert_eq!([place(0.0), place(1.2)], [centre(from), centre(to)]);
        assert!(place(0.5).y > 0.0 && place(0.5).distance(place(2.2)) < 1e-3);
        assert_eq!([place(7.3), place(f32::INFINITY)], [centre(to); 2]);
    }
}
