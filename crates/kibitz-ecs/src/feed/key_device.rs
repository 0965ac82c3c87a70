//! A Linux input device as a source of keys, whichever window has the focus.
//!
//! The events are read as plain bytes, so that a pipe or a file can stand in for a device. The
//! `evdev` crate opens only real devices.

use std::ffi::c_ulong;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use crate::settings::Key;
use kibitz_capture::lasting_name_in;
use kibitz_game::cause;

/// The bytes of the time at the start of the kernel's `input_event`. Type, code and value follow.
const TIME_BYTES: usize = 2 * size_of::<c_ulong>();
const EV_KEY: u16 = 1;
/// The value of a key that goes down. One that comes up has 0, and one that is held repeats 2.
const DOWN: i32 = 1;
/// The pause before an unplugged device is tried again. It is too short for a player to miss a press.
const RETRY_PAUSE: Duration = Duration::from_millis(100);

/// Runs of key codes, by the first code of each, with the names that a US keyboard has on them.
const CODES: [(u16, &str); 7] = [
    (2, "1 2 3 4 5 6 7 8 9 0"),
    (
        14,
        "backspace tab q w e r t y u i o p - - enter - a s d f g h j k l",
    ),
    (44, "z x c v b n m"),
    (57, "space - f1 f2 f3 f4 f5 f6 f7 f8 f9 f10"),
    (71, "7 8 9 - 4 5 6 - 1 2 3 0"),
    (87, "f11 f12"),
    (96, "enter"),
];

/// A keyboard, or a clock that acts as one, named by its file under `/dev/input`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KeyDevice(PathBuf);

/// Why a device cannot be read: one line with its name, the cause and the way out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct KeyDeviceError(String);

impl KeyDevice {
    /// Checks that the device is there and may be read.
    pub fn new(path: &Path) -> Result<Self, KeyDeviceError> {
        let tried = fs::metadata(path).and_then(|kind| match kind.is_dir() {
            true => Err(ErrorKind::IsADirectory.into()),
            // Opening a pipe would wait for its writer.
            false if is_pipe(&kind) => Ok(()),
            false => File::open(path).map(drop),
        });
        let Err(error) = tried else {
            // By its port, since the number changes with a replug and two clocks may be alike.
            return Ok(Self(lasting_name_in("/dev/input/by-path", path)));
        };
        let way_out = match error.kind() {
            ErrorKind::PermissionDenied => "join the group `input` and log in again",
            _ => "plug the clock in, and name one of /dev/input/by-path/*-event-kbd",
        };
        Err(KeyDeviceError(format!(
            "{}: the clock cannot be read ({}); {way_out}",
            path.display(),
            cause(&error)
        )))
    }

    /// A device that may be plugged in later.
    #[doc(hidden)]
    pub fn awaited(path: &Path) -> Self {
        Self(path.to_owned())
    }

    /// Calls `on_key` for each key that goes down, on a thread of its own, while `is_wanted`.
    #[doc(hidden)]
    pub fn listen(
        self,
        is_wanted: impl Fn() -> bool + Send + 'static,
        on_key: impl Fn(&Key) + Send + 'static,
    ) -> io::Result<()> {
        let follow = move || {
            let (name, mut is_gone) = (self.0.display(), false);
            while is_wanted() {
                let read = File::open(&self.0).and_then(|file| {
                    if std::mem::take(&mut is_gone) {
                        tracing::info!("{name}: the clock is back");
                    }
                    read_keys(file, &is_wanted, &on_key)
                });
                if read.is_err() && !std::mem::replace(&mut is_gone, true) {
                    tracing::warn!(
                        "{name}: the clock has gone or is late; plug it into its own port"
                    );
                }
                thread::sleep(RETRY_PAUSE);
            }
        };
        let thread = thread::Builder::new().name("keys".to_owned());
        thread.spawn(follow).map(drop)
    }
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn is_pipe(metadata: &fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::FileTypeExt::is_fifo(&metadata.file_type());
    #[cfg(not(unix))]
    false
}

/// Reads until the device goes, or a pipe's writer does. A plain file is followed as it grows.
fn read_keys(
    mut file: File,
    is_wanted: impl Fn() -> bool,
    on_key: impl Fn(&Key),
) -> io::Result<()> {
    let is_plain = file.metadata()?.is_file();
    let (mut event, mut filled) = ([0; TIME_BYTES + 8], 0);
    while is_wanted() {
        match file.read(&mut event[filled..]) {
            Ok(0) if is_plain => thread::sleep(RETRY_PAUSE / 10),
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        if filled == event.len() {
            filled = 0;
            key_down(&event).iter().for_each(&on_key);
        }
    }
    Ok(())
}

fn key_down(event: &[u8; TIME_BYTES + 8]) -> Option<Key> {
    let [.., t0, t1, c0, c1, v0, v1, v2, v3] = *event;
    let is_down =
        u16::from_ne_bytes([t0, t1]) == EV_KEY && i32::from_ne_bytes([v0, v1, v2, v3]) == DOWN;
    let code = is_down.then_some(u16::from_ne_bytes([c0, c1]))?;
    let (first, names) = CODES.iter().rfind(|(first, _)| *first <= code)?;
    names
        .split(' ')
        .nth(usize::from(code - first))?
        .parse()
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(kind: u16, code: u16, value: i32) -> String {
        let fields = [
            &kind.to_ne_bytes()[..],
            &code.to_ne_bytes(),
            &value.to_ne_bytes(),
        ]
        .concat();
        let event = [vec![7; TIME_BYTES], fields].concat();
        key_down(&event.try_into().unwrap()).map_or_else(String::new, |key| key.to_string())
    }

    #[test]
    fn the_kernels_codes_have_their_names() {
        let codes = [11, 15, 25, 28, 30, 38, 49, 57, 59, 68, 76, 82, 88, 96];
        let names = codes.map(|code| name(EV_KEY, code, DOWN)).join(" ");
        assert_eq!(names, "0 tab p enter a l n space f1 f10 5 0 f12 enter");
    }

    #[test]
    fn only_a_key_that_goes_down_counts() {
        for (kind, code, value) in [(1, 25, 0), (1, 25, 2), (4, 25, 1), (1, 1, 1), (1, 272, 1)] {
            assert_eq!(name(kind, code, value), "");
        }
    }
}
