//! A kept picture as the decoder is given it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use shakmaty::{Bitboard, Board, ByColor};

use super::archive::{Archive, StoredObservation};
use crate::decoder::{Facts, Observation, Traffic};
use crate::vision::{Comparison, Evidence, ImageScorer};

pub(super) struct ArchivedPicture<'a> {
    archive: &'a Archive,
    stored: &'a StoredObservation,
    facts: Facts,
    /// By the earlier picture's number.
    comparisons: RefCell<BTreeMap<usize, Rc<Comparison>>>,
}

impl Archive {
    pub fn observation(&self, number: usize) -> Option<ArchivedPicture<'_>> {
        let stored = self.get(number)?;
        let facts = Facts {
            number,
            previous: self.previous(number),
            at: stored.at,
            hidden: stored.evidence.hidden,
            hand: stored.hand,
            has_moving_arm: stored.has_moving_arm,
            is_moving: stored.is_moving,
            is_repeat: stored.is_repeat,
            follows_pause: stored.follows_pause,
        };
        Some(ArchivedPicture {
            archive: self,
            stored,
            facts,
            comparisons: RefCell::default(),
        })
    }
}

impl Observation for ArchivedPicture<'_> {
    type Scorer = ImageScorer;

    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn scorer(&self, earlier: usize, shown: &Board) -> Option<ImageScorer> {
        let (before, now) = (&self.archive.get(earlier)?.evidence, &self.stored.evidence);
        let compare = || {
            Rc::new(if earlier == self.facts.number {
                Comparison::alone(now)
            } else {
                Comparison::since(before, now, shown)
            })
        };
        let comparison = self
            .comparisons
            .borrow_mut()
            .entry(earlier)
            .or_insert_with(compare)
            .clone();
        Some(ImageScorer::new(comparison, shown))
    }

    fn traffic(&self, earlier: usize, shown: &Board) -> Option<ByColor<Traffic>> {
        let before = self
            .archive
            .get(earlier)
            .filter(|_| !self.facts.has_hand())?;
        traffic_between(shown, &before.evidence, &self.stored.evidence)
    }
}

/// By the blobs of two pictures, if both have colour masks. What a hand hides in the first is taken
/// from `board`, and what it hides in the second has not changed.
pub(super) fn traffic_between(
    board: &Board,
    before: &Evidence,
    after: &Evidence,
) -> Option<ByColor<Traffic>> {
    let (old, new) = (before.blobs()?, after.blobs()?);
    let mend = |seen: Bitboard, hidden: Bitboard, known| (seen & !hidden) | (hidden & known);
    Some(ByColor::new_with(|side| {
        let old = mend(old[side].squares, before.hidden, board.by_color(side));
        Traffic::between(old, mend(new[side].squares, after.hidden, old))
    }))
}
