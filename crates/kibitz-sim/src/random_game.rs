//! Short random games, rich in the moves that are hard to see.

use fastrand::Rng;
use shakmaty::{Bitboard, Chess, Move, Position, Rank, Role};

use super::random::RngExt;
use kibitz_game::Start;

/// Positions with room to castle and pawns on their way.
pub(super) const MIDDLEGAMES: [&str; 4] = [
    "r3k2r/pp1q1ppp/2n1bn2/2bpP3/5B2/2NB1N2/PPPQ1PPP/R3K2R w KQkq - 0 10",
    "r3k2r/1b1n1p1p/pP2pnp1/q7/3p4/1BN2Np1/P1PQ1P1P/R3K2R b KQkq - 0 17",
    "r3k2r/2p2ppp/1pn2b2/P2Pp3/4P1p1/2N1B3/1P3P1P/R3K2R w KQkq - 0 19",
    "4k2r/1p1b1pp1/2P1pn2/p6p/3N4/1p2B1P1/P4PBP/R3K3 b Qk - 0 24",
];

/// Positions with the kings a step from the centre.
pub(super) const ENDGAMES: [&str; 2] = [
    "2r5/pp3ppp/4k1n1/8/8/1B2K3/PP3PPP/3R4 b - - 0 30",
    "6r1/1p2bp1p/p1k3p1/8/1P6/P4KP1/3N1P1P/R7 w - - 0 33",
];

pub(super) fn from_fen(fen: &str) -> Start {
    fen.parse()
        .expect("the simulator's own positions are legal")
}

/// A Chess960 start whose castling shows it to be one.
pub(super) fn chess960(rng: &mut Rng) -> Start {
    loop {
        let mut rank = *b"rnbqkbnr";
        rng.shuffle(&mut rank);
        let files =
            |letter: u8| -> Vec<usize> { (0..8).filter(|&file| rank[file] == letter).collect() };
        let (bishops, rooks, king) = (files(b'b'), files(b'r'), files(b'k')[0]);
        if (bishops[0] + bishops[1]) % 2 == 1 && (rooks[0]..rooks[1]).contains(&king) {
            let black = String::from_utf8_lossy(&rank);
            let white = black.to_uppercase();
            let start = from_fen(&format!(
                "{black}/pppppppp/8/8/8/8/PPPPPPPP/{white} w KQkq - 0 1"
            ));
            if start.is_chess960() {
                return start;
            }
        }
    }
}

fn invites_en_passant(position: &Chess, candidate: Move) -> bool {
    let mut after = position.clone();
    after.play_unchecked(candidate);
    after.legal_ep_square().is_some()
}

/// A move's weight in the random choice. An ordinary move has 1.
fn move_weight(position: &Chess, candidate: Move, promotion: Role) -> f32 {
    let turn = position.turn();
    let advance = turn.relative_rank(candidate.to().rank()).to_u32() as f32;
    let develops = candidate
        .from()
        .is_some_and(|from| turn.relative_rank(from.rank()) == Rank::First);
    let kind = match (candidate, candidate.role()) {
        (Move::Castle { .. } | Move::EnPassant { .. }, _) => 80.0,
        _ if candidate.is_promotion() => 80.0 * f32::from(candidate.promotion() == Some(promotion)),
        // A king that moves to the centre could be signalling a result.
        (_, Role::King) if Bitboard::CENTER.contains(candidate.to()) => 0.0,
        (_, Role::King | Role::Rook) => 0.3,
        (_, Role::Pawn) if invites_en_passant(position, candidate) => 12.0,
        (_, Role::Pawn) => 2f32.powf(advance - 3.0).max(0.7),
        _ if develops => 2.0,
        _ => 0.5,
    };
    kind * if candidate.is_capture() { 6.0 } else { 1.0 }
}

/// One move, unless the game is over. Pawns become `promotion`.
pub(super) fn next_move(position: &Chess, promotion: Role, rng: &mut Rng) -> Option<Move> {
    let legal = position.legal_moves();
    let weighed = legal
        .iter()
        .map(|&candidate| (candidate, move_weight(position, candidate, promotion)));
    let mut left = rng.between(
        0.0,
        weighed.clone().map(|(_, move_weight)| move_weight).sum(),
    );
    let mut wanted = weighed
        .filter(|&(_, move_weight)| move_weight > 0.0 && !position.is_insufficient_material());
    wanted.find_map(|(candidate, move_weight)| {
        left -= move_weight;
        (left <= 0.0).then_some(candidate)
    })
}

/// A line of this many plies, or `None` if the game ended sooner.
pub(super) fn line(
    from: &Chess,
    plies: usize,
    promotion: Role,
    rng: &mut Rng,
) -> Option<Vec<Move>> {
    let mut position = from.clone();
    (0..plies)
        .map(|_| {
            let next = next_move(&position, promotion, rng)?;
            position.play_unchecked(next);
            Some(next)
        })
        .collect()
}
