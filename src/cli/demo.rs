//! A bare `kibitz`: the built-in demo, in the window if there can be one.

use super::outcome::{Failure, Outcome};
use super::recording::Recording;
use super::track::track;
use crate::settings::Settings;

pub(super) fn run(settings: Settings) -> Result<Outcome, Failure> {
    #[cfg(feature = "display")]
    if super::window::has_screen() {
        match super::window::Window::open(Recording::demo(settings.clone())) {
            Ok(window) => return window.run(),
            Err(failure) => tracing::warn!("{}", failure.message),
        }
    }
    track(Recording::demo(settings))
}
