//! Piece values, and static exchange evaluation.

use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Role};

/// The textbook value in centipawns. A king is never traded, and has none.
pub(crate) fn piece_value(role: Role) -> i32 {
    match role {
        Role::Pawn => 100,
        Role::Knight | Role::Bishop => 300,
        Role::Rook => 500,
        Role::Queen => 900,
        Role::King => 0,
    }
}

/// One side's material less the other's.
pub(crate) fn material(board: &Board, side: Color) -> i32 {
    let count = |role: Role, colour| board.by_piece(role.of(colour)).count() as i32;
    let lead = |role| piece_value(role) * (count(role, side) - count(role, !side));
    Role::ALL.into_iter().map(lead).sum()
}

/// What a move wins at once, by capture and promotion.
pub(crate) fn material_gain(mv: Move) -> i32 {
    let promoted = |role| piece_value(role) - piece_value(Role::Pawn);
    mv.capture().map_or(0, piece_value) + mv.promotion().map_or(0, promoted)
}

/// Static exchange evaluation: whether a move gains `at_least`, if both sides recapture with their
/// cheapest piece for as long as that helps them. Pins are ignored.
pub(crate) fn see_at_least(position: &Chess, mv: Move, at_least: i32) -> bool {
    let Move::Normal { role, from, to, .. } = mv else {
        return material_gain(mv) >= at_least;
    };
    let board = position.board();
    let mut occupied = board.occupied() ^ Bitboard::from(from);
    let mut exposed = piece_value(mv.promotion().unwrap_or(role));
    // How far the side that captured last is above its threshold, if the exchange stops here.
    let mut surplus = material_gain(mv) - at_least;
    let mut last = position.turn();
    while surplus >= 0 {
        if surplus >= exposed {
            return last == position.turn();
        }
        let attackers = |side| board.attacks_to(to, side, occupied) & occupied;
        let takers = attackers(!last);
        let cheapest = |role| Some((role, (takers & board.by_role(role)).first()?));
        match Role::ALL.into_iter().find_map(cheapest) {
            Some((role, square)) if role != Role::King || attackers(last).is_empty() => {
                (surplus, exposed) = (exposed - surplus - 1, piece_value(role));
                occupied ^= Bitboard::from(square);
                last = !last;
            }
            _ => return last == position.turn(),
        }
    }
    false
}

/// Whether the side to move has a capture or a promotion that wins material.
#[cfg(feature = "train")]
pub(crate) fn can_win_material(position: &Chess) -> bool {
    position
        .legal_moves()
        .iter()
        .any(|mv| see_at_least(position, *mv, 1))
}

#[cfg(test)]
mod tests {
    use shakmaty::uci::UciMove;

    use super::*;
    use kibitz_game::Start;

    #[test]
    fn an_exchange_is_played_out_to_the_centipawn() {
        for (fen, uci, gain) in [
            ("4k3/8/8/3p4/4P3/8/8/4K3 w - -", "e4d5", 100),
            ("4k3/8/2p5/3p4/8/8/8/3RK3 w - -", "d1d5", -400),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100),
            ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", -400),
            ("4k3/3p4/8/8/8/8/3R4/3RK3 w - -", "d2d7", 100),
            ("4k3/3p4/8/8/8/8/3R4/4K3 w - -", "d2d7", -400),
            ("4k3/8/2p5/8/8/4N3/8/4K3 w - -", "e3d5", -300),
            ("7k/P7/8/8/8/8/8/4K3 w - -", "a7a8q", 800),
        ] {
            let position = fen.parse::<Start>().unwrap().position().clone();
            let mv = uci.parse::<UciMove>().unwrap().to_move(&position).unwrap();
            assert!(see_at_least(&position, mv, gain), "{fen}");
            assert!(!see_at_least(&position, mv, gain + 1), "{fen}");
        }
    }
}
