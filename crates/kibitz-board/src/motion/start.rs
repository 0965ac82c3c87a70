//! Starts moving the figures whenever they differ from the shown placement.

use std::collections::HashMap;

use bevy::prelude::*;
use shakmaty::{Piece, Role};

use super::clock::{BoardClock, MoveTiming};
use super::difference::{PieceChange, difference};
use super::spot::{Placed, Spot, placement};
use super::tween::{Motion, Tween, TweenTiming};
use super::{Animations, Carried, Figure, Journey, MoveFacts};
use crate::shown::{MainBoard, Shown, update_shown};
use kibitz_ecs::settings::Settings;

/// How high a dragged piece is held, in squares.
const HELD_HEIGHT: f32 = 0.25;
/// How far a castling rook swings out to pass its king, in squares.
const CASTLING_SWERVE: f32 = 0.8;

/// Chooses the animations of one change of the placement.
struct TweenBuilder<'a> {
    animations: &'a Animations,
    facts: MoveFacts,
    stretch: f32,
    start: MoveTiming,
}

impl TweenBuilder<'_> {
    fn journey(&self, piece: Piece, from: Vec3, to: Spot) -> Journey {
        let (to, facts) = (to.place(), self.facts);
        Journey {
            piece,
            from,
            to,
            facts,
        }
    }

    fn tween(&self, figure: &Figure, from: Spot, to: Spot, timing: TweenTiming) -> Tween {
        let journey = self.journey(figure.piece, figure.pose.translation, to);
        let motion = Motion {
            journey,
            animation: self.animations.of(&journey),
            stretch: self.stretch,
        };
        Tween::new(figure.pose, from, to, timing, motion, self.start)
    }

    /// Lets the animation of the piece that makes the move say how long it takes.
    fn choose_duration(&mut self, changes: &[PieceChange], old: &[Placed], usual: f32) {
        let ways = changes.iter().filter_map(|change| match *change {
            PieceChange::Moves { from, to } | PieceChange::Turns { from, to, .. } => {
                Some((from, to))
            }
            _ => None,
        });
        let mut journeys = ways.filter_map(|(from, to)| {
            let (_, piece) = old.iter().find(|it| it.0 == from)?;
            Some(self.journey(*piece, from.place(), to))
        });
        let is_mover = |it: &Journey| {
            self.facts
                .piece
                .is_none_or(|mover| mover.color == it.piece.color)
        };
        if let Some(journey) = journeys.find(is_mover) {
            let stretch = self.animations.seconds(&journey, usual) / usual;
            self.stretch = if stretch.is_finite() { stretch } else { 1.0 };
        }
    }

    /// Starts the reaction of a piece that stays, or stands it up again after an earlier one.
    fn react(&self, figure: &mut Mut<Figure>, spot: Spot) {
        let reaction = self.tween(figure, spot, spot, TweenTiming::REACTION);
        let Motion {
            journey, animation, ..
        } = &reaction.motion;
        if figure.has_reacted || figure.is_posed {
            figure.tween = Some(self.tween(figure, spot, spot, TweenTiming::DROP));
            (figure.has_reacted, figure.is_posed) = (false, false);
        } else if !figure.is_moving()
            && !figure.is_held
            && animation.reaction(journey, 0.0).is_some()
        {
            (figure.tween, figure.has_reacted) = (Some(reaction), true);
        }
    }
}

/// Shows the main board's position with no animation.
pub(crate) fn place_at_once(world: &mut World) {
    fn replace_figures(
        shown: Single<&Shown, With<MainBoard>>,
        figures: Query<(Entity, &Figure)>,
        mut commands: Commands,
    ) {
        for (entity, _) in figures.iter().filter(|(_, figure)| figure.board.is_none()) {
            commands.entity(entity).despawn();
        }
        let placed = placement(&shown).into_iter();
        commands.spawn_batch(placed.map(|(spot, piece)| Figure::resting(None, piece, spot)));
    }
    let ran = world
        .run_system_cached(update_shown)
        .and(world.run_system_cached(replace_figures));
    ran.unwrap_or_else(|error| tracing::warn!("the board keeps its position: {error}"));
}

