//! What is said on stderr when a game falls out of step, comes back, or gets a note.

use super::{Entry, GameStore};
use kibitz_game::is_setup_note;

/// How a game stands against its board.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Agreement {
    #[default]
    InStep,
    OutOfStep,
    ClosedAsLost,
}

/// What has been said of one game.
#[derive(Default)]
pub(super) struct Logged {
    agreement: Agreement,
    note: Option<String>,
}

/// A line for the log. The board's number is added where it is written, since that may change.
pub(in crate::table) struct LogLine {
    is_warning: bool,
    text: String,
}

impl LogLine {
    pub fn log(&self, board: usize) {
        if self.is_warning {
            tracing::warn!("board {board}: {}", self.text);
        } else {
            tracing::info!("board {board}: {}", self.text);
        }
    }
}

impl GameStore {
    /// What has not been said yet. Call it once all is drafted.
    pub fn take_news(&mut self) -> Vec<LogLine> {
        let entries = (self.retired + 1..).zip(&mut self.entries);
        entries
            .flat_map(|(number, entry)| entry.take_news(number))
            .flatten()
            .collect()
    }
}

impl Entry {
    pub(super) fn take_news(&mut self, number: usize) -> [Option<LogLine>; 2] {
        [self.take_note(number), self.take_agreement(number)]
    }

    fn take_note(&mut self, number: usize) -> Option<LogLine> {
        let note = self.game.comments.iter().find(|text| is_setup_note(text))?;
        let is_new = self.logged.note.replace(note.clone()).as_ref() != Some(note);
        is_new.then(|| LogLine {
            is_warning: false,
            text: format!("game {number}: {note}"),
        })
    }

    fn take_agreement(&mut self, number: usize) -> Option<LogLine> {
        let agreement = match self.game.lost {
            None => Agreement::InStep,
            Some(_) if self.is_on_board => Agreement::OutOfStep,
            Some(_) => Agreement::ClosedAsLost,
        };
        if std::mem::replace(&mut self.logged.agreement, agreement) == agreement {
            return None;
        }
        let reason = self.game.lost.as_deref().unwrap_or_default();
        let plies = self.game.plies.len();
        let text = match agreement {
            Agreement::InStep => format!("game {number} is back in step with the board"),
            Agreement::OutOfStep => format!(
                "game {number} is out of step after ply {plies} ({reason}); put the pieces back, \
                 or correct the game"
            ),
            Agreement::ClosedAsLost => format!(
                "game {number} was closed as lost after ply {plies} ({reason}); correct it in the \
                 window"
            ),
        };
        Some(LogLine {
            is_warning: agreement != Agreement::InStep,
            text,
        })
    }
}
