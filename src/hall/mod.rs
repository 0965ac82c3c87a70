//! Many boards: their numbers, the pairings, and which games make up the round.

mod airing;
mod arbiter;
mod command;
pub(crate) mod fuzz;
mod keeping;
mod mailbox;
mod numbering;
mod pairings;
mod plugin;
mod round;

pub use command::{RoundCommand, RoundRefused};
pub(crate) use keeping::Keeper;
pub(crate) use mailbox::{Letter, Mailbox, ask_running_halls};
pub(crate) use numbering::Launched;
pub use pairings::{Absent, Pairings, PairingsError, Points};
pub(crate) use plugin::Hall;
pub use plugin::HallPlugin;
pub use round::{PairingKind, Round, RoundGame, RoundStage};
