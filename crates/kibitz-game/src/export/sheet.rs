//! What a scoresheet says, on paper or as text.

use kibitz_language::{Language, say};
use shakmaty::{ByColor, Position};

use crate::line::{number, numbered};
use crate::pgn::UNREAD;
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

/// The same with a language's letters for the pieces.
pub(super) fn rows_in(game: &Game, language: &Language) -> Vec<Row> {
    let mut rows = rows(game);
    for cell in rows.iter_mut().flat_map(|row| row.cells.iter_mut()) {
        cell.name = language.notation(&cell.name);
    }
    rows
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

/// The same for a scoresheet.
pub(super) fn field_in(game: &Game, name: &str, language: &Language) -> String {
    let control = game.tag(name).filter(|_| name == "TimeControl");
    let control = control.and_then(|it| it.parse::<TimeControl>().ok());
    let plain = field(game, name);
    control
        .filter(|_| !plain.is_empty())
        .map_or(plain, |it| it.in_language(language))
}

/// Whose flag fell, and at which move.
pub fn flag(game: &Game) -> Option<String> {
    flag_in(game, &Language::default())
}

fn flag_in(game: &Game, language: &Language) -> Option<String> {
    let side = game.flagged_side()?.to_string();
    let number = game.positions().get(game.flag_after?)?.fullmoves().get();
    Some(say!(language, "sheet-flag", side = side, number = number))
}

/// The result and, if the record knows more than who won, how it came about.
pub fn result(game: &Game, language: &Language) -> Option<(String, String)> {
    let ending = game.ending?;
    Some((ending.result.to_string(), ending.in_words(language)))
}

/// What a reader must know of the game as a whole.
pub fn remarks(game: &Game, language: &Language) -> Vec<String> {
    let mut remarks = Vec::from_iter(parts(game).flat_map(|part| remarks_on_part(part, language)));
    let mut seen = std::collections::HashSet::new();
    remarks.retain(|remark| seen.insert(remark.clone()));
    remarks
}

fn remarks_on_part(game: &Game, language: &Language) -> Vec<String> {
    let guesses = game.guessed_squares().map(|squares| {
        let names = String::from_iter(squares.into_iter().map(|square| format!(", {square}")));
        say!(language, "sheet-recognised", squares = names)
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
        (!game.start.is_usual())
            .then(|| say!(language, "sheet-start", fen = game.start.to_string()) + rules),
        guesses,
        has_estimates.then(|| format!("~ {}", say!(language, "sheet-estimate"))),
        flag_in(game, language).map(|flag| flag + "."),
        gap.map(|why| {
            say!(
                language,
                "sheet-incomplete",
                reason = language.translate(&one_line(why))
            )
        }),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Each doubtful move, with why and what else it may have been.
pub fn doubts(game: &Game, language: &Language) -> Vec<String> {
    parts(game)
        .flat_map(|part| doubts_of_part(part, language))
        .collect()
}

fn doubts_of_part(game: &Game, language: &Language) -> Vec<String> {
    game.plies
        .iter()
        .zip(game.sans())
        .zip(game.positions())
        .filter_map(|((ply, name), before)| {
            let doubt = ply.doubt.as_ref()?;
            let name = language.notation(&format!("{}{name}", number(&before, true)));
            let reason = language.translate(&one_line(&doubt.reason));
            let mut words = say!(language, "sheet-unsure", move = name, reason = reason);
            for reading in &doubt.readings {
                let reading = match reading[..] {
                    [] => say!(language, "sheet-no-move"),
                    _ => language.notation(&numbered(&before, reading.iter().copied())),
                };
                words = say!(language, "sheet-or", words = words, reading = reading);
            }
            Some(format!("{DOUBT_MARK} {words}"))
        })
        .collect()
}
