//! `--pairings` and `kibitz round`.

use std::process::Stdio;

use kibitz::game::Game;
use kibitz_sim::Look;

use crate::support::hall::OPENINGS;
use crate::support::program::Program;
use crate::support::stand::fetch;
use kibitz_testing::footage::{photograph, script};
use kibitz_testing::pgn::{games, moves, tags};
use kibitz_testing::server::{reserve_port, serve};
use kibitz_testing::{Home, Running, ffmpeg, wait_until};

const TWO: &str = "Board,White,Elo,Black,Elo\n1,Menchik,2350,Euwe,2650\n2,Réti,,Lasker,2720";

#[test]
fn the_pairings_name_the_printed_and_the_saved_games_but_not_the_blitz() {
    let home = Home::new();
    let evening = script(&OPENINGS[0])
        .new_game(&Default::default())
        .play(&OPENINGS[1].join(" "));
    photograph(&evening, &Look::default(), &home.path("photos"));
    home.write("pairings.csv", include_str!("../samples/pairings.csv"));
    let arguments = [
        "track",
        "photos",
        "--pairings",
        "pairings.csv",
        "--round",
        "4",
        "--out",
        "kept",
    ];
    let line = |game: &Game| format!("{} {}", tags(game, "Round White"), moves(game));
    let ran = home.kibitz(&arguments);
    ran.ended_well_saying(3);
    assert!(ran.stderr.contains("kept/broadcast/games.pgn"));
    let unseen = "round 4: no camera here sees board 2 (Réti, Richard - Lasker, Emanuel)";
    for said in [unseen, "board 1: game 2 is saved but not broadcast"] {
        assert!(ran.stderr.contains(said), "{}", ran.stderr);
    }
    let printed: Vec<String> = games(&ran.stdout).iter().map(line).collect();
    let played = [
        format!("4.1|Menchik, Vera {}", OPENINGS[0].join(" ")),
        format!("?|? {}", OPENINGS[1].join(" ")),
    ];
    assert_eq!(
        printed,
        [
            &played[0],
            &played[1],
            "4.3|Graf, Sonja ",
            "4|Yates, Frederick "
        ]
    );
    let mut saved: Vec<String> = games(&home.saved_pgns("kept").join("\n"))
        .iter()
        .map(line)
        .collect();
    saved.sort();
    assert_eq!(saved, played);
    // The round's own file lies beside them, and repeats none.
    let exported = home
        .kibitz(&["export", "kept", "--format", "pgn"])
        .quietly();
    assert_eq!(games(&exported).len(), played.len());
}

#[test]
fn flags_name_the_players_and_the_event_of_one_board() {
    let home = Home::with_video();
    let flags = [
        "--white",
        "Menchik, Vera",
        "--black",
        "X",
        "--event",
        "Hastings",
    ];
    let pgn = home
        .kibitz(&[&["track", "game.mp4"], &flags[..]].concat())
        .quietly();
    assert_eq!(
        tags(&games(&pgn)[0], "White Black Event"),
        "Menchik, Vera|X|Hastings"
    );
    home.kibitz(&[&["track", "game.mp4", "--boards", "2"], &flags[..]].concat())
        .refused(2, "--white: it is for one board");
}

#[test]
fn an_event_that_version_2_saved_gives_its_results() {
    let home = Home::new();
    home.kibitz(&["round", "results", "--out", "kept"])
        .refused(1, "no round has been played");
    home.write(
        "kept/rounds/hall-0.json",
        include_str!("../samples/round-2.json"),
    );
    kibitz_testing::sample(&home, "pressed");
    assert_eq!(
        home.kibitz(&["round", "results", "--out", "kept"])
            .quietly(),
        "Round,Board,White,White Elo,Result,Black,Black Elo\n\
         1,1,Euwe,2650,½-½,Graf,\n1,,Yates,2470,1,Bye,\n\
         2,1,Yates,2470,,Euwe,2650\n"
    );
}

