//! The variables that Mesa and glibc need, for users who have not set them.
//!
//! glibc reads its variables before `main`, and safe Rust can neither set a variable nor tune the
//! allocator. So the process replaces itself once, with the variables set.

use std::env;
use std::os::unix::process::CommandExt;
use std::process;

use super::arguments::Command;

/// Mesa looks for Wayland there even under X11, and prints an error if it is not set.
const QUIET_MESA: (&str, &str) = ("XDG_RUNTIME_DIR", "/nonexistent");

/// These make glibc give freed memory back. Without them a window's memory grows for days.
const ONE_ARENA: (&str, &str) = ("MALLOC_ARENA_MAX", "1");
const MAP_LARGE_BLOCKS: (&str, &str) = ("MALLOC_MMAP_THRESHOLD_", "32768");

/// Returns only if no variable is missing, or if the restart fails. Kibitz also works without them.
pub(super) fn restart_if_incomplete(command: Option<&Command>) {
    use Command::{Doctor, Play, Render, Replay, Tangram, Watch};
    let mut missing = match command {
        None | Some(Watch { .. } | Replay(_) | Play(_) | Tangram(_)) => {
            vec![QUIET_MESA, ONE_ARENA, MAP_LARGE_BLOCKS]
        }
        Some(Render(flags)) if !flags.is_diagram() => vec![QUIET_MESA],
        Some(Doctor(_)) => vec![QUIET_MESA],
        Some(_) => return,
    };
    missing.retain(|(name, _)| env::var_os(name).is_none());
    if !missing.is_empty()
        && let Ok(program) = env::current_exe()
    {
        let mut restart = process::Command::new(program);
        let _ = restart.args(env::args_os().skip(1)).envs(missing).exec();
    }
}
