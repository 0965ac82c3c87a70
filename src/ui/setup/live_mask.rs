//! The camera's picture, dimmed, with the pixels in each side's colour range marked.

use std::sync::Arc;

use opencv::core::{CV_32S, Mat};
use opencv::imgproc;
use opencv::prelude::*;

use kibitz_capture::Picture;
use kibitz_tracker::vision::ColourRange;

/// White's mark and Black's, as blue, green and red.
pub(super) const MARKS: [[u8; 3]; 2] = [[255, 255, 255], [230, 90, 255]];
/// The longer side of the mask, which is about as large as it is shown.
const SIDE: usize = 640;

type Ranges = [Option<ColourRange>; 2];
/// The ranges, and the minimum area of a blob.
type Limits = (Ranges, f64);

/// The last mask, and what it was made from.
#[derive(Default)]
pub(super) struct LiveMask(Option<(Arc<Picture>, Limits, Arc<Picture>)>);

impl LiveMask {
    /// `least_area` is in the picture's pixels.
    pub fn of(&mut self, picture: &Arc<Picture>, ranges: Ranges, least_area: f64) -> &Arc<Picture> {
        let limits = (ranges, least_area);
        self.0
            .take_if(|made| !Arc::ptr_eq(&made.0, picture) || made.1 != limits);
        let make = || Arc::new(marked(picture, ranges, least_area));
        &(self
            .0
            .get_or_insert_with(|| (picture.clone(), limits, make())))
        .2
    }
}

fn marked(picture: &Picture, ranges: Ranges, least_area: f64) -> Picture {
    let step = picture.width().max(picture.height()).div_ceil(SIDE);
    let (width, height) = (
        picture.width().div_ceil(step),
        picture.height().div_ceil(step),
    );
    let pixels = picture.bgr().as_chunks::<3>().0;
    let pixel = |index: usize| pixels[(index / width * picture.width() + index % width) * step];
    let masks = ranges.map(|range| {
        let is_in = |index| u8::from(range.is_some_and(|range| range.contains(pixel(index))));
        let mask: Vec<u8> = (0..width * height).map(is_in).collect();
        // OpenCV refuses only a plane of the wrong shape.
        without_specks(&mask, width, least_area / (step * step) as f64).unwrap_or(mask)
    });
    Picture::from_fn(width, height, |x, y| {
        let index = y * width + x;
        let side = masks.iter().position(|mask| mask[index] > 0);
        side.map_or(pixel(index).map(|level| level / 3), |side| MARKS[side])
    })
}

fn without_specks(mask: &[u8], width: usize, least_area: f64) -> opencv::Result<Vec<u8>> {
    let plane = Mat::new_rows_cols_with_data((mask.len() / width) as i32, width as i32, mask)?;
    let mut labels = Mat::default();
    let count = imgproc::connected_components(&plane, &mut labels, 8, CV_32S)?;
    let (labels, mut areas) = (labels.data_typed::<i32>()?, vec![0.0; count as usize]);
    labels
        .iter()
        .for_each(|&label| areas[label as usize] += 1.0);
    let is_kept = |&label: &i32| u8::from(label > 0 && areas[label as usize] >= least_area);
    Ok(labels.iter().map(is_kept).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use kibitz_tracker::vision::ImagePoint;

    #[test]
    fn a_patch_of_the_paint_is_marked_and_a_speck_is_not() {
        let is_red = |x, y| (x < 20 && y < 20) || (x, y) == (30, 30);
        let picture = Picture::from_fn(
            40,
            40,
            |x, y| if is_red(x, y) { [0, 0, 210] } else { [90; 3] },
        );
        let red = ColourRange::at(&picture, ImagePoint { x: 9.0, y: 9.0 });
        let mask = marked(&picture, [None, red], 5.0);
        let at = |x: usize, y: usize| mask.bgr().as_chunks::<3>().0[y * 40 + x];
        assert_eq!(
            [at(5, 5), at(30, 30), at(25, 5)],
            [MARKS[1], [0, 0, 70], [30; 3]]
        );
    }
}
