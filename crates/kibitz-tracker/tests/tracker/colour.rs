//! Colour mode, and options that change under a running tracker.

use kibitz_capture::Frame;
use kibitz_sim::{Footage, Look};
use kibitz_tracker::tracking::{Status, Tracker, TrackerOptions};
use kibitz_tracker::vision::{ColourRange, Corners, ImagePoint, MaskMode};
use shakmaty::{Bitboard, Position};

use kibitz_testing::footage::{OPENING, script};

/// With a capture, en passant and castling on both wings.
const GAME: &str = "e2e4 d7d5 e4e5 f7f5 e5f6 b8c6 g1f3 c8e6 f1e2 d8d7 e1g1 e8c8 f6g7";

fn painted() -> Look {
    Look::default().painted().overhead()
}

fn photos(moves: &[&str], look: &Look) -> (Vec<Frame>, Corners) {
    let footage = Footage::new(&script(moves), look).photos();
    let corners = footage.corners().map(|[x, y]| ImagePoint {
        x: x.into(),
        y: y.into(),
    });
    (footage.collect(), Corners::new(corners).unwrap())
}

fn options(change: impl FnOnce(&mut TrackerOptions)) -> TrackerOptions {
    let mut options = TrackerOptions::default();
    change(&mut options);
    options
}

fn show(tracker: &mut Tracker, frames: &[Frame]) -> Vec<String> {
    frames.iter().for_each(|frame| drop(tracker.see(frame)));
    let games = tracker.games().iter();
    games
        .flat_map(|game| game.plies.iter().map(|ply| ply.uci.to_string()))
        .collect()
}

fn turned(corners: Corners, quarters: usize) -> Corners {
    let mut points = corners.points();
    points.rotate_left(quarters);
    Corners::new(points).unwrap()
}

#[test]
fn from_above_the_blobs_give_each_sides_squares_and_name_every_move() {
    let moves: Vec<&str> = GAME.split(' ').collect();
    let mut tracker = Tracker::new(options(|o| o.masks = MaskMode::Colour));
    let (frames, _) = photos(&moves, &painted());
    for (ply, frame) in frames.chunks(1).enumerate() {
        assert_eq!(show(&mut tracker, frame), moves[..ply]);
        let (seen, position) = (tracker.inspection().unwrap(), tracker.games()[0].position());
        let blobs = seen.after.blobs.unwrap();
        let board = position.board();
        assert_eq!(
            (blobs.white.squares, blobs.black.squares),
            (board.white(), board.black())
        );
        let named = seen.named.map(|m| m.to_uci(position.castles().mode()));
        assert_eq!(named, tracker.games()[0].plies.last().map(|ply| ply.uci));
    }
}

#[test]
fn given_ranges_and_the_least_area_decide_what_a_mask_holds() {
    let (frames, _) = photos(&[], &painted());
    let white_squares = |change: fn(&mut TrackerOptions)| {
        let mut options = options(|o| o.masks = MaskMode::Colour);
        change(&mut options);
        let mut tracker = Tracker::new(options);
        show(&mut tracker, &frames);
        let blobs = tracker.inspection().unwrap().after.blobs.unwrap();
        blobs.white.squares
    };
    const PURPLE: ColourRange = ColourRange {
        hue: (280, 300),
        saturation: (50, 100),
        value: (30, 100),
    };
    assert_eq!(white_squares(|_| {}), Bitboard(0xffff));
    assert!(white_squares(|o| o.colours.white = Some(PURPLE)).is_empty());
    assert!(white_squares(|o| o.colours.least_blob = 250).is_empty());
}

#[test]
fn no_change_of_options_loses_a_game_in_progress() {
    let (frames, corners) = photos(&OPENING, &painted());
    let changes: [&dyn Fn(&mut TrackerOptions); 4] = [
        &|o| o.masks = MaskMode::Colour,
        &|o| o.corners = Some(turned(corners, 1)),
        &|o| o.mirrored = true,
        &|o| o.start = "4k3/8/8/8/8/8/8/R3K3 w - - 0 1".parse().unwrap(),
    ];
    for change in changes {
        let mut tracker = Tracker::new(TrackerOptions::default());
        show(&mut tracker, &frames[..3]);
        assert_eq!(tracker.set_options(options(change)), []);
        assert_eq!(show(&mut tracker, &frames[3..]), OPENING);
    }
}

#[test]
fn before_the_first_move_a_turn_takes_effect_at_once() {
    let (frames, corners) = photos(&OPENING, &Look::default());
    let mut tracker = Tracker::new(options(|o| o.corners = Some(turned(corners, 1))));
    show(&mut tracker, &frames[..1]);
    assert_eq!(tracker.status(), Status::AwaitingPieces);
    tracker.set_options(options(|o| o.corners = Some(corners)));
    assert_eq!(tracker.status(), Status::WhiteToMove);
    assert_eq!(show(&mut tracker, &frames[1..]), OPENING);
}

#[test]
fn remembered_corners_give_way_to_a_board_that_was_moved_or_turned() {
    let (frames, corners) = photos(&OPENING, &Look::default());
    let elsewhere = photos(&[], &Look::default().low_view()).1;
    for remembered in [corners, turned(corners, 1), turned(corners, 2), elsewhere] {
        let mut tracker = Tracker::new(options(|o| o.remembered = Some(remembered)));
        assert_eq!(show(&mut tracker, &frames), OPENING, "{remembered}");
    }
}

#[test]
fn whites_darker_pieces_are_remembered_wherever_the_board_now_lies() {
    let (frames, corners) = photos(&[], &Look::default());
    let elsewhere = photos(&[], &Look::default().low_view()).1;
    for remembered in [turned(corners, 2), corners, elsewhere] {
        let mut tracker = Tracker::new(options(|options| {
            (options.remembered, options.white_is_darker) = (Some(remembered), true);
        }));
        show(&mut tracker, &frames);
        let a1 = tracker.grid().unwrap().corners().unwrap().points()[0];
        let h8 = corners.points()[2];
        assert!((a1.x - h8.x).hypot(a1.y - h8.y) < 10.0, "{remembered}");
    }
}
