//! Games to and from text.

use kibitz_game::{Game, PgnReader};
use shakmaty::uci::UciMove;

use crate::Home;

pub fn games(pgn: &str) -> Vec<Game> {
    let entries = PgnReader::new(pgn.as_bytes());
    entries.map(|entry| entry.unwrap().game.unwrap()).collect()
}

/// The first game of a PGN, read back.
pub fn first_game(pgn: &str) -> Game {
    let entry = PgnReader::new(pgn.as_bytes()).next().unwrap();
    entry.unwrap().game.unwrap()
}

/// The one game of a PGN that has no problems.
#[track_caller]
pub fn clean(text: impl AsRef<[u8]>) -> Game {
    let entries = Vec::from_iter(PgnReader::new(text.as_ref()).map(Result::unwrap));
    let [entry] = entries.try_into().unwrap();
    assert_eq!(entry.problems, []);
    entry.game.unwrap()
}

pub fn ucis(moves: &str) -> Vec<UciMove> {
    moves
        .split_whitespace()
        .map(|uci| uci.parse().unwrap())
        .collect()
}

/// A game's moves, with spaces between.
pub fn moves(game: &Game) -> String {
    let moves: Vec<String> = game.plies.iter().map(|ply| ply.uci.to_string()).collect();
    moves.join(" ")
}

/// The values of some tags, with `|` between.
pub fn tags(game: &Game, names: &str) -> String {
    let values = names.split(' ').map(|name| game.tag(name).unwrap_or(""));
    values.collect::<Vec<_>>().join("|")
}

/// The moves and the result of a PGN of one game, on one line and without the moves' times.
pub fn movetext(pgn: &str) -> String {
    let is_tag = |line: &str| line.starts_with('[') && !line.starts_with("[%");
    let lines = pgn.lines().filter(|l| !is_tag(l) && !l.is_empty());
    let mut text = lines.collect::<Vec<_>>().join(" ");
    while let Some(start) = text.find(" {[%") {
        let end = start + text[start..].find('}').unwrap() + 1;
        // Black's move has its number again after a comment.
        let next = text[end..].split(' ').nth(1).unwrap_or_default();
        let number = if next.ends_with("...") {
            next.len() + 1
        } else {
            0
        };
        text.replace_range(start..end + number, "");
    }
    text
}

/// The movetext of each game in the folder `kept`, on one line and without its times or doubts.
pub fn movetext_of_saved(home: &Home) -> Vec<String> {
    let movetext = |pgn: &String| {
        let mut game = first_game(pgn);
        game.plies
            .iter_mut()
            .for_each(|ply| (ply.time, ply.doubt) = Default::default());
        let pgn = game.to_pgn();
        pgn.split_once("\n\n").unwrap().1.trim().replace('\n', " ")
    };
    home.saved_pgns("kept").iter().map(movetext).collect()
}
