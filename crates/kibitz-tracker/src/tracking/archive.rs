//! The pictures of a game that are kept, so that it can be read again.

use std::collections::{BTreeSet, VecDeque};

use super::line::Line;
use super::thumbnails::Thumbnails;
use crate::vision::Evidence;

/// At 150 to 270 kB each, by the view, these hold a picture of each move of a usual game.
const MOST_BYTES: usize = 28 << 20;
/// Bounds the time that reading a game again takes.
const MOST_PICTURES: usize = 320;
/// One kept picture.
pub(super) struct Exhibit {
    pub evidence: Evidence,
    /// Its stamp, if it is from a video.
    pub at: Option<f64>,
    /// Whether a hand hides part of the board.
    pub has_hand: bool,
    /// Whether less has changed since the picture before it than a move changes.
    pub is_repeat: bool,
}

/// Pictures by their number in the game, from 0.
#[derive(Default)]
pub(super) struct Archive {
    exhibits: VecDeque<(usize, Exhibit)>,
    next: usize,
    pub thumbnails: Thumbnails,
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
        self.exhibits.pop_back();
        self.next -= 1;
    }

    pub fn clear(&mut self) {
        self.exhibits.clear();
        self.thumbnails = Thumbnails::default();
    }

    /// Makes room by dropping the oldest picture that is not needed, one without a move if any.
    pub fn trim(&mut self, is_needed: impl Fn(usize) -> bool, game: &Line) {
        let Some(((_, new), older)) = self.exhibits.make_contiguous().split_last_mut() else {
            return;
        };
        older
            .iter_mut()
            .for_each(|(_, old)| old.evidence.lighten(&new.evidence));
        let room = (MOST_BYTES / new.evidence.bytes()).min(MOST_PICTURES);
        if self.exhibits.len() > room {
            let cited = Cited::by(game);
            let old = self.exhibits.iter().take(room / 2).enumerate();
            let spare = old.filter(|(_, kept)| !is_needed(kept.0));
            if let Some((index, _)) = spare.min_by_key(|(_, kept)| cited.after.contains(&kept.0)) {
                self.exhibits.remove(index);
            }
            self.drop_unseen_thumbnails(&cited);
        }
    }

    /// Keeps of a game that is over only what a correction needs: the pictures of its moves, and
    /// those from the last one that was understood.
    pub fn compact(&mut self, understood: usize, game: &Line) {
        let cited = &Cited::by(game);
        self.exhibits
            .retain(|(number, _)| *number >= understood || cited.holds(*number));
        self.drop_unseen_thumbnails(cited);
    }

    fn drop_unseen_thumbnails(&mut self, cited: &Cited) {
        let is_kept = |number| self.exhibits.iter().any(|kept| kept.0 == number);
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
