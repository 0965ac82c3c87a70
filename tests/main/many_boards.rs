//! Several sources, several boards in one picture, and the hall file.

use std::net::TcpListener;

use kibitz_capture::Frame;

use crate::support::hall::{FILMS, OPENINGS, tiled};
use crate::support::program::Program;
use kibitz_testing::footage::{OPENING, encode, photograph, script};
use kibitz_testing::pgn::{games, moves, tags};
use kibitz_testing::server::{await_server, reserve_port, serve};
use kibitz_testing::{Home, wait_until};

/// Each printed game as its board and its moves.
fn by_board(pgn: &str) -> Vec<String> {
    let line = |game| format!("{} {}", tags(game, "Board"), moves(game));
    games(pgn).iter().map(line).collect()
}

/// The same for these openings on boards from 1.
fn expected(openings: &[usize]) -> Vec<String> {
    let line =
        |(board, opening): (usize, &usize)| format!("{board} {}", OPENINGS[*opening].join(" "));
    (1..).zip(openings).map(line).collect()
}

fn tracked(frames: &[Frame], boards: &str) -> (Home, String) {
    let home = Home::new();
    encode(frames, &home.path("hall.mp4"));
    let arguments = [
        "track", "hall.mp4", "--boards", boards, "--events", "events",
    ];
    let pgn = home.kibitz(&arguments).quietly();
    (home, pgn)
}

#[test]
fn eight_videos_at_once_give_the_same_games_as_each_alone() {
    let (home, names) = (Home::new(), ["a.mp4", "b.mp4", "c.mp4", "d.mp4"]);
    let mut alone = Vec::new();
    for (film, name) in FILMS.iter().zip(names) {
        encode(film, &home.path(name));
        alone.extend(games(&home.kibitz(&["track", name]).quietly()));
    }
    let pgn = home
        .kibitz(&[&["track"][..], &names, &names].concat())
        .quietly();
    assert_eq!(by_board(&pgn), expected(&[0, 1, 2, 3, 0, 1, 2, 3]));
    for (together, alone) in games(&pgn).iter().zip(alone.iter().cycle()) {
        assert_eq!(together.plies, alone.plies);
    }
}

#[test]
fn four_boards_in_one_picture_are_numbered_in_reading_order() {
    let place = |film: usize, _| Some([(film % 2) as f32, (film / 2) as f32]);
    let (home, pgn) = tracked(&tiled(&*FILMS, [2, 2], place), "4");
    assert_eq!(by_board(&pgn), expected(&[0, 1, 2, 3]));
    let events = home.events("events");
    for (board, opening) in (1..).zip(OPENINGS) {
        let own = events
            .iter()
            .filter(|e| e["board"] == board && e["event"] == "move");
        assert_eq!(
            own.map(|e| e["uci"].as_str().unwrap()).collect::<Vec<_>>(),
            opening
        );
    }
}

#[test]
fn a_bump_that_puts_each_board_where_its_neighbour_was_changes_no_number() {
    let bump = FILMS[0].len() / 2;
    let place = |film: usize, frame| Some([(film + usize::from(frame >= bump)) as f32, 0.0]);
    let (home, pgn) = tracked(&tiled(&FILMS[..3], [4, 1], place), "3");
    assert_eq!(by_board(&pgn), expected(&[0, 1, 2]));
    assert!(
        home.events("events")
            .iter()
            .all(|e| e["event"] != "revised")
    );
}

#[test]
fn a_board_that_a_bump_takes_out_of_the_picture_does_not_become_its_neighbour() {
    let bump = FILMS[0].len() / 2;
    let slid = |frame: usize| (frame.saturating_sub(bump) as f32 / 3.0).min(1.0);
    let place = |film: usize, frame| Some([film as f32 + slid(frame), 0.0]);
    let home = Home::new();
    encode(&tiled(&FILMS[..3], [3, 1], place), &home.path("hall.mp4"));
    let ran = home.kibitz(&["track", "hall.mp4", "--boards", "3"]);
    let (read, whole) = (by_board(&ran.stdout), expected(&[0, 1, 2]));
    assert_eq!(read[..2], whole[..2]);
    assert!(games(&ran.stdout)[2].lost.is_some());
    assert!(
        whole[2].starts_with(&read[2]) && read[2] != whole[2],
        "{read:?}"
    );
}

#[test]
fn a_board_that_is_hidden_for_a_while_moves_no_other() {
    let hidden = FILMS[0].len() / 2..FILMS[0].len() / 2 + 4;
    let place =
        |film: usize, frame| (film > 0 || !hidden.contains(&frame)).then_some([film as f32, 0.0]);
    let (_, pgn) = tracked(&tiled(&FILMS[..2], [2, 1], place), "2");
    assert_eq!(by_board(&pgn), expected(&[0, 1]));
}

#[test]
fn a_board_that_is_found_late_takes_its_place_in_the_order() {
    let late = filmed_late();
    let films = [late, FILMS[1].clone()];
    let place = |film: usize, frame| (film > 0 || frame >= 5).then_some([film as f32, 0.0]);
    let (_, pgn) = tracked(&tiled(&films, [2, 1], place), "2");
    assert_eq!(by_board(&pgn), expected(&[0, 1]));
}

