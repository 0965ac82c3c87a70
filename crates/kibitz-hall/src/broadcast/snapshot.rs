//! The round as the public sees it at one moment. Every public output is made from this alone.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use axum::body::Bytes;
use serde_json::{Value, json};

use super::game::BroadcastGame;
use super::json::{VERSION, describe};
use super::publicity::PublicRules;
use super::timeline::Timeline;

#[derive(Default)]
pub(super) struct Snapshot {
    /// Increases with each change.
    pub number: u64,
    pub rules: PublicRules,
    /// By board, and then by time.
    pub games: Vec<Arc<EncodedGame>>,
    pgn: OnceLock<Bytes>,
    json: OnceLock<Bytes>,
}

/// One game, encoded for each output.
pub(super) struct EncodedGame {
    /// The uncensored game that this was made from.
    source: Arc<BroadcastGame>,
    pub board: usize,
    pub listed: BroadcastGame,
    pub pgn: String,
    /// The numbers of the last two snapshots in which the game changed.
    pub changed: u64,
    pub changed_before: Option<u64>,
    /// The whole game as JSON, and the same with only the moves since `changed_before`.
    pub whole: Bytes,
    pub delta: Bytes,
}

impl Snapshot {
    /// The next snapshot, or `None` if the public would see no difference.
    pub fn next(&self, timeline: &Timeline, rules: PublicRules) -> Option<Self> {
        let number = self.number + 1;
        let before: HashMap<&str, &Arc<EncodedGame>> = self
            .games
            .iter()
            .map(|old| (&*old.listed.key, old))
            .collect();
        let games: Vec<Arc<EncodedGame>> = (distinct(timeline).into_iter())
            .map(|(board, source)| {
                let old = before.get(&*source.key).copied();
                let unmoved = old.filter(|old| old.board == board && rules == self.rules);
                if let Some(old) = unmoved.filter(|old| Arc::ptr_eq(&old.source, source)) {
                    return old.clone();
                }
                let listed = rules.censor(source);
                match unmoved.filter(|old| old.listed == listed) {
                    Some(old) => old.clone(),
                    None => Arc::new(EncodedGame::new(source, board, listed, rules, old, number)),
                }
            })
            .collect();
        let is_same = games
            .iter()
            .map(Arc::as_ptr)
            .eq(self.games.iter().map(Arc::as_ptr));
        (!is_same || rules != self.rules || self.number == 0).then(|| Self {
            number,
            rules,
            games,
            ..Self::default()
        })
    }

    /// The games that a PGN holds.
    pub fn played(&self) -> impl Iterator<Item = &Arc<EncodedGame>> {
        self.games.iter().filter(|game| !game.listed.is_vacant())
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.games.iter().map(|game| &*game.listed.key)
    }

    pub fn pgn(&self) -> &Bytes {
        self.pgn.get_or_init(|| {
            let games: Vec<&str> = self.played().map(|game| &*game.pgn).collect();
            games.join("\n").into()
        })
    }

    pub fn json(&self) -> &Bytes {
        self.json.get_or_init(|| {
            let delay = json!(self.rules.delay);
            let head = format!(r#"{{"version":{VERSION},"delay":{delay},"games":["#);
            let games: Vec<&[u8]> = self.games.iter().map(|game| &*game.whole).collect();
            [head.as_bytes(), &games.join(&b','), b"]}"].concat().into()
        })
    }
}

/// Each game once. A pair that has moved is on two boards for a moment, and the longer game is kept.
fn distinct(timeline: &Timeline) -> Vec<(usize, &Arc<BroadcastGame>)> {
    let boards = timeline.shown();
    let mut games: Vec<_> = boards
        .flat_map(|(board, games)| games.iter().map(move |game| (board, game)))
        .collect();
    let mut longest: HashMap<&str, &Arc<BroadcastGame>> = HashMap::new();
    for &(_, game) in &games {
        let best = longest.entry(&game.key).or_insert(game);
        if game.game.plies.len() > best.game.plies.len() {
            *best = game;
        }
    }
    games.retain(|(_, game)| {
        longest
            .get(&*game.key)
            .is_some_and(|b| Arc::ptr_eq(b, game))
    });
    games
}

impl EncodedGame {
    fn new(
        source: &Arc<BroadcastGame>,
        board: usize,
        listed: BroadcastGame,
        rules: PublicRules,
        old: Option<&Arc<Self>>,
        snapshot: u64,
    ) -> Self {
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
            source: source.clone(),
            board,
            pgn: listed.game.to_pgn(),
            listed,
            changed: snapshot,
            changed_before: old.map(|old| old.changed),
            whole,
            delta: described.to_string().into(),
        }
    }
}
