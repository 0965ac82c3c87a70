//! Finding the same camera again when it is plugged back in, perhaps under another number.
//!
//! The links in `/dev/v4l/by-id` would not do: cameras with one serial number share a link.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::cameras::entries;
use crate::identity::{number_of, usb_names};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct CameraIdentity {
    /// The device as it was named. It is all that is known of a camera that is not hardware.
    device: PathBuf,
    hardware: Option<Hardware>,
    /// Whether another camera of the same model and serial number was plugged in too.
    has_twin: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Hardware {
    port: PathBuf,
    /// Tells apart the devices of one camera.
    index: String,
    /// A USB camera's make, model and serial number.
    model: Option<String>,
}

impl Hardware {
    fn of(node: &Path) -> Option<Self> {
        let port = node.join("device").canonicalize().ok()?;
        let index = fs::read_to_string(node.join("index")).unwrap_or_default();
        let [make, model, serial] = usb_names(&port);
        let serial = serial.unwrap_or_default();
        Some(Self {
            port,
            index: index.trim().to_owned(),
            model: make
                .zip(model)
                .map(|it| format!("{}:{} {serial}", it.0, it.1)),
        })
    }

    /// All that are plugged in and are like this one, with their devices.
    fn alike(&self, root: &Path) -> Vec<(PathBuf, Self)> {
        let nodes = entries(&root.join("sys/class/video4linux")).filter_map(|node| {
            let name = node.file_name()?.to_str()?;
            name.starts_with("video").then_some(())?;
            Some((root.join("dev").join(name), Self::of(&node)?))
        });
        let is_alike = |other: &Self| (&other.model, &other.index) == (&self.model, &self.index);
        nodes.filter(|(_, other)| is_alike(other)).collect()
    }
}

impl CameraIdentity {
    pub fn of(device: &Path) -> Self {
        Self::under(Path::new("/"), device)
    }

    fn under(root: &Path, device: &Path) -> Self {
        let node = |number| root.join(format!("sys/class/video4linux/video{number}"));
        let hardware = number_of(root, device).and_then(|number| Hardware::of(&node(number)));
        Self {
            device: device.to_owned(),
            has_twin: hardware.as_ref().is_some_and(|it| it.alike(root).len() > 1),
            hardware,
        }
    }

    /// Its device now. A camera with a twin must be back in its own port.
    pub fn find(&self) -> Option<PathBuf> {
        self.find_under(Path::new("/"))
    }

    fn find_under(&self, root: &Path) -> Option<PathBuf> {
        let Some(own) = &self.hardware else {
            return Some(self.device.clone());
        };
        let alike = own.alike(root);
        let in_its_port = alike.iter().filter(|(_, other)| other.port == own.port);
        let in_its_port = in_its_port.min_by_key(|(device, _)| *device != self.device);
        let may_have_moved = own.model.is_some() && !self.has_twin && alike.len() == 1;
        let found = in_its_port.or(alike.first().filter(|_| may_have_moved));
        found.map(|(device, _)| device.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Which number camera 0 has after the cameras, given by port and serial number, have changed.
    fn found_again(before: &[(&str, &str)], after: &[(&str, &str)]) -> Option<u16> {
        let tree = tempfile::tempdir().unwrap();
        let root = &tree.path().canonicalize().unwrap();
        let plug = |cameras: &[(&str, &str)]| {
            let _ = fs::remove_dir_all(root.join("sys"));
            for (number, (port, serial)) in cameras.iter().enumerate() {
                let usb = root.join("sys/devices").join(port);
                let node = root.join(format!("sys/class/video4linux/video{number}"));
                for folder in [&usb.join("interface"), &node, &root.join("dev")] {
                    fs::create_dir_all(folder).unwrap();
                }
                for (name, text) in [
                    ("idVendor", "046d"),
                    ("idProduct", "0825"),
                    ("serial", serial),
                ] {
                    fs::write(usb.join(name), text).unwrap();
                }
                std::os::unix::fs::symlink(usb.join("interface"), node.join("device")).unwrap();
                fs::write(root.join(format!("dev/video{number}")), "").unwrap();
            }
        };
        plug(before);
        let identity = CameraIdentity::under(root, &root.join("dev/video0"));
        plug(after);
        number_of(root, &identity.find_under(root)?)
    }

    #[test]
    fn like_cameras_never_swap() {
        let (own, twin) = (("1-1", "0001"), ("1-2", "0001"));
        assert_eq!(found_again(&[own, twin], &[twin, own]), Some(1));
        assert_eq!(found_again(&[own, twin], &[twin]), None);
        assert_eq!(found_again(&[own], &[twin, own]), Some(1));
    }

    #[test]
    fn a_camera_with_no_twin_may_come_back_in_another_port() {
        for serial in ["A1", ""] {
            let moved = [("1-1", "B2"), ("1-4", serial)];
            assert_eq!(found_again(&[("1-1", serial)], &moved), Some(1));
            assert_eq!(found_again(&[("1-1", serial)], &moved[..1]), None);
        }
    }
}
