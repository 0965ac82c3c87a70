//! `kibitz release-cameras`: the process that unlocks focus and exposure after Kibitz has ended.

use std::io::{self, IsTerminal};
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use super::outcome::Outcome;
use kibitz_capture::{release_abandoned_cameras, set_camera_guard};

/// A process that is killed closes its files one by one, and a camera can take this long.
const CLOSING_TIME: Duration = Duration::from_secs(1);

/// Has a guard started when a camera's control is first locked.
pub(super) fn install() {
    // This names the running program even after an upgrade has replaced its file.
    let mut command = Command::new("/proc/self/exe");
    command.arg("release-cameras");
    set_camera_guard(command);
}

/// Waits for the end of a pipe on its input, which is the end of the program that started it.
pub(super) fn run() -> Outcome {
    if !io::stdin().is_terminal() {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
    }
    release_abandoned_cameras();
    sleep(CLOSING_TIME);
    release_abandoned_cameras();
    Outcome::Done
}
