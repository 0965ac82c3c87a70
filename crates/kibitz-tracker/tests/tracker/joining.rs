//! Games whose start was not seen, gaps in games, and single photos.

use kibitz_capture::{Frame, Picture};
use kibitz_game::{Game, Start};
use kibitz_sim::{Footage, Look, Script};
use kibitz_testing::pgn::moves;
use kibitz_tracker::tracking::{
    CommandError, Correction, KnownSet, ScanError, TrackerOptions, scan, scan_like, with_moves,
};
use shakmaty::{Bitboard, Board, Position, Square};

use crate::out_of_step::{both_ways, photos};
use crate::script;
use crate::watching::{Watched, ucis};

const GAME: [&str; 24] = [
    "d2d4", "d7d5", "c2c4", "e7e6", "b1c3", "g8f6", "c1g5", "f8e7", "e2e3", "e8g8", "g1f3", "h7h6",
    "g5h4", "b7b6", "c4d5", "f6d5", "h4e7", "d8e7", "c3d5", "e6d5", "a1c1", "c8e6", "d1a4", "c7c5",
];

fn after(plies: usize) -> Board {
    script(&GAME[..plies]).position().board().clone()
}

fn wrong_squares(read: &Board, plies: usize) -> Bitboard {
    let truth = after(plies);
    let is_wrong = |square: &Square| read.piece_at(*square) != truth.piece_at(*square);
    Square::ALL.into_iter().filter(is_wrong).collect()
}

/// The game has these plies, and whatever is wrong in its start is marked as a guess.
#[track_caller]
fn assert_joined(game: &Game, plies: std::ops::Range<usize>) {
    let wrong = wrong_squares(game.start.position().board(), plies.start);
    let is_marked = wrong.is_subset(game.guessed_squares().unwrap());
    assert!(
        moves(game) == GAME[plies].join(" ") && is_marked,
        "{}",
        game.to_pgn()
    );
}

fn shown(frames: impl IntoIterator<Item = Frame>) -> Watched {
    Watched::new(&script(&[]), &Look::default()).shown(frames)
}

#[test]
fn a_game_is_followed_from_any_ply_with_either_side_to_move() {
    let all = photos(&script(&GAME));
    for first in [8, 15] {
        for watched in both_ways(&all[first..]) {
            assert_eq!(
                (watched.tracker.games().len(), watched.game().part()),
                (1, None)
            );
            assert_joined(watched.game(), first..GAME.len());
        }
    }
}

#[test]
fn moves_that_all_end_on_the_home_ranks_may_be_setting_up_and_wait_for_one_that_does_not() {
    let rest = ["f1e2", "b8d7", "d1c2", "f8e8", "h2h3"];
    let all = photos(&script(&[&GAME[..12], &rest].concat()));
    let plies_from = |frames: &[Frame]| {
        let watched = shown(frames.iter().cloned());
        watched.tracker.games().first().map(moves)
    };
    assert_eq!(plies_from(&all[12..17]), None);
    assert_eq!(plies_from(&all[12..]), Some(rest.join(" ")));
}

#[test]
fn a_video_that_begins_in_the_middle_is_followed_from_its_first_clear_picture() {
    let start = Start::new(script(&GAME[..12]).position().clone());
    let rest = Script::with_hand_in_view(&start, 3)
        .think(3.0)
        .play(&GAME[12..18].join(" "));
    assert_joined(
        shown(Footage::new(&rest, &Look::default()))
            .finished()
            .game(),
        12..18,
    );
}

#[test]
fn an_opening_that_is_seen_from_low_down_is_not_taken_for_the_start() {
    let all =
        Vec::from_iter(Footage::new(&script(&GAME[..14]), &Look::default().low_view()).photos());
    for first in [6, 9] {
        assert_joined(shown(all[first..].to_vec()).finished().game(), first..14);
    }
}

#[test]
fn a_board_on_which_nobody_plays_is_no_game() {
    let all = photos(&script(&GAME));
    let start = Start::new(script(&GAME[..12]).position().clone());
    let tidied = photos(&Script::new(&start).clear_up());
    for frames in [&all[12..13], &all[12..14], &tidied] {
        for watched in both_ways(frames) {
            assert_eq!(watched.tracker.games(), []);
        }
    }
}

