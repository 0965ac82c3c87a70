//! Pushing the round to a Lichess broadcast, one request at a time.
//!
//! Nothing is queued. Each request holds the games that Lichess does not have as they now stand, so
//! a correction is a push like any other and an outage costs only time.

mod round;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;
use ureq::Agent;

pub(super) use self::round::Round;
use super::edition::{Edition, Printed};
use super::relay::{Delivery, Outlet};
use super::secret::Secret;
use super::trouble::Trouble;
use super::{BroadcastError, install_cryptography};
use kibitz_ecs::settings::BroadcastSettings;

const TOKEN_VARIABLE: &str = "LICHESS_TOKEN";

/// The most that Lichess takes in one request.
const MAX_GAMES: usize = 100;

/// The pause between requests, which gathers a hall's moves and keeps clear of the rate limit.
const PAUSE: Duration = Duration::from_secs(1);

/// Lichess asks for a full minute after a 429. It also serves where only a person can help.
const LONG_PAUSE: Duration = Duration::from_secs(61);

/// The pause after a failure doubles up to this.
const MAX_BACK_OFF: Duration = Duration::from_secs(16);

/// How soon a game that was refused is offered again unchanged.
const SECOND_OFFER: Duration = Duration::from_secs(10);

/// After so many refusals in a row, the end of `track` waits no longer.
const MAX_REFUSALS: u32 = 3;

/// Stands for a status when the request itself fails.
const NO_ANSWER: u16 = 0;

const TIMEOUT: Duration = Duration::from_secs(20);

/// The most characters of Lichess's words that a warning quotes.
const MAX_QUOTE: usize = 200;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer {
    games: Option<Vec<Verdict>>,
    error: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Verdict {
    tags: Value,
    error: Option<String>,
}

/// The last that Lichess has heard of a game.
#[derive(Default)]
struct Offer {
    pgn: String,
    refused: Option<Instant>,
    trouble: Trouble,
}

pub(super) struct Pusher {
    agent: Agent,
    url: String,
    token: Secret,
    offers: HashMap<String, Offer>,
    back_off: Duration,
    refusals: u32,
    trouble: Trouble,
}

impl Pusher {
    pub fn new(round: &str, settings: &BroadcastSettings) -> Result<Self, BroadcastError> {
        let Round { url, is_local } = Round::new(round, &settings.lichess)?;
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
            offers: HashMap::new(),
            back_off: PAUSE,
            refusals: 0,
            trouble: Trouble::default(),
        })
    }

    fn is_refused(&self, key: &str) -> bool {
        self.offers
            .get(key)
            .is_some_and(|offer| offer.refused.is_some())
    }

    fn is_due(&self, game: &Printed) -> bool {
        self.offers.get(&game.listed.key).is_none_or(|offer| {
            offer.pgn != game.pgn || offer.refused.is_some_and(|at| at.elapsed() >= SECOND_OFFER)
        })
    }

    fn post(&self, games: &[&Arc<Printed>]) -> Result<(u16, Answer), ureq::Error> {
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
    fn push(&mut self, games: &[&Arc<Printed>]) -> Duration {
        let (status, answer) = self.post(games).unwrap_or_else(|error| {
            let error = Some(error.to_string().into());
            (NO_ANSWER, Answer { games: None, error })
        });
        if let (200, Some(verdicts)) = (status, &answer.games) {
            self.note(games, verdicts);
            self.trouble.end("Lichess takes the games again");
            self.back_off = PAUSE;
            let is_refused = |game: &&Arc<Printed>| self.is_refused(&game.listed.key);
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
        self.trouble.report(format_args!(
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
    fn note(&mut self, games: &[&Arc<Printed>], verdicts: &[Verdict]) {
        for (index, game) in games.iter().enumerate() {
            let by_key = verdicts
                .iter()
                .find(|v| v.tags["GameId"] == game.listed.key);
            let by_place = verdicts
                .get(index)
                .filter(|_| verdicts.len() == games.len());
            let error = match by_key.or(by_place) {
                Some(verdict) => verdict.error.as_ref().map(|error| self.quote(error)),
                None => Some("the answer leaves it out".to_owned()),
            };
            let offer = self.offers.entry(game.listed.key.clone()).or_default();
            offer.pgn.clone_from(&game.pgn);
            offer.refused = error.as_ref().map(|_| Instant::now());
            let board = game.board;
            match error {
                Some(error) => offer.trouble.report(format_args!(
                    "Lichess refused the game on board {board} ({error}); check its moves and \
                     names. It is offered again"
                )),
                None => offer
                    .trouble
                    .end(format_args!("Lichess has taken board {board}")),
            }
        }
    }

    /// Words from outside, which could repeat the token.
    fn quote(&self, words: &str) -> String {
        let words = words.replace(&self.token.0, "…");
        words.chars().take(MAX_QUOTE).collect()
    }
}

impl Outlet for Pusher {
    fn is_stuck(&self) -> bool {
        self.refusals >= MAX_REFUSALS
    }

    fn deliver(&mut self, edition: &Edition) -> Delivery {
        let keys: HashSet<&str> = edition.keys().collect();
        self.offers.retain(|key, _| keys.contains(&**key));
        // A game whose moves have all been taken back is vacant, and Lichess must hear of that.
        let is_wanted = |game: &&Arc<Printed>| {
            !game.listed.is_vacant() || self.offers.contains_key(&game.listed.key)
        };
        let wanted = edition.games.iter().filter(is_wanted);
        let mut due: Vec<_> = wanted.filter(|game| self.is_due(game)).collect();
        if due.len() > MAX_GAMES {
            due.sort_by_key(|game| game.changed);
            due.truncate(MAX_GAMES);
        }
        if !due.is_empty() {
            Delivery::Rest(self.push(&due))
        } else if edition.keys().any(|key| self.is_refused(key)) {
            Delivery::Partial(PAUSE)
        } else {
            Delivery::Done
        }
    }
}
