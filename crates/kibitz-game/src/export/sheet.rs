//! What a scoresheet says, on paper or as text.

use shakmaty::{ByColor, Position};

use crate::line::number;
use crate::pgn::{UNREAD, unsure};
use crate::{Game, PlyTime, TimeControl};

pub(super) const DOUBT_MARK: &str = "†";

/// One move of each side.
pub struct Row {
    /// The number of the move.
    pub number: u32,
    /// White's ply and Black's.
    pub cells: ByColor<Cell>,
}

/// One ply on a scoresheet.
#[derive(Default)]
pub struct Cell {
    /// The move, with its mark if it is doubtful.
    pub name: String,
    /// Whether the move is marked unsure.
    pub is_doubtful: bool,
    /// The time that the move took.
    pub spent: String,
    /// The time left after the move.
    pub left: String,
}

/// The rows of a game's scoresheet.
pub fn rows(game: &Game) -> Vec<Row> {
    parts(game).flat_map(rows_of_part).collect()
}

fn parts(game: &Game) -> impl Iterator<Item = &Game> {
    game.earlier_parts.iter().chain([game])
}

fn rows_of_part(game: &Game) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for ((ply, name), before) in game.plies.iter().zip(game.sans()).zip(game.positions()) {
        if before.turn().is_white() || rows.is_empty() {
            let (number, cells) = (before.fullmoves().get(), ByColor::default());
            rows.push(Row { number, cells });
        }
        let is_doubtful = ply.doubt.is_some();
        if let Some(row) = rows.last_mut() {
            row.cells[before.turn()] = Cell {
                name: format!("{name}{}", if is_doubtful { DOUBT_MARK } else { "" }),
                is_doubtful,
                spent: time(ply.time.spent, ply.time),
                left: time(ply.time.left, ply.time),
            };
        }
    }
    rows
}

fn time(seconds: Option<f64>, of: PlyTime) -> String {
    let Some(seconds) = seconds.map(|seconds| seconds.round() as u64) else {
        return String::new();
    };
    let mark = if of.is_estimate { "~" } else { "" };
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{mark}{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{mark}{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// The text on one line, without control characters.
pub(super) fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words
        .filter(|w| !w.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// A tag's value for display. Empty if it is PGN's placeholder for an unknown value.
pub fn field(game: &Game, name: &str) -> String {
    let value = game.tag(name).unwrap_or_default();
    if value.chars().all(|c| "?.-".contains(c)) {
        String::new()
    } else if let ("TimeControl", Ok(control)) = (name, value.parse::<TimeControl>()) {
        control.in_words()
    } else {
        one_line(value.trim_end_matches(".??"))
    }
}

/// Whose flag fell, and at which move.
pub fn flag(game: &Game) -> Option<String> {
    let side = game.flagged_side()?.fold_wb("White", "Black");
    let number = game.positions().get(game.flag_after?)?.fullmoves();
    Some(format!("{side}'s flag fell at move {number}"))
}

/// The result and, if the record knows more than who won, how it came about.
pub fn result(game: &Game) -> Option<(String, String)> {
    let ending = game.ending?;
    Some((ending.result.to_string(), ending.to_string()))
}

/// What a reader must know of the game as a whole.
pub fn remarks(game: &Game) -> Vec<String> {
    let mut remarks = Vec::from_iter(parts(game).flat_map(remarks_on_part));
    let mut seen = std::collections::HashSet::new();
    remarks.retain(|remark| seen.insert(remark.clone()));
    remarks
}

fn remarks_on_part(game: &Game) -> Vec<String> {
    let guesses = game.guessed_squares().map(|squares| {
        let names = String::from_iter(squares.into_iter().map(|square| format!(", {square}")));
        format!("That position was recognised. Guessed: the move numbers{names}.")
    });
    let rules = if game.start.is_chess960() {
        " (Chess960)"
    } else {
        ""
    };
    let comments = game
        .plies
        .last()
        .map_or(&game.comments, |last| &last.comments);
    let has_unread = comments.iter().any(|comment| comment.starts_with(UNREAD));
    let gap = game
        .lost
        .as_deref()
        .or(has_unread.then_some("the next move could not be read"));
    let has_estimates = game.plies.iter().any(|ply| ply.time.is_estimate);
    [
        (!game.start.is_usual()).then(|| format!("Played from {}{rules}", game.start)),
        guesses,
        has_estimates.then(|| "~ The time is estimated from the camera.".to_owned()),
        flag(game).map(|flag| flag + "."),
        gap.map(|why| format!("The record is incomplete: {}", one_line(why))),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Each doubtful move, with why and what else it may have been.
pub fn doubts(game: &Game) -> Vec<String> {
    parts(game).flat_map(doubts_of_part).collect()
}

fn doubts_of_part(game: &Game) -> Vec<String> {
    game.plies
        .iter()
        .zip(game.sans())
        .zip(game.positions())
        .filter_map(|((ply, name), before)| {
            let why = one_line(&unsure(ply.doubt.as_ref()?, &before));
            Some(format!(
                "{DOUBT_MARK} {}{name} is {why}",
                number(&before, true)
            ))
        })
        .collect()
}
