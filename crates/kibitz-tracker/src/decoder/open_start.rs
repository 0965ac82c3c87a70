//! The start of a game that was joined in progress. Its pieces, the side to move and the end that
//! is White's are whatever best fits the recogniser's evidence and makes the moves since legal.

mod assignment;
mod constraints;
mod prior;
#[cfg(test)]
mod tests;

use std::num::NonZeroU32;

use shakmaty::{
    Bitboard, Board, ByRole, CastlingMode, Chess, Color, File, Piece, Position, Role, Square,
};

use self::assignment::{Allowed, assign};
pub(crate) use self::prior::Prior;
use super::costs::DOUBTFUL;
use super::line::Line;
use super::setup::Setup;
use super::trace::{Origins, Trace};
use crate::orientation::Orientation;
use crate::placement::{PIECES, SquareCosts, differing, index_of, shifted};

/// The most placements that are tried for one line of moves. Nearly always the first is legal.
const MAX_PLACEMENTS: usize = 24;
/// The cost of any other piece on a square that was saved as a guess, and on one that was not.
const RECALLED_GUESS: f32 = 2.5;
const RECALLED_FACT: f32 = 12.0;
/// The same for a square that a person has named.
const NAMED: f32 = 40.0;

#[derive(Clone)]
pub(crate) struct OpenStart {
    /// For each square of the picture, the costs of what stood there at the start.
    evidence: [SquareCosts; 64],
    /// How many looks at each of those pieces they are from.
    looks: [u8; 64],
    prior: Prior,
    /// How the game lies in the picture, unless it may be turned.
    orientation: Orientation,
    /// The rooks that may not have lost the right to castle before.
    pub castling_rights: Bitboard,
    pub fullmoves: NonZeroU32,
    /// Whether White may be at the other end.
    pub may_be_turned: bool,
    /// Whether the pieces fit about as well with the board turned by a quarter.
    pub may_be_sideways: bool,
}

impl OpenStart {
    pub fn new(evidence: [SquareCosts; 64], prior: Prior) -> Self {
        Self {
            evidence,
            looks: [1; 64],
            prior,
            orientation: Orientation::default(),
            castling_rights: Bitboard::CORNERS,
            fullmoves: NonZeroU32::MIN,
            may_be_turned: false,
            may_be_sideways: false,
        }
    }

    /// For a saved game, of which only the squares that were guesses are known.
    pub fn recalled(start: &Chess, guesses: Bitboard) -> Self {
        let costs = |square: Square| {
            let own = start.board().piece_at(square);
            let side = |piece: Option<Piece>| piece.map(|piece| piece.color);
            PIECES.map(|piece| match piece {
                _ if piece == own => 0.0,
                _ if guesses.contains(square) && (own.is_none() || side(piece) == side(own)) => {
                    RECALLED_GUESS
                }
                _ => RECALLED_FACT,
            })
        };
        Self {
            castling_rights: start.castles().castling_rights(),
            fullmoves: start.fullmoves(),
            ..Self::new(Square::ALL.map(costs), Prior::flat())
        }
    }

    /// The same with its squares and sides as a picture in this orientation has them.
    pub fn oriented(self, orientation: Orientation) -> Self {
        Self {
            evidence: self.evidence_in(orientation),
            orientation,
            ..self
        }
    }

    pub fn looks_at(&self, origin: Square) -> u8 {
        self.looks[usize::from(origin)]
    }

