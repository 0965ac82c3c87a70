//! The text of an I/O error, for messages.

use std::io;

/// The system's text for an error, without its code, for use inside a sentence.
pub fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    let words = text.split(" (os error").next().unwrap_or_default();
    words.to_lowercase()
}
