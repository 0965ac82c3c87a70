//! Any UCI engine, as a process with one owner. Every wait has a deadline.

mod collector;
mod command;
mod deadlines;
mod engine;
mod error;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod process;
mod reply;
mod session;

pub use command::EngineCommand;
pub use engine::UciEngine;
pub use error::EngineError;
pub(super) use process::lower_thread_priority;