/// The first opening, two seconds later.
fn filmed_late() -> Vec<Frame> {
    let frames = std::iter::repeat_n(&FILMS[0][0], 20).chain(&FILMS[0]);
    let stamped = |(index, frame): (u32, &Frame)| Frame {
        at: f64::from(index) / 10.0,
        ..frame.clone()
    };
    (0..).zip(frames).map(stamped).collect()
}

#[test]
fn games_are_printed_by_board_and_then_by_time() {
    let (home, look) = (Home::new(), Default::default());
    let evening = script(&OPENINGS[0])
        .new_game(&Default::default())
        .play(&OPENINGS[1].join(" "));
    photograph(&evening, &look, &home.path("long"));
    photograph(&script(&OPENINGS[2]), &look, &home.path("short"));
    let pgn = home
        .kibitz(&["track", "long", "short", "--board", "7"])
        .quietly();
    let lines = [(7, 0), (7, 1), (8, 2)]
        .map(|(board, game)| format!("{board} {}", OPENINGS[game].join(" ")));
    assert_eq!(by_board(&pgn), lines);
}

#[test]
fn a_hall_file_gives_each_board_its_source_clock_and_players() {
    let home = Home::new();
    home.write("club/hall.ron", include_str!("../samples/hall-1.ron"));
    encode(&FILMS[0], &home.path("club/stage.mp4"));
    let side_by_side = tiled(&FILMS[1..3], [2, 1], |film, _| Some([film as f32, 0.0]));
    encode(&side_by_side, &home.path("club/corner.mp4"));
    let read = games(&home.kibitz(&["track", "--hall", "club/hall.ron"]).quietly());
    let heading = |game| tags(game, "Board Event White WhiteElo Black TimeControl");
    assert_eq!(
        read.iter().map(heading).collect::<Vec<_>>(),
        [
            "1|Club championship|Menchik, Vera|2350|Euwe, Max|5400+30",
            "5|Club championship|Réti, Richard||?|900+10",
            "6|Club championship|?||Lasker, Emanuel|5400+30",
        ]
    );
    assert!(
        read.iter()
            .map(moves)
            .eq(OPENINGS[..3].iter().map(|moves| moves.join(" ")))
    );

    // Corners say which board is which, whatever the reading order.
    let corners = |shift: f32| {
        let points = kibitz_testing::footage::filmed(&script(&[])).corners();
        points.map(|[x, y]| format!("{},{y}", x + shift)).join(" ")
    };
    let board = |shift| format!("(source: \"corner.mp4\", corners: \"{}\")", corners(shift));
    let width = FILMS[0][0].picture.width() as f32;
    home.write(
        "club/hall.ron",
        format!("(boards: [{}, {}])", board(width), board(0.0)),
    );
    let pgn = home.kibitz(&["track", "--hall", "club/hall.ron"]).quietly();
    assert_eq!(by_board(&pgn), expected(&[2, 1]));
}

#[test]
fn a_hall_files_time_controls_are_minutes_but_in_version_1() {
    let home = Home::new();
    encode(&FILMS[0], &home.path("stage.mp4"));
    std::fs::copy(home.path("stage.mp4"), home.path("corner.mp4")).unwrap();
    for (version, controls, warnings) in [
        ("version: 2,", ["5400+30", "900+10"], 0),
        ("version: 1,", ["90+30", "15+10"], 0),
        ("", ["5400+30", "900+10"], 1),
    ] {
        let sample = include_str!("../samples/hall-2.ron");
        home.write("hall.ron", sample.replace("version: 2,", version));
        let ran = home.kibitz(&["track", "--hall", "hall.ron"]);
        ran.ended_well_saying(warnings);
        let read = games(&ran.stdout);
        assert_eq!(
            Vec::from_iter(read.iter().map(|game| tags(game, "TimeControl"))),
            controls
        );
    }
}

#[test]
fn a_hall_files_names_reach_the_briefest_game_and_its_event_a_forfeit() {
    let home = Home::new();
    photograph(
        &script(&["e2e4"]),
        &Default::default(),
        &home.path("photos"),
    );
    let hall = "(event: \"Club\", boards: [(source: \"photos\", white: \"Player A\")])";
    home.write("hall.ron", hall);
    home.write("pairings.csv", "Board,White,Result,Black\n2,Graf,+/-,Colle");
    let words = ["track", "--hall", "hall.ron", "--pairings", "pairings.csv"];
    let read = games(&home.kibitz(&words).quietly());
    let headings = read.iter().map(|game| tags(game, "Event White"));
    assert_eq!(Vec::from_iter(headings), ["Club|Player A", "Club|Graf"]);
}

