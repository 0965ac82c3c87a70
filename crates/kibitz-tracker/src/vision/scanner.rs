//! Reading a picture through a homography and a lens, a row at a time, without converting the rest.

use glam::{Affine2, DMat3, DVec2, Mat3, Vec2, Vec3};

use super::geometry::project;
use super::grid::Lens;
use super::lanes::*;
use super::taps::{Gatherer, Taps};
use kibitz_capture::{Picture, Planar, Plane, Turn};

/// One row of cells, padded to whole blocks of lanes.
pub(super) struct ScanRow {
    /// Blue, green and red, from 0 to 255. A cell beyond the picture has the nearest pixels'.
    pub bgr: [Vec<f32>; 3],
    pub inside: Vec<bool>,
}

enum PixelSource<'a> {
    /// The picture is too small to read.
    Nothing,
    Packed(Plane<'a>, Gatherer),
    Planar {
        planes: [Plane<'a>; 3],
        /// For the brightness, and for both planes of colour.
        gatherers: Box<[Gatherer; 2]>,
        is_full_range: bool,
    },
}

pub(super) struct Scanner<'a> {
    source: PixelSource<'a>,
    size: Vec2,
    /// The columns and rows that it reads.
    cells: (usize, usize),
    straight_from_cells: Mat3,
    lens: Lens,
    /// Undoes the turn of a video's frame.
    stored_from_upright: Affine2,
    /// The pixels that a cell needs on either side of it.
    reach: f32,
    /// Where the row's cells lie in the picture as it is stored.
    points: [Vec<f32>; 2],
    row: ScanRow,
}

impl<'a> Scanner<'a> {
    /// Reads so many cells, each of which is the mean of at most so many taps a side.
    pub fn new(
        picture: &'a Picture,
        (straight_from_cells, lens): (DMat3, Lens),
        (width, height): (usize, usize),
        max_taps_per_side: usize,
    ) -> Self {
        let middle = DVec2::new(width as f64, height as f64) / 2.0;
        let [here, beside] =
            [middle, middle + DVec2::X].map(|at| project(&straight_from_cells, at));
        let pixels_a_cell = here.distance(beside);
        let taps = Taps::covering(pixels_a_cell, max_taps_per_side);
        let padded = width.next_multiple_of(LANES);
        let source = match picture.planar() {
            Some(planar) => PixelSource::of_planar(planar, taps, pixels_a_cell, padded),
            None => PixelSource::of_packed(picture, taps, padded),
        };
        let (right, bottom) = (picture.width() as f32, picture.height() as f32);
        Self {
            cells: (width, height),
            source: source.unwrap_or(PixelSource::Nothing),
            size: Vec2::new(right, bottom),
            straight_from_cells: straight_from_cells.as_mat3(),
            lens,
            stored_from_upright: Affine2::from_cols_array(&match picture
                .planar()
                .map(|planar| planar.turn)
            {
                None | Some(Turn::None) => [1.0, 0.0, 0.0, 1.0, 0.0, 0.0],
                Some(Turn::Clockwise) => [0.0, -1.0, 1.0, 0.0, 0.0, right],
                Some(Turn::Half) => [-1.0, 0.0, 0.0, -1.0, right, bottom],
                Some(Turn::Anticlockwise) => [0.0, 1.0, -1.0, 0.0, bottom, 0.0],
            }),
            reach: taps.reach(),
            points: [(); 2].map(|()| vec![0.0; padded]),
            row: ScanRow {
                bgr: [(); 3].map(|()| vec![0.0; padded]),
                inside: vec![false; padded],
            },
        }
    }

    pub fn row(&mut self, row: usize) -> &ScanRow {
        self.locate(row);
        match &mut self.source {
            PixelSource::Nothing => self.row.inside.fill(false),
            PixelSource::Packed(plane, gatherer) => {
                gatherer.aim(plane, 3, &self.points, [1.0; 2]);
                gatherer.of_packed(plane, &mut self.row.bgr);
            }
            PixelSource::Planar {
                planes,
                gatherers,
                is_full_range,
            } => {
                let [brightness, blueness, redness] = &mut self.row.bgr;
                let ([fine, coarse], [full, blue, red]) = (&mut **gatherers, &*planes);
                fine.aim(full, 1, &self.points, [1.0; 2]);
                fine.of_plane(full, brightness);
                let scale = [
                    blue.width as f32 / full.width as f32,
                    blue.height as f32 / full.height as f32,
                ];
                coarse.aim(blue, 1, &self.points, scale);
                coarse.of_plane(blue, blueness);
                coarse.of_plane(red, redness);
                turn_into_bgr(&mut self.row.bgr, *is_full_range);
            }
        }
        &self.row
    }

    /// Finds where a row's cells are seen.
    fn locate(&mut self, row: usize) {
        let start = self.straight_from_cells * Vec3::new(0.5, row as f32 + 0.5, 1.0);
        let (step, centre, bend) = (
            self.straight_from_cells.x_axis,
            self.lens.centre.as_vec2(),
            self.lens.bend as f32,
        );
        let (low, high) = (self.reach, self.size - self.reach);
        let [across, down, origin] = self.stored_from_upright.to_cols_array_2d();
        let ([xs, ys], inside) = (&mut self.points, &mut self.row.inside[..]);
        let (xs, ys) = (&mut xs[..], &mut ys[..]);
        vectorised!(|simd| for at in blocks(inside.len()) {
            let steps = lane_indices(simd) + at as i32 as f32;
            let depth = 1.0 / (start.z + steps * step.z);
            let (mut x, mut y) = (
                (start.x + steps * step.x) * depth,
                (start.y + steps * step.y) * depth,
            );
            if bend != 0.0 {
                let (dx, dy) = (x - centre.x, y - centre.y);
                let bent = 2.0 / (1.0 + (1.0 - (dx * dx + dy * dy) * (4.0 * bend)).max(0.0).sqrt());
                (x, y) = (centre.x + dx * bent, centre.y + dy * bent);
            }
            store(x * across[0] + y * down[0] + origin[0], xs, at);
            store(x * across[1] + y * down[1] + origin[1], ys, at);
            store_flags(
                x.simd_ge(low) & y.simd_ge(low) & x.simd_lt(high.x) & y.simd_lt(high.y),
                inside,
                at,
            );
        });
    }

