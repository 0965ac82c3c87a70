//! Who is winning, and where it went wrong: scores, engines, reviews and opening names.

#![warn(clippy::dbg_macro, clippy::print_stderr, clippy::print_stdout)]

mod analyst;
mod book;
pub mod engine;
mod fen;
mod files;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod game_line;
mod level;
mod network;
mod opening;
mod pool;
mod query;
mod reconstruction;
mod review;
mod score;
#[cfg(feature = "train")]
pub mod training;
mod uci;

pub use analyst::{Analyst, BUILT_IN_NAME, EngineChoice};
pub use book::{Book, BookError};
pub use engine::BookPlayer;
pub use engine::Engine;
pub use fen::{FenError, read_fen};
pub use game_line::{GameLine, PositionKey};
pub use level::{Level, UnknownLevel};
pub use network::{Network, WeightsError};
pub use opening::Opening;
pub use pool::{AnalysisCache, Effort, Pool, PoolOptions, SearchRequest};
pub use query::{Analysis, Limit, Line, Query};
pub use reconstruction::guess_moves;
pub use review::{Mark, Mistake, Review};
pub use score::{Score, Verdict};
pub use uci::{EngineCommand, EngineError, UciEngine};
