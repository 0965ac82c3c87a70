//! Grows a guess at one square into a lattice of all the crossings that continue it.

use glam::IVec2;

use super::crossing::{self, Crossing};
use super::fit::{self, Bend, LinePoint};
use super::patch::block;
use super::pyramid::{Bgr, Pyramid};
use crate::vision::Grid;

/// The faintest difference between light and dark squares, as a distance between colours.
const MIN_BOARD_CONTRAST: f32 = 5.0;
/// The search radius in nodes, which reaches the far side of any board that contains the seed.
const REACH: i32 = 7;
/// A node is tried a second time, after the grid has improved near it.
const MAX_TRIES: u8 = 2;
/// The fewest crossings from which lens distortion can be told from noise.
const CROSSINGS_FOR_BEND: usize = 14;
/// Squares by which a crossing may miss the fitted grid. Roll-up boards are not quite flat.
const MAX_RESIDUAL: f64 = 0.13;

/// A chequered plane of unknown extent.
pub(super) struct Lattice {
    /// Crossings have integer coordinates. The origin is any of them.
    pub grid: Grid,
    /// The colour of the even squares less that of the odd ones.
    pub contrast: Bgr,
    pub crossings: Vec<Crossing>,
}

impl Lattice {
    /// Starts at the unit square of `seed`. `None` unless three of its corners are crossings.
    pub fn grow(pyramid: &Pyramid, seed: Grid) -> Option<Self> {
        let corners = || block(IVec2::ZERO, IVec2::ONE);
        let contrast = crossing::contrast_at(pyramid, &seed, corners())?;
        let mut lattice = Self {
            grid: seed,
            contrast,
            crossings: Vec::new(),
        };
        let mut tries = [[0; 2 * REACH as usize + 1]; 2 * REACH as usize + 1];
        let mut wanted: Vec<IVec2> = corners().collect();
        loop {
            let before = lattice.crossings.len();
            lattice.adopt(pyramid, wanted.into_iter())?;
            if lattice.crossings.len() <= before {
                return Some(lattice);
            }
            wanted = block(IVec2::splat(-REACH), IVec2::splat(REACH))
                .filter(|&node| {
                    let steps = |crossing: &Crossing| (crossing.node - node).abs().max_element();
                    let tried = &mut tries[(node.y + REACH) as usize][(node.x + REACH) as usize];
                    let due =
                        *tried < MAX_TRIES && lattice.crossings.iter().map(steps).min() == Some(1);
                    *tried += u8::from(due);
                    due
                })
                .collect();
        }
    }

    /// Measures these nodes, refits the grid, and drops the crossings that are then outliers.
    pub fn adopt(&mut self, pyramid: &Pyramid, nodes: impl Iterator<Item = IVec2>) -> Option<()> {
        if self.contrast.length() < MIN_BOARD_CONTRAST {
            return None;
        }
        let (grid, contrast) = (self.grid, self.contrast);
        let seen = nodes.filter_map(|node| crossing::measure(pyramid, &grid, contrast, node));
        self.crossings.extend(seen);
        let bend = match self.crossings.len() {
            0..3 => return None,
            3..CROSSINGS_FOR_BEND => Bend::Kept,
            _ => Bend::Fitted,
        };
        self.grid = fit::fit(&grid, &LinePoint::of_crossings(&self.crossings), bend)?;
        let place = fit::board_from_pixel(&self.grid);
        self.crossings.retain(|crossing| {
            place(crossing.pixel).distance(crossing.node.as_dvec2()) < MAX_RESIDUAL
        });
        let nodes = self.crossings.iter().map(|crossing| crossing.node);
        self.contrast = crossing::contrast_at(pyramid, &self.grid, nodes)?;
        Some(())
    }
}
