//! The pieces as components, and how their tweens advance.

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::window::RequestRedraw;
use shakmaty::{Piece, Square};

use super::clock::BoardClock;
use super::spot::Spot;
use super::tween::{Tween, TweenTiming};
use crate::flat::Sprite;
use crate::shown::Shown;
use kibitz_ecs::settings::Settings;

/// A piece has come down on a square.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct PieceLanded {
    /// The piece.
    pub piece: Piece,
    /// The square.
    pub square: Square,
    /// As [`Figure::board`] gives it.
    pub board: Option<Entity>,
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
    /// As [`Figure::board`] gives it.
    pub board: Option<Entity>,
}

/// The square whose piece is being dragged, and the x and z that it has been dragged to.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct Carried(pub Option<(Square, Vec2)>);

/// A piece on the board or beside it.
#[derive(Component, Debug)]
pub struct Figure {
    pub(super) board: Option<Entity>,
    pub(super) piece: Piece,
    /// Where it stands or is going, or `None` while it shrinks away.
    pub(super) spot: Option<Spot>,
    pub(super) pose: Transform,
    pub(super) tween: Option<Tween>,
    pub(super) is_held: bool,
    /// Whether a reaction has left it in another pose than its resting one.
    pub(super) has_reacted: bool,
    /// The same for [`Self::hold`].
    pub(super) is_posed: bool,
}

impl Figure {
    /// The piece that it shows.
    pub fn piece(&self) -> Piece {
        self.piece
    }

    /// The entity with a [`ShowsTable`](crate::ShowsTable) that it is on, or `None` on the main board.
    pub fn board(&self) -> Option<Entity> {
        self.board
    }

    /// Keeps it in a pose until the position changes, or with `None` stands it up. A piece that is
    /// moving, or that an animation's `reaction` has posed, stays as it is.
    pub fn hold(&mut self, pose: Option<Transform>) {
        let is_free = !(self.is_moving() || self.has_reacted || self.is_held);
        if let Some(spot) = self.spot.filter(|_| is_free) {
            *self = Self::resting(self.board, self.piece, spot);
            if let Some(pose) = pose.filter(Transform::is_finite) {
                (self.pose, self.is_posed) = (pose, true);
            }
        }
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

    /// Whether its [`PieceLanded`] is still to come.
    pub(crate) fn is_landing(&self) -> bool {
        let is_bound = |tween: &Tween| self.square().is_some_and(|to| tween.left != Some(to));
        self.tween
            .as_ref()
            .is_some_and(|tween| is_bound(tween) && !tween.has_travelled())
    }

    /// Its sprite on the 2D board, if it is on the main board. That has no room at its side, so
    /// captured pieces fade out in place.
    pub(crate) fn sprite(&self) -> Option<Sprite> {
        let fading = |at: Vec3, opacity| Sprite {
            opacity,
            ..Sprite::new(self.piece, at.xz())
        };
        match &self.tween {
            _ if self.board.is_some() => None,
            // A piece that is tipped over turns on its square.
            None if self.is_posed => {
                let up = self.pose.rotation * Vec3::Y;
                let at = crate::centre(self.square()?).xz();
                Some(Sprite {
                    turn: up.angle_between(Vec3::Y).copysign(up.x),
                    ..Sprite::new(self.piece, at)
                })
            }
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

    pub(super) fn resting(board: Option<Entity>, piece: Piece, spot: Spot) -> Self {
        Self {
            board,
            is_posed: false,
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
    (boards, settings): (Query<(&Shown, &BoardClock)>, Res<Settings>),
    mut figures: Query<(Entity, &mut Figure)>,
    (mut landings, mut captures): (MessageWriter<PieceLanded>, MessageWriter<PieceCaptured>),
    mut redraws: MessageWriter<RequestRedraw>,
    stepping: Res<TimeUpdateStrategy>,
) {
    // A film sets its own time steps, and its moves must not lag behind them.
    let may_lag = matches!(*stepping, TimeUpdateStrategy::Automatic);
    let move_seconds = settings.move_seconds * f32::from(!settings.reduced_motion);
    for (entity, mut figure) in &mut figures {
        let (piece, board) = (figure.piece, figure.board);
        let Some((_, clock)) = boards.iter().find(|(shown, _)| shown.board == board) else {
            commands.entity(entity).try_despawn();
            continue;
        };
        let Some(mut tween) = figure.bypass_change_detection().tween.take() else {
            continue;
        };
        let passed = tween.advance(clock.now, move_seconds, may_lag);
        let travel = &tween.timing.travel;
        match (tween.left, figure.spot) {
            (Some(square), Some(Spot::Beside(..))) if passed.contains(&travel.start) => {
                captures.write(PieceCaptured {
                    piece,
                    square,
                    board,
                });
            }
            (left, Some(Spot::On(square)))
                if left != Some(square) && passed.contains(&travel.end) =>
            {
                landings.write(PieceLanded {
                    piece,
                    square,
                    board,
                });
            }
            _ => {}
        }
        match (tween.is_over(), figure.spot) {
            (true, Some(_)) if tween.is_reaction() => figure.pose = tween.pose(),
            (true, Some(spot)) => *figure = Figure::resting(board, piece, spot),
            (true, None) => commands.entity(entity).despawn(),
            (false, _) => {
                if !(clock.is_paused && passed.is_empty()) {
                    figure.pose = tween.pose();
                    redraws.write(RequestRedraw);
                }
                figure.bypass_change_detection().tween = Some(tween);
            }
        }
    }
}
