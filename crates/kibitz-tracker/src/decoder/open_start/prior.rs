//! Where pieces are likely to stand, with no picture: by where they usually do, and where they did.

use shakmaty::{Board, Color, Piece, Rank, Role, Square};

/// For White's pawn to king, from a8 to h1. A digit d says that the square has such a piece in
/// about one of 2^(10 - d) middlegames. These are estimates, and are fitted to no data.
const USUAL_SQUARES: [&[u8; 71]; 6] = [
    b"00000000/11111111/33333333/55566555/77788767/77767787/99866999/00000000",
    b"00000000/01111110/12222221/23355342/33455433/34845833/12266222/17333261",
    b"01111110/11111111/12222222/24333352/23644623/33466533/25355362/12822711",
    b"22222222/33333222/22222222/22222222/22333222/33333333/33444433/85677848",
    b"11111111/11111111/11222222/22333323/43344343/25455532/12666422/22383211",
    b"00000000/00000000/00111110/01222221/11233332/12344443/22344565/35538495",
];
/// The same for any square of an endgame, where pieces stand almost anywhere.
const ENDGAME_SHARES: [f32; 6] = [0.1, 0.008, 0.008, 0.014, 0.006, 0.016];
/// The share of the squares that are empty.
const EMPTY_SHARE: f32 = 0.62;
/// The share of the pieces that stand after a gap where they stood before it.
const STAYING_SHARE: f32 = 0.55;

const TAKEN_IN_GAP: f32 = 1.0;
/// For each file that a pawn has crossed by capturing.
const PAWN_CAPTURE: f32 = 1.3;
const PROMOTION: f32 = 4.0;
const UNDERPROMOTION: f32 = 8.0;
/// One kind of officer is taken for another.
const MISREAD: f32 = 1.5;
/// No game leads there. A composed position may have it, but one after a gap cannot.
const COMPOSED: f32 = 5.0;
const IMPOSSIBLE: f32 = 15.0;

/// What is known of a position before its picture is read.
#[derive(Clone)]
pub(crate) struct Prior {
    /// The last placement that is known: the usual start, or the one before a gap.
    pub(super) earlier: Board,
    follows_gap: bool,
    /// Whether it only asks if a position can follow at all.
    is_lenient: bool,
    /// How far the game has come towards an endgame, from 0 to 1.
    lateness: f32,
    weight: f32,
}

impl Prior {
    /// For a position of about so many pieces, out of any game.
    pub fn of_any_game(pieces: usize) -> Self {
        Self {
            earlier: Board::default(),
            follows_gap: false,
            is_lenient: false,
            lateness: ((30.0 - pieces as f32) / 20.0).clamp(0.1, 0.85),
            weight: 1.0,
        }
    }

    pub fn after_gap(earlier: &Board, pieces: usize) -> Self {
        Self {
            earlier: earlier.clone(),
            follows_gap: true,
            ..Self::of_any_game(pieces)
        }
    }

    /// One that differs from that of any game only in what cannot follow the earlier placement.
    pub fn reachable_from(earlier: &Board, pieces: usize) -> Self {
        Self {
            is_lenient: true,
            ..Self::after_gap(earlier, pieces)
        }
    }

    /// One that only keeps a position to the pieces of a set.
    pub(super) fn flat() -> Self {
        Self {
            weight: 0.0,
            ..Self::of_any_game(0)
        }
    }

    pub(super) fn cost_of_capture(&self) -> f32 {
        TAKEN_IN_GAP * f32::from(self.follows_gap && !self.is_lenient)
    }

    /// The cost of the piece that stood on `from` being on `to` now, as a piece of this kind.
    pub(super) fn cost(&self, (from, was): (Square, Piece), to: Square, role: Role) -> Option<f32> {
        let unreachable = if self.follows_gap {
            IMPOSSIBLE
        } else {
            COMPOSED
        };
        let journey = match (was.role, role) {
            (_, Role::Pawn) if matches!(to.rank(), Rank::First | Rank::Eighth) => return None,
            (Role::Pawn, Role::Pawn) => {
                let advance = (to.rank() - from.rank()) * was.color.fold_wb(1, -1);
                let captures = (to.file() - from.file()).abs();
                if advance < captures {
                    unreachable
                } else {
                    (PAWN_CAPTURE * captures as f32).min(COMPOSED)
                }
            }
            (Role::Pawn, Role::King) => return None,
            (Role::Pawn, Role::Queen) => PROMOTION,
            (Role::Pawn, _) => UNDERPROMOTION,
            (Role::Bishop, Role::Bishop) if from.is_light() != to.is_light() => unreachable,
            _ if was.role == role => 0.0,
            (Role::King, _) | (_, Role::King | Role::Pawn) => return None,
            _ if self.is_lenient => MISREAD,
            _ => return None,
        };
        let mut share = self.share(role.of(was.color), to);
        if self.follows_gap && !self.is_lenient {
            let has_stayed = from == to && was.role == role;
            share = (1.0 - STAYING_SHARE) * share + STAYING_SHARE * f32::from(has_stayed);
        }
        Some(self.weight * (journey - (share / EMPTY_SHARE).ln()))
    }

    /// The share of positions that have this piece on this square.
    fn share(&self, piece: Piece, square: Square) -> f32 {
        let row = match piece.color {
            Color::White => 7 - usize::from(square.rank()),
            Color::Black => usize::from(square.rank()),
        };
        let kind = usize::from(piece.role) - 1;
        let digit = USUAL_SQUARES[kind][9 * row + usize::from(square.file())] - b'0';
        let usual = f32::from(1u16 << digit) / 1024.0;
        usual + self.lateness * (ENDGAME_SHARES[kind] - usual)
    }
}
