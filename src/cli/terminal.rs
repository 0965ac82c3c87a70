//! All that is written to stdout and stderr, and keeping the libraries from writing there.

use std::io::{self, Write};
use std::sync::LazyLock;

use indicatif::MultiProgress;

use super::outcome::Failure;
use crate::capture::cause;

/// OpenCV reads these only from the environment. FFmpeg's complaints may quote a password.
const QUIET: [(&str, &str); 3] = [
    // Mesa looks for Wayland there even under X11, and complains when it is not set.
    ("XDG_RUNTIME_DIR", "/nonexistent"),
    ("OPENCV_LOG_LEVEL", "SILENT"),
    ("OPENCV_FFMPEG_LOGLEVEL", "-8"),
];

/// Holds the progress bar, so that messages can be written above it. It draws only on a terminal.
pub(super) static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Replaces this process by itself with [`QUIET`] set, which is the one safe way to set a variable.
/// Returns if they are set already, or if that fails and their chatter must be borne.
pub(super) fn restart_with_quiet_decoders() {
    let is_unset = |(name, _): &(&str, &str)| std::env::var_os(name).is_none();
    #[cfg(unix)]
    if QUIET.iter().any(is_unset)
        && let Ok(program) = std::env::current_exe()
    {
        use std::os::unix::process::CommandExt;
        let _ = std::process::Command::new(program)
            .args(std::env::args_os().skip(1))
            .envs(QUIET.into_iter().filter(is_unset))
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
    match (stdout.write_all(text.as_bytes())).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::new(format!(
            "the result cannot be printed ({}); send it somewhere else",
            cause(&error)
        ))),
        written => Ok(written.is_ok()),
    }
}
