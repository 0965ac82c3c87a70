//! The 2D board, drawn in the same way into a panel and into a picture.

mod artwork;
mod panel;
mod raster;

use bevy::prelude::*;
use shakmaty::uci::UciMove;
use shakmaty::{Board, Chess, Piece, Position, Square};

pub use panel::paint_piece;
pub(super) use raster::Raster;

use super::patches::{self, Outline};
use super::{Arrow, Mark, centre};
use kibitz_ecs::settings::{Colour, Theme};
use kibitz_game::Standing;

/// The height of a coordinate, and its middle's distance from its square's centre, in squares.
const LABEL: (f32, f32) = (0.19, 0.395);

/// Any placement of pieces as a 2D board, for an egui panel.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Diagram {
    /// The pieces.
    pub board: Board,
    /// The marks on its squares.
    pub marks: Vec<(Square, Mark)>,
    /// Its arrows.
    pub arrows: Vec<Arrow>,
    /// Whether Black is at the bottom.
    pub flipped: bool,
    /// Whether files and ranks are named.
    pub coordinates: bool,
}

/// A piece as the flat board shows it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Sprite {
    pub piece: Piece,
    /// Its x and z, in squares.
    pub at: Vec2,
    pub size: f32,
    /// Clockwise, in radians.
    pub turn: f32,
    pub opacity: f32,
    /// A higher one is drawn later.
    pub layer: u8,
}

impl Sprite {
    pub fn new(piece: Piece, at: Vec2) -> Self {
        Self {
            piece,
            at,
            size: 1.0,
            turn: 0.0,
            opacity: 1.0,
            layer: 0,
        }
    }
}

/// Where the board lies on a canvas, in the canvas's units.
#[derive(Clone, Copy)]
struct DiagramLayout {
    middle: Vec2,
    /// The side of a square; negative when the board is flipped.
    step: f32,
}

impl DiagramLayout {
    fn point(self, at: Vec2) -> Vec2 {
        self.middle + at * self.step
    }

    fn length(self, squares: f32) -> f32 {
        squares * self.step.abs()
    }

    fn outline(self, outline: Outline) -> Outline {
        outline.mapped(|at| self.point(at), self.length(1.0))
    }
}

/// What a board can be drawn on. All is in the canvas's own units.
trait DiagramTarget {
    fn fill(&mut self, outline: Outline, colour: Colour);
    /// `side` is that of a square.
    fn piece(&mut self, sprite: Sprite, side: f32);
    fn letter(&mut self, letter: char, middle: Vec2, size: f32, colour: Colour);
}

impl Diagram {
    /// A position with its coordinates, and with the last move, check and mate marked.
    pub fn of(position: &Chess, last_move: Option<UciMove>) -> Self {
        Self {
            board: position.board().clone(),
            marks: Mark::of(position, last_move),
            coordinates: true,
            ..default()
        }
    }

    /// Shows the pieces as they stand, and marks the squares on which that differs from what it
    /// showed. A piece of unknown kind that has come to a square leaves only the mark.
    #[doc(hidden)]
    pub fn follow(&mut self, standing: &Standing) {
        let has_stayed =
            |(square, piece): &(Square, Piece)| standing.side_at(*square) == Some(piece.color);
        let mut board: Board = self.board.iter().filter(has_stayed).collect();
        board.extend(standing.named.iter());
        let differs = |square: &Square| {
            board.piece_at(*square) != self.board.piece_at(*square)
                || standing.side_at(*square) != self.board.color_at(*square)
        };
        self.mark_disagreement(&Vec::from_iter(Square::ALL.into_iter().filter(differs)));
        self.board = board;
    }

    /// Marks squares as differing from the game, in place of any other mark.
    pub(crate) fn mark_disagreement(&mut self, squares: &[Square]) {
        self.marks.retain(|(square, _)| !squares.contains(square));
        let marks = squares.iter().map(|&square| (square, Mark::Disagrees));
        self.marks.extend(marks);
    }

    /// 1 when White is at the bottom, and -1 when Black is.
    pub(super) fn facing(&self) -> f32 {
        if self.flipped { -1.0 } else { 1.0 }
    }

    fn layout(&self, middle: Vec2, side: f32) -> DiagramLayout {
        let step = side / 8.0 * self.facing();
        DiagramLayout { middle, step }
    }

    /// Draws the board with these sprites in place of its own pieces.
    fn draw(
        &self,
        mut sprites: Vec<Sprite>,
        canvas: &mut impl DiagramTarget,
        layout: DiagramLayout,
        theme: &Theme,
    ) {
        let shade = |is_light| {
            if is_light {
                theme.board.light
            } else {
                theme.board.dark
            }
        };
        let squares = Square::ALL.map(|square| (patches::tile(square), shade(square.is_light())));
        for (outline, colour) in squares
            .into_iter()
            .chain(patches::under(self, &theme.marks))
        {
            canvas.fill(layout.outline(outline), colour);
        }
        for square in Square::ALL.into_iter().filter(|_| self.coordinates) {
            let (size, offset) = LABEL;
            let seen = centre(square).xz() * self.facing();
            let file =
                (seen.y > 3.0).then(|| (square.file().char(), vec2(offset + 0.02, offset - 0.02)));
            let rank =
                (seen.x < -3.0).then(|| (square.rank().char(), vec2(-offset, 0.025 - offset)));
            for (letter, corner) in file.into_iter().chain(rank) {
                let middle = layout.point((seen + corner) * self.facing());
                canvas.letter(letter, middle, layout.length(size), shade(square.is_dark()));
            }
        }
        sprites.sort_by_key(|sprite| sprite.layer);
        for sprite in sprites {
            let at = layout.point(sprite.at);
            canvas.piece(Sprite { at, ..sprite }, layout.length(1.0));
        }
        for (outline, colour) in patches::over(self, &theme.marks) {
            canvas.fill(layout.outline(outline), colour);
        }
    }
}
