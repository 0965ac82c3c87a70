//! What stands on the board, whether or not any game explains it.

use shakmaty::{Bitboard, Board, ByColor, Color, Square};

use super::Tracker;
use crate::capture::Frame;
use crate::tracking::follower::Follower;
use crate::tracking::story::Story;
use crate::vision::{Comparison, Evidence, Glance, Judge};

/// A picture that hides more squares has a hand at work in it, and is not worth reading.
const MOST_HIDDEN: usize = 6;

/// The board as the last calm picture showed it. A picture tells sides, not kinds of piece.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// The squares that each side's pieces stand on.
    pub sides: ByColor<Bitboard>,
    /// The last placement that was understood.
    pub understood: Board,
}

impl Standing {
    /// A board that stands just as it was understood.
    pub fn of(understood: &Board) -> Self {
        Self {
            sides: ByColor::new_with(|side| understood.by_color(side)),
            understood: understood.clone(),
        }
    }

    /// The same, with this side's piece or none on one square.
    pub fn with(mut self, square: Square, seen: Option<Color>) -> Self {
        for side in Color::ALL {
            self.sides[side].set(square, seen == Some(side));
        }
        self
    }

    /// Whose piece stands on a square.
    pub fn side_at(&self, square: Square) -> Option<Color> {
        (Color::ALL.into_iter()).find(|side| self.sides[*side].contains(square))
    }
}

/// The last standing, and the game and the picture that were last looked at for it.
#[derive(Default)]
pub(super) struct Lookout {
    standing: Option<Standing>,
    looked_at: Option<(usize, usize)>,
}

impl Tracker {
    /// What stands on the board. It is known from the first game on, and also between games.
    pub fn standing(&self) -> Option<&Standing> {
        self.lookout.standing.as_ref()
    }

    pub(super) fn note_standing(&mut self, frame: &Frame) -> Option<()> {
        let game = self.followers.len();
        let follower = self.followers.last_mut()?;
        let (best, latest) = (follower.beam.best(), follower.archive.latest());
        let known = self.lookout.standing.as_ref();
        let standing = if follower.is_closed {
            // A closed game still knows best what this board and these pieces look like.
            let before = &follower.archive.get(best.picture)?.evidence;
            match follower.observer.glance(frame, before, self.options.finder) {
                Glance::Calm(now) => read(follower, &now, known)?,
                _ => return None,
            }
        } else if best.picture == latest {
            believed(best)
        } else if self.lookout.looked_at.replace((game, latest)) != Some((game, latest)) {
            read(follower, &follower.archive.get(latest)?.evidence, known)?
        } else {
            return None;
        };
        self.lookout.standing = Some(standing);
        Some(())
    }
}

/// What a story takes the board to show, which may be no position of its game.
fn believed(story: &Story) -> Standing {
    Standing {
        understood: story.settled().1.clone(),
        ..Standing::of(&story.shown)
    }
}

/// A square that is hidden now keeps what was `known` of it.
fn read(follower: &Follower, now: &Evidence, known: Option<&Standing>) -> Option<Standing> {
    let best = follower.beam.best();
    let before = &follower.archive.get(best.picture)?.evidence;
    if (now.hidden & !before.hidden).count() > MOST_HIDDEN {
        return None;
    }
    let comparison = Comparison::since(before, now, &best.shown);
    let faults = Judge::new(&comparison, &best.shown).faults(&best.shown);
    let seen = faults.iter().map(|fault| (fault.square, fault.seen));
    let hidden =
        (now.hidden.into_iter()).filter_map(|square| Some((square, known?.side_at(square))));
    let mend = |standing: Standing, (square, side)| standing.with(square, side);
    Some(seen.chain(hidden).fold(believed(best), mend))
}
