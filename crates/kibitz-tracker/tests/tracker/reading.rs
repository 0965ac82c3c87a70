//! The tracker writes down what was played, and says so when it cannot.

use kibitz_game::{GameResult, Reason, Start};
use kibitz_sim::{Footage, Look, Manner, Script, Verdict, demo, demo_moves};
use kibitz_tracker::tracking::{Status, TrackerEvent, TrackerOptions, locate};
use kibitz_tracker::vision::warp_board;
use shakmaty::Square;

use crate::script;
use crate::watching::{Watched, ucis};

const ITALIAN: &str = "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5";

fn from(fen: &str) -> Script {
    Script::new(&fen.parse().unwrap())
}

#[test]
fn the_demo_is_read_whole_from_its_pixels() {
    let watched = Watched::new(&script(&[]), &Look::default()).shown(demo());
    let read: Vec<_> = watched.game().plies.iter().map(|ply| ply.uci).collect();
    assert_eq!(read, demo_moves());
    assert_eq!(watched.game().ending.unwrap().reason, Reason::Checkmate);
    assert_eq!((watched.doubts(), watched.undone()), (vec![], vec![]));
    assert!(!watched.was_ever_lost());
}

#[test]
fn captures_castling_en_passant_and_promotion_are_read() {
    let moves = "e2e4 g8f6 e4e5 d7d5 e5d6 e7e6 d6c7 f8e7 c7b8q e8g8 g1f3 a8b8";
    assert_eq!(Watched::photos(&script(&[moves])).moves(), moves);
}

#[test]
fn the_same_frames_give_the_same_events() {
    let script = script(&["d2d4 d7d5"]).hover(1.0).play("c2c4 d5c4");
    let events = Watched::video(&script).events;
    assert_eq!(events.len(), 4);
    assert_eq!(events, Watched::video(&script).events);
}

#[test]
fn a1_is_told_from_the_pieces_from_every_side() {
    for (seed, azimuth) in (0..).zip([10.0, 100.0, 185.0, 280.0]) {
        let mut look = if seed % 2 == 0 {
            Look::random(seed).a1_light()
        } else {
            Look::random(seed)
        };
        look.azimuth = azimuth;
        let mut footage = Footage::new(&script(&[]), &look);
        let (truth, picture) = (footage.corners(), footage.next().unwrap().picture);
        let grid = locate(&picture, &TrackerOptions::default()).unwrap();
        for (found, [x, y]) in grid.corners().unwrap().points().into_iter().zip(truth) {
            assert!(
                (found.x - f64::from(x)).hypot(found.y - f64::from(y)) < 5.0,
                "azimuth {azimuth}"
            );
        }
        let warped = warp_board(&picture, &grid);
        assert_eq!((warped.width(), warped.height()), (800, 800));
    }
}

#[test]
fn hands_that_make_no_move_add_none() {
    let script = script(&["e2e4 d7d5"])
        .hover(2.0)
        .hold_in_air(Square::E4, 2.0)
        .adjust(Square::D5)
        .play_in("f1b5", Manner::Slid);
    let watched = Watched::video(&script);
    assert_eq!(
        (watched.moves(), watched.undone()),
        ("e2e4 d7d5 f1b5".to_owned(), vec![])
    );
}

#[test]
fn a_ten_minute_think_in_changing_light_adds_no_move() {
    let script = script(&["e2e4 c7c5"])
        .drift_light(500.0)
        .think(250.0)
        .hover(3.0)
        .passing_shadow(20.0)
        .think(350.0)
        .play("g1f3");
    let look = Look::default();
    let watched = Watched::new(&script, &look).shown(Footage::new(&script, &look).at_rate(5.0));
    assert!(script.seconds() > 600.0);
    assert_eq!(
        (watched.moves(), watched.undone()),
        ("e2e4 c7c5 g1f3".to_owned(), vec![])
    );
}

#[test]
fn castling_is_castling_whichever_piece_goes_first_and_however_long_the_pause() {
    let script = from("r3k2r/pppq1ppp/8/8/8/8/PPP1QPPP/R3K2R b KQkq - 0 10")
        .play("d7e7")
        .play_in("e1g1", Manner::RookFirst(20.0))
        .play_in("e8c8", Manner::KingFirst(20.0));
    let watched = Watched::video(&script).finished();
    assert_eq!(watched.moves(), "d7e7 e1g1 e8c8");
    assert!(!watched.was_ever_lost());
}

#[test]
fn a_move_taken_back_is_removed_and_the_game_goes_on() {
    let watched = Watched::video(&script(&["e2e4"]).slip("g8f6").play("e7e5 g1f3"));
    assert_eq!(
        (watched.moves(), watched.undone()),
        ("e2e4 e7e5 g1f3".to_owned(), vec!["g8f6".to_owned()])
    );
}

#[test]
fn moves_whose_order_was_not_seen_are_unsure_and_name_the_other_order() {
    let watched = Watched::photos(
        &script(&["e2e4 e7e5"])
            .play_unseen("g1f3 b8c6 b1c3")
            .play("g8f6"),
    )
    .finished();
    let doubted = &watched.game().plies[2];
    let other = &doubted.doubt.as_ref().unwrap().readings[0];
    let mut firsts = [doubted.uci, other[0]].map(|uci| uci.to_string());
    firsts.sort();
    assert_eq!(firsts, ["b1c3", "g1f3"]);
    assert!(doubted.confidence < 0.6 && watched.game().plies[5].confidence > 0.98);
    assert!(watched.game().to_pgn().contains("unsure:"));
    assert!(
        watched
            .events
            .iter()
            .any(|event| matches!(event, TrackerEvent::Doubted { ply: 3, .. }))
    );
    let pictures = watched.tracker.pictures(1, 3).unwrap();
    assert_ne!(pictures.before, pictures.after);
}

