//! Varied games that an engine plays against itself, scoring each position as it goes.

use fastrand::Rng;
use shakmaty::{CastlingMode, Chess, Color, EnPassantMode, Move, Position, Role, Setup};

use crate::analysis::engine::exchange::{gains, worth};
use crate::analysis::{Book, EngineError, Limit, Line, Query, Score, UciEngine};

/// Each search labels the positions after so many of the best moves. Six cost half as much again
/// as one, because most of the time goes into asking.
const LINES: usize = 6;
const LONGEST_OPENING: usize = 30;
const LONGEST_GAME: usize = 220;
/// A search meets many silly positions, so some games have these shares of aimless moves.
const AIMLESS_SHARES: [f32; 4] = [0.0, 0.04, 0.08, 0.2];
/// The share of aimless moves that may also throw material away.
const RECKLESS_SHARE: f32 = 0.1;
/// The share of games in which a side that is far ahead loses a piece. They last into endings, and
/// set unlike material against each other.
const HANDICAPPED_SHARE: f32 = 0.35;
/// The lead in centipawns at which that happens, and the one at which a game is decided.
const FAR_AHEAD: i32 = 250;
const DECIDED: i32 = 750;
/// Within this many centipawns an ending is dead.
const LEVEL: i32 = 8;
/// A game ends after so many decided or dead positions in a row, which teach little.
const DULL_PLIES: u32 = 10;
/// It also ends after so many plies without a capture or a pawn's move.
const SHUFFLING_PLIES: u32 = 30;
const ENDING_PIECES: usize = 14;

/// Plays the game that a seed stands for. Gives quiet positions on and beside it, with
/// White's centipawns.
pub(super) fn play(
    engine: &mut UciEngine,
    book: Option<&Book>,
    depth: u32,
    seed: u64,
) -> Result<Vec<(Chess, i32)>, EngineError> {
    let mut chance = Rng::with_seed(seed);
    let aimless_share = AIMLESS_SHARES[chance.usize(..AIMLESS_SHARES.len())];
    let is_handicapped = chance.f32() < HANDICAPPED_SHARE;
    let mut position = opening(book, &mut chance);
    let (mut seen, mut labelled, mut dull) = (Vec::new(), Vec::new(), 0);
    engine.new_game()?;
    for _ in 0..LONGEST_GAME {
        // The network does not see the fifty-move count, so the label must not depend on it.
        let asked = edited(&position, |setup| setup.halfmoves = 0).unwrap_or(position.clone());
        let mut query = Query::new(asked, Limit::depth(depth));
        query.lines = LINES;
        let analysis = engine.analyse(&query)?;
        let best = (analysis.best_move().or(analysis.chosen)).map(|uci| uci.to_move(&position));
        let (Some(Score::Centipawns(score)), Some(Ok(best))) = (analysis.score(), best) else {
            break;
        };
        let is_quiet = is_quiet(&position, Some(best));
        let is_repeated = seen.contains(&position);
        seen.push(position.clone());
        if !is_repeated {
            labelled.extend((analysis.lines.iter()).filter_map(|line| settled(&position, line)));
        }
        let is_dead = score.abs() <= LEVEL && position.board().occupied().count() <= ENDING_PIECES;
        let is_dull = is_dead || score.abs() >= DECIDED;
        dull = if is_dull { dull + 1 } else { 0 };
        if dull >= DULL_PLIES || position.halfmoves() >= SHUFFLING_PLIES {
            break;
        }
        if is_handicapped
            && is_quiet
            && score.abs() >= FAR_AHEAD
            && chance.u8(..4) == 0
            && let Some(evened) = handicapped(&position, score, &mut chance)
        {
            position = evened;
        } else if is_repeated || (is_quiet && chance.f32() < aimless_share) {
            position.play_unchecked(aimless(&position, &mut chance).unwrap_or(best));
        } else {
            position.play_unchecked(best);
        }
    }
    Ok(labelled)
}

/// Whether there is no check to answer, and the best move takes nothing.
fn is_quiet(position: &Chess, best: Option<Move>) -> bool {
    !position.is_check() && best.is_none_or(|best| !best.is_capture() && !best.is_promotion())
}

/// The first quiet position after a line's first move, with the line's centipawns.
fn settled(from: &Chess, line: &Line) -> Option<(Chess, i32)> {
    let Score::Centipawns(score) = line.score else {
        return None;
    };
    let (mut position, mut moves) = (from.clone(), line.moves.iter());
    let mut next = moves.next()?.to_move(&position).ok();
    loop {
        position.play_unchecked(next?);
        next = moves.next().and_then(|uci| uci.to_move(&position).ok());
        if is_quiet(&position, next) {
            return Some((position, score));
        }
    }
}

/// Some way along a line of the book, or a few aimless moves without one, and then a detour.
fn opening(book: Option<&Book>, chance: &mut Rng) -> Chess {
    let mut positions = vec![Chess::default()];
    let mut position = Chess::default();
    for _ in 0..chance.usize(..=LONGEST_OPENING) {
        let Some(step) = book.and_then(|book| book.draw(&positions, chance)) else {
            break;
        };
        position.play_unchecked(step);
        positions.push(position.clone());
    }
    // Short openings recur, and the same game would follow.
    let detour = if positions.len() < 8 { 2..=6 } else { 0..=2 };
    for _ in 0..chance.usize(detour) {
        if let Some(step) = aimless(&position, chance) {
            position.play_unchecked(step);
        }
    }
    position
}

fn aimless(position: &Chess, chance: &mut Rng) -> Option<Move> {
    let mut moves = position.legal_moves();
    if chance.f32() >= RECKLESS_SHARE {
        moves.retain(|step| gains(position, *step, 0));
    }
    chance.choice(moves)
}

/// The position without one of the leader's pieces, of no more than about the lead's worth.
fn handicapped(position: &Chess, score: i32, chance: &mut Rng) -> Option<Chess> {
    let leader = Color::from_white(score > 0);
    let is_spare = |role| role != Role::King && worth(role) <= score.abs() * 3 / 2;
    let spare: Vec<_> = (position.board().iter())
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
