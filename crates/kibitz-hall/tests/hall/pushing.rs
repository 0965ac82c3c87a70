//! Pushing to a stand-in for Lichess, and `games.pgn` in a folder.

use std::fs::File;
use std::io::read_to_string;
use std::time::Duration;

use kibitz_game::GameResult;
use kibitz_hall::broadcast::Broadcast;
use kibitz_hall::hall::Absent;
use kibitz_hall::hall::RoundCommand::{Close, CorrectResult, Forfeit, Start};

use crate::support::arbiter::Operator;
use crate::support::lichess::{Lichess, Mood, ROUND};
use crate::support::stand::{Stand, unscored};
use kibitz_testing::{Home, pgn, wait_until};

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
    assert_eq!(lichess.log().variations, ["e2e4 e7e6"]);

    stand.set_moves(2, "");
    stand.until("the takeback", |_| lichess.moves("b2g1").is_empty());
    let last = lichess.log().requests.pop().unwrap().1;
    assert_eq!((pgn::games(&last).len(), lichess.log().games.len()), (1, 2));
}

#[test]
fn a_large_round_goes_in_several_requests_and_only_as_far_as_lichess_keeps_it() {
    let (mut stand, lichess) = pushing(130);
    for board in 1..=130 {
        let game = &mut stand.state(board).into_inner().game;
        game.play("c2c4".parse().unwrap()).unwrap();
        game.set_tag("Site", "x".repeat(9000));
        game.set_tag("White", "X");
    }
    stand.until("a full round", |_| lichess.log().games.len() == 100);
    let log = lichess.log();
    let sent = log.requests.iter().map(|it| pgn::games(&it.1).len());
    assert_eq!(sent.sum::<usize>(), 100);
    assert_eq!(log.games["b1g1"].tag("White"), Some("X."));
}

#[test]
fn a_game_that_lichess_accepts_and_loses_is_sent_again() {
    let (mut stand, lichess) = pushing(1);
    lichess.log().moods.push_back(Mood::Forgets);
    stand.set_moves(1, "e2e4");
    wait_until("the next push", 250, || lichess.moves("b1g1") == "e2e4");
    assert_eq!(lichess.log().requests.len(), 2);
}

#[test]
fn each_round_goes_to_its_own_round_also_after_a_restart() {
    let (home, lichess, mut settings) = (Home::new(), Lichess::start(), unscored());
    lichess.enter(&mut settings, &home);
    let start = || {
        let broadcast = Broadcast::new(&settings);
        Operator::broadcasting(
            1,
            broadcast.pushing_across_restarts(ROUND, Some(home.folder())),
        )
    };
    let whites = |round| {
        let log = lichess.log();
        Vec::from_iter(log.games_in(round).map(|game| pgn::tags(game, "White"))).join(" ")
    };
    let (mut hall, absent) = (start(), Some(Absent::Both));
    hall.loads("Round,White,Black\n1,Euwe,Graf\n2,Graf,Euwe")
        .says(Start)
        .says(Forfeit { board: 1, absent });
    hall.stand
        .until("round 1", |_| lichess.log().is_finished(ROUND));

    // The second round is made on Lichess only after play has begun.
    hall.says(Close).says(Start).play(1, "d2d4");
    lichess.log().later_rounds.extend(["rOuNd002", "rOuNd003"]);
    hall.stand
        .until("round 2", |_| whites("rOuNd002") == "Graf");
    let (round, result) = ("1".to_owned(), Some(GameResult::Draw));
    hall.says(CorrectResult {
        round,
        board: 1,
        result,
    });
    hall.stand.until("the correction", |_| {
        lichess
            .log()
            .games_in(ROUND)
            .all(|game| game.ending.map(|it| it.result) == result)
    });
    assert_eq!(whites(ROUND), "Euwe");
    drop(hall);

    let sample = include_str!("../../../../tests/samples/lichess-1.json");
    assert_eq!(home.read(&format!(".lichess-{ROUND}.json")), sample.trim());
    let mut hall = start();
    hall.loads("Round,White,Black,Result\n1,Euwe,Graf,1-0\n2,Graf,Euwe,1-0\n3,Colle,Euwe,");
    hall.says(Start)
        .stand
        .until("round 3", |_| whites("rOuNd003") == "Colle");
}

#[test]
fn after_a_429_nothing_is_sent_for_a_minute() {
    let (mut stand, lichess) = pushing(1);
    lichess.log().moods.push_back(Mood::Status(429));
    stand.set_moves(1, "e2e4");
    stand.until("the refusal", |_| lichess.log().requests.len() == 1);
    stand.set_moves(1, "e2e4 e7e5");
    wait_until("the next push", 250, || {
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
