//! The record of a game, and its notation.

#![warn(missing_docs)]

mod clock;
mod drafts;
mod encoding;
mod ending;
mod export;
mod files;
#[doc(hidden)]
pub mod fuzz;
mod journal;
mod library;
mod line;
mod notes;
mod pace;
mod pgn;
mod ply;
mod record;
mod replacement;
mod start;
mod text;
#[doc(hidden)]
pub mod typeset;

#[doc(hidden)]
pub use clock::Clock;
pub use clock::{ClockReading, Flag, TimeControl, TimeControlError};
#[doc(hidden)]
pub use drafts::remove_drafts;
pub use ending::{Ending, GameResult, Reason};
pub use export::{LichessLink, Paper};
#[doc(hidden)]
pub use export::{PrintError, print_pdf};
#[doc(hidden)]
pub use export::{new_file, scoresheets_pdf};
#[doc(hidden)]
pub use files::{ROUND_FILE, entries, game_files, is_from_a_broadcast, unreadable};
#[doc(hidden)]
pub use journal::JournalError;
#[doc(hidden)]
pub use journal::{
    JOURNAL, Journal, Live, PictureCap, PictureFile, Saved, Stage, load_picture, read_journal,
};
#[doc(hidden)]
pub use library::{Library, SavedGame, Search};
#[doc(hidden)]
pub use library::{OPENED, delete_older, id_of, is_journal, journals_in, last_change};
#[doc(hidden)]
pub use line::{advance, numbered};
pub use notes::{Annotation, AnnotationError, Shape, ShapeColour};
#[doc(hidden)]
pub use notes::{MoveTree, Overlay, is_setup_note, is_tracker_comment, prose};
pub use pgn::{PgnEntry, PgnProblem, PgnReader};
pub use ply::{Doubt, Ply, PlyTime};
pub use record::{Game, IllegalMove, Variation};
#[doc(hidden)]
pub use replacement::{Replacement, replace_file, set_aside};
pub use start::{Start, StartError};
#[doc(hidden)]
pub use text::whole_text;
#[doc(hidden)]
pub use {export::sheet, line::sans, notes::Node};
