//! The comments that carry what the record knows: times, doubts and loss.

use shakmaty::Chess;

use crate::game::line::numbered;
use crate::game::{Doubt, PlyTime};

const UNSURE: &str = "unsure:";
const OR: &str = "; or ";
const NO_MOVE: &str = "no move";
pub(super) const LOST: &str = "lost:";
/// Marks one ply's times in a game where others are exact.
const ESTIMATE: &str = "[%times estimated]";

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

pub(super) fn unsure(doubt: &Doubt, before: &Chess) -> String {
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
