//! Pushing to a stand-in for Lichess, and `games.pgn` in a folder.

use std::fs::File;
use std::io::read_to_string;
use std::time::Duration;

use kibitz_hall::broadcast::Broadcast;

use crate::support::lichess::{Lichess, Mood, ROUND};
use crate::support::stand::{Stand, unscored};
use kibitz_testing::{Home, pgn};

fn pushing(boards: usize) -> (Stand, Lichess) {
    let (home, lichess, mut settings) = (Home::new(), Lichess::start(), unscored());
    lichess.enter(&mut settings, &home);
    (
        Stand::new(Broadcast::new(&settings).pushing(ROUND), 1..=boards),
        lichess,
    )
}

#[test]
fn corrections_reach_the_same_game_and_an_outage_loses_nothing() {
    let (mut stand, lichess) = pushing(2);
    stand.set_moves(1, "e2e4 e7e6");
    stand.until("the first push", |_| lichess.moves("b1g1") == "e2e4 e7e6");
    let tags = lichess.log().games["b1g1"].tags.clone();

    lichess
        .log()
        .moods
        .extend([Mood::Silent, Mood::Status(502)]);
    stand.set_moves(1, "e2e4 e7e5 g1f3");
    stand.set_moves(2, "d2d4");
    stand.until("the end of the outage", |_| lichess.moves("b2g1") == "d2d4");
    assert_eq!(lichess.moves("b1g1"), "e2e4 e7e5 g1f3");
    assert_eq!(lichess.log().games["b1g1"].tags, tags);

    stand.set_moves(2, "");
    stand.until("the takeback", |_| lichess.moves("b2g1").is_empty());
    let last = lichess.log().requests.pop().unwrap().1;
    assert_eq!((pgn::games(&last).len(), lichess.log().games.len()), (1, 2));
}

#[test]
fn more_than_a_hundred_games_go_in_several_requests() {
    let (mut stand, lichess) = pushing(130);
    for board in 1..=130 {
        stand
            .state(board)
            .game
            .play("c2c4".parse().unwrap())
            .unwrap();
    }
    stand.until("every game", |_| lichess.log().games.len() == 130);
}

#[test]
fn after_a_429_nothing_is_sent_for_a_minute() {
    let (mut stand, lichess) = pushing(1);
    lichess.log().moods.push_back(Mood::Status(429));
    stand.set_moves(1, "e2e4");
    stand.until("the refusal", |_| lichess.log().requests.len() == 1);
    stand.set_moves(1, "e2e4 e7e5");
    kibitz_testing::wait_until("the next push", 250, || {
        lichess.moves("b1g1") == "e2e4 e7e5"
    });
    let requests = &lichess.log().requests;
    assert!(requests[1].0 - requests[0].0 >= Duration::from_secs(60));
}

#[test]
fn the_folders_file_is_replaced_and_never_rewritten_and_outlasts_its_folder() {
    let home = Home::new();
    let mut stand = Stand::new(
        Broadcast::new(&unscored()).with_folder(&home.path("live")),
        [1],
    );
    let mut plays = |moves, last| {
        stand.set_moves(1, moves);
        stand.until(last, |_| home.read("live/games.pgn").ends_with(last));
    };
    plays("e2e4", "e4 *\n");
    let opened = File::open(home.path("live/games.pgn")).unwrap();
    plays("d2d4", "d4 *\n");
    assert!(read_to_string(opened).unwrap().ends_with("e4 *\n"));
    let files = ["live/.games.pgn.lock", "live/games.pgn"];
    assert_eq!(home.files("live", ""), files.map(|file| home.path(file)));
    std::fs::remove_dir_all(home.path("live")).unwrap();
    plays("c2c4", "c4 *\n");
}

#[test]
fn lichess_hears_when_a_game_falls_out_of_step_and_when_it_is_back() {
    let (mut stand, lichess) = pushing(1);
    stand.set_moves(1, "e2e4");
    for is_lost in [true, false] {
        stand.state(1).game.lost = is_lost.then(|| "illegal move 1... Ra8-a4".to_owned());
        stand.until("the push", |_| {
            let log = lichess.log();
            let last = log.requests.last();
            last.is_some_and(|(_, pgn)| pgn.contains("{lost:") == is_lost)
        });
        assert_eq!(lichess.moves("b1g1"), "e2e4");
    }
    assert_eq!(lichess.log().games.len(), 1);
}

const MINE: &str = "[White \"Menchik\"]\n\n1. d4 *\n";

#[test]
fn a_file_that_appears_during_a_broadcast_stays() {
    let home = Home::new();
    let mut stand = Stand::new(
        Broadcast::new(&unscored()).with_folder(&home.path("live")),
        [1],
    );
    stand.set_moves(1, "e2e4");
    stand.until("the move", |_| home.read("live/games.pgn").contains("e4"));
    home.write("live/games.pgn", MINE);
    stand.set_moves(1, "e2e4 e7e5");
    // Closing waits for the folder to take the move, or to fail.
    drop(stand);
    assert_eq!(home.read("live/games.pgn"), MINE);
}
