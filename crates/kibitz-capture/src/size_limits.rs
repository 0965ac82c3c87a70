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

/// The width and height of a TIFF's first picture, or of its tiles if they are larger.
///
/// A forged file may give each twice, and readers differ on which counts, so the largest is taken.
/// `imagesize` would take the first and ignore the tiles, and so let such a file through.
pub(super) fn tiff_size(bytes: &[u8]) -> Option<(u32, u32)> {
    const WIDTHS: [u32; 2] = [256, 322];
    const HEIGHTS: [u32; 2] = [257, 323];
    const SHORT: u32 = 3;
    const LONG: u32 = 4;
    const ENTRY_BYTES: usize = 12;
    let number = |at: usize, length: usize| {
        let digits = bytes.get(at..)?.get(..length)?.iter();
        let push = |number: u32, digit: &u8| number << 8 | u32::from(*digit);
        Some(if bytes.starts_with(b"MM") {
            digits.fold(0, push)
        } else {
            digits.rfold(0, push)
        })
    };
    let (directory, mut size) = (number(4, 4)? as usize, (0, 0));
    for index in 0..number(directory, 2)? as usize {
        let entry = directory + 2 + ENTRY_BYTES * index;
        let side = match number(entry, 2)? {
            tag if WIDTHS.contains(&tag) => &mut size.0,
            tag if HEIGHTS.contains(&tag) => &mut size.1,
            _ => continue,
        };
        let length = match (number(entry + 2, 2)?, number(entry + 4, 4)?) {
            (SHORT, 1) => 2,
            (LONG, 1) => 4,
            _ => return None,
        };
        *side = number(entry + 8, length)?.max(*side);
    }
    Some(size)
}

/// The width and height of a PPM, PGM or PBM. `imagesize` skips the line after a one-word comment.
pub(super) fn ppm_size(bytes: &[u8]) -> Option<(u32, u32)> {
    let [b'P', b'1'..=b'6', header @ ..] = bytes else {
        return None;
    };
    let lines = header.split(|byte| b"\r\n".contains(byte));
    let mut numbers = lines.flat_map(|line| {
        let words = line.split(u8::is_ascii_whitespace);
        words
            .filter(|word| !word.is_empty())
            .take_while(|word| !word.starts_with(b"#"))
    });
    let mut number = || str::from_utf8(numbers.next()?).ok()?.parse().ok();
    Some((number()?, number()?))
}
