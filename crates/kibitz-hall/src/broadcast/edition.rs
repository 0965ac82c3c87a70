//! The round as the public has it at one moment. Every public output is made from this alone.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use axum::body::Bytes;
use serde_json::{Value, json};

use super::json::{VERSION, describe};
use super::listed::Listed;
use super::publicity::Rules;
use super::timeline::Timeline;

#[derive(Default)]
pub(super) struct Edition {
    /// Rises with each change.
    pub number: u64,
    pub rules: Rules,
    /// By board, and then by time.
    pub games: Vec<Arc<Printed>>,
    pgn: OnceLock<Bytes>,
    json: OnceLock<Bytes>,
}

/// One game in each of its forms.
pub(super) struct Printed {
    /// What it was made from, which may hold advice.
    source: Arc<Listed>,
    pub board: usize,
    pub listed: Listed,
    pub pgn: String,
    /// The edition in which it last changed, and the one in which it did before that.
    pub changed: u64,
    pub changed_before: Option<u64>,
    /// As JSON, and as JSON with only the moves that differ from that earlier edition's.
    pub whole: Bytes,
    pub news: Bytes,
}

impl Edition {
    /// The next edition, unless the public would see no difference.
    pub fn next(&self, timeline: &Timeline, rules: Rules) -> Option<Self> {
        let number = self.number + 1;
        let before: HashMap<&str, &Arc<Printed>> = self
            .games
            .iter()
            .map(|old| (&*old.listed.key, old))
            .collect();
        let games: Vec<Arc<Printed>> = (distinct(timeline).into_iter())
            .map(|(board, source)| {
                let old = before.get(&*source.key).copied();
                let unmoved = old.filter(|old| old.board == board && rules == self.rules);
                if let Some(old) = unmoved.filter(|old| Arc::ptr_eq(&old.source, source)) {
                    return old.clone();
                }
                let listed = rules.censor(source);
                match unmoved.filter(|old| old.listed == listed) {
                    Some(old) => old.clone(),
                    None => Arc::new(Printed::new(source, board, listed, rules, old, number)),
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
    pub fn played(&self) -> impl Iterator<Item = &Arc<Printed>> {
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

/// Each game once. A pair that has moved is on two boards for a moment, and the longer game stands.
fn distinct(timeline: &Timeline) -> Vec<(usize, &Arc<Listed>)> {
    let boards = timeline.shown();
    let mut games: Vec<_> = boards
        .flat_map(|(board, games)| games.iter().map(move |game| (board, game)))
        .collect();
    let mut longest: HashMap<&str, &Arc<Listed>> = HashMap::new();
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

impl Printed {
    fn new(
        source: &Arc<Listed>,
        board: usize,
        listed: Listed,
        rules: Rules,
        old: Option<&Arc<Self>>,
        edition: u64,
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
            changed: edition,
            changed_before: old.map(|old| old.changed),
            whole,
            news: described.to_string().into(),
        }
    }
}
