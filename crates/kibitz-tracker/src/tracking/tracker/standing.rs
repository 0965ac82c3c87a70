//! Following what stands on the board, whether or not any game explains it.

use kibitz_capture::Frame;
use kibitz_game::Standing;
use shakmaty::{Bitboard, Board, Piece, Position, Square};

use super::Tracker;
use crate::decoder::rearranged;
use crate::placement::{PlacementScorer, differing_sides, sides};
use crate::tracking::Rest;
use crate::tracking::follower::Follower;
use crate::vision::{Comparison, Evidence, FrameResult, ImageScorer};

/// A picture in which a hand hides more squares shows the pieces on their way.
const MAX_HAND_SQUARES: usize = 6;

/// Keeps a [`Standing`]. Each follower needs a new one, since pictures of two cannot be compared.
#[derive(Default)]
pub(super) struct StandingTracker {
    standing: Option<Standing>,
    /// The last picture since the game was closed, and the placement that fits it best.
    last: Option<(Evidence, Board)>,
}

impl StandingTracker {
    /// Whether it has seen the same pieces astray as spoil a new game's first picture. That is
    /// judged leniently, since it has to teach what the pieces look like. A first move may be made.
    pub fn objects_to(&self, new: &Follower) -> bool {
        let (Some(standing), Some(first)) = (&self.standing, new.archive.first()) else {
            return false;
        };
        let setup = &new.beam.best().setup;
        let start = setup.start.position();
        // White may have changed ends.
        let ways = [standing.sides, standing.sides.map(Bitboard::rotate_180)];
        let [kept, turned] =
            ways.map(|it| (it.white ^ start.board().white()) | (it.black ^ start.board().black()));
        let astray = std::cmp::min_by_key(kept, turned, |squares| squares.count());
        let learnt = setup.orientation.board(start.board());
        let faults = ImageScorer::new(Comparison::alone(&first.evidence), &learnt).faults(&learnt);
        let agreed = astray
            & faults
                .iter()
                .map(|fault| setup.orientation.square(fault.square))
                .collect::<Bitboard>();
        let is_one_move = start.legal_moves().into_iter().any(|legal| {
            let mut after = start.clone();
            after.play_unchecked(legal);
            agreed.is_subset(differing_sides(start.board(), after.board()))
        });
        agreed.more_than_one() && !is_one_move
    }

    /// Takes the decoder's account of an open game.
    fn accompany(&mut self, follower: &Follower) -> Option<()> {
        let (account, understood) = (follower.account(), &follower.beam.best().settled.1);
        let is_clear = follower.archive.get(account.picture)?.hand.count() <= MAX_HAND_SQUARES;
        let mut standing = match self.standing.take() {
            Some(standing) if !is_clear && !account.is_at_rest() => standing,
            Some(standing) if !account.is_followed() => standing.then(
                sides(&account.board),
                account.setup.start.position().board(),
            ),
            _ => Standing::of(&account.board),
        };
        standing
            .understood
            .clone_from(if account.is_at_rest() && follower.is_in_step() {
                &account.board
            } else {
                understood
            });
        self.standing = Some(standing);
        Some(())
    }

    /// Takes a picture after the game has been closed, and gives its placement as the board was learnt.
    fn read(&mut self, follower: &Follower, now: Evidence) -> Option<&Board> {
        let (best, account) = (follower.beam.best(), follower.account());
        let orientation = best.setup.orientation;
        let stored = |picture, shown| {
            Some((
                &follower.archive.get(picture)?.evidence,
                orientation.board(shown),
            ))
        };
        let last = self
            .last
            .as_ref()
            .map(|(evidence, board)| (evidence, board.clone()));
        let earlier = [
            stored(best.settled.0, &best.settled.1),
            last.or_else(|| stored(account.picture, &account.shown)),
        ];
        let mut scorers: Vec<ImageScorer> = earlier
            .iter()
            .flatten()
            .map(|(before, shown)| ImageScorer::new(Comparison::since(before, &now, shown), shown))
            .collect();
        let set = best.setup.start.position().board();
        let mut board = orientation.board(&rearranged(
            &mut scorers.iter_mut().collect::<Vec<_>>(),
            &orientation.board(set),
            now.hidden,
        )?);
        let standing = self.standing.as_ref()?.then(sides(&board), set);
        board.extend(standing.named.iter());
        self.standing = Some(standing);
        Some(&self.last.insert((now, orientation.board(&board))).1)
    }
}

impl Tracker {
    /// What stands on the board. It is known from the first game on, and also between games.
    pub fn standing(&self) -> Option<&Standing> {
        self.standing_tracker.standing.as_ref()
    }

    /// Whether the board is left alone.
    pub fn rest(&self) -> Rest {
        match (self.current(), self.standing()) {
            (Some(follower), Some(standing)) => follower.rest(standing),
            (None, _) if self.last_frame.is_some() && !self.may_resume() => Rest::NoGame,
            _ => Rest::Disturbed,
        }
    }

    pub(super) fn note_standing(&mut self, frame: &Frame) {
        self.follow_standing(frame);
        self.name_standing();
    }

    /// Gives the pieces that could not be followed the kinds that a scan was sure of.
    fn name_standing(&mut self) -> Option<()> {
        let ((recognised, grid), own) = (self.joining.recognised()?, self.followers.last()?.grid());
        let is_same_way = grid.distance_to(&own) < own.area().sqrt() / 8.0;
        let standing = self
            .standing_tracker
            .standing
            .as_mut()
            .filter(|_| is_same_way)?;
        let unnamed = !standing.named.occupied();
        let is_new =
            |(at, piece): &(Square, Piece)| (standing.sides[piece.color] & unnamed).contains(*at);
        standing
            .named
            .extend(Vec::from_iter(recognised.iter().filter(is_new)));
        Some(())
    }

    fn follow_standing(&mut self, frame: &Frame) -> Option<()> {
        let follower = self.followers.last_mut()?;
        if !follower.is_closed {
            return self.standing_tracker.accompany(follower);
        }
        // A closed game still knows best what this board and these pieces look like.
        let before = &follower
            .archive
            .get(follower.beam.best().settled.0)?
            .evidence;
        if let FrameResult::Read { evidence, .. } =
            follower
                .observer
                .observe(frame, before, self.options.finder)
            && follower.archive.hand_in(&evidence).count() <= MAX_HAND_SQUARES
        {
            // The light is measured on the bare squares, and pieces that are astray must not pass for those.
            let board = self.standing_tracker.read(follower, *evidence)?;
            follower.observer.expect(board);
        }
        Some(())
    }
}
