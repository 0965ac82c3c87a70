//! Phones as cameras, and at home as remotes, through a page in their browser.
//!
//! ```text
//! phone → listener → PhoneInbox → source → table
//!   ↑                    commands ↗          ↓
//!   └──────────────── PhoneView ─────────────┘
//! ```

mod aim;
mod certificate;
mod command;
mod error;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod link;
mod listener;
mod pairing;
mod plugin;
mod routes;
mod sessions;
mod timing;
mod view;

pub use error::PhoneError;
pub use pairing::ask_for_new_code;
pub use plugin::{PairPhone, PhonePlugin, PhoneStatus};

/// What a person does about the warning that a certificate of Kibitz's own making brings.
pub const CERTIFICATE_ADVICE: &str = "The browser warns that the connection is not private, because \
    this computer made its own certificate. In Chrome tap Advanced and Proceed. In Safari tap Show \
    Details and Visit This Website.";
