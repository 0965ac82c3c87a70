//! A board that differs from its game is said to, unless the difference is understood.

use kibitz_capture::{Frame, FrameKind};
use kibitz_game::{GameResult, Start};
use kibitz_sim::{Footage, Look, Script};
use kibitz_testing::pgn::moves;
use kibitz_tracker::tracking::Correction;
use shakmaty::Square;

use crate::script;
use crate::watching::Watched;

const ITALIAN: &str = "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5";
const MATE: &str = "f2f3 e7e5 g2g4 d8h4";
const OTHER: &str =
    "d2d4 d7d5 c2c4 e7e6 b1c3 g8f6 c1g5 f8e7 e2e3 e8g8 g1f3 h7h6 g5h4 b7b6 c4d5 f6d5";
const EXCHANGES: &str =
    "d2d4 e5d4 f3d4 c6d4 d1d4 c5d4 c4f7 e8f7 c2c3 d4f2 e1f2 d8h4 g2g3 h4e4 b1a3 e4h1";

pub fn photos(script: &Script) -> Vec<Frame> {
    Footage::new(script, &Look::default()).photos().collect()
}

/// A tracker after these photos, as they are and as a video that shows each for two seconds.
pub fn both_ways(photos: &[Frame]) -> [Watched; 2] {
    [(FrameKind::Photo, 1), (FrameKind::Video, 4)].map(|(kind, repeats)| {
        let frames = photos
            .iter()
            .flat_map(|photo| std::iter::repeat_n(photo, repeats));
        let frames = (0..).zip(frames).map(|(number, frame)| Frame {
            at: f64::from(number) / 2.0,
            kind,
            ..frame.clone()
        });
        Watched::new(&script(&[]), &Look::default())
            .shown(frames)
            .finished()
    })
}

#[test]
fn a_second_game_whose_start_was_not_seen_is_joined_and_is_no_part_of_the_first() {
    let second = &photos(&script(&[OTHER]))[8..];
    for first in [
        script(&[ITALIAN]),
        script(&[MATE]),
        script(&[ITALIAN]).clear_up(),
    ] {
        for later in [&[][..], &photos(&script(&["e2e4"]))] {
            for watched in both_ways(&[&photos(&first), second, later].concat()) {
                assert_eq!(watched.game().plies.len(), first.truth()[0].plies.len());
                let joined = &watched.tracker.games()[1];
                assert!(OTHER.ends_with(&moves(joined)), "{}", joined.to_pgn());
                assert_eq!((joined.plies.len(), joined.part()), (8, None));
                assert_eq!(
                    watched.game().lost.is_some(),
                    watched.game().ending.is_none()
                );
            }
        }
    }
}

#[test]
fn a_jump_to_a_later_position_with_fewer_pieces_is_no_clearing_up() {
    let all = photos(&script(&[ITALIAN, EXCHANGES]));
    for watched in both_ways(&[&all[..=6], &all[22..]].concat()) {
        assert_eq!(
            (&*watched.moves(), watched.game().lost.is_some()),
            (ITALIAN, true)
        );
    }
}

#[test]
fn what_is_understood_is_no_loss() {
    let played = || script(&[ITALIAN]);
    let scripts = [
        played().clear_up(),
        played().kings_to_centre(GameResult::Draw).clear_up(),
        played().wind_back(3, "d7d6 d2d4"),
        script(&[MATE])
            .clear_up()
            .new_game(&Start::default())
            .play("d2d4"),
        played()
            .new_game_with_colours_swapped(&Start::default())
            .play("d2d4"),
    ];
    for script in scripts {
        for watched in both_ways(&photos(&script)) {
            assert_eq!(
                watched.verdict(&script),
                kibitz_sim::Verdict::Whole,
                "{}",
                watched.game().to_pgn()
            );
        }
    }
}

#[test]
fn the_record_says_lost_while_it_is_and_no_longer() {
    let astray = script(&["e2e4 e7e5"]).illegal(Square::G1, Square::G4);
    let frames: Vec<Frame> = Footage::new(&astray.clone().put_right(), &Look::default()).collect();
    let (before, after) =
        frames.split_at(frames.partition_point(|frame| frame.at < astray.seconds()));
    let watched = Watched::new(&astray, &Look::default()).shown(before.iter().cloned());
    assert!(
        watched
            .game()
            .lost
            .as_ref()
            .unwrap()
            .starts_with("illegal move 2. Ng1-g4")
    );
    assert_eq!(
        watched.tracker.standing().unwrap().named,
        astray.placement()
    );
    assert_eq!(watched.shown(after.iter().cloned()).game().lost, None);
}

#[test]
fn notation_resumes_from_a_fen_after_an_illegal_move_that_stands() {
    let sequel = "rnbqkbnr/pppp1ppp/8/4p3/4P1N1/8/PPPP1PPP/RNBQKB1R b KQkq - 0 2";
    let second = Script::new(&sequel.parse().unwrap()).play("d7d6 g4e5 d6e5 d2d3");
    for watched in both_ways(&[photos(&script(&["e2e4 e7e5"])), photos(&second)].concat()) {
        let [first, resumed] = watched.tracker.games() else {
            panic!("{:?}", watched.tracker.games());
        };
        assert_eq!(
            (&*watched.moves(), first.lost.is_some()),
            ("e2e4 e7e5", true)
        );
        assert_eq!(
            (resumed.start.to_string(), &resumed.lost),
            (sequel.to_owned(), &None)
        );
        assert!(
            resumed
                .plies
                .iter()
                .map(|ply| ply.uci)
                .eq(second.truth()[0].moves())
        );
    }
}

#[test]
fn the_moves_behind_a_mistaken_result_come_back_when_it_is_cleared() {
    let all = photos(&script(&[ITALIAN]));
    let watched = Watched::new(&script(&[]), &Look::default()).shown(all[..3].iter().cloned());
    let watched = watched
        .corrected(Correction::SetResult(Some(GameResult::BlackWins)))
        .shown(all[3..6].iter().cloned());
    assert_eq!(watched.moves(), "e2e4 e7e5");
    let watched = watched
        .corrected(Correction::SetResult(None))
        .shown(all[6..].iter().cloned());
    assert_eq!(
        (&*watched.moves(), watched.game().variations.len()),
        (ITALIAN, 0)
    );
}

#[test]
fn the_usual_start_begins_a_game_while_an_entered_position_is_awaited() {
    let entered = Script::new(&"4k3/8/8/8/8/8/8/R3K3 w Q - 0 1".parse().unwrap());
    let watched = Watched::new(&entered, &Look::default()).shown(photos(&script(&[ITALIAN])));
    assert_eq!(
        (&*watched.moves(), watched.game().start.is_usual()),
        (ITALIAN, true)
    );
}
