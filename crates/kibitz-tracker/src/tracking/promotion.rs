//! What the recogniser says of a promoted piece.

use shakmaty::{Bitboard, ByRole, Position, Role, Square, attacks};

use super::follower::Follower;
use crate::decoder::{Beam, DOUBTFUL, Event, Line};
use crate::orientation::Orientation;
use crate::vision::recognition::{KnownSet, kinds};
use kibitz_capture::Frame;

/// How much better than any other a queen's shape has to fit to leave no doubt.
const IS_A_QUEEN: f32 = 5.0;
/// How much better another shape has to fit to be believed. Queens are nearly all of promotions, and some are
/// borrowed from another set or are a rook upside down.
const IS_OTHERWISE: f32 = 3.0;
/// The most by which a shape puts another piece ahead of the queen. It leaves a doubt.
const MAX_LEAD_OVER_QUEEN: f32 = 4.5;

/// The most places and surroundings in which one promoted piece is looked at.
const MAX_SIGHTS: usize = 4;
/// The most pictures of each. The first often has the fingers that brought the piece.
const MAX_LOOKS: usize = 3;

/// A hand within this many squares spoils a look at a piece.
const HAND_REACH: u32 = 3;

/// A promoted piece on one square, among the same neighbours.
struct Sight {
    place: (Square, Bitboard),
    /// How much better than a queen each shape fitted, in each picture.
    looks: Vec<ByRole<f32>>,
}

impl Sight {
    /// The middle one of three looks, or else the last.
    fn fit(&self, role: Role) -> f32 {
        match self.looks.iter().map(|look| look[role]).collect::<Vec<_>>()[..] {
            [a, b, c] => c.clamp(a.min(b), a.max(b)),
            [.., last] => last,
            [] => 0.0,
        }
    }
}

/// What has been seen of one promoted piece.
struct Promoted {
    /// The line that ends in its promotion.
    line: Line,
    sights: Vec<Sight>,
    /// What the hypotheses have been charged for each piece that it may be.
    charged: ByRole<f32>,
}

/// The promoted pieces of a game.
#[derive(Default)]
pub(super) struct Promotions(Vec<Promoted>);

/// The cost of each kind for the piece on a square of the picture, if one is seen there.
type Recogniser<'a> = &'a dyn Fn(Square) -> Option<ByRole<f32>>;

impl Follower {
    /// Takes the frame that was read last, which shows the line's last position.
    pub fn look_at_promotions(&mut self, frame: &Frame, set: &KnownSet) -> Option<()> {
        let is_due = self.beam.best().line.promoted().any() && !self.beam.is_provisional();
        let hand = self
            .archive
            .get(self.archive.latest())
            .filter(|_| is_due)?
            .hand;
        let (grid, camera) = (self.observer.grid(), self.observer.camera());
        let recognise = |square: Square| {
            let is_clear = hand.into_iter().all(|it| it.distance(square) > HAND_REACH);
            let place = is_clear.then_some((&*frame.picture, &grid))?;
            kinds(place, camera, square.into(), &set.examples())
                .pop()?
                .1
        };
        self.promotions.weigh(&mut self.beam, &recognise);
        self.sync_with_beam();
        Some(())
    }
}

impl Promotions {
    /// Looks at the promoted pieces in a picture that shows the best hypothesis's position,
    /// and charges every hypothesis by their shapes.
    fn weigh(&mut self, beam: &mut Beam, recognise: Recogniser) {
        let (best, orientation) = (beam.best().line.clone(), beam.best().setup.orientation);
        for line in best.ancestry().filter(|line| {
            line.last()
                .is_some_and(|(last, origin)| last.is_promotion() && !origin.vouched)
        }) {
            if self.0.iter().all(|promoted| {
                promoted.line.len() != line.len() || promoted.role_in(line).is_none()
            }) {
                self.0.push(Promoted::new(line));
            }
        }
        for promoted in self
            .0
            .iter_mut()
            .filter(|promoted| promoted.role_in(&best).is_some())
        {
            let charged = promoted.charged;
            promoted.look(&best, recognise, orientation);
            let change = |role: Role| promoted.charged[role] - charged[role];
            beam.charge(|line| promoted.role_in(line).map(change));
        }
    }
}

impl Promoted {
    fn new(line: &Line) -> Self {
        Self {
            line: line.clone(),
            sights: Vec::new(),
            charged: ByRole {
                queen: 0.0,
                ..ByRole::new_with(|_| Event::Underpromotion.cost())
            },
        }
    }

    /// What the pawn became in a line, if that line has this promotion.
    fn role_in(&self, line: &Line) -> Option<Role> {
        let ((own, _), there) = (self.line.last()?, line.cut(self.line.len()));
        let (theirs, origin) = there.last()?;
        let is_same = there.len() == self.line.len()
            && (own.from(), own.to()) == (theirs.from(), theirs.to());
        theirs.promotion().filter(|_| is_same && !origin.vouched)
    }

    /// Where the piece stands at the end of a line, unless it has been taken.
    fn square_in(&self, line: &Line) -> Option<Square> {
        let mut later = line.after(self.line.len()).into_iter();
        later.try_fold(self.line.last()?.0.to(), |square, (legal, _)| {
            match legal.from() {
                Some(from) if from == square => Some(legal.to()),
                _ => (legal.to() != square).then_some(square),
            }
        })
    }

    fn look(&mut self, line: &Line, recognise: Recogniser, orientation: Orientation) -> Option<()> {
        let square = self.square_in(line)?;
        let neighbours = line.position().board().occupied() & attacks::king_attacks(square);
        let place = (square, neighbours);
        let known = self.sights.iter().position(|sight| sight.place == place);
        let has_room = |sight: usize| self.sights[sight].looks.len() < MAX_LOOKS;
        known
            .map_or(self.sights.len() < MAX_SIGHTS, has_room)
            .then_some(())?;
        let costs = recognise(orientation.square(square))?;
        if known.is_none() {
            let looks = Vec::new();
            self.sights.push(Sight { place, looks });
        }
        let sight = known.unwrap_or(self.sights.len() - 1);
        self.sights[sight]
            .looks
            .push(costs.map(|cost| costs.queen - cost));
        // The same sight again repeats its own error, so only different ones add up.
        let total = |role| self.sights.iter().map(|sight| sight.fit(role)).sum::<f32>();
        let spread = (self.sights.len() as f32).sqrt();
        self.charged = costs_of(ByRole::new_with(|role| total(role) / spread));
        Some(())
    }
}

/// The cost of each piece that a pawn may have become, a queen's being none.
///
/// A shape alone never makes another piece sure: the queen stays close enough to be named.
fn costs_of(fits: ByRole<f32>) -> ByRole<f32> {
    // A pawn that is not replaced counts as a queen.
    let queen = fits.queen.max(fits.pawn - IS_OTHERWISE);
    let lesser = fits.rook.max(fits.bishop).max(fits.knight);
    let cost_of_best = match lesser - queen {
        lead if lead < -IS_A_QUEEN => DOUBTFUL + 0.3 * (-IS_A_QUEEN - lead).min(10.0),
        lead if lead < IS_OTHERWISE => {
            DOUBTFUL * (IS_OTHERWISE - lead) / (IS_OTHERWISE + IS_A_QUEEN)
        }
        lead => -(lead - IS_OTHERWISE).min(MAX_LEAD_OVER_QUEEN),
    };
    // The lesser pieces keep their order, for when a later move rules some of them out.
    let mut costs = fits.map(|fit| cost_of_best + (lesser - fit).min(MAX_LEAD_OVER_QUEEN));
    costs.queen = 0.0;
    costs
}
