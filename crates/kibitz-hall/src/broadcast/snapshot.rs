//! The round as the public sees it at one moment. Every public output is made from this alone.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use axum::body::Bytes;
use serde_json::{Value, json};

use super::EventSummary;
use super::game::{BoardGames, BroadcastGame, NO_BOARD};
use super::json::{VERSION, describe};
use super::publicity::PublicRules;
use super::timeline::Timeline;
use crate::is_same_list;
use kibitz_game::Ending;

#[derive(Default)]
pub(super) struct Snapshot {
    /// Increases with each change.
    pub number: u64,
    pub rules: PublicRules,
    /// The current games, by board and then by time.
    pub games: Vec<Arc<EncodedGame>>,
    /// The byes, and the games of earlier rounds.
    others: Vec<Arc<EncodedGame>>,
    pub event: Arc<EventSummary>,
    /// The number of the last snapshot in which those or the event changed.
    pub revision: u64,
    pgn: OnceLock<Bytes>,
    json: OnceLock<Bytes>,
}

/// One game, encoded for each output.
pub(super) struct EncodedGame {
    /// The uncensored game that this was made from.
    pub source: Arc<BroadcastGame>,
    pub board: usize,
    pub listed: BroadcastGame,
    pub pgn: String,
    /// The PGN with names that Lichess accepts, where that differs.
    padded_pgn: Option<String>,
    /// The numbers of the last two snapshots in which the game changed.
    pub changed: u64,
    pub changed_before: Option<u64>,
    /// The whole game as JSON, and the same with only the moves since `changed_before`.
    pub whole: Bytes,
    pub delta: Bytes,
}

impl Snapshot {
    /// The next snapshot, or `None` if the public would see no difference.
    pub fn next(
        &self,
        timeline: &Timeline,
        pairings: &BoardGames,
        rules: PublicRules,
    ) -> Option<Self> {
        let number = self.number + 1;
        let before = self.all().map(|old| (&*old.listed.key, old));
        let before = HashMap::<_, _>::from_iter(before);
        let encode = |source: Arc<BroadcastGame>| {
            let old = before.get(&*source.key).copied();
            let kept = old.filter(|_| rules == self.rules);
            if let Some(old) = kept.filter(|old| Arc::ptr_eq(&old.source, &source)) {
                return old.clone();
            }
            let listed = rules.censor(&source);
            match kept.filter(|old| old.listed == listed) {
                Some(old) => old.clone(),
                None => {
                    // A spectator has only the current games.
                    let old = old.filter(|old| !old.listed.is_earlier);
                    Arc::new(EncodedGame::new(source, listed, rules, old, number))
                }
            }
        };
        let encoded = public_games(timeline, pairings).into_iter().map(encode);
        let (others, games): (Vec<_>, Vec<_>) =
            encoded.partition(|it| it.listed.is_earlier || it.board == NO_BOARD);
        let has_same_others = is_same_list(&others, &self.others);
        if has_same_others
            && is_same_list(&games, &self.games)
            && rules == self.rules
            && self.number > 0
        {
            return None;
        }
        let mut next = Self {
            number,
            rules,
            games,
            others,
            event: self.event.clone(),
            revision: self.revision,
            ..Self::default()
        };
        if !has_same_others || !next.results().eq(self.results()) {
            let event = EventSummary::of(&Vec::from_iter(next.of_the_event()));
            (next.event, next.revision) = (Arc::new(event), number);
        }
        Some(next)
    }

    fn all(&self) -> impl Iterator<Item = &Arc<EncodedGame>> {
        self.games.iter().chain(&self.others)
    }

    /// The games of all rounds, without the byes.
    pub fn all_games(&self) -> impl Iterator<Item = &Arc<EncodedGame>> {
        self.all().filter(|game| game.board != NO_BOARD)
    }

    pub fn find(&self, key: &str) -> Option<&Arc<EncodedGame>> {
        self.all_games().find(|game| game.listed.key == key)
    }

    fn of_the_event(&self) -> impl Iterator<Item = &BroadcastGame> {
        let all = self.all().map(|game| &game.listed);
        all.filter(|listed| listed.round().is_some())
    }

    /// All that the event's summary depends on.
    fn results(&self) -> impl Iterator<Item = (&[(String, String)], Option<Ending>, bool)> {
        let games = self.of_the_event().map(|listed| &listed.game);
        games.map(|game| (&game.tags[..], game.ending, game.plies.is_empty()))
    }

    /// The games that a PGN holds.
    pub fn played(&self) -> impl Iterator<Item = &Arc<EncodedGame>> {
        self.games.iter().filter(|game| !game.listed.is_vacant())
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.games.iter().map(|game| &*game.listed.key)
    }

