//! A video file or a stream, through FFmpeg.

use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use ffmpeg_next::codec::packet::side_data::Type::DisplayMatrix;
use ffmpeg_next::codec::{self, Id, threading};
use ffmpeg_next::format::context::{Input, StreamIo};
use ffmpeg_next::{Dictionary, Error, Packet, Stream, decoder, format, frame, media};

use super::Picture;
use super::claim::{VIDEO_MEGAPIXELS, check_size};
use super::error::Fault;
use super::planar::{Planar, Turn};

/// FFmpeg looks at up to five seconds of a stream before it gives the first frame.
const OPEN_TIMEOUT: Duration = Duration::from_secs(15);

/// A stream that is silent for this long has dropped.
const READ_TIMEOUT: Duration = Duration::from_secs(5);

/// One thread keeps up with frames of up to this many pixels, at less cost and delay than several.
const PIXELS_FOR_ONE_THREAD: u64 = 1920 * 1200;

/// More unreadable packets in a row than lie between any two key frames are the end.
const MOST_DAMAGED_PACKETS: usize = 1000;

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
    /// The seconds in one step of the stream's times.
    tick: f64,
    rate: f64,
    length: Option<f64>,
    deadline: Option<Deadline>,
    has_ended: bool,
}

impl Decoder {
    /// Opens a file or a pipe, which is waited for as long as it takes.
    pub fn file(path: &Path) -> Result<Self, Fault> {
        let input = match path.to_str() {
            Some(name) if !name.contains('\0') => format::input(name),
            // The bindings take only names in UTF-8.
            _ => StreamIo::from_read_seek(File::open(path)?)
                .and_then(|file| format::input_from_stream(file, None, None)),
        };
        Self::new(input, None, Fault::NoVideo)
    }

    pub fn stream(url: &str) -> Result<Self, Fault> {
        if url.contains('\0') {
            return Err(Fault::NoStream);
        }
        let deadline = Deadline(Arc::new(Mutex::new(Instant::now() + OPEN_TIMEOUT)));
        let (watched, mut options) = (deadline.clone(), Dictionary::new());
        // Over UDP, a busy network smears the pictures.
        options.set("rtsp_flags", "prefer_tcp");
        let is_late = move || watched.has_passed();
        let input = format::input_with_interrupt_and_dictionary(url, is_late, options);
        Self::new(input, Some(deadline), Fault::NoStream)
    }

    fn new(
        input: Result<Input, Error>,
        deadline: Option<Deadline>,
        unreadable: Fault,
    ) -> Result<Self, Fault> {
        let input = input.map_err(|_| unreadable.clone())?;
        // FFmpeg plays a text file as a film of its letters.
        let is_text = |id| matches!(id, Id::ANSI | Id::BINTEXT | Id::XBIN | Id::IDF);
        let stream = (input.streams().best(media::Type::Video))
            .filter(|stream| !is_text(stream.parameters().id()))
            .ok_or_else(|| unreadable.clone())?;
        let context =
            || codec::Context::from_parameters(stream.parameters()).map_err(|_| unreadable.clone());
        // The bindings tell the size only of a codec that they take to be open.
        let claim = decoder::Video(decoder::Opened(context()?.decoder()));
        check_size(claim.width(), claim.height(), VIDEO_MEGAPIXELS)?;
        let is_large = u64::from(claim.width()) * u64::from(claim.height()) > PIXELS_FOR_ONE_THREAD;
        let codec = open_codec(context()?, is_large).map_err(|_| unreadable)?;
        let tick = f64::from(stream.time_base());
        let rates = [stream.avg_frame_rate(), stream.rate()].map(f64::from);
        let lengths = [
            stream.duration() as f64 * tick,
            input.duration() as f64 / f64::from(ffmpeg_next::ffi::AV_TIME_BASE),
        ];
        Ok(Self {
            stream: stream.index(),
            codec,
            turn: upright_turn(&stream),
            tick,
            rate: rates.into_iter().find(|rate| *rate > 0.0).unwrap_or(0.0),
            length: lengths.into_iter().find(|length| *length > 0.0),
            input,
            deadline,
            has_ended: false,
        })
    }

    /// Whether it is one JPEG after another, which carry no timing.
    pub fn is_bare_jpegs(&self) -> bool {
        self.codec.id() == Id::MJPEG && self.length.is_none()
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
                    let picture = Planar::new(frame, self.turn).and_then(Picture::from_planar);
                    return Some((picture?, seconds));
                }
                Err(_) if self.has_ended => return None,
                Err(_) => self.feed(),
            }
        }
    }

    /// Hands the codec the next packet, or the end. It passes over what is damaged.
    fn feed(&mut self) {
        if let Some(deadline) = &self.deadline {
            deadline.allow(READ_TIMEOUT);
        }
        let mut damaged = 0;
        while damaged < MOST_DAMAGED_PACKETS {
            let mut packet = Packet::empty();
            match packet.read(&mut self.input) {
                Ok(()) if packet.stream() != self.stream => {}
                Ok(()) if packet.size() > 0 => {
                    let _ = self.codec.send_packet(&packet);
                    return;
                }
                Err(Error::Eof | Error::Exit) => break,
                Ok(()) | Err(_) => damaged += 1,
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

/// The quarter turn nearest to the matrix with which a phone tags its video.
fn upright_turn(stream: &Stream) -> Turn {
    let matrix = stream.side_data().find(|data| data.kind() == DisplayMatrix);
    let Some([cos, sin, ..]) = matrix.as_ref().map(|matrix| matrix.data().as_chunks().0) else {
        return Turn::None;
    };
    let [cos, sin] = [cos, sin].map(|cell| f64::from(i32::from_ne_bytes(*cell)));
    match (sin.atan2(cos) / std::f64::consts::FRAC_PI_2).round() as i32 {
        0 => Turn::None,
        1 => Turn::Clockwise,
        -1 => Turn::Anticlockwise,
        _ => Turn::Half,
    }
}
