//! The delay and the hidden scores, on everything that the public can get at.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use kibitz_ecs::settings::{Scores, Settings};
use kibitz_ecs::table::Evaluation;
use kibitz_game::GameResult;
use kibitz_hall::broadcast::{Broadcast, PublicView, Publicity};
use shakmaty::Color;

use crate::support::lichess::{Lichess, ROUND};
use crate::support::stand::{Stand, unscored};
use kibitz_testing::{Home, pgn};

const DELAY: Duration = Duration::from_secs(2);
const SAMPLE: &str = include_str!("../../../../tests/samples/broadcast-1.jsonl");
const HOUR: Duration = Duration::from_secs(3600);

/// What gives advice away: in PGN, in JSON, as a link, and in a person's note.
const ADVICE: [&str; 5] = ["%eval", "centipawns", "lichess.org", "wins a piece", "$4"];

/// A broadcast with every output, and somebody who keeps all that each has ever said.
struct Hall {
    stand: Stand,
    home: Home,
    lichess: Lichess,
    events: Arc<Mutex<String>>,
}

impl Hall {
    fn new(boards: usize, scores: Scores) -> Self {
        let (home, lichess, mut settings) =
            (Home::new(), Lichess::start(), Settings::default().broadcast);
        lichess.enter(&mut settings, &home);
        settings.scores = scores;
        let broadcast = (Broadcast::new(&settings).delayed(DELAY).serving("0"))
            .and_then(|b| b.with_folder(&home.path("live"))?.pushing(ROUND));
        let stand = Stand::new(broadcast, 1..=boards);
        let mut connection = TcpStream::connect(stand.address.unwrap()).unwrap();
        write!(connection, "GET /events HTTP/1.0\r\n\r\n").unwrap();
        let events = Arc::<Mutex<String>>::default();
        let (heard, lines) = (events.clone(), BufReader::new(connection).lines());
        let hear = move |line: String| heard.lock().unwrap().push_str(&line);
        std::thread::spawn(move || lines.map_while(Result::ok).for_each(hear));
        Self {
            stand,
            home,
            lichess,
            events,
        }
    }

    /// Waits until every output that has games holds one of `words`.
    /// No output may hold one before `earliest`, nor ever one of `secrets`.
    fn awaits(&mut self, words: &[&str], earliest: Instant, secrets: &[&str]) {
        let Self {
            stand,
            home,
            lichess,
            events,
        } = self;
        stand.until(words[0], |stand| {
            let pushes: Vec<String> = lichess.log().requests.iter().map(|r| r.1.clone()).collect();
            let screen = stand.get::<PublicView>(1).unwrap().state.game.to_pgn();
            let with_games = [
                ("/games.pgn", stand.fetch("/games.pgn")),
                ("one game", stand.fetch("/games.pgn?id=b1g1")),
                ("/games.json", stand.fetch("/games.json")),
                ("/events", events.lock().unwrap().clone()),
                ("the folder", home.read("live/games.pgn")),
                ("the push", pushes.concat()),
                ("the public screen", screen),
            ];
            let pages = ["/", "/overlay"].map(|path| (path, stand.fetch(path)));
            let holds = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));
            for (name, text) in with_games.iter().chain(&pages) {
                assert!(!holds(text, secrets), "{name} gives advice: {text}");
                assert!(
                    !holds(text, words) || Instant::now() >= earliest,
                    "{name} is early: {text}"
                );
            }
            with_games.iter().all(|(_, text)| holds(text, words))
        });
    }
}

#[test]
fn the_delay_and_the_hidden_scores_hold_on_every_route_in_the_folder_and_in_the_push() {
    let mut hall = Hall::new(2, Scores::Auto);
    let played = Instant::now();
    hall.stand.set_moves(1, "e2e4 e7e5 g1f3 d8g5");
    let blunder = &mut hall.stand.state(1).into_inner().game.plies[3];
    blunder.comments.push("White wins a piece".to_owned());
    blunder.glyphs.push(4);
    hall.awaits(&["Qg5"], played + DELAY, &ADVICE);
    hall.stand.until("the operator's score", |stand| {
        stand.get::<Evaluation>(1).unwrap().score().is_some()
    });

    // The score has been on its way for a whole delay by the time that this move shows.
    let played = Instant::now();
    hall.stand
        .state(1)
        .game
        .play("f3g5".parse().unwrap())
        .unwrap();
    hall.awaits(&["Nxg5"], played + DELAY, &ADVICE);
    let publicity = hall.stand.app.world().resource::<Publicity>().clone();
    assert!(!publicity.shows_scores(&hall.stand.state(1).game));

    let ended = Instant::now();
    hall.stand.end(1, GameResult::WhiteWins);
    hall.awaits(&[&ADVICE[..], &["1-0"]].concat(), ended + DELAY, &[]);
    hall.awaits(&ADVICE[..2], ended + DELAY, &[]);
    let games = hall.stand.games();
    assert!(games[0]["analysis"].is_string() && games[1]["analysis"].is_null());
}

