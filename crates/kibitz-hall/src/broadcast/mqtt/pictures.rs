//! Pictures as messages: a line of JSON that says what follows, and then the JPEGs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::wire::{self, UNREADABLE};
use kibitz_capture::{Picture, VIDEO_MEGAPIXELS};
use kibitz_ecs::table::DoubtPictures;
use kibitz_tracker::tracking::MovePictures;

/// Only a board's latest doubts are sent. Earlier ones have been looked at, or never will be.
const MAX_DOUBTS: usize = 16;

/// A doubt's pictures are thumbnails, far smaller than this.
const THUMBNAIL_MEGAPIXELS: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Contents {
    /// The game and the ply of each pair of pictures, if they show doubts.
    doubts: Vec<(usize, usize)>,
    lengths: Vec<usize>,
}

fn write<'a>(doubts: Vec<(usize, usize)>, pictures: impl Iterator<Item = &'a Picture>) -> Vec<u8> {
    let jpegs: Vec<Vec<u8>> = pictures.map(Picture::to_jpeg).collect();
    let lengths = jpegs.iter().map(Vec::len).collect();
    [
        wire::write(&Contents { doubts, lengths }),
        vec![b'\n'],
        jpegs.concat(),
    ]
    .concat()
}

/// Takes at most so many pictures, of at most so many megapixels each.
fn read(
    bytes: &[u8],
    most: usize,
    megapixels: u64,
) -> Result<(Contents, Vec<Arc<Picture>>), String> {
    let end = bytes.iter().position(|byte| *byte == b'\n');
    let (line, rest) = bytes.split_at(end.ok_or(UNREADABLE)?);
    let (contents, mut rest): (Contents, _) = (wire::read(line)?, &rest[1..]);
    let picture = |length: &usize| {
        let jpeg = rest.split_off(..*length).ok_or(UNREADABLE)?;
        Picture::decoded(jpeg, megapixels).map(Arc::new)
    };
    let pictures = contents.lengths.iter().take(most).map(picture);
    let pictures = pictures.collect::<Result<_, _>>()?;
    Ok((contents, pictures))
}

pub(super) fn write_view(picture: &Picture) -> Vec<u8> {
    write(Vec::new(), [picture].into_iter())
}

pub(super) fn read_view(bytes: &[u8]) -> Result<Arc<Picture>, String> {
    Ok(read(bytes, 1, VIDEO_MEGAPIXELS)?
        .1
        .pop()
        .ok_or(UNREADABLE)?)
}

pub(super) fn write_doubts(doubts: &DoubtPictures) -> Vec<u8> {
    let latest = || doubts.0.iter().rev().take(MAX_DOUBTS);
    let pictures = latest().flat_map(|(_, pair)| [&*pair.before, &*pair.after]);
    write(latest().map(|(place, _)| *place).collect(), pictures)
}

pub(super) fn read_doubts(bytes: &[u8]) -> Result<DoubtPictures, String> {
    if bytes.is_empty() {
        return Ok(DoubtPictures::default());
    }
    let (contents, pictures) = read(bytes, 2 * MAX_DOUBTS, THUMBNAIL_MEGAPIXELS)?;
    let pairs = pictures.as_chunks().0.iter().cloned();
    let pairs = pairs.map(|[before, after]| MovePictures { before, after });
    Ok(DoubtPictures(
        contents.doubts.into_iter().zip(pairs).collect(),
    ))
}
