//! Writes a picture or a replay to a file, which replaces an old one only once it is whole.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use image::buffer::ConvertBuffer;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, RgbImage, RgbaImage};
use opencv::core::{Mat, Size, Vec3b};
use opencv::prelude::*;
use opencv::videoio::{CAP_FFMPEG, VideoCapture, VideoWriter};

use super::gif::Gif;
use super::{Film, FilmError, Kind};
use crate::game::Replacement;
use crate::table::OutputError;

/// Out of 100. Any less leaves specks round the pieces of a diagram.
const JPEG_QUALITY: u8 = 92;

impl Film {
    /// Saves the [`picture`](Self::picture) to a `.png` or `.jpg` file, or the replay to a `.gif` or
    /// `.mp4`.
    pub fn save(self, file: impl AsRef<Path>) -> Result<(), FilmError> {
        let file = file.as_ref();
        let kind = Kind::of(file)?;
        let unwritable = |error: io::Error| FilmError::new(OutputError::new(file, &error));
        let replacement = Replacement::of(file).map_err(unwritable)?;
        let draft = replacement.draft();
        let out = || BufWriter::new(draft.as_file());
        match kind {
            Kind::Png | Kind::Jpeg => {
                write_picture(&self.picture()?, kind, out()).map_err(unwritable)?
            }
            Kind::Gif => {
                let (theme, rate) = (self.chosen_theme()?, f64::from(self.rate_for(kind)));
                let (mut gif, mut count) = (None, 0.0);
                self.shoot(kind, &mut |frame| {
                    let gif = match &mut gif {
                        Some(gif) => gif,
                        None => gif.insert(Gif::new(out(), frame, &theme).map_err(unwritable)?),
                    };
                    count += 1.0;
                    gif.add(frame, (count - 1.0) / rate).map_err(unwritable)
                })?;
                gif.map(|gif| gif.finish(count / rate))
                    .transpose()
                    .map_err(unwritable)?;
            }
            Kind::Mp4 => self.write_video(&draft.path().to_string_lossy())?,
        }
        replacement.finish().map_err(unwritable)
    }

    fn write_video(self, draft: &str) -> Result<(), FilmError> {
        let failed = || {
            FilmError::new(
                "the video cannot be written; check the free space and that OpenCV has FFmpeg, or \
                 make a .gif",
            )
        };
        let (rate, size) = (
            f64::from(self.rate_for(Kind::Mp4)),
            self.size_for(Kind::Mp4)?,
        );
        let size = Size::new(size.x as i32, size.y as i32);
        // H.264 plays everywhere, and every build of FFmpeg can write the older MPEG-4.
        let open = |code: &[u8; 4]| {
            let code = i32::from_le_bytes(*code);
            let video = VideoWriter::new_with_backend(draft, CAP_FFMPEG, code, rate, size, true);
            video
                .ok()
                .filter(|video| video.is_opened().unwrap_or(false))
        };
        let mut video = open(b"avc1").or_else(|| open(b"mp4v")).ok_or_else(failed)?;
        self.shoot(Kind::Mp4, &mut |frame| {
            let pixels = Vec::from_iter(frame.pixels().map(|p| Vec3b::from([p[2], p[1], p[0]])));
            let frame = Mat::new_rows_cols_with_data(size.height, size.width, &pixels);
            frame
                .and_then(|frame| video.write(&frame))
                .map(drop)
                .map_err(|_| failed())
        })?;
        video.release().map_err(|_| failed())?;
        // OpenCV does not report a full disk, but a video that was cut short has no index to open it by.
        let opens = VideoCapture::from_file(draft, CAP_FFMPEG).and_then(|video| video.is_opened());
        opens.unwrap_or(false).then_some(()).ok_or_else(failed)
    }
}

fn write_picture(picture: &RgbaImage, kind: Kind, mut out: BufWriter<&File>) -> io::Result<()> {
    let picture: RgbImage = picture.convert();
    let written = match kind {
        Kind::Jpeg => {
            picture.write_with_encoder(JpegEncoder::new_with_quality(&mut out, JPEG_QUALITY))
        }
        _ => picture.write_to(&mut out, ImageFormat::Png),
    };
    match written {
        Err(image::ImageError::IoError(error)) => Err(error),
        other => other.map_err(io::Error::other).and_then(|()| out.flush()),
    }
}
