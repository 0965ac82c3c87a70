//! A video file or a stream, through FFmpeg.

use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use ffmpeg_next::codec::packet::side_data::Type::DisplayMatrix;
use ffmpeg_next::codec::{self, Id, threading};
use ffmpeg_next::error::EIO;
use ffmpeg_next::format::context::{Input, StreamIo};
use ffmpeg_next::{Dictionary, Error, Packet, Stream, decoder, format, frame, media};
use jiff::Timestamp;

use super::Picture;
use super::error::CaptureFault;
use super::planar::{Planar, Turn};
use super::size_limits::{VIDEO_MEGAPIXELS, check_size};
use super::trust::{CertificateCheck, certificate_file, warn_unchecked};

/// FFmpeg looks at up to five seconds of a stream before it gives the first frame.
const OPEN_TIMEOUT: Duration = Duration::from_secs(15);

/// A stream that is silent for this long has dropped.
const READ_TIMEOUT: Duration = Duration::from_secs(5);

/// One thread keeps up with frames of up to this many pixels, at less cost and delay than several.
const PIXELS_FOR_ONE_THREAD: u64 = 1920 * 1200;

/// After this many unreadable packets in a row the video has ended. Key frames lie closer together.
const MAX_DAMAGED_PACKETS: usize = 1000;

/// Until when FFmpeg may wait for a stream.
#[derive(Clone)]
struct Deadline(Arc<Mutex<Instant>>);