#[test]
fn a_later_move_revises_what_a_pawn_became() {
    // From straight above no shape tells, and the queen is assumed.
    let script = from("8/1P4k1/8/8/8/p7/7p/K7 w - - 0 1").play("b7b8n g7g6 b8d7");
    let look = Look::default().overhead();
    let watched = Watched::new(&script, &look).shown(Footage::new(&script, &look).photos());
    assert_eq!(watched.moves(), "b7b8n g7g6 b8d7");
    assert!(watched.doubts().is_empty());
}

#[test]
fn an_illegal_move_is_marked_and_the_game_picked_up_when_it_is_put_right() {
    let script = script(&["e2e4 e7e5"])
        .illegal(Square::G1, Square::G4)
        .think(2.0)
        .put_right()
        .play("d2d4");
    let watched = Watched::video(&script).finished();
    assert!(watched.statuses.contains(&Status::Lost {
        squares: vec![Square::G1, Square::G4]
    }));
    assert_eq!(
        (watched.moves(), &watched.game().lost),
        ("e2e4 e7e5 d2d4".to_owned(), &None)
    );
}

#[test]
fn a_game_that_is_never_found_again_stops_at_the_last_sure_move() {
    let astray = || {
        script(&["e2e4 e7e5 d2d4 d7d6"])
            .illegal(Square::G1, Square::G4)
            .think(2.0)
    };
    for script in [
        astray(),
        astray().clear_up(),
        astray().clear_up().new_game(&Start::default()).play("d2d4"),
    ] {
        let watched = Watched::video(&script).finished();
        assert_eq!(watched.moves(), "e2e4 e7e5 d2d4 d7d6");
        assert!(watched.game().lost.as_ref().unwrap().contains("g1 g4"));
        assert!(watched.game().to_pgn().contains("lost:"));
    }
}

#[test]
fn a_board_that_stays_out_of_sight_is_a_lost_game() {
    let script = script(&["e2e4"]).think(1.0).block_lens(30.0);
    let frames = Footage::new(&script, &Look::default()).take_while(|frame| frame.at < 15.0);
    let watched = Watched::new(&script, &Look::default())
        .shown(frames)
        .finished();
    assert_eq!(watched.statuses.last(), Some(&Status::LookingForBoard));
    assert!(watched.game().lost.is_some());
}

#[test]
fn winding_back_makes_a_variation_and_keeps_the_game() {
    let watched = Watched::video(&script(&[ITALIAN]).wind_back(4, "f2f4 e5f4")).finished();
    assert_eq!(watched.moves(), ITALIAN);
    let variation = &watched.game().variations[0];
    assert_eq!((variation.after, variation.moves()), (2, ucis("f2f4 e5f4")));
}

#[test]
fn kings_in_the_centre_give_the_result_and_are_no_move() {
    for result in [
        GameResult::WhiteWins,
        GameResult::BlackWins,
        GameResult::Draw,
    ] {
        let script = from("8/5p2/3k4/8/8/4K3/P7/8 w - - 0 40")
            .play("a2a4 f7f6")
            .kings_to_centre(result);
        assert_eq!(
            Watched::photos(&script).finished().verdict(&script),
            Verdict::Whole,
            "{result}"
        );
    }
}

#[test]
fn a_whole_evening_gives_each_game_and_nothing_else() {
    let start = Start::default();
    let script = Script::from_empty_board(&start, 1)
        .play("f2f3 e7e5 g2g4 d8h4")
        .new_game_with_colours_swapped(&start)
        .play("d2d4 d7d5 c2c4 e7e6")
        .clear_up();
    let watched = Watched::video(&script).finished();
    assert_eq!(watched.statuses[0], Status::AwaitingPieces);
    assert_eq!(watched.verdict(&script), Verdict::Whole);
}

#[test]
fn a_recording_that_begins_after_the_first_moves_catches_up() {
    let script = script(&["e2e4 e7e5 g1f3 b8c6"]);
    let photos = Footage::new(&script, &Look::default()).photos().skip(2);
    assert_eq!(
        Watched::new(&script, &Look::default())
            .shown(photos)
            .moves(),
        "e2e4 e7e5 g1f3 b8c6"
    );
}

#[test]
fn stalemate_and_fivefold_repetition_end_a_game() {
    let stalemate = from("7k/5K2/8/6Q1/8/8/8/8 w - - 0 1").play("g5g6");
    let repetition = script(&["g1f3 g8f6 f3g1 f6g8"; 4]);
    for (script, reason) in [
        (stalemate, Reason::Stalemate),
        (repetition, Reason::FivefoldRepetition),
    ] {
        let watched = Watched::photos(&script);
        assert_eq!(
            watched.game().ending.map(|ending| ending.reason),
            Some(reason)
        );
        assert_eq!(watched.finished().verdict(&script), Verdict::Whole);
    }
}
