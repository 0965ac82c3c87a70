//! Games for the public and for other machines: a live page, a folder, Lichess and MQTT.
//!
//! ```text
//! tables → gather → timeline (the delay) → edition (hidden scores) → page, folder, Lichess
//!    ↕
//!   MQTT, for the operator's own machines
//! ```

mod edition;
mod folder;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod gather;
mod json;
mod lichess;
mod listed;
mod memory;
mod mqtt;
mod plan;
mod publicity;
mod relay;
mod remainder;
mod scores;
mod secret;
mod server;
mod timeline;
mod trouble;

pub use folder::Folder;
pub use mqtt::is_broker;
pub use plan::Broadcast;
pub use publicity::{PublicView, Publicity};
pub use remainder::{Remainder, SharedRemainder};
pub use trouble::BroadcastError;

/// A runtime for one thread's sockets.
fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    builder.enable_all().build()
}

#[allow(
    deprecated,
    reason = "ring lacks only post-quantum key exchange, and AWS-LC is a large C library to build"
)]
fn install_cryptography() {
    // It fails only if there is a provider already.
    let _ = rustls::crypto::ring::default_provider().install_default();
}
