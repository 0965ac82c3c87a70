//! Drawing what was found on a photo, and saving it.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::{ImageFormat, RgbImage};
use opencv::core::{Mat, Point, Scalar, Vec3b, Vector};
use opencv::imgproc::{self, FONT_HERSHEY_DUPLEX, LINE_AA};
use shakmaty::Square;

use super::outcome::Failure;
use super::value_error::ValueError;
use kibitz_capture::Picture;
use kibitz_ecs::table::OutputError;
use kibitz_tracker::vision::{BoardPoint, Grid};

/// Blue, green and red. Few boards have either colour.
const GRID_COLOUR: Scalar = Scalar::new(255.0, 230.0, 0.0, 0.0);
pub(super) const MARK_COLOUR: Scalar = Scalar::new(90.0, 0.0, 255.0, 0.0);
pub(super) const WHITE: Scalar = Scalar::new(255.0, 255.0, 255.0, 0.0);
pub(super) const BLACK: Scalar = Scalar::new(0.0, 0.0, 0.0, 0.0);

/// What is drawn on one square.
pub(super) struct Label {
    pub square: Square,
    pub text: String,
    /// The text's colour, and that of its edge.
    pub colours: (Scalar, Scalar),
    pub has_frame: bool,
}

pub(super) fn picture_file(name: &str) -> Result<PathBuf, ValueError> {
    match ImageFormat::from_path(name) {
        Ok(format) if format.writing_enabled() => Ok(name.into()),
        _ => Err(ValueError::PictureName),
    }
}

pub(super) fn with_grid(
    photo: &Picture,
    grid: &Grid,
    labels: &[Label],
) -> Result<Picture, Failure> {
    let (width, height) = (photo.width(), photo.height());
    let mut bgr = photo.bgr().to_vec();
    let mut canvas =
        Mat::new_rows_cols_with_bytes_mut::<Vec3b>(height as i32, width as i32, &mut bgr)?;
    let pixel = |(file, rank): (f64, f64)| {
        let point = grid.image_point(BoardPoint { file, rank });
        Point::new(point.x as i32, point.y as i32)
    };
    let square = (pixel((1.0, 1.0)) - pixel((0.0, 0.0))).norm() / 2_f64.sqrt();
    let weight = (square / 30.0).round().max(1.0) as i32;

    // A line is drawn square by square, since a wide lens bends it.
    let steps = || (0..=8).map(f64::from);
    let files = steps().map(|file| steps().map(|rank| pixel((file, rank))).collect());
    let ranks = steps().map(|rank| steps().map(|file| pixel((file, rank))).collect());
    let lines: Vector<Vector<Point>> = files.chain(ranks).collect();
    imgproc::polylines(&mut canvas, &lines, false, GRID_COLOUR, weight, LINE_AA, 0)?;

    let (font, scale) = (FONT_HERSHEY_DUPLEX, square / 55.0);
    for label in labels {
        let corner = label.square.coords();
        let (file, rank) = (f64::from(corner.0.to_u32()), f64::from(corner.1.to_u32()));
        let within = |(x, y): (f64, f64)| pixel((file + x, rank + y));
        if label.has_frame {
            let frame =
                Vector::from_slice(&[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(within));
            imgproc::polylines(
                &mut canvas,
                &frame,
                true,
                MARK_COLOUR,
                2 * weight,
                LINE_AA,
                0,
            )?;
        }
        let text = &label.text;
        let size = imgproc::get_text_size(text, font, scale, weight, &mut 0)?;
        let at = within((0.5, 0.5)) + Point::new(-size.width / 2, size.height / 2);
        for (colour, weight) in [(label.colours.1, 3 * weight), (label.colours.0, weight)] {
            imgproc::put_text(
                &mut canvas,
                text,
                at,
                font,
                scale,
                colour,
                weight,
                LINE_AA,
                false,
            )?;
        }
    }
    drop(canvas);
    Ok(Picture::from_bgr(width, height, bgr).expect("drawing keeps the size"))
}

pub(super) fn save(picture: &Picture, file: &Path) -> Result<(), Failure> {
    let pixels = picture.bgr().as_chunks::<3>().0;
    let image = RgbImage::from_fn(picture.width() as u32, picture.height() as u32, |x, y| {
        let [blue, green, red] = pixels[y as usize * picture.width() + x as usize];
        [red, green, blue].into()
    });
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::from_path(file)?)?;
    Ok(fs::write(file, bytes.into_inner()).map_err(|error| OutputError::new(file, &error))?)
}