    /// All rows as a picture. Cells beyond the one that is read are black if `has_edge`.
    pub fn picture(mut self, has_edge: bool) -> Picture {
        let (width, height) = self.cells;
        let mut bgr = vec![0; height * width * 3 + 4 * LANES];
        for y in 0..height {
            let row = self.row(y);
            vectorised!(|simd| for at in blocks(row.inside.len()) {
                let mut pixels = i32x8::splat(simd, 0);
                for plane in row.bgr.iter().rev() {
                    pixels = pixels << 8 | whole(load(simd, plane, at) + 0.5);
                }
                if has_edge {
                    pixels =
                        load_flags(simd, &row.inside, at).select(pixels, i32x8::splat(simd, 0));
                }
                // Each pixel overwrites the spare byte of the one before, and each row its spare pixels.
                let bytes = &mut bgr[(y * width + at) * 3..][..4 * LANES];
                for (lane, pixel) in pixels.to_array().into_iter().enumerate() {
                    bytes[3 * lane..][..4].copy_from_slice(&pixel.to_le_bytes());
                }
            });
        }
        bgr.truncate(height * width * 3);
        Picture::from_bgr(width, height, bgr)
            .unwrap_or_else(|| Picture::from_fn(1, 1, |_, _| [0; 3]))
    }
}

impl<'a> PixelSource<'a> {
    fn of_packed(picture: &'a Picture, taps: Taps, points: usize) -> Option<Self> {
        let plane = Plane {
            bytes: picture.bgr(),
            width: picture.width(),
            height: picture.height(),
            line: 3 * picture.width(),
        };
        Some(Self::Packed(plane, Gatherer::new(taps, &plane, points)?))
    }

    fn of_planar(
        planar: &'a Planar,
        taps: Taps,
        pixels_a_cell: f64,
        points: usize,
    ) -> Option<Self> {
        let planes @ [brightness, colour, _] = planar.planes();
        // Colour that a codec has halved is smooth already.
        let colour_taps = if colour.width < brightness.width {
            Taps::covering(pixels_a_cell / 2.0, taps.side() - 1)
        } else {
            taps
        };
        Some(Self::Planar {
            planes,
            gatherers: Box::new([
                Gatherer::new(taps, &brightness, points)?,
                Gatherer::new(colour_taps, &colour, points)?,
            ]),
            is_full_range: planar.is_full_range(),
        })
    }
}

/// From brightness, blueness and redness, by BT.601.
fn turn_into_bgr(planes: &mut [Vec<f32>; 3], is_full_range: bool) {
    let (black, gain, colour_gain) = if is_full_range {
        (0.0, 1.0, 1.0)
    } else {
        (16.0, 255.0 / 219.0, 255.0 / 224.0)
    };
    let [first, second, third] = planes.each_mut().map(Vec::as_mut_slice);
    vectorised!(|simd| for at in blocks(first.len()) {
        let grey = (load(simd, first, at) - black) * gain;
        let blueness = (load(simd, second, at) - 128.0) * colour_gain;
        let redness = (load(simd, third, at) - 128.0) * colour_gain;
        store((grey + blueness * 1.772).max(0.0).min(255.0), first, at);
        store(
            (grey - blueness * 0.344 - redness * 0.714)
                .max(0.0)
                .min(255.0),
            second,
            at,
        );
        store((grey + redness * 1.402).max(0.0).min(255.0), third, at);
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cell_has_the_colour_at_its_centre_however_many_pixels_it_takes() {
        let slope = Picture::from_fn(240, 120, |x, y| [x as u8, 2 * y as u8, 255 - x as u8]);
        for pixels in [0.7, 2.0, 4.3, 7.0, 13.0] {
            let optics = (DMat3::from_scale(DVec2::splat(pixels)), Lens::default());
            let mut scanner = Scanner::new(&slope, optics, (400, 6), 3);
            let row = scanner.row(5);
            for cell in 0..400 {
                let (x, y) = ((cell as f64 + 0.5) * pixels - 0.5, 5.5 * pixels - 0.5);
                let is_clear = (pixels / 2.0..239.0 - pixels / 2.0).contains(&x);
                assert!(row.inside[cell] || !is_clear, "{pixels} {cell}");
                assert!(!row.inside[cell] || x < 239.0, "{pixels} {cell}");
                for (plane, value) in row.bgr.iter().zip([x, 2.0 * y, 255.0 - x]) {
                    assert!(
                        !is_clear || (f64::from(plane[cell]) - value).abs() < 0.15,
                        "{pixels} {cell}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_tiny_picture_or_a_mad_grid_gives_black() {
        let optics = |scale| (DMat3::from_scale(DVec2::splat(scale)), Lens::default());
        for (side, scale) in [(1, 1.0), (3, 1.0), (50, 1e30), (50, f64::NAN), (50, -1.0)] {
            let white = Picture::from_fn(side, side, |_, _| [255; 3]);
            let read = Scanner::new(&white, optics(scale), (5, 5), 3).picture(true);
            assert_eq!(read.bgr(), [0; 75], "{side} {scale}");
        }
    }
}
