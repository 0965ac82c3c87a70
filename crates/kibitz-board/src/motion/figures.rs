//! The pieces as components, and how their tweens advance.

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::window::RequestRedraw;
use shakmaty::{Piece, Square};

use super::spot::Spot;
use super::tween::{Tween, TweenTiming};
use crate::flat::Sprite;
use kibitz_ecs::settings::Settings;

/// A piece has come down on a square.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct PieceLanded {
    /// The piece.
    pub piece: Piece,
    /// The square.
    pub square: Square,
}

/// A piece is leaving its square for the side of the board. A jump through a game sends one for
/// each piece that goes there.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct PieceCaptured {
    /// The piece.
    pub piece: Piece,
    /// The square that it stood on.
    pub square: Square,
}

/// The square whose piece is being dragged, and the x and z that it has been dragged to.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct Carried(pub Option<(Square, Vec2)>);

/// A piece on the board or beside it.
#[derive(Component, Debug)]
pub struct Figure {
    pub(super) piece: Piece,
    /// Where it stands or is going, or `None` while it shrinks away.
    pub(super) spot: Option<Spot>,
    pub(super) pose: Transform,
    pub(super) tween: Option<Tween>,
    pub(super) is_held: bool,
    /// Whether a reaction has left it in another pose than its resting one.
    pub(super) has_reacted: bool,
}

impl Figure {
    /// The piece that it shows.
    pub fn piece(&self) -> Piece {
        self.piece
    }

    /// The square that it stands on or is going to. A captured piece has none.
    pub fn square(&self) -> Option<Square> {
        self.spot?.square()
    }

    /// Where its foot is now, seen from the board's anchor, with its rotation and scale.
    pub fn pose(&self) -> Transform {
        self.pose
    }

    /// Whether it is on its way.
    pub fn is_moving(&self) -> bool {
        self.tween.is_some()
    }

    /// The colour that it is multiplied by.
    pub(crate) fn tint(&self) -> Color {
        self.tween.as_ref().map_or(Color::WHITE, Tween::tint)
    }

    /// Whether it is in a move that takes longer than a plain one.
    pub(crate) fn is_slowed(&self) -> bool {
        self.tween
            .as_ref()
            .is_some_and(|tween| tween.motion.stretch > 1.0)
    }

    /// Whether its [`PieceLanded`] is still to come.
    pub(crate) fn is_landing(&self) -> bool {
        let is_bound = |tween: &Tween| self.square().is_some_and(|to| tween.left != Some(to));
        self.tween
            .as_ref()
            .is_some_and(|tween| is_bound(tween) && !tween.has_travelled())
    }

    /// Its sprite on the 2D board. That has no room at its side, so captured pieces fade out in
    /// place.
    pub(crate) fn sprite(&self) -> Option<Sprite> {
        let fading = |at: Vec3, opacity| Sprite {
            opacity,
            ..Sprite::new(self.piece, at.xz())
        };
        match &self.tween {
            Some(tween) if tween.to.square().is_none() => {
                let opacity = (1.0 - 3.0 * tween.progress()).max(0.0);
                tween.left.map(|left| fading(crate::centre(left), opacity))
            }
            Some(tween) if tween.left.is_none() => Some(fading(tween.to.place(), tween.progress())),
            None if self.square().is_none() => None,
            tween => {
                let Transform {
                    translation,
                    rotation,
                    scale,
                } = self.pose;
                Some(Sprite {
                    opacity: self.tint().alpha().clamp(0.0, 1.0),
                    size: scale.x * (1.0 + 0.25 * translation.y.clamp(0.0, 1.5)),
                    turn: -2.0 * rotation.y.atan2(rotation.w),
                    layer: 1 + u8::from(tween.is_some()) + 2 * u8::from(self.is_held),
                    ..Sprite::new(self.piece, translation.xz())
                })
            }
        }
    }

    pub(super) fn resting(piece: Piece, spot: Spot) -> Self {
        Self {
            piece,
            spot: Some(spot),
            pose: Transform::from_translation(spot.place()).with_scale(Vec3::splat(spot.size())),
            tween: None,
            is_held: false,
            has_reacted: false,
        }
    }

    pub(super) fn timing_to(&self, to: Spot) -> TweenTiming {
        let is_near = self.pose.translation.distance(to.place()) < 0.8;
        match (self.square(), to) {
            (Some(_), Spot::Beside(..)) if !self.is_moving() => TweenTiming::CAPTURE,
            (Some(_), Spot::On(_)) if is_near => TweenTiming::DROP,
            _ => TweenTiming::MOVE,
        }
    }
}

pub(super) fn advance_tweens(
    mut commands: Commands,
    (time, settings): (Res<Time<Real>>, Res<Settings>),
    mut figures: Query<(Entity, &mut Figure)>,
    (mut landings, mut captures): (MessageWriter<PieceLanded>, MessageWriter<PieceCaptured>),
    mut redraws: MessageWriter<RequestRedraw>,
    stepping: Res<TimeUpdateStrategy>,
) {
    // A film sets its own time steps, and its moves must not lag behind them.
    let may_lag = matches!(*stepping, TimeUpdateStrategy::Automatic);
    let move_seconds = settings.move_seconds * f32::from(!settings.reduced_motion);
    for (entity, mut figure) in figures.iter_mut().filter(|(_, figure)| figure.is_moving()) {
        let (piece, Some(mut tween)) = (figure.piece, figure.tween.take()) else {
            continue;
        };
        let passed = tween.advance(time.elapsed(), move_seconds, may_lag);
        let travel = &tween.timing.travel;
        match (tween.left, figure.spot) {
            (Some(square), Some(Spot::Beside(..))) if passed.contains(&travel.start) => {
                captures.write(PieceCaptured { piece, square });
            }
            (left, Some(Spot::On(square)))
                if left != Some(square) && passed.contains(&travel.end) =>
            {
                landings.write(PieceLanded { piece, square });
            }
            _ => {}
        }
        match (tween.is_over(), figure.spot) {
            (true, Some(_)) if tween.is_reaction() => figure.pose = tween.pose(),
            (true, Some(spot)) => *figure = Figure::resting(piece, spot),
            (true, None) => commands.entity(entity).despawn(),
            (false, _) => {
                figure.pose = tween.pose();
                figure.tween = Some(tween);
                redraws.write(RequestRedraw);
            }
        }
    }
}
