//! A hundred boards on four recorders and two servers, each a process, while things are killed.
//!
//! The recorders are this test, started again. Their boards play scripted games without cameras.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use kibitz::broadcast::Broadcast;
use kibitz::game::{Ending, Game, GameResult, Reason};
use kibitz::table::{GameState, Status};
use serde_json::Value;
use shakmaty::{CastlingMode, Position};

use crate::support::broker::Mosquitto;
use crate::support::program::Program;
use crate::support::stand::{Stand, fetch, unscored};
use kibitz_testing::server::reserve_port;
use kibitz_testing::{Home, Running, pgn, wait_until};

const TEST: &str =
    "hundred_boards::every_game_is_right_after_the_broker_a_recorder_and_a_display_are_killed";
const ROLE: &str = "KIBITZ_TEST_RECORDER";
const BOARDS_EACH: usize = 25;

/// The step at which every fifth board's first game ends, and at which every third is corrected.
const FIRST_END: usize = 8;
const CORRECTION: usize = 20;

/// A board's games after so many steps, with their ids.
fn truth(board: usize, step: usize) -> Vec<(String, Game)> {
    let game = |number: usize, plies: usize| {
        let (mut game, mut position) = (Game::default(), shakmaty::Chess::default());
        for ply in 0..plies {
            let is_corrected = board.is_multiple_of(3) && step >= CORRECTION && ply > FIRST_END;
            let legal = position.legal_moves();
            let seed = (board * 1000 + number * 100 + ply) * 2 + usize::from(is_corrected);
            let Some(&chosen) = fastrand::Rng::with_seed(seed as u64).choice(&legal) else {
                break;
            };
            game.plies.push(kibitz::game::Ply::new(
                chosen.to_uci(CastlingMode::Standard),
            ));
            position.play_unchecked(chosen);
        }
        (format!("b{board}g{number}"), game)
    };
    if !board.is_multiple_of(5) || step <= FIRST_END {
        return vec![game(1, step)];
    }
    let (mut first, result, reason) = (game(1, FIRST_END), GameResult::Draw, Reason::Entered);
    first.1.ending = Some(Ending { result, reason });
    vec![first, game(2, step - FIRST_END)]
}

/// Follows the file `step` for as long as it is there.
fn record(first_board: usize, broker: &str) {
    let boards = first_board..first_board + BOARDS_EACH;
    let memory = format!("{first_board}.jsonl");
    let broadcast = Broadcast::new(&unscored())
        .remembered_in(&Path::new(".").join(memory), Duration::from_secs(3600));
    let mut stand = Stand::new(broadcast.publishing(broker), boards.clone());
    let (mut begun, mut shown) = (None, 0);
    while let Ok(text) = std::fs::read_to_string("step") {
        let step = text.parse().unwrap_or(shown);
        for board in boards.clone().filter(|_| step != shown) {
            let (mut games, mut state) = (truth(board, step), GameState::default());
            (state.id, state.game) = games.pop().unwrap();
            state.status = Status::WhiteToMove;
            // Like a real one, a restarted recorder takes up only its unfinished games.
            if *begun.get_or_insert(step) <= FIRST_END {
                (state.earlier_ids, state.earlier) =
                    games.into_iter().map(|g| (g.0, g.1.into())).unzip();
            }
            *stand.state(board) = state;
        }
        shown = step;
        stand.app.update();
        std::thread::sleep(Duration::from_millis(50));
    }
}

struct Server {
    home: Home,
    port: u16,
    process: Option<Running>,
}

impl Server {
    fn start(&mut self, broker: &Mosquitto) {
        let (url, port) = (broker.url(), self.port.to_string());
        let flags = [
            "track", &url, "--serve", &port, "--out", "live", "--scores", "never",
        ];
        self.process = Some(self.home.start(&flags));
    }

    fn games(&self) -> Vec<Value> {
        let answer = fetch(&format!("http://127.0.0.1:{}/games.json", self.port));
        let round = answer.and_then(|answer| serde_json::from_str::<Value>(answer.body()).ok());
        round
            .and_then(|round| round["games"].as_array().cloned())
            .unwrap_or_default()
    }

    fn offline(&self) -> Vec<u64> {
        let offline = self
            .games()
            .into_iter()
            .filter(|game| game["is_online"] == false);
        let mut boards: Vec<u64> = offline
            .map(|game| game["board"].as_u64().unwrap())
            .collect();
        boards.dedup();
        boards
    }

    fn catches_up(&self, step: usize) {
        let games = (1..=100).flat_map(|board| truth(board, step));
        let brief =
            |id: &str, game: &Game| (id.to_owned(), pgn::moves(game), game.ending.is_some());
        let expected: Vec<_> = games.map(|(id, game)| brief(&id, &game)).collect();
        wait_until(&format!("step {step}"), 200, || {
            let games = pgn::games(&self.home.read("live/games.pgn"));
            let seen = games
                .iter()
                .map(|game| brief(game.tag("GameId").unwrap(), game));
            seen.eq(expected.iter().cloned())
        });
    }
}

#[test]
fn every_game_is_right_after_the_broker_a_recorder_and_a_display_are_killed() {
    if let Ok(role) = std::env::var(ROLE) {
        let (first_board, broker) = role.split_once(' ').unwrap();
        return record(first_board.parse().unwrap(), broker);
    }
    let (hall, mut broker) = (Home::new(), Mosquitto::start());
    let url = broker.url();
    let play = |steps: std::ops::RangeInclusive<usize>| {
        for step in steps {
            hall.write("step", step.to_string());
            std::thread::sleep(Duration::from_millis(100));
        }
    };
    let recorder = |index: usize| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command
            .args(["--exact", TEST])
            .current_dir(hall.folder())
            .stdout(Stdio::null());
        Running::new(command.env(ROLE, format!("{} {url}", index * BOARDS_EACH + 1)))
    };
    play(1..=1);
    let mut recorders: Vec<Running> = (0..4).map(recorder).collect();
    let mut servers = [(); 2].map(|()| Server {
        home: Home::new(),
        port: reserve_port(),
        process: None,
    });
    servers.iter_mut().for_each(|server| server.start(&broker));
    servers.iter().for_each(|server| server.catches_up(1));

    play(2..=5);
    broker.kill();
    play(6..=12);
    wait_until("all offline", 200, || servers[0].offline().len() == 100);
    broker.revive();
    servers.iter().for_each(|server| server.catches_up(12));

    play(13..=16);
    recorders.remove(1);
    play(17..=22);
    wait_until("one offline", 200, || {
        servers[0].offline().into_iter().eq(26..=50)
    });
    recorders.push(recorder(1));
    servers.iter().for_each(|server| server.catches_up(22));

    play(23..=25);
    servers[1].process = None;
    play(26..=30);
    servers[0].catches_up(30);
    // With no memory of its own and no move to come, it has only what the broker retains.
    servers[1].home = Home::new();
    servers[1].start(&broker);
    servers[1].catches_up(30);
    for server in &mut servers {
        wait_until("all online", 200, || server.offline().is_empty());
        let process = server.process.take().unwrap();
        process.signal("TERM");
        let printed = pgn::games(&server.home.finish(process).stdout);
        let expected = (1..=100).flat_map(|board| truth(board, 30));
        assert!(
            printed
                .iter()
                .map(pgn::moves)
                .eq(expected.map(|game| pgn::moves(&game.1)))
        );
    }
}
