//! A camera that is plugged in, through OpenCV.

use std::path::Path;
use std::time::{Duration, Instant};

use opencv::core::{Mat, Size, Vec3b};
use opencv::prelude::*;
use opencv::videoio::{self, VideoCapture};

use super::controls::{ControlLocks, Property};
use super::{CameraSettings, Picture};

/// OpenCV reports a damaged frame as it does a camera that has gone. So a read is tried this many
/// times, but for no longer than this.
const MAX_DAMAGED_FRAMES: usize = 250;
const MAX_TIME_ON_DAMAGE: Duration = Duration::from_secs(1);

pub(super) struct Webcam {
    capture: VideoCapture,
    /// The size of the last picture.
    size: Size,
    locks: ControlLocks,
    /// When the first picture came.
    began: Option<Instant>,
}

impl Webcam {
    /// Opens a camera by its Video4Linux device.
    pub fn device(path: &Path, settings: &CameraSettings) -> Option<Self> {
        Self::new(VideoCapture::from_file(path, videoio::CAP_V4L2), settings)
    }

    /// Opens a camera by the system's own means.
    pub fn numbered(number: u16, settings: &CameraSettings) -> Option<Self> {
        Self::new(VideoCapture::new(number.into(), videoio::CAP_ANY), settings)
    }

    fn new(capture: opencv::Result<VideoCapture>, settings: &CameraSettings) -> Option<Self> {
        let mut camera = Self {
            capture: capture.ok().filter(|c| c.is_opened().unwrap_or(false))?,
            size: Size::new(1, 1),
            locks: ControlLocks::default(),
            began: None,
        };
        camera.set_properties(settings.format());
        camera.locks = ControlLocks::new(settings, |property| camera.get(property) as i32);
        Some(camera)
    }

    /// A camera that refuses a property is used as it is.
    fn set_properties(&mut self, properties: Vec<Property>) {
        for (property, value) in properties {
            let _ = self.capture.set(property, value.into());
        }
    }

    fn get(&self, property: i32) -> f64 {
        self.capture.get(property).unwrap_or(0.0)
    }

    /// The frames a second that it claims.
    pub fn rate(&self) -> f64 {
        self.get(videoio::CAP_PROP_FPS)
    }

    /// The next picture, or `None` once the camera has gone.
    pub fn next(&mut self) -> Option<Picture> {
        let began = Instant::now();
        let picture = (0..MAX_DAMAGED_FRAMES)
            .take_while(|&tries| tries == 0 || began.elapsed() < MAX_TIME_ON_DAMAGE)
            .find_map(|_| self.read())?;
        self.size = Size::new(picture.width() as i32, picture.height() as i32);
        let seconds = self.began.get_or_insert_with(Instant::now).elapsed();
        let properties = self.locks.after(&picture, seconds.as_secs_f64());
        self.set_properties(properties);
        Some(picture)
    }

    /// Lets OpenCV write straight into a picture's memory. Only one of another size is copied.
    fn read(&mut self) -> Option<Picture> {
        let Size { width, height } = self.size;
        let mut bgr = vec![0; width as usize * height as usize * 3];
        let memory = bgr.as_ptr();
        let mut mat = Mat::new_rows_cols_with_bytes_mut::<Vec3b>(height, width, &mut bgr).ok()?;
        self.capture.read(&mut mat).ok().filter(|&done| done)?;
        if mat.data() != memory {
            return Picture::from_mat(&mat);
        }
        drop(mat);
        Picture::from_bgr(width as usize, height as usize, bgr)
    }
}

impl Drop for Webcam {
    /// Unlocks the controls, since a camera would keep them locked for the next program.
    fn drop(&mut self) {
        self.set_properties(self.locks.original_properties());
    }
}
