//! Giving a camera's controls back, however Kibitz ends. A camera would keep them locked.
//!
//! Before a lock, a note is written, and its file is held locked. A note that nobody holds is from
//! a program that has ended. A guard process acts on those at once, and so does the next Kibitz.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use directories::ProjectDirs;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::controls::DeviceControls;
use super::hardware::CameraIdentity;
use super::locks::{Control, Mode};
use crate::cameras::entries;

/// The newest form of a note that this release reads.
const VERSION: u32 = 1;
const MAX_NOTE_BYTES: u64 = 4096;

/// The command of the guard, until it is started.
static GUARD_COMMAND: Mutex<Option<Command>> = Mutex::new(None);
/// Its input ends when this process does.
static GUARD: OnceLock<Option<Child>> = OnceLock::new();

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Note {
    version: u32,
    camera: CameraIdentity,
    controls: Vec<Control>,
}

impl Note {
    fn parse(bytes: impl Read) -> Option<Self> {
        let note: Self = serde_json::from_reader(bytes.take(MAX_NOTE_BYTES)).ok()?;
        (1..=VERSION).contains(&note.version).then_some(note)
    }
}

/// Says that these controls are to be made automatic again. Dropping it takes that back.
pub(super) struct ReleaseNote {
    _file: NamedTempFile,
}

impl ReleaseNote {
    pub fn write(camera: CameraIdentity, controls: Vec<Control>) -> io::Result<Self> {
        let folder = folder().ok_or(io::ErrorKind::NotFound)?;
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::Builder::new()
            .prefix("")
            .suffix(".json")
            .tempfile_in(folder)?;
        file.as_file().lock()?;
        let note = Note {
            version: VERSION,
            camera,
            controls,
        };
        file.write_all(&serde_json::to_vec(&note)?)?;
        GUARD.get_or_init(start_guard);
        Ok(Self { _file: file })
    }
}

/// Names a command that waits for the end of its input and then calls
/// [`release_abandoned_cameras`]. It is started when a control is first locked.
pub fn set_camera_guard(command: Command) {
    if let Ok(mut guard) = GUARD_COMMAND.lock() {
        *guard = Some(command);
    }
}

fn start_guard() -> Option<Child> {
    let mut command = GUARD_COMMAND.lock().ok()?.take()?;
    // In a group of its own, it outlives a signal that is sent to this process's group.
    command.process_group(0).stdin(Stdio::piped());
    let started = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let warn = |error: &io::Error| {
        tracing::warn!("a kill would leave the camera's exposure locked until Kibitz runs: {error}")
    };
    started.inspect_err(warn).ok()
}

/// Makes automatic again what a Kibitz that has ended left locked.
pub fn release_abandoned_cameras() {
    for path in folder().iter().flat_map(|folder| entries(folder)) {
        let abandoned = File::open(&path).ok().filter(|it| it.try_lock().is_ok());
        let Some(note) = abandoned.as_ref().and_then(Note::parse) else {
            if abandoned.is_some_and(|file| is_left_empty(&file)) {
                let _ = fs::remove_file(path);
            }
            continue;
        };
        // A camera that is unplugged has forgotten its locks.
        if let Some(Ok(mut controls)) = note.camera.find().map(|it| DeviceControls::open(&it)) {
            for control in note.controls {
                let _ = controls.set(control, Mode::Automatic);
            }
        }
        let _ = fs::remove_file(path);
    }
}

/// A power cut leaves a note empty. So is one that is just being written.
fn is_left_empty(file: &File) -> bool {
    const WRITING_TIME: Duration = Duration::from_secs(60);
    file.metadata().is_ok_and(|it| {
        let age = it.modified().ok().and_then(|then| then.elapsed().ok());
        it.len() == 0 && age > Some(WRITING_TIME)
    })
}

fn folder() -> Option<PathBuf> {
    let folders = ProjectDirs::from("", "", "kibitz")?;
    Some(folders.data_dir().join("camera-locks"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_of_the_first_version_is_read_and_a_later_one_is_not() {
        let sample = include_str!("../../../../tests/samples/camera-lock-1.json");
        let note = Note::parse(sample.as_bytes()).unwrap();
        assert_eq!(note.controls, [Control::Focus, Control::Exposure]);
        assert_eq!(serde_json::to_string(&note).unwrap(), sample.trim());
        let later = sample.replace(r#""version":1"#, r#""version":2"#);
        assert_eq!(Note::parse(later.as_bytes()), None);
    }
}
