//! What a round and the live page say while the board differs from the game.

use kibitz_game::{Game, GameResult};
use kibitz_hall::broadcast::Broadcast;
use kibitz_hall::hall::RoundCommand::{Close, Reopen, Start, StartLate};

use crate::support::arbiter::Operator;
use crate::support::browser::Phone;
use crate::support::stand::{Stand, unscored};

const PAIRING: &str = "Board,White,Black\n1,Menchik,Euwe";
const ILLEGAL: &str = "illegal move 2. Ke1-e3";

/// Ends board 1's game on an illegal move, and plays on in another record.
fn play_on_after_an_illegal_move(hall: &mut Operator) {
    let fen = "rnbqkbnr/pppp1ppp/8/4p3/4P3/4K3/PPPP1PPP/RNBQ1BNR b kq - 1 2";
    let mut rest = Game::new(fen.parse().unwrap());
    rest.set_part(Some(2));
    hall.change(1, |state| state.game.lost = Some(ILLEGAL.to_owned()))
        .set_up(1, rest)
        .play(1, "b8c6 g1f3");
}

fn says_moves_are_missing(hall: &Operator) -> bool {
    hall.round().to_string().contains("moves are missing")
}

#[test]
fn a_pairing_goes_on_with_the_next_part_however_short_the_first_is() {
    for first_part in ["", "e2e4", "e2e4 e7e5 g1f3 b8c6"] {
        let mut hall = Operator::of(1);
        hall.loads(PAIRING).says(Start).play(1, first_part);
        play_on_after_an_illegal_move(&mut hall);
        assert_eq!(hall.round().games[0].other_game, None);
        hall.new_game(1, "d2d4 d7d5 c2c4");
        assert_eq!(hall.on_air(1).unwrap(), ["b8c6 g1f3"]);
        let pairing = &hall.round().games[0];
        let pgn = pairing.game.to_pgn();
        let [_, first, last] = Vec::from_iter(pgn.split("[Event "))[..] else {
            panic!("{pgn}");
        };
        assert!(first.contains("Menchik") && first.contains("lost:") && !first.contains("GameId"));
        assert!(last.contains("Menchik") && last.contains(&pairing.id) && last.contains("[FEN "));
        assert!(hall.round().to_string().contains("move 3 (with a gap)"));
    }
}

#[test]
fn the_rest_of_a_warm_up_takes_no_seat_and_a_late_start_counts_the_first_part() {
    let mut hall = Operator::of(1);
    hall.loads(PAIRING).play(1, "e2e4 e7e5").says(Start);
    play_on_after_an_illegal_move(&mut hall);
    assert_eq!(hall.on_air(1).unwrap(), [""]);
    assert_eq!(hall.new_game(1, "d2d4").on_air(1).unwrap(), ["d2d4"]);

    let mut hall = Operator::of(1);
    play_on_after_an_illegal_move(hall.loads(PAIRING).play(1, "e2e4 e7e5"));
    assert_eq!(hall.says(StartLate).on_air(1).unwrap(), ["b8c6 g1f3"]);
}

#[test]
fn a_round_says_that_moves_are_missing_for_as_long_as_they_are() {
    let mut hall = Operator::of(1);
    hall.loads(PAIRING).says(Start);
    let says_after = |hall: &mut Operator, is_lost: bool| {
        let lost = is_lost.then(|| ILLEGAL.to_owned());
        says_moves_are_missing(hall.change(1, |state| state.game.lost = lost))
    };
    for moves in ["", "e2e4"] {
        assert!(says_after(hall.play(1, moves), true));
        assert!(!says_after(&mut hall, false));
    }
    // Tidying up after the close is no loss, but one from before it stays until it is put right.
    assert!(!says_after(hall.says(Close), true));
    assert!(says_moves_are_missing(hall.says(Reopen).says(Close)));
    assert!(!says_after(&mut hall, false));
}

#[test]
fn the_live_page_says_that_moves_are_missing_in_each_of_its_forms() {
    let mut stand = Stand::new(Broadcast::new(&unscored()).serving("0"), 1..=2);
    let set_lost = |stand: &mut Stand, is_lost: bool| {
        stand.state(2).game.lost = is_lost.then(|| ILLEGAL.to_owned());
        stand.until("is_lost", |stand| stand.games()[1]["is_lost"] == is_lost);
    };
    stand.set_moves(2, "e2e4");
    let phone = Phone::new();
    for (path, news) in [
        ("/", "#boards [href='#board=2'] .news"),
        ("/overlay?board=2", ".news"),
        ("/#board=2", "#table .news"),
    ] {
        phone.open(&stand.url(path));
        set_lost(&mut stand, true);
        phone.shows(news, "Moves are missing");
        set_lost(&mut stand, false);
        phone.shows(news, "1. e4");
    }
    stand.end(2, GameResult::Draw);
    set_lost(&mut stand, true);
    phone.shows("#table .news", "Moves are missing · Draw");
    set_lost(&mut stand, false);

    // A later game that has no move to show is listed for what it lacks, and is no part of the PGN.
    stand.begin_next_game(2);
    stand.state(2).game.lost = Some(ILLEGAL.to_owned());
    stand.until("it", |stand| stand.games()[2]["is_lost"] == true);
    assert_eq!(stand.fetch("/games.pgn").matches("[Event ").count(), 1);
}

#[test]
fn the_live_page_shows_the_parts_as_one_game_with_a_gap() {
    let mut stand = Stand::new(Broadcast::new(&unscored()).serving("0"), 1..=1);
    stand.set_moves(1, "e2e4 e7e5");
    stand.state(1).game.lost = Some(ILLEGAL.to_owned());
    stand.until("the first part", |stand| {
        stand.games()[0]["is_lost"] == true
    });
    let id = stand.games()[0]["id"].clone();
    stand.begin_next_game(1);
    let mut rest = Game::new("4k3/8/8/8/8/8/8/R3K3 b - - 0 40".parse().unwrap());
    rest.play("e8d7".parse().unwrap()).unwrap();
    rest.set_part(Some(2));
    rest.note_joined(shakmaty::Square::A1.into());
    stand.state(1).game = rest;
    stand.until("the rest", |stand| {
        stand.games()[0]["moves"][0]["san"] == "Kd7"
    });
    assert_eq!(
        (&stand.games()[0]["id"], &stand.games()[1].is_null()),
        (&id, &true)
    );
    assert_eq!(stand.fetch("/games.pgn").matches("[Event ").count(), 2);

    let phone = Phone::new();
    phone.open(&stand.url("/#board=1"));
    phone.shows("#moves .part", "1.\u{a0}e4 e5");
    let gaps = "Moves are missing here The camera is not sure what stood on a1";
    phone.shows("#moves .gap", gaps);
}
