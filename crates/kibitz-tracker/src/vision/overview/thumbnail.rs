//! A thumbnail of a board and its rim, cheap enough to take from every frame.

use glam::DVec2;

use crate::vision::Grid;
use kibitz_capture::Picture;

/// The margin around the board that is included, in squares. A clock or a scoresheet there helps to
/// tell boards apart.
const RIM: usize = 1;
/// Two samples to a square each way.
const SAMPLES_PER_SIDE: usize = 2 * (8 + 2 * RIM);
/// Added to each standard deviation, so that two blank pictures do not correlate by chance.
const NOISE: f32 = 2.0;

/// Grey levels in the board's coordinates, minus their means.
#[derive(Clone)]
pub(super) struct BoardThumbnail {
    /// Of the 64 squares.
    squares: Vec<f32>,
    /// Of the squares and the rim, minus the chequer pattern that all boards share.
    pieces: Vec<f32>,
}

impl BoardThumbnail {
    pub fn of(picture: &Picture, grid: &Grid) -> Self {
        // The rim, and the squares of each colour.
        let mut kinds: [Vec<f32>; 3] = Default::default();
        for index in 0..SAMPLES_PER_SIDE * SAMPLES_PER_SIDE {
            let step = DVec2::new(
                (index % SAMPLES_PER_SIDE) as f64,
                (index / SAMPLES_PER_SIDE) as f64,
            );
            let place = (step + 0.5) / 2.0 - RIM as f64;
            let kind = if (place - 4.0).abs().max_element() < 4.0 {
                1 + place.floor().element_sum() as usize % 2
            } else {
                0
            };
            kinds[kind].push(grey(picture, grid.pixel(place)));
        }
        Self {
            squares: centred(&kinds[1..].concat()).collect(),
            pieces: kinds.iter().flat_map(|kind| centred(kind)).collect(),
        }
    }

    /// At most 1. It is high if the board lies in the same place.
    pub fn similarity(&self, other: &Self) -> f32 {
        correlation(&self.squares, &other.squares)
    }

    /// At most 1. It is high if the same things are on and around the board.
    pub fn similarity_of_pieces(&self, other: &Self) -> f32 {
        correlation(&self.pieces, &other.pieces)
    }
}

/// The mean of four pixels, or of the nearest four inside the picture.
fn grey(picture: &Picture, pixel: DVec2) -> f32 {
    let pixels = picture.bgr().as_chunks::<3>().0;
    let at = |(right, down): (usize, usize)| {
        let x = (pixel.x as usize)
            .saturating_add(right)
            .min(picture.width() - 1);
        let y = (pixel.y as usize)
            .saturating_add(down)
            .min(picture.height() - 1);
        pixels[y * picture.width() + x]
            .map(f32::from)
            .iter()
            .sum::<f32>()
    };
    [(0, 0), (1, 0), (0, 1), (1, 1)].map(at).iter().sum::<f32>() / 12.0
}

fn centred(values: &[f32]) -> impl Iterator<Item = f32> {
    let mean = values.iter().sum::<f32>() / values.len() as f32;
    values.iter().map(move |value| value - mean)
}

fn correlation(first: &[f32], second: &[f32]) -> f32 {
    let product = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let spread = |values| (product(values, values) + NOISE * NOISE * values.len() as f32).sqrt();
    product(first, second) / (spread(first) * spread(second))
}
