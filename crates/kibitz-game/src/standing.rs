//! What stands on the board, whether or not any game explains it.

use shakmaty::{Bitboard, Board, ByColor, Color, Piece, Role, Square};

/// The board as the last clear picture showed it. A picture shows only each piece's colour, so its
/// kind is known only while it has been followed from square to square.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// The squares that each side's pieces stand on.
    pub sides: ByColor<Bitboard>,
    /// Those of the pieces whose kinds are known.
    pub named: Board,
    /// The last placement that was understood.
    pub understood: Board,
}

impl Standing {
    /// A board that stands just as it was understood.
    pub fn of(understood: &Board) -> Self {
        Self {
            sides: ByColor::new_with(|side| understood.by_color(side)),
            named: understood.clone(),
            understood: understood.clone(),
        }
    }

    /// The same board in the next picture, which shows pieces on these squares. `set` holds all
    /// the pieces that there are.
    pub fn then(&self, sides: ByColor<Bitboard>, set: &Board) -> Self {
        let has_stayed = |(square, piece): &(Square, Piece)| sides[piece.color].contains(*square);
        let mut named: Board = self.named.iter().filter(has_stayed).collect();
        for side in Color::ALL {
            let (gone, come) = (
                self.sides[side] & !sides[side],
                sides[side] & !self.sides[side],
            );
            let kinds: Vec<Option<Role>> = if come.count() <= gone.count() {
                gone.into_iter()
                    .map(|square| self.named.role_at(square))
                    .collect()
            } else {
                // These pieces were brought from beside the board.
                let is_short = |role: &Role| {
                    let piece = role.of(side);
                    named.by_piece(piece).count() < set.by_piece(piece).count()
                };
                Role::ALL.into_iter().filter(is_short).map(Some).collect()
            };
            if let [Some(role), others @ ..] = &kinds[..]
                && others.iter().all(|other| *other == Some(*role))
            {
                come.into_iter()
                    .for_each(|square| named.set_piece_at(square, role.of(side)));
            }
        }
        Self {
            sides,
            named,
            understood: self.understood.clone(),
        }
    }

    /// Whose piece stands on a square.
    pub fn side_at(&self, square: Square) -> Option<Color> {
        (Color::ALL.into_iter()).find(|side| self.sides[*side].contains(square))
    }
}
