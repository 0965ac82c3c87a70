//! A camera's focus and exposure, as its driver has them.

use std::io;
use std::path::Path;

use linuxvideo::Device;
use linuxvideo::controls::Cid;

use super::locks::{Control, Mode};

pub(super) struct DeviceControls(Device);

impl DeviceControls {
    /// A device's controls can be set while it gives its pictures to someone else.
    pub fn open(device: &Path) -> io::Result<Self> {
        Device::open(device).map(Self)
    }

    pub fn is_automatic(&self, control: Control) -> bool {
        let (id, automatic) = setting(control, Mode::Automatic);
        self.0.read_control_raw(id).is_ok_and(|it| it == automatic)
    }

    pub fn set(&mut self, control: Control, mode: Mode) -> io::Result<()> {
        let (id, value) = setting(control, mode);
        self.0.write_control_raw(id, value)
    }
}

/// A webcam's automatic exposure is "aperture priority", and a locked one is "manual".
fn setting(control: Control, mode: Mode) -> (Cid, i32) {
    match (control, mode) {
        (Control::Focus, Mode::Automatic) => (Cid::FOCUS_AUTO, 1),
        (Control::Focus, Mode::Locked) => (Cid::FOCUS_AUTO, 0),
        (Control::Exposure, Mode::Automatic) => (Cid::EXPOSURE_AUTO, 3),
        (Control::Exposure, Mode::Locked) => (Cid::EXPOSURE_AUTO, 1),
    }
}
