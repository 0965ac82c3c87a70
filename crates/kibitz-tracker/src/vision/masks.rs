//! Which pixels look like pieces.

/// How much each pixel of the warped board looks like a white or a black piece, from 0 to 255.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Masks {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// White's pieces, in rows from the eighth rank down.
    pub white: Vec<u8>,
    /// Black's pieces, likewise.
    pub black: Vec<u8>,
}
