//! Many boards: their numbers, the pairings, and which games make up the round.

mod arbiter;
mod board_numbers;
mod command;
mod error;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod mailbox;
mod pairings;
mod plugin;
mod reports;
mod round;
mod standings;
mod store;
mod summary;

pub use board_numbers::Launched;
pub use command::{RoundCommand, RoundRefused};
pub(crate) use mailbox::MailboxRequest;
pub use mailbox::{Mailbox, ask_running_halls};
pub(crate) use pairings::player_tags;
pub use pairings::{Absent, Pairings, PairingsError, Points};
pub use plugin::Hall;
pub use plugin::HallPlugin;
pub use round::{PairingKind, Round, RoundGame, RoundStage};
pub(crate) use standings::round_of;
pub use standings::{
    Encounter, EncounterKind, PlayerStanding, Standings, TeamStanding, points_text,
};
pub use store::{HallStore, last_saved_round};
