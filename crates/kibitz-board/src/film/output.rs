//! Writes a picture or a replay to a file, which replaces an old one only once it is whole.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use image::buffer::ConvertBuffer;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, RgbImage, RgbaImage};

use super::gif::GifWriter;
use super::{Film, FilmError, Kind};
use kibitz_ecs::table::OutputError;
use kibitz_game::Replacement;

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
                self.draw_replay(kind, &mut |frame| {
                    let gif = match &mut gif {
                        Some(gif) => gif,
                        None => {
                            gif.insert(GifWriter::new(out(), frame, &theme).map_err(unwritable)?)
                        }
                    };
                    count += 1.0;
                    gif.add(frame, (count - 1.0) / rate).map_err(unwritable)
                })?;
                gif.map(|gif| gif.finish(count / rate))
                    .transpose()
                    .map_err(unwritable)?;
            }
            #[cfg(feature = "video")]
            Kind::Mp4 => self.write_video(&draft.path().to_string_lossy())?,
            #[cfg(not(feature = "video"))]
            Kind::Mp4 => {
                return Err(FilmError::new(
                    "MP4 needs the `video` feature of kibitz-board; turn it on, or make a .gif",
                ));
            }
        }
        replacement.finish().map_err(unwritable)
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
