//! Other programs that a test runs.

use std::path::Path;
use std::process::{Child, Command, Stdio};

/// A process that is killed if the test ends before it does.
pub struct Running(pub Child);

impl Running {
    pub fn new(command: &mut Command) -> Self {
        Self(
            command
                .spawn()
                .expect("scripts/test installs what tests run"),
        )
    }

    pub fn has_ended(&mut self) -> bool {
        self.0.try_wait().unwrap().is_some()
    }

    /// Sends a signal by its name, twice, as `timeout` does.
    pub fn signal(&self, name: &str) {
        kill(name, &format!("{0} {0}", self.0.id()));
    }
}

/// Sends a signal by its name to these processes.
pub fn kill(signal: &str, ids: &str) {
    let line = format!("kill -s {signal} {ids}");
    let status = Command::new("sh").args(["-c", &line]).status();
    assert!(status.unwrap().success());
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// An ffmpeg that runs in this folder. No argument may hold a space.
pub fn ffmpeg(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new("ffmpeg");
    command.current_dir(folder).stdin(Stdio::null());
    command.args(["-v", "error"]).args(arguments.split(' '));
    command
}
