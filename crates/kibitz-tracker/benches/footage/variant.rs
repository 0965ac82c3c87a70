//! Ways to make real footage harder.

use kibitz_capture::Picture;
use opencv::core::{BORDER_REPLICATE, Mat, Point2f, Scalar, Size, Vec3b};
use opencv::imgproc::{
    INTER_AREA, INTER_LINEAR, gaussian_blur_def, get_rotation_matrix_2d, resize, warp_affine,
};
use opencv::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    /// As it is.
    Plain,
    /// By 115°, on a canvas that holds all of it.
    Turned,
    /// To 30%, with the noise that a camera's gain adds.
    Darkened,
    /// Towards orange, more and less as the game goes on.
    Tinted,
    /// By a 500th of the long side.
    Blurred,
    /// To half the width and height.
    Halved,
}

impl Variant {
    pub const ALL: [Self; 6] = [
        Self::Plain,
        Self::Turned,
        Self::Darkened,
        Self::Tinted,
        Self::Blurred,
        Self::Halved,
    ];

    /// Whether a board keeps its place in the picture, so that given corners still hold.
    pub fn keeps_corners(self) -> bool {
        !matches!(self, Self::Turned | Self::Halved)
    }

    /// The picture at `at` seconds, or of that number, altered.
    pub fn of(self, picture: &Picture, at: f64) -> opencv::Result<Picture> {
        let (width, height) = (picture.width() as i32, picture.height() as i32);
        let source = Mat::new_rows_cols_with_bytes::<Vec3b>(height, width, picture.bgr())?;
        let mut altered = Mat::default();
        match self {
            Self::Plain => return Ok(picture.clone()),
            Self::Darkened => {
                let mut rng = fastrand::Rng::with_seed(at.to_bits());
                return Ok(map(picture, |_, value| {
                    0.3 * value + 6.0 * (rng.f32() - 0.5)
                }));
            }
            Self::Tinted => {
                let warmth = 0.25 + 0.1 * (at / 5.0).sin() as f32;
                return Ok(map(picture, |channel, value| {
                    value * [1.0 - 1.5 * warmth, 1.0 - 0.5 * warmth, 1.05][channel]
                }));
            }
            Self::Blurred => gaussian_blur_def(
                &source,
                &mut altered,
                Size::default(),
                f64::from(width.max(height)) / 500.0,
            )?,
            Self::Halved => resize(&source, &mut altered, Size::default(), 0.5, 0.5, INTER_AREA)?,
            Self::Turned => {
                let side = (f64::from(width).hypot(f64::from(height)) * 0.95) as i32;
                let mut turn = get_rotation_matrix_2d(
                    Point2f::new(width as f32, height as f32) / 2.0,
                    115.0,
                    1.0,
                )?;
                *turn.at_2d_mut::<f64>(0, 2)? += f64::from(side - width) / 2.0;
                *turn.at_2d_mut::<f64>(1, 2)? += f64::from(side - height) / 2.0;
                let canvas = Size::new(side, side);
                warp_affine(
                    &source,
                    &mut altered,
                    &turn,
                    canvas,
                    INTER_LINEAR,
                    BORDER_REPLICATE,
                    Scalar::default(),
                )?;
            }
        }
        let bgr = altered.data_bytes()?.to_vec();
        Ok(
            Picture::from_bgr(altered.cols() as usize, altered.rows() as usize, bgr)
                .expect("OpenCV gives whole pictures"),
        )
    }
}

fn map(picture: &Picture, mut alter: impl FnMut(usize, f32) -> f32) -> Picture {
    let values = picture.bgr().iter().enumerate();
    let bgr = values
        .map(|(index, value)| alter(index % 3, f32::from(*value)) as u8)
        .collect();
    Picture::from_bgr(picture.width(), picture.height(), bgr).expect("the size is the same")
}
