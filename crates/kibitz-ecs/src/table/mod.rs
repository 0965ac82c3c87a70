//! Chess as components, messages and systems.

#[cfg(feature = "cameras")]
mod advice;
#[cfg(feature = "cameras")]
mod app_actions;
#[cfg(feature = "cameras")]
mod cleanup;
#[cfg(feature = "cameras")]
mod clock;
mod cursor;
#[cfg(feature = "cameras")]
mod cursor_pictures;
#[cfg(feature = "cameras")]
mod events_file;
#[cfg(feature = "cameras")]
pub mod exhibit;
#[cfg(feature = "cameras")]
mod journal_writer;
#[cfg(feature = "cameras")]
mod keys;
#[cfg(feature = "cameras")]
mod messages;
#[cfg(feature = "cameras")]
mod notes;
#[cfg(feature = "cameras")]
mod on_air;
#[cfg(feature = "cameras")]
mod opponent;
mod output_error;
#[cfg(feature = "cameras")]
mod outputs;
#[cfg(feature = "cameras")]
mod pictures;
mod plugin;
#[cfg(feature = "cameras")]
mod remote;
#[cfg(feature = "cameras")]
mod saved_games;
#[cfg(feature = "cameras")]
mod schedule;
mod selection;
#[cfg(feature = "cameras")]
mod setup;
mod state;
#[cfg(feature = "cameras")]
mod store;
#[cfg(feature = "cameras")]
mod systems;
#[cfg(feature = "cameras")]
mod task;
#[cfg(feature = "cameras")]
mod update;
#[cfg(feature = "cameras")]
mod worker;

#[cfg(feature = "cameras")]
pub use advice::{
    Advice, EngineNotice, Evaluation, ReviewGame, ReviewProgress, StopReview, ToggleAdvice,
};
#[cfg(feature = "cameras")]
pub use app_actions::{AppAction, RunAppAction};
#[cfg(feature = "cameras")]
pub use clock::{ClockEvent, GameClock, KeyPressed, SetUpRequested};
pub use cursor::{MoveCursor, Place, ReplayCursor};
#[cfg(feature = "cameras")]
pub use cursor_pictures::CursorPictures;
#[cfg(feature = "cameras")]
pub use journal_writer::Outputs;
#[cfg(feature = "cameras")]
pub use journal_writer::SavingStatus;
#[cfg(feature = "cameras")]
pub use keys::ClockKeys;
#[cfg(feature = "cameras")]
pub use keys::{Keypad, promoted_piece};
#[cfg(feature = "cameras")]
pub use messages::GameRetired;
#[cfg(feature = "cameras")]
pub use messages::{CommandRefused, DoubtRaised, GameCommand, GameEnded, LineRevised, MovePlayed};
#[cfg(feature = "cameras")]
pub use notes::{Annotate, KeepsNotes};
#[cfg(feature = "cameras")]
pub use on_air::{AiredGame, OnAir};
#[cfg(feature = "cameras")]
pub use opponent::{Opponent, PlayEngine};
pub use output_error::OutputError;
#[cfg(feature = "cameras")]
pub use outputs::{GamesFolder, OpenSavedGame, SavingFault, SetTags};
#[cfg(feature = "cameras")]
pub use pictures::{BoardCorners, DoubtPictures, PieceMasks};
pub use plugin::{KibitzPlugins, TablePlugin};
#[cfg(feature = "cameras")]
pub use remote::Echo;
#[cfg(feature = "cameras")]
pub use remote::Remote;
#[cfg(feature = "cameras")]
pub use schedule::start_tracking_threads;
pub use selection::{SelectTable, SelectedTable};
#[cfg(feature = "cameras")]
pub use setup::Inspected;
#[cfg(feature = "cameras")]
pub use setup::{ChangeSetup, Setup};
pub use state::{GameState, PiecesSeen, PlayedOnScreen, Table};
#[cfg(feature = "cameras")]
pub use store::{is_worth_keeping, set_saved_result};
#[cfg(feature = "cameras")]
pub use task::{SeenBy, VisionTask};
#[cfg(feature = "cameras")]
pub use {app_actions::DEFAULT_BROWSER, update::Detected};

pub use crate::feed::{KibitzSet, Waker};
pub use kibitz_game::{Standing, Status};
#[cfg(feature = "cameras")]
pub use kibitz_tracker::tracking::{ClockInput, ClockState, Correction, MovePictures};
#[cfg(feature = "cameras")]
pub use kibitz_tracker::vision::{BoardPoint, Grid, Masks};
