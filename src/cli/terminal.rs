//! All that is written to stdout and stderr.

use std::io::{self, Write};
use std::sync::LazyLock;

use indicatif::MultiProgress;

use super::outcome::Failure;
use kibitz_game::cause;

/// Holds the progress bar, so that messages can be written above it. It draws only on a terminal.
pub(super) static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Writes one line to stderr, whatever a file's name in it holds.
pub(super) fn say(message: &str) {
    let line = message.replace(char::is_control, " ");
    BARS.suspend(|| drop(writeln!(io::stderr(), "kibitz: {line}")));
}

/// Writes lines of Kibitz's own making to stderr as they are.
pub(super) fn draw(lines: &str) {
    BARS.suspend(|| drop(io::stderr().write_all(lines.as_bytes())));
}

/// Writes a result to stdout. A reader that has left is no failure.
pub(super) fn print(text: &str) -> Result<(), Failure> {
    offer(text).map(drop)
}

/// Writes a result to stdout, and says whether anyone still reads there.
pub(super) fn offer(text: &str) -> Result<bool, Failure> {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::new(format!(
            "the result cannot be printed ({}); send it somewhere else",
            cause(&error)
        ))),
        written => Ok(written.is_ok()),
    }
}
