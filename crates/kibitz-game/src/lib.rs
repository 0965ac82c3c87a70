//! The record of a game, and its notation.

#![warn(clippy::dbg_macro, clippy::print_stderr, clippy::print_stdout)]

mod cause;
mod clock;
mod drafts;
mod encoding;
mod ending;
mod export;
mod fair_play;
mod files;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod journal;
mod library;
mod line;
mod notes;
mod pace;
mod parts;
mod pgn;
mod ply;
mod record;
mod replacement;
mod standing;
mod start;
mod status;
mod text;
pub mod typeset;

pub use cause::cause;
pub use clock::Clock;
pub use clock::{ClockReading, Flag, TimeControl, TimeControlError};
pub use drafts::remove_drafts;
pub use ending::{Ending, GameResult, Reason};
pub use export::{LichessLink, Paper};
pub use export::{PrintError, print_pdf};
pub use export::{new_file, scoresheets_pdf};
pub use fair_play::NO_ADVICE_TAG;
pub use files::{ROUND_FILE, entries, game_files, is_from_a_broadcast, unreadable};
pub use journal::JournalError;
pub use journal::{
    JOURNAL, Journal, Live, PictureCap, PictureFile, Saved, Stage, load_picture, read_journal,
};
pub use library::{Library, SavedGame, Search};
pub use library::{OPENED, delete_older, id_of, is_journal, journals_in, last_change};
pub use line::{advance, numbered};
pub use notes::{Annotation, AnnotationError, Shape, ShapeColour};
pub use notes::{MoveTree, Overlay, is_setup_note, is_tracker_comment, prose};
pub use pgn::{PgnEntry, PgnProblem, PgnReader};
pub use ply::{Doubt, Ply, PlyTime};
pub use record::{Game, IllegalMove, Variation};
pub use replacement::{Replacement, replace_file, set_aside};
pub use standing::Standing;
pub use start::{Start, StartError};
pub use status::Status;
pub use text::whole_text;
pub use {export::sheet, line::sans, notes::Node};
