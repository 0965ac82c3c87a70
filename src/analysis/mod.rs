//! Who is winning, and where it went wrong: scores, engines, reviews and opening names.

mod analyst;
mod book;
mod course;
pub mod engine;
mod fen;
mod files;
pub(crate) mod fuzz;
mod network;
mod opening;
mod pool;
mod query;
mod review;
mod score;
#[cfg(feature = "train")]
pub(crate) mod training;
mod uci;

pub(crate) use analyst::{Analyst, BUILT_IN_NAME, EngineChoice};
#[doc(hidden)]
pub use book::{Book, BookError};
pub(crate) use course::{Course, PositionKey};
pub use engine::Engine;
pub(crate) use engine::Player;
pub(crate) use fen::read_fen;
#[doc(hidden)]
pub use network::{Network, WeightsError};
pub use opening::Opening;
pub(crate) use pool::{Effort, Knowledge, Pool, PoolOptions, Wish};
pub use query::{Analysis, Limit, Line, Query};
pub use review::{Mark, Mistake, Review};
pub use score::{Score, Verdict};
pub use uci::{EngineCommand, EngineError, UciEngine};
