//! The pictures of a game that are kept, so that it can be read again.

use std::collections::{BTreeSet, VecDeque};

use shakmaty::Bitboard;

use super::thumbnails::Thumbnails;
use crate::decoder::Line;
use crate::vision::Evidence;

/// At 150 to 270 kB each, by the view, these hold a picture of each move of a usual game.
const MAX_BYTES: usize = 28 << 20;
/// Bounds the time that reading a game again takes.
const MAX_PICTURES: usize = 320;
/// One kept picture.
#[derive(Clone)]
pub(super) struct StoredObservation {
    pub evidence: Evidence,
    /// Its stamp, if it is from a video.
    pub at: Option<f64>,
    /// The squares that a hand hides.
    pub hand: Bitboard,
    /// Whether the frames around it show an arm at work.
    pub has_moving_arm: bool,
    /// Whether anything moved between it and the frame before.
    pub is_moving: bool,
    /// Whether the board was left alone for a while before it.
    pub follows_pause: bool,
    /// Whether less has changed since the picture before it than a move changes.
    pub is_repeat: bool,
}

/// Pictures by their number in the game, from 0.
pub(super) struct Archive {
    /// The squares that lie outside the picture, so that hiding them takes no hand.
    outside: Bitboard,
    pictures: VecDeque<(usize, StoredObservation)>,
    next: usize,
    pub thumbnails: Thumbnails,
}

impl Archive {
    pub fn new(outside: Bitboard) -> Self {
        Self {
            outside,
            pictures: VecDeque::new(),
            next: 0,
            thumbnails: Thumbnails::default(),
        }
    }

    /// A copy of the pictures from one on.
    pub fn since(&self, number: usize) -> Self {
        let pictures = self.pictures.iter().filter(|kept| kept.0 >= number);
        Self {
            pictures: pictures.cloned().collect(),
            next: self.next,
            ..Self::new(self.outside)
        }
    }

    /// The squares that a hand hides in a picture.
    pub fn hand_in(&self, evidence: &Evidence) -> Bitboard {
        evidence.hidden & !self.outside
    }

    pub fn first(&self) -> Option<&StoredObservation> {
        self.pictures.front().map(|kept| &kept.1)
    }

    /// The number of the picture that is kept before one, or else its own.
    pub fn previous(&self, number: usize) -> usize {
        let mut numbers = self.pictures.iter().map(|kept| kept.0);
        numbers.rfind(|kept| *kept < number).unwrap_or(number)
    }

    pub fn get(&self, number: usize) -> Option<&StoredObservation> {
        let index = self
            .pictures
            .binary_search_by_key(&number, |kept| kept.0)
            .ok()?;
        self.pictures.get(index).map(|kept| &kept.1)
    }

    pub fn get_mut(&mut self, number: usize) -> Option<&mut StoredObservation> {
        let kept = self.pictures.iter_mut().rfind(|kept| kept.0 == number)?;
        Some(&mut kept.1)
    }

    /// The number of the newest picture.
    pub fn latest(&self) -> usize {
        let newest = self.pictures.back().map(|kept| kept.0);
        newest.unwrap_or(self.next.saturating_sub(1))
    }

    /// The numbers of the pictures kept after one.
    pub fn after(&self, number: usize) -> impl Iterator<Item = usize> {
        self.pictures
            .iter()
            .map(|kept| kept.0)
            .filter(move |kept| *kept > number)
    }

    pub fn push(&mut self, picture: StoredObservation) -> usize {
        self.pictures.push_back((self.next, picture));
        self.next += 1;
        self.latest()
    }

    /// Gives the newest picture a later number: the one that it has in a journal.
    pub fn renumber_latest(&mut self, number: usize) {
        if let Some(latest) = self.pictures.back_mut() {
            self.thumbnails.renumber(latest.0, number);
            (latest.0, self.next) = (number, number + 1);
        }
    }

    /// Leaves the numbers below this one to pictures that are gone.
    pub fn skip_to(&mut self, number: usize) {
        self.next = self.next.max(number);
    }

    /// Drops the newest picture, which told nothing.
    pub fn pop(&mut self) {
        self.pictures.pop_back();
        self.next -= 1;
    }

    pub fn clear(&mut self) {
        self.pictures.clear();
        self.thumbnails = Thumbnails::default();
    }

    /// Makes room by dropping the oldest picture that is not needed, one without a move if any.
    pub fn trim(&mut self, is_needed: impl Fn(usize) -> bool, game: &Line) {
        let Some(((_, new), older)) = self.pictures.make_contiguous().split_last_mut() else {
            return;
        };
        older
            .iter_mut()
            .for_each(|(_, old)| old.evidence.drop_outlines(&new.evidence));
        let room = (MAX_BYTES / new.evidence.bytes()).min(MAX_PICTURES);
        if self.pictures.len() > room {
            let cited = Cited::by(game);
            let old = self.pictures.iter().take(room / 2).enumerate();
            let spare = old.filter(|(_, kept)| !is_needed(kept.0));
            if let Some((index, _)) = spare.min_by_key(|(_, kept)| cited.after.contains(&kept.0)) {
                self.pictures.remove(index);
            }
            self.drop_unseen_thumbnails(&cited);
        }
    }

    /// Keeps of a game that is over only what a correction needs: the pictures of its moves, and
    /// those from the last one that was understood.
    pub fn compact(&mut self, understood: usize, game: &Line) {
        let cited = &Cited::by(game);
        self.pictures
            .retain(|(number, _)| *number >= understood || cited.holds(*number));
        self.drop_unseen_thumbnails(cited);
    }

    fn drop_unseen_thumbnails(&mut self, cited: &Cited) {
        let is_kept = |number| self.pictures.iter().any(|kept| kept.0 == number);
        self.thumbnails
            .retain(|number| cited.holds(number) || is_kept(number));
    }
}

/// The pictures that a game's moves name.
struct Cited {
    before: BTreeSet<usize>,
    /// With the game's first.
    after: BTreeSet<usize>,
}

impl Cited {
    fn by(game: &Line) -> Self {
        let origins = game.ancestry().filter_map(Line::last);
        let (before, mut after): (BTreeSet<_>, BTreeSet<_>) = origins
            .map(|(_, origin)| (origin.before, origin.picture))
            .unzip();
        after.insert(0);
        Self { before, after }
    }

    fn holds(&self, number: usize) -> bool {
        self.before.contains(&number) || self.after.contains(&number)
    }
}
