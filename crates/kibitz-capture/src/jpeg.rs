//! The JPEG frames of a phone or a webcam.
//!
//! FFmpeg decodes them, since it reports damage, prints nothing and leaves the picture in planes.

use std::io::Cursor;

use ffmpeg_next::codec::{self, Id};
use ffmpeg_next::{Dictionary, Packet, decoder, frame};
use image::{ImageFormat, ImageReader};

use super::Picture;
use super::planar::{Planar, Turn};
use super::quiet::silence_libraries;

/// The width and height that a JPEG's header claims.
pub fn jpeg_size(jpeg: &[u8]) -> Option<(u32, u32)> {
    let reader = ImageReader::with_format(Cursor::new(jpeg), ImageFormat::Jpeg);
    reader.into_dimensions().ok()
}

/// Decodes one frame after another.
pub struct JpegDecoder(decoder::Video);

impl JpegDecoder {
    /// `None` if FFmpeg was built without JPEG.
    pub fn new(max_megapixels: u64) -> Option<Self> {
        silence_libraries();
        let mut options = Dictionary::new();
        options.set("max_pixels", &(max_megapixels * 1_000_000).to_string());
        // Otherwise the rest of a torn frame would be left as it was.
        options.set("err_detect", "explode");
        let context = codec::Context::new().decoder();
        let opened = context.open_as_with(decoder::find(Id::MJPEG)?, options);
        opened.ok()?.video().ok().map(Self)
    }

    /// `None` for a frame that is damaged or too large.
    pub fn decode(&mut self, jpeg: &[u8]) -> Option<Picture> {
        // An empty packet would end the decoder.
        (!jpeg.is_empty()).then_some(())?;
        self.0.send_packet(&Packet::copy(jpeg)).ok()?;
        let mut frame = frame::Video::empty();
        let mut spare = frame::Video::empty();
        self.0.receive_frame(&mut frame).ok()?;
        while self.0.receive_frame(&mut spare).is_ok() {}
        Picture::from_planar(Planar::new(frame, Turn::None)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn jpeg(width: usize, height: usize) -> Vec<u8> {
        Picture::from_fn(width, height, |x, y| [(x * y % 64) as u8, 40, 200]).to_jpeg()
    }

    #[test]
    fn a_torn_frame_is_refused_and_a_padded_one_is_read() {
        let (mut decoder, whole) = (JpegDecoder::new(1).unwrap(), jpeg(320, 240));
        let (body, end) = whole.split_at(whole.len() - 2);
        let picture = decoder.decode(&whole).unwrap();
        assert!(matches!(picture.bgr(), [0..50, 30..50, 190..210, ..]));
        for torn in [
            &whole[..whole.len() / 2],
            &[&body[..body.len() / 2], end].concat(),
            &[],
        ] {
            assert_eq!(decoder.decode(torn), None);
        }
        let padded = [body, &[0; 3], end, &[0; 500]].concat();
        assert_eq!(decoder.decode(&padded), Some(picture));
    }

    #[test]
    fn frames_may_change_their_size_up_to_the_limit() {
        let mut decoder = JpegDecoder::new(1).unwrap();
        let mut size = |width, height| {
            let picture = decoder.decode(&jpeg(width, height))?;
            Some((picture.width(), picture.height()))
        };
        assert_eq!(size(640, 360), Some((640, 360)));
        assert_eq!(size(1200, 1200), None);
        assert_eq!(size(360, 640), Some((360, 640)));
        assert_eq!(jpeg_size(&jpeg(64, 48)), Some((64, 48)));
        assert_eq!(jpeg_size(b"GIF89a"), None);
    }
}
