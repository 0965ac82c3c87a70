//! Chess as components, messages and systems.

mod advice;
mod annotating;
mod clock;
mod cursor;
mod desk;
mod errands;
mod events_file;
#[doc(hidden)]
pub mod exhibit;
#[cfg(feature = "display")]
mod illustrating;
mod keys;
mod ledger;
mod messages;
mod on_air;
mod opponent;
mod outbox;
mod plugin;
mod remote;
mod saved_games;
mod saving;
mod scribe;
mod selection;
mod setup;
mod state;
mod sweeping;
mod systems;
mod task;

pub use advice::{
    Advice, EngineNotice, Evaluation, ReviewGame, ReviewProgress, StopReview, ToggleAdvice,
};
pub use annotating::{Annotate, KeepsNotes};
pub use clock::{ClockEvent, GameClock, KeyPressed, SetUpRequested};
pub use cursor::{MoveCursor, Place, ReplayCursor};
#[cfg(feature = "display")]
pub(crate) use errands::{Errand, RunErrand};
#[cfg(feature = "display")]
pub(crate) use illustrating::Illustrated;
pub use keys::ClockKeys;
pub(crate) use keys::{Keypad, promoted_piece};
pub(crate) use ledger::{is_worth_keeping, set_saved_result};
#[doc(hidden)]
pub(crate) use messages::GameRetired;
pub use messages::{CommandRefused, DoubtRaised, GameCommand, GameEnded, LineRevised, MovePlayed};
pub use on_air::{AiredGame, OnAir};
pub use opponent::{Opponent, PlayEngine};
pub(crate) use plugin::start_tracking_threads;
pub use plugin::{KibitzPlugins, TablePlugin};
pub(crate) use remote::Echo;
pub use remote::Remote;
pub use saving::{GamesFolder, OpenSavedGame, SavingFault, SetTags};
pub(crate) use scribe::SavingStatus;
pub use scribe::{OutputError, Outputs};
pub use selection::{SelectTable, SelectedTable};
#[doc(hidden)]
pub use setup::Inspected;
pub use setup::{ChangeSetup, Setup};
pub use state::{
    BoardCorners, DoubtPictures, GameState, PieceMasks, PiecesSeen, PlayedOnScreen, Table,
};
pub use task::{SeenBy, VisionTask};
pub(crate) use {errands::USUAL_BROWSER, outbox::Sight};

pub use crate::feed::{KibitzSet, Waker};
#[doc(inline)]
pub use crate::tracking::{ClockInput, ClockState, Correction, MovePictures, Standing, Status};
#[doc(inline)]
pub use crate::vision::{BoardPoint, Grid, Masks};
