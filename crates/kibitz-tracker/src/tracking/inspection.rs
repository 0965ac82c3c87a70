//! What the tracker saw of the last move, for a person to look at.

use std::sync::Arc;

use shakmaty::{ByColor, Move, Position};

use super::follower::Follower;
use super::observation::traffic_between;
use crate::decoder::{Traffic, named_move};
use crate::vision::{Blobs, ColourRange, Masks, NotColoured};
use kibitz_capture::Picture;

/// One picture, as the tracker read it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Still {
    /// The board with half a square round it, White at the bottom, if pictures are kept.
    pub picture: Option<Arc<Picture>>,
    /// Where it shows each side's pieces.
    pub masks: Masks,
    /// In colour mode, each side's boxes and squares.
    pub blobs: Option<ByColor<Blobs>>,
}

/// The evidence for the last move on the board.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Inspection {
    /// The last picture before the move. `None` before the first move.
    pub before: Option<Still>,
    /// The picture on which it was read, or else the latest that was understood.
    pub after: Still,
    /// What each side left and entered: by the blobs in colour mode, or else by the moves read.
    pub traffic: ByColor<Traffic>,
    /// In colour mode, the legal move that this difference names.
    pub named: Option<Move>,
    /// In colour mode, White's and Black's ranges, or why there are none.
    pub ranges: Option<Result<[ColourRange; 2], NotColoured>>,
    /// Whether the pieces taken for White's are the darker ones.
    pub white_is_darker: bool,
}

impl Follower {
    pub fn inspection(&self) -> Option<Inspection> {
        let best = self.beam.best();
        let orientation = best.setup.orientation;
        let still = |picture| {
            self.archive.get(picture).map(|stored| Still {
                picture: self.archive.thumbnails.get(picture, orientation),
                masks: stored.evidence.masks(orientation),
                blobs: stored.evidence.blobs().map(|blobs| {
                    orientation.by_side(blobs.clone().map(|blobs| blobs.oriented(orientation)))
                }),
            })
        };
        let evidence = |picture| self.archive.get(picture).map(|stored| &stored.evidence);
        let origin = best.line.last().map(|(_, origin)| origin);
        let origin = origin.filter(|origin| evidence(origin.picture).is_some());
        let together = origin.map_or(0, |origin| origin.together.max(1));
        let earlier = best.line.cut(best.line.len().saturating_sub(together));
        let (from, to) = (earlier.position(), best.line.position());
        let by_blobs = origin.and_then(|origin| {
            let seen = traffic_between(
                &orientation.board(from.board()),
                evidence(origin.before)?,
                evidence(origin.picture)?,
            )?;
            Some(Traffic::oriented(seen, orientation))
        });
        Some(Inspection {
            before: origin.and_then(|origin| still(origin.before)),
            after: still(origin.map_or(best.picture, |origin| origin.picture))?,
            traffic: by_blobs.unwrap_or_else(|| Traffic::of_boards(from.board(), to.board())),
            named: by_blobs.and_then(|traffic| named_move(from, traffic)),
            ranges: self.colouring.ranges(),
            white_is_darker: (evidence(best.picture)?.white_lead(&orientation.board(&best.shown))
                < 0.0)
                != orientation.has_colours_swapped,
        })
    }
}
