//! Noticing that a stream which has been opened again only repeats itself.

use std::hash::{DefaultHasher, Hasher};

use super::{Picture, Planar};

/// Ten hours at 30 frames a second, in 4 MB.
const MAX_REMEMBERED: usize = 1 << 20;

/// Enough rows of a picture that a camera's noise changes some.
const SAMPLED_ROWS: usize = 24;

/// A server may give a file with no length, which looks like a stream that has dropped. Each new
/// connection then starts it again, and the game must not be played twice.
#[derive(Default)]
pub(super) struct RepeatFilter {
    /// A fingerprint of each picture since the start of the connection, or of an earlier one.
    fingerprints: Vec<u32>,
    /// How many pictures this connection has given.
    given: usize,
}

impl RepeatFilter {
    pub fn start_again(&mut self) {
        self.given = 0;
    }

    /// Whether this connection has so far given the same pictures as an earlier one.
    pub fn is_repeat(&mut self, picture: &Picture) -> bool {
        let mut hasher = DefaultHasher::new();
        if let Some([brightness, ..]) = picture.planar().map(Planar::planes) {
            for row in brightness
                .bytes
                .chunks(brightness.line)
                .step_by(brightness.height.div_ceil(SAMPLED_ROWS))
            {
                hasher.write(&row[..brightness.width]);
            }
        }
        let fingerprint = hasher.finish() as u32;
        let is_repeat = self.fingerprints.get(self.given) == Some(&fingerprint);
        if !is_repeat && self.given < MAX_REMEMBERED {
            self.fingerprints.truncate(self.given);
            self.fingerprints.push(fingerprint);
        }
        self.given += 1;
        is_repeat
    }
}
