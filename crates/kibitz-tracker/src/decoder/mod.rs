//! From the scores of placements to the game that was most likely played, by beam search.
//!
//! The decoder sees no pixels. Each [`Observation`] extends every [`Hypothesis`] of the [`Beam`] by
//! the proposals that may explain it. A successor costs the [`Event`]s that it needs, and what it
//! leaves unexplained of the picture.

mod assumptions;
mod beam;
mod costs;
mod excursion;
mod expansion;
mod hypothesis;
mod line;
mod naming;
mod observation;
mod open_start;
mod posterior;
mod proposals;
mod scorer;
mod setup;
#[cfg(test)]
mod tests;
mod trace;
mod transition;

pub(crate) use beam::Beam;
pub(crate) use costs::{CLEAN, DOUBTFUL, STRAINED};
pub use costs::{Event, TEMPERATURE, Tally};
pub(crate) use excursion::disagreement;
pub(crate) use hypothesis::{Activity, Alternative, Hypothesis};
pub(crate) use line::{Line, Origin};
pub use naming::Traffic;
pub(crate) use naming::named_move;
pub(crate) use observation::{Facts, Limits, MAX_RESTING_ARM, Observation};
pub(crate) use open_start::{OpenStart, Prior};
pub(crate) use posterior::{Finality, firm_part, transcribe};
pub use proposals::is_half_of_castling;
pub(crate) use proposals::rearranged;
pub(crate) use setup::Setup;
pub(crate) use trace::{Origins, Trace};
