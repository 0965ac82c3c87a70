//! `kibitz watch`: tracking in the window.

use super::outcome::{Failure, Outcome};
use super::recording::RecordingFlags;
use super::screen::ScreenFlags;
use kibitz_ecs::settings::Settings;

#[cfg(feature = "display")]
pub(super) fn run(
    flags: &RecordingFlags,
    screen: &ScreenFlags,
    settings: Settings,
) -> Result<Outcome, Failure> {
    use super::recording::Recording;
    use super::window::{Window, require_screen};

    require_screen("kibitz track")?;
    let waits = flags.wait || screen.is_exhibition();
    let recording = Recording::open(flags, settings, waits)?;
    kibitz_ecs::feed::keep_the_computer_awake();
    Window::open(recording, screen)?.run()
}

#[cfg(not(feature = "display"))]
pub(super) fn run(_: &RecordingFlags, _: &ScreenFlags, _: Settings) -> Result<Outcome, Failure> {
    Err(Failure::no_window("kibitz track"))
}
