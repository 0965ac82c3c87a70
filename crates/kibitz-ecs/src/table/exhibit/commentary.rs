//! What is said of a move to people who watch.

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position, Role};

use kibitz_engine::Verdict;

/// The usual sign of one of PGN's glyphs, if it has one.
pub fn glyph_sign(number: u8) -> &'static str {
    match number {
        1..=6 => ["!", "?", "!!", "??", "!?", "?!"][usize::from(number - 1)],
        7 | 8 => " □",
        10..=12 => " =",
        13 => " ∞",
        14..=19 => [" +=", " =+", " ±", " ∓", " +−", " −+"][usize::from(number - 14)],
        146 => " N",
        _ => "",
    }
}

/// A legal move for people who read no notation, with how its side then stands if that is given.
pub fn plain_words(before: &Chess, uci: UciMove, verdict: Option<Verdict>) -> Option<String> {
    let (legal, side) = (uci.to_move(before).ok()?, before.turn());
    let (after, player) = (
        before.clone().play(legal).ok()?,
        side.fold_wb("White", "Black"),
    );
    if after.is_checkmate() {
        return Some(format!("{player} gives checkmate"));
    }
    let deed = match (legal.promotion(), legal.capture()) {
        _ if legal.is_castle() => "castles".to_owned(),
        (Some(role), _) => format!("makes a new {}", role_name(role)),
        (_, Some(role)) => format!("takes {}", with_article(role)),
        _ => format!("moves {}", with_article(legal.role())),
    };
    let check = if after.is_check() { " with check" } else { "" };
    let mut standings = [
        ", but is far behind",
        ", but is behind",
        ", and the game is even",
        ", and is ahead",
        ", and is well ahead",
    ];
    if side.is_black() {
        standings.reverse();
    }
    let mut standings = Verdict::ALL.into_iter().zip(standings);
    let standing = standings.find(|it| Some(it.0) == verdict);
    let standing = standing.map_or("", |it| it.1);
    Some(format!("{player} {deed}{check}{standing}"))
}

pub(crate) fn role_name(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][usize::from(role) - 1]
}

fn with_article(role: Role) -> String {
    let article = if role >= Role::Queen { "the" } else { "a" };
    format!("{article} {}", role_name(role))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_told_from_the_side_that_made_it() {
        let moves = "1. e4 d5 2. exd5 c6 3. dxc6 Nf6 4. cxb7 e6 5. bxa8=N Be7 6. Bb5+ Qd7 7. Bxd7+ \
                     Nbxd7 8. Nf3 O-O *";
        let game = kibitz_testing::pgn::clean(moves);
        let (white, even) = (Some(Verdict::WhiteIsWinning), Some(Verdict::Equal));
        for (index, verdict, words) in [
            (0, None, "White moves a pawn"),
            (2, even, "White takes a pawn, and the game is even"),
            (8, white, "White makes a new knight, and is well ahead"),
            (12, None, "White takes the queen with check"),
            (15, white, "Black castles, but is far behind"),
        ] {
            let told = plain_words(&game.positions()[index], game.plies[index].uci, verdict);
            assert_eq!(told.unwrap(), words);
        }
    }
}
