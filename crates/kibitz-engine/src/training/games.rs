//! Generates varied games, with an engine's scores for some of their positions.
//!
//! Many positions from one game cause overfitting, so there are many games with labels far apart.
//! Between two searches, the cheap [`quick_player`] plays a few plies.

use fastrand::Rng;
use shakmaty::{CastlingMode, Chess, Color, EnPassantMode, Position, Role, Setup};

use super::quick_player;
use crate::engine::exchange::piece_value;
use crate::{Book, EngineError, Limit, Line, Query, Score, UciEngine};
use kibitz_game::advance;

/// Each search labels the positions after this many of the best moves. The second line is cheap,
/// because most of the time is overhead.
const LINES: usize = 2;
const OPENING_PLIES: std::ops::RangeInclusive<usize> = 4..=30;
const MAX_SEARCHES: usize = 36;
/// Each game has one of these as the most plies that are played between two searches.
const STRIDES: [usize; 3] = [3, 6, 9];
/// A side that leads by this many centipawns has a piece removed half the time. This makes games
/// reach endings, and gives unbalanced material.
const FAR_AHEAD: i32 = 300;
/// A game is decided above the first score, and an ending is a dead draw within the second.
const DECIDED: i32 = 700;
const LEVEL: i32 = 8;
const ENDING_PIECES: usize = 10;
/// A game ends after this many decided or drawn positions in a row, which are poor training data.
const MAX_DECIDED_SEARCHES: u32 = 2;

/// Plays the game for a seed. Returns quiet positions, with scores in centipawns for White.
pub(super) fn play(
    engine: &mut UciEngine,
    book: Option<&Book>,
    depth: u32,
    seed: u64,
) -> Result<Vec<(Chess, i32)>, EngineError> {
    let mut rng = Rng::with_seed(seed);
    let stride = STRIDES[rng.usize(..STRIDES.len())];
    let mut position = opening(book, &mut rng);
    let (mut labelled, mut dull) = (Vec::new(), 0);
    engine.new_game()?;
    for _ in 0..MAX_SEARCHES {
        // The network does not see the fifty-move count, so the label must not depend on it.
        let asked = edited(&position, |setup| setup.halfmoves = 0).unwrap_or(position.clone());
        let mut query = Query::new(asked, Limit::depth(depth));
        query.lines = LINES;
        let lines = engine.analyse(&query)?.lines;
        let mut settled = lines.iter().map(|line| settled(&position, line));
        let Some(Some((next, score))) = settled.next() else {
            break;
        };
        labelled.push((next.clone(), score));
        labelled.extend(settled.flatten());
        position = next;

        let is_dead = score.abs() <= LEVEL && position.board().occupied().count() <= ENDING_PIECES;
        let is_dull = is_dead || score.abs() >= DECIDED;
        dull = if is_dull { dull + 1 } else { 0 };
        if dull >= MAX_DECIDED_SEARCHES {
            break;
        }
        if score.abs() >= FAR_AHEAD && rng.bool() {
            position = handicapped(&position, score, &mut rng).unwrap_or(position);
        }
        quick_player::play(&mut position, rng.usize(1..=stride), &mut rng);
    }
    Ok(labelled)
}

/// The first quiet position after a line's first move, with the line's centipawns.
fn settled(from: &Chess, line: &Line) -> Option<(Chess, i32)> {
    let Score::Centipawns(score) = line.score else {
        return None;
    };
    let (mut position, mut moves) = (from.clone(), line.moves.iter());
    advance(&mut position, *moves.next()?)?;
    for uci in moves {
        let step = uci.to_move(&position).ok()?;
        if !position.is_check() && !step.is_capture() && !step.is_promotion() {
            break;
        }
        position.play_unchecked(step);
    }
    (!position.is_check()).then_some((position, score))
}

/// A position some way along a line of the book. Without a book, the quick player makes the moves.
fn opening(book: Option<&Book>, rng: &mut Rng) -> Chess {
    let (mut positions, mut position) = (Vec::new(), Chess::default());
    for _ in 0..rng.usize(OPENING_PLIES) {
        positions.push(position.clone());
        match book.and_then(|book| book.draw(&positions, rng)) {
            Some(step) => position.play_unchecked(step),
            None if book.is_some() && positions.len() > *OPENING_PLIES.start() => break,
            None => quick_player::play(&mut position, 1, rng),
        }
    }
    // The book's main lines come up often, so add a few moves for variety.
    quick_player::play(&mut position, rng.usize(..=2), rng);
    position
}

/// Removes one of the leading side's pieces, worth about the lead at most.
fn handicapped(position: &Chess, score: i32, rng: &mut Rng) -> Option<Chess> {
    let leader = Color::from_white(score > 0);
    let is_spare = |role| role != Role::King && piece_value(role) <= score.abs() * 3 / 2;
    let spare: Vec<_> = position
        .board()
        .iter()
        .filter(|(_, piece)| piece.color == leader && is_spare(piece.role))
        .collect();
    let (square, _) = rng.choice(spare)?;
    edited(position, |setup| {
        setup.board.discard_piece_at(square);
        setup.castling_rights.discard(square);
        setup.ep_square = None;
    })
}

fn edited(position: &Chess, edit: impl FnOnce(&mut Setup)) -> Option<Chess> {
    let mut setup = position.to_setup(EnPassantMode::Legal);
    edit(&mut setup);
    setup.position(CastlingMode::Standard).ok()
}
