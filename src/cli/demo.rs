//! A bare `kibitz`: the built-in demo, in the window if there can be one.

use super::outcome::{Failure, Outcome};
use super::recording::Recording;
use super::screen::ScreenFlags;
use super::track::track;
use kibitz_ecs::settings::Settings;

pub(super) fn run(screen: &ScreenFlags, settings: Settings) -> Result<Outcome, Failure> {
    #[cfg(feature = "display")]
    if super::window::has_screen() {
        match super::window::Window::open(Recording::demo(settings.clone()), screen) {
            Ok(window) => return window.run(),
            Err(failure) if screen.is_exhibition() => return Err(failure),
            Err(failure) => tracing::warn!("{}", failure.message),
        }
    }
    if screen.is_exhibition() {
        return Err(Failure::new(
            "an exhibition needs a screen and a Kibitz built with the feature `display`; set \
             DISPLAY, or leave --exhibition out",
        ));
    }
    track(Recording::demo(settings))
}
