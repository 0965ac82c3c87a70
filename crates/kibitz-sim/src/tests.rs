//! The simulator against its own promises.

use glam::{Vec2, Vec3Swizzles};
use shakmaty::{Board, Position, Square};

use super::draw::PinholeCamera;
use super::script::middle_of;
use super::*;
use kibitz_capture::{Frame, FrameKind};
use kibitz_game::{GameResult, Start};

fn opening() -> Script {
    Script::new(&Start::default()).play("e2e4 d7d5")
}

/// Small and free of noise, so that equal scenes give equal pixels.
fn plain_look() -> Look {
    Look {
        width: 160,
        height: 120,
        noise: 0.0,
        ..Look::default()
    }
}

/// What stands on the squares at some moment, read from where the pieces are drawn.
fn board_at(script: &Script, time: f64, swapped: bool) -> Board {
    let moment = script.moment(time);
    assert!(moment.moving.is_empty(), "a piece moves at {time}");
    let mut board = Board::empty();
    for figure in moment.standing.iter().filter(|figure| figure.at.x < 5.0) {
        let is_under = |square: &Square| middle_of(*square).distance(figure.at.xy()) < 0.2;
        let square = Square::ALL
            .into_iter()
            .find(is_under)
            .expect("a piece is between squares");
        let square = if swapped { square.rotate_180() } else { square };
        assert_eq!((board.piece_at(square), figure.at.z), (None, 0.0));
        board.set_piece_at(square, figure.piece);
    }
    board
}

fn last_board(script: &Script) -> Board {
    board_at(script, script.seconds(), false)
}

fn brightness(frame: &Frame, at: Vec2) -> u8 {
    let at = at.round().as_uvec2();
    frame.picture.bgr()[(at.y as usize * frame.picture.width() + at.x as usize) * 3 + 1]
}

#[test]
fn a_seed_always_gives_the_same_frames() {
    let frames = |seed| -> Vec<_> {
        let frames = Trial::random(seed).footage().step_by(97);
        frames.map(|frame| (frame.at, frame.picture)).collect()
    };
    assert_eq!(frames(5), frames(5));
    assert_ne!(frames(5), frames(6));
}

#[test]
fn a_frame_does_not_depend_on_those_drawn_before() {
    let script = opening()
        .switch_lamp()
        .play("e4d5")
        .bump_board()
        .stray_frame();
    let footage = || Footage::new(&script, &plain_look());
    for (index, frame) in footage().enumerate().filter(|(index, _)| index % 7 == 0) {
        assert_eq!(
            footage().nth(index).unwrap().picture,
            frame.picture,
            "frame {index}"
        );
    }
}

#[test]
fn the_pieces_stand_as_the_truth_says_after_every_clear_ply() {
    for seed in 0..200 {
        let script = Trial::random(seed).script;
        for game in script.truth() {
            let positions = game.positions();
            assert_eq!(
                positions.len(),
                game.plies.len() + 1,
                "seed {seed} is illegal"
            );
            for (ply, position) in game.plies.iter().zip(&positions[1..]) {
                if let Seen::Clear(time) = ply.seen {
                    assert_eq!(
                        &board_at(&script, time, game.colours_swapped),
                        position.board(),
                        "seed {seed}"
                    );
                    assert!(
                        script.moment(time).hands.iter().all(|hand| hand
                            .grip
                            .xy()
                            .abs()
                            .max_element()
                            > 3.9)
                    );
                }
            }
        }
    }
}

#[test]
fn two_hundred_trials_hold_every_mishap_ten_times() {
    let trials: Vec<Trial> = (0..200).map(Trial::random).collect();
    assert!(trials.iter().all(|trial| trial.mishaps.len() >= 5));
    for mishap in Mishap::ALL {
        let count = trials
            .iter()
            .filter(|trial| trial.mishaps.contains(mishap))
            .count();
        assert!(count >= 10, "{mishap} came {count} times");
    }
}

