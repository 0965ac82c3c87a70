//! A stand-in for Lichess's Board API on loopback, by its published specification.

use std::collections::{HashMap, VecDeque};
use std::io::{self, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use base64::Engine;
use kibitz_game::{Game, Reason};
use serde_json::{Value, json};
use shakmaty::{CastlingMode, Color, Position};

use kibitz_testing::server::Request;

pub const TOKEN: &str = "lip_notARealToken";
pub const GAME: &str = "gAmE0001";
const KEEP_ALIVE: Duration = Duration::from_secs(1);

/// What happens to a move.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    /// This status is answered, and the move is not taken.
    Status(u16),
    /// The move is taken, and then every connection breaks before any answer.
    TakenUnanswered,
    /// The connection breaks, and the move is not taken.
    Lost,
}

#[derive(Default)]
pub struct Site {
    pub faults: VecDeque<Fault>,
    /// Each request's time, and its method and path with any body.
    pub requests: Vec<(Instant, String)>,
    /// The game, with the user's side.
    pub game: Option<(Game, Color)>,
    /// Further fields of its state, such as the status and the offers.
    pub state: HashMap<&'static str, Value>,
    /// Lines for the event stream and for the game's stream, besides the game itself.
    pub events: Vec<Value>,
    pub game_events: Vec<Value>,
    /// Raising it breaks all streams.
    pub connection: usize,
    /// The PKCE challenge of the last login.
    challenge: String,
}

impl Site {
    pub fn begin(&mut self, user: Color) {
        (self.game, self.state) = (Some((Game::default(), user)), HashMap::new());
    }

    pub fn play(&mut self, uci: &str) -> Option<()> {
        let game = &mut self.game.as_mut()?.0;
        game.play(uci.parse().ok()?).ok()?;
        if game.ending.is_some_and(|it| it.reason == Reason::Checkmate) {
            let winner = (!game.position().turn()).to_string();
            self.state
                .extend([("status", json!("mate")), ("winner", json!(winner))]);
        }
        Some(())
    }

    /// Castling is written as the king taking its rook, as Lichess may do.
    pub fn moves(&self) -> String {
        let game = self
            .game
            .as_ref()
            .map(|it| &it.0)
            .cloned()
            .unwrap_or_default();
        let plies = game.plies.iter().zip(game.positions());
        let name = |(ply, before): (&kibitz_game::Ply, shakmaty::Chess)| {
            ply.uci
                .to_move(&before)
                .unwrap()
                .to_uci(CastlingMode::Chess960)
                .to_string()
        };
        Vec::from_iter(plies.map(name)).join(" ")
    }

    /// The requests that begin so.
    pub fn requested(&self, start: &str) -> Vec<String> {
        let all = self
            .requests
            .iter()
            .filter_map(|it| it.1.strip_prefix(start));
        all.map(|rest| rest.trim().to_owned()).collect()
    }

    fn game_state(&self) -> Value {
        let mut state = json!({"type": "gameState", "moves": self.moves(), "status": "started",
            "wtime": 754_000, "btime": 321_000, "winc": 10_000, "binc": 10_000});
        self.state
            .iter()
            .for_each(|(name, value)| state[name] = value.clone());
        state
    }

    fn is_on(&self) -> bool {
        self.game.is_some() && !self.state.contains_key("status")
    }

    /// All that a stream has to tell now. It sends each line that is new.
    fn lines(&self, is_game: bool, is_first: bool) -> Vec<Value> {
        let Some((_, user)) = &self.game else {
            return self.events.clone();
        };
        if !is_game {
            let kind = if self.is_on() {
                "gameStart"
            } else {
                "gameFinish"
            };
            let game = json!({"type": kind, "game": {"gameId": GAME, "color": user.to_string(), "speed": "rapid",
                "opponent": {"id": "other", "username": "Other"}, "compat": {"bot": false, "board": true}}});
            return [vec![game], self.events.clone()].concat();
        }
        let mut players = [
            json!({"id": "user", "name": "User", "rating": 1500}),
            json!({"id": "other", "name": "Other", "rating": 1600}),
        ];
        players.rotate_left(usize::from(user.is_black()));
        let whole = json!({"type": "gameFull", "id": GAME, "variant": {"key": "standard"}, "rated": false,
            "clock": {"initial": 900_000, "increment": 10_000}, "white": players[0], "black": players[1],
            "initialFen": "startpos", "state": self.game_state()});
        let first = is_first.then_some(whole).into_iter();
        first
            .chain([self.game_state()])
            .chain(self.game_events.clone())
            .collect()
    }

