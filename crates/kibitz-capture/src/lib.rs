//! Pictures from cameras, streams, videos and folders of photos.

mod address;
mod cameras;
mod claim;
mod controls;
mod decoder;
mod error;
mod folder;
mod frame;
mod identity;
mod photo;
mod picture;
mod planar;
mod quiet;
mod reader;
mod repeats;
mod stamps;
mod video;
mod webcam;

pub use address::Address;
pub use address::without_secrets;
pub use cameras::lasting_name_in;
pub use cameras::{CameraInfo, cameras};
pub use claim::VIDEO_MEGAPIXELS;
pub use controls::CameraSettings;
pub use error::CaptureError;
pub use error::cause;
pub use frame::{Frame, FrameKind};
pub use photo::read_photo;
pub use picture::Picture;
pub use planar::{Planar, Plane, Turn};
pub use reader::Capture;
