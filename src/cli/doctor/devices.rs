//! Whether this user may open the system's devices.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::finding::Finding;

/// A kind of device, and the group that Linux systems give it to.
struct DeviceKind {
    /// How the paths of its files begin.
    stem: &'static str,
    group: &'static str,
    needed_for: &'static str,
    is_written: bool,
}

const KINDS: &[DeviceKind] = &[
    DeviceKind {
        stem: "/dev/video",
        group: "video",
        needed_for: "cameras",
        is_written: true,
    },
    DeviceKind {
        stem: "/dev/input/event",
        group: "input",
        needed_for: "--clock-device",
        is_written: false,
    },
    #[cfg(feature = "display")]
    DeviceKind {
        stem: "/dev/dri/renderD",
        group: "render",
        needed_for: "the GPU",
        is_written: true,
    },
];

/// Opens the files, because a desktop grants some of them without any group.
pub(super) fn examine() -> Vec<Finding> {
    let judge = |kind: &DeviceKind| {
        let DeviceKind {
            stem,
            group,
            needed_for,
            is_written,
        } = *kind;
        let is_refused = |file: &&PathBuf| {
            let opened = File::options().read(true).write(is_written).open(file);
            opened.is_err_and(|error| error.kind() == ErrorKind::PermissionDenied)
        };
        let files = files_like(stem);
        match files.iter().find(is_refused) {
            Some(file) => Finding::missing(format!(
                "{needed_for}: {} may not be opened; run `sudo adduser $USER {group}` and log in again",
                file.display()
            )),
            None if files.is_empty() => Finding::ok(format!(
                "{needed_for}: there is no {stem}* to try; it would belong to the group `{group}`"
            )),
            None => Finding::ok(format!("{needed_for}: {stem}* may be opened")),
        }
    };
    if cfg!(target_os = "linux") {
        KINDS.iter().map(judge).collect()
    } else {
        vec![Finding::ok(
            "this system asks when a camera is first opened",
        )]
    }
}

fn files_like(stem: &str) -> Vec<PathBuf> {
    let entries = Path::new(stem)
        .parent()
        .and_then(|folder| fs::read_dir(folder).ok());
    let files = entries
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    files
        .filter(|file| file.to_string_lossy().starts_with(stem))
        .collect()
}