#[test]
fn a_faulty_hall_is_refused_with_its_cause() {
    let home = Home::new();
    for (text, words) in [
        (
            "(version: 3, boards: [])",
            "hall.ron:1: this Kibitz reads version 2",
        ),
        ("(boards: [])", "names no board"),
        ("(boards: [(white: \"Player A\")])", "board 1 has no source"),
        (
            "(boards: [(source: \"a\"), (board: 1, source: \"b\")])",
            "two boards have the number 1",
        ),
        (
            "(boards: [\n(source: \"a\", colck: 1)])",
            "hall.ron:2: there is no setting `colck`",
        ),
    ] {
        home.write("hall.ron", text);
        home.kibitz(&["track", "--hall", "hall.ron"])
            .refused(1, words);
    }
    home.kibitz(&["track", "a", "b", "--presses", "p"])
        .refused(2, "--hall");
    home.kibitz(&["track", "a", "b", "c", "--boards", "2,2"])
        .refused(2, "do not match");
    home.kibitz(&["track", "a", "--boards", "0"])
        .refused(2, "--boards");
}

#[test]
fn cameras_that_fail_disturb_no_other_and_one_that_comes_late_is_taken_up() {
    let home = Home::with_video();
    home.write("broken.mp4", "no video");
    let (late, dead) = (reserve_port(), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = |port| format!("http://127.0.0.1:{port}/live");
    let streams = [late, dead.local_addr().unwrap().port()].map(address);
    // It takes each connection and hangs up.
    std::thread::spawn(move || dead.incoming().for_each(drop));
    let sources = ["track", "broken.mp4", &streams[0], "game.mp4", &streams[1]];
    home.write("config.ron", "(stream_wait_seconds: 600)");
    let running = home.start(
        &[
            &sources[..],
            &["--events", "events", "--config", "config.ron"],
        ]
        .concat(),
    );
    wait_until("the sound board's game", 20, || {
        home.moves("events").len() == 4
    });
    let _server = serve(&home, "game.mp4", late);
    wait_until("the late board's game", 20, || {
        home.moves("events").len() == 8
    });
    running.signal("TERM");
    let ran = home.finish(running);
    assert_eq!(
        by_board(&ran.stdout),
        [2, 3].map(|board| format!("{board} {}", OPENING.join(" ")))
    );
    assert_eq!(ran.code, 1);
    assert!(
        ran.stderr.contains("board 1: broken.mp4: not a video"),
        "{}",
        ran.stderr
    );
    assert!(ran.stderr.contains("board 4: http://"), "{}", ran.stderr);
}

#[test]
fn a_round_and_the_boards_numbers_survive_a_kill() {
    let home = Home::new();
    let side_by_side = tiled(&FILMS[..2], [2, 1], |film, _| Some([film as f32, 0.0]));
    encode(&side_by_side, &home.path("hall.mp4"));
    encode(&side_by_side[..5], &home.path("still.mp4"));
    home.write("pairings.csv", include_str!("../samples/pairings.csv"));
    home.write("config.ron", "(stream_wait_seconds: 600)");
    let (port, operator) = (reserve_port(), Home::new());
    let games_folder = home.path("games");
    let say = |words: &str| {
        let words: Vec<&str> = words.split_whitespace().collect();
        operator.kibitz(
            &[
                &["round", "--out", games_folder.to_str().unwrap()],
                &words[..],
            ]
            .concat(),
        )
    };
    let start = |video| {
        let server = serve(&home, video, port);
        await_server(port);
        let line = format!(
            "track http://127.0.0.1:{port}/live --boards 2 --pairings pairings.csv --out games --config config.ron"
        );
        (home.start(&line.split(' ').collect::<Vec<_>>()), server)
    };
    say("close").refused(1, "no hall is saving its games here");

    let first = start("hall.mp4");
    wait_until("both games", 50, || {
        home.saved_pgns("games")
            .iter()
            .filter(|pgn| games(pgn)[0].plies.len() == 4)
            .count()
            == 2
    });
    say("renumber 1 2").quietly();
    say("swap 2").quietly();
    say("start").refused(1, "round 1 is in play");
    let before = say("").quietly();
    drop(first);

    let (second, _server) = start("still.mp4");
    wait_until("the hall's return", 50, || say("").code == 0);
    assert_eq!(say("").quietly(), before);
    say("result 1 0-1").quietly();
    let closed = say("close").quietly();
    assert!(
        closed.starts_with("Round 1: closed\n  1  Menchik, Vera - Euwe, Max"),
        "{closed}"
    );
    second.signal("TERM");
    home.finish(second);
    let round = games(&home.saved_pgns("games/rounds")[0]);
    let line = |game| format!("{} {}", tags(game, "Round White Result"), moves(game));
    assert_eq!(
        round.iter().map(line).collect::<Vec<_>>(),
        [
            format!("1.1|Menchik, Vera|0-1 {}", OPENINGS[1].join(" ")),
            format!("1.2|Lasker, Emanuel|* {}", OPENINGS[0].join(" ")),
            "1.3|Graf, Sonja|1-0 ".to_owned(),
            "1|Yates, Frederick|1/2-1/2 ".to_owned(),
        ]
    );
    let kept = home.read(home.files("games/rounds", ".json")[0].to_str().unwrap());
    let kept: serde_json::Value = serde_json::from_str(&kept).unwrap();
    assert_eq!(
        [0, 1].map(|table| kept["tables"][table]["board"].clone()),
        [2, 1]
    );
}
