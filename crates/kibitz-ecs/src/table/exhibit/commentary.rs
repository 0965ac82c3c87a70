//! What is said of a move to people who watch.

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position, Role};

use kibitz_engine::Verdict;
use kibitz_language::{Language, say};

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
pub fn plain_words(
    before: &Chess,
    uci: UciMove,
    verdict: Option<Verdict>,
    language: &Language,
) -> Option<String> {
    let (legal, side) = (uci.to_move(before).ok()?, before.turn());
    let after = before.clone().play(legal).ok()?;
    let (id, role) = match (legal.promotion(), legal.capture()) {
        _ if after.is_checkmate() => ("deed-mates", legal.role()),
        _ if legal.is_castle() => ("deed-castles", legal.role()),
        (Some(role), _) => ("deed-promotes", role),
        (_, Some(role)) => ("deed-takes", role),
        _ => ("deed-moves", legal.role()),
    };
    let mut deed = say!(
        language,
        id,
        side = side.to_string(),
        role = role_name(role)
    );
    if after.is_checkmate() {
        return Some(deed);
    }
    if after.is_check() {
        deed = say!(language, "deed-with-check", deed = deed);
    }
    let mut standings = ["far-behind", "behind", "even", "ahead", "well-ahead"];
    if side.is_black() {
        standings.reverse();
    }
    let mut standings = Verdict::ALL.into_iter().zip(standings);
    if let Some((_, standing)) = standings.find(|it| Some(it.0) == verdict) {
        deed = say!(
            language,
            "deed-and-standing",
            deed = deed,
            standing = standing
        );
    }
    Some(deed)
}

/// A kind of piece as messages select by it.
pub fn role_name(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][usize::from(role) - 1]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_told_from_the_side_that_made_it() {
        let moves = "1. e4 d5 2. exd5 c6 3. dxc6 Nf6 4. cxb7 e6 5. bxa8=N Be7 6. Bb5+ Qd7 7. Bxd7+ \
                     Nbxd7 8. Nf3 O-O *";
        let game = kibitz_testing::pgn::clean(moves);
        let told = |index: usize, verdict, code| {
            let (uci, language) = (game.plies[index].uci, Language::new(code, None).unwrap());
            plain_words(&game.positions()[index], uci, verdict, &language).unwrap()
        };
        let (white, even) = (Some(Verdict::WhiteIsWinning), Some(Verdict::Equal));
        for (index, verdict, words) in [
            (0, None, "White moves a pawn"),
            (2, even, "White takes a pawn, and the game is even"),
            (8, white, "White makes a new knight, and is well ahead"),
            (12, None, "White takes the queen with check"),
            (15, white, "Black castles, but is far behind"),
        ] {
            assert_eq!(told(index, verdict, "en"), words);
        }
        assert_eq!(
            told(12, white, "de"),
            "Weiß schlägt die Dame mit Schach und liegt klar vorn"
        );
        assert_eq!(told(2, None, "fr"), "Les Blancs prennent un pion");
        assert_eq!(told(15, None, "es"), "Las negras enrocan");
    }
}
