//! Pictures as messages: a line of JSON that says what follows, and then the JPEGs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::wire;
use crate::capture::Picture;
use crate::table::DoubtPictures;
use crate::tracking::MovePictures;

/// Only a board's latest doubts are sent. Earlier ones have been looked at, or never will be.
const MOST_DOUBTS: usize = 16;

const DAMAGED: &str = "its picture cannot be read; give Kibitz topics of its own";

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

fn read(bytes: &[u8]) -> Result<(Contents, Vec<Arc<Picture>>), &'static str> {
    let end = bytes
        .iter()
        .position(|byte| *byte == b'\n')
        .ok_or(DAMAGED)?;
    let (contents, mut rest): (Contents, _) = (wire::read(&bytes[..end])?, &bytes[end + 1..]);
    let picture = |length: &usize| Picture::from_jpeg(rest.split_off(..*length)?).map(Arc::new);
    let pictures = contents.lengths.iter().take(2 * MOST_DOUBTS).map(picture);
    let pictures = pictures.collect::<Option<_>>().ok_or(DAMAGED)?;
    Ok((contents, pictures))
}

pub(super) fn write_view(picture: &Picture) -> Vec<u8> {
    write(Vec::new(), [picture].into_iter())
}

pub(super) fn read_view(bytes: &[u8]) -> Result<Arc<Picture>, &'static str> {
    read(bytes)?.1.pop().ok_or(DAMAGED)
}

pub(super) fn write_doubts(doubts: &DoubtPictures) -> Vec<u8> {
    let latest = || doubts.0.iter().rev().take(MOST_DOUBTS);
    let pictures = latest().flat_map(|(_, pair)| [&*pair.before, &*pair.after]);
    write(latest().map(|(place, _)| *place).collect(), pictures)
}

pub(super) fn read_doubts(bytes: &[u8]) -> Result<DoubtPictures, &'static str> {
    if bytes.is_empty() {
        return Ok(DoubtPictures::default());
    }
    let (contents, pictures) = read(bytes)?;
    let pairs = pictures.as_chunks().0.iter().cloned();
    let pairs = pairs.map(|[before, after]| MovePictures { before, after });
    Ok(DoubtPictures(
        contents.doubts.into_iter().zip(pairs).collect(),
    ))
}
