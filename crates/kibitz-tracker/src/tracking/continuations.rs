//! What may have happened on the board since a story's last picture.

mod irregular;
mod odds;

use std::collections::HashMap;

use shakmaty::{Bitboard, Board, Chess, Move, Position};

use self::odds::{cost_of_move, cost_of_sequel};
use super::costs;
use super::line::Line;
use super::story::Story;
use crate::vision::{Judge, differing};
use kibitz_game::{GameResult, Reason};

/// How many unfinished sequences of each length are taken further.
const SEQUENCES_KEPT: usize = 48;

/// How far to look.
#[derive(Debug, Clone, Copy)]
pub(super) struct Reach {
    /// The most moves in a row.
    pub plies: usize,
    /// The shortest line that takebacks may leave; `None` allows none.
    pub floor: Option<usize>,
    /// How many of the continuations that look best are scored exactly.
    pub finalists: usize,
    /// Whether the board may have come to show what is no position.
    pub has_interims: bool,
    /// Whether a hand is in the picture.
    pub has_hand: bool,
}

/// One thing that may have happened.
#[derive(Clone)]
pub(super) struct Continuation {
    /// How many of the story's moves still stand.
    pub kept: usize,
    pub moves: Vec<Move>,
    /// The result that kings in the centre give.
    pub signal: Option<GameResult>,
    /// What stands on the board then.
    pub board: Board,
    /// Whether that is no position of the game.
    pub is_interim: bool,
    pub cost: f32,
    /// How well it fits the picture.
    pub score: f32,
}

/// Scores placements against one picture, given what the picture before it showed.
pub(super) struct Scorer<'a> {
    pub judge: Judge<'a>,
    pub shown: Board,
    hidden: Bitboard,
    unmoved: f32,
    exact: HashMap<Board, f32>,
}

impl<'a> Scorer<'a> {
    pub fn new(judge: Judge<'a>, shown: Board, hidden: Bitboard) -> Self {
        Self {
            unmoved: judge.unmoved(),
            judge,
            shown,
            hidden,

            exact: HashMap::new(),
        }
    }

    /// The likeliest continuations of a story, scored. Nothing having moved is always among them.
    pub fn continuations(&mut self, story: &Story, reach: Reach) -> Vec<Continuation> {
        let line = &story.line;
        let mut found = vec![self.halt(line, 0.0)];
        if story.declared.is_some() {
            found[0].board = story.shown.clone();
        }
        if line.ending().is_none() && (story.declared.is_none() || story.played.is_some()) {
            self.extend(line, 0.0, reach.plies, &mut found);
        }
        if let Some(floor) = reach.floor {
            for earlier in line
                .ancestry()
                .skip(1)
                .take_while(|earlier| earlier.len() >= floor)
            {
                let back = line.len() - earlier.len();
                let cost = match back {
                    // Such moves may never have been made.
                    _ if earlier.len() >= line.sure_part().len() => costs::FURTHER_TAKEBACK,
                    1 if story.wound_from.is_some() || story.played.is_some() => {
                        costs::FURTHER_TAKEBACK
                    }
                    1 => costs::TAKEBACK,
                    _ => costs::WIND_BACK,
                };
                found.push(self.halt(earlier, cost));
                // A wind-back is followed by one move of the new line, or by the game's own moves.
                let plies = if back <= 2 { reach.plies + 1 - back } else { 0 };
                self.extend(earlier, cost, plies, &mut found);
            }
            // The kings may still be on their way, so a result that they gave can give way to another.
            let is_signalled = story
                .declared
                .is_some_and(|ending| ending.reason == Reason::KingsInCentre)
                && story.line.len() == story.game().len();
            if (story.ending().is_none() && story.played.is_none())
                || (is_signalled && (story.shown.kings() & Bitboard::CENTER).count() == 2)
            {
                self.signals(story, &mut found);
            }
        }
        for continuation in &mut found {
            continuation.cost += cost_of_sequel(story, continuation);
        }

        // The estimate adds up single squares, so it is off where the pieces of a move overlap.
        let is_plain =
            |c: &Continuation| c.kept == line.len() && c.moves.len() <= 1 && c.signal.is_none();
        let (mut finalists, mut others): (Vec<_>, Vec<_>) = found.into_iter().partition(is_plain);
        keep_best(&mut others, reach.finalists, |other| {
            other.score - other.cost
        });
        finalists.append(&mut others);
        for finalist in &mut finalists {
            if finalist.signal.is_none()
                && (story.declared.is_none()
                    || finalist.kept < line.len()
                    || !finalist.moves.is_empty())
            {
                finalist.board = line
                    .cut(finalist.kept)
                    .placement_after(&finalist.moves, &finalist.board);
            }
            finalist.score = self.score(&finalist.board);
            finalist.cost += self.cost_of_unseen(finalist);
        }
        if story.declared.is_none() {
            self.add_interims(story, reach, &mut finalists);
        }
        finalists
    }

