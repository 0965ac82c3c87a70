//! Varied games, with an engine's scores of positions along the way.
//!
//! A network learns a game by heart if it sees many of its positions, so the games are many and the
//! labels far apart. Between two searches, [`patzer`] plays a few plies at next to no cost.

use fastrand::Rng;
use shakmaty::{CastlingMode, Chess, Color, EnPassantMode, Position, Role, Setup};

use super::patzer;
use crate::engine::exchange::worth;
use crate::{Book, EngineError, Limit, Line, Query, Score, UciEngine};
use kibitz_game::advance;

/// Each search labels the positions after so many of the best moves. The second costs little,
/// because most of the time goes into asking.
const LINES: usize = 2;
const OPENING_PLIES: std::ops::RangeInclusive<usize> = 4..=30;
const MAX_SEARCHES: usize = 36;
/// Each game has one of these as the most plies that are played between two searches.
const STRIDES: [usize; 3] = [3, 6, 9];
/// A side that leads by so many centipawns loses a piece half the time. So games last into endings,
/// and set unlike material against each other.
const FAR_AHEAD: i32 = 300;
/// From this lead on a game is decided, and within the next an ending is dead.
const DECIDED: i32 = 700;
const LEVEL: i32 = 8;
const ENDING_PIECES: usize = 10;
/// A game ends after so many decided or dead positions in a row, which teach little.
const DULL_SEARCHES: u32 = 2;

/// Plays the game that a seed stands for. Gives quiet positions, with White's centipawns.
pub(super) fn play(
    engine: &mut UciEngine,
    book: Option<&Book>,
    depth: u32,
    seed: u64,
) -> Result<Vec<(Chess, i32)>, EngineError> {
    let mut chance = Rng::with_seed(seed);
    let stride = STRIDES[chance.usize(..STRIDES.len())];
    let mut position = opening(book, &mut chance);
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
        if dull >= DULL_SEARCHES {
            break;
        }
        if score.abs() >= FAR_AHEAD && chance.bool() {
            position = handicapped(&position, score, &mut chance).unwrap_or(position);
        }
        patzer::play(&mut position, chance.usize(1..=stride), &mut chance);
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

/// Some way along a line of the book, or as many of the patzer's moves without one.
fn opening(book: Option<&Book>, chance: &mut Rng) -> Chess {
    let (mut positions, mut position) = (Vec::new(), Chess::default());
    for _ in 0..chance.usize(OPENING_PLIES) {
        positions.push(position.clone());
        match book.and_then(|book| book.draw(&positions, chance)) {
            Some(step) => position.play_unchecked(step),
            None if book.is_some() && positions.len() > *OPENING_PLIES.start() => break,
            None => patzer::play(&mut position, 1, chance),
        }
    }
    // The book's main lines recur.
    patzer::play(&mut position, chance.usize(..=2), chance);
    position
}

/// The position without one of the leader's pieces, of no more than about the lead's worth.
fn handicapped(position: &Chess, score: i32, chance: &mut Rng) -> Option<Chess> {
    let leader = Color::from_white(score > 0);
    let is_spare = |role| role != Role::King && worth(role) <= score.abs() * 3 / 2;
    let spare: Vec<_> = position
        .board()
        .iter()
        .filter(|(_, piece)| piece.color == leader && is_spare(piece.role))
        .collect();
    let (square, _) = chance.choice(spare)?;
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
