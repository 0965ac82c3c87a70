//! What Ctrl-C and SIGTERM do.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::terminal;
use kibitz_ecs::feed::{CloseSource, KibitzSet, Source, Waker};

/// What shells report for a program that Ctrl-C has ended.
const INTERRUPTED_EXIT_CODE: i32 = 130;

/// Signals this close together are one request: `timeout` and some shells send theirs twice.
const SAME_INTERRUPTION: Duration = Duration::from_secs(2);

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Whether Ctrl-C or SIGTERM has come.
pub(super) fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::Relaxed)
}

/// Has the first signal set a flag and call `tell`. A later one ends the program at once.
fn listen(tell: impl Fn() + Send + 'static) {
    let first = OnceLock::new();
    // This fails only in a program that has a handler of its own.
    let _ = ctrlc::set_handler(move || {
        if first.get_or_init(Instant::now).elapsed() > SAME_INTERRUPTION {
            quit();
        }
        IS_INTERRUPTED.store(true, Ordering::Relaxed);
        tell();
    });
}

fn quit() -> ! {
    #[cfg(unix)]
    super::keyboard::restore();
    let _ = terminal::BARS.clear();
    std::process::exit(INTERRUPTED_EXIT_CODE);
}

/// For a command that checks the flag, and then finishes its work.
pub(super) fn flag_interruption() -> &'static AtomicBool {
    listen(|| {});
    &IS_INTERRUPTED
}

/// For a command that saves as it goes: a signal ends it at once, and prints what is kept.
pub(super) fn quit_on_interruption(kept: &'static str) {
    listen(move || {
        terminal::say(&format!("stopped; {kept}"));
        quit();
    });
}

/// Lets a signal close an app's sources, and lets systemd watch over it.
pub(super) fn close_on_interruption(app: &mut App) {
    let waker = app.world().resource::<Waker>().clone();
    listen(move || waker.wake());
    let close = |sources: Query<Entity, With<Source>>, mut requests: MessageWriter<CloseSource>| {
        requests.write_batch(sources.iter().map(|source| CloseSource { source }));
    };
    app.add_systems(
        Update,
        close.run_if(is_interrupted).before(KibitzSet::Input),
    );
    #[cfg(unix)]
    app.add_plugins(super::watchdog::plugin);
}

/// Pings systemd's watchdog while an app that is no longer updated waits for something.
pub(super) fn stay_alive(app: &mut App) {
    // Where there is no systemd, an app may have nothing to run there.
    let _ = app.world_mut().try_run_schedule(Last);
}

/// A hang-up stops Kibitz like SIGTERM, but must not under `nohup`, which the handler would
/// overrule. Call it before any thread is started, so that all of them hold the signal back.
#[cfg(target_os = "linux")]
pub(super) fn respect_nohup() {
    use nix::sys::signal::{SigSet, Signal};
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    // The mask is in hexadecimal, and SIGHUP is its lowest bit.
    let last_digit = ignored.and_then(|mask| mask.chars().last()?.to_digit(16));
    if last_digit.is_some_and(|digit| digit % 2 == 1) {
        let _ = SigSet::from(Signal::SIGHUP).thread_block();
    }
}
