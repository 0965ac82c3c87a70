//! An image pyramid, with bilinear sampling.

use std::borrow::Cow;

use glam::{DVec2, Vec3A};

use kibitz_capture::Picture;

/// Blue, green and red, from 0 to 255.
pub(super) type Bgr = Vec3A;

/// Pixels on the short side below which a picture cannot show eight squares.
const MIN_SIDE: usize = 40;

/// One size of the picture.
pub(super) struct Level<'a> {
    pub picture: Cow<'a, Picture>,
    /// Pixels of the full picture to one of this level.
    pub scale: f64,
}

impl Level<'_> {
    /// The colour at a place given in pixels of the full picture. `None` outside it.
    #[inline]
    pub fn colour(&self, pixel: DVec2) -> Option<Bgr> {
        let (width, height) = (self.picture.width(), self.picture.height());
        let DVec2 { x, y } = pixel / self.scale - 0.5;
        if !(x >= 0.0 && y >= 0.0 && x < (width - 1) as f64 && y < (height - 1) as f64) {
            return None;
        }
        let (column, row) = (x as u32, y as u32);
        let (right, down) = ((x - column as f64) as f32, (y - row as f64) as f32);
        let pixels = self.picture.bgr().as_chunks::<3>().0;
        let at = |index: usize| {
            let [blue, green, red] = pixels[index];
            Bgr::new(blue.into(), green.into(), red.into())
        };
        let along = |index: usize| at(index).lerp(at(index + 1), right);
        let first = row as usize * width + column as usize;
        Some(along(first).lerp(along(first + width), down))
    }

    /// The longer side, in this level's pixels.
    pub fn long_side(&self) -> usize {
        self.picture.width().max(self.picture.height())
    }

    fn halved(&self) -> Option<Level<'static>> {
        let (width, height) = (self.picture.width() / 2, self.picture.height() / 2);
        if width.min(height) < MIN_SIDE {
            return None;
        }
        let stride = self.picture.width() * 3;
        let mut bgr = vec![0; width * height * 3];
        let row_pairs = self.picture.bgr().chunks_exact(2 * stride);
        for (row, pair) in bgr.chunks_exact_mut(width * 3).zip(row_pairs) {
            let [upper, lower] = [&pair[..stride], &pair[stride..]].map(|r| r.as_chunks::<6>().0);
            for ((pixel, a), b) in row.as_chunks_mut::<3>().0.iter_mut().zip(upper).zip(lower) {
                for c in 0..3 {
                    let sum = a[c] as u16 + a[c + 3] as u16 + b[c] as u16 + b[c + 3] as u16;
                    pixel[c] = ((sum + 2) / 4) as u8;
                }
            }
        }
        Some(Level {
            picture: Cow::Owned(Picture::from_bgr(width, height, bgr)?),
            scale: self.scale * 2.0,
        })
    }
}

/// The picture and its halves, largest first.
pub(super) struct Pyramid<'a> {
    levels: Vec<Level<'a>>,
}

impl<'a> Pyramid<'a> {
    /// `None` for a picture too small to show a board.
    pub fn new(picture: &'a Picture) -> Option<Self> {
        let full = Level {
            picture: Cow::Borrowed(picture),
            scale: 1.0,
        };
        (picture.width().min(picture.height()) >= MIN_SIDE).then(|| Self {
            levels: std::iter::successors(Some(full), |level| level.halved()).collect(),
        })
    }

    pub fn levels(&self) -> &[Level<'a>] {
        &self.levels
    }

    /// The middle of the full picture.
    pub fn centre(&self) -> DVec2 {
        let full = &self.levels[0].picture;
        DVec2::new(full.width() as f64, full.height() as f64) / 2.0
    }

    /// The smallest level that still resolves places `step` pixels apart.
    pub fn resolving(&self, step: f64) -> &Level<'a> {
        let fine_enough = self.levels.iter().rfind(|level| level.scale <= step);
        fine_enough.unwrap_or(&self.levels[0])
    }
}
