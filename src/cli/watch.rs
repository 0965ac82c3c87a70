//! `kibitz watch`: tracking in the window.

use super::outcome::{Failure, Outcome};
use super::recording::RecordingFlags;
use super::screen::ScreenFlags;
use crate::settings::Settings;

#[cfg(feature = "display")]
pub(super) fn run(
    flags: &RecordingFlags,
    screen: &ScreenFlags,
    settings: Settings,
) -> Result<Outcome, Failure> {
    use super::recording::Recording;
    use super::window::{Window, has_screen};

    if !has_screen() {
        return Err(Failure::new(
            "there is no screen to open a window on; use `kibitz track`, or set DISPLAY",
        ));
    }
    Window::open(Recording::open(flags, settings)?, screen)?.run()
}

#[cfg(not(feature = "display"))]
pub(super) fn run(_: &RecordingFlags, _: &ScreenFlags, _: Settings) -> Result<Outcome, Failure> {
    Err(Failure::new(
        "this Kibitz was built without a window; use `kibitz track`, or build it with the \
         feature `display`",
    ))
}
