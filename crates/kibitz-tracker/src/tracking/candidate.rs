//! A position that has been scanned, and becomes a game once somebody plays on it.

use std::num::NonZeroU32;

use shakmaty::{Board, Color, Position, Role, Square};

use super::scan::{Reading, Sighting};
use super::setup::Beginning;
use crate::decoder::{DOUBTFUL, OpenStart, Prior, STRAINED, Setup};
use crate::orientation::Orientation;
use crate::placement::{PlacementScorer, differing_sides};
use crate::vision::{Comparison, ImageScorer, Turns};
use kibitz_capture::Frame;
use kibitz_game::{Game, Start};

/// With more squares under an arm, a picture is not clear.
const MAX_COVERED: usize = 3;
/// The recogniser may count so many pieces more on the same board.
const MAX_MISCOUNT: usize = 2;
/// A position is of another game if that makes it this much likelier.
const OTHER_GAME: f32 = 10.0;
/// What the colours that were learnt from the picture count for against the recogniser.
const COLOUR_WEIGHT: f32 = 0.4;
const MAX_COLOUR_COST: f32 = 8.0;

pub(super) struct Candidate {
    pub beginning: Beginning,
    /// Whether it is the last game going on, and no other.
    pub follows_gap: bool,
    /// How many pieces its scan seemed to show.
    pieces_seen: usize,
}

impl Candidate {
    /// `None` unless the frame clearly shows a legal position.
    pub fn new(
        frame: &Frame,
        seen: &Sighting,
        turns: Turns,
        last_game: Option<&Game>,
    ) -> Option<Self> {
        (seen.covered().count() <= MAX_COVERED).then_some(())?;
        let mut reading = seen.read(turns, &Prior::of_any_game(seen.pieces()))?;
        let is_unfinished = |game: &&Game| game.ending.is_none() && !game.plies.is_empty();
        let is_before = |game: &&Game| {
            let reachable = Prior::reachable_from(game.position().board(), seen.pieces());
            seen.read(turns, &reachable)
                .is_some_and(|it| it.cost < reading.cost + OTHER_GAME)
        };
        let earlier = last_game.filter(is_unfinished).filter(is_before);
        let (follows_gap, before) = (
            earlier.is_some(),
            earlier.map(Game::position).unwrap_or_default(),
        );
        // A guess must not limit what can follow it.
        if earlier.is_some_and(|game| game.guessed_squares().unwrap_or_default().is_empty()) {
            reading = seen.read(turns, &Prior::after_gap(before.board(), seen.pieces()))?;
            reading.open.castling_rights = before.castles().castling_rights();
        }
        reading.is_position.then_some(())?;
        let moved = moves_between(before.board(), reading.setup.start.position().board());
        reading.open.fullmoves = NonZeroU32::saturating_add(before.fullmoves(), moved);
        let beginning = learnt(frame, reading)?;
        Some(Self {
            beginning,
            follows_gap,
            pieces_seen: seen.pieces(),
        })
    }

    /// How many of its plies are signs of play: each seen well and by itself, and none a piece
    /// that goes home, as when two people set up the board. Pieces are easily mistaken for each
    /// other, so none counts until one has gone to a square that is empty at the start.
    pub fn plies_of_play(&self, is_last_frame: bool) -> usize {
        let follower = &self.beginning.follower;
        let best = follower.beam.best();
        let is_contested = follower.beam.hypotheses().iter().any(|other| {
            other.cost < DOUBTFUL / 2.0 && (other.is_tidied() || other.excursion().is_some())
        });
        if !follower.is_in_step() || best.played.is_some() || (is_contested && !is_last_frame) {
            return 0;
        }
        let mut plies = best.line.certain_part().after(0);
        plies.dedup_by_key(|(_, origin)| origin.picture);
        let (home, mut side) = (Board::default(), !best.setup.start.position().turn());
        plies.retain(|(legal, origin)| {
            side = !side;
            let goes_home =
                !legal.is_castle() && home.piece_at(legal.to()) == Some(legal.role().of(side));
            origin.misfit < STRAINED && (!goes_home || is_last_frame)
        });
        let may_be_setting_up = plies
            .iter()
            .all(|(legal, _)| home.occupied().contains(legal.to()));
        if may_be_setting_up && !is_last_frame {
            return 0;
        }
        plies.len()
    }

    /// Whether pieces have been added since its scan, as while a board is set up. Its follower has
    /// learnt the colours from too few pieces to notice that.
    pub fn has_gained_pieces(&self, frame: &Frame) -> bool {
        let follower = &self.beginning.follower;
        let (best, grid) = (follower.beam.best(), follower.observer.grid());
        let seen = Sighting::new(&frame.picture, &grid, &Default::default(), false);
        // From a low view it sees a few pieces too many in every picture.
        seen.pieces() > self.pieces_seen + MAX_MISCOUNT
            && seen.has_more_than(&best.setup.orientation.board(&best.shown))
    }
}

/// About how many moves lie between two placements. A capture hides a move of the piece taken.
fn moves_between(earlier: &Board, later: &Board) -> u32 {
    let arrivals = |side| (later.by_color(side) & !earlier.by_color(side)).count() as u32;
    let taken = earlier
        .occupied()
        .count()
        .saturating_sub(later.occupied().count());
    arrivals(Color::White).max(arrivals(Color::Black)) + taken as u32
}

/// Learns the board from a reading. The colours that it learns may show a piece that the recogniser
/// has missed or made up, and then the board is learnt once more.
fn learnt(frame: &Frame, reading: Reading) -> Option<Beginning> {
    let Reading { grid, mut open, .. } = reading;
    let solved = |open: &OpenStart| open.solve(&[], Orientation::default());
    let learn = |setup: &Setup| {
        let start = Start::new(setup.start.position().clone());
        Beginning::new(frame, &grid, &start, Turns::AsGiven, true)
    };
    let first = solved(&open)?;
    let (mut beginning, board) = (learn(&first)?, first.start.placement());
    let comparison = Comparison::alone(&beginning.follower.archive.first()?.evidence);
    let mut scorer = ImageScorer::new(comparison, &board);
    for square in Square::ALL {
        let role = board.role_at(square).unwrap_or(Role::Pawn);
        let sides = [None, Some(Color::White), Some(Color::Black)];
        let gains = sides.map(|side| scorer.gain_of(square, side.map(|side| role.of(side))));
        let best = gains.into_iter().fold(f32::MIN, f32::max);
        open.add_occupancy(square, |side| {
            let gain = gains[side.map_or(0, |side| side.fold_wb(1, 2))];
            (COLOUR_WEIGHT * (best - gain)).min(MAX_COLOUR_COST)
        });
    }
    let setup = solved(&open)?;
    if differing_sides(&board, setup.start.position().board()).any() {
        beginning = learn(&setup)?;
    }
    beginning.follower.open_start(open, &setup);
    beginning.is_set_up().then_some(beginning)
}
