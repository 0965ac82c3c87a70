//! Pushes the games to a Lichess broadcast, one request at a time.
//!
//! Nothing is queued. Each request holds games of which Lichess lacks the current state, so
//! corrections and outages need no special handling.

mod round;
mod schedule;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;

pub(super) use self::round::RoundUrl;
use self::schedule::{Destination, Schedule};
use super::BroadcastError;
use super::error::FaultLog;
use super::relay::{Sink, SinkStatus};
use super::snapshot::{EncodedGame, Snapshot};
use crate::lichess::{Body, Client, Failure, TOKEN_VARIABLE};
use crate::secret::Secret;
use kibitz_ecs::settings::BroadcastSettings;

/// The most games that Lichess keeps in one round. It drops any more without an error.
const MAX_GAMES: usize = 100;
/// The largest body that Lichess takes.
const MAX_BODY_BYTES: usize = 512 << 10;

/// The pause between requests, which batches moves and stays below the rate limit.
const PAUSE: Duration = Duration::from_secs(1);
/// Lichess asks for a full minute after a 429. Also used after errors that the operator must fix.
const LONG_PAUSE: Duration = Duration::from_secs(61);
/// The pause after a failure doubles up to this.
const MAX_BACK_OFF: Duration = Duration::from_secs(16);
/// How long to wait before a refused game is sent again, or a missing round looked for again.
const RETRY_INTERVAL: Duration = Duration::from_secs(10);
/// Lichess may lose a game that it has accepted, so the current round is sent again this often.
const REFRESH_INTERVAL: Duration = Duration::from_secs(60);

/// After this many refusals in a row, `track` no longer waits for Lichess when it ends.
const MAX_REFUSALS: u32 = 3;

#[derive(Deserialize)]
struct PushResponse {
    games: Vec<GameStatus>,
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
    at: Option<Instant>,
    fault_log: FaultLog,
}

pub(super) struct Pusher {
    client: Client,
    schedule: Schedule,
    looked_up: Option<Instant>,
    sent_games: HashMap<String, SentGame>,
    /// The games that each Lichess round has been given, by its id.
    admitted: HashMap<String, HashSet<String>>,
    back_off: Duration,
    refusals: u32,
    fault_log: FaultLog,
    /// For games that have no place on Lichess.
    unplaced_log: FaultLog,
    has_only_unplaced_games: bool,
}

fn client_for(round: &RoundUrl, settings: &BroadcastSettings) -> Result<Client, BroadcastError> {
    let token = Secret::find(TOKEN_VARIABLE, &settings.token_file, "token_file")?;
    let client = token.and_then(|token| Client::new(round.site.clone(), Some(token)).ok());
    client.ok_or_else(|| {
        BroadcastError(format!(
            "there is no Lichess token; put one with the scope study:write, and nothing else, \
             in {TOKEN_VARIABLE} or in the file that `token_file` names in the settings"
        ))
    })
}

impl Pusher {
    /// `folder` is where it notes which round it began with.
    pub fn new(
        round: &str,
        settings: &BroadcastSettings,
        folder: Option<&Path>,
    ) -> Result<Self, BroadcastError> {
        let round = RoundUrl::new(round, &settings.lichess)?;
        Ok(Self {
            client: client_for(&round, settings)?,
            schedule: Schedule::new(&round.id, folder),
            looked_up: None,
            sent_games: HashMap::new(),
            admitted: HashMap::new(),
            back_off: PAUSE,
            refusals: 0,
            fault_log: FaultLog::default(),
            unplaced_log: FaultLog::default(),
            has_only_unplaced_games: false,
        })
    }

    fn is_refused(&self, game: &EncodedGame) -> bool {
        let sent = self.sent_games.get(&game.listed.key);
        sent.is_some_and(|sent| sent.fault_log.is_failing())
    }

