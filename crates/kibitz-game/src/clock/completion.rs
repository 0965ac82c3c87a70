//! When each ply was completed.

use crate::Ply;

/// The end of one turn and the start of the next.
#[derive(Debug, Clone, Copy)]
pub(super) struct Completion {
    pub at: f64,
    /// Whether it comes from a press, and not from the camera or from its neighbours.
    pub is_exact: bool,
}

/// One for each ply, in order of time. Plies before the clock's first stamp get `None`.
///
/// Plies with no stamp of their own share the time between their neighbours equally. When several
/// plies were read from one picture, only the last has a stamp.
pub(super) fn completions(plies: &[Ply], started: Option<f64>) -> Vec<Option<Completion>> {
    let mut stamps = stamps(plies);
    let mut previous = started;
    // The next ply that has a stamp.
    let mut stamped = 0;
    for index in 0..stamps.len() {
        stamped = stamped.max(index);
        while stamps.get(stamped).is_some_and(Option::is_none) {
            stamped += 1;
        }
        let turns = (stamped + 1 - index) as f64;
        let next = stamps.get(stamped).copied().flatten();
        stamps[index] = match (stamps[index], previous) {
            (Some(stamp), _) => Some(Completion {
                at: stamp.at.max(previous.unwrap_or(stamp.at)),
                ..stamp
            }),
            (None, Some(from)) => Some(Completion {
                at: next.map_or(from, |to| from + (to.at - from).max(0.0) / turns),
                is_exact: false,
            }),
            (None, None) => None,
        };
        previous = stamps[index].map(|stamp| stamp.at);
    }
    stamps
}

/// Each ply's own stamp. A camera's stamp is dropped unless it is earlier than the next ply's.
fn stamps(plies: &[Ply]) -> Vec<Option<Completion>> {
    let mut next = f64::INFINITY;
    let mut stamps: Vec<_> = plies
        .iter()
        .rev()
        .map(|ply| {
            let pressed = ply.pressed.filter(|at| at.is_finite());
            let at = pressed.or(ply.at.filter(|at| at.is_finite() && *at < next))?;
            next = at;
            let is_exact = pressed.is_some();
            Some(Completion { at, is_exact })
        })
        .collect();
    stamps.reverse();
    stamps
}
