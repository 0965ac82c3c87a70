//! The pixel formats that a camera may give, and their frames as pictures.

use ffmpeg_next::format::Pixel;
use ffmpeg_next::frame::Video;

use crate::planar::{Planar, Turn};
use crate::size_limits::VIDEO_MEGAPIXELS;
use crate::{JpegDecoder, Picture};

/// Video4Linux's name for a format.
pub(super) type FourCc = [u8; 4];

const COMPRESSED: [FourCc; 2] = [*b"MJPG", *b"JPEG"];

/// The best first.
const UNCOMPRESSED: [(FourCc, Pixel); 18] = [
    (*b"YUYV", Pixel::YUYV422),
    (*b"UYVY", Pixel::UYVY422),
    (*b"YU12", Pixel::YUV420P),
    (*b"YV12", Pixel::YUV420P),
    (*b"NV12", Pixel::NV12),
    (*b"NV21", Pixel::NV21),
    (*b"BGR3", Pixel::BGR24),
    (*b"RGB3", Pixel::RGB24),
    (*b"XR24", Pixel::BGRA),
    (*b"AR24", Pixel::BGRA),
    (*b"BGR4", Pixel::BGRA),
    (*b"BA81", Pixel::BAYER_BGGR8),
    (*b"GBRG", Pixel::BAYER_GBRG8),
    (*b"GRBG", Pixel::BAYER_GRBG8),
    (*b"RGGB", Pixel::BAYER_RGGB8),
    (*b"GREY", Pixel::GRAY8),
    (*b"Y10 ", Pixel::GRAY10LE),
    (*b"Y16 ", Pixel::GRAY16LE),
];

/// The best of the formats that a camera offers.
pub(super) fn choose(offered: &[FourCc], prefers_jpeg: bool) -> Option<FourCc> {
    let is_offered = |format: &FourCc| offered.contains(format);
    let jpeg = COMPRESSED.into_iter().find(is_offered);
    let raw = UNCOMPRESSED.iter().map(|it| it.0).find(is_offered);
    if prefers_jpeg {
        jpeg.or(raw)
    } else {
        raw.or(jpeg)
    }
}

pub(super) enum FrameDecoder {
    Jpeg(JpegDecoder),
    Raw(RawLayout),
}

pub(super) struct RawLayout {
    format: FourCc,
    pixel: Pixel,
    size: (u32, u32),
    /// The bytes from one row of the first plane to the next.
    line: usize,
}

impl FrameDecoder {
    pub fn new(format: FourCc, size: (u32, u32), line: usize) -> Option<Self> {
        if COMPRESSED.contains(&format) {
            return JpegDecoder::new(VIDEO_MEGAPIXELS).map(Self::Jpeg);
        }
        let &(_, pixel) = UNCOMPRESSED.iter().find(|it| it.0 == format)?;
        (size.0.min(size.1) > 1 && line >= size.0 as usize).then_some(Self::Raw(RawLayout {
            format,
            pixel,
            size,
            line,
        }))
    }

    /// `None` for a frame that is damaged or short.
    pub fn decode(&mut self, bytes: &[u8]) -> Option<Picture> {
        match self {
            Self::Jpeg(decoder) => decoder.decode(bytes),
            Self::Raw(layout) => layout.decode(bytes),
        }
    }
}

impl RawLayout {
    fn decode(&self, mut bytes: &[u8]) -> Option<Picture> {
        let mut frame = Video::new(self.pixel, self.size.0, self.size.1);
        let planes: &[usize] = match &self.format {
            b"YU12" => &[0, 1, 2],
            b"YV12" => &[0, 2, 1],
            b"NV12" | b"NV21" => &[0, 1],
            _ => &[0],
        };
        for &plane in planes {
            let is_halved = plane > 0 && planes.len() == 3;
            let line = self.line >> u8::from(is_halved);
            let (rows, rest) = bytes.split_at_checked(line * frame.plane_height(plane) as usize)?;
            let stride = frame.stride(plane);
            let length = line.min(stride);
            for (to, from) in frame
                .data_mut(plane)
                .chunks_mut(stride)
                .zip(rows.chunks(line))
            {
                to[..length].copy_from_slice(&from[..length]);
            }
            bytes = rest;
        }
        Picture::from_planar(Planar::new(frame, Turn::None)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn red_is_red_in_every_layout_and_a_short_frame_is_refused() {
        let (y, u, v) = (81, 90, 240);
        let luma = vec![y; 20 * 8];
        for (format, line, bytes) in [
            (b"YUYV", 40, [y, u, y, v].repeat(10 * 8)),
            (b"UYVY", 40, [u, y, v, y].repeat(10 * 8)),
            (b"NV12", 20, [luma.clone(), [u, v].repeat(40)].concat()),
            (b"NV21", 20, [luma.clone(), [v, u].repeat(40)].concat()),
            (b"YU12", 20, [&luma[..], &[u; 40], &[v; 40]].concat()),
            (b"YV12", 20, [&luma[..], &[v; 40], &[u; 40]].concat()),
            (b"RGB3", 60, [255, 0, 0].repeat(20 * 8)),
            (b"XR24", 80, [0, 0, 255, 0].repeat(20 * 8)),
            (
                b"RGGB",
                20,
                [[255, 0].repeat(10), vec![0; 20]].concat().repeat(4),
            ),
        ] {
            let name = format.escape_ascii();
            let mut decoder = FrameDecoder::new(*format, (16, 8), line).unwrap();
            let picture = decoder.decode(&bytes).unwrap();
            let middle = &picture.bgr()[(4 * 16 + 8) * 3..][..3];
            assert!(
                matches!(middle, [0..9, 0..9, 245..=255]),
                "{name}: {middle:?}"
            );
            assert_eq!(decoder.decode(&bytes[1..]), None, "{name}");
        }
    }

    #[test]
    fn jpeg_is_chosen_if_it_is_wanted_or_there_is_nothing_else() {
        let offered = [*b"H264", *b"MJPG", *b"BGR3", *b"YUYV"];
        assert_eq!(choose(&offered, true), Some(*b"MJPG"));
        assert_eq!(choose(&offered, false), Some(*b"YUYV"));
        assert_eq!(choose(&offered[..2], false), Some(*b"MJPG"));
        assert_eq!(choose(&offered[..1], true), None);
    }
}
