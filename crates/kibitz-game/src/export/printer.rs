//! Sending a PDF to the system's printer.

use std::io::{self, Read, Seek, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use super::sheet::one_line;

/// A spooler accepts a job at once. One that takes this long is waiting for an unreachable server.
const MAX_WAIT: Duration = Duration::from_secs(30);
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// How many bytes of the command's error output are quoted.
const MAX_STDERR_BYTES: u64 = 300;

/// Why nothing was printed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PrintError {
    /// The print command is not installed.
    #[error(
        "nothing was printed, since there is no `{0}` command; install CUPS (the package \
         cups-client) and add a printer, or export the PDF"
    )]
    NoCommand(String),
    /// The command failed, as `lp` does when there is no default printer.
    #[error(
        "nothing was printed ({0}); check the printer, choose a default one with `lpoptions -d \
         NAME`, or export the PDF"
    )]
    Failed(String),
}

/// Prints a PDF with no dialog, and returns once the job is queued. That can take half a minute.
///
/// `command` is a program and its arguments, run without a shell and given the PDF on its standard
/// input. An empty one means `lp`, which uses the default printer.
pub fn print_pdf(pdf: &[u8], command: &[String]) -> Result<(), PrintError> {
    let (program, arguments) = command
        .split_first()
        .map_or(("lp", &[][..]), |(first, rest)| (first, rest));
    let failed = |error: io::Error| PrintError::Failed(format!("`{program}`: {error}"));
    // Use files, since a pipe would block if the command stops reading or writes too much.
    let mut input = tempfile::tempfile().map_err(failed)?;
    let mut complaints = tempfile::tempfile().map_err(failed)?;
    input
        .write_all(pdf)
        .and_then(|()| input.rewind())
        .map_err(failed)?;
    let mut child = Command::new(program)
        .args(arguments)
        .stdin(input)
        .stdout(Stdio::null())
        .stderr(complaints.try_clone().map_err(failed)?)
        .spawn()
        .map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => PrintError::NoCommand(program.to_owned()),
            _ => failed(error),
        })?;
    for _ in 0..MAX_WAIT.as_millis() / POLL_INTERVAL.as_millis() {
        match child.try_wait().map_err(failed)? {
            None => std::thread::sleep(POLL_INTERVAL),
            Some(status) if status.success() => return Ok(()),
            Some(status) => {
                let mut said = Vec::new();
                complaints.rewind().map_err(failed)?;
                complaints
                    .take(MAX_STDERR_BYTES)
                    .read_to_end(&mut said)
                    .map_err(failed)?;
                let said = one_line(&String::from_utf8_lossy(&said));
                return Err(PrintError::Failed(if said.is_empty() {
                    format!("`{program}` ended with {status}")
                } else {
                    said
                }));
            }
        }
    }
    child.kill().and_then(|()| child.wait()).map_err(failed)?;
    Err(PrintError::Failed(format!("`{program}` did not answer")))
}
