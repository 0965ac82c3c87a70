//! A picture as it is saved: the board's part of a frame as a JPEG, and where the board lay in it.
//!
//! Nothing that was learnt is saved, since any release can learn it again from these.

use glam::{DMat3, DVec2};
use opencv::core::{Mat, Rect};
use opencv::imgproc;
use opencv::prelude::*;
use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use crate::orientation::Orientation;
use crate::vision::Grid;
use crate::vision::geometry::project;
use crate::vision::grid::Lens;
use crate::vision::scanner::Scanner;
use kibitz_capture::{Picture, VIDEO_MEGAPIXELS};

/// Pixels along a cell: JPEG keeps colour for every other one. That is about 32 to a square.
const PIXELS_PER_CELL: f64 = 2.0;
/// Bounds a file's size where the board is seen almost edge on.
const MAX_PIXELS: f64 = 250_000.0;
/// How many times as wide a picture is that pieces are recognised by.
const DETAIL: f64 = 1.9;
/// A little over the largest of those. Kibitz never saves a larger picture, so one is rejected.
const MAX_STORED_MEGAPIXELS: u64 = 1;
/// At this quality JPEG's errors are no larger than a good camera's noise.
const QUALITY: i32 = 85;
/// A few kilobytes are expanded to a whole frame, so the size that a journal gives must be limited.
const MAX_FRAME_PIXELS: usize = VIDEO_MEGAPIXELS as usize * 1_000_000;

/// Where a saved picture lay in its frame, and the board in that. All is in the frame's pixels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Framing {
    /// The frame's width and height.
    frame: [u16; 2],
    /// The picture's left, top, width and height. Its file may be scaled down.
    crop: [u16; 4],
    /// The homography from squares, with a1's outer corner at the origin, column by column.
    board: [f32; 9],
    /// The centre and the bend of the lens, as in [`Lens`].
    lens: [f32; 3],
}

impl Framing {
    /// Cuts from a frame what `evidence` was read from, and encodes it.
    pub fn cut(picture: &Picture, grid: &Grid, evidence: &Evidence) -> Option<(Self, Vec<u8>)> {
        Self::cut_enlarged(picture, grid, evidence, 1.0)
    }

    /// The same with enough pixels to recognise the pieces by.
    pub fn cut_in_detail(
        picture: &Picture,
        grid: &Grid,
        evidence: &Evidence,
    ) -> Option<(Self, Vec<u8>)> {
        Self::cut_enlarged(picture, grid, evidence, DETAIL)
    }

    fn cut_enlarged(
        picture: &Picture,
        grid: &Grid,
        evidence: &Evidence,
        zoom: f64,
    ) -> Option<(Self, Vec<u8>)> {
        let view = evidence.view();
        let cells = DVec2::new(view.width as f64, view.height as f64);
        let straight_from_view = grid.straight_from_board * view.view_from_board.inverse();
        let size = DVec2::new(picture.width() as f64, picture.height() as f64);
        let (mut low, mut high) = (size, DVec2::ZERO);
        // A lens bends the sides, so their middles count too. A cell more allows for alignment.
        for index in 0..9 {
            let share = DVec2::new(f64::from(index % 3), f64::from(index / 3)) / 2.0;
            let straight = project(&straight_from_view, share * (cells + 2.0) - 1.0);
            let pixel = grid.lens.distort(straight);
            (low, high) = (low.min(pixel), high.max(pixel));
        }
        let span = high - low;
        let low = low.floor().max(DVec2::ZERO);
        let extent = high.ceil().min(size) - low;
        let scale = (PIXELS_PER_CELL * (cells.element_product() / span.element_product()).sqrt())
            .min((MAX_PIXELS / extent.element_product()).sqrt());
        let scale = (scale * zoom).min(1.0);
        let whole = |value: f64| u16::try_from(value as i64).ok();
        let centre = grid.lens.centre;
        let framing = Self {
            frame: [whole(size.x)?, whole(size.y)?],
            crop: [
                whole(low.x)?,
                whole(low.y)?,
                whole(extent.x)?,
                whole(extent.y)?,
            ],
            board: grid.straight_from_board.as_mat3().to_cols_array(),
            lens: [centre.x, centre.y, grid.lens.bend].map(|value| value as f32),
        };
        let scaled = (extent * scale).round();
        (scaled.min_element() >= 1.0).then_some(())?;
        let frame_from_scaled = DMat3::from_translation(low) * DMat3::from_scale(extent / scaled);
        let size = (scaled.x as usize, scaled.y as usize);
        let part =
            Scanner::new(picture, (frame_from_scaled, Lens::default()), size, 2).picture(false);
        Some((framing, part.to_jpeg_of(QUALITY))).filter(|(_, jpeg)| !jpeg.is_empty())
    }

    /// The frame again, black outside the part that was kept.
    pub fn paste(&self, jpeg: &[u8]) -> Option<Picture> {
        let [width, height] = self.frame.map(usize::from);
        let [left, top, across, down] = self.crop.map(usize::from);
        if width * height > MAX_FRAME_PIXELS || left + across > width || top + down > height {
            return None;
        }
        let small = Picture::decoded(jpeg, MAX_STORED_MEGAPIXELS)
            .inspect_err(|fault| tracing::warn!("passed over a saved picture: {fault}"));
        let part = self.enlarged(&small.ok()?).ok()?;
        let mut bgr = vec![0; width * height * 3];
        for (y, row) in (top..).zip(part.data_bytes().ok()?.chunks_exact(across.max(1) * 3)) {
            bgr[(y * width + left) * 3..][..row.len()].copy_from_slice(row);
        }
        Picture::from_bgr(width, height, bgr)
    }

    /// Moves a1 to where an orientation has it.
    pub fn orient(&mut self, orientation: Orientation) {
        self.board = self
            .grid()
            .oriented(orientation)
            .straight_from_board
            .as_mat3()
            .to_cols_array();
    }

    pub fn grid(&self) -> Grid {
        let [x, y, bend] = self.lens.map(f64::from);
        Grid {
            straight_from_board: DMat3::from_cols_array(&self.board.map(f64::from)),
            lens: Lens {
                centre: DVec2::new(x, y),
                bend,
            },
        }
    }

    fn rect(&self) -> Rect {
        let [left, top, width, height] = self.crop.map(i32::from);
        Rect::new(left, top, width, height)
    }

    fn enlarged(&self, small: &Picture) -> opencv::Result<Mat> {
        let small = small.as_mat()?;
        let (size, mut part) = (self.rect().size(), Mat::default());
        imgproc::resize(&small, &mut part, size, 0.0, 0.0, imgproc::INTER_CUBIC)?;
        Ok(part)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_a_saved_picture_nor_its_frame_may_be_huge() {
        let is_pasted = |frame: u16, side: usize| {
            let framing = Framing {
                frame: [frame; 2],
                crop: [0, 0, 8, 8],
                board: [0.0; 9],
                lens: [0.0; 3],
            };
            let jpeg = Picture::from_fn(side, side, |_, _| [0; 3]).to_jpeg();
            framing.paste(&jpeg).is_some()
        };
        assert!(is_pasted(2000, 500) && !is_pasted(2000, 1200) && !is_pasted(9000, 500));
    }
}
