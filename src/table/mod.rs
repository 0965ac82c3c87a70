//! Chess as components, messages and systems.

mod desk;
mod events_file;
mod ledger;
mod messages;
mod outbox;
mod plugin;
mod saved_games;
mod scribe;
mod state;
mod systems;
mod task;

pub use messages::{CommandRefused, DoubtRaised, GameCommand, GameEnded, LineRevised, MovePlayed};
pub use plugin::{KibitzPlugins, TablePlugin};
pub use scribe::{OutputError, Outputs};
pub use state::{BoardCorners, DoubtPictures, GameState, PieceMasks, ReplayCursor, Table};
pub use task::{SeenBy, VisionTask};
pub(crate) use {ledger::is_worth_keeping, outbox::Sight};

pub use crate::feed::{KibitzSet, Waker};
