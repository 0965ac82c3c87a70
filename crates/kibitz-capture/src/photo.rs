//! Reading one photo, upright.
//!
//! Photos go through `image`, because the libjpeg and libpng behind OpenCV always print their
//! warnings.

use std::fs;
use std::io::{BufReader, Cursor, Read};
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};
use jiff::civil::DateTime;
use opencv::core::Vector;
use opencv::imgcodecs::{IMWRITE_JPEG_QUALITY, imencode};

use super::error::{CaptureFault, DecodeError};
use super::size_limits::{MAX_PHOTO_MEGAPIXELS, check_file};
use super::{Address, CaptureError, Picture, heif};

/// Enough for the largest photo uncompressed. It also stops the reading of an endless file.
const MAX_BYTES: u64 = MAX_PHOTO_MEGAPIXELS * 4_000_000;

/// This many bytes at the start of a file show whether it is a picture.
const SIGNATURE_BYTES: u64 = 32;

/// A 4K frame of a GIF, twice over.
const WORKING_BYTES: u64 = 64 << 20;

/// Enough for a person to judge a move by, at about 100 kB for 720p.
const JPEG_QUALITY: i32 = 80;

const EXTENSIONS: [&str; 14] = [
    "jpg", "jpeg", "jpe", "jfif", "heic", "heif", "hif", "avif", "png", "webp", "bmp", "tif",
    "tiff", "ppm",
];

/// Whether the name is that of a photo.
pub fn is_photo(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|e| extension.eq_ignore_ascii_case(e))
}

/// When a photo was taken by the camera's clock, if its Exif data says.
pub(super) fn time_taken(path: &Path) -> Option<DateTime> {
    let mut file = BufReader::new(fs::File::open(path).ok()?);
    let exif = exif::Reader::new().read_from_container(&mut file).ok()?;
    let tags = [exif::Tag::DateTimeOriginal, exif::Tag::DateTime];
    tags.into_iter()
        .find_map(|tag| match &exif.get_field(tag, exif::In::PRIMARY)?.value {
            exif::Value::Ascii(texts) => {
                DateTime::strptime("%Y:%m:%d %H:%M:%S", texts.first()?).ok()
            }
            _ => None,
        })
}

/// Reads a photo and turns it as its tag says. The content decides the format, not the name.
///
/// One that claims over 250 megapixels, or more than its file can hold, is refused undecoded.
pub fn read_photo(path: &Path) -> Result<Picture, CaptureError> {
    let read = || {
        let (mut file, mut bytes) = (fs::File::open(path)?, Vec::new());
        (&mut file).take(SIGNATURE_BYTES).read_to_end(&mut bytes)?;
        let is_heif = heif::is_heif(&bytes);
        if !is_heif {
            image::guess_format(&bytes)?;
        }
        file.take(MAX_BYTES).read_to_end(&mut bytes)?;
        if is_heif {
            heif::decode(&bytes)
        } else {
            decode(&bytes, MAX_PHOTO_MEGAPIXELS)
        }
    };
    read().map_err(|fault| fault.of(Address::new(path)))
}

impl Picture {
    /// The picture as a JPEG, or nothing if it is too large for one.
    pub fn to_jpeg(&self) -> Vec<u8> {
        self.to_jpeg_of(JPEG_QUALITY)
    }

    /// The same at a quality up to 100.
    pub fn to_jpeg_of(&self, quality: i32) -> Vec<u8> {
        let mut jpeg = Vector::new();
        let options = Vector::from_slice(&[IMWRITE_JPEG_QUALITY, quality]);
        let _ = self
            .as_mat()
            .and_then(|mat| imencode(".jpg", &mat, &mut jpeg, &options));
        jpeg.into()
    }

    /// The picture in a file's bytes from anywhere, unless it claims more megapixels than these.
    pub fn decoded(bytes: &[u8], max_megapixels: u64) -> Result<Self, DecodeError> {
        decode(bytes, max_megapixels).map_err(DecodeError)
    }
}

impl From<ImageError> for CaptureFault {
    fn from(_: ImageError) -> Self {
        Self::NoPhoto
    }
}

fn decode(bytes: &[u8], max_megapixels: u64) -> Result<Picture, CaptureFault> {
    let (format, length) = (image::guess_format(bytes)?, bytes.len() as u64);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits(length));
    let mut decoder = reader.into_decoder()?;
    check_file(decoder.dimensions(), max_megapixels, bytes.len())?;
    if format == ImageFormat::Jpeg && !jpeg_is_whole(bytes) {
        return Err(CaptureFault::NoPhoto);
    }
    // A TIFF is decoded into a buffer of its own first.
    decoder.set_limits(limits(length + decoder.total_bytes()))?;
    upright(decoder)
}

/// What a decoder may allocate besides the picture: for a colour profile, say, or for a GIF's
/// frame, which has a size of its own.
fn limits(bytes: u64) -> Limits {
    let mut limits = Limits::default();
    limits.max_alloc = Some(bytes + WORKING_BYTES);
    limits
}

fn upright(mut decoder: impl ImageDecoder) -> Result<Picture, CaptureFault> {
    let orientation = decoder.orientation();
    let mut photo = DynamicImage::from_decoder(decoder)?;
    if let Ok(orientation) = orientation {
        photo.apply_orientation(orientation);
    }
    let (width, height) = (photo.width() as usize, photo.height() as usize);
    let mut pixels = photo.into_rgb8().into_raw();
    for pixel in pixels.as_chunks_mut::<3>().0 {
        *pixel = [pixel[2], pixel[1], pixel[0]];
    }
    Picture::from_bgr(width, height, pixels).ok_or(CaptureFault::NoPhoto)
}

/// Whether the picture's data reaches its end marker. Decoders silently fill a cut one with grey.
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
