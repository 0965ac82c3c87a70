//! The [`Settings`]: built in, and overlaid by the user's file.

mod file;
mod keys;
mod presses;
mod profile;
mod profiles;
mod text;
mod values;

pub use file::SettingsError;
pub(crate) use file::games_folder;
pub use keys::{Key, KeyAction, Keys, UnknownKey};
pub use presses::{Presses, PressesError};
pub use profile::{Player, Profile};
pub use profiles::Profiles;
pub use values::{Settings, Shadows};
#[cfg(feature = "display")]
pub(crate) use {
    file::config_folder, file::exports_folder, presses::typed_seconds, text::plain as plain_text,
};
