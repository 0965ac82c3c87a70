//! Holds off the computer's power saving. Nothing is changed that would outlast the process.

use std::convert::Infallible;
use std::process::{Command, Stdio};
use std::{env, thread};

use kibitz_game::cause;

/// What the computer must not do.
#[derive(Clone, Copy)]
pub enum Inhibit {
    Suspending,
    Blanking,
}

#[derive(Debug, thiserror::Error)]
#[error("`{program}`: {cause}")]
pub struct InhibitorError {
    program: &'static str,
    cause: String,
}

/// A program with its flags. It holds off power saving for as long as another program runs.
type Inhibitor = (&'static str, &'static [&'static str]);

/// The system always allows this one, also to a service or over SSH.
const NO_IDLING: Inhibitor = ("systemd-inhibit", &["--what=idle", "--who=Kibitz"]);

/// Keeps the computer from suspending until the process ends.
pub fn keep_the_computer_awake() {
    let report = |cause: &dyn std::error::Error| {
        // A server or a container has nothing to ask, and does not suspend by itself.
        if desktop().is_empty() {
            tracing::debug!("suspending is not held off ({cause})");
        } else {
            tracing::warn!("the computer may go to sleep ({cause}); switch that off in the system");
        }
    };
    let hold = move || {
        let Err(error) = Inhibit::Suspending.hold();
        report(&error);
    };
    if let Err(error) = thread::Builder::new()
        .name("inhibitor".to_owned())
        .spawn(hold)
    {
        report(&error);
    }
}

fn desktop() -> String {
    env::var("XDG_CURRENT_DESKTOP").unwrap_or_default()
}

impl Inhibit {
    /// Blocks for as long as the process runs, unless every inhibitor fails.
    pub fn hold(self) -> Result<Infallible, InhibitorError> {
        for inhibitor in self.inhibitors(&desktop()) {
            let Err(error) = run(inhibitor);
            tracing::debug!("{error}");
        }
        run(NO_IDLING)
    }

    /// Those to try before [`NO_IDLING`], the desktop's own first.
    fn inhibitors(self, desktop: &str) -> Vec<Inhibitor> {
        let is = |name| desktop.split(':').any(|part| part == name);
        let all: &[(bool, Inhibitor)] = match self {
            Self::Suspending => &[
                (cfg!(target_os = "macos"), ("caffeinate", &["-i"])),
                (
                    is("GNOME"),
                    ("gnome-session-inhibit", &["--inhibit", "suspend"]),
                ),
                (is("KDE"), ("kde-inhibit", &["--power"])),
                (
                    true,
                    ("systemd-inhibit", &["--what=idle:sleep", "--who=Kibitz"]),
                ),
            ],
            Self::Blanking => &[
                (
                    is("GNOME"),
                    ("gnome-session-inhibit", &["--inhibit", "idle"]),
                ),
                (is("KDE"), ("kde-inhibit", &["--screenSaver", "--power"])),
            ],
        };
        all.iter()
            .filter_map(|&(applies, inhibitor)| applies.then_some(inhibitor))
            .collect()
    }
}

/// Has an inhibitor run `cat`, which ends with its input, and so with Kibitz, however Kibitz ends.
fn run((program, flags): Inhibitor) -> Result<Infallible, InhibitorError> {
    let mut command = Command::new(program);
    command.args(flags).arg("cat").stdin(Stdio::piped());
    command.stdout(Stdio::null()).stderr(Stdio::null());
    // systemd's own tools would report to it as if they were the service, and it warns of that.
    command.env_remove("NOTIFY_SOCKET");
    // Ctrl-C in a terminal is for Kibitz alone.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let ended = command.spawn().and_then(|mut child| {
        let _input = child.stdin.take();
        child.wait()
    });
    let cause = ended.map_or_else(|error| cause(&error), |status| status.to_string());
    Err(InhibitorError { program, cause })
}