#[test]
fn nothing_is_joined_while_a_given_position_is_awaited_or_after_a_game_was_closed() {
    let all = photos(&script(&GAME));
    let entered = Script::new(&"4k3/8/8/8/8/8/8/R3K3 w Q - 0 1".parse().unwrap());
    let watched = Watched::new(&entered, &Look::default()).shown(all[10..16].to_vec());
    assert_eq!(watched.tracker.games(), []);
    let closed = shown(all[..=8].to_vec()).corrected(Correction::NewGame);
    assert_eq!(closed.shown(all[9..16].to_vec()).tracker.games().len(), 1);
}

#[test]
fn after_a_gap_the_game_goes_on_as_its_next_part() {
    let all = photos(&script(&GAME));
    for watched in both_ways(&[&all[..=6], &all[17..]].concat()) {
        let [first, second] = watched.tracker.games() else {
            panic!("{:?}", watched.tracker.games());
        };
        assert_eq!(
            (moves(first), first.lost.is_some()),
            (GAME[..6].join(" "), true)
        );
        assert!(second.continues(first) && second.lost.is_none());
        assert_joined(second, 17..GAME.len());
    }
}

#[test]
fn a_position_that_is_entered_after_a_gap_begins_the_next_part() {
    let all = photos(&script(&GAME));
    let now = Start::new(script(&GAME[..17]).position().clone());
    let watched =
        shown([&all[..=6], &all[17..=17]].concat()).corrected(Correction::GoOnFrom(now.clone()));
    let mut watched = watched.shown(all[18..].to_vec());
    let [first, second] = watched.tracker.games() else {
        panic!("{:?}", watched.tracker.games());
    };
    assert!(first.lost.is_some() && second.continues(first) && second.start == now);
    let beginning = with_moves(first, &ucis(&GAME[6..17].join(" ")), false).unwrap();
    watched.tracker.prepend(2, &beginning).unwrap();
    assert_eq!(moves(&watched.tracker.games()[1]), GAME.join(" "));
}

#[test]
fn the_moves_before_a_late_start_make_the_game_whole() {
    let all = photos(&script(&GAME));
    let prepend = |plies: usize| Correction::Prepend {
        moves: ucis(&GAME[..plies].join(" ")),
        are_guessed: false,
    };
    let mut watched = shown(all[10..=16].to_vec());
    assert_eq!(
        watched.tracker.correct(1, &prepend(8)),
        Err(CommandError::Apart)
    );
    let watched = watched.corrected(prepend(10)).shown(all[17..].to_vec());
    let game = watched.game();
    assert_eq!((moves(game), game.start.is_usual()), (GAME.join(" "), true));
    assert_eq!((game.comments.len(), watched.doubts()), (0, vec![]));
    // A move from before the first picture can still be corrected.
    let swapped = Correction::Replace {
        ply: 1,
        moves: ucis("d2d4"),
    };
    assert_eq!(watched.corrected(swapped).moves(), GAME.join(" "));
}

#[test]
fn a_position_that_a_person_sets_names_the_guessed_pieces() {
    let all = photos(&script(&GAME));
    let now = Start::new(script(&GAME[..16]).position().clone());
    let watched = shown(all[13..=16].to_vec()).corrected(Correction::SetPosition(now));
    let game = watched.game();
    assert_eq!(game.position().board(), &after(16));
    assert_eq!(
        (moves(game), watched.doubts()),
        (GAME[13..16].join(" "), vec![])
    );
}

#[test]
fn a_scan_finds_whites_side_and_doubts_whatever_it_gets_wrong() {
    let options = TrackerOptions::default();
    for look in [Look::default(), Look::default().portrait(), Look::random(5)] {
        let all: Vec<Frame> = Footage::new(&script(&GAME[..14]), &look).photos().collect();
        let (start, last) = (&all[0].picture, &all[14].picture);
        for scanned in [
            scan(last, &options, &KnownSet::default()),
            scan_like(last, start, &options),
        ] {
            let scanned = scanned.unwrap();
            let wrong = wrong_squares(&scanned.setup.board, 14);
            assert!(
                wrong.count() <= 4 && wrong.is_subset(scanned.doubtful),
                "{scanned:?}"
            );
        }
    }
}

#[test]
fn a_scan_needs_a_board_and_its_example_needs_the_start() {
    let (options, all) = (TrackerOptions::default(), photos(&script(&GAME)));
    let wall = Picture::from_fn(320, 240, |x, y| [(x / 3 + y / 2) as u8; 3]);
    let refusal = scan(&wall, &options, &KnownSet::default()).unwrap_err();
    assert_eq!(refusal, ScanError::NoBoard);
    for other in [&wall, &*all[14].picture] {
        let refusal = scan_like(&all[20].picture, other, &options).unwrap_err();
        assert_eq!(refusal, ScanError::NoStart);
    }
}
