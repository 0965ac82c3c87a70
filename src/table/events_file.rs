//! The events file: one line of JSON for each thing that happens.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use shakmaty::uci::UciMove;

use super::OutputError;
use super::outbox::Notice;
use crate::tracking::TrackerEvent;

/// The form of a line. It rises only if a field changes its meaning; new fields may appear.
const VERSION: u32 = 1;

#[derive(Default, Serialize)]
struct Line<'a> {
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

impl<'a> Line<'a> {
    fn new(board: usize, notice: &'a Notice) -> Self {
        let thousandths = |value: f64| (value * 1000.0).round() / 1000.0;
        let line = |event, ply: &usize, uci| Self {
            event,
            board,
            game: notice.game,
            ply: *ply,
            uci,
            at: thousandths(notice.at),
            compute_ms: thousandths(notice.compute_ms),
            version: VERSION,
            ..Self::default()
        };
        match &notice.event {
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

pub(super) struct EventsFile {
    path: PathBuf,
    file: File,
    /// Whether the last write failed, which has been said.
    is_failing: bool,
}

impl EventsFile {
    pub fn create(path: &Path) -> Result<Self, OutputError> {
        // Lines go to the end, wherever that is, so that logrotate may cut the file short.
        let open = || {
            let file = File::options().append(true).create(true).open(path)?;
            if file.metadata()?.is_file() {
                // A handle that only appends cannot empty its file on every system.
                File::create(path)?;
            }
            Ok(file)
        };
        Ok(Self {
            path: path.to_owned(),
            file: open().map_err(|error: io::Error| OutputError::new(path, &error))?,
            is_failing: false,
        })
    }

    pub fn write(&mut self, board: usize, notices: &[Notice]) {
        for notice in notices {
            let written = self.write_line(&Line::new(board, notice));
            if let (Err(error), false) = (&written, self.is_failing) {
                tracing::warn!("{}", OutputError::new(&self.path, error));
            }
            self.is_failing = written.is_err();
        }
    }

    /// One write for a line, so that a reader never sees half of one.
    fn write_line(&mut self, line: &Line) -> io::Result<()> {
        let mut text = serde_json::to_vec(line)?;
        text.push(b'\n');
        self.file.write_all(&text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Doubt;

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
            let notice = Notice {
                game: 2,
                event,
                at: 5.33004,
                compute_ms: 2.1,
            };
            serde_json::to_string(&Line::new(3, &notice)).unwrap()
        });
        let sample = include_str!("../../tests/samples/events-1.jsonl");
        assert_eq!(Vec::from_iter(sample.lines()), lines);
    }
}
