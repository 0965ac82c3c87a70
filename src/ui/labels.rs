//! Moves, times and games as text for the screen.

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position};

use kibitz_ecs::settings::{KeyAction, Keys};
use kibitz_ecs::table::exhibit::glyph_sign;
use kibitz_game::{Game, GameResult, MoveTree, Node, sans, sheet};

pub(super) const RESULTS: [(&str, Option<GameResult>); 4] = [
    ("White wins", Some(GameResult::WhiteWins)),
    ("Draw", Some(GameResult::Draw)),
    ("Black wins", Some(GameResult::BlackWins)),
    ("No result", None),
];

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

/// A move's number. Black's moves have one only after a comment or a variation.
pub(super) fn number(before: &Chess, is_interrupted: bool) -> String {
    if before.turn().is_white() {
        format!("{}. ", before.fullmoves())
    } else if is_interrupted {
        format!("{}… ", before.fullmoves())
    } else {
        String::new()
    }
}

/// A move with its glyphs.
pub(super) fn marked(node: &Node) -> String {
    let mut name = node.san.map(|san| san.to_string()).unwrap_or_default();
    name.extend(node.ply.glyphs.iter().map(|&number| glyph_sign(number)));
    name
}

/// A move with its number and its glyphs.
pub(super) fn named(tree: &MoveTree, node: usize) -> String {
    number(&tree[tree[node].parent].position, true) + &marked(&tree[node])
}

/// How long a move took.
pub(super) fn duration(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match (whole / 3600, whole / 60 % 60, whole % 60) {
        _ if seconds < 9.95 => format!("{seconds:.1} s"),
        (0, 0, seconds) => format!("{seconds} s"),
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// The keys of an action, as they are printed on a keyboard.
pub(super) fn key_names(keys: &Keys, action: KeyAction) -> String {
    let names = keys.of(action).iter().map(|key| {
        let mut name = key.to_string();
        name[..1].make_ascii_uppercase();
        name
    });
    Vec::from_iter(names).join("  ")
}

pub(super) fn count(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// The players' names, or the event if there are none.
pub(super) fn players(game: &Game) -> String {
    let [white, black, event] = ["White", "Black", "Event"].map(|tag| sheet::field(game, tag));
    let or = |name: String, side: &str| if name.is_empty() { side.into() } else { name };
    if white.is_empty() && black.is_empty() && !event.is_empty() {
        event
    } else {
        format!("{} – {}", or(white, "White"), or(black, "Black"))
    }
}

/// How long a game is, and how it ended.
pub(super) fn summary(game: &Game) -> String {
    let result = game
        .ending
        .map_or("no result".to_owned(), |ending| ending.result.to_string());
    format!("{}, {result}", length(game))
}

pub(super) fn length(game: &Game) -> String {
    let parts = game.earlier_parts.iter().chain([game]);
    let moves = count(
        parts
            .map(|part| part.plies.len())
            .sum::<usize>()
            .div_ceil(2),
        "move",
    );
    match game.earlier_parts.len() {
        0 => moves,
        gaps => format!("{moves} and {}", count(gaps, "gap")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_game::Start;

    #[test]
    fn moves_are_numbered_from_the_fen() {
        let start: Start = "4k3/8/8/8/8/8/8/R3K3 b - - 0 41".parse().unwrap();
        let moves = ["e8d8", "a1a8", "d8d7"].map(|uci| uci.parse().unwrap());
        assert_eq!(line(start.position(), &moves), "41… Kd8 42. Ra8+ Kd7");
    }

    #[test]
    fn a_short_time_has_tenths_and_a_long_one_minutes() {
        let times = [0.42, 9.96, 59.7, 3725.0].map(duration);
        assert_eq!(times, ["0.4 s", "10 s", "1:00", "1:02:05"]);
    }
}
