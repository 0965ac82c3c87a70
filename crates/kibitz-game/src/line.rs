//! Playing through a line of moves, and naming them.

use shakmaty::san::{San, SanPlus};
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Color, Position};

/// Plays a move if it is legal, and names it. A null move, as analysts write it, passes the turn.
pub fn advance(position: &mut Chess, uci: UciMove) -> Option<SanPlus> {
    if uci == UciMove::Null {
        let mut setup = position.to_setup(shakmaty::EnPassantMode::Legal);
        let is_black = setup.turn.is_black();
        setup.swap_turn();
        setup.fullmoves = setup.fullmoves.saturating_add(is_black.into());
        *position = setup.position(position.castles().mode()).ok()?;
        let (san, suffix) = (San::Null, None);
        return Some(SanPlus { san, suffix });
    }
    let legal = uci.to_move(position).ok()?;
    Some(SanPlus::from_move_and_play_unchecked(position, legal))
}

/// A line in standard algebraic notation, up to its first illegal move.
pub fn sans(from: &Chess, line: impl IntoIterator<Item = UciMove>) -> Vec<SanPlus> {
    let mut position = from.clone();
    line.into_iter()
        .map_while(|uci| advance(&mut position, uci))
        .collect()
}

/// The move number before a move. Black's is written only after an interruption.
pub(super) fn number(before: &Chess, interrupted: bool) -> String {
    match (before.turn(), interrupted) {
        (Color::White, _) => format!("{}. ", before.fullmoves()),
        (Color::Black, true) => format!("{}... ", before.fullmoves()),
        (Color::Black, false) => String::new(),
    }
}

/// A line such as `1... e5 2. Nf3`, up to its first illegal move.
pub fn numbered(from: &Chess, line: impl IntoIterator<Item = UciMove>) -> String {
    let mut position = from.clone();
    let words = line.into_iter().enumerate().map_while(|(index, uci)| {
        let number = number(&position, index == 0);
        Some(format!("{number}{}", advance(&mut position, uci)?))
    });
    words.collect::<Vec<_>>().join(" ")
}
