//! Moving pictures with their stamps: a video file, a stream or a camera.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::decoder::Decoder;
use super::error::CaptureFault;
use super::repeats::RepeatFilter;
use super::timestamps::{ArrivalStamps, Timestamps, next_stamp};
#[cfg(target_os = "linux")]
use super::v4l::{CameraIdentity, Webcam};
use super::webcam::NumberedWebcam;
use super::{CameraSettings, Frame, FrameKind, Picture};

/// Seconds between frames where a source does not say.
const DEFAULT_INTERVAL: f64 = 1.0 / 30.0;

/// Seconds. A stream that pauses for longer is dropped, so a longer step means that its clock jumped.
const MAX_STREAM_STEP: f64 = 10.0;

/// Seconds by which a whole video may miss the length that it announces, as when its sound runs on.
const LENGTH_TOLERANCE: f64 = 1.0;

/// A stream with its own timing loses nothing by waiting in the network's buffers for this long,
/// which covers a search for the board.
const STREAM_SLACK: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub(super) enum Medium {
    File(PathBuf),
    Stream(String),
    #[cfg(target_os = "linux")]
    Device(CameraIdentity, CameraSettings),
    /// A camera on another system than Linux.
    Camera(u16, CameraSettings),
}

impl Medium {
    pub fn file(path: &Path) -> Result<Self, CaptureFault> {
        // The system gives plainer reasons than FFmpeg. A pipe is not tried, since that would end its writer.
        if fs::metadata(path)?.is_file() {
            fs::File::open(path)?;
        }
        // FFmpeg would take the start of a relative name with a colon for a protocol.
        Ok(Self::File(path::absolute(path)?))
    }

    fn fault(&self) -> CaptureFault {
        match self {
            Self::File(_) => CaptureFault::NoVideo,
            Self::Stream(_) => CaptureFault::NoStream,
            _ => CaptureFault::CameraFailed("it gives no picture".to_owned()),
        }
    }
}

/// Where the pictures come from, and their stamps.
enum FrameSource {
    /// With its own timing.
    Timed(Decoder, Timestamps),
    /// The rest are stamped on arrival.
    Untimed(Decoder, ArrivalStamps),
    #[cfg(target_os = "linux")]
    Device(Box<Webcam>),
    Camera(NumberedWebcam),
}

/// One unbroken run of frames.
struct Connection {
    source: FrameSource,
    /// The seconds that a frame usually lasts.
    interval: f64,
    /// The seconds that it says it lasts.
    length: Option<f64>,
    /// The stamp and the arrival of its first frame.
    began: Option<(f64, Instant)>,
}

impl Connection {
    fn open(medium: &Medium) -> Result<Self, CaptureFault> {
        let interval_of = |rate: f64| match rate {
            0.001..=1000.0 => 1.0 / rate,
            _ => DEFAULT_INTERVAL,
        };
        let timed = |decoder: Decoder, max_step| {
            let stamps = Timestamps::new(interval_of(decoder.rate()), max_step);
            FrameSource::Timed(decoder, stamps)
        };
        let source = match medium {
            Medium::File(path) => timed(Decoder::file(path)?, f64::MAX),
            Medium::Stream(url) => match Decoder::stream(url)? {
                // FFmpeg would make up 25 frames a second.
                decoder if decoder.is_bare_jpegs() => {
                    FrameSource::Untimed(decoder, ArrivalStamps::new(DEFAULT_INTERVAL))
                }
                decoder => timed(decoder, MAX_STREAM_STEP),
            },
            #[cfg(target_os = "linux")]
            Medium::Device(identity, settings) => {
                FrameSource::Device(Box::new(Webcam::open(identity, settings)?))
            }
            Medium::Camera(number, settings) => {
                FrameSource::Camera(NumberedWebcam::open(*number, settings)?)
            }
        };
        let (rate, length) = match &source {
            FrameSource::Timed(decoder, _) | FrameSource::Untimed(decoder, _) => {
                (decoder.rate(), decoder.length())
            }
            #[cfg(target_os = "linux")]
            FrameSource::Device(camera) => (camera.rate(), None),
            FrameSource::Camera(camera) => (camera.rate(), None),
        };
        Ok(Self {
            source,
            interval: interval_of(rate),
            length,
            began: None,
        })
    }

    /// The next picture, with the seconds that the source gives for it.
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    fn next(&mut self, has_board: bool) -> Option<(Picture, Option<f64>)> {
        match &mut self.source {
            FrameSource::Timed(decoder, _) | FrameSource::Untimed(decoder, _) => decoder.next(),
            #[cfg(target_os = "linux")]
            FrameSource::Device(camera) => Some((camera.next(has_board)?, None)),
            FrameSource::Camera(camera) => Some((camera.next()?, None)),
        }
    }
}

