//! All that is written to stdout and stderr, and keeping the libraries from writing there.

use std::io::{self, Write};
use std::sync::LazyLock;

use indicatif::MultiProgress;

use super::outcome::Failure;
use kibitz_game::cause;

/// Holds the progress bar, so that messages can be written above it. It draws only on a terminal.
pub(super) static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Mesa looks for Wayland in `XDG_RUNTIME_DIR` even under X11, and complains when that is not set.
/// The one safe way to set it is to replace this process by itself. Returns if it is set already,
/// or if that fails and the complaint must be borne.
#[cfg(all(target_os = "linux", feature = "display"))]
pub(super) fn restart_with_quiet_mesa() {
    use std::os::unix::process::CommandExt;

    const FOLDER: &str = "XDG_RUNTIME_DIR";
    if std::env::var_os(FOLDER).is_none()
        && let Ok(program) = std::env::current_exe()
    {
        let _ = std::process::Command::new(program)
            .args(std::env::args_os().skip(1))
            .env(FOLDER, "/nonexistent")
            .exec();
    }
}

/// Writes one line to stderr, whatever a file's name in it holds.
pub(super) fn say(message: &str) {
    let line = message.replace(char::is_control, " ");
    BARS.suspend(|| drop(writeln!(io::stderr(), "kibitz: {line}")));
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
