//! Keeps a public screen from blanking. Nothing is changed that would outlast the process.

use std::convert::Infallible;
use std::error::Error;
use std::thread;
use std::time::Duration;

use x11rb::protocol::xproto::{ConnectionExt, ScreenSaver};

use super::DisplayServer;
use kibitz_ecs::feed::Inhibit;

/// The longest time between two resets of the idle timer, in seconds. No desktop blanks sooner than
/// after a minute.
const MAX_PAUSE: u16 = 20;

/// Keeping the screen awake never ends, unless it fails.
type KeepAwakeResult = Result<Infallible, Box<dyn Error>>;

pub(super) fn keep_the_screen_awake() {
    let Some(server) = DisplayServer::named() else {
        return;
    };
    let warn = |cause: &dyn Error| {
        tracing::warn!("the screen may go to sleep ({cause}); switch that off in the system");
    };
    let watch = move || {
        let Err(cause) = match server {
            DisplayServer::X11 => reset_the_idle_time(),
            DisplayServer::Wayland => Inhibit::Blanking.hold().map_err(Into::into),
        };
        warn(&*cause);
    };
    if let Err(cause) = thread::Builder::new().name("awake".to_owned()).spawn(watch) {
        warn(&cause);
    }
}

/// The X server's own screen saver, its power saving and the desktops all go by that time.
fn reset_the_idle_time() -> KeepAwakeResult {
    let (server, _) = x11rb::connect(None)?;
    loop {
        server.force_screen_saver(ScreenSaver::RESET)?.check()?;
        let pause = match server.get_screen_saver()?.reply()?.timeout {
            0 => MAX_PAUSE,
            seconds => (seconds / 2).clamp(1, MAX_PAUSE),
        };
        thread::sleep(Duration::from_secs(pause.into()));
    }
}
