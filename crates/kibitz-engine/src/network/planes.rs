//! The twelve 8×8 planes, and where each weight of the first convolution lies.
//!
//! The planes are nearly empty, so convolutions are worked out only on the squares that hold a
//! piece, and summed only over the squares that hold another. The first has a bank of kernels for
//! each role, and the piece at the centre picks its bank. A kernel is reflected for a piece of
//! Black's, and for one on the king's wing, so that one set of weights serves all four cases.

use shakmaty::{Board, Color, Role, Square};

pub(crate) const ROLES: usize = 6;
/// One side's six roles, then the other's.
pub(crate) const PLANES: usize = 2 * ROLES;
/// The squares of files a to d, onto which every piece is reflected.
pub(crate) const HOMES: usize = 32;
/// A kernel reaches three files towards the near edge and seven towards the far one.
pub(crate) const KERNEL_FILES: usize = 11;
const KERNEL_RANKS: usize = 15;
pub(crate) const TAPS: usize = KERNEL_FILES * KERNEL_RANKS;
/// The tap on the piece's own square.
pub(crate) const CENTRE: usize = 7 * KERNEL_FILES + 3;
/// The first layer is one table, with a row of channels for each role, plane and tap, and then a
/// row of biases for each role and home.
pub(crate) const KERNEL_ROWS: usize = ROLES * PLANES * TAPS;
pub(crate) const ROWS: usize = KERNEL_ROWS + ROLES * HOMES;
const SQUARES: usize = 64;

/// A piece, which is a 1 in its plane.
#[derive(Clone, Copy, Default)]
pub struct PieceFeature {
    /// The mover's roles come first.
    pub plane: u8,
    square: u8,
    /// Which of the four reflections brings it to White's side of files a to d.
    view: u8,
}

/// What each view does to a square's number.
const REFLECTIONS: [u8; 4] = [0, 7, 56, 63];

impl PieceFeature {
    pub fn role(self) -> usize {
        usize::from(self.plane) % ROLES
    }

    /// The rank and file of a square, as this piece sees the board.
    fn sees(self, square: u8) -> (usize, usize) {
        let square = usize::from(square ^ REFLECTIONS[usize::from(self.view & 3)]);
        (square / 8, square % 8)
    }

    fn home(self) -> usize {
        let (rank, file) = self.sees(self.square);
        rank * 4 + file
    }

    /// Its weight on the direct path.
    pub fn direct(self) -> usize {
        usize::from(self.plane) * HOMES + self.home()
    }

    /// The tap that another piece lies under, of a later convolution's square kernel.
    pub fn tap(self, other: Self, size: usize) -> Option<usize> {
        let (own, other) = (self.sees(self.square), self.sees(other.square));
        let place = |own, other: usize| (other + size / 2).checked_sub(own).filter(|p| *p < size);
        Some(place(own.0, other.0)? * size + place(own.1, other.1)?)
    }
}

/// A position as the network reads it.
pub(crate) struct Planes {
    marks: [PieceFeature; SQUARES],
    count: usize,
    /// For each view, every piece's row in a bank whose kernel's first tap lies on a1.
    rows: [[u16; SQUARES]; 4],
}

/// The rows of the first layer that add up to its output on one square.
#[derive(Clone, Copy)]
pub(crate) struct ReceptiveField<'a> {
    pub bias: usize,
    /// What to add to each of `rows`.
    pub shift: usize,
    pub rows: &'a [u16],
}

#[cfg(feature = "train")]
impl ReceptiveField<'_> {
    pub fn all_rows(self) -> impl Iterator<Item = usize> {
        let shifted = move |row: &u16| self.shift + usize::from(*row);
        std::iter::once(self.bias).chain(self.rows.iter().map(shifted))
    }
}

impl Planes {
    pub fn new(board: &Board, mover: Color) -> Self {
        let mut planes = Self {
            marks: [PieceFeature::default(); SQUARES],
            count: 0,
            rows: [[0; SQUARES]; 4],
        };
        for colour in [mover, !mover] {
            for role in Role::ALL {
                for square in board.by_piece(role.of(colour)) {
                    planes.add(square, role as usize - 1, colour, mover);
                }
            }
        }
        planes
    }

    fn add(&mut self, square: Square, role: usize, colour: Color, mover: Color) {
        let square = u8::from(square);
        let plane = |side| role + if colour == side { 0 } else { ROLES };
        for (view, rows) in self.rows.iter_mut().enumerate() {
            let seen = usize::from(square ^ REFLECTIONS[view]);
            let cell = seen / 8 * KERNEL_FILES + seen % 8;
            rows[self.count] = (plane(Color::from_white(view < 2)) * TAPS + cell) as u16;
        }
        self.marks[self.count] = PieceFeature {
            plane: plane(mover) as u8,
            square,
            view: colour.fold_wb(0, 2) + square % 8 / 4,
        };
        self.count += 1;
    }

    /// The pieces, in the order of their planes.
    pub fn marks(&self) -> &[PieceFeature] {
        &self.marks[..self.count]
    }

    pub fn field(&self, mark: PieceFeature) -> ReceptiveField<'_> {
        let (rank, file) = mark.sees(mark.square);
        ReceptiveField {
            bias: KERNEL_ROWS + mark.role() * HOMES + mark.home(),
            shift: mark.role() * PLANES * TAPS + CENTRE - (rank * KERNEL_FILES + file),
            rows: &self.rows[usize::from(mark.view & 3)][..self.count],
        }
    }
}
