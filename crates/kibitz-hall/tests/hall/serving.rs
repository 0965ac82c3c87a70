//! The server's routes and its limits.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use kibitz_ecs::table::{AiredGame, OnAir};
use kibitz_game::{Doubt, Game, GameResult};
use kibitz_hall::broadcast::Broadcast;
use serde_json::{Value, json};
use tungstenite::{ClientRequestBuilder, Message, WebSocket};

use crate::support::stand::{Stand, client, fetch, unscored};
use kibitz_testing::{pgn, wait_until};

fn served(boards: usize) -> Stand {
    Stand::new(Broadcast::new(&unscored()).serving("0"), 1..=boards)
}

/// A connection on which this has been said.
fn say(stand: &Stand, request: &str) -> TcpStream {
    let mut connection = TcpStream::connect(stand.address.unwrap()).unwrap();
    connection.write_all(request.as_bytes()).unwrap();
    connection
}

fn status(connection: &mut TcpStream) -> String {
    let mut start = [0; 12];
    connection.read_exact(&mut start).unwrap();
    String::from_utf8_lossy(&start[9..]).into_owned()
}

#[test]
fn a_board_airs_its_last_hundred_games_and_each_keeps_its_round() {
    let mut stand = served(1);
    for game in 1..=103 {
        stand.set_moves(1, if game == 103 { "d2d4" } else { "e2e4" });
        stand.begin_next_game(1);
    }
    stand.until("the last game", |stand| {
        stand.fetch("/games.pgn").contains("1. d4")
    });
    let games = stand.games();
    assert_eq!(games.as_array().unwrap().len(), 100);
    assert_eq!([&games[0]["round"], &games[99]["round"]], ["4.1", "103.1"]);
}

#[test]
fn the_round_is_fit_for_lichess_to_poll_and_for_programs() {
    let mut stand = served(3);
    assert!(stand.address.unwrap().ip().is_loopback());
    stand.state(1).game.set_tags(&[
        ("White".into(), "Réti".into()),
        ("Black".into(), "X".into()),
    ]);
    stand.set_moves(1, "g1f3");
    stand.set_moves(3, "f2f3 e7e5 g2g4 d8h4");
    stand.begin_next_game(3);
    stand.set_moves(3, "d2d4");
    stand.until("the round", |stand| {
        stand.fetch("/games.pgn").contains("1. d4")
    });

    let answer = fetch(&stand.url("/games.pgn")).unwrap();
    assert!(
        answer.headers()["content-type"]
            .to_str()
            .unwrap()
            .ends_with("charset=utf-8")
    );
    let tags = |game: &Game| {
        ["GameId", "Round", "White", "Black"]
            .map(|t| game.tag(t).unwrap())
            .join(" ")
    };
    assert_eq!(
        pgn::games(answer.body())
            .iter()
            .map(tags)
            .collect::<Vec<_>>(),
        [
            "b1g1 1.1 Réti X",
            "b3g1 1.3 White Black",
            "b3g2 2.3 White Black"
        ]
    );
    let poll = |stand: &mut Stand| {
        let request = client().get(stand.url("/games.pgn"));
        request
            .header("If-None-Match", &answer.headers()["etag"])
            .call()
            .unwrap()
            .status()
    };
    assert_eq!(poll(&mut stand), 304);
    stand.set_moves(1, "g1f3 d7d5");
    stand.until("a new tag", |stand| poll(stand) == 200);

    let games = stand.games();
    let fen = "rnbqkbnr/ppp1pppp/8/3p4/8/5N2/PPPPPPPP/RNBQKB1R w KQkq - 0 2";
    assert_eq!(
        games[0]["moves"][1],
        json!({"uci": "d7d5", "san": "d5", "fen": fen})
    );
    assert_eq!(
        (&games[1]["board"], &games[1]["moves"]),
        (&json!(2), &json!([]))
    );
    assert_eq!(games[2]["result"], "0-1");
}

/// Whether an answer has all that the sample has. It may have more fields.
fn keeps_to(answer: &Value, sample: &Value) -> bool {
    match (answer, sample) {
        (Value::Object(answer), Value::Object(sample)) => sample.iter().all(|(name, sample)| {
            answer
                .get(name)
                .is_some_and(|field| keeps_to(field, sample))
        }),
        (Value::Array(answer), Value::Array(sample)) => {
            answer.len() == sample.len() && answer.iter().zip(sample).all(|(a, s)| keeps_to(a, s))
        }
        _ => answer == sample,
    }
}

#[test]
fn programs_are_served_every_field_of_version_1() {
    let mut stand = served(1);
    let game = &mut stand.state(1).into_inner().game;
    game.set_tag("Event", "Club championship");
    game.set_tag("White", "Menchik, Vera");
    game.set_tag("WhiteElo", "2350");
    game.play("e2e4".parse().unwrap()).unwrap();
    game.plies[0].time.left = Some(5427.5);
    game.plies[0].doubt = Some(Doubt::new("hidden", Vec::new()));
    stand.end(1, GameResult::WhiteWins);
    stand.until("the result", |stand| stand.games()[0]["result"] == "1-0");
    let answer = serde_json::from_str(&stand.fetch("/games.json")).unwrap();
    let sample =
        serde_json::from_str(include_str!("../../../../tests/samples/served-1.json")).unwrap();
    assert!(keeps_to(&answer, &sample), "{answer:#}");
}

