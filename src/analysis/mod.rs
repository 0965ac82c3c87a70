//! Who is winning, and where it went wrong: scores, engines, reviews and opening names.

mod analyst;
mod course;
mod opening;
mod pool;
mod query;
mod review;
mod score;
mod uci;

pub(crate) use analyst::{Analyst, EngineChoice};
pub(crate) use course::{Course, PositionKey};
pub use opening::Opening;
pub(crate) use pool::{Effort, Knowledge, Pool, PoolOptions, Wish};
pub use query::{Analysis, Limit, Line, Query};
pub use review::{Mark, Mistake, Review};
pub use score::{Score, Verdict};
pub use uci::{EngineCommand, EngineError, UciEngine};
