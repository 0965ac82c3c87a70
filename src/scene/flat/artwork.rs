//! The 2D piece set, drawn from its SVG files at the size that it is shown at.

use std::sync::LazyLock;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree};
use shakmaty::{ByColor, Piece};

use crate::scene::lettering::sheet;

/// A larger piece is this one magnified. It is a square of a board 8,000 pixels wide.
const LONGEST_SIDE: u32 = 1024;

macro_rules! drawings {
    ($side:literal: $($role:literal)*) => {
        [$(include_str!(concat!("../../../assets/pieces/", $side, "-", $role, ".svg"))),*]
    };
    ($side:literal) => {
        drawings!($side: "pawn" "knight" "bishop" "rook" "queen" "king")
    };
}

static DRAWINGS: LazyLock<ByColor<[Tree; 6]>> = LazyLock::new(|| {
    let read = |svg| {
        Tree::from_str(svg, &Options::default(), &Default::default())
            .expect("a test draws every piece")
    };
    ByColor {
        white: drawings!("white").map(read),
        black: drawings!("black").map(read),
    }
});

/// A piece on a clear square with a side of so many pixels.
pub(super) fn picture(piece: Piece, side: u32) -> Pixmap {
    let drawing = &DRAWINGS.get(piece.color)[usize::from(piece.role) - 1];
    let side = side.min(LONGEST_SIDE);
    let mut picture = sheet(side, side);
    let scale = side as f32 / drawing.size().width();
    resvg::render(
        drawing,
        Transform::from_scale(scale, scale),
        &mut picture.as_mut(),
    );
    picture
}
