//! Running an exhibition, as plain logic: it reads no clock and draws nothing. Times are seconds
//! from any start.

mod commentary;
#[cfg(feature = "cameras")]
mod director;
#[cfg(feature = "cameras")]
mod idle;
#[cfg(feature = "cameras")]
mod illegal_reason;
mod moments;
#[cfg(feature = "cameras")]
mod offer;
#[cfg(feature = "cameras")]
mod programme;
#[cfg(feature = "cameras")]
mod repertoire;
#[cfg(feature = "cameras")]
mod restore;

pub use commentary::{glyph_sign, plain_words, role_name};
#[cfg(feature = "cameras")]
pub use director::{BoardCandidate, Director};
#[cfg(feature = "cameras")]
pub use idle::IdleMonitor;
#[cfg(feature = "cameras")]
pub use illegal_reason::IllegalReason;
pub use moments::{Highlight, Moment, material_lead};
#[cfg(feature = "cameras")]
pub use offer::OfferTimer;
#[cfg(feature = "cameras")]
pub use programme::{Act, Programme, ProgrammeInput};
#[cfg(feature = "cameras")]
pub use repertoire::Repertoire;
#[cfg(feature = "cameras")]
pub use restore::{RestorePlan, RestoreStep};

/// When a wait from the settings ends. One of zero never does.
#[cfg(feature = "cameras")]
fn after(since: f64, seconds: f32) -> f64 {
    if seconds > 0.0 {
        since + f64::from(seconds)
    } else {
        f64::INFINITY
    }
}
