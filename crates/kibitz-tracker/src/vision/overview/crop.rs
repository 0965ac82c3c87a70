//! Crops one board's part out of a picture.

use std::ops::Range;

use glam::DVec2;

use super::side;
use crate::vision::Grid;
use kibitz_capture::Picture;

/// Squares kept round a board: room for tall pieces, and for a nudge that the tracker follows alone.
const MARGIN: f64 = 3.0;
/// The margin around a board, in squares, that is never painted out, even if another board is
/// there.
const OWN_RIM: f64 = 1.2;
/// How many squares a board may move before its crop follows. A fixed crop keeps a still camera's
/// pictures exactly comparable.
const MAX_DRIFT: f64 = 1.0;
/// The grey with which other boards are painted out.
const GREY: u8 = 128;

/// A rectangle of the picture. Its size never changes.
pub(super) struct Crop {
    origin: DVec2,
    size: DVec2,
    /// Where the board's middle is when the window is in its right place.
    middle: DVec2,
    /// Whether it has moved since it was made.
    has_moved: bool,
}

impl Crop {
    pub fn round(grid: &Grid) -> Self {
        let margin = MARGIN * side(grid) / 8.0;
        let [a, b, c, d] = grid.outline();
        let origin = (a.min(b).min(c).min(d) - margin).floor().max(DVec2::ZERO);
        Self {
            origin,
            size: (a.max(b).max(c).max(d) + margin).ceil() - origin,
            middle: grid.middle(),
            has_moved: false,
        }
    }

    pub fn origin(&self) -> DVec2 {
        self.origin
    }

    pub fn follow(&mut self, grid: &Grid) {
        let shift = grid.middle() - self.middle;
        if shift.length() > MAX_DRIFT * side(grid) / 8.0 {
            let [a, b, c, d] = grid.outline();
            let centre = (a.min(b).min(c).min(d) + a.max(b).max(c).max(d)) / 2.0;
            self.origin = (centre - self.size / 2.0).round();
            (self.middle, self.has_moved) = (grid.middle(), true);
        }
    }

    /// Its columns and rows in a picture. A crop that has moved is pushed back inside. One that has
    /// not is clipped, so that corners given by the user stay valid.
    fn within(&self, picture: &Picture) -> [Range<usize>; 2] {
        let limits = [picture.width(), picture.height()];
        [0, 1].map(|axis| {
            let (size, limit) = (self.size[axis] as usize, limits[axis]);
            let last = limit.saturating_sub(if self.has_moved { size } else { 1 });
            let first = (self.origin[axis] as usize).min(last);
            first..first.saturating_add(size).min(limit)
        })
    }

    /// A blank picture of its size, as if the lens were covered.
    pub fn blank(&self, picture: &Picture) -> Option<Picture> {
        let [width, height] = self.within(picture).map(|range| range.len());
        Picture::from_bgr(width, height, vec![GREY; width * height * 3])
    }

    /// Its part of a picture, with the other boards painted out.
    pub fn cut<'a>(
        &self,
        picture: &Picture,
        own: &Grid,
        others: impl Iterator<Item = &'a Grid>,
    ) -> Option<Picture> {
        let [columns, rows] = self.within(picture);
        let others: Vec<[DVec2; 4]> = others.map(Grid::outline).collect();
        let (low, high) = (-OWN_RIM, 8.0 + OWN_RIM);
        let own = [(low, low), (high, low), (high, high), (low, high)].map(|p| own.pixel(p.into()));
        let mut bgr = Vec::with_capacity(columns.len() * rows.len() * 3);
        for row in rows.clone() {
            let source = &picture.bgr()[(row * picture.width() + columns.start) * 3..];
            let start = bgr.len();
            bgr.extend_from_slice(&source[..columns.len() * 3]);
            let bytes = |quad| {
                let [left, right] = span(quad, row as f64 + 0.5)?
                    .map(|x| (x as usize).clamp(columns.start, columns.end) - columns.start);
                Some(3 * left..3 * right).filter(|bytes| !bytes.is_empty())
            };
            let line = &mut bgr[start..];
            let covered = others.iter().filter_map(bytes);
            if covered.map(|range| line[range].fill(GREY)).count() > 0
                && let Some(kept) = bytes(&own)
            {
                line[kept.clone()].copy_from_slice(&source[kept]);
            }
        }
        Picture::from_bgr(columns.len(), rows.len(), bgr)
    }
}

/// Where a row enters and leaves a convex shape.
fn span(quad: &[DVec2; 4], y: f64) -> Option<[f64; 2]> {
    let crossing = |index: usize| {
        let (a, b) = (quad[index], quad[(index + 1) % 4]);
        ((a.y <= y) != (b.y <= y)).then(|| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y))
    };
    let crossings = (0..4).filter_map(crossing).map(|x| [x, x]);
    crossings.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
