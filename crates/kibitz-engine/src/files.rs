//! Reading and writing the engine's files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// More than the largest books in use. A device such as /dev/zero ends here.
const MAX_BYTES: u64 = 1 << 30;

/// Why a file cannot be used. The message follows words such as "the book" or "the file".
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum FileError {
    #[error("cannot be read ({0})")]
    Unreadable(String),
    #[cfg(feature = "train")]
    #[error("is not text")]
    NotText,
    #[error("is damaged, or was not made by `kibitz train`")]
    WrongMagic,
    #[error("is damaged ({0})")]
    Damaged(String),
    #[error("has version {0}, which needs a newer Kibitz")]
    NewerVersion(u32),
}

impl FileError {
    pub fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 == MAX_BYTES => {
            Err(FileError::Unreadable("over 1 GB".to_owned()))
        }
        Ok(_) => Ok(bytes),
        Err(error) => Err(unreadable(&error)),
    }
}

/// A file's text, in any usual encoding.
#[cfg(feature = "train")]
pub(super) fn text(bytes: &[u8]) -> Result<String, FileError> {
    kibitz_game::whole_text(bytes).map_err(|_| FileError::NotText)
}

pub(super) fn unreadable(error: &io::Error) -> FileError {
    FileError::Unreadable(match error.kind() {
        io::ErrorKind::NotFound => "no such file".to_owned(),
        io::ErrorKind::InvalidData => error.to_string(),
        kind => kind.to_string(),
    })
}

/// A binary file format with a magic number, a version and a checksum.
///
/// A file holds the eight magic bytes, the version, the length of a text, that text, a payload, and
/// the CRC-32 of all before it. Numbers are 32-bit and little-endian.
pub(super) struct FileFormat {
    pub magic: &'static [u8; 8],
    pub version: u32,
}

impl FileFormat {
    #[cfg(any(feature = "train", feature = "fuzz"))]
    pub fn encode(&self, text: &str, payload: &[u8]) -> Vec<u8> {
        let (version, length) = (self.version.to_le_bytes(), text.len() as u32);
        let length = length.to_le_bytes();
        let mut bytes = [self.magic, &version[..], &length, text.as_bytes(), payload].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Checks a file, and returns its text and its payload.
    pub fn decode<'a>(&self, bytes: &'a [u8]) -> Result<(&'a str, &'a [u8]), FileError> {
        let truncated = || FileError::damaged("it is cut short");
        let rest = bytes
            .strip_prefix(self.magic)
            .ok_or(FileError::WrongMagic)?;
        let (rest, sum) = rest.split_last_chunk().ok_or_else(truncated)?;
        if crc32fast::hash(&bytes[..bytes.len() - sum.len()]) != u32::from_le_bytes(*sum) {
            return Err(FileError::damaged("the checksum is wrong"));
        }
        let (version, rest) = rest.split_first_chunk().ok_or_else(truncated)?;
        let version = u32::from_le_bytes(*version);
        if version != self.version {
            return Err(FileError::NewerVersion(version));
        }
        let (length, rest) = rest.split_first_chunk().ok_or_else(truncated)?;
        let length = u32::from_le_bytes(*length) as usize;
        let (text, payload) = rest.split_at_checked(length).ok_or_else(truncated)?;
        Ok((str::from_utf8(text).map_err(|_| truncated())?, payload))
    }
}
