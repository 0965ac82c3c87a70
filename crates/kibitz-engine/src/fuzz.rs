//! The fuzzer's targets for books, weights, and UCI in both directions.

use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, EnPassantMode, Position};

pub use super::engine::protocol::fuzz::commands;
pub use super::network::fuzz::weights;
pub use super::uci::fuzz::replies;
use super::{Book, read_fen};

/// It has both castlings, a promotion and a capture en passant.
const RICH: &str = "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 2";

/// Parses the bytes as they are, and again with every key set to a real position's, which a fuzzer
/// would never guess.
pub fn book(bytes: &[u8]) -> bool {
    let position: Chess = read_fen(RICH).expect("it is legal");
    let Zobrist64(key) = position.zobrist_hash(EnPassantMode::PseudoLegal);
    let mut keyed = bytes.to_vec();
    for record in keyed.as_chunks_mut::<16>().0 {
        record[..8].copy_from_slice(&key.to_be_bytes());
    }
    let check = |book: Book| {
        let moves = book.moves(&position);
        assert!(moves.iter().all(|(step, _)| position.is_legal(*step)));
        let drawn = book.draw(
            std::slice::from_ref(&position),
            &mut fastrand::Rng::with_seed(0),
        );
        assert_eq!(drawn.is_some(), !moves.is_empty());
    };
    let read = [bytes, &keyed].map(|bytes| Book::parse(bytes).map(check).is_ok());
    read.contains(&true)
}
