//! Many boards: their numbers, the pairings, and which games make up the round.

mod airing;
mod arbiter;
mod command;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod keeping;
mod mailbox;
mod numbering;
mod pairings;
mod plugin;
mod round;

pub use command::{RoundCommand, RoundRefused};
pub use keeping::Keeper;
pub(crate) use mailbox::Letter;
pub use mailbox::{Mailbox, ask_running_halls};
pub use numbering::Launched;
pub use pairings::{Absent, Pairings, PairingsError, Points};
pub use plugin::Hall;
pub use plugin::HallPlugin;
pub use round::{PairingKind, Round, RoundGame, RoundStage};
