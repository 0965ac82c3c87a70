//! `kibitz locate`: where the board is in a photo.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use clap::Args;
use image::{ImageFormat, RgbImage};
use opencv::core::{Mat, Point, Scalar, Vec3b, Vector};
use opencv::imgproc::{self, FONT_HERSHEY_DUPLEX, LINE_AA};

use super::arguments::protect;
use super::board_flags::BoardFlags;
use super::outcome::{Failure, Outcome};
use super::terminal;
use super::value_error::ValueError;
use kibitz_capture::{Address, Picture, read_photo};
use kibitz_ecs::settings::Settings;
use kibitz_ecs::table::{OutputError, Setup};
use kibitz_tracker::tracking::locate;
use kibitz_tracker::vision::{BoardPoint, Grid, warp_board};

/// Blue, green and red. Few boards have either colour.
const GRID_COLOUR: Scalar = Scalar::new(255.0, 230.0, 0.0, 0.0);
const A1_COLOUR: Scalar = Scalar::new(90.0, 0.0, 255.0, 0.0);

#[derive(Args)]
pub(super) struct LocateFlags {
    /// A photo of a board
    image: PathBuf,
    #[command(flatten)]
    board: BoardFlags,
    /// Draw the grid on the photo, with a1 marked, to this .png or .jpg file
    #[arg(long, value_name = "FILE", value_parser = picture_file)]
    out: Option<PathBuf>,
    /// Write the board as an 800×800 square, White at the bottom, to this .png or .jpg file
    #[arg(long, value_name = "FILE", value_parser = picture_file)]
    warped: Option<PathBuf>,
}

fn picture_file(name: &str) -> Result<PathBuf, ValueError> {
    match ImageFormat::from_path(name) {
        Ok(format) if format.writing_enabled() => Ok(name.into()),
        _ => Err(ValueError::PictureName),
    }
}

pub(super) fn run(flags: &LocateFlags, settings: &Settings) -> Result<Outcome, Failure> {
    let address = Address::new(&flags.image);
    let photo = read_photo(address.path().unwrap_or(&flags.image))?;
    let setup = flags.board.apply(Setup::default(), Some(&photo))?;
    let options = setup.tracker_options(settings);
    let found = locate(&photo, &options).and_then(|grid| Some((grid, grid.corners().ok()?)));
    let (grid, corners) = found.ok_or_else(|| Failure::no_board(&address))?;
    if let Some(file) = &flags.out {
        protect(&address, "--out", file)?;
        save(&with_grid(&photo, &grid)?, file)?;
    }
    if let Some(file) = &flags.warped {
        protect(&address, "--warped", file)?;
        save(&warp_board(&photo, &grid), file)?;
    }
    terminal::print(&format!("{corners}\n"))?;
    Ok(Outcome::Done)
}

fn with_grid(photo: &Picture, grid: &Grid) -> Result<Picture, Failure> {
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

    let a1 = Vector::from_slice(&[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(pixel));
    imgproc::polylines(&mut canvas, &a1, true, A1_COLOUR, 2 * weight, LINE_AA, 0)?;
    let (font, scale) = (FONT_HERSHEY_DUPLEX, square / 55.0);
    let size = imgproc::get_text_size("a1", font, scale, weight, &mut 0)?;
    let at = pixel((0.5, 0.5)) + Point::new(-size.width / 2, size.height / 2);
    for (colour, weight) in [(Scalar::all(255.0), 3 * weight), (A1_COLOUR, weight)] {
        imgproc::put_text(
            &mut canvas,
            "a1",
            at,
            font,
            scale,
            colour,
            weight,
            LINE_AA,
            false,
        )?;
    }
    drop(canvas);
    Ok(Picture::from_bgr(width, height, bgr).expect("drawing keeps the size"))
}

fn save(picture: &Picture, file: &Path) -> Result<(), Failure> {
    let pixels = picture.bgr().as_chunks::<3>().0;
    let image = RgbImage::from_fn(picture.width() as u32, picture.height() as u32, |x, y| {
        let [blue, green, red] = pixels[y as usize * picture.width() + x as usize];
        [red, green, blue].into()
    });
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::from_path(file)?)?;
    Ok(fs::write(file, bytes.into_inner()).map_err(|error| OutputError::new(file, &error))?)
}
