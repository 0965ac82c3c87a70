//! The journal: an append-only file that holds all that is known of one game.

#[cfg(feature = "fuzz")]
pub(super) mod fuzz;
mod patch;
mod pictures;
mod records;
mod writer;

use crate::cause;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use pictures::PictureCap;
pub(crate) use pictures::is_picture_name;
pub use records::read_journal;
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use writer::Journal;

use super::Game;

/// How the names of a game's files end. They share the rest, which is its id.
pub const JOURNAL: &str = "journal";
pub(crate) const PGN: &str = "pgn";
pub(crate) const SHEET: &str = "txt";
pub(crate) const PICTURES: &str = "pictures";

/// Ten times what a saved picture takes at worst. A longer file is cut, and so fails its checksum.
const MAX_PICTURE_BYTES: u64 = 4 << 20;

/// A picture's file name, and what the file holds.
pub type PictureFile = (String, Vec<u8>);

/// What a journal holds, once all its records are applied.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    /// When the game was first seen, in seconds since 1970.
    pub began: i64,
    /// The game itself.
    pub game: Game,
    /// The id of the part of the same game that comes before this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub follows: Option<String>,
    /// Present if it came from a camera or a stream.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub live: Option<Live>,
    /// All that was done to the clock. Like the evidence it is the tracker's to read, and the game
    /// opens without it.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub clock: Value,
    /// The pictures, and the move that each one showed.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub evidence: Value,
}

/// What another process needs to resume a game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Live {
    /// A camera's serial number or port, or a stream's address without any password.
    pub source: String,
    /// The number of the board.
    pub board: usize,
    /// Whether the game is still on its board.
    pub stage: Stage,
    /// The moment of the last change, in seconds since 1970.
    pub seen: i64,
    /// The same moment as a stamp of the source.
    pub at: f64,
}

/// Whether a game is still on its board.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// It is being followed, or was when its process died.
    Playing,
    /// Its source was closed.
    Left,
    /// Another game took its place.
    Closed,
}

/// Why a saved game cannot be used: one line with its name, the cause and the way out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}: {fault}", .path.display())]
pub struct JournalError {
    path: PathBuf,
    fault: JournalFault,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
enum JournalFault {
    #[error("cannot be read ({0}); check the name and its permissions")]
    Unreadable(String),
    #[error("cannot be written ({0}); check the folder, its permissions and its free space")]
    Unwritable(String),
    #[error("it is not the journal of a game; choose a .journal file that Kibitz saved")]
    Foreign,
    #[error("it is empty, since it was cut off before its first move was saved; delete it")]
    Empty,
    #[error("it is a journal of version {0}, which this Kibitz cannot read; update Kibitz")]
    Newer(u64),
    #[error("its last record was cut short and is dropped; all before it is kept")]
    Torn,
    #[error(
        "record {0} is damaged, so the rest cannot be read and nothing can be changed; restore \
         the file, or use the .pgn beside it"
    )]
    Damaged(usize),
    #[error("the game is open on a board; change it there, or close that board first")]
    InUse,
}

impl JournalFault {
    fn of(self, path: &Path) -> JournalError {
        JournalError {
            path: path.to_owned(),
            fault: self,
        }
    }
}

impl JournalError {
    #[doc(hidden)]
    pub fn unreadable(path: &Path, error: &io::Error) -> Self {
        JournalFault::Unreadable(cause(error)).of(path)
    }

    pub(super) fn unwritable(path: &Path, error: &io::Error) -> Self {
        JournalFault::Unwritable(cause(error)).of(path)
    }

    /// Whether a table has the game, in this process or in another.
    pub fn is_in_use(&self) -> bool {
        self.fault == JournalFault::InUse
    }

    /// Whether only the record being written was lost, which had not been announced yet.
    pub fn is_harmless(&self) -> bool {
        matches!(self.fault, JournalFault::Torn | JournalFault::Empty)
    }
}

/// What one of a game's pictures holds. Any folder in the name is ignored.
pub fn load_picture(journal: &Path, name: &str) -> Option<Vec<u8>> {
    let path = journal
        .with_extension(PICTURES)
        .join(Path::new(name).file_name()?);
    let file = File::open(path.is_file().then_some(path)?).ok()?;
    let mut bytes = Vec::new();
    file.take(MAX_PICTURE_BYTES).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
