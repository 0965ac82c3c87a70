//! The [`Settings`]: built in, and overlaid by the user's file.

mod file;
mod keys;
mod presses;
mod text;
mod values;

pub use file::SettingsError;
pub(crate) use file::games_folder;
pub use keys::{Key, KeyAction, Keys, UnknownKey};
pub(crate) use presses::typed_seconds;
pub use presses::{Presses, PressesError};
pub use values::{Settings, Shadows};
