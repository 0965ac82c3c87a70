//! What may have happened on the board since a story's last picture.

use std::collections::HashMap;

use shakmaty::{Bitboard, Board, Chess, Color, Move, Piece, Position, Role, Square, attacks};

use super::castling::{finishes_castling, halves_castling};
use super::costs;
use super::interim::{half_moves, halves, strays};
use super::line::Line;
use super::story::Story;
use crate::game::{GameResult, Reason};
use crate::vision::{Judge, differing};

/// How many unfinished sequences of each length are taken further.
const SEQUENCES_KEPT: usize = 48;
/// The share of a piece's outline that changes when another takes its place, at the least.
const LEAST_STIR: f32 = 0.08;
const CENTRE: [Square; 4] = [Square::D4, Square::E4, Square::D5, Square::E5];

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
    /// The gain of each piece, or of none, on each square, with the others as they were.
    swaps: Vec<Option<f32>>,
    exact: HashMap<Board, f32>,
}

impl<'a> Scorer<'a> {
    pub fn new(judge: Judge<'a>, shown: Board, hidden: Bitboard) -> Self {
        Self {
            unmoved: judge.unmoved(),
            judge,
            shown,
            hidden,
            swaps: vec![None; 64 * 13],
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
            if finishes_castling(line, continuation.kept, &continuation.moves) {
                continuation.cost -= costs::TAKEBACK + costs::MOVE;
            } else if halves_castling(line, continuation.kept, &continuation.moves) {
                continuation.cost += costs::UNEXPLAINED;
            } else if story.played.is_none() && slides_on(line, continuation) {
                continuation.cost -= costs::TAKEBACK + costs::MOVE - costs::SLIDE;
            } else if completes_interim(story, continuation) {
                continuation.cost -= costs::MOVE;
            }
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

    /// Adds the placements that are no position: the story's own and, if within reach, others.
    fn add_interims(&mut self, story: &Story, reach: Reach, found: &mut Vec<Continuation>) {
        let line = &story.line;
        let mut interims: Vec<(Board, f32)> = (story.interim.iter())
            .map(|interim| (interim.board.clone(), 0.0))
            .collect();
        if reach.has_interims {
            let (lifted, astray) = strays(&line.placement(), |square, piece| {
                self.gain_of(square, piece)
            });
            let kinds = if reach.has_hand {
                vec![(lifted, costs::IN_HAND)]
            } else {
                vec![
                    (half_moves(line), costs::HALF_MOVE),
                    (lifted, costs::LIFTED),
                    (astray, costs::ASTRAY),
                ]
            };
            // A move that only a picture with a hand showed may have been this piece on its way.
            let unconfirmed = (line.last().map(|(last, origin)| (last.to(), origin)))
                .filter(|(_, origin)| origin.has_hand && origin.picture == story.settled().0)
                .map(|(square, _)| square);
            let keeps_last =
                |board: &Board| unconfirmed.is_none_or(|to| board.piece_at(to).is_some());
            for (boards, cost) in kinds {
                interims.extend(
                    boards
                        .into_iter()
                        .filter(keeps_last)
                        .map(|board| (board, cost)),
                );
            }
        }
        for (board, cost) in interims {
            // What a legal move explains as cheaply needs no other explanation.
            let is_known = |other: &Continuation| {
                let sides = |board: &Board| (board.white(), board.black());
                sides(&other.board) == sides(&board)
                    && (other.is_interim || other.cost <= cost + costs::MOVE)
            };
            if cost == 0.0 || !found.iter().any(is_known) {
                let unseen = differing(&self.shown, &board) & self.hidden;
                found.push(Continuation {
                    score: self.score(&board),
                    board,
                    is_interim: true,
                    ..self.halt(line, cost + unseen.count() as f32 * costs::HIDDEN_END)
                });
            }
        }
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
                let gain = self.gain_of(square, board.piece_at(square));
                (all + gain, gains + gain.max(0.0))
            })
    }

