//! OpenCV's `VideoCapture`, giving upright pictures.

use std::ffi::OsStr;
use std::path::Path;
use std::time::{Duration, Instant};

use opencv::boxed_ref::BoxedRefMut;
use opencv::core::{self, CV_8UC3, Mat, Size, Vec3b, Vector};
use opencv::prelude::*;
use opencv::videoio::{self, VideoCapture};

use super::controls::{Locks, Wish};
use super::{CameraSettings, Picture};

/// FFmpeg looks at up to five seconds of a stream before it gives the first frame.
const OPEN_TIMEOUT_MS: i32 = 15_000;

/// A stream that is silent for this long has dropped.
const READ_TIMEOUT_MS: i32 = 5_000;

/// OpenCV reports a damaged packet as it does the end. So it is asked again, for as many packets
/// as usually lie between two key frames, unless the answers are slow to come.
const MOST_DAMAGED_PACKETS: usize = 250;
const MOST_TIME_ON_DAMAGE: Duration = Duration::from_secs(1);

pub(super) struct Decoder {
    capture: VideoCapture,
    /// The `core::ROTATE_…` that sets a frame upright.
    turn: Option<i32>,
    /// The last frame before it was turned, kept for its memory.
    unturned: Mat,
    /// The size of the last picture.
    size: Size,
    locks: Locks,
    /// When the first picture came.
    began: Option<Instant>,
}

impl Decoder {
    /// Opens a file or a stream.
    pub fn ffmpeg(name: &OsStr) -> Option<Self> {
        let timeouts = Vector::from_slice(&[
            videoio::CAP_PROP_OPEN_TIMEOUT_MSEC,
            OPEN_TIMEOUT_MS,
            videoio::CAP_PROP_READ_TIMEOUT_MSEC,
            READ_TIMEOUT_MS,
        ]);
        let capture = VideoCapture::from_file_with_params(name, videoio::CAP_FFMPEG, &timeouts);
        let mut decoder = Self::new(capture)?;
        decoder.set(videoio::CAP_PROP_ORIENTATION_AUTO, 0);
        decoder.turn = upright_turn(decoder.get(videoio::CAP_PROP_ORIENTATION_META));
        // FFmpeg plays a text file as a film of its letters.
        let is_text = ["ansi", "bint", "xbin"].contains(&&*decoder.codec());
        (!is_text).then_some(decoder)
    }

    /// Opens a camera by its Video4Linux device.
    pub fn device(path: &Path, settings: &CameraSettings) -> Option<Self> {
        Self::new(VideoCapture::from_file(path, videoio::CAP_V4L2))
            .map(|camera| camera.set_up(settings))
    }

    /// Opens a camera by the system's own means.
    pub fn camera(number: u16, settings: &CameraSettings) -> Option<Self> {
        Self::new(VideoCapture::new(number.into(), videoio::CAP_ANY))
            .map(|camera| camera.set_up(settings))
    }

    fn new(capture: opencv::Result<VideoCapture>) -> Option<Self> {
        let capture = capture.ok().filter(|c| c.is_opened().unwrap_or(false))?;
        Some(Self {
            capture,
            turn: None,
            unturned: Mat::default(),
            size: Size::new(1, 1),
            locks: Locks::default(),
            began: None,
        })
    }

    fn set_up(mut self, settings: &CameraSettings) -> Self {
        self.set_all(settings.format());
        self.locks = Locks::new(settings, |property| self.get(property) as i32);
        self
    }

    fn set_all(&mut self, wishes: Vec<Wish>) {
        for (property, value) in wishes {
            self.set(property, value);
        }
    }

    fn get(&self, property: i32) -> f64 {
        self.capture.get(property).unwrap_or(0.0)
    }

    /// Makes a wish. A source that refuses it is used as it is.
    fn set(&mut self, property: i32, value: i32) {
        let _ = self.capture.set(property, value.into());
    }

    /// The codec's four letters, in lower case.
    pub fn codec(&self) -> String {
        let letters = (self.get(videoio::CAP_PROP_FOURCC) as i64 as u32).to_le_bytes();
        String::from_utf8_lossy(&letters).to_ascii_lowercase()
    }

    /// The seconds between frames, if the source claims a likely rate.
    pub fn interval(&self) -> Option<f64> {
        let rate = self.get(videoio::CAP_PROP_FPS);
        (0.001..=1000.0).contains(&rate).then(|| 1.0 / rate)
    }

    /// The seconds that the source says it lasts.
    pub fn length(&self) -> Option<f64> {
        let frames = self.get(videoio::CAP_PROP_FRAME_COUNT);
        (frames >= 1.0).then_some(frames * self.interval()?)
    }

    /// The seconds that the source gives for the last picture.
    pub fn position(&self) -> f64 {
        self.get(videoio::CAP_PROP_POS_MSEC) / 1000.0
    }

    /// The next picture, or `None` at the end.
    pub fn next(&mut self) -> Option<Picture> {
        let began = Instant::now();
        (0..MOST_DAMAGED_PACKETS)
            .take_while(|&tries| tries == 0 || began.elapsed() < MOST_TIME_ON_DAMAGE)
            .find_map(|_| self.read())
    }

    fn read(&mut self) -> Option<Picture> {
        self.capture.grab().ok().filter(|&grabbed| grabbed)?;
        let picture = written(self.size, |upright| match self.turn {
            None => self.capture.retrieve_def(upright),
            Some(turn) => Ok(self.capture.retrieve_def(&mut self.unturned)?
                && core::rotate(&self.unturned, upright, turn).is_ok()),
        })?;
        self.size = Size::new(picture.width() as i32, picture.height() as i32);
        let seconds = self.began.get_or_insert_with(Instant::now).elapsed();
        let wishes = self.locks.after(&picture, seconds.as_secs_f64());
        self.set_all(wishes);
        Some(picture)
    }
}

impl Drop for Decoder {
    /// A camera keeps its controls for the next program.
    fn drop(&mut self) {
        self.set_all(self.locks.undone());
    }
}

fn upright_turn(tagged_degrees: f64) -> Option<i32> {
    // OpenCV 4.6 alone reports the angle anticlockwise.
    let is_backwards = (core::get_version_major(), core::get_version_minor()) == (4, 6);
    let quarters = (tagged_degrees / 90.0).round() as i32;
    match if is_backwards { -quarters } else { quarters }.rem_euclid(4) {
        1 => Some(core::ROTATE_90_CLOCKWISE),
        2 => Some(core::ROTATE_180),
        3 => Some(core::ROTATE_90_COUNTERCLOCKWISE),
        _ => None,
    }
}

/// Lets OpenCV write straight into a picture's memory. Only one of another size is copied.
fn written(
    size: Size,
    write: impl FnOnce(&mut BoxedRefMut<Mat>) -> opencv::Result<bool>,
) -> Option<Picture> {
    let (width, height) = (size.width as usize, size.height as usize);
    let mut bgr = vec![0; width * height * 3];
    let memory = bgr.as_ptr();
    let mut mat =
        Mat::new_rows_cols_with_bytes_mut::<Vec3b>(size.height, size.width, &mut bgr).ok()?;
    write(&mut mat).ok().filter(|&done| done)?;
    if mat.data() != memory {
        return copy_of(&mat);
    }
    drop(mat);
    Picture::from_bgr(width, height, bgr)
}

pub(super) fn copy_of(mat: &impl MatTraitConst) -> Option<Picture> {
    let bgr = mat.data_bytes().ok().filter(|_| mat.typ() == CV_8UC3)?;
    Picture::from_bgr(mat.cols() as usize, mat.rows() as usize, bgr.to_vec())
}
