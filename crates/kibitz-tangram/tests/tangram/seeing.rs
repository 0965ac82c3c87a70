//! From pictures of simulated tables to pieces, figures and progress.

use fastrand::Rng;
use glam::{Affine2, Vec2, vec2};
use kibitz_capture::Picture;
use kibitz_tangram::sim::{Condition, Hand, Layout, TableTrial};
use kibitz_tangram::vision::{Field, Figure, Method, Odds, Piece, Progress, Side, Watcher, see};

use crate::support::{SIDES, apart, both_sides, layout, number, scatter, studio, video_frame};

fn pieces_of(layout: Layout) -> Vec<Piece> {
    let picture = studio().photograph(&[layout], &[]);
    see(&picture, &Field::of(&[Side::Whole])).remove(0).pieces
}

#[test]
fn each_figure_is_named_and_complete_however_it_is_turned_sized_and_mirrored() {
    let figures = Figure::built_in();
    for (at, figure) in figures.iter().enumerate() {
        for (mirror, size) in [(1.0, 1.3), (-1.0, 0.8)] {
            let (scale, turn) = (vec2(mirror, 1.0) * size, at as f32 * size);
            let motion = Affine2::from_scale_angle_translation(scale, turn, vec2(mirror, 0.3));
            let mut pieces = pieces_of(layout(at).moved(motion));
            pieces.reverse();
            for method in [Method::Distances, Method::Moments, Method::Combined] {
                let named = Odds::of(&pieces, &figures, method).likeliest();
                assert_eq!(named, Some(at), "{} by {method:?}", figure.name);
            }
            let is_complete = |other: &&Figure| Progress::of(&pieces, other).is_complete();
            let complete: Vec<_> = figures
                .iter()
                .filter(is_complete)
                .map(|f| &f.name)
                .collect();
            assert_eq!(complete, [&figure.name]);
        }
    }
}

#[test]
fn random_tables_are_read_in_every_condition() {
    use Condition::*;
    let figures = Figure::built_in();
    let layouts: Vec<Layout> = (0..figures.len()).map(layout).collect();
    let groups: [(&[Condition], usize); 3] = [
        (&[Clean, AnotherWay, Scatter], 0),
        (&[Missing, Misplaced, Hand, BadLight], 3),
        (&[Heap, HalfBuilt], 2),
    ];
    let mut seeds = 50_000..;
    for (conditions, most_wrong) in groups {
        let mut wrong = Vec::new();
        for (&condition, seed) in conditions.iter().flat_map(|c| [c; 6]).zip(&mut seeds) {
            let trial = TableTrial::new(seed, condition, &layouts);
            for (side, sight) in see(&trial.picture, &both_sides()).iter().enumerate() {
                if Odds::of(&sight.pieces, &figures, Method::Combined).likeliest()
                    != trial.figures[side]
                {
                    wrong.push((condition, seed));
                }
                let is_found = |middle: &&Vec2| {
                    sight
                        .pieces
                        .iter()
                        .any(|p| sight.outline(p).centre().distance(**middle) < 3.0)
                };
                let found = trial.middles[side].iter().filter(is_found).count();
                assert!(
                    condition != Clean || found == 7,
                    "{found} pieces with seed {seed}"
                );
            }
        }
        assert!(wrong.len() <= most_wrong, "{wrong:?}");
    }
}

#[test]
fn an_outline_filled_another_way_is_complete() {
    let (figures, mut rng) = (Figure::built_in(), Rng::with_seed(1));
    let mut tried = 0;
    for (at, figure) in figures.iter().enumerate() {
        if let Some(other) = layout(at).another_way(&mut rng) {
            let progress = Progress::of(&pieces_of(other), figure);
            assert!(progress.is_complete(), "{}", figure.name);
            tried += 1;
        }
    }
    assert!(tried >= 6, "only {tried} figures can be laid another way");
}