#[test]
fn scores_come_with_the_delayed_moves_at_a_single_board_or_when_the_operator_says_so() {
    for (boards, scores) in [(1, Scores::Auto), (2, Scores::Always)] {
        let (mut hall, played) = (Hall::new(boards, scores), Instant::now());
        hall.stand.set_moves(1, "e2e4");
        hall.awaits(&ADVICE[..2], played + DELAY, &[]);
    }
}

fn restarted(home: &Home, delay: Option<Duration>) -> Stand {
    let broadcast = Broadcast::new(&unscored()).remembered_in(&home.path("kept.jsonl"), HOUR);
    let broadcast = delay.into_iter().fold(broadcast, Broadcast::delayed);
    Stand::new(broadcast.serving("0"), [1])
}

#[test]
fn a_restart_keeps_what_was_shown_and_what_was_waiting_and_the_delay_itself() {
    let home = Home::new();
    let mut stand = restarted(&home, Some(DELAY));
    stand.state(1).id = "first".to_owned();
    stand.set_moves(1, "e2e4");
    stand.until("the first move", |stand| {
        stand.fetch("/games.pgn").contains("1. e4")
    });
    let played = Instant::now();
    stand.set_moves(1, "e2e4 c7c5");
    stand.end(1, GameResult::Draw);
    drop(stand);

    let mut stand = restarted(&home, None);
    stand.state(1).id = "second".to_owned();
    stand.set_moves(1, "d2d4");
    stand.until("both games", |stand| {
        let pgn = stand.fetch("/games.pgn");
        assert!(pgn.contains("1. e4"));
        assert!(!(pgn.contains("c5") || pgn.contains("d4")) || played.elapsed() >= DELAY);
        pgn.contains("1. e4 c5 1/2-1/2") && pgn.contains("1. d4 *")
    });
    assert_eq!(stand.app.world().resource::<Publicity>().delay, DELAY);
}

#[test]
fn the_public_screens_clock_is_as_late_as_its_moves() {
    let home = Home::new();
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    home.write(
        "kept.jsonl",
        SAMPLE.replace("1700000032.", &format!("{}.", now - 100)),
    );
    let broadcast = Broadcast::new(&unscored()).remembered_in(&home.path("kept.jsonl"), HOUR);
    let mut stand = Stand::new(Ok(broadcast.delayed(Duration::from_secs(60))), [1]);
    stand.app.update();
    let clock = stand.get::<PublicView>(1).unwrap().clock.reading().unwrap();
    assert_eq!(
        (clock.running, clock.left.black.round()),
        (Some(Color::White), 5455.0)
    );
    // White had 5487 seconds, 100 seconds ago.
    assert!((5400.0..5449.0).contains(&clock.left.white), "{clock:?}");
}

#[test]
fn the_first_form_of_the_file_is_read_up_to_a_torn_line() {
    let home = Home::new();
    home.write("kept.jsonl", format!("{SAMPLE}{{\"at\":17"));
    let stand = restarted(&home, None);
    assert_eq!(
        pgn::moves(&pgn::games(&stand.fetch("/games.pgn"))[0]),
        "e2e4 e7e5 g1f3 b8c6"
    );
    assert_eq!(stand.app.world().resource::<Publicity>().delay, DELAY);
}

#[test]
fn that_a_game_is_out_of_step_is_told_as_late_as_its_moves() {
    let mut hall = Hall::new(1, Scores::Never);
    hall.stand.set_moves(1, "e2e4");
    let earliest = Instant::now() + DELAY;
    hall.stand.state(1).game.lost = Some("illegal move 1... Ra8-a4".to_owned());
    hall.awaits(&["{lost:", "\"is_lost\":true"], earliest, &[]);
    hall.stand.state(1).game.lost = None;
    hall.stand.until("the return", |stand| {
        let screen = &stand.get::<PublicView>(1).unwrap().state.game;
        screen.lost.is_none() && stand.games()[0]["is_lost"] == false
    });
}
