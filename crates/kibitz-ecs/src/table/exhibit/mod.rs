//! Running an exhibition, as plain logic: it reads no clock and draws nothing. Times are seconds
//! from any start.

mod chores;
mod director;
mod moments;
mod offence;
mod programme;
mod repertoire;
mod steward;

pub use chores::{Chore, Chores};
pub use director::{Director, Rival};
pub use moments::{Highlight, Moment};
pub use offence::Offence;
pub use programme::{Act, Glimpse, Programme};
pub use repertoire::Repertoire;
pub use steward::Steward;

/// When a wait from the settings ends. One of zero never does.
fn after(since: f64, seconds: f32) -> f64 {
    if seconds > 0.0 {
        since + f64::from(seconds)
    } else {
        f64::INFINITY
    }
}
