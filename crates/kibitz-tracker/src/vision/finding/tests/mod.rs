//! The finders on drawn pictures and on real photos.

mod drawing;
mod drawn;
mod photos;

use glam::DVec2;

use super::fit::board_from_pixel;
use crate::vision::{Corners, Grid, ImagePoint};

fn grid(corners: &str) -> Grid {
    Grid::from_corners(corners.parse().unwrap())
}

/// The furthest that a corner of `found` lies from the same corner of `truth`, in squares.
fn error(found: &Grid, truth: &Grid) -> f64 {
    let place = board_from_pixel(truth);
    let pairs = found.outline().into_iter().zip(truth.outline());
    pairs
        .map(|(a, b)| place(a).distance(place(b)))
        .fold(0.0, f64::max)
}

/// The same, whichever corner comes first. A grid that winds the other way is far off.
fn error_in_any_turn(found: &Grid, truth: &Grid) -> f64 {
    (0..4)
        .map(|quarters| error(&found.turned(quarters), truth))
        .fold(f64::INFINITY, f64::min)
}

/// The same outline, running anticlockwise as the picture is viewed.
fn anticlockwise(grid: &Grid) -> Grid {
    let mut outline: [DVec2; 4] = grid.outline();
    if (outline[1] - outline[0]).perp_dot(outline[3] - outline[0]) > 0.0 {
        outline.reverse();
    }
    Grid::from_corners(Corners::new(outline.map(ImagePoint::from_vector)).unwrap())
}
