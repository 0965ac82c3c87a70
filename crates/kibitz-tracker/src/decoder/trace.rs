//! A move as a picture shows it: squares that are left and entered, by pieces of any kind.

use shakmaty::{
    Bitboard, CastlingMode, CastlingSide, Chess, Move, Piece, Position, Role, Square, attacks,
};

use crate::decoder::line::Line;
use crate::orientation::Orientation;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Trace {
    pub from: Square,
    pub to: Square,
    /// The square of the rook that castles, or of the pawn that is taken en passant.
    pub also_left: Option<Square>,
    /// What a pawn would become.
    promotion: Role,
}

impl Trace {
    pub fn new(from: Square, to: Square, also_left: Option<Square>) -> Self {
        Self {
            from,
            to,
            also_left,
            promotion: Role::Queen,
        }
    }

    pub fn of(legal: Move) -> Self {
        let (from, to) = (legal.from().unwrap_or(legal.to()), legal.to());
        match legal {
            Move::Castle { rook, .. } => {
                let king_to = legal.to_uci(CastlingMode::Standard).to();
                Self::new(from, king_to.unwrap_or(to), Some(rook))
            }
            Move::EnPassant { .. } => {
                Self::new(from, to, Some(Square::from_coords(to.file(), from.rank())))
            }
            _ => Self {
                promotion: legal.promotion().unwrap_or(Role::Queen),
                ..Self::new(from, to, None)
            },
        }
    }

    pub fn all_of(line: &Line) -> Vec<Self> {
        let moves = line.after(0).into_iter();
        moves.map(|(legal, _)| Self::of(legal)).collect()
    }

    pub fn oriented(self, orientation: Orientation) -> Self {
        Self {
            from: orientation.square(self.from),
            to: orientation.square(self.to),
            also_left: self.also_left.map(|square| orientation.square(square)),
            ..self
        }
    }

    pub fn is_left_by(self, legal: Move) -> bool {
        let squares = |it: Self| (it.from, it.to, it.also_left);
        squares(Self::of(legal)) == squares(self)
            && legal.promotion().is_none_or(|role| role == self.promotion)
    }

    /// The legal move that leaves this trace.
    pub fn to_move(self, position: &Chess) -> Option<Move> {
        let mut moves = position.legal_moves().into_iter();
        moves.find(|legal| self.is_left_by(*legal))
    }

    /// The rook's two squares, if it is castling.
    pub fn rook(self) -> Option<(Square, Square)> {
        let from = self
            .also_left
            .filter(|_| self.from.rank() == self.to.rank())?;
        let side = CastlingSide::from_king_side(from.file() > self.from.file());
        Some((from, Square::from_coords(side.rook_to_file(), from.rank())))
    }

    /// Whether a piece can move so on an empty board, or by taking something.
    pub fn suits(self, piece: Piece) -> bool {
        let (from, to) = (self.from, self.to);
        let advance = (to.rank() - from.rank()) * piece.color.fold_wb(1, -1);
        let is_push = piece.role == Role::Pawn && from.file() == to.file();
        match self.also_left {
            Some(_) if self.rook().is_some() => piece.role == Role::King,
            Some(_) => piece.role == Role::Pawn && advance == 1,
            None if is_push => (1..=2).contains(&advance),
            None => attacks::attacks(from, piece, Bitboard::EMPTY).contains(to),
        }
    }
}

/// For each square, the square that its piece started on. `None` where a piece has left.
#[derive(Clone)]
pub(crate) struct Origins([Option<Square>; 64]);

impl Origins {
    pub fn after(traces: &[Trace]) -> Self {
        let mut origins = Self(Square::ALL.map(Some));
        traces.iter().for_each(|trace| origins.play(*trace));
        origins
    }

    pub fn of(&self, square: Square) -> Option<Square> {
        self.0[usize::from(square)]
    }

    pub fn play(&mut self, trace: Trace) {
        let mut take = |square: Square| self.0[usize::from(square)].take();
        let (mover, other) = (take(trace.from), trace.also_left.and_then(take));
        self.0[usize::from(trace.to)] = mover;
        if let Some((_, to)) = trace.rook() {
            self.0[usize::from(to)] = other;
        }
    }
}
