//! A stand-in for Lichess's push address on loopback, by its published behaviour.

use std::collections::{BTreeMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use kibitz_ecs::settings::BroadcastSettings;
use kibitz_game::Game;
use serde_json::{Value, json};

use kibitz_testing::{Home, pgn};

pub const TOKEN: &str = "lip_notARealToken";
pub const ROUND: &str = "aB3dEf7h";

pub struct Lichess {
    pub site: String,
    log: Arc<Mutex<Log>>,
}

#[derive(Clone, Copy)]
pub enum Mood {
    /// Answers with this status, and takes nothing.
    Status(u16),
    /// Hangs up without a word.
    Silent,
    /// Answers 200, with an error for the first game.
    RefusesFirst,
}

#[derive(Default)]
pub struct Log {
    /// How the next requests are met. After them all is well.
    pub moods: VecDeque<Mood>,
    /// When each request came, and its body.
    pub requests: Vec<(Instant, String)>,
    /// What the round holds, by `GameId`.
    pub games: BTreeMap<String, Game>,
}

impl Lichess {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = format!("http://{}", listener.local_addr().unwrap());
        let log = Arc::<Mutex<Log>>::default();
        let shared = log.clone();
        std::thread::spawn(move || {
            listener
                .incoming()
                .flatten()
                .for_each(|c| answer(&c, &shared))
        });
        Self { site, log }
    }

    pub fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap()
    }

    /// Makes these settings push here.
    pub fn enter(&self, settings: &mut BroadcastSettings, home: &Home) {
        settings.lichess.clone_from(&self.site);
        settings.token_file = home.write("token", format!("\u{feff}{TOKEN}\r\n"));
    }

    /// The moves that the round has of a game, with spaces between.
    pub fn moves(&self, id: &str) -> String {
        self.log().games.get(id).map(pgn::moves).unwrap_or_default()
    }
}

fn answer(mut connection: &TcpStream, log: &Mutex<Log>) {
    let mut reader = BufReader::new(connection);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| {
        let mut headers = head.iter().filter_map(|line| line.split_once(": "));
        let found = headers.find(|header| header.0.eq_ignore_ascii_case(name));
        found.map_or("", |header| header.1)
    };
    let mut body = String::new();
    let length = header("content-length").parse().unwrap_or(0);
    reader.take(length).read_to_string(&mut body).unwrap();
    let (games, mut log) = (pgn::games(&body), log.lock().unwrap());
    log.requests.push((Instant::now(), body));
    let is_ours = head[0].starts_with(&format!("POST /api/broadcast/round/{ROUND}/push "));
    let is_allowed = header("authorization") == format!("Bearer {TOKEN}");
    let (status, reply) = match log.moods.pop_front() {
        _ if !is_ours => (404, json!({"error": "Not found"})),
        _ if !is_allowed => (401, json!({"error": "No such token"})),
        _ if games.len() > 100 || header("content-type") != "text/plain; charset=utf-8" => {
            (400, json!({"error": "Bad input"}))
        }
        Some(Mood::Silent) => return,
        Some(Mood::Status(status)) => (status, json!({"error": header("authorization")})),
        mood => {
            let verdict = |(index, game): (usize, Game)| {
                let is_named = |side| game.tag(side).is_some_and(|name| name.chars().count() > 1);
                let tags: BTreeMap<_, _> = game.tags.iter().cloned().collect();
                if (index == 0 && mood.is_some()) || !is_named("White") || !is_named("Black") {
                    return json!({"tags": tags, "error": "Not today"});
                }
                let moves = game.plies.len();
                log.games.insert(tags["GameId"].clone(), game);
                json!({"tags": tags, "moves": moves})
            };
            let verdicts: Vec<Value> = games.into_iter().enumerate().map(verdict).collect();
            (200, json!({"games": verdicts}))
        }
    };
    let _ = write!(
        connection,
        "HTTP/1.1 {status} -\r\nConnection: close\r\n\r\n{reply}"
    );
}
