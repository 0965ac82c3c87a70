//! The pictures of a game that are kept, so that it can be read again.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::capture::Picture;
use crate::vision::Evidence;

/// At about 250 kB each, these are the pictures of a long game.
const MOST_PICTURES: usize = 320;

/// The board before and after a move, White at the bottom, to judge a doubt by.
#[derive(Debug, Clone)]
pub struct MovePictures {
    /// The last calm picture before the move.
    pub before: Arc<Picture>,
    /// The picture on which it was read.
    pub after: Arc<Picture>,
}

/// One kept picture.
pub(super) struct Exhibit {
    pub evidence: Evidence,
    /// Its stamp, if it is from a video.
    pub at: Option<f64>,
    /// Whether a hand hides part of the board.
    pub has_hand: bool,
    /// Whether less has changed since the picture before it than a move changes.
    pub is_repeat: bool,
    /// For people to look at.
    pub thumbnail: Option<Arc<Picture>>,
}

/// Pictures by their number in the game, from 0.
#[derive(Default)]
pub(super) struct Archive {
    exhibits: VecDeque<(usize, Exhibit)>,
    next: usize,
}

impl Archive {
    pub fn get(&self, number: usize) -> Option<&Exhibit> {
        let index = self
            .exhibits
            .binary_search_by_key(&number, |kept| kept.0)
            .ok()?;
        self.exhibits.get(index).map(|kept| &kept.1)
    }

    pub fn get_mut(&mut self, number: usize) -> Option<&mut Exhibit> {
        let kept = self.exhibits.iter_mut().rfind(|kept| kept.0 == number)?;
        Some(&mut kept.1)
    }

    /// The number of the newest picture.
    pub fn latest(&self) -> usize {
        let newest = self.exhibits.back().map(|kept| kept.0);
        newest.unwrap_or(self.next.saturating_sub(1))
    }

    /// The numbers of the pictures kept after one.
    pub fn after(&self, number: usize) -> impl Iterator<Item = usize> {
        self.exhibits
            .iter()
            .map(|kept| kept.0)
            .filter(move |kept| *kept > number)
    }

    pub fn push(&mut self, exhibit: Exhibit) -> usize {
        self.exhibits.push_back((self.next, exhibit));
        self.next += 1;
        self.latest()
    }

    /// Gives the newest picture a later number: the one that it has in a journal.
    pub fn renumber_latest(&mut self, number: usize) {
        if let Some(latest) = self.exhibits.back_mut() {
            (latest.0, self.next) = (number, number + 1);
        }
    }

    /// Leaves the numbers below this one to pictures that are gone.
    pub fn skip_to(&mut self, number: usize) {
        self.next = self.next.max(number);
    }

    /// Drops the newest picture, which told nothing.
    pub fn pop(&mut self) {
        self.exhibits.pop_back();
        self.next -= 1;
    }

    pub fn clear(&mut self) {
        self.exhibits.clear();
    }

    /// Makes room by dropping the oldest picture that is not needed, one without a move if any.
    pub fn trim(&mut self, is_needed: impl Fn(usize) -> bool, shows_move: impl Fn(usize) -> bool) {
        if self.exhibits.len() > MOST_PICTURES {
            let old = self.exhibits.iter().take(MOST_PICTURES / 2).enumerate();
            let spare = old.filter(|(_, kept)| !is_needed(kept.0));
            if let Some((index, _)) = spare.min_by_key(|(_, kept)| shows_move(kept.0)) {
                self.exhibits.remove(index);
            }
        }
    }
}
