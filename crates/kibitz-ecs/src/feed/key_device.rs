//! A Linux input device as a source of keys, whichever window has the focus.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use crate::settings::Key;
use kibitz_capture::lasting_name_in;
use kibitz_game::cause;

/// The pause before an unplugged device is tried again. It is too short for a player to miss a press.
const RETRY_PAUSE: Duration = Duration::from_millis(100);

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
        let tried = fs::metadata(path).and_then(|kind| {
            if kind.is_dir() {
                Err(ErrorKind::IsADirectory.into())
            } else if is_pipe(&kind) {
                // Opening a pipe would wait for its writer.
                Ok(())
            } else {
                File::open(path).map(drop)
            }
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
#[cfg(target_os = "linux")]
fn read_keys(file: File, is_wanted: impl Fn() -> bool, on_key: impl Fn(&Key)) -> io::Result<()> {
    use input_linux::{EvdevHandle, Event, KeyState};
    let is_plain = file.metadata()?.is_file();
    let device = EvdevHandle::new(file);
    while is_wanted() {
        match device.read_event().map_err(|error| error.kind()) {
            Ok(Event::Key(event)) if event.value == KeyState::PRESSED => {
                // A digit is `Num1`, or `Kp1` on the keypad.
                let name = format!("{:?}", event.key);
                let name = name.trim_start_matches("Num").trim_start_matches("Kp");
                name.parse().iter().for_each(&on_key);
            }
            Ok(_) | Err(ErrorKind::Interrupted | ErrorKind::InvalidData) => {}
            Err(ErrorKind::UnexpectedEof) if is_plain => thread::sleep(RETRY_PAUSE / 10),
            Err(ErrorKind::UnexpectedEof) => break,
            Err(kind) => return Err(kind.into()),
        }
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn read_keys(_: File, _: impl Fn() -> bool, _: impl Fn(&Key)) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::cell::RefCell;
    use std::io::Write;
    use std::os::fd::OwnedFd;

    use super::*;

    /// The keys among some events, each a type, a code and a value.
    fn keys(events: &[(u16, u16, i32)]) -> String {
        let (reader, mut writer) = io::pipe().unwrap();
        for (kind, code, value) in events {
            let (time, value) = ([0; 2 * size_of::<usize>()], value.to_ne_bytes());
            let event = [&time[..], &kind.to_ne_bytes(), &code.to_ne_bytes(), &value];
            writer.write_all(&event.concat()).unwrap();
        }
        drop(writer);
        let names = RefCell::new(Vec::new());
        let on_key = |key: &Key| names.borrow_mut().push(key.to_string());
        read_keys(OwnedFd::from(reader).into(), || true, on_key).unwrap();
        names.into_inner().join(" ")
    }

    #[test]
    fn the_kernels_codes_have_their_names() {
        let codes = [11, 14, 15, 25, 28, 30, 38, 49, 57, 59, 68, 76, 82, 88, 96];
        let names = "0 backspace tab p enter a l n space f1 f10 5 0 f12 enter";
        assert_eq!(keys(&codes.map(|code| (1, code, 1))), names);
    }

    #[test]
    fn only_a_key_that_goes_down_counts() {
        let others = [(1, 25, 0), (1, 25, 2), (4, 25, 1), (1, 1, 1), (1, 272, 1)];
        let unknown = [(999, 25, 1), (1, 9999, 1), (1, 30, 1)];
        assert_eq!(keys(&[&others[..], &unknown].concat()), "a");
    }
}
