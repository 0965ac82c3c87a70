//! Lichess: requests to it, the login, and playing through its Board API on a real board.
//!
//! ```text
//! Lichess ↔ session (one thread, one request at a time) ↔ plugin ↔ the table's BoardMatch
//! ```

mod account;
mod client;
mod error;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod game;
mod login;
mod plugin;
mod request;
mod session;
mod site;
mod stream;
mod study;
mod view;
mod wire;

pub(crate) use account::TOKEN_VARIABLE;
pub(crate) use client::{Body, Client, Failure};
pub use error::LichessError;
pub use game::OnlineGame;
pub use plugin::{Lichess, LichessCommand, LichessPlugin};
pub use request::{Answer, GameRequest, OnlineOpponent};
pub(crate) use site::{Site, is_id};
pub use study::Study;
pub use view::{Link, Offer, SessionView};
