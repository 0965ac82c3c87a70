//! The cameras that are plugged in.

use std::fs;
use std::path::{Path, PathBuf};

/// A camera that is plugged in.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct CameraInfo {
    /// The number that opens it.
    pub number: u16,
    /// What it calls itself.
    pub name: String,
}

/// Lists the cameras without starting any. Empty on systems other than Linux.
pub fn cameras() -> Vec<CameraInfo> {
    let nodes = listed_in(Path::new("/sys/class/video4linux")).into_iter();
    #[cfg(target_os = "linux")]
    let nodes = nodes.filter(|it| super::v4l::is_camera_node(&device_of(it.number)));
    nodes.collect()
}

#[cfg(target_os = "linux")]
pub(super) fn device_of(number: u16) -> PathBuf {
    format!("/dev/video{number}").into()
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

/// The link to a device in one of the system's folders of them, or else the device itself.
pub fn lasting_name_in(folder: &str, device: &Path) -> PathBuf {
    let target = device.canonicalize().ok();
    entries(Path::new(folder))
        .find(|link| target.is_some() && link.canonicalize().ok() == target)
        .unwrap_or_else(|| device.to_owned())
}

/// The fault of a camera that is not plugged in, with those that are.
#[cfg(target_os = "linux")]
pub(super) fn no_such_camera() -> super::error::CaptureFault {
    let describe = |camera: &CameraInfo| format!("{} ({})", camera.number, camera.name);
    let present: Vec<_> = cameras().iter().map(describe).collect();
    super::error::CaptureFault::NoCamera(if present.is_empty() {
        "plug one in, or give `phone`, a video or a folder of photos".to_owned()
    } else {
        format!("choose from {}", present.join(", "))
    })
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
