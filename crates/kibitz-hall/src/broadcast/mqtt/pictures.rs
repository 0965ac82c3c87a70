//! Pictures as messages: a line of JSON that says what follows, and then the JPEGs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::wire::{self, MessageError};
use kibitz_capture::{Picture, VIDEO_MEGAPIXELS};
use kibitz_ecs::table::DoubtPictures;
use kibitz_tracker::tracking::MovePictures;

/// Only a board's latest doubts are sent. The operator is unlikely to need earlier ones.
const MAX_DOUBTS: usize = 16;

/// A doubt's pictures are thumbnails, far smaller than this.
const THUMBNAIL_MEGAPIXELS: u64 = 1;

#[derive(Serialize, Deserialize)]
struct PictureIndex {
    /// The game and the ply of each pair of pictures, if they show doubts.
    doubts: Vec<(usize, usize)>,
    lengths: Vec<usize>,
}

fn write<'a>(doubts: Vec<(usize, usize)>, pictures: impl Iterator<Item = &'a Picture>) -> Vec<u8> {
    let jpegs: Vec<Vec<u8>> = pictures.map(Picture::to_jpeg).collect();
    let lengths = jpegs.iter().map(Vec::len).collect();
    [
        wire::write(&PictureIndex { doubts, lengths }),
        vec![b'\n'],
        jpegs.concat(),
    ]
    .concat()
}

/// Reads at most `most` pictures, each of at most `megapixels`.
fn read(
    bytes: &[u8],
    most: usize,
    megapixels: u64,
) -> Result<(PictureIndex, Vec<Arc<Picture>>), MessageError> {
    let end = bytes.iter().position(|byte| *byte == b'\n');
    let (line, rest) = bytes.split_at(end.ok_or(MessageError::Unreadable)?);
    let (contents, mut rest): (PictureIndex, _) = (wire::read(line)?, &rest[1..]);
    let picture = |length: &usize| {
        let jpeg = rest.split_off(..*length).ok_or(MessageError::Unreadable)?;
        Ok::<_, MessageError>(Arc::new(Picture::decoded(jpeg, megapixels)?))
    };
    let pictures = contents.lengths.iter().take(most).map(picture);
    let pictures = pictures.collect::<Result<_, _>>()?;
    Ok((contents, pictures))
}

pub(super) fn write_view(picture: &Picture) -> Vec<u8> {
    write(Vec::new(), [picture].into_iter())
}

pub(super) fn read_view(bytes: &[u8]) -> Result<Arc<Picture>, MessageError> {
    let (_, mut pictures) = read(bytes, 1, VIDEO_MEGAPIXELS)?;
    pictures.pop().ok_or(MessageError::Unreadable)
}

pub(super) fn write_doubts(doubts: &DoubtPictures) -> Vec<u8> {
    let latest = || doubts.0.iter().rev().take(MAX_DOUBTS);
    let pictures = latest().flat_map(|(_, pair)| [&*pair.before, &*pair.after]);
    write(latest().map(|(place, _)| *place).collect(), pictures)
}

pub(super) fn read_doubts(bytes: &[u8]) -> Result<DoubtPictures, MessageError> {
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