impl Deadline {
    fn allow(&self, wait: Duration) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now() + wait;
    }

    fn has_passed(&self) -> bool {
        Instant::now() > *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Decoder {
    input: Input,
    /// The number of the video among the input's streams.
    stream: usize,
    codec: decoder::Video,
    turn: Turn,
    /// Whether each frame is to be flipped from top to bottom before it is turned.
    is_mirrored: bool,
    /// The seconds in one step of the stream's times.
    tick: f64,
    rate: f64,
    length: Option<f64>,
    deadline: Option<Deadline>,
    has_ended: bool,
    /// Whether a packet has been passed over as damaged since this was last asked.
    has_met_damage: bool,
    /// The time spent on reading packets since this was last asked.
    wait: Duration,
}

impl Decoder {
    /// Opens a file or a pipe, which is waited for as long as it takes.
    pub fn file(path: &Path) -> Result<Self, CaptureFault> {
        let input = match path.to_str() {
            Some(name) if !name.contains('\0') => format::input(name),
            // The bindings take only names in UTF-8.
            _ => StreamIo::from_read_seek(File::open(path)?)
                .and_then(|file| format::input_from_stream(file, None, None)),
        };
        Self::new(input, None, CaptureFault::NoVideo)
    }

    pub fn stream(url: &str) -> Result<Self, CaptureFault> {
        if url.contains('\0') {
            return Err(CaptureFault::NoStream);
        }
        if url.starts_with("rtsps:") {
            warn_unchecked(url, "an rtsps stream");
        }
        let deadline = Deadline(Arc::new(Mutex::new(Instant::now())));
        let open = |check: &CertificateCheck| {
            deadline.allow(OPEN_TIMEOUT);
            let (watched, mut options) = (deadline.clone(), Dictionary::new());
            // Over UDP, a busy network smears the pictures.
            options.set("rtsp_flags", "prefer_tcp");
            // An `http` address may lead on to an `https` one.
            if url.starts_with("http") {
                check.apply(&mut options);
            }
            format::input_with_interrupt_and_dictionary(url, move || watched.has_passed(), options)
        };
        // FFmpeg has no error of its own for a certificate that it refuses.
        let is_refused = |input: &Result<Input, Error>| {
            url.starts_with("https:") && matches!(input, Err(Error::Other { errno: EIO }))
        };
        let checks = CertificateCheck::all_for(url);
        let Some(input) = checks.iter().map(open).find(|input| !is_refused(input)) else {
            return Err(
                certificate_file(url).map_or(CaptureFault::NoStream, CaptureFault::Untrusted)
            );
        };
        let is_playlist = |input: &Input| matches!(input.format().name(), "hls" | "dash");
        if url.starts_with("https:") && input.as_ref().is_ok_and(is_playlist) {
            warn_unchecked(url, "the videos in a playlist");
        }
        Self::new(input, Some(deadline), CaptureFault::NoStream)
    }

    fn new(
        input: Result<Input, Error>,
        deadline: Option<Deadline>,
        unreadable: CaptureFault,
    ) -> Result<Self, CaptureFault> {
        let input = input.map_err(|_| unreadable.clone())?;
        // FFmpeg would render a text file as a video.
        let is_text = |id| matches!(id, Id::ANSI | Id::BINTEXT | Id::XBIN | Id::IDF);
        let stream = input
            .streams()
            .best(media::Type::Video)
            .filter(|stream| !is_text(stream.parameters().id()))
            .ok_or_else(|| unreadable.clone())?;
        let context =
            || codec::Context::from_parameters(stream.parameters()).map_err(|_| unreadable.clone());
        // The bindings give the size only for an opened codec, so it is wrapped as one.
        let claim = decoder::Video(decoder::Opened(context()?.decoder()));
        check_size(claim.width(), claim.height(), VIDEO_MEGAPIXELS)?;
        let is_large = u64::from(claim.width()) * u64::from(claim.height()) > PIXELS_FOR_ONE_THREAD;
        let codec = open_codec(context()?, is_large).map_err(|_| unreadable)?;
        let tick = f64::from(stream.time_base());
        let (turn, is_mirrored) = orientation(&stream);
        let rates = [stream.avg_frame_rate(), stream.rate()].map(f64::from);
        let lengths = [
            stream.duration() as f64 * tick,
            input.duration() as f64 / f64::from(ffmpeg_next::ffi::AV_TIME_BASE),
        ];
        Ok(Self {
            stream: stream.index(),
            codec,
            turn,
            is_mirrored,
            tick,
            rate: rates.into_iter().find(|rate| *rate > 0.0).unwrap_or(0.0),
            length: lengths.into_iter().find(|length| *length > 0.0),
            input,
            deadline,
            has_ended: false,
            has_met_damage: false,
            wait: Duration::ZERO,
        })
    }

    /// Whether it is one JPEG after another, which carry no timing.
    pub fn is_bare_jpegs(&self) -> bool {
        // RTSP and the containers give each frame a time.
        let is_bare = matches!(
            self.input.format().name(),
            "mpjpeg" | "mjpeg" | "jpeg_pipe" | "image2pipe" | "image2"
        );
        self.codec.id() == Id::MJPEG && self.length.is_none() && is_bare
    }

    /// The frames a second that it claims.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// The seconds that it says it lasts.
    pub fn length(&self) -> Option<f64> {
        self.length
    }

    /// The next picture, with the seconds that the source gives for it. `None` at the end.
    pub fn next(&mut self) -> Option<(Picture, Option<f64>)> {
        loop {
            let mut frame = frame::Video::empty();
            match self.codec.receive_frame(&mut frame) {
                Ok(()) => {
                    let seconds = frame.timestamp().map(|ticks| ticks as f64 * self.tick);
                    let mut planar = Planar::new(frame, self.turn)?;
                    if self.is_mirrored {
                        planar = planar.flipped();
                    }
                    return Some((Picture::from_planar(planar)?, seconds));
                }
                Err(_) if self.has_ended => return None,
                Err(_) => self.feed(),
            }
        }
    }

    /// Whether it has passed over damage since this was last asked.
    pub fn take_damage(&mut self) -> bool {
        std::mem::take(&mut self.has_met_damage)
    }

    /// How long it has waited for data since this was last asked.
    pub fn take_wait(&mut self) -> Duration {
        std::mem::take(&mut self.wait)
    }

    /// Hands the codec the next packet, or the end. It passes over what is damaged.
    fn feed(&mut self) {
        if let Some(deadline) = &self.deadline {
            deadline.allow(READ_TIMEOUT);
        }
        let mut damaged = 0;
        while damaged < MAX_DAMAGED_PACKETS {
            let mut packet = Packet::empty();
            let began = Instant::now();
            let read = packet.read(&mut self.input);
            self.wait += began.elapsed();
            match read {
                Ok(()) if packet.stream() != self.stream => {}
                Ok(()) if packet.size() > 0 => {
                    self.has_met_damage |= self.codec.send_packet(&packet).is_err();
                    return;
                }
                Err(Error::Eof | Error::Exit) => break,
                Ok(()) => damaged += 1,
                Err(_) => (damaged, self.has_met_damage) = (damaged + 1, true),
            }
        }
        self.has_ended = true;
        let _ = self.codec.send_eof();
    }
}

fn open_codec(mut context: codec::Context, has_threads: bool) -> Result<decoder::Video, Error> {
    // Given no number, FFmpeg chooses one.
    let mut threading = threading::Config::count(usize::from(!has_threads));
    threading.kind = threading::Type::Frame;
    context.set_threading(threading);
    let codec = decoder::find(context.id()).ok_or(Error::DecoderNotFound)?;
    // A later frame may claim another size than the first.
    let mut options = Dictionary::new();
    options.set("max_pixels", &(VIDEO_MEGAPIXELS * 1_000_000).to_string());
    context.decoder().open_as_with(codec, options)?.video()
}

/// When the recording in a file began and the seconds that it lasts, if the file says.
pub(super) fn recording_times(path: &Path) -> Option<(Timestamp, f64)> {
    let input = format::input(std::path::absolute(path).ok()?.to_str()?).ok()?;
    let start = input.metadata().get("creation_time")?.parse().ok()?;
    let length = input.duration() as f64 / f64::from(ffmpeg_next::ffi::AV_TIME_BASE);
    Some((start, length))
}

/// The quarter turn nearest to the matrix with which a phone tags its video, and whether that
/// matrix also mirrors it.
fn orientation(stream: &Stream) -> (Turn, bool) {
    let matrix = stream.side_data().find(|data| data.kind() == DisplayMatrix);
    let Some([a, b, _, c, d, ..]) = matrix.as_ref().map(|matrix| matrix.data().as_chunks().0)
    else {
        return (Turn::None, false);
    };
    let [a, b, c, d] = [a, b, c, d].map(|cell| f64::from(i32::from_ne_bytes(*cell)));
    // The first row says where the x axis goes, which a flip from top to bottom does not change.
    let turn = match (b.atan2(a) / std::f64::consts::FRAC_PI_2).round() as i32 {
        0 => Turn::None,
        1 => Turn::Clockwise,
        -1 => Turn::Anticlockwise,
        _ => Turn::Half,
    };
    (turn, a * d < b * c)
}
