//! Games for the public and for other machines: a live page, a folder, Lichess and MQTT.
//!
//! ```text
//! tables → collect → timeline (the delay) → snapshot (hidden scores) → page, folder, Lichess
//!    ↕
//!   MQTT, for the operator's own machines
//! ```

mod builder;
mod collect;
mod collect_round;
mod error;
mod folder;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod game;
mod json;
mod lichess;
mod mqtt;
mod public_event;
mod publicity;
mod relay;
mod scores;
mod server;
mod snapshot;
mod store;
mod timeline;
mod unsent;

pub use builder::Broadcast;
pub use error::BroadcastError;
pub use folder::Folder;
pub(crate) use game::{ClockTimes, now, remove_advice};
pub use mqtt::is_broker;
pub use public_event::{EventSummary, PublicEvent};
pub use publicity::{PublicView, Publicity};
pub use unsent::{SharedUnsent, Unsent};