    pub fn pgn(&self) -> &Bytes {
        self.pgn.get_or_init(|| pgn_of(self.played()))
    }

    pub fn json(&self) -> &Bytes {
        self.json.get_or_init(|| self.json_of(&self.games))
    }

    pub fn json_of<'a>(&self, games: impl IntoIterator<Item = &'a Arc<EncodedGame>>) -> Bytes {
        let (delay, rounds) = (json!(self.rules.delay), json!(self.event.standings.rounds));
        let byes = json!(self.event.byes);
        let head = format!(
            r#"{{"version":{VERSION},"delay":{delay},"rounds":{rounds},"byes":{byes},"games":["#
        );
        let games = Vec::from_iter(games.into_iter().map(|game| &*game.whole));
        [head.as_bytes(), &games.join(&b','), b"]}"].concat().into()
    }
}

pub(super) fn pgn_of<'a>(games: impl IntoIterator<Item = &'a Arc<EncodedGame>>) -> Bytes {
    let games = Vec::from_iter(games.into_iter().map(|game| &*game.pgn));
    games.join("\n").into()
}

/// What the delay has released, with the pairings that are public at once, by board.
fn public_games(timeline: &Timeline, pairings: &BoardGames) -> BoardGames {
    let mut games = distinct(timeline);
    let places = HashMap::<_, _>::from_iter(games.iter().map(|it| it.key.clone()).zip(0..));
    for pairing in pairings {
        let Some(shown) = places.get(&pairing.key).map(|at| &mut games[*at]) else {
            games.push(pairing.clone());
            continue;
        };
        let seats = |it: &BroadcastGame| {
            ["White", "Black", "Board"].map(|tag| it.game.tag(tag).map(str::to_owned))
        };
        let is_unplayed = shown.game.plies.is_empty() && shown.game.ending.is_none();
        if pairing.board() == NO_BOARD {
            shown.clone_from(pairing);
        } else if is_unplayed && seats(shown) != seats(pairing) {
            Arc::make_mut(shown)
                .game
                .tags
                .clone_from(&pairing.game.tags);
        }
    }
    games.sort_by_cached_key(|game| game.board());
    games
}

/// Each game once. A pair that has moved is on two boards for a moment, and the longer game is kept.
fn distinct(timeline: &Timeline) -> BoardGames {
    let all = || timeline.shown().flat_map(|(_, games)| games);
    let mut longest: HashMap<&str, &Arc<BroadcastGame>> = HashMap::new();
    for game in all() {
        let best = longest.entry(&game.key).or_insert(game);
        if game.game.plies.len() > best.game.plies.len() {
            *best = game;
        }
    }
    let kept = all().filter(|game| Arc::ptr_eq(longest[&*game.key], game));
    kept.cloned().collect()
}

/// The PGN for Lichess, if that differs. It would take each part for a game, and it treats a name of
/// one letter as missing, and may drop the game.
fn padded_pgn(listed: &BroadcastGame) -> Option<String> {
    let mut padded = listed
        .game
        .earlier_parts
        .first()
        .map(|_| listed.game.clone());
    for side in ["White", "Black"] {
        if let Some(name) = listed.game.tag(side).filter(|it| it.chars().count() == 1) {
            let game = padded.get_or_insert_with(|| listed.game.clone());
            game.set_tag(side, format!("{name}."));
        }
    }
    padded.map(|game| game.last_part_to_pgn())
}

impl EncodedGame {
    pub fn pgn_for_lichess(&self) -> &str {
        self.padded_pgn.as_ref().unwrap_or(&self.pgn)
    }

    fn new(
        source: Arc<BroadcastGame>,
        listed: BroadcastGame,
        rules: PublicRules,
        old: Option<&Arc<Self>>,
        snapshot: u64,
    ) -> Self {
        let board = listed.board();
        let mut described = describe(&listed, board, rules);
        let whole = described.to_string().into();
        let related = old.filter(|old| old.listed.game.start == listed.game.start);
        let old_plies = related.iter().flat_map(|old| &old.listed.game.plies);
        let kept = old_plies
            .zip(&listed.game.plies)
            .take_while(|(a, b)| a == b)
            .count();
        if let Value::Array(moves) = &mut described["moves"] {
            moves.drain(..kept.min(moves.len()));
        }
        described["kept"] = kept.into();
        Self {
            source,
            board,
            padded_pgn: padded_pgn(&listed),
            pgn: listed.game.to_pgn(),
            listed,
            changed: snapshot,
            changed_before: old.map(|old| old.changed),
            whole,
            delta: described.to_string().into(),
        }
    }
}
