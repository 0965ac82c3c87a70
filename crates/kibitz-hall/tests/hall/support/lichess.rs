//! A stand-in for Lichess's broadcasts on loopback, by its published behaviour.

use std::collections::{BTreeMap, VecDeque};
use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use kibitz_ecs::settings::BroadcastSettings;
use kibitz_game::Game;
use serde_json::{Value, json};

use kibitz_testing::server::Request;
use kibitz_testing::{Home, pgn};

pub const TOKEN: &str = "lip_notARealToken";
pub const ROUND: &str = "aB3dEf7h";
const BROADCAST: &str = "tOuR0001";
const MAX_BODY_BYTES: usize = 512 << 10;
const MAX_GAMES: usize = 100;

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
    /// Answers as for a round with a source URL: 200, with one error and no tags.
    HasSource,
    /// Answers that all is well, and takes nothing.
    Forgets,
}

#[derive(Default)]
pub struct Log {
    /// How the next requests are met. After them all is well.
    pub moods: VecDeque<Mood>,
    /// When each request came, and its body.
    pub requests: Vec<(Instant, String)>,
    /// What the broadcast holds, by `GameId`.
    pub games: BTreeMap<String, Game>,
    /// The round that holds each.
    pub places: BTreeMap<String, &'static str>,
    /// The broadcast's rounds after [`ROUND`].
    pub later_rounds: Vec<&'static str>,
    /// The lines that were replaced, which Lichess keeps as variations.
    pub variations: Vec<String>,
}

impl Log {
    pub fn games_in(&self, round: &str) -> impl Iterator<Item = &Game> {
        let ids = self.places.iter().filter(move |place| *place.1 == round);
        ids.map(|(id, _)| &self.games[id])
    }

    /// Lichess ends a round only when all of its games have results.
    pub fn is_finished(&self, round: &str) -> bool {
        let mut games = self.games_in(round).peekable();
        games.peek().is_some() && games.all(|game| game.ending.is_some())
    }

    /// A game past a round's limit is dropped with no error.
    fn take(&mut self, round: &'static str, game: Game) {
        let (id, new) = (game.tag("GameId").unwrap().to_owned(), pgn::moves(&game));
        if self.games.contains_key(&id) || self.games_in(round).count() < MAX_GAMES {
            self.places.insert(id.clone(), round);
            let old = self.games.insert(id, game).as_ref().map(pgn::moves);
            self.variations
                .extend(old.filter(|old| !new.starts_with(old)));
        }
    }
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
    let request = Request::read(connection);
    let (header, body) = (|name| request.header(name), request.body.clone());
    let (games, mut log) = (pgn::games(&body), log.lock().unwrap());
    let rounds = [&[ROUND], &log.later_rounds[..]].concat();
    let asks = |line: String| request.line == line;
    let is_pushed = |id: &&str| asks(format!("POST /api/broadcast/round/{id}/push"));
    let (round, is_large) = (
        rounds.iter().copied().find(is_pushed),
        body.len() > MAX_BODY_BYTES,
    );
    let mood = round.and_then(|_| log.moods.pop_front());
    log.requests.extend(round.map(|_| (Instant::now(), body)));
    let is_allowed = header("authorization") == format!("Bearer {TOKEN}");
    let (status, reply) = match mood {
        _ if !is_allowed => (401, json!({"error": "No such token"})),
        _ if asks(format!("GET /api/broadcast/-/-/{ROUND}")) => (
            200,
            json!({"round": {"id": ROUND}, "tour": {"id": BROADCAST}}),
        ),
        _ if asks(format!("GET /api/broadcast/{BROADCAST}")) => {
            let ids = ["eArLiEr1"].iter().chain(&rounds);
            (
                200,
                json!({"rounds": Vec::from_iter(ids.map(|id| json!({"id": id})))}),
            )
        }
        _ if round.is_none() => (404, json!({"error": "Not found"})),
        _ if is_large => (413, json!({"error": "Request Entity Too Large"})),
        _ if header("content-type") != "text/plain; charset=utf-8" => {
            (400, json!({"error": "Bad input"}))
        }
        Some(Mood::HasSource) => {
            let error = json!({"tags": {}, "error": "The round has a source"});
            (200, json!({"games": [error]}))
        }
        Some(Mood::Silent) => return,
        Some(Mood::Status(status)) => (status, json!({"error": header("authorization")})),
        mood => {
            let verdict = |(index, game): (usize, Game)| {
                let is_named = |side| game.tag(side).is_some_and(|name| name.chars().count() > 1);
                let tags: BTreeMap<_, _> = game.tags.iter().cloned().collect();
                let is_refused = index == 0 && matches!(mood, Some(Mood::RefusesFirst));
                if is_refused || !is_named("White") || !is_named("Black") {
                    return json!({"tags": tags, "error": "Not today"});
                }
                let moves = game.plies.len();
                if !matches!(mood, Some(Mood::Forgets)) {
                    log.take(round.unwrap(), game);
                }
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
