//! Pushes the round to a Lichess broadcast, one request at a time.
//!
//! Nothing is queued. Each request holds every game of which Lichess lacks the current state, so
//! corrections and outages need no special handling.

mod round;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;
use ureq::Agent;

pub(super) use self::round::RoundUrl;
use super::error::FaultLog;
use super::relay::{Sink, SinkStatus};
use super::secret::Secret;
use super::snapshot::{EncodedGame, Snapshot};
use super::{BroadcastError, install_cryptography};
use kibitz_ecs::settings::BroadcastSettings;

const TOKEN_VARIABLE: &str = "LICHESS_TOKEN";

/// The most that Lichess takes in one request.
const MAX_GAMES: usize = 100;

/// The pause between requests, which batches moves and stays below the rate limit.
const PAUSE: Duration = Duration::from_secs(1);

/// Lichess asks for a full minute after a 429. Also used after errors that the operator must fix.
const LONG_PAUSE: Duration = Duration::from_secs(61);

/// The pause after a failure doubles up to this.
const MAX_BACK_OFF: Duration = Duration::from_secs(16);

/// How long to wait before a refused game is sent again unchanged.
const RESEND_INTERVAL: Duration = Duration::from_secs(10);

/// After this many refusals in a row, `track` no longer waits for Lichess when it ends.
const MAX_REFUSALS: u32 = 3;

/// The status that is used when the request gets no response.
const NO_ANSWER: u16 = 0;

const TIMEOUT: Duration = Duration::from_secs(20);

/// The most characters of a Lichess error that a warning quotes.
const MAX_QUOTE: usize = 200;

#[derive(Default, Deserialize)]
#[serde(default)]
struct PushResponse {
    games: Option<Vec<GameStatus>>,
    error: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GameStatus {
    tags: Value,
    error: Option<String>,
}

/// The state of a game that was last sent to Lichess.
#[derive(Default)]
struct SentGame {
    pgn: String,
    refused: Option<Instant>,
    fault_log: FaultLog,
}

pub(super) struct Pusher {
    agent: Agent,
    url: String,
    token: Secret,
    sent_games: HashMap<String, SentGame>,
    back_off: Duration,
    refusals: u32,
    fault_log: FaultLog,
}

impl Pusher {
    pub fn new(round: &str, settings: &BroadcastSettings) -> Result<Self, BroadcastError> {
        let RoundUrl { url, is_local } = RoundUrl::new(round, &settings.lichess)?;
        let token = Secret::find(TOKEN_VARIABLE, &settings.token_file, "token_file")?;
        let token = token.filter(|token| token.0.bytes().all(|c| c.is_ascii_graphic()));
        let token = token.ok_or_else(|| {
            BroadcastError(format!(
                "there is no Lichess token; put one with the scope study:write, and nothing else, \
                 in {TOKEN_VARIABLE} or in the file that `token_file` names in the settings"
            ))
        })?;
        install_cryptography();
        let mut config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .user_agent(concat!("kibitz/", env!("CARGO_PKG_VERSION")))
            .timeout_global(Some(TIMEOUT));
        if is_local {
            config = config.proxy(None);
        }
        Ok(Self {
            agent: config.build().into(),
            url,
            token,
            sent_games: HashMap::new(),
            back_off: PAUSE,
            refusals: 0,
            fault_log: FaultLog::default(),
        })
    }

    fn is_refused(&self, key: &str) -> bool {
        self.sent_games
            .get(key)
            .is_some_and(|offer| offer.refused.is_some())
    }

    fn is_due(&self, game: &EncodedGame) -> bool {
        self.sent_games.get(&game.listed.key).is_none_or(|offer| {
            offer.pgn != game.pgn
                || offer
                    .refused
                    .is_some_and(|at| at.elapsed() >= RESEND_INTERVAL)
        })
    }

    fn post(&self, games: &[&Arc<EncodedGame>]) -> Result<(u16, PushResponse), ureq::Error> {
        let pgns: Vec<&str> = games.iter().map(|game| &*game.pgn).collect();
        let mut response = self
            .agent
            .post(&self.url)
            .header("Authorization", format!("Bearer {}", self.token.0))
            .content_type("text/plain; charset=utf-8")
            .send(pgns.join("\n"))?;
        let body = response.body_mut().read_to_vec().unwrap_or_default();
        let answer = serde_json::from_slice(&body).unwrap_or_default();
        Ok((response.status().as_u16(), answer))
    }

