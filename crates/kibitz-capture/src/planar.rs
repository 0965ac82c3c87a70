//! A video's frame as its decoder leaves it. Reading a board needs few of its pixels, so it is
//! converted only when all of them are asked for.

use std::sync::OnceLock;

use ffmpeg_next::color::Range;
use ffmpeg_next::format::Pixel;
use ffmpeg_next::frame::Video;
use ffmpeg_next::software::scaling::{Context, Flags};
use opencv::core::{self, Mat, Vec3b};
use opencv::prelude::*;

/// Rows that seem further apart than this many bytes run upwards in memory.
const MAX_LINE: usize = 1 << 20;

/// How a stored frame has to be turned to stand upright.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    None,
    Clockwise,
    Half,
    Anticlockwise,
}

/// One byte a pixel.
#[derive(Clone, Copy)]
pub struct Plane<'a> {
    pub bytes: &'a [u8],
    pub width: usize,
    pub height: usize,
    /// The bytes from one row to the next.
    pub line: usize,
}

/// Brightness and colour in planes of their own, by BT.601.
pub struct Planar {
    frame: Video,
    pub turn: Turn,
    bgr: OnceLock<Vec<u8>>,
}

impl Planar {
    /// Takes a frame of any format. The unusual ones are converted at once.
    pub(super) fn new(frame: Video, turn: Turn) -> Option<Self> {
        use Pixel::{YUV420P, YUV422P, YUV444P, YUVJ420P, YUVJ422P, YUVJ444P};
        let is_usual = matches!(
            frame.format(),
            YUV420P | YUV422P | YUV444P | YUVJ420P | YUVJ422P | YUVJ444P
        ) && frame.stride(0).max(frame.stride(1)) < MAX_LINE
            && frame.stride(1) == frame.stride(2);
        // A webcam's formats only have to be unpacked.
        let nearest = match frame.format() {
            Pixel::YUYV422 | Pixel::UYVY422 => YUV422P,
            Pixel::NV12 | Pixel::NV21 => YUV420P,
            _ => YUV444P,
        };
        Some(Self {
            frame: if is_usual {
                frame
            } else {
                converted(&frame, nearest)?
            },
            turn,
            bgr: OnceLock::new(),
        })
    }

    /// The same with its stored rows in the opposite order. Any mirror is this and a turn.
    pub(super) fn flipped(self) -> Self {
        let mut frame = Video::new(self.frame.format(), self.frame.width(), self.frame.height());
        frame.set_color_range(self.frame.color_range());
        for (index, plane) in self.planes().into_iter().enumerate() {
            let line = frame.stride(index);
            let rows = plane.bytes.chunks(plane.line).take(plane.height).rev();
            for (to, from) in frame.data_mut(index).chunks_mut(line).zip(rows) {
                to[..plane.width].copy_from_slice(&from[..plane.width]);
            }
        }
        Self {
            frame,
            turn: self.turn,
            bgr: OnceLock::new(),
        }
    }

    /// The width and the height when upright.
    pub(super) fn size(&self) -> (usize, usize) {
        let (width, height) = (self.frame.width() as usize, self.frame.height() as usize);
        match self.turn {
            Turn::None | Turn::Half => (width, height),
            Turn::Clockwise | Turn::Anticlockwise => (height, width),
        }
    }

    /// Y, Cb and Cr, not yet turned. The last two may be smaller.
    pub fn planes(&self) -> [Plane<'_>; 3] {
        [0, 1, 2].map(|index| Plane {
            bytes: self.frame.data(index),
            width: self.frame.plane_width(index) as usize,
            height: self.frame.plane_height(index) as usize,
            line: self.frame.stride(index),
        })
    }

    /// Whether black is 0 and white 255, and not 16 and 235.
    pub fn is_full_range(&self) -> bool {
        use Pixel::{YUVJ420P, YUVJ422P, YUVJ444P};
        matches!(self.frame.format(), YUVJ420P | YUVJ422P | YUVJ444P)
            || self.frame.color_range() == Range::JPEG
    }

    /// All pixels, upright. They are black if FFmpeg cannot convert the frame.
    pub(super) fn bgr(&self) -> &[u8] {
        let (width, height) = self.size();
        self.bgr.get_or_init(|| {
            self.upright_bgr()
                .unwrap_or_else(|| vec![0; width * height * 3])
        })
    }

    fn upright_bgr(&self) -> Option<Vec<u8>> {
        let packed = converted(&self.frame, Pixel::BGR24)?;
        let (width, height) = (packed.width() as usize, packed.height() as usize);
        let rows = packed.data(0).chunks(packed.stride(0));
        let bgr = Vec::from_iter(rows.map(|row| &row[..width * 3])).concat();
        let turn = match self.turn {
            Turn::None => return Some(bgr),
            Turn::Clockwise => core::ROTATE_90_CLOCKWISE,
            Turn::Half => core::ROTATE_180,
            Turn::Anticlockwise => core::ROTATE_90_COUNTERCLOCKWISE,
        };
        let stored = Mat::new_rows_cols_with_bytes::<Vec3b>(height as i32, width as i32, &bgr);
        let mut upright = Mat::default();
        core::rotate(&stored.ok()?, &mut upright, turn).ok()?;
        Some(upright.data_bytes().ok()?.to_vec())
    }
}

fn converted(frame: &Video, format: Pixel) -> Option<Video> {
    let (width, height) = (frame.width(), frame.height());
    // The converter panics on a frame without pixels.
    (frame.format() != Pixel::None && width.min(height) > 0).then_some(())?;
    let from = frame.format();
    let mut scaler =
        Context::get(from, width, height, format, width, height, Flags::BILINEAR).ok()?;
    let mut converted = Video::empty();
    scaler.run(frame, &mut converted).ok()?;
    Some(converted)
}
