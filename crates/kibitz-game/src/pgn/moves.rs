//! Moves, however they are spelled.

use shakmaty::san::{San, SanPlus};
use shakmaty::uci::UciMove;
use shakmaty::{CastlingSide, Chess, File, Move, Position, Rank, Role, Square};

use super::problem::BadMove;

pub(super) const DASHES: [char; 7] = ['-', '‐', '‑', '‒', '–', '—', '−'];

/// Whether a word only repeats what the move before it shows.
pub(super) fn is_redundant(word: &str) -> bool {
    let word = word.trim_end_matches(['+', '#']);
    matches!(word, "" | "e.p." | "e.p" | "ep" | "ep." | "mate")
}

/// The move that a word names. A null move is not checked.
pub(super) fn read(word: &str, position: &Chess) -> Result<UciMove, BadMove> {
    let strict = SanPlus::from_ascii(word.as_bytes()).ok();
    let legal = match strict.and_then(|strict| strict.san.to_move(position).ok()) {
        Some(legal) => legal,
        None if matches!(word, "--" | "Z0" | "0000") => return Ok(UciMove::Null),
        None => read_loosely(&plain(word), position)?,
    };
    Ok(legal.to_uci(position.castles().mode()))
}

/// Letters for figurines, `x` for any sign of capture, and no other signs.
fn plain(word: &str) -> String {
    let word = word.trim_end_matches(['+', '#', '†', '‡', '.']);
    let word = word.trim_end_matches("e.p").trim_end_matches("ep");
    word.chars()
        .filter(|c| !DASHES.contains(c) && !"=/()+♙♟\u{fe0e}\u{fe0f}".contains(*c))
        .map(|letter| match letter {
            '♔' | '♚' => 'K',
            '♕' | '♛' => 'Q',
            '♖' | '♜' => 'R',
            '♗' | '♝' => 'B',
            '♘' | '♞' => 'N',
            ':' | '×' | 'X' => 'x',
            '0' | 'o' | 'О' => 'O',
            _ => letter,
        })
        .collect()
}

fn read_loosely(word: &str, position: &Chess) -> Result<Move, BadMove> {
    let castle = |side| (San::Castle(side).to_move(position)).map_err(|_| BadMove::Illegal);
    match word {
        "OO" => return castle(CastlingSide::KingSide),
        "OOO" => return castle(CastlingSide::QueenSide),
        _ => {}
    }
    let is_capture = word.contains('x');
    let letters = word.replace('x', "");
    let squares = letters.to_ascii_lowercase();
    let as_piece = || {
        let role = letters.chars().next().and_then(Role::from_char);
        matching(
            role.ok_or(BadMove::Unreadable)?,
            &squares[1..],
            true,
            position,
        )
    };
    if letters.starts_with('B') || !squares.starts_with(|c| File::from_char(c).is_some()) {
        return as_piece();
    }
    let uci = UciMove::from_ascii(squares.as_bytes()).ok();
    match uci.and_then(|uci| uci.to_move(position).ok()) {
        Some(legal) => Ok(legal),
        // A small b is a bishop only where it cannot be a pawn.
        None => matching(Role::Pawn, &squares, is_capture, position)
            .or_else(|why| as_piece().map_err(|_| why)),
    }
}

/// The only legal move of a role that fits a partial origin, a destination and any promotion.
fn matching(role: Role, squares: &str, may_take: bool, position: &Chess) -> Result<Move, BadMove> {
    let promotion = squares.chars().last().and_then(Role::from_char);
    let squares = &squares.as_bytes()[..squares.len() - usize::from(promotion.is_some())];
    let (from, to) = squares.split_last_chunk::<2>().ok_or(BadMove::Unreadable)?;
    let to = Square::from_ascii(to).map_err(|_| BadMove::Unreadable)?;
    let file = from.first().and_then(|c| File::from_char(char::from(*c)));
    let rank = from.last().and_then(|c| Rank::from_char(char::from(*c)));
    if from.len() != usize::from(file.is_some()) + usize::from(rank.is_some()) {
        return Err(BadMove::Unreadable);
    }
    let mut moves = position.san_candidates(role, to);
    moves.retain(|legal| {
        let is_there = |from: Square| {
            file.is_none_or(|file| file == from.file())
                && rank.is_none_or(|rank| rank == from.rank())
        };
        legal.from().is_some_and(is_there)
            && (promotion.is_none() || promotion == legal.promotion())
            && (may_take || file.is_some() || !legal.is_capture())
    });
    match moves[..] {
        [only] => Ok(only),
        [] => Err(BadMove::Illegal),
        _ => Err(BadMove::Ambiguous),
    }
}
