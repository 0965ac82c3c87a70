//! The size that a picture's header claims, which is checked before memory is allocated for it.

/// Above any phone's photo.
pub(super) const MAX_PHOTO_MEGAPIXELS: u64 = 250;

/// Twice an 8K frame, and above the largest camera module for a Raspberry Pi.
pub const VIDEO_MEGAPIXELS: u64 = 70;

/// Even a blank JPEG is no denser. A photo of the worst quality has about a hundred.
const MAX_PIXELS_PER_BYTE: u64 = 512;

/// A 4K drawing may be denser, and costs little to decode.
const MAX_UNCHECKED_PIXELS: u64 = 10_000_000;

/// Why a picture is not decoded, with the width and height that it claims.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(super) enum Oversize {
    #[error(
        "it claims {0}×{1} pixels, which is too large; scale it down to {2} megapixels or less"
    )]
    Huge(u32, u32, u64),
    #[error("it claims {0}×{1} pixels, which is more than it can hold; give an undamaged file")]
    Forged(u32, u32),
}

/// Refuses a picture of more than so many megapixels.
pub(super) fn check_size(width: u32, height: u32, max_megapixels: u64) -> Result<(), Oversize> {
    if u64::from(width) * u64::from(height) > max_megapixels * 1_000_000 {
        Err(Oversize::Huge(width, height, max_megapixels))
    } else {
        Ok(())
    }
}

/// Also refuses a large one whose file is too short for it.
pub(super) fn check_file(
    (width, height): (u32, u32),
    max_megapixels: u64,
    bytes: usize,
) -> Result<(), Oversize> {
    check_size(width, height, max_megapixels)?;
    let room = MAX_UNCHECKED_PIXELS.max(bytes as u64 * MAX_PIXELS_PER_BYTE);
    if u64::from(width) * u64::from(height) > room {
        Err(Oversize::Forged(width, height))
    } else {
        Ok(())
    }
}