#[test]
fn a_hall_says_which_game_goes_out() {
    let mut stand = served(1);
    let (table, mut game) = (stand.find(1).unwrap(), Game::default());
    game.set_tag("White", "Menchik, Vera");
    let on_air = OnAir(vec![AiredGame::new("pairing", Arc::new(game), false)]);
    stand.app.world_mut().entity_mut(table).insert(on_air);
    stand.set_moves(1, "h2h4");
    stand.until("the pairing", |stand| {
        stand.fetch("/games.pgn").contains("Menchik")
    });
    assert!(!stand.fetch("/games.json").contains("h2h4"));
}

#[test]
fn it_only_reads_and_shows_no_file() {
    let stand = served(1);
    for path in ["/", "/overlay", "/games.pgn", "/games.json", "/events"] {
        for method in ["POST", "PUT", "DELETE"] {
            let request = format!("{method} {path} HTTP/1.1\r\nContent-Length: 9999999999\r\n\r\n");
            assert_eq!(status(&mut say(&stand, &request)), "405");
        }
    }
    for path in [
        "/Cargo.toml",
        "/../Cargo.toml",
        "/games.pgn?id=../Cargo.toml",
    ] {
        assert_eq!(
            status(&mut say(&stand, &format!("GET {path} HTTP/1.1\r\n\r\n"))),
            "404"
        );
    }
    let long = format!("GET / HTTP/1.1\r\nCookie: {}", "a".repeat(17_000));
    assert_eq!(status(&mut say(&stand, &long)), "431");
}

/// A socket whose client has answered the server's first ping.
fn reading_socket(stand: &Stand) -> WebSocket<TcpStream> {
    let url = stand.url("/socket").replace("http", "ws");
    let mut socket = tungstenite::client(url, say(stand, "")).unwrap().0;
    while !socket.read().unwrap().is_ping() {}
    socket.flush().unwrap();
    // The server reads in order, so its answer to this shows that it has ours.
    socket.send(Message::Ping("?".into())).unwrap();
    while !socket.read().unwrap().is_pong() {}
    socket
}

#[test]
fn clients_that_never_read_lock_nobody_out_and_displace_no_reader() {
    let mut settings = unscored();
    settings.connections = 8;
    let mut stand = Stand::new(Broadcast::new(&settings).serving("0"), [1]);
    let mut reader = reading_socket(&stand);
    let upgrade = "GET /socket HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\
        Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
    let requests = ["GET /events HTTP/1.1\r\n\r\n", "GET / HT", upgrade].repeat(20);
    let _stalled = Vec::from_iter(requests.iter().map(|request| say(&stand, request)));
    assert_eq!(status(&mut say(&stand, "GET / HTTP/1.1\r\n\r\n")), "200");
    stand.set_moves(1, "e2e4");
    while !reader.read().unwrap().to_string().contains("e2e4") {}
}

#[test]
fn a_server_that_is_full_of_readers_turns_clients_away_until_one_leaves() {
    let mut settings = unscored();
    settings.connections = 2;
    let mut stand = Stand::new(Broadcast::new(&settings).serving("0"), [1]);
    let (_stays, leaves) = (reading_socket(&stand), reading_socket(&stand));
    assert_eq!(status(&mut say(&stand, "")), "503");
    drop(leaves);
    stand.until("a free place", |s| {
        fetch(&s.url("/")).is_some_and(|a| a.status() == 200)
    });
}

#[test]
fn another_site_cannot_open_the_socket() {
    let stand = served(1);
    for (origin, is_allowed) in [(stand.url(""), true), ("http://other.test".into(), false)] {
        let url = stand.url("/socket").replace("http", "ws").parse().unwrap();
        let request = ClientRequestBuilder::new(url).with_header("Origin", origin);
        assert_eq!(
            tungstenite::client(request, say(&stand, "")).is_ok(),
            is_allowed
        );
    }
}

#[test]
fn a_client_that_does_not_read_holds_up_nobody_and_skips_to_the_newest() {
    let mut stand = served(1);
    let stalled = say(&stand, "GET /events HTTP/1.0\r\n\r\n");
    // Far more than the buffers between the two hold.
    let (changes, name) = (100, "x".repeat(150_000));
    for change in 0..changes {
        stand
            .state(1)
            .game
            .set_tag("Event", format!("{name} change {change}"));
        stand.app.update();
        let tail = format!("change {change}\"");
        wait_until(&tail, 1, || stand.fetch("/games.json").contains(&tail));
    }
    let newest = format!("change {}\"", changes - 1);
    let lines = BufReader::new(stalled).lines().map(Result::unwrap);
    let mut heard = lines.filter(|line| line.len() > name.len());
    let place = heard.position(|line| line.contains(&newest));
    assert!(place.unwrap() < changes - 1);
}
