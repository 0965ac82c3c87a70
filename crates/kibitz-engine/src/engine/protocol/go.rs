//! The limits that a `go` command sets, and time management.

use std::time::Duration;

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position};

use crate::engine::Limits;

const LIMITS: [&str; 6] = ["depth", "nodes", "mate", "movetime", "wtime", "btime"];
/// The remaining time is divided among at most this many moves.
const MOVES_AHEAD: u32 = 24;
/// The soft limit: no new depth is begun after this share of a move's time, because each depth
/// takes about as long as all before it.
const SOFT_LIMIT_SHARE: f64 = 0.6;
/// The hard limit is this many times a move's share, but at most this part of the remaining time.
const HARD_LIMIT_FACTOR: u32 = 3;
const MAX_SHARE_OF_CLOCK: f64 = 0.7;

/// The number after a word. Some programs send a negative time.
fn number(line: &str, name: &str) -> Option<u64> {
    let mut words = line.split_whitespace().skip_while(|word| *word != name);
    let number: f64 = words.nth(1)?.parse().ok()?;
    Some(number as u64)
}

/// Whether the answer must wait for `stop`.
pub(super) fn is_infinite(line: &str) -> bool {
    line.split_whitespace()
        .any(|word| ["infinite", "ponder"].contains(&word))
        || LIMITS.iter().all(|name| number(line, name).is_none())
}

/// `overhead` is the time lost between sending a move and the clock stopping.
pub(super) fn limits(line: &str, position: &Chess, overhead: Duration) -> Limits {
    let small = |name| number(line, name).map(|n| n.min(u32::MAX.into()) as u32);
    let time = |name| small(name).map(|milliseconds| Duration::from_millis(milliseconds.into()));
    let moves = line.split_whitespace().skip_while(|w| *w != "searchmoves");
    let legal = |word: &str| word.parse::<UciMove>().ok()?.to_move(position).ok();
    let mut limits = Limits {
        among: moves.filter_map(legal).collect(),
        ..Limits::default()
    };
    if is_infinite(line) {
        return limits;
    }
    // Pruning and reductions can hide a quiet mate for some plies.
    let to_mate = small("mate").map(|moves| moves.saturating_mul(2).saturating_add(8));
    limits.depth = small("depth").or(to_mate);
    limits.nodes = number(line, "nodes");
    limits.time = time("movetime").map(|time| time - overhead.min(time / 20));

    let white = ["wtime", "winc", "btime"];
    let [clock, increment, other] = position.turn().fold_wb(white, ["btime", "binc", "wtime"]);
    if let Some(left) = time(clock).or(time(other)) {
        let left = left.saturating_sub(overhead);
        let moves = small("movestogo").filter(|moves| *moves > 0);
        let moves = moves.map_or(MOVES_AHEAD, |moves| moves.min(MOVES_AHEAD));
        let gained = time(increment).unwrap_or_default() * (moves - 1);
        let share = (left + gained).saturating_sub(overhead * (moves - 1)) / moves;
        let most = (share * HARD_LIMIT_FACTOR).min(left.mul_f64(MAX_SHARE_OF_CLOCK));
        limits.time = Some(limits.time.map_or(most, |time| time.min(most)));
        limits.enough = Some(share.min(most).mul_f64(SOFT_LIMIT_SHARE));
    }
    limits
}

#[cfg(test)]
mod tests {
    use super::*;

    fn most_milliseconds(line: &str) -> u128 {
        let limits = limits(line, &Chess::default(), Duration::from_millis(20));
        limits.time.unwrap().as_millis()
    }

    #[test]
    fn a_move_never_takes_the_whole_clock() {
        assert_eq!(most_milliseconds("go movetime 1000"), 980);
        assert_eq!(most_milliseconds("go wtime 60480 btime 5"), 7500);
        assert_eq!(most_milliseconds("go wtime 1020 btime 9 movestogo 1"), 700);
        assert_eq!(most_milliseconds("go wtime 120 btime 9 winc 5000"), 70);
        assert_eq!(most_milliseconds("go wtime -300 btime 60000"), 0);
    }
}
