//! Reading and writing the engine's files. A fault is worded to follow "the book" or "the file".

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// More than the largest books in use. A device such as /dev/zero ends here.
const MAX_BYTES: u64 = 1 << 30;

pub(super) fn read(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 == MAX_BYTES => Err("cannot be read (over 1 GB)".to_owned()),
        Ok(_) => Ok(bytes),
        Err(error) => Err(unreadable(&error)),
    }
}

/// A file's text, in any usual encoding.
#[cfg(feature = "train")]
pub(super) fn text(bytes: &[u8]) -> Result<String, String> {
    kibitz_game::whole_text(bytes).map_err(|_| "is not text".to_owned())
}

pub(super) fn unreadable(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "cannot be read (no such file)".to_owned(),
        io::ErrorKind::InvalidData => format!("cannot be read ({error})"),
        kind => format!("cannot be read ({kind})"),
    }
}

/// A binary file that tells its kind and version, and shows any damage.
///
/// It holds eight letters, the version, the length of a text, that text, a payload, and the CRC-32
/// of all before. The numbers are little-endian and of 32 bits.
pub(super) struct Seal {
    pub letters: &'static [u8; 8],
    pub version: u32,
}

impl Seal {
    pub fn close(&self, text: &str, payload: &[u8]) -> Vec<u8> {
        let (version, length) = (self.version.to_le_bytes(), text.len() as u32);
        let length = length.to_le_bytes();
        let mut bytes = [
            self.letters,
            &version[..],
            &length,
            text.as_bytes(),
            payload,
        ]
        .concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The text and the payload, or the fault.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<(&'a str, &'a [u8]), String> {
        const CUT: &str = "is damaged (it is cut short)";
        let rest = bytes
            .strip_prefix(self.letters)
            .ok_or("is damaged, or was not made by `kibitz train`")?;
        let (rest, sum) = rest.split_last_chunk().ok_or(CUT)?;
        if crc32fast::hash(&bytes[..bytes.len() - sum.len()]) != u32::from_le_bytes(*sum) {
            return Err("is damaged (the checksum is wrong)".to_owned());
        }
        let (version, rest) = rest.split_first_chunk().ok_or(CUT)?;
        let version = u32::from_le_bytes(*version);
        if version != self.version {
            return Err(format!("has version {version}, which needs a newer Kibitz"));
        }
        let (length, rest) = rest.split_first_chunk().ok_or(CUT)?;
        let length = u32::from_le_bytes(*length) as usize;
        let (text, payload) = rest.split_at_checked(length).ok_or(CUT)?;
        Ok((str::from_utf8(text).or(Err(CUT))?, payload))
    }
}
