//! Pictures from cameras, phones, streams, videos and folders of photos or videos.

#![warn(clippy::dbg_macro, clippy::print_stderr, clippy::print_stdout)]

mod address;
mod camera_settings;
mod cameras;
mod chapters;
mod decoder;
mod error;
mod frame;
mod heif;
mod identity;
mod jpeg;
mod listing;
mod login;
mod order;
mod phone;
mod photo;
mod photos;
mod picture;
mod planar;
mod quiet;
mod reader;
mod repeats;
mod secrets;
mod size_limits;
mod stream_key;
mod timestamps;
mod trust;
#[cfg(target_os = "linux")]
mod v4l;
mod video;
mod webcam;

pub use address::Address;
pub use camera_settings::CameraSettings;
pub use cameras::lasting_name_in;
pub use cameras::{CameraInfo, cameras};
pub use chapters::chapter_advice;
pub use error::{CaptureError, DecodeError};
pub use frame::{Frame, FrameKind};
pub use jpeg::{JpegDecoder, jpeg_size};
pub use phone::PhoneAddress;
pub use photo::{is_photo, read_photo};
pub use picture::Picture;
pub use planar::{Planar, Plane, Turn};
pub use reader::Capture;
pub use secrets::without_secrets;
pub use size_limits::VIDEO_MEGAPIXELS;
pub use stream_key::is_same_camera;
pub use timestamps::next_stamp;
#[cfg(target_os = "linux")]
pub use v4l::{release_abandoned_cameras, set_camera_guard};