#[test]
fn two_pieces_are_no_figure_and_a_gap_is_no_piece() {
    let (figures, mut rng) = (Figure::built_in(), Rng::with_seed(2));
    let two = pieces_of(layout(0).keeping(2, &mut rng));
    assert_eq!(two.len(), 2);
    assert_eq!(
        Odds::of(&two, &figures, Method::Combined).of_figure(None),
        1.0
    );
    // Two of the bowl's pieces are enclosed by the rest.
    for _ in 0..16 {
        assert_eq!(
            pieces_of(layout(number("bowl")).keeping(6, &mut rng)).len(),
            6
        );
    }
}

#[test]
fn the_hint_takes_the_misplaced_piece_to_where_it_finishes_the_figure() {
    let (figures, mut rng) = (Figure::built_in(), Rng::with_seed(3));
    for (at, figure) in figures.iter().enumerate() {
        let mut pieces = pieces_of(layout(at).with_one_misplaced(&mut rng));
        let progress = Progress::of(&pieces, figure);
        assert_eq!(progress.placed(), 6, "{}", figure.name);
        let (piece, place) = progress.hint.unwrap();
        pieces[piece] = place;
        assert!(
            Progress::of(&pieces, figure).is_complete(),
            "{}",
            figure.name
        );
    }
}

#[test]
fn a_hand_that_sweeps_over_a_figure_changes_nothing_and_a_cleared_table_does() {
    let (mut studio, cat) = (studio(), number("cat"));
    let mut watcher = Watcher::new(both_sides(), Figure::built_in().into());
    let table = apart([layout(cat), scatter()]);
    let mut fewest_in_sight = 7;
    for step in 0..40 {
        let hand = |lag: f32, tone: f32| Hand {
            tip: SIDES[0] + vec2(step as f32 * 0.25 - 5.0 - lag, -4.0),
            back: Vec2::Y,
            tone,
        };
        let frame = video_frame(
            studio.photograph(&table, &[hand(0.0, 0.1), hand(1.0, 0.9)]),
            step as f64 / 10.0,
        );
        fewest_in_sight = see(&frame.picture, &both_sides())[0]
            .pieces
            .len()
            .min(fewest_in_sight);
        let left = watcher.look(&frame).remove(0);
        let state = (left.figure, left.sight.pieces.len(), left.changes);
        assert_eq!(state, (Some(cat), 7, 1), "in frame {step}");
        assert!(left.odds.of_figure(Some(cat)) > 0.95);
    }
    assert!(fewest_in_sight <= 4, "the hands hid too little");
    let empty = studio.photograph(&[], &[]);
    let look = |step| {
        watcher
            .look(&video_frame(empty.clone(), step as f64 / 10.0))
            .remove(0)
    };
    let last = (40..58).map(look).last().unwrap();
    assert_eq!((last.figure, last.sight.pieces.len()), (None, 0));
}

#[test]
fn odd_pictures_show_no_figure() {
    let (figures, mut rng) = (Figure::built_in(), Rng::with_seed(4));
    for (width, height) in [(1, 1), (2, 900), (3, 3), (64, 5), (400, 300)] {
        let pixels = || (0..width * height * 3).map(|at| (at / 3 % width, at / 3 / width));
        let patterns: [Vec<u8>; 4] = [
            pixels().map(|_| 0).collect(),
            pixels().map(|_| rng.u8(..)).collect(),
            pixels()
                .map(|(x, y)| ((x / 20 + y / 20) % 2 * 255) as u8)
                .collect(),
            pixels()
                .map(|(x, y)| u8::from(x % 30 > y % 30) * 200)
                .collect(),
        ];
        for bgr in patterns {
            for sight in see(
                &Picture::from_bgr(width, height, bgr).unwrap(),
                &both_sides(),
            ) {
                assert_eq!(
                    Odds::of(&sight.pieces, &figures, Method::Combined).likeliest(),
                    None
                );
            }
        }
    }
}
