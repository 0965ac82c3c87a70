//! The ways in which a starting position may lie in the picture.
//!
//! They have pieces of the same sides on the same squares, so the moves of one can be replayed in
//! another. Only the likeliest is followed until a move contradicts it. The outlines of a king and
//! a queen are too much alike to tell.

use shakmaty::{Bitboard, CastlingMode, Chess, Color, EnPassantMode, Position, Square};

use super::costs::{Event, Tally};
use super::line::Line;
use super::trace::Trace;
use crate::orientation::Orientation;
use crate::placement::{differing_sides, with_piece};

/// One way in which the game may have been set up.
#[derive(Clone)]
pub(crate) struct Setup {
    pub orientation: Orientation,
    /// The line with no moves.
    pub start: Line,
    /// The side whose king and queen are swapped, if only one's are.
    pub swapped_royals: Option<Color>,
    /// Whether the board was learnt as a mirror image, since the start fitted only so.
    pub is_learnt_mirrored: bool,
    /// Whether it is one of the starts that a joined game may have had.
    pub is_open: bool,
    pub cost: f32,
    pub tally: Tally,
}

impl Setup {
    /// The position as it was learnt.
    pub fn plain(start: &Chess) -> Self {
        Self {
            orientation: Orientation::default(),
            start: Line::new(start.clone()),
            swapped_royals: None,
            is_learnt_mirrored: false,
            is_open: false,
            cost: 0.0,
            tally: Tally::default(),
        }
    }

    /// All that look like `start`, likeliest first.
    pub fn all(start: &Chess, is_a1_light: bool) -> Vec<Self> {
        let mut starts = vec![(None, start.clone())];
        starts.extend(
            Color::ALL
                .into_iter()
                .filter_map(|side| Some((Some(side), with_royals_swapped(start, side)?))),
        );
        let mut setups = Vec::new();
        for (is_mirrored, has_colours_swapped) in
            [(false, false), (true, false), (false, true), (true, true)]
        {
            let orientation = Orientation {
                is_mirrored,
                has_colours_swapped,
                has_ends_swapped: false,
            };
            for (swapped_royals, position) in &starts {
                let board = orientation.board(position.board());
                let is_twin = swapped_royals.is_some() && is_mirrored;
                if is_twin || differing_sides(&board, start.board()).any() {
                    continue;
                }
                let mut tally = Tally::default();
                tally.count(Event::Mirrored, is_mirrored);
                tally.count(Event::LightA1, is_a1_light != is_mirrored);
                tally.count(Event::ColoursSwapped, has_colours_swapped);
                tally.count(Event::RoyalsSwapped, swapped_royals.is_some());
                setups.push(Self {
                    orientation,
                    swapped_royals: *swapped_royals,
                    cost: tally.cost(),
                    tally,
                    ..Self::plain(position)
                });
            }
        }
        setups.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        setups
    }

    pub fn is(&self, other: &Self) -> bool {
        (self.orientation, self.swapped_royals) == (other.orientation, other.swapped_royals)
            && (!self.is_open || self.start.position() == other.start.position())
    }

    /// A line's moves in the picture's squares.
    pub fn traces(&self, line: &Line) -> Vec<Trace> {
        let traces = Trace::all_of(line).into_iter();
        traces.map(|it| it.oriented(self.orientation)).collect()
    }

    /// The line that moves the same pieces here as `line` does in another setup, if it is legal.
    pub fn replay(&self, line: &Line, other: &Self) -> Option<Line> {
        let mut lines: Vec<&Line> = line.ancestry().collect();
        lines.pop();
        lines
            .into_iter()
            .rev()
            .try_fold(self.start.clone(), |so_far, after| {
                let (made, origin) = after.last()?;
                let wanted = self
                    .orientation
                    .board(&other.orientation.board(after.position().board()));
                let trace = Trace::of(made).oriented(other.orientation);
                let legal = so_far.position().legal_moves().into_iter().find(|legal| {
                    if self.is_open {
                        return trace.oriented(self.orientation).is_left_by(*legal);
                    }
                    let mut next = so_far.position().clone();
                    next.play_unchecked(*legal);
                    legal.promotion() == made.promotion()
                        && differing_sides(next.board(), &wanted).is_empty()
                })?;
                // A person has named these very squares.
                (!origin.vouched || Trace::of(legal) == Trace::of(made))
                    .then(|| so_far.then(legal, origin))
            })
    }

    /// What a person should be told of it.
    pub fn note(&self) -> Option<String> {
        let notes = [
            self.orientation
                .has_colours_swapped
                .then(|| "White has the pieces that were taken for Black's".to_owned()),
            (self.orientation.is_mirrored != self.is_learnt_mirrored).then(|| {
                "the picture is mirrored, or the kings and queens were set up swapped".to_owned()
            }),
            self.swapped_royals
                .map(|side| format!("{side}'s king and queen were set up swapped")),
        ];
        let notes: Vec<String> = notes.into_iter().flatten().collect();
        (!notes.is_empty()).then(|| format!("note: {}", notes.join("; ")))
    }
}

/// The usual start with one side's king and queen swapped. That side cannot castle.
fn with_royals_swapped(start: &Chess, side: Color) -> Option<Chess> {
    let mut setup = (*start == Chess::default()).then(|| start.to_setup(EnPassantMode::Legal))?;
    let [queen, king] =
        [Square::D1, Square::E1].map(|square| Square::from_coords(square.file(), side.backrank()));
    setup.board = with_piece(&setup.board, queen, Some(side.king()));
    setup.board = with_piece(&setup.board, king, Some(side.queen()));
    setup.castling_rights &= !Bitboard::from(side.backrank());
    setup.position(CastlingMode::Standard).ok()
}
