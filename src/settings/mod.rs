//! The [`Settings`]: built in, and overlaid by the user's file.

mod assets;
mod broadcast;
mod checks;
mod colour;
mod engine;
mod exhibition;
mod file;
pub(crate) mod fuzz;
mod hall;
mod keys;
#[cfg(feature = "display")]
mod panels;
mod presses;
mod profile;
mod profiles;
mod tangram;
mod text;
mod theme;
mod time_control;
mod values;

pub(crate) use assets::Asset;
pub(crate) use broadcast::LONGEST_DELAY_SECONDS;
pub use broadcast::{BroadcastSettings, Scores};
pub(crate) use checks::within;
pub use colour::{Colour, UnknownColour};
pub(crate) use engine::LONGEST_SEARCH_SECONDS;
pub use engine::{AdviceMode, EngineSettings};
pub use exhibition::{Boards, ExhibitionSettings, Replays};
#[doc(hidden)]
pub use file::FileRefused;
pub use file::SettingsError;
pub(crate) use file::{config_folder, games_folder, read_ron, write_new};
pub(crate) use hall::{HallBoard, HallFile};
pub use keys::{Key, KeyAction, Keys, UnknownKey};
#[cfg(feature = "display")]
pub(crate) use panels::PanelSizes;
pub use presses::{Presses, PressesError};
pub use profile::{Player, Profile};
pub use profiles::Profiles;
#[doc(hidden)]
pub use tangram::TangramSettings;
pub(crate) use text::read_file;
pub use theme::{BoardLook, MarkColours, PanelColours, PieceLook, Substance, Theme};
pub(crate) use time_control::WrittenControl;
pub use values::{Settings, Shadows, View};
#[cfg(feature = "display")]
pub(crate) use {
    checks::known_version, file::exports_folder, file::read_text, presses::typed_seconds,
};

#[doc(inline)]
pub use crate::capture::CameraSettings;
#[doc(inline)]
pub use crate::vision::{
    ColourRange, Colours, Corners, CornersError, Finder, ImagePoint, MaskMode,
};
