//! A stream of bytes in any usual encoding, as text with numbered lines.

use std::io::{self, Read};

const CHUNK_BYTES: usize = 1 << 16;
const ESCAPE: char = '\u{1b}';

/// What Windows-1252 has at 0x80 to 0x9F, where Latin-1 has only control codes.
const WINDOWS_1252: &str = "€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ";

#[derive(Clone, Copy)]
enum Encoding {
    /// UTF-8, in which any stray byte is taken for Windows-1252, since files get joined.
    Bytes,
    Utf16(fn([u8; 2]) -> u16),
    Utf32(fn([u8; 4]) -> u32),
}

/// Every line ends in `\n`, and byte-order marks are gone.
pub(super) struct Text<R> {
    source: R,
    encoding: Option<Encoding>,
    undecoded: Vec<u8>,
    decoded: String,
    place: usize,
    previous: char,
    /// Whether a terminal's colour code, copied with the text, has begun.
    is_in_colour_code: bool,
    has_ended: bool,
    /// Why the text ended early.
    pub error: Option<io::Error>,
    pub line: u64,
    /// The bytes of text that have been passed.
    pub passed: u64,
}

impl<R: Read> Text<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            encoding: None,
            undecoded: Vec::new(),
            decoded: String::new(),
            place: 0,
            previous: '\0',
            is_in_colour_code: false,
            has_ended: false,
            error: None,
            line: 1,
            passed: 0,
        }
    }

    /// The coming text: as many whole characters as fit in so many bytes.
    pub fn ahead(&mut self, bytes: usize) -> &str {
        while self.decoded.len() - self.place < bytes && !self.has_ended {
            if let Err(error) = self.refill() {
                (self.error, self.has_ended) = (Some(error), true);
            }
        }
        let rest = &self.decoded[self.place..];
        &rest[..rest.floor_char_boundary(bytes)]
    }

    pub fn peek(&mut self) -> Option<char> {
        self.ahead(4).chars().next()
    }

    /// Passes so many bytes of what `ahead` gave, and returns them.
    pub fn take(&mut self, bytes: usize) -> &str {
        let taken = &self.decoded[self.place..self.place + bytes];
        self.line += taken.bytes().filter(|byte| *byte == b'\n').count() as u64;
        self.place += bytes;
        self.passed += bytes as u64;
        taken
    }

    fn refill(&mut self) -> io::Result<()> {
        self.decoded.drain(..self.place);
        self.place = 0;
        let mut chunk = self.source.by_ref().take(CHUNK_BYTES as u64);
        self.has_ended = chunk.read_to_end(&mut self.undecoded)? < CHUNK_BYTES;
        let is_first = self.encoding.is_none();
        let encoding = *self.encoding.get_or_insert_with(|| guess(&self.undecoded));
        let (text, used) = decode(encoding, &self.undecoded, self.has_ended);
        self.undecoded.drain(..used);
        if is_first && is_binary(&text) {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "it is not text"));
        }
        for letter in text.chars() {
            match letter {
                '[' if self.previous == ESCAPE => self.is_in_colour_code = true,
                _ if self.is_in_colour_code => {
                    self.is_in_colour_code = matches!(letter, '0'..='9' | ';')
                }
                '\n' if self.previous == '\r' => {}
                '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => self.decoded.push('\n'),
                '\0' | ESCAPE | '\u{1a}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => {}
                _ => self.decoded.push(letter),
            }
            self.previous = letter;
        }
        Ok(())
    }
}

/// All of a short file's text.
pub fn whole_text(bytes: &[u8]) -> io::Result<String> {
    let mut text = Text::new(bytes);
    let whole = text.ahead(usize::MAX).to_owned();
    text.error.map_or(Ok(whole), Err)
}

/// Without a mark, the zeros round the first letter, which is ASCII, tell the encoding.
fn guess(bytes: &[u8]) -> Encoding {
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [1..=255, 0, 0, 0, ..] => Encoding::Utf32(u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=255, 0, 0, 0, ..] => {
            Encoding::Utf32(u32::from_be_bytes)
        }
        [0xff, 0xfe, ..] | [1..=255, 0, _, 0, ..] => Encoding::Utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, ..] => Encoding::Utf16(u16::from_be_bytes),
        _ => Encoding::Bytes,
    }
}

/// The text, and how many bytes it took. A character that may be cut short is left for later.
fn decode(encoding: Encoding, bytes: &[u8], is_last: bool) -> (String, usize) {
    match encoding {
        Encoding::Bytes => {
            let cut = (bytes.iter().rev().take(3)).position(|byte| *byte >= 0xc0);
            let used = bytes.len() - cut.filter(|_| !is_last).map_or(0, |back| back + 1);
            let mut text = String::with_capacity(used);
            for chunk in bytes[..used].utf8_chunks() {
                text.push_str(chunk.valid());
                text.extend(chunk.invalid().iter().map(|&byte| {
                    let special = WINDOWS_1252.chars().nth(usize::from(byte & 0x7f));
                    special.unwrap_or(byte.into())
                }));
            }
            (text, used)
        }
        Encoding::Utf16(unit) => {
            let mut units: Vec<u16> = bytes.as_chunks().0.iter().map(|b| unit(*b)).collect();
            units.pop_if(|last| !is_last && (0xd800..0xdc00).contains(last));
            (String::from_utf16_lossy(&units), 2 * units.len())
        }
        Encoding::Utf32(unit) => {
            let units = bytes.as_chunks().0.iter().map(|bytes| unit(*bytes));
            let text = units.map(|unit| char::from_u32(unit).unwrap_or('\0'));
            (text.collect(), bytes.len() / 4 * 4)
        }
    }
}

/// A tenth of random bytes are control codes. Text has a stray one, or zeros as padding at its end.
fn is_binary(text: &str) -> bool {
    let body = text.trim_end_matches(['\0', '\u{1a}']);
    let codes = (body.bytes()).filter(|byte| *byte < b' ' && !b"\t\n\r\x0c\x1b".contains(byte));
    codes.count() > 2 + body.len() / 50 || (body.is_empty() && !text.is_empty())
}
