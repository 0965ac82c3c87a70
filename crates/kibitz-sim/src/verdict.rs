//! Compares the games that were read with those that were played.

use shakmaty::Position;

use super::{Seen, TrueGame};
use kibitz_game::Game;

/// How a reading compares with the truth.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    /// Every game, move, variation and result is right.
    Whole,
    /// This is wrong, and the record warns of it at that place.
    Flagged(String),
    /// This is wrong, and nothing says so.
    Silent(String),
}

impl Verdict {
    /// Judges the games read from a script's footage.
    ///
    /// Moves that had no picture may come in another order, if they lead to the right position and
    /// are marked unsure.
    pub fn of(read: &[Game], truth: &[TrueGame]) -> Self {
        // After a loss, play may go on in a record of its own, from a position that begins no game.
        let is_continuation = |index: usize| {
            let board = read[index].start.position().board();
            let is_start = |game: &TrueGame| game.positions()[0].board() == board;
            index > 0 && read[index - 1].lost.is_some() && !truth.iter().any(is_start)
        };
        let games = (0..read.len()).filter(|index| !is_continuation(*index));
        let games = Vec::from_iter(games.map(|index| &read[index]));
        let verdicts = games
            .iter()
            .zip(truth)
            .map(|(read, truth)| of_game(read, truth));
        let count = format!("{} games read, {} played", read.len(), truth.len());
        // A missing or a further game must be flagged by the game before it.
        let before = games[..games.len().min(truth.len())].last();
        let says_so = games.len() == truth.len()
            || [before, games.last()]
                .iter()
                .flatten()
                .any(|it| it.lost.is_some());
        let is_miscounted = read.len() != truth.len() || games.len() != truth.len();
        let of_count = if says_so {
            Self::Flagged(count)
        } else {
            Self::Silent(count)
        };
        let verdicts = verdicts.chain(is_miscounted.then_some(of_count));
        let gravity = |verdict: &Self| match verdict {
            Self::Whole => 0,
            Self::Flagged(_) => 1,
            Self::Silent(_) => 2,
        };
        verdicts.max_by_key(gravity).unwrap_or(Self::Whole)
    }
}

fn of_game(read: &Game, truth: &TrueGame) -> Verdict {
    let right = right_plies(read, truth);
    let is_unsure =
        |plies: std::ops::Range<usize>| read.plies[plies].iter().any(|ply| ply.doubt.is_some());
    let count = read.plies.len();
    if right < count.max(truth.plies.len()) {
        let ply_of = |uci: Option<String>| uci.unwrap_or_else(|| "nothing".to_owned());
        let what = format!(
            "ply {}: read {}, played {}",
            right + 1,
            ply_of(read.plies.get(right).map(|ply| ply.uci.to_string())),
            ply_of(truth.plies.get(right).map(|ply| ply.uci.to_string())),
        );
        let near = right.min(count.saturating_sub(1))..count.min(right + 3);
        let warns = (read.lost.is_some() && near.end == count) || is_unsure(near);
        return if warns {
            Verdict::Flagged(what)
        } else {
            Verdict::Silent(what)
        };
    }
    let result = read.ending.map(|ending| ending.result);
    match (&read.lost, truth.lost) {
        (Some(reason), false) => Verdict::Flagged(format!("lost: {reason}")),
        (None, true) if is_unsure(count.saturating_sub(1)..count) => {
            Verdict::Flagged("an illegal move is only doubted".to_owned())
        }
        (None, true) => Verdict::Silent("an illegal move went unnoticed".to_owned()),
        _ if result != truth.result && is_unsure(count.saturating_sub(1)..count) => {
            Verdict::Flagged(format!("result {result:?}"))
        }
        _ if result != truth.result => {
            Verdict::Silent(format!("result {result:?}, not {:?}", truth.result))
        }
        // The game itself is right, so this does not count as wrong in silence.
        _ if read.variations != truth.variations => {
            Verdict::Flagged("the variations differ".to_owned())
        }
        _ => Verdict::Whole,
    }
}

/// How many plies are right before the first wrong one.
fn right_plies(read: &Game, truth: &TrueGame) -> usize {
    let (positions, true_positions) = (read.positions(), truth.positions());
    let shared = read.plies.len().min(truth.plies.len());
    let mut right = 0;
    while right < shared {
        if read.plies[right].uci == truth.plies[right].uci {
            right += 1;
            continue;
        }
        let unseen = truth.plies[right..]
            .iter()
            .take_while(|ply| !matches!(ply.seen, Seen::Clear(_)))
            .count();
        let end = (right + unseen + 1).min(shared);
        let rejoins = (right + 2..=end)
            .find(|&after| positions[after].board() == true_positions[after].board());
        match rejoins.filter(|&after| {
            read.plies[right..after]
                .iter()
                .any(|ply| ply.doubt.is_some())
        }) {
            Some(after) => right = after,
            None => break,
        }
    }
    right
}
