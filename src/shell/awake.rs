//! Keeps a public screen from blanking. Nothing is changed that would outlast the process.

use std::convert::Infallible;
use std::error::Error;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use x11rb::protocol::xproto::{ConnectionExt, ScreenSaver};

use super::Server;

/// Seconds between two signs of life. No desktop offers to blank sooner than after a minute.
const LONGEST_PAUSE: u16 = 20;

/// It ends only when it fails.
type Vigil = Result<Infallible, Box<dyn Error>>;

pub(super) fn keep_the_screen_awake() {
    let Some(server) = Server::named() else {
        return;
    };
    let warn = |cause: &dyn Error| {
        tracing::warn!("the screen may go to sleep ({cause}); switch that off in the system");
    };
    let watch = move || {
        let Err(cause) = match server {
            Server::X11 => reset_the_idle_time(),
            Server::Wayland => inhibit(&env::var("XDG_CURRENT_DESKTOP").unwrap_or_default()),
        };
        warn(&*cause);
    };
    if let Err(cause) = thread::Builder::new().name("awake".to_owned()).spawn(watch) {
        warn(&cause);
    }
}

/// The X server's own screen saver, its power saving and the desktops all go by that time.
fn reset_the_idle_time() -> Vigil {
    let (server, _) = x11rb::connect(None)?;
    loop {
        server.force_screen_saver(ScreenSaver::RESET)?.check()?;
        let pause = match server.get_screen_saver()?.reply()?.timeout {
            0 => LONGEST_PAUSE,
            seconds => (seconds / 2).clamp(1, LONGEST_PAUSE),
        };
        thread::sleep(Duration::from_secs(pause.into()));
    }
}

/// Each desktop has a program that holds off idling for as long as another runs. That other is
/// `cat`, which ends with its input, and so with Kibitz, however Kibitz ends.
fn inhibit(desktop: &str) -> Vigil {
    let (program, flags) = inhibitor(desktop);
    let mut command = Command::new(program);
    command.args(flags).arg("cat").stdin(Stdio::piped());
    command.stdout(Stdio::null()).stderr(Stdio::null());
    // Ctrl-C in a terminal is for Kibitz alone.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let ended = command.spawn().and_then(|mut child| {
        let _input = child.stdin.take();
        child.wait()
    });
    let cause = ended.map_or_else(|error| crate::capture::cause(&error), |end| end.to_string());
    Err(format!("`{program}`: {cause}").into())
}

fn inhibitor(desktop: &str) -> (&'static str, &'static [&'static str]) {
    let is = |name| desktop.split(':').any(|part| part == name);
    match () {
        () if is("GNOME") => ("gnome-session-inhibit", &["--inhibit", "idle"]),
        () if is("KDE") => ("kde-inhibit", &["--screenSaver", "--power"]),
        () => ("systemd-inhibit", &["--what=idle", "--who=Kibitz"]),
    }
}