pub(super) struct Video {
    medium: Medium,
    connection: Option<Connection>,
    /// The seconds that it says it lasts.
    length: Option<f64>,
    /// The stamp and the arrival of the last frame.
    last: Option<(f64, Instant)>,
    /// The seconds that a frame usually lasts.
    interval: f64,
    repeats: RepeatFilter,
    /// The stamp of the last frame before the first damage.
    damaged_at: Option<f64>,
    /// Whether a camera has the board in view.
    pub has_board: bool,
}

impl Video {
    /// Opens the medium and reads its first frame.
    pub fn open(medium: Medium) -> Result<(Self, Frame), CaptureFault> {
        let mut video = Self {
            medium,
            connection: None,
            length: None,
            last: None,
            interval: DEFAULT_INTERVAL,
            repeats: RepeatFilter::default(),
            damaged_at: None,
            has_board: false,
        };
        let first = video.connect()?;
        Ok((video, first))
    }

    /// Opens the medium, or opens it again, and reads a frame. The stamps go on.
    pub fn connect(&mut self) -> Result<Frame, CaptureFault> {
        let connection = Connection::open(&self.medium)?;
        if self.last.is_none() {
            (self.length, self.interval) = (connection.length, connection.interval);
        }
        self.connection = Some(connection);
        self.repeats.start_again();
        self.next().ok_or_else(|| self.medium.fault())
    }

    /// The next frame. At the end the medium is closed, so that a replugged camera gets the same device.
    pub fn next(&mut self) -> Option<Frame> {
        let mut connection = self.connection.take()?;
        let has_board = self.has_board;
        let mut pictures = std::iter::from_fn(|| connection.next(has_board));
        let (picture, reported) =
            pictures.find(|(picture, _)| !(self.is_stream() && self.repeats.is_repeat(picture)))?;
        let now = Instant::now();
        let after_the_gap = |(at, arrived): (f64, Instant)| at + (now - arrived).as_secs_f64();
        let start = (self.last.map_or(0.0, after_the_gap), now);
        let began = *connection.began.get_or_insert(start);
        let at = match &mut connection.source {
            FrameSource::Timed(_, stamps) => began.0 + stamps.next(reported),
            FrameSource::Untimed(decoder, stamps) => {
                let arrived = (now - began.1).as_secs_f64();
                began.0 + stamps.next(arrived, decoder.take_wait())
            }
            _ => after_the_gap(began),
        };
        let before = self.last.map(|(at, _)| at);
        if let FrameSource::Timed(decoder, _) = &mut connection.source
            && decoder.take_damage()
        {
            // Damage before the first frame is only a recording that begins between key frames.
            self.damaged_at = self.damaged_at.or(before);
        }
        let at = next_stamp(before, at);
        self.last = Some((at, now));
        self.connection = Some(connection);
        let (picture, kind) = (Arc::new(picture), FrameKind::Video);
        Some(Frame { picture, at, kind })
    }

    /// The seconds read so far.
    pub fn seconds_read(&self) -> f64 {
        self.last.map_or(0.0, |(at, _)| at + self.interval)
    }

    /// Whether it shows the present. An address that serves a file of known length does not.
    pub fn is_live(&self) -> bool {
        let outlasts = |length| self.seconds_read() > length + LENGTH_TOLERANCE;
        match self.medium {
            Medium::File(_) => false,
            Medium::Stream(_) => self.length.is_none_or(outlasts),
            _ => true,
        }
    }

    pub fn is_stream(&self) -> bool {
        matches!(self.medium, Medium::Stream(_))
    }

    /// How late a live frame may be read.
    pub fn slack(&self) -> Duration {
        match self
            .connection
            .as_ref()
            .map(|connection| &connection.source)
        {
            Some(FrameSource::Timed(..)) => STREAM_SLACK,
            _ => Duration::ZERO,
        }
    }

    pub fn progress(&self) -> Option<f32> {
        let length = self.length.filter(|_| !self.is_live())?;
        Some((self.seconds_read() / length).min(1.0) as f32)
    }

    /// At the end of a recording, warns of any part that could not be read.
    pub fn warn_of_losses(&self, name: &str) {
        if self.is_live() {
            return;
        }
        let read = self.seconds_read();
        if let Some(length) = self
            .length
            .filter(|length| read + LENGTH_TOLERANCE < *length)
        {
            tracing::warn!(
                "{name}: the video is cut short at {read:.0} s of {length:.0} s, so later moves \
                 are missing; copy the file again if you can"
            );
        } else if let Some(at) = self.damaged_at {
            tracing::warn!(
                "{name}: the video is damaged after {at:.0} s, and frames were passed over; check \
                 the moves from there on, and copy the file again if you can"
            );
        }
    }
}
