//! Reading a small text file, however it was saved.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use kibitz_game::whole_text;

/// Two hundred times the built-in settings. A longer file is the wrong file, and is refused.
const MAX_BYTES: u64 = 1 << 20;

/// A file's text, with `\n` for line ends.
pub fn read_file(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    let length = File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
    if length as u64 == MAX_BYTES {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    whole_text(&bytes)
}

/// The same, made [`plain`].
pub(super) fn read_plain(path: &Path) -> io::Result<String> {
    read_file(path).map(|text| plain(&text))
}

/// Tabs and unusual spaces become plain ones, and invisible marks go.
pub(super) fn plain(text: &str) -> String {
    let plain = |letter: char| match letter {
        '\u{200c}'..='\u{200f}' => None,
        _ if letter.is_whitespace() && letter != '\n' => Some(' '),
        _ => Some(letter),
    };
    text.chars().filter_map(plain).collect()
}
