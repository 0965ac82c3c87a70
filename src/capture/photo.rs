//! Reading one photo, upright.
//!
//! The common formats go through `image`: the libjpeg and libpng behind OpenCV print their
//! complaints, and nothing can tell them not to.

use std::fs;
use std::io::{Cursor, Read};
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use opencv::core::Vector;
use opencv::imgcodecs::{IMREAD_COLOR, IMWRITE_JPEG_QUALITY, imdecode, imencode};

use super::decoder::copy_of;
use super::error::Fault;
use super::{Address, CaptureError, Picture};

/// Above any phone's photo. A header that claims more is refused before memory is set aside.
const MOST_MEGAPIXELS: u64 = 250;

/// Enough for the largest photo uncompressed, and an end to a file that has none.
const MOST_BYTES: u64 = MOST_MEGAPIXELS * 4_000_000;

/// Enough for a person to judge a move by, at about 100 kB for 720p.
const JPEG_QUALITY: i32 = 80;

const EXTENSIONS: [&str; 10] = [
    "jpg", "jpeg", "jpe", "jfif", "png", "webp", "bmp", "tif", "tiff", "ppm",
];

/// Whether the name is that of a photo.
pub(super) fn is_photo(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|e| extension.eq_ignore_ascii_case(e))
}

/// Reads a photo and turns it as its tag says. The content decides the format, not the name.
pub fn read_photo(path: &Path) -> Result<Picture, CaptureError> {
    let read = || {
        let mut bytes = Vec::new();
        let mut file = fs::File::open(path)?.take(MOST_BYTES);
        file.read_to_end(&mut bytes)?;
        decode(&bytes)
    };
    read().map_err(|fault| fault.of(Address::new(path)))
}

impl Picture {
    /// The picture as a JPEG, or nothing if it is too large for one.
    pub(crate) fn to_jpeg(&self) -> Vec<u8> {
        let mut jpeg = Vector::new();
        let options = Vector::from_slice(&[IMWRITE_JPEG_QUALITY, JPEG_QUALITY]);
        let _ = (self.as_mat()).and_then(|mat| imencode(".jpg", &mat, &mut jpeg, &options));
        jpeg.into()
    }

    /// The picture in a JPEG from anywhere.
    pub(crate) fn from_jpeg(bytes: &[u8]) -> Option<Self> {
        decode_common(bytes, ImageFormat::Jpeg).ok()
    }
}

fn decode(bytes: &[u8]) -> Result<Picture, Fault> {
    match image::guess_format(bytes) {
        Ok(ImageFormat::Jpeg) if !jpeg_is_whole(bytes) => Err(Fault::NoPhoto),
        Ok(format) if format.reading_enabled() => decode_common(bytes, format),
        _ => imdecode(&bytes, IMREAD_COLOR)
            .ok()
            .and_then(|mat| copy_of(&mat))
            .ok_or(Fault::NoPhoto),
    }
}

fn decode_common(bytes: &[u8], format: ImageFormat) -> Result<Picture, Fault> {
    let fault = |error| match error {
        ImageError::Limits(_) => Fault::HugePhoto(MOST_MEGAPIXELS),
        _ => Fault::NoPhoto,
    };
    let reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut decoder = reader.into_decoder().map_err(fault)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_MEGAPIXELS * 1_000_000 {
        return Err(Fault::HugePhoto(MOST_MEGAPIXELS));
    }
    let orientation = decoder.orientation();
    let mut photo = DynamicImage::from_decoder(decoder).map_err(fault)?;
    if let Ok(orientation) = orientation {
        photo.apply_orientation(orientation);
    }
    let (width, height) = (photo.width() as usize, photo.height() as usize);
    let mut pixels = photo.into_rgb8().into_raw();
    for pixel in pixels.as_chunks_mut::<3>().0 {
        pixel.reverse();
    }
    Picture::from_bgr(width, height, pixels).ok_or(Fault::NoPhoto)
}

/// Whether the picture's data reaches its end marker. Decoders fill a cut one with grey in silence.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    // The segments before the scan are stepped over, since a thumbnail has an end marker too.
    let mut rest = bytes.get(2..).unwrap_or_default();
    loop {
        let skipped = match *rest {
            [0xff, START_OF_SCAN, ..] => return rest.windows(2).any(|pair| pair == END_OF_IMAGE),
            [0xff, 0xc0..=0xfe, high, low, ..] => 2 + usize::from(u16::from_be_bytes([high, low])),
            [] => return false,
            _ => 1,
        };
        rest = rest.get(skipped..).unwrap_or_default();
    }
}
