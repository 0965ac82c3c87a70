//! Stable names for cameras, whose numbers may change on a restart.

use std::fs;
use std::path::{Path, PathBuf};

use super::Address;
use super::address::Location;
use super::cameras::{entries, listed_in};
use super::secrets::without_login_or_parameters;
use super::stream_key::stream_key;

impl Address {
    /// What a camera is known by: its serial number or else its port, and for a stream its address
    /// with a hash in place of what may be secret. `None` for a recording, or a camera that is not plugged in.
    pub fn camera_key(&self) -> Option<String> {
        match &self.0 {
            Location::Camera(number) if cfg!(target_os = "linux") => {
                key_in(Path::new("/"), *number)
            }
            Location::Camera(_) | Location::Phone(_) => Some(self.to_string()),
            Location::Path(path) => key_in(Path::new("/"), number_of(Path::new("/"), path)?),
            Location::Url { scheme, rest } => stream_key(scheme, rest),
        }
    }

    /// What Kibitz 0.1 named a source by. It may hold a key, so it is only for finding old files.
    pub fn former_key(&self) -> String {
        match &self.0 {
            Location::Url { scheme, rest } => {
                without_login_or_parameters(&format!("{scheme}://{rest}"))
            }
            _ => self.camera_key().unwrap_or_else(|| self.to_string()),
        }
    }
}

/// The number of the camera that a device, or a link to it, opens.
pub(super) fn number_of(root: &Path, device: &Path) -> Option<u16> {
    let device = device.canonicalize().ok()?;
    let name = device.strip_prefix(root.join("dev")).ok()?.to_str()?;
    name.strip_prefix("video")?.parse().ok()
}

fn key_in(root: &Path, number: u16) -> Option<String> {
    let class = root.join("sys/class/video4linux");
    let hardware = |number: u16| class.join(format!("video{number}/device")).canonicalize();
    let serial = |number: u16| serial_of(&hardware(number).ok()?);
    // Cheap cameras of one make share a serial number.
    let is_unique = |own: &String| {
        let others = listed_in(&class).into_iter().filter(|c| c.number != number);
        !others.filter_map(|c| serial(c.number)).any(|s| s == *own)
    };
    let link = |folder: &str| {
        let links = entries(&root.join("dev/v4l").join(folder));
        let own: PathBuf = links.filter(|l| number_of(root, l) == Some(number)).min()?;
        Some(own.file_name()?.to_string_lossy().into_owned())
    };
    let port = || Some(hardware(number).ok()?.file_name()?.to_str()?.to_owned());
    let by_port = || Some(format!("port {}", link("by-path").or_else(port)?));
    (serial(number).filter(is_unique))
        .or_else(by_port)
        .or_else(|| link("by-id"))
}

/// The make, model and serial number of the USB device that an interface belongs to.
fn serial_of(interface: &Path) -> Option<String> {
    let [make, model, serial] = usb_names(interface);
    Some(format!("usb {}:{} {}", make?, model?, serial?))
}

/// The same as three parts, of which a device may lack any.
pub(super) fn usb_names(interface: &Path) -> [Option<String>; 3] {
    ["idVendor", "idProduct", "serial"].map(|name| {
        let text = fs::read_to_string(interface.parent()?.join(name)).ok()?;
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    })
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    /// The keys of cameras given by their port and serial number, numbered in that order.
    fn keys(cameras: &[(&str, Option<&str>)], with_links: bool) -> Vec<String> {
        let tree = tempfile::tempdir().unwrap();
        let root = &tree.path().canonicalize().unwrap();
        let folder = |path: String| {
            fs::create_dir_all(root.join(&path)).unwrap();
            root.join(path)
        };
        for (number, (port, serial)) in cameras.iter().enumerate() {
            let usb = folder(format!("sys/devices/usb1/{port}"));
            fs::write(usb.join("idVendor"), "046d\n").unwrap();
            fs::write(usb.join("idProduct"), "0825\n").unwrap();
            serial.inspect(|serial| fs::write(usb.join("serial"), format!("{serial}\n")).unwrap());
            let interface = folder(format!("sys/devices/usb1/{port}/{port}:1.0"));
            let node = folder(format!("sys/class/video4linux/video{number}"));
            symlink(interface, node.join("device")).unwrap();
            let by_path = folder("dev/v4l/by-path".to_owned());
            fs::write(root.join(format!("dev/video{number}")), "").unwrap();
            if with_links {
                let link = by_path.join(format!("pci-usb-{port}-video-index0"));
                symlink(format!("../../video{number}"), link).unwrap();
            }
        }
        assert_eq!(key_in(root, 9), None);
        let key = |number| key_in(root, number).unwrap();
        (0..cameras.len() as u16).map(key).collect()
    }

    #[test]
    fn a_camera_keeps_its_key_under_another_number_and_in_another_port() {
        let before = keys(&[("1-1", Some("A1")), ("1-2", Some("B2"))], true);
        let after = keys(&[("1-1", Some("B2")), ("1-4", Some("A1"))], true);
        assert_eq!(before, ["usb 046d:0825 A1", "usb 046d:0825 B2"]);
        assert_eq!([&after[1], &after[0]], [&before[0], &before[1]]);
    }

    #[test]
    fn cameras_with_one_serial_number_or_none_are_known_by_their_ports() {
        let cameras = [("1-3", Some("0001")), ("1-1", Some("0001")), ("1-2", None)];
        let by_link = ["1-3", "1-1", "1-2"].map(|port| format!("port pci-usb-{port}-video-index0"));
        assert_eq!(keys(&cameras, true), by_link);
        assert_eq!(keys(&cameras, false)[0], "port 1-3:1.0");
    }

    #[test]
    fn a_stream_is_known_without_its_password_and_a_recording_not_at_all() {
        let key = |typed: &str| Address::new(typed).camera_key();
        let plain = Some("rtsp://camera.test/board".to_owned());
        assert_eq!(key("rtsp://me:secret@camera.test/board"), plain);
        assert_eq!(key("RTSP://me:changed@camera.test/board"), plain);
        assert_eq!(key(env!("CARGO_MANIFEST_DIR")), None);
    }
}
