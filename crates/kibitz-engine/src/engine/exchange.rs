//! Material: what it is worth, and who comes out ahead when pieces are traded on one square.

use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Role};

/// The textbook value in centipawns. A king is never traded, and has none.
pub(crate) fn worth(role: Role) -> i32 {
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
    let lead = |role| worth(role) * (count(role, side) - count(role, !side));
    Role::ALL.into_iter().map(lead).sum()
}

/// What a move wins at once, by capture and promotion.
pub(crate) fn spoils(step: Move) -> i32 {
    let promoted = |role| worth(role) - worth(Role::Pawn);
    step.capture().map_or(0, worth) + step.promotion().map_or(0, promoted)
}

/// Whether a move gains at least so much once both sides have taken on its square for as long as
/// it pays, each with its cheapest piece. Pins are not seen.
pub(crate) fn gains(position: &Chess, step: Move, at_least: i32) -> bool {
    let Move::Normal { role, from, to, .. } = step else {
        return spoils(step) >= at_least;
    };
    let board = position.board();
    let mut occupied = board.occupied() ^ Bitboard::from(from);
    let mut exposed = worth(step.promotion().unwrap_or(role));
    // By how much the side that took last has met its aim, if the trading stops here.
    let mut surplus = spoils(step) - at_least;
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
                (surplus, exposed) = (exposed - surplus - 1, worth(role));
                occupied ^= Bitboard::from(square);
                last = !last;
            }
            _ => return last == position.turn(),
        }
    }
    false
}

/// Whether the mover has a capture or a promotion that pays.
#[cfg(feature = "train")]
pub(crate) fn can_win_material(position: &Chess) -> bool {
    position
        .legal_moves()
        .iter()
        .any(|step| gains(position, *step, 1))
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
            let step = uci.parse::<UciMove>().unwrap().to_move(&position).unwrap();
            assert!(gains(&position, step, gain), "{fen}");
            assert!(!gains(&position, step, gain + 1), "{fen}");
        }
    }
}
