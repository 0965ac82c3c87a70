//! The second finder: Hough lines through Canny edges, and the places where they cross.

use std::f64::consts::PI;

use glam::DVec2;
use opencv::core::{self, Mat, Scalar, Size, Vec2f, Vector};
use opencv::imgproc;

use super::pyramid::Level;
use super::seeds::Junction;

/// Canny's upper threshold, in standard deviations of the picture, so that a dim one has edges too.
const STRONG_EDGE: f64 = 0.8;
/// The fewest edge pixels on a line.
const MIN_VOTES: i32 = 30;
/// A board has 14 inner lines; the rest is room for the clutter round it.
const MAX_LINES: usize = 160;
/// The sine of the sharpest angle at which a file and a rank are taken to cross.
const MIN_CROSSING_SINE: f64 = 0.3;
/// How far along both lines a crossing's four colours are read, in pixels.
const SECTOR_REACH: f64 = 3.0;
/// Lines nearer than this many pixels and radians are one line.
const SAME_LINE: (f64, f64) = (4.0, 0.05);

/// The points whose dot product with `normal` is `offset`, measured from the middle of the level.
struct HoughLine {
    normal: DVec2,
    offset: f64,
}

/// The crossings of one level's lines round which two colours alternate.
pub(super) fn junctions(level: &Level) -> opencv::Result<Vec<Junction>> {
    let centre = DVec2::new(level.picture.width() as f64, level.picture.height() as f64) / 2.0;
    let lines = strongest_lines(level, centre)?;
    let pairs = lines
        .iter()
        .enumerate()
        .flat_map(|(i, a)| lines[..i].iter().map(move |b| (a, b)));
    Ok(pairs
        .filter_map(|(a, b)| chequered_crossing(level, centre, a, b))
        .collect())
}

fn strongest_lines(level: &Level, centre: DVec2) -> opencv::Result<Vec<HoughLine>> {
    let (mut blurred, mut edges) = (Mat::default(), Mat::default());
    imgproc::gaussian_blur_def(&level.picture.as_mat()?, &mut blurred, Size::new(5, 5), 1.0)?;
    let (mut mean, mut deviation) = (Scalar::default(), Scalar::default());
    core::mean_std_dev_def(&blurred, &mut mean, &mut deviation)?;
    let strong = STRONG_EDGE * deviation.into_iter().fold(1.0, f64::max);
    imgproc::canny(&blurred, &mut edges, strong / 2.0, strong, 3, true)?;
    let mut by_votes = Vector::<Vec2f>::new();
    imgproc::hough_lines_def(&edges, &mut by_votes, 1.0, PI / 180.0, MIN_VOTES)?;

    let mut lines: Vec<HoughLine> = Vec::new();
    for polar in by_votes {
        let normal = DVec2::from_angle(polar[1].into());
        let offset = f64::from(polar[0]) - normal.dot(centre - 0.5);
        let repeats = |line: &HoughLine| {
            (line.offset * line.normal.dot(normal) - offset).abs() < SAME_LINE.0
                && line.normal.perp_dot(normal).abs() < SAME_LINE.1
        };
        if !lines.iter().any(repeats) {
            lines.push(HoughLine { normal, offset });
        }
        if lines.len() == MAX_LINES {
            break;
        }
    }
    Ok(lines)
}

fn chequered_crossing(
    level: &Level,
    centre: DVec2,
    a: &HoughLine,
    b: &HoughLine,
) -> Option<Junction> {
    let sine = a.normal.perp_dot(b.normal);
    if sine.abs() < MIN_CROSSING_SINE {
        return None;
    }
    let [along_a, along_b] = [a, b].map(|line| line.normal.perp() / sine);
    let pixel = (centre + along_a * b.offset - along_b * a.offset) * level.scale;
    let sector = |u: f64, v: f64| {
        level.colour(pixel + (along_a * u + along_b * v) * SECTOR_REACH * level.scale)
    };
    let like = [sector(1.0, 1.0)?, sector(-1.0, -1.0)?];
    let unlike = [sector(1.0, -1.0)?, sector(-1.0, 1.0)?];
    let contrast = (like[0] + like[1]).distance(unlike[0] + unlike[1]) / 2.0;
    let mismatch = like[0].distance(like[1]) + unlike[0].distance(unlike[1]);
    (mismatch < contrast).then_some(Junction {
        pixel,
        contrast: contrast - mismatch / 2.0,
    })
}
