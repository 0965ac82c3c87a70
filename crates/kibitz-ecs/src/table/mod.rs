//! Chess as components, messages and systems.
//!
//! ```text
//! messages → TableCommand → worker, recorder elsewhere, or the table itself → TableUpdate → components, messages
//! ```

mod cursor;
mod output_error;
mod plugin;
mod selection;
mod state;

#[cfg(feature = "cameras")]
mod advice;
#[cfg(feature = "cameras")]
mod app_actions;
#[cfg(feature = "cameras")]
mod cleanup;
#[cfg(feature = "cameras")]
mod clock;
#[cfg(feature = "cameras")]
mod command;
#[cfg(feature = "cameras")]
mod cursor_pictures;
#[cfg(feature = "cameras")]
mod events_file;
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
#[cfg(feature = "cameras")]
mod outputs;
#[cfg(feature = "cameras")]
mod pictures;
#[cfg(feature = "cameras")]
mod play;
#[cfg(feature = "cameras")]
mod refusal;
#[cfg(feature = "cameras")]
mod remote;
#[cfg(feature = "cameras")]
mod saved_games;
#[cfg(feature = "cameras")]
mod schedule;
#[cfg(feature = "cameras")]
mod setup;
#[cfg(feature = "cameras")]
mod speech;
#[cfg(feature = "cameras")]
mod store;
#[cfg(feature = "cameras")]
mod task;
#[cfg(feature = "cameras")]
mod update;
#[cfg(feature = "cameras")]
mod worker;

pub use crate::feed::{KibitzSet, Waker};
pub use cursor::{MoveCursor, Place, ReplayCursor};
pub use kibitz_game::{Standing, Status};
pub use output_error::OutputError;
pub use plugin::{KibitzPlugins, TablePlugin};
pub use selection::{SelectTable, SelectedTable};
pub use state::{GameState, PiecesSeen, PlayedOnScreen, Table};

#[cfg(feature = "cameras")]
pub use {
    advice::{
        Advice, EngineNotice, Evaluation, OnlinePlay, ReviewGame, ReviewProgress, StopReview,
        ToggleAdvice,
    },
    app_actions::{AppAction, DEFAULT_BROWSER, RunAppAction, open_link},
    clock::{ClockEvent, GameClock, KeyPressed, OnlineClock, SetUpRequested},
    command::{TableCommand, TableRequests},
    cursor_pictures::CursorPictures,
    journal_writer::JournalWriter,
    keys::{ClockKeys, Keypad, promoted_piece},
    kibitz_tracker::tracking::{ClockInput, ClockState, Correction, MovePictures},
    kibitz_tracker::vision::{BoardPoint, Grid, Masks},
    messages::{
        Annotate, CommandRefused, DoubtRaised, GameCommand, GameEnded, GameRetired, LineRevised,
        MovePlayed, OpenSavedGame, SetTags,
    },
    notes::KeepsNotes,
    on_air::{AiredGame, OnAir},
    opponent::{Opponent, PlayEngine},
    outputs::{GamesFolder, Outputs, SavingFault, SavingStatus},
    pictures::{BoardCorners, DoubtPictures, PieceMasks},
    play::{
        BoardMatch, BoardRest, EngineOpponent, EngineRole, MatchAction, MatchCommand, MatchLine,
        MatchRequest, MatchSet, MendCause, PlayOnBoard, Prompt, Question, ReplyChosen, Style,
        Wording, programs_side,
    },
    refusal::Refusal,
    remote::Remote,
    setup::{ChangeSetup, Inspected, Setup},
    speech::{PlayerNotice, Speech},
    store::{is_worth_keeping, set_saved_result},
    task::{SeenBy, VisionTask},
    update::{Detected, TableUpdate},
};
