//! Arrows, and marks on squares.

use bevy::prelude::*;
use serde::Deserialize;
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position, Square};

use kibitz_ecs::settings::{Colour, MarkColours};
use kibitz_game::ShapeColour;

/// What an arrow or a ring is drawn with. The [`Theme`](kibitz_ecs::settings::Theme) has the colours.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[non_exhaustive]
pub enum Pen {
    /// The usual one.
    #[default]
    Green,
    /// For a threat.
    Red,
    /// For another idea.
    Blue,
    /// For a third.
    Yellow,
    /// For the engine's best move.
    Engine,
}

impl Pen {
    pub(super) fn colour(self, colours: &MarkColours) -> Colour {
        match self {
            Self::Green => colours.green,
            Self::Red => colours.red,
            Self::Blue => colours.blue,
            Self::Yellow => colours.yellow,
            Self::Engine => colours.engine,
        }
    }
}

impl From<ShapeColour> for Pen {
    fn from(colour: ShapeColour) -> Self {
        match colour {
            ShapeColour::Green => Self::Green,
            ShapeColour::Red => Self::Red,
            ShapeColour::Blue => Self::Blue,
            ShapeColour::Yellow => Self::Yellow,
        }
    }
}

/// An arrow between two squares. From a square to itself it is a ring.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Arrow {
    /// Its tail.
    pub from: Square,
    /// Its head.
    pub to: Square,
    /// Its colour.
    pub pen: Pen,
}

/// Why a square is marked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[non_exhaustive]
pub enum Mark {
    /// The last move began or ended here.
    LastMove,
    /// The king here is in check.
    Check,
    /// The king here is mated.
    Mate,
    /// The camera sees something else here than the game has.
    Disagrees,
    /// The piece here is about to be moved.
    Picked,
    /// The picked piece can go here.
    Target,
    /// Someone has ringed it.
    Ring(Pen),
    /// Someone has tinted it.
    Fill(Pen),
    /// The move to here deserves `?!`.
    Inaccuracy,
    /// It deserves `?`.
    Mistake,
    /// It deserves `??`.
    Blunder,
}

impl Mark {
    /// The marks of the last move, and of check or mate.
    pub(super) fn of(position: &Chess, last_move: Option<UciMove>) -> Vec<(Square, Self)> {
        let mut marks = Vec::new();
        if let Some(UciMove::Normal { from, to, .. }) = last_move {
            marks.extend([(from, Self::LastMove), (to, Self::LastMove)]);
        }
        let king = position.board().king_of(position.turn());
        if let Some(king) = king.filter(|_| position.is_check()) {
            let mark = if position.is_checkmate() {
                Self::Mate
            } else {
                Self::Check
            };
            marks.push((king, mark));
        }
        marks
    }
}

/// Replaces one layer of arrows and marks, and leaves the others. An empty one clears its layer.
#[derive(Message, Debug, Clone, Default, PartialEq)]
pub struct DrawOnBoard {
    /// Any name that no other writer uses. Layers are drawn in the order of their names.
    pub layer: &'static str,
    /// The layer's arrows.
    pub arrows: Vec<Arrow>,
    /// The layer's marks.
    pub marks: Vec<(Square, Mark)>,
}
