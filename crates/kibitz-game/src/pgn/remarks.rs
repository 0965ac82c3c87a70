//! The comments that store times, doubts, a fallen flag and lost tracking in PGN.

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Color};

use super::moves;
use super::tokens::tidy;
use crate::line::{advance, numbered};
use crate::{Doubt, Game, Ply, PlyTime};

const UNSURE: &str = "unsure:";
const OR: &str = "; or ";
const NO_MOVE: &str = "no move";
pub(super) const LOST: &str = "lost:";
/// Begins the comment that keeps the text from a bad move on.
pub(crate) const UNREAD: &str = "unread:";
/// Marks one ply's times in a game where others are exact.
const ESTIMATE: &str = "[%times estimated]";
/// The confidence of a doubtful move that was read from PGN, which gives none.
const DOUBT_CONFIDENCE: f32 = 0.5;
/// The letters in `1000:00:00.000000`.
const MAX_TIME_LENGTH: usize = 17;

/// Whether a comment would be read back as a doubt, a fallen flag or lost tracking.
pub(crate) fn is_remark(comment: &str) -> bool {
    comment.starts_with(UNSURE)
        || comment.starts_with(LOST)
        || Color::ALL.map(flag).contains(&comment)
}

/// The comment that follows the last ply that was completed before a side's flag fell.
pub(super) fn flag(side: Color) -> &'static str {
    side.fold_wb("flag: White ran out of time", "flag: Black ran out of time")
}

/// Moves the first such comment from a game's main line into its record.
pub(super) fn take_flag(game: &mut Game) {
    game.flag_after = (0..=game.plies.len()).find(|&after| {
        let text = flag(game.turn_after(after));
        let comments = match after.checked_sub(1) {
            Some(index) => &mut game.plies[index].comments,
            None => &mut game.comments,
        };
        let place = comments.iter().position(|comment| comment == text);
        place.map(|place| comments.remove(place)).is_some()
    });
}

/// The commands that give a ply's times.
pub(super) fn times(time: PlyTime, marks_estimates: bool) -> Vec<String> {
    let command = |name, seconds: f64| {
        let tenths = (seconds * 10.0).round() as u64;
        let (hours, minutes, seconds) = (tenths / 36_000, tenths / 600 % 60, tenths / 10 % 60);
        format!(
            "[%{name} {hours}:{minutes:02}:{seconds:02}.{}]",
            tenths % 10
        )
    };
    let is_marked = marks_estimates && time.is_estimate && time.is_known();
    [
        time.left.map(|left| command("clk", left)),
        time.spent.map(|spent| command("emt", spent)),
        is_marked.then(|| ESTIMATE.to_owned()),
    ]
    .into_iter()
    .flatten()
    .collect()
}

pub(crate) fn unsure(doubt: &Doubt, before: &Chess) -> String {
    let mut text = format!("{UNSURE} {}", doubt.reason);
    for reading in &doubt.readings {
        text += OR;
        if reading.is_empty() {
            text += NO_MOVE;
        }
        text += &numbered(before, reading.iter().copied());
    }
    text
}

/// Adds a following comment to a ply: times and a doubt go to their fields, and the rest stays
/// text.
pub(super) fn attach_comment(ply: &mut Ply, before: &Chess, mut comment: String) {
    let length = comment.len();
    ply.time.left = take_time(&mut comment, "[%clk").or(ply.time.left);
    ply.time.spent = take_time(&mut comment, "[%emt").or(ply.time.spent);
    if let Some(at) = comment.find(ESTIMATE) {
        comment.replace_range(at..at + ESTIMATE.len(), " ");
        ply.time.is_estimate = true;
    }
    if comment.len() < length {
        comment = tidy(&comment);
    }
    match comment.strip_prefix(UNSURE) {
        Some(text) if ply.doubt.is_none() => {
            ply.doubt = Some(doubt(text, before));
            ply.confidence = DOUBT_CONFIDENCE;
        }
        _ if comment.is_empty() => {}
        _ => ply.comments.push(comment),
    }
}

/// Removes a command from a comment, if it holds a time.
fn take_time(comment: &mut String, opening: &str) -> Option<f64> {
    let start = comment.find(opening)?;
    let end = start + comment[start..].find(']')?;
    let time = comment[start + opening.len()..end]
        .replace(' ', "")
        .replace(',', ".");
    let is_plain = time
        .bytes()
        .all(|c| c.is_ascii_digit() || b":.".contains(&c));
    if !is_plain || time.len() > MAX_TIME_LENGTH || time.split(':').count() > 3 {
        return None;
    }
    let add = |sum: f64, part: &str| Some(sum * 60.0 + part.parse::<f64>().ok()?);
    let seconds = time.split(':').try_fold(0.0, add)?;
    comment.replace_range(start..=end, " ");
    Some(seconds)
}

fn doubt(mut text: &str, before: &Chess) -> Doubt {
    let mut readings = Vec::new();
    while let Some((rest, last)) = text.rsplit_once(OR)
        && let Some(line) = reading(last, before)
    {
        readings.push(line);
        text = rest;
    }
    readings.reverse();
    Doubt::new(text.trim(), readings)
}

fn reading(text: &str, before: &Chess) -> Option<Vec<UciMove>> {
    if text == NO_MOVE {
        return Some(Vec::new());
    }
    let mut position = before.clone();
    let words = text.split([' ', '.']);
    words
        .filter(|word| !word.bytes().all(|c| c.is_ascii_digit()))
        .map(|word| {
            let uci = moves::read(word, &position).ok()?;
            advance(&mut position, uci).map(|_| uci)
        })
        .collect()
}
