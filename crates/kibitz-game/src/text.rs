//! A stream of bytes in any usual encoding, as text with numbered lines.

use std::io::{self, Read};

use encoding_rs::{Decoder, Encoding};

use super::encoding::detect;

const CHUNK_BYTES: usize = 1 << 16;

/// How much more is read to detect the encoding, since names may lie far apart.
const LOOKAHEAD_BYTES: usize = 1 << 20;

/// Every line ends in `\n`, and byte-order marks are gone.
pub(super) struct Text<R> {
    source: R,
    /// `None` while the text has been ASCII, which reads alike in UTF-8 and every code page.
    decoder: Option<Decoder>,
    decoded: String,
    place: usize,
    previous: char,
    has_begun: bool,
    has_ended: bool,
    /// Why the text ended early.
    pub error: Option<io::Error>,
    pub line: u64,
    /// The bytes of text that have been consumed.
    pub passed: u64,
}

impl<R: Read> Text<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            decoder: None,
            decoded: String::new(),
            place: 0,
            previous: '\0',
            has_begun: false,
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

    /// Consumes this many bytes of what `ahead` gave, and returns them.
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
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        let text = self.next_chunk(is_first)?;
        if is_first && is_binary(&text) {
            return Err(not_text("it is not text"));
        }
        for letter in text.chars() {
            match letter {
                '\n' if self.previous == '\r' => {}
                '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => self.decoded.push('\n'),
                '\0' | '\u{1a}' | '\u{1b}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => {}
                _ => self.decoded.push(letter),
            }
            self.previous = letter;
        }
        Ok(())
    }

    fn next_chunk(&mut self, is_first: bool) -> io::Result<String> {
        let mixed = || not_text("it is not text in one encoding");
        let mut bytes = Vec::new();
        self.read(&mut bytes, CHUNK_BYTES)?;
        if self.decoder.is_none() && !bytes.is_ascii() {
            self.read(&mut bytes, LOOKAHEAD_BYTES)?;
            let marked = Encoding::for_bom(&bytes).filter(|_| is_first);
            let encoding = marked
                .map(|(encoding, _)| encoding)
                .or_else(|| detect(&bytes));
            let encoding = encoding.ok_or_else(mixed)?;
            self.decoder = Some(encoding.new_decoder_without_bom_handling());
        }
        let Some(decoder) = &mut self.decoder else {
            return Ok(String::from_utf8_lossy(&bytes).into_owned());
        };
        let room = decoder.max_utf8_buffer_length(bytes.len());
        let mut text = String::with_capacity(room.unwrap_or_default());
        // No chunk counts as the last, so a file that is cut within a letter loses only that.
        let (_, _, has_errors) = decoder.decode_to_string(&bytes, &mut text, false);
        if has_errors && decoder.encoding().is_ascii_compatible() {
            return Err(mixed());
        }
        Ok(text)
    }

    fn read(&mut self, bytes: &mut Vec<u8>, count: usize) -> io::Result<()> {
        if !self.has_ended {
            let mut chunk = self.source.by_ref().take(count as u64);
            self.has_ended = chunk.read_to_end(bytes)? < count;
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

fn not_text(why: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, why)
}

/// A tenth of random bytes are control codes. Text has a stray one, or zeros as padding at its end.
/// A terminal's escape sequences are not text either.
fn is_binary(text: &str) -> bool {
    let body = text.trim_end_matches(['\0', '\u{1a}']);
    let codes = body
        .bytes()
        .filter(|byte| *byte < b' ' && !b"\t\n\r\x0c\x1b".contains(byte));
    codes.count() > 2 + body.len() / 50
        || (body.is_empty() && !text.is_empty())
        || text.contains("\x1b[")
}