#[test]
fn a_trial_with_one_mishap_has_it_in_its_truth() {
    type Sign = fn(&[TrueGame]) -> bool;
    fn any_ply(games: &[TrueGame], test: fn(&TruePly) -> bool) -> bool {
        games[0].plies.iter().any(test)
    }
    let signs: [(Mishap, Sign); 11] = [
        (Mishap::QuickReply, |games| {
            any_ply(games, |ply| ply.seen == Seen::NeverClear)
        }),
        (Mishap::Unseen, |games| {
            any_ply(games, |ply| ply.seen == Seen::NoPicture)
        }),
        (Mishap::Promotion, |games| {
            any_ply(games, |ply| ply.uci.to_string().ends_with('q'))
        }),
        (Mishap::Underpromotion, |games| {
            any_ply(games, |ply| ply.uci.to_string().ends_with(['n', 'b', 'r']))
        }),
        (Mishap::Slip, |games| !games[0].slips.is_empty()),
        (Mishap::WindBack, |games| !games[0].variations.is_empty()),
        (Mishap::IllegalLeft, |games| games[0].lost),
        (Mishap::KingsInCentre, |games| games[0].result.is_some()),
        (Mishap::NewGame, |games| {
            games.len() == 2 && !games[1].colours_swapped
        }),
        (Mishap::ColoursSwapped, |games| {
            games.len() == 2 && games[1].colours_swapped
        }),
        (Mishap::Chess960, |games| games[0].start.is_chess960()),
    ];
    for &mishap in Mishap::ALL {
        let trial = Trial::only(mishap, 1);
        for (signed, sign) in signs {
            assert_eq!(
                sign(trial.script.truth()),
                signed == mishap,
                "{signed} in {mishap}"
            );
        }
    }
}

#[test]
fn a_mishap_that_is_no_move_alters_the_footage_and_leaves_the_position() {
    let steps: [fn(Script) -> Script; 16] = [
        |script| script.hover(1.0),
        |script| script.rest_arm().lift_arm(),
        |script| script.hold_in_air(Square::G1, 1.0),
        |script| script.adjust(Square::E4),
        |script| script.slip("e4d5"),
        |script| script.illegal(Square::G1, Square::G3).put_right(),
        Script::switch_lamp,
        |script| script.passing_shadow(2.0).think(2.0),
        |script| script.drift_light(1.0).think(1.0),
        |script| script.glare(1.0).think(2.0),
        |script| script.dark_frames(0.5),
        Script::bump_board,
        Script::bump_camera,
        |script| script.hand_held().think(1.0),
        |script| script.block_lens(0.5),
        Script::stray_frame,
    ];
    let look = plain_look();
    let calm = Footage::new(&opening(), &look).len() - 1;
    let alters = |script: &Script| {
        let mut frames = Footage::new(script, &look).skip(calm);
        let first = frames.next().unwrap();
        frames.any(|frame| frame.picture != first.picture)
    };
    assert!(!alters(&opening().think(1.0)));
    for (index, step) in steps.into_iter().enumerate() {
        let script = step(opening().think(0.2));
        assert!(alters(&script), "step {index}");
        assert_eq!(last_board(&script), last_board(&opening()), "step {index}");
        assert_eq!(script.truth()[0].plies, opening().truth()[0].plies);
    }
}

#[test]
fn a_pause_shows_half_a_move_with_no_hand_in_view() {
    let start: Start = "4k3/8/8/3p4/4P3/8/8/4K2R w K - 0 1".parse().unwrap();
    for (uci, manner, half) in [
        ("e1g1", Manner::KingFirst(9.0), "4k3/8/8/3p4/4P3/8/8/6KR"),
        ("e1g1", Manner::RookFirst(9.0), "4k3/8/8/3p4/4P3/8/8/4KR2"),
        ("e4d5", Manner::CapturedFirst(9.0), "4k3/8/8/8/4P3/8/8/4K2R"),
    ] {
        let script = Script::new(&start).play_in(uci, manner);
        assert_eq!(board_at(&script, 8.0, false).to_string(), half);
        assert!(script.moment(8.0).hands.is_empty());
        assert_eq!(&last_board(&script), script.position().board());
    }
}

#[test]
fn chess960_castling_works_when_a_piece_stays_or_the_two_change_places() {
    for (rank, uci) in [
        ("5KR1 w G", "f1g1"),
        ("6KR w H", "g1h1"),
        ("3K1R2 w F", "d1f1"),
    ] {
        let start = format!("k7/8/8/8/8/8/8/{rank} - 0 1").parse().unwrap();
        let script = Script::new(&start).play(uci);
        assert_eq!(last_board(&script).to_string(), "k7/8/8/8/8/8/8/5RK1");
    }
}

#[test]
fn a_quick_reply_never_leaves_the_board_clear() {
    let script = opening()
        .play_in("e4d5", Manner::AnsweredAtOnce)
        .play("d8d5");
    let Seen::Clear(end) = script.truth()[0].plies[3].seen else {
        panic!("the reply is not seen");
    };
    let mut times = (0..)
        .map(|step| opening().seconds() + 0.6 + f64::from(step) * 0.05)
        .take_while(|&time| time < end - 1.0);
    assert!(times.all(|time| {
        script
            .moment(time)
            .hands
            .iter()
            .any(|hand| hand.grip.xy().abs().max_element() < 4.0)
    }));
}

