//! Moves as people read them.

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position};

use crate::game::sans;

/// Each move of a line, with a number before White's moves and before the first.
pub(super) fn numbered(from: &Chess, line: &[UciMove]) -> Vec<String> {
    let first = u64::from(from.fullmoves().get()) * 2 + from.turn().fold_wb(0, 1);
    let name = |(ply, san): (u64, _)| match ply % 2 {
        0 => format!("{}. {san}", ply / 2),
        _ if ply == first => format!("{}… {san}", ply / 2),
        _ => format!("{san}"),
    };
    (first..)
        .zip(sans(from, line.iter().copied()))
        .map(name)
        .collect()
}

/// A whole line as one text.
pub(super) fn line(from: &Chess, line: &[UciMove]) -> String {
    numbered(from, line).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Start;

    #[test]
    fn moves_are_numbered_from_the_fen() {
        let start: Start = "4k3/8/8/8/8/8/8/R3K3 b - - 0 41".parse().unwrap();
        let moves = ["e8d8", "a1a8", "d8d7"].map(|uci| uci.parse().unwrap());
        assert_eq!(line(start.position(), &moves), "41… Kd8 42. Ra8+ Kd7");
    }
}
