//! Keeping the libraries that decode from writing to the terminal. They may quote a password.

use std::env;
use std::sync::Once;

use ffmpeg_next::log;
use opencv::core::{LogLevel, set_log_level};

/// Silences FFmpeg and OpenCV, unless the environment asks for their messages.
pub(super) fn silence_libraries() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        log::set_level(match env::var_os("KIBITZ_FFMPEG_LOG") {
            Some(_) => log::Level::Warning,
            None => log::Level::Quiet,
        });
        if env::var_os("OPENCV_LOG_LEVEL").is_none() {
            let _ = set_log_level(LogLevel::LOG_LEVEL_SILENT);
        }
    });
}
