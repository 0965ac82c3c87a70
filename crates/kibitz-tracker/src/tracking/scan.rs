//! Reading a position from one picture, with nothing known of it.

use shakmaty::{Bitboard, Board, Chess, EnPassantMode, File, Position, Rank, Square};

use super::TrackerOptions;
use super::setup::{boards, in_front};
use crate::decoder::{DOUBTFUL, Event, OpenStart, Prior, Setup};
use crate::orientation::Orientation;
use crate::placement::{PIECES, SquareCosts, index_of};
use crate::vision::recognition::{Examples, KnownSet, Recognition, recognise};
use crate::vision::{Grid, Turns, is_a1_light};
use kibitz_capture::Picture;

/// If the best legal position contradicts the picture by more than this, the board shows none.
const MAX_CONTRADICTION: f32 = 8.0;
/// And by this for each piece, since the rules also put right what the network misreads.
const MAX_CONTRADICTION_PER_PIECE: f32 = 2.2;
/// The recogniser's errors on whether a square has a piece seldom cost this much, and it takes this
/// many pieces that have plainly moved to refute a placement.
const PLAIN: f32 = 2.0;
const MISPLACED_PIECES: usize = 2;
/// A scan is checked by a person, who needs the few likeliest errors: those within odds of 30 to 1.
const DOUBTFUL_IN_SCAN: f32 = 3.5;
/// A picture of the start contradicts it by less than this.
const MAX_CONTRADICTION_OF_START: f32 = 130.0;

/// What one picture shows.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Scan {
    /// The pieces. White is to move unless Black is in check, and a king and rook that are at home
    /// may castle. It need not be a legal position: the board may be empty.
    pub setup: shakmaty::Setup,
    /// The squares that may hold something else.
    pub doubtful: Bitboard,
    /// Whether the position fits about as well with White on another side.
    pub may_be_turned: bool,
    /// Where the board is, with a1 as the pieces have it.
    pub grid: Grid,
}

/// Why a picture was not scanned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ScanError {
    /// The picture has no board.
    NoBoard,
    /// The picture of the start has no board, or other pieces than the start's.
    NoStart,
}

/// Reads the position in a picture, helped by what is known of its set.
pub fn scan(
    picture: &Picture,
    options: &TrackerOptions,
    set: &KnownSet,
) -> Result<Scan, ScanError> {
    let (grid, turns) = board_in(picture, options).ok_or(ScanError::NoBoard)?;
    Ok(Sighting::new(picture, &grid, &set.examples(), options.white_is_darker).scan(turns))
}

/// The same, helped by a picture of the same set in the starting position.
pub fn scan_like(
    picture: &Picture,
    start: &Picture,
    options: &TrackerOptions,
) -> Result<Scan, ScanError> {
    let (grid, turns) = board_in(picture, options).ok_or(ScanError::NoBoard)?;
    let examples = examples_of_start(start, options).ok_or(ScanError::NoStart)?;
    Ok(Sighting::new(picture, &grid, &examples, options.white_is_darker).scan(turns))
}

fn board_in(picture: &Picture, options: &TrackerOptions) -> Option<(Grid, Turns)> {
    match options.corners {
        Some(corners) => Some((Grid::from_corners(corners), Turns::AsGiven)),
        None => Some((*in_front(&boards(picture, options)).next()?, Turns::Any)),
    }
}

fn examples_of_start(picture: &Picture, options: &TrackerOptions) -> Option<Examples> {
    let (grid, _) = board_in(picture, options)?;
    let seen = Sighting::new(picture, &grid, &Examples::default(), false);
    // People swap kings and queens, and some pictures are mirrored.
    let starts = ["rnbqkbnr", "rnbkqbnr"].into_iter().flat_map(|black| {
        ["RNBQKBNR", "RNBKQBNR"].map(|white| format!("{black}/pppppppp/8/8/8/8/PPPPPPPP/{white}"))
    });
    let starts = Vec::from_iter(starts.filter_map(|text| text.parse::<Board>().ok()));
    let turned = [0, 1, 2, 3].map(|quarters| seen.costs_turned(quarters));
    let ways = (0..4).flat_map(|quarters| starts.iter().map(move |start| (quarters, start)));
    let (cost, quarters, start) = ways
        .map(|(quarters, start)| {
            let is_swapped = *start != Board::default();
            let cost = contradiction(&turned[quarters], start);
            (
                cost + Event::Mirrored.cost() * f32::from(is_swapped),
                quarters,
                start,
            )
        })
        .min_by(|a, b| a.0.total_cmp(&b.0))?;
    (cost < MAX_CONTRADICTION_OF_START)
        .then(|| Examples::of(picture, &grid.turned(quarters), start))
}

/// The recogniser's reading of a board of which any corner may be a1.
pub(super) struct Sighting {
    grid: Grid,
    recognition: Recognition,
    is_a1_light: bool,
}

/// A sighting with a1 chosen.
pub(super) struct Reading {
    pub grid: Grid,
    pub open: OpenStart,
    pub setup: Setup,
    /// The setup's cost, with that of the turn.
    pub cost: f32,
    /// Whether the pieces as they look make about that position.
    pub is_position: bool,
    quarters: usize,
}

impl Sighting {
    pub fn new(picture: &Picture, grid: &Grid, examples: &Examples, white_is_darker: bool) -> Self {
        let mut recognition = recognise(picture, grid, examples);
        for costs in recognition.costs.iter_mut().filter(|_| white_is_darker) {
            costs[1..].rotate_left(PIECES.len() / 2);
        }
        Self {
            grid: *grid,
            recognition,
            is_a1_light: is_a1_light(picture, grid),
        }
    }

