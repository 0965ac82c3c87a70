//! Small pictures of flat things.

use glam::{DVec2, IVec2, Vec3};

use crate::vision::Grid;
use crate::vision::finding::fit::board_from_pixel;
use kibitz_capture::Picture;

pub const SIZE: DVec2 = DVec2::new(480.0, 360.0);
const TABLE: Vec3 = Vec3::new(90.0, 120.0, 150.0);

/// The colour that something has at a pixel, if it is there.
pub type Layer<'a> = &'a dyn Fn(DVec2) -> Option<Vec3>;

/// A chequered plane.
#[derive(Clone, Copy)]
pub struct Chequers {
    pub grid: Grid,
    pub squares: IVec2,
    pub dark: Vec3,
    pub light: Vec3,
    /// The width of the black lines between the squares, in squares.
    pub lines: f64,
    /// Whether discs stand on the two ranks at each end.
    pub pieces: bool,
}

impl Chequers {
    /// A green and white board, set up.
    pub fn board(grid: Grid) -> Self {
        Self {
            grid,
            squares: IVec2::splat(8),
            dark: Vec3::new(70.0, 110.0, 50.0),
            light: Vec3::new(200.0, 220.0, 225.0),
            lines: 0.0,
            pieces: true,
        }
    }

    pub fn layer(self) -> impl Fn(DVec2) -> Option<Vec3> {
        let place = board_from_pixel(&self.grid);
        move |pixel| {
            let at = place(pixel);
            let (square, within) = (at.floor().as_ivec2(), at - at.floor() - 0.5);
            if square.min_element() < 0 || square.cmpge(self.squares).any() {
                return None;
            }
            let on_piece = self.pieces && within.length() < 0.36;
            Some(match square.y {
                0 | 1 if on_piece => Vec3::new(170.0, 215.0, 240.0),
                6 | 7 if on_piece => Vec3::splat(25.0),
                _ if within.abs().max_element() > 0.5 - self.lines / 2.0 => Vec3::splat(15.0),
                _ if square.element_sum() % 2 == 0 => self.dark,
                _ => self.light,
            })
        }
    }

    pub fn picture(self) -> Picture {
        draw(&[&self.layer()])
    }
}

/// Skin over the pixels that `covers` names.
pub fn arm(covers: impl Fn(DVec2) -> bool) -> impl Fn(DVec2) -> Option<Vec3> {
    move |pixel| covers(pixel).then_some(Vec3::new(120.0, 150.0, 205.0))
}

/// The layers on a table, the first on top, with soft edges and a little noise.
pub fn draw(layers: &[Layer]) -> Picture {
    let mut random = fastrand::Rng::with_seed(1);
    Picture::from_fn(SIZE.x as usize, SIZE.y as usize, |x, y| {
        let colour = |offset: (f64, f64)| {
            let pixel = DVec2::new(x as f64, y as f64) + DVec2::from(offset) / 8.0;
            layers
                .iter()
                .find_map(|layer| layer(pixel))
                .unwrap_or(TABLE)
        };
        let sum: Vec3 = [(3.0, 1.0), (7.0, 3.0), (5.0, 7.0), (1.0, 5.0)]
            .map(colour)
            .iter()
            .sum();
        sum.to_array()
            .map(|value| (value / 4.0 + 6.0 * random.f32() - 3.0) as u8)
    })
}