#[test]
fn dropouts_and_unseen_moves_leave_gaps_in_the_stamps() {
    for script in [
        opening().dropout(3.0, true),
        opening().play_unseen("e4d5 d8d5"),
    ] {
        let stamps: Vec<f64> = Footage::new(&script, &plain_look())
            .map(|frame| frame.at)
            .collect();
        assert!(stamps.windows(2).all(|pair| pair[0] < pair[1]));
        assert_eq!(
            stamps
                .windows(2)
                .filter(|pair| pair[1] - pair[0] > 2.9)
                .count(),
            1
        );
    }
}

#[test]
fn the_kings_tell_each_result_by_the_colours_of_their_squares() {
    for (result, on_light) in [
        (GameResult::WhiteWins, 2),
        (GameResult::Draw, 1),
        (GameResult::BlackWins, 0),
    ] {
        let kings =
            last_board(&opening().kings_to_centre(result)).kings() & shakmaty::Bitboard::CENTER;
        assert_eq!(kings.count(), 2);
        assert_eq!(
            kings.into_iter().filter(|king| king.is_light()).count(),
            on_light
        );
    }
}

#[test]
fn an_evening_goes_from_an_empty_board_to_an_empty_board() {
    let script = Script::from_empty_board(&Start::default(), 1).play("e2e4 d7d5 e4d5");
    assert_eq!(board_at(&script, 0.0, false), Board::empty());
    let script = script.wind_back(3, "");
    assert_eq!(last_board(&script), Board::new());
    assert_eq!(last_board(&script.clear_up()), Board::empty());
}

#[test]
fn photos_are_numbered_and_show_one_position_each() {
    let photos: Vec<Frame> = Footage::new(&opening().hover(1.0), &plain_look())
        .photos()
        .collect();
    let stamps: Vec<_> = photos.iter().map(|photo| (photo.at, photo.kind)).collect();
    assert_eq!(stamps, [0.0, 1.0, 2.0].map(|at| (at, FrameKind::Photo)));
    assert!(
        photos
            .windows(2)
            .all(|pair| pair[0].picture != pair[1].picture)
    );
}

#[test]
fn the_corners_are_those_of_the_squares_as_drawn() {
    let empty = Script::from_empty_board(&Start::default(), 0);
    let look = || Look::random(3).black_on_black().overhead();
    for (script, look, a1_is_dark, turn) in [
        (empty.clone(), look(), true, -1.0),
        (empty.clone().hand_held(), look().wide_lens(), true, -1.0),
        (empty.clone(), look().mirrored().portrait(), true, 1.0),
        (empty, look().a1_light(), false, -1.0),
    ] {
        let mut footage = Footage::new(&script, &look);
        let corners = footage.corners().map(Vec2::from);
        let frame = footage.next().unwrap();
        for (index, corner) in corners.into_iter().enumerate() {
            let just_inside = corner.move_towards(corners[(index + 2) % 4], 4.0);
            assert_eq!(
                brightness(&frame, just_inside) < 60,
                (index % 2 == 0) == a1_is_dark
            );
        }
        assert_eq!(
            (corners[1] - corners[0])
                .perp_dot(corners[3] - corners[0])
                .signum(),
            turn
        );
    }
}

#[test]
fn random_looks_show_the_whole_board_legibly() {
    for look in (0..200).map(Look::random) {
        let size = Vec2::new(look.width as f32, look.height as f32);
        for corner in Footage::new(&opening(), &look).corners().map(Vec2::from) {
            assert!(corner.min(size - corner).min_element() > 8.0, "{look:?}");
        }
        assert!(
            PinholeCamera::new(&look).smallest_square() >= 14.0,
            "{look:?}"
        );
        assert!(look.set.white.element_sum() > look.set.black.element_sum());
    }
}

#[test]
fn the_demo_is_a_mate_in_seventeen_that_another_thread_can_play() {
    let game = TrueGame {
        plies: demo_moves()
            .into_iter()
            .map(|uci| TruePly {
                uci,
                seen: Seen::NeverClear,
            })
            .collect(),
        ..TrueGame::default()
    };
    assert!(game.positions()[33].is_checkmate());
    let mut footage = demo();
    let second = std::thread::spawn(move || footage.nth(15))
        .join()
        .unwrap()
        .unwrap();
    assert_eq!((second.at, second.picture.width()), (1.0, 960));
}
