//! The [`Settings`]: built in, and overlaid by the user's file.

mod area;
mod assets;
mod broadcast;
mod checks;
mod colour;
mod engine;
mod exhibition;
mod file;
#[cfg(feature = "fuzz")]
pub mod fuzz;
#[cfg(feature = "cameras")]
mod hall;
mod keys;
#[cfg(feature = "cameras")]
mod known_sets;
mod languages;
mod panels;
mod phone;
mod presses;
#[cfg(feature = "cameras")]
mod profile;
#[cfg(feature = "cameras")]
mod profiles;
mod remembered;
mod tangram;
mod text;
mod theme;
mod time_control;
mod values;

pub use area::Area;
pub use assets::Asset;
pub use broadcast::MAX_DELAY_SECONDS;
pub use broadcast::{BroadcastSettings, Scores};
pub use checks::known_version;
pub use checks::within;
pub use colour::{Colour, UnknownColour};
pub use engine::MAX_SEARCH_SECONDS;
pub use engine::{AdviceMode, EngineSettings};
pub use exhibition::{Boards, ExhibitOpponent, ExhibitionSettings, Replays};
pub use file::FileRefused;
pub use file::SettingsError;
pub use file::{config_folder, games_folder, phones_folder, read_ron, write_new};
pub use file::{exports_folder, read_text};
#[cfg(feature = "cameras")]
pub use hall::{HallBoard, HallFile};
pub use keys::{Key, KeyAction, Keys, UnknownKey};
pub use kibitz_language::{Language, LanguageError};
#[cfg(feature = "cameras")]
#[doc(hidden)]
pub use known_sets::KnownSetFile;
pub use languages::{Bilingual, Languages};
pub use panels::PanelSizes;
pub use phone::PhoneSettings;
pub use presses::typed_seconds;
pub use presses::{Presses, PressesError};
#[cfg(feature = "cameras")]
pub use profile::{Player, Profile};
#[cfg(feature = "cameras")]
pub use profiles::Profiles;
pub use remembered::{LastCamera, LichessLogin};
pub use tangram::TangramSettings;
pub use text::read_file;
pub use theme::{
    BoardLook, MarkColours, PanelColours, PieceLook, Substance, TangramColours, Theme,
};
pub use time_control::WrittenControl;
pub use values::{Settings, Shadows, View};

#[cfg(feature = "cameras")]
pub use kibitz_capture::CameraSettings;
#[cfg(feature = "cameras")]
pub use kibitz_tracker::vision::{
    ColourRange, Colours, Corners, CornersError, Finder, ImagePoint, MaskMode,
};
