//! A journal's lines: a checksum, a space, and one record of JSON.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{JournalError, JournalFault, Saved, patch};

/// The newest form that this release reads.
const VERSION: u64 = 1;

/// The journal of a game of 300 moves has about a hundredth of this.
const MAX_BYTES: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
struct Record<C> {
    /// The version, in the first record.
    #[serde(skip_serializing_if = "Option::is_none")]
    kibitz_journal: Option<u64>,
    /// When it was written, for whoever reads the file.
    #[serde(default, skip_deserializing)]
    time: String,
    #[serde(default)]
    changes: C,
}

/// The document that the valid records at the start of a journal build.
#[derive(Default)]
pub(super) struct Contents {
    /// Null if there are none.
    pub document: Value,
    /// Where they end.
    pub length: u64,
    /// Whether the last of them lacks only its line end.
    pub is_open_ended: bool,
    /// Why the rest was not read.
    pub fault: Option<JournalFault>,
}

/// The line that turns one document into another; none if they are the same.
pub(super) fn line(old: &Value, new: &Value) -> io::Result<Option<String>> {
    let changes = json_patch::diff(old, new);
    if changes.is_empty() {
        return Ok(None);
    }
    let text = serde_json::to_string(&Record {
        kibitz_journal: old.is_null().then_some(VERSION),
        time: format!("{:.3}", jiff::Timestamp::now()),
        changes,
    })?;
    let sum = crc32fast::hash(text.as_bytes());
    Ok(Some(format!("{sum:08x} {text}\n")))
}

/// The record in a line whose checksum holds.
fn checked(line: &[u8]) -> Option<&[u8]> {
    let (sum, text) = line.split_at_checked(9)?;
    let sum = u32::from_str_radix(str::from_utf8(sum).ok()?.trim_end(), 16).ok()?;
    let text = text.trim_ascii_end();
    (crc32fast::hash(text) == sum).then_some(text)
}

/// Whether these bytes may be what a crash left of a first record.
fn may_be_first(bytes: &[u8]) -> bool {
    let is_expected = |(byte, expected): (&u8, &u8)| match expected {
        b'#' => byte.is_ascii_hexdigit(),
        _ => byte == expected,
    };
    let mut pairs = bytes.iter().zip(b"######## {\"kibitz_journal\"");
    pairs.all(|pair| *pair.0 == 0 || is_expected(pair))
}

impl Contents {
    pub fn of(file: &File) -> Result<Self, JournalFault> {
        let mut bytes = Vec::new();
        file.take(MAX_BYTES + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| JournalFault::Unreadable(super::cause(&error)))?;
        Self::parse(&bytes)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, JournalFault> {
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        if !may_be_first(text) || bytes.len() as u64 > MAX_BYTES {
            return Err(JournalFault::Foreign);
        }
        let mut contents = Self::default();
        let mut end = bytes.len() - text.len();
        let mut lines = (1..).zip(text.split_inclusive(|byte| *byte == b'\n'));
        while let Some((number, line)) = lines.next() {
            end += line.len();
            if line.trim_ascii().is_empty() {
                continue;
            }
            let Some(text) = checked(line) else {
                let is_last = lines.all(|(_, line)| line.trim_ascii().is_empty());
                contents.fault = Some(if is_last {
                    JournalFault::Torn
                } else {
                    JournalFault::Damaged(number)
                });
                break;
            };
            contents.apply(text, number)?;
            (contents.length, contents.is_open_ended) = (end as u64, !line.ends_with(b"\n"));
        }
        Ok(contents)
    }

    fn apply(&mut self, text: &[u8], number: usize) -> Result<(), JournalFault> {
        let damaged = |_| JournalFault::Damaged(number);
        if self.document.is_null() {
            let first: Record<Option<serde::de::IgnoredAny>> =
                serde_json::from_slice(text).map_err(damaged)?;
            match first.kibitz_journal {
                Some(1..=VERSION) => {}
                other => return Err(other.map_or(JournalFault::Foreign, JournalFault::Newer)),
            }
        }
        let record: Record<json_patch::Patch> = serde_json::from_slice(text).map_err(damaged)?;
        patch::apply(&mut self.document, &record.changes).ok_or(JournalFault::Damaged(number))
    }

    pub fn saved(&self) -> Result<Saved, JournalFault> {
        match (&self.document, &self.fault) {
            (Value::Null, Some(JournalFault::Damaged(number))) => {
                Err(JournalFault::Damaged(*number))
            }
            (Value::Null, _) => Err(JournalFault::Empty),
            (document, _) => (Saved::deserialize(document).ok())
                .filter(|saved| saved.game.legal_plies() == saved.game.plies.len())
                .ok_or(JournalFault::Foreign),
        }
    }
}

/// A journal's game, and why its last records were not read, if so. It may be in use meanwhile.
pub fn read_journal(path: &Path) -> Result<(Saved, Option<JournalError>), JournalError> {
    let file = File::open(path).map_err(|error| JournalError::unreadable(path, &error))?;
    let contents = Contents::of(&file).map_err(|fault| fault.of(path))?;
    let saved = contents.saved().map_err(|fault| fault.of(path))?;
    Ok((saved, contents.fault.map(|fault| fault.of(path))))
}
