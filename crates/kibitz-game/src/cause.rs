//! Failures of the system, in words.

use std::io;

/// The system's words for a failure, without its number, to stand inside a sentence.
pub fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    let words = text.split(" (os error").next().unwrap_or_default();
    words.to_lowercase()
}
