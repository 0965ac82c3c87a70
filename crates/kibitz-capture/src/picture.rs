//! A colour picture in memory.

use std::fmt;
use std::sync::Arc;

use opencv::boxed_ref::BoxedRef;
use opencv::core::{CV_8UC3, Mat, Vec3b};
use opencv::prelude::*;

use super::planar::Planar;

/// A picture of at least one pixel: rows from the top, three bytes a pixel, blue first.
#[derive(Clone)]
pub struct Picture {
    width: usize,
    height: usize,
    pixels: Pixels,
}

#[derive(Clone)]
enum Pixels {
    Packed(Vec<u8>),
    Planar(Arc<Planar>),
}

impl Picture {
    /// Wraps pixels. `None` when the picture is empty or `bgr` has another length than it needs.
    pub fn from_bgr(width: usize, height: usize, bgr: Vec<u8>) -> Option<Self> {
        let needed = width.checked_mul(height)?.checked_mul(3)?;
        (needed > 0 && needed == bgr.len()).then_some(Self {
            width,
            height,
            pixels: Pixels::Packed(bgr),
        })
    }

    /// Paints a picture by asking for the blue, green and red at each column and row.
    pub fn from_fn(
        width: usize,
        height: usize,
        mut bgr_at: impl FnMut(usize, usize) -> [u8; 3],
    ) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        let mut bgr = vec![[0; 3]; width * height];
        for (y, row) in bgr.chunks_exact_mut(width).enumerate() {
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = bgr_at(x, y);
            }
        }
        Self {
            width,
            height,
            pixels: Pixels::Packed(bgr.into_flattened()),
        }
    }

    pub(super) fn from_planar(planar: Planar) -> Option<Self> {
        let (width, height) = planar.size();
        (width.min(height) > 0).then(|| Self {
            width,
            height,
            pixels: Pixels::Planar(Arc::new(planar)),
        })
    }

    /// Copies OpenCV's pixels, if they are blue, green and red bytes.
    pub(crate) fn from_mat(mat: &impl MatTraitConst) -> Option<Self> {
        let bgr = mat.data_bytes().ok().filter(|_| mat.typ() == CV_8UC3)?;
        Self::from_bgr(mat.cols() as usize, mat.rows() as usize, bgr.to_vec())
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// All pixels. A video's frame is converted on the first call.
    #[inline]
    pub fn bgr(&self) -> &[u8] {
        match &self.pixels {
            Pixels::Packed(bgr) => bgr,
            Pixels::Planar(planar) => planar.bgr(),
        }
    }

    /// The planes of a video's frame, which can be read without converting it.
    pub fn planar(&self) -> Option<&Planar> {
        match &self.pixels {
            Pixels::Packed(_) => None,
            Pixels::Planar(planar) => Some(planar),
        }
    }

    /// The same pixels as OpenCV sees them, without a copy.
    pub fn as_mat(&self) -> opencv::Result<BoxedRef<'_, Mat>> {
        Mat::new_rows_cols_with_bytes::<Vec3b>(self.height as i32, self.width as i32, self.bgr())
    }
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        self.width == other.width && self.bgr() == other.bgr()
    }
}

impl Eq for Picture {}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({}×{})", self.width, self.height)
    }
}
