//! Pictures from cameras, streams, videos and folders of photos or videos.

#![warn(clippy::dbg_macro, clippy::print_stderr, clippy::print_stdout)]

mod address;
mod cameras;
mod chapters;
mod controls;
mod decoder;
mod error;
mod frame;
mod heif;
mod identity;
mod listing;
mod order;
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
mod video;
mod webcam;

pub use address::Address;
pub use cameras::lasting_name_in;
pub use cameras::{CameraInfo, cameras};
pub use chapters::chapter_advice;
pub use controls::CameraSettings;
pub use error::{CaptureError, DecodeError};
pub use frame::{Frame, FrameKind};
pub use photo::read_photo;
pub use picture::Picture;
pub use planar::{Planar, Plane, Turn};
pub use reader::Capture;
pub use secrets::without_secrets;
pub use size_limits::VIDEO_MEGAPIXELS;
pub use stream_key::is_same_camera;
