//! How to aim a phone, from where the board lies in its picture.

use kibitz_language::{Language, say};
use kibitz_tracker::vision::{BoardPoint, Grid};

/// The sine of 30°. A lower view gives more unsure moves.
const MIN_ELEVATION_SINE: f64 = 0.5;
/// The side of an average square. The tracker copes with half as much, but less surely.
const MIN_SQUARE_PIXELS: f64 = 25.0;

/// Each edge's name and its two corners, in the order of [`Grid::outline`].
const EDGES: [(&str, usize, usize); 4] = [
    ("rank-1", 0, 1),
    ("file-h", 1, 2),
    ("rank-8", 2, 3),
    ("file-a", 3, 0),
];
const CORNERS: [&str; 4] = ["a1", "h1", "h8", "a8"];

/// What to change, if anything. Files and ranks have names only if the grid `is_oriented`, which
/// takes the pieces.
pub(super) fn aim_advice(
    grid: Option<Grid>,
    (width, height): (usize, usize),
    is_oriented: bool,
    language: &Language,
) -> Option<String> {
    let Some(grid) = grid else {
        return Some(say!(language, "aim-point"));
    };
    let is_outside = grid.outline().map(|corner| {
        !(0.0..=width as f64).contains(&corner.x) || !(0.0..=height as f64).contains(&corner.y)
    });
    if let Some(corner) = is_outside.iter().position(|is_outside| *is_outside) {
        let edge = EDGES.iter().find(|e| is_outside[e.1] && is_outside[e.2]);
        let part = match (edge, is_oriented) {
            (Some((edge, ..)), true) => edge,
            (None, true) => CORNERS[corner],
            (Some(_), false) => "edge",
            (None, false) => "corner",
        };
        return Some(say!(language, "aim-cut-off", part = part));
    }
    if elevation_sine(&grid) < MIN_ELEVATION_SINE {
        return Some(say!(language, "aim-raise"));
    }
    (grid.area().sqrt() / 8.0 < MIN_SQUARE_PIXELS).then(|| say!(language, "aim-closer"))
}

/// A circle in the middle of the board shows as an ellipse, whose axes have this ratio.
fn elevation_sine(grid: &Grid) -> f64 {
    let at = |file, rank| grid.image_point(BoardPoint { file, rank }).vector();
    let (along, across) = (at(4.5, 4.0) - at(3.5, 4.0), at(4.0, 4.5) - at(4.0, 3.5));
    let squares = along.length_squared() + across.length_squared();
    let product = along.perp_dot(across).abs();
    let sum = (squares + 2.0 * product).sqrt();
    let difference = (squares - 2.0 * product).max(0.0).sqrt();
    (sum - difference) / (sum + difference)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fault_of_a_view_has_its_advice() {
        let advice = |corners: &str, is_oriented| {
            let grid = corners.parse().ok().map(Grid::from_corners);
            aim_advice(grid, (1280, 720), is_oriented, &Language::default()).unwrap_or_default()
        };
        assert_eq!(advice("300,650 980,650 880,200 400,200", true), "");
        for (corners, is_oriented, expected) in [
            ("", false, "Point the phone"),
            ("700,650 1310,650 1290,100 740,100", true, "The h-file is"),
            ("700,650 1310,650 1290,100 740,100", false, "An edge of"),
            ("300,600 900,600 900,50 300,-9", true, "The corner at a8"),
            ("200,600 1080,600 900,350 380,350", true, "Raise the phone"),
            ("640,600 1080,450 640,350 200,450", true, "Raise the phone"),
            (
                "600,400 750,400 750,270 600,270",
                true,
                "Move the phone closer",
            ),
        ] {
            let advice = advice(corners, is_oriented);
            assert!(advice.starts_with(expected), "{corners}: {advice}");
        }
    }
}
