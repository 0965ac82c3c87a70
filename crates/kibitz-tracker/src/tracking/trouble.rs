//! Making sense of pictures that fit no legal line.

use shakmaty::{Bitboard, Board, Chess, Position, Square};

use super::costs;
use crate::vision::{Fault, differing};

/// Seconds for which a video has to disagree before that is said.
const PATIENCE: f64 = 1.5;
/// This many squares emptied or set up again, with no piece put anywhere new, is clearing up.
const CLEARED_PIECES: usize = 4;

/// A run of pictures that the best story passes over.
#[derive(Debug, Clone)]
pub(super) struct Trouble {
    since: f64,
    /// Where the newest picture disagrees with the last position known.
    squares: Bitboard,
    /// Where the first picture without a hand did.
    first_squares: Option<Bitboard>,
    /// Whether the newest picture may be half of a move.
    is_half_done: bool,
    has_hand: bool,
    /// Pictures without a hand.
    clear_pictures: usize,
    /// Those of them, before the board began to empty, with a piece on a new square.
    pictures_of_play: usize,
    is_emptying: bool,
}

impl Trouble {
    pub fn new(since: f64) -> Self {
        Self {
            since,
            squares: Bitboard::EMPTY,
            first_squares: None,
            is_half_done: true,
            has_hand: false,
            clear_pictures: 0,
            pictures_of_play: 0,
            is_emptying: false,
        }
    }

    /// Takes one more picture's disagreements with `position`. `home` is the starting placement.
    pub fn note(
        &mut self,
        faults: &[Fault],
        position: &Chess,
        home: &Board,
        has_hand: bool,
        at: f64,
    ) {
        if self.is_half_done {
            self.since = at;
        }
        self.squares = faults.iter().map(|fault| fault.square).collect();
        self.has_hand = has_hand;
        let gone = faults.iter().filter(|fault| fault.seen.is_none()).count();
        self.is_half_done =
            (faults.len() <= 1 && gone == faults.len()) || within_one_move(self.squares, position);
        if has_hand {
            return;
        }
        self.first_squares.get_or_insert(self.squares);
        self.clear_pictures += 1;
        let is_home = |fault: &Fault| {
            let swapped = home.color_at(fault.square.rotate_180());
            fault.seen == home.color_at(fault.square) || fault.seen == swapped
        };
        let is_astray =
            |fault: &&Fault| fault.seen.is_some() && !is_home(fault) && fault.weight > costs::MOVE;
        let astray = faults.iter().filter(is_astray).count();
        // In play, most pieces that leave a square turn up on a new one.
        let is_play = astray > 0 && 3 * astray >= gone;
        if is_play && !self.is_emptying {
            self.pictures_of_play += 1;
        }
        self.is_emptying |= !is_play && faults.len() - astray >= CLEARED_PIECES;
    }

    /// The squares to show, once the disagreement has lasted and is not just a move being made.
    pub fn alarm(&self, now: Option<f64>) -> Option<Vec<Square>> {
        let has_lasted = now.is_none_or(|now| now - self.since >= PATIENCE);
        (has_lasted && !self.is_half_done && !self.is_tidying())
            .then(|| self.squares.into_iter().collect())
    }

    /// Whether the pieces are being put away or set up, with no sign of play since the last move.
    pub fn is_tidying(&self) -> bool {
        self.is_emptying && self.pictures_of_play == 0
    }

    /// Why the game was lost, if the pieces have now been wound back: to the start, or part of the way.
    pub fn verdict_after_winding_back(&self, is_at_start: bool) -> Option<String> {
        /// Half-undone captures look like play for a picture or two.
        const PICTURES_OF_A_GAME: usize = 3;
        let least = if is_at_start { 1 } else { PICTURES_OF_A_GAME };
        self.verdict().filter(|_| self.pictures_of_play >= least)
    }

    /// Why the game is lost, if no more pictures come.
    pub fn verdict(&self) -> Option<String> {
        let ends_in_a_move = self.clear_pictures == 0 && self.has_hand && self.is_half_done;
        if self.is_tidying() || ends_in_a_move {
            return None;
        }
        let squares = self.first_squares.unwrap_or(self.squares);
        let names: Vec<String> = squares
            .into_iter()
            .map(|square| square.to_string())
            .collect();
        Some(match names.len() {
            1..=8 => format!(
                "illegal move or lost track; the board disagrees on {}",
                names.join(" ")
            ),
            _ => "illegal move or lost track; no legal line fits the board".to_owned(),
        })
    }
}

/// Whether one legal move touches all of these squares.
pub(super) fn within_one_move(squares: Bitboard, position: &Chess) -> bool {
    position.legal_moves().into_iter().any(|legal| {
        let mut after = position.clone();
        after.play_unchecked(legal);
        squares.is_subset(differing(position.board(), after.board()))
    })
}