    pub fn covered(&self) -> Bitboard {
        self.recognition.covered
    }

    /// Whether several pieces surely stand elsewhere than in a placement.
    pub fn refutes(&self, board: &Board) -> bool {
        let (left, entered) = self.differences(board);
        left.min(entered) >= MISPLACED_PIECES
    }

    /// Whether at most one square plainly differs from a placement.
    pub fn confirms(&self, board: &Board) -> bool {
        let (left, entered) = self.differences(board);
        left + entered <= 1
    }

    /// Whether there are surely several pieces more than in a placement.
    pub fn has_more_than(&self, board: &Board) -> bool {
        let (left, entered) = self.differences(board);
        entered > left + MISPLACED_PIECES
    }

    /// How many of a placement's occupied squares are plainly empty, and how many others are not.
    fn differences(&self, board: &Board) -> (usize, usize) {
        let (mut left, mut entered) = (0, 0);
        for (square, costs) in Square::ALL.into_iter().zip(&self.recognition.costs) {
            let (empty, occupied) = (
                costs[0],
                costs[1..].iter().copied().fold(f32::MAX, f32::min),
            );
            let is_occupied = board.occupied().contains(square);
            left += usize::from(is_occupied && occupied > PLAIN);
            entered += usize::from(!is_occupied && empty > PLAIN);
        }
        (left, entered)
    }

    pub fn pieces(&self) -> usize {
        as_seen(&self.recognition.costs).occupied().count()
    }

    /// The costs by the squares of the grid that is [turned](Grid::turned) so many times.
    fn costs_turned(&self, quarters: usize) -> [SquareCosts; 64] {
        let back = |square: Square, _| {
            let file = File::new(7 - u32::from(square.rank()));
            Square::from_coords(file, Rank::new(u32::from(square.file())))
        };
        Square::ALL
            .map(|square| self.recognition.costs[usize::from((0..quarters).fold(square, back))])
    }

    /// The likeliest legal position, with a1 at the corner that suits it best.
    pub fn read(&self, turns: Turns, prior: &Prior) -> Option<Reading> {
        let read_turned = |quarters: usize| {
            let costs = self.costs_turned(quarters);
            let open = OpenStart::new(costs, prior.clone());
            let setup = open.solve(&[], Orientation::default())?;
            let is_a1_light = self.is_a1_light != (quarters % 2 == 1);
            let allowed = MAX_CONTRADICTION + MAX_CONTRADICTION_PER_PIECE * self.pieces() as f32;
            Some(Reading {
                grid: self.grid.turned(quarters),
                cost: setup.cost + Event::LightA1.cost() * f32::from(is_a1_light),
                is_position: contradiction(&costs, setup.start.position().board()) < allowed,
                open,
                setup,
                quarters,
            })
        };
        let ways = if turns == Turns::Any { 0..4 } else { 0..1 };
        let mut readings = Vec::from_iter(ways.filter_map(read_turned));
        readings.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        let mut best = readings.pop()?;
        let is_sideways = |it: &Reading| (it.quarters + best.quarters) % 2 == 1;
        let is_close = |it: &Reading| it.cost < best.cost + DOUBTFUL;
        best.open.may_be_sideways = readings.iter().any(|it| is_sideways(it) && is_close(it));
        best.open.may_be_turned = turns == Turns::Any;
        Some(best)
    }

    fn scan(&self, turns: Turns) -> Scan {
        let reading = self.read(turns, &Prior::of_any_game(self.pieces()));
        let quarters = reading.as_ref().map_or(0, |it| it.quarters);
        let (grid, costs) = (self.grid.turned(quarters), self.costs_turned(quarters));
        let Some(Reading { open, setup, .. }) = reading.filter(|it| it.is_position) else {
            let is_close = |cost: &&f32| **cost < DOUBTFUL_IN_SCAN;
            let is_open = |at: &Square| costs[usize::from(*at)].iter().filter(is_close).count() > 1;
            return Scan {
                setup: shakmaty::Setup {
                    board: as_seen(&costs),
                    ..shakmaty::Setup::empty()
                },
                doubtful: Square::ALL.into_iter().filter(is_open).collect(),
                may_be_turned: turns == Turns::Any,
                grid,
            };
        };
        let turned = open
            .orientations()
            .nth(1)
            .and_then(|way| open.solve(&[], way));
        let position: &Chess = setup.start.position();
        Scan {
            setup: position.to_setup(EnPassantMode::Legal),
            doubtful: open.guesses_within(DOUBTFUL_IN_SCAN, &setup, &setup.start),
            may_be_turned: open.may_be_sideways
                || turned.is_some_and(|turned| turned.cost < setup.cost + DOUBTFUL),
            grid,
        }
    }
}

/// The placement that each square shows by itself.
fn as_seen(costs: &[SquareCosts; 64]) -> Board {
    let likeliest = |square: Square| {
        let pieces = PIECES.into_iter().zip(costs[usize::from(square)]);
        Some((square, pieces.min_by(|a, b| a.1.total_cmp(&b.1))?.0?))
    };
    Square::ALL.into_iter().filter_map(likeliest).collect()
}

/// How much worse a placement fits than that one.
fn contradiction(costs: &[SquareCosts; 64], board: &Board) -> f32 {
    let of_square = |at: Square| costs[usize::from(at)][index_of(board.piece_at(at))];
    Square::ALL.into_iter().map(of_square).sum()
}