    fn is_due(&self, game: &EncodedGame) -> bool {
        let Some(sent) = self.sent_games.get(&game.listed.key) else {
            return true;
        };
        let age = sent.at.map_or(Duration::MAX, |at| at.elapsed());
        sent.pgn != game.pgn_for_lichess()
            || (sent.fault_log.is_failing() && age >= RETRY_INTERVAL)
            || (!game.listed.is_earlier && age >= REFRESH_INTERVAL)
    }

    /// The games that are due, each with its Lichess round, and why any others have no place there.
    fn due<'a>(
        &mut self,
        snapshot: &'a Snapshot,
    ) -> (Vec<(String, &'a EncodedGame)>, Option<Unplaced>) {
        let rounds = &snapshot.event.standings.rounds;
        if let Some(current) = snapshot.played().find_map(|game| game.listed.round()) {
            self.schedule.begin(current, rounds);
        }
        let (mut due, mut unplaced) = (Vec::new(), None);
        for game in snapshot.all_games() {
            let (key, round) = (&game.listed.key, game.listed.round());
            // A game whose moves were all taken back is vacant, but must still be sent.
            if game.listed.is_announced
                || (game.listed.is_vacant() && !self.sent_games.contains_key(key))
            {
                continue;
            }
            let id = match self.schedule.destination(round, rounds) {
                Destination::Round(id) => id.to_owned(),
                Destination::Nowhere => continue,
                Destination::Missing => {
                    unplaced = round.map(|round| Unplaced::NoRound(round.to_owned()));
                    continue;
                }
            };
            let admitted = self.admitted.entry(id.clone()).or_default();
            if admitted.len() >= MAX_GAMES && !admitted.contains(key) {
                unplaced.get_or_insert(Unplaced::RoundIsFull);
                continue;
            }
            admitted.insert(key.clone());
            due.extend(self.is_due(game).then_some((id, &**game)));
        }
        (due, unplaced)
    }

    /// Sends as many of the games as fit one request, and returns how long to wait before the next.
    fn push(&mut self, mut due: Vec<(String, &EncodedGame)>) -> Duration {
        // What has waited longest goes first, so that no game starves.
        due.sort_by_key(|(_, game)| self.sent_games.get(&game.listed.key).and_then(|it| it.at));
        let (mut games, mut body, id) = (Vec::new(), String::new(), &due[0].0);
        for (_, game) in due.iter().filter(|(other, _)| other == id) {
            let pgn = game.pgn_for_lichess();
            if games.is_empty() || body.len() + pgn.len() < MAX_BODY_BYTES {
                body.extend([pgn, "\n"]);
                games.push(*game);
            }
        }
        let statuses = match self
            .client
            .request(&format!("broadcast/round/{id}/push"), Body::Text(&body))
        {
            Ok(PushResponse { games }) => games,
            Err(failure) => return self.note_failure(&failure),
        };
        // A fault of the whole round comes as one error that belongs to no game.
        if let [
            GameStatus {
                tags,
                error: Some(error),
            },
        ] = &statuses[..]
            && tags.as_object().is_none_or(|tags| tags.is_empty())
        {
            let (status, cause) = (Some(400), self.client.quote(error));
            return self.note_failure(&Failure { status, cause });
        }
        self.record_statuses(&games, &statuses);
        self.fault_log.end("Lichess takes the games again");
        self.back_off = PAUSE;
        let are_refused = games.iter().all(|game| self.is_refused(game));
        self.refusals = if are_refused { self.refusals + 1 } else { 0 };
        PAUSE
    }

    /// Warns, and returns how long to wait before the next request.
    fn note_failure(&mut self, Failure { status, cause }: &Failure) -> Duration {
        let (way_out, pause, refusals) = match status {
            Some(400) => (
                "check that the round has no source URL",
                self.back_off,
                self.refusals + 1,
            ),
            Some(401 | 403) => (
                "give a token with the scope study:write, of an account that may edit the round",
                LONG_PAUSE,
                MAX_REFUSALS,
            ),
            Some(404) => (
                "check the round given with --push",
                LONG_PAUSE,
                MAX_REFUSALS,
            ),
            Some(429) => ("it asks for a minute's rest", LONG_PAUSE, 0),
            _ => ("they are kept and sent again", self.back_off, 0),
        };
        self.fault_log.report(format_args!(
            "Lichess has not taken the games ({cause}); {way_out}"
        ));
        (self.refusals, self.back_off) = (refusals, (self.back_off * 2).min(MAX_BACK_OFF));
        pause
    }

    /// A 200 can hold an error for each game, or leave a game out.
    fn record_statuses(&mut self, games: &[&EncodedGame], statuses: &[GameStatus]) {
        for (index, game) in games.iter().enumerate() {
            let key = &game.listed.key;
            let by_key = statuses.iter().find(|it| it.tags["GameId"] == *key);
            let by_place = statuses
                .get(index)
                .filter(|_| statuses.len() == games.len());
            let error = match by_key.or(by_place) {
                Some(status) => status.error.as_ref().map(|error| self.client.quote(error)),
                None => Some("the answer leaves it out".to_owned()),
            };
            let sent = self.sent_games.entry(key.clone()).or_default();
            (sent.pgn, sent.at) = (game.pgn_for_lichess().to_owned(), Some(Instant::now()));
            let board = game.board;
            match error {
                Some(error) => sent.fault_log.report(format_args!(
                    "Lichess refused the game on board {board} ({error}); check its moves and \
                     names. It is offered again"
                )),
                None => sent
                    .fault_log
                    .end(format_args!("Lichess has taken board {board}")),
            }
        }
    }

    /// Looks for the broadcast's later rounds, and returns how long to wait before the next request.
    fn look_up_rounds(&mut self) -> Duration {
        self.looked_up = Some(Instant::now());
        match self.schedule.look_up(&self.client) {
            Err(failure) if failure.status == Some(429) => self.note_failure(&failure),
            // The warning about the missing round gives the way out.
            _ => PAUSE,
        }
    }
}

