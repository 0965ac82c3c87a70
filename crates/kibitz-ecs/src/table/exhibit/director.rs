//! Which of many boards the screen follows.

use std::collections::BTreeMap;

use super::Moment;
use kibitz_game::Game;

/// Seconds for which a board keeps the screen, so that a viewer can take its position in.
const MIN_STAY: f64 = 12.0;
/// Seconds after which the board on the screen no longer gets a bonus for being there.
const LONG_STAY: f64 = 45.0;
/// Seconds in which an event loses half its worth.
const HALF_LIFE: f64 = 15.0;
/// What a plain move is worth, a big one, a result, and a clock that is about to run out.
const MOVE: f64 = 1.0;
const BIG_MOVE: f64 = 3.0;
const RESULT: f64 = 12.0;
const TIME_TROUBLE: f64 = 2.5;
/// Seconds on a running clock that count as about to run out.
const SHORT_OF_TIME: f64 = 60.0;
/// What a board in play gains for each minute in which it has not been shown.
const UNSEEN_PER_MINUTE: f64 = 0.5;
/// Seconds for which one board is large, and for which the grid then stands.
const GRID_TURNS: (f64, f64) = (60.0, 20.0);
/// The same for the standings and the pairings.
const LIST_TURNS: (f64, f64) = (90.0, 20.0);

/// One board that the screen could follow.
#[derive(Debug, Clone, Copy)]
pub struct BoardCandidate<'a> {
    /// Its number.
    pub board: usize,
    /// Its game.
    pub game: &'a Game,
    /// Whether that is being played.
    pub is_playing: bool,
    /// The seconds of the side whose time runs.
    pub time_left: Option<f64>,
}

#[derive(Debug, Clone, Copy)]
struct BoardActivity {
    /// The game's length, and whether it had ended.
    seen: (usize, bool),
    worth: f64,
    at: f64,
    last_shown: f64,
}

impl BoardActivity {
    fn worth_at(&self, now: f64) -> f64 {
        self.worth * 0.5_f64.powf((now - self.at) / HALF_LIFE)
    }
}

/// Follows the action: results first, then big moves, time trouble, moves, and boards long unseen.
#[derive(Debug, Clone, Default)]
pub struct Director {
    activity: BTreeMap<usize, BoardActivity>,
    /// The board that it follows, and since when.
    followed: Option<(usize, f64)>,
    /// When the grid's next turn begins.
    grid_at: Option<f64>,
    /// The same for the lists, and how many turns they have had.
    lists_at: Option<f64>,
    list_turns: usize,
}

impl Director {
    /// The board to follow now. While `is_held` it stays with the one that it has.
    pub fn choose(
        &mut self,
        now: f64,
        candidates: &[BoardCandidate],
        is_held: bool,
    ) -> Option<usize> {
        candidates
            .iter()
            .for_each(|candidate| self.note(now, candidate));
        let find = |board| candidates.iter().find(|candidate| candidate.board == board);
        let followed = self
            .followed
            .and_then(|(board, since)| Some((find(board)?, now - since)));
        let interest = |candidate: &BoardCandidate| {
            let activity = self.activity[&candidate.board];
            let is_short = candidate.time_left.is_some_and(|left| left < SHORT_OF_TIME);
            let waited = (now - activity.last_shown) / 60.0;
            let playing =
                MOVE + UNSEEN_PER_MINUTE * waited + if is_short { TIME_TROUBLE } else { 0.0 };
            let staying = match followed {
                Some((own, stay)) if own.board == candidate.board && stay < LONG_STAY => MOVE,
                _ => 0.0,
            };
            if candidate.is_playing {
                activity.worth_at(now) + playing + staying
            } else if self.has_fresh_result(now, candidate.board) {
                activity.worth_at(now)
            } else {
                0.0
            }
        };
        // Of equals, the lowest number wins.
        let best = candidates
            .iter()
            .rev()
            .max_by(|a, b| interest(a).total_cmp(&interest(b)))?;
        let board = match followed {
            Some((own, stay))
                if is_held
                    || (own.is_playing && stay < MIN_STAY)
                    || interest(own) >= interest(best) =>
            {
                own.board
            }
            _ => self.followed.insert((best.board, now)).0,
        };
        if let Some(activity) = self.activity.get_mut(&board) {
            activity.last_shown = now;
        }
        Some(board)
    }

    /// The boards whose games have ended lately, and have not been on the screen since.
    pub fn fresh_results(&mut self, now: f64, candidates: &[BoardCandidate]) -> Vec<usize> {
        candidates
            .iter()
            .for_each(|candidate| self.note(now, candidate));
        let boards = candidates.iter().map(|candidate| candidate.board);
        boards
            .filter(|&board| self.has_fresh_result(now, board))
            .collect()
    }

    fn has_fresh_result(&self, now: f64, board: usize) -> bool {
        let is_fresh = |activity: &BoardActivity| {
            activity.last_shown < activity.at && activity.worth_at(now) > MOVE / 4.0
        };
        self.activity
            .get(&board)
            .is_some_and(|activity| activity.seen.1 && is_fresh(activity))
    }

    /// Whether it is the grid's turn. While `is_held` the one large board stays.
    pub fn shows_grid(&mut self, now: f64, is_held: bool) -> bool {
        has_turn(self.grid_at.get_or_insert(now), GRID_TURNS, now, is_held)
    }

    /// For how many seconds the standings and the pairings have been shown in all, if it is their
    /// turn. Call it only while there are any.
    pub fn shows_lists(&mut self, now: f64, is_held: bool) -> Option<f64> {
        let begins = self.lists_at.get_or_insert(now);
        self.list_turns += usize::from(now >= *begins + LIST_TURNS.1);
        has_turn(begins, LIST_TURNS, now, is_held)
            .then_some(self.list_turns as f64 * LIST_TURNS.1 + now - *begins)
    }

    fn note(&mut self, now: f64, candidate: &BoardCandidate) {
        let seen = (candidate.game.plies.len(), candidate.game.ending.is_some());
        let activity = self
            .activity
            .entry(candidate.board)
            .or_insert(BoardActivity {
                seen,
                worth: 0.0,
                at: now,
                last_shown: now,
            });
        if activity.seen != seen {
            let worth = match seen {
                (_, true) => RESULT,
                (0, _) => 0.0,
                _ if Moment::ending(candidate.game).is_some() => BIG_MOVE,
                _ => MOVE,
            };
            (activity.worth, activity.at, activity.seen) =
                (worth.max(activity.worth_at(now)), now, seen);
        }
    }
}

/// Whether a view's turn is on. `begins` is when its next turn does, and is moved on as turns end.
fn has_turn(begins: &mut f64, (pause, length): (f64, f64), now: f64, is_held: bool) -> bool {
    if now >= *begins + length {
        *begins = now + pause;
    } else if is_held {
        *begins = begins.max(now + MIN_STAY);
    }
    now >= *begins
}
