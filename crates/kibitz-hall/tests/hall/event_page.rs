//! An event's rounds and standings, on the live page and its routes.

use std::time::Duration;

use kibitz_game::GameResult;
use kibitz_hall::broadcast::Broadcast;
use kibitz_hall::hall::Absent;
use kibitz_hall::hall::RoundCommand::{Close, CorrectResult, Forfeit, Next, Start};
use serde_json::{Value, json};

use crate::support::arbiter::Operator;
use crate::support::browser::Phone;
use crate::support::stand::unscored;
use kibitz_testing::pgn::{games, tags};

const EVENT: &str = "The open championship of the county and the islands\nRound,White,Black\n\
    1,Euwe,Graf\n1,Colle,Yates\n1,Réti,Lasker\n1,Menchik,bye\n\
    2,Graf,Menchik\n2,Colle,Euwe\n2,Lasker,Yates\n2,Réti,bye";

/// Two boards have cameras. The first round is over, with a game and two forfeits.
fn after_one_round(broadcast: Broadcast) -> Operator {
    let mut hall = Operator::broadcasting(2, broadcast.serving("0"));
    hall.loads(EVENT).says(Start).play(1, "e2e4 e7e5 g1f3");
    for (board, absent) in [(2, Some(Absent::Black)), (3, Some(Absent::Both))] {
        hall.says(Forfeit { board, absent });
    }
    hall.finish(1, GameResult::WhiteWins).says(Close);
    hall
}

#[test]
fn every_round_stays_with_links_that_last() {
    let (mut hall, phone) = (after_one_round(Broadcast::new(&unscored())), Phone::new());
    let url = hall.stand.url("/");
    let link = format!("{url}#game={}", hall.round().games[0].id);
    let first_round = "White wins White wins by forfeit Both lose by forfeit";
    phone.open(&url);
    phone.shows("#boards .news", first_round);
    assert_eq!(phone.text("#boards .points"), "0 1 0 1 0 0");

    hall.says(Start).new_game(1, "d2d4");
    phone.shows("#boards .news", "1. d4 Not begun No camera");
    assert_eq!(phone.text("#place, .byes"), "Round 2 Bye: Réti (1)");
    assert!(phone.shows_whole("#place"));
    let whites = |path| {
        let games = games(&hall.stand.fetch(path));
        Vec::from_iter(games.iter().map(|game| tags(game, "Round White"))).join(" ")
    };
    assert_eq!(whites("/games.pgn"), "2.1|Graf 2.2|Colle");
    assert_eq!(whites("/games.pgn?round=1"), "1.1|Euwe 1.2|Colle 1.3|Réti");
    phone.tap("[href='#round=1']");
    phone.shows("#boards .news", first_round);
    phone.open(&link);
    phone.shows("#moves button", "e4 e5 Nf3");
    assert_eq!(phone.text("#place"), "Board 1 · Round 1");

    phone.open(&format!("{url}#standings"));
    phone.shows("tbody th", "Menchik Colle Euwe Réti Graf Lasker Yates");
    assert!(phone.shows_whole("tbody th"));
    let (round, result) = ("1".to_owned(), Some(GameResult::BlackWins));
    hall.says(CorrectResult {
        round,
        board: 3,
        result,
    });
    phone.shows("tbody tr:nth-child(-n+5) td:nth-child(3)", "1 1 1 1 1");
    assert_eq!(phone.complaints(), json!([]));
}

#[test]
fn under_a_delay_pairings_and_byes_are_public_at_once_and_results_are_not() {
    let delayed = Broadcast::new(&unscored()).delayed(Duration::from_secs(3600));
    let (mut hall, phone) = (after_one_round(delayed), Phone::new());
    hall.says(Next);
    phone.open(&hall.stand.url("/"));
    phone.shows("#boards .white .name", "Graf Colle Lasker");
    phone.shows(".byes", "Bye: Réti (1)");
    let standings: Value = serde_json::from_str(&hall.stand.fetch("/standings.json")).unwrap();
    let mut players = standings["players"].as_array().unwrap().clone();
    players.retain(|player| player["points"] != 0.0);
    let names = Vec::from_iter(players.iter().map(|player| &player["name"]));
    assert_eq!(names, ["Menchik", "Réti"]);
    for path in ["/games.json", "/games.json?round=1", "/games.pgn?round=1"] {
        let text = hall.stand.fetch(path);
        let secrets = ["1-0", "0-0", "forfeit", "Nf3"];
        assert!(
            text.contains("Euwe") && !secrets.iter().any(|it| text.contains(it)),
            "{text}"
        );
    }
}
