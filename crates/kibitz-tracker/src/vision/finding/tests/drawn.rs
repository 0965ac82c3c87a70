//! The finders on pictures whose grids are known exactly.

use glam::{DMat3, DVec2, IVec2, Vec3};

use super::drawing::{Chequers, SIZE, arm, draw};
use super::{error, error_in_any_turn, grid};
use crate::vision::finding::fit::board_from_pixel;
use crate::vision::finding::{Finder, find_board_near, find_boards};
use crate::vision::grid::{Grid, Lens};
use kibitz_capture::Picture;

const FINDERS: [Finder; 3] = [Finder::Both, Finder::Saddles, Finder::Lines];
const OBLIQUE: &str = "70,310 400,325 360,70 130,60";
/// In squares, at the worst corner.
const CLOSE: f64 = 0.05;

/// Asserts that each finder sees this one board, and returns the default finder's grid.
#[track_caller]
fn assert_found(picture: &Picture, truth: &Grid) -> Grid {
    FINDERS.map(|finder| {
        let found = find_boards(picture, finder);
        assert_eq!(found.len(), 1, "{finder:?} on {:?}", truth.outline());
        let error = error_in_any_turn(&found[0], truth);
        assert!(
            error < CLOSE,
            "{finder:?} is {error} off {:?}",
            truth.outline()
        );
        found[0]
    })[0]
}

#[track_caller]
fn assert_refused(picture: &Picture) {
    assert_eq!(find_boards(picture, Finder::Both), []);
    assert_eq!(find_board_near(picture, &grid(OBLIQUE)), None);
}

#[test]
fn a_board_is_found_closely_and_unbent_from_any_side() {
    let turned = "240,345 420,180 235,20 70,175";
    let table_height = "20,290 460,285 350,180 125,182";
    let small = "300,200 420,205 425,85 305,80";
    let filling = "1,359 479,359 479,1 1,1";
    let corner_outside = "-25,330 420,372 400,40 70,30";
    for corners in [
        OBLIQUE,
        turned,
        table_height,
        small,
        filling,
        corner_outside,
    ] {
        let truth = grid(corners);
        let found = assert_found(&Chequers::board(truth).picture(), &truth);
        assert_eq!(found.lens.bend, 0.0, "{corners}");
    }
}

#[test]
fn squares_may_be_faint_differ_in_hue_alone_or_have_lines_between_them() {
    let board = Chequers::board(grid(OBLIQUE));
    for (dark, light, lines) in [
        (Vec3::splat(190.0), Vec3::splat(210.0), 0.0),
        (
            Vec3::new(120.0, 150.0, 90.0),
            Vec3::new(120.0, 120.0, 150.0),
            0.0,
        ),
        (board.dark, board.light, 0.06),
    ] {
        assert_found(
            &Chequers {
                dark,
                light,
                lines,
                ..board
            }
            .picture(),
            &board.grid,
        );
    }
}

#[test]
fn the_bend_of_a_wide_lens_is_measured() {
    let mut truth = grid("10,390 480,400 430,0 60,-10");
    let centre = SIZE / 2.0;
    truth.lens = Lens {
        centre,
        bend: -0.35 / centre.length_squared(),
    };
    let found = assert_found(&Chequers::board(truth).picture(), &truth);
    assert!((found.lens.bend / truth.lens.bend - 1.0).abs() < 0.1);
}

#[test]
fn the_board_in_use_comes_before_a_larger_empty_one() {
    let used = Chequers::board(grid("280,270 460,272 455,95 285,90"));
    let empty = Chequers {
        pieces: false,
        ..Chequers::board(grid("15,300 250,295 245,60 20,65"))
    };
    let found = find_boards(&draw(&[&used.layer(), &empty.layer()]), Finder::Both);
    assert_eq!(found.len(), 2);
    assert!(error_in_any_turn(&found[0], &used.grid) < CLOSE);
    assert!(error_in_any_turn(&found[1], &empty.grid) < CLOSE);
}

#[test]
fn chequers_of_another_size_are_refused() {
    for squares in [(8, 4), (7, 7), (8, 7), (9, 8), (10, 10), (40, 40)] {
        let other = Chequers {
            squares: squares.into(),
            pieces: false,
            ..Chequers::board(grid("60,330 300,335 290,110 75,105"))
        };
        assert_refused(&other.picture());
    }
}

#[test]
fn a_plain_grid_a_mosaic_and_noise_are_refused() {
    let board = Chequers::board(grid(OBLIQUE));
    assert_refused(
        &Chequers {
            dark: board.light,
            lines: 0.1,
            ..board
        }
        .picture(),
    );
    for tile in [1, 9, 14, 22] {
        assert_refused(&Picture::from_fn(480, 360, |x, y| {
            [fastrand::Rng::with_seed((x / tile * 1000 + y / tile) as u64).u8(..); 3]
        }));
    }
}

#[test]
fn tiny_and_thin_pictures_hold_no_board() {
    for (width, height) in [(1, 1), (2, 900), (900, 3), (40, 40), (41, 3000)] {
        assert_refused(&Picture::from_fn(width, height, |x, y| {
            [((x + y) % 2 * 255) as u8; 3]
        }));
    }
}

#[test]
fn a_bumped_board_is_found_again_under_an_arm_and_keeps_its_orientation() {
    let truth = grid(OBLIQUE);
    let arm = arm(|pixel| pixel.y > 170.0 && (pixel.x - 280.0).abs() < 35.0);
    let picture = draw(&[&arm, &Chequers::board(truth).layer()]);
    let shifts = [(0.0, 0.0), (0.5, 0.5), (1.0, 0.0), (-2.0, 1.3)];
    for (quarters, shift) in shifts.into_iter().enumerate() {
        let truth = truth.turned(quarters);
        let bump = DMat3::from_scale_angle_translation(DVec2::splat(1.04), 0.1, shift.into());
        let found = find_board_near(&picture, &truth.after(bump)).unwrap();
        assert!(error(&found, &truth) < CLOSE, "{shift:?}");
    }
}

#[test]
fn a_board_with_a_whole_outer_row_hidden_is_not_guessed() {
    let truth = grid(OBLIQUE);
    let place = board_from_pixel(&truth);
    let arm = arm(|pixel| place(pixel).x < 1.1);
    assert_refused(&draw(&[&arm, &Chequers::board(truth).layer()]));
}

#[test]
fn a_board_is_found_on_a_chequered_floor() {
    let board = Chequers::board(grid(OBLIQUE));
    let place = board_from_pixel(&board.grid);
    let frame = |pixel| ((place(pixel) - 4.0).abs().max_element() < 4.5).then_some(board.light);
    let floor = Chequers {
        squares: IVec2::splat(60),
        pieces: false,
        ..Chequers::board(grid("-200,400 -30,470 40,300 -130,230"))
    };
    let picture = draw(&[&board.layer(), &frame, &floor.layer()]);
    let found = find_boards(&picture, Finder::Both);
    assert_eq!(found.len(), 1);
    assert!(error_in_any_turn(&found[0], &board.grid) < CLOSE);
}
