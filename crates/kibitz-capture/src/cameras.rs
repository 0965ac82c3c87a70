//! The cameras that are plugged in.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::error::CaptureFault;

/// A camera that is plugged in.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct CameraInfo {
    /// The number that opens it.
    pub number: u16,
    /// What it calls itself.
    pub name: String,
}

/// Lists the cameras without opening any. Empty on systems other than Linux.
pub fn cameras() -> Vec<CameraInfo> {
    listed_in(Path::new("/sys/class/video4linux"))
}

pub(super) fn listed_in(class: &Path) -> Vec<CameraInfo> {
    let describe = |node: PathBuf| {
        let attribute = |name| fs::read_to_string(node.join(name)).unwrap_or_default();
        let number = node.file_name()?.to_str()?.strip_prefix("video")?;
        let camera = CameraInfo {
            number: number.parse().ok()?,
            name: attribute("name").trim().to_owned(),
        };
        // A webcam has further nodes, which carry no pictures.
        matches!(attribute("index").trim(), "0" | "").then_some(camera)
    };
    let mut cameras: Vec<_> = entries(class).filter_map(describe).collect();
    cameras.sort_by_key(|camera| camera.number);
    cameras
}

pub(super) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// A name for the device that holds when it is plugged in again under another number.
pub(super) fn lasting_name(device: &Path) -> PathBuf {
    lasting_name_in("/dev/v4l/by-id", device)
}

/// The link to a device in one of the system's folders of them, or else the device itself.
pub fn lasting_name_in(folder: &str, device: &Path) -> PathBuf {
    let target = device.canonicalize().ok();
    entries(Path::new(folder))
        .find(|link| target.is_some() && link.canonicalize().ok() == target)
        .unwrap_or_else(|| device.to_owned())
}

/// Why a device would not give a picture.
pub(super) fn diagnose(device: &Path) -> CaptureFault {
    let opened = fs::File::options().read(true).write(true).open(device);
    match opened.map_err(|error| error.kind()) {
        Err(ErrorKind::NotFound) => {
            let describe = |camera: &CameraInfo| format!("{} ({})", camera.number, camera.name);
            let present: Vec<_> = cameras().iter().map(describe).collect();
            CaptureFault::NoCamera(if present.is_empty() {
                "plug one in, or give a video or a folder of photos".to_owned()
            } else {
                format!("choose from {}", present.join(", "))
            })
        }
        Err(ErrorKind::PermissionDenied) => CaptureFault::CameraForbidden,
        _ => CaptureFault::CameraBusy,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_camera_is_listed_once_in_order() {
        let class = tempfile::tempdir().unwrap();
        for (node, index, name) in [
            ("video10", "0\n", "Overhead\n"),
            ("video2", "0\n", "Webcam\n"),
            ("video3", "1\n", "Webcam\n"),
            ("v4l-subdev0", "0\n", "Sensor\n"),
        ] {
            let node = class.path().join(node);
            fs::create_dir(&node).unwrap();
            fs::write(node.join("index"), index).unwrap();
            fs::write(node.join("name"), name).unwrap();
        }
        let found = listed_in(class.path());
        let found: Vec<_> = found.iter().map(|c| (c.number, &*c.name)).collect();
        assert_eq!(found, [(2, "Webcam"), (10, "Overhead")]);
    }
}
