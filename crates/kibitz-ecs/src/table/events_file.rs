//! The events file: one line of JSON for each thing that happens.

use std::collections::VecDeque;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;

use super::update::TableEvent;
use super::{OutputError, ReplyChosen};
use kibitz_tracker::tracking::TrackerEvent;

/// The form of a line. It rises only if a field changes its meaning; new fields may appear.
const VERSION: u32 = 1;

/// Far more than a doubt with all of its readings takes.
const MAX_LINE_BYTES: u64 = 1 << 16;

#[derive(Default, Serialize)]
struct EventLine<'a> {
    event: &'static str,
    board: usize,
    game: usize,
    ply: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    uci: Option<&'a UciMove>,
    at: f64,
    compute_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    readings: Option<&'a [Vec<UciMove>]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lost: Option<&'a str>,
    version: u32,
}

fn thousandths(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

impl<'a> EventLine<'a> {
    fn new(board: usize, event: &'a TableEvent) -> Self {
        let line = |name, ply: &usize, uci| Self {
            event: name,
            board,
            game: event.game,
            ply: *ply,
            uci,
            at: thousandths(event.at),
            compute_ms: thousandths(event.compute_ms),
            version: VERSION,
            ..Self::default()
        };
        match &event.event {
            TrackerEvent::Moved { ply, uci, .. } => line("move", ply, Some(uci)),
            TrackerEvent::Revised { ply, uci, .. } => line("revised", ply, Some(uci)),
            TrackerEvent::Doubted {
                ply, uci, doubt, ..
            } => Self {
                reason: Some(&doubt.reason),
                readings: Some(&doubt.readings),
                ..line("doubt", ply, Some(uci))
            },
            TrackerEvent::Ended {
                ply, ending, lost, ..
            } => Self {
                result: Some(ending.map_or_else(|| "*".to_owned(), |e| e.result.to_string())),
                lost: lost.as_deref(),
                ..line("ended", ply, None)
            },
        }
    }
}

/// The fields that every line has, by which an events file is told from any other.
#[derive(Deserialize)]
#[expect(dead_code, reason = "it only matters that they are there")]
struct CommonFields {
    event: String,
    board: usize,
    game: usize,
    ply: usize,
}

pub(super) struct EventsFile {
    path: PathBuf,
    file: File,
    /// The lines that the disk has not taken yet, and what is left of one that it cut short.
    pending: VecDeque<Vec<u8>>,
    /// Why they are not written, which has been logged.
    pub fault: Option<String>,
}

impl EventsFile {
    /// Empties an earlier events file. It refuses any other file, and one that is being written.
    pub fn create(path: &Path) -> Result<Self, OutputError> {
        let unwritable = |error| OutputError::new(path, &error);
        // Lines go to the end, wherever that is, so that logrotate may cut the file short.
        let file = File::options().append(true).create(true).open(path);
        let file = file.map_err(unwritable)?;
        if file.metadata().map_err(unwritable)?.is_file() {
            // On Windows a lock would keep the readers out.
            if cfg!(unix) && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                return Err(OutputError::in_use(path));
            }
            if !is_empty_or_events(path).map_err(unwritable)? {
                return Err(OutputError::foreign(path));
            }
            // A handle that only appends cannot empty its file on every system.
            File::create(path).map_err(unwritable)?;
        }
        Ok(Self {
            path: path.to_owned(),
            file,
            pending: VecDeque::new(),
            fault: None,
        })
    }

    pub fn add(&mut self, board: usize, events: &[TableEvent]) {
        for event in events {
            self.push(&EventLine::new(board, event));
        }
    }

    pub fn add_reply(&mut self, board: usize, reply: &ReplyChosen, at: f64) {
        self.push(&EventLine {
            event: "reply",
            board,
            game: reply.game,
            ply: reply.ply,
            uci: Some(&reply.uci),
            at: thousandths(at),
            version: VERSION,
            ..EventLine::default()
        });
    }

    fn push(&mut self, line: &EventLine) {
        let mut line = serde_json::to_vec(line).unwrap_or_default();
        line.push(b'\n');
        self.pending.push_back(line);
    }

    /// Writes the lines that wait. What fails is logged once, and done by a later call.
    pub fn flush(&mut self) {
        let error = self.write_pending().err();
        let fault = error.map(|error| OutputError::new(&self.path, &error).to_string());
        if let (Some(fault), None) = (&fault, &self.fault) {
            tracing::warn!("{fault}");
        }
        self.fault = fault;
    }

    /// One write for a line, so that a reader sees half of one only while the disk is full.
    fn write_pending(&mut self) -> io::Result<()> {
        while let Some(line) = self.pending.front_mut() {
            match self.file.write(line) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(length) if length < line.len() => drop(line.drain(..length)),
                Ok(_) => drop(self.pending.pop_front()),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                // A reader that has left is no failure.
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.pending.clear(),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

fn is_empty_or_events(path: &Path) -> io::Result<bool> {
    let mut first = Vec::new();
    BufReader::new(File::open(path)?.take(MAX_LINE_BYTES)).read_until(b'\n', &mut first)?;
    Ok(first.is_empty() || serde_json::from_slice::<CommonFields>(&first).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_game::Doubt;

    #[test]
    fn each_event_keeps_the_form_of_version_1() {
        let (game, ply, uci) = (9, 1, "e2e4".parse().unwrap());
        let doubt = Doubt::new("hidden", vec![vec!["e2e3".parse().unwrap()], vec![]]);
        let (ending, lost) = (None, Some("no \"legal\" line".to_owned()));
        let lines = [
            TrackerEvent::Moved { game, ply, uci },
            TrackerEvent::Revised { game, ply, uci },
            TrackerEvent::Doubted {
                game,
                ply,
                uci,
                doubt,
            },
            TrackerEvent::Ended {
                game,
                ply,
                ending,
                lost,
            },
        ]
        .map(|event| {
            let event = TableEvent {
                game: 2,
                event,
                at: 5.33004,
                compute_ms: 2.1,
            };
            serde_json::to_string(&EventLine::new(3, &event)).unwrap()
        });
        let sample = include_str!("../../../../tests/samples/events-1.jsonl");
        assert_eq!(Vec::from_iter(sample.lines()), lines);
    }
}