    /// Adds another look at the piece that started on a square of the picture. Looks share their
    /// errors, so together they count for the square root of their number.
    pub fn add_look(&mut self, origin: Square, kinds: ByRole<f32>) {
        let index = usize::from(origin);
        let earlier = f32::from(self.looks[index]);
        for side in Color::ALL {
            let at = |role: Role| index_of(Some(role.of(side)));
            let old = Role::ALL.map(|role| self.evidence[index][at(role)]);
            let least = |costs: [f32; 6]| costs.into_iter().fold(f32::MAX, f32::min);
            let new = Role::ALL.map(|role| {
                let sum = (old[usize::from(role) - 1] - least(old)) * earlier.sqrt() + kinds[role];
                sum / (earlier + 1.0).sqrt()
            });
            for (role, cost) in Role::ALL.into_iter().zip(new) {
                self.evidence[index][at(role)] = least(old) + cost - least(new);
            }
        }
        self.looks[index] = self.looks[index].saturating_add(1);
    }

    /// Adds the cost of a square of the picture having a piece of each side, or none.
    pub fn add_occupancy(&mut self, square: Square, cost_of: impl Fn(Option<Color>) -> f32) {
        for (cost, piece) in self.evidence[usize::from(square)].iter_mut().zip(PIECES) {
            *cost += cost_of(piece.map(|piece| piece.color));
        }
    }

    /// Takes a person's word for what started on a square of the picture.
    pub fn name(&mut self, origin: Square, piece: Option<Piece>) {
        let costs = PIECES.map(|other| if other == piece { 0.0 } else { NAMED });
        (self.evidence[usize::from(origin)], self.may_be_sideways) = (costs, false);
    }

    pub fn orientations(&self) -> impl Iterator<Item = Orientation> + use<> {
        let turned = self.may_be_turned.then_some(Orientation::TURNED);
        std::iter::once(self.orientation).chain(turned)
    }

    fn evidence_in(&self, orientation: Orientation) -> [SquareCosts; 64] {
        let seen_as = |piece: Piece| piece.role.of(orientation.side(piece.color));
        Square::ALL.map(|square| {
            let costs = self.evidence[usize::from(orientation.square(square))];
            PIECES.map(|piece| costs[index_of(piece.map(seen_as))])
        })
    }

    /// The likeliest start from which these moves are legal. They are in the picture's squares.
    pub fn solve(&self, traces: &[Trace], orientation: Orientation) -> Option<Setup> {
        let (start, cost) = self.search(traces, orientation, f32::INFINITY, |_| {})?;
        Some(Setup {
            orientation,
            is_open: true,
            cost,
            ..Setup::plain(&start)
        })
    }

    /// What a setup costs by the evidence as it is now.
    pub fn cost_of(&self, setup: &Setup) -> Option<f32> {
        let only = Allowed::only(setup.start.position().board());
        Some(assign(&self.evidence_in(setup.orientation), &self.prior, &only)?.1)
    }

    /// The squares of a line's start that may hold something else, or on which the moves overrule
    /// what the pictures plainly show.
    pub fn guesses(&self, setup: &Setup, line: &Line) -> Bitboard {
        self.guesses_within(DOUBTFUL, setup, line)
    }

    /// The same for starts that cost at most this much more.
    pub fn guesses_within(&self, margin: f32, setup: &Setup, line: &Line) -> Bitboard {
        let (board, orientation) = (setup.start.position().board(), setup.orientation);
        let (traces, evidence) = (setup.traces(line), self.evidence_in(orientation));
        let limit = self.cost_of(setup).unwrap_or(f32::INFINITY) + margin;
        let mut guesses = Bitboard::EMPTY;
        for square in Square::ALL {
            let (own, mut others) = (board.piece_at(square), evidence[usize::from(square)]);
            let cost = std::mem::replace(&mut others[index_of(own)], f32::MAX);
            let lead = others.into_iter().fold(f32::MAX, f32::min) - cost;
            if lead < -DOUBTFUL {
                guesses.add(square);
            } else if !guesses.contains(square) && (own.is_some() || lead < margin) {
                let forbid = |allowed: &mut Allowed| allowed.retain(square, |it| it != own);
                if let Some((other, _)) = self.search(&traces, orientation, limit, forbid) {
                    guesses |= differing(board, other.board());
                }
            }
        }
        guesses
    }

