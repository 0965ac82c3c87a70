//! Starts moving the figures whenever they differ from the shown placement.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::window::RequestRedraw;
use shakmaty::{Piece, Role, Square};

use super::Animations;
use super::difference::{PieceChange, difference};
use super::spot::{Placed, Spot, placement};
use super::tween::{Tween, TweenTiming};
use crate::flat::Sprite;
use crate::shown::Shown;
use kibitz_ecs::settings::Settings;

/// How high a dragged piece is held, in squares.
const HELD_HEIGHT: f32 = 0.25;
/// How far a castling rook swings out to pass its king, in squares.
const CASTLING_SWERVE: f32 = 0.8;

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
    piece: Piece,
    /// Where it stands or is going, or `None` while it shrinks away.
    spot: Option<Spot>,
    pose: Transform,
    tween: Option<Tween>,
    is_held: bool,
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
                    size: scale.x * (1.0 + 0.25 * translation.y.clamp(0.0, 1.5)),
                    turn: -2.0 * rotation.y.atan2(rotation.w),
                    layer: 1 + u8::from(tween.is_some()) + 2 * u8::from(self.is_held),
                    ..Sprite::new(self.piece, translation.xz())
                })
            }
        }
    }

    fn resting(piece: Piece, spot: Spot) -> Self {
        Self {
            piece,
            spot: Some(spot),
            pose: Transform::from_translation(spot.place()).with_scale(Vec3::splat(spot.size())),
            tween: None,
            is_held: false,
        }
    }

    fn timing_to(&self, to: Spot) -> TweenTiming {
        let is_near = self.pose.translation.distance(to.place()) < 0.8;
        match (self.square(), to) {
            (Some(_), Spot::Beside(..)) if !self.is_moving() => TweenTiming::CAPTURE,
            (Some(_), Spot::On(_)) if is_near => TweenTiming::DROP,
            _ => TweenTiming::MOVE,
        }
    }
}

pub(super) fn start_tweens(
    mut commands: Commands,
    (shown, time): (Res<Shown>, Res<Time<Real>>),
    mut figures: Query<(Entity, &mut Figure)>,
    mut gone: RemovedComponents<Figure>,
) {
    // Figures also go when an app despawns the board that they stand on.
    if gone.read().count() == 0 && !shown.is_changed() {
        return;
    }
    let (mut old, mut standing) = (Vec::new(), HashMap::new());
    for (entity, figure) in &figures {
        old.extend(figure.spot.map(|spot| (spot, figure.piece)));
        standing.extend(figure.spot.map(|spot| (spot, entity)));
    }
    let (changes, now) = (difference(&old, &placement(&shown)), time.elapsed());
    let mut arrive = |piece, from: Spot, to, timing| {
        let mut figure = Figure::resting(piece, to);
        // The first position appears without animation.
        if !old.is_empty() {
            figure.pose = Transform::from_translation(from.place()).with_scale(Vec3::ZERO);
            figure.tween = Some(Tween::new(figure.pose, from, to, timing, now));
        }
        commands.spawn(figure);
    };
    for &change in &changes {
        let (from, to, leaving) = match change {
            PieceChange::Moves { from, to } => (from, to, None),
            PieceChange::Leaves(from) => (from, from, Some(TweenTiming::MOVE)),
            PieceChange::Turns { from, to, into } => {
                arrive(into, from, to, TweenTiming::RISE);
                (from, to, Some(TweenTiming::SINK))
            }
            PieceChange::Arrives(to, piece) => {
                arrive(piece, to, to, TweenTiming::MOVE);
                continue;
            }
        };
        let Some((_, mut figure)) = standing.get(&from).and_then(|e| figures.get_mut(*e).ok())
        else {
            continue;
        };
        figure.spot = figure.spot.filter(|_| leaving.is_none());
        let timing = leaving.unwrap_or_else(|| figure.timing_to(to));
        let mut tween = Tween::new(figure.pose, from, to, timing, now);
        figure.spot = figure.spot.map(|_| to);
        tween.size *= f32::from(figure.spot.is_some());
        if figure.piece.role == Role::Rook && is_castling(&changes, &old, figure.piece) {
            tween.swerve = Vec3::Z * CASTLING_SWERVE.copysign(to.place().z);
        }
        (figure.tween, figure.is_held) = (Some(tween), false);
    }
}

/// Whether nothing moves but this rook and its king.
fn is_castling(changes: &[PieceChange], old: &[Placed], rook: Piece) -> bool {
    let is_king = |change: &PieceChange| matches!(change, PieceChange::Moves { from, .. } if old.contains(&(*from, rook.color.king())));
    changes.len() == 2 && changes.iter().any(is_king)
}

pub(super) fn carry_figures(
    carried: Res<Carried>,
    time: Res<Time<Real>>,
    mut figures: Query<&mut Figure>,
) {
    if !carried.is_changed() {
        return;
    }
    for mut figure in &mut figures {
        match (carried.0, figure.spot) {
            (Some((square, at)), Some(Spot::On(own))) if square == own => {
                figure.pose = Transform::from_xyz(at.x, HELD_HEIGHT, at.y);
                (figure.tween, figure.is_held) = (None, true);
            }
            (_, Some(spot)) if figure.is_held => {
                let timing = figure.timing_to(spot);
                let tween = Tween::new(figure.pose, spot, spot, timing, time.elapsed());
                (figure.tween, figure.is_held) = (Some(tween), false);
            }
            _ => {}
        }
    }
}

pub(super) fn advance_tweens(
    mut commands: Commands,
    (time, settings, animations): (Res<Time<Real>>, Res<Settings>, Res<Animations>),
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
            (true, Some(spot)) => *figure = Figure::resting(piece, spot),
            (true, None) => commands.entity(entity).despawn(),
            (false, _) => {
                figure.pose = tween.pose(piece, &*animations.chosen);
                figure.tween = Some(tween);
                redraws.write(RequestRedraw);
            }
        }
    }
}
