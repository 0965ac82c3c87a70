//! Pictures from cameras, streams, videos and folders of photos.

mod frame;
mod picture;

pub use frame::{Frame, FrameKind};
pub use picture::Picture;
