//! Running an exhibition, as plain logic: it reads no clock and draws nothing. Times are seconds
//! from any start.

mod commentary;
mod director;
mod idle;
mod illegal_reason;
mod moments;
mod offer;
mod programme;
mod repertoire;
mod restore;

pub use commentary::{glyph_sign, plain_words, role_name};
pub use director::{BoardCandidate, Director};
pub use idle::IdleMonitor;
pub use illegal_reason::IllegalReason;
pub use moments::{Highlight, Moment, material_lead};
pub use offer::OfferTimer;
pub use programme::{Act, Programme, ProgrammeInput};
pub use repertoire::Repertoire;
pub use restore::{RestorePlan, RestoreStep};

/// When a wait from the settings ends. One of zero never does.
fn after(since: f64, seconds: f32) -> f64 {
    if seconds > 0.0 {
        since + f64::from(seconds)
    } else {
        f64::INFINITY
    }
}
