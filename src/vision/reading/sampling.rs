//! Warping a picture onto the cells of a view. This is most of the work on an ordinary frame.

use std::sync::LazyLock;

use glam::{DVec2, Vec2};

use super::plane::Colour;
use super::view::View;
use crate::capture::Picture;
use crate::vision::Grid;
use crate::vision::geometry::project;

/// Added to pixel values before the logarithm, which would otherwise magnify the noise in black.
pub(super) const BLACK_LEVEL: f32 = 14.0;
/// The bits of each channel in a packed sum: enough for nine taps with weights that add up to 256.
const LANE: u32 = 21;

/// The logarithm of each eighth of a pixel value.
static LOGARITHMS: LazyLock<[f32; 2048]> =
    LazyLock::new(|| std::array::from_fn(|eighths| (eighths as f32 / 8.0 + BLACK_LEVEL).ln()));

/// A picture as cells.
#[derive(Clone)]
pub(super) struct Sample {
    pub colours: Vec<Colour>,
    /// Whether each cell lies inside the picture.
    pub inside: Vec<bool>,
}

impl View {
    /// Warps a picture, in which the board lies on `grid`, onto the cells.
    pub fn sample(&self, picture: &Picture, grid: &Grid) -> Sample {
        let straight_from_view = grid.straight_from_board * self.view_from_board.inverse();
        let middle = project(&self.view_from_board, DVec2::splat(4.0));
        let [here, beside] =
            [middle, middle + DVec2::X].map(|point| project(&straight_from_view, point));
        let pixels_a_cell = here.distance(beside);
        // Each tap averages two pixels each way; more than nine would cost more than they tell.
        let side = ((pixels_a_cell / 2.0).round() as usize).clamp(1, self.most_taps_a_side);
        let stride = ((pixels_a_cell / side as f64).round() as usize).clamp(1, 64);
        let span = (side - 1) * stride;
        let width = picture.width();
        let taps: Vec<usize> = (0..side * side)
            .map(|tap| (tap / side * width + tap % side) * stride)
            .collect();

        let pixels = picture.bgr().as_chunks::<3>().0;
        let limit = Vec2::new(width as f32, picture.height() as f32) - (span + 1) as f32;
        let logarithms = &*LOGARITHMS;
        let log = |eighths: u32| logarithms[eighths as usize % logarithms.len()];
        let per_eighth = (1 << 20) / (32 * taps.len() as u64);
        let mut sample = Sample {
            colours: vec![Colour::X * log(0); self.len()],
            inside: vec![false; self.len()],
        };
        let (homography, bend) = (straight_from_view.as_mat3(), grid.lens.bend as f32);
        let (centre, first_tap) = (grid.lens.centre.as_vec2(), 0.5 + span as f32 / 2.0);
        let (mut xs, mut ys) = (vec![0.0; self.width], vec![0.0; self.width]);
        for row in 0..self.height {
            let start = homography * glam::Vec3::new(0.5, row as f32 + 0.5, 1.0);
            let step = homography.x_axis;
            // Apart from the gathering below, this loop becomes vector code.
            for (column, (x, y)) in xs.iter_mut().zip(&mut ys).enumerate() {
                let along = column as i32 as f32;
                let depth = 1.0 / (start.z + step.z * along);
                let dx = (start.x + step.x * along) * depth - centre.x;
                let dy = (start.y + step.y * along) * depth - centre.y;
                let bent = 2.0 / (1.0 + (1.0 - 4.0 * bend * (dx * dx + dy * dy)).max(0.0).sqrt());
                (*x, *y) = (
                    centre.x + dx * bent - first_tap,
                    centre.y + dy * bent - first_tap,
                );
            }
            for (index, (&x, &y)) in (row * self.width..).zip(xs.iter().zip(&ys)) {
                if !(x >= 0.0 && y >= 0.0 && x < limit.x && y < limit.y) {
                    continue;
                }
                let (x, y) = ((x * 16.0) as i32 as usize, (y * 16.0) as i32 as usize);
                let sum = gather(
                    pixels,
                    (y / 16) * width + x / 16,
                    width,
                    &taps,
                    (x as u64 % 16, y as u64 % 16),
                );
                let channel = |lane: u32| {
                    (((sum >> (lane * LANE) & ((1 << LANE) - 1)) * per_eighth) >> 20) as u32
                };
                let (blue, green, red) = (channel(0), channel(1), channel(2));
                sample.inside[index] = true;
                sample.colours[index] = Colour::new(
                    log((5 * red + 8 * green + 3 * blue) / 16),
                    log(red) - log(green),
                    log(blue) - log(green),
                );
            }
        }
        sample
    }
}

/// The sum of the taps, each interpolated by sixteenths of a pixel, with a channel in each lane.
#[inline]
fn gather(
    pixels: &[[u8; 3]],
    first: usize,
    width: usize,
    taps: &[usize],
    (across, down): (u64, u64),
) -> u64 {
    let packed = |[blue, green, red]: [u8; 3]| {
        u64::from(blue) | u64::from(green) << LANE | u64::from(red) << (2 * LANE)
    };
    let mut corners = [0; 4];
    for tap in taps {
        let block = &pixels[first + tap..][..width + 2];
        for (corner, offset) in corners.iter_mut().zip([0, 1, width, width + 1]) {
            *corner += packed(block[offset]);
        }
    }
    let row = |left: u64, right: u64| left * (16 - across) + right * across;
    row(corners[0], corners[1]) * (16 - down) + row(corners[2], corners[3]) * down
}