    /// Sends games, and returns how long to wait before the next request.
    fn push(&mut self, games: &[&Arc<EncodedGame>]) -> Duration {
        let (status, answer) = self.post(games).unwrap_or_else(|error| {
            let error = Some(error.to_string().into());
            (NO_ANSWER, PushResponse { games: None, error })
        });
        if let (200, Some(statuses)) = (status, &answer.games) {
            self.record_statuses(games, statuses);
            self.fault_log.end("Lichess takes the games again");
            self.back_off = PAUSE;
            let is_refused = |game: &&Arc<EncodedGame>| self.is_refused(&game.listed.key);
            self.refusals = if games.iter().all(is_refused) {
                self.refusals + 1
            } else {
                0
            };
            return PAUSE;
        }
        let why = match answer.error {
            Some(Value::String(words)) => self.quote(&words),
            Some(other) => self.quote(&other.to_string()),
            None => format!("status {status}"),
        };
        let (way_out, pause) = match status {
            400 => ("check that the round has no source URL", self.back_off),
            401 | 403 => (
                "give a token with the scope study:write, of an account that may edit the round",
                LONG_PAUSE,
            ),
            404 => ("check the round given with --push", LONG_PAUSE),
            429 => ("it asks for a minute's rest", LONG_PAUSE),
            _ => ("they are kept and sent again", self.back_off),
        };
        self.fault_log.report(format_args!(
            "Lichess has not taken the games ({why}); {way_out}"
        ));
        self.refusals = match status {
            400 => self.refusals + 1,
            401 | 403 | 404 => MAX_REFUSALS,
            _ => 0,
        };
        self.back_off = (self.back_off * 2).min(MAX_BACK_OFF);
        pause
    }

    /// A 200 can hold an error for each game, or leave a game out.
    fn record_statuses(&mut self, games: &[&Arc<EncodedGame>], statuses: &[GameStatus]) {
        for (index, game) in games.iter().enumerate() {
            let by_key = statuses
                .iter()
                .find(|v| v.tags["GameId"] == game.listed.key);
            let by_place = statuses
                .get(index)
                .filter(|_| statuses.len() == games.len());
            let error = match by_key.or(by_place) {
                Some(verdict) => verdict.error.as_ref().map(|error| self.quote(error)),
                None => Some("the answer leaves it out".to_owned()),
            };
            let offer = self.sent_games.entry(game.listed.key.clone()).or_default();
            offer.pgn.clone_from(&game.pgn);
            offer.refused = error.as_ref().map(|_| Instant::now());
            let board = game.board;
            match error {
                Some(error) => offer.fault_log.report(format_args!(
                    "Lichess refused the game on board {board} ({error}); check its moves and \
                     names. It is offered again"
                )),
                None => offer
                    .fault_log
                    .end(format_args!("Lichess has taken board {board}")),
            }
        }
    }

    /// Prepares text from Lichess for the log. The text could contain the token.
    fn quote(&self, words: &str) -> String {
        let words = words.replace(&self.token.0, "…");
        words.chars().take(MAX_QUOTE).collect()
    }
}

impl Sink for Pusher {
    fn is_stuck(&self) -> bool {
        self.refusals >= MAX_REFUSALS
    }

    fn deliver(&mut self, snapshot: &Snapshot) -> SinkStatus {
        let keys: HashSet<&str> = snapshot.keys().collect();
        self.sent_games.retain(|key, _| keys.contains(&**key));
        // A game whose moves were all taken back is vacant, but must still be sent.
        let is_wanted = |game: &&Arc<EncodedGame>| {
            !game.listed.is_vacant() || self.sent_games.contains_key(&game.listed.key)
        };
        let wanted = snapshot.games.iter().filter(is_wanted);
        let mut due: Vec<_> = wanted.filter(|game| self.is_due(game)).collect();
        if due.len() > MAX_GAMES {
            due.sort_by_key(|game| game.changed);
            due.truncate(MAX_GAMES);
        }
        if !due.is_empty() {
            SinkStatus::Rest(self.push(&due))
        } else if snapshot.keys().any(|key| self.is_refused(key)) {
            SinkStatus::Partial(PAUSE)
        } else {
            SinkStatus::Done
        }
    }
}
