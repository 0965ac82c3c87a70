//! A colour picture in memory.

use std::fmt;

use opencv::boxed_ref::BoxedRef;
use opencv::core::{Mat, Vec3b};

/// A picture of at least one pixel: rows from the top, three bytes a pixel, blue first.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    width: usize,
    height: usize,
    bgr: Vec<u8>,
}

impl Picture {
    /// Wraps pixels. `None` when the picture is empty or `bgr` has another length than it needs.
    pub fn from_bgr(width: usize, height: usize, bgr: Vec<u8>) -> Option<Self> {
        let needed = width.checked_mul(height)?.checked_mul(3)?;
        (needed > 0 && needed == bgr.len()).then_some(Self { width, height, bgr })
    }

    /// Paints a picture by asking for the blue, green and red at each column and row.
    pub(crate) fn from_fn(
        width: usize,
        height: usize,
        mut bgr_at: impl FnMut(usize, usize) -> [u8; 3],
    ) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        let mut bgr = Vec::with_capacity(width * height * 3);
        for y in 0..height {
            for x in 0..width {
                bgr.extend(bgr_at(x, y));
            }
        }
        Self { width, height, bgr }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// All pixels.
    pub fn bgr(&self) -> &[u8] {
        &self.bgr
    }

    /// The same pixels as OpenCV sees them, without a copy.
    pub(crate) fn as_mat(&self) -> opencv::Result<BoxedRef<'_, Mat>> {
        Mat::new_rows_cols_with_bytes::<Vec3b>(self.height as i32, self.width as i32, &self.bgr)
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({}×{})", self.width, self.height)
    }
}
