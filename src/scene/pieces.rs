//! The pieces as entities, and the one mechanism that glides them to the placement shown.

use std::collections::HashMap;
use std::f32::consts::PI;
use std::time::Duration;

use bevy::prelude::*;
use shakmaty::{Board, Piece, Role, Square};

use super::centre;
use super::difference::{Change, difference};
use super::set::ChessSet;
use super::shown::Shown;
use super::stage::BoardAnchor;
use crate::settings::Settings;

/// How high a knight jumps, in squares: enough to clear a pawn.
const JUMP: f32 = 0.9;
/// How high the other pieces are lifted, in squares.
const LIFT: f32 = 0.12;
/// The most of a glide that one frame covers, so that a slow computer still shows the way taken.
const LONGEST_STEP: f32 = 0.5;

/// A piece on the board. Its entity stays on the board's surface; its first child is the body.
#[derive(Component)]
#[require(Transform, Visibility)]
pub(super) struct Figure {
    piece: Piece,
    /// Where it stands or is going, or `None` while it leaves.
    square: Option<Square>,
    pose: Pose,
}

#[derive(Clone, Copy)]
struct Pose {
    at: Vec3,
    size: f32,
}

impl Pose {
    fn on(square: Square, size: f32) -> Self {
        let at = centre(square);
        Self { at, size }
    }
}

/// A figure's way from one pose to another. A new glide replaces a running one.
#[derive(Component)]
pub(super) struct Glide {
    from: Pose,
    to: Pose,
    began: Duration,
    /// From 0 to 1.
    progress: f32,
}

impl Glide {
    fn new(from: Pose, to: Pose, began: Duration) -> Self {
        Self {
            from,
            to,
            began,
            progress: 0.0,
        }
    }
}

/// Sends the figures on their way whenever they differ from the placement shown.
pub(super) fn start_glides(
    mut commands: Commands,
    shown: Res<Shown>,
    time: Res<Time<Real>>,
    anchor: Single<Entity, With<BoardAnchor>>,
    mut figures: Query<(Entity, &mut Figure)>,
) {
    let mut placement = Board::empty();
    let mut standing = HashMap::new();
    for (entity, figure) in &figures {
        if let Some(square) = figure.square {
            placement.set_piece_at(square, figure.piece);
            standing.insert(square, entity);
        }
    }
    let began = time.elapsed();
    for change in difference(&placement, &shown.board) {
        let (from, square, to) = match change {
            Change::Moves { from, to } => (from, Some(to), Pose::on(to, 1.0)),
            Change::Leaves { from, to } => (from, None, Pose::on(to, 0.0)),
            Change::Arrives { piece, from, to } => {
                // The first position is simply there.
                let size = if standing.is_empty() { 1.0 } else { 0.0 };
                let (square, from, to) = (Some(to), Pose::on(from, size), Pose::on(to, 1.0));
                let figure = Figure {
                    piece,
                    square,
                    pose: from,
                };
                commands.spawn((figure, Glide::new(from, to, began), ChildOf(*anchor)));
                continue;
            }
        };
        if let Some((entity, mut figure)) =
            standing.get(&from).and_then(|&e| figures.get_mut(e).ok())
        {
            figure.square = square;
            let from = figure.pose;
            commands.entity(entity).insert(Glide::new(from, to, began));
        }
    }
}

pub(super) fn advance_glides(
    mut commands: Commands,
    time: Res<Time<Real>>,
    settings: Res<Settings>,
    mut gliding: Query<(Entity, &mut Figure, &mut Glide)>,
) {
    for (entity, mut figure, mut glide) in &mut gliding {
        let seconds = time.elapsed().saturating_sub(glide.began).as_secs_f32();
        glide.progress = if settings.move_seconds > 0.0 {
            (seconds / settings.move_seconds).min(glide.progress + LONGEST_STEP)
        } else {
            1.0
        };
        let Glide {
            from, to, progress, ..
        } = *glide;
        if progress >= 1.0 {
            figure.pose = to;
            match figure.square {
                Some(_) => drop(commands.entity(entity).remove::<Glide>()),
                None => commands.entity(entity).despawn(),
            }
            continue;
        }

        let travelled = SmoothStepCurve.sample_clamped(progress);
        let height = if figure.piece.role == Role::Knight {
            JUMP
        } else {
            LIFT
        };
        let arc = height * from.at.distance(to.at).min(1.0) * (travelled * PI).sin();
        // Sizes change late, so that a captured piece stays until its captor is near.
        let grown = SmoothStepCurve.sample_clamped(progress * 2.0 - 1.0);
        figure.pose = Pose {
            at: from.at.lerp(to.at, travelled) + Vec3::Y * arc,
            size: from.size.lerp(to.size, grown),
        };
    }
}

