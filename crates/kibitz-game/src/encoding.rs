//! The encoding of text that has no byte-order mark.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, WINDOWS_1250, WINDOWS_1252};

/// The detector is slow, and needs far less than this to be sure.
const MAX_SAMPLE_BYTES: usize = 1 << 16;

/// Another Latin code page is believed if it changes this many letters. On fewer, the detector
/// takes `Hélène` for `Hélčne`.
const MIN_CHANGED_LETTERS: usize = 3;

/// The end of Unicode's blocks of Latin letters.
const LAST_LATIN_LETTER: char = '\u{24f}';

/// UTF-8 or a code page. `None` if lines in both have been joined, which no encoding reads.
pub(super) fn detect(bytes: &[u8]) -> Option<&'static Encoding> {
    let lines = bytes.split_inclusive(|byte| b"\r\n".contains(byte));
    let lines = Vec::from_iter(lines.filter(|line| !line.is_ascii()));
    let mut sample = lines.concat();
    sample.truncate(MAX_SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // A file may be cut within a letter, but a lone last byte is more likely the end of `René`.
    let is_whole = sample.iter().filter(|byte| !byte.is_ascii()).count() == 1;
    detector.feed(&sample, is_whole);
    let guess = detector.guess(None, Utf8Detection::Allow);
    if !guess.is_single_byte() {
        return Some(guess);
    }
    // A line in a code page is seldom valid UTF-8 by chance.
    let utf8_lines = lines.iter().filter(|line| str::from_utf8(line).is_ok());
    let is_mixed = utf8_lines.count() > lines.len() / 10;
    (!is_mixed).then(|| western_if_unsure(guess, &sample))
}

fn western_if_unsure(guess: &'static Encoding, sample: &[u8]) -> &'static Encoding {
    let [western, guessed] =
        [WINDOWS_1252, guess].map(|encoding| encoding.decode_without_bom_handling(sample).0);
    let pairs = western.chars().zip(guessed.chars());
    let changes = Vec::from_iter(pairs.filter(|(was, is)| was != is));
    // One change is enough if it is to another script, or from a symbol as in `Rados³aw`.
    let is_sure = |&(was, is): &(char, char)| {
        is > LAST_LATIN_LETTER || (guess == WINDOWS_1250 && !was.is_alphabetic())
    };
    if changes.len() >= MIN_CHANGED_LETTERS || changes.iter().any(is_sure) {
        return guess;
    }
    if let Some((was, is)) = changes.first() {
        tracing::warn!(
            "a file names no encoding, and was read as Windows-1252; if its {was:?} should be \
             {is:?}, save it as UTF-8"
        );
    }
    WINDOWS_1252
}