    /// `None` breaks the connection.
    fn act(&mut self, action: &str) -> Option<(u16, Value)> {
        let refusal = Some((400, json!({"error": "Not your turn, or game already over"})));
        let (user, turn) = self
            .game
            .as_ref()
            .map(|(game, user)| (*user, game.position().turn()))?;
        let is_offered = |what| {
            self.state
                .contains_key(&*((!user).fold_wb("w", "b").to_owned() + what))
        };
        let finish = |status: &str, winner: Option<Color>| {
            let mut fields = vec![("status", json!(status))];
            fields.extend(winner.map(|it| ("winner", json!(it.to_string()))));
            fields
        };
        let fields = match (action, action.strip_prefix("move/")) {
            _ if !self.is_on() => return refusal,
            (_, Some(uci)) => match self.faults.pop_front() {
                Some(Fault::Status(status)) => return Some((status, json!({"error": "Not now"}))),
                Some(Fault::Lost) => return None,
                _ if turn != user || self.play(uci).is_none() => return refusal,
                Some(Fault::TakenUnanswered) => {
                    self.connection += 1;
                    return None;
                }
                None => Vec::new(),
            },
            ("resign", _) => finish("resign", Some(!user)),
            ("abort", _) => finish("aborted", None),
            ("claim-victory", _) => finish("timeout", Some(user)),
            ("draw/yes", _) if is_offered("draw") => finish("draw", None),
            ("takeback/yes", _) if is_offered("takeback") => {
                let game = &mut self.game.as_mut()?.0;
                *game = game.until(game.plies.len() - 1 - usize::from(turn != user));
                self.state.clear();
                Vec::new()
            }
            ("draw/yes", _) => vec![(user.fold_wb("wdraw", "bdraw"), json!(true))],
            _ => return refusal,
        };
        self.state.extend(fields);
        Some((200, json!({"ok": true})))
    }
}

pub struct BoardApi {
    pub address: String,
    site: Arc<Mutex<Site>>,
}

impl BoardApi {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let site = Arc::<Mutex<Site>>::default();
        let shared = site.clone();
        thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                let site = shared.clone();
                thread::spawn(move || answer(&connection, &site));
            }
        });
        Self { address, site }
    }

    pub fn site(&self) -> MutexGuard<'_, Site> {
        self.site.lock().unwrap()
    }
}

fn answer(mut connection: &TcpStream, shared: &Mutex<Site>) -> io::Result<()> {
    let request = Request::read(connection);
    let (path, query) = request
        .line
        .split_once('?')
        .unwrap_or((&request.line, &request.body));
    let form: HashMap<_, _> = url::form_urlencoded::parse(query.as_bytes()).collect();
    let mut site = shared.lock().unwrap();
    site.requests
        .push((Instant::now(), format!("{} {}", request.line, request.body)));
    let is_allowed = request.header("authorization") == format!("Bearer {TOKEN}");
    let (status, reply) = match path {
        "GET /oauth" => {
            site.challenge = form["code_challenge"].to_string();
            let back = format!(
                "{}?code=granted&state={}",
                form["redirect_uri"], form["state"]
            );
            return write!(
                connection,
                "HTTP/1.1 303 -\r\nLocation: {back}\r\nConnection: close\r\n\r\n"
            );
        }
        "POST /api/token" => {
            let digest =
                ring::digest::digest(&ring::digest::SHA256, form["code_verifier"].as_bytes());
            let is_right = base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(digest) == site.challenge;
            assert!(is_right && form["code"] == "granted");
            (
                200,
                json!({"token_type": "Bearer", "access_token": TOKEN, "expires_in": 31_536_000}),
            )
        }
        _ if !is_allowed => (401, json!({"error": "No such token"})),
        "DELETE /api/token" => (204, json!({})),
        "GET /api/account" => (200, json!({"id": "user", "username": "User"})),
        "POST /api/challenge/ai" | "POST /api/challenge/gAmE0001/accept" => {
            site.begin(Color::White);
            site.events.clear();
            (201, json!({"id": GAME}))
        }
        "POST /api/study/sTuDy001/import-pgn" => (200, json!({"chapters": [{"id": "cHaPtEr1"}]})),
        "POST /api/study/fUlL0064/import-pgn" => {
            (200, json!({"chapters": [], "error": "Too many chapters"}))
        }
        "GET /api/stream/event"
        | "GET /api/board/game/stream/gAmE0001"
        | "POST /api/board/seek"
        | "POST /api/challenge/Other" => {
            drop(site);
            return stream(connection, shared, path);
        }
        _ => match path
            .strip_prefix("POST /api/board/game/gAmE0001/")
            .map(|it| site.act(it))
        {
            Some(Some(reply)) => reply,
            Some(None) => return Ok(()),
            None => (404, json!({"error": "Not found"})),
        },
    };
    write!(
        connection,
        "HTTP/1.1 {status} -\r\nConnection: close\r\n\r\n{reply}"
    )
}

fn stream(mut connection: &TcpStream, site: &Mutex<Site>, path: &str) -> io::Result<()> {
    write!(
        connection,
        "HTTP/1.1 200 OK\r\nContent-Type: application/x-ndjson\r\nConnection: close\r\n\r\n"
    )?;
    let (is_search, is_game) = (path.starts_with("POST"), path.contains("/game/"));
    let (own, mut sent, mut pinged) = (
        site.lock().unwrap().connection,
        None::<Vec<Value>>,
        Instant::now(),
    );
    loop {
        let site = site.lock().unwrap();
        if site.connection != own || (is_search && site.is_on()) {
            return Ok(());
        }
        let lines = if is_search {
            Vec::new()
        } else {
            site.lines(is_game, sent.is_none())
        };
        let is_over = is_game && !site.is_on();
        drop(site);
        for line in lines
            .iter()
            .filter(|it| sent.as_ref().is_none_or(|sent| !sent.contains(it)))
        {
            writeln!(connection, "{line}")?;
        }
        if is_over {
            return Ok(());
        }
        if pinged.elapsed() > KEEP_ALIVE {
            writeln!(connection)?;
            pinged = Instant::now();
        }
        sent = Some(lines);
        thread::sleep(Duration::from_millis(20));
    }
}