type Figures<'w, 's> = Query<'w, 's, (Entity, &'static mut Figure)>;

pub(super) fn start_tweens(
    mut commands: Commands,
    boards: Query<(Ref<Shown>, &BoardClock)>,
    (animations, settings): (Res<Animations>, Res<Settings>),
    mut figures: Figures,
    mut gone: RemovedComponents<Figure>,
) {
    // Figures also go when an app despawns the board that they stand on.
    let have_gone = gone.read().count() > 0;
    for (shown, clock) in boards.iter().filter(|it| have_gone || it.0.is_changed()) {
        let builder = TweenBuilder {
            animations: &animations,
            facts: shown.facts,
            stretch: 1.0,
            start: clock.move_timing(),
        };
        follow_placement(&shown, builder, &settings, &mut figures, &mut commands);
    }
}

fn follow_placement(
    shown: &Shown,
    mut builder: TweenBuilder,
    settings: &Settings,
    figures: &mut Figures,
    commands: &mut Commands,
) {
    let (mut old, mut standing) = (Vec::new(), HashMap::new());
    for (entity, figure) in figures.iter().filter(|it| it.1.board == shown.board) {
        old.extend(figure.spot.map(|spot| (spot, figure.piece)));
        standing.extend(figure.spot.map(|spot| (spot, entity)));
    }
    let new = placement(shown);
    let changes = difference(&old, &new);
    if builder.start.is_scripted && !changes.is_empty() {
        // A tween that is cut short hands over its pose at the cue's time, and not at the last frame's.
        let seconds = settings.move_seconds * f32::from(!settings.reduced_motion);
        for (_, mut figure) in figures.iter_mut().filter(|it| it.1.board == shown.board) {
            if let Some(mut tween) = figure.tween.clone() {
                tween.advance(builder.start.began, seconds, false);
                figure.pose = tween.pose();
            }
        }
    }
    builder.choose_duration(&changes, &old, settings.move_seconds);
    let stayers = old
        .iter()
        .filter(|it| !changes.is_empty() && it.0.square().is_some() && new.contains(it));
    for (spot, _) in stayers {
        if let Some((_, mut figure)) = standing.get(spot).and_then(|e| figures.get_mut(*e).ok()) {
            builder.react(&mut figure, *spot);
        }
    }
    let mut arrive = |piece, from: Spot, to, timing| {
        let mut figure = Figure::resting(shown.board, piece, to);
        // The first position appears without animation.
        if !old.is_empty() {
            figure.pose = Transform::from_translation(from.place()).with_scale(Vec3::ZERO);
            figure.tween = Some(builder.tween(&figure, from, to, timing));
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
        let mut tween = builder.tween(&figure, from, to, timing);
        figure.spot = figure.spot.map(|_| to);
        tween.size *= f32::from(figure.spot.is_some());
        if figure.piece.role == Role::Rook && is_castling(&changes, &old, figure.piece) {
            tween.swerve = Vec3::Z * CASTLING_SWERVE.copysign(to.place().z);
        }
        (figure.tween, figure.is_held) = (Some(tween), false);
        (figure.has_reacted, figure.is_posed) = (false, false);
    }
}

/// Whether nothing moves but this rook and its king.
fn is_castling(changes: &[PieceChange], old: &[Placed], rook: Piece) -> bool {
    let is_king = |change: &PieceChange| matches!(change, PieceChange::Moves { from, .. } if old.contains(&(*from, rook.color.king())));
    changes.len() == 2 && changes.iter().any(is_king)
}

pub(super) fn carry_figures(
    carried: Res<Carried>,
    (clock, animations): (Single<&BoardClock, With<MainBoard>>, Res<Animations>),
    mut figures: Query<&mut Figure>,
) {
    if !carried.is_changed() {
        return;
    }
    for mut figure in figures.iter_mut().filter(|it| it.board.is_none()) {
        match (carried.0, figure.spot) {
            (Some((square, at)), Some(Spot::On(own))) if square == own => {
                figure.pose = Transform::from_xyz(at.x, HELD_HEIGHT, at.y);
                (figure.tween, figure.is_held) = (None, true);
            }
            (_, Some(spot)) if figure.is_held => {
                let timing = figure.timing_to(spot);
                let builder = TweenBuilder {
                    animations: &animations,
                    facts: default(),
                    stretch: 1.0,
                    start: clock.move_timing(),
                };
                let tween = builder.tween(&figure, spot, spot, timing);
                (figure.tween, figure.is_held) = (Some(tween), false);
            }
            _ => {}
        }
    }
}
