//! Why a source gave no pictures.

use kibitz_game::cause;

use std::io;
use std::path::PathBuf;

/// Why a source gave no pictures: one line with its name, the cause and the way out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{name}: {fault}")]
pub struct CaptureError {
    name: String,
    pub(super) fault: CaptureFault,
}

/// Why some bytes are no picture.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct DecodeError(pub(super) CaptureFault);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(super) enum CaptureFault {
    #[error("no such file or folder; check the name")]
    Missing,
    #[error(
        "no such file or folder; if it is a camera's address, put http:// or rtsp:// before it"
    )]
    NoScheme,
    #[error("cannot be read ({0}); check the name and its permissions")]
    Unreadable(String),
    #[error(
        "not a video that can be read; give a complete video file, a folder of photos, a camera \
         number or a stream"
    )]
    NoVideo,
    #[error(
        "the folder holds no photos or videos; give a folder with JPEG, HEIC, PNG, WebP, BMP or \
         TIFF files, or with videos"
    )]
    EmptyFolder,
    #[error("pictures such as {0} are not read; save them as JPEG")]
    OnlyUnreadPictures(String),
    #[error("none of its videos can be read; copy them again")]
    OnlyDamagedVideos,
    #[error("none of its photos can be read; copy them again, or save them as JPEG or PNG")]
    OnlyDamagedPhotos,
    #[error("damaged, or not a photo; give a whole JPEG, HEIC, PNG, WebP, BMP or TIFF file")]
    NoPhoto,
    #[error(transparent)]
    Oversize(#[from] super::size_limits::Oversize),
    #[cfg(target_os = "linux")]
    #[error("no such camera; {0}")]
    NoCamera(String),
    #[cfg(target_os = "linux")]
    #[error("no permission to use the camera; join the group `video` and log in again")]
    CameraForbidden,
    #[error("busy, or not a camera; close other programs that use it, or choose another")]
    CameraBusy,
    #[cfg(target_os = "linux")]
    #[error(
        "its USB bus has no room for it; move it to another USB controller, or ask for less with \
         `camera: (size: (640, 480))` in the settings"
    )]
    BusFull,
    #[cfg(target_os = "linux")]
    #[error("the camera gives only {0}, which Kibitz does not read; serve it as a stream")]
    UnknownFormats(String),
    #[error("the camera does not work ({0}); plug it in again, or try another cable or port")]
    CameraFailed(String),
    #[error(
        "the stream gives no video; check the address, the user and the password, and that the \
         camera is on"
    )]
    NoStream,
    #[error(
        "no secure connection: the camera's certificate is not trusted or has expired, or its name \
         is unknown; to trust your own camera, save its certificate as {}",
        .0.display()
    )]
    Untrusted(PathBuf),
    #[error("this kind of address is not supported; use rtsp:// or http://, or phone://HOST:PORT")]
    UnknownScheme,
    #[error("a phone is a source for `kibitz watch` and `kibitz track` only; give another here")]
    Phone,
}

impl CaptureError {
    /// Whether a later attempt to open the camera or the stream may succeed.
    pub fn may_pass(&self) -> bool {
        !matches!(
            self.fault,
            CaptureFault::UnknownScheme | CaptureFault::Phone
        )
    }

    /// Warns that one file of a folder is left out.
    pub(super) fn warn_skipped(self) {
        tracing::warn!("passed over {self}");
    }
}

impl CaptureFault {
    pub fn of(self, name: impl ToString) -> CaptureError {
        CaptureError {
            name: name.to_string(),
            fault: self,
        }
    }
}

impl From<io::Error> for CaptureFault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing,
            _ => Self::Unreadable(cause(&error)),
        }
    }
}
