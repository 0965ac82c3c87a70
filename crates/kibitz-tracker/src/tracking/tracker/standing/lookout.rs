//! Follows the pieces from one calm picture to the next, where no game does.

use shakmaty::{Bitboard, Board, Position};

use super::search::Search;
use super::{Standing, sides, unlike};
use crate::tracking::Status;
use crate::tracking::follower::Follower;
use crate::tracking::trouble::within_one_move;
use crate::vision::{Comparison, Evidence, Judge};

/// A picture that hides more squares has a hand at work in it, and is not worth reading.
const MOST_HIDDEN: usize = 6;
/// The one that it has left, and the one that it stands on.
const SQUARES_OF_A_STRAY: usize = 2;
/// People who play on for so many plies agree with the game, whatever the board seems to show.
const CONVINCING_PLIES: usize = 4;

/// Each follower needs a new one, since pictures of two cannot be compared.
#[derive(Default)]
pub(in crate::tracking) struct Lookout {
    pub(super) standing: Option<Standing>,
    /// The same, with the kind that fits best for each piece that is not named.
    outlines: Board,
    /// The picture that shows it, unless that is the anchor.
    picture: Option<Evidence>,
    /// The last picture that was taken to show a position of the game, and that position.
    anchor: (usize, Board),
    /// The number of the game's picture that was looked at last.
    looked_at: Option<usize>,
    /// The game's length when it took a scramble for moves, while the board still belies them.
    disputed_at: Option<usize>,
}

impl Lookout {
    /// A game's status, unless the board belies it.
    pub fn overrule(&self, status: Status) -> Status {
        match (status, self.disputed_at.map(|_| self.disorder())) {
            (Status::WhiteToMove | Status::BlackToMove, Some(squares)) if squares.any() => {
                let squares = squares.into_iter().collect();
                Status::Lost { squares }
            }
            (status, _) => status,
        }
    }

    /// Whether it has seen the same pieces astray as spoil a new game's first picture. That is
    /// judged leniently, since it has to teach what the pieces look like. A first move may be made.
    pub fn objects_to(&self, new: &Follower) -> bool {
        let (Some(standing), Some(first)) = (&self.standing, new.archive.get(0)) else {
            return false;
        };
        let start = new.start.position();
        // White may have changed ends.
        let ways = [standing.sides, standing.sides.map(Bitboard::rotate_180)];
        let [kept, turned] = ways.map(|sides| unlike(sides, start.board()));
        let astray = std::cmp::min_by_key(kept, turned, |squares| squares.count());
        let agreed = astray & miscoloured(&first.evidence, start.board());
        agreed.more_than_one() && !within_one_move(agreed, start)
    }

    /// Keeps up with a game that is open. A story allows for one stray piece, and may bend a
    /// scramble to fit that, so after a scramble its word is checked.
    pub(super) fn accompany(&mut self, follower: &Follower) -> Option<()> {
        let (best, latest) = (follower.beam.best(), follower.archive.latest());
        let ((settled, shown), plies) = (best.settled(), best.line.len());
        if self.standing.is_none() {
            self.anchor = (settled, shown.clone());
            self.believe(shown);
        }
        let now = &follower.archive.get(latest)?.evidence;
        let is_new = self.looked_at.replace(latest) != Some(latest);
        // A piece that was lifted and then makes one move is no scramble.
        let is_leap = best
            .line
            .last()
            .is_some_and(|(_, origin)| origin.together > 1);
        let is_wary = self.disputed_at.is_some() || self.disorder().count() > usize::from(!is_leap);
        let is_read =
            is_new && (is_wary || settled != latest) && self.read(follower, now).is_some();
        let standing = self.standing.as_mut()?;
        let has_moved_on = std::mem::replace(&mut standing.understood, shown.clone()) != *shown;
        if (self.anchor.0, &self.anchor.1) == (settled, shown) {
            self.disputed_at = None;
            return Some(());
        }
        if is_wary && is_read {
            // It takes both the way that the pieces went and their colours to overrule a story.
            let wrong = unlike(standing.sides, &best.shown) & miscoloured(now, &best.shown);
            self.disputed_at = wrong.any().then(|| self.disputed_at.unwrap_or(plies));
        }
        // With no new picture, only a person can have changed the game.
        let is_corrected = has_moved_on && !is_new;
        if is_corrected || (self.disputed_at).is_none_or(|since| plies >= since + CONVINCING_PLIES)
        {
            (self.anchor, self.disputed_at) = ((settled, shown.clone()), None);
            if settled == latest {
                self.believe(shown);
            }
        }
        Some(())
    }

    fn believe(&mut self, understood: &Board) {
        (self.outlines, self.picture) = (understood.clone(), None);
        self.standing = Some(Standing::of(understood));
    }

    /// What stands on the board, if more than one piece is astray.
    pub(super) fn scramble(&self) -> Option<&Board> {
        (self.disorder().count() > SQUARES_OF_A_STRAY).then_some(&self.outlines)
    }

    /// The squares that are otherwise than they were understood.
    fn disorder(&self) -> Bitboard {
        let standing = self.standing.as_ref();
        standing.map_or(Bitboard::EMPTY, |it| unlike(it.sides, &it.understood))
    }

    /// Takes the next calm picture, unless too much of it is hidden.
    pub(super) fn read(&mut self, follower: &Follower, now: &Evidence) -> Option<()> {
        let (picture, shown) = &self.anchor;
        let anchor = follower.archive.get(*picture).map(|it| &it.evidence);
        let hidden_anyway = anchor.or(self.picture.as_ref())?.hidden;
        if (now.hidden & !hidden_anyway).count() > MOST_HIDDEN {
            return None;
        }
        let earlier = self.picture.replace(now.clone());
        let comparisons = [(anchor, shown), (earlier.as_ref(), &self.outlines)]
            .map(|(picture, board)| Some((Comparison::since(picture?, now, board), board)));
        let set = follower.start.position().board();
        let search = Search {
            judges: (comparisons.iter().flatten())
                .map(|(comparison, board)| Judge::new(comparison, board))
                .collect(),
            shown,
            last: &self.outlines,
            set,
        };
        self.outlines = search.likeliest(now.hidden);
        let standing = self.standing.as_ref()?.then(sides(&self.outlines), set);
        self.outlines.extend(standing.named.iter());
        self.standing = Some(standing);
        Some(())
    }
}

/// The squares on which a picture's colours alone disagree with a placement.
fn miscoloured(picture: &Evidence, board: &Board) -> Bitboard {
    let faults = Judge::new(&Comparison::alone(picture), board).faults(board);
    faults.iter().map(|fault| fault.square).collect()
}
