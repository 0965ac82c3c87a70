//! Boards on other machines, through an MQTT broker. This is the operator's own traffic, so it has
//! no delay.

mod broker;
mod claims;
mod commands;
mod display;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod link;
mod listener;
mod outbox;
mod pictures;
mod recorder;
mod requests;
mod rounds;
mod wire;

pub use broker::is_broker;
pub(super) use display::Display;
pub(super) use recorder::Recorder;