    /// The gain of a piece, or of none, on one square. What stood there already gains by staying.
    fn gain_of(&mut self, square: Square, piece: Option<Piece>) -> f32 {
        if piece == self.shown.piece_at(square) {
            return f32::MAX;
        }
        let kind = piece.map_or(0, |piece| {
            usize::from(piece.role) + piece.color.fold_wb(0, 6)
        });
        *self.swaps[usize::from(square) * 13 + kind]
            .get_or_insert_with(|| self.judge.gain_of_swap(&self.shown, square, piece))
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
            position: Chess,
            cost: f32,
            score: f32,
            /// A piece may move again, so only what an unfinished sequence gets right counts.
            promise: f32,
        }
        let mut open = vec![(Vec::<Move>::new(), line.position().clone(), cost)];
        for ply in 0..plies {
            let mut sequences = Vec::new();
            for (from, (moves, position, cost)) in open.iter().enumerate() {
                for last in position.legal_moves() {
                    let mut position = position.clone();
                    position.play_unchecked(last);
                    let cost = cost + cost_of_move(moves, last);
                    let (score, gains) = self.estimate(position.board());
                    let promise = gains + 0.2 * score - cost;
                    sequences.push(Sequence {
                        from,
                        last,
                        position,
                        cost,
                        score,
                        promise,
                    });
                }
            }
            let moves_of =
                |sequence: &Sequence| [&open[sequence.from].0[..], &[sequence.last]].concat();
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
                board: sequence.position.board().clone(),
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
                    .map(|s| (moves_of(s), s.position.clone(), s.cost))
                    .collect();
            }
        }
    }

    /// Adds the ways to put both kings in the centre.
    fn signals(&mut self, story: &Story, found: &mut Vec<Continuation>) {
        let line = &story.line;
        // The first king to be put there may have been read as a move.
        let is_first_step = |line: &&Line| {
            line.last().is_some_and(|(last, origin)| {
                last.role() == Role::King
                    && !origin.vouched
                    && (origin.strained
                        || (origin.has_hand && origin.picture == story.picture)
                        || (CENTRE.contains(&last.to()) && !last.is_capture()))
            })
        };
        let line = line
            .ancestry()
            .take(2)
            .take_while(is_first_step)
            .last()
            .and_then(Line::parent)
            .unwrap_or(line);
        for (white, black) in CENTRE
            .into_iter()
            .flat_map(|white| CENTRE.map(|black| (white, black)))
        {
            if white == black || self.hidden.intersects(Bitboard::CENTER) {
                continue;
            }
            let mut board = line.placement();
            board
                .kings()
                .into_iter()
                .for_each(|king| board.discard_piece_at(king));
            board.set_piece_at(white, Color::White.king());
            board.set_piece_at(black, Color::Black.king());
            found.push(Continuation {
                kept: line.len(),
                moves: Vec::new(),
                signal: Some(match (white.is_light(), black.is_light()) {
                    (true, true) => GameResult::WhiteWins,
                    (false, false) => GameResult::BlackWins,
                    _ => GameResult::Draw,
                }),
                score: self.estimate(&board).0,
                board,
                is_interim: false,
                cost: costs::KINGS_IN_CENTRE,
            });
        }
    }

    /// The cost of what a continuation claims and the picture cannot show or does not.
    fn cost_of_unseen(&self, continuation: &Continuation) -> f32 {
        let altered = differing(&self.shown, &continuation.board);
        let ends: Bitboard = continuation
            .moves
            .iter()
            .flat_map(|m| m.from().into_iter().chain([m.to()]))
            .collect();
        let claimed = if continuation.signal.is_some() {
            altered
        } else {
            ends
        };
        let untouched = (continuation.moves.iter())
            .filter(|legal| legal.is_capture() && !self.hidden.contains(legal.to()))
            .filter(|legal| {
                self.shown
                    .color_at(legal.to())
                    .is_some_and(|old| Some(old) == continuation.board.color_at(legal.to()))
            })
            .filter(|legal| {
                self.judge
                    .stir(legal.to())
                    .is_some_and(|stir| stir < LEAST_STIR)
            });
        let is_untouched = |square: Square| {
            self.judge
                .stir(square)
                .is_some_and(|stir| stir < LEAST_STIR)
        };
        let usurped = (continuation.board.kings() & altered & self.shown.occupied())
            .into_iter()
            .filter(|square| continuation.signal.is_some() && is_untouched(*square));
        let traceless = continuation.moves.len().saturating_sub(altered.count());
        (claimed & self.hidden).count() as f32 * costs::HIDDEN_END
            + traceless as f32 * costs::TRACELESS_MOVE
            + (untouched.count() + usurped.count()) as f32 * costs::UNTOUCHED_SQUARE
    }
}

/// Whether a continuation finishes what a story's last picture showed half of.
fn completes_interim(story: &Story, continuation: &Continuation) -> bool {
    let line = &story.line;
    let half_done = if continuation.kept == line.len() {
        continuation.moves.first().map(|first| (line, *first))
    } else {
        let undone = line.parent().zip(line.last().map(|(last, _)| last));
        undone.filter(|_| continuation.moves.is_empty())
    };
    (story.interim.as_ref().zip(half_done))
        .is_some_and(|(interim, (before, legal))| halves(before, legal).contains(&interim.board))
}

/// Whether a continuation takes the piece of a line's last move further along its way.
fn slides_on(line: &Line, continuation: &Continuation) -> bool {
    let passes = |stop: Move, further: &Move| {
        let way = further
            .from()
            .map_or(Bitboard::EMPTY, |from| attacks::between(from, further.to()));
        stop.from() == further.from() && way.contains(stop.to()) && !further.is_castle()
    };
    continuation.kept + 1 == line.len()
        && (line.last().zip(continuation.moves.first()))
            .is_some_and(|((stop, _), further)| passes(stop, further))
}

/// The cost of one more move, after `earlier` ones since the last picture.
fn cost_of_move(earlier: &[Move], last: Move) -> f32 {
    let arrival = earlier
        .iter()
        .rfind(|earlier| last.from() == Some(earlier.to()));
    let again = match arrival.filter(|arrival| !arrival.is_capture() && !last.is_capture()) {
        Some(arrival) if arrival.from() == Some(last.to()) => costs::UNSEEN_RETURN,
        Some(_) => costs::UNSEEN_STOP,
        None => 0.0,
    };
    let is_under = last.promotion().is_some_and(|role| role != Role::Queen);
    again
        + if earlier.is_empty() {
            costs::MOVE
        } else {
            costs::UNSEEN_MOVE
        }
        + if is_under { costs::UNDERPROMOTION } else { 0.0 }
}

fn keep_best<T>(items: &mut Vec<T>, count: usize, merit: impl Fn(&T) -> f32) {
    if items.len() > count {
        items.select_nth_unstable_by(count, |a, b| merit(b).total_cmp(&merit(a)));
        items.truncate(count);
    }
}
