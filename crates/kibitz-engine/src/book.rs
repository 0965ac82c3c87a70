//! Opening books in the Polyglot format.

use std::fs;
use std::path::Path;

use crate::files::FileError;
use shakmaty::uci::UciMove;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, EnPassantMode, Move, Position, Role, Square};

/// Where the package `gnuchess-book` puts its book.
const INSTALLED: [&str; 2] = [
    "/usr/share/games/gnuchess/book.bin",
    "/usr/share/gnuchess/book.bin",
];
const RECORD_BYTES: usize = 16;

/// An opening book in the Polyglot format.
#[derive(Debug, Clone)]
pub struct Book(Vec<BookEntry>);

#[derive(Debug, Clone, Copy)]
struct BookEntry {
    key: u64,
    code: u16,
    weight: u16,
}

/// Why a book was refused: one line with the file, the cause and the way out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}: the book {fault}; give a Polyglot .bin book, or play without one")]
pub struct BookError {
    file: String,
    fault: FileError,
}

impl Book {
    /// Reads and checks a book.
    pub fn open(path: &Path) -> Result<Self, BookError> {
        let refuse = |fault| BookError {
            file: path.display().to_string(),
            fault,
        };
        let bytes = super::files::read(path).map_err(refuse)?;
        Self::parse(&bytes).map_err(refuse)
    }

    /// The book of `gnuchess-book`, if that is installed. A damaged one is logged and left out.
    pub fn installed() -> Option<Self> {
        let path = INSTALLED.iter().find(|path| fs::metadata(path).is_ok())?;
        (Self::open(Path::new(path)).inspect_err(|error| tracing::warn!("{error}"))).ok()
    }

    /// The format has no checksum, so its length, order and moves are all that can be checked.
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, FileError> {
        let (records, rest) = bytes.as_chunks::<RECORD_BYTES>();
        if !rest.is_empty() {
            return Err(FileError::damaged("it ends in the middle of a record"));
        }
        let mut book: Vec<BookEntry> = Vec::with_capacity(records.len());
        for (number, bytes) in (1..).zip(records) {
            let bits = u128::from_be_bytes(*bytes);
            let record = BookEntry {
                key: (bits >> 64) as u64,
                code: (bits >> 48) as u16,
                weight: (bits >> 32) as u16,
            };
            if book.last().is_some_and(|last| last.key > record.key) {
                return Err(FileError::damaged(format!(
                    "record {number} is out of order"
                )));
            }
            // Some books begin with a text under the key 0, and mark a deleted move with 0.
            if record.key != 0 && record.code != 0 {
                record
                    .uci()
                    .ok_or_else(|| FileError::damaged(format!("record {number} holds no move")))?;
                book.push(record);
            }
        }
        if book.is_empty() {
            Err(FileError::damaged("it holds no moves"))
        } else {
            Ok(Self(book))
        }
    }

    /// The book's legal moves in a position, each with its weight.
    pub fn moves(&self, position: &Chess) -> Vec<(Move, u16)> {
        let Zobrist64(key) = position.zobrist_hash(EnPassantMode::PseudoLegal);
        self.0[self.0.partition_point(|record| record.key < key)..]
            .iter()
            .take_while(|record| record.key == key)
            .filter(|record| record.weight > 0)
            .filter_map(|record| Some((record.uci()?.to_move(position).ok()?, record.weight)))
            .collect()
    }

    /// Picks a move at random, by weight, for the last of these positions. Books contain cycles, so
    /// a move that repeats one of the positions is left out.
    pub fn draw(&self, positions: &[Chess], rng: &mut fastrand::Rng) -> Option<Move> {
        let position = positions.last()?;
        let mut moves = self.moves(position);
        moves.retain(|(step, _)| {
            position
                .clone()
                .play(*step)
                .is_ok_and(|next| !positions.contains(&next))
        });
        let total: u64 = moves.iter().map(|(_, weight)| u64::from(*weight)).sum();
        let mut lot = rng.u64(..total.max(1));
        moves.into_iter().find_map(|(step, weight)| {
            let is_drawn = lot < u64::from(weight);
            lot = lot.saturating_sub(weight.into());
            is_drawn.then_some(step)
        })
    }
}

impl BookEntry {
    fn uci(self) -> Option<UciMove> {
        let square = |shift: u16| Square::new(u32::from((self.code >> shift) & 63));
        let (from, to) = (square(6), square(0));
        let promotion = match self.code >> 12 {
            0 => None,
            code @ 1..=4 => Some(Role::ALL[usize::from(code)]),
            _ => return None,
        };
        (from != to).then_some(UciMove::Normal {
            from,
            to,
            promotion,
        })
    }
}