    fn score(&mut self, board: &Board) -> f32 {
        let judge = &mut self.judge;
        self.unmoved
            + *self
                .exact
                .entry(board.clone())
                .or_insert_with(|| judge.gain(board))
    }

    /// The sum of the single squares' gains, and of only those that are gains.
    fn estimate(&mut self, board: &Board) -> (f32, f32) {
        differing(&self.shown, board)
            .into_iter()
            .fold((0.0, 0.0), |(all, gains), square| {
                let gain = self.judge.gain_of(square, board.piece_at(square));
                (all + gain, gains + gain.max(0.0))
            })
    }

    /// What a move adds to the [estimate](Self::estimate) of a position's placement.
    fn estimate_of_move(&mut self, position: &Chess, legal: Move) -> (f32, f32) {
        let turn = position.turn();
        let Move::Normal {
            role,
            from,
            capture,
            to,
            promotion,
        } = legal
        else {
            let mut after = position.clone();
            after.play_unchecked(legal);
            let (old, new) = (
                self.estimate(position.board()),
                self.estimate(after.board()),
            );
            return (new.0 - old.0, new.1 - old.1);
        };
        let left = self.judge.gain_of(from, None);
        let stood = self.judge.gain_of(from, Some(role.of(turn)));
        let came = self
            .judge
            .gain_of(to, Some(promotion.unwrap_or(role).of(turn)));
        let taken = self.judge.gain_of(to, capture.map(|role| role.of(!turn)));
        (
            left - stood + came - taken,
            left.max(0.0) - stood.max(0.0) + came.max(0.0) - taken.max(0.0),
        )
    }

    fn halt(&mut self, line: &Line, cost: f32) -> Continuation {
        let board = line.position().board().clone();
        Continuation {
            kept: line.len(),
            moves: Vec::new(),
            signal: None,
            is_interim: false,
            score: self.estimate(&board).0,
            board,
            cost,
        }
    }

    /// Adds sequences of up to `plies` legal moves from the end of a line.
    fn extend(&mut self, line: &Line, cost: f32, plies: usize, found: &mut Vec<Continuation>) {
        struct Sequence {
            from: usize,
            last: Move,
            cost: f32,
            score: f32,
            /// A piece may move again, so only what an unfinished sequence gets right counts.
            promise: f32,
        }
        let mut open = vec![(Vec::<Move>::new(), line.position().clone(), cost)];
        for ply in 0..plies {
            let mut sequences = Vec::new();
            for (from, (moves, position, cost)) in open.iter().enumerate() {
                let so_far = self.estimate(position.board());
                for last in position.legal_moves() {
                    let cost = cost + cost_of_move(moves, last);
                    let added = self.estimate_of_move(position, last);
                    let (score, gains) = (so_far.0 + added.0, so_far.1 + added.1);
                    let promise = gains + 0.2 * score - cost;
                    sequences.push(Sequence {
                        from,
                        last,
                        cost,
                        score,
                        promise,
                    });
                }
            }
            let moves_of =
                |sequence: &Sequence| [&open[sequence.from].0[..], &[sequence.last]].concat();
            let position_of = |sequence: &Sequence| {
                let mut position = open[sequence.from].1.clone();
                position.play_unchecked(sequence.last);
                position
            };
            let mut finished: Vec<&Sequence> = sequences.iter().collect();
            if ply > 0 {
                keep_best(&mut finished, SEQUENCES_KEPT, |sequence| {
                    sequence.score - sequence.cost
                });
            }
            found.extend(finished.into_iter().map(|sequence| Continuation {
                kept: line.len(),
                moves: moves_of(sequence),
                signal: None,
                is_interim: false,
                board: position_of(sequence).board().clone(),
                cost: sequence.cost,
                score: sequence.score,
            }));
            if ply + 1 < plies {
                let width = if plies > 3 {
                    4 * SEQUENCES_KEPT
                } else {
                    SEQUENCES_KEPT
                };
                keep_best(&mut sequences, width, |sequence| sequence.promise);
                open = (sequences.iter())
                    .map(|s| (moves_of(s), position_of(s), s.cost))
                    .collect();
            }
        }
    }
}

fn keep_best<T>(items: &mut Vec<T>, count: usize, merit: impl Fn(&T) -> f32) {
    if items.len() > count {
        items.select_nth_unstable_by(count, |a, b| merit(b).total_cmp(&merit(a)));
        items.truncate(count);
    }
}