#[test]
fn a_round_that_version_1_saved_goes_on() {
    let (home, operator) = (Home::new(), Home::new());
    let camera = format!("http://127.0.0.1:{}", reserve_port());
    let now = jiff::Timestamp::now().as_second().to_string();
    let sample = include_str!("../samples/round-1.json").replace("1773511200", &now);
    home.write(
        "games/rounds/hall-0.json",
        sample.replace("http://camera.test", &camera),
    );
    home.write(
        "games/pressed.journal",
        include_bytes!("../samples/games-1/pressed.journal"),
    );
    home.write("config.ron", "(stream_wait_seconds: 600)");
    let line = format!("track {camera}/1 {camera}/2 --out games --config config.ron");
    let _running = home.start(&line.split(' ').collect::<Vec<_>>());
    let games = home.path("games");
    let ask = || operator.kibitz(&["round", "--out", games.to_str().unwrap()]);
    wait_until("the hall's start", 50, || ask().code == 0);
    let shown = ask().quietly();
    assert_eq!(
        shown.split_whitespace().collect::<Vec<_>>().join(" "),
        "Round 3: in play 1 Menchik, Vera - Euwe, Max move 2 4 Graf, Sonja - ? 1-0 by forfeit \
         Yates, Frederick - Bye 1/2-1/2"
    );
}

#[test]
fn the_reply_to_a_result_shows_it() {
    let (home, operator, port) = (Home::with_video(), Home::new(), reserve_port());
    home.write("pairings.csv", TWO);
    let line =
        format!("track --wait http://127.0.0.1:{port}/live --pairings pairings.csv --out games");
    let _running = home.start(&line.split(' ').collect::<Vec<_>>());
    let games = home.path("games");
    let say = |words: &[&str]| {
        let words = [&["round", "--out", games.to_str().unwrap()], words].concat();
        operator.kibitz(&words).stdout
    };
    wait_until("the round", 50, || say(&[]).contains("in play"));
    let _server = serve(&home, "game.mp4", port);
    wait_until("the game", 50, || say(&[]).contains("move 2"));
    assert!(say(&["result", "1", "0-1"]).contains("0-1"));
}

#[test]
fn closing_a_round_stops_its_clocks_where_they_stood() {
    let (home, operator) = (Home::with_video(), Home::new());
    let (camera, page) = (reserve_port(), reserve_port());
    home.write("pairings.csv", TWO);
    let line = format!(
        "track --wait http://127.0.0.1:{camera}/live --pairings pairings.csv --out games \
         --time-control 5 --serve 127.0.0.1:{page} --config config.ron"
    );
    home.write("config.ron", "(broadcast: (scores: Never))");
    let _running = home.start(&Vec::from_iter(line.split_whitespace()));
    let games = home.path("games");
    let say = |words: &[&str]| {
        let words = [&["round", "--out", games.to_str().unwrap()], words].concat();
        operator.kibitz(&words).stdout
    };
    let game = || {
        let body = fetch(&format!("http://127.0.0.1:{page}/games.json")).unwrap();
        serde_json::from_str::<serde_json::Value>(body.body()).unwrap()["games"][0].take()
    };
    wait_until("the round", 50, || say(&[]).contains("in play"));
    // A clock also stops when its camera is lost, so the last picture is sent on and on.
    let stream = format!(
        "-re -i game.mp4 -vf tpad=stop=-1:stop_mode=clone -c:v libx264 -preset ultrafast \
         -tune zerolatency -f mpegts -listen 1 http://127.0.0.1:{camera}/live"
    );
    let _server = Running::new(ffmpeg(home.folder(), &stream).stderr(Stdio::null()));
    wait_until("the game", 50, || game()["moves"][3].is_object());
    let running = game()["clock"].take();
    assert_eq!(running["running"], "white");
    say(&["close"]);
    wait_until("the stop", 50, || game()["clock"]["running"].is_null());
    let stopped = game()["clock"].take();
    assert!(stopped["white"].as_f64().unwrap() < running["white"].as_f64().unwrap());
    assert_eq!(stopped["black"], running["black"]);
}
