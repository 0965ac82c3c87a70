//! What a camera is asked for.

use serde::Deserialize;

/// What a camera is asked for. It gives the nearest that it has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CameraSettings {
    /// Width and height in pixels.
    pub size: (u16, u16),
    /// Frames a second.
    pub rate: u16,
    /// Whether it sends compressed frames, which lets several share a USB bus.
    pub mjpeg: bool,
    /// Whether the focus is held while the board is in view, so that it does not follow an arm.
    pub lock_focus: bool,
    /// Likewise the exposure, which still follows the room's light.
    pub lock_exposure: bool,
}

impl Default for CameraSettings {
    fn default() -> Self {
        Self {
            size: (1280, 720),
            rate: 30,
            mjpeg: true,
            lock_focus: true,
            lock_exposure: true,
        }
    }
}
