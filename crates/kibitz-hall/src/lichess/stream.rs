//! One of Lichess's streams, read line by line on a thread of its own.

use std::io::{self, BufRead, BufReader, Read};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, TryRecvError, bounded};

/// Lichess sends an empty line every seven seconds, so a stream that is silent for this long is dead.
const MAX_SILENCE: Duration = Duration::from_secs(20);
/// Several times the longest game.
const MAX_LINE_BYTES: u64 = 1 << 16;
const MAX_WAITING_LINES: usize = 256;

/// The connection closes with the first line after this is dropped.
pub(super) struct Stream {
    pub lines: Receiver<Vec<u8>>,
    pub opened: Instant,
    heard: Instant,
    has_ended: bool,
}

impl Stream {
    pub fn read(body: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, lines) = bounded(MAX_WAITING_LINES);
        let mut reader = BufReader::new(body);
        let work = move || {
            loop {
                let mut line = Vec::new();
                let read = reader
                    .by_ref()
                    .take(MAX_LINE_BYTES)
                    .read_until(b'\n', &mut line);
                if !matches!(read, Ok(1..)) || sender.send(line).is_err() {
                    return;
                }
            }
        };
        thread::Builder::new()
            .name("lichess stream".to_owned())
            .spawn(work)?;
        Ok(Self {
            lines,
            opened: Instant::now(),
            heard: Instant::now(),
            has_ended: false,
        })
    }

    /// The lines that have come.
    pub fn take_lines(&mut self) -> Vec<Vec<u8>> {
        let mut lines = Vec::new();
        while lines.len() < MAX_WAITING_LINES {
            match self.lines.try_recv() {
                Ok(line) => lines.push(line),
                Err(error) => {
                    self.has_ended = error == TryRecvError::Disconnected;
                    break;
                }
            }
            self.heard = Instant::now();
        }
        lines
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    pub fn is_dead(&self) -> bool {
        self.has_ended || self.heard.elapsed() > MAX_SILENCE
    }
}
