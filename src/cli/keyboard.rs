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

use kibitz_ecs::feed::lock;
use kibitz_ecs::settings::Key;

/// Milliseconds between looks at who has the terminal, which Ctrl-Z and `fg` change.
const LOOK_INTERVAL: u8 = 200;

/// What follows the escape character for F1 to F12 in xterm and its kind, and on Linux's console.
const FUNCTION_KEYS: [&str; 12] = [
    "OP [11~ [[A",
    "OQ [12~ [[B",
    "OR [13~ [[C",
    "OS [14~ [[D",
    "[15~ [[E",
    "[17~",
    "[18~",
    "[19~",
    "[20~",
    "[21~",
    "[23~",
    "[24~",
];

enum Mode {
    Untouched,
    /// It has been changed from this.
    Changed(Termios),
    Restored,
}

static MODE: Mutex<Mode> = Mutex::new(Mode::Untouched);

/// Dropping it gives the terminal back as it was.
pub(super) struct Keyboard(());

impl Keyboard {
    /// Tells each key typed, if stdin is a terminal.
    pub fn listen(tell: impl Fn(&Key) + Send + 'static) -> Option<Self> {
        let stdin = Some(io::stdin()).filter(IsTerminal::is_terminal)?;
        let follow = move || {
            let mut typed = [0; 4096];
            while let Some(is_ours) = claim() {
                let waiting = &mut [PollFd::new(stdin.as_fd(), PollFlags::POLLIN)];
                if !is_ours {
                    thread::sleep(Duration::from_millis(LOOK_INTERVAL.into()));
                } else if poll(waiting, LOOK_INTERVAL) == Ok(1) && claim() == Some(true) {
                    match read(&stdin, &mut typed) {
                        Ok(count @ 1..) => keys(&typed[..count]).iter().for_each(&tell),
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

/// Has keys come one by one, and says whether the terminal is ours. `None` once it is given back.
fn claim() -> Option<bool> {
    let mut mode = lock(&MODE);
    if matches!(*mode, Mode::Restored) {
        return None;
    }
    if !is_in_foreground() {
        return Some(false);
    }
    let usual = tcgetattr(io::stdin()).ok()?;
    let mut raw = usual.clone();
    raw.local_flags -= LocalFlags::ICANON | LocalFlags::ECHO;
    raw.control_chars[SpecialCharacterIndices::VMIN as usize] = 1;
    // Ctrl-\ would end the program with no chance to undo this.
    raw.control_chars[SpecialCharacterIndices::VQUIT as usize] = nix::libc::_POSIX_VDISABLE;
    if raw != usual {
        tcsetattr(io::stdin(), SetArg::TCSANOW, &raw).ok()?;
        *mode = Mode::Changed(usual);
    }
    Some(true)
}

/// Gives the terminal back for good. An exit that drops nothing has to call it.
pub(super) fn restore() {
    if let Mode::Changed(usual) = std::mem::replace(&mut *lock(&MODE), Mode::Restored)
        && is_in_foreground()
    {
        // Presses that nobody has read are not for the shell. A terminal that has gone needs nothing.
        let _ = tcsetattr(io::stdin(), SetArg::TCSAFLUSH, &usual);
    }
}

/// The keys in what a terminal sent. The letters in an arrow's or another key's sequence are none.
fn keys(typed: &[u8]) -> Vec<Key> {
    let mut names = Vec::new();
    let mut rest = typed;
    while let [byte, later @ ..] = rest {
        rest = later;
        names.push(match byte {
            b' ' => "space".to_owned(),
            b'\r' | b'\n' => "enter".to_owned(),
            b'\t' => "tab".to_owned(),
            0x08 | 0x7f => "backspace".to_owned(),
            0x1b => {
                let sequence;
                (sequence, rest) = rest.split_at(sequence_length(rest));
                let is_it = |forms: &&str| forms.split(' ').any(|f| f.as_bytes() == sequence);
                let index = FUNCTION_KEYS.iter().position(is_it);
                index.map_or_else(String::new, |index| format!("f{}", index + 1))
            }
            other => char::from(*other).to_string(),
        });
    }
    names.iter().filter_map(|name| name.parse().ok()).collect()
}

/// How many of the bytes after an escape character belong to it.
fn sequence_length(bytes: &[u8]) -> usize {
    match bytes {
        [] | [0x1b, ..] => 0,
        [b'[', b'[', _, ..] => 3,
        [b'[' | b'O', rest @ ..] => {
            let last = rest.iter().position(|byte| (b'@'..=b'~').contains(byte));
            last.map_or(bytes.len(), |last| last + 2)
        }
        // A letter with Alt.
        _ => 1,
    }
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
}
