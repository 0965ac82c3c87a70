//! Who is winning, and where it went wrong: scores, engines, reviews and opening names.

mod opening;
mod query;
mod review;
mod score;
mod uci;

pub use opening::Opening;
pub use query::{Analysis, Limit, Line, Query};
pub use review::{Mark, Mistake, Review};
pub use score::{Score, Verdict};
pub use uci::{EngineCommand, EngineError, UciEngine};