    /// Tries placements, cheapest first. One in which a move is illegal is split into those that
    /// differ from it on a square that is to blame.
    fn search(
        &self,
        traces: &[Trace],
        orientation: Orientation,
        limit: f32,
        restrict: impl Fn(&mut Allowed),
    ) -> Option<(Chess, f32)> {
        let evidence = self.evidence_in(orientation);
        let traces = Vec::from_iter(traces.iter().map(|trace| trace.oriented(orientation)));
        let solved = |allowed: Allowed, turn: Color| {
            let (board, cost) = assign(&evidence, &self.prior, &allowed)?;
            (cost < limit).then_some((cost, board, turn, allowed))
        };
        let mut open =
            Vec::from_iter([Color::White, Color::Black].into_iter().filter_map(|turn| {
                let mut allowed = constraints::allowed_by(&traces, turn)?;
                restrict(&mut allowed);
                solved(allowed, turn)
            }));
        for _ in 0..MAX_PLACEMENTS {
            let cheapest = (0..open.len()).min_by(|a, b| open[*a].0.total_cmp(&open[*b].0))?;
            let (cost, board, turn, mut allowed) = open.remove(cheapest);
            match self.replayed(&board, turn, &traces) {
                Ok(start) => return Some((start, cost)),
                Err(culprits) => {
                    for square in culprits {
                        let mut other = allowed.clone();
                        other.retain(square, |piece| piece != board.piece_at(square));
                        open.extend(solved(other, turn));
                        allowed.retain(square, |piece| piece == board.piece_at(square));
                    }
                }
            }
        }
        None
    }

    /// The position, if it is legal and the moves are legal in it. Or else the squares to blame.
    fn replayed(&self, board: &Board, turn: Color, traces: &[Trace]) -> Result<Chess, Bitboard> {
        let is_home = |rook: &Square| {
            Color::ALL.into_iter().any(|side| {
                let king = Square::from_coords(File::E, side.backrank());
                (board.piece_at(*rook), rook.rank()) == (Some(side.rook()), king.rank())
                    && board.king_of(side) == Some(king)
            })
        };
        let rooks = (self.castling_rights & Bitboard::CORNERS).into_iter();
        let is_en_passant = |it: &&Trace| it.also_left.is_some() && it.from.rank() != it.to.rank();
        let setup = shakmaty::Setup {
            board: board.clone(),
            turn,
            castling_rights: rooks.filter(is_home).collect(),
            ep_square: traces.first().filter(is_en_passant).map(|first| first.to),
            fullmoves: self.fullmoves,
            ..shakmaty::Setup::empty()
        };
        let start: Chess = setup.position(CastlingMode::Standard).map_err(|_| {
            let checks = checks(board, Color::White) | checks(board, Color::Black);
            // With no check, there are two bishops on one colour and no pawn to have become one.
            if checks.any() {
                checks
            } else {
                board.bishops()
            }
        })?;
        let (mut position, mut origins) = (start.clone(), Origins::after(&[]));
        for &trace in traces {
            let Some(legal) = trace.to_move(&position) else {
                let (board, side) = (position.board(), position.turn());
                let in_check = checks(&shifted(board, trace.from, trace.to), side);
                let culprits = (in_check | checks(board, side))
                    .with(trace.from)
                    .with(trace.to);
                return Err(culprits
                    .into_iter()
                    .filter_map(|at| origins.of(at))
                    .collect());
            };
            position.play_unchecked(legal);
            origins.play(trace);
        }
        Ok(start)
    }
}

/// A side's king and the pieces that attack it, if any do.
fn checks(board: &Board, side: Color) -> Bitboard {
    board.king_of(side).map_or(Bitboard::EMPTY, |king| {
        let attackers = board.attacks_to(king, !side, board.occupied());
        if attackers.any() {
            attackers.with(king)
        } else {
            attackers
        }
    })
}
