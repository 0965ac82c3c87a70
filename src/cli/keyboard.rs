//! Keys from the terminal, one by one and without echo, while Kibitz is in its foreground.

use std::io::{self, IsTerminal};
use std::os::fd::AsFd;
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::termios::{
    LocalFlags, SetArg, SpecialCharacterIndices, Termios, tcgetattr, tcsetattr,
};
use nix::unistd::{getpgrp, read, tcgetpgrp};
use terminput::{Event, KeyCode, KeyModifiers};

use kibitz_ecs::feed::lock;
use kibitz_ecs::settings::Key;

/// How often to check that Kibitz is in the foreground, which Ctrl-Z and `fg` change.
const POLL_MILLISECONDS: u8 = 200;

enum Mode {
    Untouched,
    /// With the settings to restore.
    Changed(Termios),
    Restored,
}

static MODE: Mutex<Mode> = Mutex::new(Mode::Untouched);

/// Dropping it gives the terminal back as it was.
pub(super) struct Keyboard(());

impl Keyboard {
    /// Calls `on_key` for each key that is typed, if stdin is a terminal.
    pub fn listen(on_key: impl Fn(&Key) + Send + 'static) -> Option<Self> {
        let stdin = Some(io::stdin()).filter(IsTerminal::is_terminal)?;
        let follow = move || {
            let mut typed = [0; 4096];
            while let Some(is_ours) = enter_key_mode() {
                let waiting = &mut [PollFd::new(stdin.as_fd(), PollFlags::POLLIN)];
                if !is_ours {
                    thread::sleep(Duration::from_millis(POLL_MILLISECONDS.into()));
                } else if poll(waiting, POLL_MILLISECONDS) == Ok(1)
                    && enter_key_mode() == Some(true)
                {
                    match read(&stdin, &mut typed) {
                        Ok(count @ 1..) => keys(&typed[..count]).iter().for_each(&on_key),
                        Err(nix::Error::EINTR | nix::Error::EAGAIN) => {}
                        _ => return,
                    }
                }
            }
        };
        let thread = thread::Builder::new().name("keys".to_owned());
        thread.spawn(follow).ok().map(|_| Self(()))
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        restore();
    }
}

/// A job in the background that touched the terminal would be stopped.
fn is_in_foreground() -> bool {
    tcgetpgrp(io::stdin()) == Ok(getpgrp())
}

/// Turns off line buffering and echo, and says whether Kibitz is in the foreground. `None` after
/// [`restore`].
fn enter_key_mode() -> Option<bool> {
    let mut mode = lock(&MODE);
    if matches!(*mode, Mode::Restored) {
        return None;
    }
    if !is_in_foreground() {
        return Some(false);
    }
    let original = tcgetattr(io::stdin()).ok()?;
    let mut raw = original.clone();
    raw.local_flags -= LocalFlags::ICANON | LocalFlags::ECHO;
    raw.control_chars[SpecialCharacterIndices::VMIN as usize] = 1;
    // Ctrl-\ would end the program with no chance to undo this.
    raw.control_chars[SpecialCharacterIndices::VQUIT as usize] = nix::libc::_POSIX_VDISABLE;
    if raw != original {
        tcsetattr(io::stdin(), SetArg::TCSANOW, &raw).ok()?;
        *mode = Mode::Changed(original);
    }
    Some(true)
}

/// Restores the terminal's settings. Call it before an exit that runs no destructors.
pub(super) fn restore() {
    if let Mode::Changed(original) = std::mem::replace(&mut *lock(&MODE), Mode::Restored)
        && is_in_foreground()
    {
        // Unread keys are discarded, so that they do not reach the shell.
        let _ = tcsetattr(io::stdin(), SetArg::TCSAFLUSH, &original);
    }
}

/// The keys in the bytes that a terminal sent.
fn keys(typed: &[u8]) -> Vec<Key> {
    const ESCAPE: u8 = 0x1b;
    let mut keys = Vec::new();
    // Each escape character begins a new sequence.
    for mut rest in typed.chunk_by(|_, next| *next != ESCAPE) {
        // The parser takes one event's bytes, so it is given more until it has enough.
        let mut length = 1 + usize::from(rest[0] == ESCAPE);
        while let Some(bytes) = rest.get(..length) {
            match Event::parse_from(bytes) {
                Ok(None) => length += 1,
                event => {
                    keys.extend(event.ok().flatten().and_then(key_of));
                    (rest, length) = (&rest[length..], 1);
                }
            }
        }
    }
    keys
}

fn key_of(event: Event) -> Option<Key> {
    let Event::Key(key) = event else { return None };
    let name = match (key.code, key.modifiers) {
        // Enter and Backspace may arrive as Ctrl-J and Ctrl-H.
        (KeyCode::Enter, KeyModifiers::NONE) | (KeyCode::Char('j'), KeyModifiers::CTRL) => "enter",
        (KeyCode::Backspace, KeyModifiers::NONE) | (KeyCode::Char('h'), KeyModifiers::CTRL) => {
            "backspace"
        }
        (KeyCode::Tab, KeyModifiers::NONE) => "tab",
        (KeyCode::Char(' '), KeyModifiers::NONE) => "space",
        (KeyCode::Char(letter), KeyModifiers::NONE | KeyModifiers::SHIFT) => &letter.to_string(),
        (KeyCode::F(number), KeyModifiers::NONE) => &format!("f{number}"),
        _ => return None,
    };
    name.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_are_function_keys_or_nothing() {
        let typed = "pR \x1b[B\x1bOQ\x1b[19~\x1bp\x1b[1;5Q\x1b[[Bé\r\x1b";
        let names: Vec<String> = keys(typed.as_bytes()).iter().map(Key::to_string).collect();
        assert_eq!(names.join(" "), "p r space f2 f8 f2 enter");
    }

    #[test]
    fn enter_and_backspace_are_read_in_both_forms_and_other_control_keys_are_not() {
        let names = keys(b"\n\r\x08\x7f\t\x10\0\x1b[Z\x1b\x1b[24~");
        let names: Vec<String> = names.iter().map(Key::to_string).collect();
        assert_eq!(names.join(" "), "enter enter backspace backspace tab f12");
    }
}
