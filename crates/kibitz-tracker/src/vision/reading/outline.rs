//! The outline of one piece: a plain turned shape, projected into the view.

use glam::{DMat2, DVec2};
use shakmaty::{Role, Square};

use super::cell::stretch;
use super::plane::{Mean, Means, Rect};
use super::pose::Pose;
use super::view::{View, middle_of};
use crate::vision::lanes::*;

/// The height between the discs that make up a piece, in squares.
const DISC_STEP: f64 = 0.1;

/// Heights and radii, in squares, of a plain turned shape like a tournament set's piece.
fn profile(role: Role) -> &'static [(f64, f64)] {
    match role {
        Role::Pawn => &[
            (0.0, 0.27),
            (0.12, 0.26),
            (0.35, 0.12),
            (0.55, 0.15),
            (0.78, 0.14),
        ],
        Role::Rook => &[
            (0.0, 0.31),
            (0.14, 0.3),
            (0.3, 0.2),
            (0.65, 0.17),
            (0.75, 0.22),
            (0.95, 0.23),
        ],
        Role::Knight => &[
            (0.0, 0.31),
            (0.14, 0.3),
            (0.35, 0.21),
            (0.8, 0.2),
            (1.05, 0.12),
        ],
        Role::Bishop => &[
            (0.0, 0.3),
            (0.14, 0.29),
            (0.35, 0.13),
            (0.6, 0.11),
            (0.9, 0.16),
            (1.2, 0.05),
        ],
        Role::Queen => &[
            (0.0, 0.34),
            (0.16, 0.33),
            (0.4, 0.16),
            (0.8, 0.12),
            (1.25, 0.2),
            (1.45, 0.08),
        ],
        Role::King => &[
            (0.0, 0.35),
            (0.16, 0.34),
            (0.6, 0.15),
            (1.3, 0.2),
            (1.6, 0.07),
        ],
    }
}

/// Half the width of an outline's soft rim, in squares. A piece may stand anywhere near the middle.
const SOFTNESS: f64 = 0.11;

/// How much of each cell in a box one piece covers.
pub(super) struct PieceOutline {
    pub rect: Rect,
    /// For the box when it is [widened](Rect::widened).
    pub shares: Vec<f32>,
}

impl PieceOutline {
    pub fn new(view: &View, pose: &Pose, role: Role, square: Square) -> Self {
        let mut discs = Vec::new();
        for pair in profile(role).windows(2) {
            let ((low, low_radius), (high, high_radius)) = (pair[0], pair[1]);
            let count = (((high - low) / DISC_STEP + 0.5) as u8).max(1);
            for disc in 0..count {
                let along = (f64::from(disc) + 0.5) / f64::from(count);
                let height = low + (high - low) * along;
                let radius = (low_radius + (high_radius - low_radius) * along) * pose.width_scale;
                discs.extend(Disc::new(view, pose, middle_of(square), height, radius));
            }
        }
        let rect = discs
            .iter()
            .map(|disc| disc.rect)
            .fold(Rect::default(), Rect::union);
        let span = rect.widened();
        let mut shares = vec![0.0f32; span.width() * span.height()];
        let steepness = 0.5 / SOFTNESS as f32;
        vectorised!(|simd| for disc in &discs {
            let [xx, xy, _, yy] = disc.metric.as_mat2().to_cols_array();
            let (centre, radius) = (disc.centre.as_vec2() - 0.5, disc.radius as f32);
            let Rect { left, right, .. } = disc.rect.widened();
            for x in (left..right).step_by(LANES) {
                let dx = lane_indices(simd) + (x as f32 - centre.x);
                let (square, cross) = (dx * dx * xx, dx * (2.0 * xy));
                for y in disc.rect.top..disc.rect.bottom {
                    let (at, dy) = (
                        (y - span.top) * span.width() + x - span.left,
                        y as i32 as f32 - centre.y,
                    );
                    let distance = (square + cross * dy + yy * dy * dy).abs().sqrt();
                    let share = (0.5 + (radius - distance) * steepness).min(1.0);
                    store(share.max(load(simd, &shares, at)), &mut shares, at);
                }
            }
        });
        Self { rect, shares }
    }

    /// The index of each of its cells in a view of that width, and the share covered.
    pub fn cells(&self, width: usize) -> impl Iterator<Item = (usize, f32)> {
        let (rect, span) = (self.rect, self.rect.widened());
        let rows = self.shares.chunks_exact(span.width().max(1));
        let shares = rows.flat_map(move |row| &row[rect.left - span.left..][..rect.width()]);
        rect.indices(width).zip(shares.copied())
    }

    /// Where each of its blocks starts in a view of that width, and the shares covered.
    #[inline(always)]
    pub fn blocks(&self, width: usize) -> impl Iterator<Item = (usize, &[f32; LANES])> {
        let span = self.rect.widened();
        let (mut x, mut row) = (span.left, span.top * width);
        self.shares.as_chunks().0.iter().map(move |shares| {
            if x == span.right {
                (x, row) = (span.left, row + width);
            }
            x += LANES;
            (row + x - LANES, shares)
        })
    }

    /// The mean of what it covers, given the values of the block at each index.
    #[inline]
    pub fn mean(&self, width: usize, values: impl Fn(usize) -> [f32; LANES]) -> Mean {
        vectorised!(|simd| {
            let mut means = Means::new(simd);
            for (at, shares) in self.blocks(width) {
                means.add(f32x8::load_array(simd, values(at)), load(simd, shares, 0));
            }
            means.total()
        })
    }
}

/// One level slice of a piece, which is an ellipse in the view.
struct Disc {
    centre: DVec2,
    radius: f64,
    /// Turns an offset in cells into a squared distance in squares.
    metric: DMat2,
    rect: Rect,
}

impl Disc {
    fn new(view: &View, pose: &Pose, place: DVec2, height: f64, radius: f64) -> Option<Self> {
        let seen_at = |height| view.view_from_board * pose.raise(place, height);
        let (seen, above) = (seen_at(height), seen_at(height + DISC_STEP));
        if seen.z.min(above.z) < 0.05 {
            return None;
        }
        let centre = seen.truncate() / seen.z;
        // Seen from the side a disc is a line, so it is given the thickness of its slice.
        let rise = (above.truncate() / above.z - centre) * 0.6 / radius;
        let steps = stretch(&view.view_from_board, seen);
        let shape = steps * steps.transpose() + DMat2::from_cols(rise * rise.x, rise * rise.y);
        let reach = DVec2::new(shape.x_axis.x.sqrt(), shape.y_axis.y.sqrt()) * (radius + SOFTNESS);
        let (low, high) = (centre - reach + 0.5, centre + reach + 0.5);
        let rect = view.rect().intersection(Rect {
            left: low.x as usize,
            top: low.y as usize,
            right: high.x as usize,
            bottom: high.y as usize,
        });
        (!rect.is_empty() && shape.determinant() > 1e-9).then(|| Self {
            centre,
            radius,
            metric: shape.inverse(),
            rect,
        })
    }
}
