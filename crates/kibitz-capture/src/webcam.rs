//! A camera on a system other than Linux, through OpenCV. Its focus and exposure stay automatic.

use opencv::core::Mat;
use opencv::prelude::*;
use opencv::videoio::{self, VideoCapture};

use super::error::CaptureFault;
use super::{CameraSettings, Picture};

/// OpenCV reports a damaged frame as it does a camera that has gone, so a read is tried again.
const MAX_DAMAGED_FRAMES: usize = 30;

pub(super) struct NumberedWebcam(VideoCapture);

impl NumberedWebcam {
    pub fn open(number: u16, settings: &CameraSettings) -> Result<Self, CaptureFault> {
        let capture = VideoCapture::new(number.into(), videoio::CAP_ANY).ok();
        let capture = capture.filter(|it| it.is_opened().unwrap_or(false));
        let mut capture = capture.ok_or(CaptureFault::CameraBusy)?;
        let mjpeg = (videoio::CAP_PROP_FOURCC, i32::from_le_bytes(*b"MJPG"));
        let format = [
            (videoio::CAP_PROP_FRAME_WIDTH, settings.size.0.into()),
            (videoio::CAP_PROP_FRAME_HEIGHT, settings.size.1.into()),
            (videoio::CAP_PROP_FPS, settings.rate.into()),
        ];
        // Drivers need them in this order. A camera that refuses one is used as it is.
        for (property, value) in settings.mjpeg.then_some(mjpeg).into_iter().chain(format) {
            let _ = capture.set(property, value.into());
        }
        Ok(Self(capture))
    }

    /// The frames a second that it claims.
    pub fn rate(&self) -> f64 {
        self.0.get(videoio::CAP_PROP_FPS).unwrap_or(0.0)
    }

    /// The next picture, or `None` once the camera has gone.
    pub fn next(&mut self) -> Option<Picture> {
        let mut mat = Mat::default();
        (0..MAX_DAMAGED_FRAMES).find(|_| self.0.read(&mut mat).unwrap_or(false))?;
        Picture::from_mat(&mat)
    }
}
