//! One way to read every kind of source.

use std::path::Path;
use std::time::Duration;

use super::address::Location;
#[cfg(target_os = "linux")]
use super::cameras::device_of;
use super::chapters::Chapters;
use super::error::CaptureFault;
use super::listing::{FolderKind, Listing};
use super::login::lacks_scheme;
use super::photo::is_photo;
use super::photos::Photos;
use super::quiet::silence_libraries;
#[cfg(target_os = "linux")]
use super::v4l::CameraIdentity;
use super::video::{Medium, Video};
use super::{Address, CameraSettings, CaptureError, Frame};

const STREAM_SCHEMES: [&str; 8] = [
    "rtsp", "rtsps", "http", "https", "rtmp", "srt", "tcp", "udp",
];

/// An open source. As an iterator it gives upright frames with increasing stamps, and waits for
/// those of a camera or a stream. Damage that it can read past is a `tracing` warning.
pub struct Capture {
    label: String,
    pub address: Address,
    /// The name of a camera or a stream that stays the same between runs.
    pub key: Option<String>,
    reader: Reader,
    /// A frame that has been read and not yet handed out.
    ahead: Option<Frame>,
}

enum Reader {
    Photos(Photos),
    Video(Box<Video>),
    Chapters(Box<Chapters>),
}

impl Capture {
    /// Opens a source and waits for its first picture.
    pub fn open(address: &Address) -> Result<Self, CaptureError> {
        Self::open_with(address, CameraSettings::default())
    }

    /// The same, with what a camera is to be asked for.
    pub fn open_with(address: &Address, camera: CameraSettings) -> Result<Self, CaptureError> {
        let (reader, first) = open(&address.0, camera).map_err(|fault| fault.of(address))?;
        Ok(Self {
            label: address.to_string(),
            address: address.clone(),
            key: address.camera_key(),
            reader,
            ahead: Some(first),
        })
    }

    /// The source's name, without any password.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The first frame, until it is taken.
    pub fn first(&self) -> Option<&Frame> {
        self.ahead.as_ref()
    }

    fn video(&self) -> Option<&Video> {
        match &self.reader {
            Reader::Photos(_) | Reader::Chapters(_) => None,
            Reader::Video(video) => Some(video),
        }
    }

    /// For a live source, how late a frame may be read.
    pub fn live_slack(&self) -> Option<Duration> {
        self.video().filter(|v| v.is_live()).map(Video::slack)
    }

    /// The part of a recording that has been read, from 0 to 1.
    pub fn progress(&self) -> Option<f32> {
        match &self.reader {
            Reader::Photos(photos) => Some(photos.progress()),
            Reader::Video(video) => video.progress(),
            Reader::Chapters(chapters) => Some(chapters.progress()),
        }
    }

    /// Tells a camera whether what it is to film is in view. Only then are its controls locked.
    pub fn set_has_board(&mut self, has_board: bool) {
        if let Reader::Video(video) = &mut self.reader {
            video.has_board = has_board;
        }
    }

    /// Tries once to open a live source that has stopped, and gives its next frame.
    pub fn reconnect(&mut self) -> Option<Frame> {
        match &mut self.reader {
            Reader::Video(video) if video.is_live() => video.connect().ok(),
            _ => None,
        }
    }
}

impl Iterator for Capture {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        self.ahead.take().or_else(|| match &mut self.reader {
            Reader::Photos(photos) => photos.next(),
            Reader::Video(video) => video.next().or_else(|| {
                video.warn_of_losses(&self.label);
                None
            }),
            Reader::Chapters(chapters) => chapters.next(),
        })
    }
}

fn open(place: &Location, camera: CameraSettings) -> Result<(Reader, Frame), CaptureFault> {
    silence_libraries();
    let photos = |(photos, first)| (Reader::Photos(photos), first);
    let medium = match place {
        Location::Url { scheme, rest } if STREAM_SCHEMES.contains(&scheme.as_str()) => {
            Medium::Stream(format!("{scheme}://{rest}"))
        }
        Location::Url { .. } => return Err(CaptureFault::UnknownScheme),
        Location::Phone(_) => return Err(CaptureFault::Phone),
        // The guard keeps the next arm, and so the other systems' code, compiled here too.
        #[cfg(target_os = "linux")]
        Location::Camera(number) if cfg!(target_os = "linux") => {
            Medium::Device(CameraIdentity::of(&device_of(*number)), camera)
        }
        Location::Camera(number) => Medium::Camera(*number, camera),
        #[cfg(target_os = "linux")]
        Location::Path(path) if is_camera(path) => Medium::Device(CameraIdentity::of(path), camera),
        Location::Path(path) if path.is_dir() => return open_folder(path),
        Location::Path(path) if !path.exists() && lacks_scheme(&path.to_string_lossy()) => {
            return Err(CaptureFault::NoScheme);
        }
        Location::Path(path) if is_photo(path) => return Photos::single(path).map(photos),
        Location::Path(path) => Medium::file(path)?,
    };
    Video::open(medium).map(|(video, first)| (Reader::Video(Box::new(video)), first))
}

fn open_folder(folder: &Path) -> Result<(Reader, Frame), CaptureFault> {
    let listing = Listing::of(folder)?;
    let opened = match listing.kind {
        FolderKind::Photos => {
            Photos::new(listing.paths).map(|(photos, first)| (Reader::Photos(photos), first))
        }
        FolderKind::Videos => Chapters::new(listing.paths)
            .map(|(chapters, first)| (Reader::Chapters(Box::new(chapters)), first)),
    }?;
    for warning in listing.warnings {
        tracing::warn!("passed over {warning}");
    }
    Ok(opened)
}

/// Whether the path is that of a device, plugged in or not.
#[cfg(target_os = "linux")]
fn is_camera(path: &Path) -> bool {
    if let Ok(metadata) = std::fs::metadata(path) {
        return std::os::unix::fs::FileTypeExt::is_char_device(&metadata.file_type());
    }
    path.starts_with("/dev/v4l") || path.to_string_lossy().starts_with("/dev/video")
}
