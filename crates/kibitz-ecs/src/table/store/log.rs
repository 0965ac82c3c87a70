//! The log lines for when a game falls out of step, comes back, or gets a note.

use super::{Entry, GameStore};
use kibitz_game::is_setup_note;

/// Whether a game agrees with its board.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum SyncState {
    #[default]
    InStep,
    OutOfStep,
    ClosedAsLost,
}

/// What has been logged about one game.
#[derive(Default)]
pub(super) struct LogState {
    sync_state: SyncState,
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
    /// The lines that have not been logged yet. Call it after `save_requests`.
    pub fn take_log_lines(&mut self) -> Vec<LogLine> {
        let entries = (self.retired + 1..).zip(&mut self.entries);
        entries
            .flat_map(|(number, entry)| entry.take_log_lines(number))
            .flatten()
            .collect()
    }
}

impl Entry {
    pub(super) fn take_log_lines(&mut self, number: usize) -> [Option<LogLine>; 2] {
        [self.take_note(number), self.take_sync_state(number)]
    }

    fn take_note(&mut self, number: usize) -> Option<LogLine> {
        let note = self.game.comments.iter().find(|text| is_setup_note(text))?;
        let is_new = self.logged.note.replace(note.clone()).as_ref() != Some(note);
        is_new.then(|| LogLine {
            is_warning: false,
            text: format!("game {number}: {note}"),
        })
    }

    fn take_sync_state(&mut self, number: usize) -> Option<LogLine> {
        let sync_state = match self.game.lost {
            None => SyncState::InStep,
            Some(_) if self.is_on_board => SyncState::OutOfStep,
            Some(_) => SyncState::ClosedAsLost,
        };
        if std::mem::replace(&mut self.logged.sync_state, sync_state) == sync_state {
            return None;
        }
        let reason = self.game.lost.as_deref().unwrap_or_default();
        let plies = self.game.plies.len();
        let text = match sync_state {
            SyncState::InStep => format!("game {number} is back in step with the board"),
            SyncState::OutOfStep => format!(
                "game {number} is out of step after ply {plies} ({reason}); put the pieces back, \
                 or correct the game"
            ),
            SyncState::ClosedAsLost => format!(
                "game {number} was closed as lost after ply {plies} ({reason}); correct it in the \
                 window"
            ),
        };
        Some(LogLine {
            is_warning: sync_state != SyncState::InStep,
            text,
        })
    }
}
