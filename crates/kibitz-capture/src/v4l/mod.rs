//! Cameras on Linux, through Video4Linux.

mod controls;
mod formats;
mod hardware;
mod locks;
mod release;
mod webcam;

pub(crate) use hardware::CameraIdentity;
pub use release::{release_abandoned_cameras, set_camera_guard};
pub(crate) use webcam::{Webcam, is_camera_node};
