//! Warping a picture onto the cells of a view. This is most of the work on an ordinary frame.

use super::colour_planes::{Block, ColourPlanes};
use super::plane::LogColour;
use super::view::View;
use crate::vision::Grid;
use crate::vision::lanes::*;
use crate::vision::scanner::Scanner;
use kibitz_capture::Picture;

/// Added to pixel values before the logarithm, which would otherwise magnify the noise in black.
pub(super) const BLACK_LEVEL: f32 = 14.0;

/// A picture as cells.
#[derive(Clone)]
pub(super) struct Sample {
    pub colours: ColourPlanes,
    /// Whether each cell lies inside the picture.
    pub inside: Vec<bool>,
}

impl View {
    /// Warps a picture, in which the board lies on `grid`, onto the cells.
    pub fn sample(&self, picture: &Picture, grid: &Grid) -> Sample {
        let straight_from_view = grid.straight_from_board * self.view_from_board.inverse();
        let (optics, size) = ((straight_from_view, grid.lens), (self.width, self.height));
        let mut scanner = Scanner::new(picture, optics, size, self.max_taps_per_side);
        let (mut colours, mut inside) = (
            ColourPlanes::black(self.len()),
            Vec::with_capacity(self.len()),
        );
        let black = LogColour::X * BLACK_LEVEL.ln();
        for y in 0..self.height {
            let row = scanner.row(y);
            inside.extend(&row.inside);
            vectorised!(|simd| for x in blocks(self.width) {
                let blue = load(simd, &row.bgr[0], x) + BLACK_LEVEL;
                let green = load(simd, &row.bgr[1], x) + BLACK_LEVEL;
                let red = load(simd, &row.bgr[2], x) + BLACK_LEVEL;
                let grey = (red * 5.0 + green * 8.0 + blue * 3.0) * (1.0 / 16.0);
                let per_green = 1.0 / green;
                let block = Block(ln(grey), ln(red * per_green), ln(blue * per_green));
                let block = block.or(load_flags(simd, &row.inside, x), Block::splat(simd, black));
                colours.store(block, y * self.width + x);
            });
        }
        Sample { colours, inside }
    }
}
