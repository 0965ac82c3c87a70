//! The [`Settings`]: built in, and overlaid by the user's file.

mod file;
mod text;
mod values;

pub use file::SettingsError;
pub(crate) use file::games_folder;
pub use values::{Settings, Shadows};
