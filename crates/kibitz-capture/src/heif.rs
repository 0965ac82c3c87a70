//! The HEIC photos of phones, through libheif.

use std::sync::LazyLock;

use libheif_rs::{ColorSpace, HeifContext, HeifError, LibHeif, RgbChroma};

use super::Picture;
use super::error::CaptureFault;
use super::size_limits::{MAX_PHOTO_MEGAPIXELS, check_file};

/// Whether a file begins as HEIC and its relatives do.
pub(super) fn is_heif(signature: &[u8]) -> bool {
    signature.get(4..8) == Some(b"ftyp")
}

/// The main picture of the file, upright.
pub(super) fn decode(bytes: &[u8]) -> Result<Picture, CaptureFault> {
    static LIBRARY: LazyLock<LibHeif> = LazyLock::new(LibHeif::new);
    let library = &*LIBRARY;
    let context = HeifContext::read_from_bytes(bytes)?;
    let handle = context.primary_image_handle()?;
    let size = (handle.width(), handle.height());
    check_file(size, MAX_PHOTO_MEGAPIXELS, bytes.len())?;
    let image = library.decode(&handle, ColorSpace::Rgb(RgbChroma::Rgb), None)?;
    let plane = image.planes().interleaved;
    let plane = plane
        .filter(|plane| plane.stride > 0)
        .ok_or(CaptureFault::NoPhoto)?;
    let (width, height) = (plane.width as usize, plane.height as usize);
    let rows = plane.data.chunks(plane.stride);
    let pixels = rows.flat_map(|row| row.as_chunks().0.iter().take(width));
    let bgr = pixels.map(|&[red, green, blue]| [blue, green, red]);
    Picture::from_bgr(width, height, Vec::from_iter(bgr).into_flattened())
        .ok_or(CaptureFault::NoPhoto)
}

impl From<HeifError> for CaptureFault {
    fn from(_: HeifError) -> Self {
        Self::NoPhoto
    }
}