pub(super) fn dress_figures(
    mut commands: Commands,
    set: Res<ChessSet>,
    new: Query<(Entity, &Figure), Added<Figure>>,
) {
    for (entity, figure) in &new {
        commands
            .entity(entity)
            .with_child(set.piece(figure.piece))
            .with_child(set.shade(figure.piece.role));
    }
}

pub(super) fn pose_figures(
    mut figures: Query<(&Figure, &mut Transform, Option<&Children>), Changed<Figure>>,
    mut bodies: Query<&mut Transform, Without<Figure>>,
) {
    for (Figure { pose, .. }, mut transform, parts) in &mut figures {
        // A size of nothing has no inverse, which lighting needs.
        let size = pose.size.max(0.001);
        *transform = Transform::from_translation(pose.at.with_y(0.0)).with_scale(Vec3::splat(size));
        if let Some(mut body) = parts.and_then(|parts| bodies.get_mut(*parts.first()?).ok()) {
            body.translation.y = pose.at.y / size;
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::time::{TimePlugin, TimeUpdateStrategy};
    use shakmaty::{Chess, Position};

    use super::*;

    /// A scene with no window, in which a glide takes five updates.
    fn scene() -> App {
        let settings = Settings::default();
        let step = Duration::from_secs_f32(settings.move_seconds / 4.5);
        let mut app = App::new();
        app.add_plugins(TimePlugin)
            .insert_resource(TimeUpdateStrategy::ManualDuration(step))
            .insert_resource(settings)
            .init_resource::<Shown>()
            .add_systems(Update, (start_glides, advance_glides, pose_figures).chain());
        app.world_mut().spawn(BoardAnchor::default());
        app
    }

    fn show(app: &mut App, board: &Board, updates: usize) {
        app.world_mut().resource_mut::<Shown>().board = board.clone();
        (0..updates).for_each(|_| app.update());
    }

    fn places(app: &mut App) -> Vec<(Piece, Transform)> {
        let mut figures = app.world_mut().query::<(&Figure, &Transform)>();
        figures
            .iter(app.world())
            .map(|(figure, place)| (figure.piece, *place))
            .collect()
    }

    #[test]
    fn a_moved_piece_passes_between_its_squares() {
        let mut app = scene();
        show(&mut app, &"8/8/8/8/8/8/8/R7".parse().unwrap(), 7);
        show(&mut app, &"R7/8/8/8/8/8/8/8".parse().unwrap(), 3);
        let [(_, place)] = places(&mut app)[..] else {
            panic!("there is one rook");
        };
        let midway = centre(Square::A1).midpoint(centre(Square::A8));
        assert!(place.translation.distance(midway) < 1.0, "{place:?}");
    }

    #[test]
    fn moves_takebacks_and_jumps_at_any_moment_settle_on_the_true_position() {
        for seed in 0..20 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut line = vec![Chess::default()];
            while let Some(next) = random
                .choice(line[line.len() - 1].legal_moves())
                .filter(|_| line.len() < 300)
            {
                line.push(line[line.len() - 1].clone().play(next).unwrap());
            }
            let mut app = scene();
            let mut ply = 0_usize;
            for _ in 0..60 {
                let steps = [
                    ply + 1,
                    ply + 1,
                    ply + 3,
                    ply.saturating_sub(1),
                    random.usize(..300),
                ];
                ply = steps[random.usize(..steps.len())].min(line.len() - 1);
                show(&mut app, line[ply].board(), random.usize(..4));
            }
            let truth = line[ply].board();
            show(&mut app, truth, 7);

            let places = places(&mut app);
            assert_eq!(places.len(), truth.occupied().count(), "seed {seed}");
            for (square, piece) in truth {
                let place = Transform::from_translation(centre(square));
                assert!(places.contains(&(piece, place)), "seed {seed}: {square}");
            }
            let mut glides = app.world_mut().query::<&Glide>();
            assert_eq!(glides.iter(app.world()).count(), 0, "seed {seed}");
        }
    }
}
