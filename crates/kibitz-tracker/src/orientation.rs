//! Which end of a board is White's, and which side the a-file.

use shakmaty::{Bitboard, Board, ByColor, Color, Square};

/// How a game's squares and sides map to those that the board was learnt with, and back.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Orientation {
    /// The a-file is where the h-file seemed to be.
    pub is_mirrored: bool,
    /// White is where Black seemed to be.
    pub has_colours_swapped: bool,
    /// White's pieces are the same, and play from the other end. Only a joined game can be so.
    pub has_ends_swapped: bool,
}

impl Orientation {
    pub const TURNED: Self = Self {
        is_mirrored: false,
        has_colours_swapped: false,
        has_ends_swapped: true,
    };

    /// Whether a1 is where h8 seemed to be, apart from any mirror.
    #[inline]
    pub fn is_turned(self) -> bool {
        self.has_colours_swapped != self.has_ends_swapped
    }

    #[inline]
    pub fn square(self, square: Square) -> Square {
        let flips = (7 * u32::from(self.is_mirrored)) ^ (63 * u32::from(self.is_turned()));
        Square::new(square.to_u32() ^ flips)
    }

    #[inline]
    pub fn side(self, side: Color) -> Color {
        side ^ self.has_colours_swapped
    }

    pub fn squares(self, squares: Bitboard) -> Bitboard {
        squares
            .into_iter()
            .map(|square| self.square(square))
            .collect()
    }

    pub fn by_side<T>(self, mut values: ByColor<T>) -> ByColor<T> {
        if self.has_colours_swapped {
            values.swap();
        }
        values
    }

    /// Turns a picture of the board from above, whose rows have so many pixels.
    pub fn turn_picture<T>(self, pixels: &mut [T], width: usize) {
        if self.is_mirrored {
            pixels.chunks_mut(width).for_each(<[T]>::reverse);
        }
        if self.is_turned() {
            pixels.reverse();
        }
    }

    pub fn board(self, board: &Board) -> Board {
        let mut board = board.clone();
        if self.is_mirrored {
            board.flip_horizontal();
        }
        if self.is_turned() {
            board.rotate_180();
        }
        if self.has_colours_swapped {
            board.swap_colors();
        }
        board
    }
}
