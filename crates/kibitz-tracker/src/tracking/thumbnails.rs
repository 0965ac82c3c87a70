//! A game's pictures as people see them. They are small enough to outlast the evidence.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::orientation::Orientation;
use crate::vision::{Grid, warp};
use kibitz_capture::Picture;

/// The side of one in pixels, and its margin in squares.
const SIDE: usize = 180;
const MARGIN: f64 = 0.5;

/// The board before and after a move, White at the bottom, to judge a doubt by.
#[derive(Debug, Clone)]
pub struct MovePictures {
    /// The last picture before the move.
    pub before: Arc<Picture>,
    /// The picture on which it was read.
    pub after: Arc<Picture>,
}

enum Stored {
    /// Still the whole frame, with the board's place in it.
    Frame(Arc<Picture>, Grid),
    Jpeg(Vec<u8>),
}

struct Thumbnail {
    stored: Stored,
    /// Whoever shows it gets the same one again.
    shown: Mutex<(Weak<Picture>, Orientation)>,
}

/// By the pictures' numbers.
#[derive(Default)]
pub(super) struct Thumbnails(BTreeMap<usize, Thumbnail>);

impl Thumbnails {
    /// Holds on to a frame until the next is added or [`Self::shrink`] is called.
    pub fn add(&mut self, number: usize, frame: &Arc<Picture>, grid: Grid) {
        self.shrink();
        let stored = Stored::Frame(frame.clone(), grid);
        let shown = Mutex::default();
        self.0.insert(number, Thumbnail { stored, shown });
    }

    /// Lets go of the newest one's frame.
    pub fn shrink(&mut self) {
        if let Some(Thumbnail { stored, .. }) = self.0.values_mut().next_back()
            && let Stored::Frame(frame, grid) = stored
        {
            *stored = Stored::Jpeg(warp(frame, grid, SIDE, MARGIN).to_jpeg());
        }
    }

    pub fn get(&self, number: usize, orientation: Orientation) -> Option<Arc<Picture>> {
        let thumbnail = self.0.get(&number)?;
        let mut shown = thumbnail
            .shown
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        shown
            .0
            .upgrade()
            .filter(|_| shown.1 == orientation)
            .or_else(|| {
                let learnt = match &thumbnail.stored {
                    Stored::Frame(frame, grid) => warp(frame, grid, SIDE, MARGIN),
                    Stored::Jpeg(jpeg) => Picture::decoded(jpeg, 1).ok()?,
                };
                let mut bgr = learnt.bgr().to_vec();
                orientation.turn_picture(bgr.as_chunks_mut::<3>().0, SIDE);
                let picture = Arc::new(Picture::from_bgr(SIDE, SIDE, bgr)?);
                *shown = (Arc::downgrade(&picture), orientation);
                Some(picture)
            })
    }

    pub fn renumber(&mut self, old: usize, new: usize) {
        if let Some(thumbnail) = self.0.remove(&old) {
            self.0.insert(new, thumbnail);
        }
    }

    pub fn retain(&mut self, is_wanted: impl Fn(usize) -> bool) {
        self.0.retain(|number, _| is_wanted(*number));
    }
}
