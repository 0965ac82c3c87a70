//! A person's word outranks the pictures, and the later moves are read again.

use kibitz_capture::Frame;
use kibitz_game::{GameResult, Start};
use kibitz_sim::{Footage, Look};
use kibitz_tracker::tracking::{CommandError, Correction};
use shakmaty::Square;

use crate::script;
use crate::watching::{Watched, ucis};

fn replace(ply: usize, moves: &str) -> Correction {
    Correction::Replace {
        ply,
        moves: ucis(moves),
    }
}

#[test]
fn choosing_a_reading_clears_the_doubt_and_keeps_the_later_moves() {
    let script = script(&["e2e4 e7e5"])
        .play_unseen("g1f3 b8c6 b1c3")
        .play("g8f6 f1b5");
    assert_eq!(Watched::photos(&script).doubts().first(), Some(&3));
    for order in ["g1f3 b8c6 b1c3", "b1c3 b8c6 g1f3"] {
        let watched = Watched::photos(&script)
            .finished()
            .corrected(replace(3, order));
        assert_eq!(watched.moves(), format!("e2e4 e7e5 {order} g8f6 f1b5"));
        assert!(watched.doubts().is_empty());
    }
}

#[test]
fn missed_moves_are_inserted_and_the_rest_is_read_from_the_evidence() {
    // Both knights go out and back with no picture, which nothing could show.
    let script = script(&["e2e4 e7e5 d2d4 e5d4"]);
    let missed = Correction::Insert {
        ply: 3,
        moves: ucis("g1f3 g8f6 f3g1 f6g8"),
    };
    let watched = Watched::photos(&script).finished().corrected(missed);
    assert_eq!(watched.moves(), "e2e4 e7e5 g1f3 g8f6 f3g1 f6g8 d2d4 e5d4");
}

#[test]
fn a_lost_game_is_read_on_once_the_missing_moves_are_played() {
    let unseen = "g1f3 b8c6 f1c4 f8c5 c2c3 g8f6 d2d4 e5d4 c3d4 c5b4";
    let script = script(&["e2e4 e7e5", unseen, "c1d2 b4d2 b1d2"]);
    let look = Look::default();
    let photos = Footage::new(&script, &look)
        .photos()
        .filter(|photo| !(3.0..12.0).contains(&photo.at));
    let watched = Watched::new(&script, &look).shown(photos).finished();
    assert!(watched.game().lost.is_some() || watched.doubts().contains(&3));

    let ply = 3.min(watched.game().plies.len() + 1);
    let mut watched = watched.corrected(replace(ply, unseen));
    let beginning = watched.game().clone();
    watched.tracker.prepend(2, &beginning).unwrap();
    watched.tracker.forget(1);
    assert_eq!(
        watched.moves(),
        format!("e2e4 e7e5 {unseen} c1d2 b4d2 b1d2")
    );
    assert_eq!(watched.game().lost, None);
}

#[test]
fn a_move_that_is_taken_back_or_played_by_hand_stays_so() {
    let watched = Watched::photos(&script(&["e2e4 e7e5"])).corrected(Correction::TakeBack);
    assert_eq!(watched.moves(), "e2e4");
    let watched = watched
        .corrected(Correction::Play(ucis("c7c5")[0]))
        .finished();
    assert_eq!(
        (watched.moves(), watched.undone()),
        ("e2e4 c7c5".to_owned(), vec!["e7e5".to_owned()])
    );
}

#[test]
fn a_promotion_is_changed_and_the_later_moves_stay() {
    let script = script(&["h2h4 g7g5 h4g5 h7h6 g5h6 g8f6 h6h7 h8g8 h7g8q f6g8 e2e4"]);
    let watched = Watched::photos(&script).corrected(replace(9, "h7g8r"));
    assert!(
        watched.moves().ends_with("h7g8r f6g8 e2e4"),
        "{}",
        watched.moves()
    );
    assert!(watched.doubts().is_empty());
}

#[test]
fn a_position_that_is_set_goes_on_the_game_or_begins_a_record() {
    let near: Start = "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"
        .parse()
        .unwrap();
    let watched = Watched::photos(&script(&["e2e4"])).corrected(Correction::SetPosition(near));
    assert_eq!(watched.moves(), "e2e4 c7c5");

    let script = script(&["e2e4 e7e5 d2d4 d7d6"]).illegal(Square::G1, Square::G4);
    let unreachable: Start = "rnbqkbnr/ppp2ppp/3p4/4p3/3PP1N1/8/PPP2PPP/RNBQKB1R b KQkq - 0 3"
        .parse()
        .unwrap();
    let watched = Watched::photos(&script).corrected(Correction::SetPosition(unreachable.clone()));
    assert!(watched.game().lost.is_some());
    assert_eq!(watched.tracker.games()[1].start, unreachable);
}

#[test]
fn a_result_is_set_and_withdrawn() {
    let watched = Watched::photos(&script(&["e2e4"]))
        .corrected(Correction::SetResult(Some(GameResult::Draw)));
    assert_eq!(watched.game().ending.unwrap().result, GameResult::Draw);
    assert_eq!(
        watched.corrected(Correction::SetResult(None)).game().ending,
        None
    );
}

#[test]
fn a_variation_becomes_the_game_when_a_person_says_so() {
    let script = script(&["e2e4 e7e5 g1f3 b8c6 f1c4"]).wind_back(3, "f2f4");
    let watched = Watched::photos(&script).corrected(Correction::PromoteVariation(0));
    assert_eq!(watched.moves(), "e2e4 e7e5 f2f4");
    assert_eq!(watched.game().variations[0].moves(), ucis("g1f3 b8c6 f1c4"));
}

#[test]
fn a_refused_correction_changes_nothing() {
    let mut watched = Watched::photos(&script(&["e2e4 e7e5"]));
    let before = watched.game().clone();
    let mut refusal = |game, correction| watched.tracker.correct(game, &correction).unwrap_err();
    assert!(matches!(
        refusal(1, replace(2, "e7e4")),
        CommandError::Illegal(_)
    ));
    assert_eq!(refusal(1, replace(0, "e2e3")), CommandError::NoSuchPly);
    assert_eq!(refusal(1, replace(9, "e2e3")), CommandError::NoSuchPly);
    assert_eq!(
        refusal(1, Correction::PromoteVariation(0)),
        CommandError::NoSuchVariation
    );
    assert_eq!(
        refusal(2, Correction::TakeBack),
        CommandError::NoSuchGame(2)
    );
    assert_eq!(*watched.game(), before);
}

#[test]
fn a_move_that_is_struck_out_is_not_read_again_from_the_same_pictures() {
    let script = script(&["e2e4 e7e5 g1f3"]);
    let photos: Vec<_> = Footage::new(&script, &Look::default()).photos().collect();
    let again = (4..7).map(|at| Frame {
        at: f64::from(at),
        ..photos[3].clone()
    });
    let watched = Watched::photos(&script).shown(again).finished();
    assert_eq!(watched.corrected(replace(3, "")).moves(), "e2e4 e7e5");
}