/// Why some games have no place on Lichess.
#[derive(Debug, thiserror::Error)]
enum Unplaced {
    #[error(
        "Lichess shows no round for round {0}; add one to the broadcast there, or start Kibitz \
         again with that round's address for --push"
    )]
    NoRound(String),
    #[error(
        "Lichess keeps only {MAX_GAMES} games in a round, so the others are not sent; give them a \
         Kibitz and a round of their own"
    )]
    RoundIsFull,
}

impl Sink for Pusher {
    fn is_stuck(&self) -> bool {
        self.refusals >= MAX_REFUSALS || self.has_only_unplaced_games
    }

    fn refresh_interval(&self) -> Duration {
        RETRY_INTERVAL
    }

    fn deliver(&mut self, snapshot: &Snapshot) -> SinkStatus {
        let keys = HashSet::<&String>::from_iter(snapshot.all_games().map(|it| &it.listed.key));
        self.sent_games.retain(|key, _| keys.contains(key));
        let (due, unplaced) = self.due(snapshot);
        let may_look = self
            .looked_up
            .is_none_or(|at| at.elapsed() >= RETRY_INTERVAL);
        if matches!(unplaced, Some(Unplaced::NoRound(_))) && may_look {
            return SinkStatus::Rest(self.look_up_rounds());
        }
        match &unplaced {
            Some(why) => self.unplaced_log.report(why),
            None => self
                .unplaced_log
                .end("Lichess has a place for every game again"),
        }
        self.has_only_unplaced_games = due.is_empty() && unplaced.is_some();
        if !due.is_empty() {
            SinkStatus::Rest(self.push(due))
        } else if unplaced.is_some() || snapshot.all_games().any(|game| self.is_refused(game)) {
            SinkStatus::Partial(PAUSE)
        } else {
            SinkStatus::Done
        }
    }
}
