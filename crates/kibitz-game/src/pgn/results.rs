//! Results and the reasons for them, however they are spelled.

use super::moves::DASHES;
use crate::GameResult::{BlackHalf, BlackWins, BothLose, Draw, WhiteHalf, WhiteWins};
use crate::{Ending, Reason};

/// What may follow the points of a game that was not played, as in `1-0 ff` and `1F-0F`.
const FORFEIT_MARKS: [&str; 8] = ["f", "ff", "k", "kk", "wo", "def", "default", "forfeit"];
/// No result has more bytes, so a longer text is not looked at.
const MAX_RESULT_BYTES: usize = 24;

/// The result that a text names. `Some(None)` is that of a game that is not over.
pub(super) fn read(text: &str) -> Option<Option<Ending>> {
    if text == "*" {
        return Some(None);
    }
    let is_first = |c| "01½+=".contains(c) || DASHES.contains(&c);
    if text.len() > MAX_RESULT_BYTES || !text.starts_with(is_first) {
        return None;
    }
    let text = text.to_lowercase().replace("w/o", "wo");
    let mark = text.replace(|c: char| !c.is_alphabetic(), "");
    let points = text
        .replace(|c: char| c.is_alphabetic() || " ()".contains(c), "")
        .replace("1/2", "½")
        .replace("0.5", "½")
        .replace(DASHES, "-")
        .replace([':', '/'], "-");
    let (result, is_unplayed) = match &*points {
        "1-0" => (WhiteWins, false),
        "0-1" => (BlackWins, false),
        "½-½" | "½" | "=-=" => (Draw, false),
        "0-0" => (BothLose, false),
        "½-0" => (WhiteHalf, false),
        "0-½" => (BlackHalf, false),
        "+--" | "+-" => (WhiteWins, true),
        "--+" | "-+" => (BlackWins, true),
        // A row of dashes with nothing between them is a blank to be filled in.
        "---" if text.contains([' ', ':', '/']) => (BothLose, true),
        _ => return None,
    };
    let reason = match &*mark {
        "" if !is_unplayed => Reason::Entered,
        mark if mark.is_empty() || FORFEIT_MARKS.contains(&mark) => Reason::Forfeit,
        _ => return None,
    };
    Some(Some(Ending { result, reason }))
}

/// Whether a word that spells a result is also a way to write castling.
pub(super) fn may_be_castling(word: &str) -> bool {
    word.replace(DASHES, "-").replace(' ', "") == "0-0"
}

/// The `Termination` tag that records how a game ended, where the moves do not show it.
pub(super) fn termination(ending: Ending) -> Option<&'static str> {
    match ending.reason {
        Reason::Flag => Some("time forfeit"),
        Reason::Resignation => Some("resignation"),
        Reason::Agreement => Some("agreement"),
        Reason::Forfeit if ending.result == BothLose => Some("double forfeit"),
        Reason::Forfeit => Some("forfeit"),
        _ => None,
    }
}

/// The reason that a `Termination` tag gives, in Kibitz's words or in those of a chess server.
pub(super) fn reason(termination: &str) -> Option<Reason> {
    match termination.trim().to_lowercase().as_str() {
        "forfeit" | "double forfeit" | "default" | "walkover" => Some(Reason::Forfeit),
        text if text == "time forfeit" || text.ends_with(" on time") => Some(Reason::Flag),
        text if text.ends_with("resignation") => Some(Reason::Resignation),
        text if text.ends_with("agreement") => Some(Reason::Agreement),
        _ => None,
    }
}
